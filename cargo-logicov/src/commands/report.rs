//! `cargo logicov report`: runs the generated tests, and says what they cover.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Package;
use logicov_core::record::Log;
use logicov_core::table;

use super::{Reporting, Status};
use crate::cargo::Project;
use crate::cargo::recording::{Recording, generated_tests};
use crate::coverage::{self, Kind};
use crate::paths::relative;

pub(super) fn run(options: &Reporting) -> Result<Status> {
    let project = options.project()?;
    let Some((built, recording)) = generated_tests(&project)? else { return Ok(Status::BuildFailed) };
    let mut report = coverage::assemble(Kind::Report, &project, &recording);
    report.warnings.extend(built.packages.iter().flat_map(|package| unused_tables(&project, package, &recording)));
    coverage::unannotated(&mut report, &built.packages)?;
    options.deliver(&report)
}

/// A warning for each table that no test has replayed, and that may contradict the code unnoticed.
fn unused_tables(project: &Project, package: &Package, recording: &Recording) -> Vec<String> {
    let logs: Vec<_> =
        recording.logs.iter().filter(|log| project.member(&log.origin.package) == Some(package)).collect();
    let root = package.manifest_path.as_std_path().with_file_name("");
    let used: Vec<_> = logs.iter().filter_map(|log| Some(root.join(log.origin.table.as_ref()?))).collect();
    let files = std::fs::read_dir(root.join("logicov")).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_table = |path: &PathBuf| path.extension().is_some_and(|end| end == "toml") && !path.ends_with("Cargo.toml");
    let unused: BTreeSet<_> = files.filter(|path| is_table(path) && !used.contains(path)).collect();
    let shown = |path: &Path| PathBuf::from(relative(project.root(), path));
    let warning = |path: PathBuf| {
        let offer = |log: &&Log| {
            let proposal = log.proposal().filter(|proposal| proposal.orphans.contains(&path))?;
            let command = table::move_command(&shown(&path), &shown(&proposal.location.path));
            Some(format!(
                "\n  if its function is now `{}`, run this in the workspace's root: {command}",
                log.origin.suite.function
            ))
        };
        let offers: String = logs.iter().filter_map(offer).collect::<BTreeSet<_>>().into_iter().collect();
        let advice = "delete it if its function is gone or has an oracle now, and is not just behind a feature or in another target";
        format!("no test of this build replays {}; {advice}{offers}", shown(&path).display())
    };
    unused.into_iter().map(warning).collect()
}
