//! What the macro hands to the tests: the model, the options and the plan.

#[cfg(test)]
mod tests;

use crate::criteria::{Criterion, Requirement, Rung};
use crate::logic::{Literal, Model, View};

/// Everything that the tests of one attribute know about their function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Suite {
    /// The function's name, with its type if it has one.
    pub function: String,
    /// The module of its tests, which stands beside it.
    pub module: String,
    /// The line of its name.
    pub line: usize,
    /// Where it stands, from its signature to the end of its body.
    pub extent: Place,
    /// Per decision, where each condition stands.
    pub places: Vec<Vec<Place>>,
    /// Where the other parts of the model end.
    pub last_lines: LastLines,
    /// The ids that `trace` gives.
    pub trace: Vec<String>,
    /// The parameters' names or patterns.
    pub parameters: Vec<String>,
    /// The logic of the function.
    pub model: Model,
    /// What its file shows of the code that it calls.
    pub nearby: Nearby,
    /// Whether it has an `assume`.
    pub assumes: bool,
    /// What of a call is compared, and how.
    pub checks: Checks,
    /// Which rows of the approved table are its oracle, if it has no other.
    pub table: Option<Attribute>,
    /// The search budget, in calls, if the user sets one.
    pub tries: Option<usize>,
    /// One plan per criterion.
    pub plans: Vec<Plan>,
}

impl Suite {
    /// Takes back all that the solver has proved, since a guess of the macro's was wrong. The tests then search for it.
    pub fn doubt(&mut self) {
        for plan in &mut self.plans {
            let proved = plan.entries.iter_mut().filter(|entry| entry.rests_on_proof());
            proved.for_each(|entry| *entry = Entry::Open { rung: 0, seeds: Vec::new() });
            plan.seeds.iter_mut().for_each(|seed| seed.exact = false);
        }
    }

    /// The state that is left out, as it is written: `self.updated_at`.
    pub fn ignored(&self) -> impl Iterator<Item = String> {
        let path =
            |(index, fields): &(usize, Vec<String>)| [&self.parameters[*index..=*index], fields].concat().join(".");
        self.checks.ignored.iter().map(path)
    }
}

/// What of a call is compared, and how. The default is its result and all of its state, by equality.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Checks {
    /// Whether the user has written `effects = false`.
    pub ignores_effects: bool,
    /// The state that the user leaves out: a parameter's index, and the fields that lead into it.
    pub ignored: Vec<(usize, Vec<String>)>,
    /// Whether the user's `compare` holds a result against the oracle's.
    pub has_compare: bool,
    /// Whether the function returns `()`, so that its state is all there is to compare.
    pub returns_nothing: bool,
    /// The index of each parameter whose state is compared, and whether `ignore` can name its fields.
    pub compared: Vec<(usize, bool)>,
}

/// What the crate around a function offers the search.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Nearby {
    /// The literals of the callees, and of the constants that those name; then examples of the formats that are parsed.
    pub called: Vec<Literal>,
    /// The literals that stand nearest to a function that has callees. A trait's method may hold them, which no name
    /// leads to.
    pub around: Vec<Literal>,
    /// The texts in the crate's tests and doc examples, the nearest first.
    pub examples: Vec<Literal>,
}

/// How a closure over `parameters` starts: `|this, limit|`.
pub fn closure_head(parameters: &[String]) -> String {
    let names = parameters.iter().map(|name| if name == "self" { "this" } else { name }).collect::<Vec<_>>();
    format!("|{}|", names.join(", "))
}

/// A stretch of source. In a function that a macro writes, it may lie anywhere, or in another file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Place {
    /// The line, from 1, and the column, in characters from 0, of its first character.
    pub start: (usize, usize),
    /// Those of the character after it.
    pub end: (usize, usize),
}

/// The line on which each part of a model ends. A part that is left out ends on the line where it starts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LastLines {
    /// Per decision.
    pub decisions: Vec<usize>,
    /// Per point.
    pub points: Vec<usize>,
    /// Per mutant.
    pub mutants: Vec<usize>,
}

/// One of the attributes that share an approved table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attribute {
    /// Its position on the function, from 1. Those that `cfg_attr` leaves out of this build count too.
    pub number: usize,
    /// How many there are.
    pub all: usize,
    /// Whether it is the first that the macro is given.
    pub is_first: bool,
}

/// What to do about a requirement that cannot be met.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Policy {
    /// Refuse to compile, or fail.
    Error,
    /// Ignore its tests, or pass and say so.
    Skip,
    /// Meet a weaker criterion instead.
    Relax,
}

/// What was worked out at compile time for one criterion.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The criterion.
    pub criterion: Criterion,
    /// How many earlier attributes of the function have it too.
    pub earlier: usize,
    /// What to do about a requirement that cannot be met.
    pub policy: Policy,
    /// One entry per requirement, in the order of [`Criterion::requirements`].
    pub entries: Vec<Entry>,
    /// Arguments worth trying first.
    pub seeds: Vec<Seed>,
}

impl Plan {
    /// The path of one test of `requirement`, which has this index, within the module of the function's tests.
    pub fn test_path(&self, index: usize, requirement: &Requirement, side: usize) -> String {
        let is_agrees = self.criterion == Criterion::Agrees;
        let name = if is_agrees { "agrees".to_owned() } else { self.test_name(index, requirement, side) };
        self.module().map_or(name.clone(), |module| format!("{module}::{name}"))
    }

    /// The module of its tests, within that of the function. The first `agrees` has none.
    pub fn module(&self) -> Option<String> {
        match (self.criterion, self.earlier) {
            (Criterion::Agrees, 0) => None,
            (criterion, 0) => Some(criterion.word().to_owned()),
            (criterion, earlier) => Some(format!("{}_{}", criterion.word(), earlier + 1)),
        }
    }

    /// The name of one test of `requirement`, which has this index.
    pub fn test_name(&self, index: usize, requirement: &Requirement, side: usize) -> String {
        let name = requirement.tests[side].name();
        let criterion = requirement.rungs[self.entries[index].rung()].criterion;
        if criterion == self.criterion { name } else { format!("{name}_as_{}", criterion.word()) }
    }

    /// The rows that its seeds should give.
    pub fn rows(&self) -> impl Iterator<Item = &PlannedRow> {
        self.seeds.iter().filter_map(|seed| seed.row.as_ref())
    }

    /// The rungs that the policy lets `requirement` use, strongest first.
    pub fn usable<'a>(&self, requirement: &'a Requirement) -> &'a [Rung] {
        if self.policy == Policy::Relax { &requirement.rungs } else { &requirement.rungs[..requirement.own_rungs()] }
    }
}

/// The plan for one requirement.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    /// The tests run. Rungs before `rung` are infeasible.
    Open {
        /// The strongest rung that may be feasible.
        rung: usize,
        /// The seeds expected to meet that rung, one per test, or none.
        seeds: Vec<usize>,
    },
    /// Proved infeasible for this reason.
    Infeasible(String),
    /// Infeasible for this reason, provided that equal calls give equal results.
    Doubtful(String),
    /// Its tests are waived.
    Waived,
    /// It leads only to a panic, and so has no tests.
    Panics,
    /// It stands for decisions that cannot be seen, so nothing meets it.
    Unseen,
    /// It needs the value of a skipped clause that only `force = true` would evaluate.
    Unforced,
}

impl Entry {
    /// Whether it says that something cannot be met.
    pub fn rests_on_proof(&self) -> bool {
        matches!(self, Self::Infeasible(_) | Self::Doubtful(_) | Self::Unforced | Self::Open { rung: 1.., .. })
    }

    /// The rung that its tests are named after.
    pub fn rung(&self) -> usize {
        if let Self::Open { rung, .. } = self { *rung } else { 0 }
    }
}

/// Arguments that the solver proposes.
#[derive(Clone, Debug, PartialEq)]
pub struct Seed {
    /// One hint per parameter.
    pub arguments: Vec<Hint>,
    /// The row that they should give.
    pub row: Option<PlannedRow>,
    /// Whether nothing unknown to the solver can keep them from giving it.
    pub exact: bool,
}

/// A row that the plan wants.
#[derive(Clone, Debug, PartialEq)]
pub struct PlannedRow {
    /// The decision.
    pub decision: usize,
    /// Which variables `values` has.
    pub view: View,
    /// The values.
    pub values: Vec<Option<bool>>,
}

/// What the solver knows of one value.
#[derive(Clone, Debug, PartialEq)]
pub enum Hint {
    /// Nothing.
    Any,
    /// An integer, `bool` or `char`, sign-extended to 128 bits.
    Scalar(u128),
    /// A list with this length, a variant with this index or, for 0, a tuple; then its parts.
    Node(usize, Vec<Hint>),
}
