//! What the comparison with the oracle learns from the functions of the crate.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use logicov_analysis::source::Origin;
use logicov_core::criteria::Criterion;
use logicov_core::logic::Random;
use logicov_core::suite::{Entry, Hint, Plan};

use crate::predicate::{Arguments, Predicate};
use crate::{Options, arguments, lowered_with, planned};

const TYPES: &str = "struct Record; struct Base; struct Other; struct A; struct B;";

/// The options for a function in `file`, which is the root of a crate. What follows a `FILE` in it is the module `far`.
fn options(file: &str, oracle: &str) -> Options {
    static CRATES: AtomicUsize = AtomicUsize::new(0);
    let number = CRATES.fetch_add(1, Ordering::Relaxed);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("twin-callees/{number}"));
    let (root, far) = file.split_once("FILE").unwrap_or((file, ""));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("lib.rs"), format!("{root}\nmod far; {TYPES}")).unwrap();
    std::fs::write(folder.join("far.rs"), far).unwrap();
    let (oracle, origin) = (Some(syn::parse_str(oracle).unwrap()), Some(Origin::new(&folder.join("lib.rs"))));
    Options { oracle, origin, ..Options::default() }
}

/// The plan of `agrees` for the function on the first line of `file`.
fn plan(file: &str, oracle: &str) -> Plan {
    plan_with(file, &options(file, oracle))
}

fn plan_with(file: &str, options: &Options) -> Plan {
    let mut lowered = lowered_with(file.lines().next().unwrap(), options);
    lowered.facts = lowered.presumed_facts.take().unwrap_or(lowered.facts);
    planned(&mut lowered, Criterion::Agrees)
}

fn is_proved(body: &str, oracle: &str, items: &str) -> bool {
    let file = format!("fn f(x: u8, r: &Record) -> bool {{ {body} }}\n{items}");
    matches!(plan(&file, oracle).entries[0], Entry::Infeasible(_))
}

#[test]
fn a_function_of_the_crate_is_read_wherever_it_is_called() {
    for (body, oracle, items) in [
        ("x > 9", "g", "fn g(n: u8, _: &Record) -> bool { if n < 10 { return false } true }"),
        ("r.age > 9", "spec::f", "mod spec { use super::*; pub fn f(_: u8, r: &Record) -> bool { r.age >= 10 } }"),
        ("x > 9", "|x, _| spec::f(x)", "mod spec { fn f(x: u8) -> bool { g(x) > 4 } fn g(x: u8) -> u8 { x / 2 } }"),
        ("is_adult(x) && r.on", "|x, r| r.on && x >= 18", "fn is_adult(age: u8) -> bool { age > 17 }"),
        ("r.is_over(x)", "|x, r| r.age > x", "impl Record { fn is_over(&self, n: u8) -> bool { n < self.age } }"),
        (
            "r.on",
            "|_, r| r.a()",
            "impl Record { fn a(&self) -> bool { Self::b(self) } fn b(&self) -> bool { self.on } }",
        ),
        ("x > LIMIT && other(x)", "g", "fn g(x: u8, _: &Record) -> bool { LIMIT < x && other(x) }"),
        ("x > LIMIT", "|x, r| r.g(x)", "impl Record { fn g(&self, x: u8) -> bool { LIMIT < x } }"),
        ("x > 9", "|x, _| g((x, 9))", "fn g((a, b): (u8, u8)) -> bool { a > b }"),
        ("r.on", "s::g", "mod s { fn g(_: u8, r: &super::Record) -> bool { r.on } }"),
        ("r.a < r.b", "|_, r| g(r.a, r.b)", "fn g(a: f64, b: f64) -> bool { a < b }"),
        (
            "r.a as u8 == x.wrapping_add(1)",
            "s::g",
            "mod s { fn g(x: u8, r: &crate::Record) -> bool { x.wrapping_add(1) == r.a as u8 } }",
        ),
        ("x > 9", "|x, _| far::g(x)", "FILE pub fn g(x: u8) -> bool { x >= 10 }"),
        ("g(x)", "|x, _| x > 9", "use far::h as g; FILE pub fn h(x: u8) -> bool { x >= 10 }"),
        ("r.is_on()", "|_, r| r.on", "FILE impl super::Record { pub fn is_on(&self) -> bool { self.on } }"),
        ("A::g(x)", "|x, _| x > 9", "#[cfg(test)] mod m { impl super::A { pub const fn g(x: u8) -> bool { x > 9 } } }"),
        // The parameter gives the argument its type.
        ("true", "|_, r| g(r.age)", "fn g(n: u8) -> bool { n <= 255 }"),
        // Where the oracle panics, it says nothing.
        ("x > 0 && x < 5", "g", "fn g(x: u8, _: &Record) -> bool { 20 / x > 4 }"),
        // What cannot be read still equals itself, and spoils nothing else.
        ("g(x) > 1", "|x, _| g(x) >= 2", "fn g(x: u8) -> u8 { loop {} }"),
        ("h(x) && g(x)", "|x, _| h(x) && x > 1", "fn h(x: u8) -> bool { odd!(x) } fn g(x: u8) -> bool { x > 1 }"),
    ] {
        assert!(is_proved(body, oracle, items), "{items}");
        assert!(items.contains("loop") || !is_proved(body, oracle, ""), "{items}");
    }
}

#[test]
fn no_proof_rests_on_a_name_that_may_mean_something_else() {
    let g = "fn g(x: u8) -> bool { x > 9 }";
    for (body, oracle, items) in [
        ("x > LIMIT", "|x, _| spec::g(x)", "mod spec { fn g(x: u8) -> bool { x > LIMIT } }"),
        ("other(x)", "|x, _| spec::g(x)", "mod spec { fn g(x: u8) -> bool { other(x) } }"),
        (
            "matches!(r.a, Some(A))",
            "|_, r| s::g(r)",
            "mod s { fn g(r: &crate::Record) -> bool { matches!(r.a, Some(A)) } }",
        ),
        (
            "a::g(x)",
            "|x, _| b::g(x)",
            "mod a { fn g(x: u8) -> bool { x > N } } mod b { fn g(x: u8) -> bool { x > N } }",
        ),
        (
            "A::g(x)",
            "|x, _| B::g(x)",
            "impl A { fn g(x: u8) -> bool { x > Self::N } } impl B { fn g(x: u8) -> bool { x > Self::N } }",
        ),
        ("x.is_banned()", "|x, _| s::g(x)", "mod s { fn g(x: u8) -> bool { x.is_banned() } }"),
        ("r.a as Word > 1", "s::g", "mod s { fn g(_: u8, r: &crate::Record) -> bool { r.a as Word > 1 } }"),
        ("x > LIMIT", "|x, _| far::g(x)", "FILE pub fn g(x: u8) -> bool { x > LIMIT }"),
        // It may be the field of what the argument dereferences to.
        ("g(r)", "|_, r| r.on", "fn g(b: &Base) -> bool { b.on }"),
        ("far::g(r)", "|_, r| r.on", "FILE pub struct Record; pub fn g(r: &Record) -> bool { r.on }"),
        ("g(&r.part)", "|_, r| r.part.on", "fn g(b: &Base) -> bool { b.on }"),
        // It may be a trait's method.
        ("r.is_on()", "|_, _| true", "impl Record { fn is_on(self) -> bool { true } }"),
        ("r.is_on()", "|_, _| true", "impl Record { fn is_on(&mut self) -> bool { true } }"),
        ("r.is_on()", "|_, _| true", "impl Record { fn is_on(this: &Self) -> bool { true } }"),
        (
            "r.is_on()",
            "|_, _| true",
            "impl Rule for Record { fn is_on(&self) -> bool { false } } FILE impl super::Record { fn is_on(&self) -> bool { true } }",
        ),
        ("g(x, 0)", "|_, _| false", "fn g(#[cfg(any())] _: u8, a: u8, _: u8) -> bool { a > 0 }"),
        // The compiler may read an import in another way.
        ("g(x)", "|x, _| x > 9", "#[cfg(not(test))] use far::g; use mocks::*; FILE pub fn g(x: u8) -> bool { x > 9 }"),
        ("g(x)", "|x, _| x > 9", "use far::*; use other::*; FILE fn g(x: u8) -> bool { x > 9 }"),
        ("g(x)", "|x, _| x > 9", "use ::far::g; FILE pub fn g(x: u8) -> bool { x > 9 }"),
        (
            "far::h(x)",
            "|x, _| x > 9",
            "fn g(x: u8) -> bool { x > 9 } FILE use super::*; write_g!(); pub fn h(x: u8) -> bool { g(x) }",
        ),
        // A trait's function stands in for one that is private, or not in this build.
        ("A::g(x)", "|x, _| x > 9", "FILE impl super::A { fn g(x: u8) -> bool { x > 9 } }"),
        ("A::g(x)", "|x, _| x > 9", "FILE #![cfg(windows)] impl super::A { pub fn g(x: u8) -> bool { x > 9 } }"),
        ("A::g(x)", "|x, _| x > 9", "#[cfg(windows)] mod m { impl super::A { pub fn g(x: u8) -> bool { x > 9 } } }"),
        ("use other::g; g(x)", "|x, _| x > 9", g),
        ("let g = r.test; g(x)", "|x, _| x > 9", g),
        ("::g(x)", "|x, _| x > 9", g),
        ("<T>::g(x)", "|x, _| x > 9", g),
        ("r.inner.is_on()", "|_, _| true", "impl Record { fn is_on(&self) -> bool { true } }"),
        ("r.is_on()", "|_, _| true", "impl Other { fn is_on(&self) -> bool { true } }"),
        ("x.min(3) > 2", "|x, _| g(x)", "fn g(x: impl Own) -> bool { x.min(3) > 2 }"),
        ("x.min(3) > 2", "|x, _| g(x)", "fn g<T: Own>(x: T) -> bool { x.min(3) > 2 }"),
        ("x > 9", "|x, _| g(x)", "async fn g(x: u8) -> bool { x > 9 }"),
    ] {
        assert!(!is_proved(body, oracle, items), "{body} and {items}");
    }
}

#[test]
fn nothing_is_read_for_a_generic_function() {
    let items = "impl Record { fn is_on(self) -> bool { true } }";
    let is_proved = |generics: &str, types| {
        let file = format!("fn f{generics}(r: Record) -> bool {{ r.is_on() }}\n{items}");
        matches!(plan_with(&file, &Options { types, ..options(&file, "|_| true") }).entries[0], Entry::Infeasible(_))
    };
    assert!(is_proved("", Vec::new()));
    assert!(!is_proved("<Record: Rule>", vec![("Record".to_owned(), syn::parse_quote!(Record))]));
}

#[test]
fn a_callee_that_may_panic_or_change_something_proves_nothing() {
    for (body, oracle, items) in [
        ("g(x)", "|x, _| x < 5", "fn g(x: u8) -> bool { 20 / x > 4 }"),
        ("g(x)", "|_, _| true", "fn g(x: u8) -> bool { assert!(x > 0); true }"),
        ("g(r) && r.on", "|_, r| r.on", "fn g(r: &Record) -> bool { reset!(r); true }"),
        ("let mut n = x; g(&mut n) && n == x", "|_, _| true", "fn g(n: &mut u8) -> bool { *n = 1; true }"),
        (
            "let on = g(r); let mut n = 0; let _p = &mut n; on == r.on",
            "|_, _| true",
            "fn g(r: &Record) -> bool { let mut n = 0; let _p = &mut n; r.on }",
        ),
        ("g(x)", "|_, _| true", "fn g(x: u8) -> bool { !g(x) }"),
        ("g(x)", "|_, _| true", "fn g(x: u8) -> bool { h(x / 2) } fn h(x: u8) -> bool { g(x / 3) }"),
    ] {
        assert!(!is_proved(body, oracle, items), "{items}");
    }
}

#[test]
fn a_difference_is_proposed_on_small_numbers_where_there_is_one() {
    let file = "fn f(a: i64, b: u32, c: u64) -> bool { a ^ 5 < -9 && b ^ 7 > 999 && c >> 40 == 1 && slow(a, b) }";
    let plan = plan(file, "|_, _, _| false");
    let [Hint::Scalar(a), Hint::Scalar(b), Hint::Scalar(c)] = plan.seeds[0].arguments[..] else { panic!() };
    assert!((-20..0).contains(&(a as i128)) && (992..=4096).contains(&b) && c >> 40 == 1, "{a} {b} {c}");
}

#[test]
fn only_so_much_is_read() {
    let chain = |length: usize| {
        let links: String = (1..length).map(|n| format!("fn g{n}(x: u8) -> bool {{ g{}(x) }}\n", n + 1)).collect();
        is_proved("x > 9", "|x, _| g1(x)", &format!("{links}fn g{length}(x: u8) -> bool {{ x > 9 }}"))
    };
    let countdown = "fn g(x: u8) -> bool { x == 0 || g(x - 1) }";
    assert_eq!(["x > 0 || g(x)", "x > 1 || g(x)"].map(|body| is_proved(body, "|_, _| true", countdown)), [true, false]);
    assert_eq!([32, 33].map(chain), [true, false]);
    let wrapped = |open: &str, close: &str, count: usize| {
        let (open, close) = (open.repeat(count), close.repeat(count));
        is_proved("x > 9", "|x, _| g(x)", &format!("fn g(x: u8) -> bool {{ {open}x > 9{close} }}"))
    };
    assert_eq!([wrapped(" ", "", 8000), wrapped(" ", "", 8200), wrapped("(", ")", 4000)], [true, false, false]);
}

#[test]
fn the_solver_finds_a_difference_between_two_callees_exactly_if_there_is_one() {
    let (mut random, mut verdicts) = (Random::new(3), [0; 2]);
    let everything = (0..2048).map(|n| Arguments { a: n & 1 == 1, b: n & 2 == 2, c: n & 4 == 4, x: (n >> 3) as i8 });
    for _ in 0..150 {
        let [p, q] = [(); 2].map(|()| Predicate::random(&mut random));
        let head = "(a: bool, b: bool, c: bool, x: i8) -> bool";
        let file = format!(
            "fn f{head} {{ p(a, b, c, x) }}\nfn p{head} {{ {p} }}\n\
             mod spec {{ fn f{head} {{ super::p(a, b, c, x) || q(a, b, c, x) }} fn q{head} {{ {q} }} }}"
        );
        let (plan, differ) = (plan(&file, "spec::f"), |at: Arguments| !p.outcome(at, None) && q.outcome(at, None));
        match &plan.entries[0] {
            Entry::Open { seeds, .. } => assert!(differ(arguments(&plan.seeds[seeds[0]].arguments)), "{file}"),
            _ => assert!(!everything.clone().any(differ), "{file}"),
        }
        verdicts[usize::from(plan.seeds.is_empty())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 10), "{verdicts:?}");
}
