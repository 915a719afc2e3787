//! Trying every input of a small domain, which turns "not found" into a proof.

use crate::input::Tape;
use crate::probe::{MAX_ARM_READINGS, MAX_KEPT, Stop};
use crate::search::Survey;

/// A domain that has been tried in full.
pub struct Enumerated {
    pub count: usize,
    /// Whether a run was given up, and may have hidden anything.
    gave_up: bool,
}

impl Enumerated {
    /// Whether no input meets a goal that none was seen to meet.
    pub fn is_proof(&self, survey: &Survey) -> bool {
        !self.gave_up && !survey.runner.function.circuits.has_escaped()
    }
}

#[derive(Default)]
pub struct Enumerator {
    /// Whether it has had its one turn.
    has_begun: bool,
}

impl Enumerator {
    /// Tries all inputs in order, if the domain looks small enough. Returns `None` if it does not, or if the needs are
    /// met or the budget is spent first.
    pub fn enumerate(&mut self, survey: &mut Survey) -> Option<Enumerated> {
        let sizes = survey.corpus().samples().iter().map(|sample| sample.tape.variations());
        let size = sizes.collect::<Option<Vec<_>>>()?.into_iter().max()?;
        let is_whole = survey.runner.bounds.is_empty();
        if self.has_begun || !is_whole || !survey.budget.allows_enumerating(size, survey.runner.calls()) {
            return None;
        }
        (self.has_begun, survey.thorough) = (true, true);
        let mut all = Enumerated { count: 0, gave_up: false };
        let mut next = Some(Tape::default());
        while let Some(tape) = next {
            if survey.is_spent() || survey.needs().wanted().next().is_none() {
                return None;
            }
            let (mut sample, calls) = (survey.runner.run(tape), survey.runner.calls());
            sample.tape.variations()?;
            all.count += usize::from(!matches!(sample.result, Err(Stop::NoArguments)));
            all.gave_up |= sample.result.as_ref().is_err_and(|stop| *stop == Stop::OutOfFuel || stop.is_costly())
                || sample.observations.len() >= MAX_KEPT
                || sample.arms.len() >= MAX_ARM_READINGS;
            survey.runner.force_all(&mut sample);
            next = survey.learn(sample).tape.successor();
            // The size of the domain was weighed as one call per input.
            survey.runner.refund_since(calls);
        }
        Some(all)
    }
}
