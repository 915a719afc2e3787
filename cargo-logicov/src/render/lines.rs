//! A report by file and line, as lcov and Cobertura want it.
//!
//! A *line* is one that has a requirement that counts, or the name of a function that has one. Each requirement on it
//! is a *branch*. Nothing counts how often a line runs, so it is *hit* if one of its branches is met: lcov refuses a file
//! in which the two disagree. A line with only a name is hit if a requirement of that function is met.

use std::collections::BTreeMap;

use logicov_core::record::Outcome;

use crate::coverage::{Function, Report, Requirement};

pub struct File<'a> {
    /// Its path from the workspace, or else in full.
    pub name: String,
    pub package: &'a str,
    /// Each function with its own lines.
    pub functions: Vec<(&'a Function, Lines)>,
    pub lines: Lines,
}

pub type Lines = BTreeMap<usize, Line>;

#[derive(Default)]
pub struct Line {
    /// Whether a function that is named here has a requirement that is met.
    names_hit: bool,
    /// Whether each requirement is met.
    pub branches: Vec<bool>,
}

impl Line {
    pub fn is_hit(&self) -> bool {
        self.branches.iter().copied().max().unwrap_or(self.names_hit)
    }
}

/// How many of something are covered.
#[derive(Clone, Copy, Default)]
pub struct Share {
    pub covered: usize,
    pub all: usize,
}

impl FromIterator<bool> for Share {
    fn from_iter<T: IntoIterator<Item = bool>>(each: T) -> Self {
        let add = |sum: Self, is_covered| Self { covered: sum.covered + usize::from(is_covered), all: sum.all + 1 };
        each.into_iter().fold(Self::default(), add)
    }
}

/// The share of `lines` that are hit, and the share of their branches that are met.
pub fn shares<'a>(lines: impl Iterator<Item = &'a Line> + Clone) -> [Share; 2] {
    [lines.clone().map(Line::is_hit).collect(), lines.flat_map(|line| line.branches.iter().copied()).collect()]
}

/// The files that have a line, by package and name.
pub fn files(report: &Report) -> Vec<File<'_>> {
    let mut files = BTreeMap::new();
    for function in report.functions.iter().filter(|function| function.level.counted > 0) {
        let file = files.entry(&function.path).or_insert_with(|| {
            let is_inside = report.build.root.join(&function.file).exists() || !function.path.exists();
            let name = if is_inside { function.file.clone() } else { function.path.display().to_string() };
            File { name, package: &function.package, functions: Vec::new(), lines: Lines::new() }
        });
        let mut own = Lines::new();
        for requirement in function.requirements().filter(|requirement| requirement.outcome.counts()) {
            add(&mut own, function, requirement);
            add(&mut file.lines, function, requirement);
        }
        file.functions.push((function, own));
    }
    let mut files: Vec<_> = files.into_values().collect();
    files.sort_by_key(|file| file.package);
    files
}

fn add(lines: &mut Lines, function: &Function, requirement: &Requirement) {
    let is_met = requirement.outcome == Outcome::Met;
    lines.entry(function.line).or_default().names_hit |= is_met;
    lines.entry(requirement.line).or_default().branches.push(is_met);
}
