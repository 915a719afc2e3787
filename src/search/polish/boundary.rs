//! Moving a witness next to the boundary of its own clause.

use logicov_core::logic::Relation;

use super::{Polisher, Side};
use crate::input::{Kind, Tape};
use crate::probe::Operand;
use crate::search::{Observation, line};

/// The small values that one number is given, so that another can close a gap.
const NUDGES: u8 = 6;

impl Polisher<'_> {
    /// Moves `side` next to the boundary of its clause. `opposite` lies beyond that.
    pub(super) fn find_boundary(&mut self, side: &mut Side, opposite: Option<&Tape>) {
        let Some(mut sample) = self.run(side.tape.clone()) else { return };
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
            .is_some_and(|own| !matches!(observation.conditions[own].operands[0], Operand::Float(..)));
        let is_ordering = self.relation(observation).is_some_and(Relation::is_ordering);
        let repeat = sample.of(self.goal.decision).position(|(other, _)| other == index).unwrap_or(0);
        side.distance = gap.abs();
        // Whether a gap of 1 is the nearest depends on the side; one step inwards tells.
        let nearest = if is_whole && !self.may_touch(observation) { 1.0 } else { 0.0 };
        let (limit, numbers) = (self.deadline.min(self.runner.calls + 600), line::numbers(&side.tape));
        for &choice in &numbers {
            if side.distance > nearest && self.runner.calls <= limit {
                gap = self.close_gap(side, side.tape.clone(), choice, gap, repeat);
            }
        }
        // No one number closes the gap of `3 * a + 5 * b` or of `a * b`, until another has moved.
        let (limit, start) = (self.deadline.min(self.runner.calls + 600), side.tape.clone());
        let numbers: Vec<usize> =
            line::numbers(&start).into_iter().take(if is_whole && is_ordering { 8 } else { 0 }).collect();
        for (step, &other) in (1..=NUDGES).flat_map(|step| numbers.iter().map(move |other| (step, other))) {
            if side.distance <= nearest || self.runner.calls > limit || numbers.len() < 2 {
                break;
            }
            let from = start.with(other, start.0[other].simplest().plus(step.into()));
            let Some(moved) =
                self.run(from.clone()).and_then(|sample| self.gap(sample.of(self.goal.decision).nth(repeat)?.1))
            else {
                continue;
            };
            for &choice in numbers.iter().filter(|&&choice| choice != other) {
                if side.distance > nearest && (moved != gap || step == 1) {
                    self.close_gap(side, from.clone(), choice, moved, repeat);
                }
            }
        }
        if side.tape != before {
            side.tape = self.shrink(side);
        }
    }

    /// Changes one number of `from`, where the gap is `gap`, and moves `side` to whatever is nearer
    /// than it is. Returns the gap of the last such input. `repeat` says which evaluation to steer by.
    fn close_gap(&mut self, side: &mut Side, from: Tape, choice: usize, gap: f64, repeat: usize) -> f64 {
        let mut least = gap;
        if from.0.get(choice).is_some_and(|choice| choice.kind != Kind::Variant) {
            line::close_gap(&from, choice, gap, &mut |tape| {
                let mut sample = self.run(tape)?;
                let moved = self.find(side, &mut sample).and_then(|found| self.gap(&sample.observations[found]));
                if let Some(moved) = moved.filter(|moved| moved.abs() < side.distance) {
                    (side.tape, side.distance, least) = (sample.tape.clone(), moved.abs(), moved);
                }
                moved.or_else(|| self.gap(sample.of(self.goal.decision).nth(repeat)?.1))
            });
        }
        least
    }

    /// Whether the major clause keeps its value when its two sides are equal.
    fn may_touch(&self, observation: &Observation) -> bool {
        let equal = self.relation(observation).map(|relation| relation.holds(std::cmp::Ordering::Equal));
        self.own_condition(observation).is_some_and(|index| equal == observation.conditions[index].value)
    }
}
