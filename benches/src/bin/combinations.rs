//! The rows that `pwc` and `twc` choose for well-known models, against the published figures.

use std::collections::BTreeSet;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use logicov_core::criteria::Criterion;
use logicov_core::logic::{Model, Partition};

/// A model at one strength, with the numbers of rows that others need for it.
struct Published {
    /// How many blocks, for how many parameters.
    terms: &'static [(usize, usize)],
    strength: usize,
    best: usize,
    pict: usize,
}

const MODELS: [Published; 6] = [
    Published { terms: &[(3, 4)], strength: 2, best: 9, pict: 9 },
    Published { terms: &[(3, 13)], strength: 2, best: 15, pict: 18 },
    Published { terms: &[(4, 15), (3, 17), (2, 29)], strength: 2, best: 29, pict: 37 },
    Published { terms: &[(4, 1), (3, 39), (2, 35)], strength: 2, best: 21, pict: 27 },
    Published { terms: &[(2, 100)], strength: 2, best: 10, pict: 15 },
    Published { terms: &[(2, 20)], strength: 3, best: 18, pict: 25 },
];

/// Whether `rows` hold every combination of `columns` and any `more` later ones.
fn is_complete(rows: &[Vec<usize>], sizes: &[usize], columns: &[usize], more: usize) -> bool {
    let Some(rest) = more.checked_sub(1) else {
        let held: BTreeSet<Vec<usize>> =
            rows.iter().map(|row| columns.iter().map(|&column| row[column]).collect()).collect();
        return held.len() == columns.iter().map(|&column| sizes[column]).product();
    };
    (columns.last().map_or(0, |last| last + 1)..sizes.len())
        .all(|next| is_complete(rows, sizes, &[columns, &[next]].concat(), rest))
}

fn main() -> Result<()> {
    println!("{:18} strength  rows  best known  PICT  seconds", "model");
    for Published { terms, strength, best, pict } in MODELS {
        let sizes: Vec<usize> = terms.iter().flat_map(|&(blocks, parameters)| vec![blocks; parameters]).collect();
        let partition = |&size: &usize| Partition {
            name: String::new(),
            blocks: vec![String::new(); size],
            bases: vec![0],
            is_bool: false,
        };
        let mut model = Model { partitions: sizes.iter().map(partition).collect(), ..Model::default() };
        let started = Instant::now();
        logicov_analysis::solve::covering::prepare(Criterion::Twc(strength), &mut model);
        let (seconds, (_, rows)) = (started.elapsed().as_secs_f64(), model.tables.first().context("too many rows")?);
        let name =
            terms.iter().map(|(blocks, parameters)| format!("{blocks}^{parameters}")).collect::<Vec<_>>().join(" ");
        ensure!(is_complete(rows, &sizes, &[], strength), "the rows for {name} lack a combination");
        println!("{name:18} {strength:8}  {:4}  {best:10}  {pict:4}  {seconds:7.2}", rows.len());
    }
    Ok(())
}
