//! What [logicov](https://docs.rs/logicov) does at compile time: it reads a function, and plans its tests.
//!
//! This crate is an implementation detail with no stable interface. Depend on `logicov`.
//!
//! [`pipeline`] runs the stages in order, and is the place to start reading.

pub mod attribute;
mod instrument;
pub mod lower;
pub mod pipeline;
pub mod solve;
pub mod source;
pub mod symbolic;
pub mod tokens;

pub use instrument::record;
