//! Laying each word of the code over each place of a text. The rest stays where it is, so a fixed layout is filled in
//! field by field. It also takes the place of each token, and of all between two separators, as a keyword has to.

use std::collections::HashSet;
use std::rc::Rc;

use logicov_core::logic::Literal;

use super::{PLACES, Text, class, digits, put_in_all, texts, token};
use crate::exec::Sample;
use crate::input::Tape;
use crate::search::Survey;
use crate::search::corpus::Signature;
use crate::search::polish::Shrinker;

/// The most words, and the most numbers, that are taken from the code.
const WORDS: usize = 32;
/// The places at the start of a text at which they are laid.
const STARTS: usize = 48;
/// A part is laid over as many units, put in place of a field, or put in place of a token: in one text, and in all.
const WAYS: usize = 4;

/// The calls in which an input is rid of what makes no difference to its way, and would only be in the way of a word.
const TRIMS: usize = 64;

/// What is still to do for an input that got further.
enum Job {
    Trim(Rc<Sample>),
    /// One text of the trimmed input, with how many overlays have had their turn.
    Lay(Rc<Tape>, Text, usize),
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
    /// The work on the inputs that first showed one of those. The latest has mostly got furthest, and goes first.
    jobs: Vec<Job>,
}

impl Overlayer {
    /// The next input to try, if any is left.
    pub fn next(&mut self, survey: &mut Survey) -> Option<Tape> {
        if self.parts.is_empty() {
            self.parts = parts(survey);
        }
        self.sort(survey);
        loop {
            let (tape, text, done) = match self.jobs.last_mut()? {
                Job::Lay(tape, text, done) => (&**tape, text, done),
                Job::Trim(sample) => {
                    let tape = Rc::new(trimmed(survey, sample));
                    self.jobs.pop();
                    self.jobs
                        .extend(texts(&tape).into_iter().take(PLACES).map(|text| Job::Lay(Rc::clone(&tape), text, 0)));
                    return Some(Tape::clone(&tape));
                }
            };
            let starts = (text.units.len() + 1).min(STARTS);
            let Some((part, needs_digit)) = self.parts.get(*done / WAYS / starts) else {
                self.jobs.pop();
                continue;
            };
            let (at, way) = (*done / WAYS % starts, *done % WAYS);
            *done += 1;
            let ((before, rest), separators) = (text.units.split_at(at), survey.dictionary.words().0);
            let replaced = match way {
                _ if *needs_digit && !matches!(rest, [0x30..=0x39, ..]) => None,
                0 => Some(part.len()).filter(|_| !rest.starts_with(part)),
                1 => field(before, rest, separators),
                _ if way == 3 && texts(tape).len() == 1 => None,
                _ => {
                    let token = token(&text.units, at);
                    (token.start == at && rest.first().and_then(class).is_some()).then_some(token.len())
                }
            };
            if let Some(replaced) = replaced {
                let units = [before, part, rest.get(replaced..).unwrap_or_default()].concat();
                return Some(if way == 3 { put_in_all(tape, &units) } else { text.put(tape, &units) });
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
            if self.points.len() + self.values.len() > known && !texts(&sample.tape).is_empty() {
                self.jobs.push(Job::Trim(Rc::clone(sample)));
            }
            self.sorted += 1;
        }
    }
}

/// A simpler input than that of `sample`, which takes the same way.
fn trimmed(survey: &mut Survey, sample: &Sample) -> Tape {
    let way = |own: &Sample| (own.points.clone(), own.observations.iter().map(Signature::of).collect::<Vec<_>>());
    // A kept sample may have values that only forcing gives.
    let wanted = way(&survey.runner.run(sample.tape.clone()));
    let mut keep = |tape| {
        let own = survey.is_busy().then(|| survey.runner.run(tape))?;
        (own.is_valid() && way(&own) == wanted).then_some(own.tape)
    };
    Shrinker::new(sample.tape.clone(), &mut keep).at_most(TRIMS).shrink()
}

/// How much of `rest` lies before the next of the `separators`, if what is `before` it is nothing or ends with one.
fn field(before: &[u32], rest: &[u32], separators: &[Vec<u32>]) -> Option<usize> {
    let all = || separators.iter().filter(|own| !own.is_empty());
    let is_end = |at: &usize| *at == rest.len() || all().any(|own| rest[*at..].starts_with(own));
    (before.is_empty() || all().any(|own| before.ends_with(own))).then(|| (0..).find(is_end))?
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
