//! Shrinking a witness, except for the numbers that its own run shows can be no simpler. Most numbers that the
//! solver proposes are such, and finding that out by trial would be most of a test's time.

use std::collections::BTreeMap;

use super::polisher::{Draft, Polisher};
use super::shrink::{Settled, Shrinker};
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

/// Each integer of `draft` that is one side of a comparison, and cannot come any nearer to zero on its own without
/// changing that comparison; and each alternative that is the lever of a condition. Of other integers than levers, it
/// looks at no more than `most`.
fn settled(polisher: &mut Polisher, draft: &Draft, most: usize) -> Settled {
    let is_integer = |choice: &Choice| matches!(choice.kind, Kind::Signed | Kind::Unsigned);
    let is_large = |(_, choice): &(usize, Choice)| is_integer(choice) && choice.number().abs() > SMALL;
    let (choices, levers) = (&draft.tape.0, polisher.levers.on(&draft.tape));
    let mut seemingly: Vec<_> = choices.iter().copied().enumerate().filter(is_large).take(most).collect();
    let sample = if seemingly.is_empty() && levers.is_empty() { None } else { polisher.run(draft.tape.clone()) };
    let Some(mut sample) = sample else { return Settled::default() };
    let Some(found) = polisher.find(draft, &mut sample) else { return Settled::default() };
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
    let is_sure = |&(index, moved): &(usize, &[(usize, usize)])| {
        let choice = choices[index];
        moved.iter().filter(|(decision, _)| *decision == observation.decision).any(|&(_, condition)| {
            match choice.kind {
                Kind::Variant => observation.conditions[condition].value.is_some(),
                _ => is_integer(&choice) && is_held(choice, condition),
            }
        })
    };
    let surely: BTreeMap<_, _> = levers.into_iter().filter(is_sure).map(|(index, _)| (index, choices[index])).collect();
    seemingly.retain(|&(index, choice)| {
        !surely.contains_key(&index) && (0..observation.conditions.len()).any(|condition| is_held(choice, condition))
    });
    Settled { surely, seemingly }
}
