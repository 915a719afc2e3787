//! Running a test program, and reading what the standard harness prints.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::process;

/// How one test ended.
#[derive(Debug, PartialEq)]
pub enum Status {
    /// It passed.
    Passed,
    /// It was ignored, for this reason.
    Ignored(String),
    /// It failed, and printed this.
    Failed(String),
    /// The program crashed or ran out of time first.
    Unfinished,
}

/// One run of a test program.
pub struct Run {
    /// Each test that was asked for.
    pub tests: Vec<(String, Status)>,
    /// The program's own output.
    pub output: process::Output,
}

/// The names of the tests in `program`.
pub fn list(program: &Path) -> Result<Vec<String>> {
    let output = process::run(Command::new(program).args(["--list", "--format=terse"]), Duration::from_secs(60))?;
    ensure!(output.succeeded(), "cannot list the tests of {}:\n{}", program.display(), output.stderr);
    Ok(output.stdout.lines().filter_map(|line| line.strip_suffix(": test")).map(str::to_owned).collect())
}

/// Runs the tests with exactly these names, one after another in one process, for at most `limit`.
pub fn run(program: &Path, names: &[String], limit: Duration) -> Result<Run> {
    ensure!(!names.is_empty(), "no tests were named, which the harness takes to mean all");
    let mut command = Command::new(program);
    command.args(["--exact", "--test-threads=1", "--color=never"]).args(names).env("RUST_BACKTRACE", "0");
    let output = process::run(&mut command, limit)?;
    Ok(Run { tests: names.iter().map(|name| (name.clone(), status(&output.stdout, name))).collect(), output })
}

fn status(stdout: &str, name: &str) -> Status {
    let after = |marker: String| stdout.split_once(&marker).map_or("", |(_, rest)| rest);
    match after(format!("test {name} ... ")).lines().next().unwrap_or_default() {
        "ok" => Status::Passed,
        "FAILED" => {
            let lines = after(format!("---- {name} stdout ----\n")).lines();
            let own = lines.take_while(|line| !line.starts_with("---- ") && *line != "failures:");
            let text: Vec<_> =
                own.filter(|line| !line.starts_with("thread '") && !line.starts_with("note: ")).collect();
            Status::Failed(text.join("\n").trim().to_owned())
        }
        other => match other.strip_prefix("ignored") {
            Some(reason) => Status::Ignored(reason.trim_start_matches(", ").to_owned()),
            None => Status::Unfinished,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_each_status() {
        let stdout = "test a ... ok\ntest b ... ignored, why\ntest c ... FAILED\ntest d ... \n\
                      failures:\n\n---- c stdout ----\n\nthread 'c' panicked at x:\nboom\n\nfailures:\n    c\n";
        let expected =
            [Status::Passed, Status::Ignored("why".into()), Status::Failed("boom".into()), Status::Unfinished];
        assert_eq!(["a", "b", "c", "d"].map(|name| status(stdout, name)), expected);
    }
}
