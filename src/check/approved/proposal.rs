//! All that approving would change: the rows that no longer hold, and the rows that the table lacks.

use std::collections::HashSet;

use logicov_core::logic::{Goal, RunGoal};
use logicov_core::suite::Entry;
use logicov_core::table::{Change, ChangeKind, Fields};

use super::{Approved, variants};
use crate::check::leftovers::leftovers;
use crate::input::Tape;
use crate::search::{Known, guards};

/// The changes so far, and the rows that the table has with them.
struct Proposal<'a> {
    approved: &'a Approved,
    changes: Vec<Change>,
    /// The choices of each row, and whether it is a guard row.
    tapes: Vec<(Tape, bool)>,
    /// The arguments of each row, and whether it is a guard row.
    known: HashSet<(Fields, bool)>,
}

pub(super) fn changes(approved: &Approved) -> Vec<Change> {
    let changes: Vec<_> = approved.rows.iter().filter_map(|stored| stored.change.clone().ok()?).collect();
    let kept = approved.rows.iter().filter(|stored| stored.ran.is_some()).map(|stored| &stored.row);
    let known =
        kept.chain(changes.iter().flat_map(|change| &change.new)).map(|row| (row.arguments.clone(), row.is_guard));
    let tapes = approved.rows.iter().filter_map(|stored| Some((stored.tape()?.clone(), stored.row.is_guard))).collect();
    let mut proposal = Proposal { approved, known: known.collect(), changes, tapes };
    proposal.add_witnesses();
    proposal.add_variants();
    // A table that holds is left as it is, though other guard rows might be chosen now.
    if !proposal.changes.is_empty() || !approved.rows.iter().any(|stored| stored.row.is_guard) {
        proposal.add_guards();
        proposal.add_variants();
    }
    proposal.changes
}

impl Proposal<'_> {
    /// Adds a row for `tape`, unless there is one. Says whether it has.
    fn add(&mut self, tape: Tape, kind: ChangeKind, is_guard: bool, why: String) -> bool {
        let Ok((tape, row)) = self.approved.replayer.row_for(tape, is_guard) else { return false };
        let is_new = !self.known.contains(&(row.arguments.clone(), false))
            && self.known.insert((row.arguments.clone(), is_guard));
        if is_new {
            self.changes.push(Change { kind, old: None, new: Some(row), why });
            self.tapes.push((tape, is_guard));
        }
        is_new
    }

    /// Adds the rows that the criteria ask for.
    fn add_witnesses(&mut self) {
        // Where behaviour has changed, the stored rows need no longer lie at the boundaries.
        let has_changed = self.changes.iter().any(|change| change.kind <= ChangeKind::Dropped);
        let (approved, function, mut tried) = (self.approved, self.approved.replayer.function, HashSet::new());
        let plans = function.suite.plans.iter().enumerate();
        for (index, plan) in plans.filter(|(_, plan)| !plan.criterion.strategy().hunts_disagreement) {
            for (number, (requirement, entry)) in function.requirements[index].iter().zip(&plan.entries).enumerate() {
                let tapes = match (entry, &requirement.rungs[0].goal) {
                    (Entry::Infeasible(_) | Entry::Waived | Entry::Panics | Entry::Unseen | Entry::Unforced, _) => {
                        continue;
                    }
                    (_, Goal::Run(RunGoal::Leftovers(strength))) => {
                        let (witnesses, _) = leftovers(approved.fresh, index, *strength);
                        witnesses.into_iter().map(|tape| approved.like(tape)).collect()
                    }
                    _ if has_changed => approved.fresh.get(index, number).tapes(),
                    _ => approved.verdict(index, number).tapes(),
                };
                for (side, tape) in tapes.into_iter().enumerate() {
                    if approved.row(&tape).is_none() && tried.insert(tape.fingerprint()) {
                        let test = &requirement.tests[side.min(requirement.tests.len() - 1)];
                        self.add(tape, ChangeKind::Added, false, format!("{}: {}", plan.criterion.word(), test.claim));
                    }
                }
            }
        }
    }

    /// Adds the guard rows that tell apart what the others do not.
    fn add_guards(&mut self) {
        let (fresh, plans) = (self.approved.fresh, self.approved.fresh.function.suite.plans.iter().enumerate());
        let plans = plans.filter(|(_, plan)| !plan.criterion.strategy().hunts_disagreement);
        let corpus = plans.flat_map(|(index, _)| &fresh.findings(index).corpus).collect();
        let tapes = |is_guard| self.tapes.iter().filter(|own| own.1 == is_guard).map(|(tape, _)| tape).collect();
        for (tape, why) in guards(fresh.function, Known { rows: tapes(false), guards: tapes(true), corpus }) {
            self.add(tape, ChangeKind::Guard, true, why.to_owned());
        }
    }

    /// Adds a guard row for each variant that has no row, and so for those of the enums within it.
    fn add_variants(&mut self) {
        let kind = if self.approved.needs_guards() { ChangeKind::Added } else { ChangeKind::Guard };
        loop {
            let lacking = variants::lacking(self.approved.replayer, self.tapes.iter().map(|(tape, _)| tape).collect());
            let added =
                lacking.into_iter().map(|(tape, name)| self.add(tape, kind, true, format!("no row has `{name}`")));
            if added.filter(|is_new| *is_new).count() == 0 {
                return;
            }
        }
    }
}
