//! What one attempt at a function came to.

use cargo_logicov::cargo::libtest::TestStatus;
use cargo_metadata::diagnostic::Diagnostic;
use logicov_benches::cargo::diagnostic::is_from_logicov;
use logicov_benches::harness::Tested;

pub enum AttemptEnd {
    /// One of logicov's own errors.
    Refused(Problem),
    /// Any other error, which is a fault in logicov or in a hint.
    Broken(Problem),
    Ran(Tally),
}

pub struct Problem {
    pub headline: String,
    pub details: String,
}

/// The tests of one function, by how they ended.
#[derive(Default)]
pub struct Tally {
    pub tests: usize,
    /// The proof of each test that no input can meet in this build.
    pub infeasible: Vec<String>,
    /// The reason for each waived test.
    pub waived: Vec<String>,
    /// The name and the message of each test that failed or never ended.
    pub missed: Vec<Problem>,
}

impl AttemptEnd {
    pub fn of_error(error: &Diagnostic) -> Self {
        let headline = error.message.lines().next().unwrap_or_default().to_owned();
        let problem = Problem { headline, details: error.rendered.clone().unwrap_or_default() };
        if is_from_logicov(error) { Self::Refused(problem) } else { Self::Broken(problem) }
    }

    pub fn broken(headline: &str, details: &str) -> Self {
        Self::Broken(Problem { headline: headline.to_owned(), details: details.to_owned() })
    }

    pub fn of_run(Tested { tests, output }: Tested) -> Self {
        let mut tally = Tally { tests: tests.len(), ..Tally::default() };
        let mut last_words = output.stderr.clone();
        for (path, status) in tests {
            let name = path.rsplit("::").next().unwrap_or_default();
            let mut miss =
                |why: &str, details| tally.missed.push(Problem { headline: format!("{name}{why}"), details });
            match status {
                TestStatus::Passed => {}
                TestStatus::Ignored(why) if why.starts_with("infeasible") || why.starts_with("cut off") => {
                    tally.infeasible.push(format!("{name}: {why}"))
                }
                TestStatus::Ignored(why) => tally.waived.push(format!("{name}: {why}")),
                TestStatus::Failed(message) if message.contains("not found") => miss("", message),
                TestStatus::Failed(message) => miss(" (failed)", message),
                TestStatus::Unfinished if output.status.is_none() => miss(" (out of time)", String::new()),
                TestStatus::Unfinished => miss(" (crashed)", std::mem::take(&mut last_words)),
            }
        }
        // A test that proves its requirement infeasible passes, and says so.
        let remarks = output.stderr.lines().filter_map(|line| line.strip_prefix("logicov: "));
        tally.infeasible.extend(remarks.filter(|remark| remark.contains(": infeasible")).map(str::to_owned));
        Self::Ran(tally)
    }

    /// Whether every requirement is met, proved infeasible or waived.
    pub fn is_complete(&self) -> bool {
        matches!(self, Self::Ran(tally) if tally.missed.is_empty())
    }
}
