//! The approved table as an oracle: replaying its rows, and working out what it lacks.
//!
//! A requirement is met by stored rows wherever they can meet it, so the search runs only for the
//! others. Its witnesses are then the rows to add.

mod format_1;
mod proposal;
mod relevance;
mod row;
mod variants;

use std::collections::HashSet;
use std::sync::OnceLock;

use logicov_core::suite::{Attribute, Entry};
use logicov_core::table::{Change, ChangeKind, Pinned, StoredRow, Table};

pub(super) use self::row::Replayed;
use self::row::Replayer;
use super::site::Site;
use super::verdicts::Verdicts;
use crate::input::Tape;
use crate::search::{Findings, Verdict, among, blocks};

/// The rows of one attribute, replayed.
pub(super) struct Approved {
    replayer: Replayer,
    /// What the search finds where the rows do not suffice.
    fresh: &'static Verdicts,
    pub rows: Vec<Replayed>,
    /// What the rows of the function's other attributes pin.
    foreign: Vec<Pinned>,
    /// Per plan, what they meet.
    findings: Vec<OnceLock<Findings>>,
    /// Per plan, whether they lack a requirement that the search meets.
    is_incomplete: Vec<OnceLock<bool>>,
    /// The rows to add for the variants that have none.
    variants: OnceLock<Vec<Change>>,
    /// What approving would change, whether or not that would pin anything.
    proposed: OnceLock<Vec<Change>>,
}

/// The outcome of each of two or more calls that return, if they all have the same.
fn sole<'a>(outcomes: impl Iterator<Item = &'a Pinned>) -> Option<&'a Pinned> {
    let all: Vec<_> = outcomes.filter(|outcome| matches!(outcome, Pinned::Returns { .. })).collect();
    (all.len() > 1 && all.iter().collect::<HashSet<_>>().len() == 1).then(|| all[0])
}

impl Approved {
    pub fn new(fresh: &'static Verdicts, site: Site, attribute: Attribute, table: &Table) -> Self {
        let replayer = Replayer { function: fresh.function, site, attribute: attribute.number };
        // The first attribute answers for the rows of those that are gone. Format 1 counted only the attributes of the build.
        let is_uncounted = table.rows.iter().all(|row| row.attribute != attribute.number);
        let is_firsts = |row: &StoredRow| {
            row.attribute > attribute.all || is_uncounted && row.attribute == 1 && row.replay.is_some()
        };
        let is_own = |row: &StoredRow| row.attribute == attribute.number || attribute.is_first && is_firsts(row);
        let own = table.rows.iter().zip(&table.lines).filter(|(row, _)| is_own(row));
        let rows = own.map(|(row, &line)| replayer.replay(row, line)).collect();
        let foreign = table.rows.iter().filter(|row| !is_own(row)).map(|row| row.pinned.clone()).collect();
        let plans = fresh.function.suite.plans.iter();
        let (findings, is_incomplete) = plans.map(|_| (OnceLock::new(), OnceLock::new())).unzip();
        Self {
            replayer,
            fresh,
            rows,
            foreign,
            findings,
            is_incomplete,
            variants: OnceLock::new(),
            proposed: OnceLock::new(),
        }
    }

    /// The choices of each row that has been run.
    fn tapes(&self) -> impl Iterator<Item = &Tape> {
        self.rows.iter().filter_map(Replayed::tape)
    }

    /// The rows that may meet a requirement, with their choices.
    fn witnesses(&self) -> impl Iterator<Item = (&Replayed, &Tape)> {
        self.rows.iter().filter(|stored| !stored.row.is_guard).filter_map(|stored| Some((stored, stored.tape()?)))
    }

    /// The stored row that builds these arguments, other than a guard row.
    pub fn row(&self, tape: &Tape) -> Option<&Replayed> {
        let tape = tape.spelt_out();
        self.witnesses().find(|(_, own)| **own == tape).map(|(stored, _)| stored)
    }

    /// The change that would add a row for `tape`, or why it cannot be stored.
    pub fn addition(&self, tape: &Tape, is_guard: bool, why: String) -> Result<Change, String> {
        let (_, row) = self.replayer.row_for(tape.clone(), is_guard)?;
        Ok(Change { kind: ChangeKind::Added, old: None, new: Some(row), why })
    }

    /// Whether the tests wait for the guard rows that the table cannot do without. Format 1 had no way to store them.
    pub fn needs_guards(&self) -> bool {
        !self.rows.is_empty() && self.rows.iter().all(|stored| stored.row.replay.is_none())
    }

    /// The rows to add for variants that the tests wait for.
    pub fn lacking_variants(&self) -> &[Change] {
        self.variants.get_or_init(|| {
            let lacking = self.needs_guards().then(|| variants::lacking(self.replayer, self.tapes().collect()));
            let addition = |(tape, name)| self.addition(&tape, true, format!("no row has `{name}`")).ok();
            lacking.into_iter().flatten().filter_map(addition).collect()
        })
    }

    fn outcomes(&self) -> impl Iterator<Item = &Pinned> {
        self.rows.iter().filter_map(|stored| Some(&stored.ran.as_ref()?.1)).chain(&self.foreign)
    }

    fn proposed(&self) -> &[Change] {
        self.proposed.get_or_init(|| proposal::changes(self))
    }

    /// Whether the stored rows all have one outcome.
    pub fn is_uniform(&self) -> bool {
        sole(self.outcomes()).is_some()
    }

    /// The one outcome of all rows, stored or still to be approved, if there is no other.
    pub fn sole_outcome(&self) -> Option<&Pinned> {
        let added = || self.proposed().iter().filter(|change| change.old.is_none()).flat_map(|change| &change.new);
        (self.outcomes().count() < 2 || self.is_uniform())
            .then(|| sole(self.outcomes().chain(added().map(|row| &row.pinned))))?
    }

    /// All that approving changes. That is nothing while a row cannot be read, since it may hold what another would add.
    pub fn changes(&self) -> &[Change] {
        let is_refused = self.rows.iter().any(|stored| stored.change.is_err()) || self.sole_outcome().is_some();
        if is_refused { &[] } else { self.proposed() }
    }

    fn stored_verdict(&self, plan: usize, index: usize) -> Option<Verdict> {
        let findings = self.findings[plan].get_or_init(|| {
            // The order of the rows in the file is the user's business.
            let mut tapes: Vec<_> = self.witnesses().map(|(_, tape)| tape).collect();
            tapes.sort_by_cached_key(|tape| (tape.0.len(), tape.size(), tape.fingerprint()));
            among(self.fresh.function, plan, &tapes)
        });
        findings.verdicts[index].clone().filter(|verdict| matches!(verdict, Verdict::Met { .. }))
    }

    /// The verdict of the stored rows, unless the search has a better one.
    pub fn verdict(&self, plan: usize, index: usize) -> Verdict {
        let (function, fresh) = (self.fresh.function, |index| self.fresh.get(plan, index));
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
        let partitions = &self.fresh.function.suite.model.partitions;
        let mut stored = self.witnesses().map(|(_, tape)| tape);
        stored.find(|stored| blocks(partitions, stored) == blocks(partitions, &tape)).cloned().unwrap_or(tape)
    }
}
