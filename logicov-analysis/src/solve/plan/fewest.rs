//! Making the set of rows for one decision as small as feasible rows allow.
//!
//! A *draft* comes before any verdict. It takes only rows that are cheap to realise, and mostly meets
//! every goal without SAT. If the rows that meet the goals in the end are more than the bound, the
//! search runs again, and now the solver says of each row that it refutes which values conflict.

use logicov_core::criteria::Requirement;
use logicov_core::logic::{ByView, Goal, Link, RowGoal, RowIndices, View};
use logicov_core::suite::{Entry, Plan, PlannedRow};

use super::planner::Planner;
use super::realize::{Effort, Key, Refusal};
use crate::solve::Term;
use crate::solve::rows::{Proposal, Space, direct_rows, distinct_bound, forest_bound, regrown_rows};

/// The steps of the first search of a truth table. Each that follows a refusal has half as many.
const FUEL: usize = 60_000;
/// The searches of a draft, and those that may follow it.
const CHEAP_ROUNDS: usize = 3;
const EXACT_ROUNDS: usize = 24;

/// How many rows are planned for one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowSet {
    /// The decision.
    pub decision: usize,
    /// Which variables its rows have.
    pub view: View,
    /// How many there are.
    pub rows: usize,
    /// Whether it is proved that no fewer meet its requirements. If not, the set is only minimal:
    /// none of its rows can be left out.
    pub minimum: bool,
}

/// Rows that are known to be feasible, and should meet some goals.
#[derive(Default)]
pub(super) struct Draft<'a> {
    goals: Vec<&'a RowGoal>,
    /// Indices into the pool.
    rows: Vec<usize>,
    /// As in [`Proposal`].
    bound: usize,
    /// Whether the first search's rows were all feasible, so that another would find the same.
    is_settled: bool,
}

fn rows_of(witnesses: &[Option<RowIndices>]) -> Vec<usize> {
    let mut rows = witnesses.iter().flatten().flatten().copied().collect::<Vec<_>>();
    rows.sort_unstable();
    rows.dedup();
    rows
}

impl Planner<'_> {
    /// Drafts rows for the strongest rung of each requirement that is not `waived`.
    pub(super) fn draft_rows<'r>(&mut self, requirements: &'r [Requirement], waived: &[bool]) -> ByView<Draft<'r>> {
        let mut goals: ByView<Vec<&RowGoal>> = ByView::default();
        for (requirement, _) in requirements.iter().zip(waived).filter(|(_, waived)| !**waived) {
            if let Goal::Rows(goal) = &requirement.rungs[0].goal {
                goals.entry((goal.decision, goal.view)).or_default().push(goal);
            }
        }
        goals.into_iter().map(|(key, goals)| (key, self.draft(key, goals))).collect()
    }

    /// Gives each open entry about rows its seeds, which are added to `plan`.
    pub(super) fn choose_rows(
        &mut self,
        plan: &mut Plan,
        requirements: &[Requirement],
        entries: &mut [Entry],
        mut drafts: ByView<Draft>,
    ) -> Vec<RowSet> {
        let mut sets = Vec::new();
        for key in self.pools.keys().copied().collect::<Vec<_>>() {
            let mut goals = Vec::new();
            let mut slots = Vec::new();
            for (requirement, entry) in requirements.iter().zip(&mut *entries) {
                if let Entry::Open { rung, seeds } = entry
                    && let Goal::Rows(goal) = &requirement.rungs[*rung].goal
                    && (goal.decision, goal.view) == key
                {
                    goals.push(goal);
                    slots.push(seeds);
                }
            }
            if goals.is_empty() {
                continue;
            }
            let (witnesses, set) = self.fewest(key, &goals, drafts.remove(&key).unwrap_or_default());
            sets.push(set);
            let exact = self.rows[&key].is_exact(&self.facts.terms);
            let mut seed_of_row = vec![None; self.pools[&key].entries.len()];
            for (slot, witness) in slots.into_iter().zip(witnesses) {
                for index in witness.into_iter().flatten() {
                    let (row, values) = &self.pools[&key].entries[index];
                    let row = || PlannedRow { decision: key.0, view: key.1, values: row.values.clone() };
                    slot.push(
                        *seed_of_row[index].get_or_insert_with(|| self.add_seed(plan, values, Some(row()), exact)),
                    );
                }
            }
        }
        sets
    }

    /// Fills the pool with rows for `goals`, of which some may be infeasible.
    pub(super) fn draft<'g>(&mut self, key: Key, goals: Vec<&'g RowGoal>) -> Draft<'g> {
        let decision = &self.model.decisions[key.0];
        let (formula, width, distinct) = (decision.formula(key.1), decision.width(key.1), distinct_bound(&goals));
        let mut draft = Draft { bound: distinct.max(forest_bound(&goals)), goals, ..Draft::default() };
        self.pools.entry(key).or_default();
        // Goals that share no rows leave nothing to choose.
        if distinct == draft.goals.len() && distinct > 2 {
            return draft;
        }
        let is_narrow = Space::fits(decision);
        if (width == decision.clauses.len() || !is_narrow)
            && let Some(Proposal { rows, bound }) = direct_rows(formula, width, &draft.goals)
        {
            let effort = if is_narrow { Effort::Cheap } else { Effort::Exact };
            draft.rows = rows.iter().filter_map(|row| self.realize(key, row, effort).ok()).collect();
            draft.bound = draft.bound.max(bound);
        }
        let is_met = |goal: &&RowGoal| self.pools[&key].witness(formula, goal, |_| Some(0)).is_some();
        if is_narrow && (draft.rows.len() > draft.bound || !draft.goals.iter().all(is_met)) {
            self.search(key, &mut draft, Effort::Cheap, usize::MAX);
        }
        draft
    }

    /// A witness for each of `goals` that has one, with as few rows among them as can be found.
    pub(super) fn fewest<'g>(
        &mut self,
        key: Key,
        goals: &[&'g RowGoal],
        mut draft: Draft<'g>,
    ) -> (Vec<Option<RowIndices>>, RowSet) {
        let decision = &self.model.decisions[key.0];
        let formula = decision.formula(key.1);
        let mut witnesses = self.pools[&key].select(formula, goals, &draft.rows);
        let met = goals
            .iter()
            .zip(&witnesses)
            .filter_map(|(goal, witness)| witness.as_ref().map(|_| *goal))
            .collect::<Vec<_>>();
        let (distinct, forest, mut size) = (distinct_bound(&met), forest_bound(&met), rows_of(&witnesses).len());
        if draft.goals != met {
            draft = Draft { goals: met, bound: distinct.max(forest), ..Draft::default() };
        }
        if size > draft.bound && !draft.is_settled {
            if Space::fits(decision) {
                self.search(key, &mut draft, Effort::Exact, size);
            } else {
                draft.rows = self.regrow(key, goals, &witnesses, size);
            }
            let others = (!draft.rows.is_empty()).then(|| self.pools[&key].select(formula, goals, &draft.rows));
            if let Some(others) = others.filter(|others| rows_of(others).len() < size) {
                (size, witnesses) = (rows_of(&others).len(), others);
            }
        }
        // A missing value can serve as both, and equal calls that are conditions can disagree.
        let bound = match key.1 {
            View::Clauses if self.rows[&key].variables.iter().any(|clause| clause.present != Term::TRUE) => distinct,
            View::Conditions if decision.clauses.iter().any(|clause| clause.presumed) => distinct.max(forest),
            _ => draft.bound,
        };
        let minimum = size <= bound && witnesses.iter().all(Option::is_some);
        (witnesses, RowSet { decision: key.0, view: key.1, rows: size, minimum })
    }

    /// Searches the truth table for fewer than `size` rows, until those that it proposes are feasible.
    fn search(&mut self, key: Key, draft: &mut Draft, effort: Effort, size: usize) {
        let mut space = Space::new(&self.model.decisions[key.0], key.1);
        for (row, _) in &self.pools[&key].entries {
            space.confirm(row);
        }
        let mut is_sound = true;
        for round in 0..if effort == Effort::Cheap { CHEAP_ROUNDS } else { EXACT_ROUNDS } {
            let fuel = FUEL >> round.min(4);
            let mut left = fuel;
            let proposal = space.propose(&draft.goals, draft.bound, &mut left);
            #[cfg(test)]
            self.searches.push(fuel - left);
            draft.bound = if is_sound { proposal.bound } else { draft.bound };
            if proposal.rows.len() >= size && proposal.bound >= size || proposal.rows.len() > size {
                return;
            }
            let mut has_learnt = false;
            draft.rows.clear();
            for wanted in &proposal.rows {
                match self.realize(key, wanted, effort) {
                    Ok(index) => {
                        has_learnt |= space.confirm(self.pools[&key].row(index));
                        draft.rows.push(index);
                    }
                    Err(Refusal { values, is_proved }) => {
                        space.exclude(&values);
                        (has_learnt, is_sound) = (true, is_sound && is_proved);
                    }
                }
            }
            if !has_learnt {
                draft.is_settled = round == 0;
                return;
            }
        }
    }

    /// For a wide decision, fewer than `size` rows that join the pairs of `witnesses` into trees.
    fn regrow(&mut self, key: Key, goals: &[&RowGoal], witnesses: &[Option<RowIndices>], size: usize) -> Vec<usize> {
        let start = |(goal, witness): (&&RowGoal, &Option<RowIndices>)| {
            let values = &self.pools[&key].row(witness.as_ref()?[0]).values;
            let is_active_pair = goal.link != Link::Free && goal.rows[0].determines == Some(true);
            Some((goal.major.filter(|_| is_active_pair)?, values.iter().copied().collect::<Option<_>>()?))
        };
        let majors = goals.iter().zip(witnesses).filter_map(start).collect::<Vec<_>>();
        if size <= majors.len() + 1 {
            return Vec::new();
        }
        let rows = regrown_rows(self.model.decisions[key.0].formula(key.1), &majors);
        rows.iter().filter_map(|row| self.realize(key, row, Effort::Cheap).ok()).collect()
    }
}
