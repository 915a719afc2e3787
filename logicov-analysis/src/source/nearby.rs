//! What the file shows of the code that a function calls: its literals.
//!
//! Calls are followed by their names alone. That is enough here, since it only proposes inputs.

use std::ops::Range;

use logicov_core::suite::Nearby;
use logicov_core::text::{self, lexemes};

use super::{SourceFile, formats};

/// The most names of functions that are followed.
const MAX_FUNCTIONS: usize = 64;
/// The most literals that are taken from callees, and from either side of the function.
const MAX_LITERALS: usize = 512;

impl SourceFile {
    /// What the file offers the tests of the function on `line`, whose `body` calls functions with these `names`.
    pub fn nearby(&self, line: usize, body: &str, names: &[String]) -> Nearby {
        let mut reach = Reach { file: self, items: Vec::new(), seen: Vec::new() };
        for name in names {
            reach.follow(name);
        }
        let all = self.literals.get_or_init(|| text::literals(&self.text));
        let before = |offset: usize| all.partition_point(|(start, _)| *start < offset);
        let called = reach.items.iter().flat_map(|item| &all[before(item.start)..before(item.end)]);
        let here = before(self.outline().offset(line));
        let around = &all[here.saturating_sub(MAX_LITERALS)..all.len().min(here + MAX_LITERALS)];
        let bodies = reach.items.iter().filter_map(|item| self.text[item.clone()].split_once('{')).map(|(_, own)| own);
        let words: Vec<_> = bodies.chain([body]).flat_map(lexemes).map(|lexeme| lexeme.text).collect();
        let called = called.take(MAX_LITERALS).map(|(_, literal)| literal.clone());
        Nearby {
            called: called.chain(formats::examples(&words)).collect(),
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
}

impl<'a> Reach<'a> {
    fn follow(&mut self, name: &'a str) {
        if self.seen.contains(&name) || self.seen.len() == MAX_FUNCTIONS {
            return;
        }
        self.seen.push(name);
        let file = self.file;
        for &function in file.outline().functions_named(name) {
            self.items.push(file.outline()[function].range.clone());
            let body: Vec<_> = lexemes(file.text(function)).skip_while(|lexeme| lexeme.text != "{").collect();
            for around in body.windows(3).filter(|around| around[1].is_word()) {
                let [before, word, after] = [0, 1, 2].map(|at| around[at].text);
                let constants = file.outline().constants_named(word).iter().filter(|item| !self.items.contains(item));
                self.items.extend(constants.cloned().collect::<Vec<_>>());
                if after == "(" && before != "fn" {
                    self.follow(word);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use logicov_core::logic::Literal::Integer;

    use super::{MAX_LITERALS, SourceFile};

    #[test]
    fn a_long_file_gives_the_literals_of_callees_and_no_more_of_the_others() {
        let others = "fn other() -> u8 { 1 }\n".repeat(2 * MAX_LITERALS);
        let callees =
            "const LIMIT: Limit = Limit { most: 77 }; const fn far(n: u8) -> bool { n < LIMIT.most && n != 5 }";
        let file = SourceFile::new(format!("{callees}\n{others}fn f() {{}}\n{others}"), true);
        let nearby = file.nearby(2 * MAX_LITERALS + 2, "", &["far".to_owned()]);
        assert_eq!(nearby.called, [Integer(5), Integer(77)]);
        assert_eq!(nearby.around, vec![Integer(1); 2 * MAX_LITERALS]);
    }
}
