//! The expressions that are neither branches nor decisions.

use std::rc::Rc;

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::{Expr, Lit, RangeLimits};

use super::{Walk, block, calls, control, knowledge, loops, macros, mutate, operators};
use crate::lower::decision::connective::has_connective;
use crate::symbolic::{Value, arithmetic, constants, records};
use crate::tokens::forms::{attributes, is_constant};
use crate::tokens::{bare, leaves, render};

pub(super) fn operand(walk: &mut Walk, expr: &mut Expr) -> Value {
    if let Some(value) = mutate::literal(walk, expr) {
        return value;
    }
    let announcement = matches!(expr, Expr::Index(_)).then(|| knowledge::announcement(walk, expr)).flatten();
    match expr {
        Expr::Lit(_) | Expr::Path(_) => constants::evaluate(&mut walk.eval, expr),
        Expr::Binary(_) => operators::binary(walk, expr),
        Expr::Unary(_) => operators::unary(walk, expr),
        Expr::Assign(assignment) => operators::assign(walk, assignment),
        Expr::Reference(syn::ExprReference { mutability: None, expr, .. }) if is_promotable(walk, expr) => {
            walk.eval.fresh()
        }
        Expr::Reference(syn::ExprReference { mutability: None, expr, .. }) => {
            let may_be_static = !matches!(bare(expr), Expr::Field(_) | Expr::Index(_) | Expr::MethodCall(_));
            walk.unmutated(may_be_static, |walk| walk.expr(expr))
        }
        Expr::Reference(syn::ExprReference { expr, .. }) | Expr::RawAddr(syn::ExprRawAddr { expr, .. }) => {
            let value = walk.expr(expr);
            walk.eval.forget_root(expr);
            walk.eval.scope_mut().replace_lends(true);
            value
        }
        Expr::Cast(cast) => {
            let is_literal = matches!(bare(&cast.expr), Expr::Lit(syn::ExprLit { lit: Lit::Int(_), .. }));
            let value = walk.unmutated(is_constant(&cast.expr), |walk| walk.expr(&mut cast.expr));
            arithmetic::cast(&mut walk.eval, value, &cast.ty, is_literal)
        }
        Expr::Field(field) => {
            let base = walk.expr(&mut field.base);
            records::field(&mut walk.eval, base, &field.member)
        }
        Expr::Index(element) => {
            let (list, index) = (walk.expr(&mut element.expr), walk.expr(&mut element.index));
            if let Some(announcement) = announcement {
                announcement.put_into(expr);
            }
            arithmetic::element(&mut walk.eval, &list, &index)
        }
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            let conditional = elems.iter_mut().any(|part| attributes(part).is_some_and(|all| !all.is_empty()));
            let parts = elems.iter_mut().map(|part| walk.expr(part)).collect();
            if conditional { walk.eval.fresh() } else { Value::Tuple(parts) }
        }
        Expr::Range(range) => {
            let bounds = [&mut range.start, &mut range.end].map(|bound| bound.as_mut().map(|bound| walk.expr(bound)));
            Value::Range(Rc::new(bounds), matches!(range.limits, RangeLimits::Closed(_)))
        }
        Expr::Repeat(repeat) => {
            // An element that is not `Copy` has to stay a constant.
            if !matches!(bare(&repeat.expr), Expr::Path(_)) {
                walk.expr(&mut repeat.expr);
            }
            walk.eval.fresh()
        }
        Expr::Call(_) | Expr::MethodCall(_) => calls::any(walk, expr),
        Expr::Macro(_) => macros::macro_call(walk, expr),
        Expr::Closure(closure) => control::closure(walk, closure),
        Expr::Async(_) => control::async_block(walk, expr),
        Expr::Await(own) => {
            walk.expr(&mut own.base);
            // Any other code may run before the future is ready.
            walk.eval.forget_mutable();
            walk.eval.unknown_call(walk.eval.scope().mark(), false)
        }
        Expr::While(_) | Expr::ForLoop(_) | Expr::Loop(_) | Expr::Block(_) => loops::repetition(walk, expr),
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => control::jump(walk, expr),
        Expr::Try(_) => control::question_mark(walk, expr),
        Expr::Struct(literal) => {
            let mark = walk.eval.scope().mark();
            for field in &mut literal.fields {
                let condition = walk.eval.compiled_if(&field.attrs);
                block::configured(walk, condition, |walk| walk.expr(&mut field.expr));
            }
            if let Some(rest) = &mut literal.rest {
                walk.expr(rest);
            }
            walk.eval.forget_lent(mark);
            walk.eval.fresh()
        }
        Expr::Const(_) | Expr::Infer(_) => walk.eval.fresh(),
        _ => walk.opaque_code(),
    }
}

/// Whether `&expr` may be `'static` only for as long as the probe leaves `expr` alone.
fn is_promotable(walk: &Walk, expr: &Expr) -> bool {
    let is_compound = match bare(expr) {
        Expr::Array(_) | Expr::Tuple(_) | Expr::Struct(_) | Expr::Binary(_) => true,
        Expr::Call(call) => !render(call.func.to_token_stream())
            .rsplit("::")
            .next()
            .is_some_and(|name| name.starts_with(char::is_lowercase)),
        other => has_connective(&walk.eval, other),
    };
    let is_local = |token| matches!(token, TokenTree::Ident(name) if walk.eval.scope().has(&name));
    is_compound && !leaves(expr.to_token_stream()).any(is_local)
}
