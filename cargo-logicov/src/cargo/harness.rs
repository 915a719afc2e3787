//! One call of `cargo test`: listing its tests, or running them behind a progress bar.

use std::io::{BufRead, BufReader};
use std::process::{Command, Output, Stdio};

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;

use super::libtest::{self, TestStatus};

/// How one call of `cargo test` went.
#[derive(Default)]
pub struct Finished {
    pub succeeded: bool,
    /// The tests that ran, whether they passed or not.
    pub ran: Vec<String>,
    pub failed: Vec<String>,
    pub stderr: String,
}

impl Finished {
    /// How a test process ended that did not get to the end of its tests: `signal: 6, SIGABRT: ..`.
    pub fn abnormal_end(&self) -> Option<&str> {
        let line = self.stderr.lines().rfind(|line| line.contains("process didn't exit successfully"))?;
        line.rsplit_once("` (")?.1.strip_suffix(')')
    }
}

/// The name of each test that `cargo_test` would run, ignored ones too, once per binary that has it.
pub fn list(mut cargo_test: Command) -> Result<Vec<String>> {
    let output = cargo_test.args(["--color=never", "--", "--list"]).output().context("cannot run Cargo")?;
    if !output.status.success() {
        bail!("cannot list the tests:\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
    }
    Ok(libtest::listed(&String::from_utf8_lossy(&output.stdout)))
}

/// Runs `cargo_test`, with `arguments` for the harness.
pub fn run(mut cargo_test: Command, arguments: &[&str], bar: &ProgressBar) -> Result<Finished> {
    // A quiet Cargo makes the harness print dots instead of names.
    cargo_test.env("CARGO_TERM_QUIET", "false").args(["--no-fail-fast", "--color=never", "--"]).args(arguments);
    let mut child = cargo_test.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().context("cannot run Cargo")?;
    let stdout = child.stdout.take().expect("it is piped");
    // Standard error is read meanwhile, since a full pipe would stop the tests.
    let waiting = std::thread::spawn(move || child.wait_with_output());
    let mut finished = Finished::default();
    for line in BufReader::new(stdout).split(b'\n') {
        let line = line?;
        let line = String::from_utf8_lossy(&line);
        let Some((name, status)) = libtest::result(&line) else { continue };
        match status {
            TestStatus::Ignored(_) => continue,
            TestStatus::Failed(_) => finished.failed.push(name.to_owned()),
            TestStatus::Passed | TestStatus::Unfinished => {}
        }
        finished.ran.push(name.to_owned());
        bar.set_message(name.to_owned());
        bar.inc(1);
    }
    let Output { status, stderr, .. } = waiting.join().expect("waiting does not panic")?;
    Ok(Finished { succeeded: status.success(), stderr: String::from_utf8_lossy(&stderr).into_owned(), ..finished })
}
