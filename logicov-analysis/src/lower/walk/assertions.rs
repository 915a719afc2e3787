//! `assert!` and its relatives. One that is a [precondition](crate::lower::preconditions) says which arguments are
//! admitted. Any other is a place where the function panics, in every build.

use logicov_core::logic::Role;
use quote::ToTokens;
use syn::{Expr, Macro};

use super::{Surroundings, Walk};
use crate::lower::decision::decision;
use crate::solve::Term;
use crate::tokens::macros::{self, Assertion};
use crate::tokens::render;

/// Lowers `call`, which has these arguments. Returns what stands in its place in the probe.
pub(super) fn assertion(walk: &mut Walk, call: &Macro, mut assertion: Assertion) -> Option<Expr> {
    let (is_precondition, text) = (walk.preconditions.contains(call), render(assertion.condition.to_token_stream()));
    let inside = Surroundings { role: Role::Precondition, ..walk.around };
    let construct = if is_precondition { "assert" } else { "postcondition" };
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
    walk.probe.precondition(call, &assertion)
}
