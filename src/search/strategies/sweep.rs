//! Taking each comparison of an input to its boundary, and leaving the rest of the input alone.
//!
//! A wrong operator or constant shows only there, and only where the way on from the decision lets
//! it show. So this is done once for each distinct way through the function and its oracle.

use std::collections::{BTreeMap, HashSet};

use logicov_core::logic::{Row, View};

use crate::exec::Sample;
use crate::search::corpus::Signature;
use crate::search::{Survey, line};

/// The evaluations of one run that are swept.
const OBSERVATIONS: usize = 24;

#[derive(Default)]
pub struct Sweeper {
    /// How much of the corpus has been swept.
    swept: usize,
    /// The ways that have been swept, each as the values of its decisions.
    ways: HashSet<Vec<Signature>>,
    /// By decision and condition, the choice that last took it to its boundary.
    levers: BTreeMap<(usize, usize), usize>,
}

impl Sweeper {
    /// Sweeps inputs of the corpus that have not been, for about `effort` calls.
    pub fn sweep(&mut self, survey: &mut Survey, effort: usize) {
        let deadline = survey.runner.calls() + effort;
        while survey.runner.calls() < deadline
            && survey.is_busy()
            && let Some(sample) = survey.corpus().samples().get(self.swept).cloned()
        {
            self.swept += 1;
            let way = sample.observations.iter().take(OBSERVATIONS).map(Signature::of);
            if !sample.is_valid() || !self.ways.insert(way.collect()) {
                continue;
            }
            for (index, observation) in sample.observations.iter().enumerate().take(OBSERVATIONS) {
                let Some(values) = observation.values(View::Clauses) else { continue };
                let row = Row::new(&observation.source.by_clause, values);
                let conditions = observation.source.conditions.iter().enumerate();
                for (condition, _) in conditions.filter(|(_, condition)| row.determining[condition.clause]) {
                    self.approach_boundary(survey, &sample, index, condition);
                }
            }
        }
    }

    /// Tries inputs like `sample` on which a comparison of one of its observations is on its
    /// boundary, and on either side of it.
    pub fn approach_boundary(&mut self, survey: &mut Survey, sample: &Sample, index: usize, condition: usize) {
        let observation = &sample.observations[index];
        let Some(gap) = observation.gap(condition) else { return };
        let (key, operands) = ((observation.decision, condition), &observation.conditions[condition].operands);
        let repeat = sample.repeat(observation);
        // First the number that moved this comparison before, then those that look like an operand.
        let mut numbers = line::numbers(&sample.tape);
        let is_operand =
            |index: usize| operands.iter().any(|operand| operand.bits() == Some(sample.tape.0[index].bits()));
        numbers.sort_by_key(|&index| (self.levers.get(&key) != Some(&index), !is_operand(index)));
        let (deadline, thorough) = (survey.runner.calls() + 300, std::mem::replace(&mut survey.thorough, true));
        for number in numbers {
            let mut is_on_boundary = false;
            line::close_gap(&sample.tape, number, gap, &mut |tape| {
                let sample = survey.is_busy().then(|| survey.visit(tape, |_| false))?;
                let moved = sample.of(key.0).nth(repeat)?.1.gap(condition)?;
                is_on_boundary |= moved != gap && (moved == 0.0 || gap == 0.0);
                Some(moved)
            });
            if is_on_boundary {
                self.levers.insert(key, number);
            }
            if is_on_boundary || survey.runner.calls() > deadline {
                break;
            }
        }
        survey.thorough = thorough;
    }
}
