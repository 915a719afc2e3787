//! Changes to a tape that a comparison's operands suggest: find one side among the choices, and put
//! the other in its place.

use super::mutate::{Mutator, text_elements};
use crate::input::{Choice, Kind, Tape};
use crate::probe::Operand;
use crate::search::Survey;

/// The significant bytes of a number, least significant first.
fn bytes(bits: u128, count: usize) -> Vec<u32> {
    bits.to_le_bytes()[..count].iter().map(|&byte| byte.into()).collect()
}

/// A tape on which the `operands` may be equal, or just beside each other.
pub(super) fn guided(survey: &mut Survey, tape: &Tape, operands: &[Operand; 2]) -> Option<Tape> {
    let mutator = &mut Mutator { random: &mut survey.random, dictionary: &survey.dictionary };
    let side = mutator.random.below(2);
    let (own, other) = (&operands[side], &operands[1 - side]);
    let offset = [0.0, 0.0, 1.0, -1.0][mutator.random.below(4)];
    match (own, other) {
        (_, Operand::Text(wanted)) => {
            let present: &[u32] = if let Operand::Text(present) = own { present } else { &[] };
            substitute(mutator, tape, present, wanted)
        }
        (_, Operand::Float(wanted, _)) => {
            let holds = |choice: &Choice| {
                choice.kind.is_float() && matches!(own, Operand::Float(value, _) if *value == choice.number())
            };
            let index = mutator.place(tape, holds).or_else(|| mutator.place(tape, |choice| choice.kind.is_float()))?;
            Some(tape.with(index, tape.0[index].with_number(*wanted).plus(offset)))
        }
        _ => whole_number(mutator, tape, own.bits(), other.bits()?, offset),
    }
}

fn whole_number(mutator: &mut Mutator, tape: &Tape, present: Option<u128>, wanted: u128, offset: f64) -> Option<Tape> {
    let is_number = |choice: &Choice| choice.kind != Kind::Variant && !choice.kind.is_float();
    let holds = |choice: &Choice| is_number(choice) && Some(choice.bits()) == present;
    let named =
        mutator.named_position(tape).and_then(|(list, position)| tape.children(Some(list)).get(position).copied());
    let holder = named.filter(|&index| holds(&tape.0[index])).or_else(|| mutator.place(tape, holds));
    if let Some(index) = holder.filter(|_| !mutator.random.one_in(4)) {
        let (old, new) = (tape.0[index], tape.0[index].with_bits(wanted).plus(offset));
        // A list grows at its end by itself. Growing at its start keeps its end as it is.
        let grows = old.kind.is_list() && old.value > 0 && (old.value + 1..=512).contains(&new.value);
        if grows && mutator.random.one_in(2) {
            let padding = tape.0[tape.subtree(index + 1)].repeat((new.value - old.value) as usize);
            return Some(tape.with_elements(index, 0..0, &padding));
        }
        return Some(tape.with(index, new));
    }
    let (index, present) = (mutator.place(tape, is_number)?, present.unwrap_or(0));
    let (choice, flips) = (tape.0[index], present ^ wanted);
    let width = ((present | wanted).max(1).ilog2() as usize / 8 + 1).max(1);
    let changed = match mutator.random.below(6) {
        0 => choice.with_bits(wanted),
        1 => choice.with_bits(choice.bits().wrapping_add(wanted.wrapping_sub(present))),
        // The operand may be a field of bits within the choice.
        2 => {
            let shift = mutator.random.below((choice.max - choice.min).max(1).ilog2() as usize + 1);
            choice.with_bits(choice.bits() ^ flips << [0, 0, shift][mutator.random.below(3)])
        }
        // Or it may be assembled from bytes.
        _ => {
            let (mut present, mut wanted) = (bytes(present, width), bytes(wanted, width));
            if mutator.random.one_in(2) {
                present.reverse();
                wanted.reverse();
            }
            return substitute(mutator, tape, &present, &wanted);
        }
    };
    Some(tape.with(index, changed.plus(offset)))
}

/// Replaces a run of elements that spells `present`, or else any run, by `wanted`.
fn substitute(mutator: &mut Mutator, tape: &Tape, present: &[u32], wanted: &[u32]) -> Option<Tape> {
    let is_unit = |choice: &Choice| choice.kind == Kind::Char || choice.kind == Kind::Unsigned && choice.max == 255;
    let holds_units = |index: &usize| {
        let head = &tape.0[*index];
        let first = tape.0.get(index + 1).filter(|first| first.depth > head.depth);
        head.kind == Kind::Text || head.ty == "[u8]" || head.depth > 0 && first.is_some_and(is_unit)
    };
    let lists = (0..tape.0.len()).filter(holds_units).collect::<Vec<_>>();
    let mut matches = Vec::new();
    for &list in &lists {
        let units =
            tape.children(Some(list)).into_iter().map(|element| tape.0[element].value as u32).collect::<Vec<_>>();
        let starts = (0..=units.len()).filter(|&start| units[start..].starts_with(present));
        matches.extend(starts.map(|start| (list, start)));
    }
    let named = mutator.named_position(tape).filter(|named| matches.contains(named));
    let found = named.or_else(|| mutator.random.pick(&matches).copied());
    let (list, start) = match found.filter(|_| !mutator.random.one_in(8)) {
        Some(found) => found,
        None => {
            let list = *mutator.random.pick(&lists)?;
            (list, if mutator.random.one_in(2) { 0 } else { mutator.random.below(tape.children(Some(list)).len() + 1) })
        }
    };
    let (head, count) = (tape.0[list], tape.children(Some(list)).len());
    let mut changed =
        tape.with_elements(list, start..(start + present.len()).min(count), &text_elements(&head, wanted));
    if !head.kind.is_list() {
        changed.0[list] = head;
    }
    Some(changed)
}
