//! The test of a requirement that has arguments: the probe confirms them, and the real function must give the
//! expected result on them.

use logicov_core::logic::{Goal, Role, RunGoal, View};
use logicov_core::record::{Event, Observed, Outcome};

use super::checker::Checker;
use super::compared;
use super::leftovers::leftovers;
use super::message::{Message, result_text};
use super::table::is_approved;
use crate::exec::{Returned, Sample, Task};
use crate::input::Tape;
use crate::probe::Stop;
use crate::search::{Reproduced, Witness, blocks, reproduce};

/// The calls of the function that have to do the same, where the order of a `HashSet` or a `HashMap` may show.
const REPEATS: usize = 16;

/// Checks this test's own one of the `inputs`, which together meet `goal`.
pub(super) fn met(test: &mut Checker, rung: usize, goal: &Goal, inputs: &[Witness]) -> Result<(), Message> {
    let side = test.run.side;
    let (criterion, tape) = (test.requirement.rungs[rung].criterion, &inputs[side].tape);
    let Some(Reproduced { samples, observations, is_prompt }) = reproduce(&mut test.runner, goal, inputs) else {
        return Err(unreproduced(test, inputs));
    };
    let observation = samples[side].observations.get(observations[side]);
    test.run.rung = Some(rung);
    if let (Goal::Rows(goal), Some(observation)) = (goal, observation) {
        test.run.row = observation.values(goal.view).unwrap_or_default();
    }
    let may_vary = !is_prompt || tape.0.iter().any(|choice| choice.kind.is_list() && choice.value > 1);
    let actual = unlike(test, tape, &samples[side].result, if may_vary { REPEATS } else { 1 });
    if actual.is_ok() && actual != samples[side].result {
        let message = unsteady(test, "two calls with the same arguments did different things", tape);
        let again = unlike(test, tape, &actual, REPEATS);
        let differences =
            actual.iter().zip(&again).flat_map(|(first, second)| first.differences(second)).collect::<Vec<_>>();
        let message = compared::state(message, &differences, ["one call", "the next"]);
        let note = "one call ran a copy of the body; if that is a trait's default method, `Self` must not override it";
        return Err(match differences.first() {
            Some(first) => compared::ways_out(message, &test.runner, &first.path),
            None if actual == again => message.field("note", note),
            None => message,
        });
    }
    if let Some(approved) = test.approved {
        test.note(tape, result_text(&actual), approved.row(tape).map(|stored| stored.row.pinned.to_string()));
        let failure = |test: &Checker, headline: &str| {
            test.message(headline).clauses(goal, observation).arguments(&test.runner, tape)
        };
        actual.iter().try_for_each(|actual| compared::is_visible(test, actual))?;
        is_approved(test, approved, inputs, failure)?;
    } else {
        let expected = test.runner.result(Task::Oracle, tape);
        test.note(tape, result_text(&actual), Some(result_text(&expected)));
        if actual.is_err() || actual != expected {
            let panics = expected.as_ref().is_err_and(Stop::is_failure);
            let headline = if panics { "has an oracle that panics" } else { "disagrees with its oracle" };
            let message = test.message(headline).clauses(goal, observation).arguments(&test.runner, tape);
            return Err(compared::both_calls(message, &test.runner, tape, &actual, &expected));
        }
        actual.iter().try_for_each(|actual| compared::is_telling(test, tape, actual))?;
    }
    test.harness.recorder.record(|| Event::Observed(observed(test, &samples[side])));
    if criterion != test.plan.criterion {
        test.run.outcome = Outcome::Relaxed;
    }
    let (planned, word) = (test.requirement.rungs[test.entry.rung()].criterion, criterion.word());
    if criterion != planned {
        test.remark(&format!("relaxed to `{word}`, since no arguments were found for `{}`", planned.word()));
    } else if criterion != test.plan.criterion {
        test.run.reason = format!("relaxed to `{word}`, since `{}` is infeasible", test.plan.criterion.word());
    }
    Ok(())
}

/// All that the call of `sample` has shown, which this `test` has checked.
fn observed(test: &Checker, sample: &Sample) -> Observed {
    let own = sample.observations.iter().filter(|observation| observation.source.role == Role::Body);
    let path = test.plan.test_path(test.run.requirement, test.requirement, test.run.side);
    Observed {
        test: test.harness.test_name(&path),
        rows: own.filter_map(|own| Some((own.decision, own.values(View::Conditions)?))).collect(),
        points: sample.points.clone(),
    }
}

/// Checks a row for each allowed combination of `strength` blocks that the plan's rows leave over.
pub(super) fn leftovers_met(test: &mut Checker, strength: usize) -> Result<(), Message> {
    let (witnesses, impossible) = leftovers(&test.harness.verdicts, test.run.plan, strength);
    match (witnesses.len(), impossible) {
        (0, 0) => test.remark("the other tests already run every allowed combination"),
        (_, 0) => {}
        (count, _) => {
            test.remark(&format!("{count} more rows are run; no allowed row was found for {impossible} combinations"))
        }
    }
    witnesses.into_iter().try_for_each(|tape| {
        let goal = Goal::Run(RunGoal::Combination(blocks(&test.runner.model.partitions, &tape)));
        let tape = if let Some(approved) = test.approved { approved.like(tape) } else { tape };
        met(test, 0, &goal, &[Witness::new(tape, Vec::new())])
    })
}

/// What the function does on `tape`. If any of so many `calls` does something other than `usual`, it is that.
fn unlike(test: &Checker, tape: &Tape, usual: &Result<Returned, Stop>, calls: usize) -> Result<Returned, Stop> {
    let call = || test.runner.result(Task::Function, tape);
    (1..calls).map(|_| call()).find(|own| own != usual).unwrap_or_else(call)
}

/// The failure for `inputs` that have met a requirement during the search, and no longer do.
fn unreproduced(test: &Checker, inputs: &[Witness]) -> Message {
    // The search does not look at results, so this is the first time that their `Debug` runs.
    let stopped =
        || inputs.iter().find_map(|own| Some((&own.tape, test.runner.result(Task::Function, &own.tape).err()?)));
    match test.approved.and_then(|_| stopped()) {
        Some((tape, stop)) => test
            .message("has no outcome to store on arguments that the search has found")
            .arguments(&test.runner, tape)
            .finding("found", &result_text(&Err(stop)))
            .field("help", "if that comes from the result's `Debug`, exclude such arguments with `assume`")
            .field("or", "make what the function does depend on its arguments alone"),
        None => {
            let what = "the arguments that met the requirement during the search no longer do";
            unsteady(test, what, &inputs[test.run.side].tape)
        }
    }
}

fn unsteady(test: &Checker, what: &str, tape: &Tape) -> Message {
    let help = "logicov calls a function many times, so what it does must depend on its arguments alone";
    test.message("is not deterministic").arguments(&test.runner, tape).finding("found", what).field("help", help)
}
