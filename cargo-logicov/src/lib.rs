//! The library behind `cargo logicov`, which writes attributes, and reports and measures logic coverage.
//!
//! It is there for the command and for logicov's benchmarks. Any release may change it.

mod advice;
mod analysis;
pub mod cargo;
pub mod commands;
mod coverage;
mod findings;
mod git;
mod index;
mod measure;
mod paths;
mod render;
mod terminal;
mod words;
