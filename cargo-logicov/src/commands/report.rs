//! `cargo logicov report`: runs the generated tests, and says what they cover.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use cargo_metadata::Package;

use super::{Reporting, Status};
use crate::cargo::Project;
use crate::cargo::recording::{Recording, generated_tests};
use crate::coverage::{self, Kind, relative};

pub(super) fn run(options: &Reporting) -> Result<Status> {
    let project = Project::open(&options.selection)?;
    let Some((built, recording)) = generated_tests(&project)? else { return Ok(Status::BuildFailed) };
    let mut report = coverage::assemble(Kind::Report, &project, &recording);
    report.warnings.extend(built.packages.iter().flat_map(|package| unused_tables(&project, package, &recording)));
    options.deliver(&report)
}

/// A warning for each table that no test has replayed, and that may contradict the code unnoticed.
fn unused_tables(project: &Project, package: &Package, recording: &Recording) -> Vec<String> {
    let origins =
        recording.logs.iter().map(|log| &log.origin).filter(|own| project.package(&own.package) == Some(package));
    let root = package.manifest_path.as_std_path().with_file_name("");
    let used: Vec<_> = origins.filter_map(|origin| Some(root.join(origin.table.as_ref()?))).collect();
    let files = std::fs::read_dir(root.join("logicov")).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_table = |path: &PathBuf| path.extension().is_some_and(|end| end == "toml") && !path.ends_with("Cargo.toml");
    let unused: BTreeSet<_> = files.filter(|path| is_table(path) && !used.contains(path)).collect();
    let warning = |path: PathBuf| {
        let path = relative(project.root(), &path);
        format!("no test of this build replays {path}; rename it if its function has moved, or else delete it")
    };
    unused.into_iter().map(warning).collect()
}
