//! Running the tests of one fault, and judging which of them caught it.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use cargo_logicov::cargo::libtest::TestStatus;
use logicov_benches::harness;
use rayon::prelude::*;

use crate::scratch::DIFFERENCE;

/// The time that one fault's tests may take.
pub const LIMIT: Duration = Duration::from_secs(120);

#[derive(Default)]
pub struct Caught {
    pub mcdc: bool,
    pub agrees: bool,
    pub proptest: bool,
    /// The generated tests that are ignored, since no arguments exist.
    pub infeasible: usize,
    /// The generated tests that found no arguments. They fail, but catch nothing.
    pub not_found: usize,
    /// The generated tests that failed in any other way, or never ended. They catch nothing either.
    pub troubles: Vec<String>,
}

/// Runs each module's tests in a process of its own, on every core: a requirement that is not found spends
/// its whole budget, and a smaller budget would change what is measured.
pub fn run_all(program: &Path, all: &[String], modules: &[String]) -> Result<Vec<Caught>> {
    modules.par_iter().map(|module| run(program, all, module)).collect()
}

/// Runs those of `all` the tests that are in `module`.
fn run(program: &Path, all: &[String], module: &str) -> Result<Caught> {
    let prefix = format!("{module}::");
    let names: Vec<_> = all.iter().filter(|name| name.starts_with(&prefix)).cloned().collect();
    let mut caught = Caught::default();
    for (name, status) in harness::run(program, &names, LIMIT)?.tests {
        match (&name[prefix.len()..], status) {
            ("witness", status) => {
                ensure!(status == TestStatus::Passed, "{name} does not confirm the fault: {status:?}")
            }
            ("proptest", status) => {
                caught.proptest = matches!(status, TestStatus::Failed(text) if text.contains(DIFFERENCE))
            }
            (_, TestStatus::Passed) => {}
            (_, TestStatus::Ignored(_)) => caught.infeasible += 1,
            (test, TestStatus::Failed(text)) if is_disagreement(&text) && test.contains("::mcdc::") => {
                caught.mcdc = true
            }
            (_, TestStatus::Failed(text)) if is_disagreement(&text) => caught.agrees = true,
            (_, TestStatus::Failed(text)) if text.contains("arguments were not found") => caught.not_found += 1,
            (_, TestStatus::Failed(text)) => caught.troubles.push(format!("{name}: {text}")),
            (_, TestStatus::Unfinished) => caught.troubles.push(format!("{name} did not end")),
        }
    }
    Ok(caught)
}

/// Whether a failure says that the function returned, and gave another result or left another state than the oracle.
fn is_disagreement(message: &str) -> bool {
    let returned =
        |line: &str| line.trim().strip_prefix("function").is_some_and(|rest| rest.trim().parse::<bool>().is_ok());
    let has_other_state = message.contains(" after the function, and ");
    message.contains("disagrees with its oracle") && (has_other_state || message.lines().any(returned))
}
