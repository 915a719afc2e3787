//! What the file shows of the code that a function calls: its literals, and whether it loops or recurses.
//!
//! Calls are followed by their names alone. That is enough here, since it only proposes inputs.

use std::ops::Range;

use logicov_core::logic::{LOOP_CEILING, RECURSION_CEILING};
use logicov_core::suite::Nearby;
use logicov_core::text::{self, Lexeme, lexemes};

use super::SourceFile;

/// The most names of functions that are followed.
const MAX_FUNCTIONS: usize = 64;
/// The most literals that are taken from callees, and from either side of the function.
const MAX_LITERALS: usize = 512;

impl SourceFile {
    /// What the file offers the tests of the function on `line`, which calls functions with these `names`.
    pub fn nearby(&self, line: usize, names: &[String]) -> Nearby {
        let mut reach = Reach { file: self, items: Vec::new(), seen: Vec::new(), callers: Vec::new(), ceiling: None };
        for name in names {
            reach.follow(name, true);
        }
        let all = self.literals.get_or_init(|| text::literals(&self.text));
        let before = |offset: usize| all.partition_point(|(start, _)| *start < offset);
        let called = reach.items.iter().flat_map(|item| &all[before(item.start)..before(item.end)]);
        let here = before(self.outline().offset(line));
        let around = &all[here.saturating_sub(MAX_LITERALS)..all.len().min(here + MAX_LITERALS)];
        Nearby {
            ceiling: reach.ceiling.map(u32::from),
            called: called.take(MAX_LITERALS).map(|(_, literal)| literal.clone()).collect(),
            around: around.iter().map(|(_, literal)| literal.clone()).collect(),
        }
    }
}

/// The items of one file that some calls lead to.
struct Reach<'a> {
    file: &'a SourceFile,
    /// The text of each function and constant.
    items: Vec<Range<usize>>,
    seen: Vec<&'a str>,
    /// The functions being followed, each with whether it was called on no other value than `self`.
    callers: Vec<(&'a str, bool)>,
    ceiling: Option<u16>,
}

impl<'a> Reach<'a> {
    fn follow(&mut self, name: &'a str, is_own: bool) {
        // A call on another value leads to another type's method of that name, more likely than not.
        let cycle = self.callers.iter().rposition(|(caller, _)| *caller == name).map(|at| &self.callers[at + 1..]);
        if is_own && cycle.is_some_and(|cycle| cycle.iter().all(|(_, is_own)| *is_own)) {
            self.ceiling = Some(RECURSION_CEILING);
        }
        if self.seen.contains(&name) || self.seen.len() == MAX_FUNCTIONS {
            return;
        }
        self.seen.push(name);
        self.callers.push((name, is_own));
        let file = self.file;
        for &function in file.outline().functions_named(name) {
            self.items.push(file.outline()[function].range.clone());
            let body: Vec<_> = lexemes(file.text(function)).skip_while(|lexeme| lexeme.text != "{").collect();
            let words: Vec<_> = body.iter().map(|lexeme| lexeme.text).collect();
            self.ceiling = self.ceiling.or(counts(&words).then_some(LOOP_CEILING));
            for (at, &Lexeme { text: word, .. }) in body.iter().enumerate().filter(|(_, lexeme)| lexeme.is_word()) {
                let constants = file.outline().constants_named(word).iter().filter(|item| !self.items.contains(item));
                self.items.extend(constants.cloned().collect::<Vec<_>>());
                match (&words[..at], words.get(at + 1)) {
                    ([.., "self", "."] | [.., "Self", ":", ":"], Some(&"(")) => self.follow(word, true),
                    ([.., last], Some(&"(")) if *last != "fn" => self.follow(word, !matches!(*last, "." | ":")),
                    _ => {}
                }
            }
        }
        self.callers.pop();
    }
}

/// Whether these lexemes hold a loop or an allocation that a number may bound.
fn counts(words: &[&str]) -> bool {
    // Per open bracket, whether a range stands directly in it.
    let (mut ranges, mut in_for) = (Vec::new(), false);
    (0..words.len()).any(|at| match words[at..] {
        ["while" | "loop", ..] | ["repeat" | "with_capacity", "(", ..] | ["vec", "!", ..] => true,
        [word @ ("for" | "{" | "(" | "["), ..] => {
            in_for = word == "for" || in_for && word != "{";
            ranges.extend((word != "for").then_some(false));
            false
        }
        [".", ".", ..] => {
            ranges.pop();
            ranges.push(true);
            in_for
        }
        [")", ".", method, ..] => ranges.pop() == Some(true) && method != "contains",
        [")" | "]" | "}", ..] => {
            ranges.pop();
            false
        }
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use logicov_core::logic::Literal::Integer;

    use super::{LOOP_CEILING, MAX_LITERALS, RECURSION_CEILING, SourceFile};

    #[test]
    fn only_callees_that_count_or_recurse_have_a_ceiling() {
        let source = r#"
            fn plain(n: u8) -> bool { (1..9).contains(&n) && v[1..].plain() }
            fn talks(s: &str) -> bool { /* while talks() */ s == "{ loop {" } // for a in 0..n
            fn prime(n: u64) -> bool { (2..n).all(|d| n % d != 0) }
            fn outer<T>(n: u64) -> bool { if n > 1 && c != '}' { prime(n) } else { false } }
            trait Sums { fn sum(n: u64) { for i in 0..n {} } }
            fn fib(n: u32) -> u32 { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }
            fn odd(n: u32) -> bool { n > 0 && even(n - 1) }
            fn even(n: u32) -> bool { n == 0 || odd(n - 1) }"#;
        let file = SourceFile::new(source.to_owned(), true);
        let found = ["plain", "talks", "prime", "outer", "sum", "fib", "odd", "absent"]
            .map(|name| file.nearby(1, &[name.to_owned()]).ceiling);
        let [loops, recurses] = [LOOP_CEILING, RECURSION_CEILING].map(|ceiling| Some(u32::from(ceiling)));
        assert_eq!(found, [None, None, loops, loops, loops, recurses, recurses, None]);
    }

    #[test]
    fn a_long_file_gives_the_literals_of_callees_and_no_more_of_the_others() {
        let others = "fn other() -> u8 { 1 }\n".repeat(2 * MAX_LITERALS);
        let callees =
            "const LIMIT: Limit = Limit { most: 77 }; const fn far(n: u8) -> bool { n < LIMIT.most && n != 5 }";
        let file = SourceFile::new(format!("{callees}\n{others}fn f() {{}}\n{others}"), true);
        let nearby = file.nearby(2 * MAX_LITERALS + 2, &["far".to_owned()]);
        assert_eq!(nearby.called, [Integer(5), Integer(77)]);
        assert_eq!(nearby.around, vec![Integer(1); 2 * MAX_LITERALS]);
    }
}
