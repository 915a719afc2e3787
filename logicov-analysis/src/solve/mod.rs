//! Compile-time solving: which rows are feasible, with which arguments, and why not.
//!
//! Lowering describes the function as [`Facts`] over bit-vector [`Terms`]. Whatever it cannot
//! describe is an unknown that may take any value, so a proof of infeasibility always holds, while
//! a witness is only a proposal that the probe has yet to confirm.

pub mod covering;
mod facts;
mod plan;
pub mod rows;
mod sat;
mod term;

pub use facts::{ConditionFacts, DecisionFacts, Facts, Fixed, LoopFacts, PointFacts, Shape};
pub use plan::{Cause, Remark, RowSet, Solution, World, is_never, plan};
pub use term::{Term, Terms};
