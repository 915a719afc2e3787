//! The rules of a `macro_rules!`: which of them a call matches, and what that does with each expression.
//!
//! They are read from text, since the tokens of another file are not to be had in a macro.

mod matching;
mod usage;

use std::rc::Rc;

use logicov_core::text::lexemes;

pub(crate) use self::matching::{Argument, Invocation, arguments};
pub(crate) use self::usage::Usage;
use super::print::COMPOUND;

/// The deepest nesting of brackets in rules that are read.
const MAX_DEPTH: usize = 64;

/// What the path of a macro names.
pub(crate) enum Resolved {
    /// A `macro_rules!` of the crate. With `cfg`, it may be any of several.
    Own(Vec<Rc<Rules>>),
    /// Another macro, with the name of its crate if a path says that.
    Foreign(Option<String>),
}

/// The rules of one macro. There are none if they cannot be read.
pub(crate) struct Rules(Vec<Rule>);

struct Rule {
    matcher: Vec<Tree>,
    transcriber: Vec<Tree>,
}

/// A token as `macro_rules!` counts them, or a pair of brackets.
struct Tree {
    /// The token, or the opening bracket.
    text: String,
    /// Whether white space stands before it.
    is_spaced: bool,
    inside: Vec<Self>,
}

impl Tree {
    fn is_group(&self) -> bool {
        matches!(self.text.as_str(), "(" | "[" | "{")
    }
}

fn is_word(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphabetic() || c == '_') && !text.contains(['"', '\''])
}

fn texts(trees: &[Tree]) -> Vec<&str> {
    trees.iter().map(|tree| tree.text.as_str()).collect()
}

/// The trees of `text`, unless its brackets are unmatched or too deep.
fn trees(text: &str) -> Option<Vec<Tree>> {
    let (mut open, mut end) = (vec![Vec::<Tree>::new()], 0);
    for lexeme in lexemes(text) {
        let is_spaced = std::mem::replace(&mut end, lexeme.end()) != lexeme.start;
        if matches!(lexeme.text, ")" | "]" | "}") {
            let inside = open.pop()?;
            open.last_mut()?.last_mut()?.inside = inside;
            continue;
        }
        let trees = open.last_mut()?;
        let joins = |last: &&mut Tree| {
            let joined = format!("{}{}", last.text, lexeme.text);
            !is_spaced
                && (COMPOUND.contains(&joined.as_str()) || ["'", "r#"].contains(&last.text.as_str()) || joined == "r#")
        };
        match trees.last_mut().filter(joins) {
            Some(last) => last.text += lexeme.text,
            None => trees.push(Tree { text: lexeme.text.to_owned(), is_spaced, inside: Vec::new() }),
        }
        if matches!(lexeme.text, "(" | "[" | "{") {
            (open.len() < MAX_DEPTH).then(|| open.push(Vec::new()))?;
        }
    }
    open.pop().filter(|_| open.is_empty())
}

/// The separator and the operator of a repetition whose parentheses stand before `words`, and how many words they are.
fn repetition<'a>(words: &[&'a str]) -> Option<(Option<&'a str>, &'a str, usize)> {
    match *words {
        [operator @ ("*" | "+" | "?"), ..] => Some((None, operator, 1)),
        [separator, operator @ ("*" | "+"), ..] => Some((Some(separator), operator, 2)),
        _ => None,
    }
}

impl Rules {
    /// Reads what stands between the outer brackets of a `macro_rules!`.
    pub fn parse(text: &str) -> Self {
        let mut groups = trees(text).unwrap_or_default().into_iter().filter(Tree::is_group).map(|group| group.inside);
        Self(std::iter::from_fn(|| Some(Rule { matcher: groups.next()?, transcriber: groups.next()? })).collect())
    }

    /// The text of one `rule`, changed to take `[expression, "text"]` for each of the `quoted` metavariables, and to put
    /// that text in place of its `stringify!`.
    pub fn with_given_texts(&self, rule: usize, quoted: &[&str]) -> String {
        fn print(trees: &[Tree], quoted: &[&str], out: &mut String) {
            let (words, mut at) = (texts(trees), 0);
            while let Some(tree) = trees.get(at) {
                *out += if tree.is_spaced { " " } else { "" };
                let (text, length) = match (&words[at..], usage::stringified(&trees[at..])) {
                    (["$", name, ":", kind @ ("expr" | "expr_2021"), ..], _) if quoted.contains(name) => {
                        (format!("[${name}:{kind}, $__text_of_{name}:literal]"), 4)
                    }
                    (_, Some((name, length))) if quoted.contains(&name) => (format!(" $__text_of_{name}"), length),
                    _ => (tree.text.clone(), 1),
                };
                *out += &text;
                if let Some(kind) = ["(", "[", "{"].iter().position(|opener| *opener == text) {
                    print(&tree.inside, quoted, out);
                    *out += [")", "]", "}"][kind];
                }
                at += length;
            }
        }
        let [matcher, transcriber] = [&self.0[rule].matcher, &self.0[rule].transcriber].map(|trees| {
            let mut text = String::new();
            print(trees, quoted, &mut text);
            text
        });
        format!("({matcher}) => {{{transcriber}}}")
    }

    /// Whether one of them has a `break`.
    pub fn may_break(&self) -> bool {
        (0..self.0.len()).any(|rule| self.free_names(rule).contains(&"break"))
    }

    /// The names that one `rule` may take from the place where it is defined.
    pub fn free_names(&self, rule: usize) -> Vec<&str> {
        let (mut used, mut declared, mut pending) = (Vec::new(), Vec::new(), vec![&self.0[rule].transcriber]);
        while let Some(trees) = pending.pop() {
            let words = texts(trees);
            for (at, tree) in trees.iter().enumerate() {
                pending.push(&tree.inside);
                match (&words[..at], words.get(at + 1)) {
                    ([.., "let" | "for"] | [.., "let", "mut"], _) => declared.push(words[at]),
                    ([.., "$" | "." | "::"], _) | (_, Some(&("!" | "::" | ":"))) => {}
                    _ => used.extend(is_word(words[at]).then_some(words[at])),
                }
            }
        }
        used.retain(|name| !declared.contains(name));
        used
    }
}
