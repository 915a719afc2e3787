//! How the result of a call becomes a value that can be compared: a future is awaited, and an iterator gives its items.

use syn::{GenericArgument, PathArguments, ReturnType, Signature, Type, TypeParamBound, parse_quote};

use crate::tokens::{bare_type, type_arguments};

/// The traits whose `Item`s are the outcome.
const ITERATORS: [&str; 5] = ["Iterator", "IntoIterator", "DoubleEndedIterator", "ExactSizeIterator", "FusedIterator"];

/// What is taken of a value.
#[derive(Clone, PartialEq)]
pub enum Taken {
    /// The value itself.
    Whole,
    /// Its `Display` text.
    Text,
    /// This of each of its items.
    Items(Box<Taken>),
    /// This of what is in its `Some` or its `Ok`.
    Content(Box<Taken>),
    /// This of each part of the tuple.
    Parts(Vec<Taken>),
}

/// What a call gives.
pub struct Output {
    /// Whether that is a future, whose own result the rest is about.
    pub is_future: bool,
    /// What is taken of it.
    pub taken: Taken,
    /// The type of what is taken.
    pub compared: Type,
    /// The type that an oracle gives, with `_` where any type of the same kind will do.
    pub expected: Type,
}

impl Output {
    /// That of a function with this `signature`.
    pub fn of(signature: &Signature) -> Self {
        let declared = match &signature.output {
            ReturnType::Type(_, ty) => (**ty).clone(),
            ReturnType::Default => parse_quote!(()),
        };
        let promised = promised(&declared).filter(|_| signature.asyncness.is_none());
        let is_future = signature.asyncness.is_some() || promised.is_some();
        Self { is_future, ..Self::taking(promised.unwrap_or(&declared)) }
    }

    fn taking(ty: &Type) -> Self {
        let new = |taken, compared, expected| Self { is_future: false, taken, compared, expected };
        let whole = || new(Taken::Whole, ty.clone(), ty.clone());
        if let Some(item) = associated(ty, &ITERATORS, "Item") {
            let Self { taken, compared, .. } = Self::taking(item);
            return new(Taken::Items(taken.into()), parse_quote!(__logicov::Items<#compared>), parse_quote!(_));
        }
        match bare_type(ty) {
            Type::ImplTrait(_) if traits(ty).any(|own| own.ident == "Display" || own.ident == "ToString") => {
                new(Taken::Text, parse_quote!(__logicov::String), parse_quote!(_))
            }
            Type::Tuple(tuple) => {
                let parts: Vec<_> = tuple.elems.iter().map(Self::taking).collect();
                if parts.iter().all(|part| part.taken == Taken::Whole) {
                    return whole();
                }
                let (compared, expected) =
                    (parts.iter().map(|own| &own.compared), parts.iter().map(|own| &own.expected));
                let taken = Taken::Parts(parts.iter().map(|own| own.taken.clone()).collect());
                new(taken, parse_quote!((#(#compared,)*)), parse_quote!((#(#expected,)*)))
            }
            other => match first_argument(other, &["Option", "Result"]).map(Self::taking) {
                Some(inner) if inner.taken != Taken::Whole => new(
                    Taken::Content(inner.taken.into()),
                    with_first_argument(other, inner.compared),
                    with_first_argument(other, inner.expected),
                ),
                _ => whole(),
            },
        }
    }
}

/// The type of the result of `ty`, if that is visibly a future.
fn promised(ty: &Type) -> Option<&Type> {
    let unpinned = first_argument(ty, &["Pin"]).unwrap_or(ty);
    first_argument(ty, &["BoxFuture", "LocalBoxFuture"]).or(associated(unpinned, &["Future", "IntoFuture"], "Output"))
}

/// The first type argument of `ty`, if that has one of these `names`.
fn first_argument<'a>(ty: &'a Type, names: &[&str]) -> Option<&'a Type> {
    let (name, arguments) = type_arguments(ty)?;
    arguments.first().copied().filter(|_| names.iter().any(|own| name == own))
}

fn with_first_argument(ty: &Type, argument: Type) -> Type {
    let mut ty = ty.clone();
    if let Type::Path(own) = &mut ty
        && let Some(PathArguments::AngleBracketed(list)) = own.path.segments.last_mut().map(|last| &mut last.arguments)
        && let Some(first) = list.args.iter_mut().find(|own| matches!(own, GenericArgument::Type(_)))
    {
        *first = GenericArgument::Type(argument);
    }
    ty
}

/// The last segment of each trait of an `impl Trait` or a `Box<dyn Trait>`.
fn traits(ty: &Type) -> impl Iterator<Item = &syn::PathSegment> {
    let bounds = match (bare_type(ty), first_argument(ty, &["Box"]).map(bare_type)) {
        (Type::ImplTrait(own), _) => Some(&own.bounds),
        (_, Some(Type::TraitObject(own))) => Some(&own.bounds),
        _ => None,
    };
    bounds.into_iter().flatten().filter_map(|bound| match bound {
        TypeParamBound::Trait(bound) => bound.path.segments.last(),
        _ => None,
    })
}

/// What `ty` says that the associated type `name` of one of these `owners` is.
fn associated<'a>(ty: &'a Type, owners: &[&str], name: &str) -> Option<&'a Type> {
    traits(ty).filter(|own| owners.iter().any(|owner| own.ident == owner)).find_map(|own| {
        let PathArguments::AngleBracketed(list) = &own.arguments else { return None };
        list.args.iter().find_map(|argument| match argument {
            GenericArgument::AssocType(own) if own.ident == name => Some(&own.ty),
            _ => None,
        })
    })
}
