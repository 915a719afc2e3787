//! One stored row, held against what the function does now; and the row for some arguments.

use logicov_core::criteria::Strategy;
use logicov_core::table::{Change, ChangeKind, Datum, Fields, Pinned, StoredRow};

use super::format_1;
use super::relevance::Relevance;
use crate::check::message::result_text;
use crate::check::site::Site;
use crate::exec::{Function, Runner, Task, Unpinnable, pinned};
use crate::input::Tape;
use crate::input::spelling::{self, Read};
use crate::probe::Stop;

/// A stored row, and what it comes to now.
pub(crate) struct Replayed {
    pub row: StoredRow,
    pub line: usize,
    /// Its choices and what the function does on them, if it has been run.
    pub ran: Option<(Tape, Pinned)>,
    /// What approving would do to it, or why it cannot be read.
    pub change: Result<Option<Change>, String>,
}

impl Replayed {
    pub fn tape(&self) -> Option<&Tape> {
        self.ran.as_ref().map(|(tape, _)| tape)
    }

    /// The change without which the tests fail.
    pub fn needed(&self) -> Option<&Change> {
        self.change.as_ref().ok()?.as_ref().filter(|change| change.kind.is_needed())
    }
}

/// Turns the rows of one attribute into calls, and calls into rows.
#[derive(Clone, Copy)]
pub(super) struct Replayer {
    pub function: &'static Function,
    pub site: Site,
    pub attribute: usize,
}

impl Replayer {
    pub fn runner(self) -> Runner {
        Runner::new(self.function, Strategy::default())
    }

    /// The key of each parameter. Only `_` can stand twice.
    pub fn names(self) -> Vec<String> {
        let name = |(index, name): (usize, &String)| if name == "_" { format!("_{}", index + 1) } else { name.clone() };
        self.function.suite.parameters.iter().enumerate().map(name).collect()
    }

    /// The choices that `tape` comes to and what the function does on them, or why no row can say that.
    pub fn run(self, tape: Tape) -> Result<(Tape, Pinned), String> {
        let mut runner = self.runner();
        // The probe goes first. It has fuel, and stops at an overflow or an assertion in a release build too.
        let sample = runner.patiently(|runner| runner.run(tape));
        let result = sample.result.and_then(|_| runner.result(Task::Function, &sample.tape));
        match pinned(&runner, &sample.tape, &result) {
            Ok(Pinned::Panics { .. }) if self.panics_in_every_build(&result) => {
                Ok((sample.tape, Pinned::Panics { only_in_debug: false }))
            }
            Ok(pinned) => Ok((sample.tape, pinned)),
            Err(Unpinnable::TooLong | Unpinnable::Endless) => Err("its outcome is too long to be stored".to_owned()),
            Err(Unpinnable::DebugPanics) => Err("the `Debug` of an argument panics".to_owned()),
            Err(Unpinnable::Stopped(Stop::Inadmissible)) => Err("`assume` rejects these arguments".to_owned()),
            Err(Unpinnable::Stopped(stop)) => Err(format!("the function {}", result_text(&Err(stop)))),
        }
    }

    /// Whether `result` is a panic in the function's own body, which no setting of the build can take away.
    fn panics_in_every_build<T>(self, result: &Result<T, Stop>) -> bool {
        let (suite, Err(stop)) = (self.function.suite, result) else { return false };
        let mut clauses = suite.model.decisions.iter().flat_map(|decision| &decision.clauses);
        let is_own =
            |(file, line)| file == self.site.remapped && (suite.extent.start.0..=suite.extent.end.0).contains(&line);
        stop.place().is_some_and(is_own) && !stop.is_overflow() && !clauses.any(|clause| clause.constant)
    }

    /// The row for `tape`, with the choices that it builds; or why there is none.
    pub fn row_for(self, tape: Tape, is_guard: bool) -> Result<(Tape, StoredRow), String> {
        let (tape, pinned) = self.run(tape)?;
        let built = self.runner().build(&tape, None);
        let mut relevance = Relevance::new(self.function, &built.tape);
        let named = |data: Vec<Datum>| self.names().into_iter().zip(data).collect::<Fields>();
        let row = |arguments| StoredRow {
            attribute: self.attribute,
            is_guard,
            arguments,
            pinned: pinned.clone(),
            replay: None,
        };
        // What a mutant makes of a field does not show in a run of the function. Nor does what a regression would, which
        // is what a guard row has its values for.
        let may_reset = self.function.suite.model.mutants.is_empty() && !is_guard;
        for resets in [true, false].into_iter().filter(|&resets| may_reset || !resets) {
            let is_idle = &mut |index| (resets || built.tape.is_simplest(index)) && relevance.is_idle(index);
            let arguments = named(spelling::spell(&built, is_idle));
            if let Ok(Read { built: read, .. }) = self.read(&arguments)
                && (built.is_same(&read) || resets && relevance.is_alike(&read.tape))
            {
                return Ok((read.tape, row(arguments)));
            }
        }
        // Two inputs of a list may print alike.
        let text = |number| built.texts.get(&number).map(String::as_str);
        let roots = built.tape.children(None).into_iter().enumerate();
        let arguments = named(roots.map(|(number, root)| spelling::opaque(&built, root + 1, text(number))).collect());
        Ok((built.tape, row(arguments)))
    }

    /// The value of each parameter among `arguments`. One that has been renamed goes by its position.
    pub fn in_order(self, arguments: &Fields) -> Result<Vec<Option<&Datum>>, String> {
        let names = self.names();
        let mut renamed = arguments.iter().filter(|(own, _)| !names.contains(own)).peekable();
        if let Some((unknown, _)) = renamed.peek().filter(|_| arguments.len() != names.len()) {
            return Err(format!("the function has no parameter `{unknown}`; expected `{}`", names.join("`, `")));
        }
        let given = |name: &String| arguments.iter().find(|(own, _)| own == name).or_else(|| renamed.next());
        Ok(names.iter().map(given).map(|entry| entry.map(|(_, datum)| datum)).collect())
    }

    pub fn read(self, arguments: &Fields) -> Result<Read, String> {
        let (names, runner) = (self.names(), self.runner());
        let arguments: Vec<_> = names.iter().map(String::as_str).zip(self.in_order(arguments)?).collect();
        spelling::read(&arguments, &|tape, seed| runner.build(tape, seed))
    }

    pub fn replay(self, row: &StoredRow, line: usize) -> Replayed {
        let change = |kind, new, why: String| Some(Change { kind, old: Some(row.clone()), new, why });
        let replayed = |ran, change| Replayed { row: row.clone(), line, ran, change };
        if row.attribute > self.attribute {
            let why = format!("the function has no attribute {} any more", row.attribute);
            return replayed(None, Ok(change(ChangeKind::Dropped, None, why)));
        }
        let read = if row.replay.is_some() { format_1::read(self, row) } else { self.read(&row.arguments) };
        let Read { built, drifted } = match read {
            Ok(read) => read,
            Err(why) => return replayed(None, Err(why)),
        };
        // Beyond a check that is left out, anything may happen.
        if row.pinned == (Pinned::Panics { only_in_debug: true }) && !self.site.has_debug_assertions {
            return replayed(None, Ok(None));
        }
        let (tape, now) = match self.run(built.tape) {
            Ok(ran) => ran,
            Err(why) => return replayed(None, Ok(change(ChangeKind::Dropped, None, why))),
        };
        let stale = match drifted {
            Some(path) => Some(format!("`{path}` is now built differently")),
            None => (row.arguments.len() < self.names().len()).then(|| "it lacks an argument".to_owned()),
        };
        let is_respelled = stale.is_some() || row.replay.is_some();
        let kind = match (compare(row, &now), stale) {
            (Some(difference), _) => Some(difference),
            (None, Some(why)) => Some((ChangeKind::Completed, why)),
            (None, None) => is_respelled.then(|| (ChangeKind::Respelled, String::new())),
        };
        let change = kind.and_then(|(kind, why)| {
            let respelled = is_respelled.then(|| self.row_for(tape.clone(), row.is_guard).ok()).flatten();
            let new = respelled.map_or_else(|| StoredRow { pinned: now.clone(), ..row.clone() }, |(_, new)| new);
            change(kind, Some(new), why)
        });
        replayed(Some((tape, now)), Ok(change))
    }
}

/// How what the function does `now` differs from what `row` says, and why, unless it does not.
fn compare(row: &StoredRow, now: &Pinned) -> Option<(ChangeKind, String)> {
    let changed = Some((ChangeKind::Outcome, String::new()));
    let (Pinned::Returns { result: stored, .. }, Pinned::Returns { result, .. }) = (&row.pinned, now) else {
        return changed.filter(|_| !matches!((&row.pinned, now), (Pinned::Panics { .. }, Pinned::Panics { .. })));
    };
    let text = result.as_ref().map_or("()".to_owned(), Datum::to_debug);
    let (mut was, mut is) = (row.pinned.changed(), now.changed());
    was.sort();
    is.sort();
    let is_alike = |(a, b): (&(String, &Datum), &(String, &Datum))| {
        a.0 == b.0 && (a.1.stands_for(&b.1.to_debug()) || b.1.stands_for(&a.1.to_debug()))
    };
    match stored {
        None if result.is_some() => Some((ChangeKind::Completed, "it has no `result` yet".to_owned())),
        Some(stored) if !stored.stands_for(&text) && !format_1::is_result(row, stored, &text) => changed,
        _ if was.len() == is.len() && was.iter().zip(&is).all(is_alike) => None,
        _ if row.replay.is_some() => Some((ChangeKind::Completed, "format 1 did not pin state".to_owned())),
        _ => changed,
    }
}
