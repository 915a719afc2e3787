//! What the form of an expression tells, with no knowledge of types or variables.

use logicov_core::logic::{Op, Relation};
use quote::ToTokens;
use syn::{BinOp, Expr, ExprUnary, Stmt, UnOp};

use super::{Node, bare, macros, render};

/// The attributes of an expression of any kind that the probe rewrites.
pub(crate) fn attributes(expr: &mut Expr) -> Option<&mut Vec<syn::Attribute>> {
    macro_rules! kinds {
        ($($kind:ident)*) => { match expr { $(Expr::$kind(inner) => Some(&mut inner.attrs),)* _ => None } };
    }
    kinds!(Array Assign Binary Block Break Call Cast Closure Continue Field ForLoop Group If Index Lit Loop Macro Match
        MethodCall Paren Path Range Reference Repeat Return Struct Try Tuple Unary Unsafe While)
}

/// Whether `name` is written as a constant's is.
pub(crate) fn is_constant_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_uppercase()) && !name.contains(|c: char| c.is_lowercase())
}

/// Whether rustc evaluates `expr` itself. The probe must leave it so, since `&(1 + 2)` is `'static`.
pub(crate) fn is_constant(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(_) => true,
        Expr::Path(path) => path.path.segments.last().is_some_and(|last| is_constant_name(&last.ident.to_string())),
        Expr::Unary(ExprUnary { expr, .. }) | Expr::Cast(syn::ExprCast { expr, .. }) => is_constant(expr),
        Expr::Binary(binary) => is_constant(&binary.right) && is_constant(&binary.left),
        _ => false,
    }
}

/// Whether `expr` is written as a variant or a struct is, and so is no number.
pub(crate) fn is_variant(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(path) => {
            path.path.segments.last().is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase))
                && !is_constant(expr)
        }
        Expr::Call(call) => is_variant(&call.func),
        Expr::Reference(reference) => is_variant(&reference.expr),
        other => matches!(other, Expr::Struct(_)),
    }
}

/// Whether evaluating `expr` changes nothing.
pub(crate) fn is_pure(expr: &Expr) -> bool {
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

/// Whether `expr` is a comparison that can be made twice, since it changes nothing and moves nothing.
pub(crate) fn is_plain_comparison(expr: &Expr) -> bool {
    let is_plain = |side: &Expr| {
        is_constant(side)
            || is_pure(side)
                && !matches!(
                    bare(side),
                    Expr::Binary(_) | Expr::Unary(ExprUnary { op: UnOp::Neg(_) | UnOp::Not(_), .. })
                )
    };
    matches!(bare(expr), Expr::Binary(own) if relation(own.op).is_some() && is_plain(&own.left) && is_plain(&own.right))
}

/// Whether `expr` visibly never gives a value.
pub(crate) fn diverges(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Return(_) | Expr::Break(_) | Expr::Continue(_) => true,
        Expr::Macro(call) => macros::is_panic(&call.mac),
        Expr::Block(syn::ExprBlock { label: None, block, .. }) => block.stmts.iter().any(|statement| match statement {
            Stmt::Expr(expr, _) => diverges(expr),
            Stmt::Macro(call) => macros::is_panic(&call.mac),
            _ => false,
        }),
        _ => false,
    }
}

/// What `expr` is a projection of, if it is one.
pub(crate) fn base(expr: &mut Expr) -> Option<&mut Expr> {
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
pub(crate) fn root(mut expr: &mut Expr) -> &mut Expr {
    while base(expr).is_some() {
        let Some(inner) = base(expr) else { unreachable!() };
        expr = inner;
    }
    expr
}

/// Whether a `let` that has `expr` for its value may keep a temporary within that alive to the end of its block.
pub(crate) fn extends_temporaries(expr: &Expr) -> bool {
    let tail = |block: &syn::Block| match block.stmts.last() {
        Some(syn::Stmt::Expr(last, None)) => extends_temporaries(last),
        last => matches!(last, Some(syn::Stmt::Macro(_))),
    };
    let has_borrow = || render(expr.to_token_stream()).contains('&');
    match bare(expr) {
        Expr::Reference(own) => !matches!(root(&mut own.expr.clone()), Expr::Path(_) | Expr::Lit(_)),
        Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) if has_borrow() => true,
        Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
            elems.iter().any(extends_temporaries)
        }
        Expr::Struct(own) => own.fields.iter().any(|field| extends_temporaries(&field.expr)),
        // Only the compiler knows a constructor from a function.
        Expr::Call(call) => {
            let is_constructor = |last: &syn::PathSegment| !last.ident.to_string().starts_with(char::is_lowercase);
            matches!(bare(&call.func), Expr::Path(own) if own.path.segments.last().is_some_and(is_constructor))
                && call.args.iter().any(extends_temporaries)
        }
        Expr::Cast(own) => extends_temporaries(&own.expr),
        Expr::Block(syn::ExprBlock { block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => tail(block),
        Expr::If(own) => tail(&own.then_branch) || own.else_branch.iter().any(|(_, other)| extends_temporaries(other)),
        Expr::Match(own) => own.arms.iter().any(|arm| extends_temporaries(&arm.body)),
        Expr::Macro(call) => ["pin", "format_args"].contains(&macros::name(&call.mac).as_str()),
        _ => false,
    }
}

/// Whether there is a call within `node`, other than `node` itself.
pub(crate) fn has_inner_call(mut node: Node) -> bool {
    let mut found = false;
    node.children(&mut |child| {
        found = found
            || matches!(child, Node::Expr(Expr::Call(_) | Expr::MethodCall(_) | Expr::Macro(_)))
            || has_inner_call(child);
    });
    found
}

/// The relation that `op` tests, if it is a comparison.
pub fn relation(op: BinOp) -> Option<Relation> {
    Some(match op {
        BinOp::Lt(_) => Relation::Less,
        BinOp::Le(_) => Relation::AtMost,
        BinOp::Eq(_) => Relation::Equal,
        BinOp::Ne(_) => Relation::Unequal,
        BinOp::Ge(_) => Relation::AtLeast,
        BinOp::Gt(_) => Relation::Greater,
        _ => return None,
    })
}

/// The operation, and whether its result is assigned to the left operand.
pub(crate) fn arithmetic(op: BinOp) -> Option<(Op, bool)> {
    macro_rules! table {
        ($($op:ident: $plain:ident $assigning:ident,)*) => {
            match op { $(BinOp::$plain(_) => Some((Op::$op, false)), BinOp::$assigning(_) => Some((Op::$op, true)),)* _ => None }
        };
    }
    table! {
        Add: Add AddAssign, Sub: Sub SubAssign, Mul: Mul MulAssign, Div: Div DivAssign, Rem: Rem RemAssign,
        And: BitAnd BitAndAssign, Or: BitOr BitOrAssign, Xor: BitXor BitXorAssign, Shl: Shl ShlAssign, Shr: Shr ShrAssign,
    }
}

/// The outer attributes of an expression statement. syn puts them on its leftmost operand.
pub(crate) fn statement_attributes(mut expr: &mut Expr) -> Option<&mut Vec<syn::Attribute>> {
    loop {
        expr = match expr {
            Expr::Assign(syn::ExprAssign { attrs, left, .. })
            | Expr::Binary(syn::ExprBinary { attrs, left, .. })
            | Expr::Cast(syn::ExprCast { attrs, expr: left, .. }) => {
                if !attrs.is_empty() {
                    return Some(attrs);
                }
                left
            }
            _ => return attributes(expr),
        };
    }
}

/// Whether `statement` is under `#[cfg]`.
pub(crate) fn is_conditional(statement: &mut Stmt) -> bool {
    let attributes = match statement {
        Stmt::Local(syn::Local { attrs, .. }) | Stmt::Macro(syn::StmtMacro { attrs, .. }) => Some(attrs),
        Stmt::Expr(expr, _) => statement_attributes(expr),
        Stmt::Item(_) => None,
    };
    attributes.is_some_and(|all| all.iter().any(|attribute| attribute.path().is_ident("cfg")))
}
