//! What one function comes to, once its outcomes are approved.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;
use cargo_logicov::cargo::libtest::TestStatus;
use logicov_benches::harness::{self, Tested};

use crate::add::Function;

/// The kinds of ending, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// Its tests pass while they approve, and again afterwards.
    Green,
    /// The search did not meet a requirement, and nothing else is wrong.
    NotFound,
    Failed,
    LeftOut,
    TakenBack,
    OutOfTime,
    /// The test program died.
    Killed,
}

pub struct Ending {
    pub kind: Kind,
    pub why: String,
}

impl Ending {
    /// Runs those of the `tests` of `program` that belong to `function`.
    pub fn of(function: &Function, tests: &[String], program: &Path, package: &Path, limit: Duration) -> Result<Self> {
        let Some(module) = &function.module else {
            let kind = if function.outcome == "left_out" { Kind::LeftOut } else { Kind::TakenBack };
            let why: Vec<_> = function.reason.iter().chain(&function.next).cloned().collect();
            return Ok(Self { kind, why: why.join("\n") });
        };
        let own: Vec<_> = tests.iter().filter(|name| name.starts_with(&format!("{module}::"))).cloned().collect();
        if own.is_empty() {
            return Ok(Self { kind: Kind::TakenBack, why: format!("the library has no tests in {module}") });
        }
        let run = |approve: &str| {
            let mut command = Command::new(program);
            command.current_dir(package).env("CARGO_MANIFEST_DIR", package).env("LOGICOV_APPROVE", approve);
            harness::run_as(command, &own, limit).map(Self::of_run)
        };
        let approved = run("1")?;
        if approved.kind == Kind::Green { run("0") } else { Ok(approved) }
    }

    fn of_run(Tested { tests, output }: Tested) -> Self {
        let total = tests.len();
        let fault = |(name, status): (String, TestStatus)| match status {
            TestStatus::Passed | TestStatus::Ignored(_) => None,
            TestStatus::Failed(text) if text.contains("not found") => Some((Kind::NotFound, name, text)),
            TestStatus::Failed(text) => Some((Kind::Failed, name, text)),
            TestStatus::Unfinished if output.status.is_none() => Some((Kind::OutOfTime, name, String::new())),
            TestStatus::Unfinished => Some((Kind::Killed, name, output.stderr.clone())),
        };
        let mut faults: Vec<_> = tests.into_iter().filter_map(fault).collect();
        faults.sort_by_key(|(kind, ..)| std::cmp::Reverse(*kind));
        let Some((kind, _, text)) = faults.first() else { return Self { kind: Kind::Green, why: String::new() } };
        let names: Vec<_> = faults.iter().filter_map(|(_, name, _)| name.rsplit("::").next()).collect();
        Self { kind: *kind, why: format!("{} of {total} tests: {}\n{text}", names.len(), names.join(", ")) }
    }
}
