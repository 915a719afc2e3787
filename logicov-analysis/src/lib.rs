//! What [logicov](https://docs.rs/logicov) does at compile time: it reads a function, and plans its tests.
//!
//! This crate is an implementation detail with no stable interface. Depend on `logicov`.
//!
//! Imports run one way: [`syntax`] → [`solve`] → [`fewest`], and [`syntax`] → [`blocks`].

pub mod blocks;
pub mod fewest;
pub mod solve;
pub mod syntax;
