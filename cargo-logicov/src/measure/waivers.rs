//! The comments that waive a gap: `// logicov: waive(reason = "..")`, with `clause` or `test` as in the attribute.
//!
//! One is about its own line if code stands before it, and else about the next line of code. At the head of a function, it
//! is about all of that.

use logicov_analysis::attribute::waive::{is_clause, is_test, normalized};
use logicov_core::criteria::{About, Criterion, Requirement};
use logicov_core::logic::Model;
use logicov_core::text::lexemes;
use syn::LitStr;

use super::function::Measured;
use crate::index::source::{self, SourceError};

const FORM: &str = "write it as `// logicov: waive(reason = \"..\")`, with `clause = \"..\"` to name one condition";

#[derive(Default)]
struct Waiver {
    reason: String,
    clause: Option<String>,
    test: Option<String>,
}

/// Applies the waivers in `text` to its `functions`, and returns their faults. Unless `has_all` of the file's functions,
/// a waiver may be about another.
pub fn apply(text: &str, functions: &mut [Measured], has_all: bool) -> Vec<SourceError> {
    let mut faults = Vec::new();
    for (line, about, comment) in comments(source::code(text)) {
        let message = match parse(comment) {
            Err(why) => format!("this waiver cannot be read: {why}\nhelp: {FORM}"),
            Ok(waiver) => {
                let named: usize = functions.iter_mut().map(|function| waiver.apply(about, function)).sum();
                if named > 0 || !has_all && functions.iter().all(|own| !own.lines.contains(&about)) {
                    continue;
                }
                let what = waiver
                    .clause
                    .or(waiver.test)
                    .map_or("no decision, arm or exit".to_owned(), |own| format!("no `{own}`"));
                format!(
                    "this waiver names nothing: line {about} has {what}\nhelp: move it beside the gap, or remove it"
                )
            }
        };
        faults.push(SourceError { line: Some(line), message });
    }
    faults
}

/// The line of each comment that is meant for logicov, the line that it is about, and what follows `logicov:`.
fn comments(text: &str) -> Vec<(usize, usize, &str)> {
    let (mut found, mut end) = (Vec::new(), 0);
    let line = |offset: usize| 1 + text[..offset].matches('\n').count();
    let code = lexemes(text).map(|own| (own.start, own.end())).chain([(text.len(), text.len())]);
    for (start, next_end) in code.take_while(|_| text.contains("logicov:")) {
        for (index, own) in text[end..start].split('\n').enumerate() {
            let words = own.trim().strip_prefix("//").or_else(|| own.trim().strip_prefix("/*")?.strip_suffix("*/"));
            if let Some(rest) = words.and_then(|words| words.trim_start().strip_prefix("logicov:")) {
                let here = line(end) + index;
                found.push((here, if index == 0 && end > 0 { here } else { line(start) }, rest));
            }
        }
        end = next_end;
    }
    found
}

fn parse(comment: &str) -> Result<Waiver, String> {
    let list: syn::MetaList = syn::parse_str(comment)
        .ok()
        .filter(|own: &syn::MetaList| own.path.is_ident("waive"))
        .ok_or("expected `waive(..)`")?;
    let mut waiver = Waiver::default();
    let entry = |entry: syn::meta::ParseNestedMeta| {
        let value = || Ok::<_, syn::Error>(entry.value()?.parse::<LitStr>()?.value());
        match entry.path.get_ident().map(ToString::to_string).as_deref() {
            Some("reason") => waiver.reason = value()?,
            Some("clause") => waiver.clause = Some(value()?),
            Some("test") => waiver.test = Some(value()?),
            _ => return Err(entry.error("expected `reason`, `clause` or `test`")),
        }
        Ok(())
    };
    list.parse_nested_meta(entry).map_err(|error| error.to_string())?;
    if waiver.reason.trim().is_empty() { Err("it has no `reason`".to_owned()) } else { Ok(waiver) }
}

impl Waiver {
    /// Waives what it names of `function` on `line`, and says how many requirements those are.
    fn apply(&self, line: usize, function: &mut Measured) -> usize {
        if !function.lines.contains(&line) {
            return 0;
        }
        let (model, is_at_head) = (&function.suite.model, line <= function.suite.line);
        let requirements = Criterion::Mcdc.requirements(model).unwrap_or_default();
        let is_named = |own: &Requirement| {
            (is_at_head || is_on(line, own.about, model)) && self.names(own, model, &function.aliases)
        };
        let named = requirements.iter().zip(&mut function.waived).filter(|(own, _)| is_named(own));
        named.map(|(_, reason)| *reason = Some(self.reason.clone())).count()
    }

    fn names(&self, requirement: &Requirement, model: &Model, aliases: &[Vec<Vec<String>>]) -> bool {
        let is_meant = |text: &str| is_clause(text, requirement.about, model, |index, own| &aliases[index][own]);
        let has_test =
            |given: &String| requirement.tests.iter().any(|own| is_test(given, Criterion::Mcdc, &own.name()));
        self.clause.as_ref().is_none_or(|clause| is_meant(clause) || is_meant(&normalized(clause)))
            && self.test.as_ref().is_none_or(has_test)
    }
}

/// Whether `about` starts on `line`, or is a condition of a decision that does.
fn is_on(line: usize, about: About, model: &Model) -> bool {
    about.source(model).1 == line
        || matches!(about, About::Condition(decision, _) if model.decisions[decision].line == line)
}
