//! `cargo logicov measure`, from end to end.

use serde_json::json;

use crate::json::{each, function, requirements};
use crate::package::{Package, target};

#[test]
fn unit_tests_integration_tests_and_doctests_all_count() {
    let library = include_str!("fixtures/measured.rs");
    let package = Package::new("measured", "dependencies", library, "[features]\nbroken = []\n");
    package.write("tests/outside.rs", "#[test]\nfn minors() { assert!(!measured::admits(17, true)); }");
    package
        .run("measure --json report.json --html report.html --fail-under 50", 5)
        .prints("Your tests reach 42.8% (3 of 7 met, 4 missing; 0 infeasible, 0 waived) in 3 functions")
        .says("could not see `constant` at src/lib.rs:22: a `const fn`")
        .says("integration tests and doctests of `measured` do with `hidden`, since");
    assert!(target().join("logicov/measure/debug").is_dir());
    assert!(package.read("report.html").contains("cannot be instrumented"));
    let report = package.json("report.json");
    assert_eq!(report["command"], "measure");
    assert_eq!(function(&report, "admits")["level"]["percent"], 100.0);
    assert_eq!(each(&requirements(&report, "admits")[0]["tests"], "met_by"), ["adults", "minors"]);

    // The arguments given for the missing rows must really supply them.
    let leap = requirements(&report, "is_leap");
    assert_eq!(each(leap, "outcome"), ["met", "missing", "missing"]);
    let tests = each(leap, "tests").into_iter().flat_map(|tests| tests.as_array().unwrap());
    let years = tests.filter_map(|test| test["arguments"][0]["value"].as_str());
    let calls: String = years.map(|year| format!("measured::is_leap({year});")).collect();
    package.write("tests/more.rs", &format!("#[test]\nfn proposed() {{ {calls} }}"));
    package.run("measure --json report.json --features broken", 4).says("your own tests fail").says("`calm`, `wrong`");
    let report = package.json("report.json");
    assert_eq!([&function(&report, "is_leap")["level"]["percent"], &report["passed"]], [&json!(100.0), &json!(false)]);
}

#[test]
fn what_cannot_be_seen_is_said() {
    let function = "#[logicov::logic_cover(racc)]\npub fn both(a: bool, b: bool) -> bool { a && b }\n";
    let package = Package::new("untested", "dependencies", function, "[lib]\ntest = false\n");
    package.write("tests/outside.rs", "#[test]\nfn calls() { assert!(untested::both(true, true)); }");
    package.run("measure", 1).says("could not see `both` at src/lib.rs:2: it was called, but has no `measure` test");

    // Only the manifest tells that this attribute, which a macro writes, is behind `cfg(test)`.
    let library = "macro_rules! rule { () => {\n#[cfg_attr(test, logicov::logic_cover(racc))]\n\
                   pub fn both(a: bool, b: bool) -> bool { a && b }\n} }\nrule!();";
    let package = Package::new("behind", "dev-dependencies", library, "");
    let ran = package.run("measure", 0).prints("0 of 2 met, 2 missing");
    assert!(!ran.stderr.contains("could not see"), "{}", ran.stderr);
    package.write("tests/outside.rs", "#[test]\nfn calls() { assert!(behind::both(true, true)); }");
    package.run("measure", 0).says("could not see what the integration tests of `behind` do with `both`");
}

#[test]
fn a_weaker_pair_is_not_counted_as_mcdc() {
    let library = "#[logicov::logic_cover(racc, infeasible = \"relax\")]\n\
                   pub fn both(a: bool, b: bool) -> bool { a & b }\n\
                   #[test]\nfn extremes() { assert!(both(true, true) && !both(false, false)); }";
    Package::new("weaker", "dependencies", library, "").run("measure", 0).prints("0 of 2 met, 2 missing");
}

#[test]
fn a_call_of_an_async_function_is_one_run_however_often_it_waits() {
    let library = r#"use std::task::{Context, Poll, Waker};
        async fn later(value: bool) -> bool {
            let mut waits = true;
            std::future::poll_fn(|_| if std::mem::take(&mut waits) { Poll::Pending } else { Poll::Ready(value) }).await
        }
        #[logicov::logic_cover(racc)]
        pub async fn both(n: u8, b: bool) -> bool { let is_large = n > 3; is_large && later(b).await }
        #[test]
        fn interleaved() {
            fn sent<F: Send>(future: F) -> F { future }
            let mut calls = Vec::from([(4, true), (4, false), (3, true)].map(|(n, b)| Box::pin(sent(both(n, b)))));
            while !calls.is_empty() {
                calls.retain_mut(|call| call.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending());
            }
        }"#;
    Package::new("waiting", "dependencies", library, "").run("measure", 0).prints("100.0% (2 of 2 met;");
}
