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
        let fills = survey.budget.allows_nearby_constants(survey.runner.calls()) && !survey.budget.hunts_disagreement();
        let change = if fills && survey.random.one_in(4) { filled } else { mutated };
        let tape = start.map(|start| change(survey, &start.tape)).unwrap_or_default();
        survey.visit(tape, |_| false);
    }
}

/// `tape` with a few blind changes, which may take parts from another input of the corpus.
pub(super) fn mutated(survey: &mut Survey, tape: &Tape) -> Tape {
    let donor = survey.pick();
    let mut mutator = Mutator { random: &mut survey.random, dictionary: &survey.dictionary };
    mutator.mutate(tape, donor.as_ref().map_or(tape, |sample| &sample.tape))
}

/// `tape` with all numbers in one of its parts equal, as in a broadcast address or an erased block. Changes of one
/// number at a time never get there, unless a comparison guides them.
fn filled(survey: &mut Survey, tape: &Tape) -> Tape {
    let mut mutator = Mutator { random: &mut survey.random, dictionary: &survey.dictionary };
    let Some(part) = mutator.place(tape, |choice| !choice.kind.is_scalar()) else { return tape.clone() };
    let (mut tape, range) = (tape.clone(), tape.subtree(part));
    let (way, mut first) = (survey.random.below(4), None);
    for choice in tape.0[range].iter_mut().filter(|choice| choice.kind.is_scalar()) {
        *choice = match way {
            0 => choice.simplest(),
            1 => choice.with(choice.max),
            _ => choice.like(first.get_or_insert_with(|| survey.dictionary.pick(&mut survey.random, *choice))),
        };
    }
    tape
}
