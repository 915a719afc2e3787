//! The terms of a function, against the same function as rustc compiles it.

#![allow(clippy::all, unused, reason = "the functions are written to exercise lowering")]

use logicov_analysis::solve::Term;

use crate::{at, equals, is_possible, lower};

/// Asserts that the solver proves what `run` does at each pair of `samples`: its result, or that it panics.
fn check(source: &str, samples: &[i128], run: fn(i128, i128) -> i128) {
    let facts = &mut lower("pc", source).facts;
    let mut faults = Vec::new();
    for (x, y) in samples.iter().flat_map(|&x| samples.iter().map(move |&y| (x, y))) {
        let expected = std::panic::catch_unwind(|| run(x, y)).ok();
        let right = match expected {
            Some(result) => {
                let same = equals(facts, facts.behaviour[2], result);
                facts.terms.and(facts.returns, same)
            }
            None => facts.terms.not(facts.returns),
        };
        let given = at(facts, &[x, y]);
        faults.push((facts.terms.and_not(given, right), x, y, expected));
    }
    let any = faults.iter().fold(Term::FALSE, |any, fault| facts.terms.or(any, fault.0));
    if is_possible(facts, any) {
        let (_, x, y, expected) = faults.iter().find(|fault| is_possible(facts, fault.0)).unwrap();
        panic!("{source} gives {expected:?} at ({x}, {y})");
    }
}

macro_rules! same_as_rustc {
    ($samples:expr, |$x:ident, $y:ident: $ty:ty| -> $output:ty: $($body:block)*) => {$(
        check(stringify!(fn f($x: $ty, $y: $ty) -> $output $body), &$samples, |x, y| {
            fn f($x: $ty, $y: $ty) -> $output $body
            f(x as $ty, y as $ty) as i128
        });
    )*};
}

const UNSIGNED: [i128; 6] = [0, 1, 3, 7, 8, 255];
const SIGNED: [i128; 6] = [-128, -1, 0, 2, 7, 127];

#[test]
fn operators_give_rusts_results_and_panic_where_it_does() {
    same_as_rustc!(UNSIGNED, |x, y: u8| -> u8:
        { x + y } { x - y } { x * y } { x / y } { x % y } { x & y } { x | y } { x ^ y } { x << y } { x >> y } { !x }
        { x << 7 } { x & !3 } { x ^ (1 + 2) } { x + b'a' } { *&x } { u8::MAX - x } { u8::MIN + x }
        { let mut z = x; z += y; z } { let mut z = x; z -= y; z } { let mut z = x; z ^= y; z >>= 1; z }
    );
    same_as_rustc!(SIGNED, |x, y: i8| -> i8:
        { x + y } { x - y } { x * y } { x / y } { x % y } { x >> y } { -x } { x + -3 } { x & -128i8 } { x ^ i8::MIN }
    );
    same_as_rustc!(SIGNED, |x, y: i8| -> bool:
        { x < y } { x <= y } { x == y } { x != y } { x >= y } { x > y }
        { (x < 0) ^ (y < 0) } { (x < 0) == (y < 0) } { (x < 0) != (y < 0) } { ((x < 0) == (y < 0)) == (x < y) }
        { (x < 0) & (y < 0) | (x == 7) } { !(x < 0 || y < 0) } { y != 0 && 9 / y > 1 } { y == 0 || 9 / y > 1 }
        { (y != 0) & (9 / y > 1) } { x > 0 && true || false } { matches!(x, -128 | -1..=2) }
    );
}

#[test]
fn casts_extend_and_truncate() {
    same_as_rustc!(SIGNED, |x, y: i8| -> i128:
        { x as i128 } { x as u8 as i128 } { x as u16 as i128 } { x as u32 as i128 } { x as u64 as i128 }
        { x as usize as i128 } { (x as u128 >> 1) as i128 } { i128::from(x) } { (x < y) as i128 } { 7 as i128 }
        { 'a' as i128 } { x as u8 as char as i128 }
    );
}

#[test]
fn standard_methods_of_integers_have_their_meaning() {
    same_as_rustc!(UNSIGNED, |x, y: u8| -> u8:
        { x.min(y) } { x.max(y) } { x.abs_diff(y) } { x.clone() } { x.wrapping_neg() }
        { x.wrapping_add(y) } { x.wrapping_sub(y) } { x.wrapping_mul(y) } { x.wrapping_shl(y as u32) }
        { x.wrapping_shr(y as u32) } { x.saturating_add(y) } { x.saturating_sub(y) }
        { x.checked_add(y).unwrap() } { x.checked_sub(y).unwrap_or(9) } { x.checked_mul(y).expect("") }
        { x.checked_div(y).unwrap_or(9) } { x.checked_rem(y).unwrap_or(9) } { x.is_multiple_of(y) as u8 }
    );
    same_as_rustc!(SIGNED, |x, y: i8| -> i16:
        { x.abs() as i16 } { x.wrapping_abs() as i16 } { x.unsigned_abs() as i16 } { x.abs_diff(y) as i16 }
        { x.saturating_add(y) as i16 } { x.saturating_sub(y) as i16 } { x.checked_div(y).unwrap_or(9) as i16 }
        { x.is_negative() as i16 } { x.is_positive() as i16 }
    );
    let ends = [b' ', b'!', b'/', b'0', b'9', b'A', b'F', b'G', b'Z', b'a', b'f', b'z', b'~', 127, 128];
    same_as_rustc!(ends.map(i128::from), |x, y: u8| -> bool:
        { x.is_ascii() } { x.is_ascii_digit() } { x.is_ascii_lowercase() } { x.is_ascii_uppercase() }
        { x.is_ascii_alphabetic() } { x.is_ascii_alphanumeric() } { x.is_ascii_hexdigit() } { x.is_ascii_graphic() }
    );
}

#[test]
fn options_tuples_arrays_and_ranges_are_seen_through() {
    same_as_rustc!(UNSIGNED, |x, y: u8| -> u8:
        { (x, y).1 } { [x, y][1] } { [x, y, 0].len() as u8 } { let (p, (q, _)) = (x, (y, 0)); p ^ q }
        { let z: u8 = 200; z + x } { (if x < y { (x, 1) } else { (y, 2) }).0 }
        { (if x < y { Some(x) } else { None }).unwrap_or(9) } { x ^ if x < y { 1 } else { 2 } }
    );
    same_as_rustc!(UNSIGNED, |x, y: u8| -> bool:
        { (1..7).contains(&x) } { (1..=7).contains(&x) } { (..y).contains(&x) } { (y..).contains(&x) }
        { x.checked_sub(y).is_some() } { x.checked_sub(y).is_none() } { x.checked_sub(y) == Some(2) }
        { x.checked_sub(3) != y.checked_sub(3) } { (x, 1) == (3, y) }
    );
}

#[test]
fn control_goes_where_it_does_in_rust() {
    same_as_rustc!(UNSIGNED, |x, y: u8| -> u8:
        { if x < y { 1 } else if x == y { 2 } else { 3 } }
        { if x < y { return 1; } x - y }
        { if x == 3 { panic!() } if y == 3 { unreachable!() } x }
        { let mut z = 1; if x < y { z = x; } z }
        { let z; if x < y { z = x; } else { z = y; } z }
        { let z = x; { let z = y; } z }
        { match x { 0 => 9, 1 | 7 => y, 2..8 if y > 3 => 5, z @ 8..=9 => z, _ => 0 } }
        { match (x, y) { (0, _) => 1, (_, 1..=7) => 2, (p, q) => p ^ q } }
        { match [x, y] { [3, q] => q, _ => 9 } }
        { match &x { &(3) => 1, &u8::MAX => 2, _ => 0 } }
        { match x.checked_sub(y) { Some(0) => 9, None => 8, Some(z) => z } }
        { if let Some(z) = x.checked_sub(y) { z } else { 9 } }
        { if x > 0 && let Some(z) = y.checked_sub(3) && z > 0 { z } else { 9 } }
        { let Some(z) = x.checked_sub(y) else { return 9 }; z }
        { let (3, z) = (x, &y) else { return 9 }; *z }
        { if x > 1 && (y > 1 || return 7) { 1 } else { 2 } }
        { let z; if x > 1 && { z = y; z > 1 } { z } else { 9 } }
        { let z; if !(x > 1 || { z = y; z > 1 }) { z } else { 9 } }
    );
    same_as_rustc!(UNSIGNED, |x, y: u8| -> bool:
        { matches!(x, 1 | 7..) } { matches!(x.checked_sub(1), Some(z) if z < y) }
        { let p = x < y; let q = p || x == 7; q && y != 8 }
        { let mut ok = true; ok = ok && x > 1; ok = ok && y > 1; ok }
    );
}
