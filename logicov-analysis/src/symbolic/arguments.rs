//! The variables that a parameter gets, and what is known or wished of them.

use std::rc::Rc;

use logicov_core::logic::{SMALL, Sort};
use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::{Expr, Member, Type};

use super::guess::{Claim, Subject};
use super::records::TAG;
use super::{Evaluator, Value, Values, arithmetic, constants};
use crate::solve::{Shape, Term, Terms};
use crate::source::{Ty, is_primitive};
use crate::tokens::types::{resolve, sort_named};
use crate::tokens::{bare, leaves};

/// The lengths of lists that the solver is asked to stay within, from the most wanted on.
const WISHED_LENGTHS: [u128; 3] = [64, 4096, 1 << 20];

/// What the parts of a value are to the solver.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Variables {
    /// Choices of the arguments' `Input`, for which it can propose values.
    Chosen,
    Unknown,
}

impl Variables {
    fn make(self, terms: &mut Terms, sort: Sort) -> Term {
        if self == Self::Chosen { terms.argument(sort) } else { terms.unknown(sort) }
    }
}

/// What is known about the arguments beyond their variables.
#[derive(Default)]
pub(super) struct Arguments {
    /// The index of the variant of each enum, and how many there are.
    tags: Vec<(Term, usize)>,
    chars: Vec<Term>,
    integers: Vec<Term>,
    lengths: Vec<Term>,
    /// Each says that an argument is among the user's `inputs`.
    listed: Vec<Term>,
}

impl Arguments {
    /// A variable for the variant of an enum that has `count`.
    pub fn tag(&mut self, terms: &mut Terms, variables: Variables, count: usize) -> Term {
        let tag = variables.make(terms, TAG);
        self.tags.push((tag, count));
        tag
    }
}

impl Evaluator<'_> {
    /// The value of the parameter with this index and type.
    pub fn parameter(&mut self, index: usize, ty: &Type) -> Value {
        let is_name = |token: TokenTree| matches!(token, TokenTree::Ident(name) if name != "mut" && name != "static" && !is_primitive(&name.to_string()));
        let is_guess = leaves(resolve(ty, self.premises.types).to_token_stream()).any(is_name);
        self.variable(&self.ty(ty), &Rc::new(Subject::Parameter(index)), Variables::Chosen, is_guess)
    }

    /// A value of type `ty`, which `subject` names. Its type `is_guess` unless the language itself gives it its name.
    pub(super) fn variable(&mut self, ty: &Ty, subject: &Rc<Subject>, variables: Variables, is_guess: bool) -> Value {
        let content = Rc::new(Subject::Content(Rc::clone(subject)));
        let opaque = |this: &mut Self, id, float| {
            this.values.known.subjects.insert(id, Rc::clone(subject));
            Value::Foreign { id, float }
        };
        let (value, claim) = match ty {
            Ty::Scalar(name) => {
                let (sort, Values { terms, known, .. }) = (sort_named(name).unwrap_or(Sort::BOOL), &mut self.values);
                let term = variables.make(terms, sort);
                match name.as_str() {
                    "char" => known.arguments.chars.push(term),
                    "bool" => {}
                    _ => known.arguments.integers.push(term),
                }
                (Value::Scalar(term), Some(Claim::Scalar(sort)))
            }
            Ty::Text | Ty::List(_) => {
                let element = if let Ty::List(element) = ty
                    && let Ty::Scalar(name) = &**element
                {
                    sort_named(name)
                } else {
                    None
                };
                let length = variables.make(self.terms(), Sort::USIZE);
                self.values.known.arguments.lengths.push(length);
                if let Some(sort) = element.filter(|_| is_guess) {
                    self.values.known.guesses.add(&content, Claim::Scalar(sort));
                }
                let claim = if *ty == Ty::Text { Claim::Text } else { Claim::List };
                (Value::List { id: self.values.fresh_id(), length, element }, Some(claim))
            }
            Ty::Array(element, length) => {
                let parts = (0..*length).map(|_| self.variable(element, &content, variables, is_guess));
                (Value::Tuple(parts.collect()), Some(Claim::Array(*length)))
            }
            Ty::Tuple(parts) => {
                let part = |(index, ty)| {
                    let subject = Rc::new(Subject::Field(Rc::clone(subject), Member::Unnamed(syn::Index::from(index))));
                    self.variable(ty, &subject, variables, is_guess)
                };
                (Value::Tuple(parts.iter().enumerate().map(part).collect()), Some(Claim::Tuple(parts.len())))
            }
            Ty::Optional(inner) => {
                let is_some = variables.make(self.terms(), Sort::BOOL);
                (
                    Value::Optional(is_some, Rc::new(self.variable(inner, &content, variables, is_guess))),
                    Some(Claim::Optional),
                )
            }
            Ty::Float | Ty::Unknown | Ty::Declared(_) => {
                let declared = if let Ty::Declared(id) = *ty {
                    self.names().and_then(|names| Some((id, names.declared(id)?)))
                } else {
                    None
                };
                let mark =
                    declared.as_ref().filter(|(_, own)| !own.variants.is_empty()).map(|(_, own)| Claim::Enum(own.mark));
                let id = match declared {
                    Some((item, declared)) => {
                        let is_chosen = declared.has_plain_input || self.premises.is_only_shown;
                        self.values.new_record(
                            item,
                            declared,
                            if is_chosen { variables } else { Variables::Unknown },
                            None,
                        )
                    }
                    None => self.values.fresh_id(),
                };
                (opaque(self, id, *ty == Ty::Float), mark.or((*ty == Ty::Float).then_some(Claim::Float)))
            }
        };
        claim.into_iter().filter(|_| is_guess).for_each(|claim| self.values.known.guesses.add(subject, claim));
        value
    }

    /// The variables that make up the argument `value`, as the choices of its `Input` do.
    pub fn shape(&self, value: &Value) -> Shape {
        let node =
            |term: Term, parts| if self.values.terms.is_exact(term) { Shape::Node(term, parts) } else { Shape::Opaque };
        match (value, self.values.record(value)) {
            (&Value::Scalar(term), _) if self.values.terms.is_exact(term) => Shape::Scalar(term),
            (Value::List { length, .. }, _) => node(*length, Vec::new()),
            (Value::Optional(is_some, inner), _) => node(*is_some, vec![self.shape(inner)]),
            (Value::Tuple(parts), _) => node(Term::FALSE, parts.iter().map(|part| self.shape(part)).collect()),
            (_, Some(record)) if record.variables == Variables::Chosen => {
                let count = record.fields.keys().next_back().map_or(0, |last| last + 1);
                let field = |index| record.fields.get(&index).map_or(Shape::Opaque, |own| self.shape(own));
                node(record.tag.unwrap_or(Term::FALSE), (0..count).map(field).collect())
            }
            _ => Shape::Opaque,
        }
    }

    /// For each block that a parameter's `inputs` list, the condition that its `value` is in it.
    pub fn blocks(&mut self, value: &Value, source: Option<&Expr>) -> Vec<Term> {
        let blocks: Vec<Term> = match (value, source.map(bare)) {
            (&Value::Scalar(term), None) if self.sort(value) == Some(Sort::BOOL) => vec![term, self.terms().not(term)],
            (Value::Scalar(_), Some(Expr::Array(list))) => {
                list.elems.iter().map(|block| is_in(self, value, block)).collect()
            }
            (Value::Scalar(_), Some(range @ Expr::Range(_))) => vec![is_in(self, value, range)],
            _ => Vec::new(),
        };
        let any = blocks.iter().copied().reduce(|any, block| self.terms().or(any, block));
        self.values.known.arguments.listed.extend(any);
        blocks
    }

    /// What holds for all arguments, and what is wished of a witness.
    pub fn constraints(&mut self) -> (Term, Vec<Term>) {
        let (terms, Arguments { tags, chars, lengths, listed, .. }) =
            (&mut self.values.terms, &self.values.known.arguments);
        let mut domain = Term::TRUE;
        for &(tag, count) in tags {
            let valid = terms.within(tag, 0, count as u128 - 1);
            domain = terms.and(domain, valid);
        }
        for &code in chars {
            let (in_range, surrogate) = (terms.within(code, 0, char::MAX.into()), terms.within(code, 0xD800, 0xDFFF));
            let valid = terms.and_not(in_range, surrogate);
            domain = terms.and(domain, valid);
        }
        let listed = listed.iter().fold(Term::TRUE, |all, &listed| terms.and(all, listed));
        let mut wishes = Vec::from(WISHED_LENGTHS.map(|most| {
            lengths.iter().fold(listed, |all, &length| {
                let short = terms.within(length, 0, most);
                terms.and(all, short)
            })
        }));
        wishes.dedup();
        wishes.retain(|&wish| wish != Term::TRUE);
        (domain, wishes)
    }

    /// For each integer argument that can be large, that it is small; and then that it is tiny.
    pub fn restraints(&mut self) -> Vec<Term> {
        let (terms, mut all) = (&mut self.values.terms, Vec::new());
        for most in [u128::from(SMALL) - 1, 20] {
            for &integer in &self.values.known.arguments.integers {
                let sort = terms.sort(integer);
                let least = if sort.signed { most.wrapping_neg() } else { 0 };
                all.extend((most < sort.max()).then(|| terms.within(integer, least, most)));
            }
        }
        all
    }
}

/// The condition that `value` is in `block`, which is a constant or a range.
fn is_in(eval: &mut Evaluator, value: &Value, block: &Expr) -> Term {
    match constants::evaluate(eval, block) {
        Value::Range(bounds, inclusive) => arithmetic::in_range(eval, value, &bounds, inclusive),
        single => eval.values.equal(value, &single),
    }
}
