//! What the comparison with the oracle learns from the functions of the same file.

use logicov_analysis::syntax::Outline;
use logicov_core::criteria::Criterion;
use logicov_core::logic::Random;
use logicov_core::suite::{Entry, Plan};

use crate::predicate::{Arguments, Predicate};
use crate::{Options, arguments, lowered_with, planned};

/// The plan of `agrees` for the function on the first line of `file`.
fn plan(file: &str, oracle: &str) -> Plan {
    let (oracle, outline) = (Some(syn::parse_str(oracle).unwrap()), Some(Outline::new(file.to_owned(), true)));
    let mut lowered = lowered_with(file.lines().next().unwrap(), &Options { oracle, outline, ..Options::default() });
    lowered.facts = lowered.presumed_facts.take().unwrap_or(lowered.facts);
    planned(&mut lowered, Criterion::Agrees)
}

fn is_proved(body: &str, oracle: &str, items: &str) -> bool {
    let file = format!("fn f(x: u8, r: &Record) -> bool {{ {body} }}\n{items}");
    matches!(plan(&file, oracle).entries[0], Entry::Infeasible(_))
}

#[test]
fn a_function_of_the_file_is_read_wherever_it_is_called() {
    for (body, oracle, items) in [
        ("x > 9", "g", "fn g(n: u8, _: &Record) -> bool { if n < 10 { return false } true }"),
        ("r.age > 9", "spec::f", "mod spec { pub fn f(_: u8, r: &Record) -> bool { r.age >= 10 } }"),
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
        ("matches!(r.a, Some(A))", "|_, r| s::g(r)", "mod s { fn g(r: &Record) -> bool { matches!(r.a, Some(A)) } }"),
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
fn a_callee_that_may_panic_or_change_something_proves_nothing() {
    for (body, oracle, items) in [
        ("g(x)", "|x, _| x < 5", "fn g(x: u8) -> bool { 20 / x > 4 }"),
        ("g(x)", "|_, _| true", "fn g(x: u8) -> bool { assert!(x > 0); true }"),
        ("g(r) && r.on", "|_, r| r.on", "fn g(r: &Record) -> bool { reset!(r); true }"),
        ("let mut n = x; g(&mut n) && n == x", "|_, _| true", "fn g(n: &mut u8) -> bool { *n = 1; true }"),
        ("g(x)", "|_, _| true", "fn g(x: u8) -> bool { !g(x) }"),
        ("g(x)", "|_, _| true", "fn g(x: u8) -> bool { h(x / 2) } fn h(x: u8) -> bool { g(x / 3) }"),
    ] {
        assert!(!is_proved(body, oracle, items), "{items}");
    }
}

#[test]
fn only_so_much_is_read() {
    let chain = |length: usize| {
        let links: String = (1..length).map(|n| format!("fn g{n}(x: u8) -> bool {{ g{}(x) }}\n", n + 1)).collect();
        is_proved("x > 9", "|x, _| g1(x)", &format!("{links}fn g{length}(x: u8) -> bool {{ x > 9 }}"))
    };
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
