//! The rewriting of terms, against computing each operation as it is written.

use logicov_core::logic::{Op, Relation, Sort};

use super::{Term, Terms};

/// The bounds of both kinds of byte, their neighbours, and one value far from all.
const BYTES: [u128; 9] = [0, 1, 2, 90, 126, 127, 128, 129, 255];

fn values(terms: &Terms, variables: &[(Term, u128)]) -> Vec<u128> {
    let mut values = vec![0; terms.entries.len()];
    variables.iter().for_each(|&(variable, value)| values[variable.0] = value);
    terms.evaluate(&mut values);
    values
}

#[test]
fn no_rewriting_changes_a_value() {
    for sort in [Sort::unsigned(8), Sort { bits: 8, signed: true }] {
        let mut terms = Terms::default();
        let [x, y] = [(); 2].map(|()| terms.argument(sort));
        let mut operands = vec![x, y, terms.not(x)];
        operands.extend(BYTES.map(|value| terms.number(sort, value)));
        let (mut operations, mut comparisons) = (Vec::new(), Vec::new());
        for (&a, &b) in operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))) {
            for op in [Op::Add, Op::Sub, Op::Mul, Op::And, Op::Or, Op::Xor, Op::Less, Op::Equal, Op::SubOverflows] {
                operations.push((op, a, b, terms.binary(op, a, b)));
            }
            for relation in [Relation::AtMost, Relation::Unequal, Relation::AtLeast, Relation::Greater] {
                comparisons.push((relation, a, b, terms.compare(relation, a, b)));
            }
        }
        let within = terms.within(x, 2, 126);
        for byte in BYTES {
            let values = values(&terms, &[(x, byte), (y, 90)]);
            for &(op, a, b, result) in &operations {
                assert_eq!(values[result.0], op.apply(sort, values[a.0], values[b.0]), "{op:?} {a:?} {b:?} {byte}");
            }
            for &(relation, a, b, result) in &comparisons {
                let [left, right] = [a, b].map(|term| sort.extend(values[term.0]) as i128);
                assert_eq!(values[result.0] == 1, relation.holds(left.cmp(&right)), "{left} {relation:?} {right}");
            }
            assert_eq!(values[within.0] == 1, (2..=126).contains(&byte));
        }
    }
}

/// Lowering makes two tests one clause if their terms are equal or differ by a negation.
#[test]
fn the_same_test_in_other_words_is_the_same_term() {
    use Relation::{AtLeast, AtMost, Equal, Greater, Less, Unequal};
    let (mut terms, sort) = (Terms::default(), Sort::unsigned(8));
    let x = terms.argument(sort);
    let mut test = |relation, bound| {
        let bound = terms.number(sort, bound);
        terms.compare(relation, x, bound)
    };
    assert_eq!(test(Greater, 4), test(AtLeast, 5));
    assert_eq!(test(Less, 1), test(Equal, 0));
    assert_eq!(test(Less, 255), test(Unequal, 255));
    assert_eq!([test(AtMost, 255), test(Less, 0)], [Term::TRUE, Term::FALSE]);
    let (less, at_least) = (test(Less, 5), test(AtLeast, 5));
    assert_eq!(terms.strip_negation(at_least), (less, true));
    assert_eq!([terms.or(less, at_least), terms.and(less, at_least)], [Term::TRUE, Term::FALSE]);
    assert_eq!([terms.or(less, Term::FALSE), terms.or(less, Term::TRUE)], [less, Term::TRUE]);
    let y = terms.argument(sort);
    assert_eq!(terms.compare(Equal, x, y), terms.compare(Equal, y, x));
    assert_eq!([terms.compare(Equal, x, x), terms.compare(Less, x, x)], [Term::TRUE, Term::FALSE]);
}

#[test]
fn a_term_is_exact_unless_it_rests_on_an_unknown() {
    let mut terms = Terms::default();
    let (known, other, unknown) = (terms.argument(Sort::BOOL), terms.argument(Sort::BOOL), terms.likely());
    let [both, mixed] = [other, unknown].map(|right| terms.and(known, right));
    assert_eq!([both, mixed].map(|term| terms.is_exact(term)), [true, false]);
    let byte = terms.argument(Sort::unsigned(8));
    let incomparable = terms.differ(&[known], &[byte]);
    assert!(!terms.is_exact(incomparable));
}

#[test]
fn a_switch_is_on_only_for_its_own_mutant() {
    let (mut terms, sort) = (Terms::default(), Sort::unsigned(8));
    let (x, switches) = (terms.argument(sort), [(); 2].map(|()| terms.unknown(Sort::BOOL)));
    let (flipped, bit) = (terms.not(x), terms.cast(switches[1], sort));
    let chosen = terms.choose(switches[0], flipped, x);
    let sum = terms.binary(Op::Add, chosen, bit);
    let root = terms.not(sum);
    for (on, expected) in [(None, !10_u8), (Some(switches[0]), 10), (Some(switches[1]), !11)] {
        let new = terms.with_switches(&[root, x], &switches, on);
        assert!(terms.is_exact(new[0]) && new[1] == x);
        assert_eq!(values(&terms, &[(x, 10)])[new[0].0], expected.into());
    }
}

/// Lowering merges clauses whose terms are equal, and a term is exact only if it holds no unknown.
#[test]
fn an_operation_that_changes_nothing_gives_the_same_term() {
    let (mut terms, sort) = (Terms::default(), Sort::unsigned(8));
    let (x, other, condition) = (terms.argument(sort), terms.unknown(sort), terms.unknown(Sort::BOOL));
    let (ones, inverse) = (terms.number(sort, 255), terms.not(x));
    assert_eq!([terms.not(inverse), terms.cast(x, sort), terms.binary(Op::And, x, ones)], [x; 3]);
    assert_eq!(terms.binary(Op::Xor, x, ones), inverse);
    let choices = [(Term::TRUE, x, other), (Term::FALSE, other, x), (condition, x, x)];
    assert_eq!(choices.map(|(condition, then, otherwise)| terms.choose(condition, then, otherwise)), [x; 3]);
}
