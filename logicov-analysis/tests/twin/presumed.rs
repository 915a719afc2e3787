//! When a function of fields is taken to equal its oracle, which shortens the search of `agrees`.

use logicov_core::criteria::Criterion;
use logicov_core::suite::Entry;

use crate::{Options, lowered_with, planned};

/// Whether `body` is proved equal to `oracle`: with no presumption, and with those about fields.
fn proofs(body: &str, oracle: &str) -> [bool; 2] {
    let options = Options { oracle: Some(syn::parse_str(&format!("|r| {oracle}")).unwrap()), ..Options::default() };
    let mut lowered = lowered_with(&format!("fn f(r: &Record) -> bool {{ {body} }}"), &options);
    [false, true].map(|presumes| {
        if presumes {
            lowered.facts = lowered.presumed_facts.take().unwrap();
        }
        matches!(planned(&mut lowered, Criterion::Agrees).entries[0], Entry::Infeasible(_))
    })
}

#[test]
fn fields_are_presumed_to_behave_as_standard_types() {
    for (body, oracle) in [
        ("r.age >= 18", "r.age > 17"),
        ("-3 < r.x && r.x < 0", "matches!(r.x, -2 | -1)"),
        ("(1..10).contains(&r.n)", "r.n > 0 && 9 >= r.n"),
        ("r.a % 7 == 0 && r.on", "r.on && r.a % 7 == 0"),
        ("r.a / -2 > 1 && r.on", "r.on && r.a / -2 >= 2"),
        ("r.a.wrapping_add(r.b) < r.c || r.on", "r.on || r.c > r.a.wrapping_add(r.b)"),
        ("r.on && r.a + r.b > 9", "r.on && r.a + r.b >= 10"),
        ("!r.list.is_empty() && r.list[0] > 1", "!r.list.is_empty() && r.list[0] >= 2"),
    ] {
        assert_eq!(proofs(body, oracle), [false, true], "{body}");
    }
}

#[test]
fn equal_calls_are_presumed_to_give_equal_results() {
    for (body, oracle) in [
        ("r.width() > 0", "r.width() >= 1"),
        ("r.s.parse::<u8>().is_ok() && r.a > 1", "r.s.parse::<u8>().is_ok() && r.a >= 2"),
        ("r.on && (r.is_open() || r.level > 9)", "if r.on { r.is_open() || r.level >= 10 } else { false }"),
        ("r.on && area(r.a, r.b) > 9", "area(r.a, r.b) > 9 && r.on"),
        ("let n: Option<u8> = read(r); n.is_some()", "{ let m: Option<u8> = read(r); m.is_some() }"),
        ("let w: f64 = r.weight; w > r.limit && r.n > 1", "r.limit < r.weight && r.n >= 2"),
        ("let n: u8 = r.size(); n > 9", "r.size() > 9u8"),
        ("if !r.owner().is_adult() { return false } r.n < 3", "r.owner().is_adult() && r.n <= 2"),
    ] {
        assert_eq!(proofs(body, oracle), [false, true], "{body}");
    }
}

#[test]
fn nothing_is_presumed_that_a_standard_type_can_contradict() {
    for (body, oracle) in [
        ("r.age >= 18", "r.age > 18"),
        // NaN.
        ("r.a < r.b", "!(r.a >= r.b)"),
        ("r.a < 1.0", "!(r.a >= 1.0)"),
        // The body may panic where the oracle does not.
        ("r.n / r.d > 3 && r.d != 0", "r.d != 0 && r.n / r.d > 3"),
        ("r.a / -1 > 3 && r.on", "r.on && r.a / -1 > 3"),
        ("r.a / (1 - 2) > 3 && r.on", "r.on && r.a / (1 - 2) > 3"),
        ("r.a + r.b > 9 && r.on", "r.on && r.a + r.b > 9"),
        ("r.a.abs() > 9 && r.on", "r.on && r.a.abs() > 9"),
        ("r.a.wrapping_div(r.b) > 9 && r.on", "r.on && r.a.wrapping_div(r.b) > 9"),
        ("r.list[0] > 1 && r.on", "r.on && r.list[0] > 1"),
        // Their values depend on the width.
        ("r.a == !0", "r.a == -1"),
        ("r.a <= 9223372036854775807", "true"),
        ("r.a - 1 > 0", "r.a > 1"),
        // Other operands, and other code.
        ("r.a.wrapping_add(1) > 0", "r.a.wrapping_add(2) > 0"),
        ("r.a.wrapping_add(1) > 0", "r.b.wrapping_add(1) > 0"),
        ("r.width() > 0", "r.height() > 0"),
        ("area(r.a, r.b) > 0", "area(r.b, r.a) > 0"),
        ("a::area(r) > 0", "b::area(r) > 0"),
        ("r.size::<u8>() > 1", "r.size::<u16>() > 1"),
        ("let n: Result<u8, _> = r.s.parse(); n.is_ok()", "{ let n: Result<i8, _> = r.s.parse(); n.is_ok() }"),
        ("let n: Option<u8> = read(r); n.is_some()", "{ let n: Option<i8> = read(r); n.is_some() }"),
        ("let n = r.get(); let n: Metres = n; n.is_far()", "{ let n: Feet = r.get(); n.is_far() }"),
        (
            "let n: Metres = if r.on { a(r) } else { b(r) }; n.is_far()",
            "{ let n: Feet = if r.on { a(r) } else { b(r) }; n.is_far() }",
        ),
        ("r.ratio() > 3 && r.d != 0", "r.d != 0 && r.ratio() > 3"),
        ("r.all(|x| x > 0)", "r.all(|x| x > 1)"),
        ("let mut s = r.items(); s.next() < s.next()", "{ let mut s = r.items(); let a = s.next(); a < a }"),
        ("let mut n = r.n; bump(&mut n) > 0 && n > 1", "{ let mut n = r.n; bump(&mut n) > 0 && r.n > 1 }"),
        ("r.cell.set(1); r.cell.get() > 0", "r.cell.get() > 0"),
    ] {
        assert_eq!(proofs(body, oracle), [false, false], "{body}");
    }
}

#[test]
fn no_requirement_of_a_criterion_rests_on_a_presumption() {
    let options = Options { oracle: Some(syn::parse_quote!(|r| r.x > 9)), ..Options::default() };
    let mut lowered = lowered_with("fn f(r: &Record) -> bool { r.x > 9 && r.x > 2 }", &options);
    assert!(planned(&mut lowered, Criterion::Racc).entries.iter().all(|entry| matches!(entry, Entry::Open { .. })));
}

#[test]
fn nothing_is_presumed_where_all_is_known_or_there_is_no_oracle() {
    for (body, oracle) in [("x > 9", Some(syn::parse_quote!(|x| x >= 10))), ("g(x)", None)] {
        let options = Options { oracle, ..Options::default() };
        assert!(lowered_with(&format!("fn f(x: u8) -> bool {{ {body} }}"), &options).presumed_facts.is_none());
    }
}
