//! One stored row, held against what the function does now.

use logicov_core::criteria::Strategy;
use logicov_core::table::{Change, StoredRow};

use crate::check::message::result_text;
use crate::debug::{MAX_TEXT, argument_text, canonical};
use crate::exec::{Function, Runner, Task};
use crate::input::{Tape, from_replay_text};
use crate::probe::Stop;

/// A stored row, and what it comes to now.
pub(crate) struct Replayed {
    pub row: StoredRow,
    pub line: usize,
    /// Its choices, if they still build the arguments that it shows, and the function returns on them.
    pub tape: Option<Tape>,
    /// What approving would do to it, unless it holds.
    pub change: Option<Change>,
}

/// The choices that `tape` comes to and their row, or why there is none.
pub(super) fn current(function: &'static Function, attribute: usize, tape: Tape) -> Result<(Tape, StoredRow), String> {
    let mut runner = Runner::new(function, Strategy::default());
    // The probe goes first, since it has fuel, and notices an overflow in a release build too.
    let sample = runner.run(tape);
    let result = sample.result.and_then(|_| runner.result(Task::Function, &sample.tape));
    let text = result_text(&result);
    if matches!(result, Err(Stop::Inadmissible)) {
        return Err("a precondition rejects these arguments".to_owned());
    } else if matches!(result, Err(Stop::NoArguments)) {
        return Err("its `replay` builds no arguments: a type or `inputs` has changed".to_owned());
    } else if result.is_err() {
        return Err(format!("the function {text}"));
    } else if text.len() >= MAX_TEXT {
        return Err("the result is too long to be stored".to_owned());
    }
    let ((texts, replay), names) = (runner.show(&sample.tape), &function.suite.parameters);
    // Only `_` can stand twice.
    let name = |index: usize| if names[index] == "_" { format!("_{}", index + 1) } else { names[index].clone() };
    let arguments =
        texts.iter().enumerate().map(|(index, text)| (name(index), argument_text(text))).collect::<Vec<_>>();
    Ok((sample.tape, StoredRow { attribute, arguments, result: text, replay }))
}

/// The stored text of each of the parameters `names`. One that has been renamed goes by its position.
fn in_order<'a>(stored: &'a StoredRow, names: &[&String]) -> Option<Vec<&'a str>> {
    let named = |name: &String| stored.arguments.iter().find(|(own, _)| own == name);
    let mut renamed = stored.arguments.iter().filter(|(own, _)| !names.contains(&own));
    let texts = names.iter().map(|name| Some(named(name).or_else(|| renamed.next())?.1.as_str()));
    texts.collect::<Option<_>>().filter(|_| stored.arguments.len() == names.len())
}

fn has_arguments(stored: &StoredRow, now: &StoredRow) -> bool {
    let (names, texts): (Vec<_>, Vec<_>) = now.arguments.iter().map(|(name, text)| (name, text.as_str())).unzip();
    in_order(stored, &names) == Some(texts)
}

/// A number or a `bool` is its own choice, so a row of them can be written and edited by hand.
fn plain_tape(function: &Function, row: &StoredRow) -> Option<Tape> {
    let texts = in_order(row, &function.suite.parameters.iter().collect::<Vec<_>>())?;
    let choice = |text| match text {
        "true" => Some("1"),
        "false" => Some("0"),
        number => number.parse::<f64>().ok().map(|_| number),
    };
    from_replay_text(&texts.into_iter().map(choice).collect::<Option<Vec<_>>>()?.join(", "))
}

/// What `row` comes to now, if it builds the arguments that it shows. Else, the row to put in its
/// place, if any, and why.
fn rebuilt(
    function: &'static Function,
    attribute: usize,
    row: &StoredRow,
) -> Result<(Tape, StoredRow), (Option<StoredRow>, String)> {
    const CAUSE: &str = "a type or `inputs` has changed, or the row was edited";
    if row.attribute != attribute {
        return Err((None, format!("the function has no attribute {} any more", row.attribute)));
    }
    let replay = |tape| current(function, attribute, tape);
    let stored = from_replay_text(&row.replay).filter(|_| !row.replay.is_empty()).map(replay);
    let is_exact =
        |now: &StoredRow| has_arguments(row, now) && now.replay.split_whitespace().eq(row.replay.split_whitespace());
    match stored {
        Some(Ok((tape, now))) if is_exact(&now) => Ok((tape, now)),
        stored => match (plain_tape(function, row).map(replay), stored) {
            (Some(Ok((tape, now))), _) if has_arguments(row, &now) => Ok((tape, now)),
            (_, Some(Ok((_, now)))) if has_arguments(row, &now) => {
                Err((Some(now), format!("the arguments print alike, but are built differently: {CAUSE}")))
            }
            (_, Some(Ok((_, now)))) | (Some(Ok((_, now))), None) => {
                Err((None, format!("it now builds {now}: {CAUSE}")))
            }
            (_, Some(Err(why))) | (Some(Err(why)), None) => Err((None, why)),
            (None, None) => {
                Err((None, "it has no `replay` that can be read, and only numbers and `bool`s need none".to_owned()))
            }
        },
    }
}

impl Replayed {
    pub(super) fn new(function: &'static Function, attribute: usize, row: &StoredRow, line: usize) -> Self {
        let (tape, fault) = match rebuilt(function, attribute, row) {
            Ok((tape, now)) if now.result == canonical(&row.result) => (Some(tape), None),
            Ok((tape, StoredRow { result, .. })) => {
                (Some(tape), Some((Some(StoredRow { result, ..row.clone() }), "the result has changed".to_owned())))
            }
            Err(fault) => (None, Some(fault)),
        };
        let change = fault.map(|(new, why)| Change { old: Some(row.clone()), new, why });
        Self { row: row.clone(), line, tape, change }
    }
}
