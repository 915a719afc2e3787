//! What the generated tests really call the oracle with, checked by a brute-force twin.

#[expect(dead_code, reason = "the twin of the planner uses the rest")]
#[path = "../../logicov-analysis/tests/twin/predicate.rs"]
mod predicate;

use std::collections::BTreeMap;

use logicov_core::criteria::slug;
use logicov_core::logic::Random;
use predicate::{Arguments, Predicate};

use crate::compiler::Build;

const CRITERIA: [&str; 8] = ["pc", "cc", "cdc", "coc", "gacc", "cacc", "racc", "mcdc"];

/// Only in the process of its test does an oracle know the name of that, and show what it prints.
const IN_PROCESS: &[(&str, &str)] = &[("LOGICOV_IN_PROCESS", "1")];

/// Each oracle prints its arguments. Even functions show the solver their types; odd ones hide them
/// in a struct, and leave all to the search.
fn source(predicates: &[Predicate]) -> String {
    let mut source = String::from(
        "#![allow(unused)]
        #[derive(logicov::Input)] pub struct V { a: bool, b: bool, c: bool, x: i8 }
        fn log(a: bool, b: bool, c: bool, x: i8) { eprint!(\"{}\", format!(\"\\n@ {} {a} {b} {c} {x}\\n\", std::thread::current().name().unwrap())); }\n",
    );
    for (index, predicate) in predicates.iter().enumerate() {
        let options = format!("{}, infeasible = \"skip\"", CRITERIA.join(", "));
        let (patterns, parameters) = match index % 2 {
            0 => ("a, b, c, x", "a: bool, b: bool, c: bool, x: i8"),
            _ => ("V { a, b, c, x }", "V { a, b, c, x }: V"),
        };
        source += &format!(
            "#[logic_cover({options}, oracle = |{patterns}| {{ log(a, b, c, x); {predicate} }})] pub fn f{index}({parameters}) -> bool {{ {predicate} }}\n"
        );
    }
    source
}

/// The arguments of each test, by its name.
fn logged(output: &str) -> BTreeMap<String, Vec<Arguments>> {
    let mut calls: BTreeMap<String, Vec<Arguments>> = BTreeMap::new();
    for line in output.lines().filter_map(|line| line.strip_prefix("@ ")) {
        let words: Vec<&str> = line.split(' ').collect();
        let [a, b, c] = [1, 2, 3].map(|index| words[index] == "true");
        calls.entry(words[0].to_owned()).or_default().push(Arguments { a, b, c, x: words[4].parse().unwrap() });
    }
    calls
}

#[test]
fn each_test_runs_arguments_that_meet_its_requirement_unless_none_do() {
    let mut random = Random::new(11);
    // Between values of unknown type, `==` and `!=` compare rather than connect.
    let is_plain =
        |predicate: &Predicate| ![") == (", ") != ("].iter().any(|operator| predicate.to_string().contains(operator));
    let predicates: Vec<Predicate> =
        std::iter::repeat_with(|| Predicate::random(&mut random)).filter(is_plain).take(24).collect();
    let build = Build::clean("twin", &source(&predicates), &[]);
    let run = build.run_with(&["--nocapture", "--skip", "::agrees"], IN_PROCESS);
    assert!(run.succeeded, "{}", run.output);
    let (calls, mut met) = (logged(&run.output), 0);
    for (index, predicate) in predicates.iter().enumerate() {
        let everything = predicate.distinct_arguments();
        for criterion in CRITERIA.into_iter().filter(|criterion| Predicate::knows(criterion)) {
            let module = format!("logicov_f{index}::{criterion}::");
            let names: Vec<&str> = run.results.keys().filter_map(|name| name.strip_prefix(&module)).collect();
            assert_eq!(names.len(), predicate.tests(criterion), "{module} {predicate}");
            let is_pair = ["cacc", "racc", "mcdc"].contains(&criterion);
            for name in names.into_iter().filter(|name| !is_pair || name.ends_with("_true")) {
                let stem = name.rsplit_once('_').unwrap().0;
                let (text, number) =
                    stem.split_once("_no").map_or((stem, 1), |(text, number)| (text, number.parse().unwrap()));
                let major = predicate
                    .texts()
                    .enumerate()
                    .filter(|(_, own)| slug(own) == text)
                    .nth(number - 1)
                    .map_or(0, |(index, _)| index);
                let tests =
                    if is_pair { vec![name.to_owned(), format!("{stem}_false")] } else { vec![name.to_owned()] };
                let rows: Vec<Arguments> =
                    tests.iter().filter_map(|test| calls.get(&format!("{module}{test}"))).flatten().copied().collect();
                let meets = |rows: &[Arguments]| predicate.meets(criterion, major, name, rows);
                let possible = everything
                    .iter()
                    .any(|&first| meets(&[first]) || everything.iter().any(|&second| meets(&[first, second])));
                assert!(
                    if possible { rows.len() >= tests.len() && meets(&rows) } else { rows.is_empty() },
                    "{module}{name} of {predicate}: {rows:?}"
                );
                met += usize::from(possible);
            }
        }
    }
    assert!(met > 500, "{met}");

    let modules = ["logicov_f1::racc", "logicov_f4::mcdc"];
    let alone = build.run_with(&["--nocapture", "--test-threads=2", modules[0], modules[1]], IN_PROCESS);
    assert!(alone.succeeded, "{}", alone.output);
    let mut expected = calls;
    expected.retain(|name, _| modules.iter().any(|module| name.starts_with(module)));
    assert!(modules.iter().all(|module| expected.keys().any(|name| name.starts_with(module))), "{expected:?}");
    assert_eq!(format!("{:?}", logged(&alone.output)), format!("{expected:?}"), "a test depends on those beside it");
}

#[test]
fn wrong_bodies_fail_and_the_right_one_passes() {
    let bodies = [
        "age >= 18 && (member || paid > 50)",
        "age > 18 && (member || paid > 50)",
        "age >= 17 && (member || paid > 50)",
        "age >= 18 && (member || paid >= 50)",
        "age >= 18 && (member || paid < 50)",
        "age >= 18 && (member && paid > 50)",
        "age >= 18 || (member || paid > 50)",
        "age >= 18 && member || paid > 50",
        "age >= 18 && (!member || paid > 50)",
        "!(age >= 18 && (member || paid > 50))",
    ];
    let attribute =
        "#[logic_cover(racc, oracle = |age, member, paid| if age < 18 { false } else { member || paid >= 51 })]";
    let function =
        |(index, body)| format!("{attribute} pub fn f{index}(age: u8, member: bool, paid: u32) -> bool {{ {body} }}\n");
    let run =
        Build::clean("wrong", &bodies.iter().enumerate().map(function).collect::<String>(), &[]).run(&["::racc::"]);
    for (index, body) in bodies.iter().enumerate() {
        let failed = run.failed().any(|name| name.starts_with(&format!("logicov_f{index}::")));
        assert_eq!(failed, index > 0, "{body}");
    }
    assert_eq!(run.results.keys().filter(|name| name.starts_with("logicov_f0::")).count(), 6, "{}", run.output);
}

#[test]
fn adding_a_clause_renames_no_test() {
    let names = |body: &str| {
        let source =
            format!("#[logic_cover(cdc, racc, oracle = f)] pub fn f(age: u8, name: &str) -> bool {{ {body} }}");
        Build::clean("names", &source, &[]).run(&[]).results.into_keys().collect::<Vec<_>>()
    };
    let (before, after) = (names("age >= 18 && !name.is_empty()"), names("age != 40 && age >= 18 && !name.is_empty()"));
    assert!(before.contains(&"logicov_f::racc::age_ge_18_true".to_owned()), "{before:?}");
    assert!(before.iter().all(|name| after.contains(name)), "{before:?} {after:?}");
}
