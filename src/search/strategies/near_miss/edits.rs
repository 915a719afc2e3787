//! The near misses of an input: what differs from it by one of the changes that code gets wrong most often.
//!
//! They follow from the tape and the dictionary alone, with no survey and no chance.

#[cfg(test)]
mod tests;

use std::ops::Range;

use crate::input::{Choice, Dictionary, Kind, Tape};

/// Of a long text, only this many positions at each end are changed. As many texts of one input are.
const POSITIONS: usize = 24;
/// The most words, and the most numbers, that are taken from the code.
const WORDS: usize = 12;
/// The near misses of one input's numbers and lone characters, after which its others are left alone.
const MAX_VALUES: usize = 256;

/// One of each class that text code most often tells apart: spaces, signs, letters, digits and wide characters.
const USUAL: &str = " +-aA0é\t\n_.";
/// The neighbours of the ASCII letters and digits, and what only Unicode takes for a space, a digit or a letter's case.
const RARE: &str = "fgzFGZ19/:@[`{!~\r\x0b\x0c\0\x7f\u{a0}\u{2003}É\u{212a}ßİ٣²中😀";
/// Numbers as they are seldom written, and the limits of the integer types in hexadecimal.
const NUMERALS: &str = "0 1 -1 +1 -0 00 01 9 10 1.0 .5 1e1 1e39 NaN inf 0x1 7f 80 ff 7fff 8000 ffff ffffffff";

/// One change to a tape.
#[derive(Clone)]
pub enum Edit {
    /// Other units in place of a range of those below the choice at `text`.
    Units { text: usize, range: Range<usize>, units: Vec<u32> },
    /// Another value for the choice with this index.
    Value(usize, Choice),
}

impl Edit {
    /// The near miss of `tape`, the input for which this edit was made.
    pub fn apply(&self, tape: &Tape) -> Tape {
        match self {
            Self::Value(index, choice) => tape.with(*index, *choice),
            Self::Units { text, range, units } => {
                let elements: Vec<_> = units.iter().map(|&unit| Choice::loose(unit.into(), 0)).collect();
                tape.with_elements(*text, range.clone(), &elements)
            }
        }
    }
}

fn holds_bytes(choice: &Choice) -> bool {
    choice.ty == "[u8]" || choice.ty.starts_with("[u8; ") || choice.ty.ends_with("NonZero<u8>]")
}

/// Whether the choice is a string, or a list or an array of bytes or characters.
pub fn is_text(choice: &Choice) -> bool {
    choice.kind == Kind::Text || holds_bytes(choice) || choice.ty == "[char]" || choice.ty.starts_with("[char; ")
}

/// The edits that give the near misses of `tape`, the most usual first. Two of them may give the same.
pub fn near_misses(tape: &Tape, dictionary: &Dictionary) -> Vec<Edit> {
    let (mut values, mut edges, mut texts, mut index) = (Vec::new(), Vec::new(), Vec::new(), 0);
    while let Some(choice) = tape.0.get(index) {
        let text = Text::at(tape, index);
        if text.is_none() && values.len() < MAX_VALUES {
            let others = other_values(*choice).into_iter().filter(|&other| dictionary.capped(other) == other);
            values.extend(others.map(|other| Edit::Value(index, other)));
            let constants = dictionary.integers().iter().filter(|&&constant| constant > 1).take(WORDS);
            edges.extend(constants.flat_map(|&own| overflowing(*choice, own)).map(|other| Edit::Value(index, other)));
        }
        index = if text.is_some() { tape.subtree(index).end } else { index + 1 };
        texts.extend(text.filter(|_| texts.len() < POSITIONS));
    }
    values.extend(edges.into_iter().take(MAX_VALUES));
    let (words, numbers) = dictionary.words();
    let [words, numbers] = [words, numbers].map(|all| &all[..all.len().min(WORDS)]);
    let stages: [&dyn Fn(&mut Text); 9] = [
        &Text::change_case,
        &|text| text.put_characters(USUAL, true),
        &|text| text.put_characters(RARE, true),
        &Text::change_length,
        &|text| text.put_characters(USUAL, false),
        &|text| text.put_words(words),
        &|text| text.change_numbers(numbers),
        &|text| text.put_characters(RARE, false),
        &Text::repeat_parts,
    ];
    for stage in stages {
        for text in &mut texts {
            stage(text);
            values.append(&mut text.edits);
        }
    }
    values
}

/// The near misses of a number, or of a character that stands alone.
fn other_values(choice: Choice) -> Vec<Choice> {
    let mut others = match choice.kind {
        Kind::Float { .. } => {
            let special = [f64::NAN, 0.0, f64::INFINITY].map(|number| choice.with_number(number));
            special.into_iter().flat_map(|own| [own.negated(), own]).chain([choice.negated()]).collect()
        }
        Kind::Signed | Kind::Unsigned => vec![choice.with(choice.max), choice.with(choice.min)],
        Kind::Char => {
            let units = units(USUAL).chain(units(RARE)).chain([other_case(choice.value as u32)]);
            units.map(|unit| choice.with(unit.into())).collect()
        }
        _ => Vec::new(),
    };
    others.retain(|other| *other != choice);
    others
}

/// The least values of an integer whose product with `constant`, and whose sum with it, do not fit its type.
fn overflowing(choice: Choice, constant: u128) -> Vec<Choice> {
    let most = choice.with(choice.max).bits();
    let is_integer = matches!(choice.kind, Kind::Signed | Kind::Unsigned);
    let firsts = (is_integer && constant <= most).then(|| [most / constant + 1, most - constant + 1]);
    firsts.into_iter().flatten().map(|bits| choice.with_bits(bits)).collect()
}

fn units(text: &str) -> impl Iterator<Item = u32> {
    text.chars().map(u32::from)
}

fn other_case(unit: u32) -> u32 {
    let own = char::from_u32(unit).unwrap_or_default();
    let other = if own.is_lowercase() { own.to_uppercase().next() } else { own.to_lowercase().next() };
    other.map_or(unit, u32::from)
}

fn is_ascii(unit: u32, class: fn(&u8) -> bool) -> bool {
    u8::try_from(unit).is_ok_and(|byte| class(&byte))
}

/// The last number that each integer type holds at either end, and the first that it does not.
fn limits() -> Vec<String> {
    let mut limits = Vec::new();
    for bits in [8, 16, 32, 64, 128] {
        let (half, most) = (1_u128 << (bits - 1), u128::MAX >> (128 - bits));
        // No power of two ends in a zero, so this carries nothing.
        let beyond = format!("{}{}", most / 10, most % 10 + 1);
        limits.extend([(half - 1).to_string(), half.to_string(), most.to_string(), beyond]);
        limits.extend([format!("-{half}"), format!("-{}", half + 1)]);
    }
    limits
}

/// One text of a tape, and the edits that have been made for it.
struct Text {
    index: usize,
    /// Its characters or bytes.
    units: Vec<u32>,
    is_bytes: bool,
    /// Whether it is an array.
    has_fixed_length: bool,
    edits: Vec<Edit>,
}

impl Text {
    /// The text whose first choice is at `index`, if that is one and each of its units is one choice.
    fn at(tape: &Tape, index: usize) -> Option<Self> {
        let head = Some(&tape.0[index]).filter(|head| is_text(head))?;
        let below = &tape.0[tape.subtree(index)][1..];
        below.iter().all(|unit| unit.kind.is_scalar()).then(|| Self {
            index,
            units: below.iter().map(|unit| unit.value as u32).collect(),
            is_bytes: holds_bytes(head),
            has_fixed_length: !head.kind.is_list(),
            edits: Vec::new(),
        })
    }

    /// The places at which a unit stands, and the end: from the outside in.
    fn positions(&self) -> Vec<usize> {
        let end = self.units.len();
        (0..POSITIONS).flat_map(|step| [step, end.wrapping_sub(step)]).take(end + 1).collect()
    }

    /// The longest runs of units of an ASCII class.
    fn runs(&self, class: fn(&u8) -> bool) -> Vec<Range<usize>> {
        let is_in = |at: usize| self.units.get(at).is_some_and(|&unit| is_ascii(unit, class));
        let starts = (0..self.units.len()).filter(|&at| is_in(at) && !is_in(at.wrapping_sub(1)));
        starts.take(POSITIONS).map(|start| start..start + (start..).take_while(|&at| is_in(at)).count()).collect()
    }

    /// Puts `units` in place of `range`. In an array they take the place of as many as they are.
    fn replace(&mut self, mut range: Range<usize>, units: Vec<u32>) {
        if self.has_fixed_length {
            range.end = range.start + units.len();
        }
        if self.units.get(range.clone()).is_some_and(|old| *old != units) {
            self.edits.push(Edit::Units { text: self.index, range, units });
        }
    }

    /// `text` as units of this text.
    fn encoded(&self, text: &str) -> Vec<u32> {
        if self.is_bytes { text.bytes().map(u32::from).collect() } else { units(text).collect() }
    }

    /// Upper and lower case for all of it, and the other case for each letter.
    fn change_case(&mut self) {
        for is_upper in [true, false] {
            let is_wrong = |unit| char::from_u32(unit).is_some_and(|own| own.is_uppercase() != is_upper);
            let changed = self.units.iter().map(|&unit| if is_wrong(unit) { other_case(unit) } else { unit });
            self.replace(0..self.units.len(), changed.collect());
        }
        for at in self.positions() {
            self.replace(at..at + 1, self.units.get(at).copied().map(other_case).into_iter().collect());
        }
    }

    /// Each unit left out and doubled, and all before it or from it on left out.
    fn change_length(&mut self) {
        for at in self.positions() {
            self.replace(at..at + 1, Vec::new());
            self.replace(at..at, self.units.get(at).copied().into_iter().collect());
            self.replace(0..at, Vec::new());
            self.replace(at..self.units.len(), Vec::new());
        }
    }

    /// Each of `characters` before each unit and in its place, either `at_ends` or between them. A wide one also takes
    /// the place of as many bytes.
    fn put_characters(&mut self, characters: &str, at_ends: bool) {
        let end = self.units.len();
        for at in self.positions().into_iter().filter(|at| [0, end].contains(at) == at_ends) {
            for character in characters.chars() {
                let units = self.encoded(character.encode_utf8(&mut [0; 4]));
                self.replace(at..at, units.clone());
                self.replace(at..at + 1, units.clone());
                if !character.is_ascii() {
                    self.replace(at..at + character.len_utf8(), units);
                }
            }
            if self.is_bytes {
                // Neither is valid UTF-8.
                self.replace(at..at + 1, vec![if characters == USUAL { 0xFF } else { 0x80 }]);
            }
        }
    }

    /// Each of the code's `words`, also in the other case: in place of all of it or of a word, and before each unit.
    /// Then each at the end, behind a word of one character, which may be a separator.
    fn put_words(&mut self, words: &[Vec<u32>]) {
        let encoded = |word: Vec<u32>| match word.iter().any(|&unit| unit > 0xFF) {
            true => self.encoded(&word.into_iter().filter_map(char::from_u32).collect::<String>()),
            false => word,
        };
        let cases = words.iter().flat_map(|word| [word.clone(), word.iter().copied().map(other_case).collect()]);
        let (mut words, end) = (cases.map(encoded).collect::<Vec<_>>(), self.units.len());
        words.dedup();
        let places = std::iter::once(0..end).chain(self.runs(u8::is_ascii_alphanumeric));
        for place in places.chain(self.positions().into_iter().map(|at| at..at)) {
            words.iter().for_each(|word| self.replace(place.clone(), word.clone()));
        }
        for separator in words.iter().filter(|word| word.len() == 1) {
            words.iter().for_each(|word| self.replace(end..end, [&separator[..], word].concat()));
        }
    }

    /// Other numbers in place of each number: the code's own `numbers` and their neighbours, and the limits of the
    /// types. Where there is none, they take the place of all of it, and are put at its end and at its start.
    fn change_numbers(&mut self, numbers: &[Vec<u32>]) {
        let named = numbers.iter().map(|own| own.iter().filter_map(|&unit| char::from_u32(unit)).collect::<String>());
        let beside = |own: String| {
            let value = own.parse::<i128>().ok();
            [-1, 1].into_iter().filter_map(move |step| Some(value?.checked_add(step)?.to_string())).chain([own])
        };
        let all: Vec<_> = named.flat_map(beside).chain(limits()).chain(NUMERALS.split(' ').map(Into::into)).collect();
        let (mut places, end) = (self.runs(u8::is_ascii_digit), self.units.len());
        if places.is_empty() {
            places = vec![0..end, end..end, 0..0];
        }
        for mut place in places {
            let is_signed = self.units[..place.start].last().is_some_and(|&sign| units("+-").any(|own| own == sign));
            for _ in 0..=usize::from(is_signed && !place.is_empty()) {
                all.iter().for_each(|number| self.replace(place.clone(), self.encoded(number)));
                place.start = place.start.saturating_sub(1);
            }
        }
    }

    /// Each start of it and each end once more, which doubles a prefix, a suffix or a field with its separator.
    fn repeat_parts(&mut self) {
        let end = self.units.len();
        for at in self.positions().into_iter().filter(|_| end <= 2 * POSITIONS) {
            self.replace(0..0, self.units[..at].to_vec());
            self.replace(end..end, self.units[at..].to_vec());
        }
    }
}
