//! What each requirement comes to: the arguments of its tests, or why there are none.

use std::sync::OnceLock;

use logicov_core::criteria::Criterion;
use logicov_core::logic::{Goal, RunGoal, View};
use logicov_core::suite::Entry;

use crate::input::Tape;
use crate::search::{Ending, Findings, Outcome, Runner, Sample, Survey, Witness, polish};
use crate::subject::Subject;

#[derive(Clone)]
pub(crate) enum Verdict {
    /// These inputs, one per test, meet this rung. `goal` is its goal, with any choice made.
    Met { rung: usize, goal: Goal, inputs: Vec<Witness> },
    /// `nearest` came nearest, for each test.
    Unmet { ending: Ending, nearest: Vec<Option<Tape>> },
}

impl Verdict {
    /// The inputs that meet it.
    pub fn tapes(&self) -> Vec<Tape> {
        match self {
            Self::Met { inputs, .. } => inputs.iter().map(|witness| witness.tape.clone()).collect(),
            Self::Unmet { .. } => Vec::new(),
        }
    }
}

/// The verdicts of one plan, each worked out when a test first asks for it.
struct Verdicts {
    survey: OnceLock<Findings>,
    requirements: Vec<OnceLock<Verdict>>,
}

impl Subject {
    pub(crate) fn runner(&'static self, plan: usize) -> Runner {
        Runner::new(self, self.loaded().suite.plans[plan].criterion.strategy())
    }

    fn verdicts(&'static self, plan: usize) -> &'static Verdicts {
        let empty = |all: &Vec<_>| Verdicts {
            survey: OnceLock::new(),
            requirements: all.iter().map(|_| OnceLock::new()).collect(),
        };
        &self.shared::<OnceLock<Vec<Verdicts>>>().get_or_init(|| self.loaded().requirements.iter().map(empty).collect())
            [plan]
    }

    pub(crate) fn findings(&'static self, plan: usize) -> &'static Findings {
        self.verdicts(plan).survey.get_or_init(|| Survey::new(self, plan).run())
    }

    pub(crate) fn verdict(&'static self, plan: usize, index: usize) -> &'static Verdict {
        let loaded = self.loaded();
        self.verdicts(plan).requirements[index].get_or_init(|| {
            let mut runner = self.runner(plan);
            let rungs = &loaded.requirements[plan][index].rungs;
            let planned = match &rungs[0].goal {
                Goal::Run(RunGoal::Combination(row)) => Some(self.combination(&mut runner, plan, index, row)),
                _ => self.planned(&mut runner, plan, index),
            };
            let findings = planned.is_none().then(|| self.findings(plan));
            let outcome = planned.or_else(|| {
                runner.reach = findings?.reach.clone();
                findings?.outcomes[index].clone()
            });
            let seeds = &loaded.suite.plans[plan].seeds;
            let others = |runner: &mut Runner| match findings {
                Some(findings) => findings.corpus.clone(),
                None => {
                    let seeds = seeds.iter().take(64.min(2048 / seeds.len().max(1)));
                    seeds.map(|seed| runner.run(Tape::from_hints(&seed.arguments)).tape).collect()
                }
            };
            match outcome.expect("a requirement with tests to run is surveyed") {
                Outcome::Met { rung, inputs } => {
                    let goal = settled(&mut runner, &rungs[rung].goal, &inputs[0].0);
                    Verdict::Met { rung, inputs: polish(&mut runner, &goal, &inputs, &others), goal }
                }
                Outcome::Unmet { ending, nearest } => Verdict::Unmet { ending, nearest },
            }
        })
    }

    /// The outcome for one row of a criterion that combines blocks.
    fn combination(&'static self, runner: &mut Runner, plan: usize, index: usize, row: &[usize]) -> Outcome {
        let plan = &self.loaded().suite.plans[plan];
        let seed = if let Entry::Open { seeds, .. } = &plan.entries[index] { seeds.first() } else { None };
        let row = row.iter().copied().map(Some).collect::<Vec<_>>();
        match runner.in_blocks(&row, seed.map_or(&[], |&seed| &plan.seeds[seed].arguments)) {
            Ok(tape) => Outcome::Met { rung: 0, inputs: vec![(tape, Vec::new())] },
            Err(ending) => Outcome::Unmet { ending, nearest: vec![None] },
        }
    }

    /// The solver's own witness, if it knows all about the function and the probe confirms it. Then
    /// a test that runs in a process of its own does not have to search for the others' rows.
    fn planned(&'static self, runner: &mut Runner, plan: usize, index: usize) -> Option<Outcome> {
        let (requirement, plan) = (&self.loaded().requirements[plan][index], &self.loaded().suite.plans[plan]);
        let Entry::Open { rung, seeds } = &plan.entries[index] else { return None };
        if seeds.is_empty() || !plan.seeds.iter().all(|seed| seed.exact) {
            return None;
        }
        let samples =
            seeds.iter().map(|&seed| runner.run(Tape::from_hints(&plan.seeds[seed].arguments))).collect::<Vec<_>>();
        let goal = &requirement.rungs[*rung].goal;
        let observations = confirm(runner, goal, &samples)?;
        let row = |(sample, index): (&Sample, usize)| match goal {
            Goal::Rows(goal) => sample.observations[index].values(&runner.model.decisions[goal.decision], goal.view),
            Goal::Run(_) => Some(Vec::new()),
        };
        let rows: Vec<_> = samples.iter().zip(observations).map(row).collect::<Option<_>>()?;
        Some(Outcome::Met { rung: *rung, inputs: samples.into_iter().map(|sample| sample.tape).zip(rows).collect() })
    }
}

/// `goal`, with the path of `tape` if it leaves the choice of a path open.
pub(crate) fn settled(runner: &mut Runner, goal: &Goal, tape: &Tape) -> Goal {
    match goal {
        Goal::Run(RunGoal::Independent) => {
            Goal::Run(RunGoal::Path(runner.model.graph.route(&runner.run(tape.clone()).path).unwrap_or_default()))
        }
        goal => goal.clone(),
    }
}

/// Whether it is proved that a requirement cannot be met, and what was found.
pub(crate) fn finding(criterion: Criterion, entry: &Entry, ending: Ending) -> (bool, String) {
    match (ending, entry) {
        (Ending::Inconsistent(calls), _) => (
            false,
            format!(
                "in {calls} calls; equal calls in the decision gave different results, so they are not one clause (`mcdc` counts each apart)"
            ),
        ),
        (Ending::Forbidden, _) => {
            (true, "these arguments are forbidden by the preconditions, or make the function panic".to_owned())
        }
        (Ending::NoSuchValue, _) => (true, "the type that is compared has no such value".to_owned()),
        (Ending::Constant, _) => (
            true,
            "the comparison never changes, since the type of each side has only one value in this build".to_owned(),
        ),
        (Ending::Unreadable, _) => {
            (false, "not tested, since logicov cannot tell how near two values of this type are".to_owned())
        }
        (Ending::Enumerated(count), _) if criterion.strategy().mutates => {
            (true, format!("the mutant is equivalent, proved by enumeration of all {count} inputs"))
        }
        (Ending::Enumerated(count), _) => (true, format!("proved by enumeration of all {count} inputs")),
        (_, Entry::Doubtful(why)) => {
            (true, format!("{why} (equal calls are one clause, and gave equal results on every input tried)"))
        }
        (Ending::RanOut(count), _) => {
            (false, format!("among all {count} inputs that were supplied, which is no proof that there are none"))
        }
        (Ending::Spent(calls), _) => (false, format!("in {calls} calls, which is no proof that there are none")),
    }
}

/// For each of `samples`, the index of the observation by which they meet `goal`, if they do.
pub(crate) fn confirm(runner: &mut Runner, goal: &Goal, samples: &[Sample]) -> Option<Vec<usize>> {
    let goal = match goal {
        Goal::Run(goal) => {
            let [sample] = samples else { return None };
            let candidates = runner.at_boundary(goal, sample).collect::<Vec<_>>();
            let observation =
                candidates.into_iter().find(|&index| runner.determines(goal, &sample.observations[index]));
            return runner.meets(goal, sample).then(|| vec![observation.unwrap_or(0)]);
        }
        _ if !samples.iter().all(Sample::is_valid) => return None,
        Goal::Rows(goal) => goal,
    };
    let decision = &runner.model.decisions[goal.decision];
    let formula = decision.formula(goal.view);
    let mut rows = Vec::new();
    for sample in samples {
        rows.push(
            sample
                .of(goal.decision)
                .filter_map(|(index, observation)| Some((index, observation.row(decision, goal.view)?)))
                .collect::<Vec<_>>(),
        );
    }
    match &rows[..] {
        [only] => only.iter().find(|(_, row)| goal.is_met_by(formula, &[row])).map(|(index, _)| vec![*index]),
        [first, second] => first.iter().find_map(|(a, one)| {
            second.iter().find(|(_, other)| goal.is_met_by(formula, &[one, other])).map(|(b, _)| vec![*a, *b])
        }),
        _ => None,
    }
}

/// Runs a witness of `goal`, and forces what it was forced on when it was found.
pub(crate) fn replay(runner: &mut Runner, goal: &Goal, witness: &Witness) -> Sample {
    let mut sample = runner.run(witness.tape.clone());
    let own: Vec<usize> = match goal {
        Goal::Rows(goal) => {
            sample.of(goal.decision).map(|(index, _)| index).filter(|_| goal.view == View::Clauses).collect()
        }
        Goal::Run(goal) => runner.at_boundary(goal, &sample).collect(),
    };
    for index in own {
        if witness.withheld { sample.observations[index].withhold() } else { runner.force(&mut sample, index) }
    }
    sample
}
