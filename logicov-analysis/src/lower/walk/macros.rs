//! Calls of macros.

use crate::instrument;
use logicov_core::logic::{PointKind, Role};
use quote::{ToTokens, quote};
use syn::{Expr, Macro};

use super::{Walk, assertions, knowledge, other_macros};
use crate::solve::Term;
use crate::symbolic::Value;
use crate::tokens::macros::{Assertion, is_panic, is_plain, name};
use crate::tokens::{bare, rules};

pub(super) fn macro_call(walk: &mut Walk, expr: &mut Expr) -> Value {
    let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else { return walk.opaque_code() };
    if is_panic(call) {
        if walk.function.purpose.counts_panics {
            assertions::message(walk, call, 0);
        }
        walk.eval.fail_if(Term::TRUE);
        return Value::Never;
    } else if name(call) == "cfg" {
        return Value::Scalar(walk.eval.setting(call.tokens.clone()));
    } else if let Some(assertion) = Assertion::parse(call).filter(|_| walk.around.role == Role::Body) {
        if let Some(lowered) = assertions::assertion(walk, call, assertion) {
            *expr = lowered;
        }
    } else if walk.function.purpose.counts_panics
        && walk.around.role == Role::Body
        && is_plain(call)
        && name(call).contains("assert")
    {
        // In the rule of a macro, one repetition may stand for both operands.
        walk.point(PointKind::Unseen, call.to_token_stream(), None, Term::TRUE);
        walk.eval.forget_mutable();
        walk.eval.may_fail();
    } else if name(call) == "dbg"
        && walk.around.role == Role::Body
        && let Some(arguments) = rules::arguments(&call.tokens).filter(|all| !all.is_empty())
    {
        let mut arguments: Vec<_> = arguments.into_iter().map(|own| (own.tokens, own.expr)).collect();
        let values: Vec<_> = arguments.iter_mut().map(|(_, argument)| walk.expr(argument)).collect();
        *expr = instrument::macros::debug(call, &arguments);
        walk.eval.may_fail();
        return if let [only] = &values[..] { only.clone() } else { Value::Tuple(values.into()) };
    } else if is_plain(call) {
        let writes = name(call).contains("print") || name(call).starts_with("write");
        let announcement = (writes && knowledge::stops_mutants(walk)).then(|| instrument::calls::unknown(call));
        arguments(walk, call);
        if let Some(announcement) = announcement {
            instrument::calls::put_around(announcement, expr);
        }
        walk.eval.forget_mutable();
        walk.eval.may_fail();
    } else {
        other_macros::call(walk, call).front.put_before(expr);
    }
    walk.eval.fresh()
}

/// Lowers the arguments of a standard macro, where they are plain expressions.
fn arguments(walk: &mut Walk, call: &mut Macro) {
    let (name, tokens) = (name(call), &call.tokens);
    if name == "vec"
        && let Ok(syn::ExprRepeat { mut expr, mut len, .. }) = syn::parse2(quote!([#tokens]))
    {
        walk.expr(&mut expr);
        walk.expr(&mut len);
        call.tokens = quote!(#expr; #len);
    } else if !["concat", "stringify", "dbg"].contains(&name.as_str()) && !name.contains("assert") {
        let Some(arguments) = rules::arguments(tokens) else { return walk.unseen(tokens, call) };
        let mut arguments: Vec<_> = arguments.into_iter().map(|own| own.expr).collect();
        if name == "vec" {
            arguments.iter_mut().for_each(|element| drop(walk.expr(element)));
        } else {
            format_arguments(walk, &mut arguments, usize::from(name.starts_with("write")));
        }
        call.tokens = quote!(#(#arguments),*);
    }
}

/// Lowers the `arguments` of a macro that formats. The one at `template` may be a format string.
pub(super) fn format_arguments(walk: &mut Walk, arguments: &mut [Expr], template: usize) {
    for (index, argument) in arguments.iter_mut().enumerate() {
        match argument {
            Expr::Assign(named) => drop(walk.expr(&mut named.right)),
            _ if matches!(bare(argument), Expr::Lit(_)) => {}
            // A macro that gives the format string has to stay a call.
            Expr::Macro(call) if index == template && name(&call.mac) != "format" => {
                walk.unseen(&call.mac.tokens, call)
            }
            other => drop(walk.expr(other)),
        }
    }
}
