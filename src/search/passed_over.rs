//! The admitted inputs on which a survey could not compare function and oracle.

use std::collections::{BTreeMap, HashSet};

use logicov_core::record::Obstacle;

use crate::exec::Sample;
use crate::input::Tape;
use crate::probe::Stop;

/// The inputs that are kept of each kind.
const KEPT: usize = 8;

/// The inputs that were passed over for one reason.
#[derive(Clone, Default)]
pub(crate) struct Inputs {
    pub count: usize,
    /// The smallest few, in order of size.
    pub smallest: Vec<Tape>,
    /// The smallest of the others, if there are more.
    pub next: Option<Tape>,
}

#[derive(Default)]
pub(super) struct PassedOver {
    pub by_obstacle: BTreeMap<Obstacle, Inputs>,
    /// The fingerprints of the inputs that are counted.
    seen: HashSet<u64>,
}

impl PassedOver {
    /// Counts `sample`, if it is a new input that could not be compared.
    pub fn offer(&mut self, sample: &Sample) {
        let is_given_up = |stop: &Stop| *stop == Stop::OutOfFuel || stop.is_costly();
        let obstacle = match (&sample.result, &sample.expected) {
            (Err(stop), _) if is_given_up(stop) => Obstacle::FunctionGivenUp,
            (Err(_), Some(Err(stop))) if is_given_up(stop) => Obstacle::OracleGivenUp,
            (Err(_), Some(Err(_))) => Obstacle::OraclePanics,
            _ => return,
        };
        if self.seen.insert(sample.tape.fingerprint()) {
            let (Inputs { count, smallest, next }, size) =
                (self.by_obstacle.entry(obstacle).or_default(), sample.tape.size());
            *count += 1;
            smallest.insert(smallest.partition_point(|kept| kept.size() <= size), sample.tape.clone());
            if smallest.len() > KEPT {
                *next = next.take().into_iter().chain(smallest.pop()).min_by_key(Tape::size);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use logicov_core::criteria::Criterion;

    use super::{Obstacle, PassedOver};
    use crate::exec::Runner;
    use crate::fixtures::{ENDLESS, PANICS, arguments, function, tape};

    #[test]
    fn each_input_that_was_given_up_counts_once() {
        let (mut runner, mut passed) = (Runner::for_plan(function(Criterion::Agrees), 0), PassedOver::default());
        for (x, b) in [(0, true), (PANICS, false), (ENDLESS, true), (ENDLESS, false), (ENDLESS, true)] {
            passed.offer(&runner.run(tape(x, b)));
        }
        let inputs = passed.by_obstacle.remove(&Obstacle::FunctionGivenUp).unwrap();
        assert_eq!(inputs.smallest.iter().map(arguments).collect::<Vec<_>>(), [(ENDLESS, true), (ENDLESS, false)]);
        assert!(inputs.count == 2 && passed.by_obstacle.is_empty());
    }
}
