//! Printing tokens as a person would write them, and saying where they stand.

use logicov_core::suite::Place;
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;

pub(super) const KEYWORDS: [&str; 12] =
    ["if", "for", "in", "let", "match", "mut", "return", "else", "move", "while", "as", "ref"];
pub(super) const COMPOUND: [&str; 24] = [
    "..=", "<<=", ">>=", "&&", "||", "==", "!=", "<=", ">=", "<<", ">>", "::", "..", "->", "=>", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "...",
];

/// `tokens` on one line, spaced as rustfmt would.
pub fn render(tokens: TokenStream) -> String {
    let mut text = String::new();
    // Whether the last token ends an operand, and whether it wants a space after it.
    let (mut after_operand, mut space) = (false, false);
    let (mut generics, mut in_closure_head) = (0, false);
    for piece in pieces(tokens) {
        // A range with no end is a whole pattern: `1.. = x` must not read `1..= x`.
        if text.ends_with("..") && ["=", "=>", "|", "if"].contains(&piece.as_str()) {
            (after_operand, space) = (true, true);
        }
        let (before, after, is_operand) = match piece.as_str() {
            "." | "::" => (false, false, false),
            ".." | "..=" | "..." => (!after_operand, false, false),
            "," | ";" | ":" => (false, true, false),
            "?" => (false, true, true),
            "<" if text.ends_with("::") || generics > 0 || !after_operand => {
                generics += 1;
                (!after_operand, false, false)
            }
            ">" | ">>" if generics >= piece.len() => {
                generics -= piece.len();
                (false, true, true)
            }
            "|" if in_closure_head || !after_operand => {
                in_closure_head = !in_closure_head;
                (in_closure_head, !in_closure_head, false)
            }
            "!" => (!after_operand, false, false),
            "-" | "*" | "&" | "&&" if !after_operand => (true, false, false),
            "'" => (true, false, false),
            _ if piece.starts_with(['(', '[']) => (!after_operand, true, true),
            _ if KEYWORDS.contains(&piece.as_str()) => (true, true, false),
            _ => (true, true, !piece.starts_with(|c: char| c.is_ascii_punctuation() && !"_'\"{".contains(c))),
        };
        if space && before {
            text.push(' ');
        }
        text += &piece;
        (after_operand, space) = (is_operand, after);
    }
    text
}

/// A type or a bound on one line. [`render`] alone would space its angle brackets as comparisons.
pub fn render_type(ty: &impl ToTokens) -> String {
    render(ty.to_token_stream()).replace(" < ", "<").replace(" >", ">")
}

/// The text of each token tree, with the characters of an operator joined.
fn pieces(tokens: TokenStream) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    let mut joint = false;
    for token in tokens {
        let was_joint = std::mem::take(&mut joint);
        let piece = match token {
            TokenTree::Group(group) => {
                let inside = render(group.stream());
                match group.delimiter() {
                    Delimiter::None if group.stream().into_iter().count() == 1 || !inside.contains(' ') => inside,
                    Delimiter::None | Delimiter::Parenthesis => format!("({})", inside.trim_end_matches(',')),
                    Delimiter::Bracket => format!("[{inside}]"),
                    Delimiter::Brace if inside.is_empty() => "{}".to_owned(),
                    Delimiter::Brace => format!("{{ {inside} }}"),
                }
            }
            TokenTree::Punct(punct) => {
                joint = punct.spacing() == Spacing::Joint;
                if let Some(last) = pieces.last_mut()
                    && was_joint
                    && COMPOUND.contains(&format!("{last}{punct}").as_str())
                {
                    last.push(punct.as_char());
                    continue;
                }
                punct.to_string()
            }
            other => other.to_string(),
        };
        pieces.push(piece);
    }
    pieces
}

/// Where `tokens` stand.
pub fn place(tokens: &TokenStream) -> Place {
    let spans = tokens.clone().into_iter().map(|token| token.span()).collect::<Vec<_>>();
    let (Some(first), Some(last)) = (spans.first(), spans.last()) else { return Place::default() };
    let (start, end) = (first.start(), last.end());
    Place { start: (start.line, start.column), end: (end.line, end.column) }
}

/// The line on which `tokens` start.
pub(crate) fn line(tokens: &TokenStream) -> usize {
    tokens.clone().into_iter().next().map_or(0, |token| token.span().start().line)
}

#[cfg(test)]
mod tests {
    #[test]
    fn source_renders_as_it_is_usually_written() {
        for source in [
            "x > -128 && !s.is_empty()",
            "v.iter().any(|n| *n > 0 || n & 4 != 0)",
            "(1..=MAX).contains(&s.len())",
            "s.parse::<u8>().is_ok() == (a < b)",
            "matches!(o, Some(3..) | None if a[i - 1] >= b as u8)",
            "let Role::Member { years: 3.. } = *role",
            "x >> 2 < 1 << n",
        ] {
            assert_eq!(super::render(source.parse().unwrap()), source);
        }
    }
}
