//! Predicates over 32-bit integers: their values, worked out without logicov, and their text.

use std::ops::RangeInclusive;

pub const NAMES: [&str; 4] = ["a", "b", "c", "d"];

#[derive(Clone, Copy, PartialEq)]
pub enum Integer {
    U32,
    I32,
}

impl Integer {
    pub fn name(self) -> &'static str {
        match self {
            Self::U32 => "u32",
            Self::I32 => "i32",
        }
    }

    pub fn range(self) -> RangeInclusive<i64> {
        match self {
            Self::U32 => 0..=u32::MAX.into(),
            Self::I32 => i32::MIN.into()..=i32::MAX.into(),
        }
    }
}

/// A `usize` is the position of a variable.
#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Constant(i64),
    Variable(usize),
    Successor(usize),
    Sum(usize, usize),
    Remainder(usize, i64),
    Masked(usize, i64),
}

impl Term {
    /// Its value in unbounded arithmetic.
    pub fn value(self, input: &[i64]) -> i64 {
        match self {
            Self::Constant(value) => value,
            Self::Variable(x) => input[x],
            Self::Successor(x) => input[x] + 1,
            Self::Sum(x, y) => input[x] + input[y],
            Self::Remainder(x, modulus) => input[x] % modulus,
            Self::Masked(x, mask) => input[x] & mask,
        }
    }

    /// Sums wrap, so that no function can be caught by an overflow.
    fn text(self, owner: &str) -> String {
        let name = |x: usize| format!("{owner}{}", NAMES[x]);
        match self {
            Self::Constant(value) => value.to_string(),
            Self::Variable(x) => name(x),
            Self::Successor(x) => format!("{}.wrapping_add(1)", name(x)),
            Self::Sum(x, y) => format!("{}.wrapping_add({})", name(x), name(y)),
            Self::Remainder(x, modulus) => format!("{} % {modulus}", name(x)),
            Self::Masked(x, mask) => format!("{} & {mask:#x}", name(x)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Lt,
    Le,
    Gt,
    Ge,
    Eq,
    Ne,
}

impl Operator {
    pub const ALL: [Self; 6] = [Self::Lt, Self::Le, Self::Gt, Self::Ge, Self::Eq, Self::Ne];

    fn holds(self, left: i64, right: i64) -> bool {
        match self {
            Self::Lt => left < right,
            Self::Le => left <= right,
            Self::Gt => left > right,
            Self::Ge => left >= right,
            Self::Eq => left == right,
            Self::Ne => left != right,
        }
    }

    fn text(self) -> &'static str {
        ["<", "<=", ">", ">=", "==", "!="][self as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Clause {
    pub left: Term,
    pub operator: Operator,
    pub right: Term,
}

#[derive(Clone, PartialEq)]
pub enum Formula {
    Clause(Clause),
    Not(Box<Formula>),
    And(Box<[Formula; 2]>),
    Or(Box<[Formula; 2]>),
}

impl Formula {
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Clause(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::And(sides) | Self::Or(sides) => &sides[..],
        }
    }

    pub fn parts_mut(&mut self) -> &mut [Self] {
        match self {
            Self::Clause(_) => &mut [],
            Self::Not(inner) => std::slice::from_mut(inner),
            Self::And(sides) | Self::Or(sides) => &mut sides[..],
        }
    }

    fn clauses(&self) -> Vec<Clause> {
        match self {
            Self::Clause(clause) => vec![*clause],
            _ => self.parts().iter().flat_map(Self::clauses).collect(),
        }
    }

    fn holds(&self, input: &[i64]) -> bool {
        match self {
            Self::Clause(Clause { left, operator, right }) => operator.holds(left.value(input), right.value(input)),
            Self::Not(inner) => !inner.holds(input),
            Self::And(sides) => sides[0].holds(input) && sides[1].holds(input),
            Self::Or(sides) => sides[0].holds(input) || sides[1].holds(input),
        }
    }

    fn text(&self, owner: &str) -> String {
        let side = |side: &Self| match (self, side) {
            (Self::And(_), Self::Or(_)) | (Self::Or(_), Self::And(_)) => format!("({})", side.text(owner)),
            _ => side.text(owner),
        };
        match self {
            Self::Clause(Clause { left, operator, right }) => {
                format!("{} {} {}", left.text(owner), operator.text(), right.text(owner))
            }
            Self::Not(inner) => format!("!({})", inner.text(owner)),
            Self::And(sides) => format!("{} && {}", side(&sides[0]), side(&sides[1])),
            Self::Or(sides) => format!("{} || {}", side(&sides[0]), side(&sides[1])),
        }
    }
}

#[derive(Clone)]
pub struct Predicate {
    pub integer: Integer,
    pub arity: usize,
    /// The condition of an early return, and what it returns.
    pub guard: Option<(Formula, bool)>,
    pub tail: Formula,
}

impl Predicate {
    /// The same predicate as one expression.
    fn formula(&self) -> Formula {
        match self.guard.clone() {
            None => self.tail.clone(),
            Some((guard, true)) => Formula::Or(Box::new([guard, self.tail.clone()])),
            Some((guard, false)) => Formula::And(Box::new([Formula::Not(Box::new(guard)), self.tail.clone()])),
        }
    }

    /// The same predicate as one expression, with the two sides of every connective swapped.
    pub fn mirrored(&self) -> Self {
        fn mirror(formula: &mut Formula) {
            formula.parts_mut().reverse();
            formula.parts_mut().iter_mut().for_each(mirror);
        }
        let mut tail = self.formula();
        mirror(&mut tail);
        Self { guard: None, tail, ..*self }
    }

    /// `a, b`, and the same with types.
    pub fn parameters(&self) -> (String, String) {
        let names = &NAMES[..self.arity];
        let typed: Vec<_> = names.iter().map(|name| format!("{name}: {}", self.integer.name())).collect();
        (names.join(", "), typed.join(", "))
    }

    pub fn clauses(&self) -> Vec<Clause> {
        self.formula().clauses()
    }

    pub fn holds(&self, input: &[i64]) -> bool {
        match &self.guard {
            Some((guard, result)) if guard.holds(input) => *result,
            _ => self.tail.holds(input),
        }
    }

    /// `owner` goes before each variable.
    pub fn expression(&self, owner: &str) -> String {
        self.formula().text(owner)
    }

    pub fn body(&self, owner: &str) -> String {
        match &self.guard {
            None => self.tail.text(owner),
            Some((guard, result)) => {
                format!("if {} {{ return {result}; }} {}", guard.text(owner), self.tail.text(owner))
            }
        }
    }
}
