//! The inputs from which parts are varied: the table's rows, and each input that shows something that those do not.
//! Each is followed by its [rich](super::rich) forms.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::Known;
use super::cover::Cover;
use super::line::may_be_a_time;
use super::rich::{Scale, enriched};
use super::trial::{Trial, Trials};
use crate::input::bounds::{Slot, slot};
use crate::input::{Kind, Tape};
use crate::search::polish::Shrinker;

/// The most bases that are no rows, and the runs that make each simpler.
const MAX_FOUND: usize = 24;
const SHRINKS: usize = 150;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Flavour {
    Plain,
    Rich,
    /// Its text has one word of the code at its start, in its middle and at its end.
    With(u64),
}

pub(super) struct Bases {
    queue: VecDeque<(Rc<Trial>, Flavour)>,
    /// The fingerprints of all so far.
    seen: HashSet<u64>,
    /// The parts that have been seen to make a difference. All others keep their simplest value.
    read: HashSet<Slot>,
    found: usize,
}

impl Bases {
    pub fn new(trials: &mut Trials, known: &Known) -> Self {
        let mut this = Self { queue: VecDeque::new(), seen: HashSet::new(), read: HashSet::new(), found: 0 };
        let rows: Vec<_> = known.rows.iter().map(|&tape| trials.run(tape.clone())).collect();
        trials.novel.clear();
        for tape in [&Tape::default()].into_iter().chain(known.corpus.iter().copied()) {
            trials.run(tape.clone());
        }
        // What one row skips, another reads. So all are looked at before any is changed.
        rows.iter().for_each(|row| _ = this.without_unread(trials, Rc::clone(row)));
        for row in rows {
            let plain = this.without_unread(trials, row);
            this.push(plain, Flavour::Plain);
        }
        this
    }

    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    pub fn push(&mut self, trial: Rc<Trial>, flavour: Flavour) {
        if trial.returns() && self.seen.insert(trial.tape.fingerprint()) {
            self.queue.push_back((trial, flavour));
        }
    }

    /// The next base. Its rich forms are offered, and wait for their own turn.
    pub fn next(&mut self, trials: &mut Trials, cover: &mut Cover) -> Option<(Rc<Trial>, Flavour)> {
        for novel in std::mem::take(&mut trials.novel).into_iter().take(MAX_FOUND - self.found) {
            let mut keep = |tape| {
                let own = trials.run(tape);
                // Shrinking ends at an edge too.
                let is_timeless = own.tape.0.iter().all(|own| !may_be_a_time(*own) || novel.tape.0.contains(own));
                (is_timeless && own.has_way_of(&novel) && own.changed == novel.changed).then(|| own.tape.clone())
            };
            let simple = Shrinker::new(novel.tape.clone(), &mut keep).at_most(SHRINKS).shrink();
            let simple = trials.run(simple);
            let plain = self.without_unread(trials, simple);
            self.push(plain, Flavour::Plain);
            self.found += 1;
        }
        let (base, flavour) = self.queue.pop_front()?;
        base.facts().into_iter().for_each(|fact| cover.offer(&base, fact, 60, "a case that no other row has"));
        for scale in [Scale::Large, Scale::Small, Scale::HalfWidth, Scale::FullWidth] {
            if flavour != Flavour::Plain || trials.calls_left() == 0 {
                break;
            }
            let rich = enriched(trials, Rc::clone(&base), scale);
            let rich = self.without_unread(trials, rich);
            let (feature, is_calculated) = (("rich", scale, &rich.points, rich.shape), rich.contrasts_with(&base));
            if matches!(scale, Scale::HalfWidth | Scale::FullWidth) {
                let large =
                    rich.tape.0.iter().zip(&base.tape.0).filter(|(own, was)| own.kind.is_scalar() && own != was);
                let weight = [0, 0, 36, 40][large.count().min(3)];
                cover.offer(&rich, feature, weight, "large values together");
            } else if is_calculated {
                let weight = 60 + 5 * rich.changed.len() as u32 + unusual(&rich.tape).min(20);
                cover.offer(&rich, feature, weight, "a calculation");
            }
            if scale == Scale::Large || scale == Scale::Small && is_calculated {
                self.push(rich, Flavour::Rich);
            }
        }
        Some((base, flavour))
    }

    /// `trial` with the simplest value for each part that makes no difference, here or in any base before.
    fn without_unread(&mut self, trials: &mut Trials, mut trial: Rc<Trial>) -> Rc<Trial> {
        let mut index = 0;
        while let Some(&choice) = trial.tape.0.get(index) {
            if !trial.tape.is_simplest(index) && !self.read.contains(&slot(&trial.tape.0[..index], choice.depth)) {
                let plain =
                    trials.run(trial.tape.spliced(trial.tape.subtree(index), &[choice.simplest()], choice.depth));
                if plain.has_way_of(&trial) && plain.end == trial.end {
                    trial = plain;
                } else {
                    self.read.insert(slot(&trial.tape.0[..index], choice.depth));
                }
            }
            index = if choice.kind == Kind::Text { trial.tape.subtree(index).end } else { index + 1 };
        }
        trial
    }
}

/// How many choices are not the simplest.
fn unusual(tape: &Tape) -> u32 {
    tape.0.iter().filter(|choice| **choice != choice.simplest()).count() as u32
}
