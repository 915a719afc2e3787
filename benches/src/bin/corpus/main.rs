//! How often logicov finds arguments for functions that were not written with it in mind.
//!
//! Each listed function is annotated in a scratch copy of its crate, as its own oracle, and is
//! measured with as little aid as it needs: see [`plan::Aid`]. With `--probes`, it is about all the
//! functions of those crates instead: see [`probes`].

mod ending;
mod hints;
mod items;
mod measure;
mod package;
mod plan;
mod probes;
mod report;
mod types;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use logicov_benches::{cargo, tsv};
use serde::Deserialize;

use crate::hints::Hints;
use crate::measure::Bench;
use crate::package::{Package, Tests};

/// Annotates functions of published crates, and reports which of them logicov covers.
#[derive(argh::FromArgs)]
struct Options {
    /// a table with the columns crate, version, file, line and function
    #[argh(positional)]
    corpus: PathBuf,
    /// only this crate; may be repeated
    #[argh(option, long = "crate")]
    crates: Vec<String>,
    /// only the functions whose names contain this text; may be repeated
    #[argh(option, long = "function")]
    functions: Vec<String>,
    /// the criterion (default: mcdc)
    #[argh(option, default = "\"mcdc\".to_owned()")]
    criterion: String,
    /// another file of hints than benches/corpus-hints.toml
    #[argh(option)]
    hints: Option<PathBuf>,
    /// the seconds that one function's tests may take (default: 300)
    #[argh(option, default = "300")]
    timeout: u64,
    /// check the probe of every function in the listed crates instead
    #[argh(switch)]
    probes: bool,
    /// show the errors, warnings, failures and proofs in full
    #[argh(switch)]
    verbose: bool,
}

/// A function that the corpus lists.
#[derive(Deserialize)]
struct Listed {
    #[serde(rename = "crate")]
    krate: String,
    version: String,
    file: PathBuf,
    line: usize,
    function: String,
}

impl Options {
    fn selects(&self, row: &Listed) -> bool {
        (self.crates.is_empty() || self.crates.contains(&row.krate))
            && (self.functions.is_empty() || self.functions.iter().any(|text| row.function.contains(text)))
    }
}

fn main() -> Result<()> {
    let options: Options = argh::from_env();
    let mut rows: Vec<Listed> = tsv::read(&options.corpus)?;
    rows.retain(|row| options.selects(row));
    ensure!(!rows.is_empty(), "no function of {} is selected", options.corpus.display());
    rows.sort_by(|a, b| (&a.krate, &a.version).cmp(&(&b.krate, &b.version)));
    let own_hints = cargo::logicov_root().join("benches/corpus-hints.toml");
    let mut hints = hints::read(options.hints.as_ref().unwrap_or(&own_hints))?;
    let scratch = cargo::scratch("corpus")?;

    let crates = rows.chunk_by(|a, b| (&a.krate, &a.version) == (&b.krate, &b.version));
    let limit = Duration::from_secs(options.timeout);
    if options.probes {
        return probes::check(crates.map(|rows| (&*rows[0].krate, &*rows[0].version)), &hints, &scratch, limit);
    }

    let mut results = Vec::new();
    for rows in crates {
        let Listed { krate, version, .. } = &rows[0];
        println!("{krate} {version}");
        let package = Package::fetch(krate, version, &scratch, Tests::Generated)?;
        let hints: &Hints = hints.entry(krate.clone()).or_default();
        let bench = Bench { package: &package, hints, criterion: &options.criterion, limit, verbose: options.verbose };
        for (row, attempts) in rows.iter().zip(bench.measure(rows)?) {
            report::function(row, &attempts, options.verbose);
            results.push(attempts);
        }
    }
    report::totals(&options.criterion, &results);
    Ok(())
}
