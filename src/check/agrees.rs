//! The body of the `agrees` test, which looks for any input on which function and oracle differ.

use logicov_core::logic::{Goal, Role, RowGoal};
use logicov_core::record::{Obstacle, Uncompared};

use super::checker::Checker;
use super::compared;
use super::message::{Message, result_text};
use super::unbuilt::Unbuilt;
use crate::exec::Task;
use crate::input::Tape;
use crate::probe::Stop;
use crate::search::{Findings, Retried, Retrier, Verdict};

/// The inputs of the search on which the real function is called, where the probe has agreed.
const REAL_CALLS: usize = 64;

const REQUIREMENT: &str = "agrees: the function gives the oracle's result on every input";
const EXCLUDE: &str = "if the function need not handle such arguments, exclude them with `assume = |..| ..`";

pub(super) fn agrees(test: &mut Checker) -> Result<(), Message> {
    if let Verdict::Met { inputs, .. } = test.harness.verdicts.get(test.run.plan, 0) {
        return Err(refutation(test, &inputs[0].tape));
    }
    let findings = test.harness.verdicts.findings(test.run.plan);
    let ended = retry(test, findings)?;
    count_uncompared(test, findings, &ended);
    if findings.corpus.is_empty() && ended.is_empty() {
        Unbuilt::find(test).failure(test).map_or(Ok(()), Err)?;
        let why = "on every input tried, a precondition failed, the oracle panicked, a call ran too long, \
            or no arguments could be built";
        let message = test.harness.message("could not be compared with its oracle", 0).finding("found", why);
        return Err(message.field("help", "correct the oracle or `assume`, or supply arguments with `inputs`"));
    }
    let differs = |tape: &&Tape| test.runner.result(Task::Function, tape) != test.runner.result(Task::Oracle, tape);
    let tapes: Vec<_> = findings.corpus.iter().take(REAL_CALLS).chain(ended).collect();
    tapes.iter().copied().find(differs).map_or(Ok(()), |tape| Err(disagreement(test, tape)))?;
    let tape = tapes[tapes.len() - 1];
    test.runner.result(Task::Function, tape).map_or(Ok(()), |actual| compared::is_telling(test, tape, &actual))
}

/// Gives the function more time on the smallest inputs that the search gave up. Returns those that can be compared now.
fn retry<'a>(test: &mut Checker, findings: &'a Findings) -> Result<Vec<&'a Tape>, Message> {
    let (mut retrier, mut ended) = (Retrier::new(&mut test.runner), Vec::new());
    for tape in findings.passed_over.get(&Obstacle::FunctionGivenUp).into_iter().flat_map(|inputs| &inputs.smallest) {
        match retrier.retry(tape) {
            Retried::Ends(sample) if sample.disagrees() => return Err(refutation(test, tape)),
            Retried::Ends(sample) => ended.extend(sample.is_valid().then_some(tape)),
            Retried::Endless(tape, laps) => {
                let actual = format!("does not end: one loop was still running after {laps} iterations");
                return Err(unanswered(test, &tape, &actual, "make the loop end"));
            }
            Retried::Exhausts(tape, stop) => {
                return Err(unanswered(test, &tape, &result_text(&Err(stop)), "make it return on so small an input"));
            }
            Retried::Unknown => {}
        }
    }
    Ok(ended)
}

/// Keeps for a report how many inputs were passed over, other than those on which the function has `ended` after all.
fn count_uncompared(test: &mut Checker, findings: &Findings, ended: &[&Tape]) {
    for (argument, most) in findings.bounds.by_argument() {
        let name = &test.harness.function.suite.parameters[argument];
        let text =
            format!("a number or a length in `{name}` was kept within {most}, since a larger one was too costly");
        test.harness.remark(0, &format!("agrees: {text}"));
        test.run.reason = format!("{}\n{text}", test.run.reason).trim_start().to_owned();
    }
    for (&why, inputs) in &findings.passed_over {
        let left: Vec<_> = inputs.smallest.iter().filter(|tape| !ended.contains(tape)).collect();
        let count = inputs.count - (inputs.smallest.len() - left.len());
        let Some(smallest) = left.first().copied().or(inputs.next.as_ref()) else { continue };
        let arguments = test.runner.arguments(smallest);
        // An oracle that panics has chosen its domain.
        if why != Obstacle::OraclePanics {
            let (phrase, arguments) = (why.phrase(), arguments.join(", "));
            let inputs = if count == 1 { "1 input was".to_owned() } else { format!("{count} inputs were") };
            test.harness.remark(0, &format!("agrees: {inputs} not compared, since the {phrase}, as on ({arguments})"));
        }
        test.run.uncompared.push(Uncompared { why, count, arguments });
    }
}

/// The failure on an input on which the probe and the oracle [disagree](crate::exec::Sample::disagrees).
fn refutation(test: &mut Checker, tape: &Tape) -> Message {
    match test.runner.run(tape.clone()).expected {
        Some(Err(stop)) if stop.is_overflow() => overflow(test, tape, stop),
        _ => disagreement(test, tape),
    }
}

/// The failure of a function that gives no answer on `tape`, but does what `actual` says.
fn unanswered(test: &mut Checker, tape: &Tape, actual: &str, remedy: &str) -> Message {
    let expected = result_text(&test.runner.result(Task::Oracle, tape));
    test.note(tape, actual.to_owned(), Some(expected.clone()));
    let message = test.harness.message("does not end where its oracle answers", 0).field("requirement", REQUIREMENT);
    let message = message.arguments(&test.runner, tape).field("function", actual).field("oracle", &expected);
    message.section("").field("help", &format!("{remedy}; or, {EXCLUDE}"))
}

/// The failure of an oracle that overflows on an input which the function answers.
fn overflow(test: &mut Checker, tape: &Tape, stop: Stop) -> Message {
    let actual = result_text(&test.runner.result(Task::Function, tape));
    // In a release build, only the traced call notices an overflow.
    let expected = result_text(&Err(test.runner.located(Task::Oracle, tape, stop)));
    test.note(tape, actual.clone(), Some(expected.clone()));
    let message = test.harness.message("has an oracle that overflows", 0).field("requirement", REQUIREMENT);
    let message = message.arguments(&test.runner, tape).field("function", &actual).field("oracle", &expected);
    let widen = "work the oracle out in a wider type, such as `i128::from(..)`, or with `checked_*`";
    message.section("").field("help", widen).field("", &format!("or, {EXCLUDE}"))
}

fn disagreement(test: &mut Checker, tape: &Tape) -> Message {
    let sample = test.runner.run(tape.clone());
    let actual = match &sample.result {
        // In a release build only the probe notices an overflow, beyond which the function may never end.
        Err(stop) if stop.is_overflow() => Err(test.runner.located(Task::Probe, tape, stop.clone())),
        Err(stop @ Stop::Panic(_)) => test.runner.result(Task::Function, tape).and(Err(stop.clone())),
        _ => test.runner.result(Task::Function, tape),
    };
    let expected = test.runner.result(Task::Oracle, tape);
    test.note(tape, result_text(&actual), Some(result_text(&expected)));
    let runner = &test.runner;
    let mut message = test.harness.message("disagrees with its oracle", 0).field("requirement", REQUIREMENT);
    if let Some(last) = sample.observations.iter().rfind(|observation| observation.source.role == Role::Body) {
        let goal = Goal::Rows(RowGoal { major: None, ..RowGoal::determining(last.decision, 0, None) });
        message = message.clauses(&goal, Some(last));
    }
    message = compared::both_calls(message.arguments(runner, tape), runner, tape, &actual, &expected);
    if actual.is_ok() { message } else { message.section("").field("help", EXCLUDE) }
}
