//! Calls. The standard methods of visible types have their meaning; every other call is unknown.

use std::rc::Rc;

use quote::ToTokens;
use syn::{Expr, ExprCall, ExprMethodCall};

use super::{Walk, callees, knowledge, mutate};
use crate::instrument;
use crate::solve::Term;
use crate::source::MethodCall;
use crate::symbolic::{Binding, Mark, Value, methods, presume};
use crate::tokens::types::sort_named;
use crate::tokens::{bare, forms, names};

/// Lowers a call of a function or a method.
pub(super) fn any(walk: &mut Walk, expr: &mut Expr) -> Value {
    let (site, announcement) = (mutate::site(walk, expr), knowledge::announcement(walk, expr));
    let value = match expr {
        Expr::Call(call) => function(walk, call),
        Expr::MethodCall(call) => {
            let operands = operands(walk, call);
            method_of(walk, call, operands)
        }
        _ => return walk.opaque_code(),
    };
    let site = site.filter(|_| mutate::gives_integer(walk, expr, &value));
    if let Some(announcement) = announcement.filter(|_| value != Value::Never) {
        announcement.put_into(expr);
    }
    match site {
        Some(site) => mutate::call(walk, &site, expr, value),
        None => value,
    }
}

/// Whether a call of the path with these names only builds a value: a variant, or a conversion of
/// the standard library.
fn is_constructor(names: &[&str]) -> bool {
    match names {
        [.., name] if name.starts_with(char::is_uppercase) => true,
        [.., ty, name] => {
            name.starts_with("from") && (sort_named(ty).is_some() || ["f32", "f64", "Duration"].contains(ty))
        }
        _ => false,
    }
}

fn function(walk: &mut Walk, call: &mut ExprCall) -> Value {
    let mark = walk.eval.scope().mark();
    let names: Vec<String> = match bare(&call.func) {
        Expr::Path(path) if walk.eval.scope().variable(&call.func).is_none() => names(&path.path),
        _ => {
            // A closure may change what it has captured.
            walk.expr(&mut call.func);
            walk.eval.forget_mutable();
            Vec::new()
        }
    };
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let arguments: Vec<_> = call.args.iter_mut().map(|argument| walk.expr(argument)).collect();
    if let ([ty, "from"], [Value::Scalar(term)]) = (&names[..], &arguments[..])
        && let Some(sort) = sort_named(ty)
    {
        return Value::Scalar(walk.eval.terms().cast(*term, sort));
    }
    match (&names[..], &arguments[..]) {
        (["Some"], [value]) => return Value::Optional(Term::TRUE, Rc::new(value.clone())),
        ([.., "unreachable_unchecked"] | [.., "process", "abort" | "exit"], _) => {
            walk.probe.abandon(call);
            walk.eval.fail_if(Term::TRUE);
            return Value::Never;
        }
        (names, _) if is_constructor(names) => return walk.eval.unknown_call(mark, true),
        _ => {}
    }
    let Some(&name) = names.last() else { return walk.eval.unknown_call(mark, false) };
    let recursive = walk.may_recurse(name);
    if walk.eval.premises().presumes && !walk.eval.forget_lent(mark) {
        if let Some(value) = callees::function(walk, &call.func, &arguments) {
            return value;
        } else if !recursive {
            return presume::call(&mut walk.eval, call.func.to_token_stream().to_string(), arguments);
        }
    }
    if recursive {
        walk.eval.path().forbid_forcing();
    }
    unknown(walk, name, mark, false)
}

/// The values that a method is called on.
pub(in crate::lower) struct Operands {
    pub receiver: Value,
    pub arguments: Vec<Value>,
    called: MethodCall,
    /// The moment before they were walked.
    mark: Mark,
}

pub(in crate::lower) fn operands(walk: &mut Walk, call: &mut ExprMethodCall) -> Operands {
    let (mark, called) = (walk.eval.scope().mark(), walk.eval.method_call(call));
    let outer = walk.eval.scope_mut().replace_lends(false);
    let receiver = walk.expr(&mut call.receiver);
    let scope = walk.eval.scope_mut();
    scope.replace_lends(scope.lends() || called.name.ends_with("_mut") || scope.has_read_borrower(mark));
    let arguments: Vec<_> = call.args.iter_mut().map(|argument| walk.expr(argument)).collect();
    let scope = walk.eval.scope_mut();
    scope.replace_lends(scope.lends() || outer);
    Operands { receiver, arguments, called, mark }
}

/// The result of `call`, whose `operands` have been lowered.
pub(in crate::lower) fn method_of(walk: &mut Walk, call: &mut ExprMethodCall, operands: Operands) -> Value {
    let (Operands { receiver, arguments, called, mark }, name) = (operands, call.method.to_string());
    let is_standard = receiver.is_standard() && !walk.eval.is_hidden(&called);
    if let Some(value) =
        is_standard.then(|| methods::modelled_method(&mut walk.eval, &receiver, &name, &arguments)).flatten()
    {
        if name == "abs" && !walk.function.is_generic() {
            instrument::arithmetic::absolute(&mut call.receiver);
        }
        return value;
    }
    if let Some(value) =
        is_standard.then(|| methods::harmless_method(&mut walk.eval, &receiver, &name, &arguments)).flatten()
    {
        return value;
    }
    if walk.eval.scope().variable(forms::root(&mut call.receiver)).is_some_and(Binding::is_mutable) {
        walk.eval.forget_root(&mut call.receiver);
    }
    // Recursion into a field ends with the data, whatever is forced.
    if walk.may_recurse(&name) && !matches!(bare(&call.receiver), Expr::Field(_)) {
        walk.eval.path().forbid_forcing();
        return unknown(walk, &name, mark, false);
    }
    if walk.eval.premises().presumes && !walk.eval.forget_lent(mark) {
        let arguments = [vec![receiver], arguments].concat();
        let known = callees::method(walk, &name, &arguments);
        return known.unwrap_or_else(|| presume::method(&mut walk.eval, &name, call.turbofish.as_ref(), arguments));
    }
    unknown(walk, &name, mark, methods::is_harmless(&name))
}

/// A call of `name` that is not understood. It was handed what the code since `mark` computed.
fn unknown(walk: &mut Walk, name: &str, mark: Mark, is_harmless: bool) -> Value {
    walk.note_call(name);
    if !is_harmless {
        walk.model.add_callee();
    }
    walk.eval.unknown_call(mark, is_harmless)
}
