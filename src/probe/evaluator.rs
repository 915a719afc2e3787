//! One evaluation of a circuit in progress: which steps run, and what they give.

use std::cell::RefCell;
use std::rc::Rc;

use logicov_core::logic::{Circuit, Force, StepKind};

use super::calls::{announce, fingerprint};
use super::program::{Machine, Program};
use super::{Evaluation, How, Operand, Order, Reading, Risk, Seen, Trace, type_at, with_trace};

/// One evaluation of a circuit. The probe offers it each step in turn.
pub struct Evaluator(Box<dyn std::borrow::Borrow<Parts> + Send>);

impl std::ops::Deref for Evaluator {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        (*self.0).borrow()
    }
}

/// What an evaluator holds. It is behind a `dyn`, so that the debug information of a probe does not describe it.
pub struct Parts {
    id: usize,
    circuit: &'static Circuit,
    program: &'static Program,
    /// Its place in the trace, unless it is not recorded.
    ordinal: Option<usize>,
    /// The skipped steps that are of interest.
    wanted: Option<Force>,
    /// A match guard may not borrow mutably.
    state: RefCell<State>,
}

// SAFETY: only the probe has an evaluator, in a variable that the user's code cannot name, and it lends that to no
// closure. So no two threads ever reach it at once. A future that waits within a clause holds a reference to it, and has
// to stay `Send`.
#[expect(unsafe_code)]
unsafe impl Sync for Evaluator {}

#[derive(Default)]
struct State {
    machine: Machine,
    steps: Vec<Seen>,
    /// The step that was last offered, plus one.
    offered: usize,
    /// The first step of what is running although the function skips it.
    forced: Option<usize>,
    /// Whether it is the checked copy of that step that runs.
    is_checked: bool,
    /// The hash of the running comparison's text, if it is to be announced as a call.
    comparison: Option<u64>,
    /// The ticks of the run when the last step was offered, unless it is too plain to spend any.
    ticks: Option<usize>,
    finished: bool,
}

fn ticks() -> usize {
    with_trace(|trace| trace.ticks).unwrap_or(0)
}

impl Evaluator {
    /// `program` gives the circuit's program under the mutant that is on.
    pub(super) fn new(
        id: usize,
        circuit: &'static Circuit,
        program: impl Fn(Option<usize>) -> &'static Program,
    ) -> Self {
        let begin = |trace: &mut Trace| {
            trace.ordinals += usize::from(!trace.muted);
            (!trace.muted).then(|| (Some(trace.ordinals - 1), trace.forcing.wanted, trace.mutant))
        };
        let (ordinal, wanted, mutant) = with_trace(begin).flatten().unwrap_or_default();
        let state = RefCell::new(State { steps: vec![Seen::default(); circuit.steps.len()], ..State::default() });
        Self(Box::new(Parts { id, circuit, program: program(mutant), ordinal, wanted, state }))
    }

    /// Whether this thread keeps a trace.
    pub(super) fn is_traced(&self) -> bool {
        self.ordinal.is_some() || with_trace(|_| ()).is_some()
    }

    /// Whether to evaluate `step`. If so, [`test`](Self::test) takes its value.
    pub fn runs(&self, step: usize) -> bool {
        let state = &mut *self.state.borrow_mut();
        let how = self.offer(state, step, 1);
        if let (How::Evaluated, StepKind::Exit(value)) = (how, self.circuit.steps[step].kind) {
            state.steps[step].value = Some(value);
            self.finish(state);
        }
        matches!(how, How::Evaluated | How::Forced)
    }

    /// Whether `step` is the next that the function itself evaluates.
    pub fn evaluates(&self, step: usize) -> bool {
        let state = &mut *self.state.borrow_mut();
        state.end_forced();
        !state.finished
            && step >= state.offered
            && self.program.resume(&mut state.machine, &state.steps, step) == Some(step)
    }

    /// Whether the checked copy of the running step is to stand in for it.
    pub fn is_checked(&self) -> bool {
        self.state.borrow().is_checked
    }

    /// Whether the checked copy has to be left, since its next operation has this `risk`. Its value is then missing.
    pub fn avoids(&self, risk: Risk) -> bool {
        let how = match risk {
            Risk::None => return false,
            Risk::Panic => How::Panics,
            Risk::Call => self.skipped_call(),
        };
        let state = &mut *self.state.borrow_mut();
        let first = state.forced.unwrap_or(state.offered);
        state.steps[first..state.offered].fill(Seen { how, ..Seen::default() });
        state.end_forced();
        true
    }

    fn skipped_call(&self) -> How {
        if self.wanted >= Some(Force::Carefully) { How::Pending } else { How::Withheld }
    }

    /// Says that the running step is a comparison which calls the user's code, unless its sides are standard.
    pub fn compares(&self, site: u64) {
        self.state.borrow_mut().comparison = Some(site);
    }

    pub fn test(&self, value: bool) {
        let state = &mut *self.state.borrow_mut();
        let seen = &mut state.steps[state.offered - 1];
        seen.value = Some(value);
        if let Some(before) = state.ticks {
            seen.ticks = ticks() - before;
        }
        state.end_forced();
    }

    /// Passes a side of the running comparison through: 0 is the left, and 1 the right.
    pub fn side<T>(&self, side: usize, value: T) -> T {
        self.operand(side, Operand::of(&value), &value);
        value
    }

    /// Passes a side of the running comparison through by reference, so that it stays in its place.
    pub fn side_at<'a, T: ?Sized>(&self, side: usize, place: &'a T) -> &'a T {
        self.operand(side, Operand::at(place), place);
        place
    }

    fn operand<T: ?Sized>(&self, side: usize, operand: Operand, value: &T) {
        if let Some(site) = self.log(side, operand) {
            announce(site, Risk::using(type_at(value)), || fingerprint(value));
        }
    }

    /// Returns the site of the comparison, if it is to be announced.
    fn log(&self, side: usize, operand: Operand) -> Option<u64> {
        let state = &mut *self.state.borrow_mut();
        state.steps[state.offered - 1].operands[side] = operand;
        state.comparison
    }

    /// Logs how the sides of the running comparison are ordered.
    pub fn order(&self, order: Order) {
        let state = &mut *self.state.borrow_mut();
        state.steps[state.offered - 1].order = order;
    }

    /// Logs the start and the end of the range that the running step tests, where they have numbers.
    pub fn range(&self, ends: [Option<usize>; 2], readings: [Reading; 2]) {
        let state = &mut *self.state.borrow_mut();
        let numbered = ends.into_iter().zip(readings).filter_map(|(end, reading)| Some((end?, reading)));
        state.steps[state.offered - 1].ends.extend(numbered);
    }

    /// Logs an end of a range in the pattern of `step`. As a guard, it lets the next arm be tried.
    pub fn end(&self, step: usize, end: usize, reading: Reading) -> bool {
        self.state.borrow_mut().steps[step].ends.push((end, reading));
        false
    }

    /// Whether to try a pattern with `count` alternatives. They are false until they are [`hit`](Self::hit).
    pub fn tries(&self, first: usize, count: usize) -> bool {
        let state = &mut *self.state.borrow_mut();
        let runs = matches!(self.offer(state, first, count), How::Evaluated | How::Forced);
        if runs {
            for seen in &mut state.steps[first..first + count] {
                seen.value = Some(false);
            }
        }
        runs
    }

    /// Says that an alternative matches. As a guard, it lets the next arm be tried.
    pub fn hit(&self, step: usize) -> bool {
        self.state.borrow_mut().steps[step].value = Some(true);
        false
    }

    /// Whether a let chain goes on to the `let` whose first step is `step`.
    pub fn proceeds(&self, step: usize) -> bool {
        let state = &mut *self.state.borrow_mut();
        state.end_forced();
        let proceeds = self.program.resume(&mut state.machine, &state.steps, step) == Some(step);
        if !proceeds {
            self.finish(state);
        }
        proceeds
    }

    /// Says that a `let` of a chain has been tried. If it has failed, nothing more will be offered.
    pub fn tried(&self) {
        let offered = self.state.borrow().offered;
        self.proceeds(offered);
    }

    /// Gives a circuit of one step its value.
    pub fn settle(&self, value: bool) {
        self.runs(0);
        self.test(value);
        self.decide();
    }

    /// The value of the circuit.
    pub fn decide(&self) -> bool {
        let state = &mut *self.state.borrow_mut();
        state.end_forced();
        self.finish(state);
        state.machine.result
    }

    /// Decides what happens to `count` steps that are evaluated together.
    fn offer(&self, state: &mut State, step: usize, count: usize) -> How {
        state.end_forced();
        // A guard is offered once for each alternative that matches.
        if state.finished || step < state.offered {
            return How::Skipped;
        }
        let force = self.circuit.steps[step].force;
        (state.offered, state.ticks) =
            (step + count, if matches!(force, Force::Freely) { None } else { Some(ticks()) });
        state.comparison = None;
        let how = match self.ordinal {
            _ if self.program.resume(&mut state.machine, &state.steps, step) == Some(step) => How::Evaluated,
            Some(ordinal) if self.wanted.is_some() && force != Force::Never => {
                let choose = |trace: &mut Trace| {
                    let forcing = &trace.forcing;
                    if forcing.panicking.contains(&(ordinal, step)) {
                        return How::Panics;
                    }
                    let is_focus = forcing.focus == Some(ordinal);
                    state.is_checked = !is_focus && forcing.free && force == Force::Freely;
                    trace.muted = is_focus || state.is_checked;
                    if trace.muted { How::Forced } else { self.skipped_call() }
                };
                with_trace(choose).unwrap_or_default()
            }
            _ => How::Skipped,
        };
        state.forced = (how == How::Forced).then_some(step);
        for seen in &mut state.steps[step..step + count] {
            seen.how = how;
        }
        how
    }

    fn finish(&self, state: &mut State) {
        if std::mem::replace(&mut state.finished, true) {
            return;
        }
        self.program.resume(&mut state.machine, &state.steps, usize::MAX);
        let (Some(ordinal), steps) = (self.ordinal, std::mem::take(&mut state.steps)) else { return };
        with_trace(|trace| {
            let mut folded = Vec::new();
            for step in &self.circuit.steps {
                if let StepKind::Folded(circuit) = step.kind
                    && let Some((Some(latest), _)) = trace.latest.get(&circuit)
                {
                    folded.push(Rc::clone(latest));
                }
            }
            trace.add(Evaluation { circuit: self.id, ordinal, steps, folded });
        });
    }
}

impl State {
    fn end_forced(&mut self) {
        if self.forced.take().is_some() {
            self.is_checked = false;
            with_trace(|trace| trace.muted = false);
        }
    }
}

/// A forced step that panics or returns has taken the run where the function does not go.
impl Drop for Evaluator {
    fn drop(&mut self) {
        if let (Some(ordinal), Some(step)) = (self.ordinal, self.state.borrow().forced) {
            with_trace(|trace| trace.aborted.get_or_insert((ordinal, step)).0);
        }
    }
}
