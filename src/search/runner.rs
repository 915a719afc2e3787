//! Calling the generated code, and counting the calls.

use std::rc::Rc;

use logicov_core::logic::{Model, Random};

use super::{Observation, Reach, Sample};
use crate::call::{Call, Returned, Task};
use crate::input::{Palette, Source, Tape};
use crate::probe::{self, Forcing, Stop, Trace};
use crate::subject::Subject;

/// The reruns for one input, each of which leaves out one more forced step that panics.
const MAX_RERUNS: usize = 12;
/// The loop iterations that cost as much as a call.
const TICKS_PER_CALL: usize = 64;

/// Where choices that a tape lacks come from. Without it, they are the simplest.
pub(super) type Chance = Option<(Random, Rc<Palette>)>;

pub(crate) struct Runner {
    pub subject: &'static Subject,
    pub model: &'static Model,
    /// Whether skipped clauses are evaluated.
    pub forces: bool,
    pub reach: Reach,
    /// The calls so far.
    pub calls: usize,
    /// Whether a parameter's type has values that no tape gives.
    pub partial: bool,
}

impl Runner {
    pub fn new(subject: &'static Subject, forces: bool, reach: Reach) -> Self {
        Self { subject, model: &subject.loaded().suite.model, forces, reach, calls: 0, partial: false }
    }

    fn call(&self, task: Task, tape: Tape, chance: Chance, verbose: bool) -> (Call, Result<(), Stop>) {
        let mut call = Call::new(task, Source::new(tape, chance), verbose);
        let ended = probe::catch(&mut || _ = (self.subject.driver)(&mut call));
        let ended = match ended {
            // A constructor may reject its arguments by panicking.
            _ if !call.built => Err(Stop::NoArguments),
            Ok(()) if !call.admitted => Err(Stop::Inadmissible),
            Err(_) if task == Task::Assume => Err(Stop::Inadmissible),
            ended => ended,
        };
        (call, ended)
    }

    /// The result of the probe, the function or the oracle, with its text.
    pub fn result(&self, task: Task, tape: &Tape) -> Result<Returned, Stop> {
        let (call, ended) = self.call(task, tape.clone(), None, true);
        ended.and(call.result.ok_or(Stop::NoArguments))
    }

    /// The text of each argument.
    pub fn arguments(&self, tape: &Tape) -> Vec<String> {
        let mut shown = self.call(Task::Show, tape.clone(), None, false).0.shown.into_iter();
        tape.children(None)
            .into_iter()
            .map(|index| shown.next().flatten().unwrap_or_else(|| tape.describe(index)))
            .collect()
    }

    /// Runs `assume`, then the probe. Returns the choices that they used.
    pub(super) fn trace(
        &mut self,
        mut trace: Trace,
        mut tape: Tape,
        mut chance: Chance,
    ) -> (Tape, Trace, Result<Returned, Stop>) {
        let assumes = self.subject.loaded().suite.assumes;
        let mut result = Err(Stop::NoArguments);
        for task in [Task::Assume, Task::Probe].into_iter().skip(usize::from(!assumes)) {
            let (call, ended, partial);
            (trace, (call, ended)) = trace.record(|| self.call(task, tape, chance.take(), false));
            (tape, partial) = call.source.finish();
            self.partial |= partial;
            let failed = ended.is_err();
            result = ended.and(call.result.ok_or(Stop::NoArguments));
            if failed {
                break;
            }
        }
        self.calls += 1 + trace.ticks / TICKS_PER_CALL;
        (tape, trace, result)
    }

    /// Runs the probe until no forced step spoils the run, or `forcing` has no steps left to force.
    pub(super) fn forced(
        &mut self,
        mut forcing: Forcing,
        mut tape: Tape,
        mut chance: Chance,
    ) -> (Tape, Trace, Result<Returned, Stop>) {
        let known = forcing.panicking.len();
        loop {
            let (used, mut trace, result) = self.trace(Trace::new(forcing), tape, chance.take());
            let Some(step) = trace.aborted else { return (used, trace, result) };
            (tape, forcing) = (used, std::mem::take(&mut trace.forcing));
            forcing.panicking.push(step);
            if forcing.panicking.len()
                > known + MAX_RERUNS + self.model.circuits.iter().map(|c| c.steps.len()).max().unwrap_or(0)
            {
                (forcing.free, forcing.focus) = (false, None);
            }
        }
    }

    /// Runs the probe on `tape`, forcing only what is free of effects.
    pub fn run(&mut self, tape: Tape) -> Sample {
        self.run_with(tape, None)
    }

    pub(super) fn run_with(&mut self, tape: Tape, chance: Chance) -> Sample {
        let forcing = Forcing { wanted: self.forces, free: true, ..Forcing::default() };
        let (tape, trace, result) = self.forced(forcing, tape, chance);
        let Trace { evaluations, mut points, exits, forcing, .. } = trace;
        points.extend(exits.last());
        let decisions = &self.subject.loaded().decisions;
        let observe = |evaluation: &Rc<probe::Evaluation>| {
            Some(Observation::new(self.model, decisions[evaluation.circuit]?, evaluation))
        };
        let sample = Sample {
            tape,
            observations: evaluations.iter().filter_map(observe).collect(),
            points,
            result,
            panicking: forcing.panicking,
        };
        if self.forces {
            self.reach.note(self.model, &sample);
        }
        sample
    }

    /// The `Debug` text of the named constants that a run on `tape` gets to.
    pub(super) fn constants(&mut self, tape: &Tape) -> Vec<String> {
        let mut trace = Trace::default();
        trace.constants = Some(Vec::new());
        self.trace(trace, tape.clone(), None).1.constants.unwrap_or_default()
    }
}
