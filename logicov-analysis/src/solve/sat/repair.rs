//! Satisfying conditions by trying boundary values, which settles most queries without SAT.

use logicov_core::logic::{Op, Sort};

use crate::solve::term::{Node, Term, Terms};

/// The term evaluations that one attempt may spend on candidates.
const WORK: usize = 30_000;
/// How often it may break a condition that it has met.
const SETBACKS: usize = 2;

/// Changes `values` one variable at a time until each term has the wanted value.
pub fn repair(terms: &Terms, wanted: &[(Term, bool)], mut values: Vec<u128>) -> Option<Vec<u128>> {
    let mut atoms = Vec::with_capacity(wanted.len());
    let mut stack = wanted.iter().rev().copied().collect::<Vec<_>>();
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
    // An equation leaves one value, which settles much else: all earlier arms of a `match`, say.
    let is_equation =
        |&(term, value): &(Term, u128)| value == 1 && matches!(terms.entries[term.0].node, Node::Binary(Op::Equal, ..));
    let (equations, others): (Vec<_>, Vec<_>) = atoms.into_iter().partition(is_equation);
    let mut atoms = [equations, others].concat();
    values.resize(terms.entries.len(), 0);
    // Setting all boolean variables at once keeps a wide decision from costing a pass for each.
    for &(term, value) in atoms.iter().filter(|(term, _)| terms.entries[term.0].node == Node::Variable) {
        values[term.0] = value;
    }
    terms.evaluate(&mut values);
    let mut work = WORK + 8 * atoms.len();
    let mut setbacks = SETBACKS;
    // The atoms before this one hold.
    let mut done = 0;
    while let Some(&(term, value)) = atoms.get(done) {
        if values[term.0] == value {
            done += 1;
            continue;
        }
        let cone = terms.cone(term, |_| false);
        let (mut trial, mut best) = (values.clone(), None);
        for (variable, candidate) in candidates(terms, &cone, &values, &mut work)? {
            work = work.checked_sub(cone.len())?;
            trial[variable.0] = candidate;
            for &part in &cone {
                terms.update(part, &mut trial);
            }
            if trial[term.0] == value {
                terms.evaluate(&mut trial);
                let holding = atoms[..done].iter().take_while(|&&(earlier, value)| trial[earlier.0] == value).count();
                if best.as_ref().is_none_or(|(most, _)| holding > *most) {
                    best = Some((holding, trial.clone()));
                }
                if holding == done {
                    break;
                }
                work = work.checked_sub(trial.len())?;
            }
            trial[variable.0] = values[variable.0];
        }
        let (holding, repaired) = best?;
        if holding < done {
            // It is kept, and the atom that it breaks is mended after it: `x % 7 == 0` after `x > 999`.
            setbacks = setbacks.checked_sub(1)?;
            atoms[holding..=done].rotate_right(1);
        }
        (values, done) = (repaired, holding);
    }
    Some(values)
}

/// New values for the variables of `cone`: those that close the gap of one of its comparisons, its
/// constants, and their neighbours; the next multiples of a modulus; and a mask cleared or set.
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
        let (mut centres, mut exact) = (Vec::new(), vec![0, 1]);
        for term in cone.iter().rev() {
            match terms.entries[term.0].node {
                Node::Binary(Op::Less | Op::Equal, a, b) => {
                    let gap = value(b).wrapping_sub(value(a));
                    centres.extend([current.wrapping_add(gap), current.wrapping_sub(gap)]);
                }
                Node::Binary(Op::Rem, a, b) if a == variable => {
                    let multiple = current.wrapping_sub(value(*term));
                    exact.extend([multiple.wrapping_add(value(b)), multiple.wrapping_sub(value(b))]);
                }
                Node::Binary(Op::And, a, b) if terms.sort(a) == sort => {
                    let mask = value(if a == variable { b } else { a });
                    exact.extend([current & !mask, current | mask & mask.wrapping_neg()]);
                }
                Node::Const(_) => centres.push(value(*term)),
                _ => {}
            }
        }
        let near = |centre: u128| [centre, centre.wrapping_add(1), centre.wrapping_sub(1)];
        let mut own = centres.into_iter().flat_map(near).chain(exact).map(|v| sort.truncate(v)).collect::<Vec<_>>();
        own.sort_by_key(|&v| (if sort.signed { (sort.extend(v) as i128).unsigned_abs() } else { v }, v));
        own.dedup();
        candidates.extend(own.into_iter().map(|candidate| (variable, candidate)));
    }
    Some(candidates)
}

#[cfg(test)]
mod tests;
