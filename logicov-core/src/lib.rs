//! The parts of [logicov](https://docs.rs/logicov) that its macro and its test-time runtime share.
//!
//! This crate is an implementation detail with no stable interface. Depend on `logicov`.
//!
//! Imports run one way: `syntax` → `solve` → [`suite`] → [`criteria`] → [`logic`]. Beside those, `record` uses
//! `table` and [`suite`].

pub mod criteria;
#[cfg(test)]
mod fixtures;
pub mod lists;
pub mod logic;
#[cfg(feature = "files")]
pub mod record;
#[cfg(feature = "solve")]
pub mod solve;
pub mod suite;
#[cfg(feature = "syntax")]
pub mod syntax;
#[cfg(feature = "files")]
pub mod table;
mod wire;
