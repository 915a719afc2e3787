//! Shrinking a witness, except for the numbers that its own run shows can be no simpler. Most numbers that the
//! solver proposes are such, and finding that out by trial would be most of a test's time.

use super::polisher::{Draft, Polisher};
use super::shrink::Shrinker;
use crate::input::{Choice, Kind, Tape};

/// A number up to this size is quick to shrink, and may well equal an operand by chance.
const SMALL: f64 = 4.0;

/// The simplest input found that can stand in for `draft`.
pub(super) fn shrink(polisher: &mut Polisher, draft: &Draft) -> Tape {
    let fuel = polisher.deadline.saturating_sub(polisher.runner.calls()) / 3;
    let settled = settled(polisher, draft, fuel);
    let mut keep = |tape| Some(polisher.holds(draft, tape)?.tape);
    Shrinker::new(draft.tape.clone(), &mut keep).at_most(fuel).leaving(settled).shrink()
}

/// Each integer of `draft`, with its index, that is one side of a comparison, and cannot come any
/// nearer to zero on its own without changing that comparison. It looks at no more than `most`.
fn settled(polisher: &mut Polisher, draft: &Draft, most: usize) -> Vec<(usize, Choice)> {
    let is_large =
        |choice: &Choice| matches!(choice.kind, Kind::Signed | Kind::Unsigned) && choice.number().abs() > SMALL;
    let mut settled =
        draft.tape.0.iter().copied().enumerate().filter(|(_, choice)| is_large(choice)).take(most).collect::<Vec<_>>();
    let sample = if settled.is_empty() { None } else { polisher.run(draft.tape.clone()) };
    let Some(mut sample) = sample else { return Vec::new() };
    let Some(found) = polisher.find(draft, &mut sample) else { return Vec::new() };
    let (model, observation) = (polisher.runner.model, &sample.observations[found]);
    let is_held = |choice: Choice, condition: usize| {
        let (step, seen) = (model.step(&observation.source.conditions[condition]), &observation.conditions[condition]);
        let (Some(relation), Some(gap)) = (step.relation, observation.gap(condition)) else { return false };
        let changes = |less: f64| seen.value == Some(!relation.holds((gap - less).total_cmp(&0.0)));
        let holds = |side: usize, number: f64| {
            let is_choice = !step.constant[side] && seen.operands[side].bits() == Some(choice.bits());
            is_choice && changes(number.signum()) && changes(number)
        };
        holds(0, choice.number()) || holds(1, -choice.number())
    };
    settled.retain(|&(_, choice)| (0..observation.conditions.len()).any(|condition| is_held(choice, condition)));
    settled
}
