//! The forms in which people and programs read a coverage report. Each is drawn from the report alone.

pub mod annotations;
pub mod cobertura;
pub mod html;
pub mod lcov;
mod lines;
pub mod markdown;
mod sentences;
pub mod text;
