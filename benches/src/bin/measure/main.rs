//! `cargo logicov measure` on published crates, beside plain `cargo test` and supercov.

mod conditions;
mod run;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::Result;
use logicov_benches::cargo;
use logicov_benches::published::{self, Published, Tests};

use crate::conditions::{Conditions, Verdict};
use crate::run::Copy;

/// Runs the tests of published crates from nothing built: plainly, under `cargo logicov measure`, and under supercov.
#[derive(argh::FromArgs)]
struct Options {
    /// only this crate of benches/crates.toml; may be repeated
    #[argh(option, long = "crate")]
    crates: Vec<String>,
    /// the program of supercov; without it, its columns stay empty
    #[argh(option)]
    supercov: Option<PathBuf>,
    /// list what logicov has not seen, and each line on which the two tools differ
    #[argh(switch)]
    verbose: bool,
}

const HEAD: &str = "\
| Crate | Tests | Same results | Conditions | Not seen | supercov's | `cargo test` | logicov | supercov |
|---|---|---|---|---|---|---|---|---|";

fn main() -> Result<()> {
    let mut options: Options = argh::from_env();
    options.supercov = options.supercov.map(std::path::absolute).transpose()?;
    // Within this repository, supercov would spend time on copying all of it.
    let (scratch, command) = (std::env::temp_dir().join("logicov-benches-measure"), cargo::command()?);
    println!("{HEAD}");
    for published in published::crates(&options.crates)? {
        match cells(&published, &scratch, &command, &options) {
            Ok(cells) => println!("| {} | {} |", published.name, cells.join(" | ")),
            Err(error) => println!("| {} | {error:#} |", published.name),
        }
    }
    Ok(())
}

/// The row of one crate.
fn cells(published: &Published, scratch: &Path, command: &Path, options: &Options) -> Result<Vec<String>> {
    let copy = Copy { files: published.fetch(scratch, Tests::All)?, folder: published.folder(scratch) };
    let (plain, expected) = copy.plain()?;
    let (time, results, report) = copy.logicov(command)?;
    let (ours, unseen) = conditions::of_report(&report)?;
    let theirs = options.supercov.as_ref().map(|program| copy.supercov(program));
    let ratio = |time: f64| format!("{:.2}", time / plain);
    let [their_count, their_ratio] = match theirs {
        None => Default::default(),
        Some(Err(error)) => [format!("{error:#}"), String::new()],
        Some(Ok((time, lcov))) => {
            let theirs = conditions::of_lcov(&lcov)?;
            if options.verbose {
                show_differences(&ours, &theirs);
            }
            [count(&theirs).to_string(), ratio(time)]
        }
    };
    unseen.iter().filter(|_| options.verbose).for_each(|own| eprintln!("{own}"));
    let same = if results == expected { "yes".to_owned() } else { format!("no: {results:?}, not {expected:?}") };
    let counts = [count(&ours), unseen.len()].map(|own| own.to_string());
    let rest = [their_count, format!("{plain:.1} s"), ratio(time), their_ratio];
    Ok([expected.ran.to_string(), same].into_iter().chain(counts).chain(rest).collect())
}

fn count(conditions: &Conditions) -> usize {
    conditions.values().map(Vec::len).sum()
}

/// Lists each line on which the tools differ in how many conditions there are, or in how many are met.
fn show_differences(ours: &Conditions, theirs: &Conditions) {
    for place @ (file, line) in ours.keys().chain(theirs.keys()).collect::<BTreeSet<_>>() {
        let [ours, theirs] = [ours, theirs].map(|all| all.get(place).map_or(&[][..], Vec::as_slice));
        let met = |all: &[(String, Verdict)]| all.iter().filter(|(_, verdict)| *verdict == Verdict::Met).count();
        if ours.len() != theirs.len() || met(ours) != met(theirs) {
            eprintln!("{}:{line}: logicov {ours:?}, supercov {theirs:?}", file.display());
        }
    }
}
