//! The table mode: the correct function is approved, and the faulty one then takes its place.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use cargo_logicov::cargo::libtest::TestStatus;
use logicov_benches::harness;
use logicov_benches::scratch::Scratch;
use logicov_core::table::APPROVE;
use rayon::prelude::*;

use crate::measure::LIMIT;
use crate::scratch::Group;

/// One fault, as source.
pub struct Regression {
    pub module: String,
    pub kind: &'static str,
    /// The correct module and the faulty one. A test `witness` in that must pass.
    pub versions: [String; 2],
    /// What to print if it is missed.
    pub description: String,
}

/// What became of one regression.
struct Measured {
    kind: &'static str,
    /// Whether the outcome of a row has changed. A missing row does not count.
    is_caught: bool,
    /// The length of its table, if it has one.
    lines: Option<usize>,
}

/// The faults of `groups`. Those that differ only in their oracle are one.
pub fn regressions(groups: Vec<Group>) -> Vec<Regression> {
    let mut seen = HashSet::new();
    let faults = groups.into_iter().flat_map(|group| group.faults).filter(|fault| seen.insert(fault.versions.clone()));
    let regressions = faults.map(|fault| Regression {
        description: format!("which shows on {}\n{}", fault.witness, fault.item),
        module: fault.module,
        kind: fault.kind,
        versions: fault.versions,
    });
    regressions.collect()
}

/// Reports on each family, and on all together.
pub fn measure(families: impl Iterator<Item = Result<(&'static str, Vec<Regression>)>>) -> Result<()> {
    let mut all = Vec::new();
    for family in families {
        let (name, regressions) = family?;
        let measured = run(name, &regressions)?;
        println!("\n{name:22}{:>8}{:>16}{:>14}{:>8}", "faults", "caught", "median lines", "most");
        let mut seen = HashSet::new();
        for kind in measured.iter().map(|own| own.kind).filter(|kind| seen.insert(*kind)) {
            report(kind, measured.iter().filter(|own| own.kind == kind));
        }
        report("all", measured.iter());
        for (regression, _) in regressions.iter().zip(&measured).filter(|(_, own)| !own.is_caught) {
            println!("\nmissed: {}, {}, {}", regression.module, regression.kind, regression.description);
        }
        all.extend(measured);
    }
    println!();
    report("all families", all.iter());
    Ok(())
}

fn report<'a>(title: &str, measured: impl Iterator<Item = &'a Measured> + Clone) {
    let (count, caught) = (measured.clone().count(), measured.clone().filter(|own| own.is_caught).count());
    let mut lines: Vec<_> = measured.filter_map(|own| own.lines).collect();
    lines.sort_unstable();
    let [median, most] = [lines.get(lines.len() / 2), lines.last()].map(|own| own.copied().unwrap_or_default());
    let share = 100.0 * caught as f64 / count as f64;
    println!("  {title:20}{count:8}{caught:9} {share:5.1}%{median:14}{most:8}");
}

fn run(family: &str, regressions: &[Regression]) -> Result<Vec<Measured>> {
    let name = format!("table_{family}");
    let correct = Version::build(&name, regressions, 0)?;
    let tables = correct.package.join("logicov");
    if tables.exists() {
        fs::remove_dir_all(&tables)?;
    }
    let start = Instant::now();
    regressions.par_iter().try_for_each(|own| {
        if let Some(TestStatus::Failed(text)) = correct.test(own, "::agrees", true)? {
            ensure!(
                text.contains("has nothing that a table could pin"),
                "{} fails once it is approved: {text}",
                own.module
            );
            println!("\n{} gets no table, since no two of its rows differ", own.module);
        }
        Ok(())
    })?;
    println!("\napproved {} functions in {:.0?}", regressions.len(), start.elapsed());
    let files: Vec<_> = fs::read_dir(&tables)?.map(|entry| Ok(entry?.path())).collect::<Result<_>>()?;
    let faulty = Version::build(&name, regressions, 1)?;
    let measure = |own: &Regression| {
        let witness = faulty.test(own, "::witness", false)?;
        ensure!(witness.is_none_or(|own| own == TestStatus::Passed), "{} is no fault on its witness", own.module);
        let is_caught = matches!(faulty.test(own, "::agrees", false)?,
            Some(TestStatus::Failed(text)) if text.contains("disagrees with its approved table"));
        let is_own = |path: &&PathBuf| path.to_string_lossy().contains(&format!("{name}.{}.", own.module));
        let lines = files.iter().find(is_own).map(fs::read_to_string).transpose()?.map(|text| text.lines().count());
        Ok(Measured { kind: own.kind, is_caught, lines })
    };
    regressions.par_iter().map(measure).collect()
}

/// The built tests of all correct functions, or of all faulty ones.
struct Version {
    package: PathBuf,
    program: PathBuf,
    tests: Vec<String>,
}

impl Version {
    fn build(name: &str, regressions: &[Regression], version: usize) -> Result<Self> {
        let mut source = "#![cfg(test)]\n#![allow(unused, unused_comparisons)]\n".to_owned();
        source.extend(regressions.iter().map(|own| format!("mod {} {{\n{}\n}}\n", own.module, own.versions[version])));
        let scratch = Scratch::new(name, &["logicov"], &source)?;
        let program = scratch.build()?;
        Ok(Self { package: scratch.package, tests: harness::list(&program)?, program })
    }

    /// Runs the test of `regression` whose name has this `ending`, if it has one.
    fn test(&self, regression: &Regression, ending: &str, approves: bool) -> Result<Option<TestStatus>> {
        let prefix = format!("{}::", regression.module);
        let Some(name) = self.tests.iter().find(|name| name.starts_with(&prefix) && name.ends_with(ending)) else {
            return Ok(None);
        };
        let mut command = Command::new(&self.program);
        command.env("CARGO_MANIFEST_DIR", &self.package).env(APPROVE, if approves { "1" } else { "0" });
        Ok(harness::run_as(command, std::slice::from_ref(name), LIMIT)?.tests.pop().map(|(_, status)| status))
    }
}
