//! One call into generated code: it builds the arguments from a tape, and does one task with them.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::returned::{Comparable, Returned, Storable};
use crate::debug::debug_text;
use crate::input::{Chance, Input, Labels, Source, Tape};
use crate::probe::{self, Stop};

/// What to do with the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Hand each to [`Call::show`].
    Show,
    /// Hand the value of `assume` to [`Call::admit`].
    Assume,
    /// Hand the result of the probe to [`Call::returned`].
    Probe,
    /// Hand the result of the real function to [`Call::returned`].
    Function,
    /// Hand the result of the oracle to [`Call::returned`].
    Oracle,
}

/// The generated function. It returns early if the choices build no arguments.
pub type Driver = fn(&mut Call);

/// A call to make.
pub(super) struct Request {
    pub task: Task,
    pub tape: Tape,
    pub chance: Chance,
    /// Whether the result's text is wanted.
    pub verbose: bool,
}

/// All that a call did.
pub(super) struct Reply {
    /// The choices that built the arguments.
    pub tape: Tape,
    /// Whether a parameter's type has values that no tape gives.
    pub partial: bool,
    /// After [`Task::Show`], the text of each argument that has a `Debug`, by its index.
    pub shown: BTreeMap<usize, String>,
    /// After [`Task::Show`], the names of the choices.
    pub labels: Labels,
    /// The result, if the task has one.
    pub result: Result<Option<Returned>, Stop>,
}

/// Makes one call. No other place runs the user's code.
pub(super) fn invoke(driver: Driver, Request { task, tape, chance, verbose }: Request) -> Reply {
    let mut source = Source::new(tape, chance);
    source.labels = (task == Task::Show).then(Labels::new);
    let mut call = Call { task, source, verbose, built: false, shown: BTreeMap::new(), admitted: true, result: None };
    let result = match probe::catch(&mut || driver(&mut call)) {
        // A constructor may reject its arguments by panicking.
        _ if !call.built => Err(Stop::NoArguments),
        Ok(()) if !call.admitted => Err(Stop::Inadmissible),
        Err(_) if task == Task::Assume => Err(Stop::Inadmissible),
        ended => ended.map(|()| call.result),
    };
    let labels = call.source.labels.take().unwrap_or_default();
    let (tape, partial) = call.source.finish();
    Reply { tape, partial, shown: call.shown, labels, result }
}

/// A call in progress: what the driver gets from the runtime, and gives back.
pub struct Call {
    task: Task,
    source: Source,
    /// Whether the result's text is wanted.
    verbose: bool,
    /// Whether all arguments were built.
    built: bool,
    /// The text of each argument, or of the result.
    shown: BTreeMap<usize, String>,
    admitted: bool,
    result: Option<Returned>,
}

impl Call {
    /// The source of the next argument.
    pub fn argument(&mut self) -> &mut Source {
        self.source.next_argument();
        &mut self.source
    }

    /// The task, once all arguments are built.
    pub fn begin(&mut self) -> Task {
        self.built = true;
        self.task
    }

    /// Takes the argument with this index, or the result, if its type has a `Debug`.
    pub fn show(&mut self, index: usize, value: Option<&dyn Debug>) {
        self.shown.extend(value.map(|value| (index, debug_text(value))));
    }

    /// Builds the next argument, and shows it if that is the task.
    pub fn scalar<T: Input + Debug>(&mut self) -> Option<T> {
        let value = self.argument().draw()?;
        if self.task == Task::Show {
            self.show(self.source.arguments() - 1, Some(&value));
        }
        Some(value)
    }

    /// Takes a result that is compared by its text alone, as a table does.
    pub fn returned_text<R: Storable>(&mut self, value: &R) {
        let text = value.text();
        self.shown.insert(0, text.clone());
        self.returned(text);
    }

    pub fn returned_scalar<R: Comparable + Debug>(&mut self, value: R) {
        if self.wants_text(&value) {
            self.show(0, Some(&value));
        }
        self.returned(value);
    }

    pub fn admit(&mut self, admitted: bool) {
        self.admitted = admitted;
    }

    /// Whether to [`show`](Self::show) the result before it is [`returned`](Self::returned).
    pub fn wants_text<R: Comparable>(&mut self, value: &R) -> bool {
        self.verbose || !value.equals(value)
    }

    pub fn returned<R: Comparable>(&mut self, value: R) {
        self.result = Some(Returned::new(value, self.shown.remove(&0)));
    }
}

/// Calls a closure that may move what it has captured, or hand it out.
pub fn once<R>(closure: impl FnOnce() -> R) -> R {
    closure()
}
