//! The free variables of an expression, and a type for each from the way that it is used.
//!
//! The expression is walked until nothing more is learnt: first for what shows a type, such as a
//! connective or `1.5`, and then for what only suggests one, such as `<` or `.len()`.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::bail;
use logicov_analysis::tokens::{Matches, bare, relation, render, render_type};
use quote::{ToTokens, quote};
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Ident, Lit, Pat, Type, UnOp};

pub struct Variable {
    pub name: Ident,
    /// `_` if nothing hints at it.
    pub ty: Type,
    /// Whether the expression would compile with another type too.
    pub is_assumed: bool,
}

/// The `declared` variables, and all others that `expr` uses. A `self` comes first.
pub fn variables(expr: &Expr, declared: Vec<Variable>) -> anyhow::Result<Vec<Variable>> {
    let types = declared.iter().map(|variable| (variable.name.to_string(), render_type(&variable.ty))).collect();
    let mut inference = Inference { types, ..Inference::default() };
    for suggests in [false, true] {
        inference.suggests = suggests;
        // The first walk also finds the largest literal and the names that patterns bind.
        inference.has_learnt = true;
        while std::mem::take(&mut inference.has_learnt) {
            inference.expect(expr, "bool");
            inference.visit_expr(expr);
        }
    }
    if let Some(misfit) = inference.misfit {
        bail!(misfit);
    }
    let mut all = declared;
    for name in inference.used.into_iter().filter(|name| !inference.bound.contains(&name.to_string())) {
        if all.iter().all(|known| known.name != name) {
            let ty = inference.types.get(&name.to_string()).map_or("_", String::as_str);
            all.push(Variable { name, ty: syn::parse_str(ty)?, is_assumed: ty != "bool" && ty != "_" });
        }
    }
    all.sort_by_key(|variable| variable.name != "self");
    Ok(all)
}

#[derive(Default)]
struct Inference {
    used: Vec<Ident>,
    bound: BTreeSet<String>,
    types: BTreeMap<String, String>,
    largest: u128,
    /// Whether mere suggestions count yet.
    suggests: bool,
    has_learnt: bool,
    /// Why the expression cannot compile.
    misfit: Option<String>,
}

/// A name with a capital is a constant or a variant.
fn variable(expr: &Expr) -> Option<&Ident> {
    let Expr::Path(path) = bare(expr) else { return None };
    path.path.get_ident().filter(|name| !name.to_string().starts_with(char::is_uppercase))
}

/// Whether `expr` cannot be a `bool`, whatever the types of its variables.
fn is_no_bool(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Lit(literal) => !matches!(literal.lit, Lit::Bool(_)),
        Expr::Unary(unary) => matches!(unary.op, UnOp::Neg(_)),
        Expr::Binary(binary) => {
            !matches!(binary.op, BinOp::And(_) | BinOp::Or(_) | BinOp::BitAnd(_) | BinOp::BitOr(_) | BinOp::BitXor(_))
                && relation(binary.op).is_none()
        }
        other => matches!(
            other,
            Expr::Array(_) | Expr::Assign(_) | Expr::Closure(_) | Expr::Range(_) | Expr::Struct(_) | Expr::Tuple(_)
        ),
    }
}

fn is_lazy(op: BinOp) -> bool {
    matches!(op, BinOp::And(_) | BinOp::Or(_))
}

impl Inference {
    fn integer(&self) -> &'static str {
        let fitting = [(i32::MAX as u128, "i32"), (i64::MAX as u128, "i64"), (i128::MAX as u128, "i128")];
        fitting.into_iter().find(|(most, _)| self.largest <= *most).map_or("u128", |(_, name)| name)
    }

    /// The type of `expr`, as far as it is known.
    fn type_of(&self, expr: &Expr) -> Option<String> {
        let name = match bare(expr) {
            Expr::Path(_) => return self.types.get(&variable(expr)?.to_string()).cloned(),
            Expr::Lit(literal) => return self.type_of_literal(&literal.lit),
            Expr::Cast(cast) => return Some(render_type(&cast.ty)),
            Expr::Unary(unary) => return Some(self.type_of(&unary.expr)?.trim_start_matches('&').to_owned()),
            Expr::Range(range) => return range.start.iter().chain(&range.end).find_map(|end| self.type_of(end)),
            Expr::Binary(binary) if relation(binary.op).is_some() || is_lazy(binary.op) => "bool",
            Expr::Binary(binary) => return self.shared_type(&binary.left, &binary.right),
            Expr::MethodCall(call) if call.method == "len" || call.method == "count" => "usize",
            _ => return None,
        };
        Some(name.to_owned())
    }

    /// The type of two operands. A literal fits many, so the other one knows better.
    fn shared_type(&self, left: &Expr, right: &Expr) -> Option<String> {
        let (first, second) = if matches!(bare(left), Expr::Lit(_)) { (right, left) } else { (left, right) };
        self.type_of(first).or_else(|| self.type_of(second))
    }

    fn type_of_literal(&self, literal: &Lit) -> Option<String> {
        let name = match literal {
            _ if !literal.suffix().is_empty() => literal.suffix(),
            Lit::Int(_) if self.suggests => self.integer(),
            Lit::Float(_) => "f64",
            Lit::Bool(_) => "bool",
            Lit::Char(_) => "char",
            Lit::Byte(_) => "u8",
            Lit::Str(_) => "&str",
            Lit::ByteStr(_) => "&[u8]",
            _ => return None,
        };
        Some(name.to_owned())
    }

    /// Learns from `expr` having the type `ty`.
    fn expect(&mut self, expr: &Expr, ty: &str) {
        if ty == "bool" && is_no_bool(expr) {
            let hint = if matches!(bare(expr), Expr::Assign(_)) { "; to compare, write `==`" } else { "" };
            self.misfit.get_or_insert(format!("`{}` is no `bool`{hint}", render(expr.to_token_stream())));
            return;
        }
        match bare(expr) {
            Expr::Path(_) if let Some(name) = variable(expr).map(Ident::to_string) => match self.types.get(&name) {
                None => self.has_learnt |= self.types.insert(name, ty.to_owned()).is_none(),
                Some(known) if known.ends_with("bool") != ty.ends_with("bool") && !self.bound.contains(&name) => {
                    self.misfit.get_or_insert(format!("`{name}` is used both as `{known}` and as `{ty}`"));
                }
                Some(_) => {}
            },
            Expr::Unary(unary) => self.expect(&unary.expr, ty),
            Expr::Reference(reference) => self.expect(&reference.expr, ty.trim_start_matches('&')),
            Expr::Binary(binary) if relation(binary.op).is_none() => {
                self.expect(&binary.left, ty);
                if !matches!(binary.op, BinOp::Shl(_) | BinOp::Shr(_)) {
                    self.expect(&binary.right, ty);
                }
            }
            Expr::Index(index) if ty != "bool" || self.suggests => self.suggest(&index.expr, &format!("&[{ty}]")),
            _ => {}
        }
    }

    /// Gives `expr` the type `ty` if it is a variable that has none.
    fn suggest(&mut self, expr: &Expr, ty: &str) {
        if variable(expr).is_some() && self.type_of(expr).is_none() {
            self.expect(expr, ty);
        }
    }

    fn matched(&mut self, scrutinee: &Expr, pattern: &Pat) {
        let ty = match pattern {
            Pat::Guard(guarded) => return self.matched(scrutinee, &guarded.pat),
            Pat::Or(alternatives) => return alternatives.cases.iter().for_each(|case| self.matched(scrutinee, case)),
            Pat::Lit(literal) => self.type_of_literal(&literal.lit),
            Pat::Range(range) => self.type_of(&Expr::Range(range.clone())),
            Pat::TupleStruct(variant) if variant.path.is_ident("Some") => Some(format!("Option<{}>", self.integer())),
            _ => None,
        };
        ty.iter().for_each(|ty| self.suggest(scrutinee, ty));
    }
}

impl Visit<'_> for Inference {
    fn visit_expr(&mut self, expr: &Expr) {
        self.used.extend(variable(expr).filter(|name| !self.used.contains(name)).cloned());
        match expr {
            // What is called is no variable.
            Expr::Call(call) if matches!(*call.func, Expr::Path(_)) => {
                return call.args.iter().for_each(|argument| self.visit_expr(argument));
            }
            Expr::Binary(binary) if is_lazy(binary.op) => {
                // The walk comes to the rest of a chain anyway.
                let is_chain = |side: &Expr| matches!(side, Expr::Binary(inner) if is_lazy(inner.op));
                for side in [&*binary.left, &*binary.right] {
                    if !is_chain(side) {
                        self.expect(side, "bool");
                    }
                }
            }
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) if relation(*op).is_some() => {
                let is_plain = |side: &Expr| variable(side).is_some() || matches!(bare(side), Expr::Binary(_));
                let is_ordering = !matches!(op, BinOp::Eq(_) | BinOp::Ne(_));
                let seems_numeric = self.suggests && (is_ordering || is_plain(left) && is_plain(right));
                if let Some(ty) = self.shared_type(left, right).or(seems_numeric.then(|| self.integer().to_owned())) {
                    if ty == "bool" && (is_no_bool(left) || is_no_bool(right)) {
                        self.misfit.get_or_insert(format!(
                            "`{}` compares a `bool` with something else",
                            render(expr.to_token_stream())
                        ));
                    }
                    [left, right].into_iter().for_each(|side| self.expect(side, &ty));
                }
            }
            Expr::Index(index) => self.suggest(&index.index, "usize"),
            Expr::If(branch) => self.expect(&branch.cond, "bool"),
            Expr::Let(test) => self.matched(&test.expr, &test.pat),
            Expr::Match(choice) => choice.arms.iter().for_each(|arm| self.matched(&choice.expr, &arm.pat)),
            Expr::MethodCall(call) => match (call.method.to_string().as_str(), call.args.first()) {
                ("contains", Some(item)) if matches!(bare(&call.receiver), Expr::Range(_)) => {
                    self.type_of(&call.receiver).iter().for_each(|ty| self.expect(item, ty))
                }
                ("is_nan" | "is_finite" | "is_infinite", _) => self.suggest(&call.receiver, "f64"),
                _ if !self.suggests => {}
                ("len" | "is_empty", _) => self.suggest(&call.receiver, "&[_]"),
                ("is_some" | "is_none", _) => self.suggest(&call.receiver, &format!("Option<{}>", self.integer())),
                (name, _) if name.starts_with("is_ascii_") => self.suggest(&call.receiver, "char"),
                _ => {}
            },
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_pat_ident(&mut self, pattern: &syn::PatIdent) {
        self.bound.insert(pattern.ident.to_string());
        visit::visit_pat_ident(self, pattern);
    }

    fn visit_lit_int(&mut self, literal: &syn::LitInt) {
        self.largest = self.largest.max(literal.base10_parse().unwrap_or(0));
    }

    /// `matches!` is walked as the `match` that it stands for.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let Some(Matches { scrutinee, pattern, guard }) = Matches::parse(call) else { return };
        let guard = guard.into_iter();
        if let Ok(expr) = syn::parse2(quote!(match (#scrutinee) { #pattern => { #(if #guard {})* } })) {
            self.visit_expr(&expr);
        }
    }
}
