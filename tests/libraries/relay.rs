//! A dependency that passes on what another has.

pub use shadows::{Head as Front, Twice, prelude};

use shadows::traits;
pub use traits::Blank as Void;

pub trait List: shadows::Head + AsRef<[u8]> {}

impl List for Vec<u8> {}

/// Has the name of a standard macro.
pub fn matches() {}
