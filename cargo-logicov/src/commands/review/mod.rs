//! `cargo logicov review`: shows the rows that wait for approval, and writes those that are accepted.

mod pending;
mod prompt;

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use logicov_core::record::Outcome;
use logicov_core::table;

use super::Status;
use crate::cargo::recording::{NOTHING_ANNOTATED, Recording, generated_tests};
use crate::cargo::{Project, Selection, names};
use crate::coverage::{self, Kind, Test, relative};
use crate::terminal;
use crate::words::counted;

#[derive(clap::Args)]
pub struct Review {
    /// Accept every change without asking
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Review {
    pub(super) fn run(self) -> Result<Status> {
        let project = Project::open(&self.selection)?;
        let Some((_, recording)) = generated_tests(&project)? else { return Ok(Status::BuildFailed) };
        if recording.logs.is_empty() && recording.lost.is_empty() {
            bail!(NOTHING_ANNOTATED);
        }
        let tables = pending::tables(&recording.logs);
        let (mut remaining, mut has_quit, mut has_erred) = (0, false, false);
        for (path, pending) in &tables {
            let shown = relative(project.root(), Path::new(path));
            let mut accepted = Vec::new();
            if !has_quit {
                // As an `io::Error`, a closed pipe would pass for a finished review.
                (accepted, has_quit) =
                    prompt::choose(pending, &shown, self.accept).map_err(|error| anyhow!("cannot ask: {error}"))?;
            }
            remaining += pending.changes.len() - accepted.len();
            if !accepted.is_empty() {
                let count = counted(accepted.len(), "change");
                match table::apply(Path::new(path), &pending.suite.function, &accepted) {
                    Ok(()) => terminal::progress("Approved", format!("{count} in {shown}")),
                    Err(error) => {
                        terminal::error(error);
                        has_erred = true;
                    }
                }
            }
        }
        let has_failures = other_failures(&project, &recording);
        if remaining > 0 {
            terminal::warn(format!("not approved: {}", counted(remaining, "change")));
        } else if tables.is_empty() {
            terminal::progress("Finished", "no rows wait for approval");
        }
        Ok(if has_erred {
            Status::Error
        } else if remaining > 0 {
            Status::Pending
        } else if has_failures {
            Status::TestsFailed
        } else {
            Status::Success
        })
    }
}

/// Says which failures no approval mends, such as those of a damaged table, and whether there are any.
fn other_failures(project: &Project, recording: &Recording) -> bool {
    let proposing = recording.logs.iter().filter(|log| pending::proposals(log).next().is_some());
    let waiting: Vec<_> = proposing.map(|log| (&log.origin.module, names::all(&log.origin))).collect();
    let report = coverage::assemble(Kind::Report, project, recording);
    report.warnings.iter().for_each(terminal::error);
    let mut has_failures = !report.warnings.is_empty();
    for function in &report.functions {
        let waits = |test: &Test| {
            waiting
                .iter()
                .any(|(module, names)| **module == function.module && names.values().any(|name| *name == test.name))
        };
        let is_mended =
            |test: &Test| test.outcome == Outcome::Failed && waits(test) && !recording.lost.contains_key(&test.name);
        let failed: Vec<&Test> = function.tests().filter(|test| !test.passed && !is_mended(test)).collect();
        if let Some(first) = failed.first() {
            let (count, reason) = (counted(failed.len(), "failing test"), first.reason.as_deref().unwrap_or_default());
            terminal::error(format!(
                "`{}` has {count} that approving cannot mend; `cargo logicov report` shows each\n  {}: {}",
                function.name,
                first.name,
                reason.replace('\n', "\n  ")
            ));
            has_failures = true;
        }
    }
    has_failures
}
