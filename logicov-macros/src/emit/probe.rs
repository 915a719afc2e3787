//! Where the probe goes, so that `self`, `Self` and the generics mean what they do in the function.

use logicov_analysis::tokens::{Node, bare_type, mentions};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, FnArg, ItemImpl, Lifetime, Meta, Safety, Type};

use super::Unit;
use crate::hygiene::{imports, located};
use logicov_analysis::attribute::target::Target;

pub struct Probe {
    /// Items for the block of the `static`.
    pub inner: TokenStream,
    /// An item to stand beside it.
    pub outer: Option<TokenStream>,
    /// How the driver names the probe.
    pub path: TokenStream,
}

/// The user's lint levels, which the copies of their code need as the original does. An
/// expectation may not be fulfilled in each copy, so it becomes an `allow`.
pub fn lint_levels(attributes: &[Attribute]) -> TokenStream {
    fn level(meta: &Meta) -> Option<TokenStream> {
        let list = meta.require_list().ok()?;
        let tokens = &list.tokens;
        if list.path.is_ident("cfg_attr") {
            let parts =
                list.parse_args_with(syn::punctuated::Punctuated::<Meta, syn::Token![,]>::parse_terminated).ok()?;
            let (predicate, levels) = (parts.first()?, parts.iter().skip(1).filter_map(level).collect::<Vec<_>>());
            return (!levels.is_empty()).then(|| quote!(cfg_attr(#predicate, #(#levels),*)));
        }
        (list.path.is_ident("allow") || list.path.is_ident("expect")).then(|| quote!(allow(#tokens)))
    }
    attributes.iter().filter_map(|attribute| level(&attribute.meta)).map(|level| quote!(#[#level])).collect()
}

impl Probe {
    pub fn new(target: &Target, unit: &Unit) -> Self {
        // Clippy lets floats be compared in a function whose name ends so. It allows the original
        // `x == 0.0`, but no longer sees the literal once the probe has passed it through.
        let name = Ident::new(&format!("{}_probe_eq", unit.stem), located(target.signature.ident.span()));
        let mut signature = target.signature.clone();
        (signature.ident, signature.constness, signature.abi, signature.fn_token) =
            (name.clone(), None, None, Default::default());
        if let Safety::Unsafe(_) = signature.safety {
            signature.safety = Safety::Unsafe(Default::default());
        }
        let (levels, statements) = (lint_levels(target.attributes), &unit.probe.stmts);
        let Some(owner) = target.owner else {
            return Self { inner: quote!(#levels #signature { #(#statements)* }), outer: None, path: quote!(#name) };
        };
        let outer_levels = lint_levels(&owner.attrs);
        if owner.trait_.is_none() {
            let (imports, ItemImpl { generics, self_ty, .. }) = (imports(&unit.krate), owner);
            let (parameters, _, bounds) = generics.split_for_impl();
            let outer = quote!(#outer_levels impl #parameters #self_ty #bounds { #levels #signature { #imports #(#statements)* } });
            return Self { inner: TokenStream::new(), outer: Some(outer), path: quote!(Self::#name) };
        }

        // A trait impl takes no further methods, and its type may be foreign. A subtrait of our own
        // gives the probe the same `Self`, with the same associated types.
        let ItemImpl { mut generics, mut self_ty, trait_, .. } = ItemImpl { items: Vec::new(), ..owner.clone() };
        let mut supertrait = trait_.map(|(path, _)| path);
        let mut elided = Vec::new();
        name_lifetimes(Node::Type(&mut self_ty), &mut elided);
        if let Some(path) = &mut supertrait {
            name_lifetimes(Node::Path(path), &mut elided);
        }
        for lifetime in elided {
            generics.params.insert(0, syn::parse_quote!(#lifetime));
        }
        let (parameters, arguments, bounds) = generics.split_for_impl();
        let is_relaxed = |name: &str| {
            let text = quote!(#parameters, #bounds).to_string();
            text.split(&format!("{name} : "))
                .skip(1)
                .any(|rest| rest.split(',').next().is_some_and(|own| own.contains("? Sized")))
        };
        // A struct over a `?Sized` parameter may have no size either, unless the signature needs it to have one.
        let mut relaxed = generics.type_params().map(|own| own.ident.to_string()).filter(|name| is_relaxed(name));
        let may_lack_size = relaxed.any(|name| mentions(self_ty.to_token_stream(), &[&name]).is_some())
            && !signature.to_token_stream().to_string().contains("< Self");
        let is_unsized = may_lack_size
            || matches!(bare_type(&self_ty), Type::Slice(_) | Type::TraitObject(_))
            || ["str", "Path", "OsStr"].contains(&self_ty.to_token_stream().to_string().as_str())
            || quote!(#parameters #bounds).to_string().contains(&format!("{} : ?", self_ty.to_token_stream()));
        let sized = (!is_unsized).then(|| quote!(+ __logicov::Sized));
        let mut declaration = signature.clone();
        for argument in &mut declaration.inputs {
            match argument {
                FnArg::Typed(typed) => (typed.attrs, *typed.pat) = (Vec::new(), syn::parse_quote!(_)),
                FnArg::Receiver(receiver) => receiver.mutability = None,
            }
        }
        // Inside its own impl, a trait's methods are in scope without an import.
        let in_scope = supertrait.iter().map(|path| {
            let (root, names) = (path.leading_colon, path.segments.iter().map(|segment| &segment.ident));
            let names = names.map(|name| if name == "$crate" { name.clone() } else { respanned(name) });
            quote!(use #root #(#names)::* as _;)
        });
        let concrete = generics.params.iter().map(|generic| match generic {
            syn::GenericParam::Lifetime(_) => quote!('static),
            syn::GenericParam::Type(syn::TypeParam { ident, .. })
            | syn::GenericParam::Const(syn::ConstParam { ident, .. }) => quote!(#ident),
        });
        let inner = quote! {
            #(#in_scope)*
            #outer_levels
            trait __LogicovProbe #parameters: #supertrait #sized #bounds { #levels #declaration; }
            #outer_levels
            impl #parameters __LogicovProbe #arguments for #self_ty #bounds { #levels #signature { #(#statements)* } }
        };
        Self { inner, outer: None, path: quote!(<Self as __LogicovProbe<#(#concrete),*>>::#name) }
    }
}

fn respanned(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(located(name.span()));
    name
}

/// Gives each elided lifetime a name, which the header of a trait needs.
fn name_lifetimes(mut node: Node, named: &mut Vec<Lifetime>) {
    match &mut node {
        Node::Type(Type::Reference(reference)) => {
            reference.lifetime.get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
        }
        Node::Lifetime(lifetime) if lifetime.ident == "_" => {
            **lifetime = Lifetime::new(&format!("'__logicov{}", named.len()), Span::call_site());
            named.push(lifetime.clone());
        }
        _ => {}
    }
    if !node.has_own_lifetimes() {
        node.children(&mut |child| name_lifetimes(child, named));
    }
}
