//! What the solver may conclude about code that it sees only in part. Unknown means anything.

use logicov_analysis::solve::{Shape, Term};

use crate::{at, by_x, equals, lower, table, truth};

/// What is proved of the result, where the function returns.
fn result(source: &str) -> char {
    let facts = &mut lower("pc", source).facts;
    truth(facts, facts.returns, facts.behaviour[2])
}

/// Whether the function is proved to return.
fn returns(source: &str) -> char {
    let facts = &mut lower("pc", source).facts;
    truth(facts, Term::TRUE, facts.returns)
}

#[test]
fn the_same_unknown_is_equal_to_itself() {
    table(
        result,
        &[
            ("let p = t.size; x != p || x == t.size", 'T'),
            ("x != t.size || x == t.other", '?'),
            // The constant's type is not known, and so neither is its `==`.
            ("x != LIMIT || { g(); x == LIMIT }", '?'),
            ("x != a::LIMIT || x == b::LIMIT", '?'),
            ("x != LIMIT || { const LIMIT: u8 = 1; x == LIMIT }", '?'),
            ("fn f(x: u8) -> bool { let p = { const A: u8 = 1; A }; x != p || x == A }", '?'),
            ("matches!(t, Some(A)) == matches!(t, Some(A))", 'T'),
            ("matches!(t, Some(A)) == { const A: u8 = 1; matches!(t, Some(A)) }", '?'),
            ("fn f(x: u8) -> bool { ({ const A: u8 = 1; x != A }) || x == A }", '?'),
            ("fn f((p, q): (u8, u8)) -> bool { p <= 255 && q <= 255 }", 'T'),
            ("matches!(o, Other(_)) == o.is_some()", '?'),
            ("matches!(o, Some()) || o.is_none()", '?'),
            // A type error, which is for rustc to report.
            ("2u8", '?'),
            ("x != undeclared || x == undeclared", '?'),
            ("x != limits::low || x == limits::low", 'T'),
            ("x != g() || x == g()", '?'),
            ("v[0] == v[0]", 'T'),
            ("v[0] == v[1]", '?'),
            ("v[0] <= 255 && s.as_bytes()[n] <= 255", 'T'),
            ("[x, y][n] <= 255", 'T'),
            ("[x, y][n] == x", '?'),
            ("s.starts_with('a') == s.starts_with('a')", 'T'),
            ("s.starts_with('a') == s.starts_with('b')", '?'),
            ("s.trim() == \"a\" || s.trim() != \"a\"", 'T'),
            ("x.is_power_of_two() == x.is_power_of_two()", 'T'),
            ("y != x.count_ones() || y == x.count_ones()", '?'),
            ("t.is_empty() || !t.is_empty()", '?'),
            ("s.own() || !s.own()", '?'),
            ("s == \"a\" || \"a\" != s", 'T'),
            ("s == \"a\" || s != \"b\"", '?'),
            ("r as u8 == r as u8", 'T'),
            ("t.size < 3 || t.size >= 3", 'T'),
            ("3 <= t.size || 3 > t.size", 'T'),
            ("t.size > 3 || t.size <= 3", 'T'),
            ("r < 3.0 || r >= 3.0", '?'),
            ("r > 3f64 || r <= 3f64", '?'),
            ("t.size < t.other || t.size >= t.other", '?'),
            ("(r < 3.0) == (3.0 > r) && (r <= 3.0) == (3.0 >= r)", 'T'),
            ("matches!(t, Thing::A(..)) == matches!(t, Thing::A(..))", 'T'),
            ("matches!(t, Thing::A(..)) == matches!(t, Thing::B(..))", '?'),
            ("x.abs() == x", '?'),
            ("x.is_negative()", '?'),
            ("i.is_multiple_of(1)", '?'),
            ("char::MAX as u32 == u32::MAX", '?'),
            ("x == x", 'T'),
            ("(300 / 2) as u8 == 150", '?'),
            ("v[t.range] <= 255", '?'),
            ("[x, y][t.range] <= 255", '?'),
            ("x << t <= 255", '?'),
            ("let p = t.size * 2; p < t.other || p >= t.other", '?'),
            ("let p = !t.size; p < t.other || p >= t.other", '?'),
            ("x != t || y != t || x == y", '?'),
            ("let _p @ (q, _) = (x, y); q == x", 'T'),
        ],
    );
}

#[test]
fn a_list_has_a_length() {
    table(
        result,
        &[
            ("v.is_empty() == (v.len() == 0)", 'T'),
            ("s.as_bytes().len() == s.len() && s.as_str().len() == s.len() && (*v).len() == v.len()", 'T'),
            ("v.len() == s.len()", '?'),
            ("let _p = v[2]; v.len() > 2", 'T'),
            ("let _p = v[2]; v.len() > 3", '?'),
            ("matches!(v, [_, _]) == (v.len() == 2)", 'T'),
            ("matches!(v, [_, .., _]) == (v.len() >= 2)", 'T'),
            ("matches!(v, [_, _rest @ ..]) == (v.len() >= 1)", 'T'),
            ("matches!(v, [_, _p @ _]) == (v.len() == 2)", 'T'),
            ("!matches!(v, [1, _]) || v.len() == 2", 'T'),
            ("matches!(v, [1, _]) == (v.len() == 2)", '?'),
            ("match (x, y) { (.., p) => p == x }", '?'),
            ("match (x, y, 0) { (_, .., p) => p == x }", '?'),
            ("match [x, y] { [p @ .., _] => p == x }", '?'),
            ("(if a { (x, y) } else { (x, y, 0) }).0 == x", '?'),
            ("[x] == [x, y]", '?'),
            ("[#[cfg(unix)] x, y].len() == 2", '?'),
            ("let mut p = v; p = s.as_bytes(); p.len() == s.len()", 'T'),
        ],
    );
}

#[test]
fn what_may_have_changed_is_forgotten() {
    table(
        result,
        &[
            ("let mut p = x; g(p); p == x", 'T'),
            ("let mut p = x; g(&mut p); p == x", '?'),
            ("let mut p = x; let mut q = y; g(&mut q); p == x", 'T'),
            ("let mut p = x; p.change(); p == x", '?'),
            ("let p = x; p.look(); p == x", 'T'),
            ("let mut p = x; let q = &mut p; *q = 1; p == x", '?'),
            ("let mut p = x; let ref mut q = p; p == x", '?'),
            ("let mut p = x; let ref q = p; let mut z = p; p == x", 'T'),
            ("let mut p = x; let mut q = y; (p, q) = (q, p); p == x", '?'),
            ("let mut p = x; _ = p; p == x", 'T'),
            ("let mut p = (x, y); p.0 = 1; p.0 == x", '?'),
            ("let mut p = x; let mut k = || p = 1; p == x", '?'),
            ("let mut p = x; (t.k)(); p == x", '?'),
            ("let mut p = x; t(); p == x", '?'),
            ("let mut p = x; for _ in v { p = 1; } p == x || p == 1", '?'),
            ("let p = x; for _ in v { g(); } p == x", 'T'),
            ("let mut p = x; println!(\"{p}\"); p == x", '?'),
            ("let p = x; println!(\"{}\", p); p == x", 'T'),
            ("let p = x; let q = x; own!(p); p == q", '?'),
            ("let p = x; let q = x; own!(y); p == q", '?'),
            ("let p = x; own!(y); if p != x { return g(); } true", '?'),
            ("let mut p = o; g(p); p == o", '?'),
            ("let mut p = v; g(p); p.len() == v.len()", '?'),
            ("let mut p = v; g(p); p.is_empty() == (p.len() == 0)", 'T'),
            ("let mut p = x; g(&mut p); p <= 255", 'T'),
            ("let mut p = 1; g(&mut p); p < t.size || p >= t.size", 'T'),
            ("let mut p = r; g(&mut p); p.is_nan() == p.is_nan()", 'T'),
            ("x != t.size || { g(); x == t.size }", '?'),
            ("x != t.size || { Wrapper(1); u8::from_be(1); f64::from(1); t.len(); x == t.size }", 'T'),
            ("x != t.size || { u8::other(1); x == t.size }", '?'),
            ("x != t.size || { Thing::from(1); x == t.size }", '?'),
            ("x != t.size || { t.size = 1; x == t.size }", '?'),
            ("x != t.size || { println!(); x == t.size }", '?'),
            ("match (x, y) { (p, 0) | (0, p) => p == x || p == y, _ => true }", '?'),
            ("fn f(m: &mut u8) -> bool { let p = *m + 0; p == *m }", 'T'),
            ("fn f(m: &mut u8) -> bool { let p = *m + 0; g(m); p == *m }", '?'),
            ("fn f(m: &mut u8) -> bool { let p = *m + 0; let _q = Holder { m }; p == *m }", '?'),
            ("fn f(m: &mut u8) -> bool { let q = m; let p = *q + 0; g(q); p == *q }", '?'),
            ("fn f(m: &mut u8) -> bool { let p = *m + 0; let q = p; g(p); p == q }", 'T'),
            ("fn f(m: &u8) -> bool { let p = *m; g(m); p == *m }", 'T'),
            ("let q: &mut u8 = g(); let p = *q + 0; g(q); p == *q", '?'),
            ("let q: &u8 = g(); let p = *q + 0; g(q); p == *q", 'T'),
            ("let mut p = x; unsafe {} p == x", '?'),
            ("let p = x; unsafe {} p == x", 'T'),
            ("unsafe {} x != COUNT || x == COUNT", '?'),
            ("unsafe {} x != *t || x == *t", '?'),
            ("x != *t || x == *t", 'T'),
            ("x != t.size || { t.get(0).size = 1; x == t.size }", '?'),
        ],
    );
}

#[test]
fn code_that_is_not_understood_may_return_anything() {
    table(
        result,
        &[
            ("own!(); true", '?'),
            ("let _p = own!(); true", '?'),
            ("let _k = || own!(); true", 'T'),
            ("let _k = async || 1; true", 'T'),
            ("let _k = const || 1; true", '?'),
            ("let _k = || { return false; }; true", 'T'),
            ("let _p = (const { 1 }, [0; 3], Thing { size: 1 }, 1..2); true", 'T'),
            ("let _p = Thing { #[cfg(unix)] size: 1 }; true", 'T'),
            ("let _p = Thing { size: if a { return false } else { 1 } }; true", '?'),
            ("let _p = Thing { ..if a { return false } else { t } }; true", '?'),
            ("let _p = [if a { return false } else { 1 }; 2]; true", '?'),
            ("for _ in v { if a { return false; } } true", '?'),
            ("for _ in v { g(); } true", 'T'),
            ("for p in 2..x { if p < 2 || p >= x { g(); } } true", 'T'),
            ("println!(); std::println!(); let _p = vec![1]; matches!(x, 1); cfg!(unix); true", 'T'),
            ("prop_assert!(a); true", '?'),
            ("other::println!(); true", '?'),
            ("macro_rules! println { () => { return false } } println!(); true", '?'),
            ("{ macro_rules! println { () => { return false } } } println!(); true", 'T'),
        ],
    );
}

#[test]
fn only_what_cannot_panic_is_known_to_return() {
    table(
        returns,
        &[
            ("r * 2.0 > r && r + t.size > t.size - r && -r < 1.0", 'T'),
            ("r * r * t.size > 1.0", 'T'),
            ("(r * t.size) * t.size > 1.0", '?'),
            ("t.size & t.other | t.size ^ 1 == 0", 'T'),
            ("t.size + 1 > 0", '?'),
            ("-t.size > 0", '?'),
            ("x > LIMIT + 1 && i > -LIMIT", 'T'),
            ("x > LIMIT + t.size", '?'),
            ("x > t.size + LIMIT", '?'),
            ("x > Limit + 1", '?'),
            ("x << t.size > 0", '?'),
            ("1 << x > 0", '?'),
            ("s.trim().len() > 0", '?'),
            ("s.contains('a') && v.first() == None && r.is_nan() && r.abs() > 1.0 && x.is_ascii_control()", 'T'),
            ("x.rem_euclid(y) > 0", '?'),
            ("g()", '?'),
            ("t[0]", '?'),
            ("v[..1] == t", '?'),
            ("v.len() < 2 || v[1] > 0", 'T'),
            ("v.len() < 1 || v[1] > 0", '?'),
            ("v.len() < 2 || v[t.range] == t", '?'),
            ("n > 1 || [x, y][n] > 0", 'T'),
            ("[x, y][2] > 0", 'F'),
            ("todo!()", 'F'),
            ("std::process::exit(1)", 'F'),
            ("std::hint::unreachable_unchecked()", 'F'),
            ("println!(); a", '?'),
        ],
    );
}

#[test]
fn a_configuration_is_an_unknown_that_holds_throughout() {
    table(
        result,
        &[
            ("cfg!(test)", 'T'),
            ("cfg!(unix)", '?'),
            ("cfg!(unix) == cfg!(unix,)", 'T'),
            ("cfg!(unix) == cfg!(windows)", '?'),
            ("cfg!(any(p, q)) == (cfg!(p) || cfg!(q))", 'T'),
            ("cfg!(all(p, q)) == (cfg!(p) && cfg!(q))", 'T'),
            ("cfg!(not(p)) != cfg!(p)", 'T'),
            ("let mut z = false; #[cfg(p)] { z = true; } z == cfg!(p)", 'T'),
            ("let mut z = false; #[cfg(p)] #[cfg(q)] z = true; z == cfg!(all(p, q))", 'T'),
            ("let mut z = 0u8; #[cfg(p)] z += 1; (z == 1) == cfg!(p)", 'T'),
            ("let mut z = false; #[allow(unused)] { z = true; } z", 'T'),
            ("#[cfg(p)] let x = 1u8; x == 1", '?'),
            ("#[cfg(p)] return cfg!(p); !cfg!(p)", 'T'),
            ("#[cfg(p)] { cfg!(p) } #[cfg(not(p))] { !cfg!(p) }", 'T'),
            ("let z = { #[cfg(p)] { true } #[cfg(not(p))] { true } }; z", '?'),
            ("let z = { #[cfg(p)] return true; false }; z == cfg!(p)", 'T'),
            ("match x { #[cfg(p)] _ => cfg!(p), _ => !cfg!(p) }", 'T'),
        ],
    );
}

#[test]
fn assertions_and_assume_are_preconditions() {
    let admitted = |source: &str| {
        let mut lowered = lower("pc", source);
        let admitted = lowered.facts.admitted;
        (by_x(&mut lowered.facts, admitted), lowered.model.has_preconditions)
    };
    let cases = [
        ("a", "TTTT", false),
        ("assert!(x > 1); a", "FFTT", true),
        ("debug_assert!(x > 1, \"{x}\"); a", "FFTT", true),
        ("assert_eq!(x, 1); a", "FTFF", true),
        ("assert_ne!(x, 1); a", "TFTT", true),
        ("if x < 2 { assert!(x == 0); } a", "TFTT", true),
        ("pc, assume = |x| x != 2 :: assert!(x > 0); a", "FTFT", true),
        ("pc, assume = |x| { 2 / x > 0 } :: a", "FTTF", true),
        ("pc, assume = |_| true :: a", "TTTT", true),
        ("pc, assume = valid :: a", "????", true),
        ("pc, oracle = |x| { assert!(x > 1); true } :: a", "TTTT", false),
    ];
    table(admitted, &cases.map(|(source, admitted, has_any)| (source, (admitted.to_owned(), has_any))));
}

#[test]
fn the_oracle_disagrees_where_it_answers_otherwise() {
    let disagrees = |source: &str| {
        let facts = &mut lower("pc", source).facts;
        by_x(facts, facts.disagrees)
    };
    table(
        disagrees,
        &[
            ("pc, oracle = |p| p > 2 :: x > 1", "FFTF"),
            ("pc, oracle = |p| p > 2, agrees = false :: x > 1", "FFFF"),
            ("pc, oracle = |p| 2 / p > 5 :: true", "FTTT"),
            ("pc, oracle = |_| true :: 4 / x > 0", "TFFF"),
            ("pc, oracle = spec :: x > 1", "????"),
            ("pc, oracle = |p| (p, true) :: fn f(x: u8) -> (u8, bool) { (x & 1, x > 0) }", "TFTT"),
            ("pc, oracle = |p| p.checked_sub(2) :: fn f(x: u8) -> Option<u8> { Some(x.checked_sub(1)? & 1) }", "FTTT"),
            (
                "pc, oracle = |p| p.checked_sub(2) :: fn f(x: u8) -> Option<u8> { x.checked_sub(1)?.checked_sub(1) }",
                "FFFF",
            ),
            ("pc, oracle = |_| g() :: fn f(x: u8) -> Option<u8> { None }", "????"),
            ("pc, oracle = |_| Thing :: fn f(x: u8) -> Thing { Thing }", "????"),
        ],
    );
}

#[test]
fn a_parameter_has_the_variables_of_its_visible_type() {
    let shape = |source: &str| {
        fn show(facts: &logicov_analysis::solve::Facts, shape: &Shape) -> String {
            match shape {
                Shape::Opaque => "_".to_owned(),
                Shape::Scalar(term) => {
                    let sort = facts.terms.sort(*term);
                    format!("{}{}", if sort.signed { 'i' } else { 'u' }, sort.bits)
                }
                Shape::Node(_, parts) if parts.len() > 9 => format!("({} parts)", parts.len()),
                Shape::Node(_, parts) => {
                    format!("({})", parts.iter().map(|part| show(facts, part)).collect::<Vec<_>>().join(" "))
                }
            }
        }
        let facts = lower("pc", source).facts;
        facts.parameters.iter().map(|shape| show(&facts, shape)).collect::<Vec<_>>().join(" ")
    };
    table(
        shape,
        &[
            (
                "fn f(a: bool, b: char, c: i16, d: u32, e: isize, g: u128, h: f32) -> bool { a }",
                "u1 u32 i16 u32 i64 u128 _",
            ),
            ("fn f(a: &&u8, b: (u8), c: core::primitive::u8, d: own::u8, e: <T>::u8) -> bool { true }", "u8 u8 u8 _ _"),
            ("fn f(a: &str, b: String, c: &[u8], d: Vec<Thing>, e: Box<u8>) -> bool { true }", "() () () () _"),
            (
                "fn f(a: Option<(u8, Thing)>, b: [i8; 2], c: [Thing; 2], d: [u8; N]) -> bool { true }",
                "((u8 _)) (i8 i8) _ _",
            ),
            ("fn f(a: [u8; 256], b: [u8; 257]) -> bool { true }", "(256 parts) _"),
            (
                "fn f(a: ((((((u8,),),),),),), b: (((((((u8,),),),),),),)) -> bool { true }",
                "((((((u8)))))) (((((((_)))))))",
            ),
            ("pc, types(T = Option<T>) :: fn f<T>(a: T) -> bool { true }", "(((((((_)))))))"),
            ("pc, types(T = i8) :: impl<T> Test for T { fn f(&self, a: T) -> bool { true } }", "i8 i8"),
        ],
    );
    table(
        result,
        &[
            ("fn f(c: char) -> bool { c <= '\\u{10FFFF}' && c as u32 != 0xD800 && c as u32 != 0xDFFF }", 'T'),
            ("fn f(c: char) -> bool { c != '\\u{10FFFF}' }", '?'),
            ("fn f(c: u32) -> bool { c != 0xD800 }", '?'),
        ],
    );
}

#[test]
fn listed_inputs_are_blocks_and_wishes_but_no_proofs() {
    let blocks = |source: &str| {
        let facts = &mut lower("pc", source).facts;
        facts.blocks[0].clone().into_iter().map(|block| by_x(facts, block)).collect::<Vec<_>>().join(" ")
    };
    table(
        blocks,
        &[
            ("pc, inputs(x = [..1, 1, (2..=2), LIMIT, g()]) :: a", "TFFF FTFF FFTF ???? ????"),
            ("pc, inputs(x = 1..3) :: a", "FTTF"),
            ("pc, inputs(x = [-1..1, -(2), -LIMIT]) :: fn f(x: i8) -> bool { true }", "TFFF FFFF ????"),
            ("pc, inputs(x = |p: u8| p) :: a", ""),
            ("fn f(x: bool) -> bool { x }", "FTFT TFTF"),
            ("a", ""),
        ],
    );
    let facts = &mut lower("pc, inputs(x = [0, 2])", "fn f(x: u8) -> bool { x > 1 }").facts;
    assert_eq!((by_x(facts, facts.wishes[0]).as_str(), facts.wishes.len(), facts.domain), ("TFTF", 1, Term::TRUE));
    assert_eq!(lower("pc", "fn f(x: u8) -> bool { x > 1 }").facts.wishes, []);

    let facts = &mut lower("pc", "fn f(v: &[u8]) -> bool { true }").facts;
    let Shape::Node(length, _) = facts.parameters[0] else { panic!() };
    for (wish, most) in facts.wishes.clone().into_iter().zip([64, 4096, 1 << 20]) {
        let [on, beyond] = [most, most + 1].map(|value| equals(facts, length, value));
        assert_eq!([truth(facts, on, wish), truth(facts, beyond, wish)], ['T', 'F']);
    }
    assert_eq!(facts.wishes.len(), 3);
}

#[test]
fn a_skipped_clause_has_a_value_unless_it_would_panic_or_may_not_be_forced() {
    let present = |source: &str| {
        let facts = &mut lower("pc", source).facts;
        let last = facts.decisions.last().unwrap().conditions.last().unwrap().present;
        let one = |x| {
            let given = at(facts, &[x]);
            truth(facts, given, last)
        };
        (0..4).map(one).collect::<String>()
    };
    table(
        present,
        &[
            ("x > 1 && a", "TTTT"),
            ("x > 1 && 9 / x > 1", "FTTT"),
            ("pc, force = false :: x > 1 && a", "FFTT"),
            ("pc, force = false :: x > 1 || a", "TTFF"),
            ("pc, force = false :: (x > 1) & a", "TTTT"),
            ("pc, force = false :: x > 1 && cfg!(unix)", "TTTT"),
            ("if let Some(p) = x.checked_sub(2) && p > 0 { g(); } true", "FFTT"),
            ("matches!(x.checked_sub(1), Some(p) if p > 0)", "FTTT"),
            ("matches!(x, 1 if b) || a", "TTTT"),
            ("(x > 0 || return true) && a", "FTTT"),
        ],
    );
}
