//! Finding arguments by running the probe.
//!
//! A [`Survey`] looks for all that one criterion needs at once, since a run made for one requirement
//! often serves another. It has a [`corpus`] of inputs worth keeping, the [`needs`] that are still open, and a
//! [`budget`]. The [`strategies`] propose inputs to it, in the order that the [`schedule`] gives. [`polish()`] then
//! turns each witness into the one that a test uses.
//!
//! Every step is seeded and counted, and no hashed set is iterated, so the result is the same on every machine, unless
//! the function itself [takes several ways](reruns) on one input.

mod budget;
mod corpus;
mod endless;
mod goals;
mod guards;
mod levers;
mod limit;
mod line;
mod needs;
mod passed_over;
mod polish;
mod reruns;
mod schedule;
mod strategies;
mod survey;
mod verdict;

pub(crate) use endless::{Retried, Retrier};
pub(crate) use goals::blocks;
pub(crate) use guards::{Known, guards};
pub(crate) use levers::Levers;
pub(crate) use polish::{polish, simplify_miss};
pub(crate) use reruns::{Reproduced, reproduce};
pub(crate) use schedule::{among, search};
pub(crate) use strategies::combination::in_blocks;
pub(crate) use strategies::planned::planned;
use survey::Survey;
pub(crate) use verdict::{Ending, Findings, Verdict, Witness};
