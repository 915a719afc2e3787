//! What a report says for an auditor, and the forms that other programs read.

use pulldown_cmark::{Event, Options, Parser};
use quick_xml::events::Event as Xml;
use serde_json::json;

use crate::json::{each, function};
use crate::package::Package;

const SOURCE: &str = include_str!("fixtures/evidence.rs");
const HOSTILE_ID: &str = "<b>|*x*\n@all";

#[test]
fn a_report_says_what_was_tested_and_what_was_not() {
    let package =
        Package::new("audited", "dependencies", SOURCE, "[features]\ndefault = [\"a\"]\na = []\nb = []\nc = []\n");
    for path in ["tests/it.rs", "examples/shown.rs", "build.rs"] {
        package.write(path, "fn main() { if std::env::args().count() > 9 { std::process::exit(1) } }");
    }
    package.write("src/stray.rs", "fn broken(");
    package.run("review --accept --features b", 4);
    for arguments in ["init", "add .", "commit -m first"] {
        package.git(arguments);
    }
    let commit = package.git("rev-parse HEAD").stdout;
    package
        .run("report --features b --json out.json --html out.html --markdown out.md", 4)
        .prints("opens  src/lib.rs:3  (your oracle)")
        .prints("tabled  src/lib.rs:14  (approved table)")
        .prints("Without an attribute\n  bare  src/lib.rs:18\n  sorted  src/lib.rs:22\n\n")
        .prints("  SRS-2  100.0%  2 of 2 met; 0 infeasible, 0 waived\n    opens  src/lib.rs:3  2 tests\n")
        .prints(&format!("features  audited: a, b, default\ncommit    {commit}"))
        .says("cannot look for functions without an attribute in src/stray.rs");
    let (report, sentence) = (package.json("out.json"), "2 functions with decisions have no attribute");
    for (file, name) in [("out.html", "<code>sorted</code>"), ("out.md", "- <code>sorted</code>")] {
        let text = package.read(file);
        assert!(
            [sentence, name, "SRS-2", "approved table", commit.trim()].iter().all(|own| text.contains(own)),
            "{text}"
        );
    }
    assert_eq!(each(&report["unannotated"], "name"), ["bare", "sorted"]);
    assert_eq!(each(&report["functions"], "oracle"), ["user", "user", "table"]);
    assert_eq!(each(&report["criteria"], "criterion"), ["pc", "cc", "mcdc"]);
    assert_eq!([&report["criteria"][2]["level"]["met"], &report["criteria"][2]["level"]["counted"]], [3, 5]);
    let build = &report["build"];
    assert!(build["compiler"].as_str().unwrap().starts_with("rustc 1."));
    assert!(build["target"].as_str().unwrap().contains(std::env::consts::ARCH));
    assert_eq!([&build["commit"], &build["dirty"]], [&json!(commit.trim()), &json!(false)]);

    assert_eq!(function(&report, "opens")["trace"], json!([HOSTILE_ID, "SRS-1", "SRS-2"]));
    assert_eq!(each(&report["trace"], "passed"), [true, false, true]);
    assert_eq!(each(&report["trace"][1]["functions"], "name"), ["opens", "shuts"]);
    assert_eq!(report["trace"][1]["functions"][0]["tests"][0], "logicov_opens::agrees");
    assert_eq!(
        report["trace"][2]["functions"][0]["tests"],
        json!(["logicov_opens::pc::result_false", "logicov_opens::pc::result_true"])
    );

    package.write("src/stray.rs", "");
    package.run("report --features b", 4).prints("with uncommitted changes").prints(sentence);
}

#[test]
fn the_records_of_a_tracefile_agree_as_lcov_demands() {
    let library = "pub fn outer(a: bool, b: bool) -> u8 {\nfn inner(c: bool) -> bool {\n!c }\n\
        let half = u8::from(b && inner(a));\nif a { 1 } else { half } }\n\
        #[test] fn runs() { outer(true, false); outer(false, false); }";
    let package = Package::plain("consistent", library, "");
    package.run("measure --lib --lcov out.info", 0);
    let lcov = package.read("out.info");
    let records = |kind: &str| lcov.lines().filter_map(|line| line.strip_prefix(kind)).collect::<Vec<_>>();
    assert_eq!(records("DA:"), ["1,1", "2,0", "3,0", "4,0", "5,1"]);
    assert_eq!(records("BRDA:4,"), ["0,0,-", "0,1,-"]);
    assert_eq!(records("FNDA:"), ["1,consistent::outer"]);
}

#[test]
fn each_format_holds_the_gaps_and_keeps_text_as_text() {
    let package = Package::new("formats", "dependencies", "#[path = \"a,&b.rs\"]\npub mod inner;", "");
    package.write("src/a,&b.rs", SOURCE);
    let ran = package.run("report --lcov out.info --cobertura out.xml --markdown out.md --annotations", 4);
    let condition = r#"text != "<i>&%0A,|`\\|[x](y)""#;

    let lcov = package.read("out.info");
    let records = |kind: &str| lcov.lines().filter_map(|line| line.strip_prefix(kind)).collect::<Vec<_>>();
    assert_eq!(records("SF:"), ["src/a,&b.rs"]);
    assert_eq!(records("DA:"), ["3,1", "4,1", "5,1", "9,0", "10,0", "14,0", "15,0"]);
    assert_eq!(records("MCDC:5,"), ["2,t,1,0,b", "2,f,1,0,b", "2,t,1,1,c", "2,f,1,1,c"]);
    assert_eq!(records("MCDC:10,")[3], format!("2,f,0,1,{condition}"));
    assert_eq!(
        ["MCF:", "MCH:", "BRF:", "BRH:", "FNF:", "FNH:"].map(|kind| records(kind)[0]),
        ["10", "6", "9", "5", "3", "1"]
    );

    let (xml, mut found) = (package.read("out.xml"), Vec::new());
    let mut reader = quick_xml::Reader::from_str(&xml);
    loop {
        match reader.read_event().unwrap() {
            Xml::Start(element) | Xml::Empty(element) => {
                let wanted = ["branch-rate", "filename", "condition-coverage"];
                let values = wanted.into_iter().filter_map(|name| element.try_get_attribute(name).unwrap());
                found.extend(values.map(|own| own.value.into_owned()));
            }
            Xml::Eof => break,
            _ => {}
        }
    }
    for value in ["0.5555", "src/a,&amp;b.rs", "100% (3/3)", "0% (0/2)"] {
        assert!(found.iter().any(|own| own == value), "{value} in {found:?}");
    }

    let (markdown, mut shown) = (package.read("out.md"), String::new());
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::Text(text) => shown += &text,
            Event::InlineHtml(tag) => assert!(["<code>", "</code>", "<br>"].contains(&&*tag), "{tag}"),
            _ => {}
        }
    }
    assert!(shown.contains(condition) && shown.contains(&HOSTILE_ID.replace('\n', "\\n")), "{shown}");

    let (pause, rest) = ran.stdout.strip_prefix("::stop-commands::").unwrap().split_once('\n').unwrap();
    let (text, commands) = rest.split_once(&format!("\n::{pause}::\n")).unwrap();
    assert!(text.contains("Coverage level") && commands.lines().all(|line| line.starts_with("::")), "{commands}");
    let place = "::error file=src/a%2C&b.rs,line=10,endLine=10,title=shuts%3A mcdc not found::";
    assert!(
        commands.contains(&format!("{place}`{}` is true and decides the result%0A", condition.replace('%', "%25"))),
        "{commands}"
    );
}

#[test]
fn a_summary_and_annotations_stay_small_however_many_gaps_there_are() {
    let function =
        |index| format!("#[logicov::logic_cover(cc)]\npub fn f{index}(a: bool, b: bool) -> bool {{ a & b }}\n");
    let bare = |index| format!("pub fn g{index}(n: u8) -> bool {{ n > 1 }}\n");
    let library: String = (0..25).map(function).chain((0..2000).map(bare)).collect();
    let package = Package::new("bounded", "dependencies", &library, "");
    let ran = package.run("report --markdown out.md --annotations --html out.html", 4).prints("76 more gaps");
    assert_eq!(ran.stdout.lines().filter(|line| line.starts_with("::error")).count(), 49);
    let markdown = package.read("out.md");
    assert!(markdown.len() < 30_000 && markdown.contains("more are left out") && markdown.contains("### Build"));
    let page = package.read("out.html");
    assert_eq!(page.matches("<details class=\"function\">").count(), 25, "they are folded");
    assert!(page.contains("g1999"));
}
