//! What `scan` advises for generic parameters, and for types with invariants.

use serde_json::{Value, json};

use crate::scan::{column, predicates, scan};
use crate::scratch::Scratch;

/// The options after the criterion, or why there are none.
fn options(predicate: &Value) -> &str {
    let attribute = predicate["attribute"].as_str().and_then(|own| own.split_once("(mcdc")?.1.strip_suffix("))]"));
    attribute.or(predicate["unsupported"].as_str()).unwrap().trim_start_matches(", ")
}

#[test]
fn types_meet_their_bounds() {
    let items = "use std::{borrow::Cow, fmt, io::{self, Read}}; trait Shape {} trait Unmet {}
        struct Dot; impl Shape for Dot {} #[derive(Clone)] struct Ring(u8); impl Shape for Ring {} struct Sink<W>(W);
        trait Store<T> {} struct Row<T, const N: usize>([T; N]); impl<U, const N: usize> Store<U> for Row<U, N> {}
        trait Len {} macro_rules! lens { ($($t:ty),*) => { $(impl Len for $t {})* } } lens!(u16, u8); use Shape as Form;
        trait Near<E> {} impl<U> Near<U> for Sink<U> {} impl Near<f32> for f32 {}";
    for (signature, expected) in [
        ("<T: Read>(t: T", "types(T = &'static [u8])"),
        ("<T: io::Write + Default>(t: T", "types(T = Vec<u8>)"),
        ("<T: fmt::Write + Default>(t: Sink<T>", "types(T = String)"),
        ("<'a, T: Into<Cow<'a, str>>>(t: T", "types(T = String)"),
        ("<T: AsRef<[u8]> + Copy>(t: T", "types(T = &'static [u8])"),
        ("<'a>(t: impl IntoIterator<Item = &'a str>", "types(t = Vec<&'static str>)"),
        ("<T: std::ops::Mul<f32, Output = T>>(t: T", "types(T = f32)"),
        ("(t: impl std::ops::RangeBounds<u8>", "types(t = (std::ops::Bound<u8>, std::ops::Bound<u8>))"),
        ("<T: Shape>(t: T", "types(T = Dot)"),
        ("<T: Shape + Clone>(t: T", "types(T = Ring)"),
        ("<T: Near<T>>(t: T", "types(T = f32)"),
        ("<T: Form>(t: T", "types(T = Dot)"),
        ("<T: Store<bool>>(t: T", "types(T = Row<bool, 4>)"),
        ("<T: Len>(t: T", "types(T = u16)"),
        ("<T: serde::Serialize>(t: T", "types(T = i32)"),
        (
            "<T: geo::Area>(t: T",
            "no type in sight meets `T: geo::Area`; write the attribute yourself, with `types(T = ..)`",
        ),
        ("<T: Unmet>(t: T", "no type in sight meets `T: Unmet`; write the attribute yourself, with `types(T = ..)`"),
        ("<T: io::Write, F: Fn(u8) -> bool>(t: &mut T, f: F, g: &mut dyn fmt::Write", ""),
    ] {
        let found = predicates(&format!("{items} fn f{signature}, a: bool, b: bool) -> bool {{ a && b }}"));
        assert_eq!((options(&found[0]), &found[0]["notes"]), (expected, &json!([])), "{signature}");
    }
}

#[test]
fn an_optional_callback_does_not_keep_the_other_fields_from_varying() {
    let found = predicates(
        "type Hook<'a> = Option<&'a dyn Fn(u8)>;
        #[derive(Debug)] struct Parser<'a> { pub depth: u8, pub hook: Hook<'a>, pub log: Option<Box<dyn Fn()>> }
        impl<'a> Parser<'a> { pub fn new() -> Self { todo!() } }
        fn f(parser: &Parser, a: bool) -> bool { a && parser.depth > 1 }",
    );
    assert_eq!(column(&found[0]["derives"], "attribute"), json!(["#[cfg_attr(test, derive(logicov::Input))]"]));
}

#[test]
fn a_crate_without_std_names_the_types_that_it_links() {
    let function =
        "struct Sink<W>(W); fn g<T: core::fmt::Write + Default>(t: Sink<T>, a: bool, b: bool) -> bool { a && b }";
    let advice = |links| {
        let scratch = Scratch::with(&[("Cargo.toml", ""), ("src/lib.rs", &format!("#![no_std] {links} {function}"))]);
        options(&scan(&scratch, &["src"])["predicates"][0]).to_owned()
    };
    assert_eq!(advice("extern crate alloc;"), "types(T = alloc::string::String)");
    assert_eq!(advice("#[cfg(test)] extern crate std;"), "types(T = std::string::String)");
    assert!(advice("").starts_with("no type in sight"));
}

#[test]
fn an_implementor_is_named_by_a_path_that_reaches_it() {
    let user = |bound| format!("fn f<T: crate::{bound}>(t: T, a: bool, b: bool) -> bool {{ a && b }}");
    let scratch = Scratch::with(&[
        ("Cargo.toml", ""),
        ("src/lib.rs", "mod a; mod b; mod c; mod shapes; trait A {} trait B {} trait C {}"),
        (
            "src/shapes/mod.rs",
            "mod round; pub use round::Ring; pub struct Dot; struct Hidden;
            impl crate::A for Dot {} impl crate::C for Hidden {}",
        ),
        ("src/shapes/round.rs", "pub struct Ring; impl crate::B for Ring {}"),
        ("src/a.rs", &user("A")),
        ("src/b.rs", &user("B")),
        ("src/c.rs", &user("C")),
    ]);
    let advice = |file| options(&scan(&scratch, &[file])["predicates"][0]).to_owned();
    assert_eq!(advice("src/a.rs"), "types(T = crate::shapes::Dot)");
    assert_eq!(advice("src/b.rs"), "types(T = crate::shapes::Ring)");
    assert!(advice("src/c.rs").starts_with("no type in sight"));
}

/// The attributes advised for the types in `items`, when a function takes a `T`; or why there are none.
fn derives(items: &str) -> String {
    let found = predicates(&format!("{items} pub fn f(t: &T, a: bool, b: bool, c: bool) -> bool {{ a && b && c }}"));
    let all = found[0]["derives"].as_array().unwrap().iter().map(|own| own["attribute"].as_str().unwrap());
    let all: Vec<_> =
        all.map(|own| own["#[cfg_attr(test, ".len()..own.len() - 2].replace("derive(logicov::Input)", "D")).collect();
    found[0]["unsupported"].as_str().map_or(all.join(" | "), str::to_owned)
}

#[test]
fn private_fields_that_a_constructor_guards_are_not_filled_blindly() {
    let checked = "pub fn new(n: u8) -> Result<Self, E> { g(n) }";
    for (fields, functions, expected) in [
        ("u8", checked, "D, input(from = |n: u8| Self::new(n).ok())"),
        ("pub u8", checked, "D"),
        ("u8", "pub fn new(n: u8) -> Self { Self(n) }", "D"),
        ("u8", "pub fn new(n: impl Into<u8>) -> T { T(n.into().min(9)) }", "D, input(from = |n: u8| Self::new(n))"),
        (
            "u8",
            &format!("pub fn zero() -> Self {{ Self(0) }} {checked} fn raw(n: u8) -> Self {{ Self(n) }}"),
            "D, input(from = |n: u8| Self::new(n).ok(), from = || Self::zero())",
        ),
        ("u8", "pub fn load(path: &str) -> Option<Self> { g(std::fs::read(path)) }", "D"),
    ] {
        assert_eq!(derives(&format!("pub struct T({fields}); impl T {{ {functions} }}")), expected, "{functions}");
    }
}

#[test]
fn what_unsafe_code_relies_on_is_never_derived_blindly() {
    let get = "pub fn get(&self) -> u8 { unsafe { *TABLE.get_unchecked(self.0) } }";
    let made = format!("pub struct T(usize); impl T {{ pub fn of(n: u8) -> Self {{ Self(n.into()) }} {get} }}");
    assert_eq!(derives(&made), "D, input(from = |n: u8| Self::of(n))");
    let set = "pub fn set(&mut self, n: u8) -> &mut Self { self.0 = n.into(); self } fn raw(&mut self, n: usize) { self.0 = n }";
    assert_eq!(
        derives(&format!("#[derive(Default)] pub struct T(usize); impl T {{ {set} {get} }}")),
        "D, input(from = || Self::default(), then = |made, n: u8| made.set(n))"
    );
    for items in [
        format!("pub struct T(usize); impl T {{ pub unsafe fn of(n: usize) -> Self {{ Self(n) }} {get} }}"),
        format!("pub struct T(usize); impl T {{ fn of(n: usize) -> Self {{ Self(n) }} {get} }}"),
        format!("pub struct T(Inner); struct Inner(usize); impl Inner {{ {get} }}"),
        format!("pub struct T(usize); pub struct Outer(T); impl Outer {{ {get} }}"),
        "pub struct T(usize); fn raw(n: usize) { unsafe { g(n) } } impl T { pub fn get(&self) { raw(self.0) } }"
            .to_owned(),
        "pub struct T(usize); macro_rules! raw { ($n:expr) => { unsafe { g($n) } } } fn get(t: T) { raw!(t.0) }"
            .to_owned(),
    ] {
        assert!(derives(&items).starts_with("`unsafe` code relies on"), "{items}: {}", derives(&items));
    }
    let held = |more| derives(&format!("struct T(u8); pub struct Outer(T); impl Outer {{ {get} {more} }}"));
    assert_eq!(held(""), "D");
    assert!(held("fn put(&mut self, t: T) { self.0 = t }").starts_with("`unsafe` code relies on"));
    assert_eq!(derives(&format!("pub struct T(usize); pub struct Other(usize); impl Other {{ {get} }}")), "D");
}

#[test]
fn a_guarded_type_gets_steps_and_the_bounds_that_they_need() {
    let items = "pub struct Inner<S>(S); pub type Heap<U> = Inner<Vec<U>>; type T = Heap<u8>;
        impl<U> Heap<U> { pub fn new() -> Self { g() } }
        impl<U: Ord> Heap<U> { pub fn push(&mut self, item: U) { unsafe { g() } } pub fn top_mut(&mut self) -> &mut U { g() } }";
    let expected =
        r#"like = "impl<U> Heap<U> where U: Ord", from = || Self::new(), then = |made, item: U| made.push(item)"#;
    assert_eq!(derives(items), format!("D, input({expected})"));
    let checked = "pub struct T(u8); impl T { pub fn new(n: u8) -> Option<T> { g(n) } pub fn bump(&mut self) {} fn raw(&mut self) {} }";
    assert_eq!(derives(checked), "D, input(from = |n: u8| Self::new(n), then = Self::bump)");
}

#[test]
fn types_are_found_behind_renaming_exports_and_within_macros() {
    assert_eq!(derives("mod a { pub struct Real(u8); } pub use a::Real as T;"), "D");
    assert_eq!(derives("with_unknown! { /** Doc. */ pub enum T(u8) { A = 1 } }"), "D");
    assert_eq!(
        derives("bitflags! { #[derive(Debug)] pub struct T: u16 { const A = 1; } }"),
        "D, input(from = |bits: u16| Self::from_bits_truncate(bits))"
    );
    let found = predicates("enum Step { On } fn f(g: impl Fn(u8) -> Step, a: bool, b: bool) -> bool { a && b }");
    assert_eq!(found[0]["derives"][0]["type"], "Step");
}

#[test]
fn a_callback_is_left_out_of_the_state() {
    let found = predicates(
        "type Hook = Option<Box<dyn Fn()>>; #[derive(logicov::Input)] struct Job { done: bool, hook: Hook }
        fn f<I: IntoIterator>(job: &mut Job, all: I, a: bool, b: bool) -> bool where I::Item: AsRef<str> { a && b }",
    );
    let expected = ["#[cfg_attr(test, derive(logicov::PartialDebug))]", "#[cfg_attr(test, partial_debug(skip))]"];
    assert_eq!(column(&found[0]["derives"], "attribute"), json!(expected));
    assert_eq!(options(&found[0]), "types(I = Vec<String>)");
}

#[test]
fn the_check_of_a_constructor_gets_values_that_have_not_passed_it() {
    let found = predicates(
        "use heapless::Vec; pub struct Packet<T>(T); impl<T: AsRef<[u8]>> Packet<T> {
            pub fn new_unchecked(bytes: T) -> Self { Self(bytes) }
            pub fn new(bytes: T) -> Option<Self> { Some(Self::new_unchecked(bytes)).filter(|own| own.is_valid()) }
            pub fn is_valid(&self) -> bool { a() && b() && c() }
            pub fn is_urgent(&self) -> bool { a() && b() }
        }",
    );
    assert_eq!(options(&found[0]), "types(T = std::vec::Vec<u8>), inputs(self = Self::new_unchecked)");
    assert_eq!(options(&found[1]), "types(T = std::vec::Vec<u8>)");
}

#[test]
fn a_file_of_tests_offers_no_function_and_no_type() {
    let function = "fn f<T: crate::Shape>(t: T, a: bool, b: bool) -> bool { a && b }";
    let scratch = Scratch::with(&[
        ("Cargo.toml", ""),
        ("src/lib.rs", &format!("trait Shape {{}} #[cfg(all(unix, test))] mod fakes; {function}")),
        ("src/fakes.rs", &format!("pub struct Dot; impl crate::Shape for Dot {{}} {function}")),
    ]);
    let found = scan(&scratch, &["src"]);
    assert_eq!(column(&found["predicates"], "attribute"), json!([null]));
}

#[test]
fn a_variant_that_cannot_be_made_is_skipped() {
    assert_eq!(derives("enum T { Byte(u8), File(std::fs::File) }"), "D | input(skip)");
}

#[test]
fn tests_whose_modules_would_collide_get_a_name() {
    let method = |name| format!("fn {name}(a: bool, b: bool) -> bool {{ a && b }}");
    let found = predicates(&format!("impl User {{ {} }} impl UserRole {{ {} }}", method("role_is"), method("is")));
    assert_eq!([options(&found[0]), options(&found[1])], ["", "name = user_role_is_2"]);
}

#[test]
fn what_may_do_harm_is_said() {
    let found = predicates(
        "struct Folder(String); impl Drop for Folder { fn drop(&mut self) { std::fs::remove_dir_all(&self.0); } }
        fn held(f: Folder, a: bool, b: bool) -> bool { a && b }
        fn deep(a: bool, b: bool) -> bool { a && set() } fn set() -> bool { std::env::var(N).is_ok() }
        unsafe fn raw(a: bool, b: bool) -> bool { a && b }
        fn pure(a: bool, b: bool) -> bool { a && b }",
    );
    let expected = json!([
        "dropping a `Folder` touches files",
        "it touches the environment, in `set`",
        "it is `unsafe`, so `assume` or `inputs` has to state its contract",
        null
    ]);
    assert_eq!(column(&found, "caution"), expected);
}
