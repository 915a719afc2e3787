//! Giving two witnesses surroundings in which the outcome of their decision shows in the function's result.

use super::{Polisher, SURROUNDINGS, Side};
use crate::call::Returned;
use crate::input::{Choice, Kind, Tape};
use crate::search::shrink::Shrinker;

impl Polisher<'_> {
    fn result(&mut self, tape: &Tape) -> Option<Returned> {
        self.runner.run(tape.clone()).result.ok()
    }

    /// `second` made as like `tape` as its row allows, if the function tells the two apart.
    fn contrast(&mut self, tape: &Tape, second: &Side) -> Option<Tape> {
        let near = self.approach(second, tape, false);
        (self.result(tape) != self.result(&near)).then_some(near)
    }

    /// Gives both sides surroundings in which the function has different results for them.
    pub(super) fn show_outcome(&mut self, first: &mut Side, second: &mut Side, others: &[Tape]) {
        let limit = self.deadline.min(self.runner.calls + 3000);
        // A result that is computed from zeros is often the same on both sides.
        let start = first.tape.clone();
        let lively = [1.0, 7.0, 1000.0].map(|size| {
            let grown = |choice: &Choice| match choice.kind {
                Kind::Variant | Kind::Char => *choice,
                Kind::Length | Kind::Text => choice.plus(1.0),
                _ => choice.simplest().plus(size),
            };
            Tape(start.0.iter().map(grown).collect())
        });
        let is_tame = self.runner.subject.loaded().ceiling.is_none();
        let lively = lively.iter().take(if is_tame { 3 } else { 2 });
        for surroundings in [&start].into_iter().chain(others.iter().rev().take(SURROUNDINGS)).chain(lively) {
            let moved = self.approach(first, surroundings, false);
            let Some(mut near) = self.contrast(&moved, second) else {
                if self.runner.calls > limit {
                    return;
                }
                continue;
            };
            let mut shows = |tape| {
                let tape = self.holds(first, tape).filter(|_| self.runner.calls <= limit)?.tape;
                near = self.contrast(&tape, second)?;
                Some(tape)
            };
            let simplest = if moved == first.tape { moved } else { Shrinker::new(moved, &mut shows).shrink() };
            (first.tape, second.tape) = (simplest, near);
            return;
        }
    }
}
