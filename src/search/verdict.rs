//! What a requirement comes to: the arguments of its tests, or why there are none.

use std::collections::BTreeMap;

use logicov_core::logic::Goal;
use logicov_core::record::Obstacle;

use super::Levers;
use super::passed_over::Inputs;
use crate::input::{Bounds, Tape};

/// What a survey has found.
pub(crate) struct Findings {
    /// Per requirement, its verdict, if it has tests to run. The witnesses are not polished.
    pub verdicts: Vec<Option<Verdict>>,
    /// The valid inputs that showed something new.
    pub corpus: Vec<Tape>,
    pub levers: Levers,
    /// The numbers that had to be kept small.
    pub bounds: Bounds,
    /// The inputs on which function and oracle were to be compared, and could not be.
    pub passed_over: BTreeMap<Obstacle, Inputs>,
}

#[derive(Clone)]
pub(crate) enum Verdict {
    /// These inputs, one per test, meet this rung. `goal` is its goal, with the path chosen if that was left open.
    Met { rung: usize, goal: Goal, inputs: Vec<Witness> },
    /// No input was found. `nearest` came nearest, for each test.
    Unmet { ending: Ending, nearest: Vec<Option<Tape>> },
}

impl Verdict {
    /// The inputs that meet the requirement.
    pub fn tapes(&self) -> Vec<Tape> {
        match self {
            Self::Met { inputs, .. } => inputs.iter().map(|witness| witness.tape.clone()).collect(),
            Self::Unmet { .. } => Vec::new(),
        }
    }
}

/// The input of one test.
#[derive(Clone)]
pub(crate) struct Witness {
    pub tape: Tape,
    /// The values of the row that it gives, if its goal is about rows.
    pub row: Vec<Option<bool>>,
}

impl Witness {
    pub fn new(tape: Tape, row: Vec<Option<bool>>) -> Self {
        Self { tape, row }
    }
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
    /// It asks for the value of this clause where the function skips it, and the clause has turned out to be a call.
    Withheld { decision: usize, clause: usize },
    /// It asks for a value that a type does not have.
    NoSuchValue,
    /// It asks for a value below or above one of a type that has no order.
    Unordered,
    /// It asks for an end of a range, where `contains` is not a range's or the range has no such end.
    NoSuchEnd,
    /// After this many calls, no step of a choice has led from its side of a boundary onto or over it.
    NoNeighbour(usize),
    /// It asks for a change in a comparison of two things that each have only one value.
    Constant,
    /// It asks for a place in the order of two values that the probe cannot hold both of.
    Unreadable,
    /// It asks for one set of arguments, which is no witness.
    Forbidden,
}
