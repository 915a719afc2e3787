//! Why some source is passed over.

use std::fmt;
use std::path::Path;

use crate::words::location;

#[derive(Debug)]
pub struct SourceError {
    pub line: Option<usize>,
    pub message: String,
}

impl SourceError {
    pub(super) fn new(message: impl fmt::Display) -> Self {
        Self { line: None, message: message.to_string() }
    }

    /// The message, after the place in the file at `path`.
    pub fn at(&self, path: &Path) -> String {
        format!("{}: {}", location(path.display(), self.line), self.message)
    }
}

impl From<syn::Error> for SourceError {
    fn from(error: syn::Error) -> Self {
        // The end of the input has no place.
        let line = Some(error.span()).filter(|span| !span.byte_range().is_empty()).map(|span| span.start().line);
        Self { line, message: error.to_string() }
    }
}
