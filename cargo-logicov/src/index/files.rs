//! Finding the Rust files under a path, or of a package.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use cargo_metadata::{Package, Target};
use ignore::{DirEntry, WalkBuilder};
use logicov_analysis::source::files_of_crate;

use super::source::SourceError;

/// The result of a search. Paths below the current folder are relative to it.
#[derive(Default)]
pub struct Files {
    pub paths: BTreeSet<PathBuf>,
    /// The folders that could not be read.
    pub errors: Vec<(PathBuf, SourceError)>,
}

/// The file at `path`, or the Rust files in that folder.
pub fn files_under(path: &Path) -> Files {
    let mut files = Files::default();
    if path.is_dir() {
        files.walk(path, true);
    } else {
        files.paths.insert(shortened(path));
    }
    files
}

/// The Rust files of `packages`, without those of other packages in their folders.
pub fn files_of(packages: &[&Package]) -> Files {
    let mut files = Files::default();
    for package in packages {
        let home = package.manifest_path.as_std_path().with_file_name("");
        let sources = package.targets.iter().filter_map(|target| target.src_path.as_std_path().parent());
        let is_elsewhere =
            |folder: &&Path| !folder.starts_with(&home) || folder.components().any(|part| part == Component::ParentDir);
        for folder in sources.filter(is_elsewhere).chain([home.as_path()]) {
            files.walk(&folder.canonicalize().unwrap_or_else(|_| folder.into()), false);
        }
    }
    files
}

/// The targets that each Rust file of `package` is part of, by its canonical path. A file to which no `mod` visibly leads
/// may be brought in by a macro. It is taken to belong to the targets whose folder is nearest above it.
pub fn targets_by_file(package: &Package) -> BTreeMap<PathBuf, Vec<&Target>> {
    let roots: Vec<_> =
        package.targets.iter().filter_map(|own| Some((own, own.src_path.canonicalize().ok()?))).collect();
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for (target, root) in &roots {
        for file in files_of_crate(root).into_iter().filter_map(|(path, _)| path.canonicalize().ok()) {
            all.entry(file).or_default().push(*target);
        }
    }
    for file in files_of(&[package]).paths.iter().filter_map(|path| path.canonicalize().ok()) {
        all.entry(file).or_insert_with_key(|file| {
            let in_folder = |folder| roots.iter().filter(move |(_, root)| root.parent() == Some(folder));
            let mut above = file.ancestors().map(|folder| in_folder(folder).map(|(target, _)| *target).collect());
            above.find(|targets: &Vec<_>| !targets.is_empty()).unwrap_or_default()
        });
    }
    all
}

/// The nearest `Cargo.toml` at or above `path`.
pub fn manifest_of(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()?.ancestors().map(|folder| folder.join("Cargo.toml")).find(|own| own.is_file())
}

impl Files {
    /// These files, and the others of their packages. What is true of a type may stand in any of those.
    pub fn with_neighbours(&self) -> BTreeSet<PathBuf> {
        let mut others = Self::default();
        for manifest in self.paths.iter().filter_map(|path| manifest_of(path)).collect::<BTreeSet<_>>() {
            others.walk(&manifest.with_file_name(""), false);
        }
        let known: BTreeSet<_> = self.paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
        others.paths.retain(|path| path.canonicalize().is_ok_and(|path| !known.contains(&path)));
        &self.paths | &others.paths
    }

    fn walk(&mut self, root: &Path, enters_packages: bool) {
        let is_in_repository =
            root.canonicalize().is_ok_and(|root| root.ancestors().any(|folder| folder.join(".git").exists()));
        let mut walk = WalkBuilder::new(root);
        // Outside a repository, a `.gitignore` above the root is about something else.
        walk.require_git(is_in_repository).parents(is_in_repository).filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            !is_folder || !is_build_folder(entry) && (enters_packages || !entry.path().join("Cargo.toml").exists())
        });
        for entry in walk.build() {
            match entry {
                Ok(entry) if entry.path().extension().is_some_and(|end| end == "rs") && entry.path().is_file() => {
                    self.paths.insert(shortened(entry.path()));
                }
                Ok(_) => {}
                Err(ignore::Error::WithPath { path, err }) => {
                    self.errors.push((shortened(&path), SourceError::new(err)))
                }
                Err(error) => self.errors.push((shortened(root), SourceError::new(error))),
            }
        }
    }
}

/// The name alone does not tell: `src/target` may be a module.
fn is_build_folder(entry: &DirEntry) -> bool {
    entry.path().join("CACHEDIR.TAG").exists()
        || entry.file_name() == "target" && entry.path().with_file_name("Cargo.toml").exists()
}

fn shortened(path: &Path) -> PathBuf {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(".").or_else(|_| path.strip_prefix(here)).unwrap_or(path).to_owned()
}
