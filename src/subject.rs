//! The `static` that the macro generates for an attribute. Every generated test enters the runtime here.

use std::borrow::Borrow;
use std::sync::OnceLock;

use logicov_core::record::Event;

use crate::check::{self, Harness, Ignored, Site, TestId};
use crate::exec::{Driver, process};
use crate::probe::Evaluator;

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
pub struct Slot(OnceLock<&'static (dyn Borrow<Harness> + Sync)>);

impl Slot {
    #[expect(clippy::declare_interior_mutable_const, reason = "each `static` is to get a copy of its own")]
    pub const EMPTY: Self = Self(OnceLock::new());
}

impl Subject {
    fn harness(&self) -> &'static Harness {
        let new = || Harness::new(self.suite, self.site, self.driver, self.is_confirmed());
        (*self.cache.0.get_or_init(|| Box::leak(Box::new(new())))).borrow()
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
        if let Some(failure) = check::run(self.harness(), TestId { plan, requirement, side }) {
            panic!("{failure}");
        }
    }

    /// Runs an ignored test. For `cargo logicov`, it only says why it is ignored.
    #[track_caller]
    pub fn ignored(&self, plan: usize, test: Ignored) {
        match check::excused(self.harness(), plan, test)
            .filter(|_| check::FOLDER.is_some() && process::role().is_none())
        {
            Some(run) => self.harness().recorder.record(|| Event::Test(run)),
            None => self.check(plan, test.0, test.1),
        }
    }

    /// Begins an evaluation of a circuit in the probe.
    pub fn enter(&self, circuit: usize) -> Evaluator {
        self.harness().function.circuits.enter(circuit)
    }
}
