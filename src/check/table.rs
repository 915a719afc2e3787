//! What a test asks of the approved table.

use std::path::PathBuf;

use logicov_core::suite::closure_head;
use logicov_core::table::{self, Change, ChangeKind, Table};

use super::approved::{Approved, Replayed};
use super::checker::Checker;
use super::compared::SHOW_EFFECT;
use super::harness::{Unusable, within_package};
use super::message::Message;
use crate::search::Witness;

const NO_ROWS: &str = "has no oracle, and no approved results";
/// The most rows that a failure says it cannot read.
const MAX_UNREAD: usize = 8;
const APPROVE: &str = "run `LOGICOV_APPROVE=1 cargo test` or `cargo logicov review`";

pub(super) fn unusable(test: &Checker, why: &Unusable) -> Message {
    let error = match why {
        Unusable::File(error) => error,
        Unusable::Orphans(orphans) => return orphaned(test, orphans),
    };
    let error = table::Error { path: test.harness.table_name().into(), ..error.clone() };
    test.harness
        .message("cannot use its approved table", 0)
        .finding("error", &error.to_string())
        .field("note", "the file has been left as it is")
}

fn orphaned(test: &Checker, orphans: &[PathBuf]) -> Message {
    let mut message = test.harness.message("has no table, and may have been renamed or moved", 0);
    for orphan in orphans {
        let function = Table::open(orphan).ok().and_then(|table| table.function);
        let function = function.map(|name| format!(", the table of `{name}`,")).unwrap_or_default();
        message = message.finding("found", &format!("{}{function} belongs to no function", within_package(orphan)));
    }
    message = message.section("").field("help", "if it is the same function, move its table, and run the tests again:");
    for orphan in orphans {
        message = message.verbatim(&table::move_command(orphan, &test.harness.location.path));
    }
    let anew = format!("or write the line `format = 2` to {}", test.harness.table_name());
    let note = "nothing is approved for this function until then, since a new table would hide a changed outcome";
    message.field("or", "if it is a new function, delete that table,").field("", &anew).field("note", note)
}

/// The `agrees` test, which replays every row.
pub(super) fn agrees_with_table(test: &Checker, approved: &Approved) -> Result<(), Message> {
    replays(test, approved)?;
    if !approved.rows.is_empty() {
        return Ok(());
    }
    let message = test.harness.message(NO_ROWS, 0);
    Err(match approved.changes() {
        [] => message.finding(
            "found",
            "no requirement has arguments, so there is nothing to approve; the function's other tests say why",
        ),
        changes => ways_on(test, message.changes(changes), approved),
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
    if let Some((stored, change)) = own.and_then(|stored| Some((stored, stored.needed()?))) {
        let message = failure(test, headline(change)).finding("row", &place(test, stored));
        return Err(if_intended(message.changes([change])));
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
    let addition = |&(side, input): &(usize, &Witness)| {
        approved.addition(&input.tape, false, test.requirement.tests[side].claim.clone())
    };
    Err(match lacking.iter().map(addition).collect::<Result<Vec<_>, _>>() {
        Ok(changes) => ways_on(test, message.changes(&changes), approved),
        Err(why) => message.finding("found", &why).field("help", &format!("add `{}`", oracle(test))),
    })
}

/// Checks what concerns the whole table: that each row is read and holds, and that the rows pin what they should.
fn replays(test: &Checker, approved: &Approved) -> Result<(), Message> {
    let changes: Vec<_> = approved.rows.iter().filter_map(|stored| Some((stored, stored.needed()?))).collect();
    let unread: Vec<_> =
        approved.rows.iter().filter_map(|stored| Some((stored, stored.change.as_ref().err()?))).collect();
    let listed = |message: Message| message.changes(changes.iter().map(|(_, change)| *change));
    if !unread.is_empty() {
        let also = if changes.iter().any(|(_, own)| own.kind == ChangeKind::Outcome) {
            ", and disagrees with others"
        } else {
            ""
        };
        let mut message = test.harness.message(&format!("has approved rows that cannot be read{also}"), 0);
        for (stored, why) in unread.iter().take(MAX_UNREAD) {
            message = message.finding("error", &format!("{}: {why}", place(test, stored)));
        }
        if unread.len() > MAX_UNREAD {
            message = message.field("", &format!("and {} more rows", unread.len() - MAX_UNREAD));
        }
        let help = "correct or delete these rows, or rename a field in them as in the code; approving leaves the table as it is until then";
        return Err(listed(message).section("").field("help", help));
    } else if let Some(outcome) = approved.sole_outcome() {
        let found = format!("every row has the outcome `{outcome}`, so the table would notice no change");
        let has_changed = changes.iter().any(|(_, own)| own.kind == ChangeKind::Outcome);
        let also = if has_changed { "disagrees with its approved table, and " } else { "" };
        let message = test.harness.message(&format!("{also}has nothing that a table could pin"), 0);
        let message = message.finding("found", &found);
        let hidden = "if a `Debug` hides what differs, derive one that shows it under `cfg(test)`";
        let message = match has_changed {
            true => listed(message)
                .section("")
                .field("help", "if the function is now wrong, correct it")
                .field("or", hidden),
            false => message.field("help", hidden),
        };
        return Err(match test.harness.function.suite.checks.returns_nothing {
            true => message.field("or", SHOW_EFFECT),
            false => message.field("or", &format!("add `{}` to the attribute", oracle(test))),
        });
    } else if let Some((stored, first)) = changes.iter().min_by_key(|(_, change)| change.kind) {
        return Err(if_intended(listed(test.harness.message(headline(first), 0).finding("row", &place(test, stored)))));
    }
    let (headline, changes) = match approved.lacking_variants() {
        [] if approved.is_uniform() && approved.needs_guards() => {
            ("has approved rows that all have one outcome", approved.changes())
        }
        [] => return Ok(()),
        lacking => ("reads a variant that no approved row has", lacking),
    };
    Err(ways_on(test, test.harness.message(headline, 0).changes(changes), approved))
}

fn headline(change: &Change) -> &'static str {
    match change.kind {
        ChangeKind::Outcome => "disagrees with its approved table",
        ChangeKind::Dropped => "has approved rows that cannot be run",
        _ => "has rows that wait for approval",
    }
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
    let message = message.section("").field("help", &format!("if these outcomes are right, {APPROVE}"));
    let message = message.field("", &format!("to store them in {}", test.harness.table_name()));
    if approved.rows.is_empty() {
        message.field("or", &format!("add `{}` to the attribute, written differently from the body", oracle(test)))
    } else {
        message
    }
}
