//! Values that the user's own code builds: `from` on a type or a field, and the steps of `then`.

use logicov_analysis::tokens::bare;
use proc_macro2::{Literal, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Expr};

use super::one_of;
use crate::hygiene::{local, located};
use crate::values::{apply, draw, draw_parameter, label, names_of};

/// An `Option<ty>` from any one of `all` the `from`s of a type or a field.
pub fn draw_from(ty: &TokenStream, all: &[Expr], coerces: bool) -> TokenStream {
    let value = |from: &Expr| draw(ty, Some(from), coerces, from.span());
    if let [only] = all {
        return value(only);
    }
    let alternatives = distinct_names(all, "from").into_iter().zip(all);
    one_of("Constructors", alternatives.map(|(name, from)| ((name, Vec::new()), value(from))).collect())
}

/// An `Option<Self>`: the one that `start` gives, after some of the `steps`.
pub fn after_steps(start: TokenStream, steps: &[Expr]) -> syn::Result<TokenStream> {
    let (source, index, made) = (local("__source"), local("__index"), local("__made"));
    let (mut alternatives, mut calls) = (Vec::new(), Vec::new());
    for (name, step) in distinct_names(steps, "then").into_iter().zip(steps) {
        let (fields, call) = match bare(step) {
            Expr::Closure(closure) if !closure.inputs.is_empty() => {
                let drawn = closure.inputs.iter().skip(1);
                let arguments: Vec<_> =
                    [quote!(&mut #made)].into_iter().chain(drawn.clone().map(draw_parameter)).collect();
                (names_of(drawn), apply(bare(step), &arguments, &quote!(_)))
            }
            Expr::Path(_) => {
                (Vec::new(), quote_spanned!(located(step.span())=> __logicov::Step::take(&#step, &mut #made, #source)?))
            }
            _ => {
                let forms =
                    "a method, as in `then = Self::push`, or a closure, as in `then = |made, n: u8| made.push(n)`";
                return Err(Error::new_spanned(step, format!("a step is {forms}")));
            }
        };
        alternatives.push((name, fields));
        calls.push(call);
    }
    let (count, indices) = (Literal::usize_unsuffixed(calls.len()), (0..calls.len()).map(Literal::usize_unsuffixed));
    let whole = label("Parts", [(String::new(), vec!["from".to_owned(), "then".to_owned()])]);
    let each = label("StandardEnum", alternatives);
    Ok(quote!(#source.custom::<Self>(|#source| {
        #whole
        let mut #made = #start?;
        #source.steps(#count, &mut |#source, #index| {
            #each
            match #index { #(#indices => _ = #calls,)* _ => {} }
            __logicov::Some(())
        })?;
        __logicov::Some(#made)
    })))
}

/// What a table calls each of `all`. Unlike a position, that outlives the addition of another.
fn distinct_names(all: &[Expr], otherwise: &str) -> Vec<String> {
    let names: Vec<_> = all.iter().map(|own| callee_name(own).unwrap_or_else(|| otherwise.to_owned())).collect();
    let distinct = |(index, name): (usize, &String)| match names[..index].iter().filter(|own| *own == name).count() {
        0 => name.clone(),
        repeats => format!("{name}-{}", repeats + 1),
    };
    names.iter().enumerate().map(distinct).collect()
}

/// The function or the constant that `code` names or calls.
fn callee_name(code: &Expr) -> Option<String> {
    match bare(code) {
        Expr::Path(path) => Some(path.path.segments.last()?.ident.unraw().to_string()),
        Expr::Closure(closure) => callee_name(&closure.body).filter(|_| !matches!(*closure.body, Expr::Path(_))),
        Expr::Call(call) => callee_name(&call.func),
        Expr::MethodCall(call) if matches!(*call.receiver, Expr::Path(_)) => Some(call.method.unraw().to_string()),
        Expr::MethodCall(call) => callee_name(&call.receiver),
        _ => None,
    }
}
