//! Small pieces of text for the output.

use std::fmt::Display;

use logicov_core::logic::{Connective, Formula};

/// `1 clause`, `2 clauses`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Source text with its control characters escaped. A string literal may hold a line break or a tab.
pub fn on_one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// The message of `error` and its help, as one sentence.
pub fn with_help_inline(error: &syn::Error) -> String {
    error.to_string().replace("\n\nhelp: ", "; ")
}

/// `file:line`, or only the file.
pub fn location(file: impl Display, line: Option<usize>) -> String {
    line.map_or_else(|| file.to_string(), |line| format!("{file}:{line}"))
}

/// `formula` as Rust, with each inner gate in parentheses and the `name` of each variable.
pub fn formula_text(formula: &Formula, name: &dyn Fn(usize) -> String) -> String {
    let operand = |formula: &Formula| match formula {
        Formula::Gate { operands, .. } if operands.len() > 1 => format!("({})", formula_text(formula, name)),
        _ => formula_text(formula, name),
    };
    match formula {
        Formula::Const(value) => value.to_string(),
        Formula::Var(variable) => name(*variable),
        Formula::Not(inner) => format!("!{}", operand(inner)),
        Formula::Gate { connective, lazy, operands } => {
            let sign = match (connective, lazy) {
                (Connective::And, true) => " && ",
                (Connective::And, false) => " & ",
                (Connective::Or, true) => " || ",
                (Connective::Or, false) => " | ",
                (Connective::Xor, _) => " ^ ",
            };
            operands.iter().map(operand).collect::<Vec<_>>().join(sign)
        }
    }
}

/// `text`, cut to at most `most` characters and an ellipsis.
pub fn clipped(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
