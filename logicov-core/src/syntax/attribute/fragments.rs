//! Fragments of `macro_rules!`, which reach a macro as groups without delimiters. rustc honours only
//! the original groups, and the generated code is made of copies.

use proc_macro2::{Delimiter, Group, Punct, Spacing, Span, TokenStream, TokenTree};
use syn::Expr;
use syn::visit_mut::{self, VisitMut};

/// Puts parentheses around each expression fragment whose precedence matters.
pub struct Parenthesize;

impl VisitMut for Parenthesize {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        // A long chain leans left, and is walked without recursion.
        let mut expr = expr;
        while let Expr::Binary(binary) = expr {
            self.visit_expr_mut(&mut binary.right);
            expr = &mut binary.left;
        }
        visit_mut::visit_expr_mut(self, expr);
        if let Expr::Group(group) = expr
            && matches!(
                *group.expr,
                Expr::Binary(_)
                    | Expr::Cast(_)
                    | Expr::Unary(_)
                    | Expr::Range(_)
                    | Expr::Reference(_)
                    | Expr::Closure(_)
            )
        {
            let (paren_token, inner) = (
                syn::token::Paren(Span::call_site().located_at(group.group_token.span)),
                std::mem::replace(&mut *group.expr, Expr::PLACEHOLDER),
            );
            *expr = Expr::Paren(syn::ExprParen { attrs: Vec::new(), paren_token, expr: Box::new(inner) });
        }
    }

    /// A pattern takes no parentheses around the bounds of a range.
    fn visit_pat_mut(&mut self, pattern: &mut syn::Pat) {
        if let syn::Pat::Guard(guarded) = pattern {
            self.visit_expr_mut(&mut guarded.guard);
        }
    }
}

/// `expr` after [`Parenthesize`].
pub fn parenthesized(mut expr: Expr) -> Expr {
    Parenthesize.visit_expr_mut(&mut expr);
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
