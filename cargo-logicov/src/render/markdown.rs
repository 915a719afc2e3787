//! A summary of a report in GitHub's Markdown, small enough for a job summary or a comment on a pull request.

use std::cmp::Reverse;

use super::sentences;
use crate::coverage::{Function, Level, Report, Test, Trace};
use crate::words::{clipped, counted, on_one_line};

/// The most bytes in the rows of one section. All sections together stay below the 65,536 of a comment.
const SECTION: usize = 9000;
/// The most characters in one piece of the user's text.
const PIECE: usize = 200;

pub fn summary(report: &Report) -> String {
    let (level, functions) = (&report.level, counted(report.functions.len(), "function"));
    let verdict = if report.passed { "passed" } else { "**failed**" };
    let mut text = format!("## {}: {}\n\n", sentences::title(report), level.percentage());
    text += &format!("{}, in {functions}. The tests {verdict}.\n\n", level.counts());
    for sentence in sentences::scope(report).into_iter().chain(sentences::unannotated(report)) {
        text += &format!("**{}**\n\n", escaped(&sentence));
    }
    let criteria = report.criteria.iter().map(|own| format!("| {} | {} |", own.criterion, cells(&own.level)));
    text += &section("Criteria", &head(&["Criterion", "Level", "Requirements"]), criteria.collect());
    text += &section("Warnings", "", report.warnings.iter().map(|warning| format!("- {}", code(warning))).collect());
    let mut worst: Vec<_> = report.functions.iter().collect();
    worst.sort_by_key(|function| (function.passed(), Reverse(function.level.gaps())));
    let gaps = worst.iter().flat_map(|function| gaps(function)).collect();
    text += &section("Gaps", &head(&["Place", "Function", "Criterion", "Outcome", "Test"]), gaps);
    let rows = worst.iter().map(|function| {
        let (name, place) = (code(&function.name), place(&function.file, function.line));
        let oracle = function.oracle.map_or("none", |oracle| oracle.phrase());
        format!("| {name} | {place} | {} | {oracle} |", cells(&function.level))
    });
    text += &section("Functions", &head(&["Function", "Place", "Level", "Requirements", "Oracle"]), rows.collect());
    let mut traces: Vec<_> = report.trace.iter().collect();
    traces.sort_by_key(|trace| (trace.passed, trace.level.gaps() == 0));
    let columns = head(&["Id", "Level", "Requirements", "Functions", "Tests"]);
    text += &section("Traced ids", &columns, traces.into_iter().map(trace).collect());
    let others = report.unannotated.iter().flatten();
    let others = others.map(|own| format!("- {} at {}", code(&own.name), place(&own.file, own.line)));
    text += &section("Without an attribute", "", others.collect());
    let facts = report.build.facts().into_iter().map(|(label, value)| format!("- {label}: {}", code(&value)));
    text + &section("Build", "", facts.collect())
}

/// As many of the `rows` as fit, and the count of the others. With no row there is no section.
fn section(title: &str, head: &str, rows: Vec<String>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let (mut text, mut shown) = (String::new(), 0);
    while let Some(row) = rows.get(shown).filter(|row| text.len() + row.len() < SECTION) {
        text.extend([row, "\n"]);
        shown += 1;
    }
    if shown < rows.len() {
        text += &format!("\n{} more are left out here; `--html` and `--json` have all.\n", rows.len() - shown);
    }
    format!("### {title}\n\n{head}{text}\n")
}

fn head(columns: &[&str]) -> String {
    format!("| {} |\n|{}\n", columns.join(" | "), "---|".repeat(columns.len()))
}

fn cells(level: &Level) -> String {
    format!("{} | {}", level.percentage(), level.counts())
}

fn gaps(function: &Function) -> Vec<String> {
    let row = |line: usize, criterion: &str, test: &Test| {
        let (place, name, outcome) = (place(&function.file, line), code(&function.name), test.outcome.word());
        let call = sentences::call(test).map(|call| format!("<br>{}", code(&call))).unwrap_or_default();
        format!("| {place} | {name} | {criterion} | {outcome} | {}{call} |", prose(&test.claim))
    };
    let failed = function.agrees.iter().filter(|test| !test.passed);
    let mut rows: Vec<_> = failed.map(|test| row(function.line, "agrees", test)).collect();
    for coverage in &function.criteria {
        for own in &coverage.requirements {
            let tests = own.worst_tests().filter(|test| own.is_gap() || !test.passed);
            rows.extend(tests.map(|test| row(own.line, coverage.criterion, test)));
        }
    }
    rows
}

fn trace(trace: &Trace) -> String {
    let names: Vec<_> = trace.functions.iter().map(|own| own.name.as_str()).collect();
    let tests: usize = trace.functions.iter().map(|own| own.tests.len()).sum();
    let verdict = if trace.passed { "" } else { ", **some failed**" };
    format!("| {} | {} | {} | {tests}{verdict} |", code(&trace.id), cells(&trace.level), code(&names.join(", ")))
}

fn place(file: &str, line: usize) -> String {
    code(&format!("{file}:{line}"))
}

/// A claim, with what it has between backticks set as code. If they do not pair up, all of it is.
fn prose(claim: &str) -> String {
    if claim.matches('`').count() != 2 {
        return code(claim);
    }
    claim.split('`').enumerate().map(|(index, part)| if index == 1 { code(part) } else { escaped(part) }).collect()
}

/// GitHub makes no mention, link or emoji of what is set as code. Backticks would not serve: a `|` ends a cell even there.
fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(text))
}

/// `text` on one line and clipped, with no sign that Markdown or HTML could act on.
fn escaped(text: &str) -> String {
    let is_active = |sign: &char| "\\`*_[]<>&|~!#$:@".contains(*sign);
    let text = clipped(&on_one_line(text), PIECE);
    text.chars().flat_map(|sign| is_active(&sign).then_some('\\').into_iter().chain([sign])).collect()
}
