//! What the benchmarks share: reading their data, and building and running scratch crates.

pub mod cargo;
pub mod harness;
pub mod plan;
pub mod process;
pub mod published;
#[expect(missing_docs, reason = "only the benchmarks use it")]
pub mod rules;
pub mod scratch;
pub mod specification;
pub mod tsv;
