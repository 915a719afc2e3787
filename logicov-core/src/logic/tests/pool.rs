//! The choice of witnesses, against trying every row and every pair.

use std::collections::BTreeSet;

use super::{WIDTH, goals, random_formula, random_row};
use crate::logic::{Formula, Pool, Random, RowGoal, RowIndices};

fn random_pool(random: &mut Random, formula: &Formula) -> Pool<usize> {
    let (mut pool, mut distinct) = (Pool::default(), Vec::new());
    for source in 0..12 {
        let row = random_row(random, formula);
        let known = distinct.iter().position(|(other, _)| *other == row);
        assert_eq!(pool.position(&row.values), known);
        assert_eq!(pool.insert(row.clone(), source), known.unwrap_or(distinct.len()));
        distinct.extend(known.is_none().then_some((row, source)));
    }
    assert_eq!(pool.entries, distinct);
    pool
}

fn witnesses(pool: &Pool<usize>, formula: &Formula, goal: &RowGoal) -> Vec<RowIndices> {
    let (count, size) = (pool.entries.len(), goal.rows.len());
    let candidates = (0..count.pow(size as u32)).map(|number| [number % count, number / count][..size].to_vec());
    candidates
        .filter(|rows| goal.is_met_by(formula, &rows.iter().map(|&at| &pool.entries[at].0).collect::<Vec<_>>()))
        .collect()
}

#[test]
fn a_witness_is_the_cheapest_that_there_is_and_of_equals_the_earliest() {
    let mut random = Random::new(5);
    for _ in 0..100 {
        let formula = random_formula(&mut random, 2);
        let pool = random_pool(&mut random, &formula);
        let costs: Vec<_> = pool.entries.iter().map(|_| (!random.one_in(6)).then(|| random.below(9))).collect();
        let total = |witness: &RowIndices| witness.iter().map(|&row| costs[row]).sum::<Option<usize>>();
        for goal in goals(random.below(WIDTH), random.one_in(2)) {
            let (all, found) = (witnesses(&pool, &formula, &goal), pool.witness(&formula, &goal, |row| costs[row]));
            assert_eq!(found.as_ref().map(total), all.iter().filter_map(total).min().map(Some), "{formula:?} {goal:?}");
            assert!(found.is_none_or(|found| all.contains(&found)), "{formula:?} {goal:?}");
            assert_eq!(pool.witness(&formula, &goal, |_| Some(1)), all.into_iter().min(), "{formula:?} {goal:?}");
        }
    }
}

#[test]
fn a_selection_meets_what_can_be_met_and_has_no_row_to_spare() {
    let mut random = Random::new(6);
    for _ in 0..60 {
        let formula = random_formula(&mut random, 2);
        let pool = random_pool(&mut random, &formula);
        let goals: Vec<_> = (0..6).map(|at| goals(at % WIDTH, random.one_in(2)).remove(random.below(8))).collect();
        let all: Vec<_> = goals.iter().map(|goal| witnesses(&pool, &formula, goal)).collect();
        let select = |preferred: &[usize]| -> BTreeSet<usize> {
            let chosen = pool.select(&formula, &goals.iter().collect::<Vec<_>>(), preferred);
            assert_eq!(chosen.len(), goals.len());
            for (chosen, all) in chosen.iter().zip(&all) {
                assert!(chosen.as_ref().map_or(all.is_empty(), |chosen| all.contains(chosen)), "{formula:?}");
            }
            chosen.into_iter().flatten().flatten().collect()
        };
        let suffice = |rows: &BTreeSet<usize>| {
            all.iter().all(|all| all.is_empty() || all.iter().any(|one| one.iter().all(|row| rows.contains(row))))
        };
        let rows = select(&[]);
        assert!(rows.iter().all(|&row| !suffice(&(&rows - &[row].into()))), "{formula:?} {goals:?}");
        let preferred: Vec<usize> = all.iter().filter_map(|all| all.last()).flatten().copied().collect();
        assert!(select(&preferred).iter().all(|row| preferred.contains(row)), "{formula:?} {goals:?}");
    }
}
