//! Taking each comparison of an input to its boundary, and leaving the rest of the input alone.
//!
//! A wrong operator or constant shows only there, and only where the way on from the decision lets
//! it show. So this is done once for each distinct way through the function and its oracle.

use std::rc::Rc;

use logicov_core::logic::{Row, View};

use super::{Sample, Survey, line};
use crate::hashes::mix;

/// The evaluations of one run that are swept.
const OBSERVATIONS: usize = 24;

impl Survey {
    /// Sweeps inputs of the corpus that have not been, for about `effort` calls.
    pub(super) fn sweep(&mut self, effort: usize) {
        let deadline = self.runner.calls + effort;
        while self.runner.calls < deadline
            && self.is_busy()
            && let Some(sample) = self.corpus.get(self.swept).cloned()
        {
            self.swept += 1;
            let way = sample
                .observations
                .iter()
                .take(OBSERVATIONS)
                .fold(7, |hash, observation| mix(hash, Self::signature(observation, true)));
            if !sample.is_valid() || !self.features.insert(way) {
                continue;
            }
            for (index, observation) in sample.observations.iter().enumerate().take(OBSERVATIONS) {
                let decision = &self.runner.model.decisions[observation.decision];
                let Some(values) = observation.values(decision, View::Clauses) else { continue };
                let row = Row::new(&decision.by_clause, values);
                let determining =
                    decision.conditions.iter().enumerate().filter(|(_, condition)| row.determining[condition.clause]);
                for (condition, _) in determining {
                    self.approach_boundary(&sample, index, condition);
                }
            }
        }
    }

    /// Tries inputs like `sample` on which a comparison of one of its observations is on its
    /// boundary, and on either side of it.
    pub(super) fn approach_boundary(&mut self, sample: &Rc<Sample>, index: usize, condition: usize) {
        let observation = &sample.observations[index];
        let Some(gap) = observation.gap(condition) else { return };
        let (key, operands) = ((observation.decision, condition), &observation.conditions[condition].operands);
        let repeat = sample.of(observation.decision).position(|(other, _)| other == index).unwrap_or(0);
        // First the number that moved this comparison before, then those that look like an operand.
        let mut numbers = line::numbers(&sample.tape);
        let is_operand =
            |index: usize| operands.iter().any(|operand| operand.bits() == Some(sample.tape.0[index].bits()));
        numbers.sort_by_key(|&index| (self.levers[key.0][key.1] != Some(index), !is_operand(index)));
        let (deadline, thorough) = (self.runner.calls + 300, std::mem::replace(&mut self.thorough, true));
        for number in numbers {
            let mut is_on_boundary = false;
            line::close_gap(&sample.tape, number, gap, &mut |tape| {
                let sample = self.is_busy().then(|| self.visit(tape, |_| false))?;
                let moved = sample.of(key.0).nth(repeat)?.1.gap(condition)?;
                is_on_boundary |= moved != gap && (moved == 0.0 || gap == 0.0);
                Some(moved)
            });
            if is_on_boundary {
                self.levers[key.0][key.1] = Some(number);
            }
            if is_on_boundary || self.runner.calls > deadline {
                break;
            }
        }
        self.thorough = thorough;
    }
}
