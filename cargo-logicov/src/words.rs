//! Small pieces of text for the output.

use logicov_core::syntax::render;
use quote::ToTokens;

/// `1 clause`, `2 clauses`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Source text with its control characters escaped. A string literal may hold a line break or a tab.
pub fn on_one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A type or a bound, spaced as a type and not as a comparison.
pub fn written(tokens: &impl ToTokens) -> String {
    render(tokens.to_token_stream()).replace(" < ", "<").replace(" >", ">")
}
