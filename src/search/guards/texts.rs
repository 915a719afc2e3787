//! The near misses that a text is tried with, and its lines: its length, its characters and the numbers in it.

use std::ops::Range;

use super::bases::Flavour;
use super::cover::id;
use super::edits::{self, Edit};
use super::line::{self, Line, Mark};
use super::trial::{Cause, Trial};
use super::{Part, lists, numbers};
use crate::input::{Choice, Dictionary, Kind, Tape};
use crate::search::strategies::near_miss::edits::is_text;

/// The most separators, and the most words of the code, that are tried.
const MAX_SEPARATORS: usize = 2;
const MAX_WORDS: usize = 8;
/// The most words that each get a base of their own.
const MAX_LEADS: usize = 3;
/// The characters among which one is looked for that may be another.
const MAX_FREE: usize = 32;

/// The text of a part.
struct Text<'a> {
    tape: &'a Tape,
    index: usize,
    /// Its characters. A byte stands for the character with its number.
    characters: Vec<char>,
    /// The characters that the code names alone, and that are neither letters nor digits.
    separators: Vec<char>,
}

pub(super) fn vary(part: &mut Part) {
    let (tape, index) = (&part.base.tape, part.index);
    let text = Text::at(tape, index, part.dictionary);
    let words: Vec<String> = part
        .dictionary
        .words()
        .0
        .iter()
        .take(MAX_WORDS)
        .map(|word| word.iter().copied().map(character).collect())
        .collect();
    if part.flavour == Flavour::Plain {
        text.unmask(part, &words);
    }
    edits::offer(part, text.near_misses(&words), true);
    // A calculation on text has no clause that leads to the words which it treats apart.
    for word in words.iter().filter(|word| !word.is_empty() && part.flavour == Flavour::Plain).take(MAX_LEADS) {
        let lead = part.trials.run(text.with(0..text.characters.len(), &format!("{word}b{word}c{word}")));
        if lead.has_way_of(part.base) && lead.contrasts_with(part.base) {
            part.leads.push((lead, Flavour::With(id(word))));
        }
    }
    text.vary_numbers(part);
    if tape.0[index].kind == Kind::Text {
        text.vary_characters(part);
        let unit = |own: char| [Choice::loose(own.into(), 0)];
        lists::vary_length(part, "", &unit(text.characters.last().copied().unwrap_or('a')), false);
        lists::vary_length(part, "", &unit(text.characters.first().copied().unwrap_or('a')), true);
        // Bytes and characters differ in number only with these.
        lists::vary_length(part, "wide", &unit('é'), false);
        lists::vary_length(part, "wide", &unit('é'), true);
    }
}

fn character(unit: u32) -> char {
    char::from_u32(unit).unwrap_or_default()
}

impl<'a> Text<'a> {
    fn at(tape: &'a Tape, index: usize, dictionary: &Dictionary) -> Self {
        let characters = tape.0[tape.subtree(index)][1..].iter().map(|unit| character(unit.value as u32)).collect();
        let lone = dictionary.words().0.iter().filter(|word| word.len() == 1).map(|word| character(word[0]));
        Self {
            tape,
            index,
            characters,
            separators: lone.filter(|own| !own.is_alphanumeric()).take(MAX_SEPARATORS).collect(),
        }
    }

    /// The causes by which near misses leave the way of `own`, which has this text, and whether the outcome shows each.
    fn causes(&self, part: &mut Part, own: &Trial, words: &[String]) -> Vec<(Cause, bool)> {
        let ran = self.near_misses(words).into_iter().map(|edit| part.trials.run(edit.tape));
        let others = ran.filter(|other| other.is_storable() && !other.has_way_of(own));
        others.map(|other| (own.cause(&other), other.contrasts_with(own))).collect()
    }

    /// A clause is *masked* where a later one, which it skips, would give the same outcome. For each such clause of the
    /// base, this looks for a base in which it decides: this text joined to that of a row, or padded to its length.
    fn unmask(&self, part: &mut Part, words: &[String]) {
        let (base, end) = (part.base, self.characters.len());
        let causes = self.causes(part, base, words);
        let mut masked: Vec<_> = causes.iter().map(|own| own.0).filter(|own| !causes.contains(&(*own, true))).collect();
        let is_here = |row: &&&Tape| row.0.get(self.index).is_some_and(|own| own.ty == self.tape.0[self.index].ty);
        let others = part.rows.iter().filter(is_here).map(|row| Text::at(row, self.index, part.dictionary).characters);
        let mixed = others.filter(|other| !other.is_empty()).take(MAX_WORDS).flat_map(|other| {
            let fillers = self.characters.last().map_or("a0A ".to_owned(), char::to_string);
            let padded = fillers.chars().map(|own| self.with(end..end, &own.to_string().repeat(other.len())));
            padded.chain([end..end, 0..0].map(|place| self.with(place, &String::from_iter(&other)))).collect::<Vec<_>>()
        });
        for tape in mixed.collect::<Vec<_>>() {
            let Some(lead) = (!masked.is_empty()).then(|| part.trials.run(tape)) else { return };
            if lead.end != base.end || !lead.tape.0.get(self.index).is_some_and(is_text) {
                continue;
            }
            let (shown, count) =
                (Text::at(&lead.tape, self.index, part.dictionary).causes(part, &lead, words), masked.len());
            masked.retain(|own| !shown.contains(&(*own, true)));
            part.leads.extend((masked.len() < count).then_some((lead, Flavour::Rich)));
        }
    }

    fn with(&self, range: Range<usize>, new: &str) -> Tape {
        let is_bytes = self.tape.0[self.index].ty.contains("u8");
        let units: Vec<u128> =
            if is_bytes { new.bytes().map(u128::from).collect() } else { new.chars().map(u128::from).collect() };
        self.tape.with_elements(
            self.index,
            range,
            &units.into_iter().map(|unit| Choice::loose(unit, 0)).collect::<Vec<_>>(),
        )
    }

    fn part(&self, range: Range<usize>) -> String {
        self.characters[range].iter().collect()
    }

    /// The place of the first separator.
    fn split(&self) -> Option<usize> {
        self.characters.iter().position(|own| self.separators.contains(own))
    }

    /// The first and the last run of digits.
    fn numbers(&self) -> Vec<Range<usize>> {
        let is_digit = |at: usize| self.characters.get(at).is_some_and(char::is_ascii_digit);
        let starts = (0..self.characters.len()).filter(|&at| is_digit(at) && !is_digit(at.wrapping_sub(1)));
        let mut runs: Vec<_> =
            starts.map(|start| start..start + (start..).take_while(|&at| is_digit(at)).count()).collect();
        runs.drain(1.min(runs.len())..runs.len().saturating_sub(1).max(1).min(runs.len()));
        runs
    }

    fn near_misses(&self, words: &[String]) -> Vec<Edit> {
        let (end, mut edits) = (self.characters.len(), Vec::new());
        let whole = self.part(0..end);
        let mut add = |name, number: u64, weight, range: Range<usize>, new: &str| {
            edits.push(Edit { name, number, weight, tape: self.with(range, new) });
        };
        add("another case", 0, 100, 0..end, &whole.to_uppercase());
        add("another case", 1, 80, 0..end, &whole.to_lowercase());
        // The ends of the text, and those of its two sides.
        let inner = self.split().into_iter().flat_map(|at| [at, at + 1]);
        for (place, at) in (0..).zip([0, end].into_iter().chain(inner)) {
            let is_start = place == 0 || place == 3;
            add("one more space", place, 80, at..at, " ");
            add("one more letter", place, 80, at..at, "x");
            add("a space beyond ASCII", place / 2, 45, at..at, "\u{a0}");
            add("a line break", place / 2, 30, at..at, "\n");
            add("one more digit", place, 24, at..at, "0");
            add("a letter beyond ASCII", place / 2, 30, at..at, "é");
            let next = if is_start { at..at + 1 } else { at.wrapping_sub(1)..at };
            if let Some(own) = self.characters.get(next.start) {
                add("one character less", place, 40, next.clone(), "");
                add("one character twice", place, 54, at..at, &own.to_string());
                add("another case", 2, 30, next, &own.to_uppercase().to_string());
            }
        }
        add("the text twice", 0, 36, end..end, &whole);
        for (number, &separator) in (0..).zip(&self.separators) {
            add("one more field", 4 * number, 50, end..end, &format!("{separator}x"));
            add("one more field", 4 * number + 1, 50, 0..0, &format!("x{separator}"));
            add("one more separator", 4 * number, 36, end..end, &separator.to_string());
            add("one more separator", 4 * number + 1, 24, 0..0, &separator.to_string());
        }
        if let Some(at) = self.split() {
            add("one more field", 2, 60, at..at, &format!("{}x", self.characters[at]));
            add("one more field", 3, 40, end..end, &self.part(at..end));
            add("no separator", 0, 30, at..at + 1, "");
        }
        for (number, digits) in (0..).zip(self.numbers()) {
            add("a plus sign", number, 80, digits.start..digits.start, "+");
            add("a leading zero", number, 45, digits.start..digits.start, "0");
            add("a fraction", number, 24, digits.end..digits.end, ".5");
        }
        for word in words.iter().filter(|word| word.len() > 1) {
            for (place, range) in [0..end, 0..0, end..end].into_iter().enumerate() {
                add("a word of the code", id((word, place)), 20, range, word);
            }
        }
        edits
    }

    /// Puts other characters at each end of the text, and beside its separator.
    fn vary_characters(&self, part: &mut Part) {
        let end = self.characters.len();
        let mut places = vec![0, end.saturating_sub(1)];
        places.extend(self.split().into_iter().flat_map(|at| [at.saturating_sub(1), at + 1]).filter(|&at| at < end));
        // Where a text has to start and to end with words, only a character between them is free.
        let mut is_free = |&at: &usize| {
            let mut with = |other| part.trials.run(self.with(at..at + 1, other)).has_way_of(part.base);
            with("q") || with("Q") || with("8")
        };
        places.extend((0..end.min(MAX_FREE)).find(&mut is_free));
        places.sort_unstable();
        places.dedup();
        for at in places {
            let own = self.characters.get(at).copied().unwrap_or('a');
            let start = Choice::between(Kind::Char, 0, char::MAX.into(), "").with(own.into());
            let with = |value: Choice| self.tape.with_elements(self.index, at..end.min(at + 1), &[value]);
            let outer = std::mem::replace(&mut part.position, if at == 0 { 0 } else { 2 });
            let marks = numbers::character_marks(start, part.dictionary);
            line::walk(part, &Line { name: "character", start, marks, at: &with });
            part.position = outer;
        }
    }

    /// Puts other numbers in place of those that it spells.
    fn vary_numbers(&self, part: &mut Part) {
        let [min, max] = [-(1 << 65), 1 << 65].map(Choice::encode_signed);
        for mut digits in self.numbers() {
            digits.start -= usize::from(digits.start == 1 && self.characters[0] == '-');
            let Ok(number) = self.part(digits.clone()).parse::<i128>() else { continue };
            let start = Choice::between(Kind::Signed, min, max, "").with_bits(number as u128);
            let marks = numbers::integer_marks(start, part.dictionary).into_iter();
            let marks = marks.map(|mark| Mark { weight: mark.weight / 2, ..mark }).collect();
            let with = |value: Choice| self.with(digits.clone(), &value.bits().cast_signed().to_string());
            line::walk(part, &Line { name: "number", start, marks, at: &with });
        }
    }
}
