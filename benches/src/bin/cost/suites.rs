//! Crates of four-clause functions with eight tests each: generated, or written out for rstest.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use logicov_benches::rules::{self, Dice, Form, Integer, Predicate};
use logicov_benches::scratch::Scratch;
use logicov_benches::{cargo, plan};
use logicov_core::criteria::Criterion;
use logicov_core::record::{self, Event};
use logicov_core::suite::Entry;

use crate::usage;

/// Random predicates in which `racc` can be met for each of four clauses.
pub fn predicates(count: usize) -> Result<Vec<Predicate>> {
    let (mut dice, mut all) = (Dice::new(1), Vec::new());
    while all.len() < count {
        let (integer, arity) = (dice.pick(&[Integer::U32, Integer::I32]), 2 + dice.below(3));
        let predicate = rules::shaped(&mut dice, integer, arity, 4, 0);
        let entries = plan::solve(plan::lower(&Form::Function.plain(&predicate))?, Criterion::Racc)?.plan.entries;
        if entries.iter().filter(|entry| matches!(entry, Entry::Open { .. })).count() == 4 {
            all.push(predicate);
        }
    }
    Ok(all)
}

/// A crate with a module for each of `items`.
pub fn source(items: impl Iterator<Item = String>) -> String {
    let modules: String =
        items.enumerate().map(|(number, item)| format!("pub mod m{number} {{\n{item}\n}}\n")).collect();
    format!("#![cfg(test)]\n#![allow(unused, unused_comparisons)]\n{modules}")
}

pub fn generated(predicates: &[Predicate]) -> Result<Scratch> {
    let items = predicates.iter().map(|rule| Form::Function.annotated(rule, "racc, agrees = false", rule));
    let scratch = Scratch::new(&format!("generated-{}", predicates.len()), &["logicov"], &source(items))?;
    scratch.build().map(|_| scratch)
}

/// The cases that the tests of `generated` run, each compared with the same oracle.
pub fn written_out(predicates: &[Predicate], generated: &Scratch) -> Result<Scratch> {
    let folder = cargo::scratch("records")?;
    fs::remove_dir_all(&folder).and_then(|()| fs::create_dir(&folder))?;
    usage::of(Command::new(generated.build()?).env(record::VARIABLE, &folder))?;
    let mut cases: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for log in record::read(&folder)? {
        let runs = log.events.iter().filter_map(|event| if let Event::Test(run) = event { Some(run) } else { None });
        let module = log.origin.module.rsplit("::").next().unwrap_or_default().to_owned();
        cases.entry(module).or_default().extend(runs.map(|run| format!("#[case({})]\n", run.arguments.join(", "))));
    }
    ensure!(cases.values().map(Vec::len).sum::<usize>() == 8 * predicates.len(), "not every test has run");
    let item = |(number, rule): (usize, &Predicate)| {
        let parameters = rule.parameters().1.replace(", ", ", #[case] ");
        let (function, cases) = (Form::Function.plain(rule), cases[&format!("m{number}")].concat());
        let agreement = Form::Function.agreement(rule);
        format!("{function}\n#[rstest::rstest]\n{cases}fn racc(#[case] {parameters}) {{ assert!({agreement}) }}")
    };
    let name = format!("written-out-{}", predicates.len());
    let scratch = Scratch::new(&name, &["rstest"], &source(predicates.iter().enumerate().map(item)))?;
    scratch.build().map(|_| scratch)
}
