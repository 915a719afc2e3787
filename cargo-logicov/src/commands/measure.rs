//! `cargo logicov measure`: runs the user's own tests on an instrumented copy, and reports the `mcdc` level that they reach.

use std::collections::BTreeSet;
use std::process::Stdio;

use anyhow::{Context, Result, bail};

use super::{Reporting, Status};
use crate::cargo::Project;
use crate::cargo::harness::{self, Finished};
use crate::cargo::recording::{NOTHING_ANNOTATED, generated_tests};
use crate::coverage::{self, Kind};
use crate::index::source;
use crate::measure::{Generated, Scope, Session, Workspace};
use crate::terminal;

#[derive(clap::Args)]
pub struct Measure {
    /// Count the rows of the tests that `#[logic_cover]` generates too
    #[arg(long)]
    generated: bool,
    /// Measure only the functions that have `#[logic_cover]`, without their assertions and what leads only to a panic
    #[arg(long)]
    annotated: bool,
    /// Run the tests with cargo-nextest, and the doctests with Cargo
    #[arg(long)]
    nextest: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    targets: Targets,
    /// Arguments for the tests, such as a filter; with `--nextest`, for `cargo nextest run`
    #[arg(last = true, value_name = "ARGUMENTS")]
    arguments: Vec<String>,
}

/// Which tests run.
#[derive(clap::Args)]
#[command(next_help_heading = "Which tests run, as for `cargo test`")]
struct Targets {
    /// The unit tests of the library
    #[arg(long)]
    lib: bool,
    /// Those of all binaries
    #[arg(long)]
    bins: bool,
    /// Those of this binary
    #[arg(long, value_name = "NAME")]
    bin: Vec<String>,
    /// All unit tests and integration tests
    #[arg(long)]
    tests: bool,
    /// This integration test
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// The tests of all examples
    #[arg(long)]
    examples: bool,
    /// Those of every target, but no doctests
    #[arg(long)]
    all_targets: bool,
    /// The doctests
    #[arg(long)]
    doc: bool,
}

impl Targets {
    /// The flags for all but the doctests.
    fn flags(&self) -> Vec<String> {
        let switches = [
            ("lib", self.lib),
            ("bins", self.bins),
            ("tests", self.tests),
            ("examples", self.examples),
            ("all-targets", self.all_targets),
        ];
        let named = [("bin", &self.bin), ("test", &self.test)].into_iter();
        let named = named.flat_map(|(flag, names)| names.iter().map(move |name| format!("--{flag}={name}")));
        switches.iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| format!("--{flag}")).chain(named).collect()
    }
}

impl Measure {
    pub(super) fn run(&self) -> Result<Status> {
        let project = self.reporting.project()?;
        let (packages, scope) = (project.selected()?, if self.annotated { Scope::Annotated } else { Scope::All });
        project.show_libraries();
        let workspace = source::workers()?.install(|| Workspace::read(&packages, scope))?;
        match scope {
            Scope::Annotated if workspace.is_empty() => bail!(NOTHING_ANNOTATED),
            Scope::All if workspace.is_empty() => bail!("the selected packages have no decision outside their tests"),
            _ => {}
        }
        let (mut failures, mut generated) = (Vec::new(), Generated::default());
        if self.generated {
            let Some((_, recording)) = generated_tests(&project)? else { return Ok(Status::BuildFailed) };
            generated = Generated::new(project.root(), &recording.logs);
            let failed = recording.failed.iter().chain(recording.lost.keys());
            failures.extend(
                listed(failed).map(|list| format!("generated tests fail, and their rows are not counted: {list}")),
            );
        }

        let flags = self.targets.flags();
        let flags: Vec<_> = flags.iter().map(String::as_str).collect();
        // Cargo cannot build the doctests without running them, but their library has the same code as its unit tests.
        let built = if self.targets.doc && flags.is_empty() { &["--lib"] } else { &flags[..] };
        let mut session = Session::new(&project, workspace)?;
        if !session.build(built)? {
            session.project.build(built)?;
            return Ok(Status::BuildFailed);
        }
        terminal::progress("Running", "your own tests");
        let has_doctests = packages.iter().flat_map(|package| &package.targets).any(|target| target.doctest);
        if !self.targets.doc || !flags.is_empty() {
            failures.extend(if self.nextest {
                self.nextest(&session.project, &flags)?
            } else {
                test(&session.project, &flags, &self.arguments)?
            });
        }
        if self.targets.doc || self.nextest && has_doctests && flags.is_empty() && self.arguments.is_empty() {
            failures.extend(test(&session.project, &["--doc"], if self.nextest { &[] } else { &self.arguments })?);
        }

        let (recording, warnings) = session.finish(&generated)?;
        let mut report = coverage::assemble(Kind::Measure, &project, &recording);
        report.passed = failures.is_empty();
        report.warnings.extend(warnings.into_iter().chain(failures));
        self.reporting.deliver(&report)
    }

    /// Runs the tests of the `targets` under nextest, which shows their results itself. Returns the warning if any fails.
    fn nextest(&self, project: &Project, targets: &[&str]) -> Result<Option<String>> {
        /// Its exit code for that.
        const TESTS_FAILED: i32 = 100;
        let mut command = project.nextest();
        command.args(["--no-fail-fast", "--no-tests=pass"]).args(targets).args(&self.arguments).stdout(Stdio::null());
        match command.status().context("cannot run Cargo")?.code() {
            Some(0) => Ok(None),
            Some(TESTS_FAILED) => Ok(Some(FAILED.to_owned())),
            _ => {
                bail!(
                    "cannot run the tests under nextest\n\nhelp: see the error above; if nextest is missing, `cargo install cargo-nextest --locked` installs it"
                )
            }
        }
    }
}

const FAILED: &str = "your own tests fail, and the rows that failing tests gave are counted too";

/// Runs the tests of the `targets`. Returns the warning if any fails.
fn test(project: &Project, targets: &[&str], arguments: &[String]) -> Result<Option<String>> {
    let mut command = project.test();
    command.args(targets);
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let finished = harness::run(command, &arguments, &terminal::bar("Testing", None, "{pos} done, {elapsed}"))?;
    if !finished.succeeded && finished.failed.is_empty() {
        anstream::eprintln!("{}", finished.stderr.trim_end());
    }
    terminal::progress(
        "Ran",
        format!("{}, of which {} failed", crate::words::counted(finished.ran.len(), "test"), finished.failed.len()),
    );
    Ok((!finished.succeeded).then(|| failure(&finished)))
}

fn failure(own: &Finished) -> String {
    let end = own.abnormal_end().map(|end| format!("a test process that ended early ({end})"));
    let culprits: Vec<_> = listed(own.failed.iter()).into_iter().chain(end).collect();
    if culprits.is_empty() { FAILED.to_owned() } else { format!("{FAILED}: {}", culprits.join(", ")) }
}

/// The names of some `tests` in order, if there are any.
fn listed<'a>(tests: impl Iterator<Item = &'a String>) -> Option<String> {
    let names: BTreeSet<_> = tests.map(|name| format!("`{name}`")).collect();
    (!names.is_empty()).then(|| Vec::from_iter(names).join(", "))
}
