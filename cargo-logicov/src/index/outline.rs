//! What one file declares: its types, imports, modules and trait implementations.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use logicov_analysis::source::Origin;
use logicov_analysis::tokens::{mentions, names, render_type};
use proc_macro2::{LineColumn, TokenStream, TokenTree};
use quote::ToTokens;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, Type, UseTree};

use super::functions::is_for_tests;
use super::implementation::Implementation;
use super::reliance::Routine;
use super::shape::Shape;
use super::written::types_in;

/// The traits whose derives are looked for.
const DERIVED: [&str; 10] =
    ["Input", "Debug", "Clone", "Copy", "Default", "Eq", "Hash", "Ord", "PartialEq", "PartialOrd"];

/// A type that another type names.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mention {
    /// The segments of a path, without their arguments.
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
                    let names = names(path);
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

/// The kind of item that defines a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A struct or an enum, which can take a derive.
    Data,
    /// A union, which is not looked into.
    Union,
    /// An alias, whose one field is the type that it stands for.
    Alias,
}

/// A type, and where it is defined. Definitions are ordered as they stand in the source.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Definition {
    /// The file that defines it.
    pub file: PathBuf,
    /// The line of its name.
    pub line: usize,
    /// Where its item starts, attributes included, and where that ends.
    pub extent: (LineColumn, LineColumn),
    /// The inline modules around it, outermost first.
    pub modules: Vec<String>,
    /// Its name, without generic parameters.
    pub name: String,
    /// The kind of its item.
    pub kind: Kind,
    /// Its fields, or those of all its variants, other than those with an `#[input]`.
    pub fields: Vec<Field>,
    /// Which of `Input` and the standard traits it derives.
    pub derives: BTreeSet<&'static str>,
    /// What decides how its values are best made.
    pub shape: Shape,
}

/// A field of a struct or of a variant.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Field {
    /// `name` or `0`, after `Variant.` in an enum.
    pub name: String,
    /// Where an attribute on it goes.
    pub start: LineColumn,
    /// The types that it holds values of, outer ones first.
    pub holds: Vec<Mention>,
    /// Whether its type depends on a type parameter.
    pub is_generic: bool,
}

/// What one file declares.
#[derive(Default)]
pub struct Outline {
    pub(super) path: PathBuf,
    /// The folder of the nearest `Cargo.toml`.
    pub(super) package: Option<PathBuf>,
    /// The root of its crate, and the path of its module in that.
    pub(super) root: PathBuf,
    pub(super) module: Vec<String>,
    /// Its types, other than those in test modules and bodies.
    pub definitions: Vec<Definition>,
    pub(super) imports: HashMap<String, Vec<String>>,
    pub(super) modules: BTreeSet<String>,
    pub(super) implementations: Vec<Implementation>,
    pub(super) routines: Vec<Routine>,
    pub(super) traits: BTreeSet<String>,
    /// The modules that it declares without `pub`.
    pub(super) private_modules: BTreeSet<String>,
    /// The names that a `pub use` gives, and `*` for a glob.
    pub(super) exports: BTreeSet<String>,
    /// The name of each macro that it defines, with the words in that.
    pub(super) rules: Vec<(String, Vec<String>)>,
    /// The same of each that it calls among its items.
    pub(super) calls: Vec<(String, Vec<String>)>,
    /// Whether it has a plain `#![no_std]`.
    pub(super) is_no_std: bool,
    /// The crates that it names with `extern crate`.
    pub(super) externs: BTreeSet<String>,
    /// The inline modules around the item that is being visited.
    within: Vec<String>,
}

impl Outline {
    /// The outline of `file`, which is at `path`. It keeps no syntax, so it can go to another thread.
    pub fn new(path: &Path, file: &syn::File) -> Self {
        let whole = path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or_default();
        let package = whole.ancestors().find(|folder| folder.join("Cargo.toml").exists()).map(Path::to_owned);
        let is_no_std = file.attrs.iter().any(|attribute| attribute.path().is_ident("no_std"));
        let origin = Origin::new(path);
        let (root, module) = (origin.module().0.to_owned(), origin.module().1.to_vec());
        let mut outline = Self { path: path.to_owned(), package, root, module, is_no_std, ..Self::default() };
        if origin.is_for_tests() {
            outline.add_tests(|inner| inner.visit_file(file));
        } else {
            outline.visit_file(file);
        }
        outline
    }

    /// Adds what `visit` finds in test code. Its names would hide those that the functions use, but it may hold an `impl Input`.
    fn add_tests(&mut self, visit: impl FnOnce(&mut Self)) {
        let mut inner = Self::default();
        visit(&mut inner);
        let hidden = |found| Implementation { is_for_tests: true, ..found };
        self.implementations.extend(inner.implementations.into_iter().map(hidden));
    }

    fn define(&mut self, item: &syn::Item) {
        let (attributes, name, generics, kind, fields) = match item {
            syn::Item::Struct(it) => (&it.attrs, &it.ident, &it.generics, Kind::Data, drawn("", &it.fields)),
            syn::Item::Enum(it) => {
                let fields = it.variants.iter().flat_map(|own| drawn(&format!("{}.", own.ident), &own.fields));
                (&it.attrs, &it.ident, &it.generics, Kind::Data, fields.collect())
            }
            syn::Item::Union(it) => (&it.attrs, &it.ident, &it.generics, Kind::Union, Vec::new()),
            syn::Item::Type(it) => {
                (&it.attrs, &it.ident, &it.generics, Kind::Alias, vec![(String::new(), it.ty.span().start(), &*it.ty)])
            }
            _ => return,
        };
        let types: Vec<_> = generics.type_params().map(|generic| generic.ident.to_string()).collect();
        let constants = generics.const_params().map(|generic| generic.ident.to_string());
        let generics: Vec<_> = types.iter().cloned().chain(constants).chain(["Self".to_owned()]).collect();
        let field = |(name, start, ty): (_, _, &Type)| {
            let is_generic = types.iter().any(|own| mentions(ty.to_token_stream(), &[own]).is_some());
            Field { name, start, holds: mentioned(ty, &generics), is_generic }
        };
        let is_derived =
            |word: &&str| has_word(attributes, word) || *word == "Debug" && has_word(attributes, "PartialDebug");
        let span = item.span();
        self.definitions.push(Definition {
            file: self.path.clone(),
            line: name.span().start().line,
            extent: (span.start(), span.end()),
            modules: self.within.clone(),
            name: name.to_string(),
            kind,
            fields: fields.into_iter().map(field).collect(),
            derives: DERIVED.into_iter().filter(is_derived).collect(),
            shape: Shape::new(item),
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

/// The names in `tokens`, each `.` and `*`, and an empty word for each literal.
pub(super) fn words(tokens: TokenStream) -> Vec<String> {
    let own = |token| match token {
        TokenTree::Group(group) => words(group.stream()),
        TokenTree::Ident(name) => vec![name.to_string()],
        TokenTree::Punct(sign) if ".*".contains(sign.as_char()) => vec![sign.to_string()],
        TokenTree::Punct(_) => Vec::new(),
        TokenTree::Literal(_) => vec![String::new()],
    };
    tokens.into_iter().flat_map(own).collect()
}

pub(super) fn has_word(attributes: &[Attribute], word: &str) -> bool {
    attributes.iter().any(|attribute| mentions(attribute.meta.to_token_stream(), &[word]).is_some())
}

/// The name after `prefix`, the start and the type of each field whose values a derive of `Input` would draw.
fn drawn<'a>(prefix: &str, fields: &'a syn::Fields) -> Vec<(String, LineColumn, &'a Type)> {
    let own = fields.members().zip(fields).filter(|(_, field)| !has_word(&field.attrs, "input"));
    own.map(|(name, field)| (format!("{prefix}{}", name.to_token_stream()), field.span().start(), &field.ty)).collect()
}

impl Visit<'_> for Outline {
    fn visit_item(&mut self, item: &syn::Item) {
        match item {
            syn::Item::Use(it) => {
                self.import(&it.tree, &[]);
                if !matches!(it.vis, syn::Visibility::Inherited) {
                    self.exports.extend(words(it.tree.to_token_stream()));
                }
            }
            syn::Item::Mod(it) if is_for_tests(&it.attrs) => self.add_tests(|inner| visit::visit_item_mod(inner, it)),
            syn::Item::Mod(it) => {
                self.modules.insert(it.ident.to_string());
                if matches!(it.vis, syn::Visibility::Inherited) {
                    self.private_modules.insert(it.ident.to_string());
                }
                self.within.push(it.ident.to_string());
                visit::visit_item_mod(self, it);
                self.within.pop();
            }
            syn::Item::Impl(it) => {
                let found = Implementation::new(it, &self.path, &self.within);
                self.routines.extend(Routine::of_block(it, &found.ty));
                self.implementations.push(found);
            }
            syn::Item::Fn(it) if !is_for_tests(&it.attrs) => {
                self.routines.push(Routine::new(
                    &it.sig,
                    &it.block,
                    matches!(it.vis, syn::Visibility::Public(_)),
                    None,
                ));
            }
            syn::Item::ExternCrate(it) if it.rename.is_none() => drop(self.externs.insert(it.ident.to_string())),
            syn::Item::Trait(it) => drop(self.traits.insert(it.ident.to_string())),
            syn::Item::Macro(it) => {
                let name = it.ident.as_ref().or(it.mac.path.segments.last().map(|last| &last.ident));
                let all = if it.ident.is_some() { &mut self.rules } else { &mut self.calls };
                all.extend(name.map(|name| (name.to_string(), words(it.mac.tokens.clone()))));
                self.routines.push(Routine::of_macro(it));
                for (item, bits) in types_in(it.mac.tokens.clone()) {
                    self.define(&item);
                    let own = self.definitions.last_mut().expect("it is a struct or an enum");
                    own.shape.writer = name.map(Ident::to_string);
                    own.shape.flags = bits.filter(|_| name.is_some_and(|name| name == "bitflags"));
                }
            }
            other => self.define(other),
        }
    }
}
