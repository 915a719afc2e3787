//! The body of every generated test.

mod agrees;
mod table;
mod unmet;

use logicov_core::criteria::Requirement;
use logicov_core::logic::{Goal, RunGoal};
use logicov_core::record::{Event, Outcome, TestRun};
use logicov_core::suite::{Entry, Plan};

use crate::approved::Approved;
use crate::call::Task;
use crate::input::Tape;
use crate::message::{Message, result_text};
use crate::probe::Stop;
use crate::record::FOLDER;
use crate::search::{Runner, Witness, blocks};
use crate::subject::Subject;
use crate::verdict::{Verdict, confirm, replay};

/// A test with an `#[ignore]`: its requirement and side, whether that applies to this build, whether
/// it is waived rather than infeasible, and why.
pub(crate) type Ignored = (usize, usize, bool, bool, &'static str);

/// What is recorded of an ignored test, unless it runs in this build.
pub(crate) fn excused(plan: usize, (requirement, side, applies, is_waived, reason): Ignored) -> Option<TestRun> {
    let outcome = if is_waived { Outcome::Waived } else { Outcome::Infeasible };
    applies.then(|| TestRun { plan, requirement, side, outcome, reason: reason.to_owned(), ..TestRun::default() })
}

impl Subject {
    /// Runs one test of one requirement of one plan.
    #[track_caller]
    pub fn check(&'static self, plan: usize, requirement: usize, side: usize) {
        self.announce();
        let loaded = self.loaded();
        let mut test = Test {
            subject: self,
            plan: &loaded.suite.plans[plan],
            requirement: &loaded.requirements[plan][requirement],
            entry: &loaded.suite.plans[plan].entries[requirement],
            approved: None,
            runner: self.runner(plan),
            run: TestRun { plan, requirement, side, ..TestRun::default() },
        };
        let (result, mut run) = (test.result(), test.run);
        if let Err(message) = &result {
            run.reason.clone_from(&message.reason);
            if matches!(run.outcome, Outcome::Met | Outcome::Relaxed) {
                run.outcome = Outcome::Failed;
            }
        }
        self.record(|| Event::Test(run));
        if let Err(message) = result {
            panic!("{message}");
        }
    }

    /// Runs an ignored test. For `cargo logicov`, it only says why it is ignored.
    #[track_caller]
    pub fn ignored(&'static self, plan: usize, test: Ignored) {
        match excused(plan, test).filter(|_| FOLDER.is_some()) {
            Some(run) => self.record(|| Event::Test(run)),
            None => self.check(plan, test.0, test.1),
        }
    }
}

struct Test {
    subject: &'static Subject,
    plan: &'static Plan,
    requirement: &'static Requirement,
    entry: &'static Entry,
    /// The table, if that is the oracle.
    approved: Option<&'static Approved>,
    runner: Runner,
    /// Which test it is, and what is known of it so far.
    run: TestRun,
}

impl Test {
    fn result(&mut self) -> Result<(), Message> {
        self.approved =
            self.subject.approved().map(Result::as_ref).transpose().map_err(|error| self.unreadable(error))?;
        let TestRun { plan, requirement, side, .. } = self.run;
        match self.entry {
            _ if self.plan.criterion.strategy().hunts_disagreement => match self.approved {
                Some(approved) => self.agrees_with_table(approved),
                None => self.agrees(),
            },
            Entry::Infeasible(why) => Err(self.message("cannot meet a requirement").finding("infeasible", why)),
            Entry::Waived | Entry::Panics => Err(self.message("has no arguments for a waived requirement")),
            _ if let Goal::Run(RunGoal::Leftovers(strength)) = self.requirement.rungs[0].goal => {
                self.leftovers(strength)
            }
            Entry::Open { .. } | Entry::Doubtful(_) => {
                let stored = self.approved.map(|approved| approved.verdict(plan, requirement));
                match stored.as_ref().unwrap_or_else(|| self.subject.verdict(plan, requirement)) {
                    Verdict::Met { rung, goal, inputs } => self.met(*rung, goal, inputs),
                    Verdict::Unmet { ending, nearest } => self.unmet(*ending, nearest[side].as_ref()),
                }
            }
        }
    }

    fn claim(&self) -> String {
        format!("{}: {}", self.plan.criterion.word(), self.requirement.tests[self.run.side].claim)
    }

    fn message(&self, headline: &str) -> Message {
        let (_, line) = self.requirement.about.source(self.runner.model);
        Message::new(self.subject, headline, line).field("requirement", &self.claim())
    }

    fn remark(&mut self, text: &str) {
        let (_, line) = self.requirement.about.source(self.runner.model);
        self.subject.remark(line, &format!("{}: {text}", self.claim()));
        self.run.reason = format!("{}\n{text}", self.run.reason).trim_start().to_owned();
    }

    /// Keeps the arguments and the results for a report.
    fn note(&mut self, tape: &Tape, result: String, expected: Option<String>) {
        if FOLDER.is_some() {
            (self.run.arguments, self.run.result, self.run.expected) =
                (self.runner.arguments(tape), Some(result), expected);
        }
    }

    fn met(&mut self, rung: usize, goal: &Goal, inputs: &[Witness]) -> Result<(), Message> {
        let side = self.run.side;
        let (criterion, tape) = (self.requirement.rungs[rung].criterion, &inputs[side].tape);
        let samples = inputs.iter().map(|witness| replay(&mut self.runner, goal, witness)).collect::<Vec<_>>();
        let Some(observations) = confirm(&mut self.runner, goal, &samples) else {
            return Err(self.unsteady("the arguments that met the requirement during the search no longer do", tape));
        };
        let (model, observation) = (self.runner.model, samples[side].observations.get(observations[side]));
        self.run.rung = Some(rung);
        if let (Goal::Rows(goal), Some(observation)) = (goal, observation) {
            self.run.row = observation.values(&model.decisions[goal.decision], goal.view).unwrap_or_default();
        }
        let actual = self.runner.result(Task::Function, tape);
        if actual.is_ok() && actual != samples[side].result {
            let message = self.unsteady("two calls with the same arguments gave different results", tape);
            let note =
                "one call ran a copy of the body; if that is a trait's default method, `Self` must not override it";
            let is_steady = actual == self.runner.result(Task::Function, tape);
            return Err(if is_steady { message.field("note", note) } else { message });
        }
        let failure = |test: &Self, headline: &str| {
            let message = test.message(headline).clauses(model, goal, observation);
            message.arguments(&test.runner, tape).field("function", &result_text(&actual))
        };
        if let Some(approved) = self.approved {
            self.note(tape, result_text(&actual), approved.row(tape).map(|stored| stored.row.result.clone()));
            self.is_approved(approved, inputs, failure)?;
        } else {
            let expected = self.runner.result(Task::Oracle, tape);
            self.note(tape, result_text(&actual), Some(result_text(&expected)));
            if actual.is_err() || actual != expected {
                let panics = matches!(expected, Err(Stop::Panic(_)));
                let headline = if panics { "has an oracle that panics" } else { "disagrees with its oracle" };
                return Err(failure(self, headline).field("oracle", &result_text(&expected)));
            }
        }
        if criterion != self.plan.criterion {
            self.run.outcome = Outcome::Relaxed;
        }
        let (planned, word) = (self.requirement.rungs[self.entry.rung()].criterion, criterion.word());
        if criterion != planned {
            self.remark(&format!("relaxed to `{word}`, since no arguments were found for `{}`", planned.word()));
        } else if criterion != self.plan.criterion {
            self.run.reason = format!("relaxed to `{word}`, since `{}` is infeasible", self.plan.criterion.word());
        }
        if inputs[side].withheld {
            self.remark(
                "a skipped clause stands for either value here, since it is not forced this far beyond its guard",
            );
        }
        Ok(())
    }

    fn leftovers(&mut self, strength: usize) -> Result<(), Message> {
        let (witnesses, impossible) = self.subject.leftovers(self.run.plan, strength);
        if witnesses.is_empty() || impossible > 0 {
            let count = witnesses.len();
            self.remark(&format!("{count} more rows are run; no allowed row was found for {impossible} combinations"));
        }
        witnesses.into_iter().try_for_each(|tape| {
            let goal = Goal::Run(RunGoal::Combination(blocks(&self.runner.model.partitions, &tape)));
            let tape = if let Some(approved) = self.approved { approved.like(tape) } else { tape };
            self.met(0, &goal, &[Witness { tape, withheld: false }])
        })
    }

    fn unsteady(&self, what: &str, tape: &Tape) -> Message {
        let help = "logicov calls a function many times, so its result must depend on its arguments alone";
        self.message("is not deterministic").arguments(&self.runner, tape).finding("found", what).field("help", help)
    }
}
