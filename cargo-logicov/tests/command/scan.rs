//! `cargo logicov scan`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::scratch::Scratch;

const BOTH: &str = "fn both(a: bool, b: bool) -> bool { a && b }";

pub fn scan(scratch: &Scratch, arguments: &[&str]) -> Value {
    serde_json::from_str(&scratch.run(&[&["scan", "--json"], arguments].concat(), 0).stdout).unwrap()
}

/// The predicates of one file.
pub fn predicates(source: &str) -> Value {
    scan(&Scratch::with(&[("lib.rs", source)]), &["lib.rs"])["predicates"].take()
}

pub fn column(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|entry| entry[field].clone()).collect()
}

#[test]
fn the_json_has_the_documented_fields() {
    let source =
        "struct Gate(u8);\nimpl Gate {\n    fn opens(&self, x: u8) -> bool {\n        x > 9 && x > 2\n    }\n}";
    let expected = json!({
        "version": 1, "files": 1, "functions": 1, "skipped": [],
        "predicates": [{
            "file": "lib.rs", "line": 3, "function": "Gate::opens", "clauses": 2, "arms": 0, "complexity": 1,
            "annotated": false, "annotations": [],
            "decisions": [{ "line": 4, "text": "x > 9 && x > 2", "clauses": ["x > 9", "x > 2"] }],
            "redundant": [{
                "line": 4, "clause": "x > 2", "occurrence": false,
                "reason": "`x > 2` cannot be false while `x > 9` is true, so it never decides the result",
            }],
            "unsupported": null, "caution": null,
            "attribute": "#[cfg_attr(test, logicov::logic_cover(mcdc, infeasible = \"skip\"))]",
            "impl_attribute": { "line": 2, "attribute": "#[cfg_attr(test, logicov::logic_cover)]" },
            "derives": [{ "type": "Gate", "file": "lib.rs", "line": 1, "attribute": "#[cfg_attr(test, derive(logicov::Input))]" }],
            "notes": [],
        }],
    });
    assert_eq!(scan(&Scratch::with(&[("lib.rs", source)]), &["."]), expected);
}

#[test]
fn the_most_complex_come_first() {
    let source = "
        fn one(a: u8) -> bool { a > 1 }
        fn flat(a: bool, b: bool) -> bool { a && b }
        fn arms(a: Option<u8>) -> bool { match a { Some(_) => true, None => false } }
        fn steps(a: bool, b: bool) -> u8 { if a { 1 } else if b { 2 } else { 3 } }
        mod inner { fn wide(a: bool, b: bool, c: bool) -> bool { a || b || c } }
        #[cfg(test)] mod tests { fn helper(a: bool, b: bool) -> bool { a || b } }";
    let found = predicates(source);
    assert_eq!(column(&found, "function"), json!(["wide", "steps", "flat", "arms"]));
    assert_eq!(column(&found, "clauses"), json!([3, 2, 2, 0]));
    assert_eq!(column(&found, "complexity"), json!([1, 3, 1, 2]));
    let scratch = Scratch::with(&[("lib.rs", source)]);
    assert_eq!(column(&scan(&scratch, &[".", "--min-clauses=3"])["predicates"], "function"), json!(["wide"]));
}

#[test]
fn every_path_of_a_function_that_returns_nothing_counts() {
    for (body, complexity) in [
        ("if a && b { act(); }", 2),
        ("if a { act() } else if b { act() }", 3),
        ("while a { if b { act() } }", 3),
        ("if a && b { return; } panic!();", 1),
        ("if a { return; } if b { return; } loop {}", 2),
        ("loop { if a && b { return; } }", 2),
    ] {
        let found = predicates(&format!("fn f(a: bool, b: bool) {{ {body} }}"));
        assert_eq!(found[0]["complexity"], complexity, "{body}");
    }
}

#[test]
fn code_that_exists_only_for_tests_is_left_out() {
    let source = format!(
        "#[cfg(all(unix, test))] mod a {{ {BOTH} }}\n#[cfg(any(unix, test))] mod b {{ {BOTH} }}\n#[cfg(not(test))] {BOTH}"
    );
    assert_eq!(column(&predicates(&source), "line"), json!([2, 3]));
}

#[test]
fn every_spelling_of_the_attribute_is_seen() {
    let found = predicates(
        "#[logic_cover(racc)] fn plain(a: bool) -> bool { a }
        #[cfg_attr(test, inline, logicov::logic_cover(mcdc, boundary))] #[logic_cover(pc)] fn stacked(a: bool) -> bool { a }
        #[logic_cover] impl A { #[cfg_attr(test, logic_cover(cc))] fn method(a: bool) -> bool { a } }
        impl B { #[logic_cover(rac)] fn stray(a: bool) -> bool { a } }",
    );
    let annotation = |criteria: &[&str], cfg: Option<&str>| json!({ "criteria": criteria, "cfg": cfg, "error": null });
    let expected = json!([
        [annotation(&["racc"], None)],
        [annotation(&["mcdc", "boundary"], Some("test")), annotation(&["pc"], None)],
        [annotation(&["cc"], Some("test"))],
        [{ "criteria": [], "cfg": null, "error": "unknown criterion `rac`; did you mean `racc`?" }],
    ]);
    assert_eq!(column(&found, "annotations"), expected);
    assert_eq!(column(&found, "attribute"), json!([null, null, null, null]));
    assert_eq!(column(&column(&found, "impl_attribute"), "line"), json!([null, null, null, 4]));
}

#[test]
fn only_what_is_proved_is_called_redundant() {
    let found = predicates(
        "fn absorbed(a: bool, b: bool) -> bool { a || a && b }
        fn repeated(a: bool, b: bool) -> bool { a || !a && b }
        fn unsigned(n: u32) -> bool { n >= 0 }
        fn guard(n: u32, d: u32) -> bool { d != 0 && n / d > 3 }
        fn float(x: f64, y: f64) -> bool { x < y || x >= y }
        fn generic<T: PartialOrd>(x: T, y: T) -> bool { x < y || x >= y }
        fn stateful(b: bool) -> bool { coin() || coin() && b }
        #[logic_cover(racc, assume = |a, _| a)] fn assumed(a: bool, b: bool) -> bool { a && b }",
    );
    let claims = found.as_array().unwrap().iter().flat_map(|entry| {
        let own = entry["redundant"].as_array().unwrap().iter();
        own.map(|claim| json!([entry["function"], claim["clause"], claim["occurrence"]]))
    });
    let expected = json!([
        ["absorbed", "b", false],
        ["absorbed", "a", true],
        ["repeated", "a", true],
        ["unsigned", "n >= 0", false]
    ]);
    assert_eq!(claims.collect::<Value>(), expected);
}

#[test]
fn a_clause_in_a_let_is_redundant_only_for_one_use() {
    let found =
        predicates("fn f(x: u8) -> u8 { let big = x > 2;\nif x > 9 && big { 1 } else if big { 2 } else { 3 } }");
    let reason = "`x > 2` cannot be false while `x > 9` is true, so it never decides the result \
        [as `x > 9 && big` on line 2 uses its `let`]";
    assert_eq!(column(&found[0]["redundant"], "reason"), json!([reason]));
}

#[test]
fn skip_is_proposed_only_where_mcdc_cannot_be_met() {
    // In `g`, the second `x == 0` is true wherever it is evaluated.
    let found = predicates(
        "fn f(x: u8) -> bool { x % 6 != 0 && (x % 2 == 0 || x % 3 == 0) }
        fn g(x: u8, a: bool) -> bool { x != 0 || x == 0 && a }",
    );
    let attribute = |options| format!("#[cfg_attr(test, logicov::logic_cover({options}))]");
    assert_eq!(column(&found, "attribute"), json!([attribute("mcdc"), attribute("mcdc, infeasible = \"skip\"")]));
}

#[test]
fn what_is_proposed_is_what_compiles_in_this_crate() {
    let pasted = include_str!("pasted.rs");
    let bare: Vec<&str> = pasted.lines().filter(|line| !line.trim_start().starts_with("#[cfg_attr")).collect();
    let mut proposed = Vec::new();
    for predicate in predicates(&bare.join("\n")).as_array().unwrap() {
        assert_eq!(predicate["notes"], json!([]));
        let all = [predicate, &predicate["impl_attribute"]].into_iter().chain(predicate["derives"].as_array().unwrap());
        proposed.extend(all.filter_map(|it| Some((it["line"].as_u64()?, it["attribute"].as_str()?.to_owned()))));
    }
    let lines = bare.iter().zip(1..).flat_map(|(line, number)| {
        proposed.iter().filter(move |(own, _)| *own == number).map(|(_, text)| text.as_str()).chain([line.trim()])
    });
    assert_eq!(lines.collect::<Vec<_>>(), pasted.lines().map(str::trim).collect::<Vec<_>>());
}

#[test]
fn types_are_followed_across_files_and_the_rest_is_noted() {
    let scratch = Scratch::with(&[
        (
            "lib.rs",
            "mod a; mod b; use b::Rule as Own; trait Shape {} impl<T: Copy> Shape for T {} fn f<T: Shape>(r: Own, t: T, x: bool) -> bool { r.on && x }",
        ),
        ("a.rs", "struct Rule; #[derive(logicov::Input)] struct Ready(Rule);"),
        ("b.rs", "struct Rule { on: bool, ready: crate::a::Ready, pattern: regex::Regex }"),
    ]);
    let found = &scan(&scratch, &["."])["predicates"][0];
    assert_eq!(column(&found["derives"], "file"), json!(["b.rs"]));
    let notes = [
        "`T = i32` is a guess: the type has to implement `Shape`",
        "`Rule` holds `regex::Regex`, which has no `Input` in sight: give the field `#[cfg_attr(test, input(from = ..))]`, or add `inputs(r = ..)`",
    ];
    assert_eq!(found["notes"], json!(notes));
}

#[test]
fn a_standard_type_is_known_by_its_path() {
    let found = predicates(
        "use std::{collections::hash_map::HashMap, num::ParseIntError, str, sync::atomic, time::*};
        fn f(a: atomic::Ordering, b: core::cmp::Ordering, c: HashMap<&str, Duration>) -> Result<u8, ParseIntError> {
            if p(a) && q(b, c) { Ok(0) } else { g() }
        }",
    );
    let note = "`atomic::Ordering` has no `Input` in sight: add `inputs(a = ..)`, or the derive if the type is yours";
    assert_eq!(column(&found, "notes"), json!([[note]]));
}

#[test]
fn only_a_trait_object_that_may_lack_debug_is_noted() {
    let found =
        predicates("fn f(a: bool, b: bool) -> Result<Box<dyn Shape>, Box<dyn std::error::Error + Send>> { g(a && b) }");
    assert_eq!(column(&found, "notes"), json!([["the result holds `dyn Shape`, which needs `Debug`"]]));
}

#[test]
fn what_cannot_be_annotated_says_why() {
    let found = predicates(
        "fn hides(a: bool, b: bool) -> impl Copy { a && b }
        fn acts(a: bool, b: bool) { fn inner(a: bool, b: bool) -> bool { a && b } if a && b { act() } }",
    );
    let expected = [("acts", "returns nothing"), ("hides", "`impl Trait`"), ("inner", "inside a body")];
    assert_eq!(column(&found, "function"), json!(expected.map(|(name, _)| name)));
    for (predicate, (_, why)) in found.as_array().unwrap().iter().zip(expected) {
        assert!(
            predicate["unsupported"].as_str().unwrap().contains(why) && predicate["attribute"].is_null(),
            "{predicate}"
        );
    }
}

#[test]
fn bad_files_are_reported_and_passed_over() {
    let nested = |depth| format!("fn f(a: bool) -> bool {{ {}a{} }}\n", "(".repeat(depth), ")".repeat(depth));
    let scratch = Scratch::with(&[
        ("a.rs", "\nfn broken( {"),
        ("b.rs", "\n\nfn f() -> { }"),
        ("d.rs", &nested(20_000)),
        ("e.rs", &format!("type T = {}u8;", "& ".repeat(20_000))),
        ("f.rs", &(nested(1_000) + BOTH)),
        // As deep as is let through, of the syntax that takes the most stack.
        ("g.rs", &format!("type T = {}u8;", "& ".repeat(5_400))),
        ("h.rs", &format!("\u{feff}#!/usr/bin/env run\r\n{BOTH}")),
    ]);
    scratch.write("c.rs", b"//\n// \xff");
    let output = scratch.run(&["scan", ".", "--json"], 0);
    let found: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!(column(&found["predicates"], "file"), json!(["f.rs", "h.rs"]));
    let warnings = [
        "a.rs:2: a bracket",
        "b.rs:3: the file does not parse",
        "c.rs:2: the file is not UTF-8",
        "d.rs:1: the code is nested",
        "e.rs:1: the code is nested",
        "`f` in f.rs:1: nesting is more than 128 deep",
    ];
    assert_eq!(found["skipped"].as_array().unwrap().len(), warnings.len(), "{}", output.stderr);
    for (line, warning) in output.stderr.lines().zip(warnings) {
        assert!(line.starts_with(&format!("warning: passed over {warning}")), "{line}");
    }
    scratch.run(&["scan", "a.rs"], 1).says("found no Rust file that can be read");
    scratch.run(&["scan", "missing"], 1).says("cannot read missing");
}

#[test]
fn packages_are_chosen_as_cargo_chooses_them() {
    let manifest = |name: &str| format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
    let scratch = Scratch::with(&[
        ("Cargo.toml", &(manifest("outer") + "[workspace]\nmembers = [\"inner\"]")),
        ("inner/Cargo.toml", &manifest("inner")),
        (".gitignore", "generated.rs"),
    ]);
    for file in ["src/lib.rs", "src/target/mod.rs", "src/generated.rs", "target/debug/out.rs", "inner/src/lib.rs"] {
        scratch.write(file, BOTH);
    }
    let files = |arguments: &[&str]| column(&scan(&scratch, arguments)["predicates"], "file");
    let all = ["inner/src/lib.rs", "src/lib.rs", "src/target/mod.rs"];
    assert_eq!(files(&[]), json!(all[1..]));
    assert_eq!(files(&["--workspace"]), json!(all));
    assert_eq!(files(&["."]), json!(all));
    assert_eq!(files(&["-p", "inner"]), json!(all[..1]));
    assert_eq!(files(&["--manifest-path", "inner/Cargo.toml"]), json!(all[..1]));
    scratch.run(&["scan", "-p", "other"], 1).says("no package `other`");
    scratch.run(&["scan", "src", "--workspace"], 2).says("cannot be used with");
    Scratch::with(&[]).run(&["scan"], 1).says("needs no package");
}

#[test]
fn progress_stays_off_standard_output_and_a_closed_pipe_is_no_error() {
    let scratch = Scratch::with(&[]);
    (0..50).for_each(|number| scratch.write(&format!("f{number}.rs"), BOTH));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = scratch.command(&["scan", "."]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert_eq!((output.status.code(), str::from_utf8(&output.stderr).unwrap().trim()), (Some(0), "Scanning 50 files"));
}
