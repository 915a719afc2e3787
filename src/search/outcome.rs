//! What a survey has found, requirement by requirement.

use logicov_core::logic::{Goal, RowGoal, RunGoal, View};

use super::aim::Aim;
use super::enumerate::Enumerated;
use super::need::Need;
use super::{Reach, Survey};
use crate::input::Tape;

/// All that the tests need of a survey.
pub(crate) struct Findings {
    /// Per requirement, its outcome, if it has tests to run.
    pub outcomes: Vec<Option<Outcome>>,
    /// The witnesses that showed something new.
    pub corpus: Vec<Tape>,
    /// Where forcing is known to be safe.
    pub reach: Reach,
    /// An input on which the function was given up, if there was one.
    pub endless: Option<Tape>,
}

/// What the search found for one requirement.
#[derive(Clone)]
pub(crate) enum Outcome {
    /// These inputs meet this rung. Each comes with its row, if the goal is about rows.
    Met { rung: usize, inputs: Vec<(Tape, Vec<Option<bool>>)> },
    /// No input does. `nearest` came nearest, for each test.
    Unmet { ending: Ending, nearest: Vec<Option<Tape>> },
}

/// Why the search for a requirement stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Every value of the parameters' types was tried: this many.
    Enumerated(usize),
    /// Every input that the user's own sources give was tried: this many.
    RanOut(usize),
    /// This many calls were spent.
    Spent(usize),
    /// Equal calls gave different results within one evaluation.
    Inconsistent(usize),
    /// It asks for a value that a type does not have.
    NoSuchValue,
    /// It asks for a change in a comparison of two things that each have only one value.
    Constant,
    /// It asks for a value next to one of a type whose order logicov cannot read.
    Unreadable,
    /// It asks for one set of arguments, which is no witness.
    Forbidden,
}

impl Survey {
    /// Chooses the fewest rows that meet what can be met.
    pub(super) fn findings(self, enumerated: Option<&Enumerated>) -> Findings {
        let mut outcomes = vec![None; self.plan.entries.len()];
        // Each requirement about rows that is met, with its rung and that rung's goal.
        let mut met = Vec::new();
        for need in &self.needs {
            let Some((requirement, first)) = need.origin else { continue };
            let rung = first + need.open;
            match need.rungs.get(need.open).map(|rung| &rung.goal) {
                Some(Goal::Rows(goal)) => met.push((requirement, rung, goal)),
                Some(Goal::Run(_)) => {
                    let inputs =
                        need.witness.iter().map(|sample| (sample.tape.clone(), Vec::new())).collect::<Vec<_>>();
                    outcomes[requirement] = Some(Outcome::Met { rung, inputs });
                }
                None => outcomes[requirement] = Some(self.unmet(need, enumerated)),
            }
        }
        for (&key, pool) in &self.pools {
            let met = met.iter().copied().filter(|(.., goal)| (goal.decision, goal.view) == key).collect::<Vec<_>>();
            let goals = met.iter().map(|(.., goal)| *goal).collect::<Vec<_>>();
            let planned = self
                .plan
                .seeds
                .iter()
                .filter_map(|seed| seed.row.as_ref().filter(|row| (row.decision, row.view) == key));
            let planned = planned.filter_map(|row| pool.position(&row.values)).collect::<Vec<_>>();
            for (&(requirement, rung, _), witness) in
                met.iter().zip(pool.select(self.runner.model.decisions[key.0].formula(key.1), &goals, &planned))
            {
                let input = |index: usize| (pool.entries[index].1.tape.clone(), pool.row(index).values.clone());
                outcomes[requirement] =
                    Some(Outcome::Met { rung, inputs: witness.into_iter().flatten().map(input).collect() });
            }
        }
        let corpus =
            self.corpus.iter().filter(|sample| sample.is_valid()).map(|sample| sample.tape.clone()).collect::<Vec<_>>();
        Findings { outcomes, corpus, reach: self.runner.reach, endless: self.endless }
    }

    fn unmet(&self, need: &Need, enumerated: Option<&Enumerated>) -> Outcome {
        let (calls, last) = (self.runner.calls, &need.rungs[need.rungs.len() - 1].goal);
        let ending = match (last, enumerated) {
            _ if let Some(ending) = need.void => ending,
            (Goal::Rows(goal), _) if goal.view == View::Clauses && self.inconsistent[goal.decision] => {
                Ending::Inconsistent(calls)
            }
            (_, Some(all)) if self.runner.partial => Ending::RanOut(all.count),
            (_, Some(all)) if all.refutes(self, last) => Ending::Enumerated(all.count),
            _ => Ending::Spent(calls),
        };
        let nearest = |aim: &Aim| {
            let costs = self
                .corpus
                .iter()
                .filter(|sample| sample.is_valid())
                .filter_map(|sample| Some((self.cost(aim, sample)?.0.cost, sample)));
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sample)| sample.tape.clone())
        };
        let nearest = match last {
            Goal::Rows(goal) => (0..goal.rows.len()).map(|side| nearest(&self.aims(goal, side)[0].0)).collect(),
            Goal::Run(RunGoal::Boundary { decision, clause, .. }) => {
                vec![nearest(&self.aims(&RowGoal::determining(*decision, *clause, Some(true)), 0)[0].0)]
            }
            Goal::Run(_) => vec![None],
        };
        Outcome::Unmet { ending, nearest }
    }
}
