//! Putting texts together from parts: the crate's examples, the words of the code, and inputs that got further.
//!
//! A parser tests text in ways that show no distance: with a pattern, with `starts_with`, or in a callee. So each example
//! is tried as it is, and then parts are laid over the inputs that got furthest, mostly with the rest left in its place.

use std::ops::Range;
use std::rc::Rc;

use logicov_core::logic::Random;

use super::mutate::text_elements;
use super::near_miss::edits::is_text;
use crate::exec::Sample;
use crate::input::{Choice, Dictionary, Kind, Tape};
use crate::search::Survey;

/// The longest text that is worked on.
const MAX_LENGTH: usize = 320;
/// The texts of one input in whose place each example is tried.
const PLACES: usize = 3;
/// The inputs of the corpus of which the furthest is taken.
const RIVALS: usize = 3;

#[derive(Default)]
pub struct Splicer {
    /// How many of the examples have been tried as they are.
    sown: usize,
    /// The calls so far.
    spent: usize,
}

impl Splicer {
    /// Tries as many inputs as the budget allows by now.
    pub fn splice(&mut self, survey: &mut Survey) {
        let (start, allowed) = (survey.runner.calls(), survey.budget.for_splices(survey.runner.calls()));
        let mut misses = 0;
        while self.spent + survey.runner.calls() - start < allowed && survey.is_busy() && misses < 2 * RIVALS {
            let has_text = |sample: &&Rc<Sample>| sample.tape.0.iter().any(is_text);
            let Some(first) = survey.corpus().valid().chain(survey.corpus().samples()).find(has_text).cloned() else {
                break;
            };
            if let Some(example) = survey.dictionary.examples().get(self.sown).cloned() {
                self.sown += 1;
                sow(survey, &first.tape, &example);
            } else if let Some(tape) = spliced(survey) {
                survey.visit(tape, |_| false);
                misses = 0;
            } else {
                misses += 1;
            }
        }
        self.spent += survey.runner.calls() - start;
    }
}

/// Tries `example` in place of each text of `tape`. All numbers beside it are zero, as a cursor's position is at first.
fn sow(survey: &mut Survey, tape: &Tape, example: &[u32]) {
    for text in texts(tape).into_iter().take(PLACES) {
        let (mut tape, inside) = (tape.clone(), tape.subtree(text.index));
        for index in positions(&tape).into_iter().filter(|index| !inside.contains(index)) {
            tape.0[index] = tape.0[index].simplest();
        }
        survey.visit(text.put(&tape, example), |_| false);
    }
}

/// An input of the corpus, and more often one that got further, with other parts in one of its texts.
fn spliced(survey: &mut Survey) -> Option<Tape> {
    let reach = |sample: &Rc<Sample>| sample.observations.iter().map(|own| own.decision + 1).max();
    let rivals = 1 + survey.random.below(RIVALS);
    let base = (0..rivals).filter_map(|_| survey.pick()).max_by_key(|own| (own.points.len(), reach(own)))?;
    let donor = survey.pick()?;
    let (random, tape) = (&mut survey.random, &base.tape);
    let (all, donors) = (texts(tape), texts(&donor.tape));
    let (text, donor) = (random.pick(&all)?, random.pick(&donors).map_or(&[][..], |own| &own.units));
    let cursor = random.pick(&positions(tape)).copied();
    let mut editor = Editor { random, dictionary: &survey.dictionary, units: text.units.clone(), at: 0 };
    if let Some(example) = editor.dictionary.example(editor.random).filter(|_| editor.random.one_in(4)) {
        editor.units = example.to_vec();
    }
    for _ in 0..[1, 1, 1, 2, 2, 3][editor.random.below(6)] {
        editor.edit(&base, donor, cursor.map(|index| tape.0[index].value));
    }
    let moved = cursor.filter(|_| editor.random.one_in(4));
    let tape = moved.map_or(tape.clone(), |index| tape.with(index, tape.0[index].with(editor.at as u128)));
    Some(text.put(&tape, &editor.units))
}

/// The indices of the numbers that may be positions in a text.
fn positions(tape: &Tape) -> Vec<usize> {
    (0..tape.0.len()).filter(|&index| tape.0[index].kind == Kind::Unsigned && tape.0[index].max > 0xFF).collect()
}

/// A string, or a list or an array of bytes or characters, at `index` of a tape.
struct Text {
    index: usize,
    units: Vec<u32>,
}

fn texts(tape: &Tape) -> Vec<Text> {
    let text = |index: usize| {
        let below = &tape.0[tape.subtree(index)][1..];
        let is_plain = below.len() <= MAX_LENGTH && below.iter().all(|unit| unit.kind.is_scalar());
        is_plain.then(|| Text { index, units: below.iter().map(|unit| unit.value as u32).collect() })
    };
    (0..tape.0.len()).filter(|&index| is_text(&tape.0[index])).filter_map(text).collect()
}

impl Text {
    /// `tape` with other `units` in this text. An array takes as many as it has room for.
    fn put(&self, tape: &Tape, units: &[u32]) -> Tape {
        let head = tape.0[self.index];
        let elements = text_elements(&head, &units[..units.len().min(MAX_LENGTH)]);
        let head = if head.kind.is_list() { head.with(elements.len() as u128) } else { head };
        tape.spliced(self.index + 1..tape.subtree(self.index).end, &elements, head.depth + 1).with(self.index, head)
    }
}

/// One text that is being changed.
struct Editor<'a> {
    random: &'a mut Random,
    dictionary: &'a Dictionary,
    units: Vec<u32>,
    /// Where the last part was put.
    at: usize,
}

impl Editor<'_> {
    /// Makes one change. The text is from `base`, and `cursor` is a number beside it.
    fn edit(&mut self, base: &Sample, donor: &[u32], cursor: Option<u128>) {
        if self.random.one_in(6) && self.respell(base).is_some() {
            return;
        }
        let (part, length) = (self.part(donor), self.units.len());
        let named = self.random.pick(self.dictionary.integers()).copied();
        let token = token(self.random, &self.units);
        let at = match self.random.below(8) {
            0 => Some(0),
            1 => Some(length as u128),
            2 => cursor,
            3 | 4 => named,
            5 => Some(self.random.below(length + 1) as u128),
            _ => None,
        };
        self.at = at.filter(|&at| at <= length.max(64) as u128).map_or(token.start, |at| at as usize);
        self.units.resize(length.max(self.at), '0'.into());
        let end = match self.random.below(8) {
            0 | 1 => self.at,
            2 => usize::MAX,
            3..=5 if self.at == token.start => token.end,
            _ => self.at + part.len(),
        };
        self.units.splice(self.at..end.min(self.units.len()), part);
    }

    /// Something to put into the text, which may be nothing.
    fn part(&mut self, donor: &[u32]) -> Vec<u32> {
        let (random, dictionary) = (&mut *self.random, self.dictionary);
        let whole = dictionary.example(random).filter(|_| random.one_in(2)).unwrap_or(donor);
        let token = token(random, whole);
        match random.below(12) {
            0..=3 => dictionary.fragment(random).unwrap_or_default().to_vec(),
            4 => dictionary.phrase(random),
            5 => whole[token.start..].to_vec(),
            6 => whole[..token.end].to_vec(),
            7 => whole[token].to_vec(),
            8 => vec![dictionary.pick(random, Choice::between(Kind::Char, 0, char::MAX.into(), "")).value as u32],
            9 | 10 => {
                let number = dictionary.pick(random, Choice::between(Kind::Unsigned, 0, u64::MAX.into(), ""));
                digits(number.value, [1, 1, 2, 4][random.below(4)])
            }
            _ => Vec::new(),
        }
    }

    /// Where the text spells one side of a comparison that `base` made, spells the other side or a neighbour of that.
    fn respell(&mut self, base: &Sample) -> Option<()> {
        let observation = self.random.pick(&base.observations)?;
        let (operands, side) = (&self.random.pick(&observation.conditions)?.operands, self.random.below(2));
        let (present, wanted) = (digits(operands[side].bits()?, 1), operands[1 - side].bits()?);
        let starts: Vec<_> = (0..self.units.len()).filter(|&at| self.units[at..].starts_with(&present)).collect();
        let start = *self.random.pick(&starts)?;
        let zeros = self.units[..start].iter().rev().take_while(|&&unit| unit == u32::from('0')).count();
        let wanted = wanted.saturating_add_signed(self.random.below(3) as i128 - 1);
        self.units.splice(start - zeros..start + present.len(), digits(wanted, zeros + present.len()));
        Some(())
    }
}

/// `number` in decimal, with zeros in front up to `width`.
fn digits(number: u128, width: usize) -> Vec<u32> {
    format!("{number:0width$}").bytes().map(u32::from).collect()
}

/// A random word or number of `units`, or any other single one of them.
fn token(random: &mut Random, units: &[u32]) -> Range<usize> {
    let class = |unit: &u32| char::from_u32(*unit).filter(char::is_ascii_alphanumeric).map(char::is_alphabetic);
    let at = random.below(units.len());
    let is_alike = |unit: &&u32| class(unit).is_some() && class(unit) == class(&units[at]);
    let (before, after) = (units[..at].iter().rev().take_while(is_alike), units[at..].iter().take_while(is_alike));
    at - before.count()..(at + after.count().max(1)).min(units.len())
}
