//! Having tests done by a [worker](crate::exec::process), and being that worker.
//!
//! The first test of an attribute starts one worker for all of its tests that this run of the program will get to, and
//! waits for that to end. The others only pick up what they came to.

use std::collections::HashMap;
use std::io::{ErrorKind, Write};
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError};

use logicov_core::record::{Outcome, TestRun};
use logicov_core::wire::Wire;
use logicov_core::{enums, structs};

use super::harness::Harness;
use super::message::result_text;
use crate::exec::process::{self, Care, Child, End, IN_PROCESS, Parent, Role, scout};
use crate::probe::Stop;

/// One test: the indices of its plan, its requirement and its side.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default)]
pub(crate) struct TestId {
    pub plan: usize,
    pub requirement: usize,
    pub side: usize,
}

/// What a test came to.
#[derive(Default)]
pub(super) struct Done {
    /// What is recorded for a report.
    pub run: Option<TestRun>,
    /// What it panics with.
    pub failure: Option<String>,
}

/// What a worker says.
#[expect(clippy::large_enum_variant, reason = "each is sent at once")]
enum Report {
    /// The test in progress has this to say on standard error.
    Remark(String),
    Done(Done),
}

structs! {
    TestId { plan, requirement, side }
    Done { run, failure }
}
enums! { Report { 0 Remark(text), 1 Done(done) } }

/// The tests that a worker has done and that have not been picked up, each with its remarks.
#[derive(Default)]
pub(crate) struct Results(Mutex<HashMap<TestId, (Vec<String>, Done)>>);

/// Writes to the standard error of the test program. Its harness captures only the `print` macros.
pub(super) fn say(text: &str) {
    match process::role() {
        Some(_) => Parent::send(&Report::Remark(text.to_owned())),
        None => _ = std::io::stderr().write_all(text.as_bytes()),
    }
}

/// What `work` gives for the test `own`, which the test harness knows by `name`. It is done in a worker, together with
/// those that `others` lists. If this process is a child, it serves its parent instead, and ends.
pub(super) fn isolated(
    harness: &'static Harness,
    (own, name): (TestId, String),
    others: impl FnOnce() -> Vec<TestId>,
    work: impl Fn(TestId) -> Done + Send + 'static,
) -> Done {
    match process::role() {
        Some(role @ Role::Worker(care)) => Parent::serve(role, move |parent| {
            scout::with_care(care, &name, || {
                for test in parent.receive::<Vec<TestId>>().unwrap_or_default() {
                    Parent::send(&Report::Done(caught(test, &work)));
                }
            });
        }),
        Some(role @ Role::Scout(care)) => {
            Parent::serve(role, move |parent| scout::serve(&harness.function.callee, care, parent))
        }
        None if process::stays_in_process() => return work(own),
        None => {}
    }
    let mut results = harness.results.0.lock().unwrap_or_else(PoisonError::into_inner);
    if !results.contains_key(&own) {
        let others = others().into_iter().filter(|test| *test != own && !results.contains_key(test));
        match delegate(harness, &name, [own].into_iter().chain(others).collect()) {
            Ok(all) => results.extend(all),
            Err(error) if error.kind() == ErrorKind::Unsupported => return work(own),
            Err(error) => {
                let help = format!("set `{IN_PROCESS}=1` to run the function in the process of its tests");
                let message =
                    harness.message("cannot be tested in a child process", 0).finding("error", &error.to_string());
                return failed(own, message.field("help", &help).text);
            }
        }
    }
    // The entry stays, so that no later worker is given the test again.
    let (remarks, done) = results.get_mut(&own).map(std::mem::take).unwrap_or_default();
    remarks.iter().for_each(|remark| say(remark));
    done
}

fn failed(TestId { plan, requirement, side }: TestId, text: String) -> Done {
    let reason = text.lines().next().unwrap_or_default().to_owned();
    let run = TestRun { plan, requirement, side, outcome: Outcome::Failed, reason, ..TestRun::default() };
    Done { run: Some(run), failure: Some(text) }
}

/// What `work` gives, or its panic as the failure.
fn caught(test: TestId, work: &impl Fn(TestId) -> Done) -> Done {
    panic::catch_unwind(AssertUnwindSafe(|| work(test))).unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        failed(test, text.unwrap_or("a panic without a message").to_owned())
    })
}

type Finished = Vec<(TestId, (Vec<String>, Done))>;

/// Has workers do `tests`. One that ends early is followed by one that takes more care.
fn delegate(harness: &Harness, name: &str, tests: Vec<TestId>) -> std::io::Result<Finished> {
    let (mut finished, mut remarks, mut care) = (Finished::new(), Vec::new(), Care::None);
    while finished.len() < tests.len() {
        let mut worker = Child::start(name, Role::Worker(care))?;
        worker.send(&tests[finished.len()..].to_vec());
        while let Some(&test) = tests.get(finished.len()) {
            match worker.receive() {
                Ok(Report::Remark(text)) => remarks.extend(Some(text).filter(|text| !remarks.contains(text))),
                Ok(Report::Done(done)) => finished.push((test, (std::mem::take(&mut remarks), done))),
                Err(end) => {
                    match end {
                        End::Poisoned if care < Care::Unwinding => care = Care::Unwinding,
                        _ if care == Care::None => care = Care::Fatal,
                        end => finished.push((test, (std::mem::take(&mut remarks), lost(harness, test, end)))),
                    }
                    break;
                }
            }
        }
    }
    Ok(finished)
}

/// The failure of a test whose worker has ended although its scout had not.
fn lost(harness: &Harness, test: TestId, end: End) -> Done {
    let what = if let End::Fatal(fate) = end { result_text(&Err(Stop::Fatal(fate))) } else { "exits".to_owned() };
    let found = format!("a call {what}, although the same call returned in another process");
    let help = "logicov calls a function many times, so what it does must depend on its arguments alone";
    failed(test, harness.message("is not deterministic", 0).finding("found", &found).field("help", help).text)
}

/// Whether the test program, with the `arguments` that it was started with, runs the test that has this name. A wrong
/// answer costs only time.
pub(super) fn is_selected(arguments: &[String], name: &str) -> bool {
    const WITH_VALUE: [&str; 6] = ["--test-threads", "--color", "--format", "--logfile", "--shuffle-seed", "-Z"];
    let has = |flag: &str| arguments.iter().any(|argument| argument == flag);
    let is_exact = has("--exact");
    let matches = |filter: &str| if is_exact { name == filter } else { name.contains(filter) };
    let (mut arguments, mut filters) = (arguments.iter(), Vec::new());
    while let Some(argument) = arguments.next() {
        let skipped =
            if argument == "--skip" { arguments.next().map(String::as_str) } else { argument.strip_prefix("--skip=") };
        if skipped.is_some_and(matches) {
            return false;
        } else if WITH_VALUE.contains(&argument.as_str()) {
            arguments.next();
        } else if !argument.starts_with('-') {
            filters.push(argument.as_str());
        }
    }
    !has("--ignored") && (filters.is_empty() || filters.into_iter().any(matches))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_worker_gets_the_tests_that_the_harness_will_run() {
        let selects = |line: &str| {
            super::is_selected(&line.split_whitespace().map(str::to_owned).collect::<Vec<_>>(), "f::racc::a_true")
        };
        assert!(
            ["", "-q --test-threads 1", "other racc", "--exact f::racc::a_true", "--skip agrees"]
                .into_iter()
                .all(selects)
        );
        assert!(!["agrees", "--exact racc", "--skip racc", "f --skip=a_true", "--ignored"].into_iter().any(selects));
    }
}
