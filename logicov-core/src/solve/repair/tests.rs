use super::repair;
use crate::logic::{Op, Relation, Sort};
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
