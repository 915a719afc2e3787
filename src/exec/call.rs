//! One call into generated code: it builds the arguments from a tape, and does one task with them.

use std::borrow::BorrowMut;
use std::collections::BTreeMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use logicov_core::suite::Suite;

use super::returned::{Judge, Standard, State, Storable, Text, Values, glimpse_of};
use crate::debug::debug_text;
use crate::input::{Input, Source};
use crate::probe::{self, Stop};
use crate::value::{Value, Ways, both};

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

/// How much of what a call does is kept, to compare or to show it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Observed {
    Nothing,
    /// The result, and the arguments that are known to be able to change.
    Known,
    /// Also a glimpse of each argument that the user's own code has built, since it may hold a cell.
    All,
}

/// The generated function. It returns early if the choices build no arguments.
pub type Driver = fn(&mut Call);

/// The user's code, and what of it is compared.
pub(crate) struct Callee {
    driver: Driver,
    suite: &'static Suite,
    /// Per parameter, the paths within it that are left out, or `None` if all of it is.
    ignored: Vec<Option<Vec<String>>>,
    /// The first stop for the lack of a runtime.
    pub stall: OnceLock<Stop>,
}

impl Callee {
    pub fn new(driver: Driver, suite: &'static Suite) -> Self {
        let paths = |(index, name): (usize, &String)| {
            let own = suite.checks.ignored.iter().filter(|(parameter, _)| *parameter == index);
            own.map(|(_, fields)| (!fields.is_empty()).then(|| format!("{name}.{}", fields.join("."))))
                .collect::<Option<_>>()
        };
        let compares_state = !suite.checks.ignores_effects;
        let ignored = suite.parameters.iter().enumerate().map(|own| paths(own).filter(|_| compares_state)).collect();
        Self { driver, suite, ignored, stall: OnceLock::new() }
    }
}

/// For how long an argument is lent.
#[derive(Clone, Copy, Default)]
pub struct Lease<'a> {
    is_for_ever: bool,
    lifetime: PhantomData<fn(&'a ()) -> &'a ()>,
}

impl Lease<'static> {
    /// The lease of a reference that the function may store anywhere.
    pub const FOR_EVER: Self = Self { is_for_ever: true, lifetime: PhantomData };
}

/// A call in progress: what the driver gets from the runtime, and gives back.
///
/// A driver works for every `'a`, so all that it can do with what it is lent is to hand back a result that borrows it.
pub struct Call<'a> {
    progress: &'a mut dyn BorrowMut<Progress>,
    lease: Lease<'a>,
}

impl Deref for Call<'_> {
    type Target = Progress;

    fn deref(&self) -> &Progress {
        (*self.progress).borrow()
    }
}

impl DerefMut for Call<'_> {
    fn deref_mut(&mut self) -> &mut Progress {
        (*self.progress).borrow_mut()
    }
}

/// What a call holds. It is behind a `dyn`, so that the debug information of a driver does not describe it.
pub struct Progress {
    callee: &'static Callee,
    task: Task,
    observed: Observed,
    source: Source,
    /// How many arguments have been begun.
    begun: usize,
    /// Whether all arguments were built.
    built: bool,
    /// The text of each argument.
    shown: BTreeMap<usize, String>,
    admitted: bool,
    values: Values,
    /// Whether the result may borrow from the arguments.
    may_borrow: bool,
}

/// A call that has ended.
pub(super) struct Finished {
    pub source: Source,
    pub shown: BTreeMap<usize, String>,
    pub values: Values,
    /// Whether the result may borrow from the other values.
    pub may_borrow: bool,
    pub result: Result<(), Stop>,
}

#[expect(unsafe_code)]
impl<'a> Call<'a> {
    /// Has the driver do `task` with arguments from `source`.
    pub(super) fn make(callee: &'static Callee, task: Task, source: Source, observed: Observed) -> Finished {
        let (begun, built, shown, values, may_borrow) = Default::default();
        let mut call =
            Progress { callee, task, observed, source, begun, built, shown, admitted: true, values, may_borrow };
        let result =
            match probe::catch(&mut || (callee.driver)(&mut Call { progress: &mut call, lease: Lease::default() })) {
                // A constructor may reject its arguments by panicking.
                _ if !call.built => Err(Stop::NoArguments),
                Ok(()) if !call.admitted => Err(Stop::Inadmissible),
                Err(_) if task == Task::Assume => Err(Stop::Inadmissible),
                ended => ended,
            };
        call.values.point_into(&call.source.aliases.targets);
        Finished { source: call.source, shown: call.shown, values: call.values, may_borrow: call.may_borrow, result }
    }

    /// The source of the next argument.
    pub fn argument(&mut self) -> &mut Source {
        self.end_argument();
        let Progress { source, callee, begun, .. } = &mut **self;
        source.next_argument();
        source.aliases.is_wanted = callee.ignored[*begun].is_some();
        *begun += 1;
        source
    }

    /// Takes the pointers within the last argument for its state.
    fn end_argument(&mut self) {
        let pointers = self.source.aliases.take();
        // Unoptimised, even an empty loop would be a twentieth of a call.
        if !pointers.is_empty() {
            pointers.into_iter().enumerate().for_each(|(index, pointer)| self.watch(1 + index, pointer, None));
        }
    }

    /// Adds `value` to the state, as the part of the last argument that has this `place`.
    fn watch(&mut self, place: usize, value: Value, before: Option<String>) {
        let (Callee { suite, ignored, .. }, index) = (self.callee, self.begun - 1);
        let (name, ignored) = (&suite.parameters[index], ignored[index].as_deref().unwrap_or_default());
        self.values.states.push(State { key: (index, place), name, value, ignored, before });
    }

    /// Builds the next argument, and shows it if that is the task.
    pub fn scalar<T: Input + Debug>(&mut self) -> Option<T> {
        let value = self.argument().draw()?;
        if self.task == Task::Show {
            let index = self.begun - 1;
            self.show(index, Some(&value));
        }
        Some(value)
    }

    /// The lease that lasts for as long as the result is kept.
    pub fn lease(&self) -> Lease<'a> {
        self.lease
    }

    /// Keeps the last argument, and lends it. It has `ways` if it may hold a cell.
    pub fn lend<'b, T: 'static>(&mut self, value: T, ways: Option<Ways<T>>, lease: Lease<'b>) -> &'b T {
        // SAFETY: it stays where it is for the lease, and is only read.
        unsafe { &*self.keep(value, ways, lease, false) }
    }

    /// Keeps the last argument, and lends it to be changed. It has `ways` if it is compared afterwards.
    pub fn lend_mut<'b, T: 'static>(&mut self, value: T, ways: Option<Ways<T>>, lease: Lease<'b>) -> &'b mut T {
        // SAFETY: it stays where it is for the lease, and is read only once no result can hold this borrow.
        unsafe { &mut *self.keep(value, ways, lease, true) }
    }

    fn keep<T: 'static>(&mut self, value: T, ways: Option<Ways<T>>, lease: Lease, is_exclusive: bool) -> *mut T {
        let is_compared = ways.is_some();
        // SAFETY: the table is that of `T`, or empty.
        let value = unsafe { Value::new(value, ways.map(|ways| ways.0).unwrap_or_default()) };
        let address = value.address().expect("it has just been made of a `T`");
        self.place(value, lease, is_compared, is_exclusive);
        address
    }

    /// Puts an argument that is lent among the states, or else among what is only kept.
    fn place(&mut self, mut value: Value, lease: Lease, is_compared: bool, is_exclusive: bool) {
        if lease.is_for_ever {
            value.leak();
        }
        let (has_cell, is_custom) = (self.source.aliases.cells > 0, self.source.aliases.is_custom);
        let pointers = self.source.aliases.take();
        if !is_compared {
            self.values.lent.push(value);
        } else if value.is_blind() && has_cell && !pointers.is_empty() {
            // Where the whole cannot be compared, the shared pointers within it may be.
            self.values.lent.push(value);
            pointers.into_iter().enumerate().for_each(|(index, pointer)| self.watch(1 + index, pointer, None));
        } else if is_exclusive || has_cell {
            self.watch(0, value, None);
        } else if let Some(before) = (is_custom && self.observed == Observed::All).then(|| glimpse_of(&value)).flatten()
        {
            self.watch(0, value, Some(before));
        } else {
            self.values.lent.push(value);
        }
    }

    /// The task, once all arguments are built.
    pub fn begin(&mut self) -> Task {
        self.end_argument();
        self.built = true;
        self.task
    }

    /// Takes the argument with this index, if its type has a `Debug`.
    pub fn show(&mut self, index: usize, value: Option<&dyn Debug>) {
        let mut text = None;
        // A `Debug` that panics on a made-up value must not cost the other arguments.
        _ = probe::catch(&mut || text = value.map(|value| self.source.aliases.targets.relative(debug_text(value))));
        self.shown.extend(text.map(|text| (index, text)));
    }

    pub fn admit(&mut self, admitted: bool) {
        self.admitted = admitted;
    }

    /// Takes a result that is compared by its text alone, as a table does.
    pub fn returned_text<R: Storable>(&mut self, value: &R) {
        if self.observed != Observed::Nothing {
            let text = self.source.aliases.targets.relative(value.text());
            self.returned_scalar(Text(text));
        }
    }

    pub fn returned_scalar<R: PartialEq + Debug + 'static>(&mut self, value: R) {
        self.returned_owned(value, both());
    }

    /// Takes a result that borrows nothing.
    pub fn returned_owned<R: 'static>(&mut self, value: R, ways: Ways<R>) {
        self.answer(Value::owned(value, ways));
    }

    /// Takes a result that may borrow from the arguments.
    pub fn returned<R: 'a>(&mut self, value: R, ways: Ways<R>) {
        self.may_borrow = true;
        // SAFETY: what it borrows is kept beside it, and dropped after it.
        self.answer(unsafe { Value::new(value, ways.0) });
    }

    /// Takes the result of the oracle, and the user's `compare` that holds an `R` against it.
    pub fn expected<R: 'a, W: 'a>(&mut self, value: W, ways: Ways<W>, compare: fn(&R, &W) -> bool) {
        let judge = move |got: &Value, want: &Value| {
            // SAFETY: each has its type, and what it borrows is alive while it is.
            got.address().zip(want.address()).is_some_and(|(got, want)| unsafe { compare(&*got, &*want) })
        };
        // SAFETY: the closure holds only a function pointer, which no lifetime limits.
        let judge = unsafe { std::mem::transmute::<Box<dyn Fn(&Value, &Value) -> bool + 'a>, Judge>(Box::new(judge)) };
        self.returned(value, ways);
        self.values.standard = Standard::Judges(judge);
    }

    fn answer(&mut self, value: Value) {
        self.values.result = Some(value);
        self.values.standard = if self.callee.suite.checks.has_compare { Standard::Judged } else { Standard::Equality };
    }
}

/// Calls a closure that may move what it has captured, or hand it out.
pub fn once<R>(closure: impl FnOnce() -> R) -> R {
    closure()
}
