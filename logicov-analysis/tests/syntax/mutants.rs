//! Which mutants a function has, and what each does.

use logicov_analysis::solve::Term;

use crate::{at, equals, is_possible, lower, messages, table, try_lower};

/// The changes that `operators` make.
fn changes(operators: &[&str], source: &str) -> String {
    let mutants = lower("mutants", source).model.mutants;
    let own = mutants.into_iter().filter(|mutant| operators.contains(&mutant.operator.as_str()));
    own.map(|mutant| mutant.change).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_test_is_negated_fixed_and_moved() {
    table(
        |source| changes(&["negated", "always_true", "always_false", "boundary"], source),
        &[
            ("x < y", "`x < y` has `<=`, `x < y` is negated, `x < y` is always true, `x < y` is always false"),
            ("cfg!(unix)", ""),
            ("assert!(x < y); true", ""),
            ("mutants, oracle = |p| p > 1 :: true", ""),
        ],
    );
    table(
        |source| changes(&["boundary"], source),
        &[("g(x <= y, x >= y, x > y, x == y, x != y)", "`x <= y` has `<`, `x >= y` has `>`, `x > y` has `>=`")],
    );
    table(|source| changes(&["negated"], source), &[("let p = x == y; p", "`x == y` is negated")]);
}

#[test]
fn a_connective_is_swapped() {
    table(
        |source| changes(&["swapped"], source),
        &[
            ("a && b || c", "the `&&` before `b` is `||`, the `||` before `c` is `&&`"),
            ("a & b | c ^ a", "the `&` before `b` is `|`, the `|` before `c ^ a` is `&`, the `^` before `a` is `|`"),
            ("a == b", ""),
            ("a && true", ""),
            ("let p = true; a && p", ""),
            ("if a && let Some(_) = o { g(); } true", ""),
        ],
    );
    let mutants = lower("mutants", "g(!c); a && b && c").model.mutants;
    assert!(mutants.iter().filter_map(|mutant| mutant.swap).eq([(1, 1), (1, 2)]));
}

#[test]
fn arithmetic_is_changed_only_on_visible_numbers() {
    table(
        |source| changes(&["arithmetic", "increment", "sign"], source),
        &[
            (
                "g(x + y, x - y, x * y, x / y, r % r)",
                "`x + y` has `-`, `x - y` has `+`, `x * y` has `/`, `x / y` has `*`, `r % r` has `*`",
            ),
            (
                "g(x & y, x | y, x ^ y, x << y, x >> y)",
                "`x & y` has `|`, `x | y` has `&`, `x ^ y` has `&`, `x << y` has `>>`, `x >> y` has `<<`",
            ),
            ("let mut p = x; p += 1; *p += 1; a", "`p += 1` has `-=`"),
            ("g(-i, -r, -1, -t, !x)", "`-i` is not negated, `-r` is not negated"),
            ("let mut p = a; p &= b; g(x + t.size, t + x)", ""),
            ("mutants, types(T = u8) :: fn f<T>(x: u8) -> u8 { x + x }", ""),
            ("mutants, types(k = u8) :: fn f(x: u8, k: impl Copy) -> u8 { x + x }", ""),
            ("impl Thing { fn f(x: u8) -> u8 { x + x } }", "`x + x` has `-`"),
        ],
    );
}

#[test]
fn a_number_becomes_a_neighbour_that_fits_wherever_it_does() {
    table(
        |source| changes(&["constant"], source),
        &[
            (
                "g(0, 3, 63, 126, 127, 128, 255u8)",
                "`0` is `1`, `3` is `4`, `63` is `64`, `126` is `127`, `127` is `126`, `128` is `129`, `255u8` is `254u8`",
            ),
            (
                "g(-128, -0, 1.5, -2f32, 9999998.0, 9999999.0)",
                "`-128` is `-127`, `-0` is `-1`, `1.5` is `2.5`, `-2f32` is `-1f32`, `9999998.0` is `9999999.0`",
            ),
            ("g('a', \"1\", &1, &[1], 1 as u8, !1, [x; 2])", ""),
            ("g(&v[1], (x + 2) as u8)", "`1` is `2`, `2` is `3`"),
            ("println!(\"{}\", 1); g(vec![2])", "`2` is `3`"),
        ],
    );
}

#[test]
fn a_call_is_left_out_or_gives_a_default() {
    table(
        |source| changes(&["removed", "default"], source),
        &[
            ("g(); t.h(); x; a", "`g()` is left out, `t.h()` is left out"),
            ("if a { g(); } if b { t.h(); } a", "`t.h()` is left out"),
            ("let p; g(); p = a; p", ""),
            ("v.len() > 1 && v.is_empty() && x.min(y) > o.unwrap() && g() > 1", "`v.len()` gives its type's default"),
            (
                "let _p: u8 = g(); let _q: &u8 = h(); let _z: Thing = k(); let _w: u8 = t.size; a",
                "`g()` gives its type's default",
            ),
            ("let _p: usize = v.len(); a", "`v.len()` gives its type's default"),
            ("mutants, types(T = u8) :: fn f<T>(v: &[T]) -> bool { v.len() > 1 }", ""),
        ],
    );
}

#[test]
fn a_result_is_changed_as_its_type_allows() {
    table(
        |source| changes(&["result"], source),
        &[
            ("a && b", "`a && b` is negated as the result"),
            ("true", "`true` is negated as the result"),
            ("a", ""),
            ("fn f() -> u8 { g() }", "`g()` gives the result 0, or 1 for 0"),
            ("fn f() -> f32 { g() }", "`g()` gives the result 0, or 1 for 0"),
            ("fn f() -> f64 { g() }", "`g()` gives the result 0, or 1 for 0"),
            ("fn f() -> Option<u8> { if g() { Some(1) } else { None } }", "`Some(1)` gives the result `None`"),
            ("fn f() -> Option<u8> { g() }", "`g()` gives an empty result"),
            ("fn f() -> String { if g() { h() } else { String::new() } }", "`h()` gives an empty result"),
            ("fn f() -> Vec<u8> { if g() { h() } else { vec![] } }", "`h()` gives an empty result"),
            ("fn f() -> char { g() }", ""),
            ("fn f() -> &'static u8 { g() }", ""),
            ("fn f() -> Thing { g() }", ""),
        ],
    );
}

#[test]
fn the_terms_of_a_mutant_compute_what_it_says() {
    for (output, body, operator, expected) in [
        ("bool", "x < 2", "negated", [0, 0, 1, 1]),
        ("bool", "x < 2", "always_true", [1, 1, 1, 1]),
        ("bool", "x < 2", "always_false", [0, 0, 0, 0]),
        ("bool", "x < 2", "boundary", [1, 1, 1, 0]),
        ("bool", "x < 2", "constant", [1, 1, 1, 0]),
        ("bool", "x > 0 && x < 2", "result", [1, 0, 1, 1]),
        ("bool", "x > 2 && x < 1", "swapped", [1, 0, 0, 1]),
        ("bool", "x == 0 || 4 / x < 2", "swapped", [PANICS, 0, 0, 0]),
        ("i8", "(x < 2) as i8", "negated", [0, 0, 1, 1]),
        ("i8", "6 * x", "arithmetic", [PANICS, 6, 3, 2]),
        ("i8", "let mut p = x; p += 2; p", "increment", [-2, -1, 0, 1]),
        ("i8", "-x", "sign", [0, 1, 2, 3]),
        ("i8", "x + -3", "constant", [-2, -1, 0, 1]),
        ("i8", "x.abs() + 1", "default", [1, 1, 1, 1]),
        ("i8", "x", "result", [1, 0, 0, 0]),
        ("i8", "(x - 127 - 1).abs(); x", "removed", [0, 1, 2, 3]),
    ] {
        let lowered = lower("mutants", &format!("fn f(x: i8) -> {output} {{ {body} }}"));
        let facts = &mut lowered.mutant_facts.unwrap();
        let mutant = lowered.model.mutants.iter().position(|mutant| mutant.operator == operator).unwrap();
        let behaviour = facts.terms.with_switches(&facts.behaviour, &facts.switches, Some(facts.switches[mutant]));
        for (x, result) in (0..).zip(expected) {
            let same = if result == PANICS { Term::FALSE } else { equals(facts, behaviour[2], result) };
            let right = facts.terms.choose(behaviour[1], same, if result == PANICS { Term::TRUE } else { Term::FALSE });
            let given = at(facts, &[x]);
            let wrong = facts.terms.and_not(given, right);
            assert!(!is_possible(facts, wrong), "{operator} of {body} at {x}");
        }
    }
}

/// Stands for the result of a run that panics.
const PANICS: i128 = i128::MIN;

#[test]
fn unsafe_code_is_not_mutated() {
    let refusal = messages(try_lower("pc, mutants", "unsafe { g() }"));
    assert!(refusal.starts_with("`mutants` cannot be used on a function with `unsafe` code"), "{refusal}");
    assert_eq!(lower("pc", "x < y").model.mutants, []);
}
