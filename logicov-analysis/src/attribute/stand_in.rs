//! The parameters for which logicov has a *stand-in* of its own: writers, formatters and functions.
//!
//! A function that is made up is always a function pointer, which meets every `Fn` bound and the usual ones beside it.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{BoundLifetimes, Pat, PathArguments, ReturnType, Token, Type, TypeFnPtr, TypeParamBound, parse_quote};

use super::target::Target;
use crate::source::{Named, Space};
use crate::tokens::types::{Substitution, meaning};
use crate::tokens::{Node, bare_type, mentions, names, parameter, type_arguments};

/// The traits that every stand-in has.
const COMMON: [&str; 7] = ["Sized", "Send", "Sync", "Unpin", "Debug", "UnwindSafe", "RefUnwindSafe"];

/// How the value of a parameter is made, where neither `inputs` nor its type says.
pub enum StandIn {
    /// It is a `&mut fmt::Formatter`.
    Formatter,
    /// It is a function of this type, within these wrappers, the outermost first.
    Function(Box<TypeFnPtr>, Vec<Wrapper>),
}

/// A type that holds a function.
#[derive(PartialEq)]
pub enum Wrapper {
    /// `&`.
    Shared,
    /// `&mut`.
    Exclusive,
    /// The `Box`, `Rc` or `Arc` with this path.
    Pointer(Vec<Ident>),
    /// An `Option`, which is around all others.
    Optional,
}

/// The wrappers of `ty`, and what is within them.
fn unwrapped<'a>(mut ty: &'a Type, types: &'a Substitution) -> (Vec<Wrapper>, &'a Type) {
    let mut wrappers = Vec::new();
    // `types(T = Box<T>)` has no end.
    for _ in 0..crate::tokens::types::MAX_DEPTH {
        ty = meaning(ty, types);
        let (wrapper, inner) = match (ty, type_arguments(ty)) {
            (Type::Reference(own), _) if own.mutability.is_some() => (Wrapper::Exclusive, &*own.elem),
            (Type::Reference(own), _) => (Wrapper::Shared, &*own.elem),
            (Type::Path(own), Some((name, arguments))) if arguments.len() == 1 => match name.to_string().as_str() {
                "Option" if wrappers.is_empty() => (Wrapper::Optional, arguments[0]),
                "Box" | "Rc" | "Arc" => {
                    (Wrapper::Pointer(own.path.segments.iter().map(|own| own.ident.clone()).collect()), arguments[0])
                }
                _ => break,
            },
            _ => break,
        };
        wrappers.push(wrapper);
        ty = inner;
    }
    (wrappers, ty)
}

/// A bound, with the `for<..>` of the predicate that it stands in.
type Bound<'a> = (&'a TypeParamBound, Option<&'a BoundLifetimes>);

fn listed(bounds: &Punctuated<TypeParamBound, Token![+]>) -> impl Iterator<Item = Bound<'_>> {
    bounds.iter().map(|bound| (bound, None))
}

/// The one trait among `bounds` that is neither [common](COMMON) nor `also` met, and its `for<..>`.
fn main_trait<'a>(bounds: &[Bound<'a>], also: &[&str]) -> Option<(&'a syn::Path, Option<&'a BoundLifetimes>)> {
    let mut traits = bounds.iter().filter_map(|&(bound, outer)| {
        let TypeParamBound::Trait(own) = bound else { return None };
        let is_met =
            COMMON.iter().chain(also).any(|name| own.path.segments.last().is_some_and(|last| last.ident == name));
        (!is_met).then_some((&own.path, own.lifetimes.as_ref().or(outer)))
    });
    traits.next().filter(|_| traits.next().is_none())
}

/// The function pointer that meets `bounds`, if there is one.
fn pointer(bounds: &[Bound]) -> Option<TypeFnPtr> {
    let (path, lifetimes) = main_trait(bounds, &["Copy", "Clone"])?;
    let last = path.segments.last().filter(|last| ["Fn", "FnMut", "FnOnce"].iter().any(|name| last.ident == name))?;
    let PathArguments::Parenthesized(signature) = &last.arguments else { return None };
    syn::parse2(quote::quote!(#lifetimes fn #signature)).ok().filter(can_be_made_up)
}

fn can_be_made_up(pointer: &TypeFnPtr) -> bool {
    pointer.abi.is_none()
        && !matches!(&pointer.output, ReturnType::Type(_, ty) if matches!(bare_type(ty), Type::Never(_)))
}

/// Adds each `impl Trait` within `node`.
fn opaque_types(mut node: Node, found: &mut Vec<syn::TypeImplTrait>) {
    if let Node::Type(Type::ImplTrait(own)) = &node {
        found.push(own.clone());
    }
    node.children(&mut |child| opaque_types(child, found));
}

impl Target<'_> {
    /// Whether logicov has a type of its own for `name`, so that `types` need not give one. `name` is a generic
    /// parameter, or a parameter whose type has an `impl Trait` or a `dyn Trait`, as in `types`.
    pub fn has_stand_in(&self, name: &Ident) -> bool {
        let of_parameter = |(pattern, ty): (Pat, Type)| {
            matches!(pattern, Pat::Ident(own) if own.ident == *name)
                && (self.opaque_stand_in(&ty).or(self.object_writer(&ty)).is_some()
                    || self.stand_in(&ty, &Substitution::new()).is_some())
        };
        self.generic_stand_in(name).is_some() || self.signature.inputs.iter().map(parameter).any(of_parameter)
    }

    /// The type that stands in for the generic parameter `name`.
    pub(super) fn generic_stand_in(&self, name: &Ident) -> Option<Type> {
        let is_named = |ty: &Type| matches!(bare_type(ty), Type::Path(own) if own.path.is_ident(name));
        let mut bounds = Vec::new();
        for generics in self.generics() {
            bounds.extend(generics.type_params().filter(|own| own.ident == *name).flat_map(|own| listed(&own.bounds)));
            for predicate in generics.where_clause.iter().flat_map(|clause| &clause.predicates) {
                if let syn::WherePredicate::Type(own) = predicate
                    && is_named(&own.bounded_ty)
                {
                    bounds.extend(own.bounds.iter().map(|bound| (bound, own.lifetimes.as_ref())));
                }
            }
        }
        // A function is made up for a parameter, and not for a field.
        let mut types = self
            .signature
            .inputs
            .iter()
            .map(|input| parameter(input).1)
            .chain(self.owner.map(|own| (*own.self_ty).clone()));
        let is_passed = types.all(|ty| {
            mentions(ty.to_token_stream(), &[&name.to_string()]).is_none()
                || is_named(unwrapped(&ty, &Substitution::new()).1)
        });
        self.writer(&bounds).or(pointer(&bounds).filter(|_| is_passed).map(Type::FnPtr))
    }

    /// The type that stands in for the one `impl Trait` within `ty`.
    pub(super) fn opaque_stand_in(&self, ty: &Type) -> Option<Type> {
        let mut found = Vec::new();
        opaque_types(Node::Type(&mut ty.clone()), &mut found);
        let [only] = &found[..] else { return None };
        let (bounds, is_passed) =
            (Vec::from_iter(listed(&only.bounds)), matches!(unwrapped(ty, &Substitution::new()).1, Type::ImplTrait(_)));
        self.writer(&bounds).or(pointer(&bounds).filter(|_| is_passed).map(Type::FnPtr))
    }

    /// The type behind `ty`, if that is a `&mut dyn Write` or a `Box<dyn Write>`.
    pub(super) fn object_writer(&self, ty: &Type) -> Option<Type> {
        let none = Substitution::new();
        let (wrappers, Type::TraitObject(object)) = unwrapped(ty, &none) else { return None };
        let is_owned = match &wrappers[..] {
            [Wrapper::Pointer(path)] => path.last().is_some_and(|last| last == "Box"),
            other => other == [Wrapper::Exclusive],
        };
        self.writer(&Vec::from_iter(listed(&object.bounds))).filter(|_| is_owned)
    }

    /// How a parameter of the concrete type `ty` is made, if its own `Input` cannot do that.
    pub(super) fn stand_in(&self, ty: &Type, types: &Substitution) -> Option<StandIn> {
        let (wrappers, inner) = unwrapped(ty, types);
        let function = match inner {
            Type::Path(own) if wrappers == [Wrapper::Exclusive] && own.qself.is_none() => {
                let is_formatter =
                    self.standard_module(&own.path, "Formatter").is_some() && type_arguments(inner)?.1.is_empty();
                return is_formatter.then_some(StandIn::Formatter);
            }
            Type::FnPtr(own) => Some(own.clone()).filter(can_be_made_up),
            Type::TraitObject(own) => pointer(&Vec::from_iter(listed(&own.bounds))),
            _ => None,
        };
        Some(StandIn::Function(function?.into(), wrappers))
    }

    /// The writer that meets `bounds`, if there is one.
    fn writer(&self, bounds: &[Bound]) -> Option<Type> {
        Some(match self.standard_module(main_trait(bounds, &[])?.0, "Write")?.as_str() {
            "fmt" => parse_quote!(__logicov::Writer<__logicov::OfText>),
            "io" => parse_quote!(__logicov::Writer<__logicov::OfBytes>),
            _ => parse_quote!(__logicov::Writer<()>),
        })
    }

    /// If `path` may be the standard library's item of this `name`: `fmt`, `io`, or nothing if the files do not say which.
    fn standard_module(&self, path: &syn::Path, name: &str) -> Option<String> {
        let written = Some(names(path)).filter(|all| all.last().is_some_and(|last| last == name))?;
        let origin = self.origin();
        let site = origin.as_ref().and_then(|origin| origin.viewpoint(self.signature.ident.span().start()));
        let full = match site.map(|(names, module)| names.find(module, &written, Space::Types)) {
            Some(Named::Item(..)) => return None,
            Some(Named::Outside(full)) => full,
            _ => written,
        };
        match full.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            [_] => Some(String::new()),
            [module @ ("fmt" | "io"), _] | ["std" | "core" | "alloc", module @ ("fmt" | "io"), ..] => {
                Some(module.to_owned())
            }
            _ => None,
        }
    }
}
