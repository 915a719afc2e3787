//! Few rows for restricted pairs, by growing trees of them.
//!
//! A chosen row that a goal admits makes that goal an *offer*: the rows that would complete its pair,
//! at the price of one row and not two. Each step takes the offered row that completes the most
//! pairs, and then the one that brings the most new offers. Only when there is no offer does a new
//! tree start, and the next attempt begins with the goal that caused that.

use logicov_core::logic::{Connective, Random, RowGoal, View};

use super::Space;
use super::share::ways;
use super::table::{Sparse, Table};

/// The rows that are tried as the start of a tree before a goal is given up.
const STARTS: usize = 24;

/// A goal that is a restricted pair.
pub(super) struct Pair {
    major: usize,
    /// Two sets of rows, for each way to take the first row from one and the second from the other.
    sides: Vec<[Table; 2]>,
    /// The rows in any of those.
    admitted: Table,
}

impl Pair {
    /// `None` if no rows can meet the goal.
    pub fn new(space: &Space, goal: &RowGoal) -> Option<Self> {
        let major = goal.major?;
        let sides = if space.view == View::Clauses {
            let first = space.admitted(goal, 0).keep(&space.admitted(goal, 1).flipped(major), true);
            vec![[first.flipped(major), first]]
        } else {
            let live = ways(space, goal).into_iter().filter(|way| way.iter().all(|(_, rows)| !rows.is_empty()));
            live.map(|way| [way[0].0.clone(), way[1].0.clone()]).collect()
        };
        let none = space.possible.cleared();
        let admitted = sides.iter().flatten().fold(none.clone(), |all, rows| all.join(Connective::Or, rows));
        (admitted != none).then_some(Self { major, sides, admitted })
    }

    /// The rows that make a pair with `row`.
    pub fn partners(&self, space: &Space, row: usize) -> Sparse {
        let others = self.sides.iter().find_map(|[a, b]| if a.has(row) { Some(b) } else { b.has(row).then_some(a) });
        others.map_or_else(Sparse::default, |others| space.partners(row, self.major, others))
    }
}

/// A pair that is not yet met.
struct Open<'a> {
    index: usize,
    pair: &'a Pair,
    offers: Vec<Sparse>,
    /// The union of the offers.
    offered: Table,
}

/// The best of up to `attempts` sets of rows for `pairs`. One of `bound` rows ends the search.
pub(super) fn grow(space: &Space, pairs: &[Pair], bound: usize, attempts: usize, fuel: &mut usize) -> Vec<usize> {
    let mut growth = Growth { space, pairs, random: Random::new(0), first: 0, fuel };
    let mut best = growth.attempt();
    for _ in 1..attempts {
        if best.0 <= bound || *growth.fuel == 0 {
            break;
        }
        best = std::cmp::min_by_key(best, growth.attempt(), |(price, _)| *price);
    }
    best.1
}

struct Growth<'a> {
    space: &'a Space,
    pairs: &'a [Pair],
    random: Random,
    /// The pair that the next attempt begins with.
    first: usize,
    fuel: &'a mut usize,
}

impl Growth<'_> {
    /// Some rows, after their number with two more for each pair that was given up.
    fn attempt(&mut self) -> (usize, Vec<usize>) {
        let (space, mut rows, mut given_up) = (self.space, Vec::new(), 0);
        let fresh = |(index, pair)| Open { index, pair, offers: Vec::new(), offered: space.possible.cleared() };
        let mut open = self.pairs.iter().enumerate().map(fresh).collect::<Vec<_>>();
        open.rotate_left(self.first);
        while !open.is_empty() {
            let Some(row) = self.best_offer(&open).or_else(|| self.start(&open)) else {
                open.remove(0);
                given_up += 1;
                continue;
            };
            rows.push(row);
            open.retain(|goal| !goal.offered.has(row));
            for goal in open.iter_mut().filter(|goal| goal.pair.admitted.has(row)) {
                let partners = goal.pair.partners(space, row);
                self.spend(if space.view == View::Clauses { 4 } else { 64 });
                if !partners.is_empty() {
                    goal.offered.add(&partners);
                    goal.offers.push(partners);
                }
            }
        }
        (rows.len() + 2 * given_up, rows)
    }

    fn spend(&mut self, steps: usize) {
        *self.fuel = self.fuel.saturating_sub(steps);
    }

    fn best_offer(&mut self, open: &[Open]) -> Option<usize> {
        let mut best = None;
        for goal in open {
            let Some(row) = self.random.pick(&goal.offers).and_then(|rows| rows.pick(&mut self.random)) else {
                continue;
            };
            let mut score = self.random.below(4);
            for other in open {
                if other.offered.has(row) {
                    score += 16;
                } else if other.pair.admitted.has(row) && other.offers.is_empty() {
                    score += 2;
                }
            }
            self.spend(4 + open.len() / 2);
            best = best.max(Some((score, row)));
        }
        best.map(|(_, row)| row)
    }

    /// A row that has a partner for the first of the `open` pairs.
    fn start(&mut self, open: &[Open]) -> Option<usize> {
        let (pair, rows) = (open[0].pair, open[0].pair.admitted.sparse());
        self.first = open[0].index;
        (0..STARTS).find_map(|_| {
            let row = rows.pick(&mut self.random)?;
            self.spend(16);
            (!pair.partners(self.space, row).is_empty()).then_some(row)
        })
    }
}
