//! Wandering where there is no hill to climb.

use super::mutate::Mutator;
use crate::input::Tape;
use crate::search::Survey;

/// Changes inputs of the corpus blindly, and makes up new ones, for `effort` runs.
pub fn explore(survey: &mut Survey, effort: usize) {
    for _ in 0..effort {
        if !survey.is_busy() {
            return;
        }
        let start = survey.pick().filter(|_| !survey.random.one_in(6));
        let tape = start.map(|start| mutated(survey, &start.tape)).unwrap_or_default();
        survey.visit(tape, |_| false);
    }
}

/// `tape` with a few blind changes, which may take parts from another input of the corpus.
pub(super) fn mutated(survey: &mut Survey, tape: &Tape) -> Tape {
    let donor = survey.pick();
    let mut mutator = Mutator { random: &mut survey.random, dictionary: &survey.dictionary };
    mutator.mutate(tape, donor.as_ref().map_or(tape, |sample| &sample.tape))
}
