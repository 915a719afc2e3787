//! What a crate's source says, without compiling it: its files, its functions, and an [`Index`] of its types.

pub(crate) mod files;
mod functions;
mod outline;
pub(crate) mod source;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

pub(crate) use self::functions::{Function, functions};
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
    /// A type of another crate.
    Foreign,
}

/// The types that some files define, and the traits that they implement.
///
/// Names are resolved by their spelling and the imports of their file. Re-exports and glob imports
/// are not followed: the nearest definition of that name in the package is taken.
#[derive(Default)]
pub struct Index {
    files: BTreeMap<PathBuf, Outline>,
    /// By its name, the file and the position of each definition.
    definitions: HashMap<String, Vec<(PathBuf, usize)>>,
    modules: BTreeSet<(Option<PathBuf>, String)>,
    /// Each trait with a type that has it.
    implementations: BTreeSet<(String, String)>,
}

impl Index {
    /// Joins the outlines of all files.
    pub fn new(outlines: Vec<Outline>) -> Self {
        let mut index = Self::default();
        for file in outlines {
            for (position, definition) in file.definitions.iter().enumerate() {
                index.definitions.entry(definition.name.clone()).or_default().push((file.path.clone(), position));
            }
            index.modules.extend(file.modules.iter().map(|name| (file.package.clone(), name.clone())));
            index.implementations.extend(file.implementations.iter().map(|own| (own.bound.clone(), own.ty.clone())));
            index.files.insert(file.path.clone(), file);
        }
        index
    }

    /// Every definition, in the order of the files.
    pub fn definitions(&self) -> impl Iterator<Item = &Definition> {
        self.files.values().flat_map(|file| &file.definitions)
    }

    /// Whether a type of this name has an `impl` of a trait of this name.
    pub fn implements(&self, ty: &str, bound: &str) -> bool {
        self.implementations.contains(&(bound.to_owned(), ty.to_owned()))
    }

    /// Whether `definition` derives or implements `Input` or `Debug`, as `bound` says.
    pub fn has(&self, definition: &Definition, bound: &str) -> bool {
        definition.derives.contains(bound) || self.implements(&definition.name, bound)
    }

    /// The types with the trait `bound` that the file at `from` can name.
    pub fn implementers(&self, bound: &str, from: &Path) -> Vec<&str> {
        let Some(here) = self.files.get(from) else { return Vec::new() };
        let is_in_scope = |ty: &str| {
            ty.starts_with(char::is_lowercase) && ty != "str"
                || here.imports.contains_key(ty)
                || here.definitions.iter().any(|definition| definition.name == ty)
        };
        let near = self.files.values().filter(|file| file.package == here.package);
        let all = near.flat_map(|file| &file.implementations);
        all.filter(|found| found.bound == bound && found.is_nameable && is_in_scope(&found.ty))
            .map(|found| found.ty.as_str())
            .collect()
    }

    /// What `path` stands for in the file at `from`.
    pub fn resolve(&self, path: &[String], from: &Path) -> Meaning<'_> {
        let Some(here) = self.files.get(from) else { return Meaning::Foreign };
        let is_own = path.len() == 1 && here.definitions.iter().any(|definition| definition.name == path[0]);
        let import = here.imports.get(&path[0]).filter(|_| !is_own);
        let path = import.map_or(path.to_vec(), |import| [import, &path[1..]].concat());
        let Some((name, qualifiers)) = path.split_last() else { return Meaning::Foreign };
        match qualifiers.first().map(String::as_str) {
            Some("std" | "core" | "alloc") => return Meaning::Standard(path[1..].to_vec()),
            None | Some("crate" | "self" | "super") => {}
            Some(module) if self.modules.contains(&(here.package.clone(), module.to_owned())) => {}
            Some(_) => return Meaning::Foreign,
        }
        let named =
            self.definitions.get(name).into_iter().flatten().map(|(file, position)| (&self.files[file], *position));
        let nearest = named.filter(|(file, _)| file.package == here.package).max_by_key(|(file, _)| {
            let home = file.path.with_extension("");
            let home = if home.ends_with("mod") { home.parent().unwrap_or(&home) } else { &home };
            let is_named =
                qualifiers.last().is_some_and(|module| home.ends_with(module) || file.modules.contains(module));
            let is_here = file.path == here.path;
            let shared = file.path.components().zip(from.components()).take_while(|(a, b)| a == b).count();
            (is_named, is_here == qualifiers.is_empty(), shared, std::cmp::Reverse(home.components().count()))
        });
        match nearest {
            // A bare `Result` or `String` is the prelude's, unless this very file says otherwise.
            Some(_) if qualifiers.is_empty() && !is_own && PRELUDE.contains(&name.as_str()) => {
                Meaning::Unknown(name.clone())
            }
            Some((file, position)) => Meaning::Defined(&file.definitions[position]),
            None => Meaning::Unknown(name.clone()),
        }
    }
}
