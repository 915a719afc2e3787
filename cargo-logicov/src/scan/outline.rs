//! What one file declares: its types, imports, modules and trait implementations.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use logicov_analysis::tokens::{mentions, render_type};
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Attribute, Field, Generics, Ident, Type, UseTree};

use crate::source::is_for_tests;

/// A type that another type names.
#[derive(Clone)]
pub enum Mention {
    Path(Vec<String>),
    /// A pointer, a trait object or the like, as it is written.
    Other(String),
}

/// The types that `ty` holds values of, other than `generics`.
pub fn mentioned(ty: &Type, generics: &[String]) -> Vec<Mention> {
    struct Finder<'a> {
        found: Vec<Mention>,
        generics: &'a [String],
    }
    impl Visit<'_> for Finder<'_> {
        fn visit_type(&mut self, ty: &Type) {
            match ty {
                Type::Path(syn::TypePath { qself: None, path, .. }) => {
                    let names: Vec<_> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
                    if names.last().is_some_and(|name| name == "PhantomData") {
                        return;
                    } else if !self.generics.contains(&names[0]) {
                        self.found.push(Mention::Path(names));
                    } else if names.len() > 1 {
                        self.found.push(Mention::Other(render_type(ty)));
                    }
                    visit::visit_type(self, ty);
                }
                Type::Array(_) | Type::Paren(_) | Type::Reference(_) | Type::Slice(_) | Type::Tuple(_) => {
                    visit::visit_type(self, ty)
                }
                other => self.found.push(Mention::Other(render_type(other))),
            }
        }
    }
    let mut finder = Finder { found: Vec::new(), generics };
    finder.visit_type(ty);
    finder.found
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

/// An `impl Trait for Type`, with the last name of either.
pub struct Implementation {
    pub bound: String,
    pub ty: String,
    /// Whether that name alone gives the type, outside the tests too.
    pub is_nameable: bool,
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
    pub implementations: Vec<Implementation>,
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
        // `a::{self}` is `a`.
        let with = |name: &Ident| {
            if name == "self" && !prefix.is_empty() { prefix.to_vec() } else { [prefix, &[name.to_string()]].concat() }
        };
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
                let hidden = |found| Implementation { is_nameable: false, ..found };
                self.implementations.extend(inner.implementations.into_iter().map(hidden));
            }
            syn::Item::Mod(it) => {
                self.modules.insert(it.ident.to_string());
                visit::visit_item_mod(self, it);
            }
            syn::Item::Impl(it)
                if let (Some((bound, _)), Type::Path(ty)) = (&it.trait_, &*it.self_ty)
                    && let (Some(bound), Some(last)) = (bound.segments.last(), ty.path.segments.last()) =>
            {
                self.implementations.push(Implementation {
                    bound: bound.ident.to_string(),
                    ty: last.ident.to_string(),
                    is_nameable: ty.path.get_ident().is_some() && it.generics.params.is_empty(),
                });
            }
            _ => {}
        }
    }
}
