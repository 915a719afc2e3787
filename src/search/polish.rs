//! From any witness to a good one, with the same row: next to its own clause's boundary, then with
//! the decision's outcome showing in the function's result, then small.

use logicov_core::logic::{Goal, RowGoal, View};

use super::shrink::Shrinker;
use super::{Observation, Runner, Sample, line};
use crate::call::Returned;
use crate::input::Tape;
use crate::probe::Operand;

/// The inputs of the survey that are tried as surroundings in which a decision's outcome shows.
const SURROUNDINGS: usize = 24;

/// Polishes the `inputs` that meet `goal`, each of which comes with its row. `others` are inputs
/// that take other ways through the function.
pub(crate) fn polish(
    runner: &mut Runner,
    goal: &Goal,
    inputs: &[(Tape, Vec<Option<bool>>)],
    others: &[Tape],
) -> Vec<Tape> {
    let goal = match goal {
        Goal::Rows(goal) => goal,
        Goal::Reach(point) => {
            let mut reaches = |tape| {
                Some(runner.run(tape))
                    .filter(|sample| sample.is_valid() && sample.points.contains(point))
                    .map(|sample| sample.tape)
            };
            return inputs.iter().map(|(tape, _)| Shrinker::new(tape.clone(), &mut reaches).shrink()).collect();
        }
    };
    inputs.iter().for_each(|(tape, _)| runner.reach.allow(runner.model, goal.decision, tape));
    let mut polisher = Polisher { runner, goal };
    let mut sides: Vec<Side> = inputs
        .iter()
        .map(|(tape, row)| Side { tape: tape.clone(), row: row.clone(), distance: f64::INFINITY })
        .collect();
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
        && !polisher.runner.model.decisions[goal.decision].returned
    {
        polisher.show_outcome(first, second, others);
    }
    sides.into_iter().take(count).map(|side| side.tape).collect()
}

#[derive(Clone)]
struct Side {
    tape: Tape,
    row: Vec<Option<bool>>,
    /// How far from its boundary the major clause may be.
    distance: f64,
}

struct Polisher<'a> {
    runner: &'a mut Runner,
    goal: &'a RowGoal,
}

impl Polisher<'_> {
    /// The condition whose boundary matters: the major's, or the only one.
    fn own_condition(&self, observation: &Observation) -> Option<usize> {
        let decision = &self.runner.model.decisions[self.goal.decision];
        let variable = self.goal.major.or((decision.width(self.goal.view) == 1).then_some(0))?;
        Some(observation.showing(decision, self.goal.view, variable))
    }

    fn gap(&self, observation: &Observation) -> Option<f64> {
        let index = self.own_condition(observation)?;
        let condition = &self.runner.model.decisions[self.goal.decision].conditions[index];
        let relation = self.runner.model.circuits[condition.circuit].steps[condition.step].relation?;
        // The float next to a constant says no more about `==` than a readable one.
        let is_float = matches!(observation.conditions[index].operands[0], Operand::Float(_));
        observation.gap(index).filter(|_| relation.is_ordering() || !is_float)
    }

    /// The index of the observation of `sample` that has the row of `side`, near enough.
    fn find(&mut self, side: &Side, sample: &mut Sample) -> Option<usize> {
        let (decision, view) = (&self.runner.model.decisions[self.goal.decision], self.goal.view);
        let own: Vec<usize> =
            sample.of(self.goal.decision).map(|(index, _)| index).filter(|_| sample.is_valid()).collect();
        own.into_iter().find(|&index| {
            let Some(known) = sample.observations[index].values(decision, view) else { return false };
            if view == View::Clauses && sample.observations[index].is_pending() {
                let fits = known.iter().zip(&side.row).all(|(known, wanted)| known.is_none() || known == wanted);
                if !fits || !self.runner.is_tame(sample, index) {
                    return false;
                }
                self.runner.force(sample, index);
            }
            let observation = &sample.observations[index];
            observation.values(decision, view).as_ref() == Some(&side.row)
                && (side.distance.is_infinite() || self.gap(observation).is_some_and(|gap| gap.abs() <= side.distance))
        })
    }

    fn holds(&mut self, side: &Side, tape: Tape) -> Option<Sample> {
        let mut sample = self.runner.run(tape);
        self.find(side, &mut sample).map(|_| sample)
    }

    fn shrink(&mut self, side: &Side) -> Tape {
        Shrinker::new(side.tape.clone(), &mut |tape| Some(self.holds(side, tape)?.tape)).shrink()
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
            let sample = self.runner.run(tape.clone());
            let rows = sample.of(self.goal.decision).filter_map(|(_, observation)| observation.row(decision, view));
            for row in rows.filter(|row| {
                self.goal.major.is_none_or(|major| row.values[major] == side.row[major].map(|value| !value))
            }) {
                let differences = row.values.iter().zip(&side.row).filter(|(a, b)| a != b).count();
                let rank = differences + if row.outcome == outcome(&side.row) { side.row.len() } else { 0 };
                if differences > 0 && best.as_ref().is_none_or(|(least, _)| rank < *least) {
                    best = Some((rank, Side { tape: sample.tape.clone(), row: row.values, distance: f64::INFINITY }));
                }
            }
        }
        best.map(|(_, side)| side)
    }

    /// Moves `side` next to the boundary of its clause. `opposite` lies beyond that.
    fn find_boundary(&mut self, side: &mut Side, opposite: Option<&Tape>) {
        let mut sample = self.runner.run(side.tape.clone());
        let Some(index) = self.find(side, &mut sample) else { return };
        let (observation, before) = (&sample.observations[index], side.tape.clone());
        let Some(mut gap) = self.gap(observation) else {
            // Without operands to go by, the boundary is wherever the way to the other row ends.
            if let Some(opposite) = opposite.filter(|_| self.own_condition(observation).is_some()) {
                side.tape = self.approach(side, opposite, true);
            }
            return;
        };
        let is_whole = self
            .own_condition(observation)
            .is_some_and(|own| !matches!(observation.conditions[own].operands[0], Operand::Float(_)));
        let repeat = sample.of(self.goal.decision).position(|(other, _)| other == index).unwrap_or(0);
        side.distance = gap.abs();
        // Whether a gap of 1 is the nearest depends on the side; one step inwards tells.
        let limit = self.runner.calls + 600;
        for choice in line::numbers(&side.tape).into_iter().rev() {
            if gap == 0.0 || self.runner.calls > limit || is_whole && gap.abs() == 1.0 && !self.may_touch(observation) {
                break;
            }
            let from = side.tape.clone();
            if from.0.get(choice).is_none_or(|choice| choice.kind == crate::input::Kind::Variant) {
                continue;
            }
            line::close_gap(&from, choice, gap, &mut |tape| {
                let mut sample = self.runner.run(tape);
                let moved = self.find(side, &mut sample).and_then(|found| self.gap(&sample.observations[found]));
                if let Some(moved) = moved.filter(|moved| moved.abs() < side.distance) {
                    (side.tape, side.distance, gap) = (sample.tape.clone(), moved.abs(), moved);
                }
                moved.or_else(|| self.gap(sample.of(self.goal.decision).nth(repeat)?.1))
            });
        }
        if side.tape != before {
            side.tape = self.shrink(side);
        }
    }

    /// Whether the major clause keeps its value when its two sides are equal.
    fn may_touch(&self, observation: &Observation) -> bool {
        self.own_condition(observation).is_some_and(|index| {
            let condition = &self.runner.model.decisions[self.goal.decision].conditions[index];
            let relation = self.runner.model.circuits[condition.circuit].steps[condition.step].relation;
            relation.map(|relation| relation.holds(std::cmp::Ordering::Equal)) == observation.conditions[index].value
        })
    }

    fn result(&mut self, tape: &Tape) -> Option<Returned> {
        self.runner.run(tape.clone()).result.ok()
    }

    /// `second` made as like `tape` as its row allows, if the function tells the two apart.
    fn contrast(&mut self, tape: &Tape, second: &Side) -> Option<Tape> {
        let near = self.approach(second, tape, false);
        (self.result(tape) != self.result(&near)).then_some(near)
    }

    /// Gives both sides surroundings in which the function has different results for them.
    fn show_outcome(&mut self, first: &mut Side, second: &mut Side, others: &[Tape]) {
        let limit = self.runner.calls + 3000;
        for surroundings in std::iter::once(&first.tape.clone()).chain(others.iter().rev().take(SURROUNDINGS)) {
            let moved = self.approach(first, surroundings, false);
            let Some(mut near) = self.contrast(&moved, second) else {
                if self.runner.calls > limit {
                    return;
                }
                continue;
            };
            let mut shows = |tape| {
                let tape = self.holds(first, tape).filter(|_| self.runner.calls <= limit)?.tape;
                near = self.contrast(&tape, second)?;
                Some(tape)
            };
            let simplest = if moved == first.tape { moved } else { Shrinker::new(moved, &mut shows).shrink() };
            (first.tape, second.tape) = (simplest, near);
            return;
        }
    }
}
