//! Where the source of each dependency lies, for the analysis to read.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use cargo_metadata::Metadata;
use logicov_analysis::source::find_libraries_with;

use super::{Project, section};
use crate::terminal;

impl Project {
    /// Lets the analysis read the dependencies. Cargo is asked for them only once it needs one.
    pub fn show_libraries(&self) {
        let project = self.clone();
        let warn = |error: &anyhow::Error| {
            terminal::warn(format!("cannot find the source of the dependencies, so less is proved and seen: {error}"));
        };
        let folders = LazyLock::new(move || project.with_dependencies().inspect_err(warn).map(|all| folders(&all)));
        find_libraries_with(Box::new(move |name| match &*folders {
            Ok(folders) => Some(folders.get(name)?.iter().flat_map(sources).collect()),
            Err(_) => Some(Vec::new()),
        }));
    }

    fn with_dependencies(&self) -> Result<Metadata> {
        let mut command = self.selection.manifest.metadata();
        self.selection.features.forward_metadata(&mut command);
        let switches = [("--locked", self.selection.locked), ("--offline", self.selection.offline)];
        let switches = switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| (*flag).to_owned());
        let target = self.toolchain().target.unwrap_or_default();
        let platforms = target.split_terminator(", ").map(|target| format!("--filter-platform={target}"));
        Ok(command.other_options(switches.chain(platforms).collect::<Vec<_>>()).exec()?)
    }
}

/// The folders of the libraries that any package knows by each name.
fn folders(metadata: &Metadata) -> BTreeMap<String, Vec<PathBuf>> {
    let mut folders = BTreeMap::<_, Vec<_>>::new();
    let mut add = |name: &str, id| {
        let libraries = metadata[id].targets.iter().filter(|own| !own.is_custom_build() && section(own) == "lib");
        let known = folders.entry(name.to_owned()).or_default();
        for folder in libraries.filter_map(|library| library.src_path.as_std_path().parent()) {
            known.extend((!known.iter().any(|own| own == folder)).then(|| folder.to_owned()));
        }
    };
    for dependency in metadata.resolve.iter().flat_map(|resolve| &resolve.nodes).flat_map(|node| &node.deps) {
        add(&dependency.name, &dependency.pkg);
    }
    // The binaries of a package use its library.
    for package in metadata.workspace_packages() {
        package.targets.iter().filter(|own| section(own) == "lib").for_each(|own| add(&own.name, &package.id));
    }
    folders
}

fn sources(folder: &PathBuf) -> impl Iterator<Item = PathBuf> + use<> {
    let all =
        ignore::WalkBuilder::new(folder).standard_filters(false).build().flatten().map(ignore::DirEntry::into_path);
    all.filter(|path| path.extension().is_some_and(|end| end == "rs"))
}
