use logicov_core::logic::{Op, Relation, Sort};

use super::repair;
use crate::solve::{Term, Terms};

/// `x op operand relation bound`.
type Test = (Op, i128, Relation, i128);

/// The `i32` that repair finds from `start`, such that all of `tests` hold.
fn repaired(start: i32, tests: &[Test]) -> Option<i32> {
    let (mut terms, sort) = (Terms::default(), Sort { bits: 32, signed: true });
    let x = terms.argument(sort);
    let all = tests.iter().fold(Term::TRUE, |all, &(op, operand, relation, bound)| {
        let [operand, bound] = [operand, bound].map(|value| terms.number(sort, value as u128));
        let left = terms.binary(op, x, operand);
        let holds = terms.compare(relation, left, bound);
        terms.and(all, holds)
    });
    let mut values = vec![0; x.0 + 1];
    values[x.0] = sort.truncate(start as u128);
    repair(&terms, &[(all, true)], values).map(|values| values[x.0] as i32)
}

#[test]
fn a_number_is_moved_to_a_boundary() {
    let is = |relation, bound| (Op::Add, 0, relation, bound);
    for (start, tests, expected) in [
        (7, vec![is(Relation::Greater, 5)], Some(7)),
        (0, vec![is(Relation::Greater, 999)], Some(1000)),
        (0, vec![is(Relation::AtMost, -999)], Some(-999)),
        (0, vec![(Op::Add, 30, Relation::Equal, 999)], Some(969)),
        (0, vec![(Op::Xor, 500, Relation::Equal, 1)], Some(501)),
        (0, vec![is(Relation::Greater, 999), (Op::Rem, 37, Relation::Equal, 0)], Some(1036)),
        (0x1F0, vec![is(Relation::Greater, 0xFF), (Op::And, 0x3C, Relation::Less, 9)], Some(0x1C0)),
        (0x100, vec![is(Relation::Greater, 0xFF), (Op::And, 0x50, Relation::Greater, 3)], Some(0x110)),
        (0, vec![is(Relation::Greater, 9), is(Relation::Less, 2)], None),
    ] {
        assert_eq!(repaired(start, &tests), expected, "{start} {tests:?}");
    }
}

#[test]
fn a_flag_is_flipped_either_way() {
    let mut terms = Terms::default();
    let [a, b] = [(); 2].map(|()| terms.argument(Sort::BOOL));
    let differ = terms.binary(Op::Xor, a, b);
    for start in [0, 1] {
        let values = repair(&terms, &[(differ, true)], vec![start; b.0 + 1]).unwrap();
        assert_ne!(values[a.0], values[b.0]);
    }
}

#[test]
fn an_equation_is_met_before_the_many_values_that_are_excluded() {
    let excluded = (0..300).flat_map(|value| [value, -value]).map(|value| (Op::Add, 0, Relation::Unequal, value));
    let tests: Vec<_> = excluded.chain([(Op::Add, 0, Relation::Equal, 5000)]).collect();
    assert_eq!(repaired(0, &tests), Some(5000));
}

#[test]
fn thousands_of_flags_are_set_at_once_and_many_numbers_in_turn() {
    let (mut terms, sort) = (Terms::default(), Sort { bits: 8, signed: false });
    let flags: Vec<_> = (0..8_000).map(|_| terms.argument(Sort::BOOL)).collect();
    let any = flags.iter().fold(Term::FALSE, |any, &flag| terms.or(any, flag));
    let (mut wanted, nine) = (vec![(terms.not(any), true)], terms.number(sort, 9));
    let numbers = [(); 10].map(|()| terms.argument(sort));
    wanted.extend(numbers.map(|number| (terms.compare(Relation::Greater, number, nine), true)));
    let values = repair(&terms, &wanted, vec![1; flags[flags.len() - 1].0 + 1]).unwrap();
    assert!(flags.iter().all(|flag| values[flag.0] == 0) && numbers.iter().all(|number| values[number.0] == 10));
}
