//! A formula as a function of `bool` parameters.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use logicov_core::criteria::Criterion;
use logicov_core::logic::Random;
use logicov_core::solve::{RowSet, plan};
use logicov_core::suite::Policy;
use logicov_core::syntax::{Function, Lowered, lower};
use serde::Deserialize;

#[derive(Clone, Deserialize)]
pub struct Specification {
    pub id: String,
    pub clauses: usize,
    min_racc: Option<usize>,
    min_cacc: Option<usize>,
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
        let Lowered { model, mut facts, .. } = lowered(&self.formula)?;
        let requirements = criterion.requirements(&model).ok().context("too many tests")?;
        let (waived, start) = (vec![false; requirements.len()], Instant::now());
        let solution = plan(&model, &mut facts, criterion, Policy::Skip, &requirements, &waived);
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

pub fn lowered(formula: &str) -> Result<Lowered> {
    let item: syn::ItemFn = syn::parse_str(&function("f", formula))?;
    let (output, count): (syn::Type, _) = (syn::parse_quote!(bool), item.sig.inputs.len());
    let function = Function {
        signature: &item.sig,
        body: &item.block,
        parameters: &vec![output.clone(); count],
        output: &output,
        types: &Vec::new(),
        assume: None,
        oracle: None,
        mutates: false,
        traces: false,
        inputs: &vec![None; count],
        force: true,
        watches: false,
        subject: quote::quote!(SUBJECT),
    };
    Ok(lower(&function)?)
}
