//! The code of macro calls whose arguments have been lowered.
//!
//! Some macros put the text of an argument into what they print or return. The probe hands them the text as it was.

use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Expr, Macro};

use super::tree::{Code, local};
use crate::tokens::render;

/// What stands in a call for the argument `tokens`, or for its `lowered` form. If it `is_quoted`, its text goes with it.
pub(crate) fn argument(tokens: &TokenStream, lowered: Option<&Expr>, is_quoted: bool) -> TokenStream {
    let code = lowered.map_or_else(|| tokens.clone(), |lowered| quote!((#lowered)));
    let text = is_quoted.then(|| render(tokens.clone()));
    if is_quoted { quote!([#code, #text]) } else { code }
}

/// Makes `call` one of a macro with this `rule`, and returns the definition of that.
pub(crate) fn redirect(call: &mut Macro, rule: &TokenStream) -> Code {
    let name = Ident::new("__logicov_macro", Span::call_site());
    call.path = name.clone().into();
    Code(quote!(macro_rules! #name { #rule }))
}

/// Gives a `call` of `ensure!` its lowered `condition`, whose tokens were `original`, and its lowered `error`.
///
/// For want of an error, anyhow words one that shows both sides of a comparison. It is left to do so where the condition
/// `may_repeat`.
pub(crate) fn ensure(call: &mut Macro, condition: &Expr, error: &[Expr], original: &TokenStream, may_repeat: bool) {
    let (holds, message) = (local("__holds"), format!("Condition failed: `{}`", render(original.clone())));
    let repeated = may_repeat.then(|| quote!(if !#holds { #call; }));
    call.tokens = if error.is_empty() {
        // As a literal, the message would be a format string.
        quote!(({ let #holds = #condition; #repeated #holds }), ::core::concat!(#message))
    } else {
        quote!((#condition), #(#error),*)
    };
}

/// What stands in place of a `call` of `dbg!`. Each of its `arguments` has its tokens, and its lowered form.
pub(crate) fn debug(call: &Macro, arguments: &[(TokenStream, Expr)]) -> Expr {
    let (span, start) = (call.path.span(), call.path.span().start());
    let each = arguments.iter().map(|(tokens, lowered)| {
        let label = format!("[{}:{}:{}] {}", span.file(), start.line, start.column + 1, render(tokens.clone()));
        quote!(__logicov::debugged(#label, #lowered))
    });
    Expr::Verbatim(quote!((#(#each),*)))
}
