//! Test names, made from source text alone so that a new clause leaves those of the other clauses alone.

use std::collections::{HashMap, HashSet};

use super::Requirement;
use crate::text::{lasting_hash, quoted_length};

/// The length beyond which a name is cut and ends in a hash.
const MAX_LENGTH: usize = 40;

/// Longest first, so that `<=` is not read as `<`.
const OPERATORS: [(&str, &str); 24] = [
    ("..=", "to"),
    ("::", ""),
    ("->", ""),
    ("=>", ""),
    ("..", "until"),
    ("&&", "and"),
    ("||", "or"),
    ("==", "eq"),
    ("!=", "ne"),
    ("<=", "le"),
    (">=", "ge"),
    ("<<", "shl"),
    (">>", "shr"),
    (" < ", "lt"),
    (" > ", "gt"),
    (" + ", "plus"),
    (" * ", "times"),
    (" / ", "div"),
    (" % ", "mod"),
    (" & ", "and"),
    (" | ", "or"),
    (" ^ ", "xor"),
    ("-", "minus"),
    ("?", "try"),
];

/// What each ASCII character other than a letter or a digit is called inside a literal.
const SYMBOLS: &str = " space !bang \"quote #hash $dollar %percent &amp 'tick (lparen )rparen *star +plus ,comma -dash \
    .dot /slash :colon ;semi <lt =eq >gt ?question @at [lbracket \\backslash ]rbracket ^caret _underscore `backtick \
    {lbrace |pipe }rbrace ~tilde";

/// `text` as a short snake-case identifier: `age >= 18` becomes `age_ge_18`.
pub fn slug(text: &str) -> String {
    let mut words: Vec<String> = Vec::new();
    let mut rest = text;
    let mut after_word = false;
    while let Some(first) = rest.chars().next() {
        let is_word = |c: char| c.is_alphanumeric() || c == '_';
        let length = if let Some(length) = quoted_length(rest) {
            if after_word && words.last().is_some_and(|word| word == "b") {
                words.pop();
            }
            spell(&rest[1..length - 1], &mut words);
            length
        } else if rest.starts_with("r#") {
            2
        } else if is_word(first) {
            let length = rest.find(|c| !is_word(c)).unwrap_or(rest.len());
            words.push(if &rest[..length] == "_" { "any".to_owned() } else { snake_case(&rest[..length]) });
            length
        } else if let Some((symbol, word)) = OPERATORS.iter().find(|(symbol, _)| rest.starts_with(symbol)) {
            words.push((*word).to_owned());
            symbol.len()
        } else {
            if first == '!' && !after_word {
                words.push("not".to_owned());
            }
            first.len_utf8()
        };
        after_word = is_word(first);
        rest = &rest[length..];
    }
    let joined = words.join("_");
    let mut name = joined.split('_').filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_");
    if !name.starts_with(|c: char| c.is_ascii_lowercase()) {
        name.insert_str(0, if name.is_empty() { "is" } else { "is_" });
    }
    if name.len() > MAX_LENGTH {
        let cut = name[..MAX_LENGTH - 4].rfind('_').unwrap_or(MAX_LENGTH - 5);
        name = format!("{}_{}", &name[..cut], digest(text));
    }
    name
}

/// Appends words for the inside of a literal, so that `'a'`, `'A'` and `'-'` get different names.
fn spell(inside: &str, words: &mut Vec<String>) {
    let inside = inside.replace("\\\\", "\\");
    let mut word = String::from(match inside.as_bytes() {
        [] => "empty",
        [b'A'..=b'Z'] => "upper_",
        _ => "",
    });
    for c in inside.chars() {
        match SYMBOLS.split(' ').find_map(|entry| entry.strip_prefix(c)) {
            _ if c.is_alphanumeric() || !c.is_ascii() => push_ascii(&mut word, c),
            Some(name) => word += &format!("_{name}_"),
            None => word += "_space_",
        }
    }
    words.push(word);
}

fn snake_case(identifier: &str) -> String {
    let mut word = String::new();
    let mut previous = '_';
    for c in identifier.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() && !identifier.starts_with('0') {
            word.push('_');
        }
        push_ascii(&mut word, c);
        previous = c;
    }
    word
}

fn push_ascii(word: &mut String, c: char) {
    if c.is_ascii() {
        word.push(c.to_ascii_lowercase());
    } else {
        *word += &format!("u{:x}", u32::from(c));
    }
}

/// Four hexadecimal digits of the hash.
fn digest(text: &str) -> String {
    let hash = lasting_hash(text);
    format!("{:04x}", (hash >> 16) ^ (hash & 0xFFFF))
}

/// Numbers the stems of later pieces of source whose tests would have the name of an earlier one's.
pub(super) fn make_unique(requirements: &mut [Requirement]) {
    let mut by_source = (0..requirements.len()).collect::<Vec<_>>();
    by_source.sort_by_key(|&index| requirements[index].about);
    let mut groups = by_source.chunk_by(|&a, &b| requirements[a].about == requirements[b].about).collect::<Vec<_>>();
    groups.sort_by_key(|group| group[0]);
    let (mut taken, mut numbers) = (HashSet::new(), HashMap::<String, usize>::new());
    for group in groups {
        let stem = requirements[group[0]].tests[0].stem.clone();
        while group.iter().any(|&index| requirements[index].tests.iter().any(|test| taken.contains(&test.name()))) {
            let number = numbers.entry(stem.clone()).or_insert(1);
            *number += 1;
            for &index in group {
                for test in &mut requirements[index].tests {
                    test.stem = format!("{stem}_no{number}");
                }
            }
        }
        for &index in group {
            for test in &requirements[index].tests {
                taken.insert(test.name());
            }
        }
    }
}
