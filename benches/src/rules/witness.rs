//! Showing that two predicates differ, without logicov.
//!
//! A walk moves one variable at a time to the boundary of a clause. What it finds is certain; where it
//! finds nothing, the two may still differ.

use super::dice::Dice;
use super::predicate::{Clause, Predicate, Term};

const STEPS: usize = 20_000;

/// An input on which the two differ, and no term of either overflows.
pub fn find(one: &Predicate, other: &Predicate) -> Option<Vec<i64>> {
    let (clauses, range) = ([one.clauses(), other.clauses()].concat(), one.integer.range());
    let (mut dice, mut input) = (Dice::new(0), vec![0; one.arity]);
    for _ in 0..STEPS {
        let (variable, value) = if dice.one_in(4) {
            let values = [0, 1, -1, *range.start(), *range.end(), dice.within(range.clone())];
            (dice.below(one.arity), dice.pick(&values))
        } else {
            near_boundary(dice.pick(&clauses), &input, &mut dice)
        };
        if !range.contains(&value) {
            continue;
        }
        input[variable] = value;
        let mut terms = clauses.iter().flat_map(|clause| [clause.left, clause.right]);
        if one.holds(&input) != other.holds(&input) && terms.all(|term| range.contains(&term.value(&input))) {
            return Some(input);
        }
    }
    None
}

/// A variable, and a value for it that brings the sides of `clause` within one of each other.
fn near_boundary(clause: Clause, input: &[i64], dice: &mut Dice) -> (usize, i64) {
    let swaps = !matches!(clause.right, Term::Constant(_)) && dice.one_in(2);
    let (moved, fixed) = if swaps { (clause.right, clause.left) } else { (clause.left, clause.right) };
    let target = fixed.value(input) + dice.within(-1..=1);
    match moved {
        Term::Variable(x) => (x, target),
        Term::Successor(x) => (x, target - 1),
        Term::Sum(x, y) => dice.pick(&[(x, target - input[y]), (y, target - input[x])]),
        Term::Remainder(x, modulus) => (x, (input[x] / modulus + dice.within(-1..=1)) * modulus + target),
        Term::Masked(x, mask) => (x, input[x] & !mask | target & mask),
        Term::Constant(_) => unreachable!("a constant is only ever on the right"),
    }
}
