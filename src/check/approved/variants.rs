//! Each variant of an enum that the function reads needs a row. So a new variant fails the tests until a person has seen
//! what the function does with it.

use std::collections::{BTreeMap, BTreeSet};

use logicov_core::table::Pinned;

use super::relevance::Relevance;
use super::row::Replayer;
use crate::input::{Built, Form, Tape};

/// The rows in which a variant is tried.
const MAX_SURROUNDINGS: usize = 32;

/// Where an enum stands: its argument, the type and the field that hold it, and its own type. A recursive type has only
/// so many of these.
type Slot = (usize, &'static str, &'static str, &'static str);

/// For each variant that none of `tapes` has in a place where it matters, an input with it, and its name.
pub(super) fn lacking(replayer: Replayer, mut tapes: Vec<&Tape>) -> Vec<(Tape, String)> {
    // The order of the rows in the file is the user's business.
    tapes.sort_by_cached_key(|tape| (tape.0.len(), tape.fingerprint()));
    let all: Vec<_> = tapes.into_iter().map(|tape| replayer.runner().build(tape, None)).collect();
    let mut places = BTreeMap::<Slot, Vec<(&Built, usize)>>::new();
    for built in &all {
        slots(built).into_iter().for_each(|(slot, index)| places.entry(slot).or_default().push((built, index)));
    }
    let mut lacking = Vec::new();
    for ((.., ty), places) in places {
        let (first, index) = places[0];
        let variants = first.label(index).map_or(&[][..], |label| label.alternatives);
        let present: BTreeSet<_> = places.iter().map(|(built, index)| built.tape.0[*index].value).collect();
        if present.len() == variants.len() {
            continue;
        }
        let surroundings = places.iter().take(MAX_SURROUNDINGS);
        let mut reading: Vec<_> = surroundings
            .map(|&(built, index)| (Relevance::new(replayer.function, &built.tape), &built.tape, index))
            .collect();
        reading.retain_mut(|(relevance, _, index)| relevance.matters(*index));
        let ty = ty.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or_default();
        for (value, (name, _)) in (0..).zip(variants).filter(|(value, _)| !present.contains(value)) {
            lacking.extend(most_telling(&mut reading, value).map(|tape| (tape, format!("{ty}::{name}"))));
        }
    }
    lacking
}

/// The input with the variant `value`, in the first surroundings in which the variant shows in the outcome.
fn most_telling(surroundings: &mut [(Relevance, &Tape, usize)], value: u128) -> Option<Tape> {
    let mut fallback = None;
    for (relevance, tape, index) in surroundings {
        let choice = tape.0[*index];
        let mut outcome = |value| relevance.with(*index, choice.with(value))?.pinned;
        let Some(own) = outcome(value) else { continue };
        let input = tape.spliced(tape.subtree(*index), &[choice.with(value)], choice.depth);
        let mut others = (0..=choice.max).take(MAX_SURROUNDINGS).filter_map(outcome);
        if matches!(own, Pinned::Returns { .. }) && others.any(|other| other != own) {
            return Some(input);
        }
        fallback.get_or_insert(input);
    }
    fallback
}

/// The slot and the index of each derived enum among the arguments.
fn slots(built: &Built) -> Vec<(Slot, usize)> {
    // Per depth, the index of the enclosing choice and how many have been seen directly below it.
    let (mut open, mut slots, mut argument) = (Vec::<(usize, usize)>::new(), Vec::new(), 0);
    for (index, choice) in built.tape.0.iter().enumerate() {
        open.truncate(choice.depth as usize);
        argument += usize::from(open.is_empty());
        if let Some((parent, position)) = open.last_mut() {
            let field = built.fields(*parent).get(*position).copied();
            let field = field.or(built.chosen(*parent).map(|(name, _)| name)).unwrap_or_default();
            let slot = (argument, built.tape.0[*parent].ty, field, choice.ty);
            slots.extend((built.form(index) == Some(Form::Enum)).then_some((slot, index)));
            *position += 1;
        }
        open.push((index, 0));
    }
    slots
}
