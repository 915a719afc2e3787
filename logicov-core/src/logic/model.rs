//! What lowering learns about a function: its decisions, and how the probe evaluates them.
//!
//! A *circuit* is one boolean expression as it is written, and its *steps* are its operands. A
//! *decision* is a circuit with the boolean `let`s that it uses folded in. Each step that the
//! decision then holds is a *condition*, and conditions that make the same test share a *clause*.

use std::collections::BTreeMap;

use super::{Formula, Graph, RangeEnd};

/// The logic of one function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Model {
    /// The boolean expressions that the probe evaluates.
    pub circuits: Vec<Circuit>,
    /// The decisions of the body and of the closures in the attribute.
    pub decisions: Vec<Decision>,
    /// The places that the probe reports reaching.
    pub points: Vec<Point>,
    /// The ends of the ranges in the body, if a criterion asks for them.
    pub ends: Vec<RangeEnd>,
    /// The literals in the source, which the search starts from.
    pub literals: Vec<Literal>,
    /// The small faults that the probe can switch on.
    pub mutants: Vec<Mutant>,
    /// The control flow.
    pub graph: Graph,
    /// Whether there is an `assume` or an assertion.
    pub has_preconditions: bool,
    /// What it reads beside its arguments, if the crate's text shows anything.
    pub outside: Option<String>,
    /// Whether the user vouches, with `force = true`, that its calls are safe on any input.
    pub is_vouched: bool,
    /// The blocks of each parameter, if a criterion combines them.
    pub partitions: Vec<Partition>,
    /// For each such criterion, its word and its rows. They are too costly to work out twice.
    pub tables: Vec<(String, Vec<Vec<usize>>)>,
}

/// The blocks that the values of a parameter are divided into.
#[derive(Clone, Debug, PartialEq)]
pub struct Partition {
    /// The name of the parameter.
    pub name: String,
    /// The source text of each block.
    pub blocks: Vec<String>,
    /// The base choices. There is at least one.
    pub bases: Vec<usize>,
    /// Whether it is a `bool` with no list, whose blocks are `true` and `false`.
    pub is_bool: bool,
}

impl Model {
    /// The step that evaluates `condition`.
    pub fn step(&self, condition: &Condition) -> &Step {
        &self.circuits[condition.circuit].steps[condition.step]
    }

    /// The decisions that criteria apply to, with their indices.
    pub fn covered_decisions(&self) -> impl Iterator<Item = (usize, &Decision)> {
        let covered =
            |decision: &Decision| decision.role == Role::Body && decision.clauses.iter().any(|clause| !clause.constant);
        self.decisions.iter().enumerate().filter(move |(_, decision)| covered(decision))
    }
}

/// One boolean expression as it is written.
#[derive(Clone, Debug, PartialEq)]
pub struct Circuit {
    /// The structure, over the indices of `steps`.
    pub shape: Formula,
    /// The operands, in the order of evaluation.
    pub steps: Vec<Step>,
}

/// One operand of a circuit.
#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// What the operand is.
    pub kind: StepKind,
    /// When it may be evaluated although the function would skip it.
    pub force: Force,
    /// The operator, if it is a comparison.
    pub relation: Option<Relation>,
    /// Whether the left side of that comparison may be just below, on and just above its right.
    pub sides: [bool; 3],
    /// Whether its left and its right side are constants.
    pub constant: [bool; 2],
}

impl Step {
    /// A step that is no comparison.
    pub const fn plain(kind: StepKind, force: Force) -> Self {
        Self { kind, force, relation: None, sides: [false; 3], constant: [false; 2] }
    }
}

/// What an operand of a circuit is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    /// A test of its own.
    Test,
    /// A variable that holds the result of this circuit.
    Folded(usize),
    /// An operand that diverges. The formula reads it as this constant.
    Exit(bool),
}

/// When a skipped step may be evaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Force {
    /// In any run: it has only operators and cheap methods. Where a type turns out not to be standard, it is a call.
    Freely,
    /// Only if the user vouches for it, and in a run of its own: it calls unknown code.
    Carefully,
    /// Not at all.
    Never,
}

/// A comparison operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// `<`
    Less,
    /// `<=`
    AtMost,
    /// `==`
    Equal,
    /// `!=`
    Unequal,
    /// `>=`
    AtLeast,
    /// `>`
    Greater,
}

impl Relation {
    /// Whether the relation holds between operands that compare as `ordering`.
    pub const fn holds(self, ordering: std::cmp::Ordering) -> bool {
        match self {
            Self::Less => ordering.is_lt(),
            Self::AtMost => ordering.is_le(),
            Self::Equal => ordering.is_eq(),
            Self::Unequal => ordering.is_ne(),
            Self::AtLeast => ordering.is_ge(),
            Self::Greater => ordering.is_gt(),
        }
    }

    /// Whether it is `<`, `<=`, `>=` or `>`.
    pub const fn is_ordering(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }
}

/// Where a decision or a point stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// In the function. Only these have requirements.
    Body,
    /// In `assume`, or in an assertion, even one that checks a result.
    Precondition,
    /// In the oracle.
    Oracle,
    /// In the function, but no part of what `measure` counts in this build.
    LeftOut,
}

/// What a decision belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    /// Nothing: it is a value like any other.
    Value,
    /// An `if`.
    If,
    /// A `while`.
    While,
    /// The guard of an arm.
    Guard,
    /// A `let` with an `else`.
    LetElse,
    /// The result of the function.
    Result,
    /// An assertion that says which arguments are admitted.
    Precondition,
    /// An assertion that checks the function's own work.
    Postcondition,
    /// Any assertion, where `measure` counts it.
    Assertion,
    /// An `ensure!`.
    Ensure,
    /// A macro of the crate that branches on it.
    Macro,
}

impl Construct {
    /// Its word in the names of tests, and in reports.
    pub const fn word(self) -> &'static str {
        match self {
            Self::Value => "decision",
            Self::If => "if",
            Self::While => "while",
            Self::Guard => "guard",
            Self::LetElse => "let",
            Self::Result => "result",
            Self::Precondition => "assert",
            Self::Postcondition => "postcondition",
            Self::Assertion => "assertion",
            Self::Ensure => "ensure",
            Self::Macro => "macro",
        }
    }

    /// Whether the decision is an argument of a macro.
    pub const fn is_macro(self) -> bool {
        matches!(self, Self::Precondition | Self::Postcondition | Self::Assertion | Self::Ensure | Self::Macro)
    }
}

/// Which variables a row has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum View {
    /// One per clause, whether or not short-circuiting skips it.
    Clauses,
    /// One per condition, and a skipped one is missing. This is how DO-178C counts.
    Conditions,
}

/// What is kept per decision and view of it.
pub type ByView<T> = BTreeMap<(usize, View), T>;

/// A boolean expression that criteria apply to.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// Where it stands.
    pub role: Role,
    /// The circuit whose evaluation is an evaluation of the decision.
    pub circuit: usize,
    /// The source text.
    pub text: String,
    /// What it belongs to.
    pub construct: Construct,
    /// The source line.
    pub line: usize,
    /// Whether its outcome is the function's result.
    pub returned: bool,
    /// The structure over `conditions`.
    pub by_condition: Formula,
    /// The structure over `clauses`.
    pub by_clause: Formula,
    /// Every occurrence of a clause.
    pub conditions: Vec<Condition>,
    /// The distinct tests.
    pub clauses: Vec<Clause>,
}

impl Decision {
    /// The structure over the variables of `view`.
    pub fn formula(&self, view: View) -> &Formula {
        match view {
            View::Clauses => &self.by_clause,
            View::Conditions => &self.by_condition,
        }
    }

    /// How many variables a row of `view` has.
    pub fn width(&self, view: View) -> usize {
        match view {
            View::Clauses => self.clauses.len(),
            View::Conditions => self.conditions.len(),
        }
    }

    /// The condition that stands for a variable: itself, or the first occurrence of a clause.
    pub fn condition(&self, view: View, variable: usize) -> &Condition {
        match view {
            View::Clauses => &self.conditions[self.clauses[variable].first],
            View::Conditions => &self.conditions[variable],
        }
    }

    /// The variables of `view` that an input can change, which leaves out `cfg!(..)`.
    pub fn variables(&self, view: View) -> impl Iterator<Item = usize> {
        (0..self.width(view)).filter(move |&v| !self.clauses[self.condition(view, v).clause].constant)
    }

    /// The variable values of `view`, from the value of each condition that has one.
    ///
    /// Returns `None` if two occurrences of one clause disagree, as calls with hidden state can.
    pub fn values(&self, view: View, value_of: &dyn Fn(usize) -> Option<bool>) -> Option<Vec<Option<bool>>> {
        let mut values = vec![None; self.width(view)];
        match view {
            View::Conditions => {
                self.by_condition.run(&mut |index| {
                    values[index] = value_of(index);
                    values[index] == Some(true)
                });
            }
            View::Clauses => {
                for (index, condition) in self.conditions.iter().enumerate() {
                    let Some(value) = value_of(index) else { continue };
                    let value = value != condition.negated;
                    if values[condition.clause].replace(value) == Some(!value) {
                        return None;
                    }
                }
            }
        }
        Some(values)
    }
}

/// One occurrence of a clause.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    /// The circuit that evaluates it: the decision's own, or that of a folded `let`.
    pub circuit: usize,
    /// Its step in that circuit.
    pub step: usize,
    /// The clause that it tests.
    pub clause: usize,
    /// Whether it is the complement of that clause.
    pub negated: bool,
    /// The source text.
    pub text: String,
    /// The source line.
    pub line: usize,
}

/// A test that occurs once or more in a decision.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// Its first condition.
    pub first: usize,
    /// Whether it is `cfg!(..)`, which no input changes.
    pub constant: bool,
    /// Whether its conditions are equal calls, which are only presumed to give equal results.
    pub presumed: bool,
}

/// A place in the source that a run may reach.
#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    /// Where it stands.
    pub role: Role,
    /// What kind of place it is.
    pub kind: PointKind,
    /// The source text.
    pub text: String,
    /// The source line.
    pub line: usize,
}

/// A kind of [`Point`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PointKind {
    /// An arm of a `match`, entered through one alternative of its pattern.
    Arm,
    /// A place where the function returns.
    Exit,
    /// A part of the control-flow graph.
    Flow,
    /// Code with a decision that the probe cannot report on, such as a call of an unknown macro.
    Unseen,
}

/// A small fault in the function.
#[derive(Clone, Debug, PartialEq)]
pub struct Mutant {
    /// The source text that it changes.
    pub text: String,
    /// The source line.
    pub line: usize,
    /// The kind of change, as part of an identifier.
    pub operator: String,
    /// The change, as a sentence.
    pub change: String,
    /// If it swaps a connective: the circuit, and the first step after that connective.
    pub swap: Option<(usize, usize)>,
}

/// A literal in the source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Literal {
    /// An integer, without its sign.
    Integer(u128),
    /// The bits of an `f64`, without its sign.
    Float(u64),
    /// The code points of a character or a string, or the bytes of a byte string.
    Text(Vec<u32>),
}
