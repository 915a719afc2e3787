//! The settings of a build: the options that `cfg` tests, `bool` constants, and whether a `debug_assert!` is checked.
//!
//! Each is a variable. A macro cannot see the build's options, so the solver plans for each value of those. The others are
//! *fixed*, and are let go only to learn whether they alone cut a requirement off.

use logicov_core::logic::{Algebra, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Token};

use crate::solve::{Fixed, Term, Terms};
use crate::tokens::render;

/// The settings met so far.
#[derive(Default)]
pub(crate) struct Settings {
    /// The predicate and the variable of each option.
    pub options: Vec<(TokenStream, Term)>,
    pub fixed: Vec<Fixed>,
}

/// The predicate under which code with these attributes is compiled, unless it always is.
pub(super) fn predicate(attributes: &[Attribute]) -> Option<TokenStream> {
    let lists = attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    let parts: Vec<_> = lists.filter(|list| list.path.is_ident("cfg")).map(|list| &list.tokens).collect();
    match parts[..] {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(quote!(all(#(#parts),*))),
    }
}

impl Settings {
    /// The variable of the setting with this `name`, which has this `value` in every build of the tests.
    pub(super) fn fixed(&mut self, terms: &mut Terms, name: String, value: bool) -> Term {
        if let Some(known) = self.fixed.iter().find(|own| own.name == name && own.value == value) {
            return known.variable;
        }
        let variable = terms.argument(Sort::BOOL);
        self.fixed.push(Fixed { name, variable, value });
        variable
    }

    /// The value of `cfg!(predicate)`.
    pub(super) fn of_cfg(&mut self, terms: &mut Terms, predicate: TokenStream) -> Term {
        let (name, value) = (format!("cfg({})", render(predicate.clone())), self.evaluate(terms, predicate));
        terms.as_number(value).map_or(value, |bit| self.fixed(terms, name, bit == 1))
    }

    /// The value of the constant with this `name`, which is true in the builds in which `predicate` holds.
    pub(super) fn of_constant(&mut self, terms: &mut Terms, name: &str, predicate: TokenStream) -> Term {
        let value = self.evaluate(terms, predicate);
        terms
            .as_number(value)
            .map_or(value, |bit| self.fixed(terms, format!("`{name}`, which is {}", bit == 1), bit == 1))
    }

    fn evaluate(&mut self, terms: &mut Terms, predicate: TokenStream) -> Term {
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
        if let Some(&(_, known)) = self.options.iter().find(|(option, _)| render(option.clone()) == text) {
            return known;
        } else if let Some(value) = text.parse().ok().or((text == "test").then_some(true)) {
            // Generated code exists only where `test` holds.
            return terms.constant(value);
        }
        let variable = terms.unknown(Sort::BOOL);
        self.options.push((text.parse().unwrap_or(predicate), variable));
        variable
    }
}
