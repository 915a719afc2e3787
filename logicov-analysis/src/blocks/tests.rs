//! The criteria that combine blocks.

use logicov_core::criteria::{Criterion, Requirement};
use logicov_core::logic::{Goal, Model, Partition, RunGoal};

use super::{prepare, table};

/// The name and the goal of each requirement.
fn runs(criterion: Criterion, model: &Model) -> Vec<(String, RunGoal)> {
    let run = |requirement: Requirement| match (&requirement.tests[..], &requirement.rungs[..]) {
        ([test], [rung]) if let Goal::Run(goal) = &rung.goal => (test.name(), goal.clone()),
        _ => panic!("{requirement:?}"),
    };
    criterion.requirements(model).unwrap().into_iter().map(run).collect()
}

fn partition(name: &str, size: usize, bases: &[usize]) -> Partition {
    let blocks = (0..size).map(|block| block.to_string()).collect();
    Partition { name: name.to_owned(), blocks, bases: bases.to_vec(), is_bool: false }
}

/// Three parameters. The first has the bases 2 and 0, and the others have one each.
fn model(criterion: Criterion, has_preconditions: bool) -> Model {
    let partitions = vec![partition("a", 3, &[2, 0]), partition("b", 2, &[0]), partition("c", 2, &[1])];
    let mut model = Model { partitions, has_preconditions, ..Model::default() };
    // Another criterion's table stands first.
    prepare(Criterion::Twc(2), &mut model);
    prepare(criterion, &mut model);
    model
}

fn rows(criterion: Criterion) -> Vec<String> {
    let digits = |(_, goal)| match goal {
        RunGoal::Combination(row) => row.iter().map(usize::to_string).collect(),
        other => panic!("{other:?}"),
    };
    runs(criterion, &model(criterion, false)).into_iter().map(digits).collect()
}

#[test]
fn base_choice_varies_one_parameter_at_a_time() {
    assert_eq!(rows(Criterion::Bcc), ["201", "001", "101", "211", "200"]);
    assert_eq!(rows(Criterion::Mbcc), ["201", "101", "211", "200", "001", "011", "000"]);
    let first = runs(Criterion::Bcc, &model(Criterion::Bcc, false)).remove(0);
    assert_eq!(first.0, "a_2_b_0_c_1");
}

#[test]
fn each_strength_takes_the_rows_that_its_longest_lists_need() {
    assert_eq!([Criterion::Ecc, Criterion::Pwc, Criterion::Acoc].map(|criterion| rows(criterion).len()), [3, 6, 12]);
}

#[test]
fn what_forbidden_rows_hold_gets_a_test_unless_every_combination_has_its_own() {
    for (criterion, strength) in [(Criterion::Ecc, 1), (Criterion::Bcc, 1), (Criterion::Pwc, 2), (Criterion::Twc(2), 2)]
    {
        let last = runs(criterion, &model(criterion, true)).pop().unwrap();
        assert_eq!(last, ("rest_of_forbidden_rows".to_owned(), RunGoal::Leftovers(strength)));
    }
    assert_eq!(runs(Criterion::Acoc, &model(Criterion::Acoc, true)).len(), 12);
}

#[test]
fn no_parameters_give_no_rows_and_too_many_blocks_are_refused() {
    for criterion in [Criterion::Bcc, Criterion::Mbcc, Criterion::Pwc] {
        let mut model = Model::default();
        prepare(criterion, &mut model);
        assert_eq!(runs(criterion, &model), []);
    }
    let count = |size| table(Criterion::Bcc, &[partition("a", size, &[0])]).map(|rows| rows.len());
    assert_eq!([4096, 4097].map(count), [Some(4096), None]);
}

#[test]
fn a_row_that_several_bases_lead_to_counts_once_towards_the_limit() {
    let count = table(Criterion::Mbcc, &[partition("a", 3000, &[0, 1])]).map(|rows| rows.len());
    assert_eq!(count, Some(3000));
}
