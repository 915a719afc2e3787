//! Where an error or a warning of the compiler points, and whether it is about logicov.

use std::path::Path;

use cargo_metadata::diagnostic::{Diagnostic, DiagnosticSpan};

/// The primary spans of `diagnostic`, each followed by the macro calls that it comes from.
fn primary(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    let primary = diagnostic.spans.iter().filter(|span| span.is_primary);
    primary.flat_map(|span| std::iter::successors(Some(span), |span| Some(&span.expansion.as_ref()?.span)))
}

/// The files and lines that `diagnostic` points at, the most precise first.
pub fn places(diagnostic: &Diagnostic) -> impl Iterator<Item = (&Path, usize)> {
    primary(diagnostic).map(|span| (Path::new(&span.file_name), span.line_start))
}

/// Whether `diagnostic` is about code that logicov generated.
pub fn is_in_generated_code(diagnostic: &Diagnostic) -> bool {
    primary(diagnostic).filter_map(|span| span.expansion.as_ref()).any(|call| call.macro_decl_name.contains("logicov"))
}

/// Whether logicov worded the message. The errors of its macros have no code, and name a remedy.
pub fn is_from_logicov(Diagnostic { message, code, .. }: &Diagnostic) -> bool {
    let names_a_remedy = ["help: ", "not supported", "logicov"].iter().any(|words| message.contains(words));
    message.starts_with("logicov ") || code.is_none() && names_a_remedy
}
