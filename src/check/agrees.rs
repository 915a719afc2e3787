//! The body of the `agrees` test, which looks for any input on which function and oracle differ.

use logicov_core::logic::{Goal, Role, RowGoal};

use super::Test;
use crate::call::Task;
use crate::input::Tape;
use crate::message::{Message, result_text};
use crate::probe::Stop;
use crate::verdict::Verdict;

/// The inputs of the search on which the real function is called, where the probe has agreed.
const REAL_CALLS: usize = 64;

impl Test {
    pub(super) fn agrees(&mut self) -> Result<(), Message> {
        if let Verdict::Met { inputs, .. } = self.subject.verdict(self.run.plan, 0) {
            return Err(self.disagreement(&inputs[0].tape));
        }
        let findings = self.subject.findings(self.run.plan);
        if findings.corpus.is_empty() {
            return Err(Message::new(self.subject, "could not be compared with its oracle", 0)
                .finding(
                    "found",
                    "on every input tried, a precondition failed, the oracle panicked, or no arguments could be built",
                )
                .field("help", "correct the oracle or `assume`, or supply arguments with `inputs`"));
        }
        if let Some(tape) = &findings.endless {
            let arguments = self.runner.arguments(tape).join(", ");
            self.run.reason =
                format!("inputs such as ({arguments}) were not compared, since the function may not end on them");
            self.subject.remark(0, &format!("agrees: {}", self.run.reason));
        }
        let differs = |tape: &&Tape| self.runner.result(Task::Function, tape) != self.runner.result(Task::Oracle, tape);
        findings.corpus.iter().take(REAL_CALLS).find(differs).map_or(Ok(()), |tape| Err(self.disagreement(tape)))
    }

    fn disagreement(&mut self, tape: &Tape) -> Message {
        let sample = self.runner.run(tape.clone());
        // In a release build, only the probe notices an overflow.
        let actual = match (self.runner.result(Task::Function, tape), &sample.result) {
            (Ok(_), Err(stop @ Stop::Panic(_))) => Err(stop.clone()),
            (actual, _) => actual,
        };
        let expected = result_text(&self.runner.result(Task::Oracle, tape));
        self.note(tape, result_text(&actual), Some(expected.clone()));
        let runner = &self.runner;
        let mut message = Message::new(self.subject, "disagrees with its oracle", 0)
            .field("requirement", "agrees: the function gives the oracle's result on every input");
        if let Some(last) = sample
            .observations
            .iter()
            .rfind(|observation| runner.model.decisions[observation.decision].role == Role::Body)
        {
            let goal = Goal::Rows(RowGoal { major: None, ..RowGoal::determining(last.decision, 0, None) });
            message = message.clauses(runner.model, &goal, Some(last));
        }
        message = message.arguments(runner, tape).field("function", &result_text(&actual)).field("oracle", &expected);
        match actual {
            Ok(_) => message,
            Err(_) => message
                .section("")
                .field("help", "if the function need not handle such arguments, exclude them with `assume = |..| ..`"),
        }
    }
}
