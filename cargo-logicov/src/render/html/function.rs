//! The part of the page about one function.

use logicov_core::logic::Construct;
use maud::{Markup, html};

use super::parts::{badge, prose, verdict};
use super::{requirements, source};
use crate::coverage::{Coverage, Decision, Exclusion, Function, Requirement};

/// The section about `function`. Every id in it starts with `anchor`.
pub(super) fn section(function: &Function, anchor: &str) -> Markup {
    html! {
        section id=(anchor) {
            p.muted {
                (function.file) ":" (function.line) ", in " code { (function.module) } " · " (function.level)
                @if let Some(oracle) = function.oracle { " · " (oracle.phrase()) }
                @if !function.trace.is_empty() { " · traces " (function.trace.join(", ")) }
            }
            (source::listing(function, anchor))
            @for own in &function.decisions { (decision(own, anchor)) }
            @for own in &function.criteria { (criterion(function, own, anchor)) }
            @for test in &function.agrees {
                h3 { "agrees " (verdict(test.passed, "")) }
                div.agrees { (requirements::details(test, true)) }
            }
            @if let Some(unchecked) = function.unchecked() { p.warning { strong { "Note: " } (prose(&unchecked)) } }
            @if !function.excluded.is_empty() {
                h3 { "Without tests" }
                ul {
                    @for excluded in &function.excluded {
                        li {
                            "Line " (excluded.line) ", "
                            @match excluded.kind {
                                Exclusion::Assertion => code { (excluded.text) },
                                Exclusion::Panics => (prose(&excluded.text)),
                            }
                            ": " (excluded.kind.phrase()) "."
                        }
                    }
                }
            }
        }
    }
}

fn decision(decision: &Decision, anchor: &str) -> Markup {
    html! {
        div.decision id={ (anchor) "-" (decision.id) } {
            p {
                strong { "Decision " (decision.id) }
                span.muted {
                    " (" @if decision.construct != Construct::Value.word() { (decision.construct) ", " } "line " (decision.line) ") "
                }
                code.formula { (decision.formula) }
            }
            ul.conditions {
                @for condition in &decision.conditions {
                    li id={ (anchor) "-" (condition.id) } {
                        b { (condition.id) }
                        @if let Some(outcome) = condition.outcome { (badge(outcome)) }
                        span {
                            code { (condition.text) }
                            @if let Some(first) = &condition.same_as {
                                span.muted { @if condition.negated { " opposite of " } @else { " same as " } (first) }
                            }
                        }
                    }
                }
            }
        }
    }
}

fn criterion(function: &Function, coverage: &Coverage, anchor: &str) -> Markup {
    let (rows, others): (Vec<&Requirement>, Vec<_>) = coverage.requirements.iter().partition(|own| own.asks_for_rows);
    html! {
        h3 id={ (anchor) "-" (coverage.name) } { (coverage.name) " " span.level { (coverage.level) } }
        @for decision in &function.decisions {
            @let own: Vec<_> = rows.iter().copied().filter(|own| own.decision.as_ref() == Some(&decision.id)).collect();
            @if !own.is_empty() { (requirements::rows(decision, &own)) }
        }
        @if !others.is_empty() { (requirements::runs(&others)) }
        @if coverage.requirements.is_empty() { p.muted { "This criterion asks nothing of the function." } }
    }
}
