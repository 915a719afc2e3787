//! The body of the `agrees` test, which looks for any input on which function and oracle differ.

use logicov_core::logic::{Goal, Role, RowGoal};

use super::checker::Checker;
use super::compared;
use super::message::{Message, result_text};
use crate::exec::Task;
use crate::input::Tape;
use crate::probe::Stop;
use crate::search::Verdict;

/// The inputs of the search on which the real function is called, where the probe has agreed.
const REAL_CALLS: usize = 64;

pub(super) fn agrees(test: &mut Checker) -> Result<(), Message> {
    if let Verdict::Met { inputs, .. } = test.harness.verdicts.get(test.run.plan, 0) {
        return Err(disagreement(test, &inputs[0].tape));
    }
    let findings = test.harness.verdicts.findings(test.run.plan);
    if findings.corpus.is_empty() {
        let why = "on every input tried, a precondition failed, the oracle panicked, or no arguments could be built";
        let message = test.harness.message("could not be compared with its oracle", 0).finding("found", why);
        return Err(message.field("help", "correct the oracle or `assume`, or supply arguments with `inputs`"));
    }
    if let Some(tape) = &findings.endless {
        let arguments = test.runner.arguments(tape).join(", ");
        test.run.reason =
            format!("inputs such as ({arguments}) were not compared, since the function may not end on them");
        test.harness.remark(0, &format!("agrees: {}", test.run.reason));
    }
    let differs = |tape: &&Tape| test.runner.result(Task::Function, tape) != test.runner.result(Task::Oracle, tape);
    findings.corpus.iter().take(REAL_CALLS).find(differs).map_or(Ok(()), |tape| Err(disagreement(test, tape)))?;
    let tape = &findings.corpus[findings.corpus.len() - 1];
    test.runner.result(Task::Function, tape).map_or(Ok(()), |actual| compared::is_telling(test, tape, &actual))
}

fn disagreement(test: &mut Checker, tape: &Tape) -> Message {
    let sample = test.runner.run(tape.clone());
    // In a release build, only the probe notices an overflow.
    let actual = match (test.runner.result(Task::Function, tape), &sample.result) {
        (Ok(_), Err(stop @ Stop::Panic(_))) => Err(stop.clone()),
        (actual, _) => actual,
    };
    let expected = test.runner.result(Task::Oracle, tape);
    test.note(tape, result_text(&actual), Some(result_text(&expected)));
    let runner = &test.runner;
    let mut message = test
        .harness
        .message("disagrees with its oracle", 0)
        .field("requirement", "agrees: the function gives the oracle's result on every input");
    if let Some(last) = sample.observations.iter().rfind(|observation| observation.source.role == Role::Body) {
        let goal = Goal::Rows(RowGoal { major: None, ..RowGoal::determining(last.decision, 0, None) });
        message = message.clauses(&goal, Some(last));
    }
    message = compared::both_calls(message.arguments(runner, tape), runner, tape, &actual, &expected);
    let help = "if the function need not handle such arguments, exclude them with `assume = |..| ..`";
    if actual.is_ok() { message } else { message.section("").field("help", help) }
}
