//! The guard on depth: it refuses tokens before anything recurses over them and overflows the stack.
//!
//! One [`walk`], which does not recurse, shows the tokens to a [`Gauge`]. A function is held to the limits that the
//! docs promise, on its [`nesting`] and on each [`chain`] of operators. A whole file may hold functions beyond those
//! limits and still be worth reading, so it only has to fit in the [`stack`] of the thread that parses it.

mod chain;
mod nesting;
mod stack;
#[cfg(test)]
mod tests;

use std::iter::Peekable;

use proc_macro2::{Group, Punct, Spacing, Span, TokenStream, TokenTree, token_stream};

use self::chain::Chains;
use self::nesting::Nesting;
pub use self::stack::FILE_STACK;
use self::stack::StackUse;

/// The most clauses in one function.
pub const MAX_CLAUSES: usize = 1024;
/// The deepest nesting of brackets and blocks in a function's body.
const MAX_NESTING: usize = 128;

/// Refuses an item whose bodies, which stand `level` groups deep, are too large to walk on rustc's stack.
pub fn check_size(item: TokenStream, level: usize) -> syn::Result<()> {
    walk(item.clone(), Nesting::new(level))?;
    walk(item, Chains::new(level))
}

/// Refuses a file whose syntax tree might not fit in a stack of [`FILE_STACK`] bytes.
pub fn check_file(file: TokenStream) -> syn::Result<()> {
    walk(file, StackUse::default())
}

/// The error for a function with more than [`MAX_CLAUSES`].
pub(crate) fn too_many_clauses(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "this function has more than 1,024 clauses, which is logicov's limit; split it into smaller functions",
    )
}

/// The error for a function with more arms than a criterion may have tests.
pub(crate) fn too_many_arms(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "this function has more than 4,096 arms, and 4,096 tests for a criterion are logicov's limit; split it into smaller functions",
    )
}

/// One measure of one group of tokens. Any method may refuse what it has seen.
trait Gauge: Sized {
    /// Takes in the next token of the group.
    fn read(&mut self, token: &TokenTree, cursor: &mut Cursor) -> syn::Result<()>;

    /// The gauge for the inside of `group`, which was the last token read.
    fn enter(&self, group: &Group) -> syn::Result<Self>;

    /// Ends the group, and adds its measure to the gauge of the `outer` one. `last` is the last token read.
    fn leave(self, outer: Option<&mut Self>, last: Span) -> syn::Result<()>;
}

/// The neighbours of the token that is being read, within its group.
struct Cursor {
    previous: Option<TokenTree>,
    rest: Peekable<token_stream::IntoIter>,
}

impl Cursor {
    fn new(tokens: TokenStream) -> Self {
        Self { previous: None, rest: tokens.into_iter().peekable() }
    }

    /// Skips the second sign of an operator that starts with `first`, if it is one of `signs`.
    fn skip_joined(&mut self, first: &Punct, signs: &str) -> bool {
        let fits = |next: &TokenTree| matches!(next, TokenTree::Punct(next) if signs.contains(next.as_char()));
        first.spacing() == Spacing::Joint && self.rest.next_if(fits).is_some()
    }
}

/// Shows every token to the gauge of its group, in the order of the source.
fn walk(tokens: TokenStream, outermost: impl Gauge) -> syn::Result<()> {
    let (mut open, mut last) = (vec![(Cursor::new(tokens), outermost)], Span::call_site());
    while let Some((cursor, gauge)) = open.last_mut() {
        if let Some(token) = cursor.rest.next() {
            last = token.span();
            gauge.read(&token, cursor)?;
            if let TokenTree::Group(group) = cursor.previous.insert(token) {
                let inner = (Cursor::new(group.stream()), gauge.enter(group)?);
                open.push(inner);
            }
        } else if let Some((_, ended)) = open.pop() {
            ended.leave(open.last_mut().map(|(_, outer)| outer), last)?;
        }
    }
    Ok(())
}
