//! `assert!` and its relatives. One that is a [precondition](crate::lower::preconditions) says which arguments are
//! admitted. Any other is a place where the function panics, in every build.

use logicov_core::logic::Role;
use quote::ToTokens;
use syn::{Expr, Macro};

use super::{Surroundings, Walk};
use crate::instrument::record::sites::{Site, extent, one_line};
use crate::lower::decision::decision;
use crate::solve::Term;
use crate::tokens::macros::{self, Assertion};
use crate::tokens::render;

/// Lowers `call`, which has these arguments. Returns what stands in its place in the probe.
pub(super) fn assertion(walk: &mut Walk, call: &Macro, mut assertion: Assertion) -> Option<Expr> {
    let counts = walk.function.probe.counts_panics;
    let (is_precondition, text) =
        (!counts && walk.preconditions.contains(call), render(assertion.condition.to_token_stream()));
    // Only the condition of a plain `assert!` stands in the text as it is tested.
    let (role, construct) = match is_precondition {
        _ if counts && assertion.operands == 1 => (Role::Body, "assertion"),
        true => (Role::Precondition, "assert"),
        false => (Role::Precondition, "postcondition"),
    };
    let Assertion { condition, message, .. } = &assertion;
    let bare = walk.probe.ask(|| Site::BareAssertion { condition: extent(condition), text: one_line(condition) });
    walk.probe.note(bare.filter(|_| message.clone().into_iter().nth(1).is_none()));
    let inside = Surroundings { role, ..walk.around };
    let holds = walk.within(inside, |walk| decision(walk, &mut assertion.condition, construct).value);
    let is_checked =
        if macros::name(call).starts_with("debug_") { walk.eval.checks_debug_assertions() } else { Term::TRUE };
    let fails = walk.eval.terms().and_not(is_checked, holds);
    let holds = walk.eval.terms().not(fails);
    if !is_precondition {
        walk.eval.fail_if(fails);
        return walk.probe.postcondition(call, &assertion, &text);
    }
    let reached = walk.eval.reached();
    let violated = walk.eval.terms().and_not(reached, holds);
    let admitted = walk.eval.terms().not(violated);
    walk.eval.admit(admitted);
    walk.eval.narrow(holds);
    Some(walk.probe.precondition(call, &assertion))
}
