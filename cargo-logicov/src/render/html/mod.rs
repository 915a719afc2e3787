//! A report as one page that needs no other file and has no script. `maud` escapes every value.

mod files;
mod function;
mod legend;
mod parts;
mod requirements;
mod source;
mod summary;

use maud::{DOCTYPE, PreEscaped, html};

use self::parts::{prose, verdict};
use super::sentences;
use crate::coverage::{Kind, Report};
use crate::words::counted;

pub fn page(report: &Report) -> String {
    let title = sentences::title(report);
    let subject = match report.command {
        Kind::Report => "The tests that logicov generates",
        Kind::Measure => "The project's own tests",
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
                    p.muted { (subject) ", on " (counted(report.functions.len(), "function")) @if !packages.is_empty() { " in " (packages) } "." }
                    p.total {
                        strong { (report.level.percentage()) } " " (report.level.counts())
                        " " (verdict(report.passed, "tests "))
                    }
                    @if let Some(scope) = sentences::scope(report) { p.warning { (scope) } }
                    @if let Some(others) = sentences::unannotated(report) {
                        p.warning { (others) " " a href="#unannotated" { "See the list." } }
                    }
                    @for warning in &report.warnings { p.warning { strong { "Warning: " } (prose(warning)) } }
                }
                main {
                    (summary::section(report))
                    (files::sections(report))
                    (summary::trace(report))
                    (files::unannotated(report))
                    (legend::section(report.command))
                }
                footer.muted { "Written by cargo-logicov " (report.logicov) "." }
            }
        }
    };
    page.into_string()
}
