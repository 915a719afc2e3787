//! The inputs from which parts are varied: the table's rows, and each input that shows something that those do not.
//!
//! Such inputs are as simple as can be, and zeros hide much: a factor, an overflow, an assignment of zero. So each is
//! followed by *rich* ones, which take the same way with longer lists and with numbers that are all different.

use std::collections::{HashSet, VecDeque};
use std::rc::Rc;

use super::cover::Cover;
use super::trial::{Trial, Trials};
use super::{Known, parts};
use crate::input::bounds::{Slot, slot};
use crate::input::{Choice, Kind, Tape};
use crate::search::polish::Shrinker;

/// The most bases that are no rows, and the runs that make each simpler.
const MAX_FOUND: usize = 24;
const SHRINKS: usize = 150;
/// The most parts of one base that are made rich, or plain.
const MAX_PARTS: usize = 96;
/// The length to which a list grows: it then has a first, a middle and a last element.
const RICH_LENGTH: usize = 3;
/// What is added to a number, the greatest first. None is round, so that a division leaves a remainder.
const LARGE: [[f64; 4]; 4] =
    [[1237.0, 173.0, 37.0, 7.0], [859.0, 113.0, 23.0, 5.0], [571.0, 67.0, 13.0, 3.0], [347.0, 53.0, 11.0, 2.0]];
const SMALL: [[f64; 4]; 4] =
    [[3.0, 2.0, 1.0, 0.0], [19.0, 6.0, 2.0, 1.0], [10.0, 4.0, 3.0, 1.0], [29.0, 9.0, 5.0, 1.0]];

pub(super) struct Bases {
    /// Each that waits, and whether it is rich.
    queue: VecDeque<(Rc<Trial>, bool)>,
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
            this.push(plain, false);
        }
        this
    }

    pub fn waiting(&self) -> usize {
        self.queue.len()
    }

    fn push(&mut self, trial: Rc<Trial>, is_rich: bool) {
        if trial.returns() && self.seen.insert(trial.tape.fingerprint()) {
            self.queue.push_back((trial, is_rich));
        }
    }

    /// The next base, and whether it is rich.
    pub fn next(&mut self, trials: &mut Trials, cover: &mut Cover) -> Option<(Rc<Trial>, bool)> {
        for novel in std::mem::take(&mut trials.novel).into_iter().take(MAX_FOUND - self.found) {
            let mut keep = |tape| {
                let own = trials.run(tape);
                (own.has_way_of(&novel) && own.changed == novel.changed).then(|| own.tape.clone())
            };
            let simple = Shrinker::new(novel.tape.clone(), &mut keep).at_most(SHRINKS).shrink();
            let simple = trials.run(simple);
            let plain = self.without_unread(trials, simple);
            self.push(plain, false);
            self.found += 1;
        }
        let (base, is_rich) = self.queue.pop_front()?;
        base.facts().into_iter().for_each(|fact| cover.offer(&base, fact, 60, "a case that no other row has"));
        for (scale, steps) in [LARGE, SMALL].iter().enumerate().filter(|_| !is_rich) {
            if trials.calls_left() == 0 {
                break;
            }
            let rich = enriched(trials, Rc::clone(&base), steps);
            let rich = self.without_unread(trials, rich);
            let is_calculated = rich.contrasts_with(&base);
            if is_calculated {
                let weight = 60 + 5 * rich.changed.len() as u32 + unusual(&rich.tape).min(20);
                cover.offer(&rich, ("rich", scale, &rich.points, rich.shape), weight, "a calculation");
            }
            if is_calculated || scale == 0 {
                self.push(rich, true);
            }
        }
        Some((base, is_rich))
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

/// An input like `trial` in which few parts are zero or empty.
fn enriched(trials: &mut Trials, mut trial: Rc<Trial>, steps: &[[f64; 4]; 4]) -> Rc<Trial> {
    let mut moved = HashSet::new();
    // A number may have room only once a later one has moved.
    for is_first_pass in [true, false] {
        for number in 0..MAX_PARTS {
            let Some(&(index, _)) = parts(&trial.tape, None, 0).get(number) else { break };
            let (tape, choice) = (&trial.tape, trial.tape.0[index]);
            let others = match choice.kind {
                _ if moved.contains(&number) => continue,
                Kind::Length | Kind::Text | Kind::Variant if !is_first_pass => continue,
                Kind::Length | Kind::Text => longer(tape, index),
                Kind::Variant => {
                    let others = (0..=choice.max.min(7)).filter(|&value| value != choice.value);
                    others.map(|value| tape.spliced(tape.subtree(index), &[choice.with(value)], choice.depth)).collect()
                }
                _ => farther(choice, steps[moved.len() % 4]).into_iter().map(|own| tape.with(index, own)).collect(),
            };
            let is_richer = |other: &Rc<Trial>| match choice.kind {
                // More elements give the conditions of a loop more values.
                Kind::Length => {
                    let facts = other.facts();
                    other.shape == trial.shape && trial.facts().iter().all(|fact| facts.contains(fact))
                }
                Kind::Text => other.shape == trial.shape && other.points == trial.points,
                Kind::Variant => {
                    other.has_way_of(&trial)
                        && (other.changed.len(), other.tape.0.len()) > (trial.changed.len(), trial.tape.0.len())
                }
                _ => other.has_way_of(&trial) && other.changed.len() >= trial.changed.len(),
            };
            if let Some(richer) = others.into_iter().map(|tape| trials.run(tape)).find(is_richer) {
                moved.extend(choice.kind.is_scalar().then_some(number));
                trial = richer;
            }
        }
    }
    trial
}

/// `choice` with each of `steps` added, and then taken away, where its type has room for that.
fn farther(choice: Choice, steps: [f64; 4]) -> Vec<Choice> {
    let steps = match choice.kind {
        Kind::Char => [steps[3], steps[3], 1.0, 1.0],
        Kind::Float { .. } => [steps[1] + 0.7, steps[2] + 0.3, steps[3] + 0.1, steps[3].max(1.0) / 10.0],
        _ => steps,
    };
    let moved = steps.into_iter().chain(steps.map(|step| -step)).map(|step| match choice.kind {
        Kind::Float { .. } => choice.with_number(((choice.number() + step) * 100.0).round() / 100.0),
        _ => choice.plus(step),
    });
    moved.filter(|own| ![choice.value, own.min, own.max, own.simplest().value].contains(&own.value)).collect()
}

/// `tape` with a longer list or text at `list`, in several ways. What it has now comes last where it can.
fn longer(tape: &Tape, list: usize) -> Vec<Tape> {
    let (elements, is_text) = (tape.children(Some(list)), tape.0[list].kind == Kind::Text);
    let (count, last) = (elements.len(), elements.last().map(|&last| tape.0[tape.subtree(last)].to_vec()));
    let added = if is_text && count < 32 { 2 } else { RICH_LENGTH.saturating_sub(count) };
    let units: &[u8] = if is_text { b"bB1" } else { &[0, 1] };
    let fillers = units.iter().map(|&unit| vec![Choice::loose(unit.into(), 0)]).chain(last);
    let grown = |filler: Vec<Choice>| {
        let places = if is_text { [count, 0] } else { [0, count] };
        places.map(|at| tape.with_elements(list, at..at, &filler.repeat(added)))
    };
    fillers.filter(|_| added > 0).flat_map(grown).collect()
}
