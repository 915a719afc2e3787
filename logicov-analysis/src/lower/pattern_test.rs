//! The steps of a circuit that test a value against a pattern: `matches!`, and `let` in a condition.

use logicov_core::logic::{Connective, Force, Formula, Step, StepKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, Pat};

use super::circuit::{Builder, Context, Leaf, Occurrence, evaluator};
use super::flow::index;
use super::macros::Matches;
use super::pattern::{alternatives, without_bindings};
use super::tap::Tap;
use super::{Lowerer, Source, render};
use crate::solve::{ConditionFacts, Term};

impl Lowerer<'_> {
    /// Adds a step for each of `alternatives`, and binds the variables of `pattern`. Returns their
    /// structure and value, and the arms of a `match` that tell the probe which of them match.
    pub(super) fn pattern_steps(
        &mut self,
        builder: &mut Builder,
        test: PatternTest,
        runs: Term,
    ) -> (Formula, Term, TokenStream) {
        let PatternTest { pattern, alternatives, scrutinee, whole, is_let } = test;
        let (first, mark, subject) = (builder.steps.len(), self.scope.reads.len(), render(scrutinee.to_token_stream()));
        let least = if is_let { Force::Never } else { Force::Freely };
        let ((value, borrows), force, present) = self.guarded(builder, runs, least, |this| this.scrutinee(scrutinee));
        let (circuit, mut arms, mut any) = (evaluator(), TokenStream::new(), Term::FALSE);
        for alternative in alternatives {
            let (step, written) = (builder.steps.len(), render(alternative.to_token_stream()));
            let matches = self.scoped(|this| this.matches(alternative, &value, false));
            any = self.values.terms.or(any, matches);
            let text =
                if is_let { format!("let {written} = {subject}") } else { format!("matches!({subject}, {written})") };
            let tokens = if alternatives.len() == 1 { whole.clone() } else { alternative.to_token_stream() };
            let source = Source { tokens, aliases: vec![written, render(whole.clone())] };
            let (facts, spelling) = (
                ConditionFacts { value: matches, present, operands: None },
                self.spelling(&text, mark).map(|text| (text, false)),
            );
            builder.leaves.push(Leaf::Test(Occurrence {
                circuit: builder.id,
                step,
                facts,
                text,
                source,
                constant: false,
                spelling,
            }));
            builder.steps.push(Step::plain(StepKind::Test, force));
            let (pattern, position) = (without_bindings(alternative, &self.lone_names), index(step));
            arms.extend(quote!(#pattern if #circuit.hit(#position) => __logicov::never(),));
        }
        self.matches(pattern, &value, borrows);
        let operands = (first..builder.steps.len()).map(Formula::Var).collect();
        (Formula::Gate { connective: Connective::Or, lazy: true, operands }, any, arms)
    }

    pub(super) fn matches_steps(
        &mut self,
        builder: &mut Builder,
        mut call: Matches,
        whole: TokenStream,
        context: Context,
    ) -> (Formula, Term) {
        self.scoped(|this| {
            let (alternatives, first) = (alternatives(&call.pattern), index(builder.steps.len()));
            let test = PatternTest {
                pattern: &call.pattern,
                alternatives: &alternatives,
                scrutinee: &mut call.scrutinee,
                whole,
                is_let: false,
            };
            let (mut formula, mut value, mut arms) = this.pattern_steps(builder, test, context.runs);
            if let Some(guard) = call.guard {
                let (code, open) = (std::mem::take(&mut builder.code), builder.open);
                if let Some(Leaf::Test(last)) = builder.leaves.last() {
                    let tested = this.values.terms.and(last.facts.present, value);
                    builder.open = this.values.terms.and(open, tested);
                }
                let inner =
                    Context { runs: context.runs, connective: Connective::And, by_reference: false, chained: false };
                let (guard, holds) = this.steps(builder, guard, inner);
                let (pattern, guard_code) = (&call.pattern, std::mem::replace(&mut builder.code, code));
                arms.extend(quote!(#pattern if { #guard_code false } => __logicov::never(),));
                formula = Formula::Gate { connective: Connective::And, lazy: true, operands: vec![formula, guard] };
                (value, builder.open) = (this.values.terms.and(value, holds), open);
            }
            let (circuit, count, scrutinee) = (evaluator(), index(alternatives.len()), call.scrutinee);
            builder.code.extend(quote!(if #circuit.tries(#first, #count) { match (#scrutinee) { #arms _ => {} } }));
            (formula, value)
        })
    }

    /// Adds a `let` of a condition. It stays a `let` in the probe, so the steps before it become
    /// one conjunct of a chain, and it becomes the next.
    pub(super) fn let_steps(
        &mut self,
        builder: &mut Builder,
        pattern: &Pat,
        scrutinee: &mut Expr,
        context: Context,
    ) -> (Formula, Term) {
        let (circuit, first, code) = (evaluator(), index(builder.steps.len()), std::mem::take(&mut builder.code));
        let (formula, value, front) =
            self.tapped_steps(builder, pattern, scrutinee, context.runs, |look| quote!(#look #circuit.tried();));
        builder.chain.extend([
            quote!({ #code #circuit.proceeds(#first) }),
            quote!({ #front true }),
            quote!(let #pattern = (#scrutinee)),
        ]);
        let matched = self.values.terms.and(context.runs, value);
        builder.open = self.values.terms.and(builder.open, matched);
        (formula, value)
    }

    /// Adds the steps of `let pattern = scrutinee`, and taps the scrutinee with the statements that
    /// `wrap` makes of the test. Also returns what has to go in front of the `let`.
    pub(super) fn tapped_steps(
        &mut self,
        builder: &mut Builder,
        pattern: &Pat,
        scrutinee: &mut Expr,
        runs: Term,
        wrap: impl FnOnce(TokenStream) -> TokenStream,
    ) -> (Formula, Term, TokenStream) {
        let (tap, alternatives, first) = (Tap::new(scrutinee, self), alternatives(pattern), index(builder.steps.len()));
        let whole = quote!(#pattern = #scrutinee);
        let (formula, value, arms) = self.pattern_steps(
            builder,
            PatternTest { pattern, alternatives: &alternatives, scrutinee, whole, is_let: true },
            runs,
        );
        let (circuit, count, place) = (evaluator(), index(alternatives.len()), tap.place());
        let look = wrap(quote!(#circuit.tries(#first, #count); match (#place) { #arms _ => {} }));
        (formula, value, tap.apply(scrutinee, look))
    }
}

/// A test of a value against a pattern.
pub(super) struct PatternTest<'a> {
    pub pattern: &'a Pat,
    pub alternatives: &'a [Pat],
    pub scrutinee: &'a mut Expr,
    /// The tokens of the whole test.
    pub whole: TokenStream,
    /// Whether it is a `let`, rather than a `matches!`.
    pub is_let: bool,
}
