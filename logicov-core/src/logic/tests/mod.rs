//! The checker and what it rests on, against definitions that are applied by brute force.

mod formula;
mod goal;
mod graph;
mod integer;
mod model;
mod pool;
mod random;

use super::{Connective, Formula, Link, Random, Row, RowGoal, RowSpec, View};

/// How many variables the random formulas have.
const WIDTH: usize = 4;

fn random_formula(random: &mut Random, depth: usize) -> Formula {
    let formula = if depth == 0 || random.one_in(5) {
        if random.one_in(12) { Formula::Const(random.one_in(2)) } else { Formula::Var(random.below(WIDTH)) }
    } else {
        let connective = [Connective::And, Connective::Or, Connective::Xor][random.below(5) / 2];
        let operands = (0..2 + random.below(2)).map(|_| random_formula(random, depth - 1)).collect();
        Formula::Gate { connective, lazy: !random.one_in(5), operands }
    };
    if random.one_in(4) { Formula::Not(Box::new(formula)) } else { formula }
}

/// The value of `formula`. Each variable that Rust would read is added to `read`.
fn trace(formula: &Formula, values: &[bool], read: &mut Vec<usize>) -> bool {
    match formula {
        Formula::Const(value) => *value,
        Formula::Var(index) => {
            read.push(*index);
            values[*index]
        }
        Formula::Not(inner) => !trace(inner, values, read),
        Formula::Gate { connective, lazy, operands } => {
            let mut each = operands.iter().map(|operand| trace(operand, values, read));
            match (connective, lazy) {
                (Connective::And, true) => each.all(|value| value),
                (Connective::Or, true) => each.any(|value| value),
                (Connective::And, false) => each.filter(|value| !value).count() == 0,
                (Connective::Or, false) => each.filter(|&value| value).count() > 0,
                (Connective::Xor, _) => each.filter(|&value| value).count() % 2 == 1,
            }
        }
    }
}

fn value(formula: &Formula, values: &[bool]) -> bool {
    trace(formula, values, &mut Vec::new())
}

fn assignments() -> impl Iterator<Item = [bool; WIDTH]> {
    (0..1 << WIDTH).map(|bits: usize| std::array::from_fn(|variable| bits >> variable & 1 == 1))
}

/// A row that a run can give: only a variable that is skipped may be missing.
fn random_row(random: &mut Random, formula: &Formula) -> Row {
    let (values, mut read): ([bool; WIDTH], _) = (std::array::from_fn(|_| random.one_in(2)), Vec::new());
    trace(formula, &values, &mut read);
    Row::new(formula, (0..WIDTH).map(|v| (read.contains(&v) || random.one_in(2)).then_some(values[v])).collect())
}

fn goal(major: Option<usize>, rows: Vec<RowSpec>, link: Link) -> RowGoal {
    RowGoal { decision: 0, view: View::Clauses, major, rows, link }
}

/// One goal of each kind that a criterion builds.
fn goals(major: usize, outcome: bool) -> Vec<RowGoal> {
    let pair = |outcome, determines| {
        Vec::from([true, false].map(|value| RowSpec { values: vec![(major, value)], outcome, determines }))
    };
    let (active, inactive) = (pair(None, Some(true)), pair(Some(outcome), Some(false)));
    vec![
        goal(None, vec![RowSpec { outcome: Some(outcome), ..RowSpec::default() }], Link::Free),
        goal(Some(major), pair(None, None), Link::Free),
        goal(Some(major), active[..1].into(), Link::Free),
        goal(Some(major), active.clone(), Link::Free),
        goal(Some(major), active.clone(), Link::Correlated),
        goal(Some(major), active, Link::Restricted),
        goal(Some(major), inactive[1..].into(), Link::Free),
        goal(Some(major), inactive, Link::Restricted),
    ]
}
