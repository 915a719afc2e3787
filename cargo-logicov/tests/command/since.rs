//! `--since`, which limits a report to what has changed.

use serde_json::json;

use crate::json::each;
use crate::package::Package;
use crate::ran::Ran;

/// `x & x` is relaxed, and so a gap whose tests pass.
const RULES: &str = r#"// Rules.
#[logicov::logic_cover(racc, infeasible = "relax", oracle = |a, _| a)]
pub fn weak(a: bool, b: bool) -> bool {
    a
        || (a && b)
}

#[logicov::logic_cover(mcdc, pc, oracle = |n, on| on & (n > 3))]
pub fn sound(n: u8, on: bool) -> bool {
    let is_high = n
        > 3;
    is_high && on
}

#[logicov::logic_cover(mcdc, oracle = |n| if n == 0 { 1 } else { 2 })]
pub fn sorts(n: u8) -> u8 {
    match n {
        0 => 1,
        _ => u8::pow(
            2,
            1,
        ),
    }
}
"#;

/// The text of each requirement that a report with these `flags` counts.
fn counted(package: &Package, flags: &str, code: i32) -> (Vec<String>, Ran) {
    let ran = package.run(&format!("report --json out.json --fail-under 100 {flags}"), code);
    let report = package.json("out.json");
    let criteria = each(&report["functions"], "criteria").into_iter().flat_map(|all| each(all, "requirements"));
    let texts: Vec<_> =
        criteria.flat_map(|all| each(all, "text")).map(|own| own.as_str().unwrap().to_owned()).collect();
    assert_eq!(report["level"]["counted"], texts.len());
    (texts, ran)
}

#[test]
fn only_what_has_changed_since_the_merge_base_is_gated() {
    let package = Package::new("changed", "dependencies", "pub mod rules;", "");
    package.write("src/rules.rs", RULES);
    for arguments in ["init -b main", "add .", "commit -m first", "switch -c later"] {
        package.git(arguments);
    }
    // What the other branch has done since is no change of ours.
    package.write("src/rules.rs", &RULES.replace("(a && b)", "(b && a)"));
    for arguments in ["commit -am later", "switch main", "config diff.noprefix true", "config diff.context 9"] {
        package.git(arguments);
    }
    package.run("report --fail-under 100", 5);

    package
        .write("src/rules.rs", &RULES.replace("// Rules.", "// More\n// lines.\npub fn new(n: u8) -> bool { n > 1 }"));
    let (texts, ran) = counted(&package, "--since later --lcov out.info", 0);
    assert!(texts.is_empty() && package.read("out.info").contains("::weak"));
    ran.prints("No condition that counts has changed since later").prints("1 changed function with decisions has no");

    package.write("src/rules.rs", &RULES.replace("> 3;", "> 3_u8;").replace("  1,\n", "  1_u32,\n"));
    let (texts, _) = counted(&package, "--since later", 0);
    assert_eq!(texts, ["n > 3_u8", "is_high && on", "is_high && on", "u8::pow(2, 1_u32)"]);

    package.write("src/rules.rs", &RULES.replace("(a && b)", "(a && !b)"));
    package.git("commit -am weaker");
    let (texts, ran) = counted(&package, "--since later", 5);
    assert_eq!(texts, ["b"]);
    ran.says("the coverage level of the changes since later is 0.0%");

    std::fs::rename(package.root.join("src/rules.rs"), package.root.join("src/größe 1.rs")).unwrap();
    package.write("src/lib.rs", "#[path = \"größe 1.rs\"]\npub mod rules;\npub mod fresh;");
    package.write(
        "src/fresh.rs",
        "#[logicov::logic_cover(mcdc, oracle = |up| !up)]\npub fn down(up: bool) -> bool { !up }",
    );
    package.write("src/größe 1.rs", &package.read("src/größe 1.rs").replace("&& on", "&& (on)"));
    let status = package.git("status --porcelain").stdout;
    assert_eq!(counted(&package, "--since HEAD", 0).0, ["up", "on", "is_high && (on)", "is_high && (on)"]);
    assert_eq!(package.git("status --porcelain").stdout, status, "the index is left alone");

    package
        .write("src/größe 1.rs", &package.read("src/größe 1.rs").replace("(n > 3)", "(n > 4)").replace("(on)", "on"));
    counted(&package, "--since HEAD", 4).1.says("tests of `sound` at src/größe 1.rs:9 fail outside the changed lines");
}

#[test]
fn what_is_measured_is_gated_and_traced_in_the_same_way() {
    let library =
        format!("{RULES}#[test]\nfn own() {{ assert!(sound(4, true) && !sound(3, true) && sorts(0) == 1); }}");
    let library = library.replace("mcdc, pc,", "mcdc, trace = \"SRS-1\",");
    let package = Package::new("changed_measured", "dependencies", &library, "[features]\nextra = []\n");
    for arguments in ["init", "add .", "commit -m first"] {
        package.git(arguments);
    }
    package.write("src/lib.rs", &library.replace("> 3;", "> 3_u8;").replace("  1,\n", "  1_u32,\n"));
    let ran = package
        .run("measure --lib -F extra --since HEAD --fail-under 51 --json out.json --lcov out.info --annotations", 5);
    ran.prints("50.0% (1 of 2 met, 1 missing;").prints("::warning file=src/lib.rs,line=19,endLine=22,title=sorts");
    let report = package.json("out.json");
    assert_eq!(report["trace"][0]["functions"][0]["tests"], json!(["own"]));
    assert_eq!(report["build"]["features"], json!({"changed_measured": ["extra"]}));
    assert!(package.read("out.info").contains("MCDC:12,1,t,1,0,on\nMCDC:12,1,f,0,0,on\n"));
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_it_had() {
    let package = Package::new("nested", "dependencies", "#[path = \"inner/rules.rs\"]\npub mod rules;", "");
    package.write("src/inner/rules.rs", RULES);
    for arguments in ["init", "add Cargo.toml", "commit -m first"] {
        package.git(arguments);
    }
    for arguments in ["init", "add .", "commit -m first"] {
        package.git(&format!("-C src/inner {arguments}"));
    }
    counted(&package, "--since HEAD", 5);
    package.git("add src");
    package.git("commit -m second");
    package.write("src/inner/rules.rs", &RULES.replace("> 3;", "> 3_u8;"));
    assert_eq!(counted(&package, "--since HEAD", 0).0, ["n > 3_u8", "is_high && on", "is_high && on"]);
}

#[test]
fn a_revision_that_cannot_be_found_is_refused_before_the_build() {
    let package = Package::new("unversioned", "dependencies", "this does not compile", "");
    let mut command = package.command("report --since main");
    let ran = Ran::of(command.env("GIT_CEILING_DIRECTORIES", package.root.parent().unwrap()), "");
    ran.exits(1).says("`--since` needs the workspace to be in a git repository");
    for arguments in [
        "init -b main",
        "add .",
        "commit -m first",
        "switch --orphan other",
        "commit --allow-empty -m other",
        "switch main",
    ] {
        package.git(arguments);
    }
    package.run("report --since nowhere", 1).says("git knows no commit `nowhere`");
    package.run("report --since=--all", 1).says("git knows no commit `--all`");
    package.run("report --since other", 1).says("have no commit in common");
}
