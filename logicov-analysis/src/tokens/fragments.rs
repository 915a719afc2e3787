//! Fragments of `macro_rules!`, which reach a macro as groups without delimiters. rustc honours only
//! the original groups, and the generated code is made of copies.

use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::Expr;

use crate::tokens::Node;

/// Puts parentheses around each expression fragment whose precedence matters.
pub fn parenthesize(node: Node) {
    let mut expr = match node {
        Node::Expr(expr) => expr,
        Node::Pat(syn::Pat::Guard(guarded)) => &mut guarded.guard,
        // A pattern takes no parentheses around the bounds of a range.
        Node::Pat(_) => return,
        mut other => return other.children(&mut parenthesize),
    };
    // A long chain leans left, and is walked without recursion.
    while let Expr::Binary(binary) = expr {
        parenthesize(Node::Expr(&mut binary.right));
        expr = &mut binary.left;
    }
    Node::Expr(expr).children(&mut parenthesize);
    if let Expr::Group(group) = expr
        && matches!(
            *group.expr,
            Expr::Binary(_) | Expr::Cast(_) | Expr::Unary(_) | Expr::Range(_) | Expr::Reference(_) | Expr::Closure(_)
        )
    {
        let paren_token = syn::token::Paren(Span::call_site().located_at(group.group_token.span));
        let inner = std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER);
        *expr = Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: Box::new(inner) });
    }
}

/// `expr` after [`parenthesize`].
pub fn parenthesized(mut expr: Expr) -> Expr {
    parenthesize(Node::Expr(&mut expr));
    expr
}

/// `tokens` with each fragment that is a `let` statement written out, which syn needs; or `None` if
/// there is none.
pub fn with_plain_lets(tokens: TokenStream) -> Option<TokenStream> {
    let mut changed = false;
    let mut rewrite = |token: TokenTree| {
        let TokenTree::Group(group) = &token else { return token.into() };
        let is_let = matches!(group.stream().into_iter().next(), Some(TokenTree::Ident(word)) if word == "let");
        let inside = with_plain_lets(group.stream());
        if is_let && group.delimiter() == Delimiter::None {
            changed = true;
            return inside
                .unwrap_or(group.stream())
                .into_iter()
                .chain([Punct::new(';', Spacing::Alone).into()])
                .collect();
        }
        let Some(inside) = inside else { return token.into() };
        let mut rebuilt = Group::new(group.delimiter(), inside);
        rebuilt.set_span(group.span());
        changed = true;
        TokenStream::from(TokenTree::from(rebuilt))
    };
    let rewritten = tokens.into_iter().map(&mut rewrite).collect();
    changed.then_some(rewritten)
}
