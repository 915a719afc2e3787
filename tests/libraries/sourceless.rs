//! A dependency whose source cannot be found.

pub use shadows::Head;
