//! Lowering and planning every function in this process, whatever `cfg` it is under.

use logicov_analysis::pipeline;
use std::panic::{self, AssertUnwindSafe};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use logicov_analysis::attribute::target::Target;
use logicov_analysis::attribute::waive::Waivers;
use quote::ToTokens;

use super::functions;
use crate::package::Package;

/// One list of words for each kind of probe.
const MODES: [&[&str]; 4] =
    [&["racc", "boundary"], &["pc", "mutants"], &["branches", "basis_paths", "loops"], &["mcdc", "watches"]];

/// Returns the number of faults.
pub fn check(package: &Package) -> usize {
    let (mut count, mut faults, mut slowest) = (0, 0, (Duration::ZERO, String::new()));
    for (file, parsed) in package.sources() {
        for mut item in parsed.items {
            functions::for_each(&mut item, &mut |target| {
                count += 1;
                for words in MODES {
                    let (line, start) = (target.signature.ident.span().start().line, Instant::now());
                    let what = format!("{}:{line} with {}", file.display(), words.join(", "));
                    let result = panic::catch_unwind(AssertUnwindSafe(|| plan(target, words)));
                    if let Err(fault) = result.unwrap_or_else(|_| Err(anyhow!("a panic"))) {
                        println!("  {what}: {fault:#}");
                        faults += 1;
                    }
                    slowest = std::mem::take(&mut slowest).max((start.elapsed(), what));
                }
                None
            });
        }
    }
    println!("  {count} functions lowered and planned; the slowest took {:.1?}: {}", slowest.0, slowest.1);
    faults
}

fn plan(target: &Target, words: &[&str]) -> Result<()> {
    let (args, mut lowered) = functions::lower(target, words)?;
    syn::parse2::<syn::Block>(lowered.probe.to_token_stream()).context("the probe does not parse")?;
    for (criterion, _) in args.criteria {
        pipeline::plan(&mut lowered, criterion, None, &mut Waivers::new(&[])).ok().context("too many tests")?;
    }
    Ok(())
}
