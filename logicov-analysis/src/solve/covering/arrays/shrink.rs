//! Making a covering array smaller, a row at a time.
//!
//! Each move takes a missing combination, and covers it in a row where one cell has to change: the
//! row that loses the least weight by that. A combination gains weight for as long as it is missing,
//! and a cell that has just changed stays, which together lead out of local minima.

use logicov_core::logic::Random;

use super::Rows;
use super::array::Array;

/// The cells that may not change back.
const TENURE: usize = 3;
/// Weights grow once in this many moves.
const PATIENCE: usize = 50;

struct Search {
    array: Array,
    random: Random,
    /// The cells that changed last.
    recent: Vec<(usize, usize)>,
    steps: usize,
}

/// The smallest complete array found in `fuel` steps, starting from one. None is smaller than `least`.
pub(super) fn shrink(array: Array, least: usize, fuel: usize) -> Rows {
    let mut search = Search { array, random: Random::new(0), recent: Vec::new(), steps: 0 };
    loop {
        let best = search.array.values();
        if best.len() == least {
            return best;
        }
        let rows = &search.array.rows;
        let idlest = (0..rows.len()).min_by_key(|&index| rows[index].worth.iter().sum::<i64>()).unwrap_or(0);
        search.steps += rows[idlest].holds.len() + rows.len() * (4 + best[0].len() / 4);
        search.array.remove(idlest);
        while search.steps < fuel && !search.array.missing.is_empty() {
            search.step();
        }
        if !search.array.missing.is_empty() {
            return best;
        }
    }
}

impl Search {
    fn step(&mut self) {
        let target = self.array.missing[self.random.below(self.array.missing.len())];
        let mut best = None;
        for at in 0..self.array.strength {
            self.consider(target, at, &mut best);
        }
        let index = best.map_or_else(|| self.random.below(self.array.rows.len()), |(_, index)| index);
        for at in 0..self.array.strength {
            let (member, value) = self.array.cell(target, at);
            if self.array.rows[index].values[member.column] != value {
                self.array.set(index, member.column, value);
                self.steps += 10 + self.array.parts[member.column].len();
                self.recent.insert(0, (index, member.column));
            }
        }
        self.recent.truncate(TENURE);
        if self.random.one_in(PATIENCE) {
            for &number in &self.array.missing {
                self.array.combinations[number].weight += 1;
            }
        }
    }

    /// Improves on the `best` score and its row, with the rows that lack only one cell of `target`.
    fn consider(&mut self, target: usize, at: usize, best: &mut Option<(i64, usize)>) {
        let array = &self.array;
        let (member, value) = array.cell(target, at);
        // The missing combinations with that cell, each as it would be with 0 there.
        let mut helped = Vec::new();
        for &number in &array.missing {
            let mut position = 0;
            while position < array.strength {
                let (own, wanted) = array.cell(number, position);
                if own.column == member.column && wanted == value {
                    helped.push((own, number - value * own.stride, array.combinations[number].weight));
                }
                position += 1;
            }
        }
        self.steps += array.missing.len() * array.strength / 2 + array.rows.len() / 4;
        let (rows, helped, mut index) = (&*array.rows, &*helped, 0);
        while index < rows.len() {
            let (row, now) = (&rows[index], rows[index].values[member.column]);
            if row.holds[member.group] as usize + value * member.stride == target + now * member.stride
                && !self.recent.contains(&(index, member.column))
            {
                let mut score = -row.worth[member.column];
                for &(own, base, weight) in helped {
                    if row.holds[own.group] as usize == base + now * own.stride {
                        score += weight;
                    }
                }
                self.steps += 2 + helped.len() / 4;
                // The low bits break ties at random.
                *best = (*best).max(Some((score << 8 | self.random.below(256) as i64, index)));
            }
            index += 1;
        }
    }
}
