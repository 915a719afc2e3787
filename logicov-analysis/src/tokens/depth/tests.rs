//! What counts as a level, and what stands side by side.

use super::{Nesting, check_file, walk};

fn is_refused(source: &str) -> bool {
    walk(source.parse().unwrap(), Nesting::new(0)).is_err()
}

#[test]
fn what_makes_syn_recurse_is_refused_beyond_the_limit_only() {
    for (before, inner, after) in [
        ("(", "1", ")"),
        ("if a {", "1", "}"),
        ("|| ", "1", ""),
        ("move |a: Map<K, V>, b| ", "1", ""),
        ("Box<", "u8", ">"),
        ("Result<u8, ", "u8", ">"),
        ("g::<", "u8", ">"),
        ("fn() -> ", "u8", ""),
        ("if ", "a", " {b} else {c}"),
        ("match ", "a", " {x => x}"),
    ] {
        let nested = |depth: usize| format!("x = {}{inner}{}", before.repeat(depth), after.repeat(depth));
        assert!(!is_refused(&nested(super::MAX_NESTING)), "{before}");
        assert!(is_refused(&nested(2 * super::MAX_NESTING)), "{before}");
    }
}

#[test]
fn brackets_have_the_exact_limit_and_leave_room_for_a_type() {
    let nested = |depth: usize, inner: &str| format!("{}{inner}{}", "(".repeat(depth), ")".repeat(depth));
    assert!(is_refused(&nested(129, "1")) && !is_refused(&nested(128, "1")));
    assert!(walk(nested(130, "1").parse().unwrap(), Nesting::new(2)).is_ok());
    assert!(is_refused(&nested(128, &"Box<".repeat(16))) && !is_refused(&nested(128, &"Box<".repeat(15))));
}

#[test]
fn the_kinds_of_level_add_up() {
    assert!(is_refused(&format!("{}u8{}", "Box<(".repeat(100), ",)>".repeat(100))));
    assert!(is_refused(&format!("{}1{}", "g(|| ".repeat(100), ")".repeat(100))));
}

#[test]
fn what_stands_side_by_side_is_flat() {
    for item in [
        "1 << 3, A << 2, A <= 2, a < b,",
        "A < a &&",
        "A < a ||",
        "A < a.b,",
        "a? || b() |",
        "|x, y| x | y,",
        "|| 1,",
        "| 1 | 2 if A < b => || 1,",
        "if A < b { 1 } else",
        "while a {} match b {}",
        "let x: fn() -> Vec<u8> = |a| A < a;",
        "fn g<T: Into<u8>>() -> Option<u8> { None }",
        "Vec<Vec<u8>>,",
    ] {
        assert!(!is_refused(&format!("{item} ").repeat(500)), "{item}");
    }
}

#[test]
fn a_file_is_refused_for_anything_that_nests_and_never_for_its_length() {
    let is_read = |piece: &str| check_file(format!("{piece} ").repeat(20_000).parse().unwrap()).is_ok();
    for piece in ["&", "a::", "a<b,", "A<{1},", "|a, b|", "#[a] !", "if a {} else"] {
        assert!(!is_read(piece), "{piece}");
    }
    for piece in ["a + b;", "Vec<u8>,", "fn f() {}", "#[doc = \"a\"]", "1 => {}"] {
        assert!(is_read(piece), "{piece}");
    }
}
