//! Bit-vector expressions with Rust's integer semantics, shared so that equal terms have equal ids.

#[cfg(test)]
mod tests;

use std::collections::HashMap;

use logicov_core::logic::{Algebra, Connective, Op, Relation, Sort};

/// A term, as its index in [`Terms`]. Its operands have smaller indices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term(pub(super) usize);

impl Term {
    /// `false`.
    pub const FALSE: Self = Self(0);
    /// `true`.
    pub const TRUE: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node {
    Const(u128),
    Variable,
    Not(Term),
    Cast(Term),
    Binary(Op, Term, Term),
    Choose(Term, Term, Term),
}

impl Node {
    fn operands(self) -> [Option<Term>; 3] {
        match self {
            Self::Const(_) | Self::Variable => [None; 3],
            Self::Not(a) | Self::Cast(a) => [Some(a), None, None],
            Self::Binary(_, a, b) => [Some(a), Some(b), None],
            Self::Choose(a, b, c) => [Some(a), Some(b), Some(c)],
        }
    }
}

#[derive(Debug)]
pub(super) struct Entry {
    pub node: Node,
    pub sort: Sort,
    /// Whether the arguments alone settle its value.
    exact: bool,
}

/// The terms of one function.
#[derive(Debug)]
pub struct Terms {
    pub(super) entries: Vec<Entry>,
    shared: HashMap<(Node, Sort), Term>,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self { entries: Vec::new(), shared: HashMap::new() };
        terms.number(Sort::BOOL, 0);
        terms.number(Sort::BOOL, 1);
        terms
    }
}

impl Terms {
    fn push(&mut self, node: Node, sort: Sort, exact: bool) -> Term {
        self.entries.push(Entry { node, sort, exact });
        Term(self.entries.len() - 1)
    }

    fn intern(&mut self, node: Node, sort: Sort) -> Term {
        if let Some(&term) = self.shared.get(&(node, sort)) {
            return term;
        }
        let exact = node.operands().into_iter().flatten().all(|operand| self.is_exact(operand));
        let term = self.push(node, sort, exact);
        self.shared.insert((node, sort), term);
        term
    }

    /// A new variable that stands for (part of) an argument.
    pub fn argument(&mut self, sort: Sort) -> Term {
        self.push(Node::Variable, sort, true)
    }

    /// A new variable that stands for something the solver cannot see.
    pub fn unknown(&mut self, sort: Sort) -> Term {
        self.push(Node::Variable, sort, false)
    }

    /// An unknown condition that holds until a query needs it not to.
    pub fn likely(&mut self) -> Term {
        let unlikely = self.unknown(Sort::BOOL);
        self.not(unlikely)
    }

    /// The constant with the low bits of `value`.
    pub fn number(&mut self, sort: Sort, value: u128) -> Term {
        self.intern(Node::Const(sort.truncate(value)), sort)
    }

    /// A constant that is not folded into the terms around it, so that these show where it is used.
    pub fn named(&mut self, sort: Sort, value: u128) -> Term {
        let number = self.number(sort, value);
        self.push(Node::Cast(number), sort, true)
    }

    /// The bits of `term`, if it is a constant, [`named`](Self::named) or not.
    pub fn value_of(&self, term: Term) -> Option<u128> {
        self.as_number(if let Node::Cast(inner) = self.entries[term.0].node { inner } else { term })
    }

    /// The type of `term`.
    pub fn sort(&self, term: Term) -> Sort {
        self.entries[term.0].sort
    }

    /// Whether the arguments alone settle the value of `term`.
    pub fn is_exact(&self, term: Term) -> bool {
        self.entries[term.0].exact
    }

    /// The bits of `term`, if it is a constant.
    pub fn as_number(&self, term: Term) -> Option<u128> {
        if let Node::Const(value) = self.entries[term.0].node { Some(value) } else { None }
    }

    /// `term` without its outer negation, and whether it had one.
    pub fn strip_negation(&self, term: Term) -> (Term, bool) {
        if let Node::Not(inner) = self.entries[term.0].node { (inner, true) } else { (term, false) }
    }

    /// `!term`.
    pub fn not(&mut self, term: Term) -> Term {
        let Entry { node, sort, .. } = self.entries[term.0];
        match node {
            Node::Not(inner) => inner,
            Node::Const(value) => self.number(sort, !value),
            _ => self.intern(Node::Not(term), sort),
        }
    }

    /// `term as sort`.
    pub fn cast(&mut self, term: Term, sort: Sort) -> Term {
        match self.as_number(term) {
            _ if self.sort(term) == sort => term,
            Some(value) => self.number(sort, self.sort(term).extend(value)),
            None => self.intern(Node::Cast(term), sort),
        }
    }

    /// `if condition { then } else { otherwise }`.
    pub fn choose(&mut self, condition: Term, then: Term, otherwise: Term) -> Term {
        match condition {
            Term::FALSE => otherwise,
            _ if condition == Term::TRUE || then == otherwise => then,
            _ => self.intern(Node::Choose(condition, then, otherwise), self.sort(then)),
        }
    }

    /// `a & b`.
    pub fn and(&mut self, a: Term, b: Term) -> Term {
        self.binary(Op::And, a, b)
    }

    /// `a | b`.
    pub fn or(&mut self, a: Term, b: Term) -> Term {
        self.binary(Op::Or, a, b)
    }

    /// `a & !b`.
    pub fn and_not(&mut self, a: Term, b: Term) -> Term {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    /// `a op b`, in a normal form in which a comparison and its complement differ by one negation.
    pub fn binary(&mut self, op: Op, a: Term, b: Term) -> Term {
        let sort = self.sort(a);
        let tests = matches!(op, Op::Less | Op::Equal | Op::AddOverflows | Op::SubOverflows | Op::MulOverflows);
        let result = if tests { Sort::BOOL } else { sort };
        let commutes = matches!(
            op,
            Op::Add | Op::Mul | Op::And | Op::Or | Op::Xor | Op::Equal | Op::AddOverflows | Op::MulOverflows
        );
        // Of operands that commute, a constant goes to the right.
        let rank = |term| (self.as_number(term).is_some(), term);
        let (a, b) = if commutes && rank(b) < rank(a) { (b, a) } else { (a, b) };
        let ones = sort.truncate(u128::MAX);
        match (op, self.as_number(a), self.as_number(b)) {
            (_, Some(a), Some(b)) => self.number(result, op.apply(sort, a, b)),
            (Op::And, _, Some(0)) => b,
            (Op::Or | Op::Xor | Op::Add | Op::Sub, _, Some(0)) => a,
            (Op::And, _, Some(mask)) if mask == ones => a,
            (Op::Or, _, Some(mask)) if mask == ones => b,
            (Op::Xor, _, Some(mask)) if mask == ones => self.not(a),
            (Op::And | Op::Or, ..) if a == b => a,
            (Op::And | Op::Or, ..) if self.strip_negation(a).0 == self.strip_negation(b).0 => {
                self.number(sort, if op == Op::Or { ones } else { 0 })
            }
            (Op::Equal | Op::Less, ..) if a == b => Term(usize::from(op == Op::Equal)),
            (Op::Less, Some(bound), _) if bound == sort.max() => Term::FALSE,
            (Op::Less, _, Some(bound)) if bound == sort.min() => Term::FALSE,
            (Op::Less, Some(bound), _) => {
                let next = self.number(sort, bound.wrapping_add(1));
                self.compare(Relation::AtLeast, b, next)
            }
            (Op::Less, _, Some(bound)) if bound == sort.max() => self.compare(Relation::Unequal, a, b),
            (Op::Less, _, Some(bound)) if bound == sort.min() + 1 => {
                let least = self.number(sort, sort.min());
                self.binary(Op::Equal, a, least)
            }
            _ => self.intern(Node::Binary(op, a, b), result),
        }
    }

    /// `a relation b`.
    pub fn compare(&mut self, relation: Relation, a: Term, b: Term) -> Term {
        let test = match relation {
            Relation::Less | Relation::AtLeast => self.binary(Op::Less, a, b),
            Relation::Greater | Relation::AtMost => self.binary(Op::Less, b, a),
            Relation::Equal | Relation::Unequal => self.binary(Op::Equal, a, b),
        };
        if matches!(relation, Relation::Less | Relation::Greater | Relation::Equal) { test } else { self.not(test) }
    }

    /// The condition that two lists of terms differ anywhere.
    pub fn differ(&mut self, a: &[Term], b: &[Term]) -> Term {
        a.iter().zip(b).fold(Term::FALSE, |any, (&a, &b)| {
            let differs =
                if self.sort(a) == self.sort(b) { self.compare(Relation::Unequal, a, b) } else { self.likely() };
            self.or(any, differs)
        })
    }

    /// `low <= term && term <= high`, for the bits of two constants.
    pub fn within(&mut self, term: Term, low: u128, high: u128) -> Term {
        let [low, high] = [low, high].map(|bound| self.number(self.sort(term), bound));
        let (above, below) = (self.compare(Relation::AtLeast, term, low), self.compare(Relation::AtMost, term, high));
        self.and(above, below)
    }

    /// `roots` with each of `switches` false, except the one that is `on`.
    pub fn with_switches(&mut self, roots: &[Term], switches: &[Term], on: Option<Term>) -> Vec<Term> {
        let mut new: Vec<Option<Term>> = vec![None; roots.iter().max().map_or(0, |last| last.0 + 1)];
        for &root in roots {
            for term in self.cone(root, |term| new[term.0].is_some()) {
                let (Entry { node, sort, .. }, of) = (&self.entries[term.0], |old: Term| new[old.0].unwrap_or(old));
                new[term.0] = Some(match *node {
                    Node::Variable if switches.binary_search(&term).is_ok() => self.constant(on == Some(term)),
                    Node::Variable | Node::Const(_) => term,
                    _ if node.operands().into_iter().flatten().all(|operand| of(operand) == operand) => term,
                    Node::Not(a) => self.not(of(a)),
                    Node::Cast(a) => self.cast(of(a), *sort),
                    Node::Binary(op, a, b) => self.binary(op, of(a), of(b)),
                    Node::Choose(condition, a, b) => self.choose(of(condition), of(a), of(b)),
                });
            }
        }
        roots.iter().map(|root| new[root.0].unwrap_or(*root)).collect()
    }

    /// The terms that `root` depends on, operands first, without those that are `known`.
    pub(super) fn cone(&self, root: Term, known: impl Fn(Term) -> bool) -> Vec<Term> {
        let mut seen = vec![false; root.0 + 1];
        let (mut cone, mut stack) = (Vec::new(), vec![root]);
        while let Some(term) = stack.pop() {
            if !known(term) && !std::mem::replace(&mut seen[term.0], true) {
                cone.push(term.0);
                stack.extend(self.entries[term.0].node.operands().into_iter().flatten());
            }
        }
        cone.sort_unstable();
        cone.into_iter().map(Term).collect()
    }

    /// Computes `values[term]` from the values of its operands. A variable keeps its value.
    pub(super) fn update(&self, term: Term, values: &mut [u128]) {
        let entries = self.entries.as_slice();
        let Entry { node, sort, .. } = &entries[term.0];
        values[term.0] = match *node {
            Node::Variable => return,
            Node::Const(value) => value,
            Node::Binary(Op::And, a, b) => values[a.0] & values[b.0],
            Node::Binary(Op::Or, a, b) => values[a.0] | values[b.0],
            Node::Binary(op, a, b) => op.apply(entries[a.0].sort, values[a.0], values[b.0]),
            Node::Not(a) => sort.truncate(!values[a.0]),
            Node::Cast(a) => sort.truncate(entries[a.0].sort.extend(values[a.0])),
            Node::Choose(condition, a, b) => values[if values[condition.0] == 1 { a.0 } else { b.0 }],
        };
    }

    /// Computes the value of every term from those of the variables, which are zero where not given.
    pub(super) fn evaluate(&self, values: &mut Vec<u128>) {
        values.resize(self.entries.len(), 0);
        for index in 0..values.len() {
            self.update(Term(index), values);
        }
    }
}

impl Algebra for Terms {
    type Bit = Term;

    fn constant(&mut self, value: bool) -> Term {
        Term(usize::from(value))
    }

    fn join(&mut self, connective: Connective, left: Term, right: Term) -> Term {
        let op = match connective {
            Connective::And => Op::And,
            Connective::Or => Op::Or,
            Connective::Xor => Op::Xor,
        };
        self.binary(op, left, right)
    }

    fn negate(&mut self, bit: Term) -> Term {
        self.not(bit)
    }
}
