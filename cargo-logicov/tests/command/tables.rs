//! Tables in real packages: whose file is which, and what may write one.

use std::fs;

use crate::package::Package;
use crate::ran::Ran;

const ADULT: &str = "#[cfg_attr(test, logicov::logic_cover(racc))]
pub fn admits(age: u8, member: bool) -> bool { age >= 18 && member }
";
const FORMAT_1: &str = "format = 1 # mine
[[row]]\narguments = { age = 18, member = true }\nresult = true
[[row]]\narguments = { age = 17, member = true }\nresult = false
[[row]]\narguments = { age = 18, member = false }\nresult = false
";

fn program(age: u8) -> String {
    ADULT.replace("18", &age.to_string()) + "fn main() { admits(0, true); }"
}

fn files(package: &Package) -> Vec<String> {
    let entries = fs::read_dir(package.root.join("logicov")).into_iter().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn targets_of_one_name_have_their_own_tables() {
    let targets = "[[example]]\nname = 'x'\npath = 'demos/x.rs'\ntest = true\n[[bench]]\nname = 'x'\ntest = true\n";
    let package = Package::new("kinds", "dev-dependencies", "", targets);
    for (path, age) in [("src/bin/x.rs", 18), ("demos/x.rs", 21), ("tests/x.rs", 30), ("benches/x.rs", 40)] {
        package.write(path, &program(age));
    }
    package.run("review --accept", 0);
    assert_eq!(files(&package), ["bench", "bin", "example", "test"].map(|kind| format!("{kind}-x.admits.toml")));
    package.run("report", 0);

    fs::remove_file(package.root.join("logicov/example-x.admits.toml")).unwrap();
    package.run("review", 6).prints("+ (age = 21, member = true) -> true");
}

#[test]
fn an_example_finds_the_table_that_it_had_under_the_name_of_a_binary() {
    let targets = "[[example]]\nname = 'alone'\ntest = true\n[[example]]\nname = 'both'\ntest = true\n";
    let package = Package::new("former", "dev-dependencies", "", targets);
    ["examples/alone.rs", "examples/both.rs", "src/bin/both.rs"]
        .iter()
        .for_each(|path| package.write(path, &program(18)));
    ["alone", "both"].iter().for_each(|name| package.write(&format!("logicov/bin-{name}.admits.toml"), FORMAT_1));
    assert!(!package.run("report", 0).stderr.contains("warning"));
    package.run("review --accept", 0);
    assert_eq!(files(&package), ["bin-both", "example-alone", "example-both"].map(|own| format!("{own}.admits.toml")));
    assert!(files(&package).iter().all(|name| package.read(&format!("logicov/{name}")).contains("format = 2 # mine")));
}

#[test]
fn a_package_that_has_moved_keeps_its_tables() {
    let package = Package::new("moving", "dev-dependencies", ADULT, "");
    package.run("review --accept", 0);
    let moved = Package { root: package.root.with_file_name("moved") };
    _ = fs::remove_dir_all(&moved.root);
    fs::rename(&package.root, &moved.root).unwrap();
    let ran = moved.run("report --json report.json", 0);
    assert!(!ran.stderr.contains("warning"), "{}", ran.stderr);
    assert_eq!(moved.json("report.json")["functions"][0]["package"], "moving");
}

#[test]
fn a_variable_in_the_configuration_makes_no_command_approve() {
    let package = Package::new("configured", "dev-dependencies", ADULT, "");
    package.write(".cargo/config.toml", "[env]\nLOGICOV_APPROVE = { value = '1', force = true }\n");
    package.run("report", 4);
    package.run("review", 6);
    package.run("measure --generated", 4);
    assert_eq!(files(&package), [""; 0]);
    package.cargo_test().exits(0);
}

#[test]
fn an_orphan_is_offered_to_the_function_that_has_no_table() {
    let package = Package::new("orphan", "dev-dependencies", &ADULT.replace("admits", "lets_in"), "");
    package.write("logicov/orphan.admits.toml", &FORMAT_1.replace("# mine", "\nfunction = 'admits'"));
    let command = "mv logicov/orphan.admits.toml logicov/orphan.lets_in.toml";
    package.run("report", 4).says(command);
    package.run("review --accept", 6).prints(command);
    assert_eq!(files(&package), ["orphan.admits.toml"]);

    Ran::of(&mut package.command("review"), "y\na\ny\n").exits(0);
    assert_eq!(files(&package), ["orphan.admits.toml", "orphan.lets_in.toml"]);

    let words: Vec<_> = command.split(' ').skip(1).map(|path| package.root.join(path)).collect();
    fs::rename(&words[0], &words[1]).unwrap();
    package.run("review --accept", 0);
    assert!(package.read("logicov/orphan.lets_in.toml").contains("function = \"lets_in\""));
}
