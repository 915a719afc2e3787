//! What a path names, in crates of several files.

use proc_macro2::LineColumn;

use super::super::tests::Folder;
use super::super::{Origin, outside};
use super::{ItemKind, ModuleId, Named, Names, Space};

/// Calls `ask` with the names of the crate that has these `files`, and a way to look up a value where `HERE` stands in the first.
fn with<T>(name: &str, files: &[(&str, &str)], ask: impl FnOnce(&Names, &dyn Fn(&str) -> Named) -> T) -> T {
    let folder = Folder::new(name, files);
    let origin = Origin::new(&folder.0.join(files[0].0));
    let (names, module) = origin.viewpoint(LineColumn { line: 1, column: files[0].1.find("HERE").unwrap() }).unwrap();
    ask(names, &|path| names.find(module, &path.split("::").map(str::to_owned).collect::<Vec<_>>(), Space::Values))
}

/// The value of each of the constants at `paths`, or `?` for a path that names no one constant.
fn values(name: &str, files: &[(&str, &str)], paths: &str) -> String {
    with(name, files, |names, find| {
        let value = |path| match find(path) {
            Named::Item(ItemKind::Constant, id) => names.text(id).rsplit([' ', ';']).nth(1).unwrap().to_owned(),
            _ => "?".to_owned(),
        };
        paths.split(' ').map(value).collect::<Vec<_>>().join(" ")
    })
}

#[test]
fn a_path_is_followed_through_files_imports_and_aliases() {
    let files = [
        ("src/a.rs", "use crate::b::{self as other, B as RENAMED}; type T = other::S; const A: u8 = 1; fn HERE() {}"),
        ("src/lib.rs", "mod a; mod b; const A: u8 = 2;"),
        ("src/b/mod.rs", "pub const B: u8 = 3; pub struct S; impl S { pub const C: u8 = 4; } pub use super::A as D;"),
    ];
    let paths = "A self::A super::A crate::A RENAMED other::B T::C other::D B other::A";
    assert_eq!(values("paths", &files, paths), "1 1 2 2 3 3 4 2 ? ?");
}

#[test]
fn an_item_hides_a_glob_and_a_module_hides_its_parent() {
    let text = "const A: u8 = 1; const D: u8 = 5; mod m { pub const A: u8 = 2; pub const B: u8 = 3; } \
        mod n { use crate::m::*; const B: u8 = 4; fn HERE() {} }";
    assert_eq!(values("globs", &[("src/lib.rs", text)], "A B D"), "2 4 ?");
}

#[test]
fn two_candidates_or_a_circle_give_no_answer() {
    let text = "mod m { pub const A: u8 = 1; pub use crate::n::C; } mod n { pub const A: u8 = 2; pub use crate::m::C; } \
        use m::*; use n::*; #[cfg(unix)] const B: u8 = 3; #[cfg(not(unix))] const B: u8 = 4; \
        wrap! { const D: u8 = 5; } fn HERE() { const E: u8 = 6; }";
    assert_eq!(values("unsure", &[("src/lib.rs", text)], "A B C D E"), "? ? ? ? ?");
}

#[test]
fn what_a_callee_reads_is_found() {
    let text = "use std::env::var; static FIXED: [u8; 1] = [0]; static COUNT: AtomicU8 = AtomicU8::new(0); \
        fn pure() -> u8 { FIXED[0] + pure() } fn counted() -> u8 { COUNT.load(SeqCst) } fn deep() -> u8 { counted() } \
        fn set() -> bool { var(\"X\").is_ok() } fn HERE() {}";
    let reads = with("outside", &[("src/lib.rs", text)], |names, _| {
        ["pure()", "deep()", "set()", "\"COUNT\".len()"]
            .map(|code| outside(code, Some((names, ModuleId(0, 0)))).unwrap_or_default())
    });
    assert_eq!(reads, ["", "the static `COUNT`, in `counted`", "the environment, in `set`", ""]);
}

#[test]
fn a_function_of_another_crate_may_read_anything() {
    let text = "use std::cmp; use flags::{Store, level as depth}; use flags as other; mod own { pub fn f() {} } \
        fn deep() -> u8 { flags::get::<u8>() } fn HERE() {}";
    let codes = [
        (
            "cmp::max(u8::pow(a, 2), own::f()) + flags::MAX + size_of::<u8>() + x.flags + x.sum::<u8>(); log::debug!(\"\")",
            "",
        ),
        ("let depth = Store::Empty; if !(x.deep) { assert!(a); }", ""),
        ("x.flags::<u8>()", "whatever `flags` reads, which may be a method of another crate"),
        ("if ::flags::is_on() {}", "whatever `flags::is_on` of another crate reads"),
        ("flags::on!(x)", "whatever `flags::on!` of another crate reads"),
        ("flags::is_on()", "whatever `flags::is_on` of another crate reads"),
        ("x.map(other::get)", "whatever `other::get` of another crate reads"),
        ("Store::open()", "whatever `Store::open` of another crate reads"),
        ("depth() > 1", "whatever `depth` of another crate reads"),
        ("deep()", "whatever `flags::get` of another crate reads, in `deep`"),
    ];
    with("foreign", &[("src/lib.rs", text)], |names, _| {
        codes.iter().for_each(|(code, read)| {
            assert_eq!(outside(code, Some((names, ModuleId(0, 0)))).unwrap_or_default(), *read)
        });
    });
    with(
        "alone",
        &[("src/lib.rs", "macro_rules! m { () => {} } use m; impl ::std::fmt::Debug for S {} fn HERE() {}")],
        |names, _| {
            assert_eq!(outside("m!(); x.next_up()", Some((names, ModuleId(0, 0)))), None);
        },
    );
    with("glob", &[("src/lib.rs", "use flags::*; fn own() {} fn HERE() {}")], |names, _| {
        assert_eq!(outside("if (own()) { Some(1) }", Some((names, ModuleId(0, 0)))), None);
        assert!(outside("is_on()", Some((names, ModuleId(0, 0)))).is_some());
    });
}

#[test]
fn a_call_is_followed_only_where_its_spelling_may_lead() {
    let text = "use std::process::Command; struct Log; struct Sum; type Other = Log; \
        impl Log { fn new() { std::fs::write(P, T); } fn run(&self) { Command::new(P); } } \
        impl Sum { fn new() { now() } fn fresh() { Self::new() } } \
        struct Desk { log: Other } trait Job: Step {} trait Step {} impl Step for Log { fn step(&self) { stdin() } } \
        impl Sum { fn is_file(&self) {} } struct File; \
        macro_rules! call { ($name:ident) => { Log.$name() } } fn HERE() {}";
    let touched = [
        ("Log::new()", "files, in `new`"),
        ("Other::new()", "files, in `new`"),
        ("fn f<T = Log>() { T::step() }", "standard input, in `step`"),
        ("fn f(log: Log) { T::new(); File::new() }", ""),
        ("fn f(log: Log) { log.run() }", "other processes, in `run`"),
        ("fn f(desk: Desk) { desk.log.run() }", "other processes, in `run`"),
        ("fn f(job: &dyn Job) { job.step() }", "standard input, in `step`"),
        ("fn f(path: &Path) { path.is_file() }", "files"),
        ("fn f(sum: Sum) { sum.run(); sum.step(); sum.is_file() }", ""),
        ("call!(run)", "other processes, in `run`"),
        ("std::process::exit(libc::EINTR as libc::c_int)", ""),
        ("Sum::fresh(); Vec::new()", ""),
        ("let run = log.run; x.new()", ""),
    ];
    with("touches", &[("src/lib.rs", text)], |names, _| {
        for (code, what) in touched {
            assert_eq!(
                crate::source::outside::touches(code, None, None, Some(names)).unwrap_or_default(),
                what,
                "{code}"
            );
        }
    });
}

#[test]
fn only_a_trait_for_a_foreign_type_adds_a_method_to_it() {
    let text = "struct S; impl S { fn len(&self) {} } trait A { fn get(&self); } impl A for S { fn get(&self) {} } \
        trait B { fn first(&self) {} } impl B for Vec<u8> {} #[ext] pub(crate) impl Vec<u8> { fn last(&self) {} } fn HERE() {}";
    let added = with("added", &[("src/lib.rs", text)], |names, _| {
        ["len", "get", "first", "last"].map(|own| names.adds_method(own))
    });
    assert_eq!(added, [false, false, true, true]);
}
