//! `cargo logicov review`: shows the rows that wait for approval, and writes those that are accepted.

mod pending;
mod prompt;

use anyhow::{Result, anyhow, bail};
use logicov_core::record::{Outcome, Proposal};
use logicov_core::table::{self, Change, ChangeKind};

use self::pending::Pending;
use super::Status;
use crate::cargo::recording::{NOTHING_ANNOTATED, Recording, generated_tests};
use crate::cargo::{Project, Selection, names};
use crate::coverage::{self, Kind, Test};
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
        let mut tables = pending::tables(project.root(), &recording.logs);
        // As an `io::Error`, a closed pipe would pass for a finished review.
        prompt::choose(&mut tables, self.accept).map_err(|error| anyhow!("cannot ask: {error}"))?;
        // A table that starts from another's file must read that before it changes.
        tables.sort_by_key(|table| table.location.former.is_none());
        let written: Vec<_> = tables.iter().filter(|table| self.write(table)).collect();
        let has_erred = written.len() < tables.len();
        let has_failures = other_failures(&project, &recording);
        let is_pending = sum_up(&written, has_erred || has_failures);
        Ok(if has_erred {
            Status::Error
        } else if is_pending {
            Status::Pending
        } else if has_failures {
            Status::TestsFailed
        } else {
            Status::Success
        })
    }

    /// Writes what is accepted of `table`. Says whether that has gone well.
    fn write(&self, table: &Pending) -> bool {
        let accepted: Vec<_> = table.judged(true).cloned().collect();
        let what = match accepted.len() {
            0 if self.accept && table.changes.is_empty() => "the name of the function".to_owned(),
            0 => return true,
            count => counted(count, "change"),
        };
        let written = table.location.apply(&table.origin.suite.function, &accepted);
        written
            .map(|()| terminal::progress("Approved", format!("{what} in {}", table.name)))
            .map_err(terminal::error)
            .is_ok()
    }
}

/// Says what is left of the changes to `tables`, and last of all which outcomes have changed. Says whether a test still waits.
fn sum_up(tables: &[&Pending], has_erred: bool) -> bool {
    let (needed, optional): (Vec<_>, Vec<_>) =
        tables.iter().flat_map(|table| table.judged(false)).partition(|change| change.kind.is_needed());
    let listed = |changes: Vec<&Change>| {
        table::by_kind(changes).iter().map(|(kind, own)| kind.heading(own.len())).collect::<Vec<_>>().join(", ")
    };
    let is_pending = !needed.is_empty();
    match (is_pending, optional.is_empty()) {
        (true, _) => terminal::warn(format!("not approved: {}", listed(needed))),
        _ if has_erred => {}
        (false, true) => terminal::progress("Finished", "no rows wait for approval"),
        (false, false) => {
            terminal::progress("Finished", format!("no test waits for what is left: {}", listed(optional)))
        }
    }
    for kind in [ChangeKind::Dropped, ChangeKind::Outcome] {
        let count = |table: &&Pending| table.judged(true).filter(|change| change.kind == kind).count();
        let names: Vec<_> =
            tables.iter().filter(|table| count(table) > 0).map(|table| &*table.origin.suite.function).collect();
        if !names.is_empty() {
            terminal::warn(format!(
                "accepted {}, in `{}`",
                kind.heading(tables.iter().map(count).sum()),
                names.join("`, `")
            ));
        }
    }
    is_pending
}

/// Says which failures no approval mends, such as those of a damaged table, and whether there are any.
fn other_failures(project: &Project, recording: &Recording) -> bool {
    let is_needed = |proposal: &Proposal| proposal.changes.iter().any(|change| change.kind.is_needed());
    let proposing = recording.logs.iter().filter(|log| log.proposal().is_some_and(is_needed));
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
