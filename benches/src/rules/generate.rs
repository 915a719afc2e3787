//! Random predicates that look like business rules, range checks and flag tests.

use super::dice::Dice;
use super::fault::{Fault, Kind};
use super::predicate::{Clause, Formula, Integer, NAMES, Operator, Predicate, Term};
use super::witness;

/// `each` faults of every kind, no two in the same predicate, and how many more were dropped for want of a witness.
pub fn seed(dice: &mut Dice, each: usize) -> (Vec<Fault>, usize) {
    let (mut faults, mut dropped) = (Vec::new(), 0);
    while faults.len() < each * Kind::ALL.len() {
        let (kind, correct) = (Kind::ALL[faults.len() % Kind::ALL.len()], predicate(dice));
        let faulty = dice.pick(&kind.copies(&correct));
        match witness::find(&correct, &faulty) {
            Some(witness) => faults.push(Fault { kind, correct, faulty, witness }),
            None => dropped += 1,
        }
    }
    (faults, dropped)
}

/// A predicate of 3 to 6 clauses, none of which can be left out.
pub fn predicate(dice: &mut Dice) -> Predicate {
    // These are drawn once, or the predicates that are most often redundant would be rare.
    let (integer, arity) = (dice.pick(&[Integer::U32, Integer::I32]), 2 + dice.below(NAMES.len() - 1));
    let clauses = 3 + dice.below(4);
    let guarded = if dice.one_in(3) { 1 + dice.below(2) } else { 0 };
    shaped(dice, integer, arity, clauses, guarded)
}

/// A predicate of so many `clauses`, of which the first few are in the guard of an early return.
pub fn shaped(dice: &mut Dice, integer: Integer, arity: usize, clauses: usize, guarded: usize) -> Predicate {
    loop {
        let mut generator = Generator { dice, integer, arity };
        let guard = (guarded > 0).then(|| (generator.formula(guarded), generator.dice.one_in(3)));
        let predicate = Predicate { integer, arity, guard, tail: generator.formula(clauses - guarded) };
        if Kind::DroppedClause.copies(&predicate).iter().all(|copy| witness::find(&predicate, copy).is_some()) {
            return predicate;
        }
    }
}

struct Generator<'a> {
    dice: &'a mut Dice,
    integer: Integer,
    arity: usize,
}

impl Generator<'_> {
    fn formula(&mut self, clauses: usize) -> Formula {
        if clauses == 1 {
            return Formula::Clause(self.clause());
        }
        let first = 1 + self.dice.below(clauses - 1);
        let sides = Box::new([self.formula(first), self.formula(clauses - first)]);
        let formula = if self.dice.below(5) < 3 { Formula::And(sides) } else { Formula::Or(sides) };
        if self.dice.one_in(10) { Formula::Not(Box::new(formula)) } else { formula }
    }

    fn clause(&mut self) -> Clause {
        let x = self.dice.below(self.arity);
        let y = (x + 1 + self.dice.below(self.arity - 1)) % self.arity;
        let third = (0..self.arity).find(|&z| z != x && z != y).filter(|_| self.dice.one_in(3));
        let (any, equality) = (self.dice.pick(&Operator::ALL), self.dice.pick(&[Operator::Eq, Operator::Ne]));
        let (left, operator, right) = match self.dice.below(9) {
            0 | 1 => (Term::Variable(x), any, self.constant(false)),
            2 | 3 => (Term::Variable(x), any, self.constant(true)),
            4 | 5 => (Term::Variable(x), any, Term::Variable(y)),
            6 => {
                let is_large = self.dice.one_in(2);
                (Term::Sum(x, y), any, third.map_or_else(|| self.constant(is_large), Term::Variable))
            }
            7 => {
                let modulus = self.dice.pick(&[2, 3, 4, 7, 10, 12, 60, 97, 100, 400, 1000, 4096, 86_400]);
                let (operator, rest) =
                    if self.dice.one_in(2) { (equality, 0) } else { (any, self.dice.within(1..=modulus - 1)) };
                (Term::Remainder(x, modulus), operator, Term::Constant(rest))
            }
            _ => {
                let mask = self.dice.pick(&[0x1, 0x3, 0x7, 0xf, 0xff]) << self.dice.below(24);
                let bits = if self.dice.one_in(2) { 0 } else { self.dice.within(self.integer.range()) & mask };
                (Term::Masked(x, mask), equality, Term::Constant(bits))
            }
        };
        Clause { left, operator, right }
    }

    fn constant(&mut self, is_large: bool) -> Term {
        let size = match is_large {
            false => self.dice.within(0..=100),
            true if self.dice.one_in(2) => self.dice.pick(&[1000, 1024, 50_000, 65_535, 86_400, 1_000_000, 1 << 30]),
            true => {
                let most = 2 * 10_i64.pow(3 + self.dice.below(7) as u32);
                self.dice.within(1000..=most)
            }
        };
        Term::Constant(if self.integer == Integer::I32 && self.dice.one_in(4) { -size } else { size })
    }
}
