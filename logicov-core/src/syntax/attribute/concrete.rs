//! The types of a signature, as they are written outside the function.

use proc_macro2::Span;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Ident, Lifetime, Type, TypeParamBound};

use super::target::Target;
use crate::syntax::{bare_type, render};

/// Bounds that have no associated types.
const PLAIN_BOUNDS: [&str; 14] = [
    "Copy",
    "Clone",
    "Debug",
    "Display",
    "Default",
    "Eq",
    "PartialEq",
    "Ord",
    "PartialOrd",
    "Hash",
    "Send",
    "Sync",
    "Sized",
    "Unpin",
];

/// Rewrites a type of the signature so that it can be written outside the function.
pub(super) struct Concrete<'a> {
    pub target: &'a Target<'a>,
    /// What an `impl Trait` stands for.
    pub opaque: Option<Type>,
    pub has_opaque: bool,
}

impl Concrete<'_> {
    /// With `all_static`, the outermost reference is `'static` as well.
    pub fn ty(&mut self, ty: &Type, all_static: bool) -> Type {
        let mut ty = bare_type(ty).clone();
        match &mut ty {
            Type::Reference(syn::TypeReference { lifetime, elem, .. })
                if !all_static && lifetime.as_ref().is_none_or(|name| name.ident == "_") =>
            {
                *lifetime = None;
                self.visit_type_mut(elem);
            }
            other => self.visit_type_mut(other),
        }
        ty
    }

    /// The trait that an associated type of `owner`, which is `Self` or a generic parameter, is from.
    fn trait_of(&self, owner: &Ident) -> Option<syn::Path> {
        if owner == "Self" {
            return self.target.owner?.trait_.as_ref().map(|(path, _)| path.clone());
        }
        let bounds = self.target.generics().flat_map(|generics| {
            let declared =
                generics.type_params().filter(|generic| generic.ident == *owner).flat_map(|generic| &generic.bounds);
            let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
            declared.chain(
                predicates
                    .filter_map(|predicate| match predicate {
                        syn::WherePredicate::Type(bounded)
                            if *owner == render(bounded.bounded_ty.to_token_stream()) =>
                        {
                            Some(&bounded.bounds)
                        }
                        _ => None,
                    })
                    .flatten(),
            )
        });
        let mut traits = bounds
            .filter_map(|bound| if let TypeParamBound::Trait(bound) = bound { Some(bound.path.clone()) } else { None });
        let mut path = traits.find(|path| {
            path.segments.last().is_some_and(|last| !PLAIN_BOUNDS.iter().any(|plain| last.ident == plain))
        })?;
        if let Some(syn::PathArguments::AngleBracketed(arguments)) =
            path.segments.last_mut().map(|last| &mut last.arguments)
        {
            arguments.args = arguments
                .args
                .iter()
                .filter(|argument| !matches!(argument, syn::GenericArgument::AssocType(_)))
                .cloned()
                .collect();
        }
        Some(path)
    }
}

impl VisitMut for Concrete<'_> {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) => {
                self.has_opaque = true;
                if let Some(concrete) = self.opaque.take() {
                    *ty = concrete;
                }
            }
            // Its lifetimes are its own.
            Type::FnPtr(_) => return,
            Type::Path(syn::TypePath { qself: None, path, .. })
                if path.segments.len() > 1
                    && let Some(bound) = self.trait_of(&path.segments[0].ident) =>
            {
                let (owner, rest) = (&path.segments[0], path.segments.iter().skip(1));
                *ty = syn::parse_quote!(<#owner as #bound>#(::#rest)*);
            }
            _ => {}
        }
        if let Type::Reference(reference) = ty {
            reference.lifetime.get_or_insert_with(|| Lifetime::new("'static", Span::call_site()));
        }
        if !matches!(ty, Type::FnPtr(_)) {
            visit_mut::visit_type_mut(self, ty);
        }
    }

    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        let is_declared = self
            .target
            .generics()
            .flat_map(syn::Generics::lifetimes)
            .any(|declared| declared.lifetime.ident == lifetime.ident);
        if is_declared || lifetime.ident == "_" {
            *lifetime = Lifetime::new("'static", Span::call_site());
        }
    }
}
