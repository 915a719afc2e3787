//! Mending the wrong conditions of a wide function one by one, each by its [lever](crate::search::levers).

use std::collections::BTreeSet;
use std::rc::Rc;

use super::aim::Aim;
use super::climb::{Foothold, step};
use crate::exec::Sample;
use crate::input::{Choice, Kind, Tape};
use crate::search::levers::Moved;
use crate::search::{Survey, line};

/// Up to this many conditions, blind changes mend one as quickly, and give more varied inputs.
const NARROW: usize = 16;
/// The choices that are tried in search of a lever, per condition of the function. A long list has many more.
const TRIALS: usize = 4;
/// The most levers of one condition that are pulled, and the most alternatives of one that are tried.
const MOST: usize = 8;

/// Moves `at` towards `aim`, as far as one go at each wrong condition takes it.
pub(super) fn pull(survey: &mut Survey, aim: &Aim, at: &mut Foothold) {
    let width: usize = survey.runner.model.covered_decisions().map(|(_, decision)| decision.conditions.len()).sum();
    let mut tried = BTreeSet::new();
    while width > NARROW && at.cost() > 0.0 && !survey.is_spent() && !survey.needs().is_refuted() {
        let Some((distance, index)) = &at.nearest else { return };
        let Some(&wrong) = distance.wrong.iter().find(|(condition, _)| tried.insert(*condition)) else { return };
        let (from, index, moved) = (Rc::clone(&at.sample), *index, (aim.goal.decision, wrong.0));
        examine(survey, &from, moved, TRIALS * width);
        let own = survey.levers.on(&from.tape).into_iter().filter(|(_, all)| all.contains(&moved));
        let levers: Vec<usize> = own.map(|(lever, _)| lever).take(MOST).collect();
        let observation = &from.observations[index];
        let (repeat, mut is_mended) = (from.repeat(observation), false);
        let mut measure = |tape: Tape| {
            let sample = (!is_mended && !survey.is_spent()).then(|| step(survey, aim, at, tape))?;
            let (_, now) = sample.of(observation.decision).nth(repeat)?;
            is_mended = now.conditions[wrong.0].value == Some(wrong.1);
            now.gap(wrong.0)
        };
        for lever in levers {
            // The simplest values come first, so that the witness needs no shrinking.
            let choice = from.tape.0[lever];
            let simplest = Some(choice.simplest()).filter(|own| *own != choice && choice.kind != Kind::Variant);
            for other in simplest.into_iter().chain(alternatives(choice)) {
                measure(changed(&from.tape, lever, other));
            }
            if let Some(gap) = observation.gap(wrong.0).filter(|_| choice.kind != Kind::Variant) {
                line::close_gap(&from.tape, lever, gap, &mut measure);
            }
        }
    }
}

/// Changes one choice of `sample` after another, at most so many, until one moves `condition`.
fn examine(survey: &mut Survey, sample: &Sample, condition: Moved, most: usize) {
    let tape = &sample.tape;
    for _ in 0..tape.0.len().min(most) {
        if survey.levers.has_examined(condition) || survey.is_spent() {
            return;
        }
        let index = survey.levers.cursor % tape.0.len();
        survey.levers.cursor = index + 1;
        let choice = tape.0[index];
        let next = [1.0, -1.0].into_iter().map(|delta| choice.plus(delta)).find(|other| *other != choice);
        for other in next.filter(|_| choice.kind != Kind::Variant).into_iter().chain(alternatives(choice)) {
            let after = survey.visit(changed(tape, index, other), |_| false);
            survey.levers.learn(sample, index, &after);
        }
    }
    survey.levers.exhaust(sample);
}

/// The first alternatives of `choice` other than its own, if it is a variant.
fn alternatives(choice: Choice) -> impl Iterator<Item = Choice> {
    let values = (choice.min..=choice.max).take(if choice.kind == Kind::Variant { MOST } else { 0 });
    values.map(move |value| choice.with(value)).filter(move |other| *other != choice)
}

/// `tape` with another choice at `index`. Another alternative has other fields, so those go.
fn changed(tape: &Tape, index: usize, choice: Choice) -> Tape {
    let replaced = if choice.kind == Kind::Variant { tape.subtree(index) } else { index..index + 1 };
    tape.spliced(replaced, &[choice], choice.depth)
}
