//! The body of the `agrees` test, which looks for any input on which function and oracle differ.

use logicov_core::logic::{Goal, Role, RowGoal};

use crate::call::Task;
use crate::input::Tape;
use crate::message::{Message, result_text};
use crate::probe::Stop;
use crate::subject::Subject;
use crate::verdict::Verdict;

/// The inputs of the search on which the real function is called, where the probe has agreed.
const REAL_CALLS: usize = 64;

impl Subject {
    pub(crate) fn agrees(&'static self, plan: usize) -> Result<(), Message> {
        if let Verdict::Met { inputs, .. } = self.verdict(plan, 0) {
            return Err(self.disagreement(plan, &inputs[0].tape));
        }
        let (runner, compared) = (self.runner(plan), &self.findings(plan).corpus);
        if compared.is_empty() {
            return Err(Message::new(self, "could not be compared with its oracle", 0)
                .field(
                    "found",
                    "on every input tried, a precondition failed, the oracle panicked, or no arguments could be built",
                )
                .field("help", "correct the oracle or `assume`, or supply arguments with `inputs`"));
        }
        if let Some(tape) = &self.findings(plan).endless {
            let arguments = runner.arguments(tape).join(", ");
            self.remark(
                0,
                &format!(
                    "agrees: inputs such as ({arguments}) were not compared, since the function may not end on them"
                ),
            );
        }
        let differs = |tape: &&Tape| runner.result(Task::Function, tape) != runner.result(Task::Oracle, tape);
        compared.iter().take(REAL_CALLS).find(differs).map_or(Ok(()), |tape| Err(self.disagreement(plan, tape)))
    }

    fn disagreement(&'static self, plan: usize, tape: &Tape) -> Message {
        let mut runner = self.runner(plan);
        let sample = runner.run(tape.clone());
        // In a release build, only the probe notices an overflow.
        let actual = match (runner.result(Task::Function, tape), &sample.result) {
            (Ok(_), Err(stop @ Stop::Panic(_))) => Err(stop.clone()),
            (actual, _) => actual,
        };
        let mut message = Message::new(self, "disagrees with its oracle", 0)
            .field("requirement", "agrees: the function gives the oracle's result on every input");
        if let Some(last) = sample
            .observations
            .iter()
            .rfind(|observation| runner.model.decisions[observation.decision].role == Role::Body)
        {
            let goal = Goal::Rows(RowGoal { major: None, ..RowGoal::determining(last.decision, 0, None) });
            message = message.clauses(runner.model, &goal, Some(last));
        }
        message = message
            .arguments(&runner, tape)
            .field("function", &result_text(&actual))
            .field("oracle", &result_text(&runner.result(Task::Oracle, tape)));
        match actual {
            Ok(_) => message,
            Err(_) => message
                .section("")
                .field("help", "if the function need not handle such arguments, exclude them with `assume = |..| ..`"),
        }
    }
}
