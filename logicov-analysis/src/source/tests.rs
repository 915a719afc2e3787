//! Which macro a call names, in crates of several files.

use std::path::PathBuf;

use super::*;

/// A folder of files, which lasts as long as this does.
pub(super) struct Folder(pub PathBuf);

impl Folder {
    pub fn new(name: &str, files: &[(&str, &str)]) -> Self {
        let folder = Self(std::env::temp_dir().join(format!("logicov-{name}-{}", std::process::id())));
        for (path, text) in files {
            let path = folder.0.join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, with_macros(text)).unwrap();
        }
        folder
    }

    /// What each of `calls` names where `HERE` stands in `file`. A macro of the crate is told by the word that it
    /// accepts.
    fn resolved(&self, file: &str, calls: &str) -> String {
        let path = self.0.join(file);
        let column = std::fs::read_to_string(&path).unwrap().find("HERE").unwrap();
        let one = |call: &str| {
            let names: Vec<_> = call.split("::").map(str::to_owned).collect();
            match Origin::new(&path).resolve_macro(&names, LineColumn { line: 1, column }).unwrap() {
                Resolved::Foreign(root) => root.unwrap_or("-".to_owned()),
                Resolved::Own(variants) => {
                    let accepted =
                        |word: &&str| variants.iter().any(|own| own.invocation(&word.parse().unwrap()).is_some());
                    ["p", "q", "r"].into_iter().filter(accepted).collect()
                }
            }
        };
        calls.split(' ').map(one).collect::<Vec<_>>().join(" ")
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        _ = std::fs::remove_dir_all(&self.0);
    }
}

/// `text` with `«name = word»` as the definition of a macro that accepts that word.
fn with_macros(text: &str) -> String {
    text.replace('«', "macro_rules! ")
        .replace(" = p»", " { (p) => {} }")
        .replace(" = q»", " { (q) => {} }")
        .replace(" = r»", " { (r) => {} }")
}

#[test]
fn a_name_means_the_last_definition_in_whose_scope_it_stands() {
    let files = [
        (
            "src/lib.rs",
            "«a = p» «b = p» #[macro_use] mod shared; mod closed; mod inner; mod deep { mod user; } «late = p»",
        ),
        ("src/shared/mod.rs", "«b = q» #[macro_use] #[path = \"../other.rs\"] mod named; fn f() { «local = p» }"),
        (
            "src/other.rs",
            "«c = r» #[cfg(unix)] «d = p» #[cfg(not(unix))] «d = q» #[path = \"lib.rs\"] mod cycle; mod absent;",
        ),
        ("src/closed.rs", "«assert = p» «a = r»"),
        ("src/inner.rs", "#![macro_use] cfg_if! { if #[cfg(unix)] { «e = p» } }"),
        ("src/deep/user.rs", "mod m { «f = p» } #[macro_use] mod n { «g = p» } HERE «b = r»"),
    ];
    let folder = Folder::new("textual", &files);
    assert_eq!(folder.resolved("src/deep/user.rs", "a b c d e g"), "p q r pq p p");
    assert_eq!(folder.resolved("src/deep/user.rs", "assert late local f"), "- - - -");
}

#[test]
fn a_path_or_an_import_leads_to_an_exported_macro() {
    let files = [
        ("Cargo.toml", "[lib]\npath = \"code/root.rs\""),
        ("code/root.rs", "mod user; mod glob; mod tools;"),
        ("code/tools.rs", "#[macro_export] «ensure = p» «hidden = q» pub(crate) use hidden as assert; «private = r»"),
        ("code/user.rs", "use {crate::tools::{self, assert}, anyhow::ensure, crate::ensure as must}; HERE"),
        ("code/glob.rs", "use crate::*; fn f() { use eyre::ensure; } HERE"),
    ];
    let folder = Folder::new("paths", &files);
    assert_eq!(
        folder.resolved("code/user.rs", "assert ensure must crate::ensure tools::assert log::ensure"),
        "q anyhow p p q log"
    );
    assert_eq!(folder.resolved("code/glob.rs", "ensure assert private"), "p - -");
}

#[test]
fn the_root_of_a_test_is_found_and_a_stray_file_is_its_own() {
    let files = [
        ("Cargo.toml", ""),
        ("src/lib.rs", "«a = p» mod"),
        ("src/stray.rs", "«b = r» HERE } ] use { macro_rules! c {"),
        ("tests/all.rs", "«a = q» mod common;"),
        ("tests/common/mod.rs", "HERE #["),
    ];
    let folder = Folder::new("roots", &files);
    assert_eq!(folder.resolved("tests/common/mod.rs", "a"), "q");
    assert_eq!(folder.resolved("src/stray.rs", "a b"), "- r");
}
