//! As few rows as meet the goals of one decision, and how few could.
//!
//! Nothing here knows which rows are feasible, so each result is a [`Proposal`]. Its rows are built
//! directly where the shape of the formula allows, at any width. Otherwise a narrow decision has its
//! whole truth table in a [`Space`], which is searched: restricted pairs by growing trees of them,
//! the other goals by sharing rows among them, and tiny tables exhaustively. Whoever finds a
//! proposed row infeasible tells the space, and asks again.
//!
//! Taking rows away never makes a smaller set possible, so a bound holds whatever is learnt later.

mod direct;
mod exhaust;
mod grow;
mod sensitize;
mod share;
mod space;
mod table;

pub use direct::{direct_rows, regrown_rows};
pub use space::Space;

use logicov_core::logic::{Link, RowGoal};

/// The sets of trees that are grown at most, and where an exhaustive search follows.
const ATTEMPTS: usize = 200;
const ATTEMPTS_IF_TINY: usize = 3;

/// Rows that would meet some goals if they were all feasible.
#[derive(Debug)]
pub struct Proposal {
    /// The value of each variable in each row.
    pub rows: Vec<Vec<Option<bool>>>,
    /// No fewer rows meet the goals, unless a value is missing that short-circuiting does not explain.
    pub bound: usize,
}

/// The rows that `goals` take at least because they ask different things of the same variables.
pub fn distinct_bound(goals: &[&RowGoal]) -> usize {
    let mut demands = Vec::new();
    for spec in goals.iter().flat_map(|goal| &goal.rows) {
        let variables = spec.values.iter().map(|&(variable, _)| variable).collect::<Vec<_>>();
        demands.push(((variables, spec.outcome.is_some()), (&spec.values, spec.outcome)));
    }
    demands.sort();
    demands.dedup();
    demands.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).max().unwrap_or(0)
}

/// The rows that the restricted pairs among `goals` take at least: one more than they have majors.
///
/// Put the rows in a trie, in the order of evaluation. The two rows of a pair part at its major, so
/// there is a fork for each major, and n forks have n + 1 leaves. That needs earlier values to tell
/// whether a variable is missing, as they do under short-circuiting.
pub fn forest_bound(goals: &[&RowGoal]) -> usize {
    let pairs = goals.iter().filter(|goal| goal.link == Link::Restricted);
    let mut majors = pairs.filter_map(|goal| goal.major).collect::<Vec<_>>();
    majors.sort_unstable();
    majors.dedup();
    majors.len() + usize::from(!majors.is_empty())
}

impl Space {
    /// Few rows for those of `goals` that can be met, at the cost of some `fuel`. The search ends at
    /// a set of `bound` rows, which the caller knows to be needed.
    pub fn propose(&self, goals: &[&RowGoal], mut bound: usize, fuel: &mut usize) -> Proposal {
        let (restricted, loose): (Vec<&RowGoal>, Vec<_>) = goals.iter().partition(|goal| goal.link == Link::Restricted);
        let pairs = restricted.iter().filter_map(|goal| grow::Pair::new(self, goal)).collect::<Vec<_>>();
        let is_tiny = self.clauses <= exhaust::MAX_CLAUSES;
        let attempts = if is_tiny { ATTEMPTS_IF_TINY } else { ATTEMPTS };
        let trees = grow::grow(self, &pairs, forest_bound(&restricted), attempts, fuel);
        let (mut rows, is_complete) = share::share(self, &loose, &trees, bound, fuel);
        if pairs.is_empty() && is_complete {
            bound = bound.max(rows.len());
        } else if is_tiny && rows.len() > bound {
            let (smaller, is_complete) = exhaust::exhaust(self, goals, rows.len(), bound, fuel);
            rows = smaller.unwrap_or(rows);
            bound = bound.max(if is_complete { rows.len() } else { 0 });
        }
        Proposal { rows: rows.into_iter().map(|row| self.values(row)).collect(), bound }
    }
}
