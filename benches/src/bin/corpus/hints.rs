//! The file of hints. Its own header describes the format.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::Listed;

/// The hints for one crate.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hints {
    /// The type for each generic parameter of this name.
    pub types: BTreeMap<String, String>,
    /// Types that need a derive, though no signature leads to them.
    pub derive: Vec<String>,
    /// `#[input(from = ..)]`, by `module::Type` or `module::Type.field`.
    pub from: BTreeMap<String, String>,
    /// Parts of the names of the crate's own tests that `--probes` leaves out.
    pub slow: Vec<String>,
    functions: BTreeMap<String, FunctionHints>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FunctionHints {
    pub types: BTreeMap<String, String>,
    pub inputs: BTreeMap<String, String>,
    pub assume: Option<String>,
    pub waive: Vec<Waiver>,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    pub clause: Option<String>,
    pub test: Option<String>,
    pub reason: String,
    /// The criteria under which the reason is true.
    pub criteria: Vec<String>,
}

/// The hints of each crate, by its name.
pub fn read(path: &Path) -> Result<BTreeMap<String, Hints>> {
    let context = || format!("cannot read {}", path.display());
    toml::from_str(&fs::read_to_string(path).with_context(context)?).with_context(context)
}

impl Hints {
    pub fn function(&self, row: &Listed) -> FunctionHints {
        let by_line = self.functions.get(&format!("{}:{}", row.function, row.line));
        by_line.or(self.functions.get(&row.function)).cloned().unwrap_or_default()
    }
}
