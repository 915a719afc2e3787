//! Covering arrays: few rows in which every combination of values of any `strength` columns occurs.
//!
//! Where algebra gives a good array, that is the start; otherwise rows are added greedily. Then the
//! row that is missed least is taken out and a local search mends the rest, again and again, until
//! the budget is spent or the widest columns alone need every row that is left.

mod array;
mod construct;
mod shrink;
#[cfg(test)]
mod tests;

use array::Array;

/// The most combinations that are kept track of.
const MAX_COMBINATIONS: usize = 1 << 19;
/// The steps of the local search for the largest models. Smaller ones get far fewer.
const MAX_FUEL: usize = 24_000_000;

type Rows = Vec<Vec<usize>>;

/// Rows with a value below `sizes[c]` in each column `c`, in which every combination of values of any
/// `strength` columns occurs; or `None` if that takes more than `limit` rows, or too much work.
pub(super) fn covering_array(sizes: &[usize], strength: usize, limit: usize) -> Option<Vec<Vec<usize>>> {
    if sizes.contains(&0) {
        return Some(Vec::new());
    }
    // The widest columns come first, and those with no choice are left out.
    let mut columns = (0..sizes.len()).filter(|&column| sizes[column] > 1).collect::<Vec<_>>();
    columns.sort_by_key(|&column| std::cmp::Reverse(sizes[column]));
    let sorted = columns.iter().map(|&column| sizes[column]).collect::<Vec<_>>();
    let restore = |row: Vec<usize>| {
        let mut whole = vec![0; sizes.len()];
        for (&column, value) in columns.iter().zip(row) {
            whole[column] = value;
        }
        whole
    };
    let mut rows: Rows = cover(&sorted, strength.min(sorted.len()), limit)?.into_iter().map(restore).collect();
    rows.sort();
    rows.dedup();
    (rows.len() <= limit).then_some(rows)
}

/// Likewise, for `sizes` that descend, are all above 1, and are at least `strength` many.
fn cover(sizes: &[usize], strength: usize, limit: usize) -> Option<Rows> {
    let least = sizes[..strength].iter().try_fold(1, |product: usize, &size| product.checked_mul(size));
    let least = least.filter(|&least| least <= limit)?;
    if let Some(rows) = construct::minimum(sizes, strength) {
        return Some(rows);
    }
    let (combinations, built) = (combinations(sizes, strength), construct::good(sizes, strength, limit));
    if combinations > MAX_COMBINATIONS || built.as_ref().is_some_and(|rows| rows.len() == least) {
        return built;
    }
    let mut array = Array::new(sizes, strength);
    // The search may yet bring an array that is somewhat too large within the limit.
    let most = built.as_ref().map_or(limit.saturating_add(limit / 4 + 4), Vec::len);
    let fuel = combinations.saturating_mul(200 + combinations / 4).min(MAX_FUEL);
    if !array.complete(most) {
        array = Array::new(sizes, strength);
        for row in &built? {
            array.push(row);
        }
    }
    Some(shrink::shrink(array, least, fuel))
}

/// How many combinations there are, or `usize::MAX` if more.
fn combinations(sizes: &[usize], strength: usize) -> usize {
    let mut counts = vec![0_usize; strength + 1];
    counts[0] = 1;
    for &size in sizes {
        for taken in (1..=strength).rev() {
            counts[taken] = counts[taken].saturating_add(counts[taken - 1].saturating_mul(size));
        }
    }
    counts[strength]
}
