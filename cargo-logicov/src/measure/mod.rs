//! Measuring the user's own tests, on an instrumented copy of the sources.
//!
//! Each file of the [`Workspace`] is read for its functions (`file`), and each of those is lowered, planned and given its edits
//! (`function`). Cargo then runs in the user's own workspace, but through a `wrapper` that hands rustc the `mirror`.
//! What does not `build` there loses its edits. The tests leave `marks`, from which `judge` makes the logs of a report.

mod adjustments;
mod build;
mod file;
mod function;
mod judge;
mod macros;
mod marks;
mod mirror;
mod waivers;
mod workspace;
pub mod wrapper;

pub use self::build::Session;
pub use self::judge::Generated;
pub use self::workspace::{Scope, Workspace};
