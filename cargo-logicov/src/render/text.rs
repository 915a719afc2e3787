//! A report as text for the terminal.

use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};
use logicov_core::record::Outcome;

use crate::coverage::{Argument, Function, Kind, Report, Requirement, Test, Value};
use crate::terminal::BOLD;
use crate::words::counted;

fn style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Met => AnsiColor::Green,
        Outcome::Waived | Outcome::Infeasible => AnsiColor::Cyan,
        Outcome::Relaxed | Outcome::Missing => AnsiColor::Yellow,
        Outcome::NotFound | Outcome::NotSeen | Outcome::NotForced | Outcome::Failed => AnsiColor::Red,
    }
    .on_default()
    .bold()
}

/// Prints each level, and each requirement that is not met or, if `verbose`, every one.
pub fn print(out: &mut dyn Write, report: &Report, verbose: bool) -> Result<()> {
    for own in &report.functions {
        function(out, own, verbose)?;
    }
    let whose = if report.command == Kind::Measure { "Your tests reach" } else { "Coverage level" };
    writeln!(out, "{BOLD}{whose}{BOLD:#} {} in {}", report.level, counted(report.functions.len(), "function"))
}

fn function(out: &mut dyn Write, function: &Function, verbose: bool) -> Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}  {}:{}", function.name, function.file, function.line)?;
    let width = function.criteria.iter().map(|coverage| coverage.name.len()).fold("agrees".len(), usize::max);
    for coverage in &function.criteria {
        let (name, level) = (&coverage.name, &coverage.level);
        writeln!(out, "  {name:width$}  {BOLD}{:>6}{BOLD:#}  {}", level.percentage(), level.counts())?;
        for own in coverage.requirements.iter().filter(|own| verbose || own.outcome != Outcome::Met) {
            requirement(out, own)?;
        }
    }
    for test in &function.agrees {
        let (style, word) =
            if test.passed { (style(Outcome::Met), "passed") } else { (style(Outcome::Failed), "failed") };
        writeln!(out, "  {:width$}  {style}{word}{style:#}", "agrees")?;
        for own in &test.not_compared {
            writeln!(out, "    {} {}", own.summary(), arguments(&own.arguments))?;
        }
        if verbose || !test.passed {
            details(out, test, true)?;
        }
    }
    if let Some(unchecked) = function.unchecked() {
        writeln!(out, "  {unchecked}")?;
    }
    for excluded in &function.excluded {
        writeln!(out, "  no tests for line {}, {}: {}", excluded.line, excluded.text, excluded.kind.phrase())?;
    }
    writeln!(out)
}

fn requirement(out: &mut dyn Write, requirement: &Requirement) -> Result<()> {
    let manner = requirement.manner().map(|manner| format!(" ({manner})")).unwrap_or_default();
    for (side, test) in requirement.tests.iter().enumerate() {
        let style = style(test.outcome);
        let place = if side == 0 { format!("line {}: ", requirement.line) } else { "its partner: ".to_owned() };
        writeln!(out, "    {style}{:10}{style:#}  {place}{}{manner}", test.outcome.word(), test.claim)?;
        details(out, test, !requirement.repeats_reason(side))?;
    }
    Ok(())
}

fn arguments(all: &[Argument]) -> String {
    all.iter().map(|own| format!("{} = {}", own.name, own.value)).collect::<Vec<_>>().join(", ")
}

fn details(out: &mut dyn Write, test: &Test, with_reason: bool) -> Result<()> {
    let row = test.row.as_ref().map(|row| {
        let values: String = row.values.iter().flat_map(|value| [value.symbol(), ' ']).collect();
        let notes =
            [(Value::Skipped, "  (- was skipped)"), (Value::NotForced, "  (? was skipped, and could not be forced)")];
        let note = notes.iter().find(|(value, _)| row.values.contains(value)).map_or("", |(_, note)| note);
        format!("{values}-> {}{note}", row.outcome)
    });
    let fields = [
        ("row", row),
        (if test.outcome == Outcome::Missing { "call with" } else { "arguments" }, Some(arguments(&test.arguments))),
        ("result", test.result.clone()),
        ("expected", test.expected_instead().cloned()),
        ("met by", test.met_by.clone()),
        ("reason", test.reason.clone().filter(|_| with_reason)),
    ];
    for (mut label, text) in fields {
        for line in text.unwrap_or_default().lines() {
            writeln!(out, "{}", format!("{:16}{:9}  {line}", "", std::mem::take(&mut label)).trim_end())?;
        }
    }
    Ok(())
}
