//! What is done to tokens before they are parsed or shown.

use logicov_analysis::tokens::edition::{compile_errors, parse};
use logicov_analysis::tokens::fragments::{parenthesized, with_plain_lets};
use logicov_analysis::tokens::{check_size, render};
use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::{ToTokens, quote};

use crate::{messages, table, text, tokens};

/// `source` as `macro_rules!` passes it on.
fn fragment(source: &str) -> Group {
    Group::new(Delimiter::None, tokens(source))
}

#[test]
fn source_is_shown_as_rustfmt_writes_it() {
    for source in [
        "g::<Vec<Vec<u8>>>(x) > y >> 1",
        "g::<A, B>() < <T as Own>::MAX && x > 1",
        "g::<Vec<u8>, B>(x) >> 1",
        "o? - 1 < t.g()?.0 * -*p",
        "for p in ..n { g(&&p, &mut q); }",
        "x as &'static str == \"a\" && 'b' < c && _p - 1 > { y } - 1",
        "move |p, q| p | q",
        "if !a {} else { return (x, [y]) }",
        "p <<= 1; q = -1",
        "g(1, ..) && x == ..=2",
        "let 1.. = x",
        "match x { 9.. | 0 if a => 1, 5.. if b => 2, 1.. => 3 }",
    ] {
        assert_eq!(render(tokens(source)), source);
    }
    assert_eq!(render(tokens("g(\n  x,\n  y,\n)&&!a")), "g(x, y) && !a");
    let [sum, name, call, group] = ["x + 1", "x", "g(x)", "(x + 1)"].map(fragment);
    assert_eq!(render(quote!(#sum * #name * #call * #group)), "(x + 1) * x * g(x) * (x + 1)");
}

#[test]
fn a_fragment_keeps_its_precedence() {
    let count = |source: TokenStream| {
        parenthesized(syn::parse2(source).unwrap()).to_token_stream().to_string().matches('(').count()
    };
    let [sum, name, negative] = ["x + 1", "x", "-1"].map(fragment);
    assert_eq!(count(quote!(#sum * #name * #sum)), 2);
    assert_eq!(count(quote!(match x { #negative..=1 if #sum > 1 => 0 })), 1);
}

#[test]
fn a_let_fragment_is_written_out() {
    let (binding, other) = (fragment("let p = 1"), fragment("g()"));
    let written = with_plain_lets(quote!(fn f() { #binding #other })).unwrap();
    assert_eq!(render(written), "fn f() { let p = 1; g() }");
    assert!(with_plain_lets(quote!(fn f() { let p = 1; #other })).is_none());
}

#[test]
fn later_keywords_are_names_in_edition_2015() {
    let read = |source: &str| {
        parse(&tokens(source), syn::parse2::<syn::Expr>).map_or_else(|error| error.to_string(), |expr| text(&expr))
    };
    table(
        read,
        &[
            ("g(async, dyn, try, await)", "g(r#async, r#dyn, r#try, r#await)"),
            ("g(async as &dyn Own)", "g(r#async as &dyn Own)"),
            ("t.await", "t.await"),
        ],
    );
    let mut error = syn::Error::new(Span::call_site(), "one");
    error.combine(syn::Error::new(Span::call_site(), "two"));
    assert_eq!(render(compile_errors(error)).replace(' ', ""), "compile_error!{\"one\"}compile_error!{\"two\"}");
}

/// The start of the refusal of a function with this body.
fn refusal(body: &str) -> String {
    let message = messages(check_size(tokens(&format!("fn f() {{ {body} }}")), 1));
    message.split(", which").next().unwrap().to_owned()
}

#[test]
fn nesting_may_be_128_deep() {
    let nested = |depth: usize| refusal(&format!("{}a{}", "(".repeat(depth), ")".repeat(depth)));
    assert_eq!([nested(128), nested(129)], ["", "nesting is more than 128 deep here"]);
}

#[test]
fn a_chain_is_refused_beyond_1088_links() {
    let too_long = "this expression chains more than 1,024 clauses, operators or `else`s";
    for (link, most) in [
        (" || a", 1088),
        (" && a", 1088),
        (" | a", 1088),
        (" ^ a", 1088),
        (" & a", 1088),
        (" + a::b", 1088),
        (" << a", 1088),
        (" == a", 1088),
        (" <= a", 1088),
        (" as u8", 1088),
        ("? || a", 1087),
        (" || a && a", 1087),
        (" && a | a", 1087),
        (" | a ^ a", 1087),
        (" ^ a & a", 1087),
        (" & a + a", 1087),
        (" && &&a", 1086),
        (" +-a", 544),
        ("()", 1089),
        (" else {}", 1088),
        (" return", 136),
        (" break 'a", 136),
    ] {
        let chain = |links: usize| refusal(&format!("a{}", link.repeat(links)));
        assert_eq!([chain(most), chain(most + 1)], ["", too_long], "{link}");
    }
    let sum = " + a".repeat(600);
    assert_eq!(refusal(&format!("(a{sum}){sum}")), too_long);
    for end in [";", ",", " => a", " #[b] a", " {} a", " {} (a)", " {} 1"] {
        assert_eq!(refusal(&format!("a{sum}{end}{sum}")), "", "{end}");
    }
}

#[test]
fn far_too_many_tests_are_refused_before_lowering_counts_them() {
    let too_many = "this function has more than 1,024 clauses";
    for test in ["a || a;", "a & a;", "a | a;", "p = |q| a;", "if a {} else {}"] {
        assert_eq!([refusal(&test.repeat(4096)), refusal(&test.repeat(4097))], ["", too_many], "{test}");
    }
    assert_eq!(refusal(&"a + &a;".repeat(4097)), "");
    let method = format!("fn f() {{ {} }}", "a || a;".repeat(4096));
    assert_eq!(messages(check_size(tokens(&format!("impl Thing {{ {method} {method} }}")), 2)), "");
}

#[test]
fn a_word_after_a_bracket_is_no_link() {
    assert_eq!(refusal(&format!("#[b] a{}", " + a".repeat(1088))), "");
}
