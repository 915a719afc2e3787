//! What a call does, in the form that an approved table stores.

use logicov_core::table::{Datum, Fields, Pinned};

use super::{Returned, Runner, Task};
use crate::debug::fields::Difference;
use crate::debug::{MAX_TEXT, Unprintable, lasting};
use crate::input::Tape;
use crate::probe::Stop;

/// Why a table can say nothing of a call.
pub(crate) enum Unpinnable {
    Stopped(Stop),
    TooLong,
    /// The `Debug` text of the state does not end, which takes long to find out.
    Endless,
    DebugPanics,
}

/// What a table says of the call on `tape` that has given `result`.
pub(crate) fn pinned(runner: &Runner, tape: &Tape, result: &Result<Returned, Stop>) -> Result<Pinned, Unpinnable> {
    let returned = match result {
        Ok(returned) => returned,
        // The probe checks the function's own assertions in every build.
        Err(Stop::Violated) => return Ok(Pinned::Panics { only_in_debug: false }),
        Err(Stop::Panic(_)) => return Ok(Pinned::Panics { only_in_debug: true }),
        Err(stop) => return Err(Unpinnable::Stopped(stop.clone())),
    };
    let before = if returned.has_state() { runner.result(Task::Show, tape) } else { Ok(Returned::default()) };
    let (changes, text) = (returned.differences(&before.map_err(Unpinnable::Stopped)?), returned.text());
    let shows = |why| changes.iter().any(|change| change.unprintable == Some(why));
    if shows(Unprintable::Endless) {
        return Err(Unpinnable::Endless);
    } else if shows(Unprintable::Panics) {
        return Err(Unpinnable::DebugPanics);
    } else if changes.iter().map(|change| &change.texts[0]).chain([&text]).any(|text| text.len() >= MAX_TEXT) {
        return Err(Unpinnable::TooLong);
    }
    let mut after = Fields::new();
    for Difference { keys, texts: [now, _], .. } in changes {
        nest(&mut after, &keys, Datum::of_debug_unquoted(&lasting(&now)));
    }
    let result = (!runner.function.suite.checks.returns_nothing).then(|| Datum::of_debug(&lasting(&text)));
    Ok(Pinned::Returns { result, after })
}

/// Puts `value` into `fields`, within a table for each of `keys` but the last.
fn nest(fields: &mut Fields, keys: &[String], value: Datum) {
    let Some((key, rest)) = keys.split_first() else { return };
    if fields.last().is_none_or(|(last, _)| last != key) {
        fields.push((key.clone(), Datum::Table(Fields::new())));
    }
    match fields.last_mut() {
        Some((_, Datum::Table(inner))) if !rest.is_empty() => nest(inner, rest, value),
        Some((_, leaf)) => *leaf = value,
        None => {}
    }
}
