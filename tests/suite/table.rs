//! The approved table, through the life of a function.

use std::fs;
use std::path::{Path, PathBuf};

use crate::compiler::{Build, TestOutput};

const ADULT: &str = "#[logic_cover(racc)] pub fn f(age: u8, id: bool) -> bool { age >= 18 && id }";

/// A package whose one file is edited.
struct Package {
    name: String,
    build: Build,
}

impl Package {
    fn new(name: &str, source: &str) -> Self {
        let name = format!("table-{name}");
        let build = Build::clean(&name, source, &[]);
        _ = fs::remove_dir_all(build.folder.join("logicov"));
        Self { name, build }
    }

    fn approved(name: &str, source: &str) -> Self {
        let package = Self::new(name, source);
        package.approve();
        package
    }

    fn edit(self, source: &str) -> Self {
        let Self { name, build } = self;
        drop(build);
        Self { build: Build::clean(&name, source, &[]), name }
    }

    fn path(&self) -> PathBuf {
        self.build.folder.join("logicov/case.f.toml")
    }

    fn table(&self) -> String {
        fs::read_to_string(self.path()).unwrap()
    }

    fn try_to_approve(&self, filter: &[&str]) -> TestOutput {
        self.build.run_with(filter, &[("LOGICOV_APPROVE", "1")])
    }

    /// Approves, after which the tests pass and there is nothing more to approve.
    fn approve(&self) -> String {
        let run = self.try_to_approve(&[]);
        assert!(run.succeeded, "{}", run.output);
        let again = self.try_to_approve(&[]);
        assert!(again.succeeded && !again.output.contains("approved for"), "{}", again.output);
        run.output
    }

    fn passes(&self) {
        let (before, run) = (self.table(), self.build.run(&[]));
        assert!(run.succeeded, "{}", run.output);
        assert_eq!(self.table(), before);
    }

    fn fails(&self, says: &[&str]) -> TestOutput {
        let (before, run) = (fs::read(self.path()).ok(), self.build.run(&[]));
        assert!(!run.succeeded && says.iter().all(|text| run.output.contains(text)), "{says:?}\n{}", run.output);
        assert_eq!(fs::read(self.path()).ok(), before);
        run
    }
}

#[test]
fn the_first_run_fails_and_shows_both_ways_on() {
    let package = Package::new("first", ADULT);
    let run = package.fails(&["+ (age = 18, id = true) -> true", "LOGICOV_APPROVE=1", "oracle = |age, id| .."]);
    assert_eq!(run.failed().count(), run.results.len());
    assert!(!package.build.run_with(&[], &[("LOGICOV_APPROVE", "0")]).succeeded);
    assert!(!package.build.folder.join("logicov").exists());
    assert!(package.approve().contains("+ (age = 17, id = true) -> false"));
    assert!(
        package.table().contains("[[row]]\narguments = { age = 18, id = true }\nresult = true\nreplay = \"18, 1\"\n")
    );
    assert_eq!(package.table().matches("[[row]]").count(), 3);
    assert_eq!(fs::read_dir(package.path().parent().unwrap()).unwrap().count(), 1);
    package.passes();
}

#[test]
fn a_changed_result_fails_and_is_shown_when_approved() {
    let package = Package::approved("changed", ADULT).edit(&ADULT.replace(">=", ">"));
    let change = ["- (age = 18, id = true) -> true", "+ (age = 18, id = true) -> false"];
    package.fails(&["disagrees with its approved table", "logicov/case.f.toml:6", change[0], change[1]]);
    let output = package.approve();
    assert!(output.contains(&change.join("\n")), "{output}");
    // The new boundary is pinned as the old one was.
    package.edit(&ADULT.replace(">= 18", "> 19")).fails(&["(age = 19, id = true)"]);
}

#[test]
fn a_refactoring_passes_and_a_new_clause_asks_for_rows() {
    let refactored = "#[logic_cover(racc)] pub fn f(years: u16, known: bool) -> bool { !(!known || 17 >= years) }";
    let package = Package::approved("refactored", ADULT).edit(refactored);
    package.passes();
    let (before, package) = (package.table(), package.edit(&ADULT.replace("&& id", "&& id && age < 120")));
    let run = package.fails(&["no approved row meets", "+ (age = 120, id = true) -> false"]);
    assert_eq!(run.failed().count(), 2);
    package.approve();
    assert!(package.table().starts_with(&before));
}

#[test]
fn what_is_edited_by_hand_is_honoured() {
    let package = Package::approved("edited", ADULT);
    let table = package.table();
    let mut parts: Vec<&str> = table.split("[[row]]").collect();
    parts[1..].reverse();
    let retyped = format!("\u{feff}{}", parts.join("# why\n[[row]] # so").replace('\n', "\r\n"));
    fs::write(package.path(), &retyped).unwrap();
    package.approve();
    assert_eq!(package.table(), retyped);

    fs::write(package.path(), table.replace("result = true", "result = false")).unwrap();
    package.fails(&["function     true", "approved     false"]);
    fs::write(
        package.path(),
        format!("{table}[[row]]\narguments = {{ id = true, age = 99 }}\nresult = false\nreplay = '99, 1'"),
    )
    .unwrap();
    package.fails(&["- (id = true, age = 99) -> false"]);
    package.edit(&ADULT.replace("racc", "racc, agrees = false")).fails(&["age = 99"]);
}

#[test]
fn plain_arguments_need_no_replay_and_follow_their_names() {
    let package = Package::approved("plain-rows", ADULT);
    let table = package.table();
    let added = |result| {
        format!(
            "{table}[[row]]\narguments = {{ age = 99, id = true }}\nresult = {result}\n\
             [[row]]\narguments = {{ age = 5, id = true }}\nresult = false\nreplay = '18, 1'\n"
        )
    };
    fs::write(package.path(), added(false)).unwrap();
    package.fails(&["+ (age = 99, id = true) -> true  // the result has changed"]);
    fs::write(package.path(), added(true)).unwrap();
    package.passes();
    package.edit(&ADULT.replace("age: u8, id: bool", "id: bool, age: u8")).passes();
}

#[test]
fn a_narrower_type_drops_the_rows_that_it_cannot_hold() {
    let source = |ty, limit| {
        format!(
            "#[logic_cover(racc)] pub fn f(n: {ty}) -> std::io::Result<bool> {{ if n >= {limit} {{ Ok(true) }} else {{ Err(std::io::ErrorKind::Other.into()) }} }}"
        )
    };
    let package = Package::approved("narrower", &source("u16", 300)).edit(&source("u8", 30));
    package.fails(&["- (n = 300) -> Ok(true)  // it now builds (n = 255)"]);
    // nextest would hide the rows that go.
    let run = package.build.run_with(&["agrees"], &[("LOGICOV_APPROVE", "1"), ("NEXTEST", "1")]);
    assert!(!run.succeeded && run.output.contains("- (n = 299)"), "{}", run.output);
    package.passes();
    assert_eq!(package.table().matches("[[row]]").count(), 2);
}

#[test]
fn a_damaged_or_newer_file_is_named_and_left() {
    let package = Package::approved("damaged", ADULT);
    let table = package.table();
    for (from, to, says) in
        [("format = 1", "format = 2", "case.f.toml:3: a newer"), ("result = true", "result =", "case.f.toml:8: ")]
    {
        fs::write(package.path(), table.replace(from, to)).unwrap();
        package.fails(&[says]);
        assert!(!package.try_to_approve(&[]).succeeded);
        assert_eq!(package.table(), table.replace(from, to));
    }
}

#[test]
fn a_row_that_builds_other_arguments_says_so() {
    let function = "#[logic_cover(racc)] pub fn f(s: &S) -> bool { s.a > 3 && s.b > 3 }";
    let opaque = "impl std::fmt::Debug for S { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str(\"S\") } }";
    for (name, derive, extra) in [("debug", "Debug, ", ""), ("plain", "", ""), ("opaque", "", opaque)] {
        let source =
            |fields| format!("#[derive({derive}logicov::Input)] pub struct S {{ {fields} }} {function} {extra}");
        let package = Package::approved(name, &source("a: u8, b: u8")).edit(&source("b: u8, a: u8"));
        package.fails(&["cannot be replayed", "a type or `inputs` has changed"]);
        assert!(package.approve().contains("\n- (s = S"));
    }
    let listed = |list| {
        format!(
            "#[derive(PartialEq)] pub enum E {{ A, B }} #[logic_cover(pc, inputs(e = {list}))] pub fn f(e: E) -> bool {{ e == E::A }}"
        )
    };
    Package::approved("listed", &listed("[E::A, E::B]"))
        .edit(&listed("[E::B, E::A]"))
        .fails(&["- (e = E::A)", "it now builds (e = E::B)"]);
}

#[test]
fn a_row_on_which_the_function_now_panics_is_dropped_in_sight() {
    let package = Package::approved("panics", ADULT).edit(&ADULT.replace("{ age", "{ _ = 1 / (age ^ 17); age"));
    package.fails(&["- (age = 17, id = true) -> false  // the function panics: attempt to divide by zero"]);
    assert!(package.approve().contains("- (age = 17, id = true)"));
    assert!(!package.table().contains("17"));
}

#[test]
fn every_criterion_is_met_again_by_its_stored_rows() {
    let source = r#"
        fn usual(n: u32) -> bool { (0..n).count() % 7 != 0 }
        #[logic_cover(racc, cc, mcdc, gicc, boundary, mutants, branches, basis_paths, paths, loops, infeasible = "relax")]
        #[logic_cover(pwc, inputs(n = [0, 1..9], k = [0, 7]), assume = |n, k, _| n != 0 || k != 0)]
        pub fn f(n: u8, k: u8, on: bool) -> std::collections::HashSet<u8> {
            let mut all = std::collections::HashSet::new();
            for i in 0..n { all.insert(i % 7); }
            if on && k <= 100 && usual(k.into()) { all.insert(9); }
            all
        }"#;
    let package = Package::approved("criteria", source);
    package.passes();
    let table = package.table();

    // As under nextest: each test in a process of its own, some at once, in another order.
    fs::remove_file(package.path()).unwrap();
    let names: Vec<String> = package.build.run(&[]).results.into_keys().rev().step_by(9).collect();
    let spawn = |name: &String| {
        package
            .build
            .command(&["--exact", name], &[("LOGICOV_APPROVE", "1")])
            .stdout(std::process::Stdio::null())
            .stderr(std::process::Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = names.iter().map(spawn).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(package.table(), table);

    let package = package.edit(&source.replace("#[logic_cover(pwc", "// "));
    package.fails(&["the function has no attribute 2 any more"]);
}

#[test]
fn tables_of_format_1_still_replay() {
    let fixture = Path::new("tests/format-1");
    let package = Package::new("format-1", &fs::read_to_string(fixture.join("case.rs")).unwrap());
    let run = package.build.run_with(&[], &[("CARGO_MANIFEST_DIR", fixture.canonicalize().unwrap().to_str().unwrap())]);
    assert!(run.succeeded && run.results.len() > 50, "{}", run.output);
}

#[test]
fn rows_over_a_hash_set_hold_in_every_order() {
    let source = "#[derive(Debug, logicov::Input)] pub struct Team { scores: std::collections::HashSet<u32> }
        #[logic_cover(mcdc)] pub fn f(team: &Team) -> Option<u32> {
            let mut best = None;
            for &x in &team.scores { if best.is_none() || x > best.unwrap() { best = Some(x); } }
            best
        }";
    let package = Package::approved("hash-set", source);
    (0..20).for_each(|_| package.passes());
}

#[test]
fn a_result_that_depends_on_the_order_of_a_set_is_not_approved() {
    let source = "#[logic_cover(mcdc)] pub fn f(set: &std::collections::HashSet<u32>) -> Option<u32> {
        if set.len() > 1 { set.iter().next().copied() } else { None }
    }";
    let run = Package::new("hash-order", source).try_to_approve(&[]);
    assert!(!run.succeeded && run.output.contains("is not deterministic"), "{}", run.output);
}

#[test]
fn a_row_lists_each_element_of_a_large_array() {
    let source = "#[logic_cover(racc)] pub fn f(page: &[u8; 400], on: bool) -> bool { on && page[399] == 7 }";
    let package = Package::approved("large-array", source);
    let table = package.table();
    let has_all = |line: &str| line.split(['(', ')']).nth(1).is_some_and(|all| all.split(' ').count() == 400);
    assert_eq!(table.lines().filter(|line| line.starts_with("replay") && has_all(line)).count(), 3, "{table}");
    package.passes();
    package.edit(&source.replace("== 7", "== 8")).fails(&["the result has changed"]);
}
