//! Choosing the rows of the criteria that combine blocks, which is too costly to do each time the tests run.

mod arrays;
#[cfg(test)]
mod tests;

use logicov_core::criteria::{Combining, Criterion, MAX_TESTS};
use logicov_core::logic::{Model, Partition};

use arrays::covering_array;

/// Adds the rows of `criterion` to `model`, if it is one of those.
pub fn prepare(criterion: Criterion, model: &mut Model) {
    let rows = criterion.strategy().combining.and_then(|combining| table(combining, &model.partitions));
    model.tables.extend(rows.map(|rows| (criterion.word().to_owned(), rows)));
}

/// The rows, each with one block per parameter, unless there are too many.
fn table(combining: Combining, partitions: &[Partition]) -> Option<Vec<Vec<usize>>> {
    let sizes = partitions.iter().map(|partition| partition.blocks.len()).collect::<Vec<_>>();
    let base_count = match combining {
        _ if partitions.is_empty() => return Some(Vec::new()),
        Combining::AroundFirstBase => 1,
        Combining::AroundEachBase => partitions.iter().map(|partition| partition.bases.len()).max()?,
        Combining::Covering(strength) => return covering_array(&sizes, strength.min(sizes.len()), MAX_TESTS),
    };
    let (mut rows, mut seen) = (Vec::new(), Vec::new());
    for turn in 0..base_count {
        let base = partitions.iter().map(|partition| partition.bases[turn % partition.bases.len()]).collect::<Vec<_>>();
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
