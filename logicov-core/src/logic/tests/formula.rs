//! Evaluating and rewriting formulas.

use super::{WIDTH, assignments, random_formula, trace, value};
use crate::fixtures::gate;
use crate::logic::Connective::{And, Or, Xor};
use crate::logic::Formula::{Const, Not, Var};
use crate::logic::Random;

#[test]
fn evaluation_reads_what_rust_reads_and_gives_its_result() {
    let mut random = Random::new(1);
    for _ in 0..60 {
        let formula = random_formula(&mut random, 2);
        for values in assignments() {
            let (mut expected, mut read) = (Vec::new(), Vec::new());
            let result = trace(&formula, &values, &mut expected);
            let outcome = formula.run(&mut |variable| {
                read.push(variable);
                values[variable]
            });
            assert_eq!((outcome, read), (result, expected), "{formula:?} {values:?}");
            assert_eq!(formula.evaluate(&values), result, "{formula:?} {values:?}");
        }
    }
}

#[test]
fn substitution_and_negation_keep_the_meaning() {
    let mut random = Random::new(2);
    for _ in 0..40 {
        let formula = random_formula(&mut random, 2);
        let replaced = formula.substitute(&mut |v| Var((v + 1) % WIDTH).negated_if(v == 0));
        for values @ [a, b, c, d] in assignments() {
            assert_eq!(value(&replaced, &values), value(&formula, &[!b, c, d, a]), "{formula:?}");
            assert_ne!(value(&formula.clone().negated_if(true), &values), value(&formula, &values));
        }
    }
}

#[test]
fn occurrences_are_counted_from_the_left() {
    let formula = gate(Or, [Not(Box::new(gate(And, [Var(2), Var(0)]))), Const(true), Var(2)]);
    assert_eq!(formula.occurrences(4), [1, 0, 2, 0]);
    assert_eq!((formula.first_variable(), Const(true).first_variable()), (Some(2), None));
}

#[test]
fn a_swap_changes_the_one_connective_in_front_of_its_variable() {
    let chain = gate(And, [Var(0), Var(1), Var(2), Var(3)]);
    let nested = gate(Or, [Var(0), Not(Box::new(gate(Xor, [Var(1), Var(2)]))), Var(3)]);
    for values @ [a, b, c, d] in assignments() {
        let swapped =
            |formula: &crate::logic::Formula| [0, 1, 2, 3].map(|v| value(&formula.swapped_before(v), &values));
        assert_eq!(swapped(&chain), [a & b & c & d, (a | b) & c & d, (a & b | c) & d, a & b & c | d]);
        assert_eq!(swapped(&nested), [a | (b == c) | d, a & (b == c) | d, a | !(b | c) | d, (a | (b == c)) & d]);
    }
}
