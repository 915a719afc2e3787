//! Finding arguments by running the probe.
//!
//! A [`Survey`] looks for the rows that one criterion needs, all at once, since a run made for one
//! requirement often serves another. [`polish`] then turns each witness into the one that a test
//! uses. Every step is seeded and counted, so the result is the same on every machine.

mod aim;
mod climb;
mod combination;
mod enumerate;
mod forcing;
mod guided;
mod learn;
mod line;
mod mutate;
mod need;
mod outcome;
mod polish;
mod runner;
mod runs;
mod sample;
mod shrink;
mod survey;
mod sweep;

pub(crate) use combination::blocks;
use forcing::Reach;
pub(crate) use outcome::{Ending, Findings, Outcome};
pub(crate) use polish::{Witness, polish, simplify_miss, unpolished};
pub(crate) use runner::Runner;
pub(crate) use sample::{Observation, Sample};
pub(crate) use survey::Survey;
