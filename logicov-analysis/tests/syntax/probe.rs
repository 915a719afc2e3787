//! What the probe asks of the runtime, and what it leaves as the user wrote it.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

use crate::{text, try_lower};

/// `code` without spaces, and with the generated names cut short.
fn plain(code: &str) -> String {
    code.replace("__logicov::", "").replace("__logicov_", "").replace("__", "").replace(' ', "")
}

/// Asserts that the probe of each source has the code beside it; or lacks it, after `no `.
#[track_caller]
fn check(usual: &str, cases: &[(&str, &str)]) {
    let fault = |&(source, code): &(&str, &str)| {
        let probe = text(&try_lower(usual, source).unwrap().probe);
        let has = |code: &str| plain(&probe).contains(&plain(code));
        let is_right = code.strip_prefix("no ").map_or_else(|| has(code), |code| !has(code));
        (!is_right).then(|| format!("\n{source}\n     found {probe}\n  expected {code}"))
    };
    let faults: String = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn each_operand_is_offered_to_the_runtime_in_turn() {
    check(
        "pc",
        &[
            (
                "a && b",
                "let circuit = SUBJECT.enter(0); if circuit.runs(0) { circuit.test(a); } if circuit.runs(1) { circuit.test(b); } circuit.decide()",
            ),
            ("a & b", "circuit.test(true & (b))"),
            ("!a", "circuit.test(true & (a))"),
            ("!t.on", "circuit.test(!!(t.on))"),
            ("!*t", "circuit.test(!!(*t))"),
            ("!(x > 1)", "no !!"),
            ("a || return b", "if circuit.runs(1) { return"),
            ("let p = true; p && a", "let _ = &p;"),
            (
                "matches!(o, Some(p) | None if p > 1)",
                "if circuit.tries(0, 2) { match (o) { Some(_) if circuit.hit(0) => never(), None if circuit.hit(1) => never(), Some(p) | None if { if circuit.runs(2)",
            ),
            (
                "if let Some(1) = o { g(); } true",
                "{ let circuit = SUBJECT.enter(0); circuit.tries(0, 1); match (o) { Some(1) if circuit.hit(0) => never(), _ => {} } circuit.decide(); } if let Some(1) = o",
            ),
            ("if a && let Some(1) = o { g(); } true", "circuit.proceeds(1) } && { circuit.tries(1, 1);"),
            (
                "if a && let Some(1) = o { g(); } true",
                "circuit.tried(); true } && let Some(1) = (o) && { circuit.decide() }",
            ),
            ("match x { 1 if let Some(1) = o => true, _ => false }", "if let circuit = SUBJECT.enter(0) &&"),
            ("while let Some(1) = o { g(); } true", "loop { { let circuit = SUBJECT.enter(0);"),
            ("while a { g(); } true", "no loop"),
            ("let Some(1) = o else { panic!() }; true", "circuit.decide(); } } let Some(1) = o else"),
            (
                "let (1, _) = (x, &g()) else { panic!() }; true",
                "= (x, &g()) else { SUBJECT.enter(0).settle(false); panic!() }; { SUBJECT.enter(0).settle(true); }",
            ),
            ("let (1, _) = (x, g()) else { panic!() }; true", "no settle"),
            ("let Some(1) = g(&x) else { panic!() }; true", "no settle"),
            ("let _p = x; true", "{ let _p = x; { exit(0); true } }"),
        ],
    );
}

#[test]
fn an_operand_keeps_its_precedence_where_the_probe_moves_it() {
    check(
        "pc",
        &[
            ("g((x | y) / x)", "g((x | y) / x)"),
            ("a & (t.on as u8 > 1)", "true & (circuit.side(0, t.on as u8) > circuit.side(1, 1))"),
        ],
    );
    check("mutants", &[("g(x as u32 > t.size)", "if is(0) { (circuit.side(0, x as u32)) >= (t.size) }")]);
}

#[test]
fn a_pattern_is_tried_without_its_variables() {
    check(
        "pc",
        &[
            (
                "matches!(t, Thing { p, q: ref z, w: k @ 1..3, ON } if p > k)",
                "Thing { p: _, q: _, w: 1..3, ON: ON } if circuit.hit(0)",
            ),
            ("matches!(t, Thing(lone, _p, ON))", "Thing(lone, _, ON) if circuit.hit(0)"),
        ],
    );
    let probe = text(&try_lower("pc", "matches!(v, [0 | 9.., _])").unwrap().probe);
    assert!(probe.contains("[0, _] if") && probe.contains("[(9..), _] if"), "{probe}");
}

#[test]
fn a_comparison_shows_its_operands_without_moving_or_borrowing_more() {
    check(
        "pc",
        &[
            ("x < g()", "circuit.side_at(0, &(x)); circuit.test(x < circuit.side(1, g()));"),
            (
                "t.size < *t",
                "circuit.side_at(0, &(t.size).peek()); circuit.side_at(1, &(*t)); circuit.test(t.size < *t);",
            ),
            ("g().size < 1", "(match (g()) { value => { circuit.side_at(0, &(value.size).peek()); value } }).size <"),
            (
                "(*g()).size < 1",
                "(*(match (g()) { value => { circuit.side_at(0, &((*value).size).peek()); value } })).size <",
            ),
            ("v[n] < v[v.len() / 2]", "circuit.side_at(0, &(v[n])); circuit.side_at(1, &(v[v.len() / 2]));"),
            (
                "v[..n] == t[*&t.at as usize..v[0]]",
                "circuit.side_at(0, &(v[..n])); circuit.side_at(1, &(t[*&t.at as usize..v[0]]));",
            ),
            ("v[g()] < 1", "(*match &(v[g()]) { value => { circuit.side_at(0, &((*value))); value } }) <"),
            ("v[t] < 1", "match &(v[t])"),
            ("v[t.at] < 1", "match &(v[t.at])"),
            ("v[t.next()] < 1", "match &(v[t.next()])"),
            ("v[g().len()] < 1", "match &(v[g().len()])"),
            ("v[n / g()] < 1", "match &(v[n / g()])"),
            ("v[g() / n] < 1", "match &(v[g() / n])"),
            ("pc, types(T = usize) :: fn f<T>(v: &[u8], k: T) -> bool { v[k] < 1 }", "match &(v[k])"),
            ("let mut p = t; p[g()] < p.next()", "no circuit.side_at(0,"),
            ("let mut p = t; p[g()] < 1", "circuit.side_at(0,"),
            ("let mut p = x; p < g()", "circuit.side_at(0, &(p))"),
            ("v[g()] < h()", "circuit.side_at(0,"),
            ("o == None", "o == *circuit.side_at(1, &None)"),
            ("unsafe {} x == COUNT", "no circuit.side_at(1,"),
            ("v == b\"ab\"", "circuit.side_at(1, &b\"ab\"[..]); circuit.test(v == b\"ab\");"),
        ],
    );
}

#[test]
fn integer_arithmetic_is_checked_for_overflow() {
    check(
        "pc",
        &[
            (
                "g(x + y, x * t)",
                "g(Check::Add(0).left(x) + Check::Add(0).right(y), Check::Mul(1).left(x) * Check::Mul(1).right(t))",
            ),
            (
                "g(x / y, x & y, r + r, s + x, 1 + LIMIT, -LIMIT, -1, -r)",
                "g(x / y, x & y, r + r, s + x, 1 + LIMIT, -LIMIT, -1, -r)",
            ),
            ("let mut p = x; p += y; a", "{ Check::Add(0).left(&(p)); p += Check::Add(0).right(y) }"),
            ("let mut p = x; unsafe { p += y; } a", "Check::Add(0).left(&(p));"),
            ("t[g()] += y; a", "{ t[g()] += Check::Add(0).right(y);"),
            ("unsafe { COUNT += y; } a", "no left"),
            ("COUNT.0 += y; a", "left"),
            ("g(-i, -t.size, i.abs())", "g(-negatable(i).0, -negatable(t.size).0, negatable(i.clone()).0.abs())"),
            ("g(i.wrapping_abs())", "no negatable"),
            ("pc, types(T = i8) :: fn f<T>(i: T) -> T { i.abs() }", "no negatable"),
        ],
    );
}

#[test]
fn nothing_in_the_probe_can_hang_or_end_the_test_run() {
    check(
        "pc",
        &[
            ("loop { g(); }", "loop { tick(0); g(); }"),
            ("while a { g(); } true", "{ tick(0); g(); }"),
            ("for _ in v { g(); } true", "for _ in v { tick(0); g(); }"),
            ("g(|| 1)", "|| { tick(0); 1 }"),
            ("std::process::abort()", "abandon(|| std::process::abort())"),
            ("assert!(a); true", "circuit.decide() }) { violated(); }"),
            ("assert_eq!(x, y, \"{s}\"); true", "violated(); assert_eq!(no(), no(), \"{s}\");"),
        ],
    );
}

#[test]
fn arms_exits_and_edges_are_reported() {
    check(
        "pc",
        &[
            ("match x { 1 => g(), _ => {} } true", "1 => { reach(0); g() }, _ => { reach(1); },"),
            (
                "match x { 1 | 2 => {} _ => {} } true",
                "2 if offer(0, 1) => never(), 1 if offer(0, 0) => never(), 1 | 2 => { pick(0); take(0); },",
            ),
            ("match x { 1 | 2 if a => {} _ => {} } true", "1 | 2 if pick(0) && {"),
            ("o?; true", "stay(may_exit(0, o)?);"),
            ("g(|| o?)", "{ tick(0); o? }"),
            ("if a { g(); } true", "no else"),
        ],
    );
    check(
        "paths",
        &[
            ("if a { g(); } true", "{ pass(1); g(); } else { pass(2); } pass(3);"),
            ("true", "{ pass(0);"),
            ("o?; true", "stay(pass_instead(1, may_pass(3, may_exit(2, o))?));"),
            ("while a { g(); } true", "{ tick(0); pass(2); g(); } else { pass(3); break }"),
            ("for _ in v {} true", "{ pass(1); for _ in until(3, v) { tick(0); pass(2); } }"),
            ("for _ in 0..x.min(2) {} true", "if amounts_to(&(x), 3) { pass(2); }"),
            ("let 1 = x else { panic!() }; true", "else { pass(2); panic!() }; { pass(1); }"),
        ],
    );
}

#[test]
fn named_constants_are_reported_where_they_can_be_named() {
    check(
        "pc",
        &[
            (
                "g(B, A, B)",
                "{ if wants_constants() { constant((&Shown(&A)).debug()); constant((&Shown(&B)).debug()); }",
            ),
            ("g(Self::A)", "Shown(&Self::A)"),
            ("g(limits::A)", "Shown(&limits::A)"),
            ("g(Thing::A, <T as limits>::A, On, u8::MAX, _1)", "no Shown"),
            ("unsafe { g(A) }", "no Shown"),
            ("{ const A: u8 = 1; g(A); } true", "{ { if wants_constants()"),
            ("{ own!(); g(A); } true", "{ { if wants_constants()"),
            ("{ g(A); } true", "} { g(A); }"),
            ("#[cfg(unix)] g(A); true", "no Shown"),
            ("match x { #[cfg(unix)] A => true, _ => false }", "no Shown"),
            ("g([A; 2], &[A])", "no Shown"),
        ],
    );
}

#[test]
fn attributes_and_macros_of_the_user_keep_their_meaning() {
    check(
        "pc",
        &[
            ("#[cfg(unix)] t.on = x / y; true", "#[cfg(unix)] t.on = x / y;"),
            ("#[cfg(unix)] o?; true", "#[cfg(unix)] { stay("),
            ("o?; true", "{ stay(may_exit(0, o)?); {"),
            ("#[cfg(unix)] let 1 = x else { panic!() }; true", "#[cfg(unix)] { { let circuit"),
            ("macro_rules! assert { ($p:expr) => {} } assert!(a); true", "r#assert!(a);"),
            ("macro_rules! own { () => {} } own!(); true", "no r#"),
            ("println!(concat!(\"{}\"), p = x); true", "println!(concat!(\"{}\"), p = x)"),
        ],
    );
}

#[test]
fn each_mutant_stands_behind_its_switch() {
    check(
        "mutants, force = true",
        &[
            ("a", "circuit.test(altered(0, a))"),
            ("g(x < y)", "if is(0) { (x) <= (y) } else { x < y }"),
            (
                "g(x / y)",
                "match (x, y) { (left, right) => if is(0) { Check::Mul(0).left(left) * Check::Mul(0).right(right) } else { left / right } }",
            ),
            (
                "let mut p = x; p /= y; a",
                "match ((), y) { (left, right) => if is(0) { Check::Mul(0).left(&p); p *= Check::Mul(0).right(right) } else { p /= right } }",
            ),
            ("g(-r)", "match (-r) { value => if is(0) { -negatable(value).0 } else { value } }"),
            ("g(1)", "if is(0) { 2 } else { 1 }"),
            ("g(v.len())", "or_default(0, v.len())"),
            ("g(); true", "{ if !is(0) { g(); } }"),
            ("true", "other_result(0, true)"),
        ],
    );
    // Logging the right side adds five tokens to it.
    let compared = |tokens: usize| format!("g(x < h({}))", "t,".repeat(tokens / 2 - 1));
    check(
        "mutants, force = true",
        &[(&compared(250), "no *left"), (&compared(252), "*left <= *right } else { *left < *right }")],
    );
}

#[test]
fn a_copy_of_a_pattern_has_its_own_parentheses_so_that_no_lint_fires_twice() {
    fn written(tokens: TokenStream) -> usize {
        let count = |token| match token {
            TokenTree::Group(group) if group.span().source_text().as_deref() == Some("(p)") => 1,
            TokenTree::Group(group) => written(group.stream()),
            _ => 0,
        };
        tokens.into_iter().map(count).sum()
    }
    let lowered = try_lower("pc", "matches!(o, Some((p)) if p > 1)").unwrap();
    assert_eq!(written(lowered.probe.to_token_stream()), 1);
}
