//! Laying each word of the code over each place of a text. The rest stays where it is, so a fixed layout is filled in
//! field by field.

use std::collections::HashSet;
use std::rc::Rc;

use logicov_core::logic::Literal;

use super::{PLACES, Text, digits, texts};
use crate::exec::Sample;
use crate::input::Tape;
use crate::search::Survey;

/// The most words, and the most numbers, that are taken from the code.
const WORDS: usize = 32;
/// The places at the start of a text at which they are laid.
const STARTS: usize = 48;

/// A text whose overlays are being tried.
struct Job {
    sample: Rc<Sample>,
    text: Text,
    /// How many overlays have had their turn.
    done: usize,
}

#[derive(Default)]
pub(super) struct Overlayer {
    /// What is laid, each with whether it only goes over a digit.
    parts: Vec<(Vec<u32>, bool)>,
    /// How much of the corpus has been looked at.
    sorted: usize,
    /// The points that it has reached, and the value that each condition of a decision has had.
    points: HashSet<usize>,
    values: HashSet<(usize, usize, Option<bool>)>,
    /// The texts of the inputs that first showed one of those. The latest has mostly got furthest, and goes first.
    jobs: Vec<Job>,
}

impl Overlayer {
    /// The next input to try, if any is left.
    pub fn next(&mut self, survey: &Survey) -> Option<Tape> {
        if self.parts.is_empty() {
            self.parts = parts(survey);
        }
        self.sort(survey);
        loop {
            let Job { sample, text, done } = self.jobs.last_mut()?;
            let starts = (text.units.len() + 1).min(STARTS);
            let Some((part, needs_digit)) = self.parts.get(*done / starts) else {
                self.jobs.pop();
                continue;
            };
            let at = *done % starts;
            *done += 1;
            let (before, rest) = text.units.split_at(at);
            if !rest.starts_with(part) && (!needs_digit || matches!(rest, [0x30..=0x39, ..])) {
                return Some(
                    text.put(&sample.tape, &[before, part, rest.get(part.len()..).unwrap_or_default()].concat()),
                );
            }
        }
    }

    /// Takes in what is new in the corpus.
    fn sort(&mut self, survey: &Survey) {
        for sample in &survey.corpus().samples()[self.sorted..] {
            let known = self.points.len() + self.values.len();
            self.points.extend(&sample.points);
            for observation in &sample.observations {
                let conditions = observation.conditions.iter().enumerate();
                self.values.extend(conditions.map(|(index, seen)| (observation.decision, index, seen.value)));
            }
            if self.points.len() + self.values.len() > known {
                let texts = texts(&sample.tape).into_iter().take(PLACES);
                self.jobs.extend(texts.map(|text| Job { sample: Rc::clone(sample), text, done: 0 }));
            }
            self.sorted += 1;
        }
    }
}

/// Digits that most fields accept, the words of the function and its callees, each two of those that follow each other,
/// and the function's numbers.
fn parts(survey: &Survey) -> Vec<(Vec<u32>, bool)> {
    let own = survey.dictionary.words().0;
    let called = survey.runner.function.suite.nearby.called.iter().filter_map(|literal| match literal {
        Literal::Text(units) if !own.contains(units) => Some(units),
        _ => None,
    });
    let words: Vec<_> = own.iter().chain(called).take(WORDS).cloned().collect();
    let pairs: Vec<_> = words.windows(2).map(<[_]>::concat).collect();
    let numbers = survey.dictionary.integers().iter().take(WORDS).map(|&number| digits(number, 2));
    let anywhere = [1, 11, 1111].map(|number| digits(number, 1)).into_iter().chain(words).chain(pairs);
    let over_digits = (0..10).map(|number| digits(number, 1)).chain(numbers);
    anywhere.map(|part| (part, false)).chain(over_digits.map(|part| (part, true))).collect()
}
