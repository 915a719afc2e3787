//! Putting generated statements into the user's syntax tree.

use proc_macro2::{Ident, Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Attribute, Block, Expr, Stmt};

use crate::tokens::forms::statement_attributes;

/// Statements of the probe that have yet to be given their place.
#[derive(Default)]
#[must_use]
pub(crate) struct Code(pub(super) TokenStream);

impl Code {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// These statements, and then those of `next`.
    pub fn then(mut self, next: Self) -> Self {
        self.0.extend(next.0);
        self
    }

    /// Makes `expr` a block that runs these first, if there are any.
    pub fn put_before(self, expr: &mut Expr) {
        match expr {
            _ if self.is_empty() => {}
            // Inside another block, the user's braces would be linted as needless.
            Expr::Block(syn::ExprBlock { label: None, block, .. }) => self.put_first(block),
            _ => {
                let last = tail(std::mem::replace(expr, Expr::PLACEHOLDER));
                *expr = block(quote!(#self #last));
            }
        }
    }

    /// Makes `block` start with these.
    pub fn put_first(self, block: &mut Block) {
        self.put_at(block, 0);
    }

    /// Puts these in front of the statement of `block` that has this index.
    pub fn put_at(self, block: &mut Block, index: usize) {
        if !self.is_empty() {
            block.stmts.insert(index, Stmt::Item(syn::Item::Verbatim(self.0)));
        }
    }
}

impl ToTokens for Code {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

/// Puts statements before and after a `let`, in the builds that have it.
pub(crate) fn surround(statement: &mut Stmt, [front, back]: [Code; 2]) {
    if let Stmt::Local(local @ syn::Local { .. }) = statement
        && !(front.is_empty() && back.is_empty())
    {
        let attrs = &local.attrs;
        *statement = Stmt::Item(syn::Item::Verbatim(quote!(#(#attrs)* { #front } #local #(#attrs)* { #back })));
    }
}

/// Puts `front` before `statement`, in the same block.
pub(crate) fn precede(statement: &mut Stmt, front: Code) {
    if !front.is_empty() {
        *statement = Stmt::Item(syn::Item::Verbatim(quote!(#front #statement)));
    }
}

/// Gives a lowered expression statement back the attributes that were taken from it.
pub(crate) fn restore_attributes(expr: &mut Expr, attrs: Vec<Attribute>) {
    match statement_attributes(expr) {
        Some(own) => drop(own.splice(..0, attrs)),
        None if attrs.is_empty() => {}
        None => {
            let last = tail(expr.clone());
            *expr = Expr::Verbatim(quote!(#(#attrs)* { #last }));
        }
    }
}

/// Replaces the user's parentheses, or a `macro_rules!` group, by the macro's own parentheses. rustc ignores a rebuilt
/// group, and lints on the user's parentheses once the probe has made them needless.
pub(crate) fn own_parentheses(expr: &mut Expr) {
    if let Expr::Paren(syn::ExprParen { expr: inner, .. }) | Expr::Group(syn::ExprGroup { expr: inner, .. }) = expr {
        let inner = std::mem::replace(inner, Box::new(Expr::PLACEHOLDER));
        *expr = Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token: Default::default(), expr: inner });
    }
}

/// Replaces `expr` by a block that keeps its value in `variable`, and then gives `last`.
pub(crate) fn bind(expr: &mut Expr, variable: &Ident, last: &Expr) {
    *expr = block(quote!(let #variable = #expr; #last));
}

/// A local variable that the user's code cannot name.
pub(crate) fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// An index of the model, as a token.
pub(super) fn number(index: usize) -> Literal {
    Literal::usize_unsuffixed(index)
}

/// A block with these contents.
pub(super) fn block(contents: TokenStream) -> Expr {
    let block = Block { brace_token: Default::default(), stmts: vec![tail(Expr::Verbatim(contents))] };
    Expr::Block(syn::ExprBlock { attrs: Vec::new(), label: None, block })
}

/// `expr` for the end of a block. It gets parentheses if it starts with a block, which would end a statement.
pub(super) fn tail(expr: Expr) -> Stmt {
    Stmt::Expr(expr, None)
}
