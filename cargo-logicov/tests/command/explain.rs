//! `cargo logicov explain`.

use crate::scratch::Scratch;

const ASSUMED: &str = "[with the assumed types]";

const SOURCE: &str = "struct Limits;

#[logic_cover]
impl Limits {
    #[logic_cover(racc, types(T = u8), assume = |x, _| x < 100)]
    #[logic_cover(mcdc, waive(clause = \"b\", reason = \"unused\"))]
    fn allows<T>(x: T, b: bool) -> bool {
        x < 200 && b
    }
}

fn grade<T>(x: Option<T>, n: u8) -> u8 {
    fn inner(a: bool) -> bool { !a }
    match x {
        Some(_) if n > 3 => 1,
        _ => 0,
    }
}";

fn explain(arguments: &[&str]) -> String {
    Scratch::with(&[("lib.rs", SOURCE)]).run(&[&["explain"], arguments].concat(), 0).stdout
}

/// Asserts that each of `lines` is a line of `text`, however its columns are aligned.
#[track_caller]
fn assert_has(text: &str, lines: &[&str]) {
    let all: Vec<String> = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    lines.iter().for_each(|line| assert!(all.iter().any(|own| own == line), "lacks {line:?}:\n{text}"));
}

#[test]
fn repeated_clauses_get_a_simplified_condition_and_redundant_ones_are_named() {
    let why = "b `b` is redundant: `a && b || a && !b || c` has the same value whether it is true or false";
    let lines = ["a determines when !c", "b never determines", "c determines when !a", "Redundant clauses", why];
    assert_has(&explain(&["a && b || a && !b || c"]), &lines);
}

#[test]
fn a_connective_that_does_not_short_circuit_is_shown_as_written() {
    assert_has(&explain(&["a & (b | (x > 3)) || c"]), &["Clauses: (c1 & (c2 | c3)) || c4"]);
}

#[test]
fn the_criterion_chooses_the_rows() {
    assert_has(&explain(&["a && b", "--criterion", "coc"]), &["Rows for coc: 4 rows, minimum"]);
    assert_has(&explain(&["a && b", "-c", "mcdc"]), &["1 T T T", "2 T F F", "3 F - F", "a rows 1 and 3"]);
    let boundary = "`x < 200` is just below its boundary and decides the result: x = 199";
    assert_has(&explain(&["|x: u8| x < 200", "-c", "boundary"]), &[boundary]);
}

#[test]
fn minimum_is_said_only_with_a_proof() {
    // A value that may be missing could serve as both, so there is no lower bound of n + 1.
    assert_has(
        &explain(&["|n: u8, d: u8| d != 0 && n / d > 3", "-c", "racc"]),
        &["Rows for racc: 3 rows, minimal", "c1 rows 1 and 3"],
    );
    let wide = (0..40).map(|number| format!("v{number}")).collect::<Vec<_>>().join(" || ");
    let lines = ["Rows for racc: 41 rows, minimum", "The truth table is left out: there are more than 5 clauses."];
    assert_has(&explain(&[&wide, "-c", "racc"]), &lines);
}

#[test]
fn a_proof_that_rests_on_an_assumed_type_says_so() {
    let why = "c1 `x < y` is redundant: `x < y || x >= y` has the same value whether it is true or false";
    assert_has(&explain(&["x < y || x >= y"]), &[&format!("{why} {ASSUMED}")]);
    assert_has(&explain(&["|x: u8, y: u8| x < y || x >= y"]), &[why]);
    assert!(!explain(&["|x: f64, y: f64| x < y || x >= y"]).contains("edundant"));
    let any_type = "c2 `x > 1` is redundant: `a || a && x > 1` has the same value whether it is true or false";
    assert_has(&explain(&["a || a && x > 1"]), &[any_type]);
}

#[test]
fn types_follow_from_use() {
    for (expression, types) in [
        ("v.is_empty() || f(y)", "v: &[_]"),
        ("i < v.len() && v[i] == b'a'", "i: usize, v: &[u8]"),
        ("x > 0.5 && c == 'a' && s != \"\"", "x: f64, c: char, s: &str"),
        ("n > 3_000_000_000 && a == b && a", "n: i64"),
        ("matches!(k, 1 | 2 if on) && o.is_some()", "k: i32, o: Option<i32>"),
        ("|x: u8| x + y > 3 && self.items.iter().any(|z| z.ok)", "y: u8"),
    ] {
        let text = explain(&[expression]);
        assert!(text.starts_with(&format!("Assumed types: |{types}|.")), "{text}");
    }
}

#[test]
fn any_line_of_a_function_names_it_and_its_attribute_is_honoured() {
    let text = explain(&["lib.rs:8", "-c", "racc"]);
    let lines = [
        "Limits::allows lib.rs:7",
        "From its attribute: `types(T = u8)`, `assume = |x, _| x < 100`.",
        "c1 `x < 200` is always true under the preconditions",
    ];
    assert_has(&text, &lines);
    ["lib.rs:5", "lib.rs:9", "lib.rs:8:13"].iter().for_each(|place| assert_eq!(explain(&[place, "-c", "racc"]), text));
    assert_has(&explain(&["lib.rs:8"]), &["From its attribute: `types(T = u8)`.", "c1 rows 1 and 2", "c2 waived"]);
    assert_has(&explain(&["lib.rs:13"]), &["inner lib.rs:13", "Decision, line 13: !a"]);
    let generic = "Nothing is assumed of `T`. With `types(..)`, more may be proved.";
    assert_has(&explain(&["lib.rs:16"]), &[generic, "Decision, line 15: n > 3", "Other requirements of mcdc"]);
}

#[test]
fn bad_input_gets_a_clear_error() {
    let scratch = Scratch::with(&[("lib.rs", SOURCE), ("bad.rs", "\nfn f() -> {}")]);
    let (deep, wide) = (format!("{}a{}", "(".repeat(200), ")".repeat(200)), "a||b||c||d||e||f||g||h||i||j||k||l||m");
    for (subject, message) in [
        ("a and b", "unexpected token, at `and`"),
        ("a &&", "unexpected end of input"),
        ("(a", "unmatched"),
        ("x + 1", "`x + 1` is no `bool`"),
        ("x = 1", "write `==`"),
        ("x && x > 2", "`x > 2` compares a `bool` with something else"),
        ("true", "has no clause"),
        (&deep, "more than 128 deep"),
        ("lib.rs", "name a line too"),
        ("lib.rs:1", "line 1 of lib.rs is in no function; the nearest is `Limits::allows`, on line 7"),
        ("missing.rs:3", "missing.rs: "),
        ("bad.rs:2", "bad.rs:2: the file does not parse"),
    ] {
        scratch.run(&["explain", subject], 1).says(message);
    }
    scratch.run(&["explain", wide, "-c", "coc"], 1).says("more than 4,096 tests");
    scratch.run(&["explain", "a", "-c", "rac"], 2).says("did you mean `racc`?");
}
