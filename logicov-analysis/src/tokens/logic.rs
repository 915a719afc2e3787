//! Whether tokens of unknown grammar hold a decision.
//!
//! A sign is an operator only between two operands. That tells `a && b` from `&&b`, and `a || b` from a closure. A `<`
//! opens generic arguments if all up to its `>` could be such.

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use syn::Expr;

use super::print::{COMPOUND, KEYWORDS};

/// The most tokens of generic arguments, or of the parameters of a closure.
const MAX_LIST: usize = 256;

/// Whether `tokens` hold a comparison, a connective or a branch. `is_bool` says whether an operand is visibly a `bool`.
pub fn has_decision(tokens: TokenStream, is_bool: &dyn Fn(&Expr) -> bool) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    // Where the operand starts that ends here, if one does.
    let (mut at, mut operand) = (0, None::<usize>);
    while let Some(token) = tokens.get(at) {
        let (text, length) = operator(&tokens[at..]);
        let (rest, start) = (&tokens[at + length..], at);
        let is_visible =
            |tokens: &[TokenTree]| syn::parse2(tokens.iter().cloned().collect()).is_ok_and(|own| is_bool(&own));
        let calls = matches!(rest, [bang, TokenTree::Group(_), ..] if is_sign(bang, "!"));
        at += length;
        if matches!(text.as_str(), "<" | "<<")
            && let Some(end) = generics_end(&tokens, start, operand.is_some())
        {
            // A type such as `Vec<u8>` ends no operand, but `None::<u8>` does.
            (at, operand) = (end, (start > 0 && is_sign(&tokens[start - 1], ":")).then_some(start));
            continue;
        }
        operand = match (token, text.as_str()) {
            (TokenTree::Group(group), _) if has_decision(group.stream(), is_bool) => return true,
            (_, "if" | "while" | "match") if starts_operand(rest) => return true,
            (_, "matches" | "ensure") if calls => return true,
            (_, "stringify" | "cfg") if calls => {
                at += 2;
                Some(start)
            }
            (TokenTree::Ident(_), word) if is_keyword(word) => None,
            (TokenTree::Group(_), _) => operand.or(Some(start)),
            (TokenTree::Ident(_) | TokenTree::Literal(_), _) => {
                let continues = start > 0 && is_sign(&tokens[start - 1], ".");
                Some(operand.filter(|_| continues).unwrap_or(start))
            }
            (_, "." | "?") => operand,
            (_, "|") if operand.is_none() => {
                at += rest.iter().take(MAX_LIST).position(|token| is_sign(token, "|")).map_or(0, |end| end + 1);
                None
            }
            (_, "&&" | "||" | "==" | "!=" | "<" | "<=" | ">" | ">=") if operand.is_some() && starts_operand(rest) => {
                return true;
            }
            (_, "!")
                if is_visible(first_operand(rest)) && (operand.is_none() || matches!(rest[0], TokenTree::Ident(_))) =>
            {
                return true;
            }
            (_, "&" | "|" | "^")
                if operand.is_some_and(|left| is_visible(&tokens[left..start]) || is_visible(first_operand(rest))) =>
            {
                return true;
            }
            _ => None,
        };
    }
    false
}

/// The text of the word or the operator that `tokens` start with, and its number of tokens. A lifetime has no text.
fn operator(tokens: &[TokenTree]) -> (String, usize) {
    let mut text = String::new();
    for token in tokens {
        match token {
            TokenTree::Ident(word) if text.is_empty() => return (word.to_string(), 1),
            TokenTree::Ident(_) if text == "'" => return (String::new(), 2),
            TokenTree::Punct(sign) if text.is_empty() || COMPOUND.contains(&format!("{text}{sign}").as_str()) => {
                text.push(sign.as_char());
                if sign.spacing() == Spacing::Alone {
                    break;
                }
            }
            _ => break,
        }
    }
    let length = text.len().max(1);
    (text, length)
}

fn is_sign(token: &TokenTree, signs: &str) -> bool {
    matches!(token, TokenTree::Punct(sign) if signs.contains(sign.as_char()))
}

/// Whether `word` is a keyword that is no operand, as `self` and `true` are.
pub(crate) fn is_keyword(word: &str) -> bool {
    KEYWORDS.contains(&word)
        || ["async", "break", "const", "dyn", "fn", "impl", "pub", "static", "where"].contains(&word)
}

fn starts_operand(tokens: &[TokenTree]) -> bool {
    tokens.first().is_some_and(|first| !matches!(first, TokenTree::Punct(_)) || is_sign(first, "!-*&<:#$"))
}

/// The variable or the parentheses that `tokens` start with, and the fields and calls after that.
fn first_operand(tokens: &[TokenTree]) -> &[TokenTree] {
    let continues = |&at: &usize| match &tokens[at] {
        TokenTree::Group(group) => group.delimiter() != Delimiter::Brace,
        TokenTree::Ident(_) => at == 0 || is_sign(&tokens[at - 1], "."),
        other => is_sign(other, "."),
    };
    &tokens[..(0..tokens.len()).take_while(continues).count()]
}

/// The index after the `>` that closes the `<` at `start`, if the two enclose generic arguments or a tag.
fn generics_end(tokens: &[TokenTree], start: usize, follows_operand: bool) -> Option<usize> {
    let name = |back: usize| match start.checked_sub(back).map(|at| &tokens[at]) {
        Some(TokenTree::Ident(name)) => Some(name.to_string()),
        _ => None,
    };
    let is_type = if follows_operand {
        name(1)?.starts_with(char::is_uppercase) || name(2).is_some_and(|word| word == "fn")
    } else {
        true
    };
    let mut depth = 0_usize;
    for (at, token) in tokens.iter().enumerate().skip(start).take(MAX_LIST) {
        let (TokenTree::Punct(sign), before) = (token, &tokens[at.saturating_sub(1)]) else { continue };
        let is_binary = !matches!(before, TokenTree::Punct(_))
            && ["&&", "==", "!=", "<=", "=>"].contains(&operator(&tokens[at..]).0.as_str());
        match sign.as_char() {
            _ if follows_operand && (is_binary || is_sign(token, ".|;%^/")) => return None,
            '<' => depth += 1,
            '>' if !is_sign(before, "-") => depth -= 1,
            _ => {}
        }
        if depth == 0 {
            // In `a < b, c > d`, an operand follows.
            let compares = match tokens.get(at + 1) {
                Some(TokenTree::Literal(_)) => follows_operand,
                Some(TokenTree::Ident(word)) => follows_operand && !is_keyword(&word.to_string()) && !is_type,
                Some(next) => !is_type && (matches!(next, TokenTree::Group(_)) || is_sign(next, "!-*&")),
                None => false,
            };
            return (!compares).then_some(at + 1);
        }
    }
    None
}
