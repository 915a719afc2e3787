//! Calls of macros.

use logicov_core::logic::{Force, Role};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Expr, Macro, Token};

use super::{Walk, assertions};
use crate::instrument;
use crate::solve::Term;
use crate::symbolic::Value;
use crate::tokens::bare;
use crate::tokens::macros::{Assertion, is_panic, is_plain, name};

pub(super) fn macro_call(walk: &mut Walk, expr: &mut Expr) -> Value {
    let Expr::Macro(syn::ExprMacro { mac: call, .. }) = expr else { return walk.opaque_code() };
    if is_panic(call) {
        walk.eval.path().has_effect(Force::Carefully);
        walk.eval.fail_if(Term::TRUE);
        return Value::Never;
    } else if name(call) == "cfg" {
        return Value::Scalar(walk.eval.setting(call.tokens.clone()));
    } else if let Some(assertion) = Assertion::parse(call).filter(|_| walk.around.role == Role::Body) {
        if let Some(lowered) = assertions::assertion(walk, call, assertion) {
            *expr = lowered;
        }
    } else if is_plain(call) {
        arguments(walk, call);
        walk.eval.path().has_effect(Force::Carefully);
        walk.eval.forget_mutable();
        walk.eval.may_fail();
    } else {
        return walk.opaque_code();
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
        instrument::bound_allocation(&mut len);
        call.tokens = quote!(#expr; #len);
    } else if !["concat", "stringify", "dbg"].contains(&name.as_str())
        && !name.contains("assert")
        && let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
    {
        for argument in &mut arguments {
            match argument {
                Expr::Assign(named) if name != "vec" => drop(walk.expr(&mut named.right)),
                // A format string has to stay a literal.
                _ if name != "vec" && matches!(bare(argument), Expr::Lit(_) | Expr::Macro(_)) => {}
                other => drop(walk.expr(other)),
            }
        }
        call.tokens = arguments.into_token_stream();
    }
}
