//! The words in which the recorder marks what a run has shown of one function.
//!
//! A point has one *cell*, which is 0 until it is reached. A decision of one condition has a cell for each outcome. Any
//! other has a tree of its rows, through which the recorder goes with the values of the conditions: a fork is the bit of
//! the next condition and the distances to its two subtrees, and a leaf is the outcome and a cell.

use logicov_core::logic::Formula;

/// The first word of a leaf, before the outcome is added. The recorder has the same constant.
const LEAF: u32 = 1 << 31;
/// The most rows of one decision. Only operators that do not skip, or many groups within groups, give that many.
pub(super) const MAX_ROWS: usize = 1 << 14;

/// What a cell stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Sight {
    /// The point with this index is reached.
    Point(usize),
    /// The conditions of the decision with this index have these values.
    Row(usize, Vec<Option<bool>>),
}

/// The words of one function, and what its cells mean.
#[derive(Default)]
pub struct Table {
    /// The words, with every cell 0.
    pub words: Vec<u32>,
    /// The position of each cell among them.
    pub cells: Vec<(usize, Sight)>,
}

impl Table {
    /// Adds a cell, and returns its position.
    pub(super) fn cell(&mut self, sight: Sight) -> usize {
        self.cells.push((self.words.len(), sight));
        self.words.push(0);
        self.words.len() - 1
    }

    /// Adds the tree of `decision`, whose conditions have these `bits`. Returns its position, unless it has too many rows.
    pub(super) fn tree(&mut self, decision: usize, formula: &Formula, bits: &[usize]) -> Option<usize> {
        let (start, cells) = (self.words.len(), self.cells.len());
        // The values so far, and the word that is to hold the distance from its fork.
        let mut pending = vec![(vec![None; bits.len()], None)];
        while let Some((values, link)) = pending.pop() {
            let here = self.words.len();
            if let Some((fork, word)) = link {
                self.words[word] = (here - fork) as u32;
            }
            let mut next = None;
            let outcome = formula.run(&mut |index| {
                next = next.or(values[index].is_none().then_some(index));
                values[index] == Some(true)
            });
            let Some(next) = next else {
                self.words.push(LEAF + u32::from(outcome));
                self.cell(Sight::Row(decision, values));
                if self.cells.len() - cells > MAX_ROWS {
                    self.words.truncate(start);
                    self.cells.truncate(cells);
                    return None;
                }
                continue;
            };
            self.words.extend([bits[next] as u32, 0, 0]);
            for value in [false, true] {
                let mut longer = values.clone();
                longer[next] = Some(value);
                pending.push((longer, Some((here, here + 1 + usize::from(value)))));
            }
        }
        Some(start)
    }
}
