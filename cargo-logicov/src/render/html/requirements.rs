//! The tables of requirements: the rows and pairs of a decision, and what single runs must do.

use logicov_core::record::Outcome;
use maud::{Markup, html};

use super::parts::{badge, prose};
use crate::coverage::{Argument, Decision, Requirement, ShownRow, Test, Value};

/// The most conditions that leave room on paper for the arguments beside their row.
const BESIDE: usize = 8;
/// The most conditions that fit on paper with a column each.
const COLUMNS: usize = 40;

/// The requirements that ask for rows of `decision`.
pub(super) fn rows(decision: &Decision, requirements: &[&Requirement]) -> Markup {
    let width = decision.conditions.len();
    let has_pairs = requirements.iter().any(|requirement| requirement.shows_independence);
    html! {
        div.scroll { table.rows.wide[width > BESIDE].even[width > BESIDE && width <= COLUMNS] {
            caption { @if has_pairs { "Independence pairs" } @else { "Rows" } " of " (decision.id) ", line " (decision.line) }
            thead { tr {
                @if width <= BESIDE { th { "Requirement" } }
                @if width <= COLUMNS {
                    @for condition in &decision.conditions { th.value title=(condition.text) { (condition.id) } }
                } @else {
                    th { (decision.conditions[0].id) " to " (decision.conditions[width - 1].id) ", in tens" }
                }
                th.value.outcome { (decision.id) }
                @if width <= BESIDE { th { "Test" } }
            } }
            @for requirement in requirements {
                tbody { @if width <= BESIDE { (beside(decision, requirement)) } @else { (stacked(decision, requirement)) } }
            }
        } }
    }
}

fn beside(decision: &Decision, requirement: &Requirement) -> Markup {
    html! {
        @for (side, test) in requirement.tests.iter().enumerate() {
            tr {
                @if side == 0 { th.subject scope="rowgroup" rowspan=(requirement.tests.len()) { (subject(requirement)) } }
                (values(decision, test))
                td.test { (of_pair(requirement, side)) }
            }
        }
    }
}

/// The rows of a pair stay next to each other, where the eye can compare them.
fn stacked(decision: &Decision, requirement: &Requirement) -> Markup {
    let all = columns(decision) + 1;
    html! {
        tr { th.subject scope="rowgroup" colspan=(all) { (subject(requirement)) } }
        @for test in requirement.tests.iter().filter(|test| test.row.is_some()) { tr { (values(decision, test)) } }
        @for side in 0..requirement.tests.len() { tr { td.test colspan=(all) { (of_pair(requirement, side)) } } }
    }
}

fn columns(decision: &Decision) -> usize {
    if decision.conditions.len() <= COLUMNS { decision.conditions.len() } else { 1 }
}

fn subject(requirement: &Requirement) -> Markup {
    html! {
        div {
            @if let Some(id) = &requirement.condition { b { (id) } " " }
            @if requirement.shows_independence {
                code { (requirement.text) }
            } @else {
                @for (side, test) in requirement.tests.iter().enumerate() { @if side > 0 { "; " } (prose(&test.claim)) }
            }
        }
        div { (badge(requirement.outcome)) @if let Some(manner) = requirement.manner() { " " span.manner { (manner) } } }
    }
}

fn values(decision: &Decision, test: &Test) -> Markup {
    let Some(row) = &test.row else { return html! { td.value.muted colspan=(columns(decision) + 1) { "no row" } } };
    let value = |index: usize| value(row, index, &decision.conditions[index].id);
    html! {
        @if row.values.len() <= COLUMNS {
            @for index in 0..row.values.len() { td.value { (value(index)) } }
        } @else {
            td.packed { @for index in 0..row.values.len() { (value(index)) @if index % 10 == 9 { " " } } }
        }
        td.value.outcome { @if row.outcome { "T" } @else { "F" } }
    }
}

fn value(row: &ShownRow, index: usize, id: &String) -> Markup {
    let symbol = row.values[index].symbol();
    html! {
        @if row.major.contains(id) { b.major { (symbol) } }
        @else if row.values[index] == Value::NotForced { abbr title="skipped, and could not be forced" { (symbol) } }
        @else { (symbol) }
    }
}

/// One test of a requirement, without what the requirement or its partner says as well.
fn of_pair(requirement: &Requirement, side: usize) -> Markup {
    let test = &requirement.tests[side];
    html! {
        @if requirement.tests.iter().any(|other| other.outcome != test.outcome) { (badge(test.outcome)) " " }
        (details(test, !requirement.repeats_reason(side)))
    }
}

/// The requirements that one run meets: arms, exits, boundaries, mutants, paths and combinations.
pub(super) fn runs(requirements: &[&Requirement]) -> Markup {
    html! {
        div.scroll { table.runs {
            thead { tr { th { "Requirement" } th.number { "Line" } th { "Test" } } }
            @for requirement in requirements {
                tbody { tr {
                    th.subject scope="row" { (subject(requirement)) }
                    td.number { (requirement.line) }
                    td.test { @for side in 0..requirement.tests.len() { (of_pair(requirement, side)) } }
                } }
            }
        } }
    }
}

fn arguments(all: &[Argument]) -> Markup {
    html! {
        @for (index, argument) in all.iter().enumerate() {
            code.argument { span.muted { (argument.name) " = " } (argument.value) @if index + 1 < all.len() { ", " } }
        }
    }
}

pub(super) fn details(test: &Test, with_reason: bool) -> Markup {
    html! {
        @if !test.arguments.is_empty() {
            @if test.outcome == Outcome::Missing { "call with " }
            (arguments(&test.arguments))
        }
        @if let Some(result) = &test.result { " → " code.result { (result) } }
        @if let Some(expected) = test.expected_instead() {
            ", " strong { "expected " code { (expected) } }
        }
        @if let Some(name) = &test.met_by {
            "met by " code { (name) }
        } @else if test.outcome == Outcome::Met && test.row.is_some() && test.result.is_none() {
            "met by a doctest, or on a thread with no name"
        }
        small { (test.name) @if test.outcome == Outcome::Infeasible && !test.passed { " (fails)" } }
        @if let Some(reason) = test.reason.as_ref().filter(|_| with_reason) {
            div.reason { @for line in reason.lines() { div { (prose(line)) } } }
        }
        @for own in &test.not_compared { div.reason { (own.summary()) " " (arguments(&own.arguments)) } }
    }
}
