//! The fewest rows for goals that do not hold their minor variables fixed.
//!
//! Each such goal has *needs*, sets of rows of which one must be chosen. A correlated pair has two
//! ways to be met, with two needs each: its first row is true and its second false, or the reverse.
//! Needs that have a row in common can share it, so this is graph colouring, and is solved as that
//! is, by branch and bound. A *slot* stands for a row that is yet to be picked: it has the rows that
//! all of its needs have. The need that fits the fewest slots goes next, into each of those in turn
//! and then into a new one. If the search ends within its budget, no smaller set exists.

use logicov_core::logic::{Link, Random, RowGoal};

use super::Space;
use super::table::{Sparse, Table};

/// A set of needs, one bit for each.
type Needs = u128;

#[derive(Clone)]
struct Slot {
    rows: Sparse,
    /// The needs that have one of those rows.
    fits: Needs,
}

struct Search<'a> {
    /// The smallest first.
    needs: Vec<(Table, Sparse)>,
    /// Per need, the others that have a row in common with it.
    friends: Vec<Needs>,
    slots: Vec<Slot>,
    best: Option<Vec<Slot>>,
    /// A size that cannot be beaten.
    bound: usize,
    fuel: &'a mut usize,
}

/// The `fixed` rows and as few more as are found to meet `goals`, and whether no fewer can.
pub(super) fn share(
    space: &Space,
    goals: &[&RowGoal],
    fixed: &[usize],
    bound: usize,
    fuel: &mut usize,
) -> (Vec<usize>, bool) {
    let (mut needs, mut all_ways, mut is_whole) = (Vec::new(), Vec::<Vec<_>>::new(), true);
    for goal in goals {
        let mut ways = ways(space, goal);
        ways.retain(|way| way.iter().all(|(_, rows)| !rows.is_empty()));
        if needs.len() + ways.iter().map(Vec::len).sum::<usize>() > Needs::BITS as usize {
            is_whole = false;
            break;
        }
        let mut number = |way: Vec<_>| {
            let first = needs.len();
            needs.extend((first..).zip(way));
            first..needs.len()
        };
        all_ways.push(ways.into_iter().map(&mut number).collect());
    }
    needs.sort_by_key(|(_, (_, rows))| rows.count());
    let mut bits = vec![0; needs.len()];
    for (place, &(number, _)) in needs.iter().enumerate() {
        bits[number] = 1 << place;
    }
    let (mut pending, mut choices) = (0, Vec::new());
    for ways in all_ways {
        match ways.into_iter().map(|way| bits[way].iter().sum()).collect::<Vec<_>>()[..] {
            [only] => pending |= only,
            [first, second] => choices.push([first, second]),
            _ => {}
        }
    }

    let needs = needs.into_iter().map(|(_, need)| need).collect::<Vec<_>>();
    let mut friends = vec![0; needs.len()];
    for (first, second) in (0..needs.len()).flat_map(|second| (0..second).map(move |first| (first, second))) {
        if needs[first].1.meets(&needs[second].0) {
            friends[first] |= 1 << second;
            friends[second] |= 1 << first;
        }
    }
    let mut search = Search { needs, friends, slots: Vec::new(), best: None, bound, fuel };
    let everything = bits.iter().sum();
    search.slots = fixed.iter().map(|&row| search.slot(Sparse::only(row), everything)).collect();
    search.extend(pending, &choices);
    let mut random = Random::new(0);
    let pick = |slot: Slot| slot.rows.pick(&mut random);
    (search.best.into_iter().flatten().filter_map(pick).collect(), is_whole && *search.fuel > 0)
}

/// The needs of each way to meet `goal`.
pub(super) fn ways(space: &Space, goal: &RowGoal) -> Vec<Vec<(Table, Sparse)>> {
    let sides = (0..goal.rows.len()).map(|side| space.admitted(goal, side)).collect::<Vec<_>>();
    let need = |rows: Table| (rows.clone(), rows.sparse());
    if goal.link == Link::Free || goal.rows[0].determines != Some(true) {
        return vec![sides.into_iter().map(need).collect()];
    }
    let way = |first: bool| {
        sides
            .iter()
            .zip([first, !first])
            .map(|(rows, outcome)| need(rows.clone().keep(&space.outcome, outcome)))
            .collect()
    };
    vec![way(true), way(false)]
}

impl Search<'_> {
    /// The slot with these rows. Only the `hopeful` needs can fit it.
    fn slot(&mut self, rows: Sparse, hopeful: Needs) -> Slot {
        let (mut fits, mut rest) = (0, hopeful);
        while rest != 0 {
            let need = rest.trailing_zeros() as usize;
            fits |= (rows.meets(&self.needs[need].0) as Needs) << need;
            rest &= rest - 1;
        }
        *self.fuel = self.fuel.saturating_sub(rows.cost() * hopeful.count_ones() as usize);
        Slot { rows, fits }
    }

    /// The needs that fit no slot, at most one, and so on.
    fn by_room(&self) -> [Needs; 4] {
        let (mut at_most, slots, mut index) = ([Needs::MAX; 4], &*self.slots, 0);
        while index < slots.len() {
            let ([none, one, two, _], misses) = (at_most, !slots[index].fits);
            at_most = [none & misses, one & misses | none, two & misses | one, Needs::MAX];
            index += 1;
        }
        at_most
    }

    /// Places the `pending` needs, and one way of each of the `choices`.
    fn extend(&mut self, pending: Needs, choices: &[[Needs; 2]]) {
        *self.fuel = self.fuel.saturating_sub(16 + choices.len());
        let room = self.by_room();
        let least = (self.slots.len() + usize::from(pending & room[0] != 0)).max(self.bound);
        if self.best.as_ref().is_some_and(|best| least >= best.len() || *self.fuel == 0) {
            return;
        }
        for tight in room {
            if pending & tight != 0 {
                return self.place((pending & tight).trailing_zeros() as usize, pending, choices);
            }
            if let Some(index) = choices.iter().position(|ways| ways[0] & tight != 0 && ways[1] & tight != 0) {
                let rest = [&choices[..index], &choices[index + 1..]].concat();
                return choices[index].into_iter().for_each(|way| self.extend(pending | way, &rest));
            }
        }
        self.best = Some(self.slots.clone());
    }

    fn place(&mut self, need: usize, pending: Needs, choices: &[[Needs; 2]]) {
        let pending = pending & !(1 << need);
        let hopeful = choices.iter().fold(pending, |all, ways| all | ways[0] | ways[1]) & self.friends[need];
        for index in 0..self.slots.len() {
            if self.slots[index].fits >> need & 1 == 0 {
                continue;
            }
            let mut rows = self.slots[index].rows.clone();
            rows.narrow(&self.needs[need].0);
            let narrowed = self.slot(rows, hopeful & self.slots[index].fits);
            let before = std::mem::replace(&mut self.slots[index], narrowed);
            self.extend(pending, choices);
            self.slots[index] = before;
        }
        self.slots.push(Slot { rows: self.needs[need].1.clone(), fits: hopeful });
        self.extend(pending, choices);
        self.slots.pop();
    }
}
