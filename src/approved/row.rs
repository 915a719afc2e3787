//! One stored row, held against what the function does now.

use logicov_core::criteria::Criterion;
use logicov_core::table::{Change, Row};

use super::text::{argument_text, canonical};
use crate::call::{MAX_TEXT, Task};
use crate::input::Tape;
use crate::message::result_text;
use crate::search::Runner;
use crate::subject::Subject;

pub(crate) struct Stored {
    pub row: Row,
    pub line: usize,
    /// The choices that it builds now, if the function returns on them.
    tape: Option<Tape>,
    /// What approving would do to it, unless it holds.
    pub change: Option<Change>,
    /// Whether it builds the arguments that it shows.
    pub rebuilds: bool,
}

/// The choices that `tape` comes to and their row, or why there is none.
pub(super) fn current(subject: &'static Subject, attribute: usize, tape: Tape) -> Result<(Tape, Row), String> {
    let mut runner = Runner::new(subject, Criterion::Pc);
    // The probe goes first, since it has fuel, and notices an overflow in a release build too.
    let sample = runner.run(tape);
    let result = sample.result.and_then(|_| runner.result(Task::Function, &sample.tape));
    let text = result_text(&result);
    if result.is_err() {
        return Err(format!("the function {text}"));
    } else if text.len() >= MAX_TEXT {
        return Err("the result is too long to be stored".to_owned());
    }
    let ((texts, replay), names) = (runner.show(&sample.tape), &subject.loaded().suite.parameters);
    // Only `_` can stand twice.
    let name = |index: usize| if names[index] == "_" { format!("_{}", index + 1) } else { names[index].clone() };
    let arguments = texts.iter().enumerate().map(|(index, text)| (name(index), argument_text(text))).collect();
    Ok((sample.tape, Row { attribute, arguments, result: canonical(&text), replay }))
}

/// Whether two rows show the same arguments. A parameter that has been renamed goes by its position.
fn has_arguments(stored: &Row, now: &Row) -> bool {
    let named = |name: &str| stored.arguments.iter().find(|(own, _)| own == name);
    let mut renamed = stored.arguments.iter().filter(|(own, _)| now.arguments.iter().all(|(name, _)| name != own));
    stored.arguments.len() == now.arguments.len()
        && now
            .arguments
            .iter()
            .all(|(name, text)| named(name).or_else(|| renamed.next()).is_some_and(|(_, own)| own == text))
}

impl Stored {
    pub(super) fn replay(subject: &'static Subject, attribute: usize, row: &Row, line: usize) -> Self {
        let now = match Tape::from_replay_text(&row.replay) {
            _ if row.attribute != attribute => Err(format!("the function has no attribute {} any more", row.attribute)),
            None => Err("its `replay` cannot be read".to_owned()),
            Some(tape) => current(subject, attribute, tape),
        };
        let rebuilds = now.as_ref().is_ok_and(|(_, now)| {
            has_arguments(row, now) && now.replay.split_whitespace().eq(row.replay.split_whitespace())
        });
        let change = |new, why: &str| Some(Change { old: Some(row.clone()), new, why: why.to_owned() });
        let change = match &now {
            Err(why) => change(None, why),
            Ok((_, now)) if !rebuilds && has_arguments(row, now) => change(
                Some(now.clone()),
                "the arguments print alike, but are built differently: a type or `inputs` has changed",
            ),
            Ok((_, now)) if !rebuilds => change(
                Some(now.clone()),
                "the row no longer rebuilds the same arguments: a type or `inputs` has changed",
            ),
            Ok((_, now)) if now.result != canonical(&row.result) => {
                change(Some(Row { result: now.result.clone(), ..row.clone() }), "the result has changed")
            }
            Ok(_) => None,
        };
        Self { row: row.clone(), line, tape: now.ok().map(|(tape, _)| tape), change, rebuilds }
    }

    pub(super) fn tape(&self) -> Option<&Tape> {
        self.tape.as_ref()
    }
}
