//! The files of approved tables: each function finds its own, and no approval loses what another has stored.

use std::fs;
use std::process::{Command, Stdio};

use crate::compiler::{Build, TestOutput};

const ADULT: &str = "#[logic_cover(racc)] pub fn f(age: u8, id: bool) -> bool { age >= 18 && id }";
const APPROVE: (&str, &str) = ("LOGICOV_APPROVE", "1");

/// A package that has no tables yet.
fn fresh(name: &str, source: &str, flags: &[&str]) -> Build {
    let build = Build::clean(&format!("files-{name}"), source, flags);
    _ = fs::remove_dir_all(build.folder.join("logicov"));
    build
}

fn edited(build: Build, source: &str, flags: &[&str]) -> Build {
    let name = build.folder.file_name().unwrap().to_str().unwrap().to_owned();
    drop(build);
    Build::clean(&name, source, flags)
}

#[track_caller]
fn ends(run: TestOutput, succeeds: bool, says: &str) -> String {
    assert!(run.succeeded == succeeds && run.output.contains(says), "{says}\n{}", run.output);
    run.output
}

#[track_caller]
fn approve(build: &Build) -> String {
    ends(build.run_with(&[], &[APPROVE]), true, "")
}

fn files(build: &Build) -> Vec<String> {
    let entries = fs::read_dir(build.folder.join("logicov")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

fn table(build: &Build, name: &str) -> String {
    fs::read_to_string(build.folder.join("logicov").join(name)).unwrap()
}

/// Pastes the first `mv` of `output` into a shell.
fn paste_move(output: &str) {
    let line = output.lines().map(str::trim).find(|line| line.starts_with("mv ")).expect(output);
    let words = shlex::split(line).unwrap();
    fs::rename(&words[1], &words[2]).unwrap();
}

#[test]
fn an_attribute_that_is_configured_out_keeps_its_rows() {
    let (gated, plain) = ("#[cfg_attr(more, logicov::logic_cover(boundary))]", "#[logicov::logic_cover(racc)]");
    let usual = "#[cfg_attr(test, logicov::logic_cover(racc))]";
    for (name, first, second) in
        [("gated-first", gated, plain), ("gated-both", gated, usual), ("gated-last", plain, gated)]
    {
        let source =
            format!("{first}\n/// Doc\n#[inline] {second} pub fn f(age: u8, id: bool) -> bool {{ age >= 18 && id }}");
        let build = fresh(name, &source, &["--cfg=more"]);
        approve(&build);
        let (before, build) = (table(&build, "case.f.toml"), edited(build, &source, &[]));
        assert!(before.contains("attribute = 2"));
        ends(build.run(&[]), true, "");
        approve(&build);
        assert_eq!(table(&build, "case.f.toml"), before);
    }
}

#[test]
fn format_1_did_not_count_an_attribute_that_is_configured_out() {
    let build = fresh("gated-1", &format!("#[cfg_attr(more, logicov::logic_cover(boundary))] {ADULT}"), &[]);
    let row = |(age, id, result)| format!("[[row]]\narguments = {{ age = {age}, id = {id} }}\nresult = {result}\n");
    let rows = [(18, true, true), (17, true, false), (18, false, false)].map(row).concat();
    fs::create_dir(build.folder.join("logicov")).unwrap();
    fs::write(build.folder.join("logicov/case.f.toml"), format!("format = 1\n{rows}")).unwrap();
    ends(build.run(&[]), true, "");
    assert!(!approve(&build).contains("new row"));
    assert_eq!(table(&build, "case.f.toml").matches("[[row]]\n").count(), 3);
    ends(build.run(&[]), true, "");
}

#[test]
fn approvals_with_temporary_folders_of_their_own_give_one_table() {
    let build = fresh("parallel", &format!("#[logic_cover(boundary)] #[logic_cover(pc)] {ADULT}"), &[]);
    let names: Vec<_> = build.run_with(&[], &[APPROVE]).results.into_keys().collect();
    let expected = table(&build, "case.f.toml");
    fs::remove_dir_all(build.folder.join("logicov")).unwrap();
    let spawn = |name: &String| {
        let mut command = build.command(&["--exact", name], &[APPROVE]);
        command.env("TMPDIR", build.folder.join(name)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let children: Vec<_> = names.iter().map(spawn).collect();
    children.into_iter().for_each(|mut child| assert!(child.wait().unwrap().success()));
    assert_eq!(table(&build, "case.f.toml"), expected);
    assert_eq!(files(&build), ["case.f.toml"]);
}

#[test]
fn only_a_name_that_no_file_can_have_is_shortened() {
    let within = |name: String| format!("pub mod {name} {{ use logicov::logic_cover; {ADULT} }}");
    let long = |middle| format!("{0}{middle}{0}", "m".repeat(150));
    let fitting = "m".repeat(255 - "case..f.toml".len());
    let build = fresh("long", &([fitting.clone(), long('a'), long('b')].map(within).concat() + ADULT), &[]);
    approve(&build);
    ends(build.run(&[]), true, "");
    let files = files(&build);
    assert!(files.len() == 4 && files.contains(&format!("case.{fitting}.f.toml")), "{files:?}");
}

#[test]
fn under_nextest_an_approval_fails_no_test_and_shows_changed_outcomes_on_the_terminal() {
    let build = fresh("nextest", ADULT, &[]);
    approve(&build);
    let (before, build) = (table(&build, "case.f.toml"), edited(build, &ADULT.replace(">=", ">"), &[]));
    ends(build.run_with(&[], &[APPROVE, ("NEXTEST", "1")]), true, "1 changed outcome");
    if cfg!(target_os = "linux") {
        fs::write(build.folder.join("logicov/case.f.toml"), before).unwrap();
        let mut command = Command::new("script");
        command.args(["-qec", "./case >/dev/null 2>&1", "/dev/null"]).current_dir(&build.folder);
        let shown =
            command.envs([APPROVE, ("NEXTEST", "1")]).env("CARGO_MANIFEST_DIR", &build.folder).output().unwrap();
        let text = String::from_utf8_lossy(&shown.stdout);
        assert!(shown.status.success() && text.contains("was  [-true-]"), "{text}");
    }
}

#[test]
fn a_renamed_function_is_not_approved_until_it_has_its_table() {
    let build = fresh("it's renamed", ADULT, &[]);
    approve(&build);
    let wrapper = "pub fn f(age: u8, id: bool) -> bool { g(age, id) }";
    let build = edited(build, &(ADULT.replace("fn f", "fn g").replace(">=", ">") + wrapper), &[]);
    ends(build.run(&[]), false, "logicov/case.f.toml, the table of `f`");
    let output = ends(build.run_with(&[], &[APPROVE]), false, "may have been renamed or moved");
    assert_eq!(files(&build), ["case.f.toml"]);
    paste_move(&output);
    ends(build.run(&[]), false, "1 changed outcome");
}

#[test]
fn a_moved_function_is_offered_its_own_table_and_no_other() {
    let within = |name: &str, function: &str| format!("pub mod {name} {{ use logicov::logic_cover; {function} }}");
    let gated = format!("#[cfg(more)] {}", within("gated", ADULT));
    let written = "macro_rules! rule { ($name:ident) => { #[logic_cover(racc)] \
        pub fn $name(age: u8, id: bool) -> bool { age > 3 && id } } } rule!(written);";
    let unlike = "#[logic_cover(racc)] pub fn unlike(n: u8) -> bool { n > 3 }";
    let others = format!("{gated} {written} {}", within("stays", ADULT));
    let build = fresh("moved", &format!("{others} {} {unlike}", within("old", ADULT)), &["--cfg=more"]);
    approve(&build);
    let method = format!("pub struct Door; #[logic_cover] impl Door {{ {ADULT} }}");
    let build = edited(build, &format!("{others} {}", within("new", &method)), &[]);
    let output = ends(build.run(&["new::", "--skip=racc"]), false, "logicov/case.old.f.toml");
    assert_eq!(output.matches(" mv ").count(), 1, "{output}");
    paste_move(&output);
    ends(build.run(&[]), true, "");
    let before = table(&build, "case.new.door_f.toml");
    approve(&build);
    assert_eq!(table(&build, "case.new.door_f.toml"), before.replace("function = \"f\"", "function = \"Door::f\""));
}

#[test]
fn a_new_function_that_looks_like_an_orphan_can_start_its_own_table() {
    let build = fresh("alike", ADULT, &[]);
    approve(&build);
    let build = edited(build, &ADULT.replace("fn f", "fn g"), &[]);
    ends(build.run(&[]), false, "the line `format = 2`");
    fs::write(build.folder.join("logicov/case.g.toml"), "format = 2\n").unwrap();
    approve(&build);
    assert_eq!(files(&build), ["case.f.toml", "case.g.toml"]);
}
