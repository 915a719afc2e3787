//! What a crate's source says, without compiling it: its files, its functions, and an [`Index`] of its types.

pub(crate) mod files;
mod functions;
mod implementation;
mod outline;
mod paths;
mod reliance;
mod shape;
pub(crate) mod source;
mod written;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use proc_macro2::LineColumn;

pub(crate) use self::functions::{Function, functions, is_for_tests};
pub(crate) use self::implementation::{Implementation, Method};
pub use self::outline::{Definition, Field, Kind, Mention, Outline, mentioned};

const PRELUDE: [&str; 5] = ["Box", "Option", "Result", "String", "Vec"];

/// What a path stands for.
pub enum Meaning<'a> {
    /// A type that the indexed files define.
    Defined(&'a Definition),
    /// A type of the standard library, with its path inside that.
    Standard(Vec<String>),
    /// A name whose definition is not in sight: a primitive, or one from the prelude or a glob import.
    Unknown(String),
    /// A type of the other crate with this name.
    Foreign(String),
}

/// The types that some files define, and the traits that they implement.
///
/// Names are resolved by their spelling and the imports of their file. Glob imports are not followed: the nearest
/// definition or re-export of that name in the package is taken.
#[derive(Default)]
pub struct Index {
    files: BTreeMap<PathBuf, Outline>,
    /// By its name, the file and the position of each definition, and the file alone of each re-export.
    definitions: HashMap<String, Vec<(PathBuf, Option<usize>)>>,
    modules: BTreeSet<(Option<PathBuf>, String)>,
    /// Each trait with a type that has it.
    implementations: BTreeSet<(String, String)>,
    /// The file and the start of each type that `unsafe` code may rely on.
    relied_on: BTreeSet<(PathBuf, LineColumn)>,
}

impl Index {
    /// Joins the outlines of all files.
    pub fn new(outlines: Vec<Outline>) -> Self {
        let mut index = Self::default();
        for file in outlines {
            let defined = file.definitions.iter().enumerate().map(|(position, own)| (&own.name, Some(position)));
            let exported = file.imports.keys().filter(|name| file.exports.contains(*name)).map(|name| (name, None));
            for (name, position) in defined.chain(exported) {
                index.definitions.entry(name.clone()).or_default().push((file.path.clone(), position));
            }
            index.modules.extend(file.modules.iter().map(|name| (file.package.clone(), name.clone())));
            index.implementations.extend(file.implementations.iter().map(|own| (own.bound.clone(), own.ty.clone())));
            index.files.insert(file.path.clone(), file);
        }
        Self { relied_on: reliance::relied_on(&index), ..index }
    }

    /// Whether a type of this name has an `impl` of a trait of this name.
    pub fn implements(&self, ty: &str, bound: &str) -> bool {
        self.implementations.contains(&(bound.to_owned(), ty.to_owned()))
    }

    /// Whether `definition` derives or implements the trait `bound`.
    pub fn has(&self, definition: &Definition, bound: &str) -> bool {
        let is_added = |writer: &String| {
            let mut rules = self.near(&definition.file).flat_map(|file| &file.rules);
            rules.any(|(name, words)| name == writer && words.iter().any(|word| word == bound))
        };
        definition.derives.contains(bound)
            || self.implements(&definition.name, bound)
            || bound != "Input" && definition.shape.writer.as_ref().is_some_and(is_added)
    }

    /// The files of the package of the file at `from`.
    fn near<'a>(&'a self, from: &Path) -> impl Iterator<Item = &'a Outline> + use<'a> {
        let package = self.files.get(from).map(|file| &file.package);
        self.files.values().filter(move |file| Some(&file.package) == package)
    }

    /// The `impl` blocks of the package of the file at `from`, other than those for tests.
    pub(crate) fn blocks<'a>(&'a self, from: &Path) -> impl Iterator<Item = &'a Implementation> + use<'a> {
        self.near(from).flat_map(|file| &file.implementations).filter(|block| !block.is_for_tests)
    }

    /// The `impl` blocks for `definition`, by its own name or by an alias.
    pub(crate) fn blocks_of<'a>(&'a self, definition: &'a Definition) -> impl Iterator<Item = &'a Implementation> {
        let names: Vec<_> = self.aliases_of(definition).chain([definition]).collect();
        self.blocks(&definition.file).filter(move |block| {
            let meaning = || self.resolve(std::slice::from_ref(&block.ty), &block.file);
            names.iter().any(|own| own.name == block.ty)
                && matches!(meaning(), Meaning::Defined(own) if names.contains(&own))
        })
    }

    /// The aliases that stand for an instance of `definition`.
    pub(crate) fn aliases_of<'a>(&'a self, definition: &'a Definition) -> impl Iterator<Item = &'a Definition> {
        let all = self.near(&definition.file).flat_map(|file| &file.definitions).filter(|own| own.kind == Kind::Alias);
        all.filter(move |alias| {
            matches!(alias.fields[0].holds.first(), Some(Mention::Path(path)) if path.last() == Some(&definition.name)
                && matches!(self.resolve(path, &alias.file), Meaning::Defined(own) if own == definition))
        })
    }

    /// Whether the package of the file at `from` declares a trait of this `name`.
    pub(crate) fn has_trait(&self, name: &str, from: &Path) -> bool {
        self.near(from).any(|file| file.traits.contains(name))
    }

    /// The words in the rules and the calls of each macro of that package that has this `name` in it. Such a macro may
    /// write an `impl` that is not in sight.
    pub(crate) fn in_macros_with(&self, name: &str, from: &Path) -> Vec<&str> {
        let all = || self.near(from).flat_map(|file| file.rules.iter().chain(&file.calls));
        let with: BTreeSet<_> =
            all().filter(|(_, words)| words.iter().any(|own| own == name)).map(|(own, _)| own).collect();
        all().filter(|(own, _)| with.contains(own)).flat_map(|(_, words)| words).map(String::as_str).collect()
    }

    /// The name under which the item is declared that the file at `from` calls `name`.
    pub(crate) fn declared_name<'a>(&'a self, name: &'a str, from: &Path) -> &'a str {
        self.files.get(from).and_then(|file| file.imports.get(name)?.last()).map_or(name, String::as_str)
    }

    /// Whether that package is without the standard prelude in its tests too.
    pub(crate) fn is_no_std(&self, from: &Path) -> bool {
        self.near(from).any(|file| file.is_no_std && file.path.ends_with("lib.rs"))
    }

    /// Whether `unsafe` code may rely on what the fields of `definition` hold.
    pub(crate) fn is_relied_on(&self, definition: &Definition) -> bool {
        self.relied_on.contains(&(definition.file.clone(), definition.extent.0))
    }

    /// What `path` stands for in the file at `from`.
    pub fn resolve(&self, path: &[String], from: &Path) -> Meaning<'_> {
        self.resolve_after(path, from, &[])
    }

    /// The same, without following the re-exports that have been `passed` on the way here.
    fn resolve_after(&self, path: &[String], from: &Path, passed: &[(&Path, &str)]) -> Meaning<'_> {
        let Some(here) = self.files.get(from) else { return Meaning::Foreign(String::new()) };
        let is_own = path.len() == 1 && here.definitions.iter().any(|definition| definition.name == path[0]);
        let import = here.imports.get(&path[0]).filter(|_| !is_own);
        let path = import.map_or(path.to_vec(), |import| [import, &path[1..]].concat());
        let Some((name, qualifiers)) = path.split_last() else { return Meaning::Foreign(String::new()) };
        match qualifiers.first().map(String::as_str) {
            Some("std" | "core" | "alloc") => return Meaning::Standard(path[1..].to_vec()),
            None | Some("crate" | "self" | "super") => {}
            Some(module) if self.modules.contains(&(here.package.clone(), module.to_owned())) => {}
            Some(other) => return Meaning::Foreign(other.to_owned()),
        }
        let named =
            self.definitions.get(name).into_iter().flatten().map(|(file, position)| (&self.files[file], *position));
        let is_open = |(file, position): &(&Outline, Option<usize>)| {
            file.package == here.package
                && (position.is_some() || file.path != here.path && !passed.contains(&(&file.path, name)))
        };
        let nearest = named.filter(is_open).max_by_key(|(file, position)| {
            let home = file.path.with_extension("");
            let home = if home.ends_with("mod") { home.parent().unwrap_or(&home) } else { &home };
            let is_named = |module: &String| (home.ends_with(module), file.modules.contains(module));
            let is_named = qualifiers.last().map(is_named);
            let is_here = file.path == here.path;
            let shared = file.path.components().zip(from.components()).take_while(|(a, b)| a == b).count();
            let depth = std::cmp::Reverse(home.components().count());
            (is_named, is_here == qualifiers.is_empty(), position.is_some(), shared, depth)
        });
        match nearest {
            // A bare `Result` or `String` is the prelude's, unless this very file says otherwise.
            Some(_) if qualifiers.is_empty() && !is_own && PRELUDE.contains(&name.as_str()) => {
                Meaning::Unknown(name.clone())
            }
            Some((file, Some(position))) => Meaning::Defined(&file.definitions[position]),
            Some((file, None)) => {
                self.resolve_after(std::slice::from_ref(name), &file.path, &[passed, &[(&file.path, name)]].concat())
            }
            None => Meaning::Unknown(name.clone()),
        }
    }
}
