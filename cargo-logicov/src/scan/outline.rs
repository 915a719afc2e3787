//! What one file declares: its types, imports, modules and trait implementations.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use logicov_core::syntax::mentions;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Field, Generics, Ident, Type, UseTree};

use crate::source::is_for_tests;
use crate::words::written;

/// A type that another type names.
#[derive(Clone)]
pub enum Mention {
    Path(Vec<String>),
    /// A pointer, a trait object or the like, as it is written.
    Other(String),
}

/// The types that `ty` holds values of, other than `generics`.
pub fn mentioned(ty: &Type, generics: &[String]) -> Vec<Mention> {
    struct Finder<'a>(Vec<Mention>, &'a [String]);
    impl Visit<'_> for Finder<'_> {
        fn visit_type(&mut self, ty: &Type) {
            match ty {
                Type::Path(syn::TypePath { qself: None, path, .. }) => {
                    let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
                    if names.last().is_some_and(|name| name == "PhantomData") {
                        return;
                    } else if !self.1.contains(&names[0]) {
                        self.0.push(Mention::Path(names));
                    } else if names.len() > 1 {
                        self.0.push(Mention::Other(written(ty)));
                    }
                    visit::visit_type(self, ty);
                }
                Type::Array(_) | Type::Paren(_) | Type::Reference(_) | Type::Slice(_) | Type::Tuple(_) => {
                    visit::visit_type(self, ty)
                }
                other => self.0.push(Mention::Other(written(other))),
            }
        }
    }
    let mut finder = Finder(Vec::new(), generics);
    finder.visit_type(ty);
    finder.0
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A struct or an enum.
    Data,
    Union,
    Alias,
}

pub struct Definition {
    pub name: String,
    pub line: usize,
    pub kind: Kind,
    /// What its fields hold, other than those with an `#[input]`.
    pub parts: Vec<Mention>,
    /// The traits of [`DERIVES`] that it derives.
    pub derives: BTreeSet<&'static str>,
}

/// The traits whose derive matters to the tests.
const DERIVES: [&str; 2] = ["Input", "Debug"];

/// What one file declares.
#[derive(Default)]
pub struct Outline {
    pub path: PathBuf,
    /// The folder of the nearest `Cargo.toml`.
    pub package: Option<PathBuf>,
    pub definitions: Vec<Definition>,
    pub imports: HashMap<String, Vec<String>>,
    pub modules: BTreeSet<String>,
    /// Each `impl Trait for Type`, as the last name of either, and whether the type is only that name.
    pub implementations: Vec<(String, String, bool)>,
}

impl Outline {
    pub fn new(path: &Path, file: &syn::File) -> Self {
        let whole = std::path::absolute(path).unwrap_or_default();
        let package = whole.ancestors().find(|folder| folder.join("Cargo.toml").exists()).map(Path::to_owned);
        let mut outline = Self { path: path.to_owned(), package, ..Self::default() };
        outline.visit_file(file);
        outline
    }

    fn define<'a>(
        &mut self,
        (attributes, name, generics): (&[Attribute], &Ident, &Generics),
        kind: Kind,
        parts: impl Iterator<Item = &'a Type>,
    ) {
        let types = generics.type_params().map(|generic| &generic.ident);
        let generics = types.chain(generics.const_params().map(|generic| &generic.ident)).map(Ident::to_string);
        let generics: Vec<String> = generics.chain(["Self".to_owned()]).collect();
        self.definitions.push(Definition {
            name: name.to_string(),
            line: name.span().start().line,
            kind,
            parts: parts.flat_map(|ty| mentioned(ty, &generics)).collect(),
            derives: DERIVES.into_iter().filter(|word| has_word(attributes, word)).collect(),
        });
    }

    fn import(&mut self, tree: &UseTree, prefix: &[String]) {
        let with =
            |name: &Ident| [prefix, &[name.to_string()][..usize::from(name != "self" || prefix.is_empty())]].concat();
        match tree {
            UseTree::Path(step) => self.import(&step.tree, &with(&step.ident)),
            UseTree::Group(group) => group.items.iter().for_each(|tree| self.import(tree, prefix)),
            UseTree::Name(leaf) => self.imports.extend(with(&leaf.ident).pop().map(|name| (name, with(&leaf.ident)))),
            UseTree::Rename(leaf) => drop(self.imports.insert(leaf.rename.to_string(), with(&leaf.ident))),
            UseTree::Glob(_) => {}
        }
    }
}

fn has_word(attributes: &[Attribute], word: &str) -> bool {
    attributes.iter().any(|attribute| mentions(attribute.meta.to_token_stream(), &[word]).is_some())
}

fn drawn<'a>(fields: impl Iterator<Item = &'a Field>) -> impl Iterator<Item = &'a Type> {
    fields.filter(|field| !has_word(&field.attrs, "input")).map(|field| &field.ty)
}

impl Visit<'_> for Outline {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Struct(it) => {
                self.define((&it.attrs, &it.ident, &it.generics), Kind::Data, drawn(it.fields.iter()))
            }
            syn::Item::Enum(it) => {
                let fields = it.variants.iter().flat_map(|variant| &variant.fields);
                self.define((&it.attrs, &it.ident, &it.generics), Kind::Data, drawn(fields));
            }
            syn::Item::Union(it) => self.define((&it.attrs, &it.ident, &it.generics), Kind::Union, std::iter::empty()),
            syn::Item::Type(it) => {
                self.define((&it.attrs, &it.ident, &it.generics), Kind::Alias, [&*it.ty].into_iter())
            }
            syn::Item::Use(it) => self.import(&it.tree, &[]),
            // Its names would hide those that the functions use, but it may hold an `impl Input`.
            syn::Item::Mod(it) if is_for_tests(&it.attrs) => {
                let mut inner = Self::default();
                visit::visit_item_mod(&mut inner, it);
                self.implementations.extend(inner.implementations.into_iter().map(|(bound, ty, _)| (bound, ty, false)));
            }
            syn::Item::Mod(it) => {
                self.modules.insert(it.ident.to_string());
                visit::visit_item_mod(self, it);
            }
            syn::Item::Impl(it)
                if let (Some((bound, _)), Type::Path(ty)) = (&it.trait_, &*it.self_ty)
                    && let (Some(bound), Some(last)) = (bound.segments.last(), ty.path.segments.last()) =>
            {
                let is_plain = ty.path.get_ident().is_some() && it.generics.params.is_empty();
                self.implementations.push((bound.ident.to_string(), last.ident.to_string(), is_plain));
            }
            _ => {}
        }
    }
}
