//! The small pieces that the sections of the page share.

use logicov_core::record::Outcome;
use maud::{Markup, html};

use crate::coverage::Level;

/// The id of the section about the function with this index.
pub(super) fn anchor(function: usize) -> String {
    format!("f{}", function + 1)
}

/// The class that colours an outcome, and the sign that tells it without colour.
pub(super) fn look(outcome: Outcome) -> (&'static str, char) {
    match outcome {
        Outcome::Met => ("good", '✓'),
        Outcome::Waived => ("aside", '§'),
        Outcome::Infeasible => ("aside", '∅'),
        Outcome::Relaxed => ("weak", '↓'),
        Outcome::Missing => ("weak", '○'),
        Outcome::NotFound => ("bad", '!'),
        Outcome::NotSeen => ("bad", '?'),
        Outcome::NotForced => ("bad", '»'),
        Outcome::Failed => ("bad", '✗'),
    }
}

fn labelled(outcome: Outcome, text: &str) -> Markup {
    let (class, sign) = look(outcome);
    html! { span.badge.(class) { span aria-hidden="true" { (sign) " " } (text) } }
}

pub(super) fn badge(outcome: Outcome) -> Markup {
    labelled(outcome, outcome.word())
}

pub(super) fn verdict(passed: bool, subject: &str) -> Markup {
    let (outcome, word) = if passed { (Outcome::Met, "passed") } else { (Outcome::Failed, "failed") };
    labelled(outcome, &format!("{subject}{word}"))
}

/// A level as a number and a bar.
pub(super) fn percentage(level: &Level) -> Markup {
    html! { strong { (level.percentage()) } span.bar { span style={ "width:" (level.percent.unwrap_or(0.0)) "%" } {} } }
}

/// A message, with what it has between backticks set as code. If they do not pair up, it stays as it is.
pub(super) fn prose(text: &str) -> Markup {
    let parts: Vec<&str> =
        if text.matches('`').count().is_multiple_of(2) { text.split('`').collect() } else { vec![text] };
    html! { @for (index, part) in parts.iter().enumerate() { @if index % 2 == 1 { code { (part) } } @else { (part) } } }
}
