//! A value of a known type as a list of terms, for comparing two.

use logicov_core::logic::Sort;
use syn::Type;

use super::value::{Value, Values};
use crate::solve::Term;
use crate::tokens::types::{Substitution, named, resolve, sort_of};

/// Terms that are all equal for two values of type `ty` exactly if the values are.
pub(crate) fn flatten(values: &mut Values, value: &Value, ty: &Type, types: &Substitution) -> Vec<Term> {
    let ty = resolve(ty, types);
    match (value, ty, named(ty)) {
        (Value::Tuple(parts), Type::Tuple(tuple), _) => {
            parts.iter().zip(&tuple.elems).flat_map(|(part, ty)| flatten(values, part, ty, types)).collect()
        }
        (Value::Optional(is_some, inner), _, Some((_, Some(ty)))) => {
            let parts = flatten(values, inner, ty, types).into_iter().map(|part| {
                let zero = values.terms.number(values.terms.sort(part), 0);
                values.terms.choose(*is_some, part, zero)
            });
            parts.chain([*is_some]).collect()
        }
        _ => vec![match sort_of(ty, types) {
            Some(sort) => values.coerce(value, sort),
            None => values.terms.unknown(Sort::BOOL),
        }],
    }
}
