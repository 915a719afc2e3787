//! Finding arguments for rows.

use logicov_core::logic::{Link, RowGoal, View};

use super::planner::{EXACT, Planner};
use crate::solve::sat::{Answer, Purpose};

/// A decision, and a view of it.
pub(super) type Key = (usize, View);

/// How hard to try for a row.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effort {
    /// With boundary values alone.
    Cheap,
    /// With SAT too.
    Exact,
}

/// Values for which no row was found.
pub(super) struct Refusal {
    pub values: Vec<(usize, bool)>,
    /// Whether there is none.
    pub is_proved: bool,
}

impl Planner<'_> {
    /// Adds rows that meet `goal` to their pool, if it can, or names the solver that refutes it.
    pub(super) fn find_rows(&mut self, goal: &RowGoal) -> Result<(), usize> {
        let key = (goal.decision, goal.view);
        let formula = self.model.decisions[goal.decision].formula(goal.view);
        self.pools.entry(key).or_default();
        let is_met = |planner: &Self| planner.pools[&key].witness(formula, goal, |_| Some(0)).is_some();
        if is_met(self) {
            return Ok(());
        }
        // A proposal that changes one occurrence of a repeated clause is seldom worth a SAT query.
        let decision = &self.model.decisions[goal.decision];
        let effort = if decision.width(goal.view) > decision.clauses.len() { Effort::Cheap } else { Effort::Exact };
        for wanted in self.proposals(goal) {
            _ = self.realize(key, &wanted, effort);
            if is_met(self) {
                return Ok(());
            }
        }
        let terms = &self.rows[&key];
        for values in self.solve(goal.rows.len(), |solver| solver.meets(formula, goal, terms))? {
            self.add_row(key, values);
        }
        Ok(())
    }

    /// Single rows that would meet `goal`: the one that it names, or a partner for a known row.
    fn proposals(&self, goal: &RowGoal) -> Vec<Vec<Option<bool>>> {
        let (decision, pool) = (&self.model.decisions[goal.decision], &self.pools[&(goal.decision, goal.view)]);
        let with_named = |side: usize, mut values: Vec<Option<bool>>| {
            for &(variable, value) in &goal.rows[side].values {
                values[variable] = Some(value);
            }
            values
        };
        if goal.link == Link::Free && goal.rows[0].determines.is_none() {
            return (0..goal.rows.len()).map(|side| with_named(side, vec![None; decision.width(goal.view)])).collect();
        }
        let last = goal.rows.len() - 1;
        let partners = (0..=last).flat_map(|side| {
            let known = pool.admitted(decision.formula(goal.view), goal, side);
            known.into_iter().take(4).map(move |index| with_named(last - side, pool.row(index).values.clone()))
        });
        partners.collect()
    }

    /// The index in the pool of a row with the `wanted` values, if one is found. Some may be missing in it.
    pub(super) fn realize(&mut self, key: Key, wanted: &[Option<bool>], effort: Effort) -> Result<usize, Refusal> {
        if let Some(index) = self.pools[&key].position(wanted) {
            return Ok(index);
        }
        let terms = &self.rows[&key];
        let mut named =
            wanted.iter().enumerate().filter_map(|(variable, value)| Some((variable, (*value)?))).collect::<Vec<_>>();
        let mut values =
            self.repair(terms.reached, named.iter().map(|&(variable, value)| (terms.variables[variable].value, value)));
        if values.is_none() && effort == Effort::Exact && self.solver(EXACT).gates.affords(Purpose::Economy) {
            let solver = self.solver(EXACT);
            let row = solver.row(0, terms);
            let literal = |&(variable, value): &(usize, bool)| row.values[variable] ^ !value;
            let assumptions = row.witnessed.iter().copied().chain(named.iter().map(literal)).collect::<Vec<_>>();
            match solver.witness(&assumptions, 1) {
                Err(Answer::No) => {
                    named.retain(|value| solver.gates.rests_on(literal(value)));
                    return Err(Refusal { values: named, is_proved: true });
                }
                answer => values = answer.ok().and_then(|mut all| all.pop()),
            }
        }
        values.and_then(|values| self.add_row(key, values)).ok_or(Refusal { values: named, is_proved: false })
    }

    fn add_row(&mut self, key: Key, values: Vec<u128>) -> Option<usize> {
        let row = self.rows[&key].row(self.model.decisions[key.0].formula(key.1), &values)?;
        let is_witness = [self.facts.admitted, self.returns].iter().all(|term| values[term.0] == 1);
        self.pools.get_mut(&key).filter(|_| is_witness).map(|pool| pool.insert(row, values))
    }
}
