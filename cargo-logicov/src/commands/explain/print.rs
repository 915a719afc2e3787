//! A study as text.

use std::io::Write;

use logicov_core::logic::{Decision, Formula, Row, View};
use tabwriter::TabWriter;

use super::determine;
use super::study::{DecisionStudy, MAX_TABLE, RequirementStudy, Study, Verdict};
use crate::analysis::Proof;
use crate::terminal::BOLD;
use crate::words::{counted, formula_text, on_one_line};

/// Marks what is proved only for the assumed types.
const ASSUMED: &str = " [with the assumed types]";
const UNSEEN: &str =
    "  The solver does not know every value here. The tests confirm these rows, or search for others.\n";
/// The longest name of a variable that can head a column.
const MAX_NAME: usize = 12;

pub struct Page<'a> {
    /// The function, if it is one of the user's.
    pub title: Option<String>,
    pub notes: Vec<String>,
    pub study: &'a Study,
    /// If types are assumed, the same study without them.
    pub unassuming: Option<&'a Study>,
}

/// A heading, over lines whose cells are aligned.
fn section(heading: &str, lines: Vec<Vec<String>>) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let mut columns = TabWriter::new(Vec::new()).minwidth(1).padding(2);
    for cells in lines {
        let cells: Vec<String> = cells.iter().map(|cell| on_one_line(cell)).collect();
        writeln!(columns, "{}", cells.join("\t")).expect("writing to memory");
    }
    let aligned = columns.into_inner().expect("writing to memory");
    let body: String =
        String::from_utf8_lossy(&aligned).lines().map(|line| format!("  {}\n", line.trim_end())).collect();
    format!("\n{}{body}", bold(heading))
}

fn bold(line: &str) -> String {
    format!("{BOLD}{}{BOLD:#}\n", on_one_line(line))
}

impl Page<'_> {
    pub fn text(&self) -> String {
        let mut text = self.title.as_deref().map(bold).unwrap_or_default();
        text.extend(self.notes.iter().map(|note| on_one_line(note) + "\n"));
        for (position, study) in self.study.decisions.iter().enumerate() {
            let Decision { text: source, line, .. } = &study.decision;
            let place = if self.title.is_some() { format!(", line {line}") } else { String::new() };
            text += if text.is_empty() { "" } else { "\n" };
            text += &bold(&format!("Decision{place}: {source}"));
            let sure = self.unassuming.map_or(Some(study), |other| other.decisions.get(position));
            // With other clauses, the two studies are not about the same rows.
            let sure = sure.filter(|sure| sure.decision.by_clause == study.decision.by_clause);
            let part = Part { study, sure, names: names(&study.decision), criterion: self.study.criterion };
            text += &[part.clauses(), part.table(), part.rows(), part.requirements(), part.redundant()].concat();
        }
        let sure = &self.unassuming.unwrap_or(self.study).of_runs;
        let lines = self
            .study
            .of_runs
            .iter()
            .map(|requirement| vec![format!("{}: {}", requirement.claim, verdict_text(requirement, sure))]);
        text += &section(&format!("Other requirements of {}", self.study.criterion), lines.collect());
        if self.study.decisions.is_empty() && self.study.of_runs.is_empty() {
            text += &format!("\nIt has no decision, and {} asks nothing of it.\n", self.study.criterion);
        }
        text
    }
}

/// The clauses' own texts if all are short names, or else `c1`, `c2` and so on.
fn names(decision: &Decision) -> Vec<String> {
    let texts: Vec<_> = decision.clauses.iter().map(|clause| decision.conditions[clause.first].text.clone()).collect();
    let is_name = |text: &String| text.len() <= MAX_NAME && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let are_distinct = texts.iter().collect::<std::collections::BTreeSet<_>>().len() == texts.len();
    if are_distinct && texts.iter().all(is_name) { texts } else { (1..=texts.len()).map(|n| format!("c{n}")).collect() }
}

/// A proof in words. `is_sure` says whether it holds without the assumed types too.
fn reason(proof: &Proof, is_sure: bool) -> String {
    let proviso = if proof.presumes { " [if equal calls give equal results]" } else { "" };
    format!("{}{proviso}{}", proof.why, if is_sure { "" } else { ASSUMED })
}

/// What the plan makes of `requirement`, in words. The `sure` requirements are those of the study without assumed types.
fn verdict_text(requirement: &RequirementStudy, sure: &[RequirementStudy]) -> String {
    match &requirement.verdict {
        Verdict::Rows(rows, relaxed) => {
            let numbers: Vec<String> = rows.iter().map(|row| (row + 1).to_string()).collect();
            let relaxed = relaxed.map(|weaker| format!(", relaxed to {}", weaker.word())).unwrap_or_default();
            format!("{} {}{relaxed}", if rows.len() == 1 { "row" } else { "rows" }, numbers.join(" and "))
        }
        Verdict::Open(Some(arguments)) => arguments.clone(),
        Verdict::Open(None) => "the tests search for arguments".to_owned(),
        Verdict::Infeasible(proof, weaker) => {
            let is_same = |other: &RequirementStudy| {
                (&other.claim, other.pair) == (&requirement.claim, requirement.pair)
                    && matches!(&other.verdict, Verdict::Infeasible(own, _) if own == proof)
            };
            let weaker = weaker.map(|weaker| format!("; {} can be met", weaker.word())).unwrap_or_default();
            format!("infeasible: {}{weaker}", reason(proof, sure.iter().any(is_same)))
        }
        Verdict::Waived => "waived".to_owned(),
        Verdict::Unseen => "not seen: logicov cannot follow the decisions in this code".to_owned(),
        Verdict::Unforced => "not forced: it needs a skipped value, which takes `force = true`".to_owned(),
        Verdict::Panics => "no test: it leads only to a panic".to_owned(),
    }
}

/// The sections about one decision.
struct Part<'a> {
    study: &'a DecisionStudy,
    /// The study of this decision without the assumed types, if it then has the same clauses.
    sure: Option<&'a DecisionStudy>,
    names: Vec<String>,
    criterion: &'a str,
}

impl Part<'_> {
    fn has_own_names(&self) -> bool {
        let decision = &self.study.decision;
        self.names.iter().enumerate().all(|(clause, name)| *name == decision.condition(View::Clauses, clause).text)
    }

    /// The name of a clause; or of a condition, as `a#2` for the second occurrence of `a`.
    fn name(&self, view: View, variable: usize) -> String {
        if view == View::Clauses {
            return self.names[variable].clone();
        }
        let conditions = &self.study.decision.conditions;
        let own = &conditions[variable];
        let name = format!("{}{}", if own.negated { "!" } else { "" }, self.names[own.clause]);
        match conditions[..variable].iter().filter(|other| other.clause == own.clause).count() {
            0 => name,
            earlier => format!("{name}#{}", earlier + 1),
        }
    }

    fn formula(&self, over_clauses: &Formula) -> String {
        formula_text(over_clauses, &|clause| self.names[clause].clone())
    }

    fn clauses(&self) -> String {
        let Decision { by_clause, conditions, clauses, .. } = &self.study.decision;
        let has_own_names = self.has_own_names();
        let line = |(clause, name): (usize, &String)| {
            let mut text = conditions[clauses[clause].first].text.clone();
            let mut spellings = vec![&conditions[clauses[clause].first].text];
            for other in conditions.iter().filter(|other| other.clause == clause) {
                if !spellings.contains(&&other.text) {
                    let relation = if other.negated { "the opposite of" } else { "the same as" };
                    text += &format!(", {relation} {}{}", other.text, if self.sure.is_some() { "" } else { ASSUMED });
                    spellings.push(&other.text);
                }
            }
            let when = match determine::condition(by_clause, clauses.len(), clause) {
                Formula::Const(true) => "always determines".to_owned(),
                Formula::Const(false) => "never determines".to_owned(),
                condition => format!("determines when {}", self.formula(&condition)),
            };
            if has_own_names && spellings.len() == 1 {
                vec![name.clone(), when]
            } else {
                vec![name.clone(), text, when]
            }
        };
        let shape = if has_own_names { String::new() } else { format!(": {}", self.formula(by_clause)) };
        section(&format!("Clauses{shape}"), self.names.iter().enumerate().map(line).collect())
    }

    /// The values of `row`, and its outcome.
    fn cells(row: &Row) -> Vec<String> {
        let letter = |value: Option<bool>| value.map_or("-", |value| if value { "T" } else { "F" }).to_owned();
        row.values.iter().copied().chain([Some(row.outcome)]).map(letter).collect()
    }

    fn table(&self) -> String {
        if self.study.table.is_empty() {
            return format!("\nThe truth table is left out: there are more than {MAX_TABLE} clauses.\n");
        }
        let head = [&self.names[..], &["result", "determined by", ""].map(str::to_owned)].concat();
        let lines = self.study.table.iter().enumerate().map(|(position, (row, proof))| {
            let majors = self.names.iter().zip(&row.determining).filter(|(_, determines)| **determines);
            let majors: Vec<&str> = majors.map(|(name, _)| name.as_str()).collect();
            let is_sure = self.sure.is_some_and(|sure| sure.table[position].1 == *proof);
            let remark = proof.as_ref().map(|proof| format!("impossible: {}", reason(proof, is_sure)));
            [Self::cells(row), vec![majors.join(" "), remark.unwrap_or_default()]].concat()
        });
        section("Truth table", std::iter::once(head).chain(lines).collect())
    }

    fn rows(&self) -> String {
        let DecisionStudy { decision, sets, rows, .. } = self.study;
        let table = |view: View| {
            let own: Vec<_> = rows.iter().enumerate().filter(|(_, row)| row.view == view).collect();
            if own.is_empty() {
                return String::new();
            }
            let set = sets.iter().find(|set| set.view == view && set.minimum && set.rows == own.len());
            let size = match set {
                Some(set) if self.sure.is_some_and(|sure| sure.sets.contains(set)) => "minimum".to_owned(),
                Some(_) => format!("minimum{ASSUMED}"),
                None => "minimal".to_owned(),
            };
            // Where each clause is a variable, its column shows the argument already.
            let shows_arguments = !self.has_own_names() && own.iter().any(|(_, row)| row.arguments.is_some());
            let names = (0..decision.width(view)).map(|variable| self.name(view, variable));
            let last = ["result", if shows_arguments { "for example" } else { "" }].map(str::to_owned);
            let head = ["row".to_owned()].into_iter().chain(names).chain(last).collect();
            let lines = own.iter().map(|(position, chosen)| {
                let arguments = chosen.arguments.clone().filter(|_| shows_arguments).unwrap_or_default();
                [vec![(position + 1).to_string()], Self::cells(&chosen.row), vec![arguments]].concat()
            });
            let heading = format!("Rows for {}: {}, {size}", self.criterion, counted(own.len(), "row"));
            section(&heading, std::iter::once(head).chain(lines).collect())
        };
        let caveat = if rows.iter().all(|row| row.is_exact) { "" } else { UNSEEN };
        table(View::Clauses) + &table(View::Conditions) + caveat
    }

    fn requirements(&self) -> String {
        let sure = self.sure.map_or(&[][..], |sure| &sure.requirements);
        let line = |requirement: &RequirementStudy| match requirement.pair {
            Some((view, major)) => vec![self.name(view, major), verdict_text(requirement, sure)],
            None => vec![format!("{}: {}", requirement.claim, verdict_text(requirement, sure))],
        };
        let are_pairs = self.study.requirements.iter().all(|requirement| requirement.pair.is_some());
        section(if are_pairs { "Pairs" } else { "Requirements" }, self.study.requirements.iter().map(line).collect())
    }

    fn redundant(&self) -> String {
        let lines = self.study.redundant.iter().map(|found| {
            let mut sure = self.sure.iter().flat_map(|sure| &sure.redundant);
            let is_sure = sure.any(|other| other.condition == found.condition && other.proof == found.proof);
            let name = if found.is_repeat {
                self.name(View::Conditions, found.condition)
            } else {
                self.name(View::Clauses, self.study.decision.conditions[found.condition].clause)
            };
            vec![name, reason(&found.proof, is_sure)]
        });
        section("Redundant clauses", lines.collect())
    }
}
