//! The parts of [logicov](https://docs.rs/logicov) that its macro and its test-time runtime share.
//!
//! This crate is an implementation detail with no stable interface. Depend on `logicov`.
//!
//! Imports run one way: [`suite`] → [`criteria`] → [`logic`]. Beside those, [`record`] uses [`table`] and [`suite`].

pub mod criteria;
#[cfg(test)]
mod fixtures;
mod layout;
pub mod logic;
pub mod manifest;
pub mod record;
pub mod standard;
pub mod suite;
pub mod table;
pub mod text;
pub mod wire;
