//! Making an input *rich*: it takes the same way, with longer lists and with numbers that are all different.
//!
//! Rows are as simple as can be, and zeros hide much: a factor, an overflow, an assignment of zero.

use std::collections::HashSet;
use std::rc::Rc;

use super::parts;
use super::trial::{Trial, Trials};
use crate::input::{Choice, Kind, Tape};

/// The most parts of one base that are made rich.
const MAX_PARTS: usize = 96;
/// The length to which a list grows: it then has a first, a middle and a last element.
const RICH_LENGTH: usize = 3;
/// What is added to a number, the greatest first. None is round, so that a division leaves a remainder.
const LARGE: [Steps; 4] =
    [[1237.0, 173.0, 37.0, 7.0], [859.0, 113.0, 23.0, 5.0], [571.0, 67.0, 13.0, 3.0], [347.0, 53.0, 11.0, 2.0]];
const SMALL: [Steps; 4] = [[3.0, 2.0, 1.0, 0.0], [19.0, 6.0, 2.0, 1.0], [10.0, 4.0, 3.0, 1.0], [29.0, 9.0, 5.0, 1.0]];

/// The longest text that grows.
const MAX_TEXT: usize = 32;

type Steps = [f64; 4];

/// How great the numbers become.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Scale {
    Large,
    Small,
    /// The product of two integers wraps to zero.
    HalfWidth,
    /// The sum of two integers overflows.
    FullWidth,
}

impl Scale {
    /// The values to try for `choice`, the best first, when this many numbers have `moved`.
    fn values(self, choice: Choice, moved: usize) -> Vec<Choice> {
        let most = choice.with(choice.max);
        match self {
            Self::Large => farther(choice, LARGE[moved % LARGE.len()]),
            Self::Small => farther(choice, SMALL[moved % SMALL.len()]),
            _ if !matches!(choice.kind, Kind::Signed | Kind::Unsigned) => Vec::new(),
            Self::HalfWidth => vec![choice.with_bits(1 << (128 - most.bits().leading_zeros()).div_ceil(2))],
            Self::FullWidth => [-1.0, -3.0, -9.0].map(|step| most.plus(step - moved as f64)).into(),
        }
    }
}

/// An input like `trial` in which few parts are zero or empty.
pub(super) fn enriched(trials: &mut Trials, mut trial: Rc<Trial>, scale: Scale) -> Rc<Trial> {
    let mut moved = HashSet::new();
    // A number may have room only once a later one has moved.
    for is_first_pass in [true, false] {
        for number in 0..MAX_PARTS {
            let Some(&(index, _)) = parts(&trial.tape, None, 0).get(number) else { break };
            let (tape, choice) = (&trial.tape, trial.tape.0[index]);
            let others = match choice.kind {
                _ if moved.contains(&number) => continue,
                Kind::Length | Kind::Text | Kind::Variant if !is_first_pass => continue,
                Kind::Length | Kind::Text => longer(tape, index),
                Kind::Variant => {
                    let others = (0..=choice.max.min(7)).filter(|&value| value != choice.value);
                    others.map(|value| tape.spliced(tape.subtree(index), &[choice.with(value)], choice.depth)).collect()
                }
                _ => scale.values(choice, moved.len()).into_iter().map(|own| tape.with(index, own)).collect(),
            };
            let is_richer = |other: &Rc<Trial>| match choice.kind {
                // More elements give the conditions of a loop more values.
                Kind::Length => {
                    let facts = other.facts();
                    other.shape == trial.shape && trial.facts().iter().all(|fact| facts.contains(fact))
                }
                Kind::Text => other.shape == trial.shape && trial.points.iter().all(|own| other.points.contains(own)),
                Kind::Variant => {
                    other.has_way_of(&trial)
                        && (other.changed.len(), other.tape.0.len()) > (trial.changed.len(), trial.tape.0.len())
                }
                _ => other.has_way_of(&trial) && other.changed.len() >= trial.changed.len(),
            };
            if let Some(richer) = others.into_iter().map(|tape| trials.run(tape)).find(is_richer) {
                moved.extend(choice.kind.is_scalar().then_some(number));
                trial = richer;
            }
        }
    }
    trial
}

/// `choice` with each of `steps` added, and then taken away, where its type has room for that.
fn farther(choice: Choice, steps: Steps) -> Vec<Choice> {
    let steps = match choice.kind {
        Kind::Char => [steps[3], steps[3], 1.0, 1.0],
        Kind::Float { .. } => [steps[1] + 0.7, steps[2] + 0.3, steps[3] + 0.1, steps[3].max(1.0) / 10.0],
        _ => steps,
    };
    let moved = steps.into_iter().chain(steps.map(|step| -step)).map(|step| match choice.kind {
        Kind::Float { .. } => choice.with_number(((choice.number() + step) * 100.0).round() / 100.0),
        _ => choice.plus(step),
    });
    moved.filter(|own| ![choice.value, own.min, own.max, own.simplest().value].contains(&own.value)).collect()
}

/// `tape` with a longer list or text at `list`, in several ways. What a list has now comes last where it can.
fn longer(tape: &Tape, list: usize) -> Vec<Tape> {
    let (elements, is_text) = (tape.children(Some(list)), tape.0[list].kind == Kind::Text);
    let (count, last) = (elements.len(), elements.last().map(|&last| tape.0[tape.subtree(last)].to_vec()));
    let added = if is_text && count < MAX_TEXT { 2 } else { RICH_LENGTH.saturating_sub(count) };
    let units: &[u8] = if is_text { b"bB1" } else { &[0, 1] };
    let repeated =
        units.iter().map(|&unit| vec![Choice::loose(unit.into(), 0)]).chain(last).map(|own| own.repeat(added));
    let distinct = (1..=added as u128).map(|value| Choice::loose(value, 0)).collect();
    let fillers = repeated.chain((!is_text).then_some(distinct));
    let grown = |filler: Vec<Choice>| {
        // A text may have to start and to end as it does.
        let places = (0..=count).rev().filter(move |_| is_text).chain([0, count]);
        places.map(move |at| tape.with_elements(list, at..at, &filler))
    };
    fillers.filter(|_| added > 0).flat_map(grown).collect()
}
