//! Where the source of each dependency lies, for the analysis to read.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::Result;
use cargo_metadata::Metadata;
use logicov_analysis::source::{files_of_crate, find_libraries_with};

use super::{Project, section};
use crate::terminal;

impl Project {
    /// Lets the analysis read the dependencies. Cargo is asked for them only once it needs one.
    pub fn show_libraries(&self) {
        let project = self.clone();
        let warn = |error: &anyhow::Error| {
            terminal::warn(format!("cannot find the source of the dependencies, so less is proved and seen: {error}"));
        };
        let roots = LazyLock::new(move || project.with_dependencies().inspect_err(warn).map(|all| roots(&all)));
        find_libraries_with(Box::new(move |name| match &*roots {
            Ok(roots) => Some(roots.get(name)?.iter().flat_map(|root| sources(root)).collect()),
            Err(_) => Some(Vec::new()),
        }));
    }

    fn with_dependencies(&self) -> Result<Metadata> {
        let mut command = self.selection.manifest.metadata();
        self.selection.features.forward_metadata(&mut command);
        let switches = self.selection.resolver_flags().map(str::to_owned);
        let target = self.toolchain().target.unwrap_or_default();
        let platforms = target.split_terminator(", ").map(|target| format!("--filter-platform={target}"));
        Ok(command.other_options(switches.chain(platforms).collect::<Vec<_>>()).exec()?)
    }
}

/// The root files of the libraries that any package knows by each name.
fn roots(metadata: &Metadata) -> BTreeMap<String, BTreeSet<PathBuf>> {
    let mut roots = BTreeMap::<_, BTreeSet<_>>::new();
    let mut add = |name: &str, id| {
        let libraries = metadata[id].targets.iter().filter(|own| !own.is_custom_build() && section(own) == "lib");
        roots.entry(name.to_owned()).or_default().extend(libraries.map(|own| own.src_path.clone().into()));
    };
    for dependency in metadata.resolve.iter().flat_map(|resolve| &resolve.nodes).flat_map(|node| &node.deps) {
        add(&dependency.name, &dependency.pkg);
    }
    // The binaries of a package use its library.
    for package in metadata.workspace_packages() {
        package.targets.iter().filter(|own| section(own) == "lib").for_each(|own| add(&own.name, &package.id));
    }
    roots
}

/// The modules of the library with this `root`, and the other files beside that, since a macro may declare them.
fn sources(root: &Path) -> Vec<PathBuf> {
    let beside = ignore::WalkBuilder::new(root.with_file_name("")).standard_filters(false).build().flatten();
    let beside = beside.map(ignore::DirEntry::into_path).filter(|path| path.extension().is_some_and(|end| end == "rs"));
    let all: BTreeSet<_> = files_of_crate(root).into_iter().map(|(path, _)| path).chain(beside).collect();
    all.into_iter().collect()
}
