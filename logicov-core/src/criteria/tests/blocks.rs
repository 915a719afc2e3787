//! The criteria that combine blocks, on rows that are given.

use super::{assert_runs, runs};
use crate::criteria::{Criterion, TooManyTests};
use crate::logic::{Model, Partition, RunGoal};

/// Three parameters, and two rows of `criterion` after those of another.
fn model(criterion: Criterion, has_preconditions: bool) -> Model {
    let partition = |name: &str| Partition {
        name: name.to_owned(),
        blocks: vec!["0".to_owned(), "9".to_owned()],
        bases: vec![0],
        is_bool: false,
    };
    let tables = vec![
        ("mbcc".to_owned(), vec![vec![0, 0, 0]]),
        (criterion.word().to_owned(), vec![vec![0, 1, 1], vec![1, 0, 1]]),
    ];
    Model { partitions: ["a", "b", "c"].map(partition).into(), tables, has_preconditions, ..Model::default() }
}

#[test]
fn each_row_is_a_test_that_names_its_blocks() {
    let expected =
        [("a_0_b_9_c_9", RunGoal::Combination(vec![0, 1, 1])), ("a_9_b_0_c_9", RunGoal::Combination(vec![1, 0, 1]))];
    assert_runs(Criterion::Pwc, &model(Criterion::Pwc, false), &expected);
}

#[test]
fn a_criterion_with_no_table_had_too_many_rows() {
    assert_eq!(Criterion::Acoc.requirements(&model(Criterion::Pwc, false)).err(), Some(TooManyTests));
}

#[test]
fn what_forbidden_rows_hold_gets_a_test_unless_every_combination_has_its_own() {
    for (criterion, strength) in [(Criterion::Ecc, 1), (Criterion::Bcc, 1), (Criterion::Pwc, 2), (Criterion::Twc(2), 2)]
    {
        let after_rows = runs(criterion, &model(criterion, true)).split_off(2);
        assert_eq!(after_rows, [("rest_of_forbidden_rows".to_owned(), RunGoal::Leftovers(strength))]);
    }
    for criterion in [Criterion::Acoc, Criterion::Twc(3), Criterion::Twc(4)] {
        assert_eq!(runs(criterion, &model(criterion, true)).len(), 2);
    }
}
