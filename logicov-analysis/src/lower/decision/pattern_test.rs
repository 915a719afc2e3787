//! The steps of a circuit that test a value against a pattern: `matches!`, and `let` in a condition.

use logicov_core::logic::{Connective, Force, Formula, RangeSite, Step, StepKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ExprLet, Pat};

use super::circuit::{Circuit, Walked};
use crate::instrument::Checked;
use crate::instrument::record::sites::{self, Site, Test, extent};
use crate::lower::model::{Form, Leaf, Occurrence, Spelling};
use crate::lower::ranges;
use crate::lower::source_map::Source;
use crate::lower::walk::Walk;
use crate::solve::{ConditionFacts, Term};
use crate::symbolic::patterns;
use crate::tokens::patterns::{alternatives, is_irrefutable, without_bindings};
use crate::tokens::render;

/// A test of a value against a pattern.
pub(super) struct PatternTest<'a> {
    pub pattern: &'a Pat,
    /// The parts of the pattern that are each a step.
    pub alternatives: Vec<Pat>,
    /// The tokens of the whole test.
    pub whole: TokenStream,
    /// Whether it is a `let`, rather than a `matches!`.
    pub is_let: bool,
    /// Where its keyword stands, if it is a conjunct of a condition.
    pub keyword: Option<syn::Token![let]>,
    /// The guard of a `matches!`.
    pub guard: Option<&'a Expr>,
}

impl<'a> PatternTest<'a> {
    /// `let pattern = scrutinee`.
    pub fn of_let(pattern: &'a Pat, scrutinee: &Expr) -> Self {
        let whole = quote!(#pattern = #scrutinee);
        Self { pattern, alternatives: alternatives(pattern), whole, is_let: true, keyword: None, guard: None }
    }
}

/// The steps of such a test.
pub(super) struct Tried {
    pub formula: Formula,
    /// The pattern matches.
    pub matches: Term,
    /// The scrutinee has a value.
    pub present: Term,
    /// The pattern of each step, without its variables.
    pub unbound: Vec<Pat>,
    /// The checked copy of the scrutinee, if it needs one.
    pub checked: Option<Checked>,
}

/// Adds a step for each alternative, and binds the variables of the pattern. Rust makes the test where `runs` holds.
pub(super) fn add(
    walk: &mut Walk,
    circuit: &mut Circuit,
    test: PatternTest,
    scrutinee: &mut Expr,
    runs: Term,
) -> Tried {
    let PatternTest { pattern, alternatives, whole, is_let, keyword, guard } = test;
    let (mark, subject) = (walk.eval.scope().mark(), render(scrutinee.to_token_stream()));
    let tap = walk.tap(scrutinee);
    let unbound: Vec<_> = alternatives.iter().map(|own| without_bindings(own, walk.eval.lone_names())).collect();
    walk.probe.note(walk.probe.ask(|| {
        let (extent, guard) = (extent(&quote!(#keyword #whole)), guard.map(|guard| extent(guard)));
        let (scrutinee, alternatives) =
            (tap.scrutinee(scrutinee, [pattern].into_iter()), sites::patterns(&[], &unbound));
        Site::Pattern {
            circuit: circuit.id,
            first: circuit.next(),
            test: Test { extent, scrutinee, alternatives, is_let, guard },
        }
    }));
    let (least, checked) =
        if is_let { (Force::Never, None) } else { circuit.check(walk, runs, || Checked::scrutinee(walk, scrutinee)) };
    let Walked { result: (value, borrows), force, present } =
        circuit.guarded(walk, runs, least, |walk, _| walk.scrutinee(scrutinee));
    let (mut operands, mut any, mut ends) = (Vec::new(), Term::FALSE, Vec::new());
    for alternative in &alternatives {
        let (matches, written) =
            (patterns::test(&mut walk.eval, alternative, &value), render(alternative.to_token_stream()));
        any = walk.eval.terms().or(any, matches);
        let text =
            if is_let { format!("let {written} = {subject}") } else { format!("matches!({subject}, {written})") };
        let tokens = if alternatives.len() == 1 { whole.clone() } else { alternative.to_token_stream() };
        let reads = walk.eval.scope().immutable_reads(mark);
        let occurrence = Occurrence {
            circuit: circuit.id,
            step: circuit.next(),
            facts: ConditionFacts { value: matches, present, operands: None },
            spelling: reads.map(|reads| (Spelling { form: Form::Whole(text.clone()), reads }, false)),
            text,
            source: Source { tokens, aliases: vec![written, render(whole.clone())] },
            constant: false,
        };
        ends.extend(ranges::in_pattern(
            walk,
            RangeSite::Step(circuit.id, circuit.next()),
            alternative,
            &value,
            present,
        ));
        let only_binds = matches == Term::TRUE
            && alternatives.len() == 1
            && is_irrefutable(&without_bindings(alternative, walk.eval.lone_names()));
        let leaf = if only_binds { Leaf::Constant(true) } else { Leaf::Test(Box::new(occurrence)) };
        operands.push(circuit.push(Step::plain(StepKind::Test, force), leaf));
    }
    circuit.probe.ends(&ends, &tap, (!is_let).then_some(scrutinee));
    patterns::matches(&mut walk.eval, pattern, &value, borrows);
    Tried {
        formula: Formula::Gate { connective: Connective::Or, lazy: true, operands },
        matches: any,
        present,
        unbound,
        checked,
    }
}

/// Adds a `let` that is a conjunct of a condition.
pub(super) fn chained_let(walk: &mut Walk, circuit: &mut Circuit, test: &mut ExprLet, runs: Term) -> (Formula, Term) {
    let ExprLet { let_token, pat: pattern, expr: scrutinee, .. } = test;
    let (first, tap) = (circuit.next(), walk.tap(scrutinee));
    let test = PatternTest { keyword: Some(*let_token), ..PatternTest::of_let(pattern, scrutinee) };
    let tried = add(walk, circuit, test, scrutinee, runs);
    circuit.probe.chained_let(first, (pattern, &tried.unbound), scrutinee, &tap);
    let matched = walk.eval.terms().and(runs, tried.matches);
    circuit.open = walk.eval.terms().and(circuit.open, matched);
    (tried.formula, tried.matches)
}
