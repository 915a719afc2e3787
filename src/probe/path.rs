//! The probe's reports of the control-flow graph.

use super::{Operand, with_trace};

pub fn pass(point: usize) {
    with_trace(|trace| {
        if !trace.muted {
            trace.path.push(point);
        }
    });
}

/// Passes the operand of a `?` through, which returns unless [`pass_instead`] follows.
pub fn may_pass<T>(point: usize, value: T) -> T {
    pass(point);
    value
}

pub fn pass_instead<T>(point: usize, value: T) -> T {
    with_trace(|trace| trace.path.last_mut().filter(|_| !trace.muted).map(|last| *last = point));
    value
}

pub fn amounts_to<T>(number: &T, value: u128) -> bool {
    Operand::of(number).bits() == Some(value)
}

/// The items of a `for` loop. `point` is passed when they run out, and so not after a `break`.
pub fn until<I: IntoIterator>(point: usize, items: I) -> Until<I::IntoIter> {
    Until { point, items: items.into_iter() }
}

/// The borrow checker would take an `impl Iterator` to have a destructor, which keeps its list borrowed.
pub struct Until<I> {
    point: usize,
    items: I,
}

impl<I: Iterator> Iterator for Until<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next();
        if item.is_none() {
            pass(self.point);
        }
        item
    }
}
