//! The values of named constants, worked out from their text; and the variants that paths name.

use std::rc::Rc;

use logicov_core::logic::Sort;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprPath, ItemConst, Lit, Type, UnOp};

use super::guess::{Claim, Subject};
use super::standing::Found;
use super::{Evaluator, Key, Value, arithmetic, constants, methods, records, settings};
use crate::source::{ItemId, ItemKind, Named, Names, Space, Ty};
use crate::tokens::types::sort_named;
use crate::tokens::{bare, forms, macros, names, render};

/// The longest chain of constants that is followed.
const MAX_CHAIN: usize = 32;

/// The value of a constant.
#[derive(Clone)]
pub(super) enum Constant {
    Number(Sort, u128),
    /// A `bool`, as the `cfg` predicate of the builds in which it is true.
    Predicate(TokenStream),
}

/// Where the text of a constant stands: in an item of the crate, or else in the function.
#[derive(Clone, Copy)]
struct Within {
    item: Option<ItemId>,
    /// How many constants lead to it.
    chain: usize,
}

const HERE: Within = Within { item: None, chain: 0 };

/// The value of `path`, which is no variable, if the crate's text says what it names.
pub(super) fn value(eval: &mut Evaluator, path: &ExprPath) -> Option<Value> {
    let found = eval.find(path);
    if let Found::Beside(Named::Variant(id, index), spelt) = &found {
        return records::variant(eval, *id, *index, spelt);
    }
    let text = render(path.to_token_stream());
    match constant(eval, &found, HERE) {
        Some(Constant::Number(sort, bits)) => Some(Value::Scalar(eval.values.named(&text, sort, bits))),
        Some(Constant::Predicate(predicate)) => {
            Some(Value::Scalar(eval.settings.of_constant(&mut eval.values.terms, &text, predicate)))
        }
        None => {
            let Found::Beside(_, spelt) = found else { return None };
            let last = names(&path.path).pop()?;
            let id = eval.values.lasting(eval.scope.qualified(Key::Written(text)));
            // The compiler can be asked for its type, unless a build lacks it or an import of the function gives it.
            let is_nameable = forms::is_constant_name(&last) && !eval.has_cfg() && eval.locals.is_empty();
            is_nameable.then(|| {
                eval.values.known.subjects.insert(id, Rc::new(Subject::Path(spelt)));
                Value::Untyped(id)
            })
        }
    }
}

/// The value of what has been `found`, if that is a constant. The function's own use of one is a guess.
fn constant(eval: &mut Evaluator, found: &Found, within: Within) -> Option<Constant> {
    let names = eval.names();
    let within = Some(Within { chain: within.chain + 1, ..within }).filter(|own| own.chain < MAX_CHAIN)?;
    let (named, spelt) = match found {
        Found::Local(local) => return typed(eval, &local.0, &local.1, within),
        Found::Beside(named, spelt) => (named, spelt),
        Found::Unknown => return None,
    };
    let value = match named {
        Named::Item(ItemKind::Constant, id) if !(eval.has_cfg() && names?.is_conditional(*id)) => {
            item(eval, *id, within)?
        }
        Named::Several(all) => by_build(eval, names?, all, within)?,
        _ => return None,
    };
    if within.item.is_none() {
        let (subject, guesses) = (Rc::new(Subject::Path(spelt.clone())), &mut eval.values.known.guesses);
        let (sort, claim) = match &value {
            Constant::Number(sort, bits) => (*sort, Claim::Equals(sort.extend(*bits))),
            Constant::Predicate(predicate) => (Sort::BOOL, Claim::Follows(predicate.to_string())),
        };
        guesses.add(&subject, Claim::Scalar(sort));
        guesses.add(&subject, claim);
    }
    Some(value)
}

/// The value of a `bool` constant that is declared once for each of several builds.
fn by_build(eval: &mut Evaluator, names: &Names, all: &[Named], within: Within) -> Option<Constant> {
    let mut cases = Vec::new();
    for named in all {
        let Named::Item(ItemKind::Constant, id) = named else { return None };
        let builds = settings::predicate(&names.parse::<ItemConst>(*id)?.attrs)?;
        let Constant::Predicate(value) = item(eval, *id, within)? else { return None };
        cases.push(quote!(all(#builds, #value)));
    }
    Some(Constant::Predicate(quote!(any(#(#cases),*))))
}

fn item(eval: &mut Evaluator, id: ItemId, within: Within) -> Option<Constant> {
    if let Some(known) = eval.values.known.constants.get(&id) {
        return known.clone();
    }
    // One that needs its own value has none.
    eval.values.known.constants.insert(id, None);
    let ItemConst { ty, expr, .. } = eval.names()?.parse(id)?;
    let value = typed(eval, &ty, &expr, Within { item: Some(id), ..within });
    eval.values.known.constants.insert(id, value.clone());
    value
}

/// The value of a constant of type `ty` that is given as `expr`.
fn typed(eval: &mut Evaluator, ty: &Type, expr: &Expr, within: Within) -> Option<Constant> {
    let sort = sort_within(eval, ty, within).filter(|_| !matches!(ty, Type::Reference(_)))?;
    if sort == Sort::BOOL {
        return predicate(eval, expr, within).map(Constant::Predicate);
    }
    let value = number(eval, expr, within)?;
    let term = eval.values.coerce(&value, sort);
    eval.terms().as_number(term).map(|bits| Constant::Number(sort, bits))
}

fn sort_within(eval: &Evaluator, ty: &Type, within: Within) -> Option<Sort> {
    let read = match within.item.zip(eval.names()) {
        Some((id, names)) => Ty::of(ty, &Vec::new(), &|| Some((names, names.module_of(id)))),
        None => eval.ty(ty),
    };
    if let Ty::Scalar(name) = read { sort_named(&name) } else { None }
}

/// The value of the constant that `path` names.
fn used(eval: &mut Evaluator, path: &ExprPath, within: Within) -> Option<Constant> {
    let Some(id) = within.item else {
        let found = eval.find(path);
        return constant(eval, &found, within);
    };
    let (site, written) = (eval.names().filter(|_| path.qself.is_none())?, names(&path.path));
    let named = match &written[..] {
        [owner, name] if owner == "Self" => {
            let block = site.implementation(site.block_of(id)?.1)?;
            site.member(site.type_item(site.module_of(id), &block.self_ty)?, name)
        }
        _ => site.find(site.module_of(id), &written, Space::Values),
    };
    constant(eval, &Found::Beside(named, TokenStream::new()), within)
}

/// The value of an integer expression that is made of literals and constants alone.
fn number(eval: &mut Evaluator, expr: &Expr, within: Within) -> Option<Value> {
    Some(match bare(expr) {
        Expr::Lit(own) if !matches!(own.lit, Lit::Bool(_)) => {
            Some(constants::evaluate(eval, expr)).filter(|own| eval.is_integer(own))?
        }
        Expr::Path(path) => match constants::of_primitive(&path.path)
            .map(|(sort, bits)| Constant::Number(sort, bits))
            .or_else(|| used(eval, path, within))?
        {
            Constant::Number(sort, bits) => Value::Scalar(eval.terms().number(sort, bits)),
            Constant::Predicate(_) => return None,
        },
        Expr::Block(own) if own.label.is_none() => match &own.block.stmts[..] {
            [syn::Stmt::Expr(only, None)] => number(eval, only, within)?,
            _ => return None,
        },
        Expr::Unary(own) => match (own.op, number(eval, &own.expr, within)?) {
            (UnOp::Neg(_), size) => constants::negated(eval, size),
            (op, operand) => arithmetic::unary(eval, op, operand, true),
        },
        Expr::Binary(own) => {
            let (op, _) = forms::arithmetic(own.op)?;
            let (a, b) = (number(eval, &own.left, within)?, number(eval, &own.right, within)?);
            arithmetic::calculate(eval, op, &a, &b, true)
        }
        Expr::Cast(own) => {
            let (value, sort) = (number(eval, &own.expr, within)?, sort_within(eval, &own.ty, within)?);
            // A sum of literals is an `i32`, and a lone one takes the type that it is cast to.
            let own = eval.sort(&value).unwrap_or(if matches!(bare(&own.expr), Expr::Lit(_)) {
                sort
            } else {
                sort_named("i32")?
            });
            let term = eval.values.coerce(&value, own);
            Value::Scalar(eval.terms().cast(term, sort))
        }
        Expr::MethodCall(call) => {
            let receiver = number(eval, &call.receiver, within)?;
            let arguments = call.args.iter().map(|own| number(eval, own, within)).collect::<Option<Vec<_>>>()?;
            power(eval, &receiver, call, &arguments)
                .or_else(|| methods::modelled_method(eval, &receiver, &call.method.to_string(), &arguments))?
        }
        _ => return None,
    })
}

/// The value of `call`, if it raises a known integer to a known power.
fn power(eval: &mut Evaluator, base: &Value, call: &syn::ExprMethodCall, arguments: &[Value]) -> Option<Value> {
    let (&Value::Scalar(base), [exponent]) = (base, arguments) else { return None };
    let (exponent, terms) = (eval.values.coerce(exponent, sort_named("u32")?), eval.terms());
    let bits = terms.as_number(base).filter(|_| call.method == "pow")?.wrapping_pow(terms.as_number(exponent)? as u32);
    Some(Value::Scalar(terms.number(terms.sort(base), bits)))
}

/// The `cfg` predicate of the builds in which the constant expression `expr` is true.
fn predicate(eval: &mut Evaluator, expr: &Expr, within: Within) -> Option<TokenStream> {
    let always = |holds: bool| if holds { quote!(all()) } else { quote!(any()) };
    Some(match bare(expr) {
        Expr::Lit(syn::ExprLit { lit: Lit::Bool(own), .. }) => always(own.value),
        Expr::Macro(call) if macros::name(&call.mac) == "cfg" => call.mac.tokens.clone(),
        Expr::Path(path) => match used(eval, path, within)? {
            Constant::Predicate(predicate) => predicate,
            Constant::Number(..) => return None,
        },
        Expr::Unary(own) => predicate(eval, &own.expr, within).map(|inner| quote!(not(#inner)))?,
        Expr::Binary(own) if matches!(own.op, BinOp::And(_) | BinOp::Or(_)) => {
            let (a, b) = (predicate(eval, &own.left, within)?, predicate(eval, &own.right, within)?);
            if matches!(own.op, BinOp::And(_)) { quote!(all(#a, #b)) } else { quote!(any(#a, #b)) }
        }
        Expr::Binary(own) => {
            let (a, b) = (number(eval, &own.left, within)?, number(eval, &own.right, within)?);
            let holds = arithmetic::compare(eval, forms::relation(own.op)?, &a, &b);
            always(eval.terms().as_number(holds)? == 1)
        }
        _ => return None,
    })
}
