//! A dependency that passes on what another has.

pub use shadows::{Head as Front, Twice, prelude};

/// Has the name of a standard macro.
pub fn matches() {}
