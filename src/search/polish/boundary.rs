//! Moving a witness next to the boundary of its own clause.

use logicov_core::logic::Relation;

use super::{Polisher, Side};
use crate::input::{Kind, Tape};
use crate::probe::Operand;
use crate::search::{Observation, line};

/// The small values that one number is given, so that another can close a gap.
const NUDGES: u8 = 6;

#[derive(Clone, Copy)]
struct Target {
    /// Which evaluation of the decision to steer by.
    repeat: usize,
    /// The least distance from the boundary that the row allows.
    nearest: f64,
}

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
        let target = Target { repeat, nearest };
        let (limit, numbers) = (self.deadline.min(self.runner.calls + 600), line::numbers(&side.tape));
        // A number that is itself an operand most likely closes the gap.
        let operands = self
            .own_condition(observation)
            .map(|own| observation.conditions[own].operands.each_ref().map(Operand::bits));
        let is_operand = |&index: &usize| operands.is_some_and(|both| both.contains(&Some(before.0[index].bits())));
        let (likely, others): (Vec<usize>, Vec<usize>) = numbers.into_iter().partition(is_operand);
        let mut is_direct = false;
        for &choice in likely.iter().chain(&others) {
            if side.distance > nearest && self.runner.calls < limit {
                let matters = self.close_gap(side, side.tape.clone(), choice, &mut gap, target);
                // At zero, a factor cannot be told from its product.
                is_direct |=
                    matters && likely.contains(&choice) && (before.0[choice].bits() != 0 || side.distance <= nearest);
            }
        }
        if is_whole && is_ordering && !is_direct {
            self.close_gap_with_two(side, target);
        }
        // The input was simple before, and an operand at its boundary can be no simpler.
        if side.tape != before && !is_direct {
            side.tape = self.shrink(side);
        }
    }

    /// No one number closes the gap of `3 * a + 5 * b` or of `a * b`, until another has moved.
    fn close_gap_with_two(&mut self, side: &mut Side, target: Target) {
        let Target { repeat, nearest } = target;
        let (limit, start) = (self.deadline.min(self.runner.calls + 600), side.tape.clone());
        let mut numbers = line::numbers(&start);
        numbers.truncate(8);
        for step in 1..=NUDGES {
            for other in numbers.clone() {
                if side.distance <= nearest || self.runner.calls >= limit || numbers.len() < 2 {
                    return;
                }
                let from = start.with(other, start.0[other].simplest().plus(step.into()));
                let sample = self.run(from.clone());
                let Some(gap) = sample.and_then(|sample| self.gap(sample.of(self.goal.decision).nth(repeat)?.1)) else {
                    continue;
                };
                let mut matters = |choice| {
                    side.distance > nearest && self.close_gap(side, from.clone(), choice, &mut { gap }, target)
                };
                // What changes nothing beside a number that is not zero has no part in the comparison.
                let idle =
                    numbers.iter().copied().filter(|&choice| choice != other && !matters(choice)).collect::<Vec<_>>();
                if idle.len() + 1 < numbers.len() {
                    numbers.retain(|choice| !idle.contains(choice));
                }
            }
        }
    }

    /// Changes one number of `from`, where the gap is `gap`, and moves `side` to whatever is nearer
    /// than it is. Says whether the number matters.
    fn close_gap(&mut self, side: &mut Side, from: Tape, choice: usize, gap: &mut f64, target: Target) -> bool {
        from.0.get(choice).is_some_and(|choice| choice.kind != Kind::Variant)
            && line::close_gap(&from, choice, *gap, &mut |tape| {
                let mut sample = (side.distance > target.nearest).then(|| self.run(tape))??;
                let moved = self.find(side, &mut sample).and_then(|found| self.gap(&sample.observations[found]));
                if let Some(moved) = moved.filter(|moved| moved.abs() < side.distance) {
                    (side.tape, side.distance, *gap) = (sample.tape.clone(), moved.abs(), moved);
                }
                moved.or_else(|| self.gap(sample.of(self.goal.decision).nth(target.repeat)?.1))
            })
    }

    /// Whether the major clause keeps its value when its two sides are equal.
    fn may_touch(&self, observation: &Observation) -> bool {
        let equal = self.relation(observation).map(|relation| relation.holds(std::cmp::Ordering::Equal));
        self.own_condition(observation).is_some_and(|index| equal == observation.conditions[index].value)
    }
}
