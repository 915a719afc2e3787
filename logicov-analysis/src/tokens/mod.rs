//! Tokens and syntax trees, with no regard to types or values: their forms, printing, walking and depth.

pub mod edition;
pub(crate) mod forms;
pub mod fragments;
mod limits;
pub(crate) mod macros;
mod nesting;
pub(crate) mod patterns;
mod print;
mod walk;

pub use limits::{MAX_CLAUSES, check_size};
pub(crate) use limits::{too_many_arms, too_many_clauses};
pub use nesting::MAX_NESTING;
pub(crate) use print::line;
pub use print::{place, render, render_type};
pub use walk::{Node, bare, bare_type, mentions, parameter};
pub(crate) use walk::{leaves, lone_names, names};
