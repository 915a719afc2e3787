use std::path::Path;

use logicov_core::text::lexemes;
use proc_macro2::LineColumn;
use quote::ToTokens;
use syn::{ImplItem, Item};

use super::{Declarations, marks_test};
use crate::source::tests::Folder;
use crate::source::{ItemKind, Origin, SourceFile, lexes_alike};

/// The name, the line and the body of each function in the modules and `impl` blocks of `items`.
fn parsed(items: &[Item], all: &mut Vec<(String, usize, String)>) {
    let function = |name: &syn::Ident, body: &syn::Block| {
        (name.to_string(), name.span().start().line, body.to_token_stream().to_string())
    };
    for item in items {
        match item {
            Item::Fn(own) => all.push(function(&own.sig.ident, &own.block)),
            Item::Mod(syn::ItemMod { content: Some((_, items)), .. }) => parsed(items, all),
            Item::Impl(owner) => all.extend(owner.items.iter().filter_map(|item| match item {
                ImplItem::Fn(own) => Some(function(&own.sig.ident, &own.block)),
                _ => None,
            })),
            _ => {}
        }
    }
}

#[track_caller]
fn assert_agrees_with_syn(text: &str) {
    let (file, mut expected) = (SourceFile::new(text.to_owned()), Vec::new());
    parsed(&syn::parse_file(text).unwrap().items, &mut expected);
    let items = &file.declarations().items;
    let found = items
        .all
        .iter()
        .filter(|item| item.kind == ItemKind::Function && items.head_at(item.keyword + 1).is_some())
        .map(|item| {
            let code = &text[item.keyword..item.text.end];
            let own = syn::parse_str::<syn::ItemFn>(code).unwrap();
            let line = file.line(item.keyword + lexemes(code).nth(1).unwrap().start);
            (own.sig.ident.to_string(), line, own.block.to_token_stream().to_string())
        });
    assert_eq!(found.collect::<Vec<_>>(), expected);
}

const TRICKY: &str = r####"
    //! fn in_a_comment() {
    /* fn outer() { /* } */
       } **/ fn after_comments() -> u8 { 1 / 2 }
    const TEXTS: [&str; 5] = ["fn in_a_string() { \" \\", r"\", r##"fn raw() { "# }
        "##, "
        }", "é"];
    fn bytes() -> (&'static [u8], &'static CStr) { (br#"" }"#, cr"\") }
    fn chars<'a, 'é>(c: &'a char, r: &'é u8) -> bool { matches!(c, '}' | '"' | '\'' | '\\' | 'é' | '\u{7b}') && *r > b'{' }
    #[logic_cover(pc, oracle = |x| { fn inner() {} x })]
    pub(crate) const fn
        größe(x: [u8; { 1 }]) -> impl Fn() { fn nested() {} || {} }
    macro_rules! written { () => { fn by_a_macro() {} } }
    calls!(fn handed_to_a_macro() {});
    trait Provides { fn declared(); fn provided() {} }
    struct Holds { field: fn(u8) }
    type Pointer = fn();
    mod declared;
    pub mod outer { mod inner { unsafe impl<T> Own for Thing<T> where T: Fn() -> u8 { extern "C" fn method() {} } } }
    fn last() { let r#type = 1; }"####;

#[test]
fn it_finds_the_functions_that_syn_finds() {
    fn each_file(folder: &Path) -> usize {
        let own = |path: &Path| {
            assert_agrees_with_syn(&std::fs::read_to_string(path).unwrap());
            1
        };
        let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        paths.map(|path| if path.is_dir() { each_file(&path) } else { own(&path) }).sum()
    }
    assert_agrees_with_syn(TRICKY);
    assert_agrees_with_syn(&TRICKY.replace('\n', "\r\n"));
    assert!(each_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/attribute")) > 4);
}

/// An editor may expand a macro while the file on disk is half written.
#[test]
fn any_part_of_a_file_can_be_read() {
    let whole = Declarations::new(TRICKY).items.all.len();
    for (position, _) in TRICKY.char_indices() {
        assert!(Declarations::new(&TRICKY[..position]).items.all.len() <= whole);
        Declarations::new(&TRICKY[position..]);
    }
}

#[test]
fn a_path_leads_to_the_function_that_rustc_would_call() {
    let text = "fn f() {1}
mod a { struct T; impl T {
fn f() {3} } fn f() {2} #[cfg(test)] mod b { fn f() {4} } impl Own for T { fn g() {0} } }
        struct T; struct U; struct V<X>(X);
        impl T { #[cfg_attr(test, inline)] fn f() {5} }
        #[cfg(unix)] fn some_builds() {0}
        #[cfg(test)] fn tests() {6}
        #[cfg(unix)] mod c { fn f() {0} } #[cfg(not(unix))] mod c { fn f() {0} }
        #[cfg(unix)] impl U { fn f() {0} }
        impl V<u8> { fn f() {0} }
        fn twice() {0} fn twice() {0}
        /// cfg(unix)
        #[cfg(any(test, doc))] fn documented() {8}
        #[cfg(any(testing, doc))] fn other_builds() {0}
        async fn later() {0}
        calls!(fn handed() {0});
        use a::b::f as imported;";
    let folder = Folder::new("functions", &[("src/lib.rs", text)]);
    let from = |line, paths: &str| {
        let origin = Origin::new(&folder.0.join("src/lib.rs"));
        let (names, home) = origin.home(LineColumn { line, column: 3 }).unwrap();
        let found = |path: &str| names.function(home, &path.split("::").map(String::from).collect::<Vec<_>>());
        let digit = |path| found(path).map_or('-', |id| names.code(id).chars().nth_back(1).unwrap());
        paths.split(' ').map(digit).collect::<String>()
    };
    assert_eq!(from(1, "f self::f a::f a::b::f T::f tests documented imported"), "11245684");
    assert_eq!(from(3, "f b::f Self::f super::f crate::T::f tests a::f"), "24315--");
    assert_eq!(
        from(1, "super::f a::T::f a::T::g some_builds c::f U::f V::f twice later other_builds handed"),
        "-----------"
    );
}

#[test]
fn text_that_an_edition_may_refuse_is_told_apart() {
    assert!(lexes_alike("fn f(s: &'static str) { s == \"a#\" || b'a' == b\"a\"[0] /* if\"#\n */ }"));
    for text in ["if\"a\" == s", "return'a'", "a_\"\"", "m!(a ## b)", "#[cfg(unix)] a", "\"a\\\n\n b\""] {
        assert!(!lexes_alike(text), "{text}");
    }
}

#[test]
fn test_code_is_told_by_its_attributes() {
    let marks = |text| marks_test(&lexemes(text).map(|word| word.text).collect::<Vec<_>>());
    for text in ["test", "tokio::test(start_paused = true)", "cfg(test)", "cfg(all(unix, all(test, not(a))))"] {
        assert!(marks(text), "{text}");
    }
    for text in ["cfg(not(test))", "cfg(any(test, a))", "cfg(all(a, not(test)))", "cfg_attr(test, a)", "doc = test"] {
        assert!(!marks(text), "{text}");
    }
}

#[test]
fn a_file_knows_its_module_wherever_it_lies() {
    let root = "mod a { #[path = \"odd.rs\"] mod b; } fn set(n: &u8) {} mod c;";
    let files =
        [("src/lib.rs", root), ("src/a/odd.rs", "fn set(n: &mut u8) {}"), ("src/c.rs", ""), ("src/bin/d.rs", "")];
    let folder = Folder::new("modules", &files);
    let origins = files.map(|(path, _)| Origin::new(&folder.0.join(path)));
    assert_eq!(origins.each_ref().map(|own| own.module().1.join("::")), ["", "a::b", "c", ""]);
    assert_eq!(origins.each_ref().map(|own| own.takes_mut("set")), [Some(false), Some(true), Some(true), None]);
}
