//! A report as one page that needs no other file and has no script. `maud` escapes every value.

mod function;
mod requirements;
mod source;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::coverage::{Function, Kind, Level, Outcome, Report};
use crate::words::counted;

pub fn page(report: &Report) -> String {
    let (title, subject) = match report.command {
        Kind::Report => ("Logic coverage", "The tests that logicov generates"),
        Kind::Measure => ("Measured MC/DC coverage", "The project's own tests"),
    };
    let mut packages: Vec<&str> = report.functions.iter().map(|function| function.package.as_str()).collect();
    packages.dedup();
    let packages = packages.join(", ");
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) ": " (packages) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header #top {
                    h1 { (title) }
                    p.muted { (subject) ", on " (counted(report.functions.len(), "function")) " in " (packages) "." }
                    p.total {
                        strong { (report.level.percentage()) } " " (report.level.counts())
                        " " (verdict(report.passed, "tests "))
                    }
                    @for warning in &report.warnings { p.warning { strong { "Warning: " } (prose(warning)) } }
                }
                main {
                    (summary(report))
                    @for (index, own) in report.functions.iter().enumerate() { (function::section(own, &anchor(index))) }
                    (legend(report.command))
                }
                footer.muted { "Written by cargo-logicov " (report.logicov) "." }
            }
        }
    };
    page.into_string()
}

fn anchor(function: usize) -> String {
    format!("f{}", function + 1)
}

fn summary(report: &Report) -> Markup {
    type Column = (&'static str, fn(&Level) -> usize);
    let unmet: &[Column] = match report.command {
        Kind::Report => &[("Failed", |l| l.failed), ("Not found", |l| l.not_found), ("Relaxed", |l| l.relaxed)],
        Kind::Measure if report.level.failed > 0 => &[("Failed", |l| l.failed), ("Missing", |l| l.missing)],
        Kind::Measure => &[("Missing", |l| l.missing)],
    };
    let columns = [unmet, &[("Infeasible", |l| l.infeasible), ("Waived", |l| l.waived)]].concat();
    let has_agrees = report.functions.iter().any(|function| !function.agrees.is_empty());
    let rows = |function: &Function, anchor: String| {
        html! {
            @for (position, coverage) in function.criteria.iter().enumerate() {
                @let level = &coverage.level;
                tr {
                    @if position == 0 {
                        th scope="rowgroup" rowspan=(function.criteria.len()) {
                            a href={ "#" (anchor) } { code { (function.name) } }
                            small { (function.file) ":" (function.line) }
                        }
                    }
                    td { a href={ "#" (anchor) "-" (coverage.name) } { (coverage.name) } }
                    td.number {
                        strong { (level.percentage()) }
                        span.bar { span style={ "width:" (level.percent.unwrap_or(0.0)) "%" } {} }
                    }
                    td.number { (level.met) " of " (level.counted) }
                    @for (_, count) in &columns { td.number.zero[count(level) == 0].some[count(level) > 0] { (count(level)) } }
                    @if position == 0 && has_agrees {
                        td rowspan=(function.criteria.len()) {
                            @if function.agrees.is_empty() { span.muted { "no test" } }
                            @else { (verdict(function.agrees.iter().all(|test| test.passed), "")) }
                        }
                    }
                }
            }
        }
    };
    html! {
        section #summary {
            h2 { "Summary" }
            div.scroll { table {
                thead { tr {
                    th { "Function" } th { "Criterion" } th.number { "Level" } th.number { "Met" }
                    @for (title, _) in &columns { th.number { (title) } }
                    @if has_agrees { th { "Agrees" } }
                } }
                @for (index, function) in report.functions.iter().enumerate() { tbody { (rows(function, anchor(index))) } }
            } }
            p.muted {
                "The level is the share of met requirements among those that are neither infeasible nor waived, rounded down. "
                a href="#legend" { "How to read this page" }
            }
        }
    }
}

fn legend(kind: Kind) -> Markup {
    let own: &[_] = match kind {
        Kind::Report => &[
            (
                Outcome::Met,
                "Arguments give what the requirement asks, and the function returns the expected result on them.",
            ),
            (
                Outcome::Failed,
                "The result is not the expected one, none has been approved, or the test did not finish.",
            ),
            (Outcome::NotFound, "The search found no arguments. That is no proof that there are none."),
            (Outcome::Relaxed, "Only a weaker criterion is met. It does not count as met."),
        ],
        Kind::Measure => &[
            (Outcome::Met, "A test of the project gave this row. Whether that test checks the result is not measured."),
            (Outcome::Missing, "No test gave this row. The arguments shown would give it."),
        ],
    };
    let shared = [
        (Outcome::Infeasible, "It is proved that no arguments meet it. The level leaves it out."),
        (Outcome::Waived, "The attribute waives it, for the reason shown. The level leaves it out."),
    ];
    html! {
        section #legend {
            h2 { "How to read this page" }
            dl {
                @for (outcome, meaning) in own.iter().chain(&shared) { dt { (badge(*outcome)) } dd { (meaning) } }
                dt { "D1, c1" }
                dd {
                    "A decision, and a condition: one occurrence of a clause. "
                    "A boolean " code { "let" } " is folded into the decisions that use it. "
                    "A condition bears the sign of the worst of its requirements, and is infeasible or waived only if all are."
                }
                dt { code { "T" } ", " code { "F" } ", " b.major { "T" } }
                dd { "The value of a condition in a row. The condition under test is boxed." }
                dt { code { "-" } }
                dd { "Short-circuiting skipped the condition." }
                dt { code { "?" } }
                dd { "It was skipped and could not be forced, as where it would panic. It may stand for either value." }
                dt { "pair" }
                dd { "Two rows, each the partner of the other, that make one requirement. It has the worse of their outcomes." }
                dt { "unique cause" }
                dd { "No other condition that both rows evaluate differs between them." }
                dt { "masking" }
                dd { "Other conditions differ too, but cannot affect the decision in these rows." }
                @if kind == Kind::Report {
                    dt { "agrees" }
                    dd { "A search for any arguments on which function and oracle differ. It is no coverage requirement." }
                }
            }
        }
    }
}

/// The class that colours an outcome, and the sign that tells it without colour.
fn look(outcome: Outcome) -> (&'static str, char) {
    match outcome {
        Outcome::Met => ("good", '✓'),
        Outcome::Waived => ("aside", '§'),
        Outcome::Infeasible => ("aside", '∅'),
        Outcome::Relaxed => ("weak", '↓'),
        Outcome::Missing => ("weak", '○'),
        Outcome::NotFound => ("bad", '!'),
        Outcome::Failed => ("bad", '✗'),
    }
}

fn labelled(outcome: Outcome, text: &str) -> Markup {
    let (class, sign) = look(outcome);
    html! { span.badge.(class) { span aria-hidden="true" { (sign) " " } (text) } }
}

fn badge(outcome: Outcome) -> Markup {
    labelled(outcome, outcome.word())
}

fn verdict(passed: bool, subject: &str) -> Markup {
    let (outcome, word) = if passed { (Outcome::Met, "passed") } else { (Outcome::Failed, "failed") };
    labelled(outcome, &format!("{subject}{word}"))
}

/// A message, with what it has between backticks set as code. If they do not pair up, it stays as it is.
fn prose(text: &str) -> Markup {
    let parts: Vec<&str> =
        if text.matches('`').count().is_multiple_of(2) { text.split('`').collect() } else { vec![text] };
    html! { @for (index, part) in parts.iter().enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}
