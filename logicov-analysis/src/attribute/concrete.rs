//! The types of a signature, as they are written outside the function.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{GenericArgument, Generics, Ident, ItemImpl, Lifetime, PathArguments, Type, TypeParamBound};

use crate::tokens::{Node, bare_type, mentions, render};

/// How many associated types may each stand in the bounds of the last one's owner.
const MAX_DEPTH: usize = 3;

/// Rewrites a type of the signature so that it can be written outside the function.
pub(super) struct Concrete<'a> {
    /// The `impl` block of the function, if it has one.
    block: Option<&'a ItemImpl>,
    /// The generics of that block and of the function.
    generics: Vec<&'a Generics>,
    /// What an `impl Trait` stands for.
    pub opaque: Option<Type>,
    pub has_opaque: bool,
    /// The aliases that the rewritten types name.
    pub aliases: Vec<TokenStream>,
    /// The owners whose bounds are being rewritten, the outermost first.
    owners: Vec<Ident>,
    /// Whether the signature of a function type is being rewritten, in which an elided lifetime is a parameter.
    is_in_signature: bool,
    /// Whether the type is that of an alias, which stands outside the `impl`.
    is_aliased: bool,
}

impl<'a> Concrete<'a> {
    pub fn new(block: Option<&'a ItemImpl>, generics: Vec<&'a Generics>) -> Self {
        Self {
            block,
            generics,
            opaque: None,
            has_opaque: false,
            aliases: Vec::new(),
            owners: Vec::new(),
            is_in_signature: false,
            is_aliased: false,
        }
    }

    /// With `all_static`, the outermost reference is `'static` as well.
    pub fn ty(&mut self, ty: &Type, all_static: bool) -> Type {
        let mut ty = bare_type(ty).clone();
        match &mut ty {
            Type::Reference(syn::TypeReference { lifetime, elem, .. })
                if !all_static && lifetime.as_ref().is_none_or(|name| name.ident == "_") =>
            {
                *lifetime = None;
                self.rewrite(Node::Type(elem));
            }
            other => self.rewrite(Node::Type(other)),
        }
        ty
    }

    /// What a generic parameter that is given `ty` stands for.
    pub fn aliased(&mut self, ty: &Type) -> Type {
        self.is_aliased = true;
        let ty = self.ty(ty, true);
        self.is_aliased = false;
        ty
    }

    /// The traits that `owner` is known to implement, if it is `Self` or a generic parameter.
    fn traits_of(&self, owner: &Ident) -> Vec<syn::TraitBound> {
        let mut bounds: Vec<TypeParamBound> = Vec::new();
        if owner == "Self"
            && let Some(ItemImpl { trait_: Some((path, _)), .. }) = self.block
        {
            bounds.push(syn::parse_quote!(#path));
        }
        for generics in &self.generics {
            for generic in generics.type_params().filter(|generic| generic.ident == *owner) {
                bounds.extend(generic.bounds.clone());
            }
            for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
                if let syn::WherePredicate::Type(bounded) = predicate
                    && bounded.lifetimes.is_none()
                    && *owner == render(bounded.bounded_ty.to_token_stream())
                {
                    bounds.extend(bounded.bounds.clone());
                }
            }
        }
        bounds
            .into_iter()
            .filter_map(|bound| if let TypeParamBound::Trait(bound) = bound { Some(bound) } else { None })
            .collect()
    }

    /// `T::Name` for a concrete `T`. Only rustc knows which bound, or which supertrait of one, has
    /// that name, and it looks only where `T` is generic. So it is, in an alias of its own.
    fn associated(&mut self, path: &syn::Path) -> Option<Type> {
        let (owner, mut name) = (&path.segments[0].ident, path.segments.get(1)?.clone());
        let mut traits = self.traits_of(owner);
        if traits.is_empty() || path.segments.len() > 2 || self.owners.len() == MAX_DEPTH {
            return None;
        } else if self.owners.last() == Some(owner) {
            return Some(syn::parse_quote!(__LogicovOwner::#name));
        }
        self.owners.push(owner.clone());
        for bound in &mut traits {
            // What is asked of an associated type does not help to find one, and rustc may fail to prove it here.
            if let Some(PathArguments::AngleBracketed(list)) =
                bound.path.segments.last_mut().map(|last| &mut last.arguments)
            {
                let is_kept =
                    |argument: &_| !matches!(argument, GenericArgument::AssocType(_) | GenericArgument::Constraint(_));
                list.args = std::mem::take(&mut list.args).into_iter().filter(is_kept).collect();
            }
            self.rewrite(Node::Path(&mut bound.path));
        }
        self.rewrite(Node::PathArguments(&mut name.arguments));
        self.owners.pop();
        let alias = format_ident!("__LogicovAssociated{}", self.aliases.len());
        self.aliases
            .push(quote!(type #alias<__LogicovOwner> where #(__LogicovOwner: #traits,)* = __LogicovOwner::#name;));
        Some(syn::parse_quote!(#alias<#owner>))
    }

    fn rewrite(&mut self, mut node: Node) {
        match &mut node {
            Node::Type(ty) => self.replace(ty),
            Node::Lifetime(lifetime) => {
                let mut declared = self.generics.iter().flat_map(|generics| generics.lifetimes());
                if lifetime.ident == "_" && !self.is_in_signature
                    || declared.any(|declared| declared.lifetime.ident == lifetime.ident)
                {
                    **lifetime = Lifetime::new("'static", Span::call_site());
                }
            }
            _ => {}
        }
        let outer = self.is_in_signature;
        self.is_in_signature |= node.has_own_lifetimes();
        node.children(&mut |child| self.rewrite(child));
        self.is_in_signature = outer;
    }

    /// Rewrites `ty` itself, and nothing inside it.
    fn replace(&mut self, ty: &mut Type) {
        match ty {
            Type::ImplTrait(_) => {
                self.has_opaque = true;
                if let Some(concrete) = self.opaque.take() {
                    *ty = concrete;
                }
            }
            Type::Path(syn::TypePath { qself: None, path, .. }) => {
                if let Some(alias) = self.associated(path) {
                    *ty = alias;
                } else if path.is_ident("Self")
                    && (self.is_aliased || !self.owners.is_empty())
                    && let Some(owner) = self.block
                    && mentions(owner.self_ty.to_token_stream(), &["Self"]).is_none()
                {
                    // An alias stands outside the `impl`.
                    *ty = (*owner.self_ty).clone();
                }
            }
            _ => {}
        }
        if let Type::Reference(reference) = ty
            && !self.is_in_signature
        {
            reference.lifetime.get_or_insert_with(|| Lifetime::new("'static", Span::call_site()));
        }
    }
}
