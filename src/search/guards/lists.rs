//! The lengths and the orders that a list is tried with.

use super::Part;
use super::edits::{self, Edit};
use super::line::{self, Line, Mark};
use crate::input::{Choice, Kind};

/// The longest list or text that is tried, and the most constants of the code that are tried as lengths.
const MAX_LENGTH: u128 = 300;
const MAX_CONSTANTS: usize = 8;

pub(super) fn vary(part: &mut Part) {
    let (tape, list) = (&part.base.tape, part.index);
    let elements: Vec<_> = tape.children(Some(list)).into_iter().map(|own| &tape.0[tape.subtree(own)]).collect();
    let (count, simplest) = (elements.len(), [Choice::loose(0, 0)]);
    vary_length(part, "", elements.last().unwrap_or(&&simplest[..]), false);
    let (Some(first), Some(last)) = (elements.first(), elements.last()) else { return };
    let reversed: Vec<_> = elements.iter().rev().flat_map(|own| own.iter().copied()).collect();
    let edits = [
        ("a later element", 50, 0..0, &simplest[..]),
        ("one more element", 40, count..count, &simplest[..]),
        ("an element twice", 40, count..count, *last),
        ("the first element again", 30, count..count, *first),
        ("the reverse order", 50, 0..count, &reversed[..]),
    ];
    let edit =
        |(name, weight, range, new)| Edit { name, number: 0, weight, tape: tape.with_elements(list, range, new) };
    edits::offer(part, edits.map(edit).into(), true);
}

/// Cuts a list or a text short, and pads it with `filler`: at its end, or else `at_start`.
pub(super) fn vary_length(part: &mut Part, name: &'static str, filler: &[Choice], at_start: bool) {
    let (tape, list) = (&part.base.tape, part.index);
    let count = tape.children(Some(list)).len();
    if count as u128 > MAX_LENGTH || !tape.0[list].kind.is_list() {
        return;
    }
    let start = Choice::between(Kind::Unsigned, 0, MAX_LENGTH, "").with(count as u128);
    let at = |length: Choice| {
        // A line with a name is about its filler, so that stands in each input, however short.
        let kept = count.min((length.value as usize).saturating_sub(usize::from(!name.is_empty())));
        let replaced = if at_start { 0..count - kept } else { kept..count };
        tape.with_elements(list, replaced, &filler.repeat(length.value as usize - kept))
    };
    let named = [(0, "no element", 60), (1, "one element", 30), (2, "two elements", 24), (6, "many elements", 24)];
    let named = named.map(|(length, why, weight)| Mark {
        value: start.with(length),
        name: why,
        weight: if name.is_empty() { weight } else { 0 },
    });
    let constants = part.dictionary.integers().iter().filter(|&&own| own < MAX_LENGTH).take(MAX_CONSTANTS);
    let plain = constants.map(|&own| own + 1).chain([count as u128 + 1]).map(|own| Mark::plain(start.with(own)));
    line::walk(part, &Line { name, start, marks: named.into_iter().chain(plain).collect(), at: &at });
}
