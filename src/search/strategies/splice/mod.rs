//! Putting texts together from parts: the crate's examples, the words of the code, and inputs that got further.
//!
//! A parser tests text in ways that show no distance: with a pattern, with `starts_with`, or in a callee. So each example
//! is tried as it is. Then [overlays](overlay) of each input that got further take turns with [random edits](editor).

mod editor;
mod overlay;

use std::ops::Range;
use std::rc::Rc;

use self::editor::edited;
use self::overlay::Overlayer;
use super::mutate::text_elements;
use super::near_miss::edits::is_text;
use crate::exec::Sample;
use crate::input::{Kind, Tape};
use crate::search::Survey;

/// The longest text that is worked on.
const MAX_LENGTH: usize = 320;
/// The texts of one input in whose place each example is tried, or over which words are laid.
const PLACES: usize = 3;

#[derive(Default)]
pub struct Splicer {
    /// How many of the examples have been tried as they are.
    sown: usize,
    overlayer: Overlayer,
    /// The calls so far.
    spent: usize,
}

impl Splicer {
    /// Tries as many inputs as the budget allows by now.
    pub fn splice(&mut self, survey: &mut Survey) {
        let start = survey.runner.calls();
        let allowed = survey.budget.for_splices(start).saturating_sub(self.spent);
        let has_text = |sample: &&Rc<Sample>| allowed > 0 && sample.tape.0.iter().any(is_text);
        let Some(first) = survey.corpus().valid().chain(survey.corpus().samples()).find(has_text).cloned() else {
            return;
        };
        for turn in 0..allowed {
            if survey.runner.calls() - start >= allowed || !survey.is_busy() {
                break;
            } else if let Some(example) = survey.dictionary.examples().get(self.sown).cloned() {
                self.sown += 1;
                sow(survey, &first.tape, &example);
            } else if let Some(tape) =
                (turn % 2 == 0).then(|| self.overlayer.next(survey)).flatten().or_else(|| edited(survey))
            {
                survey.visit(tape, |_| false);
            }
        }
        self.spent += survey.runner.calls() - start;
    }
}

/// Tries `example` in place of each text of `tape`, and of them all. The numbers beside it are zero, as a cursor's
/// position is at first.
fn sow(survey: &mut Survey, tape: &Tape, example: &[u32]) {
    let (mut tape, all) = (tape.clone(), texts(tape));
    for index in positions(&tape) {
        tape.0[index] = tape.0[index].simplest();
    }
    let alone = all.iter().take(PLACES).map(|text| text.put(&tape, example));
    for tape in alone.chain((all.len() > 1).then(|| put_in_all(&tape, example))) {
        survey.visit(tape, |_| false);
    }
}

/// `tape` with the same `units` in each of its texts, as a source and an iterator over it need.
fn put_in_all(tape: &Tape, units: &[u32]) -> Tape {
    texts(tape).iter().take(PLACES).rfold(tape.clone(), |tape, text| text.put(&tape, units))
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

/// `number` in decimal, with zeros in front up to `width`.
fn digits(number: u128, width: usize) -> Vec<u32> {
    format!("{number:0width$}").bytes().map(u32::from).collect()
}

/// Whether `unit` is a letter, if it is that or a digit.
fn class(unit: &u32) -> Option<bool> {
    char::from_u32(*unit).filter(char::is_ascii_alphanumeric).map(char::is_alphabetic)
}

/// The word or the number of `units` that has the position `at`, or else the one unit there.
fn token(units: &[u32], at: usize) -> Range<usize> {
    let own = units.get(at).and_then(class);
    let is_alike = |unit: &&u32| own.is_some() && class(unit) == own;
    let (before, after) = (units[..at].iter().rev().take_while(is_alike), units[at..].iter().take_while(is_alike));
    at - before.count()..(at + after.count().max(1)).min(units.len())
}
