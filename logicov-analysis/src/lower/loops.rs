//! Loops and labelled blocks, and how often a loop runs.

use logicov_core::logic::{Force, Op, PointKind, Relation, Repeats, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ExprForLoop, ExprWhile};

use super::expr::Position;
use super::flow::index;
use super::value::Value;
use super::{Lowerer, bare, tap};
use crate::solve::{LoopFacts, Term};

/// Holds every integer of up to 64 bits, and their differences.
const WIDE: Sort = Sort { bits: 128, signed: true };
/// The greatest bound of a loop that is worth running up to.
const MAX_BOUND: i128 = 1 << 16;

/// A number of sort [`WIDE`], with the least and the greatest value that it can have.
#[derive(Clone, Copy)]
struct Amount(Term, i128, i128);

impl Lowerer<'_> {
    /// Walks code that may run any number of times, as one run from a state that is not known. Where
    /// `first` holds, that state is the one before it.
    pub(super) fn repeated(&mut self, first: Term, walk: impl FnOnce(&mut Self)) {
        self.has_effect(Force::Carefully);
        let before = self
            .scope
            .bindings
            .iter()
            .filter(|_| first != Term::FALSE)
            .map(|binding| binding.value.clone())
            .collect::<Vec<_>>();
        self.forget_all_mutable();
        for (binding, before) in self.scope.bindings.iter_mut().zip(before).filter(|(binding, _)| binding.is_mutable())
        {
            binding.value = self.values.choose(first, &before, &binding.value);
        }
        let (runs, here, jumps) = (self.values.terms.likely(), self.flow.here, self.flow.jumps);
        self.branch(runs, |this| this.scoped(walk));
        self.flow.here = here;
        self.forget_all_mutable();
        if self.flow.jumps != jumps {
            self.opaque_code();
        }
    }

    /// Lowers a loop, or a block with a label.
    pub(super) fn repetition(&mut self, expr: &mut Expr) -> Value {
        let (breaks, jumps, reached) = (self.flow.breaks, self.flow.jumps, self.reached());
        let head = match &*expr {
            Expr::While(ExprWhile { while_token, cond, .. }) => quote!(#while_token #cond),
            Expr::ForLoop(ExprForLoop { for_token, pat, in_token, expr, .. }) => {
                quote!(#for_token #pat #in_token #expr)
            }
            Expr::Loop(inner) => inner.loop_token.to_token_stream(),
            _ => TokenStream::new(),
        };
        let fork = if head.is_empty() { None } else { self.fork(|| head.clone()) };
        let start = fork.map(|_| self.point(PointKind::Flow, head.clone(), super::render(head.clone()), Term::TRUE));
        let (mut skipped, mut count, mut beyond) = (Term::FALSE, None, Vec::new());
        match expr {
            Expr::While(_) => skipped = self.while_loop(expr, fork, &head),
            Expr::ForLoop(inner) => {
                count = fork.and_then(|_| self.length(&inner.expr));
                beyond = std::mem::take(&mut self.beyond);
                skipped =
                    count.map_or(self.values.terms.likely(), |Amount(count, ..)| self.values.terms.within(count, 0, 0));
                self.for_loop(inner, fork, &head);
            }
            Expr::Loop(syn::ExprLoop { label, body, .. }) | Expr::Block(syn::ExprBlock { label, block: body, .. }) => {
                self.arrive(fork, None);
                self.repeated(Term::FALSE, |this| {
                    let point = this.edge(fork, "entered", &head, true).into_iter();
                    this.breakable(label.as_ref(), fork, |this| drop(this.block(body, Position::Inner)));
                    tap::start_with(body, quote!(__logicov::tick(); #(__logicov::pass(#point);)*));
                });
            }
            _ => {}
        }
        let never_ends = matches!(expr, Expr::Loop(_)) && self.flow.breaks == breaks;
        if let (Some(fork), Some(start)) = (fork, start) {
            let (terms, may_leave) = (&mut self.values.terms, self.flow.jumps != jumps);
            let once = count.map_or(Term::TRUE, |Amount(count, ..)| terms.within(count, 1, 1));
            self.loops.insert(
                fork,
                LoopFacts {
                    reached,
                    skipped: terms.and(reached, skipped),
                    once,
                    count: count.map(|amount| amount.0),
                    may_leave,
                },
            );
            let bounds = count
                .filter(|amount| amount.2 <= MAX_BOUND)
                .map(|Amount(_, least, most)| (if may_leave { least.min(1) } else { least } as usize, most as usize));
            let (beyond, tests): (_, Vec<_>) = beyond.into_iter().unzip();
            self.model.graph.forks[fork].repeats = Some(Repeats { start, bounds, beyond });
            let start = index(start);
            tap::prepend(expr, quote!(#(#tests)* __logicov::pass(#start);));
        }
        if never_ends { self.jump() } else { self.values.fresh() }
    }

    /// Returns the condition under which the body is skipped.
    fn while_loop(&mut self, expr: &mut Expr, fork: Option<usize>, head: &TokenStream) -> Term {
        let Expr::While(ExprWhile { label, cond, body, .. }) = expr else { return Term::FALSE };
        let first = if fork.is_some() { self.values.terms.likely() } else { Term::FALSE };
        let (mut front, mut skipped) = (TokenStream::new(), Term::FALSE);
        self.repeated(first, |this| {
            let decided = this.aside(true, |this| this.decision(cond, "while"));
            this.arrive(fork, decided.index);
            let (_, fatal) = this.outcome(decided.value, |this| {
                let (point, mut value) = (this.edge(fork, "true", head, true).into_iter(), Value::Never);
                this.breakable(label.as_ref(), fork, |this| value = this.block(body, Position::Inner));
                tap::start_with(body, quote!(__logicov::tick(); #(__logicov::pass(#point);)*));
                value
            });
            this.mark_fatal(decided.index, fatal);
            (front, skipped) = (decided.front, this.values.terms.and_not(first, decided.value));
        });
        let end = self.edge(fork, "false", head, false).into_iter();
        if !front.is_empty() || fork.is_some() {
            *expr = tap::block(quote!(#label loop { #front if #cond #body else { #(__logicov::pass(#end);)* break } }));
        }
        skipped
    }

    fn for_loop(&mut self, expr: &mut ExprForLoop, fork: Option<usize>, head: &TokenStream) {
        let (items, borrows) = self.scrutinee(&mut expr.expr);
        self.arrive(fork, None);
        self.repeated(Term::FALSE, |this| {
            let item = this.item_of(&items);
            this.declare(&expr.pat, &item, borrows);
            let point = this.edge(fork, "next", head, true).into_iter();
            this.breakable(expr.label.as_ref(), fork, |this| drop(this.block(&mut expr.body, Position::Inner)));
            tap::start_with(&mut expr.body, quote!(__logicov::tick(); #(__logicov::pass(#point);)*));
        });
        if let (Some(end), items) = (self.edge(fork, "done", head, false), &expr.expr) {
            *expr.expr = Expr::Verbatim(quote!(__logicov::until(#end, #items)));
        }
    }

    /// One of the items that a `for` loop gets from `items`.
    fn item_of(&mut self, items: &Value) -> Value {
        match items {
            Value::Range(bounds, inclusive)
                if let Some(sort) = bounds.iter().flatten().find_map(|bound| self.values.sort(bound)) =>
            {
                let item = Value::Scalar(self.values.terms.unknown(sort));
                let inside = self.in_range(&item, bounds, *inclusive);
                self.narrow(inside);
                item
            }
            Value::List { element: Some(sort), .. } => Value::Scalar(self.values.terms.unknown(*sort)),
            _ => self.values.fresh(),
        }
    }

    fn exactly(&mut self, value: i128) -> Amount {
        Amount(self.values.terms.number(WIDE, value as u128), value, value)
    }

    /// `a - b`, or zero if that is negative.
    fn excess(&mut self, a: Amount, b: Amount) -> Amount {
        let terms = &mut self.values.terms;
        let (zero, is_below, difference) =
            (terms.number(WIDE, 0), terms.compare(Relation::Less, a.0, b.0), terms.binary(Op::Sub, a.0, b.0));
        Amount(terms.choose(is_below, zero, difference), (a.1 - b.2).max(0), (a.2 - b.1).max(0))
    }

    /// `asked`, which the expression `code` computes, kept at most at `limit`; or at least, with `raises`.
    fn limited(&mut self, asked: Amount, code: TokenStream, limit: Amount, raises: bool) -> Amount {
        let beyond = if raises { limit.1 - 1 } else { limit.1 + 1 };
        if limit.1 == limit.2 && (asked.1.max(0)..=asked.2.min(MAX_BOUND)).contains(&beyond) {
            let (holds, value) =
                (self.values.terms.within(asked.0, beyond as u128, beyond as u128), index(beyond as usize));
            let text = format!("{} is {beyond}", super::render(code.clone()));
            let point = self.point(PointKind::Flow, code.clone(), text, holds);
            let number = index(point);
            self.beyond.push((point, quote!(if __logicov::amounts_to(&(#code), #value) { __logicov::pass(#number); })));
        }
        let is_below = self.values.terms.compare(Relation::Less, asked.0, limit.0);
        match raises {
            true => {
                Amount(self.values.terms.choose(is_below, limit.0, asked.0), asked.1.max(limit.1), asked.2.max(limit.2))
            }
            false => {
                Amount(self.values.terms.choose(is_below, asked.0, limit.0), asked.1.min(limit.1), asked.2.min(limit.2))
            }
        }
    }

    /// The integer that `expr` visibly is. Nothing is lowered.
    fn amount(&mut self, expr: &Expr) -> Option<Amount> {
        let term = match bare(expr) {
            Expr::MethodCall(call) if call.method == "len" => return self.length(&call.receiver),
            Expr::MethodCall(call) if call.method == "min" || call.method == "max" => {
                let (a, b) = (self.amount(&call.receiver)?, self.amount(call.args.first()?)?);
                return Some(self.limited(a, call.receiver.to_token_stream(), b, call.method == "max"));
            }
            other => match self.unmutated(true, |this| this.constant(other)) {
                Value::Scalar(term) if self.values.terms.sort(term).bits <= 64 => term,
                value if matches!(other, Expr::Lit(_) | Expr::Unary(_)) && self.values.is_integer(&value) => {
                    let term = self.values.coerce(&value, WIDE);
                    let number = self.values.terms.as_number(term)? as i128;
                    let magnitude = if matches!(other, Expr::Unary(_)) { number.checked_neg()? } else { number };
                    return u64::try_from(magnitude).is_ok().then(|| self.exactly(number));
                }
                _ => return None,
            },
        };
        let (sort, known) = (self.values.terms.sort(term), self.values.terms.as_number(term));
        let [least, most] = [sort.min(), sort.max()].map(|end| sort.extend(known.unwrap_or(end)) as i128);
        let (least, most) = self.ranges.iter().find(|(own, _)| *own == term).map_or((least, most), |(_, range)| *range);
        Some(Amount(self.values.terms.cast(term, WIDE), least, most))
    }

    /// Notes the least and the greatest value of a parameter whose `inputs` are a range.
    pub(super) fn note_range(&mut self, value: &Value, source: &Expr) {
        if let (Value::Scalar(term), Expr::Range(syn::ExprRange { start: Some(start), limits, end: Some(end), .. })) =
            (value, bare(source))
            && let (Some(start), Some(end)) = (self.amount(start), self.amount(end))
        {
            self.ranges.push((*term, (start.1, end.2 - i128::from(matches!(limits, syn::RangeLimits::HalfOpen(_))))));
        }
    }

    /// How many items `items` visibly has.
    fn length(&mut self, items: &Expr) -> Option<Amount> {
        match bare(items) {
            Expr::Reference(reference) => self.length(&reference.expr),
            Expr::Array(array) => Some(self.exactly(array.elems.len() as i128)),
            Expr::Range(range) => {
                let (start, end) = (self.amount(range.start.as_ref()?)?, self.amount(range.end.as_ref()?)?);
                let beyond = self.exactly(matches!(range.limits, syn::RangeLimits::Closed(_)).into());
                let end =
                    Amount(self.values.terms.binary(Op::Add, end.0, beyond.0), end.1 + beyond.1, end.2 + beyond.1);
                Some(self.excess(end, start))
            }
            Expr::MethodCall(call) => {
                let all = self.length(&call.receiver)?;
                match (call.method.to_string().as_str(), call.args.first().and_then(|argument| self.amount(argument))) {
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
                        self.scope.variable(list)?;
                        Some(self.limited(all, quote!(#list.len()), most, false))
                    }
                    ("skip", Some(first)) => Some(self.excess(all, first)),
                    _ => None,
                }
            }
            other => match self.scope.bindings[self.scope.variable(other)?].value.clone() {
                Value::List { length, .. } => Some(Amount(self.values.terms.cast(length, WIDE), 0, u64::MAX.into())),
                Value::Tuple(parts) => Some(self.exactly(parts.len() as i128)),
                _ => None,
            },
        }
    }
}
