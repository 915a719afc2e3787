//! Decisions in macro calls, and those that are not seen, through every command.

use crate::json::{each, requirements};
use crate::package::Package;

const ROOT: &str = "#[macro_use]\n#[path = \"tools/all.rs\"]\nmod tools;\npub mod guarded;\n\
                    thread_local!(static LAST: std::cell::RefCell<String> = Default::default());";
const TOOLS: &str = "macro_rules! assert { ($test:expr) => { if !$test { return Err(stringify!($test)); } } }\n\
                     macro_rules! note { ($($all:tt)*) => { drop(format!($($all)*)) } }";

#[test]
fn macros_of_other_files_are_read_and_a_gap_counts_until_it_is_waived() {
    let package = Package::new("guarded", "dependencies", ROOT, "[dependencies.anyhow]\nversion = \"1\"\n");
    let functions = include_str!("fixtures/guarded.rs");
    package.write("src/tools/all.rs", TOOLS);
    package.write("src/guarded.rs", functions);
    package.run("explain src/guarded.rs:16", 0).prints("n >= 4").prints("not seen");

    // Measuring must not change a message, which the fixture's own test compares.
    package
        .run("measure --annotated", 0)
        .prints("3 of 7 met, 4 not seen")
        .prints("a macro uses the text of this argument");
    package
        .run("report --json report.json --html report.html --fail-under 100", 5)
        .prints("85.7% (6 of 7 met, 1 not seen; 0 infeasible, 0 waived)")
        .prints("not seen    line 17");
    let report = package.json("report.json");
    assert_eq!(each(requirements(&report, "checked"), "outcome"), ["met", "not_seen"]);
    assert_eq!(report["level"]["not_seen"], 1);
    assert!(package.read("report.html").contains("<th class=\"number\">Not seen</th>"));

    let waiver = r#"waive(test = "note_lbrace_rbrace_n_gt_100_not_seen", reason = "it only logs"), oracle = |n| if"#;
    package.write("src/guarded.rs", &functions.replace("oracle = |n| if", waiver));
    package.run("report --fail-under 100", 0).prints("6 of 6 met; 0 infeasible, 1 waived");
}
