//! Overflow checks. The probe checks its own integer arithmetic, so that a release build picks the same witnesses as a
//! debug build.

use logicov_core::logic::Op;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ExprBinary};

use super::Tap;
use super::tree::number;

/// The check of one operation, which is shown both operands.
pub(crate) struct Check(TokenStream);

impl Check {
    /// The check that keeps the left operand of `op` in `slot`, if `op` can overflow in silence.
    pub(super) fn new(op: Op, slot: usize) -> Option<Self> {
        let kind = match op {
            Op::Add => quote!(Add),
            Op::Sub => quote!(Sub),
            Op::Mul => quote!(Mul),
            Op::Shl => quote!(Shl),
            Op::Shr => quote!(Shr),
            _ => return None,
        };
        let slot = number(slot);
        Some(Self(quote!(__logicov::Check::#kind(#slot))))
    }

    /// Checks `expr`, which is `a op b`.
    pub fn operation(&self, expr: &mut Expr) {
        if let Expr::Binary(ExprBinary { left, right, .. }) = expr {
            (**left, **right) =
                (Expr::Verbatim(quote!(#self.left(#left))), Expr::Verbatim(quote!(#self.right(#right))));
        }
    }

    /// Checks `expr`, which is `a op= b`. `tap` is that of `a`, if `a` may be borrowed.
    pub fn assignment(&self, expr: &mut Expr, tap: Option<&Tap>) {
        let Expr::Binary(ExprBinary { left, right, .. }) = expr else { return };
        let front = tap.filter(|tap| tap.keeps_place()).map(|tap| {
            let reference = tap.reference();
            tap.apply(left, quote!(#self.left(#reference);))
        });
        **right = Expr::Verbatim(quote!(#self.right(#right)));
        front.unwrap_or_default().put_before(expr);
    }
}

impl ToTokens for Check {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.0.to_tokens(tokens);
    }
}

/// Checks that `operand` can be negated.
pub(crate) fn negation(operand: &mut Expr) {
    *operand = Expr::Verbatim(quote!(__logicov::negatable(#operand).0));
}

/// Checks that the `receiver` of `abs`, which may be a reference, can be negated.
pub(crate) fn absolute(receiver: &mut Expr) {
    *receiver = Expr::Verbatim(quote!(__logicov::negatable(#receiver.clone()).0));
}
