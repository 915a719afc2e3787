//! What a requirement asks of a run, and the checker that plan and search share.

use std::cmp::Ordering;

use super::row::completes;
use super::{Formula, Row, Turn, View};

/// What must be observed for a requirement to be met.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Goal {
    /// One row of a decision, or a pair of them.
    Rows(RowGoal),
    /// Something that one run does.
    Run(RunGoal),
}

/// Something that one run does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RunGoal {
    /// It reaches this point.
    Reach(usize),
    /// A comparison is next to its boundary, or on it, while it determines the decision.
    Boundary {
        /// The decision.
        decision: usize,
        /// The comparison.
        clause: usize,
        /// The end of a range that is its right side, if it tests one.
        end: Option<usize>,
        /// Where its left side is.
        side: Side,
    },
    /// A value is next to an end of a range in a `match` arm, or on it, and matches the rest of the pattern. If it is on
    /// the inner side of that end, the arm is taken.
    ArmBoundary {
        /// The point of the arm.
        arm: usize,
        /// The end.
        end: usize,
        /// Where the value is.
        side: Side,
    },
    /// The oracle answers, and the function does not give that answer.
    Disagree,
    /// This mutant does not give the function's result.
    Kill(usize),
    /// It takes this path.
    Path(Vec<Turn>),
    /// Its path is independent of those of the earlier requirements with this goal.
    Independent,
    /// A loop runs a number of times.
    Iterations {
        /// The head of the loop.
        fork: usize,
        /// The least number.
        least: usize,
        /// The greatest.
        most: usize,
    },
    /// Each argument is in this block.
    Combination(Vec<usize>),
    /// Not one run but several, which hold each allowed combination of this many blocks that only
    /// forbidden rows hold.
    Leftovers(usize),
}

/// Where the left side of a comparison is, relative to its right side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The next value down.
    Below,
    /// Equal.
    On,
    /// The next value up.
    Above,
}

impl Side {
    /// How the two sides then compare.
    pub const fn ordering(self) -> Ordering {
        match self {
            Self::Below => Ordering::Less,
            Self::On => Ordering::Equal,
            Self::Above => Ordering::Greater,
        }
    }

    /// The words for it.
    pub const fn phrase(self) -> &'static str {
        match self {
            Self::Below => "just below",
            Self::On => "on",
            Self::Above => "just above",
        }
    }
}

/// One row of a decision, or a pair of them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowGoal {
    /// The decision.
    pub decision: usize,
    /// Which variables its rows have.
    pub view: View,
    /// The variable under test, if there is one.
    pub major: Option<usize>,
    /// What is asked of each row: one entry, or two for a pair.
    pub rows: Vec<RowSpec>,
    /// What is asked of a pair beyond that.
    pub link: Link,
}

/// What is asked of one row.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowSpec {
    /// Variables that must have been observed with these values.
    pub values: Vec<(usize, bool)>,
    /// The value of the decision.
    pub outcome: Option<bool>,
    /// Whether the major variable must determine the decision, or must not.
    pub determines: Option<bool>,
}

/// How the two rows of a pair relate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    /// In no way.
    Free,
    /// The decision differs between them.
    Correlated,
    /// Every minor variable has the same value in both.
    Restricted,
}

impl RowGoal {
    /// The goal of one row in which `major` determines the decision, with `value` if one is given.
    pub fn determining(decision: usize, major: usize, value: Option<bool>) -> Self {
        let spec = RowSpec {
            values: value.map(|value| (major, value)).into_iter().collect(),
            outcome: None,
            determines: Some(true),
        };
        Self { decision, view: View::Clauses, major: Some(major), rows: vec![spec], link: Link::Free }
    }

    /// Whether it asks for a pair of rows in which the major determines the decision.
    pub fn is_active_pair(&self) -> bool {
        self.rows.len() == 2 && self.rows[0].determines == Some(true)
    }

    /// Whether `row` can be the row at position `side`.
    pub fn admits(&self, formula: &Formula, side: usize, row: &Row) -> bool {
        let spec = &self.rows[side];
        spec.outcome.is_none_or(|outcome| outcome == row.outcome)
            && spec.values.iter().all(|&(variable, value)| row.values[variable] == Some(value))
            && match (self.major, spec.determines) {
                (Some(major), Some(true)) => row.determining[major],
                (Some(major), Some(false)) => completes(formula, &row.values, major, false, spec.outcome),
                _ => true,
            }
    }

    /// Whether two rows, each admitted at its position, make a pair.
    pub fn links(&self, formula: &Formula, first: &Row, second: &Row) -> bool {
        let (spec, Some(major)) = (&self.rows[0], self.major) else { return true };
        if spec.determines == Some(true) && self.link != Link::Free && first.outcome == second.outcome {
            return false;
        }
        if self.link != Link::Restricted {
            return true;
        }
        // Indexed by hand: this is the hottest loop for a wide decision, and macros are not optimised.
        let (ours, theirs, mut variable, mut lacks) = (&*first.values, &*second.values, 0, false);
        while variable < ours.len() {
            match (ours[variable], theirs[variable]) {
                (Some(a), Some(b)) if a != b && variable != major => return false,
                (None, Some(_)) => lacks = true,
                _ => {}
            }
            variable += 1;
        }
        // What one row lacks, the other may have: the major must play its part with those values.
        let shared = || ours.iter().zip(theirs).map(|(a, b)| a.or(*b)).collect::<Vec<_>>();
        !lacks || spec.determines.is_none_or(|wanted| completes(formula, &shared(), major, wanted, spec.outcome))
    }

    /// Whether `rows`, one per position, meet the goal.
    pub fn is_met_by(&self, formula: &Formula, rows: &[&Row]) -> bool {
        rows.len() == self.rows.len()
            && rows.iter().enumerate().all(|(side, row)| self.admits(formula, side, row))
            && match rows {
                [first, second] => self.links(formula, first, second),
                _ => true,
            }
    }

    /// What a row must be to make a pair with `row`, which is admitted at the other position.
    pub fn partner_of(&self, row: &Row, side: usize) -> RowSpec {
        let mut spec = self.rows[side].clone();
        if self.link != Link::Free && spec.determines == Some(true) {
            spec.outcome = Some(!row.outcome);
        }
        spec
    }
}
