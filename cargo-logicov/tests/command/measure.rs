//! `cargo logicov measure`, from end to end.

use serde_json::{Value, json};

use crate::json::{each, function, requirements};
use crate::package::{Package, manifest};

fn outcomes(report: &Value, name: &str) -> Vec<String> {
    each(requirements(report, name), "outcome").iter().map(|own| own.as_str().unwrap().to_owned()).collect()
}

#[test]
fn every_kind_of_decision_is_recorded_and_does_what_it_did() {
    let library = include_str!("fixtures/constructs.rs");
    for (name, text) in
        [("constructs", library.to_owned()), ("windows", format!("\u{feff}{}", library.replace('\n', "\r\n")))]
    {
        let package = Package::plain(name, &text, "");
        let ran = package.run("measure --fail-under 100 --json report.json", 0).says("that this build lacks");
        let (report, wanted) =
            (package.json("report.json"), ["clamp", "between!", "$name", "a closure in LAZY", "inner"]);
        assert!(wanted.iter().all(|name| function(&report, name)["level"]["met"] != 0), "{}", ran.stdout);
        assert!(!ran.stdout.contains("absent") && package.read("src/lib.rs") == text);
    }
}

#[test]
fn unit_tests_integration_tests_and_doctests_all_count() {
    let package = Package::plain("measured", include_str!("fixtures/measured.rs"), "[features]\nbroken = []\n");
    package.write("tests/outside.rs", "#[test]\nfn minors() { assert!(!measured::admits(17, true)); }");
    package
        .run("measure --json report.json --fail-under 50", 5)
        .prints("Your tests reach 42.8% (3 of 7 met, 4 missing; 0 infeasible, 0 waived) in 3 functions")
        .prints("call with  self = Valve { open: true, limit: Some(7), .. }");
    let report = package.json("report.json");
    assert_eq!(report["command"], "measure");
    assert_eq!(each(&requirements(&report, "admits")[0]["tests"], "met_by"), ["adults", "minors"]);

    for (selection, expected) in
        [("--lib", ["missing"; 2]), ("--tests", ["met", "missing"]), ("--lib --doc", ["missing", "met"])]
    {
        package.run(&format!("measure --json part.json {selection}"), 0);
        assert_eq!(outcomes(&package.json("part.json"), "admits"), expected, "{selection}");
    }
    package.run("measure --lib -- --include-ignored --skip adults", 0).prints("3 of 3 met");

    // The arguments given for the missing rows must really supply them.
    assert_eq!(outcomes(&report, "is_leap"), ["met", "missing", "missing"]);
    let tests = each(requirements(&report, "is_leap"), "tests").into_iter().flat_map(|tests| tests.as_array().unwrap());
    let years = tests.filter_map(|test| test["arguments"][0]["value"].as_str());
    let calls: String = years.map(|year| format!("measured::is_leap({year});")).collect();
    package.write("tests/more.rs", &format!("#[test]\nfn proposed() {{ {calls} }}"));
    package.run("measure --json report.json --features broken", 4).says("your own tests fail").says("`calm`, `wrong`");
    let report = package.json("report.json");
    assert_eq!([&function(&report, "is_leap")["level"]["percent"], &report["passed"]], [&json!(100.0), &json!(false)]);
}

#[test]
fn a_workspace_is_measured_with_its_binaries_and_after_it_has_moved() {
    let rule = "#![no_std]\n#[path = \"../../shared.rs\"]\nmod shared;\npub use shared::*;\n\
                pub const NOTE: &str = include_str!(\"../../note.txt\");";
    let more = "members = [\"old\", \"derive\"]\n[dependencies]\nold.path = \"old\"\nderive.path = \"derive\"\n";
    let mut package = Package::plain("spread", "derive::nothing!();", more);
    package.write("old/Cargo.toml", "[package]\nname = \"old\"\nedition = \"2015\"\n");
    package.write("old/src/lib.rs", rule);
    package.write("shared.rs", "pub const fn is_even(async: usize) -> bool { async % 2 == 0 }");
    package.write("note.txt", "");
    package.write("derive/Cargo.toml", "[package]\nname = \"derive\"\nedition = \"2021\"\n[lib]\nproc-macro = true\n");
    let derive = "#[proc_macro] pub fn nothing(all: proc_macro::TokenStream) -> proc_macro::TokenStream { if all.is_empty() { all } else { all } }";
    package.write("derive/src/lib.rs", derive);
    package.write("src/main.rs", "fn main() { if old::is_even(std::env::args().count()) { std::process::abort() } }");
    let start = "let run = |all: &[&str]| std::process::Command::new(env!(\"CARGO_BIN_EXE_spread\")).args(all).env_clear().status();";
    package.write(
        "tests/start.rs",
        &format!(
            "#[test] fn both() {{ {start} assert!(run(&[]).unwrap().success() && !run(&[\"x\"]).unwrap().success()); }}"
        ),
    );
    for _ in 0..2 {
        package.run("measure --workspace --tests --json report.json", 0);
        let report = package.json("report.json");
        assert_eq!([outcomes(&report, "is_even"), outcomes(&report, "main")], [["met"]; 2]);
        // A macro that runs during the build is not run by a test.
        assert!(outcomes(&report, "nothing").iter().all(|own| own == "missing"));
        let moved = package.root.with_file_name("spread-moved");
        _ = std::fs::remove_dir_all(&moved);
        if std::fs::rename(&package.root, &moved).is_ok() {
            package.root = moved;
        }
    }
}

#[test]
fn what_cannot_be_instrumented_costs_only_itself() {
    let library = r#"macro_rules! all { ($($part:expr),*) => { $($part)&&* } }
        macro_rules! quoted { ($test:expr) => { (stringify!($test), $test) } }
        pub fn spelt(a: u8) -> (&'static str, bool) { quoted!(a > 1) }
        pub fn changed(all: &mut [&mut Option<u8>], at: fn() -> usize) { if let Some(n @ (1 | 2)) = all[at()] { *n = 0 } }
        pub fn fine(a: bool) -> bool { all!(a, true) && a }
        #[test] fn runs() { assert_eq!(spelt(2), ("a > 1", true)); changed(&mut [&mut None], || 0); fine(true); fine(false); }"#;
    let package = Package::plain("partly", library, "");
    package
        .run("measure --json report.json", 0)
        .prints("a repetition in it is joined by `&&` or `||`")
        .prints("a macro uses the text of this argument")
        .prints("its instrumented copy does not compile: cannot borrow");
    let report = package.json("report.json");
    assert_eq!([outcomes(&report, "changed"), outcomes(&report, "fine")], [["not_seen"; 2], ["met", "missing"]]);

    package.write("src/lib.rs", "pub fn wrong(a: bool) -> bool { a && 1 }");
    package.run("measure", 3).says("pub fn wrong(a: bool) -> bool { a && 1 }");
    package.write("src/lib.rs", "pub fn straight() {}");
    package.run("measure", 1).says("no decision outside their tests");
}

#[test]
fn only_what_the_compiler_confirms_is_infeasible() {
    let library = "pub struct Tank { pub level: u8 }\nconst FULL: u8 = 200;\n\
        impl Tank { pub fn spills(&self) -> bool { self.level > FULL && self.level > 5 } }\n\
        pub mod odd { use super::*; macro_rules! hide { () => { const FULL: u8 = 1; } } hide!();\n\
        pub fn spills(level: u8) -> bool { level > FULL && level > 5 } }";
    let package = Package::plain("proved", library, "");
    package.run("measure --json report.json", 0).prints("`self.level > 5` is always true where it is evaluated");
    let report = package.json("report.json");
    assert_eq!(
        [outcomes(&report, "Tank::spills"), outcomes(&report, "spills")],
        [["missing", "infeasible"], ["missing"; 2]]
    );
    assert!(!function(&report, "spills").to_string().contains("\"value\""), "its arguments rest on a wrong limit");
}

#[test]
fn a_comment_waives_a_gap_that_it_names() {
    let library = r#"pub fn a(x: bool, y: bool) -> bool {
            x && y // logicov: waive(clause = "y", reason = "the hardware sets it")
        }
        pub fn b(x: bool, y: bool) -> bool {
            // logicov: waive(reason = "it only logs")
            x
                || y
        }
        pub const TEXT: &str = "// logicov: waive()";
        #[test] fn runs() { a(true, true); a(false, true); }"#;
    let package = Package::plain("waived", library, "");
    package
        .run("measure --fail-under 100", 0)
        .prints("1 of 1 met; 0 infeasible, 3 waived")
        .prints("the hardware sets it");
    for other in ["test = \"mcdc::y_true\"", "test = \"y_false\""] {
        package.write("src/lib.rs", &library.replace("clause = \"y\"", other));
        package.run("measure --fail-under 100", 0).prints("3 waived");
    }
    for (from, to, message) in [
        ("clause = \"y\"", "clause = \"z\"", "lib.rs:2: this waiver names nothing: line 2 has no `z`"),
        ("pub const TEXT", "// logicov: waive(reason = \"x\")\npub const TEXT", "line 10 has no decision"),
        ("reason = \"it only logs\"", "", "lib.rs:5: this waiver cannot be read: it has no `reason`"),
    ] {
        package.write("src/lib.rs", &library.replace(from, to));
        package.run("measure", 1).says(message);
    }
}

#[test]
fn annotations_choose_the_scope_and_add_their_tests() {
    let library = "#[cfg_attr(test, logicov::logic_cover(racc, oracle = |a, b| a & b))]\n\
                   pub fn both(a: bool, b: bool) -> bool { assert!(a || !a); a && b }\n\
                   pub fn bare(a: bool) -> bool { std::fs::write(\"harm\", \"\").is_ok() && a }";
    let package = Package::plain("scoped", library, "");
    package.write(
        "Cargo.toml",
        &(manifest("scoped", "dev-dependencies") + "[profile.dev]\ndebug = false\nincremental = false\n[workspace]"),
    );
    package.write(
        "tests/outside.rs",
        "#[test]\nfn calls() { assert!(scoped::both(true, true) && !scoped::both(false, true)); }",
    );
    package.run("measure", 0).prints("in 2 functions").prints("`a` is true and decides the result");
    package.run("measure --annotated", 0).prints("50.0% (1 of 2 met, 1 missing; 0 infeasible, 0 waived) in 1 function");
    package
        .run("measure --annotated --generated --verbose --fail-under 100", 0)
        .prints("met by     logicov_both::racc::b_false");
    assert!(!package.root.join("harm").exists());
}
