//! The conditions that each tool reports, in one form.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Met,
    Infeasible,
    NotMet,
}

/// The text and the verdict of each condition, by the file and the first line of its decision.
pub type Conditions = BTreeMap<(PathBuf, usize), Vec<(String, Verdict)>>;

/// The conditions in a `report` of logicov's, and a line for each requirement that it has not seen.
pub fn of_report(report: &Value) -> Result<(Conditions, Vec<String>)> {
    let (mut conditions, mut unseen) = (Conditions::new(), Vec::new());
    for function in list(report, "functions") {
        let file = function["file"].as_str().context("a function has no file")?;
        for decision in list(function, "decisions") {
            let line = decision["line"].as_u64().context("a decision has no line")? as usize;
            for condition in list(decision, "conditions") {
                let verdict = match condition["outcome"].as_str() {
                    None => continue,
                    Some("met") => Verdict::Met,
                    Some("infeasible") => Verdict::Infeasible,
                    Some(_) => Verdict::NotMet,
                };
                let text = condition["text"].as_str().context("a condition has no text")?;
                conditions.entry((file.into(), line)).or_default().push((text.to_owned(), verdict));
            }
        }
        let requirements = list(function, "criteria").flat_map(|own| list(own, "requirements"));
        for own in requirements.filter(|own| own["outcome"] == "not_seen") {
            unseen.push(format!("{file}:{}: not seen: {}: {}", own["line"], own["text"], own["tests"][0]["reason"]));
        }
    }
    Ok((conditions, unseen))
}

fn list<'a>(object: &'a Value, key: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    object[key].as_array().into_iter().flatten()
}

/// The conditions in supercov's `lcov` file. Each has two records there, which say the same.
pub fn of_lcov(lcov: &str) -> Result<Conditions> {
    let (mut conditions, mut file) = (Conditions::new(), "");
    for record in lcov.lines() {
        file = record.strip_prefix("SF:").unwrap_or(file);
        let fields: Vec<_> = record.strip_prefix("MCDC:").unwrap_or_default().splitn(6, ',').collect();
        if let [line, _, "t", taken, _, text] = fields[..] {
            let verdict = if taken == "0" { Verdict::NotMet } else { Verdict::Met };
            conditions.entry((file.into(), line.parse()?)).or_default().push((text.to_owned(), verdict));
        }
    }
    Ok(conditions)
}
