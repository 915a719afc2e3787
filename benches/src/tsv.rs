//! Tables of tab-separated values.

use std::path::Path;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;

/// The rows of a table whose first line names its columns. Quotes are ordinary characters.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<Vec<T>> {
    let reader = csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).from_path(path);
    let rows = reader.and_then(|reader| reader.into_deserialize().collect());
    rows.with_context(|| format!("cannot read {}", path.display()))
}
