//! The decisions in macro calls, nested items and `async` blocks, and those that are not seen.

use logicov_core::logic::PointKind;

use crate::{lower, table};

/// The text of each decision, and then that of each gap after a `?`.
fn found(source: &str) -> String {
    let model = lower("pc", source).model;
    let gaps =
        model.points.iter().filter(|point| point.kind == PointKind::Unseen).map(|point| format!("?{}", point.text));
    model.covered_decisions().map(|(_, own)| own.text.clone()).chain(gaps).collect::<Vec<_>>().join("; ")
}

#[test]
fn a_connective_or_a_comparison_in_an_unknown_macro_is_not_seen() {
    let is_gap = |tokens: &&str| found(&format!("other!({tokens}); true")).starts_with('?');
    let gaps = [
        "a && b",
        "all x > 10",
        "g(x) || t.on",
        "x == 1",
        "x != y",
        "[{ x <= -1 }]",
        "x >= *p",
        "x < y",
        "x < y, y > 3",
        "x < y, n > i",
        "x < y && y > n",
        "MAX < x || x > MIN",
        "Level::Low < t",
        "g::<u8>() < 3",
        "t? > 1",
        "|p| p > 1",
        "|| a && b",
        "!a",
        "when !a",
        "!s.is_empty()",
        "a & t.on",
        "t.on | a",
        "a ^ b",
        "matches!(o, None)",
        "if t.on { 1 } else { 2 }",
        "x as u16 > 3",
        "o == None::<u8>",
        "x << 1 > y",
        "Vec<u8>, x > 1",
    ];
    let others = [
        "",
        "Vec<u8>",
        "Vec<Vec<u8>>, x",
        "HashMap<u8, &&str>",
        "g::<u8>(x)",
        "<u8 as Into<u16>>::into(x)",
        "let p: Option<u8> = o",
        "impl<T> Own for Thing<T> {}",
        "fn g<T: Into<u8>>(p: T) -> u8 {}",
        "Box<dyn Fn(u8) -> u8 + 'static>",
        "for<'p> fn(&'p u8)",
        "Thing<u8> { x }",
        "|| 1",
        "move || x",
        "g(|| 1, |a, b| 2)",
        "&&x",
        "g(x, &&y)",
        "p = &&x",
        "|&&p| p",
        "return &&x",
        "x => y",
        "x << 1 >> 2",
        "x >>= 1",
        "x & y | 1",
        "!x",
        "&a",
        "own!(a)",
        "\"a && b\"",
        "stringify!(a && b)",
        "p = ?a, q = %b",
        "<p class=\"x\">{x}</p>",
        "Some(1 | 2)",
        "1..=2",
    ];
    assert_eq!(gaps.into_iter().filter(|own| !is_gap(own)).collect::<Vec<_>>(), [""; 0]);
    assert_eq!(others.into_iter().filter(is_gap).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn an_argument_of_an_own_macro_is_lowered_where_it_runs() {
    let call = |source: &str| {
        let (rules, arguments) = source.split_once(" @@ ").unwrap();
        found(&format!("macro_rules! m {{ {rules} }} m!({arguments}); true"))
    };
    table(
        call,
        &[
            ("($p:expr) => { g($p) } @@ a && b", "a && b"),
            ("($p:expr) => { g($p, $p) } @@ h(x > 1)", "x > 1"),
            ("($p:expr) => { g($p) } @@ a", ""),
            ("($p:expr) => { if !($p) { return false } } @@ t.on()", "t.on()"),
            ("($($p:expr),+ $(,)?) => { $(g($p);)+ } @@ x > 1, y > 2,", "x > 1; y > 2"),
            ("($k:ident: $t:ty => [$($p:expr);*]) => { $(g($p);)* } @@ p: Vec<u8> => [x > 1; !a]", "x > 1; !a"),
            ("(no $p:expr) => {}; ($k:ident & $p:expr) => {}; ($p:expr) => { g($p) } @@ a && x > 1", "a && x > 1"),
            ("($p:expr) => { println!(\"{}\", $p) } @@ x > 1", "x > 1"),
            ("($p:expr) => { vec![1; $p as usize] } @@ x > 1", "x > 1"),
            ("($p:expr) => { g($p, ::core::stringify!($p)) } @@ x > 1", "x > 1"),
            ("($p:expr) => { m!($p, stringify!($p)) }; ($p:expr, $q:expr) => { if $p { g($q) } } @@ a", "a"),
            ("() => {}; ($p:expr $(, $q:expr)*) => { g($p); m!($($q),*) } @@ x > 1, y > 1", "x > 1; y > 1"),
            // It never runs, or is an assertion or a constant.
            ("($p:expr) => {} @@ x > 1", ""),
            ("($p:expr) => { stringify!($p) } @@ x > 1", ""),
            ("($p:expr) => { debug_assert!($p) } @@ x > 1", ""),
            ("($p:expr) => { const ON: bool = $p; } @@ LOW < HIGH && ON", ""),
            ("($p:expr) => { [0; $p as usize] } @@ ON && OFF", ""),
            ("($p:expr) => { g::<{ $p }>() } @@ ON && OFF", ""),
            // It cannot be followed.
            ("($p:expr) => { other!($p) } @@ x > 1", "?m!(x > 1)"),
            ("($p:expr) => { unsafe { $p } } @@ a && *p > 1", "?m!(a && *p > 1)"),
            ("($($p:tt)*) => { $($p)* } @@ x > 1", "?m!(x > 1)"),
            ("($p:expr, $q:block) => { g($p, $q) } @@ x > 1, { y > 1 }", "x > 1; ?m!(x > 1, { y > 1 })"),
            ("($p:tt) => {}; ($p:expr) => { g($p) } @@ x > 1", "?m!(x > 1)"),
            ("($k:ident, $p:expr) => { const fn g($k: u8) -> bool { $p } } @@ p, p > 1", "?m!(p, p > 1)"),
            ("($p:expr) => { g(y, $p, stringify!($p)) } @@ x > 1", "?m!(x > 1)"),
        ],
    );
}

#[test]
fn decisions_are_found_in_known_macros_items_and_async_blocks() {
    table(
        found,
        &[
            ("g(dbg!(a && b, x > 1), dbg!()); true", "a && b; x > 1"),
            ("ensure!(a); anyhow::ensure!(x > 1, \"{}\", y > 1); true", "a; x > 1; y > 1"),
            ("other::ensure!(x > 1); true", "?other::ensure!(x > 1)"),
            ("format!(\"{}\", matches!(x, 1)); format!(\"{}\", own!(x > 1)); true", "matches!(x, 1); ?own!(x > 1)"),
            (
                "macro_rules! matches { ($($p:tt)*) => {} } g(format!(\"{}\", matches!(x > 1, _))); true",
                "?matches!(x > 1, _)",
            ),
            ("prop_assert!(x > 1); assert!(other!(x > 1)); panic!(\"{}\", x > 1)", "?prop_assert!(x > 1)"),
            ("g(async { x > 1 && h(y > 1).await }, async |p| p > 1); true", "y > 1; x > 1 && h(y > 1).await; p > 1"),
            ("return true; fn g(p: u8) -> bool { if p > 1 { return h(p); } false }", "p > 1; h(p)"),
            ("struct Own; impl Own { fn g(&self) -> u8 { (self.p > 1).into() } } true", "self.p > 1"),
            ("impl Outer { fn g(&self) -> u8 { (self.p > 1).into() } } true", "?impl Outer"),
            ("const fn g(p: u8) -> bool { p > 1 } h(g(x)); true", "p > 1"),
            ("const fn g(p: u8) -> bool { p > 1 } const ON: bool = g(1) && OFF; true", "?const fn g"),
            ("mod m { fn g(p: u8) -> bool { p > 1 } } true", "?mod m"),
            ("static TEST: fn(u8) -> bool = |p| p > 1; true", "?TEST"),
            ("g(Thing { #[cfg(unix)] on: x > 1 }); true", "x > 1"),
        ],
    );
}
