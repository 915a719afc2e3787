//! Mutants: which small faults are made of each piece of code, and what they compute.
//!
//! In the terms, a variable says whether a mutant is on. A mutant is made only where it is sure to compile.

use logicov_core::logic::{Mutant, Op, Relation, Role, Sort};
use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, Lit};

use super::Walk;
use crate::instrument::mutants as code;
use crate::solve::Term;
use crate::symbolic::arithmetic::{calculate, compare};
use crate::symbolic::{Binding, Origin, Recipe, Value, constants};
use crate::tokens::types::sort_of;
use crate::tokens::{bare, leaves, line, render};

/// The operator that a mutant has in place of `op`, plain and assigning.
fn replacement(op: Op) -> Option<(Op, TokenStream, TokenStream)> {
    Some(match op {
        Op::Add => (Op::Sub, quote!(-), quote!(-=)),
        Op::Sub => (Op::Add, quote!(+), quote!(+=)),
        Op::Mul => (Op::Div, quote!(/), quote!(/=)),
        Op::Div | Op::Rem => (Op::Mul, quote!(*), quote!(*=)),
        Op::And => (Op::Or, quote!(|), quote!(|=)),
        Op::Or | Op::Xor => (Op::And, quote!(&), quote!(&=)),
        Op::Shl => (Op::Shr, quote!(>>), quote!(>>=)),
        Op::Shr => (Op::Shl, quote!(<<), quote!(<<=)),
        _ => return None,
    })
}

/// A number literal that differs from `literal` and fits wherever that does.
fn neighbour(literal: &Lit, negative: bool) -> Option<Lit> {
    let (digits, suffix) = match literal {
        Lit::Float(float) => (
            format!("{:?}", Some(float.base10_parse::<f64>().ok()? + 1.0).filter(|next| next.abs() < 1e7)?),
            float.suffix(),
        ),
        Lit::Int(int) => {
            let value: u128 = int.base10_parse().ok()?;
            let may_be_greatest = value >= 127 && value.checked_add(1).is_none_or(u128::is_power_of_two);
            ((if may_be_greatest || negative && value > 0 { value - 1 } else { value + 1 }).to_string(), int.suffix())
        }
        _ => return None,
    };
    Some(Lit::new(format!("{digits}{suffix}").parse().ok()?))
}

/// The tokens of `expr` before it is lowered, if mutants are made here.
pub(in crate::lower) fn site(walk: &Walk, expr: &impl ToTokens) -> Option<TokenStream> {
    (walk.around.mutates && walk.around.role == Role::Body).then(|| expr.to_token_stream())
}

/// Whether mutants are made, and `code` reads a `cfg!` or a variable that is computed from one. No mutant may overrule that.
pub(in crate::lower) fn reads_setting(walk: &Walk, code: &dyn ToTokens) -> bool {
    let is_setting = |pair: &[TokenTree]| match pair {
        [TokenTree::Ident(name), TokenTree::Punct(bang), ..] if name == "cfg" => bang.as_char() == '!',
        [TokenTree::Ident(name), ..] => walk.eval.scope().named(name).is_some_and(Binding::is_configured),
        _ => false,
    };
    walk.around.mutates && {
        let tokens: Vec<_> = leaves(code.to_token_stream()).collect();
        (0..tokens.len()).any(|start| is_setting(&tokens[start..]))
    }
}

/// The mutant in which `site` undergoes `change`.
fn describe(site: &TokenStream, operator: &str, change: &str) -> Mutant {
    let text = render(site.clone());
    Mutant { change: format!("`{text}` {change}"), text, line: line(site), operator: operator.to_owned(), swap: None }
}

/// Adds that mutant. Returns its number and its switch.
fn add(walk: &mut Walk, site: &TokenStream, operator: &str, change: &str) -> (usize, Term) {
    add_described(walk, site, describe(site, operator, change))
}

fn add_described(walk: &mut Walk, site: &TokenStream, mutant: Mutant) -> (usize, Term) {
    let (switch, reached) = (walk.eval.terms().argument(Sort::BOOL), walk.eval.reached());
    (walk.model.add_mutant(site, mutant, switch, reached), switch)
}

/// Negated and removed conditionals. `lowered` is a `bool` whose value is `value`.
pub(in crate::lower) fn test(walk: &mut Walk, site: &TokenStream, lowered: &mut Expr, value: Term) -> Term {
    let (first, negated) = add(walk, site, "negated", "is negated");
    let (_, always) = add(walk, site, "always_true", "is always true");
    let (_, never) = add(walk, site, "always_false", "is always false");
    code::test(lowered, first);
    let terms = walk.eval.terms();
    let value = terms.binary(Op::Xor, value, negated);
    let value = terms.or(value, always);
    terms.and_not(value, never)
}

/// The value of a lowered comparison of `a` and `b`, with a mutant that moves its boundary.
pub(in crate::lower) fn boundary(
    walk: &mut Walk,
    site: Option<&TokenStream>,
    expr: &mut Expr,
    relation: Relation,
    a: &Value,
    b: &Value,
) -> Term {
    let value = compare(&mut walk.eval, relation, a, b);
    let (moved, operator) = match relation {
        Relation::Less => (Relation::AtMost, quote!(<=)),
        Relation::AtMost => (Relation::Less, quote!(<)),
        Relation::AtLeast => (Relation::Greater, quote!(>)),
        Relation::Greater => (Relation::AtLeast, quote!(>=)),
        Relation::Equal | Relation::Unequal => return value,
    };
    let Some(site) = site else { return value };
    let (mutant, switch) = add(walk, site, "boundary", &format!("has `{operator}`"));
    code::boundary(expr, mutant, &operator);
    let moved = compare(&mut walk.eval, moved, a, b);
    walk.eval.terms().choose(switch, moved, value)
}

fn is_number(walk: &Walk, value: &Value) -> bool {
    !walk.function.is_generic()
        && (value.is_float() || walk.eval.is_integer(value) && walk.eval.sort(value) != Some(Sort::BOOL))
}

/// Arithmetic and increments. `expr` is `a op b` or `a op= b`, with its operands lowered.
pub(super) fn operation(
    walk: &mut Walk,
    site: &TokenStream,
    expr: &mut Expr,
    (op, assigns): (Op, bool),
    a: &Value,
    b: &Value,
) -> Option<Value> {
    let Expr::Binary(syn::ExprBinary { left, .. }) = expr else { return None };
    let (other, plain, assigning) = replacement(op)?;
    if !is_number(walk, a) || !is_number(walk, b) || assigns && walk.eval.scope().variable(left).is_none() {
        return None;
    }
    let (operator, kind) = if assigns { (assigning, "increment") } else { (plain, "arithmetic") };
    let (mutant, switch) = add(walk, site, kind, &format!("has `{operator}`"));
    let off = walk.eval.terms().not(switch);
    let (mutated, _) = walk.branch(switch, |walk| calculate(&mut walk.eval, other, a, b, false));
    let (original, _) = walk.branch(off, |walk| calculate(&mut walk.eval, op, a, b, false));
    let value = walk.eval.values().choose(switch, &mutated, &original);
    if assigns {
        walk.eval.store(left, &value);
    }
    code::arithmetic(expr, mutant, operator, assigns, [other, op].map(|op| walk.probe.overflow_check(op)));
    Some(value)
}

/// Lowers a number literal, or a negated one, with a mutant that has the next number.
pub(super) fn literal(walk: &mut Walk, expr: &mut Expr) -> Option<Value> {
    let (literal, sign) = match &*expr {
        Expr::Lit(literal) => (&literal.lit, None),
        Expr::Unary(syn::ExprUnary { op: sign @ syn::UnOp::Neg(_), expr, .. }) => match bare(expr) {
            Expr::Lit(literal) => (&literal.lit, Some(sign)),
            _ => return None,
        },
        _ => return None,
    };
    let (site, next) = (site(walk, expr)?, neighbour(literal, sign.is_some())?);
    let next: Expr = syn::parse_quote!(#sign #next);
    let (mutant, switch) = add(walk, &site, "constant", &format!("is `{}`", render(next.to_token_stream())));
    let [mutated, original] = [&next, expr].map(|literal| constants::evaluate(&mut walk.eval, literal));
    code::literal(expr, mutant, &next);
    Some(walk.eval.values().choose(switch, &mutated, &original))
}

/// Inverted negation. `expr` is the lowered negation of `operand`, and has the value `negated`.
pub(super) fn negation(walk: &mut Walk, site: &TokenStream, expr: &mut Expr, operand: &Value, negated: Value) -> Value {
    if !is_number(walk, operand) {
        return negated;
    }
    let (mutant, switch) = add(walk, site, "sign", "is not negated");
    code::negation(expr, mutant);
    walk.eval.values().choose(switch, operand, &negated)
}

/// A call's result replaced by its default. `value` is that of the lowered call `expr`.
pub(super) fn call(walk: &mut Walk, site: &TokenStream, expr: &mut Expr, value: Value) -> Value {
    let (mutant, switch) = add(walk, site, "default", "gives its type's default");
    code::default(expr, mutant);
    let zero = walk.eval.values().recipe(Recipe::Literal(0));
    walk.eval.values().choose(switch, &zero, &value)
}

/// Whether a standard method with this `value` certainly gives an integer, not a reference.
pub(super) fn gives_integer(walk: &Walk, call: &Expr, value: &Value) -> bool {
    const PASSING_ON: [&str; 5] = ["unwrap", "expect", "unwrap_or", "min", "max"];
    let passes_on = matches!(call, Expr::MethodCall(call) if PASSING_ON.iter().any(|name| call.method == name));
    !passes_on && !walk.function.is_generic() && walk.eval.sort(value).is_some_and(|sort| sort != Sort::BOOL)
}

/// Lowers a statement that is a call, with a mutant that lacks it. A last call of a function
/// may be what keeps its block from ending, so it stays.
pub(super) fn statement(walk: &mut Walk, expr: &mut Expr, is_last: bool) -> Option<Value> {
    let is_removable = matches!(expr, Expr::MethodCall(_)) || matches!(expr, Expr::Call(_)) && !is_last;
    let site = site(walk, expr).filter(|_| is_removable && !walk.eval.scope().bindings().any(Binding::is_deferred))?;
    let (mutant, switch) = add(walk, &site, "removed", "is left out");
    let off = walk.eval.terms().not(switch);
    walk.branch(off, |walk| walk.expr(expr));
    code::removal(expr, mutant);
    Some(walk.eval.fresh())
}

/// A changed return value. `value` is that of the lowered result `expr`.
pub(super) fn result(walk: &mut Walk, site: &TokenStream, expr: &mut Expr, value: Value) -> Value {
    let name = render(walk.function.output.to_token_stream());
    // A generic parameter does not count as its concrete type here.
    let sort = sort_of(walk.function.output, &Vec::new()).filter(|_| !name.starts_with('&') && name != "char");
    let is_empty = ["None", "String::new()", "Vec::new()", "vec![]", "\"\""].contains(&render(site.clone()).as_str());
    let (change, other) = match (sort, &value) {
        (Some(Sort::BOOL), _) => ("is negated as the result", None),
        (Some(_), _) => ("gives the result 0, or 1 for 0", None),
        (None, Value::Optional(..)) if !is_empty => ("gives the result `None`", Some(Value::none())),
        _ if name == "f32" || name == "f64" => ("gives the result 0, or 1 for 0", Some(walk.eval.fresh())),
        _ if !is_empty && (name == "String" || name.starts_with("Option <") || name.starts_with("Vec <")) => {
            ("gives an empty result", Some(walk.eval.fresh()))
        }
        _ => return value,
    };
    let (mutant, switch) = add(walk, site, "result", change);
    code::result(expr, mutant);
    let Some(sort) = sort else { return walk.eval.values().choose(switch, &other.unwrap_or_default(), &value) };
    let (value, terms) = (walk.eval.values().coerce(&value, sort), walk.eval.terms());
    let is_zero = terms.within(value, 0, 0);
    let other = terms.cast(is_zero, sort);
    Value::Scalar(terms.choose(switch, other, value))
}

/// The switch of a mutant that swaps the connective `operator` in front of `next`, which starts at `step` of `circuit`.
pub(in crate::lower) fn connective(
    walk: &mut Walk,
    operator: BinOp,
    next: &Expr,
    (circuit, step): (usize, usize),
) -> Term {
    let swapped = match operator {
        BinOp::And(_) => "||",
        BinOp::Or(_) => "&&",
        BinOp::BitOr(_) => "&",
        BinOp::BitAnd(_) | BinOp::BitXor(_) => "|",
        _ => return Term::FALSE,
    };
    let is_literal = matches!(walk.eval.scope().variable(next).and_then(Binding::origin), Some(Origin::Literal(_)));
    let Some(site) = site(walk, &quote!(#operator #next)).filter(|_| !is_literal) else { return Term::FALSE };
    let change =
        format!("the `{}` before `{}` is `{swapped}`", operator.to_token_stream(), render(next.to_token_stream()));
    add_described(walk, &site, Mutant { change, swap: Some((circuit, step)), ..describe(&site, "swapped", "") }).1
}
