//! Proofs that involve more than one file or crate. The others are in `tests/cases/proofs.cases`.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::compiler::Build;

/// The path of a file with this `text`, beside the source of the crate that is called `name`.
fn beside(name: &str, file: &str, text: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates").join(name);
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join(file), text).unwrap();
    folder.join(file)
}

#[test]
fn editing_a_constant_in_another_file_takes_effect() {
    let source = "mod limits;
        #[logic_cover(racc, oracle = |n| (201..=900).contains(&n))]
        pub fn f(n: u32) -> bool { n > 200 && n <= limits::MOST }";
    beside("other-file", "limits.rs", "pub const MOST: u32 = 9 * 10;");
    let build = Build::with("rustc", "other-file", source, &[]);
    assert!(!build.succeeded && build.report().contains("`limits::MOST` is 90"), "{}", build.report());
    beside("other-file", "limits.rs", "pub const MOST: u32 = 9 * 100;");
    let run = Build::clean("other-file", source, &[]).run(&[]);
    assert!(run.succeeded && run.results.len() == 5, "{}", run.output);
}

#[test]
fn another_attribute_may_shadow_a_parameter() {
    let halve = "use proc_macro::{Group, TokenStream, TokenTree};
        #[proc_macro_attribute]
        pub fn halve(_: TokenStream, item: TokenStream) -> TokenStream {
            let mut tokens: Vec<_> = item.into_iter().collect();
            let Some(TokenTree::Group(body)) = tokens.pop() else { panic!() };
            let first: TokenStream = \"let old = n; let n = old / 2; if old < 100 { return false; }\".parse().unwrap();
            let all = first.into_iter().chain(body.stream()).collect();
            tokens.into_iter().chain([Group::new(body.delimiter(), all).into()]).collect()
        }";
    let library = beside("shadowed", "halve.rs", halve);
    let arguments = ["halve.rs", "--crate-type=proc-macro", "--edition=2024", "--extern=proc_macro"];
    assert!(Command::new("rustc").args(arguments).current_dir(library.parent().unwrap()).status().unwrap().success());
    let source = "#[halve::halve]
        #[logic_cover(mcdc, oracle = |n| (100..120).contains(&n))]
        pub fn f(n: u8) -> bool { n < 60 }";
    let run = Build::clean("shadowed", source, &["--extern=halve", "-L."]).run(&[]);
    assert!(run.succeeded && !run.output.contains("ignored,"), "{}", run.output);
}
