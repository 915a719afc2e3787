//! How many calls a survey may spend, and on what. Each method takes the calls `spent` so far.

#[cfg(test)]
mod tests;

use logicov_core::criteria::Strategy;
use logicov_core::logic::Model;

/// The calls of a survey, unless the user sets `tries`.
const TRIES: usize = 200_000;
/// The calls of `agrees`, which spends them all on a correct function: a base, and more per condition.
const AGREES_TRIES: (usize, usize) = (800, 200);
/// The calls before large values are tried.
const TIMID_CALLS: usize = 150;
/// The calls before the constants of the whole file are tried.
const NARROW_CALLS: usize = 1500;
/// A need of [`Priority::Side`] is given up after one part in this many.
const SIDE_EFFORT: usize = 20;

/// How many times the budget of `agrees` it may spend besides, on near misses of text.
const NEAR_MISS_EFFORT: usize = 3;

/// How much of the budget a need may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Priority {
    Full,
    /// It is most likely infeasible, or its criterion is met already and a stronger rung is only nice to have.
    Side,
    /// No test asks for it, but it leads to inputs on which a fault would show.
    Guide,
}

#[derive(Clone, Copy)]
pub(super) struct Budget {
    limit: usize,
    hunts_disagreement: bool,
    /// The calls for near misses of text, which do not count towards `limit`.
    extra: usize,
}

impl Budget {
    /// The budget for a criterion with this `strategy`. `tries` is the user's own.
    pub fn new(model: &Model, Strategy { hunts_disagreement, .. }: Strategy, tries: Option<usize>) -> Self {
        let conditions: usize = model.decisions.iter().map(|decision| decision.conditions.len()).sum();
        let for_agrees = AGREES_TRIES.0 + AGREES_TRIES.1 * conditions.min(64).min(4096 / conditions.max(1));
        let limit = tries.unwrap_or(if hunts_disagreement { for_agrees } else { TRIES });
        let extra = if hunts_disagreement { NEAR_MISS_EFFORT * limit.min(for_agrees) } else { 0 };
        Self { limit, hunts_disagreement, extra }
    }

    pub fn hunts_disagreement(self) -> bool {
        self.hunts_disagreement
    }

    pub fn is_spent(self, spent: usize) -> bool {
        spent >= self.limit
    }

    /// Whether to search on for a need. `has_returned` says whether any run has been valid.
    pub fn allows(self, priority: Priority, has_returned: bool, spent: usize) -> bool {
        let share = match priority {
            Priority::Full => 1,
            Priority::Guide => 2,
            Priority::Side if !self.hunts_disagreement => SIDE_EFFORT,
            // The solver has proved the two equal, and a few runs hold that against the real function.
            Priority::Side if has_returned => 3 * SIDE_EFFORT,
            Priority::Side => 1,
        };
        spent < self.limit / share
    }

    /// Whether a domain of `size` inputs fits into what is left, and looks small beside what is spent.
    pub fn allows_enumerating(self, size: u128, spent: usize) -> bool {
        size <= self.limit.saturating_sub(spent) as u128 && size <= 1024 + 16 * spent as u128
    }

    /// The calls that near misses may have taken by now: within the budget, and beside it if they are of text.
    pub fn for_near_misses(self, spent: usize) -> (usize, usize) {
        let spent = spent.min(self.limit);
        (spent / 4, self.extra * spent / self.limit.max(1))
    }

    /// The calls that splices of text may have taken by now. They start once the simpler strategies have had their turn.
    pub fn for_splices(self, spent: usize) -> usize {
        match self.hunts_disagreement {
            _ if !self.allows_nearby_constants(spent) => 0,
            true => spent / 8,
            false => spent / 3,
        }
    }

    pub fn allows_large_values(self, spent: usize) -> bool {
        spent >= TIMID_CALLS
    }

    pub fn allows_nearby_constants(self, spent: usize) -> bool {
        spent >= NARROW_CALLS.min(self.limit / 3)
    }
}
