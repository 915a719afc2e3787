//! `cargo logicov measure`: runs the user's own tests on instrumented functions, and reports the
//! `mcdc` level that they reach.
//!
//! Their calls are recorded first. Then each function's `measure` test reads those records, and
//! records what each requirement comes to, as generated tests do for `report`.

mod hidden;

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::Result;
use logicov_core::record::{Event, Log, Origin};

use super::{Reporting, Status};
use crate::cargo::harness::{self, Finished};
use crate::cargo::recording::{Recorder, Recording};
use crate::cargo::{Project, names};
use crate::coverage::{self, Kind, relative};
use crate::terminal;

pub(super) fn run(options: &Reporting) -> Result<Status> {
    let project = Project::open(&options.selection)?.instrumented();
    let Some(built) = project.build(&[])? else { return Ok(Status::BuildFailed) };
    let recorder = Recorder::new(&project)?;
    let own = own_tests(&recorder)?;
    let mut recording = recorder.run(&built, names::is_measure, "measurement")?;
    // Dependencies are instrumented too, and nobody has asked about them.
    recording.logs.retain(|log| project.member(&log.origin.package).is_some_and(|own| built.packages.contains(&own)));
    let unseen = take_unseen(&project, &mut recording);
    let mut report = coverage::assemble(Kind::Measure, &project, &recording);
    report.warnings.extend(unseen);
    report.warnings.extend(hidden::warnings(&project, &report.functions, &own.ran));
    if !own.succeeded {
        report.passed = false;
        report.warnings.push(failure(&own));
    }
    options.deliver(&report)
}

fn own_tests(recorder: &Recorder) -> Result<Finished> {
    terminal::progress("Running", "your own tests, instrumented");
    let finished = harness::run(recorder.test(), &[], &terminal::bar("Testing", None, "{pos} done, {elapsed}"))?;
    if !finished.succeeded && finished.failed.is_empty() {
        anstream::eprintln!("{}", finished.stderr.trim_end());
    }
    Ok(finished)
}

fn failure(own: &Finished) -> String {
    let names: BTreeSet<String> = own.failed.iter().map(|name| format!("`{name}`")).collect();
    let end = own.abnormal_end().map(|end| format!("a test process that ended early ({end})"));
    let culprits: Vec<String> = names.into_iter().chain(end).collect();
    let list = if culprits.is_empty() { String::new() } else { format!(": {}", culprits.join(", ")) };
    format!("your own tests fail, and the rows that failing tests gave are counted too{list}")
}

/// Removes the logs of the functions that were not measured, and says of each why not.
fn take_unseen(project: &Project, recording: &mut Recording) -> BTreeSet<String> {
    fn function(origin: &Origin) -> (String, String, String, usize) {
        (origin.file.clone(), origin.module.clone(), origin.suite.function.clone(), origin.suite.line)
    }
    let is_measured = |log: &&Log| {
        log.events.iter().any(|event| matches!(event, Event::Test(_)))
            || recording.lost.contains_key(&names::measure(&log.origin))
    };
    let measured: Vec<Origin> = recording.logs.iter().filter(is_measured).map(|log| log.origin.clone()).collect();
    let mut warnings = BTreeSet::new();
    for Log { origin, events } in recording.logs.extract_if(.., |log| !measured.contains(&log.origin)) {
        let given =
            events.iter().find_map(|event| if let Event::Unseen(why) = event { Some(why.as_str()) } else { None });
        let why = given.unwrap_or(if measured.iter().any(|other| function(other) == function(&origin)) {
            "it is another function outside `cfg(test)`, and only the calls from unit tests count"
        } else {
            "it was called, but has no `measure` test, as in a target with `test = false` or `harness = false`"
        });
        let (file, suite) = (relative(project.root(), Path::new(&origin.file)), &origin.suite);
        warnings.insert(format!("could not see `{}` at {file}:{}: {why}", suite.function, suite.line));
    }
    warnings
}
