//! The test of a requirement that has no arguments.

use logicov_core::criteria::About;
use logicov_core::logic::Goal;
use logicov_core::record::Outcome;
use logicov_core::suite::Policy;

use super::Test;
use crate::input::Tape;
use crate::message::Message;
use crate::search::{Ending, simplify_miss};
use crate::verdict::finding;

impl Test {
    pub(super) fn unmet(&mut self, ending: Ending, nearest: Option<&Tape>) -> Result<(), Message> {
        let (proved, finding) = finding(self.plan.criterion, self.entry, ending);
        self.run.outcome = if proved { Outcome::Infeasible } else { Outcome::NotFound };
        if matches!(ending, Ending::NoSuchValue | Ending::Unreadable) {
            self.remark(&finding);
            return Ok(());
        } else if proved && self.plan.policy != Policy::Error {
            self.remark(&format!("infeasible, {finding}"));
            return Ok(());
        }
        let mut message = if proved {
            self.message("cannot meet a requirement").finding("infeasible", &finding)
        } else {
            self.message("has a requirement for which arguments were not found").finding("not found", &finding)
        };
        let goal = self.plan.usable(self.requirement).last().map(|rung| &rung.goal);
        if let (Some(tape), Some(goal), About::Decision(index) | About::Condition(index, _)) =
            (nearest, goal, self.requirement.about)
        {
            let tape = simplify_miss(&mut self.runner, index, tape);
            let (mut sample, decision) = (self.runner.run(tape.clone()), &self.runner.model.decisions[index]);
            let last = sample.of(index).last().map(|(position, _)| position);
            if let Some(position) = last {
                self.runner.settle(&mut sample, position);
            }
            let observation = last.map(|position| &sample.observations[position]);
            let lacks_partner = matches!(goal, Goal::Rows(goal) if observation.and_then(|own| own.row(decision, goal.view)).is_some_and(|row| goal.admits(decision.formula(goal.view), self.run.side, &row)));
            let title = if lacks_partner {
                "nearest miss: this row, which lacks the other row of its pair"
            } else {
                "nearest miss:"
            };
            message =
                message.section(title).clauses(self.runner.model, goal, observation).arguments(&self.runner, &tape);
        }
        let subject = match self.requirement.about {
            About::Condition(..) if matches!(goal, Some(Goal::Rows(_))) => {
                format!("clause = {:?}", self.requirement.about.source(self.runner.model).0)
            }
            _ => format!("test = {:?}", self.requirement.tests[self.run.side].name()),
        };
        let parameter = if let [only] = &self.subject.loaded().suite.parameters[..] { only } else { "parameter" };
        let advice = if proved {
            "simplify the code, or use `infeasible = \"skip\"`; no `inputs` can help".to_owned()
        } else {
            format!("supply values that meet it with `inputs({parameter} = [..])`, or raise `tries`")
        };
        Err(message
            .section("")
            .field("help", &advice)
            .field("or waive it", &format!("waive({subject}, reason = \"..\")")))
    }
}
