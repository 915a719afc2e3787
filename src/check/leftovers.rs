//! The allowed combinations of blocks that only forbidden rows hold.

use std::collections::BTreeSet;

use logicov_core::logic::{Goal, RunGoal};
use logicov_core::suite::Entry;

use super::verdicts::Verdicts;
use crate::exec::Runner;
use crate::input::Tape;
use crate::search::{Verdict, blocks, in_blocks};

/// Each way to keep `count` of the blocks of `row`, from position `from` on, with their positions.
fn subsets(row: &[usize], from: usize, count: usize) -> Vec<Vec<(usize, usize)>> {
    let Some(rest) = count.checked_sub(1) else { return vec![Vec::new()] };
    let starting = |first: usize| {
        subsets(row, first + 1, rest).into_iter().map(move |tail| [vec![(first, row[first])], tail].concat())
    };
    (from..row.len()).flat_map(starting).collect()
}

/// Witnesses for the combinations of `strength` blocks that only forbidden rows of the plan hold,
/// and how many of these no allowed row was found for.
pub(super) fn leftovers(verdicts: &Verdicts, plan: usize, strength: usize) -> (Vec<Tape>, usize) {
    let (function, mut runner) = (verdicts.function, Runner::for_plan(verdicts.function, plan));
    let (mut allowed, mut held) = (Vec::new(), BTreeSet::new());
    for (index, requirement) in function.requirements[plan].iter().enumerate() {
        let Goal::Run(RunGoal::Combination(row)) = &requirement.rungs[0].goal else { continue };
        match function.suite.plans[plan].entries[index] {
            Entry::Open { .. } if matches!(verdicts.get(plan, index), Verdict::Met { .. }) => allowed.push(row.clone()),
            _ => held.extend(subsets(row, 0, strength)),
        }
    }
    let (mut witnesses, mut impossible) = (Vec::new(), 0);
    for combination in held {
        if allowed.iter().any(|row| combination.iter().all(|&(parameter, block)| row[parameter] == block)) {
            continue;
        }
        let mut row = vec![None; runner.model.partitions.len()];
        for (parameter, block) in combination {
            row[parameter] = Some(block);
        }
        match in_blocks(&mut runner, &row, &[]) {
            Ok(tape) => {
                allowed.push(blocks(&runner.model.partitions, &tape));
                witnesses.push(tape);
            }
            Err(_) => impossible += 1,
        }
    }
    (witnesses, impossible)
}
