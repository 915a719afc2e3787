//! Where the functions of a source file stand, and which one a path names.
//!
//! A macro gets only its own item. Tokens of the whole file would have no positions, and parsing them would take longer
//! than all else, so this reads the text, and only as far as the heads of items.

#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use logicov_core::logic::Sort;
use proc_macro2::Span;

use super::types::sort_named;

/// The functions that stand in the modules and `impl` blocks of one file.
pub struct Outline {
    text: String,
    pub(super) functions: Vec<Definition>,
}

/// Where paths start from.
#[derive(Clone, PartialEq)]
pub(super) struct Home {
    /// The path of the module.
    pub module: String,
    /// The name of `Self`, if there is one.
    pub owner: Option<String>,
}

pub(super) struct Definition {
    pub home: Home,
    /// That of the module, the owner if there is one, and the name.
    path: String,
    name: String,
    line: usize,
    /// Its text, from `fn` on.
    range: Range<usize>,
    /// The type of its result, if that is a scalar and the function is not generic.
    pub sort: Option<Sort>,
}

impl Outline {
    /// That of the file in which `span` lies. The attributes of one file expand in a row, so the last is kept.
    pub fn around(span: Span) -> Option<Rc<Self>> {
        thread_local!(static LAST: RefCell<Option<Rc<Outline>>> = const { RefCell::new(None) });
        let file = span.local_file()?;
        let text = std::fs::read_to_string(&file).ok()?;
        let known = LAST.take().filter(|last| last.text == text);
        let is_root = file.ends_with("src/lib.rs") || file.ends_with("src/main.rs");
        let outline = known.unwrap_or_else(|| Rc::new(Self::new(text, is_root)));
        LAST.set(Some(Rc::clone(&outline)));
        Some(outline)
    }

    /// Reads `text`, which is the root of a crate if `is_root`.
    pub fn new(text: String, is_root: bool) -> Self {
        let mut homes = vec![Home { module: if is_root { "crate".to_owned() } else { nameless(0) }, owner: None }];
        let (mut functions, mut head) = (Vec::new(), Head::default());
        let (mut end, mut line, mut depth) = (0, 1, 0);
        while let (Some(home), false) = (homes.last_mut(), end == text.len()) {
            let start = end;
            end += token_length(&text[start..]);
            let token = &text[start..end];
            match token.as_bytes() {
                [b'\n'] => line += 1,
                [b'{']
                    if depth == 0
                        && let Some(inner) = head.inside(home) =>
                {
                    homes.push(inner);
                    head = Head::default();
                }
                [b'{' | b'(' | b'['] => depth += 1,
                [b'}'] if depth == 0 => {
                    homes.pop();
                    head = Head::default();
                }
                [b'}'] if depth == 1 => {
                    functions.extend(head.function(home, end));
                    (head, depth) = (Head::default(), 0);
                }
                [b'}' | b')' | b']'] => depth -= 1,
                [b';'] if depth == 0 => head = Head::default(),
                // A comment, a string, or a raw string.
                [b'/', _, ..] | [.., b'"'] | [_, .., b'#'] => line += token.matches('\n').count(),
                b"cfg" if text[end..].starts_with("(test)") || text[end..].starts_with("(any(test,") => {}
                b"cfg" if text[..start].ends_with("#![") => home.module += &nameless(start),
                b"cfg" | b"async" if head.words.is_empty() => head.is_hidden = true,
                [first, ..] if depth == 0 && !first.is_ascii_whitespace() => head.add(token, start, line),
                _ => {}
            }
        }
        Self { text, functions }
    }

    fn only(&self, fits: &dyn Fn(&Definition) -> bool) -> Option<usize> {
        let first = self.functions.iter().position(fits)?;
        (!self.functions[first + 1..].iter().any(fits)).then_some(first)
    }

    /// The path of the module of the function whose name stands on this line.
    pub(super) fn module_of(&self, name: &str, line: usize) -> Option<&str> {
        Some(&self.functions[self.only(&|function| function.line == line && function.name == name)?].home.module)
    }

    /// The index of the function that the path with these `names` leads to from `home`, if no import is on the way.
    pub(super) fn find(&self, home: &Home, names: &[&str]) -> Option<usize> {
        let mut path = home.module.clone();
        for &name in names {
            match name {
                "self" => {}
                "crate" => path = name.to_owned(),
                "super" => path.truncate(path.rfind("::")?),
                "Self" => path = format!("{path}::{}", home.owner.as_ref()?),
                _ => path = format!("{path}::{name}"),
            }
        }
        self.only(&|function| function.path == path)
    }

    pub(super) fn text(&self, function: usize) -> &str {
        &self.text[self.functions[function].range.clone()]
    }
}

/// What stands in front of an item's braces.
#[derive(Default)]
struct Head<'a> {
    /// Its tokens outside brackets, from `fn`, `mod` or `impl` on.
    words: Vec<&'a str>,
    /// The position of the first of them.
    start: usize,
    /// The line of the second.
    line: usize,
    /// Whether it is `async`, or is not in every test build, so that another item may have its name instead.
    is_hidden: bool,
}

impl<'a> Head<'a> {
    fn add(&mut self, token: &'a str, start: usize, line: usize) {
        match self.words.len() {
            0 if !matches!(token, "fn" | "mod" | "impl") => return,
            0 => self.start = start,
            1 => self.line = line,
            _ => {}
        }
        self.words.push(token);
    }

    fn named(&self, name: &str) -> String {
        if self.is_hidden { nameless(self.start) } else { name.to_owned() }
    }

    /// The home of the items within, if it is a module or an `impl` block.
    fn inside(&self, outer: &Home) -> Option<Home> {
        let owner = match self.words[..] {
            ["mod", name] => {
                return Some(Home { module: format!("{}::{}", outer.module, self.named(name)), owner: None });
            }
            ["impl", name] => self.named(name),
            ["impl", ..] => nameless(self.start),
            _ => return None,
        };
        Some(Home { module: outer.module.clone(), owner: Some(owner) })
    }

    fn function(&self, home: &Home, end: usize) -> Option<Definition> {
        let ["fn", name, ref rest @ ..] = self.words[..] else { return None };
        let owner = home.owner.as_ref().map_or(String::new(), |owner| format!("::{owner}"));
        Some(Definition {
            home: home.clone(),
            path: format!("{}{owner}::{}", home.module, self.named(name)),
            name: name.to_owned(),
            line: self.line,
            range: self.start..end,
            sort: if let ["-", ">", output] = rest { sort_named(output) } else { None },
        })
    }
}

/// For the item at `position`, a name that no path has.
fn nameless(position: usize) -> String {
    format!("?{position}")
}

/// Whether rustc lexes `text` alike in every edition, and with no warning. It would lex it for a macro in that
/// macro's edition, and report at the attribute.
pub(super) fn lexes_alike(text: &str) -> bool {
    let mut rest = text;
    while !rest.is_empty() {
        let token;
        (token, rest) = rest.split_at(token_length(rest));
        let is_prefix = token.ends_with(|c: char| c.is_alphanumeric() || c == '_') && rest.starts_with(['"', '\'']);
        if is_prefix && token != "b" || token.ends_with('#') || token.ends_with('"') && token.contains('\n') {
            return false;
        }
    }
    true
}

/// The length of the comment, literal, word or single byte that `text` starts with.
fn token_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut end = 0;
    match bytes {
        [b'/', b'/', ..] => end = text.find('\n').unwrap_or(text.len()),
        [b'/', b'*', ..] => {
            let mut open = 0;
            while end < bytes.len() && (open > 0 || end == 0) {
                (open, end) = match bytes[end..] {
                    [b'/', b'*', ..] => (open + 1, end + 2),
                    [b'*', b'/', ..] => (open - 1, end + 2),
                    _ => (open, end + 1),
                };
            }
        }
        // The quote of a lifetime has no partner after one character.
        [b'\'', second, ..] if *second != b'\\' && text.chars().nth(2) != Some('\'') => {}
        [b'\'' | b'"', ..] => {
            end = 1;
            while end < bytes.len() && bytes[end] != bytes[0] {
                end += if bytes[end] == b'\\' { 2 } else { 1 };
            }
            end += 1;
        }
        _ => {
            while end < bytes.len() && matches!(bytes[end], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..) {
                end += 1;
            }
            if matches!(bytes[..end], [b'r'] | [b'b' | b'c', b'r']) {
                let rest = text[end..].trim_start_matches('#');
                let closing = format!("\"{}", &text[end..text.len() - rest.len()]);
                if let Some((_, after)) = rest.strip_prefix('"').and_then(|rest| rest.split_once(&closing)) {
                    end = text.len() - after.len();
                }
            }
        }
    }
    end.clamp(1, text.len())
}
