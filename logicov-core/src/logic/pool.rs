//! The rows known to be feasible for one decision, and the choice of few that meet many goals.

use super::{Formula, Row, RowGoal};

/// The rows that meet a goal, as indices into a [`Pool`]: one per position of the goal.
pub type RowIndices = Vec<usize>;

/// Distinct rows of one decision in one view, each with what produces it.
#[derive(Debug)]
pub struct Pool<T> {
    /// The rows in the order of their discovery.
    pub entries: Vec<(Row, T)>,
    /// Their indices, in the order of their values.
    sorted: Vec<usize>,
}

impl<T> Default for Pool<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), sorted: Vec::new() }
    }
}

impl<T> Pool<T> {
    /// The index of the row with these values.
    pub fn position(&self, values: &[Option<bool>]) -> Option<usize> {
        self.search(values).ok().map(|place| self.sorted[place])
    }

    fn search(&self, values: &[Option<bool>]) -> Result<usize, usize> {
        self.sorted.binary_search_by(|&index| self.entries[index].0.values[..].cmp(values))
    }

    /// Adds a row unless it is known, and returns its index.
    pub fn insert(&mut self, row: Row, source: T) -> usize {
        match self.search(&row.values) {
            Ok(place) => self.sorted[place],
            Err(place) => {
                self.sorted.insert(place, self.entries.len());
                self.entries.push((row, source));
                self.sorted[place]
            }
        }
    }

    /// The row at `index`.
    pub fn row(&self, index: usize) -> &Row {
        &self.entries[index].0
    }

    /// The rows that `goal` admits at position `side`.
    pub fn admitted(&self, formula: &Formula, goal: &RowGoal, side: usize) -> Vec<usize> {
        // Most rows of a wide decision fail on the major, which is far cheaper to look up than to ask.
        let active = goal.major.filter(|_| goal.rows[side].determines == Some(true));
        let mut admitted = Vec::new();
        for (index, (row, _)) in self.entries.iter().enumerate() {
            if !matches!(active, Some(major) if !row.determining[major]) && goal.admits(formula, side, row) {
                admitted.push(index);
            }
        }
        admitted
    }

    /// The witness of `goal` with the least total `cost`, among the rows that have one.
    pub fn witness(
        &self,
        formula: &Formula,
        goal: &RowGoal,
        cost: impl Fn(usize) -> Option<usize>,
    ) -> Option<RowIndices> {
        self.cheapest(formula, goal, &self.sides(formula, goal), cost)
    }

    fn sides(&self, formula: &Formula, goal: &RowGoal) -> Vec<Vec<usize>> {
        (0..goal.rows.len()).map(|side| self.admitted(formula, goal, side)).collect()
    }

    /// As [`witness`](Self::witness), given the rows that each side admits.
    fn cheapest(
        &self,
        formula: &Formula,
        goal: &RowGoal,
        sides: &[Vec<usize>],
        cost: impl Fn(usize) -> Option<usize>,
    ) -> Option<RowIndices> {
        let ranked = |side: usize| {
            let mut rows = sides[side].iter().filter_map(|&index| Some((cost(index)?, index))).collect::<Vec<_>>();
            rows.sort();
            rows
        };
        let firsts = ranked(0);
        if goal.rows.len() == 1 {
            return firsts.first().map(|&(_, index)| vec![index]);
        }
        let seconds = ranked(1);
        let mut best: Option<(usize, RowIndices)> = None;
        for &(first_cost, first) in &firsts {
            let limit = best.as_ref().map_or(usize::MAX, |(total, _)| *total);
            let mut cheaper = seconds.iter().take_while(|(cost, _)| first_cost + cost < limit);
            if let Some(&(cost, second)) = cheaper.find(|(_, s)| goal.links(formula, self.row(first), self.row(*s))) {
                best = Some((first_cost + cost, vec![first, second]));
            }
        }
        best.map(|(_, witness)| witness)
    }

    /// A witness for each goal that has one, such that no row can be left out of their union.
    ///
    /// The `preferred` rows are used wherever they suffice.
    pub fn select(&self, formula: &Formula, goals: &[&RowGoal], preferred: &[usize]) -> Vec<Option<RowIndices>> {
        let mut chosen = vec![false; self.entries.len()];
        for &row in preferred {
            chosen[row] = true;
        }
        let mut witnesses = Vec::with_capacity(goals.len());
        let sides = goals.iter().map(|goal| self.sides(formula, goal)).collect::<Vec<_>>();
        for (goal, sides) in goals.iter().zip(&sides) {
            let witness = self.cheapest(formula, goal, sides, |row| Some(usize::from(!chosen[row])));
            for &row in witness.iter().flatten() {
                chosen[row] = true;
            }
            witnesses.push(witness);
        }
        for row in (0..chosen.len()).rev() {
            if !std::mem::take(&mut chosen[row]) {
                continue;
            }
            let users = (0..goals.len()).filter(|&g| witnesses[g].as_ref().is_some_and(|w| w.contains(&row)));
            let without =
                |g: usize| Some((g, self.cheapest(formula, goals[g], &sides[g], |r| chosen[r].then_some(0))?));
            match users.map(without).collect::<Option<Vec<_>>>() {
                Some(replacements) => {
                    for (g, w) in replacements {
                        witnesses[g] = Some(w);
                    }
                }
                None => chosen[row] = true,
            }
        }
        witnesses
    }
}
