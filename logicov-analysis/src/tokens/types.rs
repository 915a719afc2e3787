//! The types that can be recognised from their spelling.

use logicov_core::logic::Sort;
use syn::{GenericArgument, PathArguments, Type};

use super::bare_type;

/// Names of types, each with the type that it stands for.
pub type Substitution = Vec<(String, Type)>;

/// How deep a type is looked into. It also ends `types(T = Option<T>)`.
pub(crate) const MAX_DEPTH: usize = 6;

/// The scalar type with this name.
pub(crate) fn sort_named(name: &str) -> Option<Sort> {
    let bits = match name {
        "bool" => return Some(Sort::BOOL),
        "char" => return Some(Sort::unsigned(32)),
        "u8" | "i8" => 8,
        "u16" | "i16" => 16,
        "u32" | "i32" => 32,
        "u64" | "i64" | "usize" | "isize" => 64,
        "u128" | "i128" => 128,
        _ => return None,
    };
    Some(Sort { bits, signed: name.starts_with('i') })
}

/// What `ty` stands for, if it is `Self` or a generic parameter.
pub fn meaning<'a>(ty: &'a Type, types: &'a Substitution) -> &'a Type {
    // `Self` may stand for a generic parameter. A longer chain is a cycle, which rustc reports.
    (0..2).fold(bare_type(ty), |ty, _| match ty {
        Type::Path(path) => {
            types.iter().find(|(name, _)| path.path.is_ident(name)).map_or(ty, |(_, meant)| bare_type(meant))
        }
        other => other,
    })
}

/// The meaning of `ty`, without references.
pub(crate) fn resolve<'a>(ty: &'a Type, types: &'a Substitution) -> &'a Type {
    (0..MAX_DEPTH).fold(meaning(ty, types), |ty, _| match ty {
        Type::Reference(reference) => meaning(&reference.elem, types),
        other => other,
    })
}

/// The name of a standard type, and its first type argument.
pub(crate) fn named(ty: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = ty else { return None };
    let (first, last) = (path.segments.first()?, path.segments.last()?);
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(list) => match list.args.first() {
            Some(GenericArgument::Type(argument)) => Some(argument),
            _ => None,
        },
        _ => None,
    };
    let standard = path.segments.len() == 1 || ["std", "core", "alloc"].iter().any(|root| first.ident == root);
    standard.then(|| (last.ident.to_string(), argument))
}

/// The scalar type that `ty` is or refers to.
pub(crate) fn sort_of(ty: &Type, types: &Substitution) -> Option<Sort> {
    sort_named(&named(resolve(ty, types))?.0)
}
