//! Random edits of a text, with parts of the code's words, of examples and of other inputs.

use std::rc::Rc;

use logicov_core::logic::Random;

use super::{digits, positions, put_in_all, texts, token};
use crate::exec::Sample;
use crate::input::{Choice, Dictionary, Kind, Tape};
use crate::search::Survey;

/// The most inputs of the corpus of which the furthest is taken.
const RIVALS: usize = 3;

/// An input of the corpus, and more often one that got further, with other parts in one of its texts.
pub(super) fn edited(survey: &mut Survey) -> Option<Tape> {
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
    let has_twin = all.iter().any(|other| other.index != text.index && other.units == text.units);
    let is_shared = editor.random.one_in(if has_twin { 2 } else { 8 });
    Some(if is_shared { put_in_all(&tape, &editor.units) } else { text.put(&tape, &editor.units) })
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
        let token = token(&self.units, self.random.below(length));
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
        let token = token(whole, random.below(whole.len()));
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
