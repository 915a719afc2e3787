//! What the text of a struct or an enum says, and what the type of a parameter or a field is.

use std::rc::Rc;

use logicov_core::text::lasting_hash;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Data, DeriveInput, Expr, Fields, GenericArgument, Lit, Meta, PathArguments, Token, Type};

use super::ItemKind;
use super::names::{ItemId, ModuleId, Named, Names, Space};
use crate::tokens::types::{MAX_DEPTH, Substitution, resolve, sort_named};
use crate::tokens::{bare, mentions, names};

/// The longest array whose elements are each known.
const MAX_ARRAY: usize = 256;

/// A struct or an enum of the crate.
pub(crate) struct Declared {
    pub name: String,
    /// The fields of a struct.
    pub fields: Vec<Field>,
    /// The name of each variant of an enum, and whether it has fields.
    pub variants: Vec<(String, bool)>,
    /// What tells an enum from any other.
    pub mark: u64,
    /// Whether the choices of its `Input` are its variant and its fields, in their order.
    pub has_plain_input: bool,
    /// Whether its variants are ordered as they are listed, if their order is derived.
    pub is_in_order: bool,
    /// The last name of each trait that it derives in every test build.
    derives: Vec<String>,
}

pub(crate) struct Field {
    pub name: String,
    /// Its type, unless that depends on the build or on a generic parameter, or lets a callee change it.
    pub ty: Option<Type>,
    /// Whether its values come from a `from`.
    pub is_custom: bool,
}

/// The mark of the enum that has this name and these variants, and whose keyword is on this `line`.
pub fn enum_mark<'a>(name: &syn::Ident, variants: impl IntoIterator<Item = &'a syn::Variant>, line: usize) -> u64 {
    let words: String = variants.into_iter().map(|variant| format!(" {}", variant.ident.unraw())).collect();
    lasting_hash(&format!("{line} {}{words}", name.unraw())).into()
}

/// `attributes` as a test build has them, if `cfg_attr` is taken to apply: always, or only where it `is_certain` to.
fn applied(attributes: &[Attribute], is_certain: bool) -> Vec<Meta> {
    let expand = |attribute: &Attribute| {
        let parts = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated).ok();
        let Some(mut parts) = parts.filter(|_| attribute.path().is_ident("cfg_attr")).map(Punctuated::into_iter) else {
            return vec![attribute.meta.clone()];
        };
        let applies = parts.next().is_some_and(|predicate| !is_certain || predicate.path().is_ident("test"));
        parts.filter(|_| applies).collect()
    };
    attributes.iter().flat_map(expand).collect()
}

/// Whether there may be an attribute of this `name` that mentions `word`, or any if that is empty.
fn has(attributes: &[Attribute], name: &str, word: &str) -> bool {
    let is_it = |meta: &Meta| {
        meta.path().is_ident(name) && (word.is_empty() || mentions(meta.to_token_stream(), &[word]).is_some())
    };
    applied(attributes, false).iter().any(is_it)
}

impl Declared {
    /// Reads an item whose keyword is on this `line`.
    pub(super) fn read(item: DeriveInput, line: usize) -> Option<Self> {
        let lists = applied(&item.attrs, true).into_iter().filter(|meta| meta.path().is_ident("derive"));
        let paths = lists.filter_map(|meta| {
            meta.require_list().ok()?.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated).ok()
        });
        let derives: Vec<_> = paths.flatten().filter_map(|path| names(&path).pop()).collect();
        let has_input = has(&item.attrs, "derive", "Input");
        let mut own = Self {
            name: item.ident.unraw().to_string(),
            fields: Vec::new(),
            variants: Vec::new(),
            mark: 0,
            has_plain_input: has_input && !has(&item.attrs, "input", "from"),
            is_in_order: false,
            derives,
        };
        match &item.data {
            Data::Struct(data) => {
                let mut unknown: Vec<_> =
                    item.generics.type_params().map(|generic| generic.ident.to_string()).collect();
                unknown.extend(["mut", "Self"].map(String::from));
                let unknown: Vec<_> = unknown.iter().map(String::as_str).collect();
                let mut is_shifted = false;
                for (field, member) in data.fields.iter().zip(data.fields.members()) {
                    let is_conditional = has(&field.attrs, "cfg", "");
                    is_shifted |= is_conditional;
                    let is_known = !is_conditional && (field.ident.is_some() || !is_shifted);
                    let ty = Some(field.ty.clone())
                        .filter(|ty| is_known && mentions(ty.to_token_stream(), &unknown).is_none());
                    let is_custom = is_shifted || has(&field.attrs, "input", "from");
                    own.fields.push(Field { name: member.to_token_stream().to_string(), ty, is_custom });
                }
            }
            // Only its derive can confirm an enum's variants.
            Data::Enum(data)
                if has_input
                    && item.generics.params.is_empty()
                    && !data.variants.iter().any(|own| has(&own.attrs, "cfg", "")) =>
            {
                let variant = |own: &syn::Variant| (own.ident.unraw().to_string(), !matches!(own.fields, Fields::Unit));
                own.variants = data.variants.iter().map(variant).collect();
                own.mark = enum_mark(&item.ident, &data.variants, line);
                own.has_plain_input &= !data.variants.iter().any(|own| has(&own.attrs, "input", "skip"));
                own.is_in_order = data.variants.iter().all(|own| own.discriminant.is_none());
            }
            _ => return None,
        }
        Some(own)
    }

    pub fn derives(&self, name: &str) -> bool {
        self.derives.iter().any(|own| own == name)
    }
}

/// A type, as far as its values can be reasoned about. A reference is the same as what it refers to.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    Unknown,
    /// An integer, `bool` or `char` with this name.
    Scalar(String),
    Float,
    /// A `str` or a `String`.
    Text,
    /// A slice or a `Vec`.
    List(Rc<Ty>),
    Array(Rc<Ty>, usize),
    Tuple(Vec<Ty>),
    Optional(Rc<Ty>),
    Declared(ItemId),
}

/// A module of a crate, from which its names are looked up.
pub(crate) type Viewpoint<'a> = (&'a Names, ModuleId);

impl Ty {
    /// What `ty` stands for. `viewpoint` gives the place where it is written, and is asked only if a name needs that.
    pub fn of<'a>(ty: &Type, types: &Substitution, viewpoint: &dyn Fn() -> Option<Viewpoint<'a>>) -> Self {
        Self::within(ty, types, viewpoint, 0)
    }

    fn within<'a>(
        ty: &Type,
        types: &Substitution,
        viewpoint: &dyn Fn() -> Option<Viewpoint<'a>>,
        depth: usize,
    ) -> Self {
        let inner = |ty: &Type| Self::within(ty, types, viewpoint, depth + 1);
        let path = match resolve(ty, types) {
            _ if depth > MAX_DEPTH => return Self::Unknown,
            Type::Tuple(tuple) => return Self::Tuple(tuple.elems.iter().map(inner).collect()),
            Type::Slice(slice) => return Self::List(inner(&slice.elem).into()),
            Type::Array(array) => {
                let Expr::Lit(syn::ExprLit { lit: Lit::Int(length), .. }) = bare(&array.len) else {
                    return Self::Unknown;
                };
                return match (inner(&array.elem), length.base10_parse()) {
                    (element @ Self::Scalar(_), Ok(length @ ..=MAX_ARRAY)) => Self::Array(element.into(), length),
                    _ => Self::Unknown,
                };
            }
            Type::Path(syn::TypePath { qself: None, path, .. }) => path,
            _ => return Self::Unknown,
        };
        let written = names(path);
        let is_primitive = matches!(&written[..], [name] if is_primitive(name));
        let outside = match (!is_primitive && path.leading_colon.is_none()).then(viewpoint).flatten() {
            None => written,
            Some((names, module)) => match names.find(module, &written, Space::Types) {
                Named::Outside(path) => path,
                Named::Item(ItemKind::Struct | ItemKind::Enum, id) if names.declared(id).is_some() => {
                    return Self::Declared(id);
                }
                Named::Item(ItemKind::Alias, id) => {
                    let alias =
                        names.parse::<syn::ItemType>(id).filter(|alias| alias.generics.type_params().count() == 0);
                    let alias = alias.filter(|alias| mentions(alias.ty.to_token_stream(), &["mut"]).is_none());
                    let viewpoint = || Some((names, names.module_of(id)));
                    return alias
                        .map_or(Self::Unknown, |alias| Self::within(&alias.ty, &Vec::new(), &viewpoint, depth + 1));
                }
                _ => return Self::Unknown,
            },
        };
        let argument = match path.segments.last().map(|last| &last.arguments) {
            Some(PathArguments::AngleBracketed(list)) => list.args.first(),
            _ => None,
        };
        let is_standard = outside.len() == 1 || ["std", "core", "alloc"].iter().any(|root| outside[0] == *root);
        match (outside.last().filter(|_| is_standard).map_or("", String::as_str), argument) {
            ("Vec", Some(GenericArgument::Type(element))) => Self::List(inner(element).into()),
            ("Option", Some(GenericArgument::Type(content))) => Self::Optional(inner(content).into()),
            ("str" | "String", None) => Self::Text,
            ("f32" | "f64", None) => Self::Float,
            (name, None) if sort_named(name).is_some() => Self::Scalar(name.to_owned()),
            _ => Self::Unknown,
        }
    }
}

/// Whether `name` is that of a type which is built into the language.
pub(crate) fn is_primitive(name: &str) -> bool {
    sort_named(name).is_some() || ["str", "f32", "f64"].contains(&name)
}
