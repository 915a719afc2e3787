//! How many seeded faults the generated tests catch, beside proptest on the same faults.
//!
//! Each fault is in a function of its own. The faulty copy is the body, and the correct one is the oracle. With
//! `--table`, the approved table of the correct one is.

mod integers;
mod logic;
mod machines;
mod measure;
mod scratch;
mod table;
mod text;
mod written;

use std::time::Instant;

use anyhow::{Result, ensure};
use logicov_benches::harness;
use logicov_benches::rules::Dice;

use crate::measure::Caught;
use crate::scratch::Group;

/// Draws so many faults of each kind.
type Seeder = fn(&mut Dice, usize) -> Vec<Group>;

const FAMILIES: [(&str, Seeder); 3] =
    [("integers", integers::seed), ("text", text::seed), ("machines", machines::seed)];

/// Seeds faults in random functions, and reports which tests catch them.
#[derive(argh::FromArgs)]
struct Options {
    /// the faults of each kind (default: 40)
    #[argh(option, default = "40")]
    each: usize,
    /// the seed of the functions and their faults (default: 1)
    #[argh(option, default = "1")]
    seed: u64,
    /// one family of functions: integers, text or machines; with --table also numbers, fixes or others (default: all)
    #[argh(option)]
    only: Option<String>,
    /// approve the correct function, and see whether its table catches the faulty one
    #[argh(switch)]
    table: bool,
}

fn main() -> Result<()> {
    let options: Options = argh::from_env();
    let is_wanted = |name: &str| options.only.as_ref().is_none_or(|only| only == name);
    let written = written::FAMILIES.into_iter().filter(|_| options.table);
    let names: Vec<_> = FAMILIES.iter().map(|own| own.0).chain(written.clone().map(|own| own.0)).collect();
    ensure!(names.iter().any(|name| is_wanted(name)), "`--only` takes one of: {}", names.join(", "));
    let drawn = FAMILIES.into_iter().filter(|(name, _)| is_wanted(name));
    let drawn = drawn.map(|(name, seed)| (name, seed(&mut Dice::new(options.seed), options.each)));
    if options.table {
        let written = written.filter(|(name, _)| is_wanted(name)).map(|(name, text)| Ok((name, written::read(text)?)));
        return table::measure(drawn.map(|(name, groups)| Ok((name, table::regressions(groups)))).chain(written));
    }
    for (name, groups) in drawn {
        let start = Instant::now();
        let program = scratch::build(name, &groups)?;
        let (built, all) = (start.elapsed(), harness::list(&program)?);
        for group in &groups {
            let modules: Vec<_> = group.faults.iter().map(|fault| fault.module.clone()).collect();
            report(group, &measure::run_all(&program, &all, &modules)?);
        }
        println!("\nbuilt in {built:.0?}, ran in {:.0?}", start.elapsed() - built);
    }
    Ok(())
}

fn report(Group { title, faults, dropped }: &Group, caught: &[Caught]) {
    println!("\n{title:20}{:>8}{:>16}{:>16}{:>16}", "faults", "mcdc", "mcdc + agrees", "proptest");
    let kinds = faults.iter().enumerate().take_while(|(index, fault)| *index == 0 || fault.kind != faults[0].kind);
    for kind in kinds.map(|(_, fault)| Some(fault.kind)).chain([None]) {
        let own = faults.iter().zip(caught).filter(|(fault, _)| kind.is_none_or(|kind| kind == fault.kind));
        let own: Vec<&Caught> = own.map(|(_, caught)| caught).collect();
        let cell = |test: fn(&Caught) -> bool| {
            let count = own.iter().filter(|caught| test(caught)).count();
            format!("{count:9} {:5.1}%", 100.0 * count as f64 / own.len() as f64)
        };
        let cells = [cell(|by| by.mcdc), cell(|by| by.mcdc || by.agrees), cell(|by| by.proptest)];
        println!("  {:18}{:8}{}", kind.unwrap_or("all"), own.len(), cells.concat());
    }
    println!("  {dropped} more faults were dropped, since no input was found that shows them");
    let not_found: usize = caught.iter().map(|caught| caught.not_found).sum();
    let infeasible: usize = caught.iter().map(|caught| caught.infeasible).sum();
    println!(
        "  tests that caught nothing for want of arguments: {infeasible} proved infeasible, {not_found} not found"
    );
    for (fault, caught) in faults.iter().zip(caught) {
        caught.troubles.iter().for_each(|trouble| println!("\n{trouble}"));
        if !caught.mcdc && !caught.agrees {
            println!("\nmissed: {}, {}, which shows on {}\n{}", fault.module, fault.kind, fault.witness, fault.item);
        }
    }
}
