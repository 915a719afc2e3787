//! Learning the value of a skipped clause that calls unknown code.
//!
//! Forcing runs what a guard prevents: in `n <= 20 && fib(n) > 99` it must not try `n = 1000`. So the
//! search remembers, per clause, the range of each number in the inputs on which the function itself
//! evaluated it. A number outside that range is first moved as near to it as the guard allows.

use std::collections::BTreeMap;

use logicov_core::logic::{Force, Model};

use super::{Runner, Sample};
use crate::input::{Choice, Kind, Tape};
use crate::probe::{Forcing, How};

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
        (!matches!(choice.kind, Kind::Variant | Kind::Char | Kind::Text)).then_some((
            argument,
            position + usize::from(is_element),
            index,
        ))
    })
}

fn is_near(number: f64, bound: f64) -> bool {
    (number - bound).abs() <= SLACK + bound.abs() / 16.0
}

impl Reach {
    /// Takes in the careful steps that have a value in `sample`.
    pub(super) fn note(&mut self, model: &Model, sample: &Sample) {
        for observation in &sample.observations {
            for (condition, seen) in
                model.decisions[observation.decision].conditions.iter().zip(&observation.conditions)
            {
                if seen.how == How::Evaluated && model.step(condition).force == Force::Carefully {
                    self.widen((condition.circuit, condition.step), &sample.tape);
                }
            }
        }
    }

    /// Allows forcing every step on `tape`, which has been forced on before.
    pub(super) fn allow(&mut self, model: &Model, decision: usize, tape: &Tape) {
        for condition in &model.decisions[decision].conditions {
            if model.step(condition).force == Force::Carefully {
                self.widen((condition.circuit, condition.step), tape);
            }
        }
    }

    fn widen(&mut self, (circuit, step): (usize, usize), tape: &Tape) {
        for (argument, position, index) in magnitudes(tape) {
            let (low, high) = self.0.entry((circuit, step, argument, position)).or_default();
            let number = tape.0[index].number();
            (*low, *high) = (low.min(number), high.max(number));
        }
    }

    /// The choices of `sample` that lie too far out to force on, each with the nearest that does not.
    fn excesses(&self, model: &Model, sample: &Sample, observation: usize) -> Vec<(usize, Choice)> {
        let observation = &sample.observations[observation];
        let pending =
            model.decisions[observation.decision].conditions.iter().zip(&observation.conditions).filter(
                |(condition, seen)| seen.how == How::Pending && model.step(condition).force == Force::Carefully,
            );
        let steps: Vec<_> = pending.map(|(condition, _)| (condition.circuit, condition.step)).collect();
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

impl Runner {
    /// Whether the pending steps of an observation may be forced on this very input.
    pub(crate) fn is_tame(&self, sample: &Sample, observation: usize) -> bool {
        self.reach.excesses(self.model, sample, observation).is_empty()
    }

    /// An input with the same known values in that observation, on which its pending steps may be
    /// forced; and the index of the observation in it.
    pub(super) fn tame(&mut self, mut sample: Sample, mut observation: usize) -> (Sample, usize) {
        let original = sample.observations[observation].clone();
        let same = |sample: &Sample| {
            let values = |observation: &super::Observation| {
                observation.conditions.iter().map(|seen| seen.value).collect::<Vec<_>>()
            };
            let found = sample.of(original.decision).find(|(_, other)| values(other) == values(&original));
            found.filter(|_| sample.is_valid()).map(|(index, _)| index)
        };
        // From the back, since shortening a list moves what follows it.
        for (index, mut rejected) in self.reach.excesses(self.model, &sample, observation).into_iter().rev() {
            let mut next = Some(rejected);
            while let Some(choice) = next {
                let trial = self.run(sample.tape.with(index, choice));
                match same(&trial) {
                    Some(found) => (sample, observation) = (trial, found),
                    None => rejected = choice,
                }
                let current = sample.tape.0[index];
                next = current.halfway(rejected).filter(|_| !is_near(current.number(), rejected.number()));
            }
        }
        (sample, observation)
    }

    /// Forces the pending steps of an observation where that is safe, and else leaves them missing.
    pub(crate) fn settle(&mut self, sample: &mut Sample, observation: usize) {
        if self.is_tame(sample, observation) {
            self.force(sample, observation)
        } else {
            sample.observations[observation].withhold()
        }
    }

    /// Fills in the pending steps of an observation. The input must be tame.
    pub(crate) fn force(&mut self, sample: &mut Sample, observation: usize) {
        let observation = &mut sample.observations[observation];
        let conditions = &self.model.decisions[observation.decision].conditions;
        let mut circuits = conditions
            .iter()
            .zip(&observation.conditions)
            .filter(|(_, seen)| seen.how == How::Pending)
            .map(|(c, _)| c.circuit)
            .collect::<Vec<_>>();
        circuits.sort_unstable();
        circuits.dedup();
        for circuit in circuits {
            let focus = observation.evaluation.of(circuit).map(|evaluation| evaluation.ordinal);
            let forcing = Forcing { wanted: self.forces, free: true, focus, panicking: sample.panicking.clone() };
            let trace = self.forced(forcing, sample.tape.clone(), None).trace;
            let mut evaluations = trace.evaluations.iter().filter_map(|evaluation| evaluation.of(circuit));
            let Some(forced) = evaluations.find(|evaluation| Some(evaluation.ordinal) == focus) else { continue };
            for (condition, seen) in conditions.iter().zip(&mut observation.conditions) {
                if condition.circuit == circuit && seen.value.is_none() {
                    *seen = forced.steps[condition.step].clone();
                }
            }
        }
    }
}
