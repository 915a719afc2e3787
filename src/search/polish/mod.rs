//! From any witness to a good one, with the same row: next to its own clause's boundary, then with
//! the decision's outcome showing in the function's result, then small.

mod boundary;
mod contrast;
mod settled;

use logicov_core::logic::{Goal, Relation, RowGoal, RunGoal, View};

use super::shrink::Shrinker;
use super::{Observation, Runner, Sample};
use crate::input::Tape;
use crate::probe::Operand;

/// The inputs of the survey that are tried as surroundings in which a decision's outcome shows.
const SURROUNDINGS: usize = 24;

/// The calls for one requirement, times the square of the function's width.
const EFFORT: usize = 4_000_000;

/// The input of one test.
#[derive(Clone)]
pub(crate) struct Witness {
    pub tape: Tape,
    /// Whether its skipped calls are missing, since it lies too far beyond their guard to force them.
    pub withheld: bool,
}

/// Polishes the `inputs` that meet `goal`, each of which comes with its row. `others` gives inputs
/// that take other ways through the function.
pub(crate) fn polish(
    runner: &mut Runner,
    goal: &Goal,
    inputs: &[(Tape, Vec<Option<bool>>)],
    others: &dyn Fn(&mut Runner) -> Vec<Tape>,
) -> Vec<Witness> {
    let goal = match goal {
        Goal::Rows(goal) => goal,
        Goal::Run(goal) => {
            return inputs
                .iter()
                .map(|(tape, _)| Witness { tape: shrink_run(runner, goal, tape), withheld: false })
                .collect();
        }
    };
    let is_returned = runner.model.decisions[goal.decision].returned;
    let others = &if is_returned && inputs.len() > 1 { Vec::new() } else { others(runner) };
    let withheld = inputs.iter().map(|(tape, row)| is_withheld(runner, goal, tape, row)).collect::<Vec<_>>();
    for ((tape, _), _) in inputs.iter().zip(&withheld).filter(|(_, withheld)| !**withheld) {
        runner.reach.allow(runner.model, goal.decision, tape);
    }
    // A run costs as much as the function is wide, and a wide one has that many more tests.
    let conditions: usize = runner.model.covered_decisions().map(|(_, decision)| decision.conditions.len()).sum();
    let width = conditions + inputs.first().map_or(0, |(tape, _)| tape.children(None).len());
    let mut polisher = Polisher { deadline: runner.calls + (EFFORT / (width * width)).max(4), runner, goal };
    let mut sides = inputs
        .iter()
        .zip(withheld)
        .map(|((tape, row), withheld)| Side { tape: tape.clone(), row: row.clone(), withheld, distance: f64::INFINITY })
        .collect::<Vec<_>>();
    for side in &mut sides {
        side.tape = polisher.shrink(side);
    }
    let partner = polisher.partner(&sides, others);
    let count = sides.len();
    sides.extend(partner);
    for index in 0..count {
        let opposite = sides.get(1 - index).map(|side| side.tape.clone());
        polisher.find_boundary(&mut sides[index], opposite.as_ref());
    }
    if let [first, second] = &mut sides[..]
        && !is_returned
    {
        polisher.show_outcome(first, second, others);
    }
    sides.into_iter().take(count).map(|Side { tape, withheld, .. }| Witness { tape, withheld }).collect()
}

/// The `inputs` that meet `goal`, each of which comes with its row, just as they are.
pub(crate) fn unpolished(runner: &mut Runner, goal: &Goal, inputs: &[(Tape, Vec<Option<bool>>)]) -> Vec<Witness> {
    let witness = |(tape, row): &(Tape, Vec<_>)| Witness {
        withheld: matches!(goal, Goal::Rows(goal) if is_withheld(runner, goal, tape, row)),
        tape: tape.clone(),
    };
    inputs.iter().map(witness).collect()
}

/// Whether `row` lacks values because they were not forced on `tape`.
fn is_withheld(runner: &mut Runner, goal: &RowGoal, tape: &Tape, row: &[Option<bool>]) -> bool {
    let (decision, mut sample) = (&runner.model.decisions[goal.decision], runner.run(tape.clone()));
    let has_row = |observation: &Observation| observation.values(decision, goal.view).as_deref() == Some(row);
    let unforced = sample
        .of(goal.decision)
        .find(|(_, own)| goal.view == View::Clauses && own.is_pending() && has_row(own))
        .map(|(index, _)| index);
    // The row may also lack those values because forcing panics.
    unforced.is_some_and(|index| {
        !runner.is_tame(&sample, index) || {
            runner.force(&mut sample, index);
            !has_row(&sample.observations[index])
        }
    })
}

/// The simplest input found on which `decision` is evaluated as it is on `tape`.
pub(crate) fn simplify_miss(runner: &mut Runner, decision: usize, tape: &Tape) -> Tape {
    let mut view = |tape: Tape| {
        let sample = runner.run(tape);
        let values = sample
            .of(decision)
            .map(|(_, observation)| {
                observation.conditions.iter().map(|seen| (seen.value, seen.ticks)).collect::<Vec<_>>()
            })
            .collect::<Vec<_>>();
        (sample.is_valid(), values, sample.tape)
    };
    let (_, wanted, _) = view(tape.clone());
    Shrinker::new(tape.clone(), &mut |tape| {
        Some(view(tape)).filter(|(valid, values, _)| *valid && *values == wanted).map(|(.., tape)| tape)
    })
    .shrink()
}

/// The simplest input found that meets `goal`, as `tape` does.
fn shrink_run(runner: &mut Runner, goal: &RunGoal, tape: &Tape) -> Tape {
    if let RunGoal::Boundary { decision, .. } = goal {
        runner.reach.allow(runner.model, *decision, tape);
    }
    let mut meets = |tape| {
        let mut sample = runner.run(tape);
        let tame =
            runner.at_boundary(goal, &sample).filter(|&index| runner.is_tame(&sample, index)).collect::<Vec<_>>();
        for index in tame {
            runner.force(&mut sample, index);
        }
        runner.meets(goal, &sample).then_some(sample.tape)
    };
    Shrinker::new(tape.clone(), &mut meets).shrink()
}

#[derive(Clone)]
struct Side {
    tape: Tape,
    row: Vec<Option<bool>>,
    withheld: bool,
    /// How far from its boundary the major clause may be.
    distance: f64,
}

struct Polisher<'a> {
    runner: &'a mut Runner,
    goal: &'a RowGoal,
    /// The number of calls at which polishing ends.
    deadline: usize,
}

impl Polisher<'_> {
    /// The condition whose boundary matters: the major's, or the only one.
    fn own_condition(&self, observation: &Observation) -> Option<usize> {
        let decision = &self.runner.model.decisions[self.goal.decision];
        let variable = self.goal.major.or((decision.width(self.goal.view) == 1).then_some(0))?;
        Some(observation.showing(decision, self.goal.view, variable))
    }

    fn relation(&self, observation: &Observation) -> Option<Relation> {
        let model = self.runner.model;
        model.step(&model.decisions[self.goal.decision].conditions[self.own_condition(observation)?]).relation
    }

    fn gap(&self, observation: &Observation) -> Option<f64> {
        let (index, relation) = (self.own_condition(observation)?, self.relation(observation)?);
        // The float next to a constant says no more about `==` than a readable one.
        let is_float = matches!(observation.conditions[index].operands[0], Operand::Float(..));
        observation.gap(index).filter(|_| relation.is_ordering() || !is_float)
    }

    /// The index of the observation of `sample` that has the row of `side`, near enough.
    fn find(&mut self, side: &Side, sample: &mut Sample) -> Option<usize> {
        let (decision, view) = (&self.runner.model.decisions[self.goal.decision], self.goal.view);
        if !sample.is_valid() {
            return None;
        }
        for index in 0..sample.observations.len() {
            let observation = &sample.observations[index];
            if observation.decision != self.goal.decision {
                continue;
            }
            let Some(mut known) = observation.values(decision, view) else { continue };
            if view == View::Clauses && observation.is_pending() {
                let fits = known.iter().zip(&side.row).all(|(known, wanted)| known.is_none() || known == wanted);
                if fits && self.runner.is_tame(sample, index) {
                    self.runner.force(sample, index);
                    known = sample.observations[index].values(decision, view).unwrap_or_default();
                } else if !side.withheld {
                    continue;
                }
            }
            let is_near = |gap: f64| gap.abs() <= side.distance;
            if known == side.row
                && (side.distance.is_infinite() || self.gap(&sample.observations[index]).is_some_and(is_near))
            {
                return Some(index);
            }
        }
        None
    }

    fn run(&mut self, tape: Tape) -> Option<Sample> {
        (self.runner.calls < self.deadline).then(|| self.runner.run(tape))
    }

    fn holds(&mut self, side: &Side, tape: Tape) -> Option<Sample> {
        let mut sample = self.run(tape)?;
        self.find(side, &mut sample).map(|_| sample)
    }

    fn shrink(&mut self, side: &Side) -> Tape {
        let fuel = self.deadline.saturating_sub(self.runner.calls) / 3;
        let settled = self.settled(side, fuel);
        Shrinker::new(side.tape.clone(), &mut |tape| Some(self.holds(side, tape)?.tape))
            .at_most(fuel)
            .leaving(settled)
            .shrink()
    }

    fn approach(&mut self, side: &Side, other: &Tape, closely: bool) -> Tape {
        Shrinker::new(side.tape.clone(), &mut |tape| Some(self.holds(side, tape)?.tape)).approach(other, closely)
    }

    /// For a goal of one row, an input to contrast it with: the major, if there is one, has the
    /// other value there, and preferably the decision has the other outcome.
    fn partner(&mut self, sides: &[Side], others: &[Tape]) -> Option<Side> {
        let [side] = sides else { return None };
        let (decision, view) = (&self.runner.model.decisions[self.goal.decision], self.goal.view);
        let outcome = |row: &[Option<bool>]| decision.formula(view).run(&mut |variable| row[variable] == Some(true));
        let mut best: Option<(usize, Side)> = None;
        for tape in others.iter().take(2 * SURROUNDINGS) {
            let Some(sample) = self.run(tape.clone()) else { break };
            let rows = sample.of(self.goal.decision).filter_map(|(_, observation)| observation.row(decision, view));
            for row in rows.filter(|row| {
                self.goal.major.is_none_or(|major| row.values[major] == side.row[major].map(|value| !value))
            }) {
                let differences = row.values.iter().zip(&side.row).filter(|(a, b)| a != b).count();
                let rank = differences + if row.outcome == outcome(&side.row) { side.row.len() } else { 0 };
                if differences > 0 && best.as_ref().is_none_or(|(least, _)| rank < *least) {
                    best = Some((
                        rank,
                        Side { tape: sample.tape.clone(), row: row.values, withheld: false, distance: f64::INFINITY },
                    ));
                }
            }
        }
        best.map(|(_, side)| side)
    }
}
