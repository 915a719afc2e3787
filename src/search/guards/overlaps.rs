//! Inputs on which two branches both apply. They pin which of the two comes first, or that both are taken.
//!
//! No criterion asks for them: the rows of one decision leave the others as they are simplest.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::cover::Cover;
use super::trial::{Trial, Trials};
use crate::input::Tape;
use crate::search::polish::Shrinker;

/// The most points that are paired, and the runs for one pair.
const MAX_POINTS: usize = 16;
const ATTEMPTS: usize = 24;

/// For each two points that different `bases` reach, makes the one as like the other as it can be.
pub(super) fn offer(trials: &mut Trials, cover: &mut Cover, bases: &[Rc<Trial>]) {
    // The base that shows the most of a point, and has the least else to do.
    let mut examples = BTreeMap::<usize, &Rc<Trial>>::new();
    let mut bases: Vec<_> = bases.iter().collect();
    bases.sort_by_key(|base| (base.changed.is_empty(), base.points.len()));
    for base in bases {
        base.points.iter().for_each(|&point| _ = examples.entry(point).or_insert(base));
    }
    let usual = trials.run(Tape::default());
    for (&first, own) in examples.iter().take(MAX_POINTS) {
        let is_apart = |(point, other): &(&usize, &&Rc<Trial>)| {
            !usual.points.contains(point) && !own.points.contains(point) && !other.points.contains(&first)
        };
        for (&second, other) in examples.iter().filter(is_apart).take(MAX_POINTS) {
            let mut keep = |tape| Some(trials.run(tape)).filter(|both| both.returns() && both.points.contains(&first));
            let mut keep = |tape| keep(tape).map(|both| both.tape.clone());
            let both = Shrinker::new(own.tape.clone(), &mut keep).at_most(ATTEMPTS).approach(&other.tape, false);
            let both = trials.run(both);
            if both.points.contains(&second) {
                let weight = 50 + 5 * both.changed.len() as u32;
                cover.offer(&both, ("both", first.min(second), first.max(second)), weight, "two branches together");
            } else if both.tape != own.tape && both.contrasts_with(other) {
                cover.offer(&both, ("before", first, second), 50, "one branch before another");
            }
        }
    }
}
