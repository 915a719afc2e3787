//! A report as commands to GitHub Actions, which shows each gap beside its line.

use std::hash::{BuildHasher, RandomState};
use std::io::{Result, Write};

use logicov_core::record::Outcome;

use super::sentences;
use crate::coverage::{Function, Report, Test};
use crate::paths::relative;
use crate::words::clipped;

/// GitHub keeps no more annotations than this of one job.
const MOST: usize = 50;
/// The most characters in a message.
const MESSAGE: usize = 2000;

struct Annotation<'a> {
    function: &'a Function,
    criterion: &'a str,
    lines: (usize, usize),
    outcome: Outcome,
    tests: Vec<&'a Test>,
}

/// Prints `text`, in which GitHub is told to obey no command, and then the annotations, failures first.
pub fn print(out: &mut dyn Write, report: &Report, text: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    // The text quotes the user's values, which must not be able to end the pause.
    let token = format!("logicov-{:016x}", RandomState::new().hash_one(()));
    writeln!(out, "::stop-commands::{token}")?;
    text(out)?;
    writeln!(out, "::{token}::")?;
    let mut all: Vec<_> = report.functions.iter().flat_map(annotations).collect();
    all.sort_by_key(|own| !own.is_error());
    let shown = if all.len() > MOST { MOST - 1 } else { all.len() };
    for own in &all[..shown] {
        let Annotation { function, criterion, lines: (first, last), outcome, .. } = own;
        writeln!(
            out,
            "::{} file={},line={first},endLine={last},title={}::{}",
            if own.is_error() { "error" } else { "warning" },
            property(&relative(&report.build.top, &function.path)),
            property(&format!("{}: {criterion} {}", function.name, outcome.word())),
            data(&clipped(&own.message(), MESSAGE)),
        )?;
    }
    match all.len() - shown {
        0 => Ok(()),
        more => writeln!(out, "::notice title=logicov::{more} more gaps have no annotation; the log lists them"),
    }
}

fn annotations(function: &Function) -> Vec<Annotation<'_>> {
    let mut all = Vec::new();
    for coverage in &function.criteria {
        let gaps = coverage.requirements.iter().filter(|own| own.is_gap() || own.tests.iter().any(|test| !test.passed));
        all.extend(gaps.map(|own| Annotation {
            function,
            criterion: coverage.criterion,
            lines: (own.line, own.last_line),
            outcome: own.outcome,
            tests: own.worst_tests().collect(),
        }));
    }
    all.extend(function.agrees.iter().filter(|test| !test.passed).map(|test| Annotation {
        function,
        criterion: "agrees",
        lines: (function.line, function.line),
        outcome: test.outcome,
        tests: vec![test],
    }));
    all
}

impl Annotation<'_> {
    fn is_error(&self) -> bool {
        self.tests.iter().any(|test| !test.passed)
    }

    fn message(&self) -> String {
        let parts = |test: &&Test| [Some(test.claim.clone()), sentences::call(test), test.reason.clone()];
        self.tests.iter().flat_map(parts).flatten().collect::<Vec<_>>().join("\n")
    }
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
