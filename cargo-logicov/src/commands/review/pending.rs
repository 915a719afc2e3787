//! The changes that the tests propose, table by table.

use std::collections::BTreeMap;

use logicov_core::record::{Event, Log, Proposal};
use logicov_core::suite::Suite;
use logicov_core::table::Change;

/// The changes that one table waits for.
pub struct Pending<'a> {
    pub suite: &'a Suite,
    pub file: &'a str,
    pub changes: Vec<&'a Change>,
}

/// The proposals in `log` that would change something.
pub fn proposals(log: &Log) -> impl Iterator<Item = &Proposal> {
    log.events.iter().filter_map(|event| match event {
        Event::Pending(proposal) if !proposal.changes.is_empty() => Some(proposal),
        _ => None,
    })
}

/// What each table waits for, by its path. Each process proposes the same changes, and they count once.
pub fn tables(logs: &[Log]) -> BTreeMap<&str, Pending<'_>> {
    let mut logs: Vec<&Log> = logs.iter().collect();
    logs.sort_by_key(|log| (log.origin.suite.table.map(|table| table.number), &log.origin.module));
    let mut tables = BTreeMap::new();
    for log in logs {
        for proposal in proposals(log) {
            let empty = Pending { suite: &log.origin.suite, file: &log.origin.file, changes: Vec::new() };
            let changes = &mut tables.entry(proposal.path.as_str()).or_insert(empty).changes;
            for change in &proposal.changes {
                if !changes.iter().any(|known| (&known.old, &known.new) == (&change.old, &change.new)) {
                    changes.push(change);
                }
            }
        }
    }
    tables
}
