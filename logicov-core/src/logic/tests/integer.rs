//! The operations on bytes, against exact arithmetic in a wider type.

use crate::logic::{Op, Sort};

#[test]
fn a_sort_has_the_bounds_of_its_type() {
    let bounds = |bits, signed| {
        let sort = Sort { bits, signed };
        [sort.min(), sort.max()].map(|bound| sort.extend(bound))
    };
    assert_eq!(bounds(1, false), [0, 1]);
    assert_eq!(bounds(16, true), [i16::MIN as u128, i16::MAX as u128]);
    assert_eq!(bounds(64, false), [0, u64::MAX.into()]);
    assert_eq!(bounds(128, true), [i128::MIN as u128, i128::MAX as u128]);
    assert_eq!(bounds(128, false), [0, u128::MAX]);
}

#[test]
fn an_operation_gives_the_low_bits_of_the_exact_result() {
    let bytes = [0, 1, 2, 3, 7, 8, 13, 100, 127, 128, 129, 200, 254, 255_u8];
    for (signed, range) in [(false, 0..=255), (true, -128..=127)] {
        let number = |byte: u8| if signed { i32::from(byte as i8) } else { i32::from(byte) };
        for (left, right) in bytes.into_iter().flat_map(|left| bytes.map(|right| (left, right))) {
            let (a, b) = (number(left), number(right));
            for (op, exact) in [
                (Op::Add, a + b),
                (Op::Sub, a - b),
                (Op::Mul, a * b),
                (Op::Div, a.checked_div(b).unwrap_or(0)),
                (Op::Rem, a.checked_rem(b).unwrap_or(0)),
                (Op::And, a & b),
                (Op::Or, a | b),
                (Op::Xor, a ^ b),
                (Op::Shl, a << (right % 8)),
                (Op::Shr, a >> (right % 8)),
                (Op::Less, (a < b).into()),
                (Op::Equal, (a == b).into()),
                (Op::AddOverflows, (!range.contains(&(a + b))).into()),
                (Op::SubOverflows, (!range.contains(&(a - b))).into()),
                (Op::MulOverflows, (!range.contains(&(a * b))).into()),
            ] {
                let result = op.apply(Sort { bits: 8, signed }, left.into(), right.into());
                assert_eq!(result, u128::from(exact as u8), "{a} {op:?} {b}");
            }
        }
    }
}

#[test]
fn the_top_bit_of_a_u128_is_no_sign() {
    let results = [Op::Div, Op::Rem, Op::Shr].map(|op| op.apply(Sort::unsigned(128), u128::MAX, 7));
    assert_eq!(results, [u128::MAX / 7, u128::MAX % 7, u128::MAX >> 7]);
}
