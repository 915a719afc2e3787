//! The forms in which a person reads a coverage report. Each is drawn from the report alone.

pub mod html;
pub mod text;
