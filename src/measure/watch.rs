//! Recording what an instrumented function does when the user's own tests call it.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use logicov_core::logic::{Role, View};
use logicov_core::record::{Event, Observed};

use crate::check::Harness;
use crate::exec::Observation;
use crate::probe::Trace;

/// Whether this process searches for arguments, so that its calls are not the user's.
static STOPPED: AtomicBool = AtomicBool::new(false);

pub(super) fn stop() {
    STOPPED.store(true, Ordering::Relaxed);
}

/// The hash of each row and point that one of the user's own tests has shown, with the name of that test.
#[derive(Default)]
pub(crate) struct Sightings(Mutex<HashSet<u64>>);

/// One call, which is recorded when it returns.
pub struct Watch {
    harness: &'static Harness,
    sightings: &'static Sightings,
    /// The trace that was being kept before.
    outer: Option<Trace>,
}

impl Watch {
    /// Begins a call of the function that has this encoded `suite`.
    #[inline]
    pub(crate) fn begin(suite: &'static str, harness: &'static Harness, sightings: &'static Sightings) -> Self {
        Self { harness, sightings, outer: Trace::swap(Some(Trace::watching(suite))) }
    }
}

/// What a call of an `async` function has done so far, while it waits. One that is cancelled is not recorded.
#[derive(Default)]
pub(crate) struct Paused(Option<Trace>);

// SAFETY: the `Rc`s of a watching trace are shared only within it, so they all move together.
#[expect(unsafe_code)]
unsafe impl Send for Paused {}
// SAFETY: no method takes `&self`.
#[expect(unsafe_code)]
unsafe impl Sync for Paused {}

impl Paused {
    /// Goes on within a watch that has just begun.
    pub fn resume(&mut self, _: &Watch) {
        if let Some(trace) = self.0.take() {
            Trace::swap(Some(trace));
        }
    }

    /// Ends a watch, which then has nothing to record.
    pub fn pause(&mut self, _: Watch) {
        self.0 = Trace::swap(None);
    }
}

impl Drop for Watch {
    #[inline]
    fn drop(&mut self) {
        let trace = Trace::swap(self.outer.take()).unwrap_or_default();
        // An input on which the function panics is no witness.
        if std::thread::panicking() || STOPPED.load(Ordering::Relaxed) {
            return;
        }
        let row = |evaluation| {
            let observation = Observation::of(self.harness.function, evaluation)?;
            let decision = observation.source;
            // A closure that is watched on its own has not seen the `let`s outside it.
            let mut is_whole = decision.role == Role::Body;
            decision.by_condition.run(&mut |index| {
                is_whole &= observation.conditions[index].value.is_some();
                observation.conditions[index].value == Some(true)
            });
            Some((observation.decision, observation.values(View::Conditions).filter(|_| is_whole)?))
        };
        let test = std::thread::current().name().filter(|name| *name != "main").map(str::to_owned);
        let mut shown = self.sightings.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut is_new = |index: usize, values: &[Option<bool>]| {
            shown.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one((&test, index, values)))
        };
        let mut rows: Vec<_> = trace.evaluations.iter().filter_map(row).collect();
        rows.retain(|(decision, values)| is_new(*decision, values));
        let points = trace.points.iter().chain(trace.exits.last());
        let points = points.copied().filter(|&point| is_new(point, &[])).collect::<Vec<_>>();
        drop(shown);
        if !rows.is_empty() || !points.is_empty() {
            self.harness.recorder.record(|| Event::Observed(Observed { test, rows, points }));
        }
    }
}
