//! The limit on nesting, checked on tokens before syn recurses over them on rustc's stack.
//!
//! A group of tokens is one level. So are some constructs that make no group: `A<B<C>>`, `|a| |b| c`,
//! `fn() -> fn() -> T` and `if if a {..} {..}`.

#[cfg(test)]
mod tests;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree, token_stream};

/// The deepest nesting of brackets and blocks in a function's body.
pub const MAX_NESTING: usize = 128;
/// Leaves room for a condition or a type within the deepest brackets.
const SLACK: usize = 16;

/// A group of tokens that is being read.
struct Level {
    tokens: std::iter::Peekable<token_stream::IntoIter>,
    last: Option<TokenTree>,
    /// The constructs that are open in the groups around it.
    outer: usize,
    /// Its open `<`.
    angles: usize,
    /// Its open closures, function types and conditions.
    others: usize,
    in_parameters: bool,
}

impl Level {
    fn new(tokens: TokenStream, outer: usize) -> Self {
        Self { tokens: tokens.into_iter().peekable(), last: None, outer, angles: 0, others: 0, in_parameters: false }
    }

    /// Takes in `token`, and returns how many constructs are then open.
    fn add(&mut self, token: &TokenTree) -> usize {
        let last = self.last.replace(token.clone());
        let (word, sign, is_joined) = match &last {
            Some(TokenTree::Ident(word)) => (word.to_string(), None, false),
            Some(TokenTree::Punct(sign)) => (String::new(), Some(sign.as_char()), sign.spacing() == Spacing::Joint),
            _ => (String::new(), None, false),
        };
        match token {
            TokenTree::Ident(word) if word == "if" || word == "match" || word == "while" => self.others += 1,
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && !self.in_parameters => {
                (self.angles, self.others) = (0, self.others.saturating_sub(1));
            }
            TokenTree::Punct(punct) => match (sign.filter(|_| is_joined), punct.as_char()) {
                (_, ';') | (Some('='), '>') => (self.angles, self.others, self.in_parameters) = (0, 0, false),
                (_, ',') if self.angles == 0 && !self.in_parameters => self.others = 0,
                (Some('-'), '>') => self.others += 1,
                (_, '>') => self.angles = self.angles.saturating_sub(1),
                (_, '<') => {
                    let goes_on =
                        |next: &TokenTree| matches!(next, TokenTree::Punct(next) if "<=".contains(next.as_char()));
                    let is_operator =
                        sign.is_none() && punct.spacing() == Spacing::Joint && self.tokens.next_if(goes_on).is_some();
                    // After a variable or a number, it compares.
                    self.angles +=
                        usize::from(!is_operator && (sign.is_some() || word.starts_with(char::is_uppercase)));
                }
                (_, '|') if self.in_parameters => self.in_parameters = false,
                // The second half of `||`.
                (Some('|'), '|') => {}
                (_, '|') if last.is_none() || sign.is_some_and(|sign| sign != '?') || word == "move" => {
                    (self.others, self.in_parameters) = (self.others + 1, true);
                }
                // No type has these, so any `<` before was a comparison.
                (_, '|' | '.') | (Some('&'), '&') => self.angles = 0,
                _ => {}
            },
            _ => {}
        }
        self.outer + self.angles + self.others
    }
}

/// Refuses an item whose bodies, which stand `level` groups deep, nest too deeply.
pub(super) fn check(item: TokenStream, level: usize) -> syn::Result<()> {
    let mut stack = vec![Level::new(item, 0)];
    while let Some(own) = stack.last_mut() {
        let Some(token) = own.tokens.next() else {
            stack.pop();
            continue;
        };
        let open = own.add(&token);
        let span = match token {
            _ if stack.len() + open > MAX_NESTING + SLACK => token.span(),
            TokenTree::Group(group) if stack.len() > MAX_NESTING + level => group.span_open(),
            TokenTree::Group(group) => {
                stack.push(Level::new(group.stream(), open));
                continue;
            }
            _ => continue,
        };
        let message = "nesting is more than 128 deep here, which is logicov's limit; move the inner part into a `let` or a function";
        return Err(syn::Error::new(span, message));
    }
    Ok(())
}
