//! Moving a witness next to the boundary of its own clause.

use logicov_core::logic::Relation;

use super::polisher::{Draft, Polisher};
use super::settled::shrink;
use crate::exec::Observation;
use crate::input::{Kind, Tape};
use crate::probe::Operand;
use crate::search::line;

/// The small values that one number is given, so that another can close a gap.
const NUDGES: u8 = 6;

#[derive(Clone, Copy)]
struct Target {
    /// Which evaluation of the decision to steer by.
    repeat: usize,
    /// The least distance from the boundary that the row allows.
    nearest: f64,
}

/// Moves `draft` next to the boundary of its clause. `opposite` lies beyond that.
pub(super) fn find_boundary(polisher: &mut Polisher, draft: &mut Draft, opposite: Option<&Tape>) {
    let Some(mut sample) = polisher.run(draft.tape.clone()) else { return };
    let Some(index) = polisher.find(draft, &mut sample) else { return };
    let (observation, before) = (&sample.observations[index], draft.tape.clone());
    let Some(mut gap) = polisher.gap(observation) else {
        // Without operands to go by, the boundary is wherever the way to the other row ends.
        if let Some(opposite) = opposite.filter(|_| polisher.own_condition(observation).is_some()) {
            draft.tape = polisher.approach(draft, opposite, true);
        }
        return;
    };
    let operands = polisher.own_condition(observation).map(|own| &observation.conditions[own].operands);
    let is_whole = operands.is_some_and(|[left, _]| !matches!(left, Operand::Float(..)));
    let is_ordering = polisher.relation(observation).is_some_and(Relation::is_ordering);
    let repeat = sample.repeat(observation);
    draft.distance = gap.abs();
    // Whether a gap of 1 is the nearest depends on the side; one step inwards tells.
    let nearest = if is_whole && !may_touch(polisher, observation) { 1.0 } else { 0.0 };
    let target = Target { repeat, nearest };
    let (limit, numbers) = (polisher.deadline.min(polisher.runner.calls() + 600), line::numbers(&draft.tape));
    // A number that is itself an operand most likely closes the gap.
    let operands = operands.map(|both| both.each_ref().map(Operand::bits));
    let is_operand = |&index: &usize| operands.is_some_and(|both| both.contains(&Some(before.0[index].bits())));
    let (likely, others): (Vec<usize>, Vec<usize>) = numbers.into_iter().partition(is_operand);
    let mut is_direct = false;
    for &choice in likely.iter().chain(&others) {
        if draft.distance > nearest && polisher.runner.calls() < limit {
            let matters = close_gap(polisher, draft, draft.tape.clone(), choice, &mut gap, target);
            // At zero, a factor cannot be told from its product.
            is_direct |=
                matters && likely.contains(&choice) && (before.0[choice].bits() != 0 || draft.distance <= nearest);
        }
    }
    if is_whole && is_ordering && !is_direct {
        close_gap_with_two(polisher, draft, target);
    }
    // The input was simple before, and an operand at its boundary can be no simpler.
    if draft.tape != before && !is_direct {
        draft.tape = shrink(polisher, draft);
    }
}

/// No one number closes the gap of `3 * a + 5 * b` or of `a * b`, until another has moved.
fn close_gap_with_two(polisher: &mut Polisher, draft: &mut Draft, target: Target) {
    let Target { repeat, nearest } = target;
    let (limit, start) = (polisher.deadline.min(polisher.runner.calls() + 600), draft.tape.clone());
    let mut numbers = line::numbers(&start);
    numbers.truncate(8);
    for step in 1..=NUDGES {
        for other in numbers.clone() {
            if draft.distance <= nearest || polisher.runner.calls() >= limit || numbers.len() < 2 {
                return;
            }
            let from = start.with(other, start.0[other].simplest().plus(step.into()));
            let sample = polisher.run(from.clone());
            let Some(gap) = sample.and_then(|sample| polisher.gap(sample.of(polisher.goal.decision).nth(repeat)?.1))
            else {
                continue;
            };
            let mut matters = |choice| {
                draft.distance > nearest && close_gap(polisher, draft, from.clone(), choice, &mut { gap }, target)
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

/// Changes one number of `from`, where the gap is `gap`, and moves `draft` to whatever is nearer
/// than it is. Says whether the number matters.
fn close_gap(
    polisher: &mut Polisher,
    draft: &mut Draft,
    from: Tape,
    choice: usize,
    gap: &mut f64,
    target: Target,
) -> bool {
    from.0.get(choice).is_some_and(|choice| choice.kind != Kind::Variant)
        && line::close_gap(&from, choice, *gap, &mut |tape| {
            let mut sample = (draft.distance > target.nearest).then(|| polisher.run(tape))??;
            let moved = polisher.find(draft, &mut sample).and_then(|found| polisher.gap(&sample.observations[found]));
            if let Some(moved) = moved.filter(|moved| moved.abs() < draft.distance) {
                (draft.tape, draft.distance, *gap) = (sample.tape.clone(), moved.abs(), moved);
            }
            moved.or_else(|| polisher.gap(sample.of(polisher.goal.decision).nth(target.repeat)?.1))
        })
}

/// Whether the major clause keeps its value when its two sides are equal.
fn may_touch(polisher: &Polisher, observation: &Observation) -> bool {
    let equal = polisher.relation(observation).map(|relation| relation.holds(std::cmp::Ordering::Equal));
    polisher.own_condition(observation).is_some_and(|index| equal == observation.conditions[index].value)
}
