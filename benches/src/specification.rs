//! A formula as a function of `bool` parameters.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use logicov_analysis::solve::RowSet;
use logicov_core::criteria::Criterion;
use logicov_core::logic::Random;
use serde::Deserialize;

use crate::plan;

/// One line of a table of formulas.
#[derive(Clone, Deserialize)]
pub struct Specification {
    /// Its name.
    pub id: String,
    /// How many distinct variables it has.
    pub clauses: usize,
    min_racc: Option<usize>,
    min_cacc: Option<usize>,
    /// The formula, in Rust.
    pub formula: String,
}

impl Specification {
    /// A random formula in which each clause occurs once.
    pub fn read_once(clauses: usize) -> Self {
        fn tree(random: &mut Random, first: usize, count: usize) -> String {
            if count == 1 {
                return format!("{}v{first}", if random.one_in(3) { "!" } else { "" });
            }
            let (left, connective) = (1 + random.below(count - 1), ["&&", "||"][random.below(2)]);
            format!("({} {connective} {})", tree(random, first, left), tree(random, first + left, count - left))
        }
        let formula = tree(&mut Random::new(0), 0, clauses);
        Self { id: clauses.to_string(), clauses, min_racc: None, min_cacc: None, formula }
    }

    /// The least number of rows: the one that the data gives, or else n + 1.
    pub fn minimum(&self, criterion: Criterion) -> usize {
        if criterion == Criterion::Cacc { self.min_cacc } else { self.min_racc }.unwrap_or(self.clauses + 1)
    }

    /// The planned rows, and how long the planning took.
    pub fn plan(&self, criterion: Criterion) -> Result<(RowSet, Duration)> {
        let (lowered, start) = (plan::lower(&function("f", &self.formula))?, Instant::now());
        let solution = plan::solve(lowered, criterion)?;
        Ok((*solution.row_sets.first().context("no rows were planned")?, start.elapsed()))
    }
}

/// The variables of `formula`.
pub fn names(formula: &str) -> Vec<&str> {
    let words: BTreeSet<&str> = formula.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.into_iter().collect()
}

/// The source of the function.
pub fn function(name: &str, formula: &str) -> String {
    format!("pub fn {name}({}: bool) -> bool {{ {formula} }}", names(formula).join(": bool, "))
}
