//! Joining each requirement with what its tests recorded.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use logicov_core::criteria::{self, About, Criterion};
use logicov_core::logic::{Goal, Link, RowGoal, View};
use logicov_core::record::{Origin, Outcome, TestRun, Uncompared};
use logicov_core::suite::Suite;

use super::{Argument, Decision, Kind, NotCompared, Pair, Requirement, ShownRow, Test, Value};
use crate::cargo::recording::Recording;
use crate::cargo::{Project, names};
use crate::paths::scrubbed;

/// What all processes recorded for one attribute.
pub(super) struct Attribute<'a> {
    command: Kind,
    project: &'a Project,
    recording: &'a Recording,
    pub origin: &'a Origin,
    /// The record of each test, by its plan, requirement and side.
    runs: BTreeMap<(usize, usize, usize), &'a TestRun>,
    /// For the index of a decision in the model, its position among those of the function.
    decisions: BTreeMap<usize, usize>,
}

impl<'a> Attribute<'a> {
    pub fn new(
        command: Kind,
        project: &'a Project,
        recording: &'a Recording,
        origin: &'a Origin,
        runs: impl Iterator<Item = &'a TestRun>,
        decisions: BTreeMap<usize, usize>,
    ) -> Self {
        // Of several records of one test, the worst comes last, and stays.
        let mut runs: Vec<_> = runs.collect();
        runs.sort_by_key(|run| (run.outcome, &run.reason, &run.arguments, &run.met_by));
        let runs = runs.into_iter().map(|run| ((run.plan, run.requirement, run.side), run)).collect();
        Self { command, project, recording, origin, runs, decisions }
    }

    /// What became of `asked`, which is at `index` in the plan `plan`. `decisions` are those of the function.
    pub fn requirement(
        &self,
        decisions: &[Decision],
        plan: usize,
        index: usize,
        asked: &criteria::Requirement,
    ) -> Requirement {
        let suite = &self.origin.suite;
        let (decision, condition) = match asked.about {
            About::Decision(decision) => (Some(&decisions[self.decisions[&decision]]), None),
            About::Condition(decision, condition) => (Some(&decisions[self.decisions[&decision]]), Some(condition)),
            _ => (None, None),
        };
        let sides = 0..asked.tests.len();
        let name = |side: usize| match self.command {
            Kind::Measure => asked.tests[side].name(),
            Kind::Report => names::test(self.origin, plan, index, asked, side),
        };
        let names: Vec<String> = sides.clone().map(name).collect();
        let runs: Vec<_> = sides.clone().map(|side| self.runs.get(&(plan, index, side)).copied()).collect();
        let test = |side: usize| {
            let lost = self.lost(&names[side]);
            let run = runs[side].unwrap_or(&lost);
            let row = match (&asked.rungs[run.rung.unwrap_or(0)].goal, decision) {
                (Goal::Rows(goal), Some(decision)) => self.row(goal, decision, &run.row),
                _ => None,
            };
            let partner = (names.len() == 2).then(|| names[1 - side].clone());
            Test { partner, row, ..self.test(&names[side], &asked.tests[side].claim, run) }
        };
        let tests: Vec<Test> = sides.map(test).collect();
        let outcome = tests.iter().map(|test| test.outcome).max().unwrap_or(Outcome::Failed);
        let rung = runs.iter().find_map(|run| asked.rungs.get((*run)?.rung?));
        let rung = rung.filter(|_| matches!(outcome, Outcome::Met | Outcome::Relaxed));
        let rows = if let Goal::Rows(goal) = &asked.rungs[0].goal { Some(goal) } else { None };
        let (text, line) = asked.about.source(&suite.model);
        let stretches = stretches(suite, asked.about);
        Requirement {
            text: text.to_owned(),
            line: if line == 0 { suite.line } else { line },
            last_line: *stretches[0].end(),
            stretches,
            decision: decision.map(|decision| decision.id.clone()),
            condition: decision.zip(condition).map(|(decision, index)| decision.conditions[index].id.clone()),
            asks_for_rows: rows.is_some(),
            shows_independence: rows.is_some_and(RowGoal::is_active_pair),
            outcome,
            relaxed_to: rung.filter(|_| outcome == Outcome::Relaxed).map(|rung| rung.criterion.word()),
            pair: rung.filter(|rung| rung.criterion == Criterion::Mcdc).and_then(|rung| match &rung.goal {
                Goal::Rows(RowGoal { link: Link::Restricted, .. }) => Some(Pair::UniqueCause),
                Goal::Rows(RowGoal { link: Link::Correlated, .. }) => Some(Pair::Masking),
                _ => None,
            }),
            tests,
        }
    }

    /// What stands in for the record of a test that left none.
    fn lost(&self, name: &str) -> TestRun {
        let reason = self.recording.lost.get(name);
        let reason = reason.map_or("the test process ended before this test left a record", String::as_str);
        TestRun { outcome: Outcome::Failed, reason: reason.to_owned(), ..TestRun::default() }
    }

    fn test(&self, name: &str, claim: &str, run: &TestRun) -> Test {
        let arguments = |values: &[String]| {
            let named = self.origin.suite.parameters.iter().zip(values);
            named.map(|(name, value)| Argument { name: name.clone(), value: value.clone() }).collect()
        };
        let not_compared =
            |own: &Uncompared| NotCompared { reason: own.why, count: own.count, arguments: arguments(&own.arguments) };
        let scrubbed = |text: &String| scrubbed(self.project.root(), text.trim());
        Test {
            name: name.to_owned(),
            claim: claim.to_owned(),
            outcome: run.outcome,
            passed: match run.outcome {
                Outcome::Failed => false,
                Outcome::Infeasible | Outcome::NotFound | Outcome::NotForced => !self.recording.failed.contains(name),
                _ => true,
            },
            reason: Some(scrubbed(&run.reason)).filter(|reason| !reason.is_empty()),
            partner: None,
            arguments: arguments(&run.arguments),
            row: None,
            result: run.result.as_ref().map(scrubbed),
            expected: run.expected.as_ref().map(scrubbed),
            met_by: run.met_by.clone(),
            not_compared: run.uncompared.iter().map(not_compared).collect(),
            trace: self.origin.suite.trace.clone(),
        }
    }

    /// A row over conditions whatever its view, so that all rows of a decision fit one table.
    fn row(&self, goal: &RowGoal, shown: &Decision, values: &[Option<bool>]) -> Option<ShownRow> {
        let decision = &self.origin.suite.model.decisions[goal.decision];
        if values.len() != decision.width(goal.view) {
            return None;
        }
        let mut row = ShownRow {
            values: Vec::new(),
            major: Vec::new(),
            outcome: decision.formula(goal.view).run(&mut |variable| values[variable] == Some(true)),
        };
        for (index, condition) in decision.conditions.iter().enumerate() {
            let (variable, negated, missing) = match goal.view {
                View::Clauses => (condition.clause, condition.negated, Value::NotForced),
                View::Conditions => (index, false, Value::Skipped),
            };
            row.values.push(
                values[variable].map_or(missing, |value| if value != negated { Value::True } else { Value::False }),
            );
            if goal.major == Some(variable) {
                row.major.push(shown.conditions[index].id.clone());
            }
        }
        Some(row)
    }
}

/// The lines of the source that a requirement is `about`: those of its own text, and then those of its conditions.
fn stretches(suite: &Suite, about: About) -> Vec<RangeInclusive<usize>> {
    let extent = suite.extent.start.0..=suite.extent.end.0;
    let stretch = |about: About| {
        let last = match about {
            About::Condition(decision, index) => {
                suite.places.get(decision).and_then(|places| places.get(index)).map(|place| &place.end.0)
            }
            About::Decision(index) => suite.last_lines.decisions.get(index),
            About::Point(index) => suite.last_lines.points.get(index),
            About::Mutant(index) => suite.last_lines.mutants.get(index),
            About::Function(_) => None,
        };
        match about.source(&suite.model).1 {
            0 => suite.line.min(*extent.start())..=suite.line.max(*extent.end()),
            // Tokens that a macro has put together may end anywhere.
            first => first..=last.copied().filter(|last| extent.contains(last)).unwrap_or(first).max(first),
        }
    };
    let mut all = vec![stretch(about)];
    if let About::Decision(decision) = about {
        let conditions = 0..suite.model.decisions[decision].conditions.len();
        all.extend(conditions.map(|index| stretch(About::Condition(decision, index))));
    }
    all
}
