//! What the docs say that the command prints.

use crate::package::Package;
use crate::scratch::Scratch;

/// Each example in `docs/scan.md` runs on the page's `rs` block, as `src/lib.rs`.
#[test]
fn the_commands_print_what_the_manual_shows() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/scan.md")).unwrap();
    let blocks = |language: &'static str| page.split("```").filter_map(move |block| block.strip_prefix(language));
    let scratch = Scratch::with(&[("src/lib.rs", blocks("rs\n").next().unwrap())]);
    let examples: Vec<_> = blocks("console\n$ cargo logicov ").map(|block| block.split_once('\n').unwrap()).collect();
    assert_eq!(examples.len(), 3);
    for (command, shown) in examples {
        let words = shlex::split(command).unwrap();
        assert_eq!(scratch.run(&words.iter().map(String::as_str).collect::<Vec<_>>(), 0).stdout, shown, "{command}");
    }
}

#[test]
fn add_prints_what_the_manual_shows() {
    let page = include_str!("../../../docs/add.md");
    let block = |start| page.split("```").find_map(|block| block.strip_prefix(start)).unwrap();
    let (command, shown) = block("console\n$ cargo logicov ").split_once('\n').unwrap();
    assert_eq!(Package::new("add_manual", "dev-dependencies", block("rs\n"), "").run(command, 0).stdout, shown);
}

#[test]
fn the_guide_to_an_existing_crate_works() {
    let page = include_str!("../../../docs/adopting.md");
    let blocks = |start| page.split("```").filter_map(move |block| block.strip_prefix(start));
    let package = Package::new("adopting_manual", "dev-dependencies", blocks("rs\n").next().unwrap(), "");
    let steps: Vec<_> = blocks("console\n$ cargo logicov ").map(|block| block.split_once('\n').unwrap()).collect();
    assert_eq!(steps.len(), 3);
    for (command, shown) in steps {
        package.run(&command.replace("add", "add --allow-no-vcs"), 0).prints(shown);
    }
}

#[test]
fn the_table_of_traced_requirements_is_as_the_manual_shows() {
    let page = include_str!("../../../docs/evidence.md");
    let block = |start| page.split("```").find_map(|block| block.strip_prefix(start)).unwrap();
    Package::new("trace_manual", "dependencies", block("rust\n"), "").run("report", 0).prints(block("console\n"));
}

#[test]
fn measure_prints_what_the_manual_shows() {
    let examples: Vec<_> = include_str!("../../../docs/measure.md").split("```rs\n").skip(1).collect();
    assert_eq!(examples.len(), 2);
    for example in examples {
        let parts: Vec<_> = example.split("```").collect();
        let (command, shown) = parts[2].strip_prefix("console\n$ cargo logicov ").unwrap().split_once('\n').unwrap();
        Package::plain("measure_manual", parts[0], "").run(command, 0).prints(shown);
    }
}

#[test]
fn the_version_follows_the_name_of_the_package() {
    assert_eq!(
        Scratch::with(&[]).run(&["--version"], 0).stdout,
        format!("cargo-logicov {}\n", env!("CARGO_PKG_VERSION"))
    );
}
