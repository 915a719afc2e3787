//! The body of every generated test: from the verdict on its requirement to a pass, or a failure that explains itself.

mod agrees;
mod approved;
mod checker;
mod compared;
mod harness;
mod leftovers;
mod message;
mod met;
mod orphans;
mod recorder;
mod site;
mod table;
mod unbuilt;
mod unmet;
mod verdicts;
mod worker;

use logicov_core::logic::{Goal, RunGoal};
use logicov_core::record::{Event, Outcome, TestRun};
use logicov_core::suite::Entry;

use checker::Checker;
pub(crate) use harness::Harness;
use message::Message;
pub(crate) use recorder::FOLDER;
pub use site::Site;
pub(crate) use worker::TestId;
use worker::{Done, isolated};

use crate::search::Verdict;

/// A test with an `#[ignore]`: its requirement and side, whether that applies to this build, whether
/// it is waived, and why.
pub(crate) type Ignored = (usize, usize, bool, bool, &'static str);

/// What is recorded of an ignored test, unless it runs in this build.
pub(crate) fn excused(
    harness: &Harness,
    plan: usize,
    (requirement, side, applies, is_waived, reason): Ignored,
) -> Option<TestRun> {
    let outcome = match harness.function.suite.plans[plan].entries[requirement] {
        _ if is_waived => Outcome::Waived,
        Entry::Unseen => Outcome::NotSeen,
        Entry::Unforced => Outcome::NotForced,
        _ => Outcome::Infeasible,
    };
    // A proof that has been taken back excuses nothing.
    let is_void = !is_waived
        && harness.listed(plan).entries[requirement] != harness.function.suite.plans[plan].entries[requirement];
    (applies && !is_void).then(|| TestRun {
        plan,
        requirement,
        side,
        outcome,
        reason: reason.to_owned(),
        ..TestRun::default()
    })
}

/// Runs one test, and records what it came to. Returns what it is to panic with.
pub(crate) fn run(harness: &'static Harness, own: TestId) -> Option<String> {
    let function = harness.function;
    let name = move |TestId { plan, requirement, side }| {
        harness.test_name(&harness.listed(plan).test_path(requirement, &function.requirements[plan][requirement], side))
    };
    let others = || {
        let (arguments, mut all) =
            (std::env::args_os().skip(1).filter_map(|own| own.into_string().ok()).collect::<Vec<_>>(), Vec::new());
        for (plan, requirements) in function.requirements.iter().enumerate() {
            for (requirement, entry) in function.suite.plans[plan].entries.iter().enumerate() {
                let sides = if matches!(entry, Entry::Open { .. } | Entry::Doubtful(_)) {
                    requirements[requirement].tests.len()
                } else {
                    0
                };
                all.extend((0..sides).map(|side| TestId { plan, requirement, side }));
            }
        }
        all.retain(|&test| worker::is_selected(&arguments, &name(test)));
        all
    };
    let Done { run, failure } = isolated(harness, (own, name(own)), others, move |test| check(harness, test));
    harness.recorder.announce();
    run.into_iter().for_each(|run| harness.recorder.record(|| Event::Test(run)));
    failure
}

/// Does one test in this process.
fn check(harness: &'static Harness, TestId { plan, requirement, side }: TestId) -> Done {
    let mut test = Checker::new(harness, plan, requirement, side);
    let (result, mut run) = (judge(&mut test), test.run);
    if let Err(message) = &result {
        run.reason.clone_from(&message.reason);
        if matches!(run.outcome, Outcome::Met | Outcome::Relaxed) {
            run.outcome = Outcome::Failed;
        }
    }
    Done { run: Some(run), failure: result.err().map(|message| message.text) }
}

fn judge(test: &mut Checker) -> Result<(), Message> {
    let approved = test.harness.approved().map(Result::as_ref).transpose();
    test.approved = approved.map_err(|error| table::unusable(test, error))?;
    let TestRun { plan, requirement, side, .. } = test.run;
    match test.entry {
        _ if test.plan.criterion.strategy().hunts_disagreement => match test.approved {
            Some(approved) => table::agrees_with_table(test, approved),
            None => agrees::agrees(test),
        },
        Entry::Infeasible(why) => Err(test.message("cannot meet a requirement").finding("infeasible", why)),
        Entry::Unseen => Err(test
            .message("has decisions that are not seen")
            .finding("not seen", "move them out of this code, or waive the test")),
        Entry::Unforced => {
            test.run.outcome = Outcome::NotForced;
            Err(test.message("needs the value of a clause that it skips").finding("not forced", unmet::VOUCH))
        }
        Entry::Waived | Entry::Panics => {
            Err(test.message("has a waived requirement, whose test cannot run until the waiver is removed"))
        }
        Entry::Open { .. } | Entry::Doubtful(_) => {
            if let Goal::Run(RunGoal::Leftovers(strength)) = test.requirement.rungs[0].goal {
                return met::leftovers_met(test, strength);
            }
            let stored = test.approved.map(|approved| approved.verdict(plan, requirement));
            match stored.as_ref().unwrap_or_else(|| test.harness.verdicts.get(plan, requirement)) {
                Verdict::Met { rung, goal, inputs } => met::met(test, *rung, goal, inputs),
                Verdict::Unmet { ending, nearest } => unmet::unmet(test, *ending, nearest[side].as_ref()),
            }
        }
    }
}
