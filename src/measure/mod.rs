//! `cargo logicov measure`: which requirements the user's own tests meet, and what would meet the rest.
//!
//! Its functions are `#[inline]`, so that only a build that measures has to compile them.

mod watch;

use std::sync::LazyLock;

use logicov_core::criteria::Rung;
use logicov_core::logic::{Goal, Pool, Row, RunGoal, View};
use logicov_core::record::{self, Event, Log, Observed, Outcome, TestRun};
use logicov_core::suite::Entry;

pub use watch::Watch;
pub(crate) use watch::{Paused, Sightings};

use crate::check::{Done, FOLDER, Harness, Ignored, TestId, excused, explain, finish, isolated};
use crate::exec::Runner;
use crate::search::{Ending, Verdict, confirm, replay};

/// What the processes before this one have recorded.
static LOGS: LazyLock<Vec<Log<String>>> = LazyLock::new(|| {
    let folder = FOLDER.as_ref().expect("this test is run by `cargo logicov measure`");
    record::read_encoded(folder).unwrap_or_else(|error| panic!("logicov cannot read {}: {error}", folder.display()))
});

/// What the user's tests have shown of one function, each with the test that showed it.
struct Measurement {
    harness: &'static Harness,
    pools: Vec<Pool<Option<String>>>,
    calls: Vec<&'static Observed>,
}

/// Records what each test of the one plan comes to, or that the function `is_const`. Returns what to panic with.
#[inline]
pub(crate) fn run(harness: &'static Harness, is_const: bool, ignored: &[Ignored]) -> Option<String> {
    watch::stop();
    let asks_nothing = harness.function.suite.plans[0].entries.iter().all(|entry| *entry == Entry::Panics);
    if is_const || asks_nothing {
        let why = if is_const { "a `const fn` cannot be instrumented" } else { "`mcdc` asks nothing of it" };
        harness.recorder.record(|| Event::Unseen(why.to_owned()));
        return None;
    }
    let ignored = ignored.iter().filter_map(|&test| excused(harness, 0, test)).collect::<Vec<_>>();
    let work = move |_| Done { runs: judge(harness, &ignored), failure: None };
    finish(harness, isolated(harness, (TestId::default(), harness.test_name("measure")), Vec::new, work))
}

/// What each test of the one plan comes to.
#[inline]
fn judge(harness: &'static Harness, ignored: &[TestRun]) -> Vec<TestRun> {
    let (measurement, plan, mut all) = (Measurement::new(harness), &harness.function.suite.plans[0], Vec::new());
    for (index, requirement) in harness.function.requirements[0].iter().enumerate() {
        let excuse = |side| ignored.iter().find(|run| (run.requirement, run.side) == (index, side)).cloned();
        let excuses: Option<Vec<_>> = (0..requirement.tests.len()).map(excuse).collect();
        let runs = match measurement.met(plan.usable(requirement)).or(excuses) {
            _ if plan.entries[index] == Entry::Panics => continue,
            Some(runs) => runs,
            None => measurement.missing(index),
        };
        all.extend(runs.into_iter().enumerate().map(|(side, run)| TestRun { requirement: index, side, ..run }));
    }
    all
}

impl Measurement {
    #[inline]
    fn new(harness: &'static Harness) -> Self {
        let (origin, decisions) = (&harness.recorder.origin, &harness.function.suite.model.decisions);
        let events = LOGS.iter().filter(|log| log.origin == *origin).flat_map(|log| &log.events);
        let observed = |event: &'static Event| if let Event::Observed(call) = event { Some(call) } else { None };
        let mut calls = events.filter_map(observed).collect::<Vec<_>>();
        // The order in which the tests ran must not show.
        calls.sort_by_key(|call| (call.test.is_none(), &call.test));
        let mut pools = decisions.iter().map(|_| Pool::default()).collect::<Vec<_>>();
        for call in &calls {
            for (decision, values) in &call.rows {
                let row = Row::new(decisions[*decision].formula(View::Conditions), values.clone());
                pools[*decision].insert(row, call.test.clone());
            }
        }
        Self { harness, pools, calls }
    }

    /// The test for a row that the user's tests have shown.
    #[inline]
    fn shown(&self, rung: usize, decision: usize, row: usize) -> TestRun {
        let (row, test) = &self.pools[decision].entries[row];
        TestRun { rung: Some(rung), row: row.values.clone(), met_by: test.clone(), ..TestRun::default() }
    }

    /// The tests of a requirement, if one of its `rungs` is met.
    #[inline]
    fn met(&self, rungs: &[Rung]) -> Option<Vec<TestRun>> {
        rungs.iter().enumerate().find_map(|(rung, Rung { goal, .. })| match goal {
            Goal::Rows(goal) => {
                let formula = self.harness.function.suite.model.decisions[goal.decision].formula(goal.view);
                let rows = self.pools[goal.decision].witness(formula, goal, |_| Some(0))?;
                Some(rows.into_iter().map(|row| self.shown(rung, goal.decision, row)).collect())
            }
            Goal::Run(RunGoal::Reach(point)) => {
                let call = self.calls.iter().find(|call| call.points.contains(point))?;
                Some(vec![TestRun { rung: Some(rung), met_by: call.test.clone(), ..TestRun::default() }])
            }
            Goal::Run(_) => None,
        })
    }

    /// The tests of a requirement that is not met, with arguments for each row that it lacks.
    #[inline]
    fn missing(&self, index: usize) -> Vec<TestRun> {
        let (function, mut runner) = (self.harness.function, Runner::for_plan(self.harness.function, 0));
        let (plan, requirement) = (&function.suite.plans[0], &function.requirements[0][index]);
        let missing = TestRun { outcome: Outcome::Missing, ..TestRun::default() };
        let (rung, goal, inputs) = match self.harness.verdicts.get(0, index) {
            Verdict::Met { rung, goal, inputs } => (*rung, goal, inputs),
            Verdict::Unmet { ending, .. } => {
                // The tests may vary what the search cannot: other types, or state outside the arguments.
                let reason =
                    match (ending, explain(&function.suite.model, plan.criterion, &plan.entries[index], *ending)) {
                        (Ending::Enumerated(count), _) => {
                            format!("none of all {count} arguments gives it; if nothing else can, waive it")
                        }
                        (_, (Outcome::Infeasible, finding)) => {
                            format!("{finding}; if nothing else can give it, waive it")
                        }
                        (_, (_, finding)) => format!("no arguments were found {finding}"),
                    };
                return vec![TestRun { reason, ..missing }; requirement.tests.len()];
            }
        };
        let samples = inputs.iter().map(|witness| replay(&mut runner, goal, witness)).collect::<Vec<_>>();
        let proposed = |tape| TestRun { rung: Some(rung), arguments: runner.arguments(tape), ..missing.clone() };
        let mut runs = inputs.iter().map(|witness| proposed(&witness.tape)).collect::<Vec<_>>();
        let (Goal::Rows(own), Some(observations)) = (goal, confirm(&mut runner, goal, &samples)) else { return runs };
        let (decision, pool) = (&runner.model.decisions[own.decision], &self.pools[own.decision]);
        for ((run, sample), observation) in runs.iter_mut().zip(&samples).zip(observations) {
            run.row = sample.observations[observation].values(own.view).unwrap_or_default();
        }
        // A row that the tests have already may make a pair with one of the two.
        let formula = decision.formula(own.view);
        for (rung, step) in plan.usable(requirement).iter().enumerate() {
            let Goal::Rows(goal) = &step.goal else { continue };
            for side in 0..2 {
                let partner = Row::new(formula, runs[1 - side].row.clone());
                let pairs = |(row, _): &(Row, _)| {
                    goal.is_met_by(formula, &if side == 0 { [row, &partner] } else { [&partner, row] })
                };
                if let Some(row) = pool.entries.iter().position(pairs) {
                    (runs[side], runs[1 - side].rung) = (self.shown(rung, own.decision, row), Some(rung));
                    return runs;
                }
            }
        }
        runs
    }
}
