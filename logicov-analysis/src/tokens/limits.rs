//! The limits on a function's size, checked on its tokens before anything recurses over them.
//!
//! A macro runs on rustc's stack, and brackets are not all that nests a syntax tree: each operator
//! of `a + b + c` or `a.b.c` does, and each `else`. So the check measures how long a chain of those
//! leads down to any one operand.

use proc_macro2::{Delimiter, Spacing, Span, TokenStream, TokenTree, token_stream};

use super::nesting::{self, MAX_NESTING};

/// The most clauses in one function.
pub const MAX_CLAUSES: usize = 1024;
/// The longest chain: one of all the clauses, and some operators within them.
const MAX_CHAIN: usize = MAX_CLAUSES + 64;

pub(crate) fn too_many_clauses(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "this function has more than 1,024 clauses, which is logicov's limit; split it into smaller functions",
    )
}

pub(crate) fn too_many_arms(span: Span) -> syn::Error {
    syn::Error::new(
        span,
        "this function has more than 4,096 arms, and 4,096 tests for a criterion are logicov's limit; split it into smaller functions",
    )
}

/// What joins operands, from the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Link {
    /// The end of a statement, an element or a pattern.
    End,
    Else,
    LazyOr,
    LazyAnd,
    Or,
    Xor,
    And,
    Other,
    Jump,
}

/// A group of tokens that is being read.
struct Level {
    tokens: std::iter::Peekable<token_stream::IntoIter>,
    last: Option<TokenTree>,
    /// The links that wait for their right side, each with the longest chain on its left.
    waiting: Vec<(Link, usize)>,
    /// The longest chain in the operand at hand.
    chain: usize,
    /// The longest chain that has ended.
    longest: usize,
}

impl Level {
    fn new(tokens: TokenStream) -> Self {
        Self { tokens: tokens.into_iter().peekable(), last: None, waiting: Vec::new(), chain: 0, longest: 0 }
    }

    /// The link that starts with `token`, if one does. The rest of it is skipped.
    fn link(&mut self, token: &TokenTree) -> Option<Link> {
        let last = self.last.replace(token.clone());
        let after_group = if let Some(TokenTree::Group(group)) = &last { Some(group.delimiter()) } else { None };
        let punct = match token {
            TokenTree::Punct(punct) => punct,
            TokenTree::Ident(word) if word == "else" => return Some(Link::Else),
            TokenTree::Ident(word) if word == "as" => return Some(Link::Other),
            TokenTree::Ident(word) if word == "return" || word == "break" => return Some(Link::Jump),
            // A statement can end without a semicolon, in a block.
            TokenTree::Ident(_) => return (after_group == Some(Delimiter::Brace)).then_some(Link::End),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => return None,
            _ => return after_group.map(|last| if last == Delimiter::Brace { Link::End } else { Link::Other }),
        };
        let is_infix = !matches!(last, Some(TokenTree::Punct(last)) if last.as_char() != '?');
        let mut goes_on = |rest: &str| {
            let fits = |next: &TokenTree| matches!(next, TokenTree::Punct(next) if rest.contains(next.as_char()));
            punct.spacing() == Spacing::Joint && self.tokens.next_if(fits).is_some()
        };
        Some(match punct.as_char() {
            ';' | ',' | '#' => Link::End,
            '=' if goes_on(">") => Link::End,
            ':' | '\'' => return None,
            '|' if is_infix && goes_on("|") => Link::LazyOr,
            '&' if is_infix && goes_on("&") => Link::LazyAnd,
            '|' if is_infix => Link::Or,
            '^' => Link::Xor,
            '&' if is_infix => Link::And,
            first => {
                goes_on(if "<>".contains(first) { "<>=" } else { "=" });
                Link::Other
            }
        })
    }

    /// Adds `link`, and returns the longest chain that this shows.
    fn add(&mut self, link: Link) -> usize {
        // A chain of `else`s leans right.
        while let Some((own, left)) =
            self.waiting.pop_if(|(own, _)| *own >= link && (*own, link) != (Link::Else, Link::Else))
        {
            // A jump takes as much of the stack as a bracket does.
            self.chain = self.chain.max(left) + if own == Link::Jump { MAX_CLAUSES / MAX_NESTING } else { 1 };
        }
        let chain = std::mem::take(&mut self.chain);
        if link != Link::End {
            self.waiting.push((link, chain));
        }
        self.longest = self.longest.max(chain + self.waiting.len());
        self.longest
    }
}

/// Refuses an item whose bodies, which stand `level` groups deep, are too large to walk.
pub fn check_size(item: TokenStream, level: usize) -> syn::Result<()> {
    nesting::check(item.clone(), level)?;
    let (mut stack, mut tests, mut span) = (vec![Level::new(item)], 0, Span::call_site());
    while let Some(own) = stack.last_mut() {
        let token = own.tokens.next();
        let link = token.as_ref().map_or(Some(Link::End), |token| own.link(token));
        span = token.as_ref().map_or(span, TokenTree::span);
        let is_if = matches!(&token, Some(TokenTree::Ident(word)) if word == "if");
        tests += usize::from(is_if || link.is_some_and(|link| Link::Else < link && link < Link::Other));
        // Not every `&`, `|` or `if` brings a clause. Lowering counts exactly.
        if tests > 4 * MAX_CLAUSES {
            return Err(too_many_clauses(span));
        } else if link.is_some_and(|link| own.add(link) > MAX_CHAIN) {
            let message = "this expression chains more than 1,024 clauses, operators or `else`s, which is logicov's limit; move a part into a function";
            return Err(syn::Error::new(span, message));
        }
        match token {
            Some(TokenTree::Group(group)) => {
                tests = if stack.len() <= level { 0 } else { tests };
                stack.push(Level::new(group.stream()));
            }
            Some(_) => {}
            None => {
                let inner = stack.pop().map_or(0, |inner| inner.longest);
                if let Some(outer) = stack.last_mut() {
                    outer.chain = outer.chain.max(inner);
                }
            }
        }
    }
    Ok(())
}
