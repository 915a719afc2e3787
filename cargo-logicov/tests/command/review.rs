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
    let name = package.root.file_name().unwrap().display();
    let text = std::fs::read_to_string(package.root.join(format!("logicov/{name}.{function}.toml")));
    text.unwrap_or_default().matches("[[row]]").count()
}

#[test]
fn only_accepted_rows_are_written() {
    let package = Package::new("answers", "dev-dependencies", LIBRARY, "");
    let review = |answers: &str| Ran::of(&mut package.command("review"), answers);
    review("").exits(6).prints("+ (age = 18, member = true) -> true").says("not approved: 6 new rows");
    assert!(!package.root.join("logicov").exists());

    review("what?\ny\nn\nq\ny\n").exits(6).says("Approved 1 change in logicov/answers.admits.toml");
    assert_eq!([rows(&package, "admits"), rows(&package, "either")], [1, 0]);
    review("s\na\n").exits(6);
    assert_eq!([rows(&package, "admits"), rows(&package, "either")], [1, 3]);
    review("YES\r\ny").exits(0);
    package.cargo_test().exits(0);
    review("").exits(0).says("no test waits for what is left").says("new guard rows");
    package.run("review --accept", 0);
    review("").exits(0).says("no rows wait for approval");
}

#[test]
fn a_changed_result_is_shown_and_a_damaged_table_is_left_alone() {
    let package = Package::new("changed", "dev-dependencies", LIBRARY, "");
    package.run("review --accept", 0);
    package.write("src/lib.rs", &LIBRARY.replace(">= 18", "> 18"));
    let ran = package.run("review --accept", 0).prints("was  [-true-]").prints("now  {+false+}");
    assert!(ran.stderr.lines().last().unwrap().contains("changed outcome"), "{}", ran.stderr);
    package.cargo_test().exits(0);

    let damaged = "format = 1\n[[row\n";
    package.write("logicov/changed.either.toml", damaged);
    package.run("review --accept", 4).says("logicov/changed.either.toml:2");
    package.run("report --json report.json", 4).prints("logicov/changed.either.toml:2");
    assert!(!package.read("report.json").contains(package.root.to_str().unwrap()));
    assert_eq!(package.read("logicov/changed.either.toml"), damaged);
}

#[test]
fn changed_outcomes_come_first_and_no_other_answer_accepts_them() {
    let last = "#[cfg_attr(test, logicov::logic_cover(racc))]
        pub fn last(a: bool, b: bool) -> (&'static str, u8) { (\"[-1-]\", if a && b { 7 } else { 0 }) }";
    let package = Package::new("order", "dev-dependencies", last, "");
    package.run("review --accept", 0);
    let before = package.read("logicov/order.last.toml");
    package.write(
        "src/lib.rs",
        &format!("{LIBRARY}{}", last.replace("{ 7 }", "{ 9 }").replace("{ 0 }", "{ u8::from(a) }")),
    );

    let ran = Ran::of(&mut package.command("review"), "s\na\na\ny\n").exits(6).says("not approved: 2 changed outcomes");
    let place = |text| ran.stdout.find(text).expect(text);
    assert!(place("== 2 changed outcomes ==") < place("last ") && place("last ") < place("== 6 new rows =="));
    assert_eq!([rows(&package, "admits"), rows(&package, "either")], [3, 3]);
    assert_eq!(package.read("logicov/order.last.toml"), before);

    package.run("review --color=always", 6).prints("was  (\"[-1-]\", \x1b[1m\x1b[31m[-7-]\x1b[0m)");
    package.run("review --accept", 0).says("accepted 2 changed outcomes, in `last`");
}

#[test]
fn what_no_test_waits_for_takes_one_answer_and_is_not_pending() {
    let library =
        "#[derive(Clone, Copy, Debug)] #[cfg_attr(test, derive(logicov::Input))] pub enum Tier { Free, Pro, Team }
        #[cfg_attr(test, logicov::logic_cover(racc))]
        pub fn pays(on: bool, tier: &Tier) -> u8 { if on { [0, 5, 9][*tier as usize] } else { 1 } }";
    let package = Package::new("optional", "dev-dependencies", library, "");
    let row = |on, result| format!("[[row]]\narguments = {{ on = {on}, tier = 'Free' }}\nresult = {result}\n");
    let old = format!("format = 1\n{}{}", row(true, 0), row(false, 1));
    package.write("logicov/optional.pays.toml", &old);
    package.run("review", 0).prints("new guard rows ==").says("no test waits for what is left");
    assert_eq!(package.read("logicov/optional.pays.toml"), old);

    let ran = Ran::of(&mut package.command("review"), "y\ny\n").exits(0).prints("== 2 rows to rewrite in format 2 ==");
    assert_eq!(ran.stdout.matches("[y]es").count(), 2);
    assert!(package.read("logicov/optional.pays.toml").contains("tier = \"Team\""));
    package.run("review", 0).says("no rows wait for approval");
}

#[test]
fn a_test_with_the_name_of_the_library_has_its_own_tables() {
    let package = Package::new("twice", "dev-dependencies", LIBRARY, "");
    package.write("tests/twice.rs", LIBRARY);
    package.run("review", 6).says("Running 20 generated tests").says("not approved: 12 new rows");
}

#[test]
fn a_failure_that_approving_cannot_mend_is_said() {
    let wrong = "#[cfg_attr(test, logicov::logic_cover(cc, oracle = |_, member| member))]";
    let package = Package::new("unmended", "dev-dependencies", &format!("{wrong}\n{LIBRARY}"), "");
    package.run("review --accept", 4).says("Approved 4 changes").says("`admits` disagrees with its oracle");
}
