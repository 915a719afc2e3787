//! The code of mutants. All live in the one probe, where `__logicov::is(n)` says whether mutant `n` is on.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ExprBinary};

use super::arithmetic::Check;
use super::tree::{self, local, number};
use crate::tokens::leaves;

/// The most tokens of a comparison's operands that its mutant repeats. That keeps inference as it is
/// and borrows no packed field, but doubles the probe for each comparison within another.
const MAX_REPEATED: usize = 256;

/// Passes `expr` through a function of the runtime that changes it for `mutant`.
fn through(function: TokenStream, expr: &mut Expr, mutant: usize) {
    let mutant = number(mutant);
    *expr = Expr::Verbatim(quote!(__logicov::#function(#mutant, #expr)));
}

/// The three mutants from `first` on make the `bool` `expr` its negation, true and false.
pub(crate) fn test(expr: &mut Expr, first: usize) {
    through(quote!(altered), expr, first);
}

/// `mutant` replaces the result of the call `expr` by its type's default.
pub(crate) fn default(expr: &mut Expr, mutant: usize) {
    through(quote!(or_default), expr, mutant);
}

/// `mutant` changes the function's result `expr`.
pub(crate) fn result(expr: &mut Expr, mutant: usize) {
    through(quote!(other_result), expr, mutant);
}

/// `mutant` has `operator` in the comparison `expr`.
pub(crate) fn boundary(expr: &mut Expr, mutant: usize, operator: &TokenStream) {
    let Expr::Binary(ExprBinary { left, op, right, .. }) = &*expr else { return };
    let (mutant, first, second) = (number(mutant), local("__left"), local("__right"));
    *expr = tree::block(if leaves(quote!(#left #right)).count() <= MAX_REPEATED {
        let original = tree::tail(expr.clone());
        quote!(if __logicov::is(#mutant) { (#left) #operator (#right) } else { #original })
    } else {
        quote!(match (&(#left), &(#right)) {
            (#first, #second) => if __logicov::is(#mutant) { *#first #operator *#second } else { *#first #op *#second },
        })
    });
}

/// `mutant` has `operator` in the operation `expr`. `checks` are those of the mutant and of the original.
pub(crate) fn arithmetic(
    expr: &mut Expr,
    mutant: usize,
    operator: TokenStream,
    assigns: bool,
    checks: [Option<Check>; 2],
) {
    let Expr::Binary(ExprBinary { left, op, right, .. }) = &*expr else { return };
    let (mutant, first, second) = (number(mutant), local("__left"), local("__right"));
    let [mutated, original] =
        [(&checks[0], operator), (&checks[1], op.to_token_stream())].map(|(check, operator)| match check {
            Some(check) if assigns => quote!(#check.left(&#left); #left #operator #check.right(#second)),
            Some(check) => quote!(#check.left(#first) #operator #check.right(#second)),
            None if assigns => quote!(#left #operator #second),
            None => quote!(#first #operator #second),
        });
    let operands = if assigns { quote!(((), #right)) } else { quote!((#left, #right)) };
    let either = quote!(if __logicov::is(#mutant) { #mutated } else { #original });
    *expr = Expr::Verbatim(quote!((match #operands { (#first, #second) => #either })));
}

/// `mutant` has `other` in place of the literal `expr`.
pub(crate) fn literal(expr: &mut Expr, mutant: usize, other: &Expr) {
    let mutant = number(mutant);
    *expr = Expr::Verbatim(quote!((if __logicov::is(#mutant) { #other } else { #expr })));
}

/// `mutant` undoes the negation `expr`.
pub(crate) fn negation(expr: &mut Expr, mutant: usize) {
    let (mutant, value) = (number(mutant), local("__value"));
    let either = quote!(if __logicov::is(#mutant) { -__logicov::negatable(#value).0 } else { #value });
    *expr = Expr::Verbatim(quote!((match (#expr) { #value => #either })));
}

/// `mutant` lacks the statement `expr`.
pub(crate) fn removal(expr: &mut Expr, mutant: usize) {
    let mutant = number(mutant);
    *expr = tree::block(quote!(if !__logicov::is(#mutant) { #expr; }));
}
