//! The inputs on which a skipped clause that calls unknown code may be forced.
//!
//! Forcing runs what a guard prevents: in `n <= 20 && fib(n) > 99` it must not try `n = 1000`. So a
//! runner remembers, per clause, the range of each number in the inputs on which the function itself
//! evaluated it. A number outside that range is first moved as near to it as the guard allows.

use std::collections::BTreeMap;

use logicov_core::logic::{Condition, Force, Model};

use super::Sample;
use crate::input::{Choice, Kind, Tape};
use crate::probe::How;

/// How far beyond the guard's boundary a number may lie: this much, plus a sixteenth of its size.
const SLACK: f64 = 4.0;

/// Per circuit, step, argument and position in that, the least and the greatest number.
#[derive(Clone, Default)]
pub(crate) struct Reach(BTreeMap<(usize, usize, usize, usize), (f64, f64)>);

/// The argument, the position in it and the index of each choice that can make a call expensive. The
/// elements of a list share one position, so that its length does not shift what follows.
fn magnitudes(tape: &Tape) -> impl Iterator<Item = (usize, usize, usize)> {
    let (mut argument, mut position, mut list) = (0, 0, None);
    tape.0.iter().enumerate().filter_map(move |(index, choice)| {
        let is_element = list.is_some_and(|depth| choice.depth > depth);
        if choice.depth == 0 && index > 0 {
            (argument, position) = (argument + 1, 0);
        }
        if !is_element {
            (position, list) = (position + 2, choice.kind.is_list().then_some(choice.depth));
        }
        let is_number = !matches!(choice.kind, Kind::Variant | Kind::Char | Kind::Text);
        is_number.then_some((argument, position + usize::from(is_element), index))
    })
}

/// The circuit and step of each of `conditions` that calls unknown code.
fn careful<'a>(model: &Model, conditions: impl IntoIterator<Item = &'a Condition>) -> Vec<(usize, usize)> {
    let careful = conditions.into_iter().filter(|condition| model.step(condition).force == Force::Carefully);
    careful.map(|condition| (condition.circuit, condition.step)).collect()
}

pub(super) fn is_near(number: f64, bound: f64) -> bool {
    (number - bound).abs() <= SLACK + bound.abs() / 16.0
}

impl Reach {
    /// Takes in the careful steps that have a value in `sample`.
    pub(super) fn note(&mut self, model: &Model, sample: &Sample) {
        let evaluated = sample.observations.iter().flat_map(|observation| observation.with(How::Evaluated));
        self.widen(careful(model, evaluated), &sample.tape);
    }

    /// Allows forcing every step on `tape`, which has been forced on before.
    pub fn allow(&mut self, model: &Model, decision: usize, tape: &Tape) {
        self.widen(careful(model, &model.decisions[decision].conditions), tape);
    }

    fn widen(&mut self, steps: Vec<(usize, usize)>, tape: &Tape) {
        for (circuit, step) in steps {
            for (argument, position, index) in magnitudes(tape) {
                let (low, high) = self.0.entry((circuit, step, argument, position)).or_default();
                let number = tape.0[index].number();
                (*low, *high) = (low.min(number), high.max(number));
            }
        }
    }

    /// The choices of `sample` that lie too far out to force on, each with the nearest that does not.
    pub(super) fn excesses(&self, model: &Model, sample: &Sample, observation: usize) -> Vec<(usize, Choice)> {
        let steps = careful(model, sample.observations[observation].with(How::Pending));
        let excess = |(argument, position, index): (usize, usize, usize)| {
            let choice = sample.tape.0[index];
            let bound = steps.iter().fold(choice.number(), |number, &(circuit, step)| {
                let (low, high) = self.0.get(&(circuit, step, argument, position)).copied().unwrap_or_default();
                number.clamp(low, high)
            });
            (bound != choice.number() && !bound.is_nan() && !is_near(choice.number(), bound))
                .then(|| (index, choice.with_number(bound)))
        };
        magnitudes(&sample.tape).filter_map(excess).collect()
    }
}
