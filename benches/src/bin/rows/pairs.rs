//! The checker, against lists of every valid pair of rows.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use logicov_benches::specification::function;
use logicov_benches::{plan, tsv};
use logicov_core::logic::{Link, Row, RowGoal, RowSpec, View};
use serde::Deserialize;

#[derive(Deserialize)]
struct Line {
    predicate: String,
    clause_order: String,
    criterion: String,
    major: String,
    row_pairs: String,
}

/// Prints how many lines list exactly the pairs that the checker accepts. Fails unless all do.
pub fn check(path: &Path) -> Result<()> {
    let (lines, mut agreeing): (Vec<Line>, _) = (tsv::read(path)?, 0);
    for line in &lines {
        let listed = line.row_pairs.split_whitespace().filter(|word| word.starts_with('('));
        let accepted = line.accepted()?;
        if accepted == listed.map(str::to_owned).collect() {
            agreeing += 1;
        } else {
            println!(
                "{} for {} in `{}`: {accepted:?}, not {}",
                line.criterion, line.major, line.predicate, line.row_pairs
            );
        }
    }
    println!("pairs: the checker agrees with {agreeing} of {} lines", lines.len());
    ensure!(agreeing == lines.len(), "the checker disagrees with the list");
    Ok(())
}

impl Line {
    /// The pairs that the checker accepts. Row 1 is all true, and the last clause changes fastest.
    fn accepted(&self) -> Result<BTreeSet<String>> {
        let model = plan::lower(&function("f", &self.predicate))?.model;
        let decision = model.decisions.first().context("a predicate has no decision")?;
        let names: Vec<&str> =
            (0..decision.clauses.len()).map(|clause| &*decision.condition(View::Clauses, clause).text).collect();
        let major = names.iter().position(|name| *name == self.major).context("the major is not a clause")?;
        let bits = names.iter().map(|name| Some(names.len() - 1 - self.clause_order.find(name)?));
        let bits: Vec<usize> = bits.collect::<Option<_>>().context("a clause has no place in the order")?;
        let row = |number: usize| {
            Row::full(&decision.by_clause, &bits.iter().map(|bit| number >> bit & 1 == 0).collect::<Vec<_>>())
        };
        let rows: Vec<Row> = (0..1 << names.len()).map(row).collect();

        let (determines, link) = match &*self.criterion {
            "GACC" => (true, Link::Free),
            "CACC" => (true, Link::Correlated),
            "RACC" => (true, Link::Restricted),
            "GICC" => (false, Link::Free),
            "RICC" => (false, Link::Restricted),
            other => bail!("unknown criterion {other}"),
        };
        let mut accepted = BTreeSet::new();
        for &outcome in if determines { &[None][..] } else { &[Some(true), Some(false)] } {
            let spec = |value| RowSpec { values: vec![(major, value)], outcome, determines: Some(determines) };
            let goal = RowGoal {
                decision: 0,
                view: View::Clauses,
                major: Some(major),
                rows: vec![spec(true), spec(false)],
                link,
            };
            for (first, first_number) in rows.iter().zip(1..) {
                for (second, second_number) in rows.iter().zip(1..) {
                    if goal.is_met_by(&decision.by_clause, &[first, second]) {
                        accepted.insert(format!("({first_number},{second_number})"));
                    }
                }
            }
        }
        Ok(accepted)
    }
}
