//! Values of the crate's own structs and enums. A struct gets a variable for each field as that is first read, and an enum
//! one for its variant.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use logicov_core::logic::{Op, Relation, Sort};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, ExprPath, Member, Type, UnOp};

use super::arguments::{Arguments, Variables};
use super::guess::{Claim, Guesses, Subject};
use super::named::Constant;
use super::standing::Found;
use super::{Evaluator, Key, Value, ValueId, Values};
use crate::solve::Term;
use crate::source::{Declared, ItemId, Named, Ty};
use crate::tokens::bare;

/// The type of the index of a variant. It is wider than a `bool`, so that the tests of two variants are two clauses.
pub(super) const TAG: Sort = Sort::unsigned(16);

/// What is known of some values beyond their terms.
#[derive(Default)]
pub(super) struct Known {
    pub records: HashMap<ValueId, Record>,
    /// The way to name each value whose type the compiler can be asked for.
    pub subjects: HashMap<ValueId, Rc<Subject>>,
    pub guesses: Guesses,
    pub arguments: Arguments,
    /// The value of each constant of the crate that has been looked at.
    pub constants: HashMap<ItemId, Option<Constant>>,
}

/// A value of a struct or an enum of the crate.
#[derive(Clone)]
pub(super) struct Record {
    pub item: ItemId,
    pub declared: Rc<Declared>,
    /// What its parts are.
    pub variables: Variables,
    /// The index of its variant, if it is an enum.
    pub tag: Option<Term>,
    /// The fields that have been read, by their indices.
    pub fields: BTreeMap<usize, Value>,
}

impl Values {
    pub(super) fn record(&self, value: &Value) -> Option<&Record> {
        let Value::Foreign { id, .. } = value else { return None };
        self.known.records.get(id)
    }

    /// A new value of a struct or an enum. Its variant is the one with the index `tag`, if that is given.
    pub(super) fn new_record(
        &mut self,
        item: ItemId,
        declared: Rc<Declared>,
        variables: Variables,
        tag: Option<usize>,
    ) -> ValueId {
        let (id, count) = (self.fresh_id(), declared.variants.len());
        let tag = match tag {
            Some(index) => Some(self.terms.number(TAG, index as u128)),
            None => (count > 0).then(|| self.known.arguments.tag(&mut self.terms, variables, count)),
        };
        self.known.records.insert(id, Record { item, declared, variables, tag, fields: BTreeMap::new() });
        id
    }

    /// `a relation b`, if both are values of an enum that derives that comparison.
    pub(super) fn compare_variants(&mut self, relation: Relation, a: &Value, b: &Value) -> Option<Term> {
        let (own, other) = (self.record(a)?, self.record(b)?);
        let (declared, x, y) = (Rc::clone(&own.declared), own.tag?, other.tag.filter(|_| own.item == other.item)?);
        let has_fields = |(_, has_fields): &(String, bool)| *has_fields;
        // A variant that a path names has no fields.
        let is_plain =
            !declared.variants.iter().any(has_fields) || [x, y].iter().any(|tag| self.terms.as_number(*tag).is_some());
        let is_derived = declared.derives(if relation.is_ordering() { "PartialOrd" } else { "PartialEq" });
        (is_plain && is_derived && (declared.is_in_order || !relation.is_ordering()))
            .then(|| self.terms.compare(relation, x, y))
    }
}

/// The value of the variant with this `index` of the enum `item`, which is `spelt` so, unless it has fields.
pub(super) fn variant(eval: &mut Evaluator, item: ItemId, index: usize, spelt: &TokenStream) -> Option<Value> {
    let declared = eval.names()?.declared(item).filter(|own| !own.variants[index].1)?;
    eval.values.known.guesses.add(&Rc::new(Subject::Path(spelt.clone())), Claim::Enum(declared.mark));
    Some(Value::Foreign { id: eval.values.new_record(item, declared, Variables::Unknown, Some(index)), float: false })
}

/// The condition that `value` is the variant which the `path` of a pattern names, if that can be seen.
pub(super) fn is_variant(eval: &mut Evaluator, value: &Value, path: &syn::Path) -> Option<Term> {
    let (item, tag) = eval.values.record(value).and_then(|record| Some((record.item, record.tag?)))?;
    match eval.find(&ExprPath { attrs: Vec::new(), qself: None, path: path.clone() }) {
        Found::Beside(Named::Variant(own, index), _) if own == item => {
            let index = eval.terms().number(TAG, index as u128);
            Some(eval.terms().binary(Op::Equal, tag, index))
        }
        _ => None,
    }
}

/// Whether `value` is one of a struct of the crate.
pub(super) fn is_struct(eval: &Evaluator, value: &Value) -> bool {
    eval.values.record(value).is_some_and(|record| record.tag.is_none())
}

/// Whether `value` is a struct or an enum of the crate, and `*` can only take a reference off it.
pub(super) fn is_final(eval: &Evaluator, value: &Value) -> bool {
    let is_final =
        |record: &Record| Some(!record.declared.derives("Deref") && !eval.names()?.implements(record.item, "deref"));
    eval.values.record(value).and_then(is_final) == Some(true)
}

/// The index of the field `member` of the struct `item`, and its type, both as it is written and as it is read.
fn declared_field(eval: &Evaluator, item: ItemId, member: &Member) -> Option<(usize, Type, Ty)> {
    let (names, name) = (eval.names()?, member.to_token_stream().to_string());
    let declared = names.declared(item)?;
    let index = declared.fields.iter().position(|field| field.name == name)?;
    let written = declared.fields[index].ty.clone()?;
    let ty = Ty::of(&written, &Vec::new(), &|| Some((names, names.module_of(item))));
    (ty != Ty::Unknown).then_some((index, written, ty))
}

/// `base.member`.
pub(crate) fn field(eval: &mut Evaluator, base: Value, member: &Member) -> Value {
    if let (Value::Tuple(parts), Member::Unnamed(number)) = (&base, member)
        && let Some(part) = parts.get(number.index as usize)
    {
        return part.clone();
    }
    let subject = eval.values.subject(&base).map(|base| Rc::new(Subject::Field(base, member.clone())));
    if let (Value::Foreign { id, .. }, Some(record), Some(subject)) = (&base, eval.values.record(&base), &subject)
        && let Some((index, _, ty)) = declared_field(eval, record.item, member)
    {
        if let Some(known) = record.fields.get(&index) {
            return known.clone();
        }
        let variables = if record.declared.fields[index].is_custom { Variables::Unknown } else { record.variables };
        let value = eval.variable(&ty, subject, variables, true);
        eval.values.known.records.entry(*id).and_modify(|record| _ = record.fields.insert(index, value.clone()));
        return value;
    }
    let value = eval.values.keyed(Key::Field(base, member.to_token_stream().to_string()), None);
    if let (Value::Untyped(id), Some(subject)) = (&value, subject.filter(|_| !eval.has_cfg())) {
        eval.values.known.subjects.insert(*id, subject);
    }
    value
}

/// The type of `expr`, if that is a field of a struct of the crate and no reference. Nothing is evaluated.
pub(crate) fn field_type(eval: &Evaluator, expr: &Expr) -> Option<Ty> {
    of_field(eval, expr).filter(|(written, _)| !matches!(written, Type::Reference(_))).map(|(_, ty)| ty)
}

/// Whether `field` is one that a struct of the crate has itself, so that no `Deref` leads to it.
pub(crate) fn is_own_field(eval: &Evaluator, field: &syn::ExprField) -> bool {
    let declared = item_of(eval, &field.base).and_then(|id| eval.names()?.declared(id));
    let name = field.member.to_token_stream().to_string();
    declared.is_some_and(|declared| declared.fields.iter().any(|own| own.name == name))
}

fn of_field(eval: &Evaluator, expr: &Expr) -> Option<(Type, Ty)> {
    let Expr::Field(own) = bare(expr) else { return None };
    declared_field(eval, item_of(eval, &own.base)?, &own.member).map(|(_, written, ty)| (written, ty))
}

fn item_of(eval: &Evaluator, expr: &Expr) -> Option<ItemId> {
    match bare(expr) {
        Expr::Unary(own) if matches!(own.op, UnOp::Deref(_)) => {
            let value = eval.scope.variable(&own.expr)?.value();
            item_of(eval, &own.expr).filter(|_| is_final(eval, value))
        }
        Expr::Field(_) => {
            if let (_, Ty::Declared(id)) = of_field(eval, expr)? {
                Some(id)
            } else {
                None
            }
        }
        _ => Some(eval.values.record(eval.scope.variable(expr)?.value())?.item),
    }
}
