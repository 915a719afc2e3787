//! The rows of the criteria that combine blocks.

use logicov_core::criteria::Criterion;
use logicov_core::logic::{Model, Partition};

use super::{prepare, table};

fn partition(size: usize, bases: &[usize]) -> Partition {
    let blocks = (0..size).map(|block| block.to_string()).collect();
    Partition { name: String::new(), blocks, bases: bases.to_vec(), is_bool: false }
}

/// Three parameters. The first has the bases 2 and 0, and the others have one each.
fn partitions() -> Vec<Partition> {
    vec![partition(3, &[2, 0]), partition(2, &[0]), partition(2, &[1])]
}

fn rows(criterion: Criterion) -> Vec<String> {
    table(criterion.strategy().combining.unwrap(), &partitions())
        .unwrap()
        .iter()
        .map(|row| row.iter().map(usize::to_string).collect())
        .collect()
}

#[test]
fn base_choice_varies_one_parameter_at_a_time() {
    assert_eq!(rows(Criterion::Bcc), ["201", "001", "101", "211", "200"]);
    assert_eq!(rows(Criterion::Mbcc), ["201", "101", "211", "200", "001", "011", "000"]);
}

#[test]
fn each_strength_takes_the_rows_that_its_longest_lists_need() {
    assert_eq!([Criterion::Ecc, Criterion::Pwc, Criterion::Acoc].map(|criterion| rows(criterion).len()), [3, 6, 12]);
}

#[test]
fn only_a_criterion_that_combines_blocks_adds_a_table() {
    let mut model = Model { partitions: partitions(), ..Model::default() };
    for criterion in [Criterion::Bcc, Criterion::Racc, Criterion::Pwc] {
        prepare(criterion, &mut model);
    }
    let sizes: Vec<_> = model.tables.iter().map(|(word, rows)| (word.as_str(), rows.len())).collect();
    assert_eq!(sizes, [("bcc", 5), ("pwc", 6)]);
}

#[test]
fn no_parameters_give_no_rows_and_too_many_blocks_are_refused() {
    for criterion in [Criterion::Bcc, Criterion::Mbcc, Criterion::Pwc] {
        assert_eq!(table(criterion.strategy().combining.unwrap(), &[]), Some(Vec::new()));
    }
    let count =
        |size| table(Criterion::Bcc.strategy().combining.unwrap(), &[partition(size, &[0])]).map(|rows| rows.len());
    assert_eq!([4096, 4097].map(count), [Some(4096), None]);
}

#[test]
fn a_row_that_several_bases_lead_to_counts_once_towards_the_limit() {
    let count =
        table(Criterion::Mbcc.strategy().combining.unwrap(), &[partition(3000, &[0, 1])]).map(|rows| rows.len());
    assert_eq!(count, Some(3000));
}
