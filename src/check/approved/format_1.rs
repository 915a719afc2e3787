//! Reading the rows of format 1, which show each argument by its `Debug` text and build it from a `replay`.

use logicov_core::table::{Datum, StoredRow};
use logicov_core::text::lasting_hash;

use super::row::Replayer;
use crate::debug::{argument_text, lasting, sort_all_braces};
use crate::input::spelling::Read;
use crate::input::{Built, Form, from_replay_text, replay_text};

/// The arguments of `row`, if they are still those that it shows.
pub(super) fn read(replayer: Replayer, row: &StoredRow) -> Result<Read, String> {
    let replay = row.replay.as_deref().unwrap_or_default();
    let stored = replayer.in_order(&row.arguments)?;
    let shows = |built: &Built| {
        let is_shown = |(datum, text): (&Option<&Datum>, String)| {
            datum.is_some_and(|datum| datum.stands_for(&argument_text(&sort_all_braces(&text))))
        };
        built.is_whole && stored.iter().zip(built.arguments()).all(is_shown)
    };
    let replayed = from_replay_text(replay).map(|tape| as_then(replayer.runner().build(&tape, None)));
    let is_exact = |built: &Built| shows(built) && hashed(built).split_whitespace().eq(replay.split_whitespace());
    if let Some(built) = replayed.filter(is_exact) {
        return Ok(Read { built, drifted: None });
    }
    // A number, a `bool` or a plain variant is spelt as it prints, so a row of them may have been typed or edited.
    match replayer.read(&row.arguments) {
        typed if replay.is_empty() => typed,
        Ok(typed) if shows(&typed.built) => Ok(typed),
        _ => Err(
            "its `replay` no longer builds the arguments that it shows, since a type or `inputs` has changed or the \
            row was edited; approve once with the old types, or delete the row"
                .to_owned(),
        ),
    }
}

/// `built` with only the labels that format 1 knew.
fn as_then(mut built: Built) -> Built {
    for label in &mut built.labels {
        *label = label.filter(|label| matches!(label.form, Form::Struct | Form::Enum | Form::Listed));
    }
    built
}

/// The `replay` of some arguments: their choices, and after an `@` a hash of the names that those have taken.
fn hashed(built: &Built) -> String {
    let chosen = (0..built.tape.0.len()).filter_map(|index| built.chosen(index));
    let words: String =
        chosen.flat_map(|(name, fields)| [&[name], fields].concat()).flat_map(|word| [word, "\0"]).collect();
    let choices = replay_text(&built.tape);
    if words.is_empty() { choices } else { format!("{choices} @{:08x}", lasting_hash(&words)) }
}

/// Whether `row` is of format 1, and its `stored` result is what that format made of `text`.
pub(super) fn is_result(row: &StoredRow, stored: &Datum, text: &str) -> bool {
    row.replay.is_some() && sort_all_braces(&lasting(&stored.to_debug())) == sort_all_braces(text)
}
