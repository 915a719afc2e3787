//! The approved table as an oracle: replaying its rows, and working out what it lacks.
//!
//! A requirement is met by stored rows wherever they can meet it, so the search runs only for the
//! others. Its witnesses are then the rows to add.

mod row;

use std::path::PathBuf;
use std::sync::OnceLock;

use logicov_core::logic::{Goal, RunGoal};
use logicov_core::record::{Event, Proposal};
use logicov_core::suite::{Attribute, Entry};
use logicov_core::table::{self, Change, Table};

pub(crate) use row::Stored;

use crate::input::Tape;
use crate::message::say;
use crate::search::{Findings, Outcome, Survey, blocks, unpolished};
use crate::subject::Subject;
use crate::verdict::{Verdict, settled};

/// The rows of one attribute, replayed.
pub(crate) struct Approved {
    subject: &'static Subject,
    attribute: Attribute,
    pub rows: Vec<Stored>,
    /// Per plan, what they meet.
    findings: Vec<OnceLock<Findings>>,
    /// Per plan, whether they lack a requirement that the search meets.
    is_incomplete: Vec<OnceLock<bool>>,
}

impl Subject {
    /// Its table, if that is its oracle; with `LOGICOV_APPROVE=1`, after bringing it up to date.
    pub(crate) fn approved(&'static self) -> Option<&'static Result<Approved, table::Error>> {
        let attribute = self.loaded().suite.table?;
        Some(self.shared::<OnceLock<_>>().get_or_init(|| {
            let path: PathBuf = self.package().join(self.table_name());
            if std::env::var_os(table::APPROVE).is_some_and(|value| value == "1") {
                let function = &self.loaded().suite.function;
                let changes = table::update(&path, function, |table| Approved::new(self, attribute, table).changes())?;
                let lines: String = changes.iter().map(|change| format!("{change}\n")).collect();
                let report = format!("approved for `{function}` in {}:\n{lines}", self.table_name());
                // nextest shows nothing of a test that passes.
                if std::env::var_os("NEXTEST").is_some() && changes.iter().any(|change| change.old.is_some()) {
                    panic!("{report}\nThis test fails once, so that nextest shows the stored rows that have changed.");
                } else if !changes.is_empty() {
                    say(&format!("logicov: {report}"));
                }
            }
            let approved = Approved::new(self, attribute, &Table::open(&path)?);
            if let Some(changes) =
                crate::record::FOLDER.as_ref().map(|_| approved.changes()).filter(|all| !all.is_empty())
            {
                self.record(|| Event::Pending(Proposal { path: path.display().to_string(), changes }));
            }
            Ok(approved)
        }))
    }
}

impl Approved {
    fn new(subject: &'static Subject, attribute: Attribute, table: &Table) -> Self {
        // The first attribute answers for the rows of those that are gone.
        let is_own = |number| number == attribute.number || attribute.number == 1 && number > attribute.all;
        let own = table.rows.iter().enumerate().filter(|(_, row)| is_own(row.attribute));
        let rows = own
            .map(|(index, row)| Stored::replay(subject, attribute.number, row, table.line(index)))
            .collect::<Vec<_>>();
        let plans = &subject.loaded().suite.plans;
        Self {
            subject,
            attribute,
            rows,
            findings: plans.iter().map(|_| OnceLock::new()).collect(),
            is_incomplete: vec![OnceLock::new(); plans.len()],
        }
    }

    /// The stored row that builds these arguments.
    pub fn row(&self, tape: &Tape) -> Option<&Stored> {
        self.rows.iter().find(|stored| stored.tape.as_ref() == Some(tape))
    }

    /// The change that would add a row for `tape`, or why it cannot be stored.
    pub fn addition(&self, tape: &Tape, why: &str) -> Result<Change, String> {
        let (_, row) = row::current(self.subject, self.attribute.number, tape.clone())?;
        Ok(Change { old: None, new: Some(row), why: why.to_owned() })
    }

    fn stored_verdict(&self, plan: usize, index: usize) -> Option<Verdict> {
        let findings = self.findings[plan].get_or_init(|| {
            // The order of the rows in the file is the user's business.
            let mut rows = self.rows.iter().collect::<Vec<_>>();
            rows.sort_by_key(|stored| (stored.row.replay.len(), &stored.row.replay, &stored.row.arguments));
            Survey::new(self.subject, plan)
                .among(&rows.into_iter().filter_map(|stored| stored.tape.as_ref()).collect::<Vec<_>>())
        });
        let Outcome::Met { rung, inputs } = findings.outcomes[index].as_ref()? else { return None };
        let mut runner = self.subject.runner(plan);
        runner.reach = findings.reach.clone();
        let goal =
            settled(&mut runner, &self.subject.loaded().requirements[plan][index].rungs[*rung].goal, &inputs[0].0);
        Some(Verdict::Met { rung: *rung, inputs: unpolished(&mut runner, &goal, inputs), goal })
    }

    /// The verdict of the stored rows, unless the search has a better one.
    pub fn verdict(&self, plan: usize, index: usize) -> Verdict {
        let (loaded, fresh) = (self.subject.loaded(), |index| self.subject.verdict(plan, index));
        let (own, rungs) = (&loaded.suite.plans[plan], &loaded.requirements[plan][index].rungs);
        let is_lacking = |index: usize| {
            matches!(own.entries[index], Entry::Open { .. })
                && self.stored_verdict(plan, index).is_none()
                && matches!(fresh(index), Verdict::Met { .. })
        };
        // Paths are independent only as a set, so stored and new ones cannot be mixed.
        let is_void = own.criterion.strategy().spans_paths
            && *self.is_incomplete[plan].get_or_init(|| (0..own.entries.len()).any(is_lacking));
        let planned = rungs[own.entries[index].rung()].criterion;
        match self.stored_verdict(plan, index).filter(|_| !is_void) {
            Some(Verdict::Met { rung, .. })
                if rungs[rung].criterion != planned
                    && matches!(fresh(index), Verdict::Met { rung: better, .. } if *better < rung && rungs[*better].criterion != rungs[rung].criterion) =>
            {
                fresh(index).clone()
            }
            stored => stored.unwrap_or_else(|| fresh(index).clone()),
        }
    }

    /// Stored arguments that are in the same blocks as `tape`, or else `tape`.
    pub fn like(&self, tape: Tape) -> Tape {
        let partitions = &self.subject.loaded().suite.model.partitions;
        let mut stored = self.rows.iter().filter_map(|stored| stored.tape.as_ref());
        stored.find(|stored| blocks(partitions, stored) == blocks(partitions, &tape)).cloned().unwrap_or(tape)
    }

    /// All that approving would change.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = self.rows.iter().filter_map(|stored| stored.change.clone()).collect::<Vec<_>>();
        // Where behaviour has changed, the stored rows need no longer lie at the boundaries.
        let has_changed = !changes.is_empty();
        let (loaded, mut added) = (self.subject.loaded(), Vec::new());
        for (index, plan) in
            loaded.suite.plans.iter().enumerate().filter(|(_, plan)| !plan.criterion.strategy().hunts_disagreement)
        {
            for (number, (requirement, entry)) in loaded.requirements[index].iter().zip(&plan.entries).enumerate() {
                let tapes = match (entry, &requirement.rungs[0].goal) {
                    (Entry::Infeasible(_) | Entry::Waived | Entry::Panics, _) => continue,
                    (_, Goal::Run(RunGoal::Leftovers(strength))) => {
                        self.subject.leftovers(index, *strength).0.into_iter().map(|tape| self.like(tape)).collect()
                    }
                    _ if has_changed => self.subject.verdict(index, number).tapes(),
                    _ => self.verdict(index, number).tapes(),
                };
                for (side, tape) in tapes.into_iter().enumerate() {
                    if self.row(&tape).is_none() && !added.contains(&tape) {
                        let test = &requirement.tests[side.min(requirement.tests.len() - 1)];
                        let addition = self.addition(&tape, &format!("{}: {}", plan.criterion.word(), test.claim));
                        let is_new = |addition: &Change| changes.iter().all(|change| change.new != addition.new);
                        changes.extend(addition.ok().filter(is_new));
                        added.push(tape);
                    }
                }
            }
        }
        changes
    }
}
