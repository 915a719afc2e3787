//! Making an input simpler, or more like another, while something stays true of it.

use std::collections::BTreeMap;

use crate::input::{Choice, Kind, Tape};

/// Characters in the order in which they are preferred.
const READABLE: &str = "abAB01 .-é";

/// Runs a tape. If what must stay true does, it returns the choices that were used.
pub(in crate::search) type Keep<'a> = &'a mut dyn FnMut(Tape) -> Option<Tape>;

/// The choices that a condition holds where they are, by their indices.
#[derive(Default)]
pub(in crate::search) struct Settled {
    /// Those that are known to move it.
    pub surely: BTreeMap<usize, Choice>,
    /// Those that only equal an operand of it.
    pub seemingly: Vec<(usize, Choice)>,
}

pub(in crate::search) struct Shrinker<'a> {
    pub tape: Tape,
    keep: Keep<'a>,
    /// The attempts left.
    fuel: usize,
    /// The attempts that have changed the tape.
    kept: usize,
    settled: Settled,
}

impl<'a> Shrinker<'a> {
    pub fn new(tape: Tape, keep: Keep<'a>) -> Self {
        // A run costs about as much as its tape is long.
        let fuel = (60_000 / tape.0.len().max(1)).min(1500);
        Self { tape, keep, fuel, kept: 0, settled: Settled::default() }
    }

    pub fn at_most(self, attempts: usize) -> Self {
        Self { fuel: self.fuel.min(attempts), ..self }
    }

    pub fn leaving(self, settled: Settled) -> Self {
        Self { settled, ..self }
    }

    fn attempt(&mut self, tape: Tape) -> bool {
        if self.fuel == 0 {
            return false;
        }
        self.fuel -= 1;
        let kept = (self.keep)(tape).filter(|kept| *kept != self.tape);
        self.kept += usize::from(kept.is_some());
        kept.map(|kept| self.tape = kept).is_some()
    }

    /// Sets each of `indices` to the value of `choice`.
    fn set(&mut self, indices: &[usize], choice: Choice) -> bool {
        let mut tape = self.tape.clone();
        let present = indices.iter().filter(|&&index| index < self.tape.0.len());
        for &index in present {
            tape.0[index] = tape.0[index].like(&choice);
        }
        tape != self.tape && self.attempt(tape)
    }

    /// Moves `indices` towards `rejected`, which does not work, until they are next to it. With
    /// `whole`, a float stays a whole number.
    fn bisect(&mut self, indices: &[usize], mut rejected: Choice, whole: bool) {
        for _ in 0..130 {
            let Some(middle) = self.tape.0.get(indices[0]).and_then(|current| current.halfway(rejected)) else {
                return;
            };
            let middle =
                if whole && middle.kind.is_float() { middle.with_number(middle.number().trunc()) } else { middle };
            if middle.value == rejected.value || middle.value == self.tape.0[indices[0]].value || self.fuel == 0 {
                return;
            } else if !self.set(indices, middle) {
                rejected = middle;
            }
        }
    }

    /// The simplest tape found.
    pub fn shrink(mut self) -> Tape {
        // What follows the last change has been tried on the tape as it is now.
        let mut last_change = usize::MAX;
        for _ in 0..4 {
            let (mut index, mut end) = (0, std::mem::take(&mut last_change));
            while index < self.tape.0.len().min(end) && self.fuel > 0 {
                let kept = self.kept;
                match self.tape.0[index].kind {
                    _ if self.settled.surely.get(&index) == Some(&self.tape.0[index]) => {}
                    Kind::Variant => self.variant(index),
                    Kind::Length | Kind::Text => self.list(index),
                    _ => self.scalar(index),
                }
                index += 1;
                if self.kept > kept {
                    (last_change, end) = (index, usize::MAX);
                }
            }
        }
        self.tape
    }

    fn variant(&mut self, index: usize) {
        let (choice, range) = (self.tape.0[index], self.tape.subtree(index));
        if range.len() > 2
            && !self.tape.is_simplest(index)
            && self.attempt(self.tape.spliced(range.clone(), &[choice.simplest()], choice.depth))
        {
            return;
        }
        (choice.min..choice.value.min(8)).any(|earlier| {
            self.attempt(self.tape.spliced(range.clone(), &[choice.with(earlier)], choice.depth))
                || range.len() > 1 && self.set(&[index], choice.with(earlier))
        });
    }

    fn list(&mut self, index: usize) {
        let head = self.tape.0[index];
        if head.value == 0 || self.set(&[index], head.with(0)) {
            return;
        } else if head.value > 8 {
            self.bisect(&[index], head.with(0), true);
        }
        // Where only its length and its start matter, the rest is easier to read as plain elements.
        let (children, end) = (self.tape.children(Some(index)), self.tape.subtree(index).end);
        let char_at = |child: usize| char::from_u32(self.tape.0[child].value as u32);
        let width = |&child: &usize| char_at(child).filter(|_| head.kind == Kind::Text).map_or(1, char::len_utf8);
        let plain = [0, 1, 4, 16].into_iter().filter(|&kept| kept + 2 < children.len()).map(|kept| {
            let extra = children[kept..].iter().map(width).sum::<usize>() - (children.len() - kept);
            self.tape.spliced(children[kept]..end, &[], 0).with(index, self.tape.0[index].plus(extra as f64))
        });
        plain.collect::<Vec<_>>().into_iter().any(|tape| self.attempt(tape));
        let mut chunk = self.tape.children(Some(index)).len().div_ceil(2);
        while chunk > 0 {
            let mut start = 0;
            while start + chunk <= self.tape.children(Some(index)).len() && self.fuel > 0 {
                if !self.attempt(self.tape.with_elements(index, start..start + chunk, &[])) {
                    start += chunk;
                }
            }
            chunk /= 2;
        }
    }

    fn scalar(&mut self, index: usize) {
        let choice = self.tape.0[index];
        if choice == choice.simplest() {
            return;
        }
        let is_twin = |other: &Choice| other.kind == choice.kind && other.value == choice.value;
        let twins = (index..self.tape.0.len()).filter(|&other| is_twin(&self.tape.0[other])).collect::<Vec<_>>();
        // It may equal the operand by chance, and then it has no part in the row, or room to move.
        let (zero, is_settled) = (choice.simplest(), self.settled.seemingly.contains(&(index, choice)));
        if !is_settled || !self.set(&[index], zero) && self.set(&[index], choice.plus(-choice.above(zero).signum())) {
            self.simplify(&[index]);
        }
        if twins.len() > 1 && self.tape.0.get(index) == Some(&choice) {
            self.simplify(&twins);
        }
    }

    /// Gives `indices`, which have one value, a simpler one.
    fn simplify(&mut self, indices: &[usize]) {
        let choice = self.tape.0[indices[0]];
        let (zero, number) = (choice.simplest(), choice.number());
        let favourites: Vec<Choice> = match choice.kind {
            Kind::Char => READABLE.chars().map(|c| choice.with_bits(c.into())).collect(),
            Kind::Float { .. } => {
                [0.0, 1.0, -1.0, 2.0, -2.0, 3.0, 0.5, -0.5].map(|number| choice.with_number(number)).into()
            }
            _ => [0.0, 1.0, -1.0, 2.0, 3.0, 4.0].map(|step| zero.plus(step)).into(),
        };
        let mut tried: Vec<Choice> = Vec::new();
        for favourite in favourites {
            if favourite == choice || !tried.contains(&favourite) && self.set(indices, favourite) {
                return;
            }
            tried.push(favourite);
        }
        if choice.is_negative_nan() {
            self.set(indices, choice.negated());
        } else if choice.kind.is_float() {
            let rounded = [1.0, 10.0, 100.0, 1e4].map(|scale| choice.with_number((number * scale).round() / scale));
            let sizes = [1e3, 1e9].into_iter().filter(|&size| number.abs() > size);
            let large = sizes.map(|size| choice.with_number(size.copysign(number)));
            large.chain(rounded).take_while(|simpler| *simpler != choice).any(|simpler| self.set(indices, simpler));
        } else if choice.kind == Kind::Char && choice.value <= 0x7F {
            return;
        }
        if number < 0.0 {
            self.set(indices, choice.with_number(-self.tape.0[indices[0]].number()));
        }
        let current = self.tape.0[indices[0]];
        let distance = current.above(zero).abs();
        if distance > 8.0 && !choice.kind.is_float() {
            // A periodic clause has small solutions that bisection would miss.
            let mut small = [8.0, 10.0, 16.0, 100.0, 256.0, 400.0, 1000.0].into_iter().filter(|&step| step < distance);
            // Most values come from the solver or a comparison, and are at their bound already.
            let nearer = current.plus(-current.above(zero).signum());
            if !small.any(|step| self.set(indices, zero.plus(step))) && !self.set(indices, nearer) {
                return;
            }
        }
        self.bisect(indices, zero, true);
    }

    /// The tape found that is most like `other`. With `closely`, a number that cannot have its value
    /// there gets the nearest that it can.
    pub fn approach(mut self, other: &Tape, closely: bool) -> Tape {
        self.approach_parts(None, other, None, closely);
        self.tape
    }

    fn approach_parts(&mut self, own: Option<usize>, other: &Tape, theirs: Option<usize>, closely: bool) {
        let (mut parts, mut kept) = (self.tape.children(own), self.kept);
        for (position, from) in other.children(theirs).into_iter().enumerate() {
            if self.kept > kept {
                (parts, kept) = (self.tape.children(own), self.kept);
            }
            let Some(&index) = parts.get(position).filter(|_| self.fuel > 0) else { return };
            let (mine, target) = (self.tape.0[index], other.0[from]);
            let is_whole = mine.depth > 0 || other.subtree(from).len() > 2;
            if self.tape.0[self.tape.subtree(index)] == other.0[other.subtree(from)]
                || is_whole && self.attempt(self.tape.grafted(index, other, from))
            {
                continue;
            }
            let differs = closely && mine.kind == target.kind && mine.value != target.value;
            if differs && !(mine.kind == Kind::Variant && other.subtree(from).len() > 1 && self.set(&[index], target)) {
                self.bisect(&[index], target, false);
            }
            if mine.kind.is_list() || self.tape.0.get(index).is_some_and(|now| now.value == target.value) {
                self.approach_parts(Some(index), other, Some(from), closely);
            }
        }
    }
}
