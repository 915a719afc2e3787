//! Looking at an operand in the probe without changing how it is moved, borrowed or inferred.
//!
//! An operand is a *root* under *projections*: fields, indices, `*` and `&`. A root that is a path
//! can be named twice, so a statement in front looks at the operand, which stays as it is. Any
//! other root is evaluated once and passed through a `match` that looks at it on the way.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Expr, UnOp};

use super::{Lowerer, bare};

/// A local variable that the user's code cannot name.
pub(super) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// A block with these contents.
pub(super) fn block(contents: TokenStream) -> Expr {
    let block = syn::Block { brace_token: Default::default(), stmts: vec![tail(Expr::Verbatim(contents))] };
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block })
}

/// `expr` for the end of a block. It gets parentheses if it starts with a block, which would end a statement.
pub(super) fn tail(expr: Expr) -> syn::Stmt {
    syn::Stmt::Expr(expr, None)
}

/// Replaces `expr` by a block that runs `statements` first, if there are any.
pub(super) fn prepend(expr: &mut Expr, statements: TokenStream) {
    match expr {
        _ if statements.is_empty() => {}
        // Inside another block, the user's braces would be linted as needless.
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => start_with(block, statements),
        _ => {
            let last = tail(std::mem::replace(expr, Expr::PLACEHOLDER));
            *expr = block(quote!(#statements #last));
        }
    }
}

/// Makes `block` start with `statements`.
pub(super) fn start_with(block: &mut syn::Block, statements: TokenStream) {
    if !statements.is_empty() {
        block.stmts.insert(0, syn::Stmt::Item(syn::Item::Verbatim(statements)));
    }
}

/// Whether evaluating `expr` changes nothing.
pub(super) fn is_pure(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) | Expr::Path(_) => true,
        Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Cast(syn::ExprCast { expr, .. })
        | Expr::Unary(syn::ExprUnary { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, mutability: None, .. }) => is_pure(expr),
        Expr::Binary(syn::ExprBinary { left, right, .. })
        | Expr::Index(syn::ExprIndex { expr: left, index: right, .. }) => is_pure(right) && is_pure(left),
        Expr::Range(range) => range.start.iter().chain(&range.end).all(|bound| is_pure(bound)),
        Expr::MethodCall(call) => call.method == "len" && is_pure(&call.receiver),
        _ => false,
    }
}

/// What `expr` is a projection of, if it is one.
fn base(expr: &mut Expr) -> Option<&mut Expr> {
    match expr {
        Expr::Paren(syn::ExprParen { expr, .. })
        | Expr::Group(syn::ExprGroup { expr, .. })
        | Expr::Field(syn::ExprField { base: expr, .. })
        | Expr::Index(syn::ExprIndex { expr, .. })
        | Expr::Reference(syn::ExprReference { expr, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr, .. }) => Some(expr),
        _ => None,
    }
}

/// The variable or other expression at the bottom of a place.
pub(super) fn root(mut expr: &mut Expr) -> &mut Expr {
    while base(expr).is_some() {
        let Some(inner) = base(expr) else { unreachable!() };
        expr = inner;
    }
    expr
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Path,
    /// An element with an index that must be evaluated only once.
    Element,
    Value,
}

/// An operand as it was before it was lowered.
pub(super) struct Tap {
    /// The operand, with a root other than a path replaced by a variable.
    place: Expr,
    projections: usize,
    root: Root,
    has_field: bool,
}

impl Tap {
    pub fn new(operand: &Expr, lowerer: &Lowerer) -> Self {
        // An index of unknown type may be moved by its first use.
        let is_repeatable = |index: &Expr| match bare(index) {
            Expr::Path(_) | Expr::Field(_) if lowerer.is_generic() => false,
            Expr::Path(_) | Expr::Field(_) => lowerer
                .scope
                .variable(index)
                .is_some_and(|binding| lowerer.values.is_integer(&lowerer.scope.bindings[binding].value)),
            other => is_pure(other),
        };
        let is_projection = |expr: &Expr| {
            matches!(
                expr,
                Expr::Field(_)
                    | Expr::Index(_)
                    | Expr::Reference(_)
                    | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. })
            )
        };
        let value = local("__value");
        let copied = is_projection(bare(operand)) || matches!(bare(operand), Expr::Path(_));
        let mut place = if copied { operand.clone() } else { Expr::PLACEHOLDER };
        let (mut projections, mut has_field) = (0, false);
        let mut part = &mut place;
        let root = loop {
            match part {
                Expr::Path(_) if copied => break Root::Path,
                Expr::Index(element) if !is_repeatable(&element.index) => {
                    *part = Expr::Verbatim(quote!((*#value)));
                    break Root::Element;
                }
                Expr::Field(_) => has_field = true,
                Expr::Paren(_) | Expr::Group(_) => {}
                _ if is_projection(part) => {}
                _ => {
                    *part = Expr::Verbatim(value.to_token_stream());
                    break Root::Value;
                }
            }
            let Some(inner) = base(part) else { break Root::Value };
            (part, projections) = (inner, projections + 1);
        };
        Self { place, projections, root, has_field }
    }

    /// Whether the operand is a value with no projection, which a function can pass through.
    pub fn is_plain_value(&self) -> bool {
        self.root == Root::Value && self.projections == 0
    }

    /// Whether tapping leaves the operand as it is. If not, it is borrowed until the statement ends.
    pub fn keeps_place(&self) -> bool {
        self.root != Root::Element
    }

    /// An expression for the operand, to be used in the statements given to [`apply`](Self::apply).
    pub fn place(&self) -> &Expr {
        &self.place
    }

    /// Likewise, a reference to the operand or to a copy: a field of a packed struct cannot be borrowed.
    pub fn reference(&self) -> TokenStream {
        let place = &self.place;
        if self.has_field { quote!(&(#place).__logicov_peek()) } else { quote!(&(#place)) }
    }

    /// Makes `look` run when the lowered operand is evaluated. Returns what has to go in front.
    pub fn apply(&self, lowered: &mut Expr, look: TokenStream) -> TokenStream {
        let mut root = lowered;
        for _ in 0..self.projections {
            let Some(inner) = base(root) else { return TokenStream::new() };
            root = inner;
        }
        let value = local("__value");
        *root = Expr::Verbatim(match self.root {
            Root::Path => return look,
            Root::Element => quote!((*match &(#root) { #value => { #look #value } })),
            Root::Value => quote!((match (#root) { #value => { #look #value } })),
        });
        TokenStream::new()
    }
}
