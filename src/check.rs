//! The body of every generated test.

use logicov_core::criteria::{About, Criterion, Requirement};
use logicov_core::logic::{Goal, RunGoal};
use logicov_core::suite::{Entry, Plan, Policy};

use crate::call::Task;
use crate::input::Tape;
use crate::message::{Message, result_text};
use crate::probe::Stop;
use crate::search::{Ending, Runner, Witness, simplify_miss};
use crate::subject::Subject;
use crate::verdict::{Verdict, confirm, replay};

impl Subject {
    /// Runs one test of one requirement of one plan.
    #[track_caller]
    pub fn check(&'static self, plan: usize, requirement: usize, side: usize) {
        let loaded = self.loaded();
        let mut test = Test {
            subject: self,
            plan: &loaded.suite.plans[plan],
            requirement: &loaded.requirements[plan][requirement],
            entry: &loaded.suite.plans[plan].entries[requirement],
            side,
            runner: self.runner(plan),
        };
        let result = match test.entry {
            _ if test.plan.criterion == Criterion::Agrees => self.agrees(plan),
            Entry::Infeasible(why) => Err(test.message("cannot meet a requirement").field("infeasible", why)),
            Entry::Waived | Entry::Panics => Err(test.message("has no arguments for a waived requirement")),
            _ if let Goal::Run(RunGoal::Leftovers(strength)) = test.requirement.rungs[0].goal => {
                test.leftovers(self.leftovers(plan, strength))
            }
            Entry::Open { .. } | Entry::Doubtful(_) => match self.verdict(plan, requirement) {
                Verdict::Met { rung, goal, inputs } => test.met(*rung, goal, inputs),
                Verdict::Unmet { ending, nearest } => test.unmet(*ending, nearest[side].as_ref()),
            },
        };
        if let Err(message) = result {
            panic!("{message}");
        }
    }
}

struct Test {
    subject: &'static Subject,
    plan: &'static Plan,
    requirement: &'static Requirement,
    entry: &'static Entry,
    side: usize,
    runner: Runner,
}

impl Test {
    fn claim(&self) -> String {
        format!("{}: {}", self.plan.criterion.word(), self.requirement.tests[self.side].claim)
    }

    fn message(&self, headline: &str) -> Message {
        let (_, line) = self.requirement.about.source(self.runner.model);
        Message::new(self.subject, headline, line).field("requirement", &self.claim())
    }

    fn remark(&self, text: &str) {
        let (_, line) = self.requirement.about.source(self.runner.model);
        self.subject.remark(line, &format!("{}: {text}", self.claim()));
    }

    fn met(&mut self, rung: usize, goal: &Goal, inputs: &[Witness]) -> Result<(), Message> {
        let (step, tape) = (&self.requirement.rungs[rung], &inputs[self.side].tape);
        let samples: Vec<_> = inputs.iter().map(|witness| replay(&mut self.runner, goal, witness)).collect();
        let Some(observations) = confirm(&mut self.runner, goal, &samples) else {
            return Err(self.unsteady("the arguments that met the requirement during the search no longer do", tape));
        };
        let observation = samples[self.side].observations.get(observations[self.side]);
        let (actual, expected) = (self.runner.result(Task::Function, tape), self.runner.result(Task::Oracle, tape));
        if actual.is_ok() && actual != samples[self.side].result {
            return Err(self.unsteady("two calls with the same arguments gave different results", tape));
        } else if actual.is_ok() && actual == expected {
            let planned = if let Entry::Open { rung, .. } = self.entry {
                &self.requirement.rungs[*rung]
            } else {
                &self.requirement.rungs[0]
            };
            if step.criterion != planned.criterion {
                self.remark(&format!(
                    "relaxed to `{}`, since no arguments were found for `{}`",
                    step.criterion.word(),
                    planned.criterion.word()
                ));
            }
            if inputs[self.side].withheld {
                self.remark(
                    "a skipped clause stands for either value here, since it is not forced this far beyond its guard",
                );
            }
            return Ok(());
        }
        let headline = if matches!(expected, Err(Stop::Panic(_))) {
            "has an oracle that panics"
        } else {
            "disagrees with its oracle"
        };
        Err(self
            .message(headline)
            .clauses(self.runner.model, goal, observation)
            .arguments(&self.runner, tape)
            .field("function", &result_text(&actual))
            .field("oracle", &result_text(&expected)))
    }

    fn leftovers(mut self, (witnesses, impossible): (Vec<Tape>, usize)) -> Result<(), Message> {
        if witnesses.is_empty() || impossible > 0 {
            self.remark(&format!(
                "{} more rows are run; no allowed row was found for {impossible} combinations",
                witnesses.len()
            ));
        }
        witnesses.into_iter().try_for_each(|tape| {
            let goal = Goal::Run(RunGoal::Combination(crate::combine::blocks(&self.runner.model.partitions, &tape)));
            self.met(0, &goal, &[Witness { tape, withheld: false }])
        })
    }

    fn unsteady(&self, what: &str, tape: &Tape) -> Message {
        let help = "logicov calls a function many times, so its result must depend on its arguments alone";
        self.message("is not deterministic").arguments(&self.runner, tape).field("found", what).field("help", help)
    }

    fn unmet(mut self, ending: Ending, nearest: Option<&Tape>) -> Result<(), Message> {
        let (proved, finding) = match (ending, self.entry) {
            (Ending::Inconsistent(calls), _) => (
                false,
                format!(
                    "in {calls} calls; equal calls in the decision gave different results, so they are not one clause (`mcdc` counts each apart)"
                ),
            ),
            (Ending::Forbidden, _) => {
                (true, "these arguments are forbidden by the preconditions, or make the function panic".to_owned())
            }
            (Ending::NoSuchValue, _) => {
                self.remark("the type that is compared has no such value, or none that logicov can tell");
                return Ok(());
            }
            (Ending::Enumerated(count), _) if self.plan.criterion == Criterion::Mutants => {
                (true, format!("the mutant is equivalent, proved by enumeration of all {count} inputs"))
            }
            (Ending::Enumerated(count), _) => (true, format!("proved by enumeration of all {count} inputs")),
            (_, Entry::Doubtful(why)) => {
                (true, format!("{why} (equal calls are one clause, and gave equal results on every input tried)"))
            }
            (Ending::RanOut(count), _) => {
                (false, format!("among all {count} inputs that were supplied, which is no proof that there are none"))
            }
            (Ending::Spent(calls), _) => (false, format!("in {calls} calls, which is no proof that there are none")),
        };
        if proved && self.plan.policy != Policy::Error {
            self.remark(&format!("infeasible, {finding}"));
            return Ok(());
        }
        let mut message = if proved {
            self.message("cannot meet a requirement").field("infeasible", &finding)
        } else {
            self.message("has a requirement for which arguments were not found").field("not found", &finding)
        };
        let goal = self.plan.usable(self.requirement).last().map(|rung| &rung.goal);
        if let (Some(tape), Some(goal), About::Decision(index) | About::Condition(index, _)) =
            (nearest, goal, self.requirement.about)
        {
            let tape = simplify_miss(&mut self.runner, index, tape);
            let (mut sample, decision) = (self.runner.run(tape.clone()), &self.runner.model.decisions[index]);
            let last = sample.of(index).last().map(|(position, _)| position);
            last.into_iter().for_each(|position| self.runner.settle(&mut sample, position));
            let observation = last.map(|position| &sample.observations[position]);
            let lacks_partner = matches!(goal, Goal::Rows(goal) if observation.and_then(|own| own.row(decision, goal.view)).is_some_and(|row| goal.admits(decision.formula(goal.view), self.side, &row)));
            let title = if lacks_partner {
                "nearest miss: this row, which lacks the other row of its pair"
            } else {
                "nearest miss:"
            };
            message =
                message.section(title).clauses(self.runner.model, goal, observation).arguments(&self.runner, &tape);
        }
        let subject = match self.requirement.about {
            About::Condition(..) if self.plan.criterion != Criterion::Boundary => {
                format!("clause = {:?}", self.requirement.about.source(self.runner.model).0)
            }
            _ => format!("test = {:?}", self.requirement.tests[self.side].name()),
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
