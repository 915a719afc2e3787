//! Blocks and statements.

use quote::{ToTokens, quote};
use syn::{AttrStyle, Attribute, Block, Expr, Local, Pat, Stmt};

use super::expr::{Position, attributes};
use super::types::sort_of;
use super::value::Value;
use super::{Lowerer, bare, render, tap};
use crate::solve::Term;

/// The outer attributes of an expression statement. syn puts them on its leftmost operand.
fn statement_attributes(mut expr: &mut Expr) -> Option<&mut Vec<Attribute>> {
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

fn is_conditional(statement: &mut Stmt) -> bool {
    let attributes = match statement {
        Stmt::Local(Local { attrs, .. }) | Stmt::Macro(syn::StmtMacro { attrs, .. }) => Some(attrs),
        Stmt::Expr(expr, _) => statement_attributes(expr),
        Stmt::Item(_) => None,
    };
    attributes.is_some_and(|all| all.iter().any(|attribute| attribute.path().is_ident("cfg")))
}

impl Lowerer<'_> {
    /// Lowers the outermost block of the function or of a closure in the attribute.
    pub(super) fn body(&mut self, block: &mut Block) {
        self.constants.clear();
        super::macros::mark_own(block);
        let mark = if self.traces() { self.basic_block(quote!(entry)) } else { quote!() };
        self.block(block, Position::Result);
        tap::start_with(block, mark);
        self.report_constants(block, 0);
    }

    /// Makes `block` hand the named constants met since `mark` to the search.
    fn report_constants(&mut self, block: &mut Block, mark: usize) {
        let mut constants =
            self.constants.drain(mark..).map(|path| (render(path.to_token_stream()), path)).collect::<Vec<_>>();
        constants.sort_by(|a, b| a.0.cmp(&b.0));
        constants.dedup_by(|a, b| a.0 == b.0);
        if !constants.is_empty() {
            let paths = constants.iter().map(|(_, path)| path);
            let report = quote!(if __logicov::wants_constants() { #(__logicov::constant((&__logicov::Shown(&#paths)).__logicov_debug());)* });
            tap::start_with(block, report);
        }
    }

    pub(super) fn block(&mut self, block: &mut Block, position: Position) -> Value {
        let (constants, outer_items) = (self.constants.len(), self.scope.items);
        let has_items = block.stmts.iter().any(|statement| matches!(statement, Stmt::Item(_) | Stmt::Macro(_)));
        if block.stmts.iter().any(|statement| matches!(statement, Stmt::Item(_))) {
            self.scope.items = self.values.namespace();
        }
        // A statement is the block's value if all that follow it may be configured away.
        let last_certain = block.stmts.iter_mut().rposition(|statement| !is_conditional(statement)).unwrap_or(0);
        let mut marks = Vec::new();
        let value = self.scoped(|this| {
            let (mut value, mut diverges, mut has_branched) = (None, false, false);
            let count = block.stmts.len();
            for (index, statement) in block.stmts.iter_mut().enumerate() {
                let is_last = index + 1 == count;
                let is_tail = match statement {
                    Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. }) => {
                        is_last || index >= last_certain && is_conditional(statement)
                    }
                    _ => false,
                };
                let conditional = is_conditional(statement);
                if this.traces()
                    && !conditional
                    && !matches!(statement, Stmt::Item(_))
                    && std::mem::take(&mut has_branched)
                {
                    marks.push((index, this.basic_block(statement.to_token_stream())));
                }
                let before = (this.model.graph.forks.len(), this.flow.jumps);
                let own = this.statement(statement, if is_tail { position } else { Position::Inner }, is_last);
                has_branched |= this.flow.jumps != before.1
                    || this.model.graph.forks[before.0..].iter().any(|fork| fork.on_paths || this.flow.in_closure);
                diverges |= matches!(own, Value::Never) && !conditional;
                if is_tail {
                    value = Some(if conditional && position == Position::Inner { this.values.fresh() } else { own });
                }
            }
            if diverges { Value::Never } else { value.unwrap_or_else(|| this.values.fresh()) }
        });
        for (index, mark) in marks.into_iter().rev() {
            block.stmts.insert(index, Stmt::Item(syn::Item::Verbatim(mark)));
        }
        self.scope.items = outer_items;
        if has_items {
            self.report_constants(block, constants);
        }
        value
    }

    /// Walks code that exists only in the builds where `condition` holds, if there is one.
    pub(super) fn configured(&mut self, condition: Option<Term>, walk: impl FnOnce(&mut Self) -> Value) -> Value {
        let Some(condition) = condition else { return walk(self) };
        let (constants, bindings) = (self.constants.len(), self.scope.bindings.len());
        let (value, _) = self.branch(condition, walk);
        self.constants.truncate(constants);
        for binding in &mut self.scope.bindings[bindings..] {
            (binding.value, binding.origin) = (self.values.fresh(), None);
        }
        value
    }

    fn statement(&mut self, statement: &mut Stmt, position: Position, is_last: bool) -> Value {
        if let Stmt::Macro(call) = statement {
            if Self::may_declare(&call.mac) && position == Position::Inner {
                let value = self.opaque_code();
                self.shadow_mentioned(call.mac.tokens.clone());
                return value;
            }
            let expr = Expr::Macro(syn::ExprMacro { attrs: call.attrs.clone(), mac: call.mac.clone() });
            *statement = Stmt::Expr(expr, call.semi_token);
        }
        match statement {
            Stmt::Local(local) => {
                let (condition, attrs) = (self.compiled_if(&local.attrs), local.attrs.clone());
                let mut around = [quote!(), quote!()];
                let value = self.configured(condition, |this| this.local(local, &mut around, condition.is_none()));
                if around.iter().any(|tokens| !tokens.is_empty()) {
                    let [front, back] = around;
                    *statement =
                        Stmt::Item(syn::Item::Verbatim(quote!(#(#attrs)* { #front } #local #(#attrs)* { #back })));
                }
                value
            }
            Stmt::Expr(expr, semicolon) => {
                let is_outer = |attribute: &mut Attribute| matches!(attribute.style, AttrStyle::Outer);
                let attrs: Vec<_> =
                    statement_attributes(expr).map(|all| all.extract_if(.., is_outer).collect()).unwrap_or_default();
                let condition = self.compiled_if(&attrs);
                let value = self.configured(condition, |this| {
                    semicolon
                        .and_then(|_| this.mutate_statement(expr, is_last))
                        .unwrap_or_else(|| this.expr_at(expr, position))
                });
                match statement_attributes(expr) {
                    Some(own) => {
                        let later = std::mem::replace(own, attrs);
                        own.extend(later);
                    }
                    None if attrs.is_empty() => {}
                    None => {
                        let last = tap::tail(expr.clone());
                        *expr = Expr::Verbatim(quote!(#(#attrs)* { #last }))
                    }
                }
                value
            }
            Stmt::Item(_) | Stmt::Macro(_) => self.values.fresh(),
        }
    }

    /// Lowers a `let`. Statements that the probe needs before and after it go into `around`.
    fn local(&mut self, local: &mut Local, around: &mut [proc_macro2::TokenStream; 2], may_fold: bool) -> Value {
        let first = self.scope.bindings.len();
        let Some(init) = &mut local.init else {
            self.declare(&local.pat, &Value::Never, false);
            for binding in &mut self.scope.bindings[first..] {
                (binding.assignable, binding.deferred) = (true, true);
            }
            return self.values.fresh();
        };
        if let Some((_, otherwise)) = &mut init.diverge {
            *around = self.let_else(&local.pat, &mut init.expr, otherwise);
            return self.values.fresh();
        }
        let (pattern, is_bool) = match &local.pat {
            Pat::Type(typed) => (&*typed.pat, render(typed.ty.to_token_stream()) == "bool"),
            pattern => (pattern, false),
        };
        let is_plain =
            matches!(pattern, Pat::Ident(syn::PatIdent { by_ref: None, mutability: None, subpat: None, .. }));
        let branches = matches!(bare(&init.expr), Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Lit(_));
        if may_fold
            && is_plain
            && !branches
            && (is_bool || self.is_bool(&init.expr))
            && !self.may_be_reference(&init.expr)
        {
            let (fold, value) = self.fold(&mut init.expr);
            self.declare(pattern, &Value::Scalar(value), false);
            self.scope.bindings[first].fold = fold;
            return self.values.fresh();
        }
        let is_named = is_plain && matches!(bare(&init.expr), Expr::Call(_) | Expr::MethodCall(_) | Expr::Field(_));
        let origin = is_named.then(|| render(bare(&init.expr).to_token_stream()));
        // A generic parameter does not count as its concrete type here.
        let is_integer = matches!(&local.pat, Pat::Type(typed) if !render(typed.ty.to_token_stream()).starts_with('&') && sort_of(&typed.ty, &Vec::new()).is_some());
        let site =
            self.site(&init.expr).filter(|_| is_integer && matches!(*init.expr, Expr::Call(_) | Expr::MethodCall(_)));
        let (mut value, borrows) = self.scrutinee(&mut init.expr);
        if let (Some(site), Value::Untyped(_)) = (site, &value) {
            value = self.mutate_call(&site, &mut init.expr, value);
        }
        let value = self.presumed_binding(&local.pat, &init.expr, value);
        self.declare(&local.pat, &value, borrows);
        if let (Expr::Lit(syn::ExprLit { lit: syn::Lit::Bool(flag), .. }), Pat::Ident(_), true) =
            (&*init.expr, pattern, may_fold && !self.is_unsafe)
        {
            self.scope.bindings[first].literal = Some(flag.value);
        }
        if origin.is_some() {
            self.scope.bindings[first].origin = origin;
        }
        if matches!(value, Value::Never) { value } else { self.values.fresh() }
    }

    /// Lowers an expression that a pattern takes apart. Also says whether its parts may be `&mut`.
    pub(super) fn scrutinee(&mut self, expr: &mut Expr) -> (Value, bool) {
        let (mark, outer) = (self.scope.reads.len(), std::mem::take(&mut self.scope.lends_mutably));
        let is_computed = matches!(bare(expr), Expr::Binary(_) | Expr::Cast(_));
        let value = self.expr(expr);
        let borrows = !is_computed && (self.scope.lends_mutably | self.forget_lent(mark));
        self.scope.lends_mutably = outer;
        (value, borrows)
    }

    /// Whether an expression that is visibly `bool` may be a reference to one instead.
    fn may_be_reference(&self, expr: &Expr) -> bool {
        self.scope.variable(expr).is_some_and(|binding| self.scope.bindings[binding].fold.is_none())
    }

    /// Lowers a result that is no branch: a decision if it is `bool`, and an exit of the function.
    pub(super) fn returned(&mut self, expr: &mut Expr) -> Value {
        let tokens = expr.to_token_stream();
        let diverges = Self::diverges(expr) || matches!(expr, Expr::Loop(_));
        let is_decision = self.returns_bool && !diverges && !matches!(expr, Expr::Lit(_));
        // For a lone clause, negating the result is a mutant that the clause has already.
        let site = self.site(expr).filter(|_| !is_decision || self.has_connective(expr));
        let mut value = if is_decision {
            let decided = self.decision(expr, "result");
            if let Some(index) = decided.index {
                self.model.decisions[index].returned = true;
            }
            Value::Scalar(decided.value)
        } else {
            self.expr(expr)
        };
        if !matches!(value, Value::Never) {
            if let Some(site) = site {
                value = self.mutate_result(&site, expr, value);
            }
            let point = super::flow::index(self.exit_point(tokens));
            tap::prepend(expr, quote!(__logicov::exit(#point);));
            self.leave(&value);
        }
        Value::Never
    }
}
