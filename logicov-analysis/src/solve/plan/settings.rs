//! Telling a requirement that no build can meet from one that a fixed setting of this build cuts off.

use logicov_core::suite::Entry;

use super::{Cause, Remark};
use crate::solve::{Fixed, Term, Terms};

/// The settings that are each let go alone, before all are.
const MAX_ALONE: usize = 4;

/// `domain`, with each of the `settings` at its value.
pub(super) fn given<'a>(terms: &mut Terms, domain: Term, settings: impl IntoIterator<Item = &'a Fixed>) -> Term {
    let hold =
        |all, own: &Fixed| if own.value { terms.and(all, own.variable) } else { terms.and_not(all, own.variable) };
    settings.into_iter().fold(domain, hold)
}

/// Gives each of the refuted `entries` that only some `settings` stand in the way of that reason. `plan` plans those that
/// are not settled, with only the settings that it is given at their values.
pub(super) fn blame(
    settings: &[Fixed],
    entries: &mut [Entry],
    remarks: &mut [Remark],
    mut plan: impl FnMut(&[&Fixed], &[bool]) -> Vec<Entry>,
) {
    let alone = (0..settings.len().min(MAX_ALONE)).map(|index| index..index + 1);
    for free in alone.chain((settings.len() > 1).then_some(0..settings.len())) {
        let is_settled = |(entry, remark): (&Entry, &Remark)| {
            !matches!(entry, Entry::Infeasible(_) | Entry::Doubtful(_)) || remark.cause == Cause::Setting
        };
        let settled: Vec<_> = entries.iter().zip(&*remarks).map(is_settled).collect();
        if !settled.contains(&false) {
            return;
        }
        let held: Vec<_> = settings[..free.start].iter().chain(&settings[free.end..]).collect();
        let names: Vec<_> = settings[free].iter().map(|own| own.name.as_str()).collect();
        for (index, entry) in plan(&held, &settled).into_iter().enumerate() {
            if !settled[index] && matches!(entry, Entry::Open { .. }) {
                entries[index] = Entry::Infeasible(format!("cut off in this build by {}", names.join(" and ")));
                remarks[index] = Remark { cause: Cause::Setting, ..Remark::default() };
            }
        }
    }
}
