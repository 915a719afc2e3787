//! Trying the [near misses](edits) of the inputs that a survey has found.
//!
//! `trim_start` for `trim`, or `i16` for `u16`, has no comparison to steer by. It shows on an input that is almost one
//! which the function accepts. Each way through the function and its oracle gets the same share of the calls, so that
//! the many inputs that are rejected at once do not crowd out the few that get far.

pub mod edits;

use std::collections::{BTreeSet, HashMap, HashSet};

use logicov_core::logic::RunGoal;

use self::edits::{Edit, near_misses};
use crate::exec::Sample;
use crate::input::{Kind, Tape};
use crate::search::Survey;
use crate::search::corpus::Signature;

/// The near misses of one input that are tried in a row.
const BATCH: usize = 16;

/// One way through the function and its oracle.
#[derive(Default)]
struct Way {
    /// The inputs that take it and wait for their turn.
    waiting: Vec<Tape>,
    /// The input whose turn it is, with the edits that are left.
    current: (Tape, std::vec::IntoIter<Edit>),
    /// The calls that it has had.
    spent: usize,
}

impl Way {
    fn is_done(&self) -> bool {
        self.waiting.is_empty() && self.current.1.len() == 0
    }
}

#[derive(Default)]
pub struct NearMisser {
    /// How much of the corpus has been sorted into `ways`.
    sorted: usize,
    ways: Vec<Way>,
    /// The index of each way, by the values that its decisions take.
    known: HashMap<BTreeSet<Signature>, usize>,
    /// The fingerprints of the inputs that have been tried.
    tried: HashSet<u64>,
    /// Whether the arguments hold text, rather than only numbers, or bytes that the code spells no text for.
    has_text: bool,
    /// The calls so far.
    spent: usize,
}

impl NearMisser {
    /// Tries as many near misses as the budget allows by now. Once the search `is_over`, only those that it does not
    /// pay for are left.
    pub fn try_some(&mut self, survey: &mut Survey, is_over: bool) {
        let hunts_fault = |survey: &Survey| {
            survey.needs().run_goals().any(|goal| matches!(goal, RunGoal::Disagree | RunGoal::Kill(_)))
        };
        while hunts_fault(survey) && (survey.is_busy() || is_over && survey.is_spent()) {
            self.sort(survey);
            let (calls, (within, beside)) =
                (survey.runner.calls(), survey.budget.for_near_misses(survey.runner.calls()));
            let is_free = self.has_text && beside > 0;
            let way = self.ways.iter_mut().filter(|way| !way.is_done()).min_by_key(|way| way.spent);
            let Some(way) = way.filter(|_| if is_free { self.spent < beside } else { self.spent < within && !is_over })
            else {
                return;
            };
            if way.current.1.len() == 0
                && let Some(shortest) = (0..way.waiting.len()).min_by_key(|&index| way.waiting[index].0.len())
            {
                let tape = way.waiting.remove(shortest);
                let edits = near_misses(&tape, &survey.dictionary);
                way.current = (tape, edits.into_iter());
            }
            for edit in way.current.1.by_ref().take(BATCH) {
                let tape = edit.apply(&way.current.0);
                if self.tried.insert(tape.fingerprint()) {
                    survey.sow(tape);
                }
            }
            let cost = survey.runner.calls() - calls;
            (way.spent, self.spent) = (way.spent + cost, self.spent + cost);
            if is_free {
                survey.runner.refund_since(calls);
            }
        }
    }

    /// Takes in what is new in the corpus.
    fn sort(&mut self, survey: &Survey) {
        let (samples, spells_text) = (survey.corpus().samples(), !survey.dictionary.words().0.is_empty());
        for sample in samples[self.sorted..].iter().filter(|sample| sample.is_valid()) {
            self.has_text |=
                sample.tape.0.iter().any(|own| own.kind == Kind::Text || spells_text && edits::is_text(own));
            self.way_of(sample).waiting.push(sample.tape.clone());
        }
        self.sorted = samples.len();
    }

    fn way_of(&mut self, sample: &Sample) -> &mut Way {
        let signatures = sample.observations.iter().map(Signature::of).collect();
        let index = *self.known.entry(signatures).or_insert(self.ways.len());
        self.ways.resize_with(self.known.len(), Way::default);
        &mut self.ways[index]
    }
}
