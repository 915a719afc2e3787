//! Rows, with a running account of which combinations they cover and what each cell is worth.
//!
//! A *group* is a choice of `strength` columns, and its combinations have consecutive numbers. The
//! hot loops index slices by hand, which is several times faster in a macro that is not optimised.

use logicov_core::logic::Random;

use super::Rows;

#[derive(Clone, Copy)]
pub(super) struct Combination {
    pub group: usize,
    /// How much it matters while it is missing.
    pub weight: i64,
    /// How many rows have it, and the sum of their indices.
    count: usize,
    owners: usize,
    /// Where it is in the list of missing ones, if it is.
    place: usize,
}

/// A column's part in a group.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub group: usize,
    pub column: usize,
    /// What one more in this column adds to the number of a combination.
    pub stride: usize,
}

pub(super) struct Array {
    pub sizes: Box<[usize]>,
    pub strength: usize,
    /// The members of each group in turn, and the number of each group's first combination.
    members: Box<[Member]>,
    firsts: Box<[usize]>,
    /// Per column, its parts in groups: first in those where it is the last column.
    pub parts: Box<[Box<[Member]>]>,
    pub combinations: Box<[Combination]>,
    pub missing: Vec<usize>,
    pub rows: Vec<ArrayRow>,
}

pub(super) struct ArrayRow {
    pub values: Box<[usize]>,
    /// Per group, the combination that this row has.
    pub holds: Box<[u32]>,
    /// Per column, the weight of the combinations that would go missing if it changed.
    pub worth: Box<[i64]>,
}

impl Array {
    /// An array with no rows.
    pub fn new(sizes: &[usize], strength: usize) -> Self {
        let (mut members, mut firsts, mut combinations) = (Vec::new(), Vec::new(), Vec::new());
        let (mut parts, mut columns) = (vec![Vec::new(); sizes.len()], Vec::from_iter(0..strength));
        while columns[strength - 1] < sizes.len() {
            let (group, mut stride) = (firsts.len(), 1);
            for &column in &columns {
                members.push(Member { group, column, stride });
                parts[column].push(Member { group, column, stride });
                stride *= sizes[column];
            }
            let first = combinations.len();
            firsts.push(first);
            combinations.extend((first..first + stride).map(|place| Combination {
                group,
                weight: 1,
                count: 0,
                owners: 0,
                place,
            }));
            let moved = (0..strength - 1).find(|&at| columns[at] + 1 < columns[at + 1]).unwrap_or(strength - 1);
            columns[moved] += 1;
            for (at, column) in columns[..moved].iter_mut().enumerate() {
                *column = at;
            }
        }
        Self {
            sizes: sizes.into(),
            strength,
            members: members.into(),
            firsts: firsts.into(),
            parts: parts.into_iter().map(Vec::into_boxed_slice).collect(),
            missing: (0..combinations.len()).collect(),
            combinations: combinations.into(),
            rows: Vec::new(),
        }
    }

    pub fn values(&self) -> Rows {
        self.rows.iter().map(|row| row.values.to_vec()).collect()
    }

    /// The member at position `at` of a combination's group, and its value in the combination.
    pub fn cell(&self, combination: usize, at: usize) -> (Member, usize) {
        let group = self.combinations[combination].group;
        let member = self.members[group * self.strength + at];
        (member, (combination - self.firsts[group]) / member.stride % self.sizes[member.column])
    }

    /// The combination of `group` that `values` have.
    fn number(&self, group: usize, values: &[usize]) -> usize {
        let (mut number, mut at) = (self.firsts[group], group * self.strength);
        while at < (group + 1) * self.strength {
            number += values[self.members[at].column] * self.members[at].stride;
            at += 1;
        }
        number
    }

    /// Adds rows greedily. Returns whether nothing is missing before there are `most`.
    pub fn complete(&mut self, most: usize) -> bool {
        let mut random = Random::new(0);
        // The widest groups come first, and need the most rows.
        let mut next = 0;
        while !self.missing.is_empty() && self.rows.len() + 1 < most {
            while self.combinations[next].count > 0 {
                next += 1;
            }
            let (mut values, mut given) = (vec![0; self.sizes.len()], vec![false; self.sizes.len()]);
            for (member, value) in (0..self.strength).map(|at| self.cell(next, at)) {
                (values[member.column], given[member.column]) = (value, true);
            }
            for column in (0..values.len()).filter(|&column| !given[column]) {
                values[column] = self.best_value(column, &values, &mut random);
            }
            self.push(&values);
        }
        self.missing.is_empty()
    }

    /// The value that covers the most together with the earlier columns. It is still 0 in `values`.
    fn best_value(&self, column: usize, values: &[usize], random: &mut Random) -> usize {
        let gains = &mut vec![0_usize; self.sizes[column]][..];
        let is_last = |part: &&Member| self.members[(part.group + 1) * self.strength - 1].column == column;
        for part in self.parts[column].iter().take_while(is_last) {
            let (first, mut value) = (self.number(part.group, values), 0);
            while value < gains.len() {
                gains[value] += (self.combinations[first + value * part.stride].count == 0) as usize;
                value += 1;
            }
        }
        let turn = random.below(gains.len());
        (turn..gains.len()).chain(0..turn).max_by_key(|&value| gains[value]).unwrap_or(0)
    }

    pub fn push(&mut self, values: &[usize]) {
        let holds = vec![0; self.firsts.len()].into();
        self.rows.push(ArrayRow { values: values.into(), holds, worth: vec![0; values.len()].into() });
        let index = self.rows.len() - 1;
        for group in 0..self.firsts.len() {
            let number = self.number(group, values);
            self.rows[index].holds[group] = number as u32;
            self.enter(number, index);
        }
    }

    /// Takes a row out. The last takes its place.
    pub fn remove(&mut self, index: usize) {
        let last = self.rows.len() - 1;
        for group in 0..self.firsts.len() {
            self.leave(self.rows[index].holds[group] as usize, index);
            self.combinations[self.rows[last].holds[group] as usize].owners -= last - index;
        }
        self.rows.swap_remove(index);
    }

    pub fn set(&mut self, index: usize, column: usize, value: usize) {
        let (before, mut at) = (std::mem::replace(&mut self.rows[index].values[column], value), 0);
        let mut holds = std::mem::take(&mut self.rows[index].holds);
        while at < self.parts[column].len() {
            let Member { group, stride, .. } = self.parts[column][at];
            let old = holds[group] as usize;
            let new = old + value * stride - before * stride;
            holds[group] = new as u32;
            self.leave(old, index);
            self.enter(new, index);
            at += 1;
        }
        self.rows[index].holds = holds;
    }

    /// Notes that the row at `index` has a combination.
    fn enter(&mut self, number: usize, index: usize) {
        let own = &mut self.combinations[number];
        own.count += 1;
        own.owners += index;
        if own.count == 2 {
            let (owner, group, weight) = (own.owners - index, own.group, own.weight);
            self.credit(owner, group, -weight);
        } else if own.count == 1 {
            let Combination { group, weight, place, .. } = *own;
            self.credit(index, group, weight);
            self.combinations[self.missing[self.missing.len() - 1]].place = place;
            self.missing.swap_remove(place);
        }
    }

    /// Notes that it no longer has.
    fn leave(&mut self, number: usize, index: usize) {
        let own = &mut self.combinations[number];
        own.count -= 1;
        own.owners -= index;
        if own.count == 1 {
            let Combination { owners, group, weight, .. } = *own;
            self.credit(owners, group, weight);
        } else if own.count == 0 {
            own.place = self.missing.len();
            let Combination { group, weight, .. } = *own;
            self.credit(index, group, -weight);
            self.missing.push(number);
        }
    }

    fn credit(&mut self, index: usize, group: usize, weight: i64) {
        let (worth, mut at) = (&mut *self.rows[index].worth, group * self.strength);
        while at < (group + 1) * self.strength {
            worth[self.members[at].column] += weight;
            at += 1;
        }
    }
}
