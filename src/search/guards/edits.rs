//! The features of inputs that differ from a base by one edit.
//!
//! An edit that changes the outcome pins that it does. One that leaves the outcome alone pins something only where the
//! outcome is *fragile*, which other edits show: `" yes"` is worth a row where `"yes"` is accepted, and `" no"` is not.

use std::rc::Rc;

use super::Part;
use super::trial::{Cause, Trial};
use crate::input::{Kind, Tape};

/// The most variants of one enum that are tried.
const MAX_VARIANTS: u128 = 32;

pub(super) struct Edit {
    /// Its kind, which is also the reason for its row.
    pub name: &'static str,
    /// Which one of its kind it is.
    pub number: u64,
    pub weight: u32,
    pub tape: Tape,
}

/// Runs `edits` and offers them. Unless they `pin_sameness`, only those that change the outcome have features.
pub(super) fn offer(part: &mut Part, edits: Vec<Edit>, pin_sameness: bool) {
    let (base, slot) = (part.base, part.slot);
    let ran: Vec<(Rc<Trial>, Edit)> =
        edits.into_iter().map(|mut edit| (part.trials.run(std::mem::take(&mut edit.tape)), edit)).collect();
    let cause = |trial: &Trial| match base.cause(trial) {
        // Where the edit leads does not matter, or each pair of arms would be a cause of its own.
        Cause::Points(own @ Some(_), _) => Cause::Points(own, None),
        other => other,
    };
    let mut fragile = Vec::<(Cause, usize)>::new();
    for cause in ran.iter().filter(|(trial, _)| trial.contrasts_with(base)).map(|(trial, _)| cause(trial)) {
        match fragile.iter_mut().find(|(own, _)| *own == cause) {
            Some((_, count)) => *count += 1,
            None => fragile.push((cause, 1)),
        }
    }
    for (trial, edit) in ran.iter().filter(|(trial, _)| trial.tape != base.tape) {
        if trial.contrasts_with(base) {
            part.cover.read.insert(slot);
        } else if base.tape.0[part.index].kind == Kind::Variant {
            part.cover.offer_no_effect(slot, trial, (edit.number, base.way()), edit.name);
        }
        // In percent.
        let causes: Vec<(Cause, usize)> = match trial.contrasts_with(base) {
            true => vec![(cause(trial), 100)],
            false if pin_sameness => {
                fragile.iter().map(|&(cause, count)| (cause, (25 + 400 * count / ran.len()).min(90))).collect()
            }
            false => Vec::new(),
        };
        for (cause, share) in causes {
            let weight = edit.weight * share as u32 / 100;
            part.cover.offer(trial, (edit.name, edit.number, slot, cause), weight * 2 / 3, edit.name);
            part.cover.offer(trial, (edit.name, edit.number, slot, part.flavour, base.shape), weight / 3, edit.name);
        }
    }
}

/// Tries the other variants of an enum, or the other value of a `bool`.
pub(super) fn vary_variant(part: &mut Part) {
    let (tape, index) = (&part.base.tape, part.index);
    let choice = tape.0[index];
    let edit = |value: u128| Edit {
        name: "another variant, or the other `bool`",
        number: value as u64,
        weight: 60,
        tape: tape.spliced(tape.subtree(index), &[choice.with(value)], choice.depth),
    };
    let others = (0..=choice.max.min(MAX_VARIANTS - 1)).filter(|&value| value != choice.value);
    offer(part, others.map(edit).collect(), true);
}
