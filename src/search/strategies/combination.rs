//! Arguments for the criteria that combine blocks. Their rows are given, so only the values within
//! ranges, and the other arguments of a partial row, are left to find.

use std::rc::Rc;

use logicov_core::logic::{Partition, Random};
use logicov_core::suite::Hint;

use crate::exec::Runner;
use crate::input::{Choice, Dictionary, Tape};
use crate::search::Ending;

/// The calls spent on one row, unless the user sets a budget.
const TRIES: usize = 2000;

/// The choices that select the blocks of `row`, with the solver's `values` inside them.
fn pinned(partitions: &[Partition], row: &[Option<usize>], values: &[Hint]) -> Tape {
    let mut choices = Vec::new();
    for (index, (partition, block)) in partitions.iter().zip(row).enumerate() {
        choices.push(Choice::loose(0, 0));
        match (block, values.get(index)) {
            (None, _) => {}
            (Some(block), _) if partition.is_bool => choices.push(Choice::loose(u128::from(*block == 0), 1)),
            (Some(block), value) => {
                choices.extend([Choice::loose(0, 1), Choice::loose(*block as u128, 2)]);
                if let Some(Hint::Scalar(bits)) = value {
                    choices.push(Choice::loose(*bits, 3));
                }
            }
        }
    }
    Tape(choices)
}

/// A witness whose arguments are in the blocks of `row`, or why there is none.
pub(crate) fn in_blocks(runner: &mut Runner, row: &[Option<usize>], values: &[Hint]) -> Result<Tape, Ending> {
    let (model, tries) = (runner.model, runner.function.suite.tries.unwrap_or(TRIES));
    let mut dictionary = Dictionary { bold: true, ..Dictionary::default() };
    dictionary.own.extend(&model.literals);
    let dictionary = Rc::new(dictionary);
    for attempt in 0..tries.max(2) {
        let chance = (attempt > 1).then(|| (Random::new(attempt as u64), Rc::clone(&dictionary)));
        let sample = runner.run_with(pinned(&model.partitions, row, if attempt == 0 { values } else { &[] }), chance);
        if sample.is_valid() {
            return Ok(sample.tape);
        } else if row.iter().all(Option::is_some) && sample.tape.0.iter().all(|choice| choice.depth < 3) {
            return Err(Ending::Forbidden);
        }
    }
    Err(Ending::Spent(tries))
}
