//! The recorder, which instrumented code calls. `cargo logicov measure` compiles it with the user's own compiler.
//!
//! Every process maps one file of 32-bit words, and marks cells in it. So nothing is lost when a process aborts, and
//! nothing allocates or locks. The command's `measure/marks.rs` says how the file starts, and `record::Table` in
//! `logicov-analysis` what follows. With `cfg(bare)`, the recorder does without `std`, and so without the names of tests.
#![cfg_attr(bare, no_std)]

pub mod comparison;
pub mod guess;
mod mapping;
#[cfg(not(bare))]
mod names;

use core::hint::black_box;
use core::ops::ControlFlow;
use core::sync::atomic::{AtomicU32, Ordering};
use core::task::Poll;
pub use core::{cfg, concat, option_env, stringify};

use self::mapping::word;

const LEAF: u32 = 1 << 31;
/// The mark of a test that has no name. Those of others are greater.
const UNNAMED: u32 = 1;

/// A number that the compiler and the processor work out differently, since each has its own way to make a NaN.
const fn fingerprint() -> u64 {
    let (zero, quiet, signalling) = black_box((0f32, f32::from_bits(0x7fc0_0001), f32::from_bits(0x7f80_0002)));
    ((zero / zero).to_bits() as u64) << 32 | (quiet + signalling).to_bits() as u64
}

/// Whether a `const fn` is being run, and not evaluated by the compiler, which lets it touch no `static mut`.
const fn is_running() -> bool {
    fingerprint() != const { fingerprint() }
}

const fn is_set(bit: usize, state: &[u64]) -> bool {
    state[bit / 64] >> (bit % 64) & 1 == 1
}

/// Notes the `value` of an operand.
pub const fn test(value: bool, bit: usize, state: &mut [u64]) -> bool {
    state[bit / 64] = state[bit / 64] & !(1 << (bit % 64)) | (value as u64) << (bit % 64);
    value
}

pub const fn set(bit: usize, state: &mut [u64]) -> bool {
    test(true, bit, state)
}

/// Notes the operands of a boolean `let` that has this `value`, and so many `bits` in its `own` state.
pub const fn fold(value: bool, own: &[u64], mut bits: usize, first: usize, state: &mut [u64]) -> bool {
    while bits > 0 {
        bits -= 1;
        test(is_set(bits, own), first + bits, state);
    }
    value
}

/// The offset of the lowest bit that is set among `count` from `first` on, or else `count`.
const fn lowest(first: usize, count: usize, state: &[u64]) -> usize {
    let mut offset = 0;
    while offset < count && !is_set(first + offset, state) {
        offset += 1;
    }
    offset
}

/// Forgets the alternative of an arm for which its guard has just failed.
pub const fn pass_over(first: usize, count: usize, state: &mut [u64]) -> bool {
    let offset = lowest(first, count, state);
    offset < count && test(false, first + offset, state)
}

/// The cell for the row in `state`, which has given `outcome`, in the tree at `node`.
const fn leaf(mut node: usize, outcome: bool, state: &[u64]) -> Option<usize> {
    const fn read(position: usize) -> u32 {
        // SAFETY: the word is mapped, and only cells are written.
        if let Some(word) = word(position) { unsafe { *word } } else { 0 }
    }
    loop {
        let first = read(node);
        if first == LEAF + outcome as u32 {
            return Some(node + 1);
        } else if first as usize / 64 >= state.len() {
            return None;
        }
        match read(node + 1 + is_set(first as usize, state) as usize) {
            0 => return None,
            distance => node += distance as usize,
        }
    }
}

/// The functions that mark a cell, on top of a module's own `is_on` and `mark`.
macro_rules! markers {
    ($($constness:ident)?) => {
        /// A point is reached.
        #[inline(never)]
        pub $($constness)? fn hit(cell: usize) {
            if is_on() {
                mark(cell);
            }
        }

        /// A point is reached once `value` is there.
        pub $($constness)? fn after<T>(cell: usize, value: T) -> T {
            hit(cell);
            value
        }

        /// A decision of one condition has this `value`.
        pub $($constness)? fn outcome(cells: usize, value: bool) -> bool {
            hit(cells + value as usize);
            value
        }

        /// Any other decision has this `value`.
        pub $($constness)? fn row(tree: usize, value: bool, state: &[u64]) -> bool {
            if is_on() {
                if let Some(cell) = crate::leaf(tree, value, state) {
                    mark(cell);
                }
            }
            value
        }

        /// Ends the evaluation of a guard as false, if the bit `begun` says that there is one, and clears its state.
        pub $($constness)? fn failed(tree: usize, begun: usize, state: &mut [u64]) -> bool {
            if crate::is_set(begun, state) {
                row(tree, false, state);
            }
            let mut index = 0;
            while index < state.len() {
                state[index] = 0;
                index += 1;
            }
            false
        }

        /// An arm is entered by the first of its alternatives that matches.
        pub $($constness)? fn entered(cells: usize, first: usize, count: usize, state: &[u64]) {
            let offset = crate::lowest(first, count, state);
            if offset < count {
                hit(cells + offset);
            }
        }
    };
}

/// For code that only ever runs.
pub mod running {
    use super::*;

    markers!();

    fn is_on() -> bool {
        true
    }

    /// Of all tests that get here, the cell keeps the same one in whichever order they run.
    fn mark(cell: usize) {
        #[cfg(bare)]
        let test = UNNAMED;
        #[cfg(not(bare))]
        let test = names::current();
        // SAFETY: the word is mapped and aligned.
        if let Some(cell) = word(cell).map(|word| unsafe { AtomicU32::from_ptr(word) }) {
            if cell.load(Ordering::Relaxed) < test {
                cell.fetch_max(test, Ordering::Relaxed);
            }
        }
    }
}

/// For code that the compiler may evaluate too.
pub mod constant {
    use super::{UNNAMED, is_running as is_on, word};

    markers!(const);

    const fn mark(cell: usize) {
        if let Some(cell) = word(cell) {
            // SAFETY: the word is mapped. A `const fn` has no atomics, but threads that race here write the same value.
            unsafe {
                if *cell == 0 {
                    *cell = UNNAMED;
                }
            }
        }
    }
}

/// What `?` can be applied to.
pub trait Question {
    fn returns(&self) -> bool;
}

macro_rules! questions {
    ($([$($generics:ident),*] $ty:ty => $pattern:pat,)*) => {$(
        impl<$($generics),*> Question for $ty {
            fn returns(&self) -> bool {
                matches!(self, $pattern)
            }
        }
    )*};
}

questions! {
    [T] Option<T> => None,
    [T, E] Result<T, E> => Err(_),
    [B, C] ControlFlow<B, C> => ControlFlow::Break(_),
    [T, E] Poll<Result<T, E>> => Poll::Ready(Err(_)),
    [T, E] Poll<Option<Result<T, E>>> => Poll::Ready(Some(Err(_))),
}

/// A point is reached if `?` returns on `value`.
pub fn question<T: Question>(cell: usize, value: T) -> T {
    if value.returns() {
        running::hit(cell);
    }
    value
}
