//! Adding the branch points and the edges that the walk meets to the graph, if a criterion needs one.

use logicov_core::logic::{PointKind, Role};
use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Walk;
use crate::solve::Term;
use crate::tokens::render;

/// Whether the code being walked is part of the graph.
pub(super) fn traces(walk: &Walk) -> bool {
    walk.function.traces && walk.around.role == Role::Body
}

/// Adds a branch point here, with `head` as its text.
pub(in crate::lower) fn fork(walk: &mut Walk, head: impl FnOnce() -> TokenStream) -> Option<usize> {
    traces(walk).then(|| walk.model.graph().add_fork(render(head())))
}

/// Starts an edge of `fork` here. With `has_code`, it leads into a basic block of its own. Returns the edge's point.
pub(in crate::lower) fn edge(
    walk: &mut Walk,
    fork: Option<usize>,
    label: &str,
    at: &dyn ToTokens,
    has_code: bool,
) -> Option<usize> {
    let fork = fork?;
    let text = format!("{} => {label}", walk.model.graph().forks()[fork].text);
    let point = walk.point(PointKind::Flow, at.to_token_stream(), Some(text), Term::TRUE);
    if has_code {
        walk.model.graph().add_block(point);
    }
    walk.model.graph().add_edge(fork, point, label);
    Some(point)
}

/// Walks one outcome of `fork`, and adds the edges that come out of it to those that are open. Also returns the point
/// of the edge into it.
pub(in crate::lower) fn along<T>(
    walk: &mut Walk,
    fork: Option<usize>,
    (label, at): (&str, &dyn ToTokens),
    has_code: bool,
    outcome: impl FnOnce(&mut Walk) -> T,
) -> (T, Option<usize>) {
    let others = fork.map(|_| walk.model.graph().take_open());
    let point = edge(walk, fork, label, at, has_code);
    let result = outcome(walk);
    walk.model.graph().join(others.unwrap_or_default());
    (result, point)
}

/// Starts a basic block that no edge leads straight into, at the code `first`. Returns its point.
pub(super) fn basic_block(walk: &mut Walk, first: &dyn ToTokens) -> Option<usize> {
    let point = traces(walk).then(|| walk.point(PointKind::Flow, first.to_token_stream(), None, Term::TRUE))?;
    walk.model.graph().add_block(point);
    Some(point)
}
