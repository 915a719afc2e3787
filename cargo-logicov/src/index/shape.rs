//! What the declaration of a type says about who can make its values.

use logicov_analysis::tokens::mentions;
use proc_macro2::LineColumn;
use quote::{ToTokens, quote};
use syn::{Item, Visibility};

use super::functions::after;
use super::outline::has_word;

/// The outside of a struct or an enum.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Shape {
    /// Where a new attribute goes, as a line and a column.
    pub(crate) anchor: (usize, usize),
    /// Whether it is plainly `pub`.
    pub(crate) is_public: bool,
    /// Whether it has no `pub` of any kind.
    pub(crate) is_private: bool,
    /// The names of the fields that are not plainly `pub`.
    pub(crate) private_fields: Vec<String>,
    /// Its variants, each with the place for a new attribute, other than those that have an `#[input]`.
    pub(crate) variants: Vec<(String, (usize, usize))>,
    /// An `impl` block for all of its instances, without items.
    pub(crate) head: String,
    /// The macro that has the last word on it, so that its fields are not known.
    pub(crate) writer: Option<String>,
    /// The type of its bits, if `bitflags!` declares it.
    pub(crate) flags: Option<String>,
}

impl Shape {
    pub(super) fn new(item: &Item) -> Self {
        let pair = |place: LineColumn| (place.line, place.column);
        let mut shape = Self::default();
        let (attributes, visibility, name, generics) = match item {
            Item::Struct(it) => {
                let is_private = |field: &syn::Field| {
                    !matches!(field.vis, Visibility::Public(_))
                        && mentions(field.ty.to_token_stream(), &["PhantomData"]).is_none()
                };
                let private = it.fields.members().zip(&it.fields).filter(|(_, field)| is_private(field));
                shape.private_fields = private.map(|(name, _)| name.to_token_stream().to_string()).collect();
                (&it.attrs, &it.vis, &it.ident, &it.generics)
            }
            Item::Enum(it) => {
                let drawn = it.variants.iter().filter(|own| !has_word(&own.attrs, "input"));
                shape.variants = drawn.map(|own| (own.ident.to_string(), pair(own.ident.span().start()))).collect();
                (&it.attrs, &it.vis, &it.ident, &it.generics)
            }
            Item::Union(it) => (&it.attrs, &it.vis, &it.ident, &it.generics),
            Item::Type(it) => (&it.attrs, &it.vis, &it.ident, &it.generics),
            _ => return shape,
        };
        let (parameters, arguments, clause) = generics.split_for_impl();
        Self {
            head: quote!(impl #parameters #name #arguments #clause {}).to_string(),
            anchor: pair(after(attributes, item)),
            is_public: matches!(visibility, Visibility::Public(_)),
            is_private: matches!(visibility, Visibility::Inherited),
            ..shape
        }
    }
}
