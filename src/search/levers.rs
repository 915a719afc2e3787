//! Which choices move which conditions. Such a choice is a *lever* of that condition.
//!
//! Among `n` fields, a blind change hits the right one once in `n` calls, and shrinking tries all `n` again for each
//! row. One change to each field shows what it moves, and saves both.

use std::collections::{BTreeMap, BTreeSet};

use crate::exec::Sample;
use crate::input::Tape;

/// A condition: the index of its decision, and its own within that.
pub(super) type Moved = (usize, usize);

/// Which part of the arguments a choice is, however many choices the parts before it take. It is a hash of the way there.
type Part = u64;

#[derive(Default)]
pub(crate) struct Levers {
    /// The conditions that each part has been seen to move.
    moved: BTreeMap<Part, Vec<Moved>>,
    /// The conditions whose levers need not be looked for: one is known, or every choice has been tried.
    examined: BTreeSet<Moved>,
    /// The index of the choice to try next. Clauses tend to read fields in their order.
    pub(super) cursor: usize,
}

/// The part of each choice of `tape`.
fn parts(tape: &Tape) -> Vec<Part> {
    let mut latest: Vec<Part> = Vec::new();
    let part = |depth: usize| {
        latest.truncate(depth + 1);
        if latest.len() <= depth {
            latest.resize(depth + 1, latest.last().map_or(0, |parent| parent.wrapping_mul(0x9E37_79B9_7F4A_7C15)));
        }
        latest[depth] = latest[depth].wrapping_add(1);
        latest[depth]
    };
    tape.0.iter().map(|choice| choice.depth as usize).map(part).collect()
}

impl Levers {
    /// The index of each choice of `tape` that is a lever, with the conditions that it moves.
    pub(super) fn on(&self, tape: &Tape) -> Vec<(usize, &[Moved])> {
        let parts = if self.moved.is_empty() { Vec::new() } else { parts(tape) };
        parts.iter().enumerate().filter_map(|(index, part)| Some((index, &self.moved.get(part)?[..]))).collect()
    }

    pub(super) fn has_examined(&self, condition: Moved) -> bool {
        self.examined.contains(&condition)
    }

    /// Learns from two runs whose inputs differ in the choice at `index`.
    pub(super) fn learn(&mut self, before: &Sample, index: usize, after: &Sample) {
        let (part, pairs) = (parts(&before.tape)[index], before.observations.iter().zip(&after.observations));
        for (old, new) in pairs.take_while(|(old, new)| old.decision == new.decision) {
            for (condition, (was, is)) in old.conditions.iter().zip(&new.conditions).enumerate() {
                if was.value.zip(is.value).is_some_and(|(a, b)| a != b || was.operands != is.operands) {
                    let (known, moved) = (self.moved.entry(part).or_default(), (old.decision, condition));
                    known.extend(Some(moved).filter(|moved| !known.contains(moved)));
                    self.examined.insert(moved);
                }
            }
        }
    }

    /// Notes that every choice of `sample` has been tried, so that no condition with a value there is examined again.
    pub(super) fn exhaust(&mut self, sample: &Sample) {
        for observation in &sample.observations {
            let shown =
                observation.conditions.iter().map(|seen| seen.value).enumerate().filter(|(_, value)| value.is_some());
            self.examined.extend(shown.map(|(condition, _)| (observation.decision, condition)));
        }
    }
}
