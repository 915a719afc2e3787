//! Running the generated tests with an oracle that prints its arguments.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use logicov_benches::process;
use logicov_benches::scratch::Scratch;
use logicov_benches::specification::{function, names};

use crate::group::Group;

const PRELUDE: &str = r#"#![cfg(test)]
#![allow(unused_parens)]
fn record(function: &str, arguments: &[bool]) {
    let row: String = arguments.iter().map(|&value| if value { 'T' } else { 'F' }).collect();
    println!("\nrow {function} {row}");
}
"#;

/// For each function, how many distinct tuples of arguments its tests pass to the oracle.
pub fn count_rows(groups: &[Group]) -> Result<BTreeMap<String, usize>> {
    let mut source = PRELUDE.to_owned();
    for group in groups {
        for specification in &group.specifications {
            let (name, formula) = (group.function(specification), &specification.formula);
            let (criterion, list) = (group.criterion.word(), names(formula).join(", "));
            let oracle = format!("|{list}| {{ record({name:?}, &[{list}]); {formula} }}");
            writeln!(source, "#[logicov::logic_cover({criterion}, agrees = false, oracle = {oracle})]")?;
            writeln!(source, "{}", function(&name, formula))?;
        }
    }
    let program = Scratch::new("rows", &["logicov"], &source)?.build()?;
    // What a child process prints is not shown.
    let mut command = Command::new(program);
    let output = process::run(command.arg("--show-output").env("LOGICOV_IN_PROCESS", "1"), Duration::from_secs(900))?;
    ensure!(output.succeeded(), "the tests failed:\n{}{}", output.stdout, output.stderr);
    let rows: BTreeSet<_> =
        output.stdout.lines().filter_map(|line| line.strip_prefix("row ")?.split_once(' ')).collect();
    let mut counts = BTreeMap::new();
    rows.into_iter().for_each(|(function, _)| *counts.entry(function.to_owned()).or_default() += 1);
    Ok(counts)
}
