//! What a test asks of the approved table.

use logicov_core::suite::closure_head;
use logicov_core::table;

use super::approved::{Approved, Replayed};
use super::checker::Checker;
use super::message::Message;
use crate::search::Witness;

const NO_ROWS: &str = "has no oracle, and no approved results";
const APPROVE: &str = "run `LOGICOV_APPROVE=1 cargo test` or `cargo logicov review`";

pub(super) fn unreadable(test: &Checker, error: &table::Error) -> Message {
    let error = table::Error { path: test.harness.table_name().into(), ..error.clone() };
    test.harness
        .message("cannot use its approved table", 0)
        .finding("error", &error.to_string())
        .field("note", "the file has been left as it is")
}

/// The `agrees` test, which replays every row.
pub(super) fn agrees_with_table(test: &Checker, approved: &Approved) -> Result<(), Message> {
    if !approved.rows.is_empty() {
        return replays(test, approved);
    }
    let message = test.harness.message(NO_ROWS, 0);
    Err(match &approved.changes()[..] {
        [] => message.finding("found", "no other test has arguments, so there is nothing to approve"),
        changes => ways_on(test, message.changes("results", changes), approved),
    })
}

/// Checks that the table has a row for each of `inputs`, and that this test's own still holds.
/// `failure` starts a message.
pub(super) fn is_approved(
    test: &Checker,
    approved: &Approved,
    inputs: &[Witness],
    failure: impl Fn(&Checker, &str) -> Message,
) -> Result<(), Message> {
    let own = approved.row(&inputs[test.run.side].tape);
    if let Some(stored) = own.filter(|stored| stored.change.is_some()) {
        let message = failure(test, "disagrees with its approved table").field("approved", &stored.row.result);
        return Err(if_intended(message.finding("row", &place(test, stored))));
    }
    let lacking =
        inputs.iter().enumerate().filter(|(_, input)| approved.row(&input.tape).is_none()).collect::<Vec<_>>();
    let is_alone = test.harness.function.suite.plans.iter().all(|plan| !plan.criterion.strategy().hunts_disagreement);
    // A row that has changed is what matters most, and without `agrees` no other test would tell.
    if is_alone || !lacking.is_empty() {
        replays(test, approved)?;
    }
    if lacking.is_empty() {
        return Ok(());
    }
    let headline = if approved.rows.is_empty() { NO_ROWS } else { "has a requirement that no approved row meets" };
    let message = failure(test, headline);
    let addition =
        |&(side, input): &(usize, &Witness)| approved.addition(&input.tape, &test.requirement.tests[side].claim);
    Err(match lacking.iter().map(addition).collect::<Result<Vec<_>, _>>() {
        Ok(changes) => ways_on(test, message.section("").changes("rows to add", &changes), approved),
        Err(why) => message.finding("found", &why).field("help", &format!("add `{}`", oracle(test,))),
    })
}

fn replays(test: &Checker, approved: &Approved) -> Result<(), Message> {
    let faulty = approved.rows.iter().filter(|stored| stored.change.is_some()).collect::<Vec<_>>();
    let headline = match faulty[..] {
        [] => return Ok(()),
        _ if faulty.iter().all(|stored| stored.tape.is_some()) => "disagrees with its approved table",
        _ => "has approved rows that cannot be replayed",
    };
    let mut message = test.harness.message(headline, 0);
    for stored in faulty {
        message = message.finding("row", &place(test, stored)).changes("", &stored.change);
    }
    Err(if_intended(message))
}

fn place(test: &Checker, stored: &Replayed) -> String {
    format!("{}:{}", test.harness.table_name(), stored.line)
}

fn if_intended(message: Message) -> Message {
    message.section("").field("help", &format!("if the change is intended, {APPROVE}"))
}

fn oracle(test: &Checker) -> String {
    format!("oracle = {} ..", closure_head(&test.harness.function.suite.parameters))
}

fn ways_on(test: &Checker, message: Message, approved: &Approved) -> Message {
    let message = message.section("").field("help", &format!("if these results are right, {APPROVE}"));
    let message = message.field("", &format!("to store them in {}", test.harness.table_name()));
    if approved.rows.is_empty() {
        message.field("or", &format!("add `{}` to the attribute, written differently from the body", oracle(test,)))
    } else {
        message
    }
}
