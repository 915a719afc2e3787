//! Counting how often one loop goes round.
//!
//! Nested loops may spend any amount of fuel and still end, since each starts afresh within the one around it. In a
//! run that never ends, some loop goes round without starting afresh.

#[derive(Debug)]
pub(crate) struct Laps {
    /// Per loop or closure, its laps since it last started afresh. One within another has the lower index.
    counts: Vec<usize>,
    /// The most laps that one loop has made.
    pub most: usize,
    pub limit: usize,
}

impl Laps {
    pub fn up_to(limit: usize) -> Self {
        Self { counts: Vec::new(), most: 0, limit }
    }

    /// Counts a lap of the loop with this index, and says whether that is within the limit.
    pub(super) fn allows_another(&mut self, index: usize) -> bool {
        if self.counts.len() <= index {
            self.counts.resize(index + 1, 0);
        }
        self.counts[..index].fill(0);
        self.counts[index] += 1;
        self.most = self.most.max(self.counts[index]);
        !self.is_exceeded()
    }

    pub fn is_exceeded(&self) -> bool {
        self.most > self.limit
    }
}
