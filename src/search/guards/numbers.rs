//! The values that a number or a character is tried with.

use super::Part;
use super::edits::{self, Edit};
use super::line::{self, Line, Mark};
use super::trial::Trial;
use crate::input::{Choice, Dictionary, Kind};

/// The most constants of the code, and the most other numbers of the base, that are marks.
const MAX_CONSTANTS: usize = 24;
const MAX_OTHERS: usize = 6;
/// The first and the last of each class of ASCII.
const CLASS_ENDS: &str = "\0\t\r !/09:@AFZ[`afz{~\x7f";

pub(super) fn vary(part: &mut Part) {
    let (tape, index) = (&part.base.tape, part.index);
    let start = tape.0[index];
    let mut marks = match start.kind {
        Kind::Char => character_marks(start, part.dictionary),
        Kind::Float { .. } => float_marks(start, part.dictionary),
        _ => integer_marks(start, part.dictionary),
    };
    let others = tape.0.iter().enumerate().filter(|(own, other)| *own != index && other.ty == start.ty);
    let equal = |(_, other)| Mark { value: start.like(other), name: "two equal values", weight: 24 };
    marks.extend(others.take(MAX_OTHERS).map(equal));
    let gaps = part.base.gaps.iter().take(MAX_OTHERS).filter(|(_, gap)| gap.fract() == 0.0 && gap.abs() < 1e9);
    marks.extend(gaps.flat_map(|(_, gap)| [start.plus(*gap), start.plus(-gap)]).map(Mark::plain));
    let matters = line::walk(part, &Line { name: "", start, marks, at: &|value| tape.with(index, value) });
    if matters {
        edits::offer(part, lost_parts(part), false);
    }
    if matters && !start.kind.is_float() && start.kind != Kind::Char {
        vary_bits(part);
    }
}

/// The whole numbers of the code with either sign, and the limits of the integer types, as values of `choice`.
pub(super) fn integer_marks(choice: Choice, dictionary: &Dictionary) -> Vec<Mark> {
    let named = |value, name, weight| Mark { value, name, weight };
    let mut marks = vec![
        named(choice.with_bits(0), "zero", 50),
        named(choice.with_bits(1), "one", 24),
        named(choice.with_bits(if choice.with_bits(1000).bits() == 1000 { 1000 } else { 100 }), "a round value", 30),
        named(choice.with(choice.max), "the greatest value", 70),
    ];
    if choice.with(choice.min).number() < 0.0 {
        marks.push(named(choice.with(choice.min), "the least value", 60));
        marks.push(named(choice.with_number(-7.0), "a negative value", 40));
    }
    let constants = dictionary.integers().iter().take(MAX_CONSTANTS);
    let signed = constants.flat_map(|&bits| [bits, bits.wrapping_neg()]);
    let usual = [2, 7, 37, 127, 255, 1237, 65535, (1 << 31) - 1, (1 << 32) - 1];
    let characters = dictionary.words().0.iter().flatten().take(MAX_CONSTANTS).map(|&unit| unit.into());
    let class_ends = CLASS_ENDS.bytes().map(u128::from);
    let bytes = characters.chain(class_ends).filter(|_| choice.max == u8::MAX.into());
    marks.extend(signed.chain(usual).chain(bytes).map(|bits| Mark::plain(choice.with_bits(bits))));
    marks
}

fn float_marks(choice: Choice, dictionary: &Dictionary) -> Vec<Mark> {
    let named = [
        (f64::NAN, "NaN", 140),
        (f64::INFINITY, "infinity", 70),
        (f64::NEG_INFINITY, "minus infinity", 50),
        (0.0, "zero", 60),
        (-0.0, "minus zero", 24),
        (2.5, "a half", 40),
        (-2.7, "a negative value", 50),
        (1e20, "a huge value", 36),
    ];
    let integers = dictionary.integers().iter().map(|&bits| bits as f64);
    let constants = dictionary.floats().iter().copied().chain(integers).take(MAX_CONSTANTS);
    let plain = constants.chain([0.3, 1.0, 1237.7]).flat_map(|number| [number, -number]);
    let named = named.map(|(number, name, weight)| Mark { value: choice.with_number(number), name, weight });
    named.into_iter().chain(plain.map(|number| Mark::plain(choice.with_number(number)))).collect()
}

/// One character of each class that code tells apart, the ends of those classes, and the characters of the code.
pub(super) fn character_marks(choice: Choice, dictionary: &Dictionary) -> Vec<Mark> {
    let named = [
        ('é', "a letter beyond ASCII", 70),
        ('É', "a capital beyond ASCII", 40),
        ('٣', "a digit beyond ASCII", 40),
        ('\u{a0}', "a space beyond ASCII", 24),
        ('_', "an underscore", 30),
        ('-', "a hyphen", 30),
        ('.', "a full stop", 24),
        (' ', "a space", 30),
        ('0', "a digit", 36),
        ('A', "a capital", 36),
        ('z', "a late letter", 36),
    ];
    let named = named.map(|(own, name, weight)| Mark { value: choice.with_bits(own.into()), name, weight });
    let spelt = dictionary.words().0.iter().filter(|word| word.len() == 1).flatten().map(|&unit| unit.into());
    let constants = spelt.chain(dictionary.integers().iter().copied()).take(MAX_CONSTANTS);
    let plain = CLASS_ENDS.bytes().map(u128::from).chain(constants).map(|bits| Mark::plain(choice.with_bits(bits)));
    named.into_iter().chain(plain).collect()
}

/// The values that become that of the base where a cast or `abs` loses a part of them.
fn lost_parts(part: &Part) -> Vec<Edit> {
    let (tape, start) = (&part.base.tape, part.base.tape.0[part.index]);
    let edit = |name, number, weight, value| Edit { name, number, weight, tape: tape.with(part.index, value) };
    let mut edits = Vec::new();
    if start.number() > 0.0 && start.with_number(-1.0).number() < 0.0 {
        edits.push(edit("the other sign", 0, 30, start.with_number(-start.number())));
    }
    if start.kind.is_float() {
        edits.push(edit("a fraction", 0, 30, start.with_number(line::rounded(start.number() + 0.25, 6))));
        return edits;
    }
    // One value serves for all widths: what a narrow cast loses includes what a wide one does.
    let beyond = [32, 16, 8].map(|width| start.plus(2f64.powi(width))).into_iter().find(|own| own.value < own.max);
    edits.extend(beyond.map(|value| edit("a value that a cast would cut", 0, 54, value)));
    edits
}

/// Flips each bit. If the function masks some out, each of the others is offered, and all of those together.
fn vary_bits(part: &mut Part) {
    let (base, index) = (part.base, part.index);
    let (start, width) = (base.tape.0[index], 128 - (base.tape.0[index].max - base.tape.0[index].min).leading_zeros());
    let width = width.min(64) - u32::from(start.kind == Kind::Signed && width > 0);
    let flipped = |bits: u128| base.tape.with(index, start.with_bits(start.bits() ^ bits));
    let mut run = |bits: u128| part.trials.run(flipped(bits));
    let idle: u128 = (0..width).map(|bit| 1 << bit).filter(|&bit| run(bit).end == base.end).sum();
    let telling: Vec<_> = (0..width).map(|bit| (bit, run(1 << bit))).filter(|own| own.1.contrasts_with(base)).collect();
    // A mask shows in that a bit has the same effect whatever the idle ones are. Another clause may object to one.
    let (masked, others): (Vec<_>, Vec<_>) = telling.iter().partition(|(bit, own)| run(idle | 1 << bit).end == own.end);
    // All bits from one on are a limit, which has its edge.
    let is_limit = masked.first().is_none_or(|(bit, _)| *bit + masked.len() as u32 == width);
    if idle == 0 || is_limit || others.len() > 1 {
        return;
    }
    let edit = |name, bit: u32, weight, bits| Edit { name, number: bit.into(), weight, tape: flipped(bits) };
    let has = |bit: u32| masked.iter().any(|own| own.0 == bit);
    // Where each bit gives another outcome, one row that has them all pins them all.
    let is_hidden = |own: &Trial| masked.iter().filter(|other| other.1.end == own.end).count() > 1;
    let weight = |bit: u32, own| match has(bit + 1) && has(bit.wrapping_sub(1)) {
        false => 90,
        true if is_hidden(own) => 720 / masked.len().max(12) as u32,
        true => 0,
    };
    let each = masked.iter().map(|(bit, own)| edit("a bit of a mask", *bit, weight(*bit, own), 1 << bit));
    let all = [("the bits outside a mask", idle), ("all bits of a mask", masked.iter().map(|own| 1 << own.0).sum())];
    edits::offer(part, each.chain(all.map(|(name, bits)| edit(name, 0, 90, bits))).collect(), true);
}
