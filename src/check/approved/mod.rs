//! The approved table as an oracle: replaying its rows, and working out what it lacks.
//!
//! A requirement is met by stored rows wherever they can meet it, so the search runs only for the
//! others. Its witnesses are then the rows to add.

mod row;

use std::sync::OnceLock;

use logicov_core::logic::{Goal, RunGoal};
use logicov_core::suite::{Attribute, Entry};
use logicov_core::table::{Change, Table};

pub(super) use row::Replayed;

use super::leftovers::leftovers;
use super::verdicts::Verdicts;
use crate::exec::Function;
use crate::input::Tape;
use crate::search::{Findings, Verdict, among, blocks};

/// The rows of one attribute, replayed.
pub(super) struct Approved {
    function: &'static Function,
    /// What the search finds where the rows do not suffice.
    fresh: &'static Verdicts,
    attribute: Attribute,
    pub rows: Vec<Replayed>,
    /// Per plan, what they meet.
    findings: Vec<OnceLock<Findings>>,
    /// Per plan, whether they lack a requirement that the search meets.
    is_incomplete: Vec<OnceLock<bool>>,
}

impl Approved {
    pub fn new(fresh: &'static Verdicts, attribute: Attribute, table: &Table) -> Self {
        let function = fresh.function;
        // The first attribute answers for the rows of those that are gone.
        let is_own = |number| number == attribute.number || attribute.number == 1 && number > attribute.all;
        let own = table.rows.iter().enumerate().filter(|(_, row)| is_own(row.attribute));
        let rows = own.map(|(index, row)| Replayed::new(function, attribute.number, row, table.line(index))).collect();
        let (findings, is_incomplete) = function.suite.plans.iter().map(|_| (OnceLock::new(), OnceLock::new())).unzip();
        Self { function, fresh, attribute, rows, findings, is_incomplete }
    }

    /// The stored row that builds these arguments.
    pub fn row(&self, tape: &Tape) -> Option<&Replayed> {
        let tape = tape.spelt_out();
        self.rows.iter().find(|stored| stored.tape.as_ref() == Some(&tape))
    }

    /// The change that would add a row for `tape`, or why it cannot be stored.
    pub fn addition(&self, tape: &Tape, why: &str) -> Result<Change, String> {
        let (_, row) = row::current(self.function, self.attribute.number, tape.clone())?;
        Ok(Change { old: None, new: Some(row), why: why.to_owned() })
    }

    fn stored_verdict(&self, plan: usize, index: usize) -> Option<Verdict> {
        let findings = self.findings[plan].get_or_init(|| {
            // The order of the rows in the file is the user's business.
            let mut rows = self.rows.iter().collect::<Vec<_>>();
            rows.sort_by_key(|stored| (stored.row.replay.len(), &stored.row.replay, &stored.row.arguments));
            among(self.function, plan, &rows.into_iter().filter_map(|stored| stored.tape.as_ref()).collect::<Vec<_>>())
        });
        findings.verdicts[index].clone().filter(|verdict| matches!(verdict, Verdict::Met { .. }))
    }

    /// The verdict of the stored rows, unless the search has a better one.
    pub fn verdict(&self, plan: usize, index: usize) -> Verdict {
        let (function, fresh) = (self.function, |index| self.fresh.get(plan, index));
        let (own, rungs) = (&function.suite.plans[plan], &function.requirements[plan][index].rungs);
        let is_lacking = |index: usize| {
            matches!(own.entries[index], Entry::Open { .. })
                && self.stored_verdict(plan, index).is_none()
                && matches!(fresh(index), Verdict::Met { .. })
        };
        // Paths are independent only as a set, so stored and new ones cannot be mixed.
        let is_void = own.criterion.strategy().spans_paths
            && *self.is_incomplete[plan].get_or_init(|| (0..own.entries.len()).any(is_lacking));
        let planned = rungs[own.entries[index].rung()].criterion;
        let is_outdone = |rung: usize| {
            let is_better = |other: usize| other < rung && rungs[other].criterion != rungs[rung].criterion;
            rungs[rung].criterion != planned && matches!(fresh(index), Verdict::Met { rung, .. } if is_better(*rung))
        };
        match self.stored_verdict(plan, index) {
            Some(stored @ Verdict::Met { rung, .. }) if !is_void && !is_outdone(rung) => stored,
            _ => fresh(index).clone(),
        }
    }

    /// Stored arguments that are in the same blocks as `tape`, or else `tape`.
    pub fn like(&self, tape: Tape) -> Tape {
        let partitions = &self.function.suite.model.partitions;
        let mut stored = self.rows.iter().filter_map(|stored| stored.tape.as_ref());
        stored.find(|stored| blocks(partitions, stored) == blocks(partitions, &tape)).cloned().unwrap_or(tape)
    }

    /// All that approving would change.
    pub fn changes(&self) -> Vec<Change> {
        let mut changes = self.rows.iter().filter_map(|stored| stored.change.clone()).collect::<Vec<_>>();
        // Where behaviour has changed, the stored rows need no longer lie at the boundaries.
        let has_changed = !changes.is_empty();
        let (function, mut added) = (self.function, Vec::new());
        let plans = function.suite.plans.iter().enumerate();
        for (index, plan) in plans.filter(|(_, plan)| !plan.criterion.strategy().hunts_disagreement) {
            for (number, (requirement, entry)) in function.requirements[index].iter().zip(&plan.entries).enumerate() {
                let tapes = match (entry, &requirement.rungs[0].goal) {
                    (Entry::Infeasible(_) | Entry::Waived | Entry::Panics | Entry::Unseen | Entry::Unforced, _) => {
                        continue;
                    }
                    (_, Goal::Run(RunGoal::Leftovers(strength))) => {
                        leftovers(self.fresh, index, *strength).0.into_iter().map(|tape| self.like(tape)).collect()
                    }
                    _ if has_changed => self.fresh.get(index, number).tapes(),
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
