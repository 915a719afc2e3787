//! What the comparison with the oracle takes for granted about values of unknown type.
//!
//! A field has no visible type, so nothing could be proved of most methods. This walk presumes that
//! what is compared with an integer literal is an integer, and that an operator or a call that is lent
//! nothing mutable does the same whenever it gets the same. No error and no verdict rests on that.
//! A proof only shortens the search of `agrees`.

use logicov_core::logic::{Op, Sort};
use quote::ToTokens;
use syn::{AngleBracketedGenericArguments, Expr, Pat};

use super::Lowerer;
use super::value::{Recipe, Value};
use super::{bare, types::sort_of};
use crate::solve::Term;

/// Any integer type compares with a literal of less than 63 bits as this one does.
const INTEGER: Sort = Sort { bits: 64, signed: true };
/// The standard methods whose result has the type that the code around them asks for, unless a turbofish names it.
const INFERRED: [&str; 10] =
    ["parse", "into", "try_into", "collect", "sum", "product", "unzip", "partition", "as_ref", "borrow"];

impl Lowerer<'_> {
    /// The size of `value`, if it is a literal or a negated one, and fits [`INTEGER`] with room to spare.
    fn small_literal(&self, value: &Value) -> Option<u128> {
        match self.values.recipe_of(value)? {
            Recipe::Literal(size) => Some(*size).filter(|size| *size < 1 << 62),
            Recipe::Binary(Op::Sub, zero, size) if matches!(self.values.recipe_of(zero)?, Recipe::Literal(0)) => {
                self.small_literal(size)
            }
            _ => None,
        }
    }

    /// The two sides of a comparison as integers, if one is a literal and the other is unknown.
    pub(super) fn presumed_pair(&mut self, a: &Value, b: &Value) -> Option<(Term, Term)> {
        let is_pair = |unknown: &Value, literal: &Value| {
            matches!(self.values.recipe_of(unknown), Some(Recipe::Unknown)) && self.small_literal(literal).is_some()
        };
        (self.presumes && (is_pair(a, b) || is_pair(b, a)))
            .then(|| (self.values.coerce(a, INTEGER), self.values.coerce(b, INTEGER)))
    }

    /// The operation that `key` describes may panic, for all that can be seen.
    pub(super) fn may_fail_as(&mut self, key: &str) {
        if !self.presumes {
            return self.may_fail();
        }
        let fails = self.values.keyed_test(format!("{key} fails"));
        self.fail_if(fails);
    }

    /// Whether `op` is presumed never to panic with `b` on its right: it divides by a literal other than 0 and -1.
    pub(super) fn is_presumed_total(&self, op: Op, b: &Value) -> bool {
        self.presumes && matches!(op, Op::Div | Op::Rem) && self.small_literal(b).is_some_and(|size| size > 1)
    }

    /// The result of the call that `key` describes.
    pub(super) fn presumed_call(&mut self, key: String) -> Value {
        // Elsewhere, other functions and traits may be in scope.
        let key = self.scope.qualified(key);
        self.may_fail_as(&key);
        self.derived(key, None)
    }

    /// Likewise, for a call of `method`.
    pub(super) fn presumed_method(
        &mut self,
        key: String,
        method: &str,
        turbofish: Option<&AngleBracketedGenericArguments>,
    ) -> Value {
        if matches!(method.split_once('_'), Some(("wrapping" | "checked" | "saturating", "add" | "sub" | "mul"))) {
            return self.derived(key, None);
        }
        let types = match turbofish {
            // The same text may ask for another type each time.
            None if INFERRED.contains(&method) => self.values.fresh_id().to_string(),
            _ => turbofish.to_token_stream().to_string(),
        };
        self.presumed_call(format!("{key} {types}"))
    }

    /// What `let pattern = init` binds, if `init` gives `value`. A type in it may decide what a generic callee does.
    pub(super) fn presumed_binding(&mut self, pattern: &Pat, init: &Expr, value: Value) -> Value {
        let is_field = matches!(bare(init), Expr::Field(_));
        match (pattern, self.values.recipe_of(&value)) {
            (Pat::Type(typed), Some(Recipe::Unknown | Recipe::Choose(..)))
                if self.presumes && !is_field && sort_of(&typed.ty, self.function.types).is_none() =>
            {
                self.values.lasting(format!("{value:?}: {}", typed.ty.to_token_stream()))
            }
            _ => value,
        }
    }
}
