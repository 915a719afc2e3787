//! Building the control-flow graph during the walk, if a criterion needs it.

use logicov_core::logic::{Edge, Fork, Next, PointKind, Role, Turn};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Lifetime;

use super::flow::index;
use super::{Lowerer, render};
use crate::solve::Term;

/// Edges whose end is not known yet. `None` is the way into the function.
pub(super) type Open = Vec<Option<Turn>>;

/// A loop or a labelled block around the code being walked.
struct Target {
    label: Option<Lifetime>,
    /// The head, if it is a loop.
    head: Option<usize>,
    breaks: Open,
}

#[derive(Default)]
pub(super) struct Routes {
    /// The edges that lead here.
    pub open: Open,
    targets: Vec<Target>,
    /// Whether no path leads through the code being walked.
    aside: bool,
}

impl Routes {
    pub fn entry() -> Self {
        Self { open: vec![None], ..Self::default() }
    }
}

impl Lowerer<'_> {
    pub(super) fn traces(&self) -> bool {
        self.function.traces && self.role == Role::Body
    }

    /// Walks code that no path leads through, if `applies`.
    pub(super) fn aside<T>(&mut self, applies: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        if !applies {
            return walk(self);
        }
        let outer = std::mem::replace(&mut self.routes, Routes { aside: true, ..Routes::default() });
        let result = walk(self);
        self.routes = outer;
        result
    }

    /// Makes the edges that lead here end in `next`.
    pub(super) fn connect(&mut self, next: Next) {
        let graph = &mut self.model.graph;
        for open in std::mem::take(&mut self.routes.open).into_iter().filter(|_| !self.routes.aside) {
            *open.map_or(&mut graph.entry, |(fork, edge)| &mut graph.forks[fork].edges[edge].next) = next;
        }
    }

    /// Adds a branch point here, with `head` as its text.
    pub(super) fn fork(&mut self, head: impl FnOnce() -> TokenStream) -> Option<usize> {
        let fork = self.traces().then_some(self.model.graph.forks.len())?;
        self.model.graph.forks.push(Fork {
            text: render(head()),
            decision: None,
            edges: Vec::new(),
            on_paths: !self.routes.aside,
            repeats: None,
        });
        Some(fork)
    }

    /// Ends the edges that lead here in `fork`, which `decision` controls.
    pub(super) fn arrive(&mut self, fork: Option<usize>, decision: Option<usize>) {
        if let Some(fork) = fork {
            self.model.graph.forks[fork].decision = decision;
            self.connect(Next::Fork(fork));
        }
    }

    /// Starts an edge of `fork` here, beside the edges that are open. With `has_code`, it leads into
    /// a basic block of its own. Returns the edge's point.
    pub(super) fn edge(
        &mut self,
        fork: Option<usize>,
        label: &str,
        at: &dyn ToTokens,
        has_code: bool,
    ) -> Option<proc_macro2::Literal> {
        let fork = fork?;
        let text = format!("{} => {label}", self.model.graph.forks[fork].text);
        let point = self.point(PointKind::Flow, at.to_token_stream(), text, Term::TRUE);
        let graph = &mut self.model.graph;
        if has_code {
            graph.blocks.push(point);
        }
        self.routes.open.push(Some((fork, graph.forks[fork].edges.len())));
        graph.forks[fork].edges.push(Edge { point, label: label.to_owned(), next: Next::Nowhere });
        Some(index(point))
    }

    /// Walks one outcome of `fork`, and adds the edges that come out of it to those that are open.
    /// Also returns the statement that tells the probe of it.
    pub(super) fn along<T>(
        &mut self,
        fork: Option<usize>,
        label: &str,
        at: &dyn ToTokens,
        has_code: bool,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> (T, TokenStream) {
        let others = if fork.is_some() { std::mem::take(&mut self.routes.open) } else { Open::new() };
        let point = self.edge(fork, label, at, has_code).into_iter();
        let result = walk(self);
        self.routes.open.extend(others);
        (result, quote!(#(__logicov::pass(#point);)*))
    }

    /// Starts a basic block that no edge leads straight into. Returns the probe's statement for it.
    pub(super) fn basic_block(&mut self, first: TokenStream) -> TokenStream {
        let point = self.point(PointKind::Flow, first.clone(), render(first), Term::TRUE);
        self.model.graph.blocks.push(point);
        let point = index(point);
        quote!(__logicov::pass(#point);)
    }

    /// Walks the body of a loop or of a labelled block, after which its `break`s lead on. The end of
    /// a loop's body leads back to its `head`.
    pub(super) fn breakable(&mut self, label: Option<&syn::Label>, head: Option<usize>, walk: impl FnOnce(&mut Self)) {
        self.routes.targets.push(Target { label: label.map(|label| label.name.clone()), head, breaks: Open::new() });
        walk(self);
        if let Some(head) = head {
            self.connect(Next::Fork(head));
        }
        let breaks = self.routes.targets.pop().map(|target| target.breaks);
        self.routes.open.extend(breaks.into_iter().flatten());
    }

    /// Follows a `break` or, with `continues`, a `continue`.
    pub(super) fn follow_jump(&mut self, label: Option<&Lifetime>, continues: bool) {
        let Routes { open, targets, .. } = &mut self.routes;
        let is_meant =
            |target: &&mut Target| label.map_or(target.head.is_some(), |label| target.label.as_ref() == Some(label));
        match targets.iter_mut().rev().find(is_meant) {
            Some(&mut Target { head: Some(head), .. }) if continues => self.connect(Next::Fork(head)),
            Some(target) => target.breaks.append(open),
            None => {}
        }
    }
}
