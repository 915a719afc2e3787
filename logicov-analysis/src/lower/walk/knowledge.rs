//! What the walk tells the instrumenter about names, and where it has calls announced.

use logicov_core::logic::Role;
use logicov_core::standard::Receivers;
use quote::ToTokens;
use syn::{Expr, Pat};

use super::Walk;
use crate::instrument::calls::{self, Announcement};
use crate::instrument::{Code, Knowledge};
use crate::symbolic::{Binding, Value, records};
use crate::tokens::types::sort_named;
use crate::tokens::{bare, forms, mentions, names, parameter};

impl Knowledge for Walk<'_> {
    fn is_item(&self, path: &Expr) -> bool {
        self.eval.scope().variable(path).is_none()
    }

    fn is_scalar(&self, expr: &Expr) -> bool {
        let value = self.eval.scope().variable(expr).map(Binding::value);
        value.is_some_and(|value| matches!(value, Value::Scalar(_)) || value.is_float())
    }

    fn receivers(&self, call: &syn::ExprMethodCall) -> Receivers {
        Some(Receivers::with_method(&call.method.to_string()))
            .filter(|own| !own.is_empty() && !self.eval.is_hidden(&self.eval.method_call(call)))
            .unwrap_or_default()
    }

    fn is_captured(&self, variable: &Expr) -> bool {
        self.around.closure.is_some_and(|start| self.eval.scope().is_older(variable, start))
    }

    fn declared_type(&self, variable: &Expr) -> Option<syn::Type> {
        let scope = self.eval.scope();
        let declared = |(pattern, ty): (Pat, syn::Type)| {
            let (Pat::Ident(syn::PatIdent { by_ref: None, ident, .. }), Expr::Path(own)) = (pattern, bare(variable))
            else {
                return None;
            };
            let is_nameable = mentions(ty.to_token_stream(), &["impl"]).is_none();
            let is_same = own.path.get_ident().is_some_and(|name| *name == ident && scope.is_only(name));
            (is_same && is_nameable && scope.is_only(&ident)).then_some(ty)
        };
        match (self.around.role, self.function.oracle.map(bare)) {
            _ if !self.nested.is_empty() => None,
            (Role::Body, _) => self.function.signature.inputs.iter().map(parameter).find_map(declared),
            (Role::Oracle, Some(Expr::Closure(oracle))) => {
                oracle.inputs.iter().cloned().zip(self.function.parameters.iter().cloned()).find_map(declared)
            }
            _ => None,
        }
    }

    fn is_own_field(&self, field: &syn::ExprField) -> bool {
        records::is_own_field(&self.eval, field)
    }

    fn deriving_enum(&self, path: &syn::Path) -> Option<String> {
        self.eval.deriving_enum(path)
    }
}

/// Whether a mutant has to be stopped before a call in the code being walked.
pub(in crate::lower) fn stops_mutants(walk: &Walk) -> bool {
    walk.has_mutants && walk.around.role != Role::Oracle && walk.function.force != Some(true)
}

/// The announcement of `expr`, which is not lowered yet, if it is a call or an index that needs one.
pub(in crate::lower) fn announcement(walk: &Walk, expr: &Expr) -> Option<Announcement> {
    let is_mutable =
        |own: &Expr| walk.eval.scope().variable(forms::root(&mut own.clone())).is_some_and(Binding::is_mutable);
    let builds = || matches!(expr, Expr::Call(call) if forms::is_variant(&call.func) || is_widening(walk, call));
    (stops_mutants(walk) && !builds()).then(|| Announcement::of(walk, expr, &is_mutable))?
}

/// What has to go in front of `expr`, which is not lowered yet, and is all of a statement, an arm or a closure.
pub(super) fn derefs(walk: &Walk, expr: &Expr) -> Code {
    if stops_mutants(walk) { calls::value(walk, expr) } else { Code::default() }
}

/// Whether `call` converts a visible number to another primitive type.
fn is_widening(walk: &Walk, call: &syn::ExprCall) -> bool {
    let Expr::Path(function) = bare(&call.func) else { return false };
    let is_primitive = |ty: &str| sort_named(ty).is_some() || ["f32", "f64"].contains(&ty);
    matches!(&names(&function.path)[..], [ty, name] if name == "from" && is_primitive(ty))
        && call.args.iter().all(|argument| walk.is_scalar(argument))
}
