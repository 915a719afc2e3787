//! The `static` that the macro generates for an attribute. Every generated test enters the runtime here.

use std::borrow::Borrow;
use std::sync::OnceLock;

use logicov_core::record::Event;

use crate::check::{self, Harness, Ignored, Site, TestId};
use crate::exec::{Driver, process};
use crate::measure::{self, Paused, Sightings, Watch};
use crate::probe::{Evaluator, Trace};

/// One function under one attribute.
pub struct Subject {
    /// The encoded [`Suite`](logicov_core::suite::Suite).
    pub suite: &'static str,
    pub site: Site,
    pub driver: Driver,
    /// Whether the guesses hold that the suite's verdicts rest on, if there are any.
    pub confirms: Option<fn() -> bool>,
    pub cache: Slot,
}

/// Where the first test puts what all share. That is behind a `dyn`, so that the debug information of the `static` does
/// not describe it.
pub struct Slot(OnceLock<&'static (dyn Borrow<Shared> + Sync)>);

impl Slot {
    #[expect(clippy::declare_interior_mutable_const, reason = "each `static` is to get a copy of its own")]
    pub const EMPTY: Self = Self(OnceLock::new());
}

struct Shared {
    harness: Harness,
    sightings: Sightings,
}

impl Subject {
    fn shared(&self) -> &'static Shared {
        let shared = *self.cache.0.get_or_init(|| {
            let harness = Harness::new(self.suite, self.site, self.driver, self.is_confirmed());
            Box::leak(Box::new(Shared { harness, sightings: Sightings::default() }))
        });
        shared.borrow()
    }

    fn is_confirmed(&self) -> bool {
        self.confirms.is_none_or(|confirms| confirms())
    }

    /// Runs these `tests`, which are ignored on a guess, if that is wrong. `cargo logicov` runs them itself.
    #[track_caller]
    pub fn stand_in(&self, tests: &[(usize, usize, usize)]) {
        if !self.is_confirmed() && check::FOLDER.is_none() {
            for &(plan, requirement, side) in tests {
                self.check(plan, requirement, side);
            }
        }
    }

    /// Runs one test of one requirement of one plan.
    #[track_caller]
    pub fn check(&self, plan: usize, requirement: usize, side: usize) {
        if let Some(failure) = check::run(&self.shared().harness, TestId { plan, requirement, side }) {
            panic!("{failure}");
        }
    }

    /// Runs an ignored test. For `cargo logicov`, it only says why it is ignored.
    #[track_caller]
    pub fn ignored(&self, plan: usize, test: Ignored) {
        match check::excused(&self.shared().harness, plan, test)
            .filter(|_| check::FOLDER.is_some() && process::role().is_none())
        {
            Some(run) => self.shared().harness.recorder.record(|| Event::Test(run)),
            None => self.check(plan, test.0, test.1),
        }
    }

    /// Begins an evaluation of a circuit in the probe.
    pub fn enter(&self, circuit: usize) -> Evaluator {
        self.shared().harness.function.circuits.enter(circuit)
    }

    /// Runs the one test of a function that is being measured.
    #[inline]
    pub fn measure(&self, is_const: bool, ignored: &[Ignored]) {
        if let Some(failure) = measure::run(&self.shared().harness, is_const, ignored) {
            panic!("{failure}");
        }
    }

    /// Begins a call of a function that is being measured.
    #[inline]
    pub fn watch(&self) -> Watch {
        let Shared { harness, sightings } = self.shared();
        Watch::begin(self.suite, harness, sightings)
    }

    /// Begins a call of one of its closures, which may run within another function, or on another thread.
    #[inline]
    pub fn watch_closure(&self) -> Option<Watch> {
        (!Trace::is_watching(self.suite)).then(|| self.watch())
    }

    /// Makes all the polls of `body` one call of an `async` function that is being measured.
    pub async fn watch_call<F: Future>(&self, body: F) -> F::Output {
        let (mut body, mut paused) = (std::pin::pin!(body), Paused::default());
        let poll = |context: &mut std::task::Context| {
            let watch = self.watch();
            paused.resume(&watch);
            let polled = body.as_mut().poll(context);
            if polled.is_pending() {
                paused.pause(watch);
            }
            polled
        };
        std::future::poll_fn(poll).await
    }

    /// Makes each poll of one of its `async` blocks a call as [`watch_closure`](Self::watch_closure) begins it.
    pub async fn watch_future<F: Future>(&self, future: F) -> F::Output {
        let mut future = std::pin::pin!(future);
        let poll = |context: &mut std::task::Context| {
            let _watch = self.watch_closure();
            future.as_mut().poll(context)
        };
        std::future::poll_fn(poll).await
    }
}
