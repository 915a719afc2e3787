//! Running the tests of one crate in each way, and taking the processor time of that.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_logicov::cargo::libtest::{self, TestStatus};
use logicov_benches::cargo;
use logicov_benches::published::Files;
use serde_json::Value;
use wait4::Wait4;

/// How the tests have ended.
#[derive(Debug, Default, PartialEq)]
pub struct Results {
    pub ran: usize,
    failed: BTreeSet<String>,
    /// Whether every test program has ended well, among them those with a harness of their own.
    passed: bool,
}

/// What a command did.
struct Timed {
    /// In seconds, of user and system together, with its children.
    time: f64,
    succeeded: bool,
    stdout: String,
    stderr: String,
}

/// A crate, which is written anew into its folder for each run.
pub struct Copy {
    pub files: Files,
    pub folder: PathBuf,
}

impl Copy {
    pub fn plain(&self) -> Result<(f64, Results)> {
        let run = self.cold("plain", cargo::cargo(&self.folder).args(["test", "--no-fail-fast"]))?;
        let mut results = Results { passed: run.succeeded, ..Results::default() };
        for (name, status) in run.stdout.lines().filter_map(libtest::result) {
            results.ran += usize::from(!matches!(status, TestStatus::Ignored(_)));
            results.failed.extend(matches!(status, TestStatus::Failed(_)).then(|| name.to_owned()));
        }
        ensure!(results.ran > 0, "its tests do not build: {}", last_line(&run.stderr));
        Ok((run.time, results))
    }

    /// Also returns the report.
    pub fn logicov(&self, program: &Path) -> Result<(f64, Results, Value)> {
        let path = PathBuf::from(format!("{}.json", self.folder.display()));
        _ = fs::remove_file(&path);
        let run = self.cold("logicov", Command::new(program).args(["logicov", "measure", "--json"]).arg(&path))?;
        let report: Value =
            serde_json::from_slice(&fs::read(path).with_context(|| last_line(&run.stderr).to_owned())?)?;
        let ran = run.stderr.lines().find_map(|line| line.trim().strip_prefix("Ran ")?.split(' ').next());
        let ran = ran.context("logicov does not say how many tests ran")?.replace(',', "").parse()?;
        let warnings = report["warnings"].as_array().into_iter().flatten().filter_map(Value::as_str);
        let failures = warnings.filter(|warning| warning.starts_with("your own tests fail"));
        let failed = failures.flat_map(|warning| warning.split('`').skip(1).step_by(2)).map(str::to_owned).collect();
        Ok((run.time, Results { ran, failed, passed: report["passed"] == true }, report))
    }

    /// Also returns its LCOV file, whose export is not timed.
    pub fn supercov(&self, program: &Path) -> Result<(f64, String)> {
        let run = self.cold("supercov", Command::new(program).args(["--", "cargo", "test", "--no-fail-fast"]))?;
        let export =
            self.timed("lcov", Command::new(program).args(["runs", "latest", "report", "--format", "lcov"]))?;
        ensure!(export.succeeded, "supercov has no result: {}", last_line(&run.stderr));
        Ok((run.time, export.stdout))
    }

    /// Runs `command` with the dependencies downloaded, and nothing built.
    fn cold(&self, name: &str, command: &mut Command) -> Result<Timed> {
        self.files.write(&self.folder)?;
        let fetch = self.timed("fetch", cargo::cargo(&self.folder).arg("fetch"))?;
        ensure!(fetch.succeeded, "cannot get its dependencies: {}", last_line(&fetch.stderr));
        self.timed(name, command.env_remove("CARGO_TARGET_DIR"))
    }

    /// Runs `command` in the folder. What it prints stays beside that, in two files with this `name`.
    fn timed(&self, name: &str, command: &mut Command) -> Result<Timed> {
        let [stdout, stderr] = ["out", "err"].map(|stream| format!("{}.{name}.{stream}", self.folder.display()));
        command.current_dir(&self.folder).stdin(Stdio::null());
        let ended = command.stdout(File::create(&stdout)?).stderr(File::create(&stderr)?).spawn()?.wait4()?;
        let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Timed {
            time: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
            succeeded: ended.status.success(),
            stdout: read(stdout)?,
            stderr: read(stderr)?,
        })
    }
}

fn last_line(text: &str) -> &str {
    text.trim_end().lines().last().unwrap_or_default()
}
