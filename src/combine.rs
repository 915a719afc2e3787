//! The tests of the criteria that combine blocks. Their rows are given, so only the values within
//! ranges, and the other arguments of a partial row, are left to find.

use std::collections::BTreeSet;
use std::rc::Rc;

use logicov_core::logic::{Goal, Partition, Random, RunGoal};
use logicov_core::suite::{Entry, Hint};

use crate::input::{Choice, Palette, Tape};
use crate::search::{Ending, Outcome, Runner};
use crate::subject::Subject;
use crate::verdict::Verdict;

/// The calls spent on one row, unless the user sets a budget.
const TRIES: usize = 2000;

/// The block of each argument of `tape`.
pub(crate) fn blocks(partitions: &[Partition], tape: &Tape) -> Vec<usize> {
    let block =
        |(partition, start): (&Partition, usize)| match tape.0.get(start + if partition.is_bool { 1 } else { 2 }) {
            Some(choice) if partition.is_bool => usize::from(choice.value == 0),
            choice => choice.map_or(0, |choice| choice.value as usize),
        };
    partitions.iter().zip(tape.children(None)).map(block).collect()
}

/// The choices that select the blocks of `row`, with the solver's `values` inside them.
fn pinned(partitions: &[Partition], row: &[Option<usize>], values: &[Hint]) -> Tape {
    let mut choices = Vec::new();
    for (index, (partition, block)) in partitions.iter().zip(row).enumerate() {
        choices.push(Choice::loose(0, 0));
        match (block, values.get(index)) {
            (None, _) => {}
            (Some(block), _) if partition.is_bool => choices.push(Choice::loose(u128::from(*block == 0), 1)),
            (Some(block), value) => {
                choices.extend([Choice::loose(0, 1), Choice::loose(*block as u128, 2)]);
                choices.extend(if let Some(Hint::Scalar(bits)) = value { Some(Choice::loose(*bits, 3)) } else { None });
            }
        }
    }
    Tape(choices)
}

/// A witness whose arguments are in the blocks of `row`, or why there is none.
pub(crate) fn find(runner: &mut Runner, row: &[Option<usize>], values: &[Hint]) -> Result<Tape, Ending> {
    let (model, tries) = (runner.model, runner.subject.loaded().suite.tries.unwrap_or(TRIES));
    let mut palette = Palette { bold: true, ..Palette::default() };
    model.literals.iter().for_each(|literal| palette.own.add(literal.clone()));
    let palette = Rc::new(palette);
    for attempt in 0..tries.max(2) {
        let chance = (attempt > 1).then(|| (Random::new(attempt as u64), Rc::clone(&palette)));
        let sample = runner.run_with(pinned(&model.partitions, row, if attempt == 0 { values } else { &[] }), chance);
        if sample.is_valid() {
            return Ok(sample.tape);
        } else if row.iter().all(Option::is_some) && sample.tape.0.iter().all(|choice| choice.depth < 3) {
            return Err(Ending::Forbidden);
        }
    }
    Err(Ending::Spent(tries))
}

/// Each way to keep `count` of the blocks of `row`, from position `from` on, with their positions.
fn subsets(row: &[usize], from: usize, count: usize) -> Vec<Vec<(usize, usize)>> {
    let Some(rest) = count.checked_sub(1) else { return vec![Vec::new()] };
    let starting = |first: usize| {
        subsets(row, first + 1, rest).into_iter().map(move |tail| [vec![(first, row[first])], tail].concat())
    };
    (from..row.len()).flat_map(starting).collect()
}

impl Subject {
    /// The outcome for one row of a plan.
    pub(crate) fn combination(&'static self, runner: &mut Runner, plan: usize, index: usize, row: &[usize]) -> Outcome {
        let plan = &self.loaded().suite.plans[plan];
        let seed = if let Entry::Open { seeds, .. } = &plan.entries[index] { seeds.first() } else { None };
        let row: Vec<_> = row.iter().copied().map(Some).collect();
        match find(runner, &row, seed.map_or(&[], |&seed| &plan.seeds[seed].arguments)) {
            Ok(tape) => Outcome::Met { rung: 0, inputs: vec![(tape, Vec::new())] },
            Err(ending) => Outcome::Unmet { ending, nearest: vec![None] },
        }
    }

    /// Witnesses for the combinations of `strength` blocks that only forbidden rows of the plan hold,
    /// and how many of these no allowed row was found for.
    pub(crate) fn leftovers(&'static self, plan: usize, strength: usize) -> (Vec<Tape>, usize) {
        let (loaded, mut runner) = (self.loaded(), self.runner(plan));
        let (mut allowed, mut held) = (Vec::new(), BTreeSet::new());
        for (index, requirement) in loaded.requirements[plan].iter().enumerate() {
            let Goal::Run(RunGoal::Combination(row)) = &requirement.rungs[0].goal else { continue };
            match loaded.suite.plans[plan].entries[index] {
                Entry::Open { .. } if matches!(self.verdict(plan, index), Verdict::Met { .. }) => {
                    allowed.push(row.clone())
                }
                _ => held.extend(subsets(row, 0, strength)),
            }
        }
        let (mut witnesses, mut impossible) = (Vec::new(), 0);
        for combination in held {
            if allowed.iter().any(|row| combination.iter().all(|&(parameter, block)| row[parameter] == block)) {
                continue;
            }
            let mut row = vec![None; runner.model.partitions.len()];
            combination.into_iter().for_each(|(parameter, block)| row[parameter] = Some(block));
            match find(&mut runner, &row, &[]) {
                Ok(tape) => {
                    allowed.push(blocks(&runner.model.partitions, &tape));
                    witnesses.push(tape);
                }
                Err(_) => impossible += 1,
            }
        }
        (witnesses, impossible)
    }
}
