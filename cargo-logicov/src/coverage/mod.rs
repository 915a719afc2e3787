//! The report that `report` and `measure` share. The JSON is this model, and the page and the text
//! are drawn from it alone. `docs/command.md` describes each field; to remove one or to change its
//! meaning, raise [`FORMAT`].

mod assemble;
mod level;
mod paths;
mod requirement;
mod source;

pub use assemble::assemble;
pub use level::Level;
use logicov_core::record::{Obstacle, Outcome};
pub use paths::relative;
use serde::{Serialize, Serializer};

/// The version of the JSON.
const FORMAT: u32 = 1;

#[derive(Serialize)]
pub struct Report {
    pub format: u32,
    /// The version of the command.
    pub logicov: &'static str,
    pub command: Kind,
    /// Whether every test that ran has passed.
    pub passed: bool,
    pub level: Level,
    /// What the level leaves out, and what else may make it mislead.
    pub warnings: Vec<String>,
    pub functions: Vec<Function>,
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

#[derive(Serialize)]
pub struct Function {
    pub name: String,
    pub package: String,
    /// The path of its module, with the name of its crate.
    pub module: String,
    pub file: String,
    pub line: usize,
    pub level: Level,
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

/// Whole lines, joined by `\n`.
#[derive(Serialize)]
pub struct Source {
    pub first_line: usize,
    pub text: String,
}

#[derive(Serialize)]
pub struct Decision {
    /// `D1`, `D2` and so on, within the function.
    pub id: String,
    pub construct: String,
    pub text: String,
    pub line: usize,
    /// Its structure, over the ids of its conditions.
    pub formula: String,
    pub conditions: Vec<Condition>,
}

/// One occurrence of a clause.
#[derive(Serialize)]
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
#[derive(Serialize)]
pub struct Coverage {
    pub criterion: &'static str,
    /// The module of its tests, which tells the same criterion of two attributes apart.
    pub name: String,
    pub level: Level,
    pub requirements: Vec<Requirement>,
}

#[derive(Serialize)]
pub struct Requirement {
    /// The source text that it is about. For the function as a whole, it is empty.
    pub text: String,
    pub line: usize,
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

#[derive(Serialize)]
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
}

/// The inputs that `agrees` could not compare for one reason.
#[derive(Serialize)]
pub struct NotCompared {
    #[serde(serialize_with = "obstacle")]
    pub reason: Obstacle,
    pub count: usize,
    /// The smallest of them.
    pub arguments: Vec<Argument>,
}

#[derive(Serialize)]
pub struct Argument {
    pub name: String,
    pub value: String,
}

/// A row as a report shows it: over the conditions of its decision, whichever view its criterion has.
#[derive(Serialize)]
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
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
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

    pub fn requirements(&self) -> impl Iterator<Item = &Requirement> {
        self.criteria.iter().flat_map(|coverage| &coverage.requirements)
    }

    pub fn tests(&self) -> impl Iterator<Item = &Test> {
        self.requirements().flat_map(|requirement| &requirement.tests).chain(&self.agrees)
    }
}

impl Requirement {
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
