//! What is put is taken back unchanged, and a part of it is never taken for the whole.

use std::fmt::Debug;

use super::Wire;
use crate::criteria::Criterion;
use crate::fixtures::suite;
use crate::logic::Literal;
use crate::suite::Suite;

fn survives<T: Wire + Debug + PartialEq>(value: T) {
    let mut text = String::new();
    value.put(&mut text);
    let followed = format!("{text}rest");
    let mut rest = followed.as_str();
    assert_eq!((T::take(&mut rest), rest), (Some(value), "rest"));
    assert!(text.char_indices().all(|(cut, _)| T::take(&mut &text[..cut]).is_none()), "{text}");
}

#[test]
fn numbers_of_every_length_survive() {
    for shift in 0..128 {
        survives(1_u128 << shift);
        survives(u128::MAX >> shift);
    }
    (0..70_usize).for_each(survives);
}

#[test]
fn every_criterion_and_literal_survives() {
    survives([Criterion::ALL.as_slice(), &[Criterion::Agrees]].concat());
    survives(vec![Literal::Integer(7), Literal::Float(u64::MAX), Literal::Text(vec![0, u32::MAX])]);
}

#[test]
fn a_suite_survives() {
    survives(suite());
    assert_eq!(Suite::decode(&suite().encode()), Some(suite()));
}
