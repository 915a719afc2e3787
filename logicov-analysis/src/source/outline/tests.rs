use std::path::Path;

use quote::ToTokens;
use syn::{ImplItem, Item};

use super::{FunctionId, Home, Outline, lexes_alike};
use crate::source::SourceFile;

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
    let (file, mut expected) = (SourceFile::new(text.to_owned(), true), Vec::new());
    parsed(&syn::parse_file(text).unwrap().items, &mut expected);
    let functions = file.outline().functions.iter().enumerate().filter(|(_, definition)| definition.home.is_some());
    let found = functions.map(|(index, definition)| {
        let own = syn::parse_str::<syn::ItemFn>(file.text(FunctionId(index))).unwrap();
        let line = 1 + text[..definition.name].matches('\n').count();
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
    let whole = Outline::new(TRICKY, true).functions.len();
    for (position, _) in TRICKY.char_indices() {
        assert!(Outline::new(&TRICKY[..position], true).functions.len() < whole);
        Outline::new(&TRICKY[position..], true);
    }
}

#[test]
fn a_path_leads_to_the_function_that_rustc_would_call() {
    let text = "
        fn f() {1}
        mod a { fn f() {2} impl T { fn f() {3} } #[cfg(test)] mod b { fn f() {4} } impl Own for T { fn g() {0} } }
        impl T { #[cfg_attr(test, inline)] fn f() {5} }
        #[cfg(unix)] fn some_builds() {0}
        #[cfg(test)] fn tests() {6} #[cfg(not(test))] fn tests() {0}
        #[cfg(unix)] mod c { fn f() {7} } #[cfg(not(unix))] mod c { fn f() {0} }
        #[cfg(unix)] impl U { fn f() {0} }
        impl V<u8> { fn f() {0} }
        fn twice() {0} fn twice() {0}
        /// cfg(unix)
        #[cfg(any(test, doc))] fn documented() {8}
        #[cfg(any(testing, doc))] fn other_builds() {0}
        async fn later() {0}
        mod d { #![cfg(unix)] fn first() {0} fn f() {0} }
        use a::b::f as imported;";
    let find = |is_root, module: &str, path: &str| {
        let outline = Outline::new(text, is_root);
        let root = outline.module_of("f", 2).unwrap();
        let home = Home { module: format!("{root}{module}"), owner: Some("T".to_owned()) };
        let found = outline.find(&home, &path.split("::").collect::<Vec<_>>());
        found.map_or('-', |function| text[outline[function].range.clone()].chars().nth_back(1).unwrap())
    };
    let from = |module, paths: &str| paths.split(' ').map(|path| find(true, module, path)).collect::<String>();
    assert_eq!(from("", "f self::f a::f a::T::f a::b::f T::f Self::f tests documented"), "112345568");
    assert_eq!(from("::a", "f b::f Self::f super::f crate::T::f tests a::f"), "24315--");
    assert_eq!(
        from("", "super::f a::T::g some_builds c::f U::f V::f twice imported later other_builds d::f"),
        "-----------"
    );
    assert_eq!([find(false, "::a", "super::f"), find(false, "::a", "crate::f")], ['1', '-']);
}

#[test]
fn text_that_an_edition_may_refuse_is_told_apart() {
    assert!(lexes_alike("fn f(s: &'static str) { s == \"a#\" || b'a' == b\"a\"[0] /* if\"#\n */ }"));
    for text in ["if\"a\" == s", "return'a'", "a_\"\"", "m!(a ## b)", "#[cfg(unix)] a", "\"a\\\n\n b\""] {
        assert!(!lexes_alike(text), "{text}");
    }
}

#[test]
fn the_functions_of_one_optional_module_are_not_those_of_another() {
    let outline = Outline::new("#[cfg(a)] mod m { fn f() {} } #[cfg(b)] mod m { fn g() {} }", true);
    let home = Home { module: outline.module_of("f", 1).unwrap().to_owned(), owner: None };
    assert_eq!(["f", "g"].map(|name| outline.find(&home, &[name])), [Some(FunctionId(0)), None]);
}

#[test]
fn a_function_is_placed_by_its_name_and_line() {
    let outline = Outline::new("mod a { fn f() {} fn g() {} }\nfn f() {}\nfn h() {} mod b { fn h() {} }", true);
    let found = [("f", 1), ("f", 2), ("g", 2), ("h", 3)].map(|(name, line)| outline.module_of(name, line));
    assert_eq!(found, [Some("crate::a"), Some("crate"), None, None]);
}
