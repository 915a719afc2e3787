//! The choices behind one set of arguments: a tree, stored in preorder with depths.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use logicov_core::suite::Hint;

/// Added to a signed value, so that values of every integer kind order as their `u128` does.
const BIAS: u128 = 1 << 127;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unsigned,
    Signed,
    Char,
    /// An `f32` or an `f64`, as the bits of an `f64`.
    Float {
        single: bool,
    },
    /// One of `max + 1` alternatives, with its fields below it. A `bool` and a struct are such.
    Variant,
    /// The length of a list, with its elements below it.
    Length,
    /// The length of a string, with its characters below it.
    Text,
    /// Two's complement bits that have not been replayed yet, and take the kind that is asked for.
    Loose,
}

impl Kind {
    pub fn is_list(self) -> bool {
        matches!(self, Self::Length | Self::Text)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Float { .. })
    }

    /// Whether it is a number or a character.
    pub fn is_scalar(self) -> bool {
        matches!(self, Self::Unsigned | Self::Signed | Self::Char | Self::Float { .. })
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub kind: Kind,
    pub depth: u32,
    pub value: u128,
    pub min: u128,
    pub max: u128,
    /// The name of the type that it builds.
    pub ty: &'static str,
}

impl PartialEq for Choice {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value && self.depth == other.depth && self.kind == other.kind
    }
}

impl Choice {
    /// The simplest choice of `kind` between two values, in the form that `value` has.
    pub fn between(kind: Kind, min: u128, max: u128, ty: &'static str) -> Self {
        Self { kind, depth: 0, value: 0, min, max, ty }.simplest()
    }

    pub fn loose(bits: u128, depth: u32) -> Self {
        Self { kind: Kind::Loose, depth, value: bits, min: 0, max: u128::MAX, ty: "" }
    }

    pub fn encode_signed(value: i128) -> u128 {
        value as u128 ^ BIAS
    }

    /// The value in two's complement; for a float, that of its whole part.
    pub fn bits(&self) -> u128 {
        match self.kind {
            Kind::Signed => self.value ^ BIAS,
            Kind::Float { .. } => self.number() as i128 as u128,
            _ => self.value,
        }
    }

    /// The value as a float, rounded if need be.
    pub fn number(&self) -> f64 {
        match self.kind {
            Kind::Float { .. } => f64::from_bits(self.value as u64),
            Kind::Signed | Kind::Loose => self.bits() as i128 as f64,
            _ => self.value as f64,
        }
    }

    /// This choice with the allowed value nearest to `value`.
    pub fn with(mut self, value: u128) -> Self {
        self.value = match self.kind {
            Kind::Float { .. } => {
                let (number, plain) = (f64::from_bits(value as u64), self.with_number(f64::from_bits(value as u64)));
                return if plain.number().is_nan() && number.is_sign_negative() { plain.negated() } else { plain };
            }
            Kind::Char if (0xD800..0xDC00).contains(&value) => 0xE000,
            Kind::Char if (0xDC00..0xE000).contains(&value) => 0xD7FF,
            _ => value,
        };
        self.value = self.value.clamp(self.min, self.max);
        self
    }

    /// This choice with the allowed value nearest to `bits`, which are in two's complement.
    pub fn with_bits(self, bits: u128) -> Self {
        match self.kind {
            Kind::Signed => self.with(bits ^ BIAS),
            Kind::Float { .. } => self.with_number(bits as i128 as f64),
            _ if (bits as i128) < 0 && self.max < BIAS => self.with(0),
            _ => self.with(bits),
        }
    }

    /// This choice with the allowed value nearest to `number`. Only an unbounded float can be NaN.
    /// That NaN is positive, since the sign of one that was calculated differs between processors.
    pub fn with_number(mut self, number: f64) -> Self {
        let Kind::Float { single } = self.kind else {
            return if number < 0.0 {
                self.with_bits(number.round() as i128 as u128)
            } else {
                self.with_bits(0).moved(false, number.round() as u128, true)
            };
        };
        let [min, max] = [self.min, self.max].map(|bound| f64::from_bits(bound as u64));
        let number = if single { f64::from(number as f32) } else { number };
        let number = match number.is_nan() {
            true if min.is_infinite() && max.is_infinite() => f64::NAN,
            true => 0f64.clamp(min, max),
            false => number.clamp(min, max),
        };
        self.value = number.to_bits().into();
        self
    }

    /// This integer choice, `amount` lower or higher than it is or, with `from_zero`, than zero.
    fn moved(self, down: bool, amount: u128, from_zero: bool) -> Self {
        let zero = if self.kind == Kind::Signed { BIAS } else { 0 };
        let start = if from_zero { zero } else { self.value };
        self.with(if down { start.saturating_sub(amount) } else { start.saturating_add(amount) })
    }

    /// This float choice with the other sign, which a NaN has too.
    pub fn negated(self) -> Self {
        let number = self.number();
        if number.is_nan() { Self { value: (-number).to_bits().into(), ..self } } else { self.with_number(-number) }
    }

    pub fn is_negative_nan(&self) -> bool {
        self.kind.is_float() && self.number().is_nan() && self.number().is_sign_negative()
    }

    /// This choice with `delta` added.
    pub fn plus(self, delta: f64) -> Self {
        if self.kind.is_float() {
            self.with_number(self.number() + delta)
        } else {
            self.moved(delta < 0.0, delta.abs().round() as u128, false)
        }
    }

    /// The next value up or down.
    pub fn neighbour(self, up: bool) -> Self {
        let number = self.number();
        match self.kind {
            Kind::Float { single: true } => {
                self.with_number(if up { (number as f32).next_up() } else { (number as f32).next_down() }.into())
            }
            Kind::Float { single: false } => self.with_number(if up { number.next_up() } else { number.next_down() }),
            _ => self.moved(!up, 1, false),
        }
    }

    /// The value halfway to that of `other`, unless there is none between them.
    pub fn halfway(self, other: Self) -> Option<Self> {
        let middle = if self.kind.is_float() {
            self.with_number(self.number().midpoint(other.number()))
        } else {
            self.with(self.value.midpoint(other.value))
        };
        (middle.value != self.value && middle.value != other.value && middle.number().is_finite()).then_some(middle)
    }

    /// How far the value is above that of `other`.
    pub fn above(self, other: Self) -> f64 {
        match self.value.checked_sub(other.value) {
            _ if self.kind.is_float() => self.number() - other.number(),
            Some(distance) => distance as f64,
            None => -((other.value - self.value) as f64),
        }
    }

    /// This choice with the value of `other`, which may be of another kind.
    pub fn like(self, other: &Self) -> Self {
        match (self.kind.is_float(), other.kind.is_float()) {
            (true, true) => self.with(other.value),
            (false, true) => self.with_number(other.number()),
            (_, false) => self.with_bits(other.bits()),
        }
    }

    pub fn simplest(self) -> Self {
        self.with_bits(if self.kind == Kind::Char { 'a'.into() } else { 0 })
    }

    /// How many values it can take, if they can be counted.
    pub fn options(&self) -> Option<u128> {
        (!self.kind.is_float() && !self.kind.is_list()).then(|| (self.max - self.min).saturating_add(1))
    }
}

/// Each choice at depth 0 holds one argument.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tape(pub Vec<Choice>);

impl Tape {
    /// The choices that give what the solver proposes, and the simplest values elsewhere.
    pub fn from_hints(arguments: &[Hint]) -> Self {
        fn push(hint: &Hint, depth: u32, choices: &mut Vec<Choice>) {
            match hint {
                Hint::Any => choices.push(Choice::loose(0, depth)),
                Hint::Scalar(bits) => choices.push(Choice::loose(*bits, depth)),
                Hint::Node(value, parts) => {
                    choices.push(Choice::loose(*value as u128, depth));
                    for part in parts {
                        push(part, depth + 1, choices);
                    }
                }
            }
        }
        let mut choices = Vec::new();
        for argument in arguments {
            choices.push(Choice::loose(0, 0));
            push(argument, 1, &mut choices);
        }
        Self(choices)
    }

    /// The choice at `index` and all below it.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        let (choices, mut end) = (self.0.as_slice(), index + 1);
        while end < choices.len() && choices[end].depth > choices[index].depth {
            end += 1;
        }
        index..end
    }

    /// Whether the choice at `index` and all below it are the simplest.
    pub fn is_simplest(&self, index: usize) -> bool {
        self.0[self.subtree(index)].iter().all(|choice| *choice == choice.simplest())
    }

    /// The indices of the choices directly below `parent`, or of the arguments.
    pub fn children(&self, parent: Option<usize>) -> Vec<usize> {
        let (range, depth) =
            parent.map_or((0..self.0.len(), 0), |index| (self.subtree(index), self.0[index].depth + 1));
        range.filter(|&index| self.0[index].depth == depth).collect()
    }

    pub fn with(&self, index: usize, choice: Choice) -> Self {
        let mut tape = self.clone();
        tape.0[index] = choice;
        tape
    }

    /// This tape with `range` replaced by `choices`, the first of which is moved to `depth`.
    pub fn spliced(&self, range: Range<usize>, choices: &[Choice], depth: u32) -> Self {
        let top = choices.first().map_or(0, |first| first.depth);
        let mut tape = Self([&self.0[..range.start], choices, &self.0[range.end..]].concat());
        for choice in &mut tape.0[range.start..][..choices.len()] {
            choice.depth = choice.depth - top + depth;
        }
        tape
    }

    /// This tape with the subtree at `index` replaced by that of `donor` at `from`.
    pub fn grafted(&self, index: usize, donor: &Self, from: usize) -> Self {
        self.spliced(self.subtree(index), &donor.0[donor.subtree(from)], self.0[index].depth)
    }

    /// This tape with some elements of the list at `list` replaced by the subtrees in `elements`.
    pub fn with_elements(&self, list: usize, replaced: Range<usize>, elements: &[Choice]) -> Self {
        let (children, end) = (self.children(Some(list)), self.subtree(list).end);
        let start_of = |element: usize| children.get(element).copied().unwrap_or(end);
        let added = elements.iter().filter(|choice| choice.depth == elements[0].depth).count();
        let mut tape = self.spliced(start_of(replaced.start)..start_of(replaced.end), elements, self.0[list].depth + 1);
        tape.0[list].value = (tape.0[list].value + added as u128).saturating_sub(replaced.len() as u128);
        tape
    }

    /// The greatest magnitude among its numbers and lengths. A tiny float is as large as its reciprocal, since a loop
    /// may step by it, and a NaN is larger than all else. The digits in a text count as the number that they spell.
    pub fn size(&self) -> usize {
        let size = |choice: &Choice| match (choice.kind, choice.number().abs()) {
            (Kind::Variant | Kind::Char, _) | (_, 0.0) => 0,
            (_, number) if number.is_nan() => usize::MAX,
            (_, number) => number.max(number.recip()) as usize,
        };
        let spelt = self.0.iter().scan(0_usize, |number, choice| {
            let digit = char::from_u32(choice.value as u32)
                .filter(|_| choice.kind == Kind::Char)
                .and_then(|own| own.to_digit(10));
            *number = digit.map_or(0, |digit| number.saturating_mul(10).saturating_add(digit as usize));
            Some(*number)
        });
        self.0.iter().map(size).chain(spelt).max().unwrap_or(0)
    }

    /// A hash of its choices, which is the same in every run.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.iter().for_each(|choice| (choice.value, choice.depth).hash(&mut hasher));
        hasher.finish()
    }

    /// How many tapes have the shape of this one, if they can be counted.
    pub fn variations(&self) -> Option<u128> {
        self.0.iter().try_fold(1, |count: u128, choice| count.checked_mul(choice.options()?))
    }

    /// The start of the next tape in an order that begins at the simplest and visits every one.
    pub fn successor(&self) -> Option<Self> {
        (0..self.0.len()).rev().find_map(|index| {
            let choice = self.0[index];
            let next = if choice.value == choice.max { choice.with(choice.min) } else { choice.neighbour(true) };
            (next != choice.simplest()).then(|| Self([&self.0[..index], &[next]].concat()))
        })
    }
}
