//! Seeding one fault in a copy of a machine.

use logicov_benches::rules::Dice;

use super::change;
use super::machine::{Change, Clause, FIELDS, Machine, OPERATORS, Operand, Transition, VARIABLES, Variable};

#[derive(Clone, Copy)]
pub enum Kind {
    Comparison,
    Connective,
    Else,
    WrongValue,
    WrongField,
    DroppedOrStray,
    Wrapping,
}

/// The first three are in the guards, and the others in the changes.
pub const KINDS: [(Kind, &str); 7] = [
    (Kind::Comparison, "wrong comparison"),
    (Kind::Connective, "logic"),
    (Kind::Else, "lost or stray else"),
    (Kind::WrongValue, "wrong value"),
    (Kind::WrongField, "wrong field"),
    (Kind::DroppedOrStray, "lost, stray change"),
    (Kind::Wrapping, "counter wraps"),
];

impl Kind {
    /// Copies of `machine` with one fault of this kind.
    pub fn copies(self, machine: &Machine, dice: &mut Dice) -> Vec<Machine> {
        let mut copies = Vec::new();
        for (index, transition) in machine.0.iter().enumerate().skip(usize::from(matches!(self, Self::Else))) {
            for faulty in self.transitions(transition, dice) {
                let mut copy = machine.clone();
                copy.0[index] = faulty;
                copies.push(copy);
            }
        }
        copies
    }

    fn transitions(self, own: &Transition, dice: &mut Dice) -> Vec<Transition> {
        let guarded = |guards: Vec<_>| guards.into_iter().map(|guard| Transition { guard, ..own.clone() }).collect();
        let spliced = |at: usize, removed: usize, added: Option<Change>| {
            let mut copy = own.clone();
            copy.changes.splice(at..at + removed, added);
            copy
        };
        let count = own.changes.len();
        match self {
            Self::Comparison => guarded(own.guard.with_other_clause(&comparisons)),
            Self::Connective => {
                guarded([own.guard.with_dropped_clause(), own.guard.with_swapped_connective()].concat())
            }
            Self::Else => vec![Transition { is_else: !own.is_else, ..own.clone() }],
            Self::DroppedOrStray => {
                let field = dice.pick(&VARIABLES[..FIELDS]);
                vec![spliced(dice.below(count), 1, None), spliced(count, 0, Some(change(dice, field)))]
            }
            _ => {
                let others =
                    (0..count).flat_map(|at| self.changes(own.changes[at]).into_iter().map(move |new| (at, new)));
                others.map(|(at, other)| spliced(at, 1, Some(other))).collect()
            }
        }
    }

    fn changes(self, change: Change) -> Vec<Change> {
        let own = change.field();
        let is_twin = |other: &_| *other != own && Variable::range(*other) == own.range();
        let twin = VARIABLES[..FIELDS].iter().copied().find(is_twin);
        match (self, change) {
            (Self::WrongValue, Change::Set(field, Operand::Constant(value))) => {
                let near = [value - 1, value + 1].into_iter().filter(|near| field.range().contains(near));
                near.map(|near| Change::Set(field, Operand::Constant(near))).collect()
            }
            (Self::WrongValue, Change::Add { field, amount, wraps }) => {
                [amount * 2, -amount].map(|amount| Change::Add { field, amount, wraps }).into()
            }
            (Self::WrongValue, Change::Bound { field, operand, is_max }) => {
                vec![Change::Bound { field, operand, is_max: !is_max }, Change::Set(field, operand)]
            }
            (Self::WrongField, Change::Set(_, operand)) => {
                twin.map(|twin| Change::Set(twin, operand)).into_iter().collect()
            }
            (Self::WrongField, Change::Bound { operand, is_max, .. }) => {
                twin.map(|field| Change::Bound { field, operand, is_max }).into_iter().collect()
            }
            (Self::Wrapping, Change::Add { field, amount, .. }) => vec![Change::Add { field, amount, wraps: true }],
            _ => Vec::new(),
        }
    }
}

/// The clause with another operator, or with its constant off by one.
fn comparisons(clause: &Clause) -> Vec<Clause> {
    let operators =
        (0..if clause.left.is_number() { OPERATORS.len() } else { 2 }).filter(|&other| other != clause.operator);
    let mut others: Vec<_> = operators.map(|operator| Clause { operator, ..*clause }).collect();
    if let Operand::Constant(value) = clause.right {
        let near = [value - 1, value + 1].into_iter().filter(|near| clause.left.range().contains(near));
        others.extend(near.map(|near| Clause { right: Operand::Constant(near), ..*clause }));
    }
    others
}
