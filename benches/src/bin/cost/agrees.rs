//! The `agrees` test beside a proptest comparison, on correct functions: neither can stop early.

use std::process::Command;

use anyhow::Result;
use logicov_benches::harness;
use logicov_benches::rules::{self, Dice, Form, Predicate};
use logicov_benches::scratch::Scratch;

use crate::{print, suites, usage};

const FUNCTIONS: usize = 100;

pub fn measure(form: Form, rounds: usize) -> Result<()> {
    let mut dice = Dice::new(1);
    let predicates: Vec<Predicate> = (0..FUNCTIONS).map(|_| rules::predicate(&mut dice)).collect();
    let package = |name: &str, dependency: &str, item: &dyn Fn(&Predicate) -> String| {
        Scratch::new(name, &[dependency], &suites::source(predicates.iter().map(item)))
    };
    // The oracle has the body's clauses in another order, so that no proof rests on equal text.
    let annotated = |options: &'static str| move |rule: &Predicate| form.annotated(rule, options, &rule.mirrored());
    let sampled = |rule: &Predicate| {
        let (function, (_, typed), agreement) = (form.plain(rule), rule.parameters(), form.agreement(&rule.mirrored()));
        format!(
            "{function}\nproptest::proptest! {{ #[test] fn agrees({typed}) {{ let same = {agreement}; proptest::prop_assert!(same) }} }}"
        )
    };
    let with = [package("agrees", "logicov", &annotated("pc"))?, package("sampled", "proptest", &sampled)?];
    let without = [
        package("no-agrees", "logicov", &annotated("pc, agrees = false"))?,
        package("not-sampled", "proptest", &|rule| form.plain(rule))?,
    ];

    let mut running = [0.0; 2];
    for (scratch, time) in with.iter().zip(&mut running) {
        let program = scratch.build()?;
        let run = |name: &str| -> Result<f64> {
            let once = |_| Ok(usage::of(Command::new(&program).args(["--exact", name]))?.time);
            Ok(usage::median((0..rounds).map(once).collect::<Result<_>>()?))
        };
        let tests = harness::list(&program)?.into_iter().filter(|name| name.ends_with("::agrees"));
        *time = usage::median(tests.map(|name| run(&name)).collect::<Result<_>>()?) - run("no test has this name")?;
    }
    print(&format!("agrees against proptest, {}: running, median", form.title()), running.map(|time| time * 1e3), "ms");

    without.iter().try_for_each(|scratch| scratch.build().map(drop))?;
    let building = |sides: &[Scratch; 2]| usage::compare(rounds, |side| usage::rebuilding(&sides[side], &["--no-run"]));
    let (with, without) = (building(&with)?, building(&without)?);
    let added = [0, 1].map(|side| ((with[side].time - without[side].time) / FUNCTIONS as f64 + running[side]) * 1e3);
    print("  with the mean that it adds to the build", added, "ms");
    Ok(())
}
