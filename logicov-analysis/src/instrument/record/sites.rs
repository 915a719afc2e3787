//! Where the parts of a model stand in the text of a file, as the walk notes them before it rewrites anything.

use std::ops::Range;

use proc_macro2::{Literal, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Arm, Block, Expr, ExprIf, ExprWhile, Lit, Local, Macro, Pat};

use crate::instrument::Coercion;
use crate::tokens::macros;

/// Offsets in bytes.
pub type Extent = Range<usize>;

/// One thing that the walk has met.
pub(crate) enum Site {
    /// The whole expression of a circuit.
    Circuit { circuit: usize, extent: Extent },
    /// An operand that is a `bool`.
    Operand { circuit: usize, step: usize, extent: Extent, coercion: Coercion },
    /// A test against a pattern, whose alternatives are the steps from `first` on.
    Pattern { circuit: usize, first: usize, test: Test },
    /// The construct around the condition that ends at this offset.
    Host { condition_end: usize, host: Host },
    /// The statement that starts here is a boolean `let` with this circuit.
    Kept { circuit: usize, start: usize },
    /// An `assert!` with no message, and the text of its condition.
    BareAssertion { condition: Extent, text: String },
    /// An argument of a macro. One that the macro quotes has to stay as it is.
    Argument { extent: Extent, is_quoted: bool },
    /// A `match`, whose arms follow.
    Match { extent: Extent, scrutinee: Scrutinee },
    /// An arm of the `match` at `within`, whose alternatives are the points from `first` on.
    Arm { within: Extent, first: usize, alternatives: Vec<String>, guard: Option<Extent>, body: Extent },
    /// A result or a `return`. It `may_leave` by another exit before it has its value.
    Exit { point: usize, extent: Extent, may_leave: bool },
    /// The operand of a `?`.
    Question { point: usize, operand: Extent },
    /// The end of a body that gives nothing.
    End { point: usize, offset: usize },
}

/// A `let` in a condition, or a `matches!`.
pub(crate) struct Test {
    pub extent: Extent,
    pub scrutinee: Scrutinee,
    /// Each as a pattern that binds nothing.
    pub alternatives: Vec<String>,
    pub is_let: bool,
    /// The guard of a `matches!`.
    pub guard: Option<Extent>,
}

/// How to look at a value that is about to be matched. See [`Tap`](crate::instrument::Tap).
pub(crate) struct Scrutinee {
    /// An expression for it within the look.
    pub place: String,
    /// The part that is evaluated only once, if any, and for an element, the operator that borrows it.
    pub root: Option<(Extent, Option<&'static str>)>,
}

/// What a condition belongs to that may be no expression: one with a `let`, or the operands of an `assert_eq!`.
pub(crate) enum Host {
    /// `then` is the inside of the braces.
    If {
        extent: Extent,
        then: Extent,
        otherwise: Option<Extent>,
    },
    While {
        keyword: Extent,
        body: Extent,
    },
    LetElse {
        statement: Extent,
        otherwise: Extent,
    },
    /// The arm ends at `arm_end`, with a comma or not.
    Guard {
        within: Extent,
        guard: Extent,
        arm_end: usize,
        has_comma: bool,
    },
    /// An `assert_eq!` or an `assert_ne!`, whose first operand is at `start`.
    Comparison {
        call: Extent,
        name_end: usize,
        start: usize,
        expects_equal: bool,
        is_debug: bool,
    },
}

impl Site {
    pub fn of_if(ExprIf { if_token, cond, then_branch, else_branch, .. }: &ExprIf) -> Self {
        let (then, otherwise) = (inside(then_branch), else_branch.as_ref().map(|(_, otherwise)| extent(otherwise)));
        let whole = extent(if_token).start..otherwise.as_ref().map_or(then.end + 1, |own| own.end);
        Self::Host { condition_end: extent(cond).end, host: Host::If { extent: whole, then, otherwise } }
    }

    pub fn of_while(ExprWhile { while_token, cond, body, .. }: &ExprWhile) -> Self {
        Self::Host {
            condition_end: extent(cond).end,
            host: Host::While { keyword: extent(while_token), body: inside(body) },
        }
    }

    /// That of `local`, if it has an `else`.
    pub fn of_let_else(local: &Local) -> Option<Self> {
        let init = local.init.as_ref()?;
        let host = Host::LetElse { statement: extent(local), otherwise: extent(&init.diverge.as_ref()?.1) };
        Some(Self::Host { condition_end: extent(&init.expr).end, host })
    }

    /// That of the guard of `arm`, if it has one. Its `match` stands `within` this extent.
    pub fn of_guard(arm: &Arm, within: &Extent) -> Option<Self> {
        let Pat::Guard(syn::PatGuard { guard, .. }) = &arm.pat else { return None };
        let (arm_end, has_comma) = (extent(&arm.comma).end.max(extent(&arm.body).end), arm.comma.is_some());
        let host = Host::Guard { within: within.clone(), guard: extent(guard), arm_end, has_comma };
        Some(Self::Host { condition_end: extent(guard).end, host })
    }

    /// That of `call`, an `assert_eq!` or one of its relatives that has these operands.
    pub fn of_comparison(call: &Macro, left: &Expr, right: &Expr) -> Self {
        let name = macros::name(call);
        let host = Host::Comparison {
            call: extent(call),
            name_end: extent(&call.bang_token).end,
            start: extent(left).start,
            expects_equal: name.ends_with("_eq"),
            is_debug: name.starts_with("debug_"),
        };
        Self::Host { condition_end: extent(right).end, host }
    }
}

/// Where `tokens` stand. Those that logicov has made stand nowhere.
pub(crate) fn extent(tokens: &dyn ToTokens) -> Extent {
    fn of(tokens: TokenStream) -> Option<Extent> {
        let own = tokens.into_iter().filter_map(|token| match (token.span().byte_range(), token) {
            (extent, _) if !extent.is_empty() => Some(extent),
            (_, TokenTree::Group(group)) => of(group.stream()),
            _ => None,
        });
        own.reduce(|all, next| all.start.min(next.start)..all.end.max(next.end))
    }
    of(tokens.to_token_stream()).unwrap_or_default()
}

/// What lies between the braces of `block`.
pub(crate) fn inside(block: &Block) -> Extent {
    let whole = block.brace_token.span.join().byte_range();
    whole.start + 1..whole.end.saturating_sub(1)
}

/// `tokens` as text with no line break.
pub fn one_line(tokens: &dyn ToTokens) -> String {
    fn escaped(tokens: TokenStream) -> TokenStream {
        let own = |token| match token {
            TokenTree::Group(group) => proc_macro2::Group::new(group.delimiter(), escaped(group.stream())).into(),
            TokenTree::Literal(literal) if literal.to_string().contains('\n') => match Lit::new(literal.clone()) {
                Lit::Str(text) => Literal::string(&text.value()).into(),
                Lit::ByteStr(bytes) => Literal::byte_string(&bytes.value()).into(),
                Lit::CStr(text) => Literal::c_string(&text.value()).into(),
                _ => literal.into(),
            },
            other => other,
        };
        tokens.into_iter().map(own).collect::<Vec<TokenTree>>().into_iter().collect()
    }
    escaped(tokens.to_token_stream()).to_string()
}

/// Each of `patterns` as text, under these `attributes`.
pub(crate) fn patterns(attributes: &[syn::Attribute], patterns: &[Pat]) -> Vec<String> {
    patterns.iter().map(|pattern| one_line(&quote::quote!(#(#attributes)* #pattern))).collect()
}
