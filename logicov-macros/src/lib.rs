//! The procedural macros of [logicov](https://docs.rs/logicov), which documents and re-exports them.

mod async_trait;
mod derive;
mod emit;
mod expand;
mod hygiene;
mod item;
mod partial_debug;
mod values;

use logicov_analysis::tokens::edition;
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

/// Derives a `Debug` that leaves out the fields with `#[partial_debug(skip)]`.
#[proc_macro_derive(PartialDebug, attributes(partial_debug))]
pub fn derive_partial_debug(item: TokenStream) -> TokenStream {
    partial_debug::expand(item.into()).unwrap_or_else(edition::compile_errors).into()
}
