//! What each requirement comes to: the arguments of its tests, or why there are none.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use logicov_core::logic::{Goal, View};
use logicov_core::suite::Entry;

use crate::input::Tape;
use crate::search::{Ending, Outcome, Reach, Runner, Sample, Survey, polish};
use crate::subject::Subject;

pub(crate) enum Verdict {
    /// These inputs, one per test, meet this rung.
    Met { rung: usize, inputs: Vec<Tape> },
    /// `nearest` came nearest, for each test.
    Unmet { ending: Ending, nearest: Vec<Option<Tape>> },
}

/// The verdicts of one plan, each worked out when a test first asks for it.
pub(crate) struct Verdicts {
    survey: OnceLock<(BTreeMap<usize, Outcome>, Vec<Tape>, Reach)>,
    requirements: Vec<OnceLock<Verdict>>,
}

impl Subject {
    pub(crate) fn runner(&'static self, plan: usize) -> Runner {
        Runner::new(self, Survey::forces(&self.loaded().suite.plans[plan]), Reach::default())
    }

    pub(crate) fn verdict(&'static self, plan: usize, index: usize) -> &'static Verdict {
        let loaded = self.loaded();
        let empty = |all: &Vec<_>| Verdicts {
            survey: OnceLock::new(),
            requirements: all.iter().map(|_| OnceLock::new()).collect(),
        };
        let verdicts = &self.cache.verdicts.get_or_init(|| loaded.requirements.iter().map(empty).collect())[plan];
        verdicts.requirements[index].get_or_init(|| {
            let mut runner = self.runner(plan);
            let seeds = || loaded.suite.plans[plan].seeds.iter().take(64).map(|seed| Tape::from_hints(&seed.arguments));
            let (outcome, others) = match self.planned(&mut runner, plan, index) {
                Some(outcome) => (outcome, seeds().map(|tape| runner.run(tape).tape).collect()),
                None => {
                    let (outcomes, others, reach) = verdicts.survey.get_or_init(|| Survey::new(self, plan).run());
                    runner.reach = reach.clone();
                    (outcomes[&index].clone(), others.clone())
                }
            };
            match outcome {
                Outcome::Met { rung, inputs } => Verdict::Met {
                    rung,
                    inputs: polish(&mut runner, &loaded.requirements[plan][index].rungs[rung].goal, &inputs, &others),
                },
                Outcome::Unmet { ending, nearest } => Verdict::Unmet { ending, nearest },
            }
        })
    }

    /// The solver's own witness, if it knows all about the function and the probe confirms it. Then
    /// a test that runs in a process of its own does not have to search for the others' rows.
    fn planned(&'static self, runner: &mut Runner, plan: usize, index: usize) -> Option<Outcome> {
        let (requirement, plan) = (&self.loaded().requirements[plan][index], &self.loaded().suite.plans[plan]);
        let Entry::Open { rung, seeds } = &plan.entries[index] else { return None };
        if seeds.is_empty() || !plan.seeds.iter().all(|seed| seed.exact) {
            return None;
        }
        let samples: Vec<Sample> =
            seeds.iter().map(|&seed| runner.run(Tape::from_hints(&plan.seeds[seed].arguments))).collect();
        let goal = &requirement.rungs[*rung].goal;
        let observations = confirm(runner, goal, &mut samples.clone(), false)?;
        let row = |(sample, index): (&Sample, usize)| match goal {
            Goal::Rows(goal) => sample.observations[index].values(&runner.model.decisions[goal.decision], goal.view),
            Goal::Reach(_) => Some(Vec::new()),
        };
        let rows: Vec<_> = samples.iter().zip(observations).map(row).collect::<Option<_>>()?;
        Some(Outcome::Met { rung: *rung, inputs: samples.into_iter().map(|sample| sample.tape).zip(rows).collect() })
    }
}

/// For each of `samples`, the index of the observation by which they meet `goal`, if they do.
pub(crate) fn confirm(runner: &mut Runner, goal: &Goal, samples: &mut [Sample], may_force: bool) -> Option<Vec<usize>> {
    let goal = match goal {
        _ if !samples.iter().all(Sample::is_valid) => return None,
        Goal::Reach(point) => return matches!(&*samples, [only] if only.points.contains(point)).then(|| vec![0]),
        Goal::Rows(goal) => goal,
    };
    let decision = &runner.model.decisions[goal.decision];
    let formula = decision.formula(goal.view);
    let mut rows = Vec::new();
    for sample in samples.iter_mut() {
        let own: Vec<usize> = sample.of(goal.decision).map(|(index, _)| index).collect();
        own.iter().filter(|_| may_force && goal.view == View::Clauses).for_each(|&index| runner.force(sample, index));
        rows.push(
            own.into_iter()
                .filter_map(|index| Some((index, sample.observations[index].row(decision, goal.view)?)))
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
