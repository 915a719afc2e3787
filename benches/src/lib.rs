//! What the benchmarks share: reading their data, and building and running scratch crates.

pub mod cargo;
pub mod libtest;
pub mod process;
pub mod tsv;
