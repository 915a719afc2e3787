//! A bound on how deep a syntax tree can be, taken from its tokens before anything recurses over them.
//!
//! Brackets are not all that nests: so do `!!!x`, `x.a.b.c`, `A<B<C>>` and `|a| |b| c`. But each level takes
//! a token, and no level reaches across the end of a statement, an item, an arm or an element. So
//! the length of such a *run* of tokens, plus the depth of the groups in it, bounds its depth.
//! The macro's own limits are far stricter, and apply to each function afterwards.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree, token_stream};

const MAX_DEPTH: usize = 16_384;
/// What a pair of brackets or a jump counts as. Each costs far more than an operator.
const GROUP: usize = 8;
/// What a sign counts as that may begin a type or a closure, as in `&&T`.
const PREFIX: usize = 3;
/// Enough for [`MAX_DEPTH`] in a build without optimisation. Only the pages in use take memory.
pub const STACK: usize = MAX_DEPTH * (32 << 10);

#[derive(Default)]
struct Run {
    length: usize,
    /// The depth of its deepest group.
    inner: usize,
    /// A comma does not end the run within `<..>`, or after a `|` that may open a closure.
    angles: usize,
    has_bar: bool,
}

/// A group of tokens that is being read.
struct Level {
    tokens: token_stream::IntoIter,
    run: Run,
    deepest: usize,
    /// The last token, if it is punctuation; `}` for a block.
    last: Option<char>,
}

impl Level {
    fn new(tokens: TokenStream) -> Self {
        Self { tokens: tokens.into_iter(), run: Run::default(), deepest: 0, last: None }
    }

    fn add(&mut self, token: &TokenTree) {
        let this = match token {
            TokenTree::Punct(punct) => Some(punct.as_char()),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some('}'),
            _ => None,
        };
        let starts_anew = matches!(token, TokenTree::Ident(word) if word != "else" && word != "as" && word != "in");
        match (std::mem::replace(&mut self.last, this), this) {
            // Attributes, such as the lines of a long doc comment, stand side by side.
            (Some('#'), Some('!')) => self.last = Some('#'),
            (Some('}'), Some('#')) | (_, Some(';')) | (Some('='), Some('>')) => self.run = Run::default(),
            (Some('#'), None) | (_, Some('#')) => {}
            (Some('}'), _) if starts_anew => self.run = Run::default(),
            (_, Some(',')) if self.run.angles == 0 && !self.run.has_bar => self.run = Run::default(),
            (last, _) => {
                self.run.length += match token {
                    TokenTree::Ident(word) if word == "return" || word == "break" => GROUP,
                    TokenTree::Punct(punct) if last.is_some() && "&<|".contains(punct.as_char()) => PREFIX,
                    _ => 1,
                };
                self.run.has_bar |= this == Some('|');
                let closes = this == Some('>') && last != Some('-');
                self.run.angles = (self.run.angles + usize::from(this == Some('<'))).saturating_sub(closes.into());
            }
        }
    }
}

/// Refuses tokens whose syntax tree might not fit in [`STACK`].
pub fn check(tokens: TokenStream) -> syn::Result<()> {
    let (mut stack, mut span) = (vec![Level::new(tokens)], Span::call_site());
    while let Some(level) = stack.last_mut() {
        level.deepest = level.deepest.max(level.run.length + level.run.inner);
        if level.deepest > MAX_DEPTH {
            return Err(syn::Error::new(span, "the code is nested or chained too deeply to be read"));
        }
        if let Some(token) = level.tokens.next() {
            level.add(&token);
            span = token.span();
            if let TokenTree::Group(group) = token {
                stack.push(Level::new(group.stream()));
            }
        } else if let (Some(done), Some(outer)) = (stack.pop(), stack.last_mut()) {
            outer.run.inner = outer.run.inner.max(done.deepest + GROUP);
        }
    }
    Ok(())
}
