//! The standard methods of visible types.

use std::rc::Rc;

use logicov_core::logic::{Op, Relation, Sort};

use super::arithmetic::{in_range, panics};
use super::{Evaluator, Key, Value};
use crate::solve::Term;
use crate::tokens::types::sort_named;

/// Standard methods that return `bool`, are cheap and have no effects.
const TESTS: [&str; 18] = [
    "is_empty",
    "is_some",
    "is_none",
    "starts_with",
    "ends_with",
    "contains",
    "eq_ignore_ascii_case",
    "is_nan",
    "is_finite",
    "is_infinite",
    "is_normal",
    "is_positive",
    "is_negative",
    "is_power_of_two",
    "is_alphabetic",
    "is_alphanumeric",
    "is_numeric",
    "is_whitespace",
];

/// Other standard methods that are cheap and have no effects.
const QUERIES: &str = "len as_bytes as_str as_slice as_secs as_millis first last get abs abs_diff unsigned_abs min max signum \
    trim count_ones leading_zeros trailing_zeros rem_euclid is_multiple_of is_ok is_err unwrap_or copied to_ascii_lowercase \
    to_ascii_uppercase";

/// The code points of each `is_ascii_*` class.
const ASCII_CLASSES: [(&str, &[(u8, u8)]); 8] = [
    ("is_ascii", &[(0, 127)]),
    ("is_ascii_digit", &[(b'0', b'9')]),
    ("is_ascii_lowercase", &[(b'a', b'z')]),
    ("is_ascii_uppercase", &[(b'A', b'Z')]),
    ("is_ascii_alphabetic", &[(b'a', b'z'), (b'A', b'Z')]),
    ("is_ascii_alphanumeric", &[(b'a', b'z'), (b'A', b'Z'), (b'0', b'9')]),
    ("is_ascii_hexdigit", &[(b'a', b'f'), (b'A', b'F'), (b'0', b'9')]),
    ("is_ascii_graphic", &[(b'!', b'~')]),
];

/// Whether a standard type's method of this name returns `bool`.
pub(crate) fn is_standard_test(method: &str) -> bool {
    TESTS.contains(&method) || method.starts_with("is_ascii")
}

/// Whether a standard type's method of this name is cheap and has no effects.
pub(crate) fn is_harmless(method: &str) -> bool {
    is_standard_test(method)
        || ["wrapping_", "checked_", "saturating_"].iter().any(|prefix| method.starts_with(prefix))
        || QUERIES.split(' ').any(|query| query == method)
}

/// The result of a method that is not modelled, if it is known to be harmless and to give equal results for equal values.
pub(crate) fn harmless_method(
    eval: &mut Evaluator,
    receiver: &Value,
    method: &str,
    arguments: &[Value],
) -> Option<Value> {
    // What an integer has of these and is not modelled may panic, or be a trait of the user's.
    let applies = is_standard_test(method) || is_harmless(method) && !matches!(receiver, Value::Scalar(_));
    (applies && receiver.is_standard()).then(|| {
        let key = Key::Call(method.to_owned(), [std::slice::from_ref(receiver), arguments].concat());
        eval.values.keyed(key, is_standard_test(method).then_some(Sort::BOOL))
    })
}

/// The result of a method whose meaning is modelled.
pub(crate) fn modelled_method(
    eval: &mut Evaluator,
    receiver: &Value,
    method: &str,
    arguments: &[Value],
) -> Option<Value> {
    let terms = &mut eval.values.terms;
    Some(match (receiver, method, arguments) {
        (Value::Scalar(term), ..) => return integer_method(eval, *term, method, arguments),
        (Value::List { length, .. }, "len", []) => Value::Scalar(*length),
        (Value::List { length, .. }, "is_empty", []) => Value::Scalar(terms.within(*length, 0, 0)),
        (Value::List { .. }, "as_str" | "as_slice", []) => receiver.clone(),
        (&Value::List { id, length, .. }, "as_bytes", []) => Value::List { id, length, element: sort_named("u8") },
        (Value::Tuple(parts), "len", []) => Value::Scalar(terms.number(Sort::USIZE, parts.len() as u128)),
        (Value::Optional(is_some, _), "is_some", []) => Value::Scalar(*is_some),
        (Value::Optional(is_some, _), "is_none", []) => Value::Scalar(terms.not(*is_some)),
        (Value::Optional(is_some, inner), "unwrap_or", [other]) => eval.values.choose(*is_some, inner, other),
        (Value::Optional(is_some, inner), "unwrap" | "expect", _) => {
            let is_none = terms.not(*is_some);
            eval.fail_if(is_none);
            (**inner).clone()
        }
        (Value::Range(bounds, inclusive), "contains", [value]) => {
            Value::Scalar(in_range(eval, value, bounds, *inclusive))
        }
        _ => return None,
    })
}

fn integer_method(eval: &mut Evaluator, x: Term, method: &str, arguments: &[Value]) -> Option<Value> {
    let sort = eval.terms().sort(x);
    let (zero, magnitude) = (eval.terms().number(sort, 0), Sort::unsigned(sort.bits));
    let negative = eval.terms().compare(Relation::Less, x, zero);
    // An unsigned type has these only from a trait of the user's.
    if !sort.signed && ["abs", "wrapping_abs", "unsigned_abs", "is_negative", "is_positive"].contains(&method) {
        return None;
    }
    let Some(argument) = arguments.first() else {
        let negated = eval.terms().binary(Op::Sub, zero, x);
        let absolute = eval.terms().choose(negative, negated, x);
        if method == "abs" {
            let overflows = panics(eval.terms(), Op::Sub, zero, x);
            eval.overflow_if(overflows, Term::TRUE);
        }
        let terms = eval.terms();
        return Some(Value::Scalar(match method {
            "clone" => x,
            "wrapping_neg" => negated,
            "abs" | "wrapping_abs" => absolute,
            "unsigned_abs" => terms.cast(absolute, magnitude),
            "is_negative" => negative,
            "is_positive" => terms.compare(Relation::Greater, x, zero),
            _ => {
                let (_, ranges) = ASCII_CLASSES.iter().find(|(name, _)| *name == method)?;
                ranges.iter().fold(Term::FALSE, |any, &(low, high)| {
                    let inside = terms.within(x, low.into(), high.into());
                    terms.or(any, inside)
                })
            }
        }));
    };
    let y = eval.values.coerce(argument, sort);
    let operation = method.split_once('_').and_then(|(mode, name)| {
        let ops = [
            ("add", Op::Add),
            ("sub", Op::Sub),
            ("mul", Op::Mul),
            ("div", Op::Div),
            ("rem", Op::Rem),
            ("shl", Op::Shl),
            ("shr", Op::Shr),
        ];
        Some((mode, ops.iter().find(|(known, _)| *known == name)?.1))
    });
    if let Some((mode, op)) = operation {
        let (wrapped, panics) = (eval.terms().binary(op, x, y), panics(eval.terms(), op, x, y));
        let terms = eval.terms();
        return match (mode, op) {
            ("wrapping", Op::Add | Op::Sub | Op::Mul | Op::Shl | Op::Shr) => Some(Value::Scalar(wrapped)),
            ("checked", Op::Add | Op::Sub | Op::Mul | Op::Div | Op::Rem) => {
                Some(Value::Optional(terms.not(panics), Rc::new(Value::Scalar(wrapped))))
            }
            ("saturating", Op::Add | Op::Sub) => {
                let downwards =
                    if sort.signed { negative } else { [Term::FALSE, Term::TRUE][usize::from(op == Op::Sub)] };
                let [least, most] = [sort.min(), sort.max()].map(|bound| terms.number(sort, bound));
                let bound = terms.choose(downwards, least, most);
                Some(Value::Scalar(terms.choose(panics, bound, wrapped)))
            }
            _ => None,
        };
    }
    let terms = eval.terms();
    let below = terms.compare(Relation::Less, x, y);
    let (least, most) = (terms.choose(below, x, y), terms.choose(below, y, x));
    Some(Value::Scalar(match method {
        "min" => least,
        "max" => most,
        "abs_diff" => {
            let difference = terms.binary(Op::Sub, most, least);
            terms.cast(difference, magnitude)
        }
        "is_multiple_of" if !sort.signed => {
            let (by_zero, remainder) = (terms.binary(Op::Equal, y, zero), terms.binary(Op::Rem, x, y));
            let rest = terms.choose(by_zero, x, remainder);
            terms.binary(Op::Equal, rest, zero)
        }
        _ => return None,
    }))
}
