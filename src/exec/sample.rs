//! One run of the probe, seen as evaluations of decisions.

use std::collections::BTreeSet;
use std::rc::Rc;

use logicov_core::logic::{Condition, Decision, Row, View};

use super::{Function, Returned};
use crate::input::Tape;
use crate::probe::{ArmReading, Calls, Evaluation, How, Operand, Seen, Stop};

/// An input, and what the probe did with it.
#[derive(Clone)]
pub(crate) struct Sample {
    pub tape: Tape,
    pub observations: Vec<Observation>,
    pub points: Vec<usize>,
    /// The points of the control-flow graph, in order and with repeats.
    pub path: Vec<usize>,
    /// The values that `match`es have tested against the ends of ranges.
    pub arms: Vec<ArmReading>,
    pub ticks: usize,
    pub result: Result<Returned, Stop>,
    /// The oracle's result, if it was asked.
    pub expected: Option<Result<Returned, Stop>>,
    /// The mutants that the run got to.
    pub switches: BTreeSet<usize>,
    /// The calls that it made, if a mutant has to keep to them.
    pub calls: Option<Rc<Calls>>,
    /// The ordinals and steps that panic when they are forced.
    pub panicking: Vec<(usize, usize)>,
}

impl Sample {
    /// Whether the input may serve as a witness.
    pub fn is_valid(&self) -> bool {
        self.result.is_ok()
    }

    /// A copy for keeping, which holds no argument alive, unless this one holds none. It cannot be compared.
    pub fn lightened(&self) -> Option<Self> {
        let light =
            || Self { result: self.result.clone().map(|_| Returned::default()), expected: None, ..self.clone() };
        self.result.as_ref().is_ok_and(Returned::holds_arguments).then(light)
    }

    /// Whether the results differ, the function panics or aborts where the oracle answers, or the oracle overflows where the
    /// function answers.
    pub fn disagrees(&self) -> bool {
        match (&self.result, &self.expected) {
            (Ok(actual), Some(Ok(expected))) => actual != expected,
            (Err(stop), Some(Ok(_))) => stop.is_failure(),
            (Ok(_), Some(Err(stop))) => stop.is_overflow(),
            _ => false,
        }
    }

    /// The evaluations of `decision`, with their indices.
    pub fn of(&self, decision: usize) -> impl Iterator<Item = (usize, &Observation)> {
        self.observations.iter().enumerate().filter(move |(_, observation)| observation.decision == decision)
    }

    /// How many evaluations of the same decision come before `observation`, which is one of its own.
    pub fn repeat(&self, observation: &Observation) -> usize {
        self.of(observation.decision).position(|(_, other)| std::ptr::eq(other, observation)).unwrap_or(0)
    }
}

/// One evaluation of a decision.
#[derive(Clone)]
pub(crate) struct Observation {
    /// The index of the decision.
    pub decision: usize,
    /// The decision itself.
    pub source: &'static Decision,
    /// One entry per condition.
    pub conditions: Vec<Seen>,
    pub(super) evaluation: Rc<Evaluation>,
}

impl Observation {
    /// `evaluation` as one of a decision, unless it is of a `let` that is folded into others.
    pub fn of(function: &Function, evaluation: &Rc<Evaluation>) -> Option<Self> {
        let decision = function.circuits.decision(evaluation.circuit)?;
        let source = &function.suite.model.decisions[decision];
        let seen = |own: &Condition| Some(evaluation.of(own.circuit)?.steps[own.step].clone());
        let conditions = source.conditions.iter().map(|own| seen(own).unwrap_or_default()).collect();
        Some(Self { decision, source, conditions, evaluation: Rc::clone(evaluation) })
    }

    /// The conditions that got their value, or lack one, in this way.
    pub fn with(&self, how: How) -> impl Iterator<Item = &'static Condition> {
        self.source.conditions.iter().zip(&self.conditions).filter(move |(_, seen)| seen.how == how).map(|(own, _)| own)
    }

    /// Whether `other`, an evaluation of one of its circuits in another run, has the values that the function found here.
    pub(super) fn is_repeated_by(&self, other: &Evaluation) -> bool {
        let own = self.source.conditions.iter().zip(&self.conditions);
        own.filter(|(condition, seen)| condition.circuit == other.circuit && seen.how == How::Evaluated)
            .all(|(condition, seen)| other.steps[condition.step].value == seen.value)
    }

    /// Whether a condition has a value that is not known yet.
    pub fn is_pending(&self) -> bool {
        self.conditions.iter().any(|seen| seen.how == How::Pending)
    }

    /// The values known so far, unless two occurrences of a clause disagree.
    pub fn values(&self, view: View) -> Option<Vec<Option<bool>>> {
        self.source.values(view, &|condition| self.conditions[condition].value)
    }

    /// The variables of `view` that no input can change, since they compare types with one value each, and what they are.
    pub fn constants(&self, view: View) -> Vec<(usize, bool)> {
        let constant = |(index, (seen, condition)): (usize, (&Seen, &Condition))| {
            let value = seen.value.filter(|_| seen.operands == [Operand::Only, Operand::Only])?;
            Some(if view == View::Clauses { (condition.clause, value != condition.negated) } else { (index, value) })
        };
        self.conditions.iter().zip(&self.source.conditions).enumerate().filter_map(constant).collect()
    }

    /// The row, if all of it is known.
    pub fn row(&self, view: View) -> Option<Row> {
        let values = self.values(view).filter(|_| view == View::Conditions || !self.is_pending())?;
        Some(Row::new(self.source.formula(view), values))
    }

    pub fn outcome(&self) -> bool {
        self.source.by_condition.run(&mut |condition| self.conditions[condition].value == Some(true))
    }

    /// The condition that shows the most about a variable of `view`.
    pub fn showing(&self, view: View, variable: usize) -> usize {
        if view == View::Conditions {
            return variable;
        }
        let first = self.source.clauses[variable].first;
        let mut own = (first..self.conditions.len()).filter(|&index| self.source.conditions[index].clause == variable);
        own.find(|&index| self.conditions[index].value.is_some()).unwrap_or(first)
    }

    /// How far the left side of a comparison is above its right side.
    pub fn gap(&self, condition: usize) -> Option<f64> {
        let [left, right] = &self.conditions[condition].operands;
        left.gap(right)
    }
}
