//! A bound on the stack that a syntax tree needs, whatever its tokens are.
//!
//! Each level of a tree takes a token, and no level reaches across the end of a statement, an item, an arm or an
//! element. So the length of such a *stretch* of tokens, plus the depth of the groups in it, bounds its depth. Unlike
//! the gauges for a function, this one never guesses that a `<` compares, since no compiler has read the file first.

use proc_macro2::{Delimiter, Group, Span, TokenTree};

use super::{Cursor, Gauge};

const MAX_DEPTH: usize = 16_384;
/// What a pair of brackets or a jump counts as. Each costs far more than an operator.
const GROUP: usize = 8;
/// What a sign counts as that may begin a type or a closure, as in `&&T`.
const PREFIX: usize = 3;
/// The bytes of stack that the deepest file let through needs in a build without optimisation.
pub const FILE_STACK: usize = MAX_DEPTH * (32 << 10);

#[derive(Default)]
struct Stretch {
    length: usize,
    /// The depth of its deepest group.
    inner: usize,
    /// A comma does not end the stretch within `<..>`, or after a `|` that may open a closure.
    angles: usize,
    has_bar: bool,
}

/// The depth of one group of tokens.
#[derive(Default)]
pub(super) struct StackUse {
    stretch: Stretch,
    deepest: usize,
    /// The last token, if it is punctuation; `}` for a block.
    last: Option<char>,
}

impl StackUse {
    /// Takes the present stretch into account, unless that is too deep.
    fn check(&mut self, span: Span) -> syn::Result<()> {
        self.deepest = self.deepest.max(self.stretch.length + self.stretch.inner);
        if self.deepest > MAX_DEPTH {
            return Err(syn::Error::new(span, "the code is nested or chained too deeply to be read"));
        }
        Ok(())
    }
}

impl Gauge for StackUse {
    fn read(&mut self, token: &TokenTree, _: &mut Cursor) -> syn::Result<()> {
        let this = match token {
            TokenTree::Punct(punct) => Some(punct.as_char()),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some('}'),
            _ => None,
        };
        let starts_anew = matches!(token, TokenTree::Ident(word) if word != "else" && word != "as" && word != "in");
        match (std::mem::replace(&mut self.last, this), this) {
            // Attributes, such as the lines of a long doc comment, stand side by side.
            (Some('#'), Some('!')) => self.last = Some('#'),
            (Some('}'), Some('#')) | (_, Some(';')) | (Some('='), Some('>')) => self.stretch = Stretch::default(),
            (Some('#'), None) | (_, Some('#')) => {}
            (Some('}'), _) if starts_anew => self.stretch = Stretch::default(),
            (_, Some(',')) if self.stretch.angles == 0 && !self.stretch.has_bar => self.stretch = Stretch::default(),
            (last, _) => {
                self.stretch.length += match token {
                    TokenTree::Ident(word) if word == "return" || word == "break" => GROUP,
                    TokenTree::Punct(punct) if last.is_some() && "&<|".contains(punct.as_char()) => PREFIX,
                    _ => 1,
                };
                self.stretch.has_bar |= this == Some('|');
                let closes = this == Some('>') && last != Some('-');
                self.stretch.angles =
                    (self.stretch.angles + usize::from(this == Some('<'))).saturating_sub(closes.into());
            }
        }
        self.check(token.span())
    }

    fn enter(&self, _: &Group) -> syn::Result<Self> {
        Ok(Self::default())
    }

    fn leave(self, outer: Option<&mut Self>, last: Span) -> syn::Result<()> {
        let Some(outer) = outer else { return Ok(()) };
        outer.stretch.inner = outer.stretch.inner.max(self.deepest + GROUP);
        outer.check(last)
    }
}
