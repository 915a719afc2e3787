//! Calling Cargo on the packages that the user selects: building their tests, and running them.

pub(crate) mod errors;
pub(crate) mod harness;
mod libraries;
pub mod libtest;
pub(crate) mod names;
pub(crate) mod recording;
mod targets;
#[cfg(test)]
mod tests;
pub(crate) mod toolchain;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io::BufReader;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Artifact, Message, Metadata, Package, Target};
use logicov_core::{record, table};

pub(crate) use self::targets::{Built, Call};

/// The features that are on in each package that has a test binary.
pub(crate) type Features = BTreeMap<String, Vec<String>>;

/// The flags that go to Cargo as they are.
#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Cargo options")]
pub(crate) struct Selection {
    #[command(flatten)]
    workspace: clap_cargo::Workspace,
    #[command(flatten)]
    features: clap_cargo::Features,
    #[command(flatten)]
    manifest: clap_cargo::Manifest,
    /// Build with the release profile
    #[arg(short, long)]
    release: bool,
    /// Build with this profile
    #[arg(long, value_name = "NAME", conflicts_with = "release")]
    profile: Option<String>,
    /// Build for this target, and run the tests through its runner
    #[arg(long, value_name = "TRIPLE")]
    target: Option<String>,
    /// Assert that `Cargo.lock` will remain unchanged
    #[arg(long)]
    locked: bool,
    /// Run without accessing the network
    #[arg(long)]
    offline: bool,
}

impl Selection {
    /// The same flags for what Cargo selects by default with the manifest at `path`.
    pub fn of_manifest(&self, path: &Path) -> Self {
        let mut selection = Self { workspace: Default::default(), ..self.clone() };
        selection.manifest.manifest_path = Some(path.to_owned());
        selection
    }

    /// The same flags for `package` alone. The manifest of a workspace's root would select its `default-members`.
    pub fn of_package(&self, package: &Package) -> Self {
        let mut selection = self.of_manifest(package.manifest_path.as_std_path());
        selection.workspace.package = vec![package.name.to_string()];
        selection
    }

    fn flags(&self) -> Vec<OsString> {
        let Self { workspace, features, manifest, .. } = self;
        let switches = [
            ("--workspace", workspace.workspace || workspace.all),
            ("--all-features", features.all_features),
            ("--no-default-features", features.no_default_features),
            ("--release", self.release),
        ];
        let lists =
            [("--package", &workspace.package), ("--exclude", &workspace.exclude), ("--features", &features.features)];
        let mut flags: Vec<OsString> = switches.iter().filter(|(_, on)| *on).map(|(flag, _)| flag.into()).collect();
        flags.extend(self.resolver_flags().map(OsString::from));
        for (flag, values) in lists {
            flags.extend(values.iter().map(|value| format!("{flag}={value}").into()));
        }
        for (flag, value) in [("--profile", &self.profile), ("--target", &self.target)] {
            flags.extend(value.iter().map(|value| format!("{flag}={value}").into()));
        }
        flags.extend(manifest.manifest_path.iter().flat_map(|path| ["--manifest-path".into(), path.into()]));
        flags
    }

    /// The flags that say how Cargo may resolve the dependencies.
    fn resolver_flags(&self) -> impl Iterator<Item = &'static str> {
        [("--locked", self.locked), ("--offline", self.offline)].into_iter().filter(|(_, on)| *on).map(|(flag, _)| flag)
    }
}

/// The members of the workspace. An error of Cargo's is passed on in its own words.
pub(crate) fn metadata(manifest: &clap_cargo::Manifest) -> Result<Metadata> {
    match manifest.metadata().no_deps().exec() {
        Err(cargo_metadata::Error::CargoMetadata { stderr }) => {
            bail!("{}", anstream::adapter::strip_str(&stderr).to_string().trim().trim_start_matches("error: "))
        }
        metadata => metadata.context("cannot run `cargo metadata`"),
    }
}

/// The packages that `workspace` selects by their plain names.
pub(crate) fn selected<'a>(metadata: &'a Metadata, workspace: &clap_cargo::Workspace) -> Result<Vec<&'a Package>> {
    let members: Vec<&str> = metadata.workspace_packages().iter().map(|package| package.name.as_str()).collect();
    if let Some(name) = workspace.package.iter().find(|name| !members.contains(&name.as_str())) {
        bail!("the workspace has no package `{name}`; it has `{}`", members.join("`, `"));
    }
    Ok(workspace.partition_packages(metadata).0)
}

/// A workspace, and how to run the tests of the selected part.
#[derive(Clone)]
pub(crate) struct Project {
    pub metadata: Metadata,
    selection: Selection,
    /// The variables that Cargo is given.
    variables: BTreeMap<&'static str, OsString>,
}

impl Project {
    pub fn open(selection: &Selection) -> Result<Self> {
        Ok(Self { metadata: metadata(&selection.manifest)?, selection: selection.clone(), variables: BTreeMap::new() })
    }

    /// The project as its manifests have it now.
    pub fn reopened(self) -> Result<Self> {
        Self::open(&self.selection)
    }

    /// Gives Cargo this `variable` from now on.
    pub fn set(&mut self, variable: &'static str, value: impl Into<OsString>) {
        self.variables.insert(variable, value.into());
    }

    pub fn root(&self) -> &Path {
        self.metadata.workspace_root.as_std_path()
    }

    /// The selected packages, each of which must be named exactly.
    pub fn selected(&self) -> Result<Vec<&Package>> {
        selected(&self.metadata, &self.selection.workspace)
    }

    /// The member of the workspace that a record calls `name@version`.
    pub fn member(&self, id: &str) -> Option<&Package> {
        self.metadata.packages.iter().find(|package| format!("{}@{}", package.name, package.version) == id)
    }

    fn features(&self, binaries: &[Artifact]) -> Features {
        let of_package = |package: &Package| {
            let binary = binaries.iter().find(|binary| binary.package_id == package.id)?;
            Some((package.name.to_string(), binary.features.clone()))
        };
        self.metadata.packages.iter().filter_map(of_package).collect()
    }

    /// `cargo test`, with none of logicov's variables inherited.
    pub fn test(&self) -> Command {
        self.cargo(&["test"], self.selection.flags())
    }

    /// The same for `cargo nextest run`, to which `--profile` means something else.
    pub fn nextest(&self) -> Command {
        let renamed = |flag: OsString| match flag.to_str().and_then(|own| own.strip_prefix("--profile")) {
            Some(rest) => format!("--cargo-profile{rest}").into(),
            None => flag,
        };
        self.cargo(&["nextest", "run"], self.selection.flags().into_iter().map(renamed).collect())
    }

    fn cargo(&self, subcommand: &[&str], flags: Vec<OsString>) -> Command {
        let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        command.args(subcommand).args(flags).stdin(Stdio::null());
        // Uncaptured output would break up the lines that give each test's result.
        for variable in [table::APPROVE, record::VARIABLE, "RUST_TEST_NOCAPTURE"] {
            command.env_remove(variable);
        }
        command.envs(&self.variables);
        command
    }

    /// Builds what `cargo test` would with these flags. If the code does not compile, Cargo has said
    /// why, and the result is `None`.
    pub fn build(&self, targets: &[&str]) -> Result<Option<Built<'_>>> {
        let is_plain = anstream::AutoStream::choice(&std::io::stderr()) == anstream::ColorChoice::Never;
        let mut child = self
            .test()
            .args(targets)
            .args(["--no-run", "--message-format=json-render-diagnostics"])
            .args(["--color", if is_plain { "never" } else { "always" }])
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot run Cargo")?;
        let (mut binaries, mut has_compiled) = (Vec::new(), false);
        for message in child.stdout.take().into_iter().flat_map(|out| Message::parse_stream(BufReader::new(out))) {
            match message? {
                Message::CompilerArtifact(artifact) if artifact.profile.test => binaries.push(artifact),
                Message::BuildFinished(_) => has_compiled = true,
                _ => {}
            }
        }
        match child.wait()?.success() {
            true => Built::new(self, &binaries).map(Some),
            false if has_compiled => Ok(None),
            false => bail!("Cargo could not start the build"),
        }
    }
}

/// Whether `target` is a library or a binary, and so neither a test nor a build script.
pub(crate) fn is_product(target: &Target) -> bool {
    !target.is_custom_build() && matches!(section(target), "lib" | "bin")
}

/// The word for this kind of target, in a manifest and in a flag.
pub(crate) fn section(target: &Target) -> &'static str {
    let kinds = [
        ("bin", target.is_bin()),
        ("test", target.is_test()),
        ("example", target.is_example()),
        ("bench", target.is_bench()),
    ];
    kinds.into_iter().find(|(_, is)| *is).map_or("lib", |(word, _)| word)
}
