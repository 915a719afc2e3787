//! Running the user's code: the function, its probe, a mutant of that, the oracle and `assume`.
//!
//! The layers above do so only through a [`Runner`], and a runner only through [`invoke::invoke`]. A *call* does one
//! task on fresh arguments. A *run* is the calls that one input takes, and what it shows is a [`Sample`].

mod bounding;
#[expect(missing_docs, reason = "public only for generated code")]
mod call;
mod function;
#[expect(missing_docs, reason = "public only for generated code")]
mod future;
mod invoke;
#[expect(missing_docs, reason = "public only for generated code")]
mod items;
mod pinned;
pub(crate) mod process;
mod returned;
mod runner;
mod sample;

pub use call::{Call, Driver, Lease, Task, once};
pub(crate) use function::Function;
pub use future::{IsFuture, IsNoFuture, block_on};
pub use items::{Items, TakenAsItIs, TakenByItems, TakenByText};
pub(crate) use pinned::{Unpinnable, pinned};
pub(crate) use returned::Returned;
pub(crate) use runner::Runner;
pub(crate) use sample::{Observation, Sample};
