//! `measure` on code that takes more than one file: included items, and the macros of another crate.

use crate::package::Package;

#[test]
fn included_files_and_the_arguments_of_logging_macros_count() {
    let library = r#"
        include!("parts/both.rs");
        pub fn note(n: u8) { log::debug!("{}", n > 1 && n < 5) }
        #[test]
        fn all() {
            assert!(both(true, true) && !both(true, false) && !both(false, true));
            [1, 2, 5].into_iter().for_each(note);
        }"#;
    let package = Package::plain("beyond", library, "[dependencies]\nlog = { path = \"log\" }\n");
    package.write("src/parts/both.rs", "pub fn both(a: bool, b: bool) -> bool { a && b }");
    package.write("log/Cargo.toml", "[package]\nname = \"log\"\nedition = \"2024\"\n");
    package.write("log/src/lib.rs", "#[macro_export] macro_rules! debug { ($($all:tt)*) => { println!($($all)*) } }");
    package.run("measure --lib", 0).prints("Your tests reach 100.0% (4 of 4 met;").prints("src/parts/both.rs:1");
}

#[test]
fn a_file_that_only_the_compiler_can_find_is_a_gap_until_it_is_waived() {
    let library = "include!(concat!(\"ma\", \"de.rs\"));\npub fn is_on(on: bool) -> bool { on }\n\
        #[test] fn all() { assert!(is_on(true) && !is_on(false)) }";
    let package = Package::plain("computed", library, "");
    package.write("src/made.rs", "pub fn both(a: bool, b: bool) -> bool { a && b }");
    package.run("measure --lib --fail-under 100", 5).prints("the included code is not measured");
    package.write("src/lib.rs", &format!("// logicov: waive(reason = \"generated\")\n{library}"));
    package.run("measure --lib --fail-under 100", 0).prints("1 waived");
}

#[test]
fn a_rule_that_hands_all_its_tokens_to_a_deciding_macro_is_a_gap() {
    let library = "macro_rules! same { ($($all:tt)*) => { assert_eq!($($all)*) } }\n\
        macro_rules! is { ($($all:tt)*) => { matches!($($all)*) } }\n\
        pub fn check(n: u8) -> u8 { same!(n, 1); is!(n, 1).into() }\n\
        #[test] fn all() { check(1); }";
    let package = Package::plain("forwarded", library, "");
    package.run("measure --lib --fail-under 100", 5).prints("`assert_eq!($all)`").prints("`matches!($all)`");
}

#[test]
fn a_test_sees_source_text_and_quoted_attributes_as_they_are_written() {
    let library = r##"pub mod rule;
        pub const fn text(on: bool) -> &'static str { if on { include_str!("rule.rs") } else { "" } }
        #[test] fn quoted() { assert!(stringify!(#[logic_cover(pc)] fn f() {}).contains("pc")); }"##;
    let package = Package::plain("verbatim", library, "");
    package.write("src/rule.rs", "pub fn both(a: bool, b: bool) -> bool { a && b }");
    let test = r#"#[test] fn same() {
        let written = std::fs::read_to_string("src/rule.rs").unwrap();
        assert_eq!([include_str!("../src/rule.rs"), verbatim::text(true), verbatim::text(false)], [&written, &written, ""]);
    }"#;
    package.write("tests/text.rs", test);
    package.run("measure --tests", 0).says("2 tests, of which 0 failed").prints("(3 of 5 met, 2 missing");
}

#[test]
fn a_method_that_a_dependency_hides_proves_nothing_to_measure_or_to_the_attribute() {
    let library = r#"
        #[cfg_attr(test, logicov::logic_cover(pc, infeasible = "skip", oracle = |n| n == Some(0)))]
        pub fn is_zero(n: Option<u8>) -> bool { n.is_some() && n.is_none() }
        #[test]
        fn unset() { assert!(!is_zero(None)) }"#;
    let more = "[dependencies]\ndark = { package = \"shadows\", path = \"the shadows\" }\n";
    let package = Package::new("hidden", "dev-dependencies", "", more);
    package.write("the shadows/Cargo.toml", "[package]\nname = \"shadows\"\nedition = \"2024\"\n");
    package.write("the shadows/src/lib.rs", include_str!("../../../tests/libraries/shadows.rs"));

    package.write("src/lib.rs", &format!("pub use dark::Blank; {library}"));
    package.run("measure --lib", 0).prints("(0 of 2 met, 2 missing; 0 infeasible");
    package.cargo_test().exits(0).prints("0 ignored");

    package.write(
        "src/lib.rs",
        &format!("pub use dark::Twice; {}", library.replace("n == Some(0)", "n == Some(0) && n.is_none()")),
    );
    package.run("measure --lib", 0).prints("2 infeasible");
    package.cargo_test().exits(0).prints("1 ignored");
}
