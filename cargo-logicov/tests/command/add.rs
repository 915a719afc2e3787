//! `cargo logicov add`.

use std::process::{Command, Stdio};

use serde_json::Value;

use crate::package::{Package, manifest, repository};
use crate::ran::Ran;

const BARE: &str = include_str!("fixtures/bare.rs");
const BOTH: &str = "pub fn both(a: bool, b: bool) -> bool { a && b }\n";

/// A package with this `library` that does not depend on logicov.
fn without_logicov(name: &str, library: &str) -> Package {
    let package = Package::new(name, "dev-dependencies", library, "");
    let rest = package.read("Cargo.toml").replace(&manifest(name, "dev-dependencies"), "");
    package.write("Cargo.toml", &format!("[package]\nname = {name:?} # mine\nedition = \"2024\"\n{rest}"));
    package
}

/// Each function of a run with `--json`, and its outcome.
fn outcomes(ran: &Ran) -> String {
    let all: Value = serde_json::from_str(&ran.stdout).unwrap();
    let one = |own: &Value| format!("{} {}", own["function"].as_str().unwrap(), own["outcome"].as_str().unwrap());
    all["functions"].as_array().unwrap().iter().map(one).collect::<Vec<_>>().join(", ")
}

#[test]
fn what_compiles_is_kept_and_nothing_else_changes() {
    let original = format!("\u{feff}{}", BARE.replace('\n', "\r\n"));
    let package = without_logicov("add_kept", &original);
    let manifest = package.read("Cargo.toml");
    package.run("add --dry-run", 0).prints("would add step  src/lib.rs:23").prints("it touches files, in `size`");
    assert_eq!((package.read("src/lib.rs"), package.read("Cargo.toml")), (original.clone(), manifest.clone()));

    let mut add = package.command("add --allow-no-vcs --json --logicov-path");
    let ran = Ran::of(add.arg(repository()), "").exits(0).prints("`Hook`");
    let rest = "fires taken_back, is_big left_out, step taken_back";
    assert_eq!(outcomes(&ran), format!("Percent::is_low added, step added, has_byte added, {rest}"));
    let written = package.read("src/lib.rs");
    let (new, old): (Vec<_>, Vec<_>) = written.split_inclusive('\n').partition(|line| line.contains("cfg_attr(test"));
    assert_eq!((old.concat(), new.len()), (original, 7));
    assert!(new.iter().all(|line| line.ends_with("]\r\n")));
    assert!(
        written.contains("left.\r\n    #[cfg_attr(test, logicov::logic_cover(mcdc))]\r\n    #[inline]"),
        "{written}"
    );
    assert!(written.contains("input(from = |n: u8| Self::new(n).ok()))]\r\npub struct Percent"), "{written}");
    assert!(written.contains("then = Self::set"), "{written}");
    let with_dependency = package.read("Cargo.toml");
    assert!(with_dependency.starts_with(&manifest) && with_dependency.contains("[dev-dependencies]\nlogicov = { path"));

    let again = outcomes(&package.run("add --allow-no-vcs --json", 0));
    assert_eq!((again.matches("already_annotated").count(), again.ends_with(rest)), (3, true), "{again}");
    assert_eq!((package.read("src/lib.rs"), package.read("Cargo.toml")), (written, with_dependency));

    let line = 1 + package.read("src/lib.rs").lines().position(|line| line.contains("size(\"")).unwrap();
    package
        .run(&format!("add --allow-no-vcs src/lib.rs:{line}"), 0)
        .prints("added is_big")
        .prints("caution: it touches");
    package.run("review --accept", 0);
    package.cargo_test().exits(0).prints("logicov_percent_is_low").prints("logicov_is_big");
}

#[test]
fn a_package_in_which_nothing_is_kept_stays_as_it_was() {
    let refused = "pub fn f(a: bool, b: std::fs::Metadata) -> bool { a && b.len() > 9 }";
    for (library, code, said) in
        [(refused, 1, "taken back f"), (&format!("{BOTH}const X: u8 = true;"), 3, "0 functions")]
    {
        let package = without_logicov("add_unchanged", library);
        let files = || ["src/lib.rs", "Cargo.toml", "Cargo.lock"].map(|path| package.read(path));
        let before = files();
        package.run("add --allow-no-vcs src/lib.rs:1", code).prints(said);
        assert_eq!(files(), before);
    }
}

#[test]
fn uncommitted_changes_are_treated_as_cargo_fix_treats_them() {
    let package = Package::new("add_dirty", "dev-dependencies", BOTH, "");
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.com", "-c", "commit.gpgsign=false"]);
        Ran::of(git.args(arguments.split(' ')).current_dir(&package.root), "").exits(0);
    };
    package.run("add", 1).says("--allow-no-vcs");
    git("init");
    package.run("add", 1).says("src/ (dirty)").says("--allow-dirty");
    package.run("add --allow-staged", 1).says("(dirty)");
    git("add .");
    package.run("add", 1).says("src/lib.rs (staged)");
    assert_eq!(package.read("src/lib.rs"), BOTH);
    for flag in ["--allow-staged", "--allow-dirty"] {
        package.write("src/lib.rs", BOTH);
        package.run(&format!("add {flag}"), 0).prints("1 added");
    }
    package.run("add", 0).prints("1 already annotated");
    package.write("src/lib.rs", BOTH);
    git("commit -am bare");
    package.run("add", 0).prints("1 added");
}

#[test]
fn the_next_run_undoes_what_a_killed_one_has_written() {
    let package = without_logicov("add_killed", BOTH);
    // The build waits while the attribute is there and `go` is not, so that the run is killed before it can end.
    let waits = "fn main() { for _ in 0..6000 { \
        if !std::fs::read_to_string(\"src/lib.rs\").unwrap().contains(\"cfg_attr\") || std::path::Path::new(\"go\").exists() { break } \
        std::thread::sleep(std::time::Duration::from_millis(10)) } }";
    package.write("build.rs", waits);
    let manifest = package.read("Cargo.toml");
    let mut child = package.command("add --allow-no-vcs").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while package.read("src/lib.rs") == BOTH {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    package.write("go", "");
    assert!(package.read("src/lib.rs").ends_with(BOTH));
    package.run("add", 1).says("Undoing");
    assert_eq!((package.read("src/lib.rs"), package.read("Cargo.toml")), (BOTH.to_owned(), manifest));
}

#[test]
fn the_dependency_has_the_features_for_the_crates_that_the_package_uses() {
    let package = without_logicov("add_features", BOTH);
    let more = "[workspace.dependencies]\nlogicov = \"0.1\"\n[dependencies]\narbitrary = \"1\"\nshlex = \"1\"\n";
    package.write("Cargo.toml", &(package.read("Cargo.toml") + more));
    package.run("add -n", 0).prints("logicov = { workspace = true, features = [\"arbitrary\"] }");
}

#[test]
fn state_that_shows_addresses_is_noted() {
    let library =
        "pub struct Cursor(*const u8); impl Cursor { pub fn new(text: &'static str) -> Self { Self(text.as_ptr()) }
        pub fn skip(&mut self, a: bool, b: bool) { if a && b { self.0 = self.0.wrapping_add(1) } } }";
    without_logicov("add_addresses", library)
        .run("add -n", 0)
        .prints("note: a derived `Debug` shows addresses in `Cursor`");
}

#[test]
fn only_the_field_that_has_no_debug_is_left_out_of_the_state() {
    let library = "#[derive(Default)] pub struct Job { count: other::Count, hook: other::Hook }
        pub fn step(job: &mut Job, a: bool, b: bool) { if a && b && job.hook.is_none() { job.count = 1 } }";
    let package = Package::new("add_hidden", "dev-dependencies", library, "[dependencies]\nother.path = \"other\"\n");
    package.write("other/Cargo.toml", "[package]\nname = \"other\"\nedition = \"2024\"\n");
    package.write("other/src/lib.rs", "pub type Count = u8; pub type Hook = Option<Box<dyn Fn()>>;");
    package.run("add --allow-no-vcs", 0).prints("added step");
    let written = package.read("src/lib.rs");
    let (before, after) = written.split_once("partial_debug(skip)").unwrap();
    assert!(before.contains("count: other::Count") && after.contains("hook: other::Hook"), "{written}");
}

#[test]
fn a_place_that_names_nothing_is_an_error() {
    let package = without_logicov("add_places", BOTH);
    package.run("add src/lib.rs:9 -n", 1).says("line 9 of src/lib.rs is in no function");
    package.run("add src/other.rs:1", 1).says("cannot read src/other.rs");
    package.run("add src:1", 1).says("is a folder");
    package.run("add -n --logicov-path src", 1).says("there is no logicov in src");
    package.run("add -n --logicov-git file:///logicov", 0).prints("logicov = { git = \"file:///logicov\" }");
}
