//! One test in progress: which it is, and what is known of it so far.

use logicov_core::criteria::Requirement;
use logicov_core::record::TestRun;
use logicov_core::suite::{Entry, Plan};

use super::approved::Approved;
use super::harness::Harness;
use super::message::Message;
use super::recorder::FOLDER;
use crate::exec::Runner;
use crate::input::Tape;

pub(super) struct Checker {
    pub harness: &'static Harness,
    pub plan: &'static Plan,
    pub requirement: &'static Requirement,
    pub entry: &'static Entry,
    /// The table, if that is the oracle.
    pub approved: Option<&'static Approved>,
    pub runner: Runner,
    /// What a report will say of the test.
    pub run: TestRun,
}

impl Checker {
    pub fn new(harness: &'static Harness, plan: usize, requirement: usize, side: usize) -> Self {
        let function = harness.function;
        Self {
            harness,
            plan: &function.suite.plans[plan],
            requirement: &function.requirements[plan][requirement],
            entry: &function.suite.plans[plan].entries[requirement],
            approved: None,
            runner: Runner::for_plan(function, plan),
            run: TestRun { plan, requirement, side, ..TestRun::default() },
        }
    }

    fn claim(&self) -> String {
        format!("{}: {}", self.plan.criterion.word(), self.requirement.tests[self.run.side].claim)
    }

    /// Starts a failure that names the requirement.
    pub fn message(&self, headline: &str) -> Message {
        let (_, line) = self.requirement.about.source(self.runner.model);
        self.harness.message(headline, line).field("requirement", &self.claim())
    }

    /// Says something about a test that passes, and keeps it for a report.
    pub fn remark(&mut self, text: &str) {
        let (_, line) = self.requirement.about.source(self.runner.model);
        self.harness.remark(line, &format!("{}: {text}", self.claim()));
        self.run.reason = format!("{}\n{text}", self.run.reason).trim_start().to_owned();
    }

    /// Keeps the arguments and the results for a report.
    pub fn note(&mut self, tape: &Tape, result: String, expected: Option<String>) {
        if FOLDER.is_some() {
            (self.run.arguments, self.run.result, self.run.expected) =
                (self.runner.arguments(tape), Some(result), expected);
        }
    }
}
