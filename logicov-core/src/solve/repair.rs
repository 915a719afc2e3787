//! Satisfying conditions by trying boundary values, which settles most queries without SAT.

use super::term::{Node, Term, Terms};
use crate::logic::{Op, Sort};

/// The term evaluations that one attempt may spend on candidates.
const WORK: usize = 30_000;

/// Changes `values` one variable at a time until each term has the wanted value.
pub(super) fn repair(terms: &Terms, wanted: &[(Term, bool)], mut values: Vec<u128>) -> Option<Vec<u128>> {
    let mut atoms = Vec::with_capacity(wanted.len());
    let mut stack: Vec<_> = wanted.iter().rev().copied().collect();
    for _ in 0..WORK {
        let Some((term, value)) = stack.pop() else { break };
        match (terms.entries[term.0].node, value) {
            (Node::Not(inner), _) => stack.push((inner, !value)),
            (Node::Binary(Op::And, a, b), true) | (Node::Binary(Op::Or, a, b), false) => {
                stack.extend([(b, value), (a, value)])
            }
            _ => atoms.push((term, u128::from(value))),
        }
    }
    if !stack.is_empty() {
        return None;
    }
    values.resize(terms.entries.len(), 0);
    // Setting all boolean variables at once keeps a wide decision from costing a pass for each.
    for &(term, value) in atoms.iter().filter(|(term, _)| terms.entries[term.0].node == Node::Variable) {
        values[term.0] = value;
    }
    terms.evaluate(&mut values);
    let mut work = WORK + 8 * atoms.len();
    for (done, &(term, value)) in atoms.iter().enumerate() {
        if values[term.0] == value {
            continue;
        }
        let cone = terms.cone(term, |_| false);
        let mut trial = values.clone();
        let mut fixed = false;
        for (variable, candidate) in candidates(terms, &cone, &values, &mut work)? {
            work = work.checked_sub(cone.len())?;
            trial[variable.0] = candidate;
            cone.iter().for_each(|&part| terms.update(part, &mut trial));
            if trial[term.0] == value {
                terms.evaluate(&mut trial);
                fixed = atoms[..done].iter().all(|&(earlier, value)| trial[earlier.0] == value);
                if fixed {
                    break;
                }
                work = work.checked_sub(trial.len())?;
            }
            trial[variable.0] = values[variable.0];
        }
        values = fixed.then_some(trial)?;
    }
    Some(values)
}

/// New values for the variables of `cone`: those that close the gap of one of its comparisons, its
/// constants, and their neighbours.
fn candidates(terms: &Terms, cone: &[Term], values: &[u128], work: &mut usize) -> Option<Vec<(Term, u128)>> {
    let value = |term: Term| terms.sort(term).extend(values[term.0]);
    let mut candidates = Vec::new();
    for &variable in cone.iter().filter(|term| terms.entries[term.0].node == Node::Variable) {
        *work = work.checked_sub(cone.len())?;
        let (sort, current) = (terms.sort(variable), value(variable));
        if sort == Sort::BOOL {
            candidates.push((variable, current ^ 1));
            continue;
        }
        let mut centres = Vec::new();
        for term in cone.iter().rev() {
            match terms.entries[term.0].node {
                Node::Binary(Op::Less | Op::Equal, a, b) => {
                    let gap = value(b).wrapping_sub(value(a));
                    centres.extend([current.wrapping_add(gap), current.wrapping_sub(gap)]);
                }
                Node::Const(_) => centres.push(value(*term)),
                _ => {}
            }
        }
        let near = |centre: u128| [centre, centre.wrapping_add(1), centre.wrapping_sub(1)];
        let mut own: Vec<u128> = centres.into_iter().flat_map(near).chain([0, 1]).map(|v| sort.truncate(v)).collect();
        own.sort_unstable_by_key(|&v| (if sort.signed { (sort.extend(v) as i128).unsigned_abs() } else { v }, v));
        own.dedup();
        candidates.extend(own.into_iter().map(|candidate| (variable, candidate)));
    }
    Some(candidates)
}
