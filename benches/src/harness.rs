//! Listing and running the tests of a program that has the standard harness.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use cargo_logicov::cargo::libtest::{self, TestStatus};

use crate::process;

/// One run of a test program.
pub struct Tested {
    /// Each test that was asked for. One that never started is unfinished.
    pub tests: Vec<(String, TestStatus)>,
    /// The program's own output.
    pub output: process::Output,
}

/// The names of the tests in `program`.
pub fn list(program: &Path) -> Result<Vec<String>> {
    let output = process::run(Command::new(program).args(["--list", "--format=terse"]), Duration::from_secs(60))?;
    ensure!(output.succeeded(), "cannot list the tests of {}:\n{}", program.display(), output.stderr);
    Ok(libtest::listed(&output.stdout))
}

/// Runs the tests with exactly these names, one after another in one process, for at most `limit`.
pub fn run(program: &Path, names: &[String], limit: Duration) -> Result<Tested> {
    run_as(Command::new(program), names, limit)
}

/// The same, for a `command` that starts the program in an environment of its own.
pub fn run_as(mut command: Command, names: &[String], limit: Duration) -> Result<Tested> {
    ensure!(!names.is_empty(), "no tests were named, which the harness takes to mean all");
    command.args(["--exact", "--test-threads=1", "--color=never"]).args(names).env("RUST_BACKTRACE", "0");
    let output = process::run(&mut command, limit)?;
    let mut results = libtest::results(&output.stdout);
    let tests = names.iter().map(|name| (name.clone(), results.remove(name).unwrap_or(TestStatus::Unfinished)));
    Ok(Tested { tests: tests.collect(), output })
}
