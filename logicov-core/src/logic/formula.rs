//! The boolean structure of a decision.

/// How a gate combines its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    /// `&&` or `&`.
    And,
    /// `||` or `|`.
    Or,
    /// `^` or `!=`. `==` is its negation.
    Xor,
}

impl Connective {
    /// The result for two operands.
    pub const fn apply(self, left: bool, right: bool) -> bool {
        match self {
            Self::And => left & right,
            Self::Or => left | right,
            Self::Xor => left ^ right,
        }
    }

    /// The operand value that leaves the result to the other operands.
    pub const fn neutral(self) -> bool {
        matches!(self, Self::And)
    }

    /// The connective that a mutant has in its place.
    pub const fn opposite(self) -> Self {
        if matches!(self, Self::Or) { Self::And } else { Self::Or }
    }

    /// The operand value that settles the result alone, if there is one.
    pub const fn dominant(self) -> Option<bool> {
        match self {
            Self::And => Some(false),
            Self::Or => Some(true),
            Self::Xor => None,
        }
    }
}

/// A boolean expression over numbered variables. A chain of one connective is one flat gate.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Formula {
    /// `true` or `false`.
    Const(bool),
    /// A variable.
    Var(usize),
    /// A negation.
    Not(Box<Formula>),
    /// Operands joined by one connective.
    Gate {
        /// The connective.
        connective: Connective,
        /// Whether evaluation stops at the first operand that settles the result.
        lazy: bool,
        /// The operands, in the order of evaluation.
        operands: Vec<Formula>,
    },
}

/// A domain in which a formula can be evaluated: booleans, sets of them, terms or SAT literals.
pub trait Algebra {
    /// One truth value of the domain.
    type Bit: Copy;
    /// The domain's `true` or `false`.
    fn constant(&mut self, value: bool) -> Self::Bit;
    /// Two values joined by a connective.
    fn join(&mut self, connective: Connective, left: Self::Bit, right: Self::Bit) -> Self::Bit;
    /// The negation of a value.
    fn negate(&mut self, bit: Self::Bit) -> Self::Bit;
}

struct Booleans;

impl Algebra for Booleans {
    type Bit = bool;

    fn constant(&mut self, value: bool) -> bool {
        value
    }

    fn join(&mut self, connective: Connective, left: bool, right: bool) -> bool {
        connective.apply(left, right)
    }

    fn negate(&mut self, bit: bool) -> bool {
        !bit
    }
}

impl Formula {
    /// This formula, negated if `negated` holds.
    #[must_use]
    pub fn negated_if(self, negated: bool) -> Self {
        match self {
            formula if !negated => formula,
            Self::Not(inner) => *inner,
            formula => Self::Not(Box::new(formula)),
        }
    }

    /// The value of the formula in `algebra`, given the value of each variable.
    pub fn fold<A: Algebra>(&self, algebra: &mut A, variables: &[A::Bit]) -> A::Bit {
        match self {
            Self::Const(value) => algebra.constant(*value),
            Self::Var(index) => variables[*index],
            Self::Not(inner) => {
                let inner = inner.fold(algebra, variables);
                algebra.negate(inner)
            }
            Self::Gate { connective, operands, .. } => {
                let mut result = algebra.constant(connective.neutral());
                for operand in operands {
                    let operand = operand.fold(algebra, variables);
                    result = algebra.join(*connective, result, operand);
                }
                result
            }
        }
    }

    /// The value of the formula.
    pub fn evaluate(&self, values: &[bool]) -> bool {
        self.fold(&mut Booleans, values)
    }

    /// Evaluates as Rust does, asking `read` only for the variables that are not short-circuited.
    pub fn run(&self, read: &mut impl FnMut(usize) -> bool) -> bool {
        match self {
            Self::Const(value) => *value,
            Self::Var(index) => read(*index),
            Self::Not(inner) => !inner.run(read),
            Self::Gate { connective, lazy, operands } => {
                let mut result = connective.neutral();
                for operand in operands {
                    result = connective.apply(result, operand.run(read));
                    if *lazy && connective.dominant() == Some(result) {
                        break;
                    }
                }
                result
            }
        }
    }

    /// The same structure with each variable replaced, from left to right.
    #[must_use]
    pub fn substitute(&self, replace: &mut impl FnMut(usize) -> Self) -> Self {
        match self {
            Self::Const(value) => Self::Const(*value),
            Self::Var(index) => replace(*index),
            Self::Not(inner) => inner.substitute(replace).negated_if(true),
            Self::Gate { connective, lazy, operands } => Self::Gate {
                connective: *connective,
                lazy: *lazy,
                operands: operands.iter().map(|operand| operand.substitute(replace)).collect(),
            },
        }
    }

    /// The leftmost variable.
    pub fn first_variable(&self) -> Option<usize> {
        match self {
            Self::Const(_) => None,
            Self::Var(index) => Some(*index),
            Self::Not(inner) => inner.first_variable(),
            Self::Gate { operands, .. } => operands.first()?.first_variable(),
        }
    }

    /// This formula with the connective in front of `variable` swapped for its opposite.
    #[must_use]
    pub fn swapped_before(&self, variable: usize) -> Self {
        match self {
            Self::Const(_) | Self::Var(_) => self.clone(),
            Self::Not(inner) => Self::Not(Box::new(inner.swapped_before(variable))),
            Self::Gate { connective, lazy, operands } => {
                let gate = |connective, operands| Self::Gate { connective, lazy: *lazy, operands };
                let Some(at) = (1..operands.len()).find(|&at| operands[at].first_variable() == Some(variable)) else {
                    return gate(
                        *connective,
                        operands.iter().map(|operand| operand.swapped_before(variable)).collect(),
                    );
                };
                let swapped =
                    gate(connective.opposite(), vec![gate(*connective, operands[..at].to_vec()), operands[at].clone()]);
                gate(*connective, [&[swapped], &operands[at + 1..]].concat())
            }
        }
    }

    /// How often each of `count` variables occurs.
    pub fn occurrences(&self, count: usize) -> Vec<usize> {
        fn add(formula: &Formula, counts: &mut [usize]) {
            match formula {
                Formula::Const(_) => {}
                Formula::Var(index) => counts[*index] += 1,
                Formula::Not(inner) => add(inner, counts),
                Formula::Gate { operands, .. } => {
                    for o in operands {
                        add(o, counts);
                    }
                }
            }
        }
        let mut counts = vec![0; count];
        add(self, &mut counts);
        counts
    }
}
