//! Functions that are made up: a [`Rule`] for one that has a result, and a [`Callback`] for one that has none.

use std::fmt::{self, Debug};
use std::sync::{Arc, Mutex};
use std::thread::{self, ThreadId};

use logicov_core::text::lasting_hash;

use super::{locked, watched};
use crate::debug::{debug_text, lasting};
use crate::input::{Bounds, Form, Input, Kind, Source, Tape};

/// A pure function: the key of its arguments picks one of its results.
pub struct Rule<R> {
    results: Vec<R>,
    answers: Answers,
}

/// The choices of each result of a rule. Each call builds its result afresh, so that needs no `Clone`.
#[derive(Clone)]
pub struct Answers(Arc<[Tape]>);

impl<R: Input> Input for Rule<R> {
    fn draw(source: &mut Source) -> Option<Self> {
        source.label(Form::Parts, &[("", &["returns", "or"])]);
        let result = |source: &mut Source| {
            let position = source.position();
            Some((source.draw::<R>()?, source.choices_since(position)))
        };
        let first = result(source)?;
        let (results, tapes): (_, Vec<_>) = [first].into_iter().chain(source.elements(Kind::Length, result)?).unzip();
        Some(Self { results, answers: Answers(tapes.into()) })
    }
}

impl<R> Rule<R> {
    pub fn behaviour(&self) -> Answers {
        self.answers.clone()
    }
}

impl<R: Debug> Debug for Rule<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.results[..] {
            [only] => write!(formatter, "|..| {only:?}"),
            all => write!(formatter, "|args| {all:?}[key(args) % {}]", all.len()),
        }
    }
}

/// A lone integer itself, and else a hash of the texts of the `arguments` that have one. Tables rest on it, so it must stay.
fn key(arguments: &[Option<&dyn Debug>]) -> i128 {
    let text = arguments.iter().flatten().map(|own| lasting(&debug_text(own))).collect::<Vec<_>>().join(", ");
    // The low bits of the hash alone would not tell the order of the arguments.
    text.parse().unwrap_or_else(|_| (lasting_hash(&text).wrapping_mul(0x9E37_79B1) >> 8).into())
}

impl Answers {
    pub fn answer<R: Input>(&self, arguments: &[Option<&dyn Debug>]) -> R {
        let index = if self.0.len() == 1 { 0 } else { key(arguments).rem_euclid(self.0.len() as i128) as usize };
        let result = Source::new(self.0[index].clone(), None, Bounds::default()).draw();
        result.expect("an `Input` builds the same value from the same choices")
    }
}

/// A function that returns nothing, and so is there to be called. The arguments of its calls are a part of the state.
#[derive(Clone, Default)]
pub struct Callback(Arc<Mutex<Vec<String>>>);

impl Input for Callback {
    const COMPLETE: bool = true;

    #[inline]
    fn draw(source: &mut Source) -> Option<Self> {
        source.variant(1, |source, _| {
            source.label(Form::Parts, &[]);
            let position = source.position() - 1;
            Some(watched(source, position, Self::default()))
        })
    }
}

impl Callback {
    pub fn behaviour(&self) -> Self {
        self.clone()
    }

    pub fn record(&self, arguments: &[&dyn Debug]) {
        let text = arguments.iter().map(|own| debug_text(own)).collect::<Vec<_>>().join(", ");
        locked(&self.0).push(if arguments.len() == 1 { text } else { format!("({text})") });
    }

    fn calls(&self) -> Vec<String> {
        locked(&self.0).clone()
    }
}

impl PartialEq for Callback {
    fn eq(&self, other: &Self) -> bool {
        self.calls() == other.calls()
    }
}

impl Debug for Callback {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Callback {{ calls: [{}] }}", self.calls().join(", "))
    }
}

/// What one made-up function does in the call that each thread is making, the latest last.
pub struct Current<T>(Mutex<Vec<(ThreadId, T)>>);

impl<T: Clone> Current<T> {
    #[expect(clippy::new_without_default, reason = "it is only ever a `static`")]
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn set(&self, behaviour: T) {
        let (mut all, id) = (locked(&self.0), thread::current().id());
        all.retain(|(own, _)| *own != id);
        all.push((id, behaviour));
    }

    /// A thread that the function itself has started gets the latest.
    pub fn get(&self) -> T {
        let (all, id) = (locked(&self.0), thread::current().id());
        let own = all.iter().find(|(own, _)| *own == id).or(all.last());
        own.expect("it is set before the function is handed out").1.clone()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_stay_as_tables_know_them() {
        let keys = [super::key(&[Some(&-7), None]), super::key(&[Some(&"a")]), super::key(&[Some(&1), Some(&2)])];
        assert_eq!(keys, [-7, 1_272_922, 3_272_806]);
    }
}
