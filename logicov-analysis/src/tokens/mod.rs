//! Tokens and syntax trees, with no regard to values: their forms, the spelling of types, printing, walking and depth.

mod depth;
pub mod edition;
pub(crate) mod forms;
pub mod fragments;
mod logic;
pub(crate) mod macros;
pub(crate) mod patterns;
mod print;
pub(crate) mod rules;
pub mod types;
mod walk;

pub use depth::{FILE_STACK, MAX_CLAUSES, check_file, check_size};
pub(crate) use depth::{too_many_arms, too_many_clauses};
pub use forms::relation;
pub use logic::has_decision;
pub(crate) use logic::is_keyword;
pub use macros::Matches;
pub(crate) use print::line;
pub use print::{place, render, render_type};
pub use walk::{Node, bare, bare_type, infer_lifetimes, mentions, names, parameter};
pub(crate) use walk::{is_unit, leaves, lone_names, type_arguments};
