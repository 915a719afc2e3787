//! The code that asks the compiler for the type of an operand, so that the runtime can tell whose code an operation runs.

use logicov_core::standard::Receivers;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, Type, UnOp};

use crate::tokens::{bare, forms};

/// What the walk knows of the names in an expression.
pub(crate) trait Knowledge {
    /// Whether `path` names an item, and not a variable.
    fn is_item(&self, path: &Expr) -> bool;

    /// Whether `expr` is a variable that visibly holds a number, a `bool` or a `char`.
    fn is_scalar(&self, expr: &Expr) -> bool;

    /// The types on which `call` is one of a cheap standard method.
    fn receivers(&self, call: &syn::ExprMethodCall) -> Receivers;

    /// Whether `variable` is declared outside the closure that is being walked.
    fn is_captured(&self, variable: &Expr) -> bool;

    /// The type of `variable`, if it is a parameter and that type can be written down.
    fn declared_type(&self, variable: &Expr) -> Option<Type>;

    /// Whether the crate shows that no `Deref` leads to `field`.
    fn is_own_field(&self, field: &syn::ExprField) -> bool;

    /// The name of the enum, if `path` is a variant without fields of one that derives `PartialEq`.
    fn deriving_enum(&self, path: &syn::Path) -> Option<String>;
}

/// Whether `expr` is a variable or a part of one, of which other code may have moved or borrowed a field.
pub(super) fn is_divisible(knowledge: &dyn Knowledge, expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) => !knowledge.is_item(expr),
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), expr: inner, .. }) => is_divisible(knowledge, inner),
        _ => false,
    }
}

/// The type of `place`, which is neither evaluated nor borrowed: rustc checks the types of dead code, but not its borrows.
pub(super) fn type_of(place: &dyn ToTokens) -> TokenStream {
    quote!(__logicov::type_named(
        #[allow(unreachable_code)]
        if __logicov::no() { __logicov::never(); __logicov::Some(&raw const #place) } else { __logicov::None }
    ))
}

/// The type of a [divisible](is_divisible) `place`, unless naming it would make a closure capture more.
pub(super) fn type_of_whole(knowledge: &dyn Knowledge, place: &Expr) -> Option<TokenStream> {
    let mut place = bare(place).clone();
    let root = forms::root(&mut place);
    let Some(ty) = knowledge.declared_type(root) else {
        return (!knowledge.is_captured(root)).then(|| type_of(&place));
    };
    // Another value of the type needs no dead code, and so no `allow`, which a crate may forbid.
    *root = Expr::Verbatim(quote!((*__logicov::conjure::<&#ty>())));
    Some(quote!(__logicov::type_named(
        if __logicov::no() { __logicov::Some(&raw const #place) } else { __logicov::None }
    )))
}

/// The risk of taking a field of a value whose type `of` gives.
pub(super) fn field(of: &TokenStream) -> TokenStream {
    quote!(__logicov::Risk::call_unless((&&&&#of).__logicov_has_own_fields()))
}

/// If `comparison` is a derived `==` or `!=` with a variant that has no fields, which looks at nothing but the
/// discriminant: the name of the enum, the variant, and the other side.
pub(super) fn derived_equality<'a>(
    knowledge: &dyn Knowledge,
    comparison: &'a ExprBinary,
) -> Option<(String, &'a Expr, &'a Expr)> {
    let ExprBinary { left, op: BinOp::Eq(_) | BinOp::Ne(_), right, .. } = comparison else { return None };
    [(right, left), (left, right)].into_iter().find_map(|(variant, other)| {
        let Expr::Path(own) = bare(variant) else { return None };
        Some((knowledge.deriving_enum(&own.path)?, &**variant, &**other))
    })
}
