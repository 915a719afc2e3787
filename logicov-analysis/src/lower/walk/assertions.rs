//! `assert!` and its relatives. One that is a [precondition](crate::lower::preconditions) says which arguments are
//! admitted. Any other is a place where the function panics, in every build.

use logicov_core::logic::{Construct, Role};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::token::Paren;
use syn::{Expr, ExprBinary, Macro};

use super::macros::format_arguments;
use super::{Surroundings, Walk};
use crate::instrument::record::sites::{Site, extent, one_line};
use crate::lower::decision::decision;
use crate::solve::Term;
use crate::symbolic::Value;
use crate::tokens::macros::{self, Assertion};
use crate::tokens::{render, rules};

/// Lowers `call`, which has these arguments. Returns what stands in its place in the probe.
pub(super) fn assertion(walk: &mut Walk, call: &Macro, mut assertion: Assertion) -> Option<Expr> {
    let counts = walk.function.purpose.counts_panics;
    let (is_precondition, text) =
        (!counts && walk.preconditions.contains(call), render(assertion.condition.to_token_stream()));
    let (role, construct) = match is_precondition {
        _ if counts => (Role::Body, Construct::Assertion),
        true => (Role::Precondition, Construct::Precondition),
        false => (Role::Precondition, Construct::Postcondition),
    };
    if counts {
        note_sites(walk, call, &mut assertion);
    }
    let inside = Surroundings { role, ..walk.around };
    let holds = walk.within(inside, |walk| decision(walk, &mut assertion.condition, construct).value);
    let is_checked =
        if macros::name(call).starts_with("debug_") { walk.eval.checks_debug_assertions() } else { Term::TRUE };
    let fails = walk.eval.terms().and_not(is_checked, holds);
    let holds = walk.eval.terms().not(fails);
    if counts {
        walk.aside(true, |walk| walk.branch(fails, |walk| message(walk, call, assertion.operands)));
    }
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

/// Notes where the parts of `assertion` stand, and makes the comparison of an `assert_eq!` stand where its operands do.
fn note_sites(walk: &mut Walk, call: &Macro, assertion: &mut Assertion) {
    match &mut assertion.condition {
        Expr::Binary(ExprBinary { left, right, .. }) if assertion.operands == 2 => {
            for operand in [&mut *left, &mut *right] {
                if let Expr::Paren(own) = &mut **operand {
                    own.paren_token = Paren(own.expr.span());
                    if !matches!(*own.expr, Expr::Binary(_) | Expr::Range(_)) {
                        *operand = own.expr.clone();
                    }
                }
            }
            walk.probe.note(walk.probe.ask(|| Site::of_comparison(call, left, right)));
        }
        condition if assertion.message.clone().into_iter().nth(1).is_none() => {
            let bare = || Site::BareAssertion { condition: extent(condition), text: one_line(condition) };
            walk.probe.note(walk.probe.ask(bare));
        }
        _ => {}
    }
}

/// Walks the message of a macro that panics, which follows so many `operands`. The call itself stays as it is.
pub(super) fn message(walk: &mut Walk, call: &Macro, operands: usize) -> Value {
    match rules::arguments(&call.tokens) {
        Some(all) => {
            let mut message: Vec<_> = all.into_iter().skip(operands).map(|own| own.expr).collect();
            format_arguments(walk, &mut message, 0);
        }
        None => walk.unseen(&call.tokens, call),
    }
    Value::Never
}
