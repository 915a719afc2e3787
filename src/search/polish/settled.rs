//! The numbers of a witness that can be no simpler, as its own run shows. Most numbers that the
//! solver proposes are such, and finding that out by trial would be most of a test's time.

use super::{Polisher, Side};
use crate::input::{Choice, Kind};

/// A number up to this size is quick to shrink, and may well equal an operand by chance.
const SMALL: f64 = 4.0;

impl Polisher<'_> {
    /// Each integer of `side`, with its index, that is one side of a comparison, and cannot come any
    /// nearer to zero on its own without changing that comparison. It looks at no more than `most`.
    pub(super) fn settled(&mut self, side: &Side, most: usize) -> Vec<(usize, Choice)> {
        let is_large =
            |choice: &Choice| matches!(choice.kind, Kind::Signed | Kind::Unsigned) && choice.number().abs() > SMALL;
        let mut settled = side
            .tape
            .0
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, choice)| is_large(choice))
            .take(most)
            .collect::<Vec<_>>();
        let sample = if settled.is_empty() { None } else { self.run(side.tape.clone()) };
        let Some(mut sample) = sample else { return Vec::new() };
        let Some(found) = self.find(side, &mut sample) else { return Vec::new() };
        let (model, observation) = (self.runner.model, &sample.observations[found]);
        let is_held = |choice: Choice, condition: usize| {
            let (step, seen) = (
                model.step(&model.decisions[observation.decision].conditions[condition]),
                &observation.conditions[condition],
            );
            let (Some(relation), Some(gap)) = (step.relation, observation.gap(condition)) else { return false };
            let changes = |less: f64| seen.value == Some(!relation.holds((gap - less).total_cmp(&0.0)));
            let holds = |side: usize, number: f64| {
                !step.constant[side]
                    && seen.operands[side].bits() == Some(choice.bits())
                    && changes(number.signum())
                    && changes(number)
            };
            holds(0, choice.number()) || holds(1, -choice.number())
        };
        settled.retain(|&(_, choice)| (0..observation.conditions.len()).any(|condition| is_held(choice, condition)));
        settled
    }
}
