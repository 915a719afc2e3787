//! Which targets are run, and finding their sources, in workspaces that are laid out or built in unusual ways.

use crate::json::each;
use crate::package::{Package, manifest};
use crate::ran::Ran;

const FOREIGN: &str = "fn main() { panic!(\"another harness runs the user's tests\") }";

fn annotated(name: &str) -> String {
    format!(
        "#[logicov::logic_cover(racc, oracle = |a, b| b && a)]\npub fn {name}(a: bool, b: bool) -> bool {{ a && b }}\n"
    )
}

#[test]
fn a_target_flag_reaches_only_the_package_that_it_is_meant_for() {
    let members = "members = [\"custom\", \"gated\"]\ndefault-members = [\".\", \"custom\"]\n[features]\nextra = []\n";
    let package = Package::new("namesakes", "dependencies", &annotated("in_library"), members);
    package.write("tests/api.rs", &format!("#![cfg(feature = \"extra\")]\n{}", annotated("in_test")));
    let custom = "[features]\nother = []\n[lib]\nharness = false\n[[test]]\nname = \"api\"\nharness = false\n";
    package.write("custom/Cargo.toml", &(manifest("custom", "dependencies") + custom));
    package.write("custom/src/lib.rs", &format!("#[cfg(test)]\n{FOREIGN}"));
    package.write("custom/tests/api.rs", FOREIGN);
    package.write("custom/tests/shared.rs", &annotated("in_shared"));
    let gated = "[features]\noff = []\n[lib]\ntest = false\n[[test]]\nname = \"api\"\nrequired-features = [\"off\"]\n";
    package.write("gated/Cargo.toml", &(manifest("gated", "dependencies") + gated));
    package.write("gated/src/lib.rs", "#[cfg(test)]\ncompile_error!(\"this has no tests\");");
    package.write("gated/tests/api.rs", "");
    package.run("report --workspace --features extra,custom/other --json out.json", 0);
    assert_eq!(each(&package.json("out.json")["functions"], "name"), ["in_library", "in_test", "in_shared"]);
    package.run("review --workspace", 0);

    package.write("src/lib.rs", "pub fn both(a: bool, b: bool) -> bool { a && b }\n");
    package.run("add --allow-no-vcs -p namesakes", 0);
    assert!(package.read("src/lib.rs").contains("logic_cover"));
}

#[test]
#[cfg(unix)]
fn the_source_is_found_under_a_remapped_path_and_after_a_move() {
    let mut package = Package::new("remapped", "dependencies", "", "");
    // rustc names a file in full if its path does not start from the workspace.
    package.write(
        "src/lib.rs",
        &format!("{}include!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/src/b.rs\"));", annotated("a")),
    );
    package.write("src/b.rs", &annotated("b"));
    // `RUSTFLAGS` would build every dependency again.
    let wrapper = package.root.with_file_name("remap");
    std::fs::write(&wrapper, "#!/bin/sh\nexec \"$@\" --remap-path-prefix=src=/virtual\n").unwrap();
    std::fs::set_permissions(&wrapper, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    let check = |package: &Package| {
        Ran::of(package.command("report --json out.json").env("RUSTC_WORKSPACE_WRAPPER", &wrapper), "").exits(0);
        let report = package.json("out.json");
        let mut files: Vec<_> =
            each(&report["functions"], "file").into_iter().map(|own| own.as_str().unwrap()).collect();
        files.sort();
        assert_eq!(files, ["src/b.rs", "src/lib.rs"]);
        assert!(each(&report["functions"], "source").iter().all(|source| source["text"].is_string()));
    };
    check(&package);
    let moved = package.root.with_file_name("remapped-moved");
    _ = std::fs::remove_dir_all(&moved);
    std::fs::rename(&package.root, &moved).unwrap();
    package.root = moved;
    check(&package);
}

#[test]
fn the_target_and_the_profile_go_to_cargo() {
    let package = Package::new("profiled", "dependencies", &annotated("both"), "");
    package.run("report --profile dev", 0).prints("profile   dev");
    package.run("report --profile nowhere", 1).says("profile `nowhere` is not defined");
    package.run("report --target nowhere", 1).says("nowhere");
    package.run("report --profile dev --release", 2);
}
