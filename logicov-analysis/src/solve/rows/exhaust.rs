//! The fewest rows for goals of any kind, where the rows are so few that every witness can be listed.
//!
//! Branch and bound: the unmet goal with the fewest affordable witnesses goes next, with each of
//! those in turn.

use logicov_core::logic::{Link, RowGoal, View};

use super::Space;
use super::grow::Pair;
use super::share::ways;

/// The most clauses whose rows fit in [`Rows`].
pub(super) const MAX_CLAUSES: usize = 6;

/// A set of rows, one bit for each.
type Rows = u64;

/// The smallest set found of fewer than `size` rows, and whether the search was complete. It ends
/// at a set of `bound` rows.
pub(super) fn exhaust(
    space: &Space,
    goals: &[&RowGoal],
    size: usize,
    bound: usize,
    fuel: &mut usize,
) -> (Option<Vec<usize>>, bool) {
    let mut rows = (0..1 << space.clauses).filter(|&row| space.possible.has(row)).collect::<Vec<_>>();
    if space.view == View::Conditions {
        rows.sort_by_key(|&row| space.values(row));
        rows.dedup_by_key(|row| space.values(*row));
    }
    let lists =
        goals.iter().map(|goal| witnesses(space, goal, &rows)).filter(|all| !all.is_empty()).collect::<Vec<_>>();
    let mut search = Search { size: size as u32, bound: bound as u32, best: None, fuel };
    search.extend(0, &lists);
    (search.best.map(|best| rows.into_iter().filter(|row| best >> row & 1 == 1).collect()), *search.fuel > 0)
}

fn witnesses(space: &Space, goal: &RowGoal, rows: &[usize]) -> Vec<Rows> {
    let mut all = Vec::new();
    if goal.link == Link::Restricted {
        let Some(pair) = Pair::new(space, goal) else { return all };
        for (index, &row) in rows.iter().enumerate() {
            let mut partners = space.possible.cleared();
            partners.add(&pair.partners(space, row));
            all.extend(rows[..index].iter().filter(|&&other| partners.has(other)).map(|other| 1 << row | 1 << other));
        }
        return all;
    }
    for way in ways(space, goal) {
        let mut partial: Vec<Rows> = vec![0];
        for (need, _) in &way {
            let own = rows.iter().filter(|&&row| need.has(row));
            partial = own.flat_map(|row| partial.iter().map(move |others| others | 1 << row)).collect();
        }
        all.extend(partial);
    }
    all
}

struct Search<'a> {
    /// The size to beat.
    size: u32,
    bound: u32,
    best: Option<Rows>,
    fuel: &'a mut usize,
}

impl Search<'_> {
    fn extend(&mut self, chosen: Rows, goals: &[Vec<Rows>]) {
        let mut tightest: Option<Vec<Rows>> = None;
        for witnesses in goals {
            *self.fuel = self.fuel.saturating_sub(2 + witnesses.len() / 2);
            if witnesses.iter().any(|witness| witness & !chosen == 0) {
                continue;
            }
            let grown = witnesses.iter().map(|witness| witness | chosen);
            let affordable = grown.filter(|rows| rows.count_ones() < self.size).collect::<Vec<_>>();
            if affordable.is_empty() {
                return;
            } else if tightest.as_ref().is_none_or(|least| affordable.len() < least.len()) {
                tightest = Some(affordable);
            }
        }
        let Some(mut branches) = tightest else {
            (self.best, self.size) = (Some(chosen), chosen.count_ones());
            return;
        };
        branches.sort_by_key(|rows| rows.count_ones());
        for rows in branches {
            if rows.count_ones() < self.size && self.size > self.bound && *self.fuel > 0 {
                self.extend(rows, goals);
            }
        }
    }
}
