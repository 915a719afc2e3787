//! Where the named items of a file stand, and the blocks that hold them. Only their heads are read here.

use std::collections::HashMap;
use std::ops::Range;

use logicov_core::text::lexemes;
use proc_macro2::TokenStream;

use crate::tokens::{check_size, is_keyword};

/// The longest item that is parsed.
const MAX_PARSED: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ItemKind {
    Module,
    Struct,
    Enum,
    Alias,
    Trait,
    /// An `impl` block, whose name is empty.
    Impl,
    Constant,
    Static,
    Function,
}

/// One item.
pub(super) struct Item {
    pub kind: ItemKind,
    /// The offset of the brace of the block that it stands in; at the top of the file, 0.
    pub scope: usize,
    /// Its text, from its first attribute on.
    pub text: Range<usize>,
    /// The offset of its keyword.
    pub keyword: usize,
    /// The offset of the brace or the semicolon that follows its head.
    pub body: usize,
    /// Whether it is under `cfg`.
    pub is_conditional: bool,
    /// Whether a `cfg` on the item itself leaves it out of some builds of tests.
    pub is_optional: bool,
    /// Whether it is a test, or is built only for tests.
    pub is_for_tests: bool,
    pub is_async: bool,
    /// Whether the whole crate may use it.
    pub is_public: bool,
    /// Whether it stands in the call of a macro, which may make anything of it.
    pub is_in_macro: bool,
}

impl Item {
    /// Whether it is an `impl` in `text` that an attribute such as `#[ext]` or `#[extension]` turns into a trait.
    pub fn is_extension(&self, text: &str) -> bool {
        let words: Vec<_> = lexemes(&text[self.text.start..self.keyword]).map(|lexeme| lexeme.text).collect();
        let mut paths =
            (2..words.len()).filter(|&at| words[at - 2..at] == ["#", "["]).map(|at| split_path(&words[at..]).0);
        self.kind == ItemKind::Impl && paths.any(|path| path[path.len() - 1].starts_with("ext"))
    }
}

/// The items of one file, in the order of the text.
#[derive(Default)]
pub(super) struct Items {
    pub all: Vec<Item>,
    by_name: HashMap<String, Vec<usize>>,
}

impl Items {
    pub fn add(&mut self, name: &str, item: Item) {
        self.by_name.entry(name.to_owned()).or_default().push(self.all.len());
        self.all.push(item);
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.by_name.keys()
    }

    /// Each item of this `name`, with its index.
    pub fn named(&self, name: &str) -> impl Iterator<Item = (usize, &Item)> {
        self.by_name.get(name).into_iter().flatten().map(|&index| (index, &self.all[index]))
    }

    /// The item whose braces open at `scope`, with its index.
    pub fn block(&self, scope: usize) -> Option<(usize, &Item)> {
        let index = self.all.partition_point(|item| item.keyword < scope).checked_sub(1)?;
        Some((index, &self.all[index])).filter(|(_, item)| item.body == scope)
    }

    /// The index of the item whose head holds `offset`, if it stands in nothing but modules and `impl` blocks.
    pub fn head_at(&self, offset: usize) -> Option<usize> {
        let index = self.all.partition_point(|item| item.keyword < offset).checked_sub(1)?;
        let mut item = Some(&self.all[index]).filter(|item| offset <= item.body && !item.is_in_macro)?;
        while item.scope != 0 {
            item = self.block(item.scope).filter(|(_, own)| matches!(own.kind, ItemKind::Module | ItemKind::Impl))?.1;
        }
        Some(index)
    }

    /// The scope of the innermost module around `offset`.
    pub fn module_at(&self, offset: usize) -> usize {
        let mut before = self.all[..self.all.partition_point(|item| item.keyword < offset)].iter();
        let around = before.rfind(|item| item.kind == ItemKind::Module && (item.body..item.text.end).contains(&offset));
        around.map_or(0, |module| module.body)
    }
}

/// The kind and the name of the item whose keyword is the first of `words`, if there is one. It follows the word `before`.
pub(super) fn head<'a>(before: &str, words: &[&'a str]) -> Option<(ItemKind, &'a str)> {
    Some(match *words {
        ["mod", name, ";" | "{", ..] | ["mod", "r", "#", name, ";" | "{", ..] => (ItemKind::Module, name),
        ["struct", name, ..] => (ItemKind::Struct, name),
        ["enum", name, ..] => (ItemKind::Enum, name),
        ["type", name, "=" | "<", ..] => (ItemKind::Alias, name),
        ["trait", name, ..] => (ItemKind::Trait, name),
        ["impl", ..] if ["", "{", "}", ";", "]", ")", "*", "pub", "unsafe"].contains(&before) => (ItemKind::Impl, ""),
        ["const", name, ":", ..] if !["<", ",", "*"].contains(&before) => (ItemKind::Constant, name),
        ["static", "mut" | "ref", name, ":", ..] | ["static", name, ":", ..] if before != "'" => {
            (ItemKind::Static, name)
        }
        ["fn", name @ "$", ..] | ["fn", name, "(" | "<", ..] if name != "(" => (ItemKind::Function, name),
        _ => return None,
    })
}

/// Whether `word` is the first name of a path, if it is in one. It follows the words `before`.
pub(super) fn starts_path(before: &[&str], word: &str) -> bool {
    let is_name = |word: &str| word.starts_with(char::is_alphabetic) && !is_keyword(word);
    is_name(word)
        && match before {
            [.., "-" | "=", ">", ":", ":"] => true,
            [.., last, ":", ":"] => !is_name(last) && *last != ">" && !last.starts_with('_'),
            _ => true,
        }
}

/// The names of the path that `words` start with, and the words after those.
pub(super) fn split_path<'a, 'b>(words: &'b [&'a str]) -> (Vec<&'a str>, &'b [&'a str]) {
    let (mut path, mut rest) = (vec![words[0]], &words[1..]);
    while let [":", ":", name, later @ ..] = rest
        && *name != "<"
    {
        path.push(name);
        rest = later;
    }
    (path, rest)
}

/// The names of each path in `text`.
pub(super) fn paths(text: &str) -> Vec<Vec<&str>> {
    let words: Vec<_> = lexemes(text).map(|lexeme| lexeme.text).collect();
    (0..words.len()).filter(|&at| starts_path(&words[..at], words[at])).map(|at| split_path(&words[at..]).0).collect()
}

/// The paths in the bounds of the trait that has this `code`: those of its head, and those of its associated types.
pub(super) fn bounds(code: &str) -> Vec<Vec<&str>> {
    let types = lexemes(code).filter(|lexeme| lexeme.text == "type").map(|lexeme| &code[lexeme.start..]);
    std::iter::once(code).chain(types).flat_map(|text| paths(text.split(['{', ';']).next().unwrap_or(text))).collect()
}

/// The indices of the word that follows the head of an item of this `kind`, and of its last word. Its keyword is at
/// `start`, and `closers` has the partner of each opening bracket.
pub(super) fn extent(kind: ItemKind, words: &[&str], closers: &[usize], start: usize) -> (usize, usize) {
    let has_braces = !matches!(kind, ItemKind::Alias | ItemKind::Constant | ItemKind::Static);
    let mut at = start;
    loop {
        match words.get(at).copied() {
            None | Some(";" | ")" | "]" | "}") => return (at, at),
            Some("{") if has_braces => return (at, closers[at]),
            Some("{" | "(" | "[") => at = closers[at] + 1,
            _ => at += 1,
        }
    }
}

/// `text` as syntax. Comments and the contents of strings are left out, since rustc would lex them in the macro's edition
/// and report at the attribute.
pub(super) fn parse<T: syn::parse::Parse>(text: &str) -> Option<T> {
    let (mut plain, mut end) = (String::new(), 0);
    for lexeme in lexemes(text).take_while(|_| text.len() <= MAX_PARSED) {
        let is_string = lexeme.text.contains('"') && !lexeme.text.ends_with('\'');
        plain.extend([
            if lexeme.start > end || is_string { " " } else { "" },
            if is_string { "\"\"" } else { lexeme.text },
        ]);
        end = lexeme.end();
    }
    let tokens: TokenStream = plain.parse().ok()?;
    check_size(tokens.clone(), 0).ok().and_then(|()| syn::parse2(tokens).ok())
}

/// Whether rustc lexes `text` alike in every edition, and with no warning. It would lex it for a macro in that
/// macro's edition, and report at the attribute.
pub(crate) fn lexes_alike(text: &str) -> bool {
    lexemes(text).all(|lexeme| {
        let own = lexeme.text;
        let is_prefix =
            own.ends_with(|c: char| c.is_alphanumeric() || c == '_') && text[lexeme.end()..].starts_with(['"', '\'']);
        let is_unusual_string =
            own.ends_with('"') && (own.starts_with(['c', 'r']) || own.starts_with("br") || own.contains('\n'));
        !is_prefix && !is_unusual_string && !own.ends_with('#')
    })
}
