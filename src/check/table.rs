//! What a test asks of the approved table.

use logicov_core::suite::closure_head;
use logicov_core::table;

use super::Test;
use crate::approved::{Approved, Stored};
use crate::message::Message;
use crate::search::Witness;

const APPROVE: &str = "run `LOGICOV_APPROVE=1 cargo test` or `cargo logicov review`";

impl Test {
    pub(super) fn unreadable(&self, error: &table::Error) -> Message {
        let error = table::Error { path: self.subject.table_name().into(), ..error.clone() };
        Message::new(self.subject, "cannot use its approved table", 0)
            .finding("error", &error.to_string())
            .field("note", "the file has been left as it is")
    }

    /// The `agrees` test, which replays every row.
    pub(super) fn agrees_with_table(&self, approved: &Approved) -> Result<(), Message> {
        if !approved.rows.is_empty() {
            return self.replays(approved);
        }
        let message = Message::new(self.subject, "has no oracle, and no approved results", 0);
        Err(match &approved.changes()[..] {
            [] => message.finding("found", "no other test has arguments, so there is nothing to approve"),
            changes => self.ways_on(message.changes("results", changes), approved),
        })
    }

    /// Checks that the table has a row for each of `inputs`, and that this test's own still holds.
    /// `failure` starts a message.
    pub(super) fn is_approved(
        &self,
        approved: &Approved,
        inputs: &[Witness],
        failure: impl Fn(&Self, &str) -> Message,
    ) -> Result<(), Message> {
        let own = approved.row(&inputs[self.run.side].tape);
        if let Some(stored) = own.filter(|stored| stored.change.is_some()) {
            let message = failure(self, "disagrees with its approved table").field("approved", &stored.row.result);
            return Err(self.if_intended(message.finding("row", &self.place(stored))));
        }
        let lacking =
            inputs.iter().enumerate().filter(|(_, input)| approved.row(&input.tape).is_none()).collect::<Vec<_>>();
        let is_alone =
            self.subject.loaded().suite.plans.iter().all(|plan| !plan.criterion.strategy().hunts_disagreement);
        // A row that has changed is what matters most, and without `agrees` no other test would tell.
        if is_alone || !lacking.is_empty() {
            self.replays(approved)?;
        }
        if lacking.is_empty() {
            return Ok(());
        }
        let message = failure(
            self,
            if approved.rows.is_empty() {
                "has no oracle, and no approved results"
            } else {
                "has a requirement that no approved row meets"
            },
        );
        let addition =
            |&(side, input): &(usize, &Witness)| approved.addition(&input.tape, &self.requirement.tests[side].claim);
        Err(match lacking.iter().map(addition).collect::<Result<Vec<_>, _>>() {
            Ok(changes) => self.ways_on(message.section("").changes("rows to add", &changes), approved),
            Err(why) => message.finding("found", &why).field("help", &format!("add `{}`", self.oracle())),
        })
    }

    fn replays(&self, approved: &Approved) -> Result<(), Message> {
        let faulty = approved.rows.iter().filter(|stored| stored.change.is_some()).collect::<Vec<_>>();
        let headline = match faulty[..] {
            [] => return Ok(()),
            _ if faulty.iter().all(|stored| stored.tape.is_some()) => "disagrees with its approved table",
            _ => "has approved rows that cannot be replayed",
        };
        let mut message = Message::new(self.subject, headline, 0);
        for stored in faulty {
            message = message.finding("row", &self.place(stored)).changes("", &stored.change);
        }
        Err(self.if_intended(message))
    }

    fn place(&self, stored: &Stored) -> String {
        format!("{}:{}", self.subject.table_name(), stored.line)
    }

    fn if_intended(&self, message: Message) -> Message {
        message.section("").field("help", &format!("if the change is intended, {APPROVE}"))
    }

    fn oracle(&self) -> String {
        format!("oracle = {} ..", closure_head(&self.subject.loaded().suite.parameters))
    }

    fn ways_on(&self, message: Message, approved: &Approved) -> Message {
        let message = message.section("").field("help", &format!("if these results are right, {APPROVE}"));
        let message = message.field("", &format!("to store them in {}", self.subject.table_name()));
        if approved.rows.is_empty() {
            message.field("or", &format!("add `{}` to the attribute, written differently from the body", self.oracle()))
        } else {
            message
        }
    }
}
