use std::collections::BTreeSet;

use logicov_core::logic::Random;

use super::array::Array;
use super::covering_array;

/// The number of rows, after checking that they cover everything.
fn checked(sizes: &[usize], strength: usize) -> usize {
    fn check(rows: &[Vec<usize>], sizes: &[usize], columns: &[usize], more: usize) {
        if more == 0 {
            let seen: BTreeSet<Vec<usize>> =
                rows.iter().map(|row| columns.iter().map(|&at| row[at]).collect()).collect();
            return assert_eq!(seen.len(), columns.iter().map(|&at| sizes[at]).product(), "{sizes:?} {columns:?}");
        }
        for next in columns.last().map_or(0, |last| last + 1)..sizes.len() {
            check(rows, sizes, &[columns, &[next]].concat(), more - 1);
        }
    }
    let rows = covering_array(sizes, strength, 4096).unwrap();
    assert!(rows.iter().all(|row| row.len() == sizes.len() && row.iter().zip(sizes).all(|(value, size)| value < size)));
    assert!(rows.is_sorted_by(|first, second| first < second), "{sizes:?} has a row twice");
    check(&rows, sizes, &[], strength.min(sizes.len()));
    rows.len()
}

#[test]
fn every_combination_occurs() {
    let mut random = Random::new(1);
    for _ in 0..150 {
        let (strength, widest) = (random.below(5), 2 + random.below(4));
        let sizes: Vec<usize> = (0..random.below(11 - strength)).map(|_| 1 + random.below(widest)).collect();
        checked(&sizes, strength);
    }
}

#[test]
fn two_values_pairwise_take_the_known_minimum() {
    for (columns, rows) in
        [(2, 4), (3, 4), (4, 5), (5, 6), (10, 6), (11, 7), (15, 7), (16, 8), (35, 8), (36, 9), (100, 10)]
    {
        assert_eq!(checked(&vec![2; columns], 2), rows);
    }
}

#[test]
fn one_column_more_than_the_strength_costs_no_row() {
    assert_eq!(checked(&[10; 3], 2), 100);
    assert_eq!(checked(&[6; 4], 3), 216);
}

#[test]
fn a_model_too_large_to_search_is_still_constructed() {
    let rows = |sizes: &[usize], strength| covering_array(sizes, strength, 4096).map(|rows| rows.len());
    assert_eq!(rows(&[2; 792], 2), Some(13));
    assert_eq!(rows(&[4000; 200], 1), Some(4000));
    // No field has 20, 21 or 22 elements.
    assert!(rows(&[20; 60], 2).is_some_and(|rows| rows <= 2 * 23 * 23 - 23));
}

#[test]
fn fields_give_orthogonal_arrays() {
    for order in [3, 4, 5, 7, 8, 9, 16] {
        assert_eq!(checked(&vec![order; order + 1], 2), order * order);
    }
    assert_eq!(checked(&[4; 5], 3), 64);
}

#[test]
fn a_field_serves_up_to_the_limit_and_for_somewhat_fewer_values() {
    let rows = |sizes: &[usize], strength, limit| covering_array(sizes, strength, limit).map(|rows| rows.len());
    assert_eq!(rows(&[64; 65], 2, 4096), Some(4096));
    assert!(rows(&[33; 38], 2, 4096).is_some_and(|rows| rows <= 37 * 37));
    assert!(checked(&[6; 8], 3) <= 7 * 7 * 7);
}

#[test]
fn a_construction_with_columns_to_spare_is_shrunk() {
    assert_eq!(checked(&[3; 5], 2), 11);
}

#[test]
fn products_reach_the_best_known() {
    assert_eq!(checked(&[3; 13], 2), 15);
    assert_eq!(checked(&[4; 24], 2), 28);
    assert!(checked(&[4; 26], 2) <= 2 * 5 * 5 - 5);
    assert_eq!(checked(&[2; 11], 3), 12);
    assert_eq!(checked(&[2; 20], 3), 18);
}

#[test]
fn the_search_shrinks_large_mixed_models() {
    assert!(checked(&[&[4; 15][..], &[3; 17], &[2; 29]].concat(), 2) <= 28);
    assert!(checked(&[&[4][..], &[3; 39], &[2; 35]].concat(), 2) <= 21);
}

#[test]
fn the_search_mends_several_combinations_with_one_move() {
    // Judging a move by its loss alone gives 35 and 18.
    assert!(checked(&[3; 6], 3) <= 33);
    assert!(checked(&[3; 20], 2) <= 17);
}

#[test]
fn greedy_rows_are_few_before_any_search() {
    // The search has too few steps to make up for a poor start on a model near the limit.
    for (sizes, strength, most) in [(&[6; 20][..], 2, 96), (&[4; 10], 3, 197)] {
        let rows = |limit| {
            let mut array = Array::new(sizes, strength);
            (array.complete(limit), array.rows.len())
        };
        let (is_complete, count) = rows(usize::MAX);
        assert_eq!([rows(count + 1), rows(count)], [(true, count), (false, count - 1)]);
        assert!(is_complete && count <= most, "{count}");
    }
}

#[test]
fn an_array_that_starts_somewhat_above_the_limit_is_brought_within_it() {
    assert!(covering_array(&[3; 6], 3, 40).is_some());
}

#[test]
fn the_same_model_gives_the_same_rows() {
    assert_eq!(covering_array(&[3, 2, 4, 3, 3, 2, 3], 2, 99), covering_array(&[3, 2, 4, 3, 3, 2, 3], 2, 99));
}

#[test]
fn what_is_too_large_is_refused() {
    assert_eq!(covering_array(&[3; 4], 2, 9).map(|rows| rows.len()), Some(9));
    assert_eq!(covering_array(&[3; 4], 2, 8), None);
    assert_eq!(covering_array(&[3; 5], 2, 10), None);
    assert_eq!(covering_array(&[2; 100], 2, 9), None);
    assert_eq!(covering_array(&[2; 1000], 6, 4096), None);
    assert_eq!(covering_array(&[usize::MAX; 3], usize::MAX, usize::MAX), None);
}
