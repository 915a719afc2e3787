//! What became of each function, and what to do next. The JSON is this model.

use anstyle::AnsiColor;
use serde::Serialize;

use crate::advice::{Attempt, Derive, Needs};
use crate::findings::Predicate;
use crate::terminal::BOLD;
use crate::words::{counted, on_one_line};

/// The version of the JSON. Adding a field does not change it.
const VERSION: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Added,
    WouldAdd,
    AlreadyAnnotated,
    /// Nothing was written for it.
    LeftOut {
        reason: String,
        next: Vec<String>,
    },
    /// What was written for it is gone again.
    TakenBack {
        reason: String,
        next: Vec<String>,
    },
}

impl Outcome {
    /// The outcome for `predicate` if that takes no build. The user may have named it, and a target with tests may hold it.
    pub fn settled(predicate: &Predicate, is_named: bool, is_tested: bool) -> Option<Self> {
        let Predicate { advice, file, line, .. } = predicate;
        let left_out = |reason: &str, next: Option<&str>| {
            Some(Self::LeftOut { reason: reason.to_owned(), next: next.map(str::to_owned).into_iter().collect() })
        };
        if predicate.annotated {
            Some(Self::AlreadyAnnotated)
        } else if let Some(obstacle) = &advice.unsupported {
            obstacle.split_once("; ").map_or_else(|| left_out(obstacle, None), |(why, next)| left_out(why, Some(next)))
        } else if !is_tested {
            left_out(
                "`cargo test` builds no tests of its file",
                Some("move it to the library, or give its target `test = true`"),
            )
        } else {
            let next = format!(
                "run `cargo logicov add {file}:{line}`, and keep harmful arguments out with `assume` before you test"
            );
            left_out(advice.caution.as_ref().filter(|_| !is_named)?, Some(&next))
        }
    }

    pub fn in_other_workspace() -> Self {
        let next = vec!["run `cargo logicov add` in its own package".to_owned()];
        Self::LeftOut { reason: "it is in no package of this workspace".to_owned(), next }
    }

    pub fn not_built() -> Self {
        let next = vec!["run `add` with the `--features` that it needs, or on its platform".to_owned()];
        Self::TakenBack {
            reason: "this build has no tests of it, so the attribute could not be tried".to_owned(),
            next,
        }
    }

    /// For an `attribute` that got this `error`.
    pub fn refused(error: &str, attribute: &str, mut notes: Vec<String>) -> Self {
        notes.push(format!("to see the whole error, paste `{attribute}` and what else `cargo logicov scan` says"));
        Self::TakenBack { reason: error.to_owned(), next: notes }
    }

    fn label(&self) -> (&'static str, AnsiColor) {
        match self {
            Self::Added => ("added", AnsiColor::Green),
            Self::WouldAdd => ("would add", AnsiColor::Green),
            Self::AlreadyAnnotated => ("already annotated", AnsiColor::Cyan),
            Self::LeftOut { .. } => ("left out", AnsiColor::Yellow),
            Self::TakenBack { .. } => ("taken back", AnsiColor::Red),
        }
    }
}

/// One function.
#[derive(Serialize)]
pub struct Entry {
    pub file: String,
    /// The line of its name before anything was written.
    pub line: usize,
    function: String,
    #[serde(flatten)]
    outcome: Outcome,
    attribute: Option<String>,
    /// The module of its new tests.
    module: Option<String>,
    derives: Vec<Derive>,
    caution: Option<String>,
    /// What may fail its new tests.
    notes: Vec<String>,
}

impl Entry {
    pub fn new(Predicate { file, line, function, advice, .. }: &Predicate, outcome: Outcome) -> Self {
        let (file, function, caution) = (file.clone(), function.clone(), advice.caution.clone());
        Self {
            file,
            line: *line,
            function,
            outcome,
            attribute: None,
            module: None,
            derives: Vec::new(),
            caution,
            notes: Vec::new(),
        }
    }

    pub fn with(self, attempt: &Attempt, Needs { derives, warnings: notes, .. }: Needs) -> Self {
        Self {
            attribute: Some(attempt.attribute.clone()),
            module: Some(attempt.module.clone()),
            derives,
            notes,
            ..self
        }
    }

    pub fn has_tests(&self) -> bool {
        matches!(self.outcome, Outcome::Added | Outcome::WouldAdd | Outcome::AlreadyAnnotated)
    }
}

#[derive(Serialize)]
pub struct Summary {
    version: u32,
    dry_run: bool,
    pub functions: Vec<Entry>,
    /// Each new dev-dependency.
    pub dependencies: Vec<String>,
    #[serde(skip)]
    pub has_broken_package: bool,
}

impl Summary {
    pub fn new(dry_run: bool) -> Self {
        Self { version: VERSION, dry_run, functions: Vec::new(), dependencies: Vec::new(), has_broken_package: false }
    }

    pub fn text(&self) -> String {
        let (mut text, mut shown) = (String::new(), Vec::new());
        for Entry { file, line, function, outcome, attribute, derives, caution, notes, .. } in &self.functions {
            let ((label, colour), mut lines) = (outcome.label(), Vec::from_iter(attribute.clone()));
            for Derive { ty, attribute, key, .. } in derives {
                if !shown.contains(&(key, ty)) {
                    shown.push((key, ty));
                    lines.push(format!("on `{ty}`: {attribute}"));
                }
            }
            if let Outcome::LeftOut { reason, next } | Outcome::TakenBack { reason, next } = outcome {
                lines.push(reason.clone());
                lines.extend(next.iter().map(|step| format!("next: {step}")));
            } else {
                lines.extend(caution.iter().map(|reason| format!("caution: {reason}")));
                lines.extend(notes.iter().map(|note| format!("note: {note}")));
            }
            let style = colour.on_default();
            text += &format!("{style}{label}{style:#} {BOLD}{function}{BOLD:#}  {file}:{line}\n");
            text.extend(lines.iter().map(|line| format!("  {}\n", on_one_line(line))));
        }
        text.extend(self.dependencies.iter().map(|line| format!("dev-dependency of {line}\n")));
        let count = |label: &str| self.functions.iter().filter(|own| own.outcome.label().0 == label).count();
        let labels = ["added", "would add", "already annotated", "left out", "taken back"];
        let counts = labels.iter().filter(|label| count(label) > 0).map(|label| format!(", {} {label}", count(label)));
        let gap = if text.is_empty() { "" } else { "\n" };
        text += &format!("{gap}{}{}", counted(self.functions.len(), "function"), counts.collect::<String>());
        if self.dry_run {
            text += "\nNothing was written or built. Without `--dry-run`, what does not compile is taken back.";
        } else if count("added") > 0 {
            text += "\nnext: `cargo logicov review` shows what each new function does, for you to approve";
        }
        text
    }
}
