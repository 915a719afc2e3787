//! The encoding and the evaluator, against Rust's own operators.

use logicov_core::logic::{Op, Random, Relation, Sort};

use super::{Encoding, MAX_SIZE};
use crate::solve::sat::gates::{Answer, Gates};
use crate::solve::{Term, Terms};

const OPS: [Op; 15] = [
    Op::Add,
    Op::Sub,
    Op::Mul,
    Op::Div,
    Op::Rem,
    Op::And,
    Op::Or,
    Op::Xor,
    Op::Shl,
    Op::Shr,
    Op::Less,
    Op::Equal,
    Op::AddOverflows,
    Op::SubOverflows,
    Op::MulOverflows,
];

macro_rules! native {
    ($op:expr, $a:expr, $b:expr, $sort:expr, $($bits:literal $signed:literal $int:ty),*) => {
        match ($sort.bits, $sort.signed) {
            $(($bits, $signed) => {
                let (a, b) = ($a as $int, $b as $int);
                $sort.truncate(match $op {
                    Op::Add => a.wrapping_add(b),
                    Op::Sub => a.wrapping_sub(b),
                    Op::Mul => a.wrapping_mul(b),
                    Op::Div => a.wrapping_div(b),
                    Op::Rem => a.wrapping_rem(b),
                    Op::And => a & b,
                    Op::Or => a | b,
                    Op::Xor => a ^ b,
                    Op::Shl => a.wrapping_shl(b as u32),
                    Op::Shr => a.wrapping_shr(b as u32),
                    Op::Less => (a < b) as $int,
                    Op::Equal => (a == b) as $int,
                    Op::AddOverflows => a.checked_add(b).is_none() as $int,
                    Op::SubOverflows => a.checked_sub(b).is_none() as $int,
                    Op::MulOverflows => a.checked_mul(b).is_none() as $int,
                } as u128)
            })*
            _ => unreachable!(),
        }
    };
}

/// What Rust computes, or `None` for a division by zero.
#[allow(clippy::unnecessary_cast)]
fn twin(op: Op, sort: Sort, a: u128, b: u128) -> Option<u128> {
    (b != 0 || !matches!(op, Op::Div | Op::Rem)).then(
        || native!(op, a, b, sort, 8 false u8, 8 true i8, 16 false u16, 16 true i16, 128 false u128, 128 true i128),
    )
}

fn sample(random: &mut Random, sort: Sort) -> u128 {
    let base = [0, sort.min(), sort.max(), random.wide(), random.wide() >> random.below(128)][random.below(5)];
    sort.truncate(base.wrapping_add(random.below(3) as u128).wrapping_sub(1))
}

fn solve(terms: &Terms, conditions: &[Term]) -> (Answer, Vec<u128>) {
    let (mut gates, mut encoding) = (Gates::new(), Encoding::default());
    let literals: Vec<_> = conditions.iter().map(|&term| encoding.literal(&mut gates, terms, term, false)).collect();
    let answer = gates.solve(&literals);
    (answer, if answer == Answer::Yes { encoding.values(&gates, terms) } else { Vec::new() })
}

#[test]
fn each_operation_has_exactly_the_result_that_rust_computes() {
    let mut random = Random::new(1);
    for round in 0..1800 {
        let op = OPS[round % OPS.len()];
        let sort = Sort { bits: [8, 8, 16][random.below(3)], signed: random.one_in(2) };
        let inputs = [sample(&mut random, sort), sample(&mut random, sort)];
        let Some(expected) = twin(op, sort, inputs[0], inputs[1]) else { continue };
        let mut terms = Terms::default();
        let mut conditions = Vec::new();
        let [a, b] = inputs.map(|value| {
            let (variable, constant) = (terms.argument(sort), terms.number(sort, value));
            conditions.push(terms.binary(Op::Equal, variable, constant));
            if random.one_in(3) { constant } else { variable }
        });
        let result = terms.binary(op, a, b);
        let (answer, values) = solve(&terms, &conditions);
        assert_eq!((answer, values[result.0]), (Answer::Yes, expected), "{op:?} {sort:?} {inputs:?}");
        let expected = terms.number(terms.sort(result), expected);
        conditions.push(terms.compare(Relation::Equal, result, expected));
        assert_eq!(solve(&terms, &conditions).0, Answer::Yes, "{op:?} {sort:?} {inputs:?}");
        conditions[2] = terms.not(conditions[2]);
        assert_eq!(solve(&terms, &conditions).0, Answer::No, "{op:?} {sort:?} {inputs:?}");
    }
}

#[test]
fn the_evaluator_is_right_at_128_bits() {
    let mut random = Random::new(2);
    for round in 0..6000 {
        let (op, sort) = (OPS[round % OPS.len()], Sort { bits: 128, signed: random.one_in(2) });
        let (a, b) = (sample(&mut random, sort), sample(&mut random, sort));
        assert!(twin(op, sort, a, b).is_none_or(|expected| op.apply(sort, a, b) == expected), "{op:?} {a} {b}");
    }
}

#[test]
fn satisfiability_matches_trying_every_byte() {
    let mut random = Random::new(3);
    for _ in 0..300 {
        let sort = Sort { bits: 8, signed: random.one_in(2) };
        let wide = Sort { bits: [8, 16][random.below(2)], signed: random.one_in(2) };
        let mut terms = Terms::default();
        let x = terms.argument(sort);
        let cast = terms.cast(x, wide);
        let mut possible = [true; 256];
        let mut conditions = Vec::new();
        for _ in 0..3 {
            let op = if random.one_in(2) { Op::Rem } else { OPS[random.below(10)] };
            let (operand, bound) =
                (1 + random.below(12) as u128, wide.truncate((random.below(12) as u128).wrapping_sub(3)));
            let (test, wanted) = ([Op::Less, Op::Equal][random.below(2)], random.one_in(2));
            for (byte, possible) in possible.iter_mut().enumerate() {
                let value = wide.truncate(if sort.signed { byte as i8 as u128 } else { byte as u128 });
                *possible &= twin(test, wide, twin(op, wide, value, operand).unwrap(), bound) == Some(wanted.into());
            }
            let [operand, bound] = [operand, bound].map(|value| terms.number(wide, value));
            let value = terms.binary(op, cast, operand);
            let holds = terms.binary(test, value, bound);
            conditions.push(if wanted { holds } else { terms.not(holds) });
        }
        match solve(&terms, &conditions) {
            (Answer::Yes, values) => assert!(possible[values[x.0] as usize]),
            (answer, _) => assert_eq!((answer, possible.contains(&true)), (Answer::No, false)),
        }
    }
}

/// The variables that `x op operand == y` adds to a problem that has `size` already. With no `operand` it is a variable.
fn growth(size: usize, bits: u32, op: Op, operand: Option<u128>, structure_only: bool) -> usize {
    let (mut gates, mut terms, sort) = (Gates::new(), Terms::default(), Sort { bits, signed: false });
    let [x, y, z] = [(); 3].map(|()| terms.argument(sort));
    let operand = operand.map_or(z, |value| terms.number(sort, value));
    let result = terms.binary(op, x, operand);
    let equal = terms.binary(Op::Equal, result, y);
    while gates.size() < size {
        gates.fresh();
    }
    Encoding::default().literal(&mut gates, &terms, equal, structure_only);
    gates.size() - size
}

#[test]
fn a_problem_that_is_too_large_gets_no_more_arithmetic() {
    for op in [Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Rem] {
        // The three arguments come first. An unknown takes as many variables as `^` does.
        let [last, beyond] = [0, 1].map(|more| growth(MAX_SIZE - 3 * 8 + more, 8, op, None, false));
        assert_eq!([last, beyond], [op, Op::Xor].map(|op| growth(1, 8, op, None, false)), "{op:?}");
    }
}

#[test]
fn a_product_of_two_128_bit_variables_is_an_unknown() {
    let size = |op, operand| growth(1, 128, op, operand, false);
    assert!(size(Op::Mul, None) < size(Op::Add, None));
    let (mut terms, sort) = (Terms::default(), Sort { bits: 128, signed: false });
    let [x, y] = [(); 2].map(|()| terms.argument(sort));
    let [zero, one, three] = [0, 1, 3].map(|value| terms.number(sort, value));
    for (factor, expected) in [(three, Answer::No), (y, Answer::Yes)] {
        let product = terms.binary(Op::Mul, x, factor);
        let conditions = [terms.binary(Op::Equal, x, zero), terms.binary(Op::Equal, product, one)];
        assert_eq!(solve(&terms, &conditions).0, expected);
    }
}

#[test]
fn a_power_of_two_divides_about_as_cheaply_as_it_shifts() {
    let size = |op, operand| growth(1, 32, op, Some(operand), false);
    assert!(size(Op::Div, 8) < 2 * size(Op::Shr, 3) && size(Op::Rem, 8) < 2 * size(Op::And, 7));
}

#[test]
fn the_structure_alone_takes_one_variable_for_a_comparison() {
    assert_eq!(growth(1, 64, Op::Mul, None, true), 1);
}
