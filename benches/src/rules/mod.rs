//! Random predicates over integers, and faults in them.

mod dice;
mod fault;
mod form;
mod generate;
mod predicate;
mod witness;

pub use dice::Dice;
pub use fault::{Fault, Kind};
pub use form::Form;
pub use generate::{predicate, seed, shaped};
pub use predicate::{Integer, Predicate};
