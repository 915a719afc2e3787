use logicov_core::logic::Random;

use super::*;

fn random_formula(random: &mut Random, width: usize, depth: usize) -> Formula {
    let formula = match random.below(12) {
        0 => Formula::Const(random.below(2) == 0),
        choice if choice < 3 || depth == 0 => Formula::Var(random.below(width)),
        choice => Formula::Gate {
            connective: [Connective::And, Connective::Or, Connective::Xor][choice % 3],
            lazy: true,
            operands: (0..2 + random.below(2)).map(|_| random_formula(random, width, depth - 1)).collect(),
        },
    };
    formula.negated_if(random.below(3) == 0)
}

#[test]
fn a_condition_holds_exactly_where_flipping_the_clause_flips_the_decision() {
    const WIDTH: usize = 5;
    let mut random = Random::new(1);
    for _ in 0..300 {
        let (formula, major) = (random_formula(&mut random, WIDTH, 3), random.below(WIDTH));
        let conditions = [from_table(&formula, WIDTH, major), from_structure(&formula, major)];
        for row in 0..1 << WIDTH {
            let values = |row: usize| (0..WIDTH).map(|bit| row >> bit & 1 == 1).collect::<Vec<_>>();
            let flips = formula.evaluate(&values(row)) != formula.evaluate(&values(row ^ 1 << major));
            for condition in &conditions {
                assert_eq!(condition.evaluate(&values(row)), flips, "{major} in {formula:?}: {condition:?}");
                assert!(!mentions(condition, major));
            }
        }
    }
}
