//! The ends of ranges, in patterns and in `contains`. The model gets each, and the probe shows it the tested value.

use logicov_core::logic::{RangeEnd, RangeSite, Relation, Role};
use quote::ToTokens;
use syn::{Expr, ExprMethodCall, ExprRange, Pat, RangeLimits};

use super::walk::{Walk, calls, knowledge};
use crate::instrument::order::{self, PatternEnd};
use crate::instrument::{CircuitProbe, tree};
use crate::solve::{ConditionFacts, Term};
use crate::symbolic::{Binding, Value, arithmetic, constants, patterns};
use crate::tokens::patterns::{ranges, without_bindings};
use crate::tokens::{bare, forms, render};

/// Whether a criterion asks for the boundaries of the code being walked.
pub(super) fn are_wanted(walk: &Walk) -> bool {
    walk.function.bounds && walk.around().role == Role::Body
}

/// How a value in a range compares with its start, and with its end.
fn relations(is_inclusive: bool) -> [Relation; 2] {
    [Relation::AtLeast, if is_inclusive { Relation::AtMost } else { Relation::Less }]
}

/// Adds `end`, which is `bound` and is compared with `value` where `present` holds.
fn add(walk: &mut Walk, end: RangeEnd, value: &Value, bound: &Value, present: Term) -> usize {
    let operands = arithmetic::stand_ins(&mut walk.eval, value, bound);
    let value = arithmetic::compare(&mut walk.eval, end.relation, value, bound);
    let sides = arithmetic::sides(walk.eval.terms(), operands);
    walk.model.add_end(RangeEnd { sides, ..end }, ConditionFacts { value, present, operands })
}

/// Adds the ends of the ranges in `pattern`, which `site` matches `whole` against where `present` holds.
pub(super) fn in_pattern(
    walk: &mut Walk,
    site: RangeSite,
    pattern: &Pat,
    whole: &Value,
    present: Term,
) -> Vec<PatternEnd> {
    if !are_wanted(walk) {
        return Vec::new();
    }
    let (variable, mut ends) = (tree::local("__tested"), Vec::new());
    let unbound = without_bindings(pattern, walk.eval.lone_names());
    for (number, (range, rest)) in ranges(&unbound, &variable).into_iter().enumerate() {
        let (matches, value) = walk.scoped(|walk| {
            let matches = patterns::matches(&mut walk.eval, &rest, whole, false);
            (matches, walk.eval.scope().variable(&syn::parse_quote!(#variable)).map(Binding::value).cloned())
        });
        let (value, present) = (value.unwrap_or_else(|| walk.eval.fresh()), walk.eval.terms().and(present, matches));
        let (text, is_inclusive) = (render(range.to_token_stream()), matches!(range.limits, RangeLimits::Closed(_)));
        for (bound, relation) in [range.start, range.end].into_iter().zip(relations(is_inclusive)) {
            let Some(bound) = bound else { continue };
            let end = RangeEnd { site, text: text.clone(), number, relation, sides: [true; 3], constant: true };
            let limit = constants::evaluate(&mut walk.eval, &bound);
            let index = add(walk, end, &value, &limit, present);
            ends.push(PatternEnd { index, site, pattern: rest.clone(), variable: variable.clone(), bound: *bound });
        }
    }
    ends
}

/// Whether `expr` is a call of `contains` that may be a range's.
pub(super) fn is_contains(walk: &Walk, expr: &Expr) -> bool {
    let Expr::MethodCall(call) = expr else { return false };
    are_wanted(walk) && call.method == "contains" && call.args.len() == 1 && call.attrs.is_empty()
}

/// Lowers such a call, which is the step `site`.
pub(super) fn contains(walk: &mut Walk, probe: &CircuitProbe, site: RangeSite, expr: &mut Expr) -> Value {
    let announcement = knowledge::announcement(walk, expr);
    let Expr::MethodCall(call) = expr else { return walk.expr(expr) };
    let (range, taps) = (bare(&call.receiver).clone(), [walk.tap(&call.receiver), walk.tap(&call.args[0])]);
    let (may_be_range, may_look) = (may_be_range(walk, call), may_look(walk, &call.receiver, &call.args[0]));
    let operands = calls::operands(walk, call);
    let (bounds, is_inclusive) = match &operands.receiver {
        Value::Range(bounds, is_inclusive) => ((**bounds).clone(), *is_inclusive),
        Value::Untyped(_) | Value::Foreign { .. } if may_be_range => ([(); 2].map(|()| Some(walk.eval.fresh())), true),
        _ => ([None, None], true),
    };
    let (text, mut ends) = (render(range.to_token_stream()), [None; 2]);
    for (which, (bound, relation)) in bounds.iter().zip(relations(is_inclusive)).enumerate() {
        let constant = match &range {
            Expr::Range(ExprRange { start, end, .. }) => [start, end][which].as_deref().is_some_and(forms::is_constant),
            other => forms::is_constant(other),
        };
        let end = RangeEnd { site, text: text.clone(), number: 0, relation, sides: [true; 3], constant };
        ends[which] = bound.as_ref().map(|bound| add(walk, end, &operands.arguments[0], bound, Term::TRUE));
    }
    let value = calls::method_of(walk, call, operands);
    if may_look && ends != [None; 2] {
        let ExprMethodCall { receiver, args, .. } = call;
        order::pair([receiver, &mut args[0]], &taps, |pair| probe.range(ends, &pair)).put_around(expr);
    }
    announcement.map(|own| own.ahead()).unwrap_or_default().put_before(expr);
    value
}

/// Whether the receiver of `call`, whose type is not visible, may be a range. If it is none, the tests will see that.
fn may_be_range(walk: &Walk, call: &ExprMethodCall) -> bool {
    let name = match bare(&call.receiver) {
        Expr::Path(path) => path.path.segments.last().map(|last| last.ident.to_string()),
        Expr::Field(field) => Some(field.member.to_token_stream().to_string()),
        Expr::Lit(_) => return false,
        Expr::Index(element) if matches!(bare(&element.index), Expr::Range(_)) => return false,
        _ => None,
    };
    // A range takes a reference.
    let item = &call.args[0];
    let may_be_reference = matches!(bare(item), Expr::Reference(_))
        || !forms::is_constant(item) && !forms::is_variant(item) && !matches!(bare(item), Expr::Closure(_));
    may_be_reference
        && !name.is_some_and(|name| walk.function.origin.is_some_and(|origin| origin.names_collection(&name)))
}

/// Whether the probe can hold references to both operands of a test at once.
pub(super) fn may_look(walk: &Walk, left: &Expr, right: &Expr) -> bool {
    // In `unsafe` code, an item may be a `static mut`.
    let is_item = |operand: &Expr| {
        let mut operand = operand.clone();
        let root = forms::root(&mut operand);
        matches!(root, Expr::Path(_)) && walk.eval.scope().variable(root).is_none()
    };
    let may_mutate = !forms::is_pure(right) && walk.eval.scope().bindings().any(Binding::is_mutable);
    !(walk.eval.premises().is_unsafe && (is_item(left) || is_item(right)))
        && (!may_mutate || walk.tap(left).keeps_place())
}
