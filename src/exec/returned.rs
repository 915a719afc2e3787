//! All that a call does, and when two calls do the same: their results, and the *state* that they leave in their
//! arguments.

use std::fmt::{self, Debug};
use std::rc::Rc;

use super::process::{Patience, timed};
use crate::debug::fields::{Difference, differences, shows_cell};
use crate::debug::{Targets, Unprintable, debug_text, glimpse, whole_text};
use crate::probe::{self, Stop};
use crate::value::Value;

/// From this many bytes on, a glimpse at each call would be most of a search.
const BULKY: usize = 1 << 10;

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
        debug_text(self)
    }
}

/// A text that stands for a value, and prints as it is.
#[derive(PartialEq)]
pub(super) struct Text(pub String);

impl Debug for Text {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// The user's `compare`, which takes the function's result and then the oracle's.
pub(super) type Judge = Box<dyn Fn(&Value, &Value) -> bool>;

/// How a result is compared.
#[derive(Default)]
pub(super) enum Standard {
    #[default]
    Equality,
    /// Only by the judge of another.
    Judged,
    /// It is the oracle's, and this holds others against it.
    Judges(Judge),
}

/// What a call has left in an argument, or behind one pointer within it.
pub(super) struct State {
    /// Which it is: the index of the parameter, and its place among those of that parameter.
    pub key: (usize, usize),
    pub name: &'static str,
    pub value: Value,
    /// The paths within it that are not compared.
    pub ignored: &'static [String],
    /// Its text before the call, if it is not known to hold a cell. Then it counts only once it has changed.
    pub before: Option<String>,
}

/// The values of one call. The result may borrow from the others, so it is dropped first.
#[derive(Default)]
pub(super) struct Values {
    pub result: Option<Value>,
    pub standard: Standard,
    pub states: Vec<State>,
    /// The arguments that were lent to the call, and are not compared.
    pub lent: Vec<Value>,
}

impl Values {
    /// Tells those that are compared what the arguments point to.
    pub fn point_into(&mut self, targets: &Targets) {
        if !targets.is_empty() {
            let compared = self.result.iter_mut().chain(self.states.iter_mut().map(|state| &mut state.value));
            compared.for_each(|value| value.targets = targets.clone());
        }
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        _ = guarded(|| {
            self.result = None;
            self.states.clear();
            self.lent.clear();
        });
    }
}

/// What the function, its probe or its oracle did. It is empty if the runner was not to observe that.
#[derive(Clone, Default)]
pub(crate) struct Returned {
    values: Option<Rc<Values>>,
    /// Whether only its result counts.
    hides_state: bool,
}

/// Runs the user's `Debug`, `PartialEq`, `Drop` or `compare`.
fn guarded<T>(code: impl FnOnce() -> T) -> Result<T, Stop> {
    let (mut code, mut value) = (Some(code), None);
    timed(Patience::FULL, || probe::catch(&mut || value = code.take().map(|code| code())))?;
    value.ok_or(Stop::NoArguments)
}

/// The text by which `value` is compared.
fn text_of(value: &Value) -> Option<String> {
    guarded(|| whole_text(value.debug()?)).ok()?.map(|text| value.targets.relative(text))
}

pub(super) fn glimpse_of(value: &Value) -> Option<String> {
    guarded(|| value.debug().map(glimpse)).ok()?
}

/// Whether `value` prints an address within the arguments, which no other call shares.
fn shows_address(value: &Value) -> bool {
    !value.targets.is_empty() && text_of(value) != guarded(|| whole_text(value.debug()?)).ok().flatten()
}

/// Whether two values are equal by `PartialEq`. Where there is none, where neither equals itself since it holds a NaN,
/// or where they hold addresses, they are equal if they print alike.
fn are_equal(a: &Value, b: &Value) -> bool {
    let equals = |a: &Value, b: &Value| guarded(|| a.equals(b)).unwrap_or(Some(false));
    match equals(a, b) {
        Some(true) => true,
        Some(false) if (equals(a, a) == Some(true) || equals(b, b) == Some(true)) && !shows_address(a) => false,
        _ => text_of(a).is_some_and(|text| Some(text) == text_of(b)),
    }
}

impl State {
    fn is_untouched(&self) -> bool {
        self.before.is_some() && self.before == glimpse_of(&self.value)
    }

    fn equals(&self, other: &Self) -> bool {
        if self.value.is_blind() || self.is_untouched() && other.is_untouched() {
            true
        } else if self.ignored.is_empty() {
            are_equal(&self.value, &other.value)
        } else {
            let texts = text_of(&self.value).zip(text_of(&other.value));
            texts.is_some_and(|(a, b)| differences(self.name, &a, &b, self.ignored).is_empty())
        }
    }

    /// Where it differs from `other`, given that it does.
    fn differences(&self, other: &Self) -> Vec<Difference> {
        let texts = [self, other].map(|state| text_of(&state.value).ok_or_else(|| unprintable(&state.value)));
        let unprintable = texts.iter().find_map(|text| text.as_ref().err().copied());
        let [a, b] = texts.map(|text| text.unwrap_or_else(Unprintable::text));
        let mut found = if unprintable.is_none() { differences(self.name, &a, &b, self.ignored) } else { Vec::new() };
        if found.is_empty() {
            let (path, keys) = (self.name.to_owned(), vec![self.name.to_owned()]);
            found.push(Difference { path, keys, texts: [a, b], unprintable });
        }
        // The second and later pointers within one argument need keys of their own.
        for difference in found.iter_mut().filter(|_| self.key.1 > 1) {
            difference.keys[0] += &format!("-{}", self.key.1);
        }
        found
    }
}

/// Why `value` has no text, given that it has none.
fn unprintable(value: &Value) -> Unprintable {
    match value.debug() {
        None => Unprintable::NoDebug,
        Some(_) if glimpse_of(value).is_some() => Unprintable::Endless,
        Some(_) => Unprintable::Panics,
    }
}

impl Returned {
    pub(super) fn new(values: Values) -> Self {
        Self { values: Some(Rc::new(values)), hides_state: false }
    }

    /// Whether it keeps arguments alive, which may be large.
    pub fn holds_arguments(&self) -> bool {
        self.values.as_ref().is_some_and(|values| !values.lent.is_empty() || !values.states.is_empty())
    }

    /// Its result alone.
    pub fn without_state(&self) -> Self {
        Self { hides_state: true, ..self.clone() }
    }

    fn states(&self) -> impl Iterator<Item = &State> + Clone {
        self.values.iter().filter(|_| !self.hides_state).flat_map(|values| &values.states)
    }

    /// The states of this and `other` that differ.
    fn unequal<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (&'a State, &'a State)> {
        let pairs = self.states().filter_map(|own| Some((own, other.states().find(|state| state.key == own.key)?)));
        pairs.filter(|(own, other)| !own.equals(other))
    }

    /// The text of the result.
    pub fn text(&self) -> String {
        let Some(value) = self.values.as_ref().and_then(|values| values.result.as_ref()) else { return String::new() };
        let text = guarded(|| value.debug().map(debug_text)).ok().flatten();
        text.map_or_else(|| unprintable(value).text(), |text| value.targets.relative(text))
    }

    /// Whether the two have the same result, or why `compare` has not said.
    pub fn has_result_of(&self, other: &Self) -> Result<bool, Stop> {
        let Some((own, other)) = self.values.as_ref().zip(other.values.as_ref()) else { return Ok(true) };
        let Some((a, b)) = own.result.as_ref().zip(other.result.as_ref()) else { return Ok(true) };
        match (&own.standard, &other.standard) {
            (Standard::Equality, _) => Ok(are_equal(a, b)),
            (Standard::Judged, Standard::Judges(judge)) => guarded(|| judge(a, b)),
            (Standard::Judges(judge), Standard::Judged) => guarded(|| judge(b, a)),
            _ => Ok(true),
        }
    }

    /// Whether the two leave the same state.
    pub fn has_state_of(&self, other: &Self) -> bool {
        self.unequal(other).next().is_none()
    }

    /// Where the state of this differs from that of `other`.
    pub fn differences(&self, other: &Self) -> Vec<Difference> {
        self.unequal(other).flat_map(|(own, other)| own.differences(other)).collect()
    }

    /// Whether an argument is known to be one that a call can change.
    pub fn has_state(&self) -> bool {
        self.states().any(|state| !state.is_untouched())
    }

    /// Whether an argument that is only looked at for a change is large, and shows no cell.
    pub(super) fn has_bulky_glimpse(&self) -> bool {
        let mut glimpses = self.states().filter_map(|state| state.before.as_deref());
        glimpses.clone().any(|text| text.len() >= BULKY) && !glimpses.any(shows_cell)
    }

    /// The name and the type of an argument that a call can change, and that can be compared in no way; or not by its
    /// text, if that `is_stored`.
    pub fn blind_spot(&self, is_stored: bool) -> Option<(&'static str, &'static str)> {
        let is_blind = |state: &&State| state.value.is_blind() || is_stored && state.value.debug().is_none();
        self.states().find(is_blind).map(|state| (state.name, state.value.type_name))
    }
}

impl PartialEq for Returned {
    fn eq(&self, other: &Self) -> bool {
        self.has_result_of(other) == Ok(true) && self.has_state_of(other)
    }
}
