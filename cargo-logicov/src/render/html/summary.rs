//! The tables that run across functions: the level of each criterion, the build, and the traced requirements.

use maud::{Markup, html};

use super::parts::{anchor, percentage, verdict};
use crate::coverage::{CriterionLevel, Kind, Level, Report};
use crate::words::counted;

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
    html! {
        section #summary {
            h2 { "Summary" }
            div.scroll { table {
                thead { tr {
                    th { "Criterion" } th.number { "Level" } th.number { "Met" }
                    @for (title, _) in &columns { th.number { (title) } }
                } }
                tbody { @for CriterionLevel { criterion, level } in &report.criteria { tr {
                    th scope="row" { (criterion) }
                    td.number { (percentage(level)) }
                    td.number { (level.met) " of " (level.counted) }
                    @for (_, count) in &columns { td.number.zero[count(level) == 0].some[count(level) > 0] { (count(level)) } }
                } } }
            } }
            p.muted {
                "The level is the share of met requirements among those that are neither infeasible nor waived, rounded down. "
                a href="#legend" { "How to read this page" }
                @if !report.trace.is_empty() { " · " a href="#trace" { "Traced ids" } }
            }
            dl #build { @for (label, value) in report.build.facts() { dt.muted { (label) } dd { code { (value) } } } }
        }
    }
}

pub(super) fn trace(report: &Report) -> Markup {
    html! {
        @if !report.trace.is_empty() { section #trace {
            h2 { "Traced ids" }
            div.scroll { table {
                thead { tr { th { "Id" } th.number { "Level" } th.number { "Met" } th { "Function" } th { "Tests" } } }
                @for trace in &report.trace { tbody {
                    @let rows = trace.functions.len();
                    @for (position, own) in trace.functions.iter().enumerate() { tr {
                        @if position == 0 {
                            th scope="rowgroup" rowspan=(rows) {
                                strong { (trace.id) } @if !trace.passed { " " (verdict(false, "tests ")) }
                            }
                            td.number rowspan=(rows) { (percentage(&trace.level)) }
                            td.number rowspan=(rows) { (trace.level.met) " of " (trace.level.counted) }
                        }
                        td { a href={ "#" (anchor(own.index)) } { code { (own.name) } } small { (own.file) ":" (own.line) } }
                        td.subject { details {
                            summary { (counted(own.tests.len(), "test")) }
                            @for test in &own.tests { small { (test) } }
                        } }
                    } }
                } }
            } }
        } }
    }
}
