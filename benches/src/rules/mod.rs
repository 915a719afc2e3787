//! Random predicates over integers, and faults in them.

mod fault;
mod form;
mod generate;
mod predicate;
mod random;
mod witness;

pub use fault::{Fault, Kind};
pub use form::Form;
pub use generate::{predicate, seed, shaped};
pub use predicate::{Integer, Predicate};
pub use random::Random;
