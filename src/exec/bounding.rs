//! Finding out which number makes a call too costly, so that only that one is kept small.
//!
//! A bound is one of a few fixed steps, far apart. Where between two of them a machine runs out of time makes no
//! difference, so the bounds, and the inputs that are found within them, are the same on every machine.

use std::collections::BTreeSet;

use logicov_core::logic::{Literal, SMALL};
use logicov_core::suite::Suite;

use crate::input::bounds::{Slot, magnitude, slot};
use crate::input::{Bounds, TINY, Tape};

/// The numbers that are each shown to be too costly alone, after which all the others are taken to be.
const MAX_CULPRITS: usize = 3;

/// What became of a call on an input that was made smaller.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cost {
    Affordable,
    TooHigh,
    /// No call was made, since the arguments are not admitted.
    Unknown,
}

/// The steps, from the greatest down. The first leaves room for the numbers that the code names.
pub(super) fn steps(suite: &Suite) -> Vec<u64> {
    let named = suite.model.literals.iter().chain(&suite.nearby.called).filter_map(|literal| match literal {
        Literal::Integer(value) => Some(u64::try_from(*value).unwrap_or(u64::MAX)),
        _ => None,
    });
    let small = u64::from(SMALL) - 1;
    let room = named.max().map(|most| most.saturating_mul(2).min(u64::MAX - 1)).filter(|room| *room > small);
    room.into_iter().chain([small, 255, TINY as u64]).collect()
}

/// Tightens `bounds` so that they keep out `tape`, which is too costly, if a smaller input is not.
pub(super) fn tighten(bounds: &mut Bounds, steps: &[u64], mut tape: Tape, cost: &mut dyn FnMut(Tape) -> Cost) {
    for &most in steps {
        let slots = slots_beyond(&tape, most);
        let cut = |spared: Option<&Slot>| {
            let mut cut = tape.clone();
            for (index, _) in slots.iter().filter(|(_, slot)| Some(slot) != spared) {
                cut.0[*index] = tape.0[*index].with_number((most as f64).copysign(tape.0[*index].number()));
            }
            cut
        };
        let smaller = cut(None);
        match if smaller == tape { Cost::TooHigh } else { cost(smaller.clone()) } {
            Cost::TooHigh => tape = smaller,
            Cost::Unknown => return,
            // The first run may have been slow for a reason that has passed.
            Cost::Affordable if cost(tape.clone()) != Cost::TooHigh => return,
            Cost::Affordable => {
                let all: BTreeSet<_> = slots.iter().map(|(_, slot)| slot).collect();
                let is_culprit = |slot: &&&Slot| cost(cut(Some(slot))) == Cost::TooHigh;
                let culprits: BTreeSet<_> = all.iter().filter(is_culprit).take(MAX_CULPRITS).copied().collect();
                // If none is too costly alone, they are so together.
                let guilty = if (1..MAX_CULPRITS).contains(&culprits.len()) { culprits } else { all };
                return guilty.into_iter().for_each(|slot| bounds.tighten(slot.clone(), most));
            }
        }
    }
}

/// The index and the slot of each choice whose magnitude is above `most`.
fn slots_beyond(tape: &Tape, most: u64) -> Vec<(usize, Slot)> {
    let beyond = tape.0.iter().enumerate().filter(|(_, choice)| magnitude(choice) > most);
    beyond.map(|(index, choice)| (index, slot(&tape.0[..index], choice.depth))).collect()
}

#[cfg(test)]
mod tests {
    use super::{Cost, tighten};
    use crate::input::{Bounds, Choice, Kind, Tape};

    /// The bound of each argument, for a function of three that is too costly where `is_costly` holds.
    fn bounds(arguments: [u128; 3], is_costly: fn([u128; 3]) -> bool) -> Vec<(usize, u64)> {
        let number = |value| Choice { depth: 1, ..Choice::between(Kind::Unsigned, 0, u64::MAX.into(), "").with(value) };
        let tape = Tape(
            arguments.iter().flat_map(|&value| [Choice::between(Kind::Variant, 0, 0, ""), number(value)]).collect(),
        );
        let mut bounds = Bounds::default();
        let mut cost =
            |tape: Tape| if is_costly([1, 3, 5].map(|at| tape.0[at].value)) { Cost::TooHigh } else { Cost::Affordable };
        tighten(&mut bounds, &[4095, 255, 20], tape, &mut cost);
        bounds.by_argument().into_iter().collect()
    }

    #[test]
    fn only_the_numbers_that_cost_are_bounded_and_only_as_far_as_they_must_be() {
        const HUGE: u128 = 1 << 40;
        assert_eq!(bounds([HUGE; 3], |[_, n, _]| n > 1 << 20), [(1, 4095)]);
        assert_eq!(bounds([HUGE; 3], |[_, _, n]| n > 35), [(2, 20)]);
        assert_eq!(bounds([HUGE, 7, HUGE], |[a, _, b]| a.min(b) > 1 << 20), [(0, 4095), (2, 4095)]);
        assert_eq!(bounds([HUGE, 0, HUGE], |[_, n, _]| n == 0), []);
    }

    #[test]
    fn a_faster_machine_finds_the_same_bound() {
        let limits: [fn([u128; 3]) -> bool; 2] = [|[n, ..]| n > 1 << 16, |[n, ..]| n > 1 << 30];
        assert_eq!(limits.map(|is_costly| bounds([1 << 31, 0, 0], is_costly)), [[(0, 4095)], [(0, 4095)]]);
    }
}
