//! Calling the generated code, and counting the calls.

use std::rc::Rc;

use logicov_core::criteria::Strategy;
use logicov_core::logic::{Force, Model, Random};

use super::{Observation, Reach, Sample};
use crate::call::{Call, Exchange, Returned, Task};
use crate::input::{Palette, Source, Tape};
use crate::probe::{self, Forcing, Stop, Trace};
use crate::subject::Subject;

/// The reruns for one input, each of which leaves out one more forced step that panics.
const MAX_RERUNS: usize = 12;
/// The loop iterations, or elements of lists, that cost as much as a call.
const TICKS_PER_CALL: usize = 64;
/// The ticks after which a run is given up; and after that has happened once, so that it stays cheap.
const FUEL: (usize, usize) = (200_000, 2_000);
/// The most calls that one run counts as.
const MAX_COST: usize = 400;

/// Where choices that a tape lacks come from. Without it, they are the simplest.
pub(crate) type Chance = Option<(Random, Rc<Palette>)>;

/// One run, with the choices that it used.
pub(super) struct Run {
    tape: Tape,
    pub trace: Trace,
    result: Result<Returned, Stop>,
    expected: Option<Returned>,
}

pub(crate) struct Runner {
    pub subject: &'static Subject,
    pub model: &'static Model,
    /// The skipped steps that are evaluated.
    pub forces: Option<Force>,
    /// Whether each run asks the oracle too.
    consults: bool,
    pub reach: Reach,
    /// The calls so far.
    pub calls: usize,
    /// Whether a parameter's type has values that no tape gives.
    pub partial: bool,
    fuel: usize,
}

impl Runner {
    pub fn new(subject: &'static Subject, strategy: Strategy) -> Self {
        let Strategy { forces, hunts_disagreement: consults, .. } = strategy;
        let model = &subject.loaded().suite.model;
        Self { subject, model, forces, consults, reach: Reach::default(), calls: 0, partial: false, fuel: FUEL.0 }
    }

    fn call(&self, task: Task, tape: Tape, chance: Chance, verbose: bool) -> (Exchange, Result<(), Stop>) {
        let mut call = Exchange::new(task, Source::new(tape, chance), verbose);
        let ended = probe::catch(&mut || (self.subject.driver)(&mut Call(&mut call)));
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
        self.show(tape).0
    }

    /// The text of each argument, and the stored form of them all.
    pub fn show(&self, tape: &Tape) -> (Vec<String>, String) {
        let call = self.call(Task::Show, tape.clone(), None, false).0;
        let (mut shown, labels) = (call.shown, call.source.labels.unwrap_or_default());
        let text = |(argument, index)| shown.remove(&argument).unwrap_or_else(|| tape.describe(index, &labels));
        (tape.children(None).into_iter().enumerate().map(text).collect(), tape.replay_text(&labels))
    }

    /// Runs one task in `run`, on its tape.
    fn record(&mut self, run: &mut Run, task: Task, chance: Chance) -> Result<Option<Returned>, Stop> {
        let tape = std::mem::take(&mut run.tape);
        let (call, ended) = run.trace.record(|| self.call(task, tape, chance, false));
        let (tape, partial) = call.source.finish();
        self.partial |= partial;
        if let Some(exit) = run.trace.exits.pop() {
            run.trace.points.push(exit);
            run.trace.exits.clear();
        }
        run.tape = tape;
        ended.map(|()| call.result)
    }

    /// Runs `assume`, the probe and, if it is consulted, the oracle.
    fn trace(&mut self, mut trace: Trace, tape: Tape, mut chance: Chance) -> Run {
        trace.fuel = if trace.fuel == 0 { self.fuel } else { trace.fuel };
        let mut run = Run { tape, trace, result: Err(Stop::NoArguments), expected: None };
        let admitted = if self.subject.loaded().suite.assumes {
            self.record(&mut run, Task::Assume, chance.take())
        } else {
            Ok(None)
        };
        run.result = admitted.and_then(|_| self.record(&mut run, Task::Probe, chance)?.ok_or(Stop::NoArguments));
        if self.consults && run.trace.aborted.is_none() && matches!(run.result, Ok(_) | Err(Stop::Panic(_))) {
            run.expected = self.record(&mut run, Task::Oracle, None).ok().flatten();
            // An input on which the oracle panics is outside its domain.
            if run.expected.is_none() {
                run.result = Err(Stop::Inadmissible);
            }
        }
        let length: usize =
            run.tape.0.iter().filter(|choice| choice.kind.is_list()).map(|list| list.value as usize).sum();
        self.calls += 1 + ((run.trace.ticks + length) / TICKS_PER_CALL).min(MAX_COST);
        if run.trace.ticks > self.fuel && run.trace.mutant.is_none() {
            self.fuel = FUEL.1;
        }
        run
    }

    /// The result of the probe with a mutant switched on.
    pub(crate) fn mutated(&mut self, mutant: usize, sample: &Sample) -> Result<Returned, Stop> {
        let mut trace = Trace::default();
        (trace.mutant, trace.fuel) = (Some(mutant), FUEL.0 / 10 + 10 * sample.ticks);
        trace.is_wary = self.subject.loaded().ceiling.is_some();
        self.trace(trace, sample.tape.clone(), None).result
    }

    /// Runs the probe until no forced step spoils the run, or `forcing` has no steps left to force.
    pub(super) fn forced(&mut self, mut forcing: Forcing, mut tape: Tape, mut chance: Chance) -> Run {
        let known = forcing.panicking.len();
        loop {
            let run = self.trace(Trace::new(forcing), tape, chance.take());
            let Some(step) = run.trace.aborted else { return run };
            (tape, forcing) = (run.tape, run.trace.forcing);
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

    pub fn run_with(&mut self, tape: Tape, chance: Chance) -> Sample {
        let forcing = Forcing { wanted: self.forces, free: true, ..Forcing::default() };
        let Run { tape, trace, result, expected } = self.forced(forcing, tape, chance);
        let Trace { evaluations, mut points, path, ticks, switches, forcing, .. } = trace;
        if !path.is_empty() {
            points.extend_from_slice(&path);
            points.sort_unstable();
            points.dedup();
        }
        let (loaded, mut observations) = (self.subject.loaded(), Vec::new());
        for evaluation in &evaluations {
            if let Some(observation) = Observation::of(loaded, evaluation) {
                observations.push(observation);
            }
        }
        let sample = Sample {
            tape,
            observations,
            points,
            path,
            ticks,
            result,
            expected,
            switches,
            panicking: forcing.panicking,
        };
        if loaded.has_careful_steps && self.forces == Some(Force::Carefully) {
            self.reach.note(self.model, &sample);
        }
        sample
    }

    /// The `Debug` text of the named constants that a run on `tape` gets to.
    pub(super) fn constants(&mut self, tape: &Tape) -> Vec<String> {
        let mut trace = Trace::default();
        trace.constants = Some(Vec::new());
        self.trace(trace, tape.clone(), None).trace.constants.unwrap_or_default()
    }
}
