//! The layout of a failure.

use logicov_core::logic::{Goal, RowGoal, RunGoal, View};
use logicov_core::table::{self, Change};

use crate::exec::{Observation, Returned, Runner};
use crate::input::Tape;
use crate::probe::{Fate, How, Stop};

/// The widest label.
const LABEL: usize = 11;
/// The longest value that is shown whole.
const MAX_VALUE: usize = 600;

pub(crate) struct Message {
    /// What the test panics with.
    pub text: String,
    /// What a report says of it, beside the arguments and results.
    pub reason: String,
}

pub(super) fn result_text(result: &Result<Returned, Stop>) -> String {
    match result {
        Ok(returned) => returned.text(),
        Err(stop @ Stop::Panic(message)) if stop.lacks_runtime() => {
            format!("{message}; if it needs a runtime, name a function that runs it with `block_on = ..`")
        }
        Err(Stop::Panic(message)) => format!("panics: {message}"),
        Err(Stop::Fatal(Fate::Abort(status))) => format!("aborts ({status})"),
        Err(Stop::Fatal(Fate::Exit(code))) => format!("exits the process with code {code}"),
        Err(Stop::Fatal(Fate::Time)) => "does not return in time".to_owned(),
        Err(Stop::Fatal(Fate::Memory)) => "runs out of memory".to_owned(),
        Err(Stop::Fatal(Fate::Stack)) => "overflows its stack".to_owned(),
        Err(Stop::Strayed) => "is stopped before a call".to_owned(),
        Err(Stop::OutOfFuel) => "does not end".to_owned(),
        Err(Stop::Inadmissible | Stop::Violated | Stop::NoArguments) => "rejects these arguments".to_owned(),
    }
}

pub(super) fn shortened(text: &str) -> String {
    let length = text.chars().count();
    if length <= MAX_VALUE {
        return text.to_owned();
    }
    let part = |start| text.chars().skip(start).take(MAX_VALUE / 4).collect::<String>();
    format!("{} … {} ({length} characters)", part(0), part(length - MAX_VALUE / 4))
}

impl Message {
    pub fn new(function: &str, headline: &str, place: &str) -> Self {
        Self { text: format!("`{function}` {headline}\n  --> {place}\n\n"), reason: format!("`{function}` {headline}") }
    }

    /// Adds a field that is part of the reason.
    pub fn finding(mut self, label: &str, text: &str) -> Self {
        self.reason += &format!("\n{}", shortened(text));
        self.field(label, text)
    }

    pub fn field(mut self, label: &str, text: &str) -> Self {
        self.text += &format!("  {label:LABEL$}  {}\n", shortened(text));
        self
    }

    /// Adds a line to be pasted, however long it is.
    pub fn verbatim(mut self, line: &str) -> Self {
        self.text += &format!("  {:LABEL$}  {line}\n", "");
        self
    }

    /// Adds changes to the approved table, the gravest first.
    pub fn changes<'a>(mut self, changes: impl IntoIterator<Item = &'a Change>) -> Self {
        let lines: String = table::summary(changes).iter().map(|line| format!("  {}\n", shortened(line))).collect();
        if !lines.is_empty() {
            self.text = format!("{}\n\n{lines}", self.text.trim_end());
        }
        self
    }

    pub fn section(mut self, title: &str) -> Self {
        self.text += &if title.is_empty() { "\n".to_owned() } else { format!("\n  {title}\n") };
        self
    }

    /// Adds the decision, and each clause with its value.
    pub fn clauses(mut self, goal: &Goal, observation: Option<&Observation>) -> Self {
        let (goal, observation) = match (goal, observation) {
            (Goal::Rows(goal), Some(observation)) => (goal, observation),
            (Goal::Run(RunGoal::Boundary { decision, clause, .. }), Some(observation)) => {
                (&RowGoal::determining(*decision, *clause, None), observation)
            }
            _ => return self,
        };
        let decision = observation.source;
        let values = observation.values(goal.view).unwrap_or_default();
        let text = |variable: usize| format!("`{}`", decision.condition(goal.view, variable).text);
        let width = (0..values.len()).map(|variable| text(variable).chars().count()).max().unwrap_or(0).min(72);
        self = self.field("decision", &format!("`{}` is {}", decision.text, observation.outcome()));
        for (variable, value) in values.iter().enumerate() {
            let how = observation.conditions[observation.showing(goal.view, variable)].how;
            let value = match (value, how) {
                (Some(value), How::Forced) => format!("{value:5} (skipped)"),
                (Some(value), _) => value.to_string(),
                (None, How::Panics) => "-     (skipped; it would panic)".to_owned(),
                (None, _) if goal.view == View::Conditions => "-     (skipped)".to_owned(),
                (None, _) => "-     (skipped; not forced)".to_owned(),
            };
            let mark = if goal.major == Some(variable) { "  <- under test" } else { "" };
            let line = format!("{:width$}  {value:5}{mark}", text(variable));
            self = self.field(if variable == 0 { "clauses" } else { "" }, line.trim_end());
        }
        self
    }

    pub fn arguments(mut self, runner: &Runner, tape: &Tape) -> Self {
        let names = &runner.function.suite.parameters;
        for (index, (name, value)) in names.iter().zip(runner.arguments(tape)).enumerate() {
            self = self.field(if index == 0 { "arguments" } else { "" }, &format!("{name} = {value}"));
        }
        self
    }
}
