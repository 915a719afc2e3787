//! The arguments that logicov makes up where a parameter asks for behaviour rather than for a value.

mod formatter;
mod function;
mod writer;

pub use formatter::Formatting;
pub use function::{Answers, Callback, Current, Rule};
pub use writer::{OfBytes, OfText, Writer};

use super::Source;

/// Makes `value`, whose clones share what a call leaves in it, a part of the state. It is drawn from `position` on.
#[expect(unsafe_code)]
fn watched<T: Clone + PartialEq + std::fmt::Debug + 'static>(source: &mut Source, position: usize, value: T) -> T {
    source.aliases.cells += 1;
    source.announce(crate::value::both::<T>());
    // SAFETY: the copy is a `T`, and borrows nothing.
    unsafe { source.aliases.keep::<T, T>(position, || value.clone()) };
    value
}

/// Locks `lock`. What is behind those of the stand-ins is whole even after a panic.
fn locked<T>(lock: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    lock.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
