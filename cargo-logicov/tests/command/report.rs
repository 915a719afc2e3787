//! `cargo logicov report`, from end to end.

use serde_json::{Value, json};

use crate::json::{each, function, requirements};
use crate::package::{Package, manifest};
use crate::ran::Ran;

const CORRECT: &str = "\
#[cfg_attr(test, logicov::logic_cover(racc, oracle = |a, b| b && a))]
pub fn both(a: bool, b: bool) -> bool { a && b }
";

/// The source text that each condition of the function's first decision is marked on.
fn marked(function: &Value) -> Vec<&str> {
    let text = function["source"]["text"].as_str().unwrap();
    let bytes = |span: &Value| span["start"].as_u64().unwrap() as usize..span["end"].as_u64().unwrap() as usize;
    each(&function["decisions"][0]["conditions"], "span").into_iter().map(|span| &text[bytes(span)]).collect()
}

#[test]
fn state_that_is_left_out_is_shown() {
    let source = "
        #[cfg_attr(test, logicov::logic_cover(racc, effects = false, oracle = |_, on| on))]
        pub fn all(count: &mut u8, on: bool) -> bool { *count = 1; on }
        #[cfg_attr(test, logicov::logic_cover(racc, ignore(pair.1), oracle = |_, on| on))]
        pub fn one(pair: &mut (u8, u8), on: bool) -> bool { pair.1 = 1; on }";
    let package = Package::new("unchecked", "dependencies", source, "");
    package
        .run("report --json out.json", 0)
        .prints("what it leaves in its arguments is not checked: `effects = false`")
        .prints("what it leaves in `pair.1` is not checked");
    let report = package.json("out.json");
    assert_eq!(each(&report["functions"], "effects"), [false, true]);
    assert_eq!(each(&report["functions"], "ignored"), [&json!([]), &json!(["pair.1"])]);
}

#[test]
fn every_passing_outcome_is_reported() {
    let package = Package::new("outcomes", "dependencies", include_str!("fixtures/outcomes.rs"), "");
    package
        .run("report --json out/first.json --html out/first.html --fail-under 96.5", 0)
        .prints("50.0%  1 of 2 met, 1 relaxed; 0 infeasible, 0 waived")
        .prints("Coverage level 96.5% (28 of 29 met, 1 relaxed; 5 infeasible, 1 waived) in 7 functions");
    let report = package.json("out/first.json");
    assert_eq!([&report["format"], &report["command"], &report["passed"]], [&json!(1), &json!("report"), &json!(true)]);

    let leap = function(&report, "is_leap");
    assert_eq!(each(&leap["criteria"], "name"), ["racc", "boundary", "mcdc", "racc_2"]);
    assert_eq!(each(&leap["agrees"], "name"), ["logicov_is_leap::agrees", "logicov_is_leap::agrees_2::agrees"]);
    assert_eq!(each(&leap["decisions"], "formula"), ["c1 && (c2 || c3)"]);
    assert_eq!(each(&leap["decisions"][0]["conditions"], "outcome"), ["met"; 3], "infeasible boundaries aside");
    assert_eq!(marked(leap), ["year % 4 == 0", "year % 100 != 0", "year % 400 == 0"]);
    let pair = &leap["criteria"][2]["requirements"][0];
    assert_eq!(pair["pair"], "unique_cause");
    assert_eq!(
        pair["tests"][1]["row"],
        json!({"values": ["false", "skipped", "skipped"], "major": ["c1"], "outcome": false})
    );
    assert!(each(requirements(&report, "choose"), "pair").contains(&&json!("masking")));

    let guarded = &requirements(&report, "exceeds")[0]["tests"][1];
    assert_eq!(guarded["name"], "nested::logicov_exceeds::racc::d_ne_0_false");
    assert_eq!(guarded["partner"], "nested::logicov_exceeds::racc::d_ne_0_true");
    assert_eq!(guarded["arguments"][1], json!({"name": "d", "value": "0"}));
    assert_eq!(guarded["row"]["values"], json!(["false", "not_forced"]));

    let excused = requirements(&report, "excused");
    assert_eq!(each(excused, "outcome"), ["met", "infeasible", "waived"]);
    assert_eq!(excused[2]["tests"][0]["reason"], "tested on the rig");
    assert_eq!(each(requirements(&report, "relaxed"), "relaxed_to"), [&Value::Null, &json!("cc")]);
    assert_eq!(each(&function(&report, "parity")["excluded"], "kind"), ["assertion", "panics"]);
    assert_eq!(function(&report, "is_hot")["level"]["percent"], 100.0);

    package
        .run("report --json second.json --html second.html --fail-under 96.6% --verbose", 5)
        .prints("(? was skipped, and could not be forced)")
        .prints("(masking)")
        .says("does not reach 96.6%");
    for kind in ["json", "html"] {
        let text = package.read(&format!("out/first.{kind}"));
        assert!(text == package.read(&format!("second.{kind}")), "the {kind} differs between runs");
        assert!(!text.contains(package.root.to_str().unwrap()), "the {kind} has an absolute path");
    }
}

#[test]
fn failures_and_aborts_are_never_dropped() {
    let package = Package::new("failures", "dev-dependencies", include_str!("fixtures/failures.rs"), "");
    package.write("logicov/failures.gone.toml", "format = 1\n");
    let mut command = package.command("report --json report.json --fail-under 100");
    Ran::of(command.env("LOGICOV_APPROVE", "1"), "")
        .exits(4)
        .prints("20.0% (2 of 10 met, 6 failed, 2 not found;")
        .says("no test of this build replays logicov/failures.gone.toml")
        .says("some tests failed");
    assert_eq!(package.root.join("logicov").read_dir().unwrap().count(), 1, "a report approves nothing");
    let report = package.json("report.json");
    let reason = |test: &Value| test["reason"].as_str().unwrap().to_owned();

    let wrong = &requirements(&report, "admits")[0]["tests"][1];
    assert_eq!([&wrong["outcome"], &wrong["result"], &wrong["expected"]], ["failed", "false", "true"]);
    assert_eq!(each(&function(&report, "admits")["agrees"], "passed"), [false]);
    assert_eq!(each(requirements(&report, "unlocks"), "outcome"), ["not_found", "not_found"]);
    assert!(reason(&requirements(&report, "unapproved")[0]["tests"][0]).contains("no approved results"));

    let aborted = requirements(&report, "aborts_once");
    assert_eq!(each(aborted, "outcome"), ["failed", "met"]);
    assert!(aborted[0]["tests"][0]["expected"].as_str().unwrap().starts_with("aborts"));

    // Without child processes, each of these takes the test program with it.
    Ran::of(package.command("report --json report.json").env("LOGICOV_IN_PROCESS", "1"), "").exits(4);
    let report = package.json("report.json");
    let aborted = requirements(&report, "aborts_once");
    assert_eq!(each(aborted, "outcome"), ["failed", "met"]);
    assert!(reason(&aborted[0]["tests"][0]).contains("aborted"));
    assert!(package.read("report.json").contains("logicov_always_exits"));
}

#[test]
fn inputs_that_agrees_could_not_compare_are_counted() {
    let package = Package::new("uncompared", "dependencies", include_str!("fixtures/uncompared.rs"), "");
    package
        .run("report --json report.json --html report.html", 0)
        .prints("1 input not compared: the function ran too long, as on n = 5000")
        .prints("2 inputs not compared: the oracle panicked, as on n = 7");
    let counted =
        |reason, count, n| json!({"reason": reason, "count": count, "arguments": [{"name": "n", "value": n}]});
    assert_eq!(
        function(&package.json("report.json"), "count")["agrees"][0]["not_compared"],
        json!([counted("function_ran_too_long", 1, "5000"), counted("oracle_panicked", 2, "7")])
    );
    assert!(package.read("report.html").contains("2 inputs not compared: the oracle panicked"));
}

#[test]
fn cargo_flags_select_packages_and_features() {
    let library = format!("{CORRECT}#[cfg(feature = \"extra\")]\n{}", CORRECT.replace("both", "extra"));
    let more = "members = [\"member\"]\n[features]\nextra = []\n\
                [[test]]\nname = \"custom\"\nharness = false\n[[example]]\nname = \"shown\"\ntest = true\n";
    let package = Package::new("selected", "dev-dependencies", &library, more);
    package.write("tests/custom.rs", "fn main() { panic!(\"another harness runs the user's tests\") }");
    package.write("examples/shown.rs", &format!("{}fn main() {{}}", CORRECT.replace("both", "shown")));
    package.write("member/Cargo.toml", &manifest("selected-member", "dev-dependencies"));
    package.write("member/src/lib.rs", CORRECT);
    let files = |flags: &str| {
        package.run(&format!("report --json report.json {flags}"), 0);
        let report = package.json("report.json");
        assert!(!each(&report["functions"], "source").contains(&&Value::Null));
        each(&report["functions"], "file").iter().map(|file| file.as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(files("--workspace"), "examples/shown.rs src/lib.rs member/src/lib.rs");
    assert_eq!(files("--features extra"), "examples/shown.rs src/lib.rs src/lib.rs");
    for flags in ["-p selected-member", "--workspace --exclude selected", "--manifest-path member/Cargo.toml"] {
        assert_eq!(files(flags), "member/src/lib.rs");
    }
    package.run("report -p nowhere", 1).says("nowhere");
}

#[test]
fn a_library_without_tests_is_not_built_for_them() {
    let package = Package::new("host", "dev-dependencies", CORRECT, "members = [\"firmware\"]\n");
    package.write("firmware/Cargo.toml", "[package]\nname = \"firmware\"\nedition = \"2024\"\n[lib]\ntest = false\n");
    package.write("firmware/src/lib.rs", "#[cfg(test)]\ncompile_error!(\"this has no tests\");");
    package.run("report --workspace", 0).prints("in 1 function");
}

#[test]
fn nothing_is_rebuilt_and_colour_is_as_asked() {
    let package = Package::new("plain", "dev-dependencies", CORRECT, "");
    package.cargo_test().exits(0);
    let ran = package.run("report", 0);
    assert!(!ran.stderr.contains("Compiling") && !ran.stdout.contains('\x1b'), "{}{}", ran.stdout, ran.stderr);
    package.run("report --color always", 0).prints("\x1b[1mboth");
    Ran::of(package.command("report").env("CARGO_TERM_QUIET", "true"), "").exits(0).prints("100.0%");
}

#[test]
fn each_way_to_fail_has_its_exit_code() {
    let package = Package::new("faulty", "dev-dependencies", "pub fn plain() {}", "");
    package.run("report", 1).says("no tests from `#[logic_cover]`");
    package.run("report --manifest-path nowhere/Cargo.toml", 1).says("does not exist");
    for percent in ["101", "-1", "NaN", "most"] {
        package.run(&format!("report --fail-under {percent}"), 2).says("from 0 to 100");
    }
    package.write("src/lib.rs", CORRECT);
    package.run("report --html src", 1).says("cannot write src");
    package.write("src/lib.rs", "pub fn broken() -> u8 { true }");
    package.run("report", 3).says("mismatched types");
}

#[test]
fn a_requirement_that_needs_a_skipped_call_is_not_met_until_it_is_forced() {
    let library = "pub mod kinds;\nuse kinds::Mode;\nfn high(n: u8) -> bool { n > 3 }\n\
        #[logicov::logic_cover(coc, oracle = |on, n| on & (n >= 4))]\n\
        pub fn called(on: bool, n: u8) -> bool { on && high(n) }\n\
        #[logicov::logic_cover(coc, oracle = |on, mode| on & matches!(mode, Mode::Fast))]\n\
        pub fn derived(on: bool, mode: Mode) -> bool { on && mode == Mode::Fast }\n";
    let package = Package::new("unforced", "dependencies", library, "");
    package.write("src/kinds.rs", "#[derive(Debug, PartialEq, logicov::Input)]\npub enum Mode { Slow, Fast }\n");
    let explained =
        package.run("explain src/lib.rs:5 --criterion coc", 0).prints("not forced").prints("`force = true`");
    assert!(!explained.stdout.contains("impossible"));
    package
        .run("report --json report.json --html report.html --fail-under 100", 5)
        .prints("75.0% (6 of 8 met, 2 not forced; 0 infeasible, 0 waived)")
        .prints("add `force = true`");
    let report = package.json("report.json");
    assert_eq!(each(requirements(&report, "called"), "outcome"), ["met", "met", "not_forced", "not_forced"]);
    assert_eq!(report["level"]["not_forced"], 2);
    assert!(package.read("report.html").contains("<th class=\"number\">Not forced</th>"));

    package.write("src/lib.rs", &library.replacen("(coc,", "(coc, force = true,", 1));
    package.run("report --fail-under 100", 0).prints("8 of 8 met");
}
