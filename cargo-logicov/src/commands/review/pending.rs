//! The changes that the tests propose, table by table, and what the user has said to each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use logicov_core::record::{Log, Origin};
use logicov_core::table::{Change, ChangeKind, Location};

use crate::paths::relative;

/// What one table waits for.
pub struct Pending<'a> {
    pub origin: &'a Origin,
    pub location: &'a Location,
    /// Its path within the workspace.
    pub name: String,
    /// The tables that its function may have had, until the user says that it is a new one.
    pub orphans: &'a [PathBuf],
    /// Each change, and whether it is accepted.
    pub changes: Vec<(&'a Change, bool)>,
}

impl<'a> Pending<'a> {
    pub fn of_kind(&self, kind: ChangeKind) -> Vec<&'a Change> {
        self.changes.iter().map(|(change, _)| *change).filter(|change| change.kind == kind).collect()
    }

    /// Whether each change of this `kind` is accepted, in the order of [`of_kind`](Self::of_kind).
    pub fn verdicts(&mut self, kind: ChangeKind) -> impl Iterator<Item = &mut bool> {
        self.changes.iter_mut().filter(move |(change, _)| change.kind == kind).map(|(_, is_accepted)| is_accepted)
    }

    /// The changes that are accepted, or those that are not.
    pub fn judged(&self, is_accepted: bool) -> impl Iterator<Item = &'a Change> {
        self.changes.iter().filter(move |(_, own)| *own == is_accepted).map(|(change, _)| *change)
    }
}

/// What each table of the workspace at `root` waits for, in the order of their paths.
pub fn tables<'a>(root: &Path, logs: &'a [Log]) -> Vec<Pending<'a>> {
    // Each process of one attribute proposes the same changes, and they count once.
    let keyed = |log: &'a Log| {
        let proposal = log.proposal()?;
        Some(((&proposal.location.path, log.origin.suite.table?.number), (&log.origin, proposal)))
    };
    let mut tables = BTreeMap::new();
    for ((path, _), (origin, proposal)) in logs.iter().filter_map(keyed).collect::<BTreeMap<_, _>>() {
        let (location, orphans) = (&proposal.location, &proposal.orphans[..]);
        let empty = Pending { origin, location, name: relative(root, path), orphans, changes: Vec::new() };
        tables.entry(path).or_insert(empty).changes.extend(proposal.changes.iter().map(|change| (change, false)));
    }
    tables.into_values().collect()
}
