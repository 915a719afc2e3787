//! The structs and enums that stand in the call or the rules of a macro, where they need not be valid Rust.
//!
//! Most such macros pass attributes on, so a derive may work. Only their heads are read.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::spanned::Spanned;

/// Each type in `tokens` as an item without fields. That of `struct Flags: u8` comes with its integer type.
pub(super) fn types_in(tokens: TokenStream) -> Vec<(syn::Item, Option<String>)> {
    let (tokens, mut found) = (Vec::from_iter(tokens), Vec::new());
    let is_sign = |token: &TokenTree, sign| matches!(token, TokenTree::Punct(own) if own.as_char() == sign);
    let is_group = |token: &TokenTree, kind| matches!(token, TokenTree::Group(own) if own.delimiter() == kind);
    for (at, token) in tokens.iter().enumerate() {
        match (token, &tokens[at + 1..]) {
            (TokenTree::Group(group), _) => found.extend(types_in(group.stream())),
            (TokenTree::Ident(word), [TokenTree::Ident(name), rest @ ..]) if word == "struct" || word == "enum" => {
                let mut start = match &tokens[..at] {
                    [.., TokenTree::Ident(own)] if own == "pub" => at - 1,
                    [.., TokenTree::Ident(own), scope] if own == "pub" && is_group(scope, Delimiter::Parenthesis) => {
                        at - 2
                    }
                    _ => at,
                };
                while matches!(&tokens[..start], [.., sign, own] if is_sign(sign, '#') && is_group(own, Delimiter::Bracket))
                {
                    start -= 2;
                }
                let bits = match rest {
                    [sign, TokenTree::Ident(ty), ..] if is_sign(sign, ':') => Some(ty.to_string()),
                    _ => None,
                };
                let end = rest.iter().find(|own| is_group(own, Delimiter::Brace) || is_sign(own, ';'));
                let (head, end) = (&tokens[start..at + 2], end.map_or(name.span(), Spanned::span));
                let is_generic = rest.first().is_some_and(|own| is_sign(own, '<'));
                let item = syn::parse2(quote::quote_spanned!(end=> #(#head)* {})).ok().filter(|_| !is_generic);
                found.extend(item.map(|item| (item, bits)));
            }
            _ => {}
        }
    }
    found
}
