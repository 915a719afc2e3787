//! All the files that the targets of the selected packages lead to.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, bail};
use cargo_metadata::Package;
use logicov_analysis::source::files_of_crate;
use rayon::prelude::*;

use super::file::File;
use super::function::Measured;
use super::marks;
use crate::cargo::is_product;
use crate::terminal;

/// Which code is measured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// That of libraries and binaries, other than their tests; and annotated functions anywhere.
    All,
    /// Annotated functions alone, without what leads only to a panic.
    Annotated,
}

pub struct Workspace {
    pub(super) files: Vec<File>,
}

impl Workspace {
    /// Reads and plans the code of `packages`. Call this on one of the [workers](crate::index::source::workers).
    pub fn read(packages: &[&Package], scope: Scope) -> Result<Self> {
        let mut targets: Vec<_> =
            packages.iter().flat_map(|own| own.targets.iter().map(move |target| (own, target))).collect();
        targets.retain(|(_, target)| !target.is_custom_build());
        // A file of several crates counts for the first, and is product code if it is that anywhere.
        targets.sort_by_key(|(_, target)| (!is_product(target), target.is_bin()));
        let (mut files, mut known) = (Vec::<File>::new(), HashMap::new());
        for (package, target) in targets {
            for (number, (path, is_for_tests)) in files_of_crate(target.src_path.as_std_path()).into_iter().enumerate()
            {
                let (path, is_aside) = (plain(&path), is_for_tests || !is_product(target));
                let index = *known.entry(path.canonicalize().unwrap_or(path.clone())).or_insert_with(|| {
                    let id = format!("{}@{}", package.name, package.version);
                    files.push(File::new(path.clone(), id, target.name.replace('-', "_"), is_aside));
                    files.len() - 1
                });
                let file = &mut files[index];
                file.is_aside &= is_aside;
                file.root = file.root.or((number == 0).then(|| !target.is_proc_macro()));
                file.paths.extend((!file.paths.contains(&path)).then_some(path));
            }
        }
        let bar = terminal::bar("Reading", Some(files.len()), "[{bar:25}] {percent}%");
        let mut done = 0;
        while done < files.len() {
            files[done..].par_iter_mut().for_each(|file| {
                file.read(scope);
                bar.inc(1);
            });
            for index in std::mem::replace(&mut done, files.len())..done {
                for path in std::mem::take(&mut files[index].includes).iter().map(|path| plain(path)) {
                    known.entry(path.canonicalize().unwrap_or(path.clone())).or_insert_with(|| {
                        let File { package, crate_name, is_aside, .. } = &files[index];
                        files.push(File::new(path, package.clone(), crate_name.clone(), *is_aside));
                        files.len() - 1
                    });
                }
            }
        }
        let errors: Vec<_> = files.iter().flat_map(|file| &file.errors).map(String::as_str).collect();
        if !errors.is_empty() {
            bail!("{}", errors.join("\n\n"));
        }
        let (mut this, mut next) = (Self { files }, marks::HEADER);
        for function in this.functions_mut() {
            function.base = next;
            next += function.recorded.table.words.len();
        }
        Ok(this)
    }

    pub fn is_empty(&self) -> bool {
        self.functions().next().is_none()
    }

    pub(super) fn functions(&self) -> impl Iterator<Item = &Measured> {
        self.files.iter().flat_map(|file| &file.functions)
    }

    pub(super) fn functions_mut(&mut self) -> impl Iterator<Item = &mut Measured> {
        self.files.iter_mut().flat_map(|file| &mut file.functions)
    }

    /// Whether its code takes over a part of `std`, which the recorder then must not use.
    pub(super) fn replaces_std(&self) -> bool {
        let mut texts = self.files.iter().filter(|file| !file.is_aside).filter_map(|file| file.text.as_ref());
        texts.any(|text| text.contains("panic_handler") || text.contains("GlobalAlloc"))
    }
}

/// `path` without `.` and `..`.
pub(super) fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part != Component::ParentDir || !plain.pop() {
            plain.push(part);
        }
    }
    plain
}
