//! The limit on how deeply a function nests.
//!
//! A group of tokens is one level. So are some constructs that make no group: `A<B<C>>`, `|a| |b| c`,
//! `fn() -> fn() -> T` and `if if a {..} {..}`.

use proc_macro2::{Delimiter, Group, Spacing, Span, TokenTree};

use super::{Cursor, Gauge, MAX_NESTING};

/// Leaves room for a condition or a type within the deepest brackets.
const SLACK: usize = 16;

/// What is open at the token that is being read.
#[derive(Default)]
pub(super) struct Nesting {
    /// How many groups deep the bodies of functions stand.
    bodies: usize,
    /// The groups around the token.
    groups: usize,
    /// The constructs that are open outside the innermost group.
    outer: usize,
    /// The open `<` of the innermost group.
    angles: usize,
    /// The open closures, function types and conditions of the innermost group.
    others: usize,
    /// Whether the token is between the bars of a closure.
    in_parameters: bool,
}

impl Nesting {
    pub fn new(bodies: usize) -> Self {
        Self { bodies, ..Self::default() }
    }

    fn constructs(&self) -> usize {
        self.outer + self.angles + self.others
    }
}

impl Gauge for Nesting {
    fn read(&mut self, token: &TokenTree, cursor: &mut Cursor) -> syn::Result<()> {
        let (word, sign, is_joined) = match &cursor.previous {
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
                    let is_operator = sign.is_none() && cursor.skip_joined(punct, "<=");
                    // After a variable or a number, it compares.
                    self.angles +=
                        usize::from(!is_operator && (sign.is_some() || word.starts_with(char::is_uppercase)));
                }
                (_, '|') if self.in_parameters => self.in_parameters = false,
                // The second half of `||`.
                (Some('|'), '|') => {}
                (_, '|') if cursor.previous.is_none() || sign.is_some_and(|sign| sign != '?') || word == "move" => {
                    (self.others, self.in_parameters) = (self.others + 1, true);
                }
                // No type has these, so any `<` before was a comparison.
                (_, '|' | '.') | (Some('&'), '&') => self.angles = 0,
                _ => {}
            },
            _ => {}
        }
        if self.groups + self.constructs() >= MAX_NESTING + SLACK { Err(too_deep(token.span())) } else { Ok(()) }
    }

    fn enter(&self, group: &Group) -> syn::Result<Self> {
        if self.groups >= MAX_NESTING + self.bodies {
            return Err(too_deep(group.span_open()));
        }
        Ok(Self { groups: self.groups + 1, outer: self.constructs(), ..Self::new(self.bodies) })
    }

    fn leave(self, _: Option<&mut Self>, _: Span) -> syn::Result<()> {
        Ok(())
    }
}

fn too_deep(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "nesting is more than 128 deep here, which is logicov's limit; move the inner part into a `let` or a function",
    )
}
