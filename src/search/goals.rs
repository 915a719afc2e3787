//! Whether samples meet a goal.

use logicov_core::logic::{Goal, Model, Partition, RunGoal, View};

use super::Witness;
use super::limit::Limit;
use crate::exec::{Observation, Runner, Sample};
use crate::input::Tape;
use crate::probe::Stop;

/// For each of `samples`, the index of the observation by which they meet `goal`, if they do.
pub(crate) fn confirm(runner: &mut Runner, goal: &Goal, samples: &[Sample]) -> Option<Vec<usize>> {
    let goal = match goal {
        Goal::Run(goal) => {
            let [sample] = samples else { return None };
            let is_clause = matches!(goal, RunGoal::Boundary { .. });
            let observation =
                if is_clause { met_at(runner, goal, sample) } else { meets(runner, goal, sample).then_some(0) };
            return observation.map(|index| vec![index]);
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
        runner.force(&mut sample, index);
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
        RunGoal::Boundary { .. } | RunGoal::ArmBoundary { .. } => met_at(runner, goal, sample).is_some(),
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

/// The observations in which the comparison of a boundary goal may be where it is wanted.
pub(super) fn at_boundary(model: &'static Model, goal: &RunGoal, sample: &Sample) -> Vec<usize> {
    Limit::of(model, goal).map_or(Vec::new(), |limit| limit.observations(sample))
}

/// The index of the reading by which `sample` meets a boundary goal.
fn met_at(runner: &mut Runner, goal: &RunGoal, sample: &Sample) -> Option<usize> {
    Limit::of(runner.model, goal)?.met_at(runner, sample, true)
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
