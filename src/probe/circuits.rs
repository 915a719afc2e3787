//! The circuits of one function, compiled so that its probe can evaluate them.

use std::sync::atomic::{AtomicBool, Ordering};

use logicov_core::logic::{Model, Mutant, Role};

use super::Evaluator;
use super::program::Program;

pub(crate) struct Circuits {
    model: &'static Model,
    /// Per circuit, its program.
    programs: Vec<Program>,
    /// Per mutant, the circuit in which it swaps a connective, and the program for that.
    swaps: Vec<Option<(usize, Program)>>,
    /// Per circuit, its decision.
    decisions: Vec<Option<usize>>,
    has_escaped: AtomicBool,
}

impl Circuits {
    pub fn new(model: &'static Model) -> Self {
        let mut decisions = vec![None; model.circuits.len()];
        for (index, decision) in model.decisions.iter().enumerate() {
            decisions[decision.circuit] = Some(index);
        }
        let swap = |mutant: &Mutant| {
            let (circuit, step) = mutant.swap?;
            Some((circuit, Program::new(&model.circuits[circuit].shape.swapped_before(step))))
        };
        let programs = model.circuits.iter().map(|circuit| Program::new(&circuit.shape)).collect();
        let swaps = model.mutants.iter().map(swap).collect();
        Self { model, programs, swaps, decisions, has_escaped: AtomicBool::new(false) }
    }

    /// The decision that `circuit` evaluates, unless it is a `let` that is folded into others.
    pub fn decision(&self, circuit: usize) -> Option<usize> {
        self.decisions[circuit]
    }

    /// Whether a decision of the probe has run on another thread, where it is not seen.
    pub fn has_escaped(&self) -> bool {
        self.has_escaped.load(Ordering::Relaxed)
    }

    /// Begins an evaluation of `circuit`.
    pub fn enter(&'static self, circuit: usize) -> Evaluator {
        let program = |mutant: Option<usize>| match mutant.and_then(|mutant| self.swaps[mutant].as_ref()) {
            Some((swapped, program)) if *swapped == circuit => program,
            _ => &self.programs[circuit],
        };
        let evaluator = Evaluator::new(circuit, &self.model.circuits[circuit], program);
        let is_in_body = |decision: usize| self.model.decisions[decision].role == Role::Body;
        if !evaluator.is_traced() && self.decision(circuit).is_some_and(is_in_body) {
            self.has_escaped.store(true, Ordering::Relaxed);
        }
        evaluator
    }
}
