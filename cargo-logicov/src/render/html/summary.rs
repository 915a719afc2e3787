//! The table of every function's levels.

use maud::{Markup, html};

use super::parts::{anchor, verdict};
use crate::coverage::{Function, Kind, Level, Report};

pub(super) fn section(report: &Report) -> Markup {
    type Column = (&'static str, fn(&Level) -> usize);
    let unmet: &[Column] = match report.command {
        Kind::Report => &[("Failed", |l| l.failed), ("Not found", |l| l.not_found), ("Relaxed", |l| l.relaxed)],
        Kind::Measure if report.level.failed > 0 => &[("Failed", |l| l.failed), ("Missing", |l| l.missing)],
        Kind::Measure => &[("Missing", |l| l.missing)],
    };
    let unseen: &[Column] = if report.level.not_seen > 0 { &[("Not seen", |l| l.not_seen)] } else { &[] };
    let unforced: &[Column] = if report.level.not_forced > 0 { &[("Not forced", |l| l.not_forced)] } else { &[] };
    let columns = [unmet, unseen, unforced, &[("Infeasible", |l| l.infeasible), ("Waived", |l| l.waived)]].concat();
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
