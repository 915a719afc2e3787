//! Sets of rows, one bit for each. Bit `c` of a row's number is the value of clause `c`.
//!
//! The loops index slices by hand, which is several times faster than iterators in a macro that is
//! not optimised.

use logicov_core::logic::{Connective, Random};

/// How many clauses vary within one word.
const INNER: usize = 7;

/// The bits of a word whose position has bit `clause` set.
const fn stripes(clause: usize) -> u128 {
    !(u128::MAX / ((1 << (1 << clause)) + 1))
}

/// A set of rows, with all of its words.
#[derive(Clone, PartialEq)]
pub(super) struct Table(Box<[u128]>);

impl Table {
    /// Every row of this many clauses.
    pub fn full(clauses: usize) -> Self {
        let word = u128::MAX >> (128 - (1 << clauses.min(INNER)));
        Self(vec![word; 1 << clauses.saturating_sub(INNER)].into())
    }

    /// No row, of as many clauses as this has.
    pub fn cleared(&self) -> Self {
        Self(vec![0; self.0.len()].into())
    }

    /// Those rows in which `clause` is true.
    pub fn with_clause(&self, clause: usize) -> Self {
        let (mut words, mut at) = (self.0.clone(), 0);
        let inner = if clause < INNER { stripes(clause) } else { 0 };
        while at < words.len() {
            if (at << INNER) >> clause & 1 == 0 {
                words[at] &= inner;
            }
            at += 1;
        }
        Self(words)
    }

    /// Each row with `clause` negated.
    pub fn flipped(&self, clause: usize) -> Self {
        let (mut words, mut at, distance) = (self.0.clone(), 0, 1 << clause);
        let high = if clause < INNER { stripes(clause) } else { 0 };
        while at < words.len() {
            let word = self.0[at ^ (distance >> INNER)];
            words[at] = if high == 0 { word } else { (word & high) >> distance | (word & !high) << distance };
            at += 1;
        }
        Self(words)
    }

    pub fn join(mut self, connective: Connective, other: &Self) -> Self {
        let (words, mut at) = (&mut *self.0, 0);
        while at < words.len() {
            match connective {
                Connective::And => words[at] &= other.0[at],
                Connective::Or => words[at] |= other.0[at],
                Connective::Xor => words[at] ^= other.0[at],
            }
            at += 1;
        }
        self
    }

    /// Those rows that are in `other`, if `inside` holds, or else those that are not.
    pub fn keep(mut self, other: &Self, inside: bool) -> Self {
        let (words, mut at, outside) = (&mut *self.0, 0, if inside { 0 } else { u128::MAX });
        while at < words.len() {
            words[at] &= other.0[at] ^ outside;
            at += 1;
        }
        self
    }

    pub fn has(&self, row: usize) -> bool {
        self.0[row >> INNER] >> (row & 127) & 1 == 1
    }

    pub fn add(&mut self, rows: &Sparse) {
        for &(at, word) in &rows.0 {
            self.0[at] |= word;
        }
    }

    pub fn sparse(&self) -> Sparse {
        let (mut words, mut at) = (Vec::new(), 0);
        while at < self.0.len() {
            if self.0[at] != 0 {
                words.push((at, self.0[at]));
            }
            at += 1;
        }
        Sparse(words)
    }
}

/// A set of rows, with only the words that have any, so that narrowing it gets ever cheaper.
#[derive(Clone, Default)]
pub(super) struct Sparse(Vec<(usize, u128)>);

impl Sparse {
    pub fn only(row: usize) -> Self {
        Self(vec![(row >> INNER, 1 << (row & 127))])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The steps that one operation on it counts as.
    pub fn cost(&self) -> usize {
        1 + self.0.len() / 16
    }

    pub fn count(&self) -> u32 {
        self.0.iter().map(|(_, word)| word.count_ones()).sum()
    }

    pub fn meets(&self, table: &Table) -> bool {
        let (words, mut index) = (&*self.0, 0);
        while index < words.len() && words[index].1 & table.0[words[index].0] == 0 {
            index += 1;
        }
        index < words.len()
    }

    /// Keeps the rows that are in `table`.
    pub fn narrow(&mut self, table: &Table) {
        let (words, mut index, mut kept) = (&mut *self.0, 0, 0);
        while index < words.len() {
            let (at, word) = words[index];
            words[kept] = (at, word & table.0[at]);
            kept += (words[kept].1 != 0) as usize;
            index += 1;
        }
        self.0.truncate(kept);
    }

    pub fn pick(&self, random: &mut Random) -> Option<usize> {
        let (&(at, word), turn) = (random.pick(&self.0)?, random.below(128) as u32);
        Some(at << INNER | ((word.rotate_right(turn).trailing_zeros() + turn) & 127) as usize)
    }
}
