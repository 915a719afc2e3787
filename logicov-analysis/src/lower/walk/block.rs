//! Blocks and statements.

use logicov_core::logic::PointKind;
use quote::{ToTokens, quote};
use syn::{AttrStyle, Attribute, Block, Expr, Local, Pat, Stmt};

use super::{Position, Walk, graph, items, knowledge, mutate, operators, other_macros};
use crate::instrument::record::sites::{Site, extent, inside};
use crate::instrument::{self, Code, flow, tree};
use crate::lower::decision::{self, connective};
use crate::solve::Term;
use crate::symbolic::{Locals, Origin, Value, patterns, presume};
use crate::tokens::forms::{is_conditional, relation, statement_attributes};
use crate::tokens::rules::Resolved;
use crate::tokens::types::sort_of;
use crate::tokens::{bare, macros, render};

/// Lowers the outermost block of a routine.
pub(in crate::lower) fn body(walk: &mut Walk, body: &mut Block, position: Position) -> Value {
    macros::mark_others(body, &|name| match walk.macros.resolve(&[name.to_string()], name.span()) {
        Resolved::Own(_) => true,
        Resolved::Foreign(root) => !macros::is_standard_in(&name.to_string(), root.as_deref()),
    });
    let (mark, entry) = (walk.eval.scope().mark(), graph::basic_block(walk, &quote!(entry)));
    let value = block(walk, body, position);
    flow::pass(entry).put_first(body);
    instrument::report_constants(body, walk.eval.scope_mut().take_constants(mark));
    value
}

/// Lowers the body of a function that returns nothing. Its end is one exit, whichever branch leads there.
pub(in crate::lower) fn unit_body(walk: &mut Walk, block: &mut Block) {
    if body(walk, block, Position::Inner) != Value::Never {
        let mut end = proc_macro2::Group::new(proc_macro2::Delimiter::Brace, quote!());
        end.set_span(block.brace_token.span.close());
        let point = walk.point(PointKind::Exit, end.into_token_stream(), Some("end".to_owned()), Term::TRUE);
        walk.probe.note(walk.probe.ask(|| Site::End { point, offset: inside(block).end }));
        // The exit that a run begins last is the one that it takes.
        flow::exit(point).put_first(block);
        walk.leave(&Value::Tuple([].into()));
    }
}

pub(super) fn block(walk: &mut Walk, block: &mut Block, position: Position) -> Value {
    let (mark, outer) = (walk.eval.scope().mark(), walk.eval.scope().namespace());
    let may_have_items = block.stmts.iter().any(|statement| matches!(statement, Stmt::Item(_) | Stmt::Macro(_)));
    let has_items = block.stmts.iter().any(|statement| matches!(statement, Stmt::Item(_)));
    if has_items {
        walk.eval.enter_block(Locals::of(block));
        let own = walk.eval.values().namespace();
        walk.eval.scope_mut().set_namespace(own);
        items::items(walk, block);
    }
    let macros = walk.macros.mark();
    let value = walk.scoped(|walk| statements(walk, block, position));
    walk.macros.close(macros);
    walk.eval.scope_mut().set_namespace(outer);
    if has_items {
        walk.eval.exit_block();
    }
    // A constant is reported by the innermost block that can name it.
    if may_have_items {
        instrument::report_constants(block, walk.eval.scope_mut().take_constants(mark));
    }
    value
}

fn statements(walk: &mut Walk, block: &mut Block, position: Position) -> Value {
    // A statement is the block's value if all that follow it may be configured away.
    let last_certain = block.stmts.iter_mut().rposition(|statement| !is_conditional(statement)).unwrap_or(0);
    let (mut value, mut diverges, mut has_branched) = (None, false, false);
    let (count, mut fronts) = (block.stmts.len(), Vec::new());
    for (index, own) in block.stmts.iter_mut().enumerate() {
        let (is_last, conditional) = (index + 1 == count, is_conditional(own));
        let is_tail = matches!(own, Stmt::Expr(_, None) | Stmt::Macro(syn::StmtMacro { semi_token: None, .. }))
            && (is_last || index >= last_certain && conditional);
        if !conditional && !matches!(own, Stmt::Item(_)) && std::mem::take(&mut has_branched) {
            fronts.push((index, flow::pass(graph::basic_block(walk, own))));
        }
        fronts.extend(plain_expression(own).map(|expr| (index, knowledge::derefs(walk, expr))));
        let (forks, jumps) = (walk.model.graph().forks().len(), walk.eval.path().jumps());
        let gives = statement(walk, own, if is_tail { position } else { Position::Inner }, is_last);
        has_branched |= walk.eval.path().jumps() != jumps
            || walk.model.graph().forks()[forks..].iter().any(|fork| fork.on_paths || walk.around.in_closure);
        diverges |= gives == Value::Never && !conditional;
        if is_tail {
            value = Some(if conditional && position == Position::Inner { walk.eval.fresh() } else { gives });
        }
    }
    for (index, front) in fronts.into_iter().rev() {
        front.put_at(block, index);
    }
    if diverges { Value::Never } else { value.unwrap_or_else(|| walk.eval.fresh()) }
}

/// The expression that `statement` computes, unless it has attributes. Those would not apply to code in front of it.
fn plain_expression(statement: &mut Stmt) -> Option<&Expr> {
    match statement {
        Stmt::Expr(expr, _) => statement_attributes(expr).is_none_or(|all| all.is_empty()).then_some(expr),
        Stmt::Local(Local { attrs, init: Some(init), .. }) if attrs.is_empty() => Some(&init.expr),
        _ => None,
    }
}

/// Walks code that exists only in the builds where `condition` holds, if there is one.
pub(super) fn configured(walk: &mut Walk, condition: Option<Term>, code: impl FnOnce(&mut Walk) -> Value) -> Value {
    let Some(condition) = condition else { return code(walk) };
    let mark = walk.eval.scope().mark();
    let (value, _) = walk.branch(condition, code);
    walk.eval.scope_mut().take_constants(mark);
    walk.eval.forget_declared(mark);
    value
}

fn statement(walk: &mut Walk, statement: &mut Stmt, position: Position, is_last: bool) -> Value {
    if let Stmt::Macro(call) = statement {
        if macros::may_declare(&call.mac) && position == Position::Inner {
            let (condition, mut front) = (walk.eval.compiled_if(&call.attrs), Code::default());
            let value = configured(walk, condition, |walk| {
                let called = other_macros::call(walk, &mut call.mac);
                patterns::shadow_mentioned(&mut walk.eval, called.names);
                front = called.front;
                walk.eval.fresh()
            });
            tree::precede(statement, front);
            return value;
        }
        let expr = Expr::Macro(syn::ExprMacro { attrs: call.attrs.clone(), mac: call.mac.clone() });
        *statement = Stmt::Expr(expr, call.semi_token);
    }
    match statement {
        Stmt::Local(own) => {
            let (condition, mut around) = (walk.eval.compiled_if(&own.attrs), Default::default());
            let value = configured(walk, condition, |walk| local(walk, own, &mut around, condition.is_none()));
            tree::surround(statement, around);
            value
        }
        Stmt::Expr(expr, semicolon) => {
            let is_outer = |attribute: &mut Attribute| matches!(attribute.style, AttrStyle::Outer);
            let attrs: Vec<_> =
                statement_attributes(expr).map(|all| all.extract_if(.., is_outer).collect()).unwrap_or_default();
            let condition = walk.eval.compiled_if(&attrs);
            let value = configured(walk, condition, |walk| {
                let removable = semicolon.and_then(|_| mutate::statement(walk, expr, is_last));
                removable.unwrap_or_else(|| {
                    if semicolon.is_some() { discarded(walk, expr) } else { walk.expr_at(expr, position) }
                })
            });
            tree::restore_attributes(expr, attrs);
            value
        }
        Stmt::Item(item) => {
            walk.macros.define(item);
            walk.eval.fresh()
        }
        Stmt::Macro(_) => walk.eval.fresh(),
    }
}

/// Lowers an expression whose value is not used. A comparison then decides nothing.
fn discarded(walk: &mut Walk, expr: &mut Expr) -> Value {
    if is_lone_comparison(walk, expr) { operators::binary(walk, expr) } else { walk.expr(expr) }
}

fn is_lone_comparison(walk: &Walk, expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(own) if relation(own.op).is_some()) && !connective::has_connective(&walk.eval, expr)
}

/// Lowers a `let`. Statements that the probe needs before and after it go into `around`.
fn local(walk: &mut Walk, local: &mut Local, around: &mut [Code; 2], may_fold: bool) -> Value {
    let (mark, statement) = (walk.eval.scope().mark(), walk.probe.ask(|| extent(local)));
    walk.probe.note(walk.probe.ask(|| Site::of_let_else(local)).flatten());
    let Some(syn::LocalInit { expr: init, diverge, .. }) = &mut local.init else {
        patterns::declare(&mut walk.eval, &local.pat, &Value::Never, false);
        walk.eval.scope_mut().defer(mark);
        return walk.eval.fresh();
    };
    let is_configured = mutate::reads_setting(walk, init);
    let (pattern, ty) = match &local.pat {
        Pat::Type(typed) => (&*typed.pat, Some((&*typed.ty, render(typed.ty.to_token_stream())))),
        pattern => (pattern, None),
    };
    if let Some((_, otherwise)) = diverge {
        *around = decision::let_else(walk, pattern, init, otherwise);
        return walk.eval.fresh();
    }
    if matches!(pattern, Pat::Wild(_)) && is_lone_comparison(walk, init) {
        operators::binary(walk, init);
        return walk.eval.fresh();
    }
    let is_plain = matches!(pattern, Pat::Ident(syn::PatIdent { by_ref: None, mutability: None, subpat: None, .. }));
    let branches = matches!(bare(init), Expr::If(_) | Expr::Match(_) | Expr::Block(_) | Expr::Lit(_));
    let is_bool = ty.as_ref().is_some_and(|(_, text)| text == "bool") || connective::is_bool(&walk.eval, init);
    let (value, origin) = if may_fold && is_plain && !branches && is_bool && !may_be_reference(walk, init) {
        let (circuit, value) = decision::fold(walk, init);
        walk.probe.note(circuit.zip(statement).map(|(circuit, own)| Site::Kept { circuit, start: own.start }));
        patterns::declare(&mut walk.eval, pattern, &Value::Scalar(value), false);
        (Value::Scalar(value), circuit.map(Origin::Circuit))
    } else {
        let origin = match (&**init, bare(init)) {
            (_, named @ (Expr::Call(_) | Expr::MethodCall(_) | Expr::Field(_))) if is_plain => {
                Some(Origin::Text(render(named.to_token_stream())))
            }
            (Expr::Lit(syn::ExprLit { lit: syn::Lit::Bool(flag), .. }), _)
                if matches!(pattern, Pat::Ident(_)) && may_fold && !walk.eval.premises().is_unsafe =>
            {
                Some(Origin::Literal(flag.value))
            }
            _ => None,
        };
        // A generic parameter does not count as its concrete type here.
        let is_integer = ty.is_some_and(|(ty, text)| !text.starts_with('&') && sort_of(ty, &Vec::new()).is_some());
        let site =
            mutate::site(walk, init).filter(|_| is_integer && matches!(**init, Expr::Call(_) | Expr::MethodCall(_)));
        let (mut value, borrows) = walk.scrutinee(init);
        if let (Some(site), Value::Untyped(_)) = (site, &value) {
            value = mutate::call(walk, &site, init, value);
        }
        let value = presume::binding(&mut walk.eval, &local.pat, init, value);
        patterns::declare(&mut walk.eval, &local.pat, &value, borrows);
        (value, origin)
    };
    if is_configured {
        walk.eval.scope_mut().note_configured(mark);
    }
    if let Some(origin) = origin {
        walk.eval.scope_mut().note_origin(mark, origin);
    }
    if value == Value::Never { value } else { walk.eval.fresh() }
}

/// Whether an expression that is visibly `bool` may be a reference to one instead.
fn may_be_reference(walk: &Walk, expr: &Expr) -> bool {
    walk.eval.scope().variable(expr).is_some_and(|binding| !matches!(binding.origin(), Some(Origin::Circuit(_))))
}
