//! `Debug` texts of a bounded length, and in a form that is the same on every run.

pub(crate) mod fields;
mod targets;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Debug, Write};
use std::sync::LazyLock;

use logicov_core::text::{lexemes, quoted_length};

pub(crate) use self::targets::Targets;

/// The most bytes of a `Debug` text. All of it may never end, as for a graph with a cycle.
pub(crate) const MAX_TEXT: usize = 1 << 14;
/// The most bytes, and the deepest nesting, of a text by which two values are compared.
const MAX_WHOLE: usize = 1 << 26;
const MAX_DEPTH: isize = 512;

/// The most bytes of a text that is only looked at for a change. Each check of a test prints it several times.
const MAX_GLIMPSE: usize = 1 << 16;

/// The standard errors that keep their contents private. Releases of Rust differ in what they print of those.
const OPAQUE: [&str; 5] =
    ["TryFromIntError", "TryFromSliceError", "TryFromCharError", "CharTryFromError", "StripPrefixError"];

/// The longest text of an argument that is stored whole.
const MAX_ARGUMENT: usize = 400;
/// The fewest hexadecimal digits that are taken for an address.
const ADDRESS: usize = 9;

/// Why a value has no text by which to compare it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unprintable {
    Endless,
    Panics,
    NoDebug,
}

impl Unprintable {
    /// What stands for the text.
    pub fn text(self) -> String {
        let why = match self {
            Self::Endless => "`Debug` text does not end",
            Self::Panics => "`Debug` panics",
            Self::NoDebug => "type has no `Debug`",
        };
        format!("(a value whose {why})")
    }
}

/// The start of the `Debug` text of `value`.
pub(crate) fn debug_text(value: &dyn Debug) -> String {
    bounded(value, MAX_TEXT).unwrap_or_else(|start| start + "…")
}

/// As much of the `Debug` text of `value` as is looked at for a change.
pub(crate) fn glimpse(value: &dyn Debug) -> String {
    bounded(value, MAX_GLIMPSE).unwrap_or_else(|start| start)
}

/// The `Debug` text of `value`, unless it seems to have no end.
pub(crate) fn whole_text(value: &dyn Debug) -> Option<String> {
    bounded(value, MAX_WHOLE).ok()
}

/// The addresses of the braces with which the standard library opens a set and a map. Hand-written text may look just
/// like theirs and have an order that matters, and only the address tells the two apart.
static OPENERS: LazyLock<Vec<usize>> = LazyLock::new(|| {
    struct Addresses(Vec<usize>);

    impl Write for Addresses {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            self.0.extend((piece == "{").then_some(piece.as_ptr().addr()));
            Ok(())
        }
    }

    let mut addresses = Addresses(Vec::new());
    _ = write!(addresses, "{:?}{:?}", BTreeSet::<()>::new(), BTreeMap::<(), ()>::new());
    addresses.0
});

/// The `Debug` text of `value`, with its maps and sets sorted; or its start, if it reaches `limit` bytes or nests too deep.
fn bounded(value: &dyn Debug, limit: usize) -> Result<String, String> {
    struct Bounded {
        text: String,
        limit: usize,
        depth: isize,
        /// The offsets at which a map or a set opens.
        unordered: Vec<usize>,
    }

    impl Write for Bounded {
        fn write_str(&mut self, piece: &str) -> fmt::Result {
            if piece == "{" && OPENERS.contains(&piece.as_ptr().addr()) {
                self.unordered.push(self.text.len());
            }
            self.text.push_str(piece);
            // The standard builders write each bracket on its own. Unoptimised, patterns of bytes are far quicker than strings.
            match piece.as_bytes() {
                [b'(' | b'[' | b'{'] | [b' ', b'{', b' '] => self.depth += 1,
                [b')' | b']' | b'}'] | [b' ', b'}'] | [b',', b' ', b'.', b'.', b' ', b'}'] => self.depth -= 1,
                _ => {}
            }
            let is_deep = self.text.len() >= MAX_TEXT && self.depth > MAX_DEPTH;
            if self.text.len() < self.limit && !is_deep { Ok(()) } else { Err(fmt::Error) }
        }
    }

    let mut out = Bounded { text: String::new(), limit, depth: 0, unordered: Vec::new() };
    match write!(out, "{value:?}") {
        Ok(()) if out.unordered.is_empty() => Ok(out.text),
        Ok(()) => Ok(sorted(&out.text, &|offset| out.unordered.binary_search(&offset).is_ok())),
        Err(_) => Err(out.text),
    }
}

/// `text` with all that looks like a map or a set sorted. A struct's brace is followed by a space.
pub(crate) fn sort_all_braces(text: &str) -> String {
    sorted(text, &|offset| !text[offset..].starts_with("{ "))
}

/// `text` with the entries sorted, shorter keys first, within each brace whose offset `is_unordered`.
fn sorted(text: &str, is_unordered: &dyn Fn(usize) -> bool) -> String {
    /// An open bracket: whether it is a map's or a set's, and its entries so far.
    struct Level(bool, Vec<String>);
    let (mut open, mut current) = (Vec::<Level>::new(), String::new());
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let mut length = quoted_length(rest).unwrap_or(first.len_utf8());
        match (first, open.last_mut()) {
            ('{' | '[' | '(', _) => {
                let is_unordered = first == '{' && is_unordered(text.len() - rest.len());
                open.push(Level(is_unordered, vec![std::mem::take(&mut current) + &rest[..1]]));
            }
            (',', Some(Level(_, entries))) if rest.starts_with(", ") => {
                entries.push(std::mem::take(&mut current));
                length = 2;
            }
            ('}' | ']' | ')', Some(Level(is_unordered, entries))) => {
                entries.push(current);
                if *is_unordered {
                    entries[1..].sort_by_key(|entry| (entry.find(": ").unwrap_or(entry.len()), entry.clone()));
                }
                current = format!("{}{}{first}", entries[0], entries[1..].join(", "));
                open.pop();
            }
            _ => current += &rest[..length],
        }
        rest = &rest[length..];
    }
    if open.is_empty() { current } else { text.to_owned() }
}

/// `text` with each of the [`OPAQUE`] errors in one form, whichever release of Rust has printed it.
pub(crate) fn lasting(text: &str) -> String {
    let (mut lasting, mut done, mut words) = (String::new(), 0, lexemes(text));
    while let Some(word) = words.find(|word| OPAQUE.contains(&word.text) && text[word.end()..].starts_with('(')) {
        let mut depth = 0;
        let Some(close) = words.find(|own| {
            depth += i32::from(own.text == "(") - i32::from(own.text == ")");
            depth == 0
        }) else {
            break;
        };
        lasting.extend([&text[done..word.end()], "(())"]);
        done = close.end();
    }
    lasting + &text[done..]
}

/// The text that is stored for an argument: without addresses, and not too long.
pub(crate) fn argument_text(text: &str) -> String {
    let mut parts = text.split("0x");
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let rest = part.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        text.extend(if part.len() - rest.len() >= ADDRESS { ["0x…", rest] } else { ["0x", part] });
    }
    match text.char_indices().nth(MAX_ARGUMENT) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
