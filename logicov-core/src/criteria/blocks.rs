//! `ecc`, `pwc`, `twc`, `acoc`, `bcc` and `mbcc`: combinations of the blocks listed in `inputs`.

use super::{About, Criterion, Requirement, Test, slug};
use crate::logic::{Model, RunGoal};

/// One requirement per row; and where a precondition may forbid rows, one for what those held.
pub(super) fn combinations(criterion: Criterion, model: &Model, rows: &[Vec<usize>]) -> Vec<Requirement> {
    let requirement = |(index, row): (usize, &Vec<usize>)| {
        let said = model
            .partitions
            .iter()
            .zip(row)
            .map(|(partition, &block)| format!("{} = {}", partition.name, partition.blocks[block]));
        let said = said.collect::<Vec<_>>().join(", ");
        let test = Test::new(&slug(&said), "", format!("the arguments are `{said}`"));
        Requirement::of_run(criterion, About::Function(index), test, RunGoal::Combination(row.clone()))
    };
    let mut all = rows.iter().enumerate().map(requirement).collect::<Vec<_>>();
    let strength = criterion.strength(model.partitions.len());
    if model.has_preconditions && strength < model.partitions.len() {
        let test = Test::new(
            "rest_of",
            "forbidden_rows",
            "the allowed combinations that only forbidden rows hold are run".to_owned(),
        );
        all.push(Requirement::of_run(criterion, About::Function(rows.len()), test, RunGoal::Leftovers(strength)));
    }
    all
}
