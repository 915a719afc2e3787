//! Where syn assumes edition 2018 or later, and the user's crate may be on 2015.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};

/// `error` as calls of `compile_error!`. syn writes `::core::` in front, with the user's span,
/// which in edition 2015 is a path into the user's crate.
pub fn compile_errors(error: syn::Error) -> TokenStream {
    let is_prefix = |token: &TokenTree| !matches!(token, TokenTree::Ident(name) if name == "compile_error");
    error.into_iter().flat_map(|error| error.into_compile_error().into_iter().skip_while(is_prefix)).collect()
}

/// Parses `tokens`; failing that, again with the keywords of later editions read as names.
pub fn parse<T>(tokens: &TokenStream, parser: fn(TokenStream) -> syn::Result<T>) -> syn::Result<T> {
    parser(tokens.clone()).or_else(|error| parser(with_raw_names(tokens.clone())).map_err(|_| error))
}

fn with_raw_names(tokens: TokenStream) -> TokenStream {
    let mut tokens = tokens.into_iter().peekable();
    let next = || {
        Some(match (tokens.next()?, tokens.peek()) {
            (TokenTree::Ident(word), Some(TokenTree::Ident(_))) if word == "dyn" => word.into(),
            (TokenTree::Ident(word), _) if ["async", "await", "dyn", "try"].iter().any(|keyword| word == keyword) => {
                Ident::new_raw(&word.to_string(), word.span()).into()
            }
            (TokenTree::Group(group), _) => {
                let mut rebuilt = Group::new(group.delimiter(), with_raw_names(group.stream()));
                rebuilt.set_span(group.span());
                rebuilt.into()
            }
            (other, _) => other,
        })
    };
    std::iter::from_fn(next).collect()
}
