//! Seeding one fault in a copy of a predicate.

use super::predicate::{Clause, Formula, Integer, Operator, Predicate, Term};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    WrongOperator,
    OffByOne,
    DroppedClause,
    SwappedConnective,
    StrayNegation,
}

pub struct Fault {
    pub kind: Kind,
    pub correct: Predicate,
    pub faulty: Predicate,
    /// An input on which the two differ, and neither overflows.
    pub witness: Vec<i64>,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::WrongOperator, Self::OffByOne, Self::DroppedClause, Self::SwappedConnective, Self::StrayNegation];

    pub fn name(self) -> &'static str {
        match self {
            Self::WrongOperator => "wrong operator",
            Self::OffByOne => "off by one",
            Self::DroppedClause => "dropped clause",
            Self::SwappedConnective => "swapped connective",
            Self::StrayNegation => "stray negation",
        }
    }

    /// Every copy of `predicate` with one fault of this kind.
    pub fn copies(self, predicate: &Predicate) -> Vec<Predicate> {
        let tails = self.anywhere(&predicate.tail, predicate.integer);
        let mut copies: Vec<_> = tails.into_iter().map(|tail| Predicate { tail, ..predicate.clone() }).collect();
        if let Some((guard, result)) = &predicate.guard {
            let guards = self.anywhere(guard, predicate.integer).into_iter().map(|guard| Some((guard, *result)));
            let forgotten = (self == Self::DroppedClause && matches!(guard, Formula::Clause(_))).then_some(None);
            copies.extend(guards.chain(forgotten).map(|guard| Predicate { guard, ..predicate.clone() }));
        }
        copies
    }

    fn anywhere(self, formula: &Formula, integer: Integer) -> Vec<Formula> {
        let mut copies = self.at_root(formula, integer);
        for (position, part) in formula.parts().iter().enumerate() {
            for faulty in self.anywhere(part, integer) {
                let mut copy = formula.clone();
                copy.parts_mut()[position] = faulty;
                copies.push(copy);
            }
        }
        copies
    }

    fn at_root(self, formula: &Formula, integer: Integer) -> Vec<Formula> {
        match (self, formula) {
            (Self::WrongOperator, &Formula::Clause(clause)) => {
                let others = Operator::ALL.into_iter().filter(|&operator| operator != clause.operator);
                others.map(|operator| Formula::Clause(Clause { operator, ..clause })).collect()
            }
            (Self::OffByOne, &Formula::Clause(clause)) => {
                let rights = match clause.right {
                    Term::Variable(x) => vec![Term::Successor(x)],
                    Term::Constant(value) => {
                        let near = [value - 1, value + 1].into_iter().filter(|near| integer.range().contains(near));
                        near.map(Term::Constant).collect()
                    }
                    _ => Vec::new(),
                };
                rights.into_iter().map(|right| Formula::Clause(Clause { right, ..clause })).collect()
            }
            (Self::DroppedClause, Formula::And(sides) | Formula::Or(sides)) => {
                let droppable = (0..2).filter(|&side| matches!(sides[side], Formula::Clause(_)));
                droppable.map(|side| sides[1 - side].clone()).collect()
            }
            (Self::SwappedConnective, Formula::And(sides)) => vec![Formula::Or(sides.clone())],
            (Self::SwappedConnective, Formula::Or(sides)) => vec![Formula::And(sides.clone())],
            (Self::StrayNegation, Formula::Clause(_) | Formula::And(_) | Formula::Or(_)) => {
                vec![Formula::Not(Box::new(formula.clone()))]
            }
            _ => Vec::new(),
        }
    }
}
