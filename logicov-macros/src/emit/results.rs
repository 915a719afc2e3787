//! The code that makes of a call something to compare, and hands that to the runtime.

use logicov_analysis::attribute::checks::is_plain;
use logicov_analysis::attribute::output::Taken;
use logicov_analysis::tokens::{Node, bare_type, infer_lifetimes, mentions};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, Type};

use super::Unit;
use super::arguments::{is_scalar, may_borrow};
use crate::hygiene::{local, located};
use crate::values::{apply, apply_in_future, ways};

/// The results of one attribute's calls.
pub struct Results<'a> {
    unit: &'a Unit,
    /// The type of what is compared.
    compared: Type,
    /// The type that the oracle gives.
    expected: Type,
    /// Whether only rustc can tell if the result is an iterator, which has to be compared by its items.
    may_be_iterator: bool,
}

impl<'a> Results<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        let output = &unit.instance.output;
        let [mut compared, mut expected] = [&output.compared, &output.expected].map(Type::clone);
        infer_lifetimes(Node::Type(&mut compared));
        infer_lifetimes(Node::Type(&mut expected));
        let is_named = matches!(bare_type(&compared), Type::Path(_)) && !is_plain(&compared);
        let may_be_iterator = is_named && output.taken == Taken::Whole && unit.compare.is_none();
        Self { unit, compared, expected, may_be_iterator }
    }

    /// An expression for what is compared of `call`, which calls the function or its probe.
    pub fn of(&self, call: &TokenStream) -> TokenStream {
        let awaited = self.unit.instance.output.is_future.then(|| quote!(.await));
        self.taken(&if awaited.is_some() || self.unit.block_on.is_some() {
            self.run(&quote!(#call #awaited))
        } else {
            call.clone()
        })
    }

    /// An expression for the value of `body`, which may await.
    fn run(&self, body: &TokenStream) -> TokenStream {
        let future = quote!(async move { #body });
        match &self.unit.block_on {
            Some(block_on) => apply(block_on, &[future], &quote!(_)),
            None => quote!(__logicov::block_on(#future)),
        }
    }

    fn taken(&self, value: &TokenStream) -> TokenStream {
        let (own, ty, is_stored) = (local("__value"), &self.compared, self.unit.oracle.is_none());
        if self.may_be_iterator {
            let taker = quote!((&&&__logicov::Type::of(&#own)).__logicov_taker());
            return quote!({ let #own: #ty = #value; #taker.take(#own, #is_stored) });
        }
        take(&self.unit.instance.output.taken, value, is_stored)
    }

    /// The value of `oracle`, which has this type once it is awaited.
    fn answer(&self, oracle: &Expr, arguments: &[TokenStream], ty: &TokenStream) -> TokenStream {
        let (is_future, value) = (self.unit.instance.output.is_future, local("__value"));
        let awaits = |closure: &syn::ExprClosure| {
            closure.asyncness.is_some() || mentions(closure.body.to_token_stream(), &["await"]).is_some()
        };
        match oracle {
            Expr::Closure(closure) if is_future && awaits(closure) => self.run(&apply_in_future(oracle, arguments, ty)),
            Expr::Closure(_) => apply(oracle, arguments, ty),
            // A path may name a plain function or an `async` one.
            _ if is_future => {
                let (call, waiter) =
                    (apply(oracle, arguments, ty), quote!((&&__logicov::Type::of(&#value)).__logicov_waiter()));
                self.run(&quote!(let #value = #call; #waiter.future(#value).await))
            }
            _ if self.unit.block_on.is_some() => self.run(&apply(oracle, arguments, ty)),
            _ => apply(oracle, arguments, ty),
        }
    }

    /// The code that calls the oracle. With `compare`, it hands the runtime that result itself, whose type only rustc knows.
    pub fn oracle(&self, arguments: &[TokenStream]) -> Option<TokenStream> {
        let (oracle, compared) = (self.unit.oracle.as_ref()?, &self.compared);
        let Some(compare) = &self.unit.compare else {
            return Some(self.taken(&self.answer(oracle, arguments, &self.expected.to_token_stream())));
        };
        let [call, got, want, ways] = ["__call", "__got", "__want", "__ways"].map(local);
        let (value, accepts) = (
            self.answer(oracle, arguments, &quote!(_)),
            apply(compare, &[quote!(#got), quote!(#want)], &quote!(__logicov::bool)),
        );
        Some(quote!({
            let #want = #value;
            let #ways = __logicov::if_any((&&&&__logicov::Type::of(&#want)).__logicov_ways());
            return #call.expected(#want, #ways, |#got: &#compared, #want| #accepts);
        }))
    }

    /// The statement that hands the runtime `result`.
    pub fn returned(&self, result: &Ident) -> TokenStream {
        let (call, output) = (local("__call"), &self.compared);
        let (span, mut result) = (located(output.span()), result.clone());
        result.set_span(result.span().located_at(span));
        let (ty, ways) = match self.may_be_iterator {
            true => {
                (quote_spanned!(span=> _), quote_spanned!(span=> (&&&&__logicov::Type::of(&#result)).__logicov_ways()))
            }
            false => (quote!(#output), ways(output, output.span())),
        };
        let (keep, found) =
            (if may_borrow(output) { quote!(returned) } else { quote!(returned_owned) }, local("__ways"));
        if is_scalar(output) {
            quote!(#call.returned_scalar::<#output>(#result);)
        } else if self.unit.oracle.is_none() {
            quote_spanned!(span=> #call.returned_text::<#ty>(&#result);)
        } else if self.unit.compare.is_some() {
            quote_spanned!(span=> #call.#keep(#result, __logicov::if_any(#ways));)
        } else {
            quote_spanned!(span=> let #found = __logicov::for_result(#ways); #call.#keep(#result, #found);)
        }
    }
}

/// An expression for what is `taken` of `value`. A table is to hold it if it `is_stored`.
fn take(taken: &Taken, value: &TokenStream, is_stored: bool) -> TokenStream {
    let part = local("__part");
    let of_part = |taken| take(taken, &quote!(#part), is_stored);
    match taken {
        Taken::Whole => value.clone(),
        Taken::Text => quote!(__logicov::ToString::to_string(&#value)),
        Taken::Items(item) => {
            let item = of_part(item);
            quote!(__logicov::Items::of(#value, #is_stored, |#part| #item))
        }
        Taken::Content(content) => {
            let content = of_part(content);
            quote!((#value).map(|#part| #content))
        }
        Taken::Parts(parts) => {
            let names: Vec<_> =
                (0..parts.len()).map(|index| format_ident!("{part}{index}", span = part.span())).collect();
            let parts = parts.iter().zip(&names).map(|(taken, name)| take(taken, &quote!(#name), is_stored));
            quote!({ let (#(#names,)*) = #value; (#(#parts,)*) })
        }
    }
}
