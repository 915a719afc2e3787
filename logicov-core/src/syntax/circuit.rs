//! Taking a boolean expression apart into the steps of a circuit.
//!
//! The probe of `a && (b || c)` has no connectives. It offers each operand to the runtime in turn,
//!
//! ```text
//! { let c = SUBJECT.enter(0); if c.runs(0) { c.test(a); } if c.runs(1) { c.test(b); } .. c.decide() }
//! ```
//!
//! and the runtime, which knows the structure, takes those that Rust would evaluate and, to learn a
//! skipped value, some more. No closure is involved, so moves and borrows are as in the original.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, ExprBinary, Lit, Pat, UnOp};

use super::calls::is_standard_test;
use super::flow::index;
use super::macros::{self, Matches};
use super::operators::{normal_form, relation};
use super::pattern::{alternatives, without_bindings};
use super::tap::{self, Tap};
use super::value::Value;
use super::{Lowerer, Source, bare, render};
use crate::logic::{Algebra, Connective, Force, Formula, Relation, Role, Sort, Step, StepKind};
use crate::solve::{ConditionFacts, Term};

/// A step that is a test, as a decision needs it.
#[derive(Clone)]
pub(super) struct Occurrence {
    pub circuit: usize,
    pub step: usize,
    pub facts: ConditionFacts,
    pub text: String,
    pub source: Source,
    /// Whether it is `cfg!(..)`.
    pub constant: bool,
    /// Equal for the same calls on the same immutable variables, and whether it negates them.
    pub spelling: Option<(String, bool)>,
}

/// What a step stands for in a decision.
pub(super) enum Leaf {
    Test(Occurrence),
    /// The boolean `let` with this index.
    Folded(usize),
    Exit(bool),
}

/// A circuit under construction.
pub(super) struct Builder {
    pub id: usize,
    pub steps: Vec<Step>,
    pub leaves: Vec<Leaf>,
    /// The probe's statements for the steps so far.
    pub code: TokenStream,
    /// The conjuncts of the probe's let chain so far.
    pub chain: Vec<TokenStream>,
    /// No test so far panics or leaves the decision.
    pub completes: Term,
    /// The next step can be forced: its variables exist, and no exit has been taken.
    pub open: Term,
}

/// When a step runs, and how its neighbours read it.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Rust evaluates the step.
    pub runs: Term,
    /// The connective that it is an operand of.
    pub connective: Connective,
    /// Whether its operator would accept a `&bool`.
    pub by_reference: bool,
    /// Whether it is a conjunct of a condition, where `let` may stand.
    pub chained: bool,
}

/// The local variable that holds the probe's evaluator.
pub(super) fn evaluator() -> proc_macro2::Ident {
    tap::local("__circuit")
}

fn unwrap(mut expr: Expr) -> Expr {
    loop {
        expr = match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => *expr,
            Expr::Block(syn::ExprBlock { label: None, mut block, attrs })
                if attrs.is_empty() && matches!(block.stmts[..], [syn::Stmt::Expr(_, None)]) =>
            {
                let Some(syn::Stmt::Expr(inner, _)) = block.stmts.pop() else { return Expr::PLACEHOLDER };
                inner
            }
            other => return other,
        };
    }
}

impl Lowerer<'_> {
    /// Whether `expr` is certainly a `bool`, or a reference to one.
    pub(super) fn is_bool(&self, expr: &Expr) -> bool {
        let value = |expr| self.scope.variable(expr).map(|binding| &self.scope.bindings[binding].value);
        match bare(expr) {
            Expr::Lit(literal) => matches!(literal.lit, Lit::Bool(_)),
            Expr::Path(_) => value(expr).is_some_and(|value| self.values.sort(value) == Some(Sort::BOOL)),
            Expr::Unary(unary) => self.is_bool(&unary.expr),
            Expr::Binary(ExprBinary {
                op: BinOp::BitAnd(_) | BinOp::BitOr(_) | BinOp::BitXor(_), left, right, ..
            }) => self.is_bool(right) || self.is_bool(left),
            Expr::Binary(binary) => matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) || relation(binary.op).is_some(),
            Expr::Macro(call) => macros::name(&call.mac) == "cfg" || Matches::parse(&call.mac).is_some(),
            Expr::MethodCall(call) => {
                let is_standard = |value: &Value| {
                    !matches!(value, Value::Untyped(_) | Value::Foreign { float: false, .. } | Value::Never)
                };
                is_standard_test(&call.method.to_string())
                    && (value(&call.receiver).is_some_and(is_standard)
                        || matches!(bare(&call.receiver), Expr::Range(_)))
            }
            _ => false,
        }
    }

    /// Whether `expr` is visibly something else than a `bool`, such as a set of flags.
    fn is_foreign(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Path(_) => self
                .scope
                .variable(expr)
                .is_none_or(|binding| matches!(self.scope.bindings[binding].value, Value::Foreign { .. })),
            Expr::Lit(literal) => !matches!(literal.lit, Lit::Bool(_)),
            Expr::Unary(syn::ExprUnary { expr, .. }) | Expr::Reference(syn::ExprReference { expr, .. }) => {
                self.is_foreign(expr)
            }
            _ => false,
        }
    }

    /// The gate of a binary expression that is known to be a `bool`, and whether it is negated.
    fn gate(&self, binary: &ExprBinary) -> Option<(Connective, bool, bool)> {
        let (connective, negated) = match binary.op {
            BinOp::And(_) => return Some((Connective::And, true, false)),
            BinOp::Or(_) => return Some((Connective::Or, true, false)),
            BinOp::BitAnd(_) => (Connective::And, false),
            BinOp::BitOr(_) => (Connective::Or, false),
            BinOp::BitXor(_) | BinOp::Ne(_) => (Connective::Xor, false),
            BinOp::Eq(_) => (Connective::Xor, true),
            _ => return None,
        };
        let (left, right) = (&*binary.left, &*binary.right);
        let visible = self.is_bool(right) || self.is_bool(left);
        let foreign = |expr: &Expr| self.is_foreign(expr) && (self.scope.variable(expr).is_some() || !visible);
        let joins = (visible || relation(binary.op).is_none()) && !foreign(left) && !foreign(right);
        joins.then_some((connective, false, negated))
    }

    /// Whether `expr` is a decision wherever it stands.
    pub(super) fn has_connective(&self, expr: &Expr) -> bool {
        match bare(expr) {
            Expr::Binary(binary) => self.is_bool(expr) && self.gate(binary).is_some(),
            Expr::Unary(unary) => matches!(unary.op, UnOp::Not(_)) && self.is_bool(&unary.expr),
            Expr::Macro(call) => Matches::parse(&call.mac).is_some(),
            _ => false,
        }
    }

    /// Adds the steps of `expr`. Returns its structure over them, and its value.
    pub(super) fn steps(&mut self, builder: &mut Builder, expr: Expr, context: Context) -> (Formula, Term) {
        let mut expr = unwrap(expr);
        if Self::diverges(&expr) {
            return self.exit_step(builder, expr, context);
        }
        match &mut expr {
            Expr::Lit(syn::ExprLit { lit: Lit::Bool(value), .. }) => {
                (Formula::Const(value.value), self.values.terms.constant(value.value))
            }
            Expr::Binary(binary) if let Some(gate) = self.gate(binary) => self.gate_steps(builder, expr, gate, context),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                let operand = unwrap(std::mem::replace(&mut unary.expr, Expr::PLACEHOLDER));
                let inner = Context { by_reference: true, chained: false, ..context };
                let (formula, value) = match &operand {
                    Expr::Binary(_) | Expr::Unary(_) | Expr::Macro(_) if !self.is_foreign(&operand) => {
                        self.steps(builder, operand, inner)
                    }
                    _ if self.is_bool(&operand) || Self::diverges(&operand) => self.steps(builder, operand, inner),
                    // `!` gives a `bool`, whatever it is applied to.
                    _ => self.test(builder, operand, context, quote!(!!)),
                };
                (formula.negated_if(true), self.values.terms.not(value))
            }
            Expr::Let(test) if context.chained => self.let_steps(builder, &test.pat, &mut test.expr, context),
            Expr::Macro(call) if let Some(matches) = Matches::parse(&call.mac) => {
                self.matches_steps(builder, matches, expr.to_token_stream(), context)
            }
            _ => self.test(builder, expr, context, if context.by_reference { quote!(true &) } else { quote!() }),
        }
    }

    fn gate_steps(
        &mut self,
        builder: &mut Builder,
        mut expr: Expr,
        gate: (Connective, bool, bool),
        context: Context,
    ) -> (Formula, Term) {
        let (connective, lazy, negated) = gate;
        // A long chain leans left, and is taken apart without recursion.
        let mut operands = Vec::new();
        while let Expr::Binary(binary) = &mut expr
            && (operands.is_empty() || !negated && self.gate(binary) == Some(gate))
        {
            operands.push(std::mem::replace(&mut *binary.right, Expr::PLACEHOLDER));
            expr = std::mem::replace(&mut *binary.left, Expr::PLACEHOLDER);
        }
        operands.push(expr);
        let mut inner = Context {
            connective,
            by_reference: !lazy,
            chained: context.chained && lazy && connective == Connective::And,
            ..context
        };
        let mut result = self.values.terms.constant(connective.neutral());
        let mut formulas = Vec::new();
        for operand in operands.into_iter().rev() {
            let (formula, value) = self.steps(builder, operand, inner);
            formulas.push(formula);
            let terms = &mut self.values.terms;
            result = terms.join(connective, result, value);
            if lazy {
                inner.runs = if connective == Connective::And {
                    terms.and(inner.runs, value)
                } else {
                    terms.and_not(inner.runs, value)
                };
            }
        }
        let formula = Formula::Gate { connective, lazy, operands: formulas };
        (formula.negated_if(negated), if negated { self.values.terms.not(result) } else { result })
    }

    /// Walks the code of one step. Returns what `walk` does, how the step may be forced, and when
    /// it has a value.
    fn guarded<T>(
        &mut self,
        builder: &mut Builder,
        runs: Term,
        least: Force,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> (T, Force, Term) {
        let forbidden = !self.function.force || self.is_unsafe || self.role != Role::Body;
        let outer = std::mem::replace(&mut self.effect, Force::Freely);
        let runs = self.values.terms.and(runs, builder.open);
        let (result, completes) = self.branch(runs, walk);
        let force = if forbidden { Force::Never } else { self.effect.max(least) };
        self.has_effect(outer);
        let terms = &mut self.values.terms;
        let stops = terms.and_not(runs, completes);
        builder.completes = terms.and_not(builder.completes, stops);
        (result, force, terms.and(completes, if force == Force::Never { runs } else { builder.open }))
    }

    /// A text that is the same for the same code on the same variables, if none of them is mutable.
    fn spelling(&self, text: &str, mark: usize) -> Option<String> {
        let mut reads = self.scope.reads[mark..].to_vec();
        reads.sort_unstable();
        reads.dedup();
        let bindings = reads.iter().filter_map(|&index| self.scope.bindings.get(index));
        let values: Option<Vec<_>> =
            bindings.map(|binding| (!binding.is_mutable()).then_some(&binding.value)).collect();
        Some(format!("{text} {:?}", values?))
    }

    /// Adds a clause, or a variable that holds a boolean `let`. `prefix` makes it a plain `bool`.
    fn test(
        &mut self,
        builder: &mut Builder,
        mut expr: Expr,
        context: Context,
        prefix: TokenStream,
    ) -> (Formula, Term) {
        let (step, tokens, mark) = (builder.steps.len(), expr.to_token_stream(), self.scope.reads.len());
        let binding = self.scope.variable(&expr).map(|binding| &self.scope.bindings[binding]);
        let (fold, origin) = binding.map_or((None, None), |binding| (binding.fold, binding.origin.clone()));
        let constant = matches!(&expr, Expr::Macro(call) if macros::name(&call.mac) == "cfg");
        let comparison = if let Expr::Binary(binary) = &expr { relation(binary.op) } else { None };
        let written = render(tokens.clone());
        let ((value, spelling), mut force, mut present) =
            self.guarded(builder, context.runs, Force::Freely, |this| match comparison {
                Some(relation) => this.comparison(&mut expr, relation),
                None => {
                    let value = this.expr(&mut expr);
                    (this.values.coerce(&value, Sort::BOOL), (written.clone(), false))
                }
            });
        if constant || fold.is_some() {
            (force, present) = (Force::Freely, builder.open);
        }
        let kind = fold.map_or(StepKind::Test, |fold| StepKind::Folded(self.folds[fold].circuit));
        builder.steps.push(Step { kind, force, relation: comparison });
        builder.leaves.push(fold.map_or_else(
            || {
                let spelling = self.spelling(&spelling.0, mark).map(|text| (text, spelling.1));
                let source = Source { tokens, aliases: vec![written.clone()] };
                let (facts, text) = (ConditionFacts { value, present }, origin.unwrap_or(written));
                Leaf::Test(Occurrence { circuit: builder.id, step, facts, text, source, constant, spelling })
            },
            Leaf::Folded,
        ));
        let (circuit, position) = (evaluator(), index(step));
        let expr = if prefix.is_empty() { quote!(#expr) } else { quote!(#prefix (#expr)) };
        builder.code.extend(quote!(if #circuit.runs(#position) { #circuit.test(#expr); }));
        (Formula::Var(step), value)
    }

    /// Lowers a comparison so that the probe logs its operands. Returns its value and normal form.
    fn comparison(&mut self, expr: &mut Expr, relation: Relation) -> (Term, (String, bool)) {
        let Expr::Binary(ExprBinary { left, right, .. }) = expr else { return (Term::FALSE, Default::default()) };
        let (circuit, mut front) = (evaluator(), TokenStream::new());
        let [(a, left_text), (b, right_text)] =
            [(left, quote!(left)), (right, quote!(right))].map(|(operand, side)| {
                let (tap, text) = (Tap::new(operand), render(bare(operand).to_token_stream()));
                let is_item = matches!(bare(operand), Expr::Path(_)) && self.scope.variable(operand).is_none();
                let value = self.expr(operand);
                if tap.is_plain_value() {
                    **operand = Expr::Verbatim(quote!(#circuit.#side(#operand)));
                } else if !is_item {
                    let reference = tap.reference();
                    front.extend(tap.apply(operand, quote!(#circuit.#side(#reference);)));
                } else if !self.is_unsafe {
                    // It may be a `static`, which cannot be moved, or `None`, which has no type alone.
                    **operand = Expr::Verbatim(quote!(*#circuit.#side(&#operand)));
                }
                (value, text)
            });
        tap::prepend(expr, front);
        let total = self.values.is_integer(&a) || self.values.is_integer(&b);
        (self.compare(relation, &a, &b), normal_form(relation, &left_text, &right_text, total))
    }

    fn exit_step(&mut self, builder: &mut Builder, mut expr: Expr, context: Context) -> (Formula, Term) {
        let (value, runs) = (context.connective.neutral(), self.values.terms.and(context.runs, builder.open));
        self.branch(runs, |this| this.expr(&mut expr));
        builder.open = self.values.terms.and_not(builder.open, runs);
        let (circuit, step) = (evaluator(), builder.steps.len());
        builder.steps.push(Step { kind: StepKind::Exit(value), force: Force::Never, relation: None });
        builder.leaves.push(Leaf::Exit(value));
        let position = index(step);
        builder.code.extend(quote!(if #circuit.runs(#position) { #expr; }));
        (Formula::Var(step), self.values.terms.constant(value))
    }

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
            let (facts, spelling) =
                (ConditionFacts { value: matches, present }, self.spelling(&text, mark).map(|text| (text, false)));
            builder.leaves.push(Leaf::Test(Occurrence {
                circuit: builder.id,
                step,
                facts,
                text,
                source,
                constant: false,
                spelling,
            }));
            builder.steps.push(Step { kind: StepKind::Test, force, relation: None });
            let (pattern, position) = (without_bindings(alternative), index(step));
            arms.extend(quote!(#pattern if #circuit.hit(#position) => __logicov::never(),));
        }
        self.matches(pattern, &value, borrows);
        let operands = (first..builder.steps.len()).map(Formula::Var).collect();
        (Formula::Gate { connective: Connective::Or, lazy: true, operands }, any, arms)
    }

    fn matches_steps(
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
    fn let_steps(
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
        let (tap, alternatives, first) = (Tap::new(scrutinee), alternatives(pattern), index(builder.steps.len()));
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
