//! How many items a `for` loop visibly has.

use logicov_core::logic::{Op, Relation, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Expr;

use super::{Evaluator, Value, constants};
use crate::solve::Term;
use crate::tokens::bare;

/// Holds every integer of up to 64 bits, and their differences.
const WIDE: Sort = Sort { bits: 128, signed: true };

/// The greatest bound of a loop that is worth running up to.
const MAX_BOUND: i128 = 1 << 16;

/// A number of sort [`WIDE`], with the least and the greatest value that it can have.
#[derive(Clone, Copy)]
pub(crate) struct Amount(Term, i128, i128);

impl Amount {
    pub fn term(self) -> Term {
        self.0
    }

    /// The least and the greatest value, if a loop is worth running up to that.
    pub fn bounds(self) -> Option<(usize, usize)> {
        (self.2 <= MAX_BOUND).then_some((self.1 as usize, self.2 as usize))
    }
}

/// The first number that a limit such as `n.min(8)` or `take(8)` cuts down.
pub(crate) struct Excess {
    /// The expression that is limited.
    pub code: TokenStream,
    pub number: usize,
    /// The expression is that number.
    pub holds: Term,
}

fn exactly(eval: &mut Evaluator, value: i128) -> Amount {
    Amount(eval.terms().number(WIDE, value as u128), value, value)
}

/// `a - b`, or zero if that is negative.
fn difference(eval: &mut Evaluator, a: Amount, b: Amount) -> Amount {
    let terms = eval.terms();
    let (zero, is_below, difference) =
        (terms.number(WIDE, 0), terms.compare(Relation::Less, a.0, b.0), terms.binary(Op::Sub, a.0, b.0));
    Amount(terms.choose(is_below, zero, difference), (a.1 - b.2).max(0), (a.2 - b.1).max(0))
}

/// `asked`, which the expression `code` computes, kept at most at `limit`; or at least, with `raises`.
fn limited(
    eval: &mut Evaluator,
    (asked, code): (Amount, TokenStream),
    limit: Amount,
    raises: bool,
    excesses: &mut Vec<Excess>,
) -> Amount {
    let (terms, beyond) = (eval.terms(), if raises { limit.1 - 1 } else { limit.1 + 1 });
    if limit.1 == limit.2 && (asked.1.max(0)..=asked.2.min(MAX_BOUND)).contains(&beyond) {
        let holds = terms.within(asked.0, beyond as u128, beyond as u128);
        excesses.push(Excess { code, number: beyond as usize, holds });
    }
    let is_below = terms.compare(Relation::Less, asked.0, limit.0);
    match raises {
        true => Amount(terms.choose(is_below, limit.0, asked.0), asked.1.max(limit.1), asked.2.max(limit.2)),
        false => Amount(terms.choose(is_below, asked.0, limit.0), asked.1.min(limit.1), asked.2.min(limit.2)),
    }
}

/// The integer that `expr` visibly is.
fn amount(eval: &mut Evaluator, expr: &Expr, excesses: &mut Vec<Excess>) -> Option<Amount> {
    let term = match bare(expr) {
        Expr::MethodCall(call) if call.method == "len" => return length(eval, &call.receiver, excesses),
        Expr::MethodCall(call) if call.method == "min" || call.method == "max" => {
            let (a, b) = (amount(eval, &call.receiver, excesses)?, amount(eval, call.args.first()?, excesses)?);
            return Some(limited(eval, (a, call.receiver.to_token_stream()), b, call.method == "max", excesses));
        }
        other => match constants::evaluate(eval, other) {
            Value::Scalar(term) if eval.terms().sort(term).bits <= 64 => term,
            value if matches!(other, Expr::Lit(_) | Expr::Unary(_)) && eval.values.is_integer(&value) => {
                let term = eval.values.coerce(&value, WIDE);
                let number = eval.terms().as_number(term)? as i128;
                let magnitude = if matches!(other, Expr::Unary(_)) { number.checked_neg()? } else { number };
                return u64::try_from(magnitude).is_ok().then(|| exactly(eval, number));
            }
            _ => return None,
        },
    };
    let (sort, known) = (eval.terms().sort(term), eval.terms().value_of(term));
    let [least, most] = [sort.min(), sort.max()].map(|end| sort.extend(known.unwrap_or(end)) as i128);
    let (least, most) = eval.ranges.iter().find(|(own, _)| *own == term).map_or((least, most), |(_, range)| *range);
    Some(Amount(eval.terms().cast(term, WIDE), least, most))
}

/// Notes the least and the greatest value of a parameter whose `inputs` are a range.
pub(crate) fn note_range(eval: &mut Evaluator, value: &Value, source: &Expr) {
    if let (Value::Scalar(term), Expr::Range(syn::ExprRange { start: Some(start), limits, end: Some(end), .. })) =
        (value, bare(source))
        && let (Some(start), Some(end)) = (amount(eval, start, &mut Vec::new()), amount(eval, end, &mut Vec::new()))
    {
        eval.ranges.push((*term, (start.1, end.2 - i128::from(matches!(limits, syn::RangeLimits::HalfOpen(_))))));
    }
}

/// How many items `items` visibly has. Each limit on that number is added to `excesses`.
pub(crate) fn length(eval: &mut Evaluator, items: &Expr, excesses: &mut Vec<Excess>) -> Option<Amount> {
    match bare(items) {
        Expr::Reference(reference) => length(eval, &reference.expr, excesses),
        Expr::Array(array) => Some(exactly(eval, array.elems.len() as i128)),
        Expr::Range(range) => {
            let (start, end) =
                (amount(eval, range.start.as_ref()?, excesses)?, amount(eval, range.end.as_ref()?, excesses)?);
            let beyond = exactly(eval, matches!(range.limits, syn::RangeLimits::Closed(_)).into());
            let end = Amount(eval.terms().binary(Op::Add, end.0, beyond.0), end.1 + beyond.1, end.2 + beyond.1);
            Some(difference(eval, end, start))
        }
        Expr::MethodCall(call) => {
            let all = length(eval, &call.receiver, excesses)?;
            match (
                call.method.to_string().as_str(),
                call.args.first().and_then(|argument| amount(eval, argument, excesses)),
            ) {
                (
                    "iter" | "iter_mut" | "into_iter" | "bytes" | "as_bytes" | "rev" | "enumerate" | "copied"
                    | "cloned",
                    _,
                ) => Some(all),
                ("take", Some(most)) => {
                    let mut list = &*call.receiver;
                    while let Expr::MethodCall(adaptor) = bare(list)
                        && adaptor.args.is_empty()
                    {
                        list = &adaptor.receiver;
                    }
                    // Only a variable's length can be asked without using its items up.
                    eval.scope.variable(list)?;
                    Some(limited(eval, (all, quote!(#list.len())), most, false, excesses))
                }
                ("skip", Some(first)) => Some(difference(eval, all, first)),
                _ => None,
            }
        }
        other => match eval.scope.variable(other)?.value.clone() {
            Value::List { length, .. } => Some(Amount(eval.terms().cast(length, WIDE), 0, u64::MAX.into())),
            Value::Tuple(parts) => Some(exactly(eval, parts.len() as i128)),
            _ => None,
        },
    }
}
