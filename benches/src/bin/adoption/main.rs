//! How many functions of published crates get green tests from `cargo logicov add` and an approval, with no edit by hand.

mod add;
mod ending;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use logicov_benches::published::{self, Published, Tests};
use logicov_benches::{cargo, harness};
use rayon::prelude::*;

use crate::add::Function;
use crate::ending::{Ending, Kind};

/// Runs `cargo logicov add` on published crates, approves, and counts the functions whose tests are green.
#[derive(argh::FromArgs)]
struct Options {
    /// only this crate of benches/crates.toml; may be repeated
    #[argh(option, long = "crate")]
    crates: Vec<String>,
    /// the seconds that one run of a function's tests may take (default: 300)
    #[argh(option, default = "300")]
    timeout: u64,
    /// show why each function is not green, in full
    #[argh(switch)]
    verbose: bool,
}

type Tally = BTreeMap<Kind, usize>;

fn main() -> Result<()> {
    let options: Options = argh::from_env();
    let (scratch, command) = (cargo::scratch("adoption")?, cargo::command()?);
    let (mut tallies, mut all) = (Vec::new(), Tally::new());
    for published in published::crates(&options.crates)? {
        println!("{} {}", published.name, published.version);
        let mut tally = Tally::new();
        for (function, ending) in adopt(&published, &scratch, &command, Duration::from_secs(options.timeout))? {
            *tally.entry(ending.kind).or_default() += 1;
            *all.entry(ending.kind).or_default() += 1;
            if ending.kind != Kind::Green {
                let Function { function, file, line, .. } = function;
                println!("  {:?}: {function}  {file}:{line}", ending.kind);
                let lines = ending.why.lines().take(if options.verbose { usize::MAX } else { 1 });
                lines.for_each(|line| println!("      {line}"));
            }
        }
        tallies.push((published.name, tally));
    }
    println!("\n| Crate | Functions | Build and run | Green | Killed |\n|---|---|---|---|---|");
    for (name, tally) in tallies.iter().map(|(name, tally)| (name.as_str(), tally)).chain([("All", &all)]) {
        let count = |kinds: &[Kind]| kinds.iter().filter_map(|kind| tally.get(kind)).sum::<usize>();
        let listed: usize = tally.values().sum();
        let share = |count: usize| format!("{count} ({:.1}%)", 100.0 * count as f64 / listed as f64);
        let (ran, green) = (count(&[Kind::Green, Kind::NotFound, Kind::Failed]), count(&[Kind::Green]));
        println!("| {name} | {listed} | {} | {} | {} |", share(ran), share(green), count(&[Kind::Killed]));
    }
    println!("\n{all:?}");
    Ok(())
}

/// What becomes of each function that `scan` lists in a fresh copy of the crate.
fn adopt(published: &Published, scratch: &Path, command: &Path, limit: Duration) -> Result<Vec<(Function, Ending)>> {
    let (package, target) = (published.folder(scratch), scratch.join("target"));
    published.fetch(scratch, Tests::Unit)?.write(&package)?;
    let functions = add::run(command, &package, &target)?;
    let program = cargo::build_tests(&package, &target)?.program()?;
    let tests = harness::list(&program)?;
    let end = |function| Ending::of(&function, &tests, &program, &package, limit).map(|ending| (function, ending));
    let mut done = functions.into_par_iter().with_max_len(1).map(end).collect::<Result<Vec<_>>>()?;
    done.sort_by(|(a, _), (b, _)| (&a.file, a.line).cmp(&(&b.file, b.line)));
    Ok(done)
}
