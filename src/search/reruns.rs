//! Running the same input again, since it need not take the same way twice.
//!
//! A `HashSet` has another order each time that it is built. A function that loops over one gives the same result in
//! every order, but its clauses have other values. So an input meets a goal if some run of it does.

use std::hash::{DefaultHasher, Hash, Hasher};

use logicov_core::logic::Goal;

use super::corpus::Signature;
use super::goals::{confirm, replay};
use super::{Survey, Witness};
use crate::exec::{Runner, Sample};

/// The runs of each input: while all have been alike, and once two have differed.
const ROUNDS: (usize, usize) = (32, 2000);
/// The runs by which the inputs of a corpus are checked for taking one way each.
const SPOT_CHECKS: usize = 64;

/// Rounds in which the same inputs run in the same order.
#[derive(Default)]
pub(super) struct Reruns {
    /// The way of each input in the first round.
    ways: Vec<u64>,
    runs: usize,
    has_varied: bool,
}

/// A hash of all that the probe has seen in `sample`.
fn way(sample: &Sample) -> u64 {
    let mut hasher = DefaultHasher::new();
    (&sample.points, &sample.path, sample.ticks).hash(&mut hasher);
    for observation in &sample.observations {
        let gaps = (0..observation.conditions.len()).map(|condition| observation.gap(condition).map(f64::to_bits));
        (Signature::of(observation), gaps.collect::<Vec<_>>()).hash(&mut hasher);
    }
    hasher.finish()
}

impl Reruns {
    /// Takes in a run of the input with this index.
    pub fn note(&mut self, input: usize, sample: &Sample) {
        self.runs += 1;
        match self.ways.get(input) {
            Some(&first) => self.has_varied = self.has_varied || first != way(sample),
            None => self.ways.push(way(sample)),
        }
    }

    /// Whether another round may show something new.
    pub fn are_promising(&self) -> bool {
        self.runs < self.ways.len() * if self.has_varied { ROUNDS.1 } else { ROUNDS.0 }
    }
}

/// Runs of the witnesses of a goal that meet it.
pub(crate) struct Reproduced {
    /// One per witness. It may also have the observations of earlier runs that did the same.
    pub samples: Vec<Sample>,
    /// For each, the index of the observation by which it meets the goal.
    pub observations: Vec<usize>,
    /// Whether the first runs met the goal.
    pub is_prompt: bool,
}

/// Runs `inputs` until they meet `goal`, if they do.
pub(crate) fn reproduce(runner: &mut Runner, goal: &Goal, inputs: &[Witness]) -> Option<Reproduced> {
    let mut samples: Vec<_> = inputs.iter().map(|witness| replay(runner, goal, witness)).collect();
    let mut reruns = Reruns::default();
    loop {
        if let Some(observations) = confirm(runner, goal, &samples) {
            return Some(Reproduced { samples, observations, is_prompt: reruns.runs == 0 });
        } else if reruns.runs > 0 && !reruns.are_promising() || runner.is_exhausted() || inputs.is_empty() {
            return None;
        }
        for (index, (sample, witness)) in samples.iter_mut().zip(inputs).enumerate() {
            let earlier = std::mem::replace(sample, replay(runner, goal, witness));
            reruns.note(index, sample);
            // The two rows of a pair need not turn up in the same round.
            if matches!(goal, Goal::Rows(_)) && earlier.result == sample.result {
                let shown: Vec<_> = sample.observations.iter().map(Signature::of).collect();
                let others = earlier.observations.into_iter().filter(|own| !shown.contains(&Signature::of(own)));
                sample.observations.extend(others);
            }
        }
    }
}

/// Whether an input of the corpus is seen to take several ways. Then one run of each input has not shown all that there is.
pub(super) fn varies(survey: &mut Survey) -> bool {
    let tapes: Vec<_> = survey.corpus().valid().rev().take(SPOT_CHECKS / 2).map(|own| own.tape.clone()).collect();
    let (mut reruns, calls) = (Reruns::default(), survey.runner.calls());
    for (index, tape) in tapes.iter().enumerate().cycle().take(SPOT_CHECKS) {
        reruns.note(index, &survey.runner.run(tape.clone()));
    }
    survey.runner.refund_since(calls);
    reruns.has_varied
}
