//! All that a scan finds. The JSON is this model.

use std::path::Path;

use serde::Serialize;

use super::predicate::Predicate;
use crate::source::SourceError;

/// The version of the JSON. Adding a field does not change it.
pub const VERSION: u32 = 1;

#[derive(Default, Serialize)]
pub struct Findings {
    pub version: u32,
    pub files: usize,
    pub functions: usize,
    pub predicates: Vec<Predicate>,
    pub skipped: Vec<Skipped>,
}

/// A file, a folder or a function that is passed over.
#[derive(Serialize)]
pub struct Skipped {
    pub file: String,
    pub line: Option<usize>,
    pub function: Option<String>,
    pub reason: String,
}

impl Skipped {
    pub fn new(path: &Path, function: Option<String>, error: SourceError) -> Self {
        Self { file: path.display().to_string(), line: error.line, function, reason: error.message }
    }
}
