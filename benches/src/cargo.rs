//! Getting published crates, and building the tests of scratch ones.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use cargo_metadata::{CompilerMessage, Message, MetadataCommand};

use crate::process;

/// Longer than any build that is going to end.
const LIMIT: Duration = Duration::from_secs(900);

/// The folder of the `logicov` package.
pub fn logicov_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is inside the workspace")
}

/// A folder for the benchmark `name`, under the target folder that this program was built in.
pub fn scratch(name: &str) -> Result<PathBuf> {
    let program = env::current_exe()?;
    let target = program.ancestors().find(|folder| folder.join("CACHEDIR.TAG").exists());
    let folder = target.map_or_else(|| logicov_root().join("target"), Path::to_owned).join(name);
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Writes a file unless it already has this content, which spares Cargo a rebuild.
pub fn write(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == content.as_ref()) {
        return Ok(());
    }
    let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
    written.with_context(|| format!("cannot write {}", path.display()))
}

/// Cargo, in the folder `package`.
pub fn cargo(package: &Path) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(package);
    command
}

/// Has Cargo get exactly this version of a crate, and returns the folder of its source.
pub fn fetch(name: &str, version: &str, scratch: &Path) -> Result<PathBuf> {
    let (package, exactly) = (scratch.join(format!("fetch/{name}-{version}")), format!("={version}"));
    let manifest = toml::toml! {
        [workspace]
        [package]
        name = "fetch"
        edition = "2024"
        [dependencies]
        wanted = { package = name, version = exactly }
    };
    write(&package.join("Cargo.toml"), manifest.to_string())?;
    write(&package.join("src/lib.rs"), "")?;
    let metadata = MetadataCommand::new().current_dir(&package).exec();
    let packages = metadata.with_context(|| format!("cannot get {name} {version}"))?.packages;
    let found = packages.into_iter().find(|package| package.name == name && package.version.to_string() == version);
    Ok(found.with_context(|| format!("Cargo did not get {name} {version}"))?.manifest_path.with_file_name("").into())
}

/// The result of building a package's tests.
pub struct Build {
    /// The test programs that were built.
    pub programs: Vec<PathBuf>,
    /// The compiler's errors.
    pub errors: Vec<Diagnostic>,
    /// The compiler's warnings.
    pub warnings: Vec<Diagnostic>,
    /// What Cargo itself said.
    pub log: String,
}

impl Build {
    /// The last program, or what kept it from being built.
    pub fn program(mut self) -> Result<PathBuf> {
        let Some(program) = self.programs.pop() else {
            let errors: String = self.errors.into_iter().filter_map(|error| error.rendered).collect();
            bail!("the build failed:\n{errors}{}", self.log);
        };
        Ok(program)
    }
}

/// Builds `cargo-logicov` as `cargo install` does, and returns its program.
pub fn command() -> Result<PathBuf> {
    build(cargo(logicov_root()).args(["build", "--release", "--package=cargo-logicov"]), &scratch("")?)?.program()
}

/// Builds the unit tests of the library in `package`. Packages that share `target` build logicov once.
pub fn build_tests(package: &Path, target: &Path) -> Result<Build> {
    build(cargo(package).args(["test", "--lib", "--no-run"]), target)
}

/// Runs a Cargo `command` that builds tests.
pub fn build(command: &mut Command, target: &Path) -> Result<Build> {
    let output = process::run(command.args(["--quiet", "--message-format=json", "--target-dir"]).arg(target), LIMIT)?;
    let log = if output.status.is_some() { output.stderr } else { "the build did not end".to_owned() };
    let mut build = Build { programs: Vec::new(), errors: Vec::new(), warnings: Vec::new(), log };
    for message in Message::parse_stream(output.stdout.as_bytes()) {
        match message? {
            Message::CompilerArtifact(artifact) => build.programs.extend(artifact.executable.map(PathBuf::from)),
            Message::CompilerMessage(CompilerMessage { message, .. }) => match message.level {
                DiagnosticLevel::Error | DiagnosticLevel::Ice => build.errors.push(message),
                DiagnosticLevel::Warning => build.warnings.push(message),
                _ => {}
            },
            _ => {}
        }
    }
    Ok(build)
}
