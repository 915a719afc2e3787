//! Running the generated tests, and collecting what they record.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use logicov_core::record::{self, Event, Log};
use tempfile::TempDir;

use super::{Built, Call, Features, Project, harness, names};
use crate::terminal;
use crate::words::counted;

/// How many bytes of test names go on one command line.
const COMMAND_LINE: usize = if cfg!(windows) { 24_000 } else { 100_000 };

pub const NOTHING_ANNOTATED: &str = "\
the selected packages have no tests from `#[logic_cover]`

help: `cargo logicov scan` lists functions, and the attribute to paste
help: if they are in another package or behind a feature, add `--workspace` or `--features`";

/// All that a run of generated tests leaves behind.
#[derive(Default)]
pub struct Recording {
    pub logs: Vec<Log>,
    /// The tests that the harness saw fail.
    pub failed: BTreeSet<String>,
    /// The tests that recorded nothing although they ran alone, each with why.
    pub lost: BTreeMap<String, String>,
    pub features: Features,
}

/// Builds and runs the generated tests. If the code does not compile, Cargo has said why, and the result is `None`.
pub fn generated_tests(project: &Project) -> Result<Option<(Built<'_>, Recording)>> {
    let Some(built) = project.build(&["--tests"])? else { return Ok(None) };
    let recording = Recorder::new(project)?.run(&built)?;
    Ok(Some((built, recording)))
}

/// The folder that the tests record in, which lasts as long as this does.
struct Recorder<'a> {
    project: &'a Project,
    folder: TempDir,
}

impl<'a> Recorder<'a> {
    fn new(project: &'a Project) -> Result<Self> {
        let folder = TempDir::with_prefix("logicov-").context("cannot create a temporary folder")?;
        Ok(Self { project, folder })
    }

    /// Runs the generated tests, ignored or not.
    fn run(&self, built: &Built) -> Result<Recording> {
        let mut lists = Vec::new();
        for call in &built.calls {
            let mut listed = BTreeMap::new();
            for name in harness::list(call.command(self.project))?.into_iter().filter(|name| names::is_generated(name))
            {
                *listed.entry(name).or_default() += 1;
            }
            lists.push(listed);
        }
        let total = lists.iter().flat_map(BTreeMap::values).sum();
        if total > 0 {
            terminal::progress("Running", counted(total, "generated test"));
        }
        let bar = &terminal::bar("Testing", Some(total), "[{bar:25}] {pos}/{len} {elapsed}");
        let mut recording = Recording { features: built.features.clone(), ..Recording::default() };
        for (call, listed) in built.calls.iter().zip(&lists) {
            let mut batches = Batches { recorder: self, call, listed, bar, recording: &mut recording };
            batches.run(&listed.keys().map(String::as_str).collect::<Vec<_>>())?;
        }
        Ok(Recording { logs: self.logs()?, ..recording })
    }

    fn logs(&self) -> Result<Vec<Log>> {
        record::read(self.folder.path()).context("cannot read what the tests recorded")
    }
}

/// The running of the listed tests, in as many calls of `cargo test` as that takes.
struct Batches<'a> {
    recorder: &'a Recorder<'a>,
    call: &'a Call,
    /// How many binaries have a test of each name.
    listed: &'a BTreeMap<String, usize>,
    bar: &'a ProgressBar,
    recording: &'a mut Recording,
}

impl Batches<'_> {
    /// Runs the tests with these names. One that aborts takes the rest of its process with it, so the tests that left
    /// no record run again, in halves, until each has left one or has run alone.
    fn run(&mut self, names: &[&str]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        } else if names.len() > 1 && names.iter().map(|name| name.len() + 1).sum::<usize>() > COMMAND_LINE {
            return self.halves(names);
        }
        let mut command = self.call.command(self.recorder.project);
        command.env(record::VARIABLE, self.recorder.folder.path());
        let before = self.recorded()?;
        let finished = harness::run(command, &[&["--include-ignored", "--exact"], names].concat(), self.bar)?;
        let after = self.recorded()?;
        let count = |counts: &BTreeMap<String, usize>, name: &str| counts.get(name).copied().unwrap_or(0);
        let mut lost = names.to_vec();
        lost.retain(|name| count(&after, name) < count(&before, name) + self.listed[*name]);
        self.recording.failed.extend(finished.failed.iter().cloned());
        // A process that calls `exit(0)` ends early too, and Cargo says nothing of it.
        let is_cut_short = finished.ran.len() < names.iter().map(|name| self.listed[*name]).sum();
        let reason = match finished.abnormal_end() {
            None if !finished.succeeded && !finished.stderr.contains("error: test failed") => {
                bail!("cannot run the tests:\n{}", finished.stderr.trim_end())
            }
            end if names.len() > 1 && (end.is_some() || is_cut_short) => return self.halves(&lost),
            Some(end) => format!("the test process aborted before this test left a record ({end})"),
            None => "the test ended without leaving a record".to_owned(),
        };
        self.recording.lost.extend(lost.into_iter().map(|name| (name.to_owned(), reason.clone())));
        Ok(())
    }

    fn halves(&mut self, names: &[&str]) -> Result<()> {
        let (first, second) = names.split_at(names.len() / 2);
        self.run(first).and_then(|()| self.run(second))
    }

    /// In how many processes each test has left a record so far.
    fn recorded(&self) -> Result<BTreeMap<String, usize>> {
        let mut counts = BTreeMap::new();
        for Log { origin, events } in self.recorder.logs()? {
            let paths = names::all(&origin);
            let name = |event: &Event| match event {
                Event::Test(run) => paths.get(&(run.plan, run.requirement, run.side)).cloned(),
                _ => None,
            };
            for name in events.iter().filter_map(name).collect::<BTreeSet<_>>() {
                *counts.entry(name).or_default() += 1;
            }
        }
        Ok(counts)
    }
}
