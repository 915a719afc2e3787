//! What the compiler says, and whether it is about logicov.

use std::path::{Path, PathBuf};

use serde::Deserialize;

/// An error or a warning of the compiler.
#[derive(Clone, Deserialize)]
pub struct Diagnostic {
    /// Its text, without the excerpt of the source.
    pub message: String,
    /// All of it, as the compiler would print it.
    pub rendered: Option<String>,
    pub(super) level: String,
    code: Option<serde_json::Value>,
    spans: Vec<Span>,
}

#[derive(Clone, Deserialize)]
struct Span {
    file_name: PathBuf,
    line_start: usize,
    is_primary: bool,
    expansion: Option<Box<Expansion>>,
}

#[derive(Clone, Deserialize)]
struct Expansion {
    span: Span,
    macro_decl_name: String,
}

impl Diagnostic {
    /// Its primary spans, each followed by the macro calls that it comes from.
    fn primary(&self) -> impl Iterator<Item = &Span> {
        let primary = self.spans.iter().filter(|span| span.is_primary);
        primary.flat_map(|span| std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span)))
    }

    /// The files and lines that it points at, the most precise first.
    pub fn places(&self) -> impl Iterator<Item = (&Path, usize)> {
        self.primary().map(|span| (span.file_name.as_path(), span.line_start))
    }

    /// Whether it is about code that logicov generated.
    pub fn is_in_generated_code(&self) -> bool {
        self.primary().filter_map(|span| span.expansion.as_ref()).any(|call| call.macro_decl_name.contains("logicov"))
    }

    /// Whether logicov worded it. Those of its macros have no error code, and name a remedy.
    pub fn is_from_logicov(&self) -> bool {
        let names_a_remedy = ["help: ", "not supported", "logicov"].iter().any(|words| self.message.contains(words));
        self.message.starts_with("logicov ") || self.code.is_none() && names_a_remedy
    }
}
