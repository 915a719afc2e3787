//! The coverage criteria. Each turns a model into requirements, and knows neither solver nor search.

mod active;
mod basic;
mod blocks;
mod faults;
mod flow;
mod inactive;
mod name;
mod points;
mod strategy;
#[cfg(test)]
mod tests;

pub use name::slug;
pub use strategy::{Combining, Strategy};

use crate::logic::{Goal, Model, PointKind, RunGoal};

/// The most tests that one criterion may ask of one function.
pub const MAX_TESTS: usize = 4096;

/// A coverage criterion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Criterion {
    /// Predicate coverage.
    Pc,
    /// Clause coverage.
    Cc,
    /// Condition/decision coverage.
    Cdc,
    /// Combinatorial coverage.
    Coc,
    /// General active clause coverage.
    Gacc,
    /// Correlated active clause coverage.
    Cacc,
    /// Restricted active clause coverage.
    Racc,
    /// Modified condition/decision coverage, as DO-178C counts it.
    Mcdc,
    /// Each comparison just below, on and just above its boundary.
    Boundary,
    /// An input that tells each mutant from the function.
    Mutants,
    /// General inactive clause coverage.
    Gicc,
    /// Restricted inactive clause coverage.
    Ricc,
    /// Every basic block.
    Statements,
    /// Every edge.
    Branches,
    /// As many independent paths as the cyclomatic complexity.
    BasisPaths,
    /// Every path, with each loop taken zero times and once.
    Paths,
    /// Each loop run several numbers of times.
    Loops,
    /// Each choice coverage.
    Ecc,
    /// Pairwise coverage.
    Pwc,
    /// Every combination of the blocks of this many parameters.
    Twc(usize),
    /// All combinations coverage.
    Acoc,
    /// Base choice coverage.
    Bcc,
    /// Multiple base choice coverage.
    Mbcc,
    /// Not a criterion that a user names: the hunt for an input on which the oracle disagrees.
    Agrees,
}

/// A criterion asks for more than [`MAX_TESTS`] tests.
#[derive(Debug, PartialEq, Eq)]
pub struct TooManyTests;

impl std::fmt::Display for TooManyTests {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "needs more than {},{:03} tests here, which is logicov's limit",
            MAX_TESTS / 1000,
            MAX_TESTS % 1000
        )
    }
}

impl Criterion {
    /// Every criterion that a user can name.
    pub const ALL: [Self; 23] = [
        Self::Pc,
        Self::Cc,
        Self::Cdc,
        Self::Coc,
        Self::Gacc,
        Self::Cacc,
        Self::Racc,
        Self::Mcdc,
        Self::Gicc,
        Self::Ricc,
        Self::Boundary,
        Self::Mutants,
        Self::Statements,
        Self::Branches,
        Self::BasisPaths,
        Self::Paths,
        Self::Loops,
        Self::Ecc,
        Self::Pwc,
        Self::Twc(3),
        Self::Acoc,
        Self::Bcc,
        Self::Mbcc,
    ];

    /// The word that names it in the attribute.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Pc => "pc",
            Self::Cc => "cc",
            Self::Cdc => "cdc",
            Self::Coc => "coc",
            Self::Gacc => "gacc",
            Self::Cacc => "cacc",
            Self::Racc => "racc",
            Self::Mcdc => "mcdc",
            Self::Boundary => "boundary",
            Self::Mutants => "mutants",
            Self::Gicc => "gicc",
            Self::Ricc => "ricc",
            Self::Statements => "statements",
            Self::Branches => "branches",
            Self::BasisPaths => "basis_paths",
            Self::Paths => "paths",
            Self::Loops => "loops",
            Self::Ecc => "ecc",
            Self::Pwc => "pwc",
            Self::Twc(_) => "twc",
            Self::Acoc => "acoc",
            Self::Bcc => "bcc",
            Self::Mbcc => "mbcc",
            Self::Agrees => "agrees",
        }
    }

    /// The criterion that `word` names.
    pub fn from_word(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|criterion| criterion.word() == word)
    }

    /// Whether correct code can usually meet all that it asks.
    pub const fn is_strict(self) -> bool {
        self.is_logical() || matches!(self, Self::Statements | Self::Branches)
    }

    /// Whether it needs the control-flow graph.
    pub const fn follows_flow(self) -> bool {
        matches!(self, Self::Statements | Self::Branches | Self::BasisPaths | Self::Paths | Self::Loops)
    }

    /// Whether it needs the blocks of every parameter.
    pub const fn combines_blocks(self) -> bool {
        matches!(self, Self::Ecc | Self::Pwc | Self::Twc(_) | Self::Acoc | Self::Bcc | Self::Mbcc)
    }

    /// Of how many of so many `parameters` it covers every combination of blocks.
    pub fn strength(self, parameters: usize) -> usize {
        let wanted = match self {
            Self::Pwc => 2,
            Self::Twc(strength) => strength,
            Self::Acoc => usize::MAX,
            _ => 1,
        };
        wanted.min(parameters)
    }

    const fn is_logical(self) -> bool {
        matches!(self, Self::Pc | Self::Cc | Self::Cdc | Self::Coc | Self::Gacc | Self::Cacc | Self::Racc | Self::Mcdc)
    }

    /// What the criterion asks of `model`. No two tests have the same name.
    pub fn requirements(self, model: &Model) -> Result<Vec<Requirement>, TooManyTests> {
        let mut all = Vec::new();
        for (index, decision) in model.covered_decisions() {
            match self {
                Self::Pc => all.extend(basic::outcomes(self, index, decision)),
                Self::Cc => all.extend(basic::clauses(self, index, decision)),
                Self::Cdc => {
                    all.extend(basic::outcomes(self, index, decision));
                    all.extend(basic::clauses(self, index, decision));
                }
                Self::Coc => all.extend(basic::combinations(index, decision, MAX_TESTS.saturating_sub(all.len()))?),
                Self::Gacc => all.extend(active::general(index, decision)),
                Self::Cacc | Self::Racc => all.extend(active::paired(self, index, decision)),
                Self::Mcdc => all.extend(active::modified(index, decision)),
                Self::Boundary => all.extend(faults::boundaries(model, index)),
                Self::Gicc | Self::Ricc => all.extend(inactive::clauses(self, index, decision)),
                _ => {}
            }
        }
        if self.is_logical() || matches!(self, Self::Gicc | Self::Ricc) {
            all.extend(points::reached(self, model, PointKind::Arm));
        }
        match self {
            Self::Mcdc => all.extend(points::exits(model)),
            Self::Boundary => all.extend(faults::arm_boundaries(model)),
            Self::Mutants => all.extend(faults::mutants(model)),
            Self::Agrees => all.push(faults::disagreement()),
            Self::Statements => all.extend(flow::statements(model)),
            Self::Branches => all.extend(flow::branches(model)),
            Self::BasisPaths => all.extend(flow::basis_paths(model)),
            Self::Paths => all.extend(flow::paths(model)),
            Self::Loops => all.extend(flow::loops(model)),
            _ if self.combines_blocks() => {
                let (_, rows) = model.tables.iter().find(|(word, _)| word == self.word()).ok_or(TooManyTests)?;
                all = blocks::combinations(self, model, rows);
            }
            _ => {}
        }
        if self != Self::Agrees && !self.combines_blocks() {
            all.extend(points::unseen(self, model));
        }
        if all.iter().map(|requirement| requirement.tests.len()).sum::<usize>() > MAX_TESTS {
            return Err(TooManyTests);
        }
        name::make_unique(&mut all);
        Ok(all)
    }
}

/// One thing that a criterion asks for. A pair of rows is one requirement with two tests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Requirement {
    /// The piece of source that it is about.
    pub about: About,
    /// One test per row of its goal.
    pub tests: Vec<Test>,
    /// The ways to meet it, strongest first. Those of other criteria serve `infeasible = "relax"`.
    pub rungs: Vec<Rung>,
}

impl Requirement {
    /// A requirement that one run meets.
    fn of_run(criterion: Criterion, about: About, test: Test, goal: RunGoal) -> Self {
        Self { about, tests: vec![test], rungs: vec![Rung { criterion, goal: Goal::Run(goal) }] }
    }

    /// Whether it stands for decisions of `model` that are not seen. Such requirements come last.
    pub fn is_unseen(&self, model: &Model) -> bool {
        matches!(self.about, About::Point(point) if model.points[point].kind == PointKind::Unseen)
    }

    /// The option that waives its test `side`. Tests that ask for rows go together, by their clause.
    pub fn waiver(&self, model: &Model, side: usize) -> String {
        let subject = match (self.about, &self.rungs[0].goal) {
            (About::Condition(..), Goal::Rows(_)) => {
                format!("clause = {:?}", self.about.source(model).0)
            }
            _ => format!("test = {:?}", self.tests[side].name()),
        };
        format!("waive({subject}, reason = \"..\")")
    }

    /// How many of the rungs satisfy the requirement's own criterion. They come first.
    pub fn own_rungs(&self) -> usize {
        self.rungs.iter().take_while(|rung| rung.criterion == self.rungs[0].criterion).count()
    }
}

/// The piece of source that a requirement is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum About {
    /// A whole decision.
    Decision(usize),
    /// A decision and one of its conditions, which may stand for its clause.
    Condition(usize, usize),
    /// A point.
    Point(usize),
    /// A mutant.
    Mutant(usize),
    /// The function as a whole. The number tells the requirements about it apart.
    Function(usize),
}

impl About {
    /// Its source text and line. For the whole function, they are empty and 0.
    pub fn source(self, model: &Model) -> (&str, usize) {
        match self {
            Self::Function(_) => ("", 0),
            Self::Mutant(index) => (&model.mutants[index].text, model.mutants[index].line),
            Self::Decision(index) => (&model.decisions[index].text, model.decisions[index].line),
            Self::Condition(decision, index) => {
                let condition = &model.decisions[decision].conditions[index];
                (&condition.text, condition.line)
            }
            Self::Point(index) => (&model.points[index].text, model.points[index].line),
        }
    }
}

/// One generated `#[test]`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Test {
    /// What it is about, as the first part of an identifier.
    stem: String,
    /// What it asks of that, as the last part of an identifier.
    ending: String,
    /// What it shows, as a sentence.
    pub claim: String,
}

impl Test {
    fn new(stem: &str, ending: impl ToString, claim: String) -> Self {
        Self { stem: stem.to_owned(), ending: ending.to_string(), claim }
    }

    /// The name of the test function.
    pub fn name(&self) -> String {
        if self.ending.is_empty() { self.stem.clone() } else { format!("{}_{}", self.stem, self.ending) }
    }
}

/// One way to meet a requirement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rung {
    /// The criterion that this way satisfies.
    pub criterion: Criterion,
    /// What must be observed.
    pub goal: Goal,
}
