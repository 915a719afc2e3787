//! The limit on chains of operators, and a first rough count of the clauses.
//!
//! Brackets are not all that nests a syntax tree: each operator of `a + b + c` or `a.b.c` does, and each `else`.
//! This gauge measures how long a chain of those leads down to any one operand.

use proc_macro2::{Delimiter, Group, Span, TokenTree};

use super::{Cursor, Gauge, MAX_CLAUSES, MAX_NESTING, too_many_clauses};

/// The longest chain: one of all the clauses, and some operators within them.
const MAX_CHAIN: usize = MAX_CLAUSES + 64;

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

impl Link {
    /// The link that starts with `token`, if one does. The rest of it is skipped.
    fn starting_with(token: &TokenTree, cursor: &mut Cursor) -> Option<Self> {
        let last = &cursor.previous;
        let after_group = if let Some(TokenTree::Group(group)) = last { Some(group.delimiter()) } else { None };
        let punct = match token {
            TokenTree::Punct(punct) => punct,
            TokenTree::Ident(word) if word == "else" => return Some(Self::Else),
            TokenTree::Ident(word) if word == "as" => return Some(Self::Other),
            TokenTree::Ident(word) if word == "return" || word == "break" => return Some(Self::Jump),
            // A statement can end without a semicolon, in a block.
            TokenTree::Ident(_) => return (after_group == Some(Delimiter::Brace)).then_some(Self::End),
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => return None,
            _ => return after_group.map(|last| if last == Delimiter::Brace { Self::End } else { Self::Other }),
        };
        let is_infix = !matches!(last, Some(TokenTree::Punct(last)) if last.as_char() != '?');
        let mut goes_on = |signs: &str| cursor.skip_joined(punct, signs);
        Some(match punct.as_char() {
            ';' | ',' | '#' => Self::End,
            '=' if goes_on(">") => Self::End,
            ':' | '\'' => return None,
            '|' if is_infix && goes_on("|") => Self::LazyOr,
            '&' if is_infix && goes_on("&") => Self::LazyAnd,
            '|' if is_infix => Self::Or,
            '^' => Self::Xor,
            '&' if is_infix => Self::And,
            first => {
                goes_on(if "<>".contains(first) { "<>=" } else { "=" });
                Self::Other
            }
        })
    }
}

/// The chains in one group of tokens.
#[derive(Default)]
pub(super) struct Chains {
    /// How many groups further in the bodies of functions stand.
    to_bodies: usize,
    /// The `if`s and connectives so far in the function around this group.
    tests: usize,
    /// The links that wait for their right side, each with the longest chain on its left.
    waiting: Vec<(Link, usize)>,
    /// The longest chain in the operand at hand.
    chain: usize,
    /// The longest chain that has ended.
    longest: usize,
}

impl Chains {
    pub fn new(to_bodies: usize) -> Self {
        Self { to_bodies, ..Self::default() }
    }

    /// Adds `link`, which stands at `span`, unless that makes a chain too long.
    fn add(&mut self, link: Link, span: Span) -> syn::Result<()> {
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
        if self.longest > MAX_CHAIN {
            let message = "this expression chains more than 1,024 clauses, operators or `else`s, which is logicov's limit; move a part into a function";
            return Err(syn::Error::new(span, message));
        }
        Ok(())
    }
}

impl Gauge for Chains {
    fn read(&mut self, token: &TokenTree, cursor: &mut Cursor) -> syn::Result<()> {
        let link = Link::starting_with(token, cursor);
        let is_if = matches!(token, TokenTree::Ident(word) if word == "if");
        self.tests += usize::from(is_if || link.is_some_and(|link| Link::Else < link && link < Link::Other));
        // Not every `&`, `|` or `if` brings a clause. Lowering counts exactly.
        if self.tests > 4 * MAX_CLAUSES {
            return Err(too_many_clauses(token.span()));
        }
        link.map_or(Ok(()), |link| self.add(link, token.span()))
    }

    fn enter(&self, _: &Group) -> syn::Result<Self> {
        Ok(match self.to_bodies.checked_sub(1) {
            Some(to_bodies) => Self::new(to_bodies),
            None => Self { tests: self.tests, ..Self::default() },
        })
    }

    fn leave(mut self, outer: Option<&mut Self>, last: Span) -> syn::Result<()> {
        self.add(Link::End, last)?;
        if let Some(outer) = outer {
            outer.chain = outer.chain.max(self.longest);
            outer.tests = self.tests;
        }
        Ok(())
    }
}
