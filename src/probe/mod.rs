//! What the probe calls while it runs, and the [`Trace`] that this leaves.
//!
//! The trace lives in a thread-local, so the probe needs no extra parameter and its closures
//! capture nothing new. On a thread without a trace, the probe behaves as the function does.

mod calls;
mod checks;
mod circuits;
mod evaluator;
mod laps;
mod mutant;
mod operand;
mod order;
mod overflow;
mod path;
mod program;
mod quiet;
mod setup;
mod types;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::rc::Rc;
use std::sync::atomic::{AtomicU32, Ordering};

use logicov_core::logic::Force;

pub(crate) use calls::{Calls, Tally};
pub use calls::{after, argument, call, items, operand, receiver};
pub use checks::{Payload, Risk, TakingPart, again};
pub(crate) use circuits::Circuits;
pub use evaluator::Evaluator;
pub(crate) use laps::Laps;
pub use mutant::{altered, is, or_default, other_result};
pub(crate) use operand::Operand;
pub use operand::{DebugFallback, HasDebug, Peek, Shown};
pub(crate) use order::{ArmReading, Compared, MAX_ARM_READINGS, Order};
pub use order::{HasEnds, HasOrder, Pair, PairFallback, PointsToEnds, Reading, arm_end, view};
pub use overflow::{Check, negatable};
pub use path::{amounts_to, may_pass, pass, pass_instead, until};
pub(crate) use quiet::{Fate, STALLED, Stop, catch, sparing_locks};
pub(crate) use setup::Setup;
pub use types::{Derefs, conjure, type_at, type_named};

/// Beyond this many evaluations of one circuit in a run, only those with new values are kept.
const REPEATS_KEPT: usize = 16;
/// The most evaluations of one circuit that are kept.
pub(crate) const MAX_KEPT: usize = 128;

/// Why a step has the value that it has, or has none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum How {
    /// It was skipped, and may not be forced, or its variables do not exist.
    #[default]
    Skipped,
    /// The function evaluates it.
    Evaluated,
    /// The function skips it, but the probe evaluated it.
    Forced,
    /// Forcing it would panic.
    Panics,
    /// It was skipped, and a run of its own can force it.
    Pending,
    /// It was skipped, and would call code that the user has not vouched for.
    Withheld,
}

/// What one evaluation showed of one step.
#[derive(Debug, Default)]
pub(crate) struct Seen {
    pub value: Option<bool>,
    pub how: How,
    /// The two sides of a comparison.
    pub operands: [Operand; 2],
    /// How they are ordered, if they are no numbers.
    pub order: Order,
    /// The ends of ranges that it has tested a value against, by their numbers.
    pub ends: Vec<(usize, Reading)>,
    /// The loop iterations and closure calls within it: how far an `all` or an `any` got.
    pub ticks: usize,
}

/// Unoptimised, the clone of an array would be a twentieth of a search.
impl Clone for Seen {
    fn clone(&self) -> Self {
        let ends = if self.ends.is_empty() { Vec::new() } else { self.ends.clone() };
        Self { operands: [self.operands[0].clone(), self.operands[1].clone()], ends, ..*self }
    }
}

/// One evaluation of a circuit.
#[derive(Debug)]
pub(crate) struct Evaluation {
    pub circuit: usize,
    /// How many evaluations began before it in this run.
    pub ordinal: usize,
    pub steps: Vec<Seen>,
    /// The evaluations of the boolean `let`s that it uses.
    pub folded: Vec<Rc<Evaluation>>,
}

impl Evaluation {
    /// This evaluation, or the folded one, that is of `circuit`.
    pub fn of(&self, circuit: usize) -> Option<&Self> {
        if self.circuit == circuit { Some(self) } else { self.folded.iter().find_map(|folded| folded.of(circuit)) }
    }

    fn has_values_of(&self, other: &Self) -> bool {
        self.steps.iter().map(|seen| seen.value).eq(other.steps.iter().map(|seen| seen.value))
            && self.folded.iter().zip(&other.folded).all(|(a, b)| a.has_values_of(b))
    }
}

/// Which skipped steps a run evaluates.
#[derive(Clone, Debug, Default)]
pub(crate) struct Forcing {
    /// The steps that are of interest: those that may be forced at least this freely.
    pub wanted: Option<Force>,
    /// Whether those that call nothing are forced, each by its checked copy.
    pub free: bool,
    /// The ordinal of the one evaluation in which each is forced as it is written, calls and all.
    pub focus: Option<usize>,
    /// The ordinals and steps that are known to panic.
    pub panicking: Vec<(usize, usize)>,
}

/// The record of one run.
#[derive(Debug, Default)]
pub(crate) struct Trace {
    pub forcing: Forcing,
    pub evaluations: Vec<Rc<Evaluation>>,
    /// The points reached, other than exits, without repeats.
    pub points: Vec<usize>,
    /// The points of the control-flow graph, in the order in which they were passed.
    pub path: Vec<usize>,
    /// The values that `match`es have tested against the ends of ranges.
    pub arms: Vec<ArmReading>,
    /// The exits begun. The last is the one taken.
    pub exits: Vec<usize>,
    pub ticks: usize,
    /// The ticks after which the run is given up.
    pub fuel: usize,
    /// How often each loop has gone round, if that is watched.
    pub laps: Option<Laps>,
    /// Whether arithmetic is left to the build, which panics on an overflow or wraps.
    pub is_unchecked: bool,
    /// The mutant that is on.
    pub mutant: Option<usize>,
    /// The calls that the probe has announced, if they are counted.
    pub tally: Option<Tally>,
    /// The mutants that the run got to.
    pub switches: BTreeSet<usize>,
    /// The ordinal and step of a forced step that did not finish, which spoils the run.
    pub aborted: Option<(usize, usize)>,
    /// The `Debug` text of the named constants, if they are wanted.
    pub constants: Option<Vec<String>>,
    ordinals: usize,
    /// Whether a forced step is running. What happens within it is not what the function does.
    muted: bool,
    /// Per circuit, its last evaluation and how many were kept.
    latest: BTreeMap<usize, (Option<Rc<Evaluation>>, usize)>,
    /// Per overflow check, the operand that came first and its side.
    operands: BTreeMap<usize, (usize, Operand)>,
    /// Per arm, the alternatives of its pattern that match and have not been tried, and the one being tried.
    offers: BTreeMap<usize, (Vec<usize>, usize)>,
}

thread_local! {
    static TRACE: RefCell<Option<Trace>> = const { RefCell::new(None) };
}

/// An instrumented function may be called while the thread's locals are being destroyed.
fn with_trace<T>(action: impl FnOnce(&mut Trace) -> T) -> Option<T> {
    TRACE.try_with(|trace| trace.borrow_mut().as_mut().map(action)).unwrap_or(None)
}

impl Trace {
    pub fn new(forcing: Forcing) -> Self {
        Self { forcing, ..Self::default() }
    }

    /// A trace that records no decisions, and gives the run up after this much `fuel` or too many `laps`.
    pub fn counting(fuel: usize, laps: Laps) -> Self {
        Self { fuel, laps: Some(laps), muted: true, ..Self::default() }
    }

    /// Makes `trace` that of this thread, and returns the one before.
    pub fn swap(trace: Option<Self>) -> Option<Self> {
        TRACE.try_with(|own| own.replace(trace)).ok().flatten()
    }

    /// Records what the probe does during `run`.
    pub fn record<T>(&mut self, run: impl FnOnce() -> T) -> T {
        let outer = Self::swap(Some(std::mem::take(self)));
        let result = run();
        *self = Self::swap(outer).unwrap_or_default();
        result
    }

    /// How this thread's trace steers the next call, if it has a trace.
    pub fn setup() -> Option<Setup> {
        with_trace(|trace| Setup::from(&*trace))
    }

    /// Whether this thread's trace takes the probe where the function may not go.
    pub fn may_stray() -> bool {
        let is_limited = |trace: &Self| trace.tally.as_ref().is_some_and(Tally::is_limited);
        with_trace(|trace| trace.mutant.is_some() || trace.forcing.focus.is_some() || is_limited(trace)) == Some(true)
    }

    /// Runs the probe once more, with the same mutant and limits, and without adding to this thread's trace.
    pub fn aside<T>(run: impl FnOnce() -> T) -> T {
        let alike = |trace: &mut Self| {
            let tally = trace.tally.as_ref().map(Tally::anew);
            Self { mutant: trace.mutant, fuel: trace.fuel, tally, ..Self::default() }
        };
        match with_trace(alike) {
            Some(mut scratch) => scratch.record(run),
            None => run(),
        }
    }

    fn add(&mut self, evaluation: Evaluation) {
        let (latest, kept) = self.latest.entry(evaluation.circuit).or_default();
        let evaluation = latest.insert(Rc::new(evaluation));
        let mut same_circuit = self.evaluations.iter().filter(|old| old.circuit == evaluation.circuit);
        let is_focus = self.forcing.focus == Some(evaluation.ordinal);
        let mut is_new = || !same_circuit.any(|old| old.has_values_of(evaluation));
        if *kept < REPEATS_KEPT || is_focus || *kept < MAX_KEPT && is_new() {
            *kept += 1;
            self.evaluations.push(Rc::clone(evaluation));
        }
    }
}

static PROGRESS: AtomicU32 = AtomicU32::new(0);

/// A number that goes up by one for each thousand ticks or so, of any run.
pub(crate) fn progress() -> u32 {
    PROGRESS.load(Ordering::Relaxed)
}

/// Spends fuel, once per loop iteration or closure call. `index` is that of the loop or the closure.
pub fn tick(index: usize) {
    let spend = |trace: &mut Trace| {
        trace.ticks += 1;
        if trace.ticks.is_multiple_of(1024) {
            PROGRESS.fetch_add(1, Ordering::Relaxed);
        }
        trace.ticks > trace.fuel || trace.laps.as_mut().is_some_and(|laps| !laps.allows_another(index))
    };
    if with_trace(spend) == Some(true) {
        quiet::stop(Stop::OutOfFuel);
    }
}

pub fn reach(point: usize) {
    with_trace(|trace| {
        if !trace.muted {
            order::take_arm(&mut trace.arms, point);
            if !trace.points.contains(&point) {
                trace.points.push(point);
            }
        }
    });
}

/// Says that an alternative of the arm whose first point is `arm` matches.
pub fn offer(arm: usize, alternative: usize) -> bool {
    with_trace(|trace| trace.offers.entry(arm).or_default().0.push(alternative));
    false
}

/// Says that the alternative last offered is tried. It stands in front of a guard.
pub fn pick(arm: usize) -> bool {
    with_trace(|trace| {
        let (offered, picked) = trace.offers.entry(arm).or_default();
        *picked = offered.pop().unwrap_or(0);
    });
    true
}

/// Says that an arm is taken, through the alternative last picked.
pub fn take(arm: usize) {
    reach(arm + with_trace(|trace| trace.offers.entry(arm).or_default().1).unwrap_or(0));
}

pub fn exit(point: usize) {
    with_trace(|trace| trace.exits.push(point));
}

/// Passes the operand of a `?` through, which is an exit unless [`stay`] follows.
pub fn may_exit<T>(point: usize, value: T) -> T {
    exit(point);
    value
}

pub fn stay<T>(value: T) -> T {
    with_trace(|trace| trace.exits.pop());
    value
}

/// Ends a run whose input fails a precondition.
pub fn violated() {
    quiet::stop(Stop::Violated);
}

/// Ends a run in place of a call that would end the process.
pub fn abandon<T>(_call: impl FnOnce() -> T) -> ! {
    quiet::stop(Stop::Panic("the function ends the process".to_owned()))
}

/// Does what `dbg!` does, with the `label` that it would print.
pub fn debugged<T: Debug>(label: &str, value: T) -> T {
    eprintln!("{label} = {value:#?}");
    value
}

/// The body of an arm whose guard is always false.
pub fn never() -> ! {
    unreachable!("a guard of the probe is never true")
}

/// `false`, in a form that no lint sees through.
pub fn no() -> bool {
    false
}

pub fn wants_constants() -> bool {
    with_trace(|trace| trace.constants.is_some()) == Some(true)
}

pub fn constant(value: Option<&dyn Debug>) {
    let text = value.map(crate::debug::debug_text);
    with_trace(|trace| trace.constants.as_mut().map(|constants| constants.extend(text)));
}
