//! Which assertions are preconditions.

use crate::{lower, table};

/// `P` for each assertion in `body` that is a precondition, and `c` for each that is a check.
fn kinds(body: &str) -> String {
    let source = format!(
        "fn f(x: u8, mut n: u8, v: &[u8], t: &mut Thing, c: &Counter, o: Option<u8>) -> bool {{ {body} x > 1 }}"
    );
    let kind = |construct: &str| [("assert", 'P'), ("postcondition", 'c')].into_iter().find(|own| own.0 == construct);
    lower("pc", &source).model.decisions.iter().filter_map(|own| Some(kind(own.construct.word())?.1)).collect()
}

#[test]
fn a_precondition_reads_only_what_the_caller_has_given() {
    table(
        kinds,
        &[
            ("assert!(x < LIMIT && valid(x, v)); assert!(v.iter().all(|e| *e > x)); assert!(t.size > n);", "PPP"),
            ("let l = v.len(); let s = &t.part.size; let Thing { size, .. } = t; assert!(l + *s > *size);", "P"),
            ("let r = x + 1; assert!(r > 1); assert!(x > 1); assert!(matches!(x, 1 if r > 1));", "cPc"),
            ("let r = g(); assert!(v.iter().all(|r| *r > 0)); assert!(matches!(o, Some(r) if r > 1));", "PP"),
            ("{ let x = x / 2; assert!(x > 1); } assert!(x > 1);", "cP"),
            ("let mut l = v.len(); assert!(l > 1); let r = g(); assert!(own!(r => 1));", "cc"),
            ("if let Some(e) = o { assert!(e > 1); } match g() { Some(e) => assert!(e > 1), _ => {} }", "Pc"),
            ("for e in v { assert!(*e > 1); assert!(x > 1); } v.iter().for_each(|x| assert!(*x > 1));", "cPc"),
            ("if x > 9 { assert!(DONE); } if g(x) + 1 > n { let r = g(); if r { assert!(DONE); } }", "Pc"),
        ],
    );
}

#[test]
fn a_parameter_that_may_have_changed_is_not_given() {
    table(
        kinds,
        &[
            ("assert!(n > 1); let old = n; n -= 1; assert!(n > 1); assert!(old > 1);", "PcP"),
            ("t.size = 1; assert!(t.size > 0); (n, _) = (1, 2); assert!(n > 0);", "cc"),
            ("t.grow(); assert!(t.size > 0); g(&mut n); assert!(n > 0);", "cc"),
            ("g(t); assert!(t.size > 0);", "c"),
            ("let Thing { size, .. } = t; *size += 1; assert!(t.size > 0);", "c"),
            ("g(&*t, t.size, n.pow(2), t.is_big(), t.list.len()); println!(\"{}\", t.size); assert!(t.size > n);", "P"),
            ("assert!(t.set.insert(x));", "c"),
            ("own!(t); write!(n, \"\"); assert!(t.size > 0); assert!(n > 0);", "cc"),
            ("if x > 1 { n = 0; } else { assert!(n > 1); } assert!(n > 1);", "Pc"),
            ("if x > 1 { n = 0; return true; } assert!(n > 1);", "P"),
            ("while g() { while g() { assert!(n > 1); } n -= 1; }", "c"),
            ("let mut dec = || n -= 1; dec(); assert!(n > 1);", "c"),
            ("assert!(c.n.get() > 1); c.n.set(1); assert!(c.n.get() > 1);", "Pc"),
            ("c.bump(); assert!(c.limit > 1); assert!(c.n.get() > 1);", "Pc"),
        ],
    );
}
