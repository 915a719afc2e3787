//! Decisions, rows and goals, and the one checker that says whether rows meet a goal.

mod formula;
mod goal;
mod graph;
mod integer;
mod model;
mod pool;
mod random;
mod range;
mod row;
#[cfg(test)]
mod tests;

pub use formula::{Algebra, Connective, Formula};
pub use goal::{Goal, Link, RowGoal, RowSpec, RunGoal, Side};
pub use graph::{Edge, Fork, Graph, Next, Repeats, Span, Turn};
pub use integer::{Op, SMALL, Sort};
pub use model::{
    ByView, Circuit, Clause, Condition, Construct, Decision, Force, Literal, Model, Mutant, Partition, Point,
    PointKind, Relation, Role, Step, StepKind, View,
};
pub use pool::{Pool, RowIndices};
pub use random::Random;
pub use range::{RangeEnd, RangeSite};
pub use row::Row;
