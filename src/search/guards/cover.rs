//! Picking few inputs that have the weightiest features.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::rc::Rc;

use super::Known;
use super::trial::Trial;
use crate::input::{Kind, Tape};

/// What an input must add to be worth a line. The side of a boundary weighs 100.
const LEAST_GAIN: u32 = 16;
/// The weight of showing that a part has no effect on one way, where it has on another.
const NO_EFFECT: u32 = 18;

/// A number that stands for `value`. Such numbers are only tested for equality, so their order decides nothing.
pub(super) fn id(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

struct Candidate {
    trial: Rc<Trial>,
    /// Per feature, how well this input shows it, and the reason to give for a row that has it.
    features: Vec<(u64, u32, &'static str)>,
}

#[derive(Default)]
pub(super) struct Cover {
    candidates: Vec<Candidate>,
    /// The index of each candidate, by the fingerprint of its tape.
    indices: HashMap<u64, usize>,
    /// The slots on which the outcome has been seen to depend.
    pub read: HashSet<u64>,
    /// Offers that wait to see whether their slot is among those.
    waiting: Vec<(u64, Rc<Trial>, u64, &'static str)>,
}

impl Cover {
    /// Notes that `trial` has a feature. Of several inputs with one feature, only that with the most `weight` counts.
    pub fn offer(&mut self, trial: &Rc<Trial>, feature: impl Hash, weight: u32, why: &'static str) {
        if !trial.is_storable() {
            return;
        }
        let index = *self.indices.entry(trial.tape.fingerprint()).or_insert(self.candidates.len());
        if index == self.candidates.len() {
            self.candidates.push(Candidate { trial: Rc::clone(trial), features: Vec::new() });
        }
        let (features, feature) = (&mut self.candidates[index].features, id(feature));
        match features.iter_mut().find(|(own, ..)| *own == feature) {
            Some((_, own, _)) => *own = weight.max(*own),
            None => features.push((feature, weight, why)),
        }
    }

    /// Offers `trial` for showing that `slot` makes no difference there. That counts only if it makes one elsewhere, so
    /// that no row depends on a field that the function does not read.
    pub fn offer_no_effect(&mut self, slot: u64, trial: &Rc<Trial>, feature: impl Hash, why: &'static str) {
        self.waiting.push((slot, Rc::clone(trial), id((slot, feature)), why));
    }

    /// The inputs that add most to what is `known`, the simplest first. With the guard rows that still have a feature,
    /// they are no more than `most`.
    pub fn choose(
        mut self,
        known: &Known,
        most: usize,
        is_fit: &mut dyn FnMut(&Trial) -> bool,
    ) -> Vec<(Tape, &'static str)> {
        for (slot, trial, feature, why) in std::mem::take(&mut self.waiting) {
            if self.read.contains(&slot) {
                self.offer(&trial, feature, NO_EFFECT, why);
            }
        }
        let [rows, guards] =
            [&known.rows, &known.guards].map(|all| all.iter().map(|tape| tape.fingerprint()).collect::<HashSet<_>>());
        let (mut shown, mut open, mut room) = (HashMap::new(), Vec::new(), most);
        for candidate in self.candidates {
            let key = candidate.trial.tape.fingerprint();
            room = room.saturating_sub(guards.contains(&key).into());
            if rows.contains(&key) || guards.contains(&key) { candidate.show(&mut shown) } else { open.push(candidate) }
        }
        open.sort_by_cached_key(|candidate| intricacy(&candidate.trial.tape));
        // A gain only falls, so the last one that was worked out is a bound on it.
        let (mut bounds, mut chosen) = (vec![u32::MAX; open.len()], Vec::new());
        while chosen.len() < room {
            let mut best = (LEAST_GAIN - 1, None);
            for (index, bound) in bounds.iter_mut().enumerate() {
                if *bound > best.0 {
                    *bound = open[index].gains(&shown).map(|(gain, _)| gain).sum();
                    best = if *bound > best.0 { (*bound, Some(index)) } else { best };
                }
            }
            let Some(index) = best.1 else { break };
            bounds[index] = 0;
            if is_fit(&open[index].trial) {
                chosen.extend(open[index].gains(&shown).max().map(|(_, why)| (index, why)));
                open[index].show(&mut shown);
            }
        }
        chosen.sort_unstable();
        chosen.into_iter().map(|(index, why)| (open[index].trial.tape.clone(), why)).collect()
    }
}

impl Candidate {
    /// Per feature, how much better it shows that than it is `shown` already.
    fn gains(&self, shown: &HashMap<u64, u32>) -> impl Iterator<Item = (u32, &'static str)> {
        self.features
            .iter()
            .map(|(feature, weight, why)| (weight.saturating_sub(*shown.get(feature).unwrap_or(&0)), *why))
    }

    fn show(&self, shown: &mut HashMap<u64, u32>) {
        for &(feature, weight, _) in &self.features {
            let own = shown.entry(feature).or_default();
            *own = weight.max(*own);
        }
    }
}

/// About how much there is to read in the arguments.
fn intricacy(tape: &Tape) -> usize {
    let unusual = tape.0.iter().filter(|choice| **choice != choice.simplest());
    let digits = unusual.map(|own| if own.kind == Kind::Char { 1 } else { format!("{:?}", own.number()).len() });
    tape.0.len() + digits.sum::<usize>()
}
