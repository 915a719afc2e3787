//! The procedural macros of [logicov](https://docs.rs/logicov), which documents and re-exports them.

mod args;
mod blocks;
mod derive;
mod edition;
mod emit;
mod expand;
mod fragments;
mod item;
mod plan;
mod target;
mod waive;

use proc_macro::TokenStream;

/// Generates one test for each requirement that a coverage criterion has of a function.
#[proc_macro_attribute]
pub fn logic_cover(arguments: TokenStream, item: TokenStream) -> TokenStream {
    item::expand(arguments.into(), item.into()).into()
}

/// Derives `Input`, so that logicov can make up values of a struct or an enum.
#[proc_macro_derive(Input, attributes(input))]
pub fn derive_input(item: TokenStream) -> TokenStream {
    derive::expand(item.into()).unwrap_or_else(edition::compile_errors).into()
}

/// All of `errors` as one, or `value` if there are none.
fn unless_any<T>(errors: Vec<syn::Error>, value: T) -> syn::Result<T> {
    let combined = errors.into_iter().reduce(|mut all, error| {
        all.combine(error);
        all
    });
    combined.map_or(Ok(value), Err)
}
