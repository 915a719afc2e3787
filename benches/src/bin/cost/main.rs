//! What logicov costs its user, beside rstest and proptest: in processor time, with Cargo's default profiles.

mod agrees;
mod scale;
mod suites;
mod table;
mod usage;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use logicov_benches::rules::Form;
use logicov_benches::scratch::Scratch;
use logicov_benches::specification::{Specification, function, names};
use logicov_benches::tsv;
use logicov_core::criteria::Criterion;

/// Measures the time and memory that generated tests take to build and run.
#[derive(argh::FromArgs)]
struct Options {
    /// the TCAS II specifications
    #[argh(positional)]
    tcas: PathBuf,
    /// only this measure: suite, growth, scale, agrees, table, first or solving; may be repeated
    #[argh(option)]
    only: Vec<String>,
    /// the runs of each side, of which the median counts (default: 3)
    #[argh(option, default = "3")]
    rounds: usize,
}

fn print(what: &str, [ours, theirs]: [f64; 2], unit: &str) {
    println!("{what:58}{ours:9.2} {unit:3} against {theirs:8.2} {unit:3} {:6.2} times", ours / theirs);
}

fn main() -> Result<()> {
    let Options { tcas, mut only, rounds } = argh::from_env();
    if only.is_empty() {
        only = ["suite", "growth", "scale", "agrees", "table", "first", "solving"].map(String::from).into();
    }
    only.iter().try_for_each(|measure| match measure.as_str() {
        "suite" => suite(rounds),
        "growth" => growth(rounds),
        "scale" => scale::measure(rounds),
        "agrees" => {
            Form::USUAL.into_iter().chain([Form::Unprovable]).try_for_each(|form| agrees::measure(form, rounds))
        }
        "table" => table::measure(rounds),
        "first" => first(rounds),
        "solving" => solving(&tcas, rounds),
        other => bail!("there is no measure `{other}`"),
    })
}

/// So many functions under logicov, and their cases for rstest.
fn twins(count: usize) -> Result<[Scratch; 2]> {
    let predicates = suites::predicates(count)?;
    let generated = suites::generated(&predicates)?;
    let written_out = suites::written_out(&predicates, &generated)?;
    Ok([generated, written_out])
}

fn suite(rounds: usize) -> Result<()> {
    let sides = twins(100)?;
    let usages = usage::compare(rounds, |side| usage::rebuilding(&sides[side], &[]))?;
    print("100 functions and 800 tests, against rstest", usages.map(|usage| usage.time), "s");
    Ok(())
}

fn growth(rounds: usize) -> Result<()> {
    let predicates = suites::predicates(1000)?;
    let sides = [suites::generated(&predicates)?, suites::generated(&predicates[..100])?];
    let usages = usage::compare(rounds, |side| usage::rebuilding(&sides[side], &[]))?;
    print("1,000 functions against 100: time", usages.map(|usage| usage.time), "s");
    print("1,000 functions against 100: memory", usages.map(|usage| usage.memory), "MiB");
    Ok(())
}

fn first(rounds: usize) -> Result<()> {
    let sides = twins(1)?;
    for from in ["a path", "git"] {
        let usages = usage::compare(rounds, |side| usage::from_nothing(&sides[side]))?;
        print(&format!("a first `cargo test` from {from}, against rstest"), usages.map(|usage| usage.time), "s");
        sides[0].use_git()?;
    }
    Ok(())
}

/// The planner runs here as it does in the macro, unoptimised, on one thread that waits for nothing.
fn solving(tcas: &Path, rounds: usize) -> Result<()> {
    let specifications: Vec<Specification> = tsv::read(tcas)?;
    for criterion in [Criterion::Racc, Criterion::Cacc, Criterion::Mcdc] {
        let item = |Specification { formula, .. }: &Specification| {
            let (word, list) = (criterion.word(), names(formula).join(", "));
            let options = format!("{word}, agrees = false, infeasible = \"skip\", oracle = |{list}| {formula}");
            format!("#[logicov::logic_cover({options})]\n{}", function("f", formula))
        };
        let scratch = Scratch::new("tcas", &["logicov"], &suites::source(specifications.iter().map(item)))?;
        scratch.build()?;
        let [solved, built] = usage::compare(rounds, |side| {
            if side == 1 {
                return usage::rebuilding(&scratch, &["--no-run"]);
            }
            let times = specifications.iter().map(|specification| Ok(specification.plan(criterion)?.1.as_secs_f64()));
            Ok(usage::Usage { time: times.sum::<Result<f64>>()?, memory: 0.0 })
        })?;
        let what = format!("solving TCAS for {}, against the rest of the build", criterion.word());
        print(&what, [solved.time, built.time - solved.time], "s");
    }
    Ok(())
}
