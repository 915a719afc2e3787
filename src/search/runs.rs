//! Whether one run meets a goal that is about one run.

use logicov_core::logic::{Decision, Relation, RunGoal, Side, View};

use super::{Ending, Observation, Runner, Sample};
use crate::probe::{Operand, Stop};

impl Runner {
    /// Whether `sample` meets `goal`. For a boundary, pending steps must have been forced.
    pub(crate) fn meets(&mut self, goal: &RunGoal, sample: &Sample) -> bool {
        match *goal {
            RunGoal::Disagree => match (&sample.result, &sample.expected) {
                (Ok(actual), Some(expected)) => actual != expected,
                (Err(stop), Some(_)) => matches!(stop, Stop::Panic(_)),
                (_, None) => false,
            },
            _ if !sample.is_valid() => false,
            RunGoal::Reach(point) => sample.points.contains(&point),
            RunGoal::Boundary { .. } => {
                self.at_boundary(goal, sample).any(|index| self.determines(goal, &sample.observations[index]))
            }
            RunGoal::Path(ref path) => self.model.graph.route(&sample.path).as_ref() == Some(path),
            RunGoal::Iterations { fork, least, most } => {
                self.model.graph.iterations(fork, &sample.path).iter().any(|count| (least..=most).contains(count))
            }
            RunGoal::Combination(ref row) => super::blocks(&self.model.partitions, &sample.tape) == *row,
            // No run meets these on its own.
            RunGoal::Independent | RunGoal::Leftovers(_) => false,
            RunGoal::Kill(mutant) => {
                let is_reached = self.model.mutants[mutant].swap.is_some() || sample.switches.contains(&mutant);
                is_reached
                    && Some(self.mutated(mutant, sample))
                        .is_some_and(|result| result != sample.result && result != Err(Stop::NoArguments))
            }
        }
    }

    /// Whether the comparison of a boundary goal determines its decision in `observation`.
    pub(crate) fn determines(&self, goal: &RunGoal, observation: &Observation) -> bool {
        let RunGoal::Boundary { decision, clause, .. } = *goal else { return false };
        observation.row(&self.model.decisions[decision], View::Clauses).is_some_and(|row| row.determining[clause])
    }

    /// The observations in which the comparison of a boundary goal is where it is wanted.
    pub(crate) fn at_boundary<'a>(&self, goal: &RunGoal, sample: &'a Sample) -> impl Iterator<Item = usize> + use<'a> {
        let (model, wanted) = (
            self.model,
            if let RunGoal::Boundary { decision, clause, side } = *goal {
                Some((decision, clause, side))
            } else {
                None
            },
        );
        wanted.into_iter().flat_map(move |(decision, clause, side)| {
            let own: &Decision = &model.decisions[decision];
            let (first, relation) =
                (own.clauses[clause].first, model.step(own.condition(View::Clauses, clause)).relation);
            let is_there = move |observation: &Observation| match (&observation.conditions[first], relation) {
                (seen, Some(relation @ (Relation::Equal | Relation::Unequal))) if side == Side::On => {
                    seen.value == Some(relation == Relation::Equal)
                }
                (seen, _) => seen.value.is_some() && seen.operands[0].side(&seen.operands[1]) == Some(side),
            };
            sample.of(decision).filter(move |(_, observation)| is_there(observation)).map(|(index, _)| index)
        })
    }

    /// Why it is no use to search on, if `sample` shows that of the type of a comparison.
    pub(super) fn lacks_value(&self, goal: &RunGoal, sample: &Sample) -> Option<Ending> {
        let RunGoal::Boundary { decision, clause, side } = *goal else { return None };
        let own = &self.model.decisions[decision];
        let step = self.model.step(own.condition(View::Clauses, clause));
        let mut evaluated = sample
            .of(decision)
            .map(|(_, observation)| &observation.conditions[own.clauses[clause].first])
            .filter(|seen| seen.value.is_some());
        evaluated.find_map(|seen| {
            // A constant at the end of its type has nothing beyond it.
            let is_at_end = |index: usize, greatest: bool| {
                step.constant[index] && matches!(seen.operands[index], Operand::Integer(sort, bits) if bits == if greatest { sort.max() } else { sort.min() })
            };
            match (side, &seen.operands[0]) {
                (_, Operand::Unknown) if step.relation.is_some_and(Relation::is_ordering) => Some(Ending::Unreadable),
                (Side::On, _) => None,
                (_, Operand::Unknown | Operand::Only | Operand::Text(_)) => Some(Ending::NoSuchValue),
                _ => (is_at_end(0, side == Side::Below) || is_at_end(1, side == Side::Above)).then_some(Ending::NoSuchValue),
            }
        })
    }
}
