//! The source of a function, with each condition marked and labelled.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use maud::{Markup, html};

use super::parts::look;
use crate::coverage::{Condition, Function};

/// A stretch of source, and the conditions that it is: several, if decisions share a `let`.
struct Mark<'a> {
    span: Range<usize>,
    conditions: Vec<&'a Condition>,
}

pub(super) fn listing(function: &Function, anchor: &str) -> Markup {
    let Some(source) = &function.source else {
        return html! { p.muted { "The source is not shown: its file cannot be read, or a macro wrote the function." } };
    };
    // Conditions nest, as where one holds a closure. This order puts the outer one first.
    let mut marks: BTreeMap<_, Mark> = BTreeMap::new();
    for condition in function.decisions.iter().flat_map(|decision| &decision.conditions) {
        if let Some(span) = condition.span.clone() {
            let key = (span.start, Reverse(span.end));
            marks.entry(key).or_insert(Mark { span, conditions: Vec::new() }).conditions.push(condition);
        }
    }
    let lines = source.text.split('\n').scan(0, |start, line| {
        let range = *start..*start + line.len();
        *start = range.end + 1;
        Some((range.end - line.trim_start().len(), range))
    });
    html! {
        div.source {
            @for (index, (indented, line)) in lines.enumerate() {
                @let own: Vec<_> = marks.values().filter(|mark| mark.span.start < line.end && mark.span.end > indented).collect();
                div {
                    span.line { (source.first_line + index) }
                    code { (source.text[line.start..indented]) (marked(&source.text, indented..line.end, &own, anchor)) }
                }
            }
        }
    }
}

/// `range` of `text`. Each of `marks` is cut to fit, and has its label where it really ends.
fn marked(text: &str, range: Range<usize>, mut marks: &[&Mark], anchor: &str) -> Markup {
    let (mut parts, mut done) = (Vec::new(), range.start);
    while let Some((mark, rest)) = marks.split_first() {
        let start = mark.span.start.clamp(done, range.end);
        let end = mark.span.end.clamp(start, range.end);
        let (inner, later) = rest.split_at(rest.iter().take_while(|other| other.span.start < end).count());
        let worst = mark.conditions.iter().filter_map(|condition| condition.outcome).max();
        parts.push(html! {
            (text[done..start])
            mark class=[worst.map(|outcome| look(outcome).0)] { (marked(text, start..end, inner, anchor)) }
            @if end == mark.span.end { @for condition in &mark.conditions { (label(condition, anchor)) } }
        });
        (marks, done) = (later, end);
    }
    html! { @for part in parts { (part) } (text[done..range.end]) }
}

fn label(condition: &Condition, anchor: &str) -> Markup {
    let look = condition.outcome.map(look);
    html! {
        sup class=[look.map(|(class, _)| class)] {
            a href={ "#" (anchor) "-" (condition.id) } title=[condition.outcome.map(|outcome| outcome.word())] {
                (condition.id) @if let Some((_, sign)) = look { (sign) }
            }
        }
    }
}
