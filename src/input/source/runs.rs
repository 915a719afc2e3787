//! Long runs of equal elements, which take the choices of only one.
//!
//! A large array is its first elements, and then its *rest*: one element that all others equal, a list of the exceptions,
//! each a position and an element, and the last element, where a loop that is off by one goes wrong. So its tape grows
//! with what the search has changed, not with its length.

use std::any::type_name;
use std::mem::{needs_drop, replace, take};

use super::Source;
use crate::input::{Choice, Input, Kind, Tape};

/// The most choices of an array that has no rest.
const WHOLE: usize = 128;
/// The choices of a larger one that come before its rest.
const LEADING: usize = 32;

impl Source {
    /// The elements of an array. Where the tape lists each of them, or they are labelled for a row, it has no rest.
    pub(in crate::input) fn array<T: Input>(&mut self, length: usize) -> Option<Vec<T>> {
        let (start, mut list) = (self.position(), Vec::with_capacity(length));
        while list.len() < length {
            if self.is_at_rest(self.position() - start, list.len(), length) {
                let head = Choice::between(Kind::Variant, length as u128, length as u128, type_name::<[T]>());
                self.choose(head);
                self.depth += 1;
                let rest = self.rest(&mut list, length);
                self.depth -= 1;
                return rest.map(|()| list);
            }
            list.push(self.draw()?);
        }
        Some(list)
    }

    /// Whether the rest of an array comes next, after `built` of its elements have `used` so many choices.
    fn is_at_rest(&mut self, used: usize, built: usize, length: usize) -> bool {
        length > built + 1
            && self.labels.is_none()
            && match self.upcoming() {
                Some(next) => next.is_rest(),
                None => used >= LEADING && used.saturating_mul(length) > WHOLE * built,
            }
    }

    fn rest<T: Input>(&mut self, list: &mut Vec<T>, length: usize) -> Option<()> {
        let (first, last) = (list.len(), length - 1);
        self.run(list, last - first, &mut Self::draw)?;
        let exception = |source: &mut Self| {
            source.variant(1, |source, _| Some((source.within(first as u64..last as u64)?, source.draw()?)))
        };
        for (position, element) in self.elements(Kind::Length, exception)? {
            list[position as usize] = element;
        }
        self.draw().map(|element| list.push(element))
    }

    /// Adds `count` equal elements to `list`, for the choices of one. `element` must be the `draw` of an input, or
    /// [custom](Self::custom).
    pub(super) fn run<T>(
        &mut self,
        list: &mut Vec<T>,
        count: usize,
        element: &mut dyn FnMut(&mut Self) -> Option<T>,
    ) -> Option<()> {
        let (start, was_partial, borrows) = (self.position(), take(&mut self.partial), self.aliases.borrows);
        let first = element(self);
        let is_plain = !needs_drop::<T>() && !self.partial && self.aliases.borrows == borrows;
        self.partial |= was_partial;
        list.push(first?);
        if is_plain {
            // SAFETY: it was put together from its choices by logicov's own code, and neither owns nor exclusively
            // borrows anything. So the same choices would give the same bits.
            #[expect(unsafe_code)]
            unsafe {
                copy_last(list, count - 1)
            };
            return Some(());
        }
        let (end, own) = (self.position(), Tape(self.recorded.0[start..].to_vec()));
        let outer = (replace(&mut self.replay, own), self.cursor, self.chance.take());
        let watchers = (take(&mut self.bounds), self.narrator.take(), self.labels.take());
        let made = (1..count).try_for_each(|_| {
            self.cursor = 0;
            let made = element(self).map(|value| list.push(value));
            self.recorded.0.truncate(end);
            self.aliases.move_back(end, start);
            made
        });
        (self.replay, self.cursor, self.chance) = outer;
        (self.bounds, self.narrator, self.labels) = watchers;
        made
    }
}

/// Adds `count` copies of the last element of `list`.
///
/// # Safety
///
/// A copy of that element's bits must be a value of its own.
#[expect(unsafe_code)]
unsafe fn copy_last<T>(list: &mut Vec<T>, count: usize) {
    list.reserve(count);
    let (first, end) = (list.len() - 1, list.len() + count);
    while list.len() < end {
        let (length, all) = (list.len(), list.as_mut_ptr());
        let more = (length - first).min(end - length);
        // SAFETY: the copies so far end where the new ones begin, and those fit into what is reserved.
        unsafe {
            all.add(length).copy_from_nonoverlapping(all.add(first), more);
            list.set_len(length + more);
        }
    }
}

impl Choice {
    /// Whether it heads the rest of an array. Its value is then the array's length, and any other variant can be 0.
    fn is_rest(&self) -> bool {
        self.kind == Kind::Variant && self.min > 0
    }
}

impl Tape {
    /// The tape that builds the same arguments, and lists every element of each array.
    pub fn spelt_out(&self) -> Self {
        let mut all = Vec::with_capacity(self.0.len());
        self.spell_out(None, 0, &mut all);
        Self(all)
    }

    /// Adds the choices below `parent` to `all`, starting at `depth`.
    fn spell_out(&self, parent: Option<usize>, depth: u32, all: &mut Vec<Choice>) {
        for (position, child) in self.children(parent).into_iter().enumerate() {
            for index in self.rest(child, position).unwrap_or_else(|| vec![child]) {
                all.push(Choice { depth, ..self.0[index] });
                if self.subtree(index).len() > 1 {
                    self.spell_out(Some(index), depth + 1, all);
                }
            }
        }
    }

    /// The index of each element from the `first` on, if the choice at `head` is the rest of an array.
    fn rest(&self, head: usize, first: usize) -> Option<Vec<usize>> {
        let [usual, exceptions, last] = self.0[head].is_rest().then(|| self.children(Some(head)))?[..] else {
            return None;
        };
        let mut elements = vec![usual; (self.0[head].value as usize).checked_sub(first)?];
        *elements.last_mut()? = last;
        for exception in self.children(Some(exceptions)) {
            let [position, element] = self.children(Some(exception))[..] else { return None };
            *elements.get_mut((self.0[position].value as usize).checked_sub(first)?)? = element;
        }
        Some(elements)
    }
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;
    use std::rc::Rc;

    use logicov_core::logic::Random;

    use crate::input::{Bounds, Chance, Dictionary, Input, Source, Tape};

    fn draw<T: Input>(tape: Tape, chance: Chance) -> (T, Tape) {
        let mut source = Source::new(tape, chance, Bounds::default());
        source.next_argument();
        (source.draw().unwrap(), source.finish().0)
    }

    /// A short tape gives the value that drawing each element on its own gives.
    fn replays<T: Input + PartialEq + Debug>(elements: usize) {
        let dictionary = Rc::new(Dictionary { bold: true, ..Dictionary::default() });
        for seed in 0..20 {
            let (value, tape) = draw::<T>(Tape::default(), Some((Random::new(seed), Rc::clone(&dictionary))));
            let whole = tape.spelt_out();
            assert!(tape.0.len() < elements / 2 && whole.0.len() > elements, "{}", tape.0.len());
            for tape in [tape, whole] {
                let (again, recorded) = draw::<T>(tape.clone(), None);
                assert!(again == value && recorded == tape, "seed {seed}");
            }
        }
    }

    #[test]
    fn a_large_array_takes_few_choices_and_can_be_spelt_out() {
        replays::<([u8; 1000], i32)>(1000);
        replays::<[(u16, Option<char>); 700]>(700);
        replays::<[[bool; 300]; 10]>(3000);
        replays::<[Box<i8>; 500]>(500);
    }

    #[test]
    fn a_small_array_has_a_choice_for_each_element() {
        assert_eq!(draw::<[u8; 128]>(Tape::default(), None).1.0.len(), 2 + 128);
    }

    #[test]
    fn equal_elements_share_no_exclusive_borrow() {
        let (all, _) = draw::<[&mut u8; 300]>(Tape::default(), None);
        let places: std::collections::BTreeSet<_> = all.iter().map(|own| &raw const **own).collect();
        assert_eq!(places.len(), 300);
    }
}
