//! A report as text for the terminal.

use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};
use logicov_core::record::Outcome;

use super::sentences;
use crate::coverage::{Argument, Function, Kind, Level, Report, Requirement, Test, Value};
use crate::terminal::BOLD;
use crate::words::{counted, on_one_line};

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
    if let Some(all) = report.unannotated.as_ref().filter(|all| !all.is_empty()) {
        writeln!(out, "{BOLD}Without an attribute{BOLD:#}")?;
        all.iter().try_for_each(|own| writeln!(out, "  {}  {}:{}", own.name, own.file, own.line))?;
        writeln!(out)?;
    }
    trace(out, report, verbose)?;
    for (label, value) in report.build.facts() {
        writeln!(out, "{label:8}  {value}")?;
    }
    writeln!(out)?;
    if report.criteria.len() > 1 {
        let width = report.criteria.iter().map(|own| own.criterion.len()).max().unwrap_or(0);
        report.criteria.iter().try_for_each(|own| level(out, own.criterion, width, &own.level))?;
    }
    let whose = if report.command == Kind::Measure { "Your tests reach" } else { "Coverage level" };
    writeln!(out, "{BOLD}{whose}{BOLD:#} {} in {}", report.level, counted(report.functions.len(), "function"))?;
    sentences::scope(report)
        .into_iter()
        .chain(sentences::unannotated(report))
        .try_for_each(|own| writeln!(out, "{own}"))
}

fn level(out: &mut dyn Write, name: &str, width: usize, level: &Level) -> Result<()> {
    writeln!(out, "  {name:width$}  {BOLD}{:>6}{BOLD:#}  {}", level.percentage(), level.counts())
}

fn trace(out: &mut dyn Write, report: &Report, verbose: bool) -> Result<()> {
    if report.trace.is_empty() {
        return Ok(());
    }
    writeln!(out, "{BOLD}Traced ids{BOLD:#}")?;
    for trace in &report.trace {
        level(out, &on_one_line(&trace.id), 0, &trace.level)?;
        if !trace.passed {
            writeln!(out, "    {0}tests failed{0:#}", style(Outcome::Failed))?;
        }
        for own in &trace.functions {
            writeln!(out, "    {}  {}:{}  {}", own.name, own.file, own.line, counted(own.tests.len(), "test"))?;
            own.tests.iter().filter(|_| verbose).try_for_each(|test| writeln!(out, "      {test}"))?;
        }
    }
    writeln!(out)
}

fn function(out: &mut dyn Write, function: &Function, verbose: bool) -> Result<()> {
    let oracle = function.oracle.map(|oracle| format!("  ({})", oracle.phrase())).unwrap_or_default();
    writeln!(out, "{BOLD}{}{BOLD:#}  {}:{}{oracle}", function.name, function.file, function.line)?;
    let width = function.criteria.iter().map(|coverage| coverage.name.len()).fold("agrees".len(), usize::max);
    for coverage in &function.criteria {
        level(out, &coverage.name, width, &coverage.level)?;
        for own in coverage.requirements.iter().filter(|own| verbose || own.outcome != Outcome::Met) {
            requirement(out, own)?;
        }
    }
    for test in &function.agrees {
        let (style, word) =
            if test.passed { (style(Outcome::Met), "passed") } else { (style(Outcome::Failed), "failed") };
        writeln!(out, "  {:width$}  {style}{word}{style:#}", "agrees")?;
        for own in &test.not_compared {
            writeln!(out, "    {} {}", own.summary(), Argument::list(&own.arguments))?;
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
        (
            if test.outcome == Outcome::Missing { "call with" } else { "arguments" },
            Some(Argument::list(&test.arguments)),
        ),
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
