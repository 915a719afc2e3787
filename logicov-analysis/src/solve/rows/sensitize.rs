//! n + 1 rows that hold a restricted pair for each of n variables that occur once.
//!
//! The rows of a gate are those of each operand in turn, while every other operand rests at one of
//! its own rows that does not mask. The row in which all operands rest is then shared by all of
//! them, which saves one row per further operand. No smaller set exists: each pair is an edge along
//! its own axis of the cube, so the edges form a forest, and n edges touch n + 1 vertices or more.

use logicov_core::logic::Formula;

/// Values for the variables of a subformula, and its result for them.
struct Part {
    values: Vec<(usize, bool)>,
    outcome: bool,
}

/// The rows, if none of the `width` variables of `formula` occurs twice.
pub(super) fn sensitizing_rows(formula: &Formula, width: usize) -> Option<Vec<Vec<bool>>> {
    let complete = |part: Part| {
        let mut row = vec![false; width];
        for (variable, value) in part.values {
            row[variable] = value;
        }
        row
    };
    let read_once = formula.occurrences(width).iter().all(|&count| count <= 1);
    read_once.then(|| parts(formula).into_iter().map(complete).collect())
}

fn parts(formula: &Formula) -> Vec<Part> {
    match formula {
        Formula::Const(outcome) => vec![Part { values: Vec::new(), outcome: *outcome }],
        Formula::Var(variable) => {
            [true, false].map(|outcome| Part { values: vec![(*variable, outcome)], outcome }).into()
        }
        Formula::Not(inner) => parts(inner).into_iter().map(|part| Part { outcome: !part.outcome, ..part }).collect(),
        Formula::Gate { connective, operands, .. } => {
            let operands = operands.iter().map(parts).collect::<Vec<_>>();
            let rest = |rows: &Vec<Part>| rows.iter().position(|row| row.outcome == connective.neutral()).unwrap_or(0);
            let resting = operands.iter().map(rest).collect::<Vec<_>>();
            let assemble = |moved: Option<(usize, usize)>| {
                let mut whole = Part { values: Vec::new(), outcome: connective.neutral() };
                for (index, rows) in operands.iter().enumerate() {
                    let part = match moved {
                        Some((operand, row)) if operand == index => &rows[row],
                        _ => &rows[resting[index]],
                    };
                    whole.values.extend_from_slice(&part.values);
                    whole.outcome = connective.apply(whole.outcome, part.outcome);
                }
                whole
            };
            let mut rows = vec![assemble(None)];
            for (operand, own) in operands.iter().enumerate() {
                let moves = (0..own.len()).filter(|&row| row != resting[operand]);
                rows.extend(moves.map(|row| assemble(Some((operand, row)))));
            }
            rows
        }
    }
}
