//! `cargo logicov review`: shows the rows that wait for approval, and writes those that are accepted.

use std::collections::BTreeMap;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::Path;

use anstyle::AnsiColor;
use anyhow::{Result, anyhow, bail};
use logicov_core::record::{Event, Log};
use logicov_core::suite::Suite;
use logicov_core::table::{self, Change};

use crate::cargo::{Project, Selection};
use crate::coverage::{self, Kind, Outcome, Test, relative};
use crate::run::{self, NOTHING_ANNOTATED, Recording, names};
use crate::status::Status;
use crate::terminal::{self, BOLD};
use crate::words::counted;

#[derive(clap::Args)]
pub struct Review {
    /// Accept every change without asking
    #[arg(long)]
    accept: bool,
    #[command(flatten)]
    selection: Selection,
}

/// The changes that one table waits for.
struct Pending<'a> {
    suite: &'a Suite,
    file: &'a str,
    changes: Vec<&'a Change>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Answer {
    Accept,
    Reject,
    /// This change, and the rest of its function's.
    AcceptAll,
    RejectAll,
    Quit,
}

impl Review {
    pub fn run(self) -> Result<Status> {
        let project = Project::open(&self.selection)?;
        let Some((_, recording)) = run::generated_tests(&project)? else { return Ok(Status::BuildFailed) };
        if recording.logs.is_empty() && recording.lost.is_empty() {
            bail!(NOTHING_ANNOTATED);
        }
        let tables = pending(&recording.logs);
        let (mut remaining, mut has_quit, mut has_erred) = (0, false, false);
        for (path, pending) in &tables {
            let shown = relative(project.root(), Path::new(path));
            let mut accepted = Vec::new();
            if !has_quit {
                // Not an `io::Error` any more: a closed pipe must not pass for a finished review.
                (accepted, has_quit) = self.choose(pending, &shown).map_err(|error| anyhow!("cannot ask: {error}"))?;
            }
            remaining += pending.changes.len() - accepted.len();
            if !accepted.is_empty() {
                match table::apply(Path::new(path), &pending.suite.function, &accepted) {
                    Ok(()) => {
                        terminal::progress("Approved", format!("{} in {shown}", counted(accepted.len(), "change")))
                    }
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
        let statuses =
            [(has_erred, Status::Error), (remaining > 0, Status::Pending), (has_failures, Status::TestsFailed)];
        Ok(statuses.into_iter().find(|(applies, _)| *applies).map_or(Status::Success, |(_, status)| status))
    }

    /// The changes that the user accepts, and whether they want to stop there.
    fn choose(&self, pending: &Pending, table: &str) -> io::Result<(Vec<Change>, bool)> {
        let Pending { suite, file, changes } = pending;
        let out = &mut anstream::stdout();
        writeln!(out, "\n{BOLD}{}{BOLD:#}  {file}:{}", suite.function, suite.line)?;
        writeln!(out, "{} to {table}:", counted(changes.len(), "change"))?;
        // All are shown first, since one answer can accept them all.
        for (index, change) in changes.iter().enumerate() {
            show(out, &format!("{:4}", index + 1), change)?;
        }
        let (mut accepted, mut answer) = (Vec::new(), if self.accept { Answer::AcceptAll } else { Answer::Reject });
        for (index, &change) in changes.iter().enumerate() {
            if matches!(answer, Answer::Accept | Answer::Reject) {
                writeln!(out)?;
                show(out, &format!("{} of {}", index + 1, changes.len()), change)?;
                answer = ask(out)?;
            }
            if matches!(answer, Answer::Accept | Answer::AcceptAll) {
                accepted.push(change.clone());
            }
        }
        Ok((accepted, answer == Answer::Quit))
    }
}

/// By the path of the table. Each process proposes the same changes, and they count once.
fn pending(logs: &[Log]) -> BTreeMap<&str, Pending<'_>> {
    let mut proposals = Vec::new();
    for Log { origin, events } in logs {
        proposals.extend(events.iter().filter_map(|event| match event {
            Event::Pending(proposal) if !proposal.changes.is_empty() => Some((origin, proposal)),
            _ => None,
        }));
    }
    proposals.sort_by_key(|(origin, _)| (origin.suite.table.map(|table| table.number), &origin.module));
    let mut tables = BTreeMap::new();
    for (origin, proposal) in proposals {
        let empty = Pending { suite: &origin.suite, file: &origin.file, changes: Vec::new() };
        let changes = &mut tables.entry(proposal.path.as_str()).or_insert(empty).changes;
        for change in &proposal.changes {
            if !changes.iter().any(|known| (&known.old, &known.new) == (&change.old, &change.new)) {
                changes.push(change);
            }
        }
    }
    tables
}

fn show(out: &mut dyn Write, label: &str, change: &Change) -> io::Result<()> {
    for (index, line) in change.to_string().lines().enumerate() {
        let style = if line.starts_with('-') { AnsiColor::Red } else { AnsiColor::Green }.on_default();
        writeln!(out, "{:width$}  {style}{line}{style:#}", if index == 0 { label } else { "" }, width = label.len())?;
    }
    Ok(())
}

/// Asks until there is an answer. The end of the input accepts nothing further.
fn ask(out: &mut dyn Write) -> io::Result<Answer> {
    loop {
        write!(out, "{BOLD}Accept?{BOLD:#} [y]es, [n]o, [a]ll the rest of this function, [s]kip that rest, [q]uit: ")?;
        out.flush()?;
        let mut line = Vec::new();
        let is_at_end = io::stdin().lock().read_until(b'\n', &mut line)? == 0;
        let word = String::from_utf8_lossy(&line).trim().to_lowercase();
        // A terminal has echoed it.
        if is_at_end || !io::stdin().is_terminal() {
            writeln!(out, "{word}")?;
        }
        return Ok(match word.as_str() {
            _ if is_at_end => Answer::Quit,
            "y" | "yes" => Answer::Accept,
            "n" | "no" => Answer::Reject,
            "a" | "all" => Answer::AcceptAll,
            "s" | "skip" => Answer::RejectAll,
            "q" | "quit" => Answer::Quit,
            _ => continue,
        });
    }
}

/// Says which failures no approval mends, such as those of a damaged table, and whether there are any.
fn other_failures(project: &Project, recording: &Recording) -> bool {
    let proposes =
        |log: &&Log| log.events.iter().any(|event| matches!(event, Event::Pending(own) if !own.changes.is_empty()));
    let waiting: Vec<_> =
        recording.logs.iter().filter(proposes).map(|log| (&log.origin.module, names::all(&log.origin))).collect();
    let report = coverage::assemble(Kind::Report, project, recording);
    report.warnings.iter().for_each(terminal::error);
    let mut any = !report.warnings.is_empty();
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
            any = true;
        }
    }
    any
}
