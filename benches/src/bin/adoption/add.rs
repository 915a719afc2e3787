//! Running `cargo logicov add`, and reading its JSON.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use logicov_benches::{cargo, process};
use serde::Deserialize;

/// Longer than any run that is going to end.
const LIMIT: Duration = Duration::from_secs(3600);

/// What `add` says of one function.
#[derive(Deserialize)]
pub struct Function {
    pub file: String,
    pub line: usize,
    pub function: String,
    pub outcome: String,
    pub module: Option<String>,
    pub reason: Option<String>,
    #[serde(default)]
    pub next: Vec<String>,
}

#[derive(Deserialize)]
struct Summary {
    functions: Vec<Function>,
}

pub fn run(command: &Path, package: &Path, target: &Path) -> Result<Vec<Function>> {
    let mut add = Command::new(command);
    add.args(["logicov", "add", "--json", "--allow-no-vcs", "--allow-dirty", "--logicov-path"])
        .arg(cargo::logicov_root());
    let output = process::run(add.current_dir(package).env("CARGO_TARGET_DIR", target), LIMIT)?;
    ensure!(output.succeeded(), "`cargo logicov add` failed:\n{}", output.stderr);
    Ok(serde_json::from_str::<Summary>(&output.stdout)?.functions)
}
