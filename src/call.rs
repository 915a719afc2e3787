//! One call into generated code: it builds the arguments from a tape, and does one task with them.

use std::any::Any;
use std::borrow::BorrowMut;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::rc::Rc;

use crate::debug::{canonical, debug_text};
use crate::input::{Input, Labels, Source};

/// What to do with the arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Hand each to [`Call::show`].
    Show,
    /// Hand the value of `assume` to [`Call::admit`].
    Assume,
    /// Hand the result of the probe to [`Call::returned`].
    Probe,
    /// Likewise, that of the real function.
    Function,
    /// Likewise, that of the oracle.
    Oracle,
}

/// The generated function. It returns early if the choices build no arguments.
pub type Driver = fn(&mut Call);

/// What generated code gets from the runtime, and gives back.
pub(crate) struct Exchange {
    task: Task,
    pub source: Source,
    /// Whether the result's text is wanted.
    verbose: bool,
    /// Whether all arguments were built.
    pub built: bool,
    /// The text of each argument, or of the result.
    pub shown: BTreeMap<usize, String>,
    pub admitted: bool,
    pub result: Option<Returned>,
}

impl Exchange {
    pub fn new(task: Task, mut source: Source, verbose: bool) -> Self {
        source.labels = (task == Task::Show).then(Labels::new);
        Self { task, source, verbose, built: false, shown: BTreeMap::new(), admitted: true, result: None }
    }
}

/// The exchange, as generated code sees it.
pub struct Call<'a>(pub(crate) &'a mut dyn BorrowMut<Exchange>);

impl Call<'_> {
    fn own(&mut self) -> &mut Exchange {
        (*self.0).borrow_mut()
    }

    /// The source of the next argument.
    pub fn argument(&mut self) -> &mut Source {
        let source = &mut self.own().source;
        source.next_argument();
        source
    }

    /// The task, once all arguments are built.
    pub fn begin(&mut self) -> Task {
        let own = self.own();
        own.built = true;
        own.task
    }

    /// Takes the argument with this index, or the result, if its type has a `Debug`.
    pub fn show(&mut self, index: usize, value: Option<&dyn Debug>) {
        self.own().shown.extend(value.map(|value| (index, debug_text(value))));
    }

    /// Builds the next argument, and shows it if that is the task.
    pub fn scalar<T: Input + Debug>(&mut self) -> Option<T> {
        let value = self.argument().draw()?;
        let own = self.own();
        if own.task == Task::Show {
            let index = own.source.arguments() - 1;
            self.show(index, Some(&value));
        }
        Some(value)
    }

    /// Takes a result that is compared by its text alone, as a table does.
    pub fn returned_text<R: Storable>(&mut self, value: &R) {
        let text = value.text();
        self.own().shown.insert(0, text.clone());
        self.returned(text);
    }

    pub fn returned_scalar<R: Comparable + Debug>(&mut self, value: R) {
        if self.wants_text(&value) {
            self.show(0, Some(&value));
        }
        self.returned(value);
    }

    pub fn admit(&mut self, admitted: bool) {
        self.own().admitted = admitted;
    }

    /// Whether to [`show`](Self::show) the result before it is [`returned`](Self::returned).
    pub fn wants_text<R: Comparable>(&mut self, value: &R) -> bool {
        self.own().verbose || !value.equals(value)
    }

    pub fn returned<R: Comparable>(&mut self, value: R) {
        let own = self.own();
        own.result =
            Some(Returned { is_nan: !value.equals(&value), value: Rc::new(value), text: own.shown.remove(&0) });
    }
}

/// Calls a closure that may move what it has captured, or hand it out.
pub fn once<R>(closure: impl FnOnce() -> R) -> R {
    closure()
}

/// A type of result.
#[diagnostic::on_unimplemented(
    message = "logicov cannot compare results of type `{Self}`",
    label = "the function's result is compared with the oracle's",
    note = "implement `PartialEq` for it; `#[cfg_attr(test, derive(PartialEq))]` is enough"
)]
pub trait Comparable: Any {
    fn equals(&self, other: &dyn Any) -> bool;
}

#[diagnostic::do_not_recommend]
impl<T: PartialEq + 'static> Comparable for T {
    fn equals(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(self)
    }
}

/// A type of result that an approved table can hold.
#[diagnostic::on_unimplemented(
    message = "results of type `{Self}` cannot be stored in an approved table",
    label = "without an `oracle`, the `Debug` text of each result is stored",
    note = "add `#[cfg_attr(test, derive(Debug))]` to the type, or `oracle = ..` to the attribute"
)]
pub trait Storable {
    fn text(&self) -> String;
}

#[diagnostic::do_not_recommend]
impl<T: Debug> Storable for T {
    fn text(&self) -> String {
        canonical(&debug_text(self))
    }
}

/// A result of the function, its probe or its oracle.
#[derive(Clone)]
pub(crate) struct Returned {
    value: Rc<dyn Comparable>,
    /// Whether it is, or holds, something that is not equal to itself.
    is_nan: bool,
    pub text: Option<String>,
}

/// Two results that hold a NaN are equal if they print alike.
impl PartialEq for Returned {
    fn eq(&self, other: &Self) -> bool {
        self.value.equals(&*other.value) || self.is_nan && other.is_nan && self.text == other.text
    }
}
