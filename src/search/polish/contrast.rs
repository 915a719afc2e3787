//! Giving two witnesses surroundings in which the outcome of their decision shows in what the function does.

use logicov_core::logic::Row;

use super::polisher::{Draft, Polisher};
use super::shrink::Shrinker;
use crate::debug::fields::Difference;
use crate::exec::{Returned, Runner, Task};
use crate::input::{Choice, Kind, Tape};
use crate::search::Witness;

/// The inputs of the survey that are tried as surroundings in which a decision's outcome shows.
const SURROUNDINGS: usize = 24;

/// `second` made as like `tape` as its row allows, if the function tells the two apart.
fn contrast(polisher: &mut Polisher, tape: &Tape, second: &Draft) -> Option<Tape> {
    let near = polisher.approach(second, tape, false);
    let runner = &mut *polisher.runner;
    let [own, other] = [tape, &near].map(|tape| runner.run(tape.clone()));
    let shows = match (&own.result, &other.result) {
        // The two start from different arguments, so their states count only by what each call has changed.
        (Ok(a), Ok(b)) if a.has_state() || b.has_state() => {
            runner.tells_apart(&own, &Ok(b.without_state())) || changes(runner, tape, a) != changes(runner, &near, b)
        }
        _ => runner.tells_apart(&own, &other.result),
    };
    shows.then_some(near)
}

/// Where a call on `tape` has changed its arguments, and to what.
fn changes(runner: &Runner, tape: &Tape, after: &Returned) -> Vec<(String, String)> {
    let all = runner.result(Task::Show, tape).map(|before| after.differences(&before)).unwrap_or_default();
    all.into_iter().map(|Difference { path, texts: [now, _], .. }| (path, now)).collect()
}

/// Makes each of a pair of `drafts` that skips a condition as like the other as its row allows. The skipped condition then
/// has the value that it has there, and would not mask a major that had gone the other way.
pub(super) fn unmask(polisher: &mut Polisher, drafts: &mut [Draft]) {
    let [first, second] = drafts else { return };
    let mut liken = |own: &mut Draft, other: &Draft| {
        if own.row.iter().zip(&other.row).any(|(own, other)| own.is_none() && other.is_some()) {
            own.tape = polisher.approach(own, &other.tape, false);
        }
    };
    liken(first, second);
    liken(second, first);
}

/// Gives both drafts surroundings in which the function has different results for them.
pub(super) fn show_outcome(polisher: &mut Polisher, first: &mut Draft, second: &mut Draft, others: &[Tape]) {
    let limit = polisher.deadline.min(polisher.runner.calls() + 3000);
    // A result that is computed from zeros is often the same on both sides.
    let start = first.tape.clone();
    let lively = [1.0, 7.0, 1000.0].map(|size| {
        let grown = |choice: &Choice| match choice.kind {
            Kind::Variant | Kind::Char => *choice,
            Kind::Length | Kind::Text => choice.plus(1.0),
            _ => choice.simplest().plus(size),
        };
        Tape(start.0.iter().map(grown).collect())
    });
    for surroundings in [&start].into_iter().chain(others.iter().rev().take(SURROUNDINGS)).chain(&lively) {
        let moved = polisher.approach(first, surroundings, false);
        let Some(mut near) = contrast(polisher, &moved, second) else {
            if polisher.runner.calls() > limit {
                return;
            }
            continue;
        };
        let mut shows = |tape| {
            let tape = polisher.holds(first, tape).filter(|_| polisher.runner.calls() <= limit)?.tape;
            near = contrast(polisher, &tape, second)?;
            Some(tape)
        };
        let simplest = if moved == first.tape { moved } else { Shrinker::new(moved, &mut shows).shrink() };
        (first.tape, second.tape) = (simplest, near);
        return;
    }
}

/// For a goal of one row, an input to contrast it with: the major, if there is one, has the
/// other value there, and preferably the decision has the other outcome.
pub(super) fn partner(polisher: &mut Polisher, drafts: &[Draft], others: &[Tape]) -> Option<Draft> {
    let [draft] = drafts else { return None };
    let (decision, view) = (&polisher.runner.model.decisions[polisher.goal.decision], polisher.goal.view);
    let outcome = |row: &[Option<bool>]| decision.formula(view).run(&mut |variable| row[variable] == Some(true));
    let mut best: Option<(usize, Draft)> = None;
    for tape in others.iter().take(2 * SURROUNDINGS) {
        let Some(sample) = polisher.run(tape.clone()) else { break };
        let rows = sample.of(polisher.goal.decision).filter_map(|(_, observation)| observation.row(view));
        let is_flipped = |row: &Row, major: usize| row.values[major] == draft.row[major].map(|value| !value);
        for row in rows.filter(|row| polisher.goal.major.is_none_or(|major| is_flipped(row, major))) {
            let differences = row.values.iter().zip(&draft.row).filter(|(a, b)| a != b).count();
            let rank = differences + if row.outcome == outcome(&draft.row) { draft.row.len() } else { 0 };
            if differences > 0 && best.as_ref().is_none_or(|(least, _)| rank < *least) {
                best = Some((rank, Draft::new(Witness::new(sample.tape.clone(), row.values))));
            }
        }
    }
    best.map(|(_, draft)| draft)
}
