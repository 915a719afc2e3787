//! From any witness to a good one, with the same row: next to its own clause's boundary, then with
//! the decision's outcome showing in the function's result, then small.

mod boundary;
mod contrast;
mod polisher;
mod settled;
mod shrink;

use logicov_core::logic::{Goal, RunGoal, View};

use self::polisher::{Draft, Polisher};
pub(super) use self::shrink::Shrinker;
use super::goals::{at_boundary, meets};
use super::limit::{Limit, steps};
use super::{Levers, Witness};
use crate::exec::{Runner, Sample};
use crate::input::Tape;

/// The calls for one requirement, times the square of the function's width.
const EFFORT: usize = 4_000_000;

/// Polishes the `inputs` that meet `goal`. `others` gives inputs that take other ways through the function.
pub(crate) fn polish(
    runner: &mut Runner,
    goal: &Goal,
    inputs: &[Witness],
    others: &dyn Fn(&mut Runner) -> Vec<Tape>,
    levers: &Levers,
) -> Vec<Witness> {
    inputs.iter().for_each(|input| runner.bounds.admit(&input.tape));
    let rows = match goal {
        Goal::Rows(rows) => rows,
        Goal::Run(goal) => {
            let polished = |input: &Witness| {
                step_from_anchor(runner, goal, &input.tape, others)
                    .unwrap_or_else(|| shrink_run(runner, goal, &input.tape))
            };
            return inputs.iter().map(polished).map(|tape| Witness::new(tape, Vec::new())).collect();
        }
    };
    let is_returned = runner.model.decisions[rows.decision].returned;
    let others = &if is_returned && inputs.len() > 1 { Vec::new() } else { others(runner) };
    // A run costs as much as the function is wide, and a wide one has that many more tests.
    let conditions: usize = runner.model.covered_decisions().map(|(_, decision)| decision.conditions.len()).sum();
    let width = conditions + inputs.first().map_or(0, |input| input.tape.children(None).len());
    let polisher =
        &mut Polisher { deadline: runner.calls() + (EFFORT / (width * width)).max(4), runner, goal: rows, levers };
    let mut drafts = inputs.iter().cloned().map(Draft::new).collect::<Vec<_>>();
    for draft in &mut drafts {
        draft.tape = settled::shrink(polisher, draft);
    }
    let (count, partner) = (drafts.len(), contrast::partner(polisher, &drafts, others));
    drafts.extend(partner);
    for index in 0..count {
        let opposite = drafts.get(1 - index).map(|draft| draft.tape.clone());
        boundary::find_boundary(polisher, &mut drafts[index], opposite.as_ref());
    }
    if rows.view == View::Conditions {
        contrast::unmask(polisher, &mut drafts);
    }
    if let [first, second] = &mut drafts[..]
        && !is_returned
    {
        contrast::show_outcome(polisher, first, second, others);
    }
    drafts.into_iter().take(count).map(|Draft { tape, row, .. }| Witness { tape, row }).collect()
}

/// The simplest input found on which `decision` is evaluated as it is on `tape`.
pub(crate) fn simplify_miss(runner: &mut Runner, decision: usize, tape: &Tape) -> Tape {
    let shown = |sample: &Sample| -> Vec<_> {
        let conditions = sample.of(decision).flat_map(|(_, observation)| &observation.conditions);
        conditions.map(|seen| (seen.value, seen.ticks)).collect()
    };
    let wanted = shown(&runner.run(tape.clone()));
    let mut keep =
        |tape| Some(runner.run(tape)).filter(|own| own.is_valid() && shown(own) == wanted).map(|own| own.tape);
    Shrinker::new(tape.clone(), &mut keep).shrink()
}

/// The simplest input found that meets `goal`, as `tape` does.
fn shrink_run(runner: &mut Runner, goal: &RunGoal, tape: &Tape) -> Tape {
    Shrinker::new(tape.clone(), &mut |tape| meeting(runner, goal, tape)).shrink()
}

/// The choices that `tape` comes to, if they meet `goal`.
fn meeting(runner: &mut Runner, goal: &RunGoal, tape: Tape) -> Option<Tape> {
    let mut sample = (!runner.is_exhausted()).then(|| runner.run(tape))?;
    for index in at_boundary(runner.model, goal, &sample) {
        runner.force(&mut sample, index);
    }
    meets(runner, goal, &sample).then_some(sample.tape)
}

/// An input that meets a boundary goal as `tape` does, and is one step from one of `others` that meets its
/// [anchor](Limit::anchor). A guard or an earlier arm that lets that one into a range lets a range show that is too narrow.
fn step_from_anchor(
    runner: &mut Runner,
    goal: &RunGoal,
    tape: &Tape,
    others: &dyn Fn(&mut Runner) -> Vec<Tape>,
) -> Option<Tape> {
    let limit = Limit::of(runner.model, goal)?;
    let mut sample = runner.run(tape.clone());
    for index in limit.observations(&sample) {
        runner.force(&mut sample, index);
    }
    let anchor = limit.anchor(goal, &sample)?;
    let start = others(runner).into_iter().find_map(|tape| meeting(runner, &anchor, tape))?;
    let start = shrink_run(runner, &anchor, &start);
    steps(&start).find_map(|(index, choice)| meeting(runner, goal, start.with(index, choice)))
}
