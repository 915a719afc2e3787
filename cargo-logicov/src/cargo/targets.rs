//! The calls of `cargo test` that run the test binaries with the standard harness, and no others. Another harness may
//! ignore `--list`, and run the user's tests instead.
//!
//! Cargo applies a flag such as `--lib` or `--test=api` to every selected package, and it overrides `test = false`. So
//! a flag goes into the call for the whole selection only if all that it names is wanted. Any other needs a call for its
//! package alone, in which dependencies may have fewer features, and be built again.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::{Artifact, Package, Target};
use toml_edit::{DocumentMut, Item};

use super::{Features, Project, Selection, section};

/// What a build of the tests yields.
pub(crate) struct Built<'a> {
    /// The selected packages.
    pub packages: Vec<&'a Package>,
    /// Together they run each binary that has the standard harness, once.
    pub calls: Vec<Call>,
    pub features: Features,
}

/// One call of `cargo test`.
pub(crate) struct Call {
    selection: Selection,
    /// The flags that select its targets. There is at least one, or Cargo would take them all.
    pub targets: BTreeSet<String>,
}

impl Call {
    pub fn command(&self, project: &Project) -> Command {
        let mut command = project.cargo(&["test"], self.selection.flags());
        command.args(&self.targets);
        command
    }
}

impl<'a> Built<'a> {
    pub(super) fn new(project: &'a Project, binaries: &[Artifact]) -> Result<Self> {
        let Project { metadata, selection, .. } = project;
        let named = selection.workspace.partition_packages(metadata).0;
        let mut built = Self { packages: Vec::new(), calls: Vec::new(), features: project.features(binaries) };
        let mut wanted = BTreeMap::new();
        for package in &metadata.packages {
            let own: Vec<_> = binaries.iter().filter(|binary| binary.package_id == package.id).collect();
            // Only Cargo understands every way to name a package, and it names only those with a test binary.
            if own.is_empty() && !named.contains(&package) {
                continue;
            }
            built.packages.push(package);
            wanted.insert(&package.id, standard(package, &own)?);
        }
        if !binaries.is_empty() && wanted.values().map(BTreeSet::len).sum::<usize>() == binaries.len() {
            built.calls.push(Call { selection: selection.clone(), targets: ["--tests".to_owned()].into() });
            return Ok(built);
        }
        let is_plain = selection.workspace.package.iter().all(|name| named.iter().any(|own| own.name == *name));
        let may_be_selected = metadata.packages.iter().filter(|own| !is_plain || wanted.contains_key(&own.id));
        let ambiguous: BTreeSet<String> = may_be_selected
            .flat_map(|package| {
                let wanted = wanted.get(&package.id);
                let flags = package.targets.iter().filter(|target| !target.is_custom_build()).map(flag);
                flags.filter(move |flag| wanted.is_none_or(|wanted| !wanted.contains(flag)))
            })
            .collect();
        let shared = wanted.values().flat_map(|flags| flags - &ambiguous).collect();
        built.calls.push(Call { selection: selection.clone(), targets: shared });
        for package in &built.packages {
            let mut selection = selection.of_package(package);
            (selection.features.all_features, selection.features.no_default_features) = (false, true);
            selection.features.features = built.features.get(package.name.as_str()).cloned().unwrap_or_default();
            built.calls.push(Call { selection, targets: &wanted[&package.id] & &ambiguous });
        }
        built.calls.retain(|call| !call.targets.is_empty());
        Ok(built)
    }
}

/// The flag of each of the `binaries` of `package` that has the standard harness.
fn standard(package: &Package, binaries: &[&Artifact]) -> Result<BTreeSet<String>> {
    let path = &package.manifest_path;
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {path}"))?;
    let manifest: DocumentMut = text.parse().context("cannot read Cargo.toml")?;
    let targets = binaries.iter().map(|binary| &binary.target);
    Ok(targets.filter(|target| has_harness(&manifest, target)).map(flag).collect())
}

fn flag(target: &Target) -> String {
    match section(target) {
        "lib" => "--lib".to_owned(),
        section => format!("--{section}={}", target.name),
    }
}

/// Whether `target` uses the standard harness. Only the manifest says so: `cargo metadata` does not.
fn has_harness(manifest: &DocumentMut, target: &Target) -> bool {
    let is_named = |entry: &&Item| entry.get("name").and_then(Item::as_str) == Some(&target.name);
    let entry = manifest.get(section(target)).and_then(|own| match own.is_table_like() {
        true => Some(own),
        false => (0..).map_while(|index| own.get(index)).find(is_named),
    });
    entry.and_then(|entry| entry.get("harness")?.as_bool()).unwrap_or(true)
}
