//! Keeping single numbers of the arguments small.

use logicov_core::structs;
use logicov_core::wire::Wire;

use super::{Choice, Kind, Tape};

/// The size of an input on which no correct function takes long.
pub(crate) const TINY: usize = 20;

/// Which number of the arguments a choice is: the index of its argument, and then of each part that leads to it. All
/// elements of a list are one part.
pub(crate) type Slot = Vec<u32>;

/// The greatest magnitude of some slots.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Bounds {
    limits: Vec<(Slot, u64)>,
}

structs! { Bounds { limits } }

/// How much work `choice` may ask of a function.
pub(crate) fn magnitude(choice: &Choice) -> u64 {
    if matches!(choice.kind, Kind::Variant | Kind::Char) { 0 } else { choice.number().abs() as u64 }
}

/// The slot of a choice at `depth` that follows those `before` it.
pub(crate) fn slot(before: &[Choice], mut depth: u32) -> Slot {
    let mut slot = vec![0];
    for choice in before.iter().rev() {
        if choice.depth == depth {
            slot[0] += 1;
        } else if choice.depth < depth {
            slot[0] *= u32::from(!choice.kind.is_list());
            slot.insert(0, 0);
            depth = choice.depth;
        }
    }
    slot
}

impl Bounds {
    pub fn is_empty(&self) -> bool {
        self.limits.is_empty()
    }

    /// The index of each argument that has a bound, with the least that it has.
    pub fn by_argument(&self) -> std::collections::BTreeMap<usize, u64> {
        let mut limits: Vec<_> = self.limits.iter().map(|(slot, most)| (slot[0] as usize, *most)).collect();
        limits.sort_unstable_by(|a, b| b.cmp(a));
        limits.into_iter().collect()
    }

    /// Keeps `slot` within `most`.
    pub fn tighten(&mut self, slot: Slot, most: u64) {
        match self.limits.iter_mut().find(|(own, _)| *own == slot) {
            Some((_, own)) => *own = most.min(*own),
            None => self.limits.push((slot, most)),
        }
    }

    /// Loosens the bounds as far as `tape` needs, which is known not to be too costly.
    pub fn admit(&mut self, tape: &Tape) {
        for (own, most) in &mut self.limits {
            for (index, choice) in tape.0.iter().enumerate() {
                if magnitude(choice) > *most && slot(&tape.0[..index], choice.depth) == *own {
                    *most = magnitude(choice);
                }
            }
        }
    }

    /// `choice`, or a value within the bound of its slot. It follows the choices `before`.
    pub(super) fn apply(&self, before: &[Choice], choice: Choice) -> Choice {
        if self.limits.iter().all(|(_, most)| magnitude(&choice) <= *most) {
            return choice;
        }
        let own = slot(before, choice.depth);
        match self.limits.iter().find(|(slot, most)| *slot == own && magnitude(&choice) > *most) {
            // The remainder spreads large values out, where the bound itself would be the costliest that there is.
            Some((_, most)) => choice.with_number(((magnitude(&choice) % (most + 1)) as f64).copysign(choice.number())),
            None => choice,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Choice, Source, Tape};
    use super::{Bounds, slot};

    type Arguments = (Vec<(u32, i32)>, u32);

    fn draw(bounds: Bounds) -> (Arguments, Tape) {
        let numbers = [(0, 0), (2, 1), (0, 2), (5000, 3), (-5000, 3), (0, 2), (6000, 3), (-7, 3), (0, 0), (9000, 1)];
        let choices = numbers.map(|(number, depth): (i128, _)| Choice::loose(number as u128, depth));
        let mut source = Source::new(Tape(choices.into()), None, bounds);
        source.next_argument();
        let list = source.draw().unwrap();
        source.next_argument();
        ((list, source.draw().unwrap()), source.finish().0)
    }

    #[test]
    fn a_bound_holds_one_number_in_every_element_and_no_other() {
        let (whole, tape) = draw(Bounds::default());
        assert_eq!(whole, (vec![(5000, -5000), (6000, -7)], 9000));
        let bounded = |index: usize| {
            let mut bounds = Bounds::default();
            bounds.tighten(slot(&tape.0[..index], tape.0[index].depth), 999);
            bounds
        };
        assert_eq!(draw(bounded(6)).0, (vec![(0, -5000), (0, -7)], 9000));
        assert_eq!(draw(bounded(7)).0, (vec![(5000, 0), (6000, -7)], 9000));
        let mut last = bounded(9);
        assert_eq!((draw(last.clone()).0.1, last.by_argument()), (0, [(1, 999)].into()));
        last.admit(&tape);
        assert_eq!(draw(last).0, whole);
    }
}
