//! What several forms of a report say in the same words.

use logicov_core::record::Outcome;

use crate::coverage::{Argument, Kind, Report, Test};
use crate::words::counted;

pub fn title(report: &Report) -> &'static str {
    match report.command {
        Kind::Report => "Logic coverage",
        Kind::Measure => "Measured MC/DC coverage",
    }
}

/// What the report is limited to, if anything.
pub fn scope(report: &Report) -> Option<String> {
    let since = report.since.as_ref()?;
    let change = format!("since {} (merge base {:.12})", since.revision, since.base);
    let whole = since.whole.percentage();
    Some(match report.is_untouched() {
        true => {
            format!("No condition that counts has changed {change}, so any gate is passed. The whole is at {whole}.")
        }
        false => format!("This counts only what has changed {change}. The whole is at {whole}."),
    })
}

/// How many functions the level leaves out for want of an attribute, if any.
pub fn unannotated(report: &Report) -> Option<String> {
    let count = report.unannotated.as_ref().map(Vec::len).filter(|&count| count > 0)?;
    let functions = counted(count, if report.since.is_some() { "changed function" } else { "function" });
    let (has, it) = if count == 1 { ("has", "it") } else { ("have", "them") };
    Some(format!("{functions} with decisions {has} no attribute, and the level leaves {it} out."))
}

/// The arguments of a test, as advice if its row is missing.
pub fn call(test: &Test) -> Option<String> {
    let lead = if test.outcome == Outcome::Missing { "call with" } else { "with" };
    (!test.arguments.is_empty()).then(|| format!("{lead} {}", Argument::list(&test.arguments)))
}
