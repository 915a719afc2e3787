//! Whether samples meet a goal.

use logicov_core::logic::{Goal, Model, Partition, Relation, RunGoal, Side, View};

use super::{Ending, Witness};
use crate::exec::{Observation, Runner, Sample};
use crate::input::Tape;
use crate::probe::{Operand, Stop};

/// For each of `samples`, the index of the observation by which they meet `goal`, if they do.
pub(crate) fn confirm(runner: &mut Runner, goal: &Goal, samples: &[Sample]) -> Option<Vec<usize>> {
    let goal = match goal {
        Goal::Run(goal) => {
            let [sample] = samples else { return None };
            let observation = determining_at_boundary(runner.model, goal, sample);
            return meets(runner, goal, sample).then(|| vec![observation.unwrap_or(0)]);
        }
        _ if !samples.iter().all(Sample::is_valid) => return None,
        Goal::Rows(goal) => goal,
    };
    let formula = runner.model.decisions[goal.decision].formula(goal.view);
    let row = |(index, observation): (usize, &Observation)| Some((index, observation.row(goal.view)?));
    let rows: Vec<Vec<_>> = samples.iter().map(|sample| sample.of(goal.decision).filter_map(row).collect()).collect();
    match &rows[..] {
        [only] => only.iter().find(|(_, row)| goal.is_met_by(formula, &[row])).map(|(index, _)| vec![*index]),
        [first, second] => first.iter().find_map(|(a, one)| {
            second.iter().find(|(_, other)| goal.is_met_by(formula, &[one, other])).map(|(b, _)| vec![*a, *b])
        }),
        _ => None,
    }
}

/// Runs a witness of `goal`, and forces what it was forced on when it was found.
pub(crate) fn replay(runner: &mut Runner, goal: &Goal, witness: &Witness) -> Sample {
    let mut sample = runner.run(witness.tape.clone());
    let own: Vec<usize> = match goal {
        Goal::Rows(goal) if goal.view == View::Conditions => Vec::new(),
        Goal::Rows(goal) => sample.of(goal.decision).map(|(index, _)| index).collect(),
        Goal::Run(goal) => at_boundary(runner.model, goal, &sample),
    };
    for index in own {
        if witness.withheld { sample.observations[index].withhold() } else { runner.force(&mut sample, index) }
    }
    sample
}

/// Whether `sample` meets `goal`. For a boundary, pending steps must have been forced. A mutant takes another run.
pub(super) fn meets(runner: &mut Runner, goal: &RunGoal, sample: &Sample) -> bool {
    let model = runner.model;
    match *goal {
        RunGoal::Disagree => sample.disagrees(),
        _ if !sample.is_valid() => false,
        RunGoal::Reach(point) => sample.points.contains(&point),
        RunGoal::Boundary { .. } => determining_at_boundary(model, goal, sample).is_some(),
        RunGoal::Path(ref path) => model.graph.route(&sample.path).as_ref() == Some(path),
        RunGoal::Iterations { fork, least, most } => {
            model.graph.iterations(fork, &sample.path).iter().any(|count| (least..=most).contains(count))
        }
        RunGoal::Combination(ref row) => blocks(&model.partitions, &sample.tape) == *row,
        // No run meets these on its own.
        RunGoal::Independent | RunGoal::Leftovers(_) => false,
        RunGoal::Kill(mutant) if model.mutants[mutant].swap.is_none() && !sample.switches.contains(&mutant) => false,
        RunGoal::Kill(mutant) => {
            let result = runner.mutated(mutant, sample);
            result != Err(Stop::NoArguments) && runner.tells_apart(sample, &result)
        }
    }
}

/// The first observation that meets a boundary goal: its comparison is where it is wanted, and determines the decision.
fn determining_at_boundary(model: &Model, goal: &RunGoal, sample: &Sample) -> Option<usize> {
    let RunGoal::Boundary { clause, .. } = *goal else { return None };
    let row = |index: usize| sample.observations[index].row(View::Clauses);
    at_boundary(model, goal, sample).into_iter().find(|&index| row(index).is_some_and(|row| row.determining[clause]))
}

/// The observations in which the comparison of a boundary goal is where it is wanted.
pub(super) fn at_boundary(model: &Model, goal: &RunGoal, sample: &Sample) -> Vec<usize> {
    let RunGoal::Boundary { decision, clause, side } = *goal else { return Vec::new() };
    let own = &model.decisions[decision];
    let (first, relation) = (own.clauses[clause].first, model.step(own.condition(View::Clauses, clause)).relation);
    let is_there = |observation: &Observation| match (&observation.conditions[first], relation) {
        (seen, Some(relation @ (Relation::Equal | Relation::Unequal))) if side == Side::On => {
            seen.value == Some(relation == Relation::Equal)
        }
        (seen, _) => seen.value.is_some() && seen.operands[0].side(&seen.operands[1]) == Some(side),
    };
    sample.of(decision).filter(|(_, observation)| is_there(observation)).map(|(index, _)| index).collect()
}

/// Why it is no use to search on for a boundary goal, if the operands in `sample` show that.
pub(super) fn lacks_value(model: &Model, goal: &RunGoal, sample: &Sample) -> Option<Ending> {
    let RunGoal::Boundary { decision, clause, side } = *goal else { return None };
    let own = &model.decisions[decision];
    let step = model.step(own.condition(View::Clauses, clause));
    let compared = sample.of(decision).map(|(_, observation)| &observation.conditions[own.clauses[clause].first]);
    compared.filter(|seen| seen.value.is_some()).find_map(|seen| {
        // A constant at the end of its type has nothing beyond it.
        let is_at_end = |index: usize, greatest: bool| {
            let Operand::Integer(sort, bits) = seen.operands[index] else { return false };
            step.constant[index] && bits == if greatest { sort.max() } else { sort.min() }
        };
        match (side, &seen.operands[0]) {
            (_, Operand::Unknown) if step.relation.is_some_and(Relation::is_ordering) => Some(Ending::Unreadable),
            (Side::On, _) => None,
            (_, Operand::Unknown | Operand::Only | Operand::Text(_)) => Some(Ending::NoSuchValue),
            _ if is_at_end(0, side == Side::Below) || is_at_end(1, side == Side::Above) => Some(Ending::NoSuchValue),
            _ => None,
        }
    })
}

/// The block of each argument of `tape`.
pub(crate) fn blocks(partitions: &[Partition], tape: &Tape) -> Vec<usize> {
    let block =
        |(partition, start): (&Partition, usize)| match tape.0.get(start + if partition.is_bool { 1 } else { 2 }) {
            Some(choice) if partition.is_bool => usize::from(choice.value == 0),
            choice => choice.map_or(0, |choice| choice.value as usize),
        };
    partitions.iter().zip(tape.children(None)).map(block).collect()
}
