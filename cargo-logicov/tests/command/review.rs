//! `cargo logicov review`, from end to end.

use crate::package::Package;
use crate::ran::Ran;

const LIBRARY: &str = "\
#[cfg_attr(test, logicov::logic_cover(racc))]
pub fn admits(age: u8, member: bool) -> bool { age >= 18 && member }

#[cfg_attr(test, logicov::logic_cover(racc))]
pub fn either(a: bool, b: bool) -> bool { a || b }
";

fn rows(package: &Package, function: &str) -> usize {
    let text = std::fs::read_to_string(package.root.join(format!("logicov/answers.{function}.toml")));
    text.unwrap_or_default().matches("[[row]]").count()
}

#[test]
fn only_accepted_rows_are_written() {
    let package = Package::new("answers", "dev-dependencies", LIBRARY, "");
    let review = |answers: &str| Ran::of(&mut package.command("review"), answers);
    review("").exits(6).prints("+ (age = 18, member = true) -> true").says("not approved: 6 changes");
    assert!(!package.root.join("logicov").exists());

    review("what?\ny\nn\nq\ny\n").exits(6).says("Approved 1 change in logicov/answers.admits.toml");
    assert_eq!([rows(&package, "admits"), rows(&package, "either")], [1, 0]);
    review("s\na\n").exits(6);
    assert_eq!([rows(&package, "admits"), rows(&package, "either")], [1, 3]);
    review("YES\r\ny").exits(0);
    package.cargo_test().exits(0);
    review("").exits(0).says("no rows wait for approval");
}

#[test]
fn a_changed_result_is_shown_and_a_damaged_table_is_left_alone() {
    let package = Package::new("changed", "dev-dependencies", LIBRARY, "");
    package.run("review --accept", 0);
    package.write("src/lib.rs", &LIBRARY.replace(">= 18", "> 18"));
    package
        .run("review --accept", 0)
        .prints("- (age = 18, member = true) -> true")
        .prints("+ (age = 18, member = true) -> false");
    package.cargo_test().exits(0);

    let damaged = "format = 1\n[[row\n";
    package.write("logicov/changed.either.toml", damaged);
    package.run("review --accept", 4).says("logicov/changed.either.toml:2");
    package.run("report --json report.json", 4).prints("logicov/changed.either.toml:2");
    assert!(!package.read("report.json").contains(package.root.to_str().unwrap()));
    assert_eq!(package.read("logicov/changed.either.toml"), damaged);
}

#[test]
fn a_test_with_the_name_of_the_library_has_its_own_tables() {
    let package = Package::new("twice", "dev-dependencies", LIBRARY, "");
    package.write("tests/twice.rs", LIBRARY);
    package.run("review", 6).says("Running 20 generated tests").says("not approved: 12 changes");
}

#[test]
fn a_failure_that_approving_cannot_mend_is_said() {
    let wrong = "#[cfg_attr(test, logicov::logic_cover(cc, oracle = |_, member| member))]";
    let package = Package::new("unmended", "dev-dependencies", &format!("{wrong}\n{LIBRARY}"), "");
    package.run("review --accept", 4).says("Approved 3 changes").says("`admits` disagrees with its oracle");
}
