//! The model builder. It numbers what the walk finds, and keeps three lists of each kind in step: the entries of the
//! model, what the solver knows of them, and where they stand in the source.

mod clauses;
mod graph;

use std::collections::BTreeMap;

use logicov_core::logic::{
    Circuit, Construct, Decision, Formula, Model, Mutant, Point, PointKind, RangeEnd, Repeats, Role, Step,
};
use proc_macro2::{Span, TokenStream};

pub(super) use self::clauses::{Form, Occurrence, Spelling};
use self::graph::GraphBuilder;
use super::SourceMap;
use crate::solve::{ConditionFacts, DecisionFacts, LoopFacts, PointFacts, Term, Terms};
use crate::tokens::{MAX_CLAUSES, line, render, too_many_clauses};

/// The most literals that a model keeps.
const MAX_LITERALS: usize = 2048;

/// What a step stands for in a decision.
pub(super) enum Leaf {
    Test(Box<Occurrence>),
    /// The boolean `let` that has this circuit.
    Folded(usize),
    /// It is no clause, and reads as this value: it diverges, or only binds variables.
    Constant(bool),
}

/// A circuit with the `let`s that it uses folded in.
pub(super) struct Fold {
    circuit: usize,
    formula: Formula,
    occurrences: Vec<Occurrence>,
    tokens: TokenStream,
    reached: Term,
    /// The indices of the `let`s that it uses.
    uses: Vec<usize>,
}

/// A boolean `let`.
struct Kept {
    fold: Fold,
    role: Role,
    /// Whether it is a decision of its own, since no decision in the same role uses it.
    stands_alone: bool,
}

/// How many decisions and points there were at some moment of the walk.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    decisions: usize,
    points: usize,
}

/// What the solver knows of the entries of a model.
#[derive(Default)]
pub(super) struct ModelFacts {
    pub decisions: Vec<DecisionFacts>,
    pub points: Vec<PointFacts>,
    pub loops: BTreeMap<usize, LoopFacts>,
    pub switches: Vec<Term>,
    pub sites: Vec<Term>,
    pub calls: Vec<(String, Term)>,
    pub ends: Vec<ConditionFacts>,
}

/// All that a model builder has gathered.
pub(super) struct Built {
    pub model: Model,
    pub facts: ModelFacts,
    pub sources: SourceMap,
    pub has_callees: bool,
}

/// The model of the code so far.
#[derive(Default)]
pub(super) struct ModelBuilder {
    model: Model,
    graph: GraphBuilder,
    facts: ModelFacts,
    sources: SourceMap,
    has_callees: bool,
    /// The boolean `let`s so far.
    folds: Vec<Kept>,
    /// The number of conditions in the body.
    conditions: usize,
    /// The limit that the function exceeds.
    error: Option<syn::Error>,
}

impl ModelBuilder {
    pub fn finish(self) -> syn::Result<Built> {
        let Self { model, graph, facts, sources, has_callees, error, .. } = self;
        error.map_or(Ok(Built { model: Model { graph: graph.finish(), ..model }, facts, sources, has_callees }), Err)
    }

    pub fn graph(&mut self) -> &mut GraphBuilder {
        &mut self.graph
    }

    /// Ends the walk with `error`, unless an earlier one has.
    pub fn refuse(&mut self, error: syn::Error) {
        self.error.get_or_insert(error);
    }

    pub fn is_refused(&self) -> bool {
        self.error.is_some()
    }

    /// Keeps the literals of `tokens`, for the search to start from.
    pub fn add_literals(&mut self, tokens: TokenStream) {
        let known = &mut self.model.literals;
        for (_, literal) in logicov_core::text::literals(&tokens.to_string()) {
            if known.len() < MAX_LITERALS && !known.contains(&literal) {
                known.push(literal);
            }
        }
    }

    /// Notes that a function is called, and not understood.
    pub fn add_callee(&mut self) {
        self.has_callees = true;
    }

    /// Adds a point at `tokens`, to which control gets where `reached` holds.
    pub fn add_point(
        &mut self,
        role: Role,
        kind: PointKind,
        tokens: TokenStream,
        text: String,
        reached: Term,
    ) -> usize {
        self.facts.points.push(PointFacts { reached, fatal: false });
        self.model.points.push(Point { role, kind, text, line: line(&tokens) });
        self.sources.points.push(tokens);
        self.model.points.len() - 1
    }

    pub fn add_end(&mut self, end: RangeEnd, facts: ConditionFacts) -> usize {
        self.model.ends.push(end);
        self.facts.ends.push(facts);
        self.model.ends.len() - 1
    }

    /// Makes `fork` the head of a loop.
    pub fn add_loop(&mut self, fork: usize, repeats: Repeats, facts: LoopFacts) {
        self.graph.make_loop(fork, repeats);
        self.facts.loops.insert(fork, facts);
    }

    /// Adds a mutant that changes `site`, and that is on where `switch` holds.
    pub fn add_mutant(&mut self, site: &TokenStream, mutant: Mutant, switch: Term, reached: Term) -> usize {
        self.model.mutants.push(mutant);
        self.sources.mutants.push(site.clone());
        self.facts.switches.push(switch);
        self.facts.sites.push(reached);
        self.model.mutants.len() - 1
    }

    /// Notes a call of the function or the macro `name`, which is made where `reached` holds.
    pub fn add_call(&mut self, name: &str, reached: Term) {
        self.facts.calls.push((name.to_owned(), reached));
    }

    pub fn extent(&self) -> Extent {
        Extent { decisions: self.model.decisions.len(), points: self.model.points.len() }
    }

    /// All that was added since `extent` leads only to a panic.
    pub fn mark_fatal_since(&mut self, extent: Extent) {
        self.facts.decisions[extent.decisions..].iter_mut().for_each(|decision| decision.fatal = true);
        self.facts.points[extent.points..].iter_mut().for_each(|point| point.fatal = true);
    }

    /// If `fatal`, an outcome of `decision` leads only to a panic.
    pub fn mark_fatal(&mut self, decision: Option<usize>, fatal: bool) {
        if let Some(index) = decision {
            self.facts.decisions[index].fatal |= fatal;
        }
    }

    /// The outcome of `decision` is the function's result.
    pub fn mark_returned(&mut self, decision: Option<usize>) {
        if let Some(index) = decision {
            self.model.decisions[index].returned = true;
        }
    }

    /// Gives a circuit its number, which comes before those of the circuits inside it.
    pub fn begin_circuit(&mut self) -> usize {
        self.model.circuits.push(Circuit { shape: Formula::Const(false), steps: Vec::new() });
        self.model.circuits.len() - 1
    }

    /// Completes the circuit at `tokens`, which is evaluated to its end where `reached` holds.
    pub fn end_circuit(
        &mut self,
        circuit: usize,
        shape: Formula,
        steps: Vec<(Step, Leaf)>,
        tokens: TokenStream,
        reached: Term,
    ) -> Fold {
        let (steps, leaves): (_, Vec<_>) = steps.into_iter().unzip();
        let (mut occurrences, mut uses) = (Vec::<Occurrence>::new(), Vec::new());
        let formula = shape.substitute(&mut |step| match &leaves[step] {
            _ if occurrences.len() > MAX_CLAUSES || self.error.is_some() => Formula::Const(false),
            Leaf::Constant(value) => Formula::Const(*value),
            Leaf::Test(occurrence) => {
                occurrences.push(Occurrence::clone(occurrence));
                Formula::Var(occurrences.len() - 1)
            }
            Leaf::Folded(circuit) => {
                let index = self.folds.iter().rposition(|kept| kept.fold.circuit == *circuit);
                let (index, first) = (index.expect("a variable's circuit is kept"), occurrences.len());
                let fold = &self.folds[index].fold;
                uses.push(index);
                occurrences.extend_from_slice(&fold.occurrences);
                fold.formula.substitute(&mut |inner| Formula::Var(first + inner))
            }
        });
        self.limit(occurrences.len(), &tokens);
        self.model.circuits[circuit] = Circuit { shape, steps };
        Fold { circuit, formula, occurrences, tokens, reached, uses }
    }

    /// Keeps the value of a boolean `let` for the decisions that use it, and returns its circuit.
    pub fn keep(&mut self, fold: Fold, role: Role, is_decision: bool) -> usize {
        let (circuit, stands_alone) = (fold.circuit, self.absorb(&fold, role) || is_decision);
        self.folds.push(Kept { fold: Fold { uses: Vec::new(), ..fold }, role, stands_alone });
        circuit
    }

    /// Makes `fold` stand for the `let`s that it uses, and says whether any stood alone. An assertion has no
    /// requirements, so it stands for no `let` of the body.
    fn absorb(&mut self, fold: &Fold, role: Role) -> bool {
        let mut any = false;
        for &index in &fold.uses {
            let kept = &mut self.folds[index];
            any |= kept.role == role && std::mem::take(&mut kept.stands_alone);
        }
        any
    }

    /// Makes a decision of each `let` that stands alone, and forgets the others.
    pub fn promote_unused_folds(&mut self, terms: &Terms) {
        for Kept { fold, role, .. } in std::mem::take(&mut self.folds).into_iter().filter(|kept| kept.stands_alone) {
            self.add_decision(fold, role, Construct::Value, terms);
        }
    }

    /// Adds the decision that `fold` is, unless it has no clause.
    pub fn add_decision(&mut self, fold: Fold, role: Role, construct: Construct, terms: &Terms) -> Option<usize> {
        self.absorb(&fold, role);
        let Fold { circuit, formula, occurrences, tokens, reached, .. } = fold;
        self.conditions += if role == Role::Body { occurrences.len() } else { 0 };
        self.limit(self.conditions, &tokens);
        if self.error.is_some() || occurrences.is_empty() {
            return None;
        }
        let (conditions, clauses) = clauses::merge(terms, &occurrences);
        self.model.decisions.push(Decision {
            role,
            circuit,
            text: format!("{}{}", if construct == Construct::LetElse { "let " } else { "" }, render(tokens.clone())),
            construct,
            line: line(&tokens),
            returned: false,
            by_clause: formula
                .substitute(&mut |index| Formula::Var(conditions[index].clause).negated_if(conditions[index].negated)),
            by_condition: formula,
            conditions,
            clauses,
        });
        let (conditions, sources) = occurrences.into_iter().map(|own| (own.facts, own.source)).unzip();
        self.facts.decisions.push(DecisionFacts { reached, fatal: false, conditions });
        self.sources.decisions.push((tokens, sources));
        Some(self.model.decisions.len() - 1)
    }

    /// Ends the walk if the decision `tokens` makes for too many `conditions`.
    fn limit(&mut self, conditions: usize, tokens: &TokenStream) {
        if conditions > MAX_CLAUSES {
            let span = tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
            self.refuse(too_many_clauses(span));
        }
    }
}
