//! Recording what an instrumented function does when the user's own tests call it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::atomic::{AtomicBool, Ordering};

use logicov_core::logic::{Role, View};
use logicov_core::record::{Event, Observed};

use crate::probe::Trace;
use crate::search::Observation;
use crate::subject::Subject;

/// Whether this process searches for arguments, so that its calls are not the user's.
static STOPPED: AtomicBool = AtomicBool::new(false);

pub(super) fn stop() {
    STOPPED.store(true, Ordering::Relaxed);
}

/// One call, which is recorded when it returns.
pub struct Watch {
    subject: &'static Subject,
    /// The trace that was being kept before.
    outer: Option<Trace>,
}

impl Subject {
    /// Begins a call of the function.
    #[inline]
    pub fn watch(&'static self) -> Watch {
        Watch { subject: self, outer: Trace::swap(Some(Trace::watching(self.suite))) }
    }

    /// Begins a call of one of its closures, which may run within another function, or on another thread.
    #[inline]
    pub fn watch_closure(&'static self) -> Option<Watch> {
        (!Trace::is_watching(self.suite)).then(|| self.watch())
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
        let loaded = self.subject.loaded();
        let model = &loaded.suite.model;
        let row = |evaluation| {
            let observation = Observation::of(loaded, evaluation)?;
            let decision = &model.decisions[observation.decision];
            // A closure that is watched on its own has not seen the `let`s outside it.
            let mut is_whole = decision.role == Role::Body;
            decision.by_condition.run(&mut |index| {
                is_whole &= observation.conditions[index].value.is_some();
                observation.conditions[index].value == Some(true)
            });
            Some((observation.decision, observation.values(decision, View::Conditions).filter(|_| is_whole)?))
        };
        let test = std::thread::current().name().filter(|name| *name != "main").map(str::to_owned);
        let mut log = self.subject.log();
        let mut is_new = |index: usize, values: &[Option<bool>]| {
            log.shown.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one((&test, index, values)))
        };
        let rows = trace
            .evaluations
            .iter()
            .filter_map(row)
            .filter(|(decision, values)| is_new(*decision, values))
            .collect::<Vec<_>>();
        let points = trace.points.iter().chain(trace.exits.last());
        let points = points.copied().filter(|&point| is_new(point, &[])).collect::<Vec<_>>();
        drop(log);
        if !rows.is_empty() || !points.is_empty() {
            self.subject.record(|| Event::Observed(Observed { test, rows, points }));
        }
    }
}
