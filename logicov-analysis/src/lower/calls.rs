//! Calls. The standard methods of visible types have their meaning; every other call is unknown.

use std::rc::Rc;

use logicov_core::logic::{Force, Op, Relation, Sort};
use quote::{ToTokens, quote};
use syn::{Expr, ExprCall, ExprMethodCall};

use super::types::sort_named;
use super::value::Value;
use super::{Lowerer, bare, tap, text};
use crate::solve::Term;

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
pub(super) fn is_standard_test(method: &str) -> bool {
    TESTS.contains(&method) || method.starts_with("is_ascii")
}

fn is_query(method: &str) -> bool {
    ["wrapping_", "checked_", "saturating_"].iter().any(|prefix| method.starts_with(prefix))
        || QUERIES.split(' ').any(|query| query == method)
}

/// Whether a call of the path with these names only builds a value: a variant, or a conversion of
/// the standard library.
fn is_constructor(names: &[&str]) -> bool {
    match names {
        [.., name] if name.starts_with(char::is_uppercase) => true,
        [.., ty, name] => {
            name.starts_with("from") && (sort_named(ty).is_some() || ["f32", "f64", "Duration"].contains(ty))
        }
        _ => false,
    }
}

/// Keeps the probe from asking a standard function for more memory than there is, which would abort.
fn bound_allocation(name: &str, size: Option<&mut Expr>) {
    if let (Some(size), "with_capacity" | "repeat" | "reserve" | "reserve_exact" | "resize" | "resize_with") =
        (size, name)
    {
        *size = Expr::Verbatim(quote!(__logicov::affordable(#size)));
    }
}

impl Lowerer<'_> {
    pub(super) fn call(&mut self, call: &mut ExprCall) -> Value {
        let mark = self.scope.reads.len();
        let names: Vec<String> = match bare(&call.func) {
            Expr::Path(path) if self.scope.variable(&call.func).is_none() => text::names(&path.path),
            _ => {
                // A closure may change what it has captured.
                self.expr(&mut call.func);
                self.forget_all_mutable();
                Vec::new()
            }
        };
        let arguments = call.args.iter_mut().map(|argument| self.expr(argument)).collect::<Vec<_>>();
        match (&names.iter().map(String::as_str).collect::<Vec<_>>()[..], &arguments[..]) {
            (["Some"], [value]) => Value::Optional(Term::TRUE, Rc::new(value.clone())),
            ([ty, "from"], [Value::Scalar(term)]) if let Some(sort) = sort_named(ty) => {
                Value::Scalar(self.values.terms.cast(*term, sort))
            }
            ([.., "unreachable_unchecked"] | [.., "process", "abort" | "exit"], _) => {
                // These would end the whole test run.
                if !self.function.watches {
                    *call = syn::parse_quote!(__logicov::abandon(|| #call));
                }
                self.fail_if(Term::TRUE);
                Value::Never
            }
            (names, _) if is_constructor(names) => self.unknown_call(None, mark, Force::Freely),
            (names, _) => {
                let computed = call.args.iter_mut().zip(&arguments).filter(|(argument, value)| {
                    self.mutates
                        && self.values.is_integer(value)
                        && !matches!(argument, Expr::Path(_) | Expr::Reference(_))
                });
                for (argument, _) in computed {
                    *argument = Expr::Verbatim(quote!(__logicov::moderate(#argument)));
                }
                bound_allocation(names.last().copied().unwrap_or_default(), call.args.first_mut());
                let recursive = names.last().is_some_and(|name| self.function.signature.ident == name);
                if self.presumes && !names.is_empty() && !self.forget_lent(mark) {
                    if let Some(value) = self.known_call(&call.func, &arguments) {
                        return value;
                    } else if !recursive {
                        return self.presumed_call(format!("{}{arguments:?}", call.func.to_token_stream()));
                    }
                }
                self.unknown_call(names.last().copied(), mark, if recursive { Force::Never } else { Force::Carefully })
            }
        }
    }

    pub(super) fn method_call(&mut self, call: &mut ExprMethodCall) -> Value {
        let (mark, method) = (self.scope.reads.len(), call.method.to_string());
        let outer = std::mem::take(&mut self.scope.lends_mutably);
        let receiver = self.expr(&mut call.receiver);
        self.scope.lends_mutably |=
            method.ends_with("_mut") || self.scope.read_since(mark).any(|binding| binding.borrows);
        let arguments = call.args.iter_mut().map(|argument| self.expr(argument)).collect::<Vec<_>>();
        self.scope.lends_mutably |= outer;
        if let Some(value) = self.standard_method(&receiver, &method, &arguments) {
            if method == "abs" && !self.is_generic() {
                let receiver = &call.receiver;
                *call.receiver = Expr::Verbatim(quote!(__logicov::negatable(#receiver.clone()).0));
            }
            return value;
        }
        bound_allocation(&method, call.args.first_mut());
        let harmless = is_standard_test(&method) || is_query(&method);
        let is_standard = !matches!(receiver, Value::Untyped(_) | Value::Foreign { float: false, .. });
        let key = || format!("{receiver:?}.{method}{arguments:?}");
        // What an integer has of these and is not modelled above may panic, or be a trait of the user's.
        if harmless && is_standard && (is_standard_test(&method) || !matches!(receiver, Value::Scalar(_))) {
            let sort = is_standard_test(&method).then_some(Sort::BOOL);
            return self.derived(key(), sort);
        }
        if self
            .scope
            .variable(tap::root(&mut call.receiver))
            .is_some_and(|index| self.scope.bindings[index].is_mutable())
        {
            self.forget_root(&mut call.receiver);
        }
        // Recursion into a field ends with the data, whatever is forced.
        let recursive = call.method == self.function.signature.ident && !matches!(bare(&call.receiver), Expr::Field(_));
        let force = match (recursive, harmless) {
            (true, _) => Force::Never,
            (_, true) => Force::Freely,
            _ => Force::Carefully,
        };
        if self.presumes && !recursive && !self.forget_lent(mark) {
            let known = self.known_method(&receiver, &method, &arguments);
            return known.unwrap_or_else(|| self.presumed_method(key(), &method, call.turbofish.as_ref()));
        }
        self.unknown_call(Some(&method), mark, force)
    }

    pub(super) fn note_callee(&mut self, name: Option<&str>) {
        let callees = &mut self.model.callees;
        callees.extend(name.filter(|name| !callees.iter().any(|known| known == name)).map(str::to_owned));
    }

    fn unknown_call(&mut self, name: Option<&str>, mark: usize, force: Force) -> Value {
        self.note_callee(name.filter(|_| force != Force::Freely));
        self.has_effect(force);
        self.values.epoch += usize::from(force != Force::Freely);
        self.forget_lent(mark);
        self.may_fail();
        self.values.fresh()
    }

    fn standard_method(&mut self, receiver: &Value, method: &str, arguments: &[Value]) -> Option<Value> {
        let terms = &mut self.values.terms;
        Some(match (receiver, method, arguments) {
            (Value::Scalar(term), ..) => return self.integer_method(*term, method, arguments),
            (Value::List { length, .. }, "len", []) => Value::Scalar(*length),
            (Value::List { length, .. }, "is_empty", []) => Value::Scalar(terms.within(*length, 0, 0)),
            (Value::List { .. }, "as_str" | "as_slice", []) => receiver.clone(),
            (&Value::List { id, length, .. }, "as_bytes", []) => Value::List { id, length, element: sort_named("u8") },
            (Value::Tuple(parts), "len", []) => Value::Scalar(terms.number(Sort::USIZE, parts.len() as u128)),
            (Value::Optional(is_some, _), "is_some", []) => Value::Scalar(*is_some),
            (Value::Optional(is_some, _), "is_none", []) => Value::Scalar(terms.not(*is_some)),
            (Value::Optional(is_some, inner), "unwrap_or", [other]) => self.values.choose(*is_some, inner, other),
            (Value::Optional(is_some, inner), "unwrap" | "expect", _) => {
                let is_none = terms.not(*is_some);
                self.fail_if(is_none);
                (**inner).clone()
            }
            (Value::Range(bounds, inclusive), "contains", [value]) => {
                Value::Scalar(self.in_range(value, bounds, *inclusive))
            }
            _ => return None,
        })
    }

    fn integer_method(&mut self, x: Term, method: &str, arguments: &[Value]) -> Option<Value> {
        let sort = self.values.terms.sort(x);
        let (zero, magnitude) = (self.values.terms.number(sort, 0), Sort::unsigned(sort.bits));
        let negative = self.values.terms.compare(Relation::Less, x, zero);
        // An unsigned type has these only from a trait of the user's.
        if !sort.signed && ["abs", "wrapping_abs", "unsigned_abs", "is_negative", "is_positive"].contains(&method) {
            return None;
        }
        let Some(argument) = arguments.first() else {
            let negated = self.values.terms.binary(Op::Sub, zero, x);
            let absolute = self.values.terms.choose(negative, negated, x);
            if method == "abs" {
                let overflows = self.panics(Op::Sub, zero, x);
                self.fail_if(overflows);
            }
            let terms = &mut self.values.terms;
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
        let y = self.values.coerce(argument, sort);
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
            let (wrapped, panics) = (self.values.terms.binary(op, x, y), self.panics(op, x, y));
            let terms = &mut self.values.terms;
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
        let terms = &mut self.values.terms;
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
}
