//! Conditional compilation. Each option that the code tests is an unknown, since a macro cannot see the build's.

use logicov_core::logic::Sort;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use crate::solve::{Term, Terms};
use crate::tokens::render;

/// The configuration options met so far.
#[derive(Default)]
pub(crate) struct Settings(Vec<(TokenStream, Term)>);

/// The predicate under which code with these attributes is compiled, unless it always is.
pub(super) fn predicate(attributes: &[Attribute]) -> Option<TokenStream> {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let parts: Vec<_> = lists.filter(|list| list.path.is_ident("cfg")).map(|list| &list.tokens).collect();
    (!parts.is_empty()).then(|| quote!(all(#(#parts),*)))
}

impl Settings {
    /// The value of `predicate`. Generated code exists only where `test` holds.
    pub(super) fn evaluate(&mut self, terms: &mut Terms, predicate: TokenStream) -> Term {
        if let Ok(Meta::List(list)) = syn::parse2(predicate.clone())
            && let Ok(parts) = list.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            && let Some(combinator) = ["all", "any", "not"].into_iter().find(|name| list.path.is_ident(name))
        {
            let parts: Vec<_> = parts.iter().map(|part| self.evaluate(terms, part.to_token_stream())).collect();
            return match combinator {
                "any" => parts.into_iter().fold(Term::FALSE, |any, part| terms.or(any, part)),
                "all" => parts.into_iter().fold(Term::TRUE, |all, part| terms.and(all, part)),
                _ => parts.into_iter().fold(Term::TRUE, |none, part| terms.and_not(none, part)),
            };
        }
        let text = render(predicate.clone());
        let text = text.trim_end_matches(',');
        if let Some(&(_, known)) = self.0.iter().find(|(option, _)| render(option.clone()) == text) {
            return known;
        } else if text == "test" {
            return Term::TRUE;
        }
        let variable = terms.unknown(Sort::BOOL);
        self.0.push((text.parse().unwrap_or(predicate), variable));
        variable
    }

    /// The predicate of each option, and the variable of each.
    pub fn into_lists(self) -> (Vec<TokenStream>, Vec<Term>) {
        self.0.into_iter().unzip()
    }
}
