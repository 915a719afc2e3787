//! From circuits to decisions: folding boolean `let`s in, and merging conditions into clauses.

use std::collections::HashMap;

use logicov_core::logic::{Circuit, Clause, Condition, Connective, Decision, Formula, Next, Role};
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{BinOp, Expr, Pat, UnOp};

use super::circuit::{Builder, Context, Leaf, Occurrence, evaluator};
use super::flow::index;
use super::pattern_test::PatternTest;
use super::scope::Scope;
use super::{Lowerer, MAX_CLAUSES, Node, bare, limits, render, tap, text};
use crate::solve::{DecisionFacts, Term};

/// A circuit with the `let`s that it uses folded in.
pub(super) struct Fold {
    pub circuit: usize,
    formula: Formula,
    occurrences: Vec<Occurrence>,
    tokens: TokenStream,
    reached: Term,
    /// Whether it is a decision of its own if no decision uses it.
    stands_alone: bool,
}

/// A lowered condition.
#[derive(Default)]
pub(super) struct Decided {
    pub value: Term,
    /// Its decision, unless it has no clause.
    pub index: Option<usize>,
    /// What the probe has to run before the construct that it belongs to.
    pub front: TokenStream,
}

const WHOLE: Context = Context { runs: Term::TRUE, connective: Connective::And, by_reference: false, chained: true };

/// Whether `expr` gives a variable its first value. Rust then needs to see the connectives.
fn initializes(scope: &Scope, expr: &mut Expr) -> bool {
    fn assigns(scope: &Scope, mut node: Node) -> bool {
        let mut found = matches!(&node, Node::Expr(Expr::Assign(assign)) if scope.variable(&assign.left).is_some_and(|binding| scope.bindings[binding].deferred));
        node.children(&mut |child| found |= assigns(scope, child));
        found
    }
    scope.bindings.iter().any(|binding| binding.deferred) && assigns(scope, Node::Expr(expr))
}

impl Lowerer<'_> {
    /// Lowers a decision in place. The variables of its `let`s stay in scope.
    pub(super) fn decision(&mut self, expr: &mut Expr, construct: &str) -> Decided {
        if initializes(&self.scope, expr) {
            return Decided { value: self.operand_decisions(expr, construct), ..Decided::default() };
        }
        let tokens = bare(expr).to_token_stream();
        let (fold, value, front) = match expr {
            // Before edition 2024 a `let` cannot be chained, so the whole circuit goes into its tap.
            Expr::Let(test) if construct != "guard" => self.lone_let(&test.pat, &mut test.expr, tokens),
            _ => {
                let (fold, value) = self.circuit(expr, tokens);
                (fold, value, TokenStream::new())
            }
        };
        Decided { value, index: self.register(fold, construct), front }
    }

    /// Keeps the connectives of `expr`, and makes each operand a decision of its own.
    fn operand_decisions(&mut self, expr: &mut Expr, construct: &str) -> Term {
        let assigns = initializes(&self.scope, expr) && !matches!(expr, Expr::Let(_));
        match expr {
            Expr::Paren(syn::ExprParen { expr, .. }) | Expr::Group(syn::ExprGroup { expr, .. }) => {
                self.operand_decisions(expr, construct)
            }
            Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
                let value = self.operand_decisions(&mut unary.expr, construct);
                self.values.terms.not(value)
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                let (left, is_and) =
                    (self.operand_decisions(&mut binary.left, construct), matches!(binary.op, BinOp::And(_)));
                let runs = if is_and { left } else { self.values.terms.not(left) };
                let (right, _) = self.branch(runs, |this| this.operand_decisions(&mut binary.right, construct));
                self.values.terms.choose(runs, right, left)
            }
            _ if assigns => {
                // Even a step that always runs would hide the assignment behind an `if`.
                let tokens = expr.to_token_stream();
                let result = tap::local("__result");
                // With `&` or `==` as a connective, it would be this same decision again.
                let value = if self.has_connective(expr) { self.binary(expr) } else { self.expr(expr) };
                let value = super::value::Value::Scalar(self.values.coerce(&value, logicov_core::logic::Sort::BOOL));
                self.scoped(|this| {
                    this.scope.bind(&result, value, false, false);
                    if let Some(binding) = this.scope.bindings.last_mut() {
                        binding.origin = Some(render(tokens.clone()));
                    }
                    let mut test = syn::parse_quote!(#result);
                    let (fold, value) = this.circuit(&mut test, tokens);
                    this.register(fold, construct);
                    *expr = tap::block(quote!(let #result = #expr; #test));
                    value
                })
            }
            _ if matches!(expr, Expr::Let(_)) => self.values.terms.likely(),
            _ => self.decision(expr, construct).value,
        }
    }

    /// Lowers the value of a boolean `let`, for the decisions that use it to fold in.
    pub(super) fn fold(&mut self, expr: &mut Expr) -> (Option<usize>, Term) {
        if initializes(&self.scope, expr) {
            return (None, self.decision(expr, "decision").value);
        }
        let stands_alone = self.has_connective(expr);
        let (fold, value) = self.circuit(expr, bare(expr).to_token_stream());
        self.folds.push(Fold { stands_alone, ..fold });
        (Some(self.folds.len() - 1), value)
    }

    /// Makes a decision of each `let` with a connective that no decision has used.
    pub(super) fn promote_unused_folds(&mut self) {
        for fold in std::mem::take(&mut self.folds).into_iter().filter(|fold| fold.stands_alone) {
            self.register(fold, "decision");
        }
    }

    /// Lowers `let pattern = scrutinee else otherwise`. Returns the probe's statements around it.
    pub(super) fn let_else(&mut self, pattern: &Pat, scrutinee: &mut Expr, otherwise: &mut Expr) -> [TokenStream; 2] {
        let pattern = if let Pat::Type(typed) = pattern { &typed.pat } else { pattern };
        let tokens = quote!(#pattern = #scrutinee);
        let (first, at, fork) = (self.scope.bindings.len(), tokens.clone(), self.fork(|| quote!(let #tokens)));
        let (fold, matches, front, back);
        // A tap would cut short the life of the temporaries in `(&a(), &b())`.
        if matches!(bare(scrutinee), Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_))
            && render(scrutinee.to_token_stream()).contains('&')
        {
            let (mut builder, reached) = self.begin();
            let test = PatternTest {
                pattern,
                alternatives: std::slice::from_ref(pattern),
                scrutinee,
                whole: tokens.clone(),
                is_let: true,
            };
            let (shape, value, _) = self.pattern_steps(&mut builder, test, Term::TRUE);
            let (subject, id) = (&self.function.subject, index(builder.id));
            (fold, matches, front) = (self.finish(builder, shape, reached, tokens), value, TokenStream::new());
            back = Some(quote!(#subject.enter(#id).settle));
        } else {
            ((fold, matches, front), back) = (self.lone_let(pattern, scrutinee, tokens), None);
        }
        let decision = self.register(fold, "let");
        let bound = self.scope.bindings.split_off(first);
        let fails = self.values.terms.not(matches);
        self.arrive(fork, decision);
        let (goes_on, _) = self.branch(matches, |this| this.edge(fork, "true", &at, false));
        let (_, fatal) = self.outcome(fails, |this| {
            let (_, mark) = this.along(fork, "false", &at, true, |this| {
                this.expr(otherwise);
                this.connect(Next::Nowhere);
            });
            tap::prepend(otherwise, mark);
            super::value::Value::Never
        });
        self.narrow(matches);
        self.scope.bindings.extend(bound);
        self.mark_fatal(decision, fatal);
        tap::prepend(otherwise, back.iter().map(|settle| quote!(#settle(false);)).collect());
        let (back, goes_on) = (back.iter(), goes_on.iter());
        [front, quote!(#(#back(true);)* #(__logicov::pass(#goes_on);)*)]
    }

    fn lone_let(&mut self, pattern: &Pat, scrutinee: &mut Expr, tokens: TokenStream) -> (Fold, Term, TokenStream) {
        let (mut builder, reached) = self.begin();
        let (circuit, subject, id) = (evaluator(), &self.function.subject, index(builder.id));
        let wrap = |look| quote!({ let #circuit = #subject.enter(#id); #look #circuit.decide(); });
        let (shape, value, front) = self.tapped_steps(&mut builder, pattern, scrutinee, Term::TRUE, wrap);
        (self.finish(builder, shape, reached, tokens), value, front)
    }

    fn circuit(&mut self, expr: &mut Expr, tokens: TokenStream) -> (Fold, Term) {
        let (mut builder, reached) = self.begin();
        let (shape, value) = self.steps(&mut builder, std::mem::replace(expr, Expr::PLACEHOLDER), WHOLE);
        let (circuit, subject, id) = (evaluator(), &self.function.subject, index(builder.id));
        let (enter, code, chain) = (quote!(let #circuit = #subject.enter(#id)), &builder.code, &builder.chain);
        *expr = if chain.is_empty() {
            tap::block(quote!(#enter; #code #circuit.decide()))
        } else {
            Expr::Verbatim(quote!(#enter && #(#chain &&)* { #code #circuit.decide() }))
        };
        (self.finish(builder, shape, reached, tokens), value)
    }

    fn begin(&mut self) -> (Builder, Term) {
        let id = self.model.circuits.len();
        self.model.circuits.push(Circuit { shape: Formula::Const(false), steps: Vec::new() });
        let (steps, leaves, code, chain) = Default::default();
        (Builder { id, steps, leaves, code, chain, completes: Term::TRUE, open: Term::TRUE }, self.reached())
    }

    fn finish(&mut self, builder: Builder, shape: Formula, reached: Term, tokens: TokenStream) -> Fold {
        let mut occurrences: Vec<Occurrence> = Vec::new();
        let formula = shape.substitute(&mut |step| match &builder.leaves[step] {
            _ if occurrences.len() > MAX_CLAUSES || self.error.is_some() => Formula::Const(false),
            Leaf::Exit(value) => Formula::Const(*value),
            Leaf::Test(occurrence) => {
                occurrences.push(occurrence.clone());
                Formula::Var(occurrences.len() - 1)
            }
            Leaf::Folded(fold) => {
                let (fold, first) = (&mut self.folds[*fold], occurrences.len());
                fold.stands_alone = false;
                occurrences.extend_from_slice(&fold.occurrences);
                fold.formula.substitute(&mut |inner| Formula::Var(first + inner))
            }
        });
        self.limit(occurrences.len(), &tokens);
        self.model.circuits[builder.id] = Circuit { shape, steps: builder.steps };
        let reached = self.values.terms.and(reached, builder.completes);
        Fold { circuit: builder.id, formula, occurrences, tokens, reached, stands_alone: false }
    }

    /// Ends the walk if the decision `tokens` makes for too many `conditions`.
    fn limit(&mut self, conditions: usize, tokens: &TokenStream) {
        if conditions > MAX_CLAUSES && self.error.is_none() {
            let span = tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
            self.error = Some(limits::too_many_clauses(span));
        }
    }

    /// Adds the decision that `fold` is, unless it has no clause.
    fn register(&mut self, fold: Fold, construct: &str) -> Option<usize> {
        let Fold { circuit, formula, occurrences, tokens, reached, .. } = fold;
        self.conditions += if self.role == Role::Body { occurrences.len() } else { 0 };
        self.limit(self.conditions, &tokens);
        if self.error.is_some() || occurrences.is_empty() {
            return None;
        }
        let (conditions, clauses) = self.merge(&occurrences);
        self.model.decisions.push(Decision {
            role: self.role,
            circuit,
            text: format!("{}{}", if construct == "let" { "let " } else { "" }, render(tokens.clone())),
            construct: construct.to_owned(),
            line: text::line(&tokens),
            returned: false,
            by_clause: formula
                .substitute(&mut |index| Formula::Var(conditions[index].clause).negated_if(conditions[index].negated)),
            by_condition: formula,
            conditions,
            clauses,
        });
        self.decisions.push(DecisionFacts {
            reached,
            fatal: false,
            conditions: occurrences.iter().map(|occurrence| occurrence.facts).collect(),
        });
        self.sources.decisions.push((tokens, occurrences.into_iter().map(|occurrence| occurrence.source).collect()));
        Some(self.decisions.len() - 1)
    }

    /// Gives occurrences one clause where their terms, or else their spellings, are the same or
    /// complementary.
    fn merge(&self, occurrences: &[Occurrence]) -> (Vec<Condition>, Vec<Clause>) {
        let (mut conditions, mut clauses) = (Vec::new(), Vec::<Clause>::new());
        // Each maps to a clause, and whether that is the negation of the key.
        let (mut by_term, mut by_spelling) = (HashMap::new(), HashMap::new());
        for (position, occurrence) in occurrences.iter().enumerate() {
            let Occurrence { circuit, step, facts, text, source, constant, spelling } = occurrence;
            let (term, term_negated) = self.values.terms.strip_negation(facts.value);
            let term = self.values.terms.as_number(term).is_none().then_some(term);
            let (clause, negated) = if let Some(&(clause, flipped)) = term.and_then(|term| by_term.get(&term)) {
                (clause, term_negated != flipped)
            } else if let Some((spelling, negated)) = spelling
                && let Some(&(clause, flipped)) = by_spelling.get(spelling)
            {
                let known: &mut Clause = &mut clauses[clause];
                known.presumed |= term.is_some();
                (clause, *negated != flipped)
            } else {
                by_term.extend(term.map(|term| (term, (clauses.len(), term_negated))));
                by_spelling.extend(spelling.iter().map(|(spelling, negated)| (spelling, (clauses.len(), *negated))));
                clauses.push(Clause { first: position, constant: *constant, presumed: false });
                (clauses.len() - 1, false)
            };
            conditions.push(Condition {
                circuit: *circuit,
                step: *step,
                clause,
                negated,
                text: text.clone(),
                line: text::line(&source.tokens),
            });
        }
        (conditions, clauses)
    }
}
