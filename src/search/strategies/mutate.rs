//! Blind changes to a tape.

use logicov_core::logic::Random;

use crate::input::{Choice, Dictionary, Kind, Tape};

/// The longest list that a blind change makes, unless the code names a longer length.
const USUAL_LENGTH: usize = 48;

/// The starts of the IP addresses that the standard library tells apart.
const ADDRESSES: &[&[u16]] = &[
    &[10],
    &[127],
    &[169, 254],
    &[172, 16],
    &[192, 168],
    &[192, 0, 2],
    &[224],
    &[255, 255, 255, 255],
    &[0, 0, 0, 0, 0, 0, 0, 1],
    &[0, 0, 0, 0, 0, 0xFFFF, 0x0A00],
    &[0x2001, 0x0DB8],
    &[0xFC00],
    &[0xFE80],
    &[0xFF02],
];

pub(super) struct Mutator<'a> {
    pub random: &'a mut Random,
    pub dictionary: &'a Dictionary,
}

/// `units` as elements of the list `list`: characters, or else bytes.
pub(super) fn text_elements(list: &Choice, units: &[u32]) -> Vec<Choice> {
    let elements = |unit: &u32| match char::from_u32(*unit) {
        Some(wide) if list.kind == Kind::Length && *unit > 0xFF && list.ty == "[u8]" => {
            wide.to_string().bytes().map(u32::from).collect()
        }
        _ => vec![*unit],
    };
    units.iter().flat_map(elements).map(|unit| Choice::loose(unit.into(), 0)).collect()
}

impl Mutator<'_> {
    /// `tape` with a few changes. `donor` is another tape to take parts from.
    pub fn mutate(&mut self, tape: &Tape, donor: &Tape) -> Tape {
        let changes = [1, 1, 1, 1, 2, 2, 3, 6][self.random.below(8)];
        let mut tape = tape.clone();
        let mut made = 0;
        for _ in 0..4 * changes {
            if let Some(changed) = self.change(&tape, donor) {
                (tape, made) = (changed, made + 1);
            }
            if made == changes {
                break;
            }
        }
        tape
    }

    /// The index of a choice that passes `filter`, from an argument chosen first, so that a long
    /// list does not crowd out the others.
    pub fn place(&mut self, tape: &Tape, filter: impl Fn(&Choice) -> bool) -> Option<usize> {
        let range = if self.random.one_in(2) {
            tape.subtree(*self.random.pick(&tape.children(None))?)
        } else {
            0..tape.0.len()
        };
        self.random.pick(&range.filter(|&index| filter(&tape.0[index])).collect::<Vec<_>>()).copied()
    }

    /// A list, and a position in it that the code names.
    pub fn named_position(&mut self, tape: &Tape) -> Option<(usize, usize)> {
        let list = self.place(tape, |choice| choice.kind.is_list() && choice.value > 16)?;
        let position = self.dictionary.landmark(self.random, tape.0[list])?.value;
        (position < tape.0[list].value).then_some((list, position as usize))
    }

    fn change(&mut self, tape: &Tape, donor: &Tape) -> Option<Tape> {
        let is_address = |choice: &Choice| choice.ty == "[u8; 4]" || choice.ty == "[u16; 8]";
        let roll = self.random.below(16);
        if matches!(roll, 4..=8)
            && let Some(list) = self.place(tape, |choice| choice.kind.is_list())
        {
            return self.list(tape, list, donor);
        }
        match roll {
            0 | 1 => self.graft(tape, tape),
            2 => self.graft(tape, donor),
            3 => {
                if let Some(index) = self.place(tape, is_address).filter(|_| self.random.one_in(2)) {
                    let parts = self.random.pick(ADDRESSES)?;
                    let prefix: Vec<_> = parts.iter().map(|&part| Choice::loose(part.into(), 0)).collect();
                    let end = (index + 1 + prefix.len()).min(tape.subtree(index).end);
                    return Some(tape.spliced(index + 1..end, &prefix, tape.0[index].depth + 1));
                }
                // Without its parts, a value is made up anew.
                let index = self.place(tape, |choice| choice.kind == Kind::Variant)?;
                Some(tape.spliced(index + 1..tape.subtree(index).end, &[], 0))
            }
            _ => {
                let index = self.place(tape, |choice| choice.min != choice.max && !choice.kind.is_list())?;
                Some(self.value(tape, index))
            }
        }
    }

    /// Copies a value over another of its type.
    fn graft(&mut self, tape: &Tape, donor: &Tape) -> Option<Tape> {
        let index = self.place(tape, |choice| choice.depth > 0)?;
        let own = tape.0[index];
        let from = self.place(donor, |other| other.kind == own.kind && other.ty == own.ty && other.depth > 0)?;
        let (range, inside) = (tape.subtree(index), donor.subtree(from));
        (tape.0[range] != donor.0[inside.clone()] && inside.len() <= 8 * USUAL_LENGTH)
            .then(|| tape.grafted(index, donor, from))
    }

    fn value(&mut self, tape: &Tape, index: usize) -> Tape {
        let old = tape.0[index];
        if old.kind == Kind::Variant {
            let other = old.with((old.value + 1 + self.random.below(old.max as usize) as u128) % (old.max + 1));
            let kept = if self.random.one_in(2) { index + 1 } else { tape.subtree(index).end };
            return tape.spliced(index..kept, &[other], old.depth);
        }
        let sign = if self.random.one_in(2) { 1.0 } else { -1.0 };
        let new = match self.random.below(12) {
            0 | 1 => old.plus(sign),
            2 => old.plus(sign * self.random.below(17) as f64),
            3 | 4 => match self.place(tape, |other| other.kind.is_scalar() || other.kind.is_list()) {
                Some(from) => old.like(&tape.0[from]).plus(if self.random.one_in(2) { sign } else { 0.0 }),
                None => self.dictionary.pick(self.random, old),
            },
            5 if old.kind.is_float() => {
                old.with_number(old.number() * [-1.0, 2.0, 0.5, 10.0, 0.1][self.random.below(5)])
            }
            5 if self.dictionary.bold => {
                let width = (old.max - old.min).max(1).ilog2() as usize + 1;
                old.with_bits(old.bits() ^ 1 << self.random.below(if old.kind == Kind::Char { 8 } else { width }))
            }
            _ => self.dictionary.pick(self.random, old),
        };
        let mut changed = tape.with(index, new);
        if self.random.one_in(8) {
            // Values that are equal often have to stay so.
            for choice in changed.0.iter_mut().filter(|choice| choice.kind == old.kind && choice.value == old.value) {
                *choice = choice.like(&new);
            }
        }
        changed
    }

    fn list(&mut self, tape: &Tape, list: usize, donor: &Tape) -> Option<Tape> {
        let (head, elements) = (tape.0[list], tape.children(Some(list)));
        let count = elements.len();
        let at = [0, count, count, self.random.below(count + 1), self.random.below(count + 1)][self.random.below(5)];
        let span = at.min(count.saturating_sub(1))..(at + 1 + self.random.below(4)).min(count);
        let textual = head.kind == Kind::Text || ["[u8]", "[char]"].contains(&head.ty);
        let slice = |tape: &Tape, elements: &[usize]| {
            Some(tape.0[*elements.first()?..tape.subtree(*elements.last()?).end].to_vec())
        };
        let inserted = match self.random.below(if textual { 14 } else { 8 }) {
            0 if count > 0 => return Some(tape.with_elements(list, span, &[])),
            1 => return Some(tape.with_elements(list, if self.random.one_in(2) { at..count } else { 0..at }, &[])),
            2 => {
                let named = self.dictionary.landmark(self.random, head).filter(|length| length.value <= 1 << 17);
                let length = named.filter(|length| length.value as usize <= USUAL_LENGTH || self.random.one_in(4));
                return Some(tape.with(list, length.unwrap_or_else(|| self.dictionary.pick(self.random, head))));
            }
            5 if count > 1 && self.random.one_in(3) => {
                // Distinct and in order, as sets and sorted lists need.
                let mut tape = tape.clone();
                let first = |&element: &usize| tape.subtree(element).find(|&index| tape.0[index].kind.is_scalar());
                let firsts: Vec<_> = elements.iter().filter_map(first).collect();
                let start = tape.0[*firsts.first()?];
                for (step, index) in firsts.into_iter().enumerate() {
                    tape.0[index] = tape.0[index].like(&start).plus(step as f64);
                }
                return Some(tape);
            }
            _ if count > USUAL_LENGTH => return None,
            3 if count > 0 => slice(tape, &elements[span])?.repeat([1, 1, 2, 3, 7][self.random.below(5)]),
            4 => {
                let source = if self.random.one_in(2) { tape } else { donor };
                let parts =
                    source.children(Some(self.place(source, |other| other.ty == head.ty && other.kind == head.kind)?));
                let start = if self.random.one_in(2) { 0 } else { self.random.below(parts.len()) };
                slice(source, &parts[start..parts.len().min(start + USUAL_LENGTH)])?
            }
            roll if textual => match matches!(roll, 8..=11).then(|| self.dictionary.fragment(self.random)).flatten() {
                Some(fragment) => text_elements(&head, fragment),
                None => {
                    let unit = self.dictionary.pick(self.random, Choice::between(Kind::Char, 0, char::MAX.into(), ""));
                    text_elements(&head, &[unit.value as u32]).repeat([1, 1, 1, 2, 3, 4][self.random.below(6)])
                }
            },
            _ => return Some(tape.with(list, head.plus(1.0))),
        };
        let replaced = match self.random.below(6) {
            0 => 0..count,
            1 if textual => at..(at + inserted.len()).min(count),
            _ => at..at,
        };
        Some(tape.with_elements(list, replaced, &inserted))
    }
}
