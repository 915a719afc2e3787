//! The one interface to the user's code. It makes the calls that an input takes, and counts their cost.

use std::collections::BTreeSet;
use std::rc::Rc;

use logicov_core::criteria::Strategy;
use logicov_core::logic::{Force, Model, Random};

use super::bounding::{self, Cost};
use super::call::Observed;
use super::invoke::{Reply, Request, invoke};
use super::process::Patience;
use super::{Function, Observation, Returned, Sample, Task};
use crate::input::{Bounds, Built, Chance, Tape};
use crate::probe::{Fate, Forcing, How, Laps, Stop, Tally, Trace};

/// The reruns for one input, each of which leaves out one more forced step that panics.
const MAX_RERUNS: usize = 12;
/// The loop iterations, or elements of lists, that cost as much as a call.
const TICKS_PER_CALL: usize = 64;
/// The ticks after which a run is given up; and after that has happened once, so that it stays cheap.
const FUEL: (usize, usize) = (200_000, 2_000);
/// The most calls that one run counts as.
const MAX_COST: usize = 400;
/// The calls that one counts as if it costs a process.
const RESTART_COST: usize = 20;
/// The calls that may run out of time before a search gives up.
const MAX_TIMEOUTS: usize = 24;

/// One try at an input, with the choices that it used. A forced step that panics spoils it.
struct Attempt {
    tape: Tape,
    trace: Trace,
    result: Result<Returned, Stop>,
    expected: Option<Result<Returned, Stop>>,
}

/// A run that has only been counted.
pub(crate) struct Counted {
    pub tape: Tape,
    pub result: Result<Returned, Stop>,
    pub ticks: usize,
    pub laps: Laps,
}

impl Attempt {
    fn new(tape: Tape, trace: Trace) -> Self {
        Self { tape, trace, result: Err(Stop::NoArguments), expected: None }
    }

    fn cost(&self) -> Cost {
        let is_costly = |result: &Result<_, Stop>| result.as_ref().is_err_and(Stop::is_costly);
        match (&self.result, &self.expected) {
            (result, expected) if is_costly(result) || expected.as_ref().is_some_and(is_costly) => Cost::TooHigh,
            (Err(Stop::NoArguments | Stop::Inadmissible | Stop::Violated), None) => Cost::Unknown,
            _ => Cost::Affordable,
        }
    }
}

pub(crate) struct Runner {
    pub function: &'static Function,
    pub model: &'static Model,
    /// The numbers that are kept small, since large ones have proved too costly.
    pub bounds: Bounds,
    /// Whether a costly run tightens the bounds.
    learns_bounds: bool,
    patience: Patience,
    timeouts: usize,
    /// The skipped steps that are evaluated.
    forces: Option<Force>,
    /// Whether each run asks the oracle too.
    consults: bool,
    /// What a run keeps. With nothing, all results that are no stops are equal.
    observed: Observed,
    /// Whether a run has shown an argument that a call can change.
    has_state: bool,
    /// Whether a run counts the calls that it makes, so that mutants can be kept to them.
    tallies: bool,
    calls: usize,
    partial: bool,
    fuel: usize,
}

impl Runner {
    pub fn new(function: &'static Function, strategy: Strategy) -> Self {
        let Strategy { forces, hunts_disagreement: consults, .. } = strategy;
        let model = &function.suite.model;
        let forces = forces.filter(|_| model.is_vouched).or(forces.and(Some(Force::Freely)));
        Self {
            function,
            model,
            forces,
            consults,
            observed: Observed::All,
            bounds: Bounds::default(),
            learns_bounds: false,
            patience: Patience::BRIEF,
            timeouts: 0,
            has_state: false,
            tallies: strategy.mutates && !model.is_vouched,
            calls: 0,
            partial: false,
            fuel: FUEL.0,
        }
    }

    /// A runner for the plan with this index.
    pub fn for_plan(function: &'static Function, plan: usize) -> Self {
        Self::new(function, function.suite.plans[plan].criterion.strategy())
    }

    /// A runner for a survey, which keeps what calls do only if its `strategy` compares that.
    pub fn for_survey(function: &'static Function, strategy: Strategy) -> Self {
        Self {
            observed: if strategy.hunts_disagreement || strategy.mutates { Observed::All } else { Observed::Nothing },
            learns_bounds: true,
            ..Self::new(function, strategy)
        }
    }

    /// A runner that forces nothing, and tightens `bounds` when a run is too costly.
    pub fn within(function: &'static Function, bounds: Bounds) -> Self {
        Self { bounds, learns_bounds: true, ..Self::new(function, Strategy::default()) }
    }

    /// Whether a run has shown an argument that a call can change. The solver knows nothing of such changes.
    pub fn has_state(&self) -> bool {
        self.has_state
    }

    /// Whether the test on the input of `sample` would notice if the function did `other` there.
    pub fn tells_apart(&mut self, sample: &Sample, other: &Result<Returned, Stop>) -> bool {
        if !self.function.suite.checks.has_compare {
            return sample.result != *other;
        }
        let mut own =
            Attempt { tape: sample.tape.clone(), trace: Trace::default(), result: other.clone(), expected: None };
        own.trace.fuel = self.fuel;
        self.traced(&mut own, Task::Oracle, None) != *other
    }

    /// The cost of the runs so far, in calls. A long run counts as several.
    pub fn calls(&self) -> usize {
        self.calls
    }

    /// Counts other work as this many calls that have run out of time.
    pub fn count_timeouts(&mut self, count: usize) {
        self.timeouts += count;
    }

    /// Forgets the cost of the runs since [`calls`](Self::calls) gave this number.
    pub fn refund_since(&mut self, calls: usize) {
        self.calls = calls;
    }

    /// Whether so many calls have run out of time that searching on would take too long.
    pub fn is_exhausted(&self) -> bool {
        self.timeouts >= MAX_TIMEOUTS
    }

    /// Does `work` with as much patience for each call as a verdict deserves.
    pub fn patiently<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.patience, Patience::FULL);
        let result = work(self);
        self.patience = before;
        result
    }

    /// Does `work` with no number kept small, and learns no bound from it.
    pub fn unbounded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = (std::mem::take(&mut self.bounds), std::mem::take(&mut self.learns_bounds));
        let result = work(self);
        (self.bounds, self.learns_bounds) = before;
        result
    }

    /// Gives the next runs this many ticks.
    pub fn refuel(&mut self, ticks: usize) {
        self.fuel = ticks;
    }

    /// Whether a run has shown that a parameter's type has values that no tape gives.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// What the function or the oracle does; for [`Task::Show`], the state before either. It is neither traced nor counted.
    pub fn result(&self, task: Task, tape: &Tape) -> Result<Returned, Stop> {
        let request = Request {
            task,
            tape: tape.clone(),
            chance: None,
            observed: Observed::All,
            bounds: Bounds::default(),
            patience: Patience::FULL,
        };
        invoke(&self.function.callee, request).result
    }

    /// The text of each argument.
    pub fn arguments(&self, tape: &Tape) -> Vec<String> {
        self.build(tape, None).arguments()
    }

    /// Builds the arguments, and calls nothing. The choices that `tape` lacks are the simplest, or random from a `seed`.
    /// Each element of an array gets a choice of its own.
    pub fn build(&self, tape: &Tape, seed: Option<u64>) -> Built {
        let request = Request {
            task: Task::Show,
            tape: tape.spelt_out(),
            chance: seed.map(|seed| (Random::new(seed), Rc::default())),
            observed: Observed::Nothing,
            bounds: Bounds::default(),
            patience: Patience::FULL,
        };
        let Reply { tape, shown: texts, labels, rejected, result, .. } = invoke(&self.function.callee, request);
        Built { tape, labels, texts, is_whole: result.is_ok(), rejected }
    }

    /// Runs the probe on `tape`, forcing only what calls nothing.
    pub fn run(&mut self, tape: Tape) -> Sample {
        self.run_with(tape, None)
    }

    /// Runs the probe on `tape`, with the choices that it lacks from `chance`.
    pub fn run_with(&mut self, tape: Tape, chance: Chance) -> Sample {
        let forcing = Forcing { wanted: self.forces, free: true, ..Forcing::default() };
        let attempt = self.forced(forcing, tape, chance);
        let Attempt { tape, trace, result, expected } =
            if self.learns_bounds && attempt.cost() == Cost::TooHigh { self.bound(attempt) } else { attempt };
        let Trace { evaluations, mut points, path, arms, ticks, switches, tally, forcing, .. } = trace;
        if !path.is_empty() {
            points.extend_from_slice(&path);
            points.sort_unstable();
            points.dedup();
        }
        let observations = evaluations.iter().filter_map(|own| Observation::of(self.function, own)).collect();
        let (calls, panicking) = (tally.map(|tally| Rc::new(tally.made)), forcing.panicking);
        Sample { tape, observations, points, path, arms, ticks, result, expected, switches, calls, panicking }
    }

    /// The result of the probe on the input of `sample`, with a mutant switched on.
    pub fn mutated(&mut self, mutant: usize, sample: &Sample) -> Result<Returned, Stop> {
        let mut run = |mutant| {
            let mut trace = Trace::default();
            (trace.mutant, trace.fuel) = (mutant, FUEL.0 / 10 + 10 * sample.ticks);
            trace.tally = sample.calls.as_ref().map(Tally::within);
            self.attempt(trace, sample.tape.clone(), None).result
        };
        match run(Some(mutant)) {
            // Where the function's own calls vary from run to run, as with a clock, a stop says nothing of the mutant.
            Err(Stop::Strayed) if run(None).is_err() => sample.result.clone(),
            result => result,
        }
    }

    /// Runs the probe or the oracle on an admitted input, for at most this much `fuel` and so many `laps` of one loop.
    pub fn count(&mut self, task: Task, tape: Tape, fuel: usize, laps: usize) -> Counted {
        let mut own = Attempt::new(tape, Trace::counting(fuel, Laps::up_to(laps)));
        let result = self.admitted(&mut own, task, None);
        let Trace { ticks, laps: counted, .. } = own.trace;
        Counted { tape: own.tape, result, ticks, laps: counted.unwrap_or(Laps::up_to(laps)) }
    }

    /// The `overflow` of the probe or the oracle on `tape`, with its place if this build has checks of its own.
    pub fn located(&mut self, task: Task, tape: &Tape, overflow: Stop) -> Stop {
        let mut own = Attempt::new(tape.clone(), Trace::default());
        (own.trace.fuel, own.trace.is_unchecked) = (FUEL.0, true);
        self.traced(&mut own, task, None).err().filter(Stop::is_overflow).unwrap_or(overflow)
    }

    /// Whether the oracle gives a result on `tape`.
    pub fn oracle_answers(&mut self, tape: &Tape) -> bool {
        self.count(Task::Oracle, tape.clone(), 10 * FUEL.0, usize::MAX).result.is_ok()
    }

    /// The `Debug` text of the named constants that a run on `tape` gets to.
    pub fn constants(&mut self, tape: &Tape) -> Vec<String> {
        let mut trace = Trace::default();
        trace.constants = Some(Vec::new());
        self.attempt(trace, tape.clone(), None).trace.constants.unwrap_or_default()
    }

    /// Forces all pending steps of `sample`.
    pub fn force_all(&mut self, sample: &mut Sample) {
        for index in 0..if sample.is_valid() { sample.observations.len() } else { 0 } {
            self.force(sample, index);
        }
    }

    /// Fills in the pending steps of an observation.
    pub fn force(&mut self, sample: &mut Sample, observation: usize) {
        let observation = &mut sample.observations[observation];
        let conditions = &observation.source.conditions;
        let circuits: BTreeSet<_> = observation.with(How::Pending).map(|condition| condition.circuit).collect();
        for circuit in circuits {
            let focus = observation.evaluation.of(circuit).map(|evaluation| evaluation.ordinal);
            let own = observation.with(How::Panics).filter(|condition| condition.circuit == circuit);
            let known = own.filter_map(|condition| Some((focus?, condition.step)));
            let panicking = sample.panicking.iter().copied().chain(known).collect();
            let forcing = Forcing { wanted: self.forces, free: true, focus, panicking };
            let trace = self.forced(forcing, sample.tape.clone(), None).trace;
            let mut evaluations = trace.evaluations.iter().filter_map(|evaluation| evaluation.of(circuit));
            let Some(forced) = evaluations.find(|evaluation| Some(evaluation.ordinal) == focus) else { continue };
            // The order of a `HashSet` can make this another evaluation, and a row from two is one that never was.
            if !observation.is_repeated_by(forced) {
                continue;
            }
            for (condition, seen) in conditions.iter().zip(&mut observation.conditions) {
                if condition.circuit == circuit && seen.value.is_none() {
                    *seen = forced.steps[condition.step].clone();
                }
            }
        }
    }

    /// Tightens the bounds so that they keep out a costly run. Returns the smallest costly run that this took, which may be
    /// on a small input.
    fn bound(&mut self, mut costly: Attempt) -> Attempt {
        let (mut bounds, steps) = (self.bounds.clone(), bounding::steps(self.function.suite));
        bounding::tighten(&mut bounds, &steps, costly.tape.clone(), &mut |tape| {
            let attempt = self.attempt(Trace::default(), tape, None);
            let cost = attempt.cost();
            if cost == Cost::TooHigh && attempt.tape.size() < costly.tape.size() {
                costly = attempt;
            }
            cost
        });
        self.bounds = bounds;
        costly
    }

    /// Runs the probe until no forced step spoils the run, or `forcing` has no steps left to force.
    fn forced(&mut self, mut forcing: Forcing, mut tape: Tape, mut chance: Chance) -> Attempt {
        let known = forcing.panicking.len();
        loop {
            let mut trace = Trace::new(forcing);
            trace.tally = self.tallies.then(Tally::default);
            let attempt = self.attempt(trace, tape, chance.take());
            let Some(step) = attempt.trace.aborted else { return attempt };
            (tape, forcing) = (attempt.tape, attempt.trace.forcing);
            forcing.panicking.push(step);
            let widest = self.model.circuits.iter().map(|circuit| circuit.steps.len()).max().unwrap_or(0);
            if forcing.panicking.len() > known + MAX_RERUNS + widest {
                (forcing.free, forcing.focus) = (false, None);
            }
        }
    }

    /// Calls `assume`, the probe and, if it is consulted, the oracle.
    fn attempt(&mut self, mut trace: Trace, tape: Tape, chance: Chance) -> Attempt {
        trace.fuel = if trace.fuel == 0 { self.fuel } else { trace.fuel };
        let mut own = Attempt::new(tape, trace);
        own.result = self.admitted(&mut own, Task::Probe, chance);
        if self.consults && own.trace.aborted.is_none() && own.result.as_ref().err().is_none_or(Stop::is_failure) {
            let expected = self.traced(&mut own, Task::Oracle, None);
            // An input on which the oracle panics is outside its domain, unless that is a slip in its arithmetic.
            if expected.as_ref().is_err_and(|stop| own.result.is_err() || !stop.is_overflow()) {
                own.result = Err(Stop::Inadmissible);
            }
            own.expected = Some(expected);
        }
        let lists = own.tape.0.iter().filter(|choice| choice.kind.is_list());
        let length: usize = lists.map(|list| list.value as usize).sum();
        self.calls += 1 + ((own.trace.ticks + length) / TICKS_PER_CALL).min(MAX_COST);
        if own.trace.ticks > self.fuel && own.trace.mutant.is_none() {
            self.fuel = FUEL.1;
        }
        own
    }

    /// Calls `assume`, and does `task` if that admits the arguments.
    fn admitted(&mut self, attempt: &mut Attempt, task: Task, mut chance: Chance) -> Result<Returned, Stop> {
        if self.function.suite.assumes {
            let admits = self.traced(attempt, Task::Assume, chance.take());
            admits.map_err(|stop| if stop.is_failure() { Stop::Inadmissible } else { stop })?;
        }
        self.traced(attempt, task, chance)
    }

    /// Makes one call on the tape of `attempt`, and adds what the probe does to its trace.
    fn traced(&mut self, attempt: &mut Attempt, task: Task, chance: Chance) -> Result<Returned, Stop> {
        let request = Request {
            task,
            tape: std::mem::take(&mut attempt.tape),
            chance,
            observed: if task == Task::Assume { Observed::Nothing } else { self.observed },
            bounds: self.bounds.clone(),
            patience: self.patience,
        };
        let reply = attempt.trace.record(|| invoke(&self.function.callee, request));
        self.partial |= reply.partial;
        if let Err(Stop::Fatal(fate)) = &reply.result {
            self.calls += RESTART_COST;
            self.timeouts += usize::from(*fate == Fate::Time);
        }
        if let Some(stop) = reply.result.as_ref().err().filter(|stop| stop.lacks_runtime()) {
            // What the function does on this input is not known, so trying every input proves nothing.
            (self.partial, self.timeouts) = (true, self.timeouts + 1);
            self.function.callee.stall.get_or_init(|| stop.clone());
        }
        self.has_state = self.has_state || reply.result.as_ref().is_ok_and(Returned::has_state);
        // The checks of a test still look, since they make few calls.
        if !self.has_state && reply.result.as_ref().is_ok_and(Returned::has_bulky_glimpse) {
            self.observed = Observed::Known;
        }
        if let Some(exit) = attempt.trace.exits.pop() {
            attempt.trace.points.push(exit);
            attempt.trace.exits.clear();
        }
        attempt.tape = reply.tape;
        reply.result
    }
}
