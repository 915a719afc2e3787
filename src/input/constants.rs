//! The literals of a piece of code, as values for the search to try.

use logicov_core::logic::Literal;

use crate::hashes::{Hashes, mix};

/// The most entries of one kind that are kept.
const CAPACITY: usize = 4096;
/// The longest text that is kept.
const MAX_TEXT: usize = 256;

/// Constants from one place.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    pub(super) integers: Vec<u128>,
    pub(super) floats: Vec<f64>,
    pub(super) texts: Vec<Vec<u32>>,
    /// The numbers as text, for code that parses them.
    pub(super) numerals: Vec<Vec<u32>>,
    known: Hashes,
}

impl Constants {
    pub fn add(&mut self, literal: Literal) {
        fn keep<T>(list: &mut Vec<T>, value: T) {
            if list.len() < CAPACITY {
                list.push(value);
            }
        }
        let hash = match &literal {
            Literal::Integer(value) => mix(mix(0, (value >> 64) as u64), *value as u64),
            Literal::Float(bits) => mix(1, *bits),
            Literal::Text(units) if units.len() > MAX_TEXT => return,
            Literal::Text(units) => units.iter().fold(2, |hash, &unit| mix(hash, unit.into())),
        };
        if !self.known.insert(hash) {
            return;
        }
        let numeral = match literal {
            Literal::Integer(value) => {
                keep(&mut self.integers, value);
                value.to_string()
            }
            Literal::Float(bits) => {
                keep(&mut self.floats, f64::from_bits(bits));
                format!("{:?}", f64::from_bits(bits))
            }
            Literal::Text(units) => return keep(&mut self.texts, units),
        };
        keep(&mut self.numerals, numeral.bytes().map(u32::from).collect::<Vec<_>>());
    }

    /// Adds what looks like a literal in `text`, which is Rust source or `Debug` output.
    pub fn scan(&mut self, text: &str) {
        let (bytes, mut at, mut run) = (text.as_bytes(), 0, Vec::new());
        while at < bytes.len() {
            at += match bytes[at] {
                b'/' if text[at..].starts_with("//") => text[at..].find('\n').unwrap_or(text.len()),
                b'"' | b'\'' if let Some((units, length)) = quoted(&text[at..]) => {
                    self.add(Literal::Text(units));
                    length
                }
                b'0'..=b'9' => {
                    let mut end = word_end(bytes, at);
                    while matches!(bytes[end..], [b'.', b'0'..=b'9', ..]) {
                        end = word_end(bytes, end + 1);
                    }
                    if let Some(literal) = number(&text[at..end]) {
                        if let Literal::Integer(byte @ ..256) = literal {
                            run.push(byte as u32);
                        }
                        self.add(literal);
                    }
                    end - at
                }
                bracket @ (b'[' | b']') => {
                    // A list of bytes is also a text.
                    let list = std::mem::take(&mut run);
                    if bracket == b']' && list.len() > 1 {
                        self.add(Literal::Text(list));
                    }
                    1
                }
                _ => word_end(bytes, at).max(at + 1) - at,
            };
        }
    }
}

/// The end of the name or number that goes on at `at`.
fn word_end(bytes: &[u8], mut at: usize) -> usize {
    while at < bytes.len() && matches!(bytes[at], b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | 128..) {
        at += 1;
    }
    at
}

fn number(word: &str) -> Option<Literal> {
    if let Ok(plain) = word.parse() {
        return Some(Literal::Integer(plain));
    }
    let word = word.replace('_', "");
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

/// The code points and the length of the string or character literal that `text` starts with.
fn quoted(text: &str) -> Option<(Vec<u32>, usize)> {
    let mut chars = text.char_indices();
    let (_, quote) = chars.next().filter(|(_, c)| matches!(c, '"' | '\''))?;
    let mut units = Vec::new();
    loop {
        let hex = |digits: &mut dyn Iterator<Item = (usize, char)>| {
            Some(digits.filter_map(|(_, c)| c.to_digit(16)).fold(0u32, |value, digit| value << 4 | digit))
        };
        let unit = match chars.next()? {
            (end, c) if c == quote => return Some((units, end + 1)),
            _ if quote == '\'' && !units.is_empty() => return None,
            (_, '\\') => match chars.next()?.1 {
                'n' => 10,
                'r' => 13,
                't' => 9,
                '0' => 0,
                'x' => hex(&mut chars.by_ref().take(2))?,
                'u' => hex(&mut chars.by_ref().take(8).take_while(|(_, c)| *c != '}'))?,
                other => other.into(),
            },
            (_, c) => c.into(),
        };
        units.push(unit);
    }
}

#[cfg(test)]
mod tests {
    use super::Constants;

    #[test]
    fn literals_are_found_in_source_and_in_debug_output() {
        let mut constants = Constants::default();
        constants.scan(
            r#"fn f<'a>(x2: &'a u8) { 0x1F_u8..7; -2.5; '\u{e9}'; "a\"\n" } // 99 "no"
            Tag([80, 75]) größe1 7 2.5 // 5"#,
        );
        assert_eq!(constants.integers, [31, 7, 80, 75]);
        assert_eq!(constants.floats, [2.5]);
        assert_eq!(constants.texts, [vec![0xe9], vec![97, 34, 10], vec![80, 75]]);
    }
}
