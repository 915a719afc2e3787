//! The levels that run across functions: per criterion, and per id that `trace` gives.

use std::collections::{BTreeMap, BTreeSet};

use logicov_core::criteria::Criterion;
use serde::Serialize;

use super::{Function, Kind, Level, Test};

#[derive(Clone, Serialize)]
pub struct CriterionLevel {
    pub criterion: &'static str,
    pub level: Level,
}

/// The evidence for one requirement of the user's specification.
#[derive(Clone, Serialize)]
pub struct Trace {
    pub id: String,
    /// The level of the attributes that trace it.
    pub level: Level,
    /// Whether all of their tests have passed.
    pub passed: bool,
    pub functions: Vec<Traced>,
}

#[derive(Clone, Serialize)]
pub struct Traced {
    /// Its position among the functions of the report.
    #[serde(skip)]
    pub index: usize,
    pub name: String,
    pub package: String,
    pub file: String,
    pub line: usize,
    /// The generated tests that are not set aside or, when measuring, the user's that gave a row.
    pub tests: BTreeSet<String>,
}

pub(super) fn criteria(functions: &[Function]) -> Vec<CriterionLevel> {
    let level = |criterion: &'static str| {
        let all = functions.iter().flat_map(|function| &function.criteria);
        let mut own = all.filter(|coverage| coverage.criterion == criterion).peekable();
        own.peek()?;
        Some(CriterionLevel { criterion, level: own.flat_map(|coverage| &coverage.requirements).collect() })
    };
    Criterion::ALL.map(Criterion::word).into_iter().filter_map(level).collect()
}

pub(super) fn trace(command: Kind, functions: &[Function]) -> Vec<Trace> {
    let mut by_id: BTreeMap<&String, Vec<(usize, &Function)>> = BTreeMap::new();
    for (index, function) in functions.iter().enumerate() {
        function.trace.iter().for_each(|id| by_id.entry(id).or_default().push((index, function)));
    }
    let evidence = |(id, own): (&String, Vec<(usize, &Function)>)| {
        let is_traced = |test: &&Test| test.trace.contains(id);
        let name = |test: &Test| match command {
            Kind::Report => test.outcome.counts().then(|| test.name.clone()),
            Kind::Measure => test.met_by.clone(),
        };
        let traced = |&(index, function): &(usize, &Function)| Traced {
            index,
            name: function.name.clone(),
            package: function.package.clone(),
            file: function.file.clone(),
            line: function.line,
            tests: function.tests().filter(is_traced).filter_map(name).collect(),
        };
        let requirements = own.iter().flat_map(|(_, function)| function.requirements());
        Trace {
            id: id.clone(),
            level: requirements.filter(|own| own.tests.iter().any(|test| is_traced(&test))).collect(),
            passed: own.iter().flat_map(|(_, function)| function.tests()).filter(is_traced).all(|test| test.passed),
            functions: own.iter().map(traced).collect(),
        }
    };
    by_id.into_iter().map(evidence).collect()
}
