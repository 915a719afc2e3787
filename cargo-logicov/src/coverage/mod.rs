//! The report that `report` and `measure` share. The JSON is this model, and every other form
//! is drawn from it alone. `docs/command.md` describes each field; to remove one or to change its
//! meaning, raise [`FORMAT`].

mod assemble;
mod build;
mod level;
mod requirement;
mod since;
mod source;
mod totals;
mod unannotated;

use std::ops::RangeInclusive;
use std::path::PathBuf;

pub use assemble::assemble;
pub use build::Build;
pub use level::Level;
use logicov_core::record::{Obstacle, Outcome};
use serde::{Serialize, Serializer};
pub use since::Since;
pub use totals::{CriterionLevel, Trace};
pub use unannotated::{Unannotated, unannotated};

/// The version of the JSON.
const FORMAT: u32 = 1;

#[derive(Clone, Serialize)]
pub struct Report {
    pub format: u32,
    /// The version of the command.
    pub logicov: &'static str,
    pub command: Kind,
    /// Whether every test that ran has passed.
    pub passed: bool,
    pub build: Build,
    /// The change that all of the following is limited to, if any.
    pub since: Option<Since>,
    pub level: Level,
    pub criteria: Vec<CriterionLevel>,
    pub trace: Vec<Trace>,
    /// What the level leaves out, and what else may make it mislead.
    pub warnings: Vec<String>,
    pub functions: Vec<Function>,
    /// The functions that the level leaves out for want of an attribute, if it takes one.
    pub unannotated: Option<Vec<Unannotated>>,
}

/// Whose tests the report is about.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The generated tests.
    Report,
    /// The user's own tests.
    Measure,
}

#[derive(Clone, Serialize)]
pub struct Function {
    pub name: String,
    pub package: String,
    /// The path of its module, with the name of its crate.
    pub module: String,
    pub file: String,
    /// Where the file is on this machine, with no link in the path.
    #[serde(skip)]
    pub path: PathBuf,
    pub line: usize,
    #[serde(skip)]
    pub last_line: usize,
    pub level: Level,
    /// What its results are held against. `measure` checks none.
    pub oracle: Option<Oracle>,
    /// The ids that its attributes trace.
    pub trace: Vec<String>,
    pub source: Option<Source>,
    pub decisions: Vec<Decision>,
    pub criteria: Vec<Coverage>,
    /// The `agrees` test of each attribute that has one. They count towards no level.
    pub agrees: Vec<Test>,
    pub excluded: Vec<Excluded>,
    /// Whether every attribute leaves the comparison of state on.
    pub effects: bool,
    /// The parameters and fields that an attribute leaves out of that comparison.
    pub ignored: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Oracle {
    /// Code of the user's.
    User,
    /// The outcomes that the user has approved.
    Table,
}

/// Whole lines, joined by `\n`.
#[derive(Clone, Serialize)]
pub struct Source {
    pub first_line: usize,
    pub text: String,
}

#[derive(Clone, Serialize)]
pub struct Decision {
    /// `D1`, `D2` and so on, within the function.
    pub id: String,
    pub construct: &'static str,
    pub text: String,
    pub line: usize,
    /// Its structure, over the ids of its conditions.
    pub formula: String,
    pub conditions: Vec<Condition>,
}

/// One occurrence of a clause.
#[derive(Clone, Serialize)]
pub struct Condition {
    /// `c1`, `c2` and so on, within the function.
    pub id: String,
    pub text: String,
    pub line: usize,
    /// Where it is in [`Source::text`], in bytes.
    pub span: Option<std::ops::Range<usize>>,
    /// The first condition of its clause, if that is another.
    pub same_as: Option<String>,
    /// Whether it is the complement of the first condition of its clause.
    pub negated: bool,
    /// The worst outcome among the requirements about it. It is infeasible or waived only if all of them are.
    #[serde(serialize_with = "snake_case")]
    pub outcome: Option<Outcome>,
}

/// One criterion on one function.
#[derive(Clone, Serialize)]
pub struct Coverage {
    pub criterion: &'static str,
    /// The module of its tests, which tells the same criterion of two attributes apart.
    pub name: String,
    pub level: Level,
    pub requirements: Vec<Requirement>,
}

#[derive(Clone, Serialize)]
pub struct Requirement {
    /// The source text that it is about. For the function as a whole, it is empty.
    pub text: String,
    pub line: usize,
    /// The line on which that text ends, or the function.
    pub last_line: usize,
    /// Every stretch of source that it is about. A decision has the conditions of its `let`s elsewhere.
    #[serde(skip)]
    pub stretches: Vec<RangeInclusive<usize>>,
    pub decision: Option<String>,
    pub condition: Option<String>,
    /// Whether it asks for rows of its decision, rather than for something that a run does.
    pub asks_for_rows: bool,
    /// Whether it asks for a pair of rows in which its condition determines the decision.
    pub shows_independence: bool,
    /// The worst outcome among its tests.
    #[serde(serialize_with = "snake_case")]
    pub outcome: Outcome,
    /// The weaker criterion that is met instead.
    pub relaxed_to: Option<&'static str>,
    pub pair: Option<Pair>,
    pub tests: Vec<Test>,
}

/// How an `mcdc` pair shows that its condition is independent.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Pair {
    UniqueCause,
    Masking,
}

#[derive(Clone, Serialize)]
pub struct Test {
    /// Its path in its crate. When measuring no such test runs, and this is only the name of the row.
    pub name: String,
    pub claim: String,
    #[serde(serialize_with = "snake_case")]
    pub outcome: Outcome,
    /// An infeasible requirement fails its test or not, as the attribute says.
    pub passed: bool,
    pub reason: Option<String>,
    /// The name of the test with the other row of its pair.
    pub partner: Option<String>,
    pub arguments: Vec<Argument>,
    pub row: Option<ShownRow>,
    pub result: Option<String>,
    pub expected: Option<String>,
    pub met_by: Option<String>,
    /// For `agrees`: the inputs that it tried and could not compare.
    pub not_compared: Vec<NotCompared>,
    /// The ids that its attribute traces.
    #[serde(skip)]
    pub trace: Vec<String>,
}

/// The inputs that `agrees` could not compare for one reason.
#[derive(Clone, Serialize)]
pub struct NotCompared {
    #[serde(serialize_with = "obstacle")]
    pub reason: Obstacle,
    pub count: usize,
    /// The smallest of them.
    pub arguments: Vec<Argument>,
}

#[derive(Clone, Serialize)]
pub struct Argument {
    pub name: String,
    pub value: String,
}

/// A row as a report shows it: over the conditions of its decision, whichever view its criterion has.
#[derive(Clone, Serialize)]
pub struct ShownRow {
    /// The value of each condition of the decision.
    pub values: Vec<Value>,
    /// The conditions under test.
    pub major: Vec<String>,
    /// The value of the decision.
    pub outcome: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    True,
    False,
    /// Short-circuiting skipped it, and the criterion does not ask what it would have been.
    Skipped,
    /// It was skipped, and could not be forced.
    NotForced,
}

/// Something in the function that has no tests, by design.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Excluded {
    pub line: usize,
    pub kind: Exclusion,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Exclusion {
    Assertion,
    /// A requirement that leads only to a panic.
    Panics,
}

/// Writes an outcome as the JSON spells it: `not_found`. The core, which defines it, does without serde.
fn snake_case<S: Serializer>(outcome: &(impl Copy + Into<Option<Outcome>>), serializer: S) -> Result<S::Ok, S::Error> {
    (*outcome).into().map(|outcome| outcome.word().replace(' ', "_")).serialize(serializer)
}

fn obstacle<S: Serializer>(obstacle: &Obstacle, serializer: S) -> Result<S::Ok, S::Error> {
    obstacle.phrase().replace(' ', "_").serialize(serializer)
}

impl NotCompared {
    /// What a report says before the arguments.
    pub fn summary(&self) -> String {
        format!("{} not compared: the {}, as on", crate::words::counted(self.count, "input"), self.reason.phrase())
    }
}

impl Function {
    /// What the user has left out of the comparison of state, as a sentence.
    pub fn unchecked(&self) -> Option<String> {
        if !self.effects {
            return Some("what it leaves in its arguments is not checked: `effects = false`".to_owned());
        }
        (!self.ignored.is_empty()).then(|| format!("what it leaves in `{}` is not checked", self.ignored.join("`, `")))
    }

    pub fn passed(&self) -> bool {
        self.tests().all(|test| test.passed)
    }

    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.criteria.iter().flat_map(|coverage| &coverage.requirements)
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.requirements().flat_map(|requirement| &requirement.tests).chain(&self.agrees)
    }
}

impl Oracle {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::User => "your oracle",
            Self::Table => "approved table",
        }
    }
}

impl Requirement {
    /// Whether it counts and is not met.
    pub fn is_gap(&self) -> bool {
        self.outcome.counts() && self.outcome != Outcome::Met
    }

    /// The tests that give it its outcome.
    pub fn worst_tests(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| test.outcome == self.outcome)
    }

    /// How it is met, if its outcome does not say all: `masking`, `to cacc`.
    pub fn manner(&self) -> Option<String> {
        let pair = self.pair.map(|pair| if pair == Pair::Masking { "masking" } else { "unique cause" });
        let parts: Vec<String> =
            self.relaxed_to.map(|word| format!("to {word}")).into_iter().chain(pair.map(str::to_owned)).collect();
        (!parts.is_empty()).then(|| parts.join(", "))
    }

    /// Whether the test after the one at `side` has the same reason, which is then shown only there.
    pub fn repeats_reason(&self, side: usize) -> bool {
        self.tests.get(side + 1).is_some_and(|next| next.reason == self.tests[side].reason)
    }
}

impl Argument {
    /// `age = 18, member = true`.
    pub fn list(all: &[Self]) -> String {
        all.iter().map(|own| format!("{} = {}", own.name, own.value)).collect::<Vec<_>>().join(", ")
    }
}

impl Test {
    /// The expected result, unless the function gave it.
    pub fn expected_instead(&self) -> Option<&String> {
        self.expected.as_ref().filter(|_| self.expected != self.result)
    }
}

impl Value {
    pub fn symbol(self) -> char {
        match self {
            Self::True => 'T',
            Self::False => 'F',
            Self::Skipped => '-',
            Self::NotForced => '?',
        }
    }
}

impl Exclusion {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Assertion => "an assertion, which counts as a precondition",
            Self::Panics => "leads only to a panic",
        }
    }
}
