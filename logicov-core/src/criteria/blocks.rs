//! `ecc`, `pwc`, `twc`, `acoc`, `bcc` and `mbcc`: combinations of the blocks listed in `inputs`.

use super::{About, Criterion, Requirement, Test, slug};
use crate::lists::CollectVec;
use crate::logic::{Model, Partition, RunGoal};

/// Of how many parameters `criterion` covers every combination.
fn strength(criterion: Criterion, partitions: &[Partition]) -> usize {
    let wanted = match criterion {
        Criterion::Pwc => 2,
        Criterion::Twc(strength) => strength,
        Criterion::Acoc => usize::MAX,
        _ => 1,
    };
    wanted.min(partitions.len())
}

/// The rows, each with one block per parameter, unless there are too many.
#[cfg(feature = "solve")]
pub(super) fn table(criterion: Criterion, partitions: &[Partition]) -> Option<Vec<Vec<usize>>> {
    use super::MAX_TESTS;
    use super::covering::covering_array;

    let sizes = partitions.iter().map(|partition| partition.blocks.len()).collect_vec();
    let base_count = match criterion {
        _ if partitions.is_empty() => return Some(Vec::new()),
        Criterion::Bcc => 1,
        Criterion::Mbcc => partitions.iter().map(|partition| partition.bases.len()).max()?,
        _ => return covering_array(&sizes, strength(criterion, partitions), MAX_TESTS),
    };
    let (mut rows, mut seen) = (Vec::new(), Vec::new());
    for turn in 0..base_count {
        let base = partitions.iter().map(|partition| partition.bases[turn % partition.bases.len()]).collect_vec();
        let mut own_rows = vec![base.clone()];
        for (parameter, partition) in partitions.iter().enumerate() {
            for block in
                (0..sizes[parameter]).filter(|block| !partition.bases.iter().take(base_count).any(|own| own == block))
            {
                own_rows.push([&base[..parameter], &[block], &base[parameter + 1..]].concat());
            }
        }
        for row in own_rows {
            if let Err(place) = seen.binary_search(&row) {
                seen.insert(place, row.clone());
                rows.push(row);
            }
        }
        if rows.len() > MAX_TESTS {
            return None;
        }
    }
    Some(rows)
}

/// One requirement per row; and where a precondition may forbid rows, one for what those held.
pub(super) fn combinations(criterion: Criterion, model: &Model, rows: &[Vec<usize>]) -> Vec<Requirement> {
    let requirement = |(index, row): (usize, &Vec<usize>)| {
        let said = model
            .partitions
            .iter()
            .zip(row)
            .map(|(partition, &block)| format!("{} = {}", partition.name, partition.blocks[block]));
        let said = said.collect_vec().join(", ");
        let test = Test::new(&slug(&said), "", format!("the arguments are `{said}`"));
        Requirement::of_run(criterion, About::Function(index), test, RunGoal::Combination(row.clone()))
    };
    let mut all = rows.iter().enumerate().map(requirement).collect_vec();
    let strength = strength(criterion, &model.partitions);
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
