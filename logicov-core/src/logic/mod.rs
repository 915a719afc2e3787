//! Decisions, rows and goals, and the one checker that says whether rows meet a goal.

mod formula;
mod goal;
mod integer;
mod model;
mod pool;
mod random;
mod row;
mod sensitize;

pub use formula::{Algebra, Connective, Formula};
pub use goal::{Goal, Link, RowGoal, RowSpec};
pub use integer::{Op, Sort};
pub use model::{
    Circuit, Clause, Condition, Decision, Force, Literal, Model, Point, PointKind, Relation, Role, Step, StepKind, View,
};
pub use pool::{Pool, Witness};
pub use random::Random;
pub use row::Row;
pub use sensitize::sensitizing_rows;
