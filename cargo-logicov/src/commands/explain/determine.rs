//! When a clause determines its decision, as a condition on the other clauses that a person can read.

#[cfg(test)]
mod tests;

use logicov_core::logic::{Connective, Formula};

/// The most clauses for which the condition is worked out from the truth table.
const MAX_TABULATED: usize = 10;

/// The condition under which `major` determines `formula`, which has `width` variables.
pub fn condition(formula: &Formula, width: usize, major: usize) -> Formula {
    let has_repeats = formula.occurrences(width).iter().any(|&count| count > 1);
    if has_repeats && width <= MAX_TABULATED {
        from_table(formula, width, major)
    } else {
        from_structure(formula, major)
    }
}

/// No operand beside the way down to `major` may settle its gate.
fn from_structure(formula: &Formula, major: usize) -> Formula {
    let Formula::Gate { connective, operands, .. } = formula else {
        return match formula {
            Formula::Not(inner) => from_structure(inner, major),
            other => Formula::Const(*other == Formula::Var(major)),
        };
    };
    let (holders, others): (Vec<_>, Vec<_>) = operands.iter().partition(|operand| mentions(operand, major));
    let inner = if let [only] = holders[..] {
        from_structure(only, major)
    } else {
        let together = gate(*connective, holders.into_iter().cloned());
        gate(Connective::Xor, [true, false].into_iter().map(|value| cofactor(&together, major, value)))
    };
    let open = others.into_iter().filter_map(|other| Some(other.clone().negated_if(connective.dominant()?)));
    gate(Connective::And, open.chain([inner]))
}

fn mentions(formula: &Formula, variable: usize) -> bool {
    match formula {
        Formula::Const(_) => false,
        Formula::Var(own) => *own == variable,
        Formula::Not(inner) => mentions(inner, variable),
        Formula::Gate { operands, .. } => operands.iter().any(|operand| mentions(operand, variable)),
    }
}

/// `formula` where `variable` has `value`.
fn cofactor(formula: &Formula, variable: usize, value: bool) -> Formula {
    match formula {
        Formula::Var(own) if *own == variable => Formula::Const(value),
        Formula::Const(_) | Formula::Var(_) => formula.clone(),
        Formula::Not(inner) => cofactor(inner, variable, value).negated_if(true),
        Formula::Gate { connective, operands, .. } => {
            gate(*connective, operands.iter().map(|operand| cofactor(operand, variable, value)))
        }
    }
}

/// The operands joined, with no constant and no gate of the same kind among them.
fn gate(connective: Connective, operands: impl Iterator<Item = Formula>) -> Formula {
    let (mut kept, mut constant) = (Vec::new(), connective.neutral());
    for operand in operands {
        match operand {
            Formula::Gate { connective: own, operands, .. } if own == connective => kept.extend(operands),
            Formula::Const(value) => constant = connective.apply(constant, value),
            Formula::Not(ref inner) if let Formula::Const(value) = **inner => {
                constant = connective.apply(constant, !value)
            }
            other => kept.push(other),
        }
    }
    if kept.is_empty() || connective.dominant() == Some(constant) {
        return Formula::Const(constant);
    }
    kept.sort_by_key(Formula::first_variable);
    let joined =
        if kept.len() == 1 { kept.remove(0) } else { Formula::Gate { connective, lazy: true, operands: kept } };
    joined.negated_if(connective == Connective::Xor && constant)
}

/// A sum of products from which no product and no factor can be left out.
fn from_table(formula: &Formula, width: usize, major: usize) -> Formula {
    let value = |row: usize| formula.evaluate(&(0..width).map(|bit| row >> bit & 1 == 1).collect::<Vec<_>>());
    let determines: Vec<bool> = (0..1 << width).map(|row| value(row) != value(row ^ 1 << major)).collect();
    // A product is one of its rows, and the mask of the variables that it names.
    let covers = |(own, mask): (usize, usize), row: usize| (own ^ row) & mask == 0;
    let rows_of = |product| (0..1usize << width).filter(move |&row| covers(product, row));
    let mut products = Vec::new();
    for row in (0..1 << width).rev().filter(|&row| determines[row]) {
        if !products.iter().any(|&product| covers(product, row)) {
            let widen = |mask: usize, bit: usize| {
                let wider = mask & !(1 << bit);
                if rows_of((row, wider)).all(|row| determines[row]) { wider } else { mask }
            };
            products.push((row, (0..width).fold((1 << width) - 1, widen)));
        }
    }
    for position in (0..products.len()).rev() {
        let product = products.remove(position);
        if !rows_of(product).all(|row| products.iter().any(|&other| covers(other, row))) {
            products.insert(position, product);
        }
    }
    let product = |(row, mask): (usize, usize)| {
        let named = (0..width).filter(|bit| mask >> bit & 1 == 1);
        gate(Connective::And, named.map(|bit| Formula::Var(bit).negated_if(row >> bit & 1 == 0)))
    };
    gate(Connective::Or, products.into_iter().map(product))
}
