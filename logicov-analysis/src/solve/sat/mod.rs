//! Deciding whether terms can hold: by repairing concrete values where that is enough, and otherwise by SAT.

mod bits;
mod gates;
mod query;
mod repair;

pub(super) use gates::{Answer, Purpose};
pub(super) use query::{RowLiterals, Solver};
pub(super) use repair::repair;
