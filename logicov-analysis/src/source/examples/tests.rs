use logicov_core::logic::Literal;

use super::MAX_EXAMPLES;
use crate::source::Origin;
use crate::source::tests::Folder;

/// The examples for `Reader::read` in `src/reader.rs`.
fn examples(folder: &Folder) -> Vec<String> {
    let text = |literal| match literal {
        Literal::Text(units) => units.into_iter().filter_map(char::from_u32).collect(),
        other => panic!("{other:?}"),
    };
    Origin::new(&folder.0.join("src/reader.rs")).examples("read", Some("Reader")).into_iter().map(text).collect()
}

#[test]
fn the_nearest_tests_and_doc_examples_come_first() {
    let root = r#"
        //! ```
        //! load("caller");
        //! ```
        //! Not "prose".
        mod reader;
        #[cfg(test)] mod checks;
        #[cfg_attr(test, logic_cover(mcdc))] fn load(text: &str) { Reader.read("code") }
        #[cfg(not(test))] fn real() { read("real") }
        #[test] fn unrelated() { assert!(other("crate"), "got {:?}", 'x') }"#;
    let reader = r#"
        impl Reader { fn read(&self, text: &str) {} }
        #[cfg(test)] mod tests {
            static UNUSED: &[u8] = b"file";
            static BYTES: [u8; 2] = [0x68, b'i'];
            mod inner { case! { Reader.read(&BYTES) } }
        }"#;
    let files = [
        ("Cargo.toml", ""),
        ("src/lib.rs", root),
        ("src/reader.rs", reader),
        ("src/checks.rs", r#"fn helper() { x.read("name") }"#),
        ("tests/all/main.rs", r#"#[test] fn both() { Reader::new().read("name and type") }"#),
    ];
    let folder = Folder::new("examples", &files);
    assert_eq!(examples(&folder), ["hi", "name and type", "name", "file", "caller", "crate"]);
    let origin = Origin::new(&folder.0.join("src/lib.rs"));
    assert!(matches!(&origin.take_example_files()[..], [only] if only.ends_with("tests/all/main.rs")));
    assert!(origin.take_example_files().is_empty());
}

#[test]
fn a_large_crate_gives_a_bounded_number_and_no_test_crowds_out_the_others() {
    let table: String = (0..1000).map(|case| format!("read(\"case {case}\");")).collect();
    let others: String = (0..1000).map(|case| format!("#[test] fn t{case}() {{ read(\"test {case}\") }}")).collect();
    let reader = format!("#[test] fn table() {{ {table} }} {others}");
    let found = examples(&Folder::new("many", &[("src/lib.rs", "mod reader;"), ("src/reader.rs", &reader)]));
    assert_eq!(found.len(), MAX_EXAMPLES.0);
    assert!(["case 0", "case 992", "test 0"].iter().all(|text| found.iter().any(|own| own == text)));
}
