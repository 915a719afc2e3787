//! The functions by package and file, those with failures and the most gaps first.
//!
//! In a large report each file and function is folded. A browser lays out nothing of what is folded, and unfolds what a
//! link or a search leads to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use maud::{Markup, html};

use super::function;
use super::parts::{anchor, percentage, verdict};
use crate::coverage::{Function, Level, Report};
use crate::words::counted;

/// The most functions in a report that starts unfolded.
const UNFOLDED: usize = 20;

/// A function, with its position in the report.
type Entry<'a> = (usize, &'a Function);

/// The functions that one row sums up.
struct Group<'a> {
    name: &'a str,
    entries: Vec<Entry<'a>>,
    level: Level,
    passed: bool,
}

impl<'a> Group<'a> {
    fn new(name: &'a str, entries: Vec<Entry<'a>>) -> Self {
        let level = entries.iter().flat_map(|(_, function)| function.requirements()).collect();
        Self { name, level, passed: entries.iter().all(|(_, function)| function.passed()), entries }
    }

    fn row(&self, note: &str) -> Markup {
        let gaps = self.level.gaps();
        html! {
            span.name { code { (self.name) } " " span.muted { (note) } @if !self.passed { " " (verdict(false, "tests ")) } }
            span.number.zero[gaps == 0].some[gaps > 0] { (counted(gaps, "gap")) }
            span.number.muted { (self.level.met) " of " (self.level.counted) }
            span.number { (percentage(&self.level)) }
        }
    }
}

fn worst_first<'a>(groups: impl Iterator<Item = Group<'a>>) -> Vec<Group<'a>> {
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|group| (group.passed, Reverse(group.level.gaps())));
    groups
}

fn grouped<'a>(entries: &[Entry<'a>], key: fn(&Function) -> &str) -> Vec<Group<'a>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    entries.iter().for_each(|entry| groups.entry(key(entry.1)).or_default().push(*entry));
    worst_first(groups.into_iter().map(|(name, entries)| Group::new(name, entries)))
}

pub(super) fn sections(report: &Report) -> Markup {
    let entries: Vec<Entry> = report.functions.iter().enumerate().collect();
    let (packages, is_small) = (grouped(&entries, |function| &function.package), entries.len() <= UNFOLDED);
    let size = |group: &Group| counted(group.entries.len(), "function");
    html! {
        @if !packages.is_empty() { section #functions {
            h2 { "Functions" }
            @for package in &packages { details.package open[is_small || packages.len() == 1] {
                summary.row { (package.row(&size(package))) }
                @for file in grouped(&package.entries, |function| &function.file) { details.file open[is_small] {
                    summary.row { (file.row(&size(&file))) }
                    @for own in worst_first(file.entries.iter().map(|entry| Group::new(&entry.1.name, vec![*entry]))) {
                        @let (index, function) = own.entries[0];
                        details.function open[is_small] {
                            summary.row { (own.row(&format!("line {}", function.line))) }
                            (function::section(function, &anchor(index)))
                        }
                    }
                } }
            } }
        } }
    }
}

pub(super) fn unannotated(report: &Report) -> Markup {
    let all = report.unannotated.as_deref().unwrap_or_default();
    html! {
        @if !all.is_empty() { section #unannotated {
            h2 { "Without an attribute" }
            @for file in all.chunk_by(|a, b| a.file == b.file) { details.file open[all.len() <= UNFOLDED] {
                summary.row {
                    span.name { code { (file[0].file) } " " span.muted { (counted(file.len(), "function")) } }
                }
                ul.conditions { @for own in file { li { code { (own.name) } span.muted { "line " (own.line) } } } }
            } }
        } }
    }
}
