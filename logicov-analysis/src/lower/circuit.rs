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

use logicov_core::logic::{Algebra, Connective, Force, Formula, Op, Relation, Role, Sort, Step, StepKind};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ExprBinary, Lit, UnOp};

use super::flow::index;
use super::macros::{self, Matches};
use super::operators::{is_constant, normal_form, relation};
use super::scope::Binding;
use super::tap::{self, Tap};
use super::value::Value;
use super::{Lowerer, Source, bare, render};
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

/// Whether `expr` is written as a variant or a struct is, and so is no number.
fn is_variant(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(path) => {
            path.path.segments.last().is_some_and(|last| last.ident.to_string().starts_with(char::is_uppercase))
                && !is_constant(expr)
        }
        Expr::Call(call) => is_variant(&call.func),
        Expr::Reference(reference) => is_variant(&reference.expr),
        other => matches!(other, Expr::Struct(_)),
    }
}

impl Lowerer<'_> {
    /// Adds the steps of `expr`. Returns its structure over them, and its value.
    pub(super) fn steps(&mut self, builder: &mut Builder, expr: Expr, context: Context) -> (Formula, Term) {
        let mut expr = unwrap(expr);
        if Self::diverges(&expr) {
            return self.exit_step(builder, expr, context);
        }
        // In `let mut ok = true; ok = ok && ..`, the first `ok` is no clause.
        if let Some(value) = self.scope.variable(&expr).and_then(|binding| self.scope.bindings[binding].literal) {
            builder.code.extend(quote!(let _ = &#expr;));
            return (Formula::Const(value), self.values.terms.constant(value));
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
            operands.push((Some(binary.op), std::mem::replace(&mut *binary.right, Expr::PLACEHOLDER)));
            expr = std::mem::replace(&mut *binary.left, Expr::PLACEHOLDER);
        }
        operands.push((None, expr));
        let may_swap = operands.iter().all(|(_, operand)| !matches!(operand, Expr::Let(_) | Expr::Lit(_)));
        let mut inner = Context {
            connective,
            by_reference: !lazy,
            chained: context.chained && lazy && connective == Connective::And,
            ..context
        };
        let mut result = self.values.terms.constant(connective.neutral());
        let mut formulas = Vec::new();
        for (operator, operand) in operands.into_iter().rev() {
            let swap = operator
                .filter(|_| may_swap)
                .map(|operator| self.mutate_connective(operator, &operand, (builder.id, builder.steps.len())));
            let (terms, swap) = (&mut self.values.terms, swap.unwrap_or(Term::FALSE));
            if lazy {
                let settled = if connective == Connective::And { terms.not(result) } else { result };
                let skips = terms.binary(Op::Xor, settled, swap);
                inner.runs = terms.and_not(context.runs, skips);
            }
            let (formula, value) = self.steps(builder, operand, inner);
            formulas.push(formula);
            let terms = &mut self.values.terms;
            let swapped = if swap == Term::FALSE { result } else { terms.join(connective.opposite(), result, value) };
            let joined = terms.join(connective, result, value);
            result = terms.choose(swap, swapped, joined);
        }
        let formula = Formula::Gate { connective, lazy, operands: formulas };
        (formula.negated_if(negated), if negated { self.values.terms.not(result) } else { result })
    }

    /// Walks the code of one step. Returns what `walk` does, how the step may be forced, and when
    /// it has a value.
    pub(super) fn guarded<T>(
        &mut self,
        builder: &mut Builder,
        runs: Term,
        least: Force,
        walk: impl FnOnce(&mut Self) -> T,
    ) -> (T, Force, Term) {
        let forbidden = !self.function.force || self.is_unsafe || self.role == Role::Precondition;
        let outer = std::mem::replace(&mut self.effect, Force::Freely);
        let runs = self.values.terms.and(runs, builder.open);
        let (result, completes) = self.aside(!builder.steps.is_empty(), |this| this.branch(runs, walk));
        let force = if forbidden { Force::Never } else { self.effect.max(least) };
        self.has_effect(outer);
        let terms = &mut self.values.terms;
        let stops = terms.and_not(runs, completes);
        builder.completes = terms.and_not(builder.completes, stops);
        (result, force, terms.and(completes, if force == Force::Never { runs } else { builder.open }))
    }

    /// A text that is the same for the same code on the same variables, if none of them is mutable.
    pub(super) fn spelling(&self, text: &str, mark: usize) -> Option<String> {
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
        let (position, tokens, mark) = (builder.steps.len(), expr.to_token_stream(), self.scope.reads.len());
        let binding = self.scope.variable(&expr).map(|binding| &self.scope.bindings[binding]);
        let (fold, origin) = binding.map_or((None, None), |binding| (binding.fold, binding.origin.clone()));
        let constant = matches!(&expr, Expr::Macro(call) if macros::name(&call.mac) == "cfg");
        let written = render(tokens.clone());
        let mut step =
            Step::plain(fold.map_or(StepKind::Test, |fold| StepKind::Folded(self.folds[fold].circuit)), Force::Freely);
        let (mut operands, mut spelling) = (None, (written.clone(), false));
        let (mut value, force, mut present) = self.guarded(builder, context.runs, Force::Freely, |this| match &expr {
            Expr::Binary(binary) if let Some(relation) = relation(binary.op) => {
                let value;
                (value, operands, spelling) = this.comparison(&mut expr, relation, &mut step);
                value
            }
            _ => {
                let value = this.expr(&mut expr);
                this.values.coerce(&value, Sort::BOOL)
            }
        });
        let mut lowered = if prefix.is_empty() { quote!(#expr) } else { quote!(#prefix (#expr)) };
        if constant || fold.is_some() {
            present = builder.open;
        } else {
            step.force = force;
            if let Some(site) = self.site(&tokens) {
                value = self.mutate_test(&site, &mut lowered, value);
            }
        }
        builder.steps.push(step);
        builder.leaves.push(fold.map_or_else(
            || {
                let spelling = self.spelling(&spelling.0, mark).map(|text| (text, spelling.1));
                let source = Source { tokens, aliases: vec![written.clone()] };
                let (facts, text) = (ConditionFacts { value, present, operands }, origin.unwrap_or(written));
                Leaf::Test(Occurrence { circuit: builder.id, step: position, facts, text, source, constant, spelling })
            },
            Leaf::Folded,
        ));
        let (circuit, number) = (evaluator(), index(position));
        builder.code.extend(quote!(if #circuit.runs(#number) { #circuit.test(#lowered); }));
        (Formula::Var(position), value)
    }

    /// Lowers a comparison so that the probe logs its operands, and describes it in `step`. Returns
    /// its value, its operands if they are integers, and its normal form.
    fn comparison(
        &mut self,
        expr: &mut Expr,
        relation: Relation,
        step: &mut Step,
    ) -> (Term, Option<(Term, Term)>, (String, bool)) {
        let site = self.site(expr);
        let Expr::Binary(ExprBinary { left, right, .. }) = expr else { return Default::default() };
        (step.relation, step.constant) = (Some(relation), [is_constant(left), is_constant(right)]);
        let may_mutate = !tap::is_pure(right) && self.scope.bindings.iter().any(Binding::is_mutable);
        let names_variant = [&left, &right].into_iter().any(|operand| is_variant(operand));
        let (circuit, mut front) = (evaluator(), TokenStream::new());
        let [(a, left_text), (b, right_text)] = [(left, index(0)), (right, index(1))].map(|(operand, side)| {
            let (tap, text) = (Tap::new(operand, self), render(bare(operand).to_token_stream()));
            let is_item = matches!(bare(operand), Expr::Path(_)) && self.scope.variable(operand).is_none();
            let value = self.expr(operand);
            if matches!(bare(operand), Expr::Lit(syn::ExprLit { lit: Lit::ByteStr(_), .. })) {
                front.extend(quote!(#circuit.side_at(#side, &#operand[..]);));
            } else if tap.is_plain_value() {
                **operand = Expr::Verbatim(quote!(#circuit.side(#side, #operand)));
            } else if !tap.keeps_place() && may_mutate {
                // A borrow of one side would keep the other from changing it.
            } else if !is_item {
                let reference = tap.reference();
                front.extend(tap.apply(operand, quote!(#circuit.side_at(#side, #reference);)));
            } else if !self.is_unsafe {
                // It may be a `static`, which cannot be moved, or `None`, which has no type alone.
                **operand = Expr::Verbatim(quote!(*#circuit.side_at(#side, &#operand)));
            }
            (value, text)
        });
        let value = self.mutate_boundary(site.as_ref(), expr, relation, &a, &b);
        tap::prepend(expr, front);
        let operands = self.values.pair(&a, &b);
        let has_neighbours =
            |value: &Value| matches!(value, Value::Scalar(_) | Value::Untyped(_) | Value::Foreign { float: true, .. });
        if relation.is_ordering() || has_neighbours(&a) && has_neighbours(&b) && !names_variant {
            let terms = &self.values.terms;
            let is_at = |term: Term, end: fn(Sort) -> u128| terms.as_number(term) == Some(end(terms.sort(term)));
            let [below, above] = operands.map_or([true; 2], |(a, b)| {
                [(a, b), (b, a)].map(|(low, high)| !is_at(low, Sort::max) && !is_at(high, Sort::min))
            });
            step.sides = [below, true, above];
        }
        let total = self.values.is_integer(&a) || self.values.is_integer(&b);
        (value, operands, normal_form(relation, &left_text, &right_text, total))
    }

    fn exit_step(&mut self, builder: &mut Builder, mut expr: Expr, context: Context) -> (Formula, Term) {
        let (value, runs) = (context.connective.neutral(), self.values.terms.and(context.runs, builder.open));
        self.aside(true, |this| this.branch(runs, |this| this.expr(&mut expr)));
        builder.open = self.values.terms.and_not(builder.open, runs);
        let (circuit, step) = (evaluator(), builder.steps.len());
        builder.steps.push(Step::plain(StepKind::Exit(value), Force::Never));
        builder.leaves.push(Leaf::Exit(value));
        let position = index(step);
        builder.code.extend(quote!(if #circuit.runs(#position) { #expr; }));
        (Formula::Var(step), self.values.terms.constant(value))
    }
}
