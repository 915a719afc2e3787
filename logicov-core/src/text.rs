//! Reading text that is written like Rust: a source file at compile time, and `Debug` output in the tests.
//!
//! Any text can be read, also a half-written file, and nothing is reported. That is why this is no job for
//! `proc_macro2`, whose errors and warnings rustc would show at the user's attribute.

#[cfg(test)]
mod tests;

use crate::logic::Literal;

/// A word, a number, a quoted literal with its prefix, or any other single character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lexeme<'a> {
    /// Its text.
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

impl Lexeme<'_> {
    /// The offset after its last byte.
    pub const fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Whether it is a name or a keyword.
    pub fn is_word(&self) -> bool {
        !self.text.as_bytes()[0].is_ascii_digit() && self.text.bytes().all(is_word_byte)
    }
}

/// The lexemes of `text`, without white space and comments.
pub fn lexemes(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        loop {
            let start = end + text.as_bytes()[end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
            let comment = comment_length(&text[start..]);
            end = start + comment.unwrap_or_else(|| lexeme_length(&text[start..]));
            if comment.is_none() {
                return Some(Lexeme { text: &text[start..end], start });
            }
        }
    })
}

/// The literals of `text`, each with its offset. A list of bytes counts as a text too, and so do those that a pattern
/// has before its `..`.
pub fn literals(text: &str) -> Vec<(usize, Literal)> {
    let (mut all, mut list) = (Vec::new(), None::<Vec<u32>>);
    for Lexeme { text, start } in lexemes(text) {
        let own = literal(text);
        let byte = match &own {
            Some(Literal::Integer(byte @ ..256)) => Some(*byte as u32),
            Some(Literal::Text(units)) if text.starts_with("b'") => units.first().copied(),
            _ => None,
        };
        match (text, byte) {
            ("[", _) => list = Some(Vec::new()),
            ("]" | ".", _) => {
                all.extend(list.take().filter(|bytes| bytes.len() > 1).map(|bytes| (start, Literal::Text(bytes))));
            }
            (",", _) => {}
            (_, Some(byte)) => list.iter_mut().for_each(|bytes| bytes.push(byte)),
            _ => list = None,
        }
        all.extend(own.map(|own| (start, own)));
    }
    all
}

/// The value of one lexeme, without its sign, if it is a literal.
pub fn literal(lexeme: &str) -> Option<Literal> {
    if lexeme.starts_with(|c: char| c.is_ascii_digit()) {
        return number(&lexeme.replace('_', ""));
    }
    let (prefix, rest) = lexeme.split_at(lexeme.find(['"', '\''])?);
    let inside = rest[1..].trim_end_matches('#').strip_suffix(&rest[..1])?;
    Some(Literal::Text(if prefix.contains('r') { inside.chars().map(u32::from).collect() } else { unescaped(inside) }))
}

fn number(word: &str) -> Option<Literal> {
    let digits = word.split(['u', 'i']).next()?;
    let (radix, digits) = match digits.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0o", digits)) => (8, digits),
        Some(("0b", digits)) => (2, digits),
        _ => (10, digits),
    };
    let float = || Some(Literal::Float(digits.split('f').next()?.parse::<f64>().ok()?.to_bits()));
    u128::from_str_radix(digits, radix).ok().map(Literal::Integer).or_else(float)
}

/// The code points that the inside of a string or character literal stands for.
fn unescaped(inside: &str) -> Vec<u32> {
    fn hex(digits: impl Iterator<Item = char>) -> u32 {
        digits.filter_map(|c| c.to_digit(16)).fold(0, |value, digit| value << 4 | digit)
    }
    let (mut chars, mut units) = (inside.chars(), Vec::new());
    while let Some(first) = chars.next() {
        units.push(match (first == '\\').then(|| chars.next()).flatten() {
            None => first.into(),
            Some('n') => 10,
            Some('r') => 13,
            Some('t') => 9,
            Some('0') => 0,
            Some('x') => hex(chars.by_ref().take(2)),
            Some('u') => hex(chars.by_ref().take(8).take_while(|c| *c != '}')),
            Some('\n' | '\r') => {
                chars = chars.as_str().trim_start().chars();
                continue;
            }
            Some(other) => other.into(),
        });
    }
    units
}

const fn is_word_byte(byte: u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 0x80..)
}

/// The length of the comment that `text` starts with, if it does.
fn comment_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut open, mut end) = match bytes {
        [b'/', b'/', ..] => return Some(text.find('\n').unwrap_or(text.len())),
        [b'/', b'*', ..] => (1, 2),
        _ => return None,
    };
    while end < bytes.len() && open > 0 {
        (open, end) = match bytes[end..] {
            [b'/', b'*', ..] => (open + 1, end + 2),
            [b'*', b'/', ..] => (open - 1, end + 2),
            _ => (open, end + 1),
        };
    }
    Some(end)
}

fn lexeme_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let word_end = |from: usize| from + bytes[from..].iter().take_while(|&&byte| is_word_byte(byte)).count();
    let mut end = word_end(0);
    match bytes[..end] {
        [b'0'..=b'9', ..] => {
            // A fraction, or the exponent of `1.5e-7`.
            while let [before, sign, b'0'..=b'9', ..] = bytes[end - 1..]
                && (sign == b'.' || b"+-".contains(&sign) && b"eE".contains(&before) && !text.starts_with("0x"))
            {
                end = word_end(end + 1);
            }
            end
        }
        [] | [b'b' | b'c'] => (end + open_quoted_length(&text[end..]).unwrap_or(0)).max(1),
        [b'r'] | [b'b' | b'c', b'r'] => end + raw_length(&text[end..]).unwrap_or(0),
        _ => end,
    }
}

/// The length of the string or character literal that `text` starts with. One that is not closed takes all of it.
fn open_quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    // The quote of a lifetime has no partner after one character.
    let is_char = text.starts_with("'\\") || text.starts_with('\'') && text.chars().nth(2) == Some('\'');
    if !is_char && !text.starts_with('"') {
        return None;
    }
    let mut end = 1;
    while end < bytes.len() && bytes[end] != bytes[0] {
        end += if bytes[end] == b'\\' { 2 } else { 1 };
    }
    Some(text.len().min(end + 1))
}

/// The length of the string or character literal that `text` starts with, if it is closed.
pub fn quoted_length(text: &str) -> Option<usize> {
    open_quoted_length(text).filter(|&length| {
        let inside = text[1..length].strip_suffix(&text[..1]);
        inside.is_some_and(|inside| (inside.len() - inside.trim_end_matches('\\').len()) % 2 == 0)
    })
}

/// The FNV-1a hash. Test names and stored rows hold it, so it must be the same in every release.
pub fn lasting_hash(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// The length of `#"..."#`, with any number of `#`, if `text` starts so.
fn raw_length(text: &str) -> Option<usize> {
    let rest = text.trim_start_matches('#');
    let closing = format!("\"{}", &text[..text.len() - rest.len()]);
    let (_, after) = rest.strip_prefix('"')?.split_once(&closing)?;
    Some(text.len() - after.len())
}
