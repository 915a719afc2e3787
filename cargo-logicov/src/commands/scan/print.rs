//! The findings of a scan as text.

use anstyle::AnsiColor;

use crate::findings::{Findings, Predicate};
use crate::terminal::BOLD;
use crate::words::{counted, on_one_line};

pub fn findings(Findings { files, functions, predicates, skipped, .. }: &Findings) -> String {
    let count = |test: fn(&Predicate) -> bool| predicates.iter().filter(|predicate| test(predicate)).count();
    let entries: String = predicates.iter().map(entry).collect();
    let passed_over = if skipped.is_empty() { String::new() } else { format!("; {} passed over", skipped.len()) };
    format!(
        "{entries}{} among {} in {}: {} annotated, {} with a redundant clause{passed_over}",
        counted(predicates.len(), "predicate"),
        counted(*functions, "function"),
        counted(*files, "file"),
        count(|predicate| predicate.annotated),
        count(|predicate| !predicate.redundant.is_empty()),
    )
}

fn entry(predicate: &Predicate) -> String {
    let Predicate { file, line, function, clauses, arms, complexity, annotations, advice, .. } = predicate;
    let criteria: Vec<&str> = annotations.iter().flat_map(|annotation| annotation.criteria.clone()).collect();
    let state = match (predicate.annotated, criteria.is_empty()) {
        (false, _) => "not annotated".to_owned(),
        (true, true) => "annotated".to_owned(),
        (true, false) => format!("annotated ({})", criteria.join(", ")),
    };
    let clauses = counted(*clauses, "clause");
    let arms = if *arms == 0 { String::new() } else { format!(", {}", counted(*arms, "arm")) };
    let mut text =
        format!("{BOLD}{function}{BOLD:#}  {file}:{line}\n  {clauses}{arms}, complexity {complexity}, {state}\n");
    let mut add = |colour: AnsiColor, label: &str, what: &str| {
        let style = colour.on_default();
        text += &format!("  {style}{label}:{style:#} {}\n", on_one_line(what));
    };
    for found in &predicate.redundant {
        let which = if found.occurrence { "one occurrence of " } else { "" };
        add(AnsiColor::Red, "redundant", &format!("{which}`{}`, line {}: {}", found.clause, found.line, found.reason));
    }
    annotations.iter().flat_map(|annotation| &annotation.error).for_each(|error| add(AnsiColor::Red, "error", error));
    advice.unsupported.iter().for_each(|reason| add(AnsiColor::Yellow, "cannot be annotated", reason));
    advice.caution.iter().for_each(|reason| add(AnsiColor::Yellow, "caution", reason));
    advice.attribute.iter().for_each(|attribute| add(AnsiColor::Green, "paste", attribute));
    if let Some(own) = &advice.impl_attribute {
        add(AnsiColor::Green, &format!("on the block, line {}", own.line), own.attribute);
    }
    for derive in &advice.derives {
        add(AnsiColor::Green, &format!("on `{}`, {}:{}", derive.ty, derive.file, derive.line), &derive.attribute);
    }
    advice.notes.iter().for_each(|note| add(AnsiColor::Yellow, "note", note));
    text + "\n"
}
