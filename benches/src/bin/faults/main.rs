//! How many seeded faults the generated tests catch, beside proptest on the same faults.
//!
//! Each fault is in a predicate of its own. The faulty copy is the body, and the correct one is the oracle.

mod measure;
mod scratch;

use std::time::Instant;

use anyhow::Result;
use logicov_benches::harness;
use logicov_benches::rules::{self, Dice, Fault, Form, Kind};

use crate::measure::Caught;

/// Seeds faults in random predicates, and reports which tests catch them.
#[derive(argh::FromArgs)]
struct Options {
    /// the faults of each of the five kinds (default: 40)
    #[argh(option, default = "40")]
    each: usize,
    /// the seed of the predicates and their faults (default: 1)
    #[argh(option, default = "1")]
    seed: u64,
}

fn main() -> Result<()> {
    let options: Options = argh::from_env();
    let (faults, dropped) = rules::seed(&mut Dice::new(options.seed), options.each);
    println!("{} faults; {dropped} more were dropped, since no input was found that shows them", faults.len());

    let start = Instant::now();
    let program = scratch::build(&faults)?;
    let (built, all) = (start.elapsed(), harness::list(&program)?);
    for form in Form::USUAL {
        let modules: Vec<_> = (0..faults.len()).map(|number| form.module(number)).collect();
        report(form, &faults, &measure::run_all(&program, &all, &modules)?);
    }
    println!("\nbuilt in {built:.0?}, ran in {:.0?}", start.elapsed() - built);
    Ok(())
}

fn report(form: Form, faults: &[Fault], caught: &[Caught]) {
    println!("\n{:20}{:>8}{:>16}{:>16}{:>16}", form.title(), "faults", "racc", "racc + agrees", "proptest");
    for kind in Kind::ALL.map(Some).into_iter().chain([None]) {
        let own = faults.iter().zip(caught).filter(|(fault, _)| kind.is_none_or(|kind| kind == fault.kind));
        let own: Vec<&Caught> = own.map(|(_, caught)| caught).collect();
        let cell = |test: fn(&Caught) -> bool| {
            let count = own.iter().filter(|caught| test(caught)).count();
            format!("{count:9} {:5.1}%", 100.0 * count as f64 / own.len() as f64)
        };
        let cells = [cell(|by| by.racc), cell(|by| by.racc || by.agrees), cell(|by| by.proptest)];
        println!("  {:18}{:8}{}", kind.map_or("all", Kind::name), own.len(), cells.concat());
    }
    let not_found: usize = caught.iter().map(|caught| caught.not_found).sum();
    let infeasible: usize = caught.iter().map(|caught| caught.infeasible).sum();
    println!(
        "  tests that caught nothing for want of arguments: {infeasible} proved infeasible, {not_found} not found"
    );
    for (number, (fault, caught)) in faults.iter().zip(caught).enumerate() {
        caught.troubles.iter().for_each(|trouble| println!("\n{trouble}"));
        if !caught.racc && !caught.agrees {
            let (module, kind) = (form.module(number), fault.kind.name());
            println!("\nmissed: {module}, {kind}, which shows on {:?}\n{}", fault.witness, scratch::item(form, fault));
        }
    }
}
