//! Finding the uses of `logic_cover` among the attributes of a function.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, Meta, Token};

/// One `#[logic_cover(..)]` on a function.
pub struct Annotation {
    /// What stands between its parentheses.
    pub arguments: TokenStream,
    /// Where its name stands.
    pub span: Span,
    /// The predicate of the `cfg_attr` around it.
    pub condition: Option<TokenStream>,
}

/// The uses of `logic_cover` among `attributes`, plain or inside `cfg_attr`.
pub fn annotations_of(attributes: &[Attribute]) -> Vec<Annotation> {
    let mut found = Vec::new();
    for attribute in attributes {
        extract(attribute.meta.clone(), None, &mut found);
    }
    found
}

/// Moves the uses of `logic_cover` in `meta` to `found`, and returns the rest. An attribute on an
/// `impl` sees the `cfg_attr` of its methods unexpanded.
pub fn extract(meta: Meta, condition: Option<TokenStream>, found: &mut Vec<Annotation>) -> Option<Meta> {
    if meta.path().segments.last().is_some_and(|last| last.ident == "logic_cover") {
        let arguments = meta.require_list().map(|list| list.tokens.clone()).unwrap_or_default();
        found.push(Annotation { arguments, span: meta.path().segments.last().span(), condition });
        return None;
    }
    let Meta::List(list) = &meta else { return Some(meta) };
    let parts = list
        .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
        .ok()
        .filter(|_| list.path.is_ident("cfg_attr"));
    let mut parts = parts.into_iter().flatten();
    let (Some(predicate), before) = (parts.next(), found.len()) else { return Some(meta) };
    let outer = condition.iter();
    let condition = quote!(all(#(#outer,)* #predicate));
    let rest = parts.filter_map(|part| extract(part, Some(condition.clone()), found)).collect::<Vec<_>>();
    if found.len() == before {
        return Some(meta);
    }
    (!rest.is_empty()).then(|| Meta::List(syn::MetaList { tokens: quote!(#predicate, #(#rest),*), ..list.clone() }))
}
