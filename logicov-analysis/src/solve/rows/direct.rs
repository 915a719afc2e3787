//! Rows built from the shape of a formula, at any width.
//!
//! Where minor variables need not be held fixed, rows can be shared more than restricted pairs allow.
//! While an `&&` is true all of its operands determine it, so they go through their true rows side by
//! side. While it is false at most one does, so their false rows come one after another; and dually
//! for `||`. If each variable occurs once, the same argument shows that no smaller set exists.

use logicov_core::logic::{Formula, Link, Random, Row, RowGoal};

use super::Proposal;
use super::sensitize::sensitizing_rows;

/// The variable values that the attempts of [`regrown_rows`] may look at in all.
const WORK: usize = 40_000;

/// Rows for `goals`, if the formula has a shape that gives them away.
pub fn direct_rows(formula: &Formula, width: usize, goals: &[&RowGoal]) -> Option<Proposal> {
    let proposal = |rows: Vec<Vec<bool>>, bound| Proposal {
        rows: rows.into_iter().map(|row| row.into_iter().map(Some).collect()).collect(),
        bound,
    };
    let active = || goals.iter().flat_map(|goal| &goal.rows).filter(|spec| spec.determines == Some(true));
    if active().next().is_none() {
        let mut row = vec![false; width];
        favour(formula, true, &mut row);
        let opposite = row.iter().map(|value| !value).collect::<Vec<_>>();
        return Some(proposal(vec![row, opposite], 0));
    }
    if formula.occurrences(width).iter().all(|&count| count == 1)
        && goals.iter().all(|goal| goal.link != Link::Restricted)
        && let Some(parts) = masking_parts(formula)
    {
        let complete = |part: &Part| {
            let mut row = vec![false; width];
            for &(variable, value) in part {
                row[variable] = value;
            }
            row
        };
        let rows = parts.iter().flatten().map(complete).collect::<Vec<_>>();
        let mut asked = vec![[false; 2]; width];
        for &(variable, value) in active().flat_map(|spec| &spec.values) {
            asked[variable][usize::from(value)] = true;
        }
        let asks_for_all = !asked.as_flattened().contains(&false);
        let bound = if asks_for_all { rows.len() } else { 0 };
        return Some(proposal(rows, bound));
    }
    Some(proposal(sensitizing_rows(formula, width)?, 0))
}

/// Gives each variable the value that draws `formula` towards `outcome`.
fn favour(formula: &Formula, outcome: bool, row: &mut [bool]) {
    match formula {
        Formula::Const(_) => {}
        Formula::Var(variable) => row[*variable] = outcome,
        Formula::Not(inner) => favour(inner, !outcome, row),
        Formula::Gate { operands, .. } => {
            for operand in operands {
                favour(operand, outcome, row);
            }
        }
    }
}

/// Values for the variables of a subformula.
type Part = Vec<(usize, bool)>;

/// The false rows and the true rows of a formula that has neither `^` nor a constant.
fn masking_parts(formula: &Formula) -> Option<[Vec<Part>; 2]> {
    match formula {
        Formula::Const(_) => None,
        Formula::Var(variable) => Some([false, true].map(|value| vec![vec![(*variable, value)]])),
        Formula::Not(inner) => masking_parts(inner).map(|[off, on]| [on, off]),
        Formula::Gate { connective, operands, .. } => {
            let (dominant, neutral) = (usize::from(connective.dominant()?), usize::from(connective.neutral()));
            let operands: Vec<_> = operands.iter().map(masking_parts).collect::<Option<_>>()?;
            let mut parts = [Vec::new(), Vec::new()];
            for turn in 0..operands.iter().map(|own| own[neutral].len()).max()? {
                let each = operands.iter().map(|own| &own[neutral][turn % own[neutral].len()][..]);
                parts[neutral].push(each.collect::<Vec<_>>().concat());
            }
            let mut resting = operands.iter().map(|own| &own[neutral][0][..]).collect::<Vec<_>>();
            for (index, own) in operands.iter().enumerate() {
                for part in &own[dominant] {
                    resting[index] = part;
                    parts[dominant].push(resting.concat());
                }
                resting[index] = &own[neutral][0];
            }
            Some(parts)
        }
    }
}

/// A restricted pair for each of `majors`, in as few trees as are found. Each major comes with a
/// row in which it determines `formula`, where a tree can start if none grows to it.
pub fn regrown_rows(formula: &Formula, majors: &[(usize, Vec<bool>)]) -> Vec<Vec<Option<bool>>> {
    let (mut random, mut best) = (Random::new(0), Vec::new());
    for _ in 0..(WORK / majors.len().pow(2).max(1)).clamp(1, 16) {
        let (mut open, mut rows): (Vec<_>, Vec<Row>) = (majors.iter().collect::<Vec<_>>(), Vec::new());
        // The rows so far in which each major determines.
        let mut offers: Vec<Vec<usize>> = vec![Vec::new(); open.len()];
        while !open.is_empty() {
            let offered = (0..open.len()).filter(|&index| !offers[index].is_empty()).collect::<Vec<_>>();
            let row = match random.pick(&offered) {
                Some(&index) => {
                    let (major, from) = (open.swap_remove(index).0, offers.swap_remove(index));
                    let mut values = rows[from[random.below(from.len())]].values.clone();
                    values[major] = values[major].map(|value| !value);
                    Row::new(formula, values)
                }
                None => {
                    let index = random.below(open.len());
                    offers[index].push(rows.len());
                    Row::full(formula, &open[index].1)
                }
            };
            for (_, own) in open.iter().zip(&mut offers).filter(|((major, _), _)| row.determining[*major]) {
                own.push(rows.len());
            }
            rows.push(row);
        }
        if best.is_empty() || rows.len() < best.len() {
            best = rows;
        }
        if best.len() <= majors.len() + 1 {
            break;
        }
    }
    best.into_iter().map(|row| row.values).collect()
}
