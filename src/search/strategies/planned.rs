//! Taking the inputs of a requirement straight from the plan. Then a test that runs in a process of its own does not
//! have to search for the others' rows.

use logicov_core::criteria::Requirement;
use logicov_core::logic::{Goal, RunGoal};
use logicov_core::suite::{Entry, Plan};

use super::combination::in_blocks;
use crate::exec::{Runner, Sample};
use crate::input::Tape;
use crate::search::goals::confirm;
use crate::search::{Verdict, Witness};

/// The verdict on the requirement with this index, if it needs no survey. That is so for a combination of blocks, and
/// where the solver knows all about the function and the probe confirms its witness.
pub(crate) fn planned(runner: &mut Runner, plan: &Plan, index: usize, requirement: &Requirement) -> Option<Verdict> {
    let seeds = if let Entry::Open { seeds, .. } = &plan.entries[index] { &seeds[..] } else { &[] };
    if let goal @ Goal::Run(RunGoal::Combination(row)) = &requirement.rungs[0].goal {
        let row = row.iter().copied().map(Some).collect::<Vec<_>>();
        return Some(match in_blocks(runner, &row, seeds.first().map_or(&[], |&seed| &plan.seeds[seed].arguments)) {
            Ok(tape) => Verdict::Met { rung: 0, goal: goal.clone(), inputs: vec![Witness::new(tape, Vec::new())] },
            Err(ending) => Verdict::Unmet { ending, nearest: vec![None] },
        });
    } else if seeds.is_empty() || !plan.seeds.iter().all(|seed| seed.exact) {
        return None;
    }
    let rung = plan.entries[index].rung();
    let goal = &requirement.rungs[rung].goal;
    let samples: Vec<_> = seeds.iter().map(|&seed| runner.run(Tape::from_hints(&plan.seeds[seed].arguments))).collect();
    let observations = confirm(runner, goal, &samples)?;
    let witness = |(sample, index): (Sample, usize)| {
        let row = if let Goal::Rows(goal) = goal { sample.observations[index].values(goal.view)? } else { Vec::new() };
        Some(Witness::new(sample.tape, row))
    };
    let inputs = samples.into_iter().zip(observations).map(witness).collect::<Option<_>>()?;
    Some(Verdict::Met { rung, goal: goal.clone(), inputs })
}
