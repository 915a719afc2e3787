//! Running a crate's own tests with the probe in place of every body.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use cargo_logicov::cargo::libtest::{self, TestStatus};
use logicov_benches::cargo::{self, Build};
use logicov_benches::process;

use crate::items;
use crate::package::{Insertion, Package};

/// Between them, these have all the code that any probe has.
const MODES: [&str; 2] = ["mcdc, watches", "branches, mutants"];

/// Returns the number of faults: errors, new warnings, and tests that no longer pass.
pub fn check(package: &Package, slow: &[String], limit: Duration) -> Result<usize> {
    let (plain, _) = build(package, None)?;
    let expected = passing(package, &plain, slow, limit)?;
    ensure!(!expected.is_empty(), "no test passes even with no probe:\n{}", plain.log);
    let known: BTreeSet<_> = plain.errors.iter().chain(&plain.warnings).map(|own| &own.message).collect();
    let mut faults = 0;
    for mode in MODES {
        let (probed, count) = build(package, Some(mode))?;
        let new = probed.errors.iter().chain(&probed.warnings).filter(|own| !known.contains(&own.message));
        let new: BTreeSet<_> = new.filter_map(|own| own.rendered.as_ref()).collect();
        new.iter().for_each(|text| println!("{text}"));
        let passed = passing(package, &probed, slow, limit)?;
        let lost: Vec<_> = expected.difference(&passed).collect();
        lost.iter().take(20).for_each(|test| println!("  no longer passes: {test}"));
        println!("  {mode}: {count} probes, {} of {} tests pass", expected.len() - lost.len(), expected.len());
        faults += new.len() + lost.len();
    }
    Ok(faults)
}

/// Builds every test program that can be built, and counts the probes in them.
fn build(package: &Package, mode: Option<&str>) -> Result<(Build, usize)> {
    let mut insertions = BTreeSet::new();
    if let Some(mode) = mode {
        let attribute = format!("#[::logicov_in_place::probed({mode})]");
        for (file, parsed) in package.sources() {
            insertions.extend(items::starts(&parsed.items).into_iter().map(|at| Insertion::new(file, at, &attribute)));
        }
    }
    package.write(&insertions)?;
    let log = package.copy.join("probed.log");
    fs::write(&log, "")?;
    let mut command = cargo::cargo(&package.copy);
    let build = cargo::build(command.args(["build", "--tests", "--keep-going"]).env("PROBED", &log), &package.target)?;
    Ok((build, fs::read_to_string(log)?.lines().collect::<BTreeSet<_>>().len()))
}

/// The tests that pass, each with the name of its program.
fn passing(package: &Package, build: &Build, slow: &[String], limit: Duration) -> Result<BTreeSet<String>> {
    let mut passed = BTreeSet::new();
    for program in &build.programs {
        let mut command = Command::new(program);
        command.arg("--test-threads=1").args(slow.iter().map(|name| format!("--skip={name}")));
        let output = process::run(command.current_dir(&package.copy), limit)?;
        let own = libtest::results(&output.stdout).into_iter().filter(|(_, status)| *status == TestStatus::Passed);
        passed.extend(own.map(|(name, _)| format!("{} {name}", program.file_name().unwrap_or_default().display())));
    }
    Ok(passed)
}
