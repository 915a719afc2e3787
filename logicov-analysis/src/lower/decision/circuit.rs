//! A circuit under construction, and the conditions under which its steps run.

use logicov_core::logic::{Force, Formula, Role, Step};
use proc_macro2::TokenStream;

use crate::instrument::record::sites::{Site, extent};
use crate::instrument::{Checked, CircuitProbe};
use crate::lower::model::{Fold, Leaf};
use crate::lower::walk::Walk;
use crate::solve::Term;

/// The steps of one boolean expression so far.
pub(super) struct Circuit {
    pub id: usize,
    pub probe: CircuitProbe,
    steps: Vec<(Step, Leaf)>,
    /// Control gets to its start.
    reached: Term,
    /// No test so far panics or leaves the decision.
    completes: Term,
    /// The next step can be forced: its variables exist, and no exit has been taken.
    pub open: Term,
}

/// What walking the code of a step has shown.
pub(super) struct Walked<T> {
    pub result: T,
    /// When the step may be forced.
    pub force: Force,
    /// It has a value.
    pub present: Term,
}

impl Circuit {
    pub fn begin(walk: &mut Walk) -> Self {
        let (id, reached) = (walk.model.begin_circuit(), walk.eval.reached());
        Self { id, probe: walk.probe.circuit(id), steps: Vec::new(), reached, completes: Term::TRUE, open: Term::TRUE }
    }

    /// The index that the next step gets.
    pub fn next(&self) -> usize {
        self.steps.len()
    }

    /// Adds a step, and returns its variable.
    pub fn push(&mut self, step: Step, leaf: Leaf) -> Formula {
        self.steps.push((step, leaf));
        Formula::Var(self.steps.len() - 1)
    }

    /// How freely the next step may be forced, going by its form; and the copy that `check` makes of it, if that can be
    /// needed. Rust evaluates the step where `runs` holds.
    pub fn check(&self, walk: &Walk, runs: Term, check: impl FnOnce() -> Option<Checked>) -> (Force, Option<Checked>) {
        let is_forbidden = walk.function.force == Some(false)
            || walk.eval.premises().is_unsafe
            || walk.around().role == Role::Precondition;
        match (!is_forbidden).then(check) {
            None => (Force::Never, None),
            Some(None) => (Force::Carefully, None),
            Some(checked) => (Force::Freely, checked.filter(|_| !self.steps.is_empty() || runs != Term::TRUE)),
        }
    }

    /// Walks the `code` of the next step, which Rust evaluates where `runs` holds. It is forced no more freely than
    /// `least` says.
    pub fn guarded<T>(
        &mut self,
        walk: &mut Walk,
        runs: Term,
        least: Force,
        code: impl FnOnce(&mut Walk, &CircuitProbe) -> T,
    ) -> Walked<T> {
        let (outer, runs) = (walk.eval.path().replace_unforcible(false), walk.eval.terms().and(runs, self.open));
        let (result, completes) =
            walk.aside(!self.steps.is_empty(), |walk| walk.branch(runs, |walk| code(walk, &self.probe)));
        let is_unforcible = walk.eval.path().replace_unforcible(outer);
        walk.eval.path().replace_unforcible(outer || is_unforcible);
        let (force, terms) = (if is_unforcible { Force::Never } else { least }, walk.eval.terms());
        let stops = terms.and_not(runs, completes);
        self.completes = terms.and_not(self.completes, stops);
        let is_forced = force == Force::Freely || force == Force::Carefully && walk.function.force == Some(true);
        Walked { result, force, present: terms.and(completes, if is_forced { self.open } else { runs }) }
    }

    /// Hands the circuit, which stands at `tokens` and has this `shape`, to the model.
    pub fn end(self, walk: &mut Walk, shape: Formula, tokens: TokenStream) -> Fold {
        let reached = walk.eval.terms().and(self.reached, self.completes);
        walk.probe.note(walk.probe.ask(|| Site::Circuit { circuit: self.id, extent: extent(&tokens) }));
        walk.model.end_circuit(self.id, shape, self.steps, tokens, reached)
    }
}
