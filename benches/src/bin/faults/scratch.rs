//! The scratch crate: a module for each fault in each form, with the tests of both tools.

use std::path::PathBuf;

use anyhow::{Result, bail};
use logicov_benches::cargo;

use crate::fault::Fault;
use crate::predicate::NAMES;

/// What proptest's tests print when the function and the oracle differ.
pub const DIFFERENCE: &str = "the results differ";

const PRELUDE: &str = r#"#![cfg(test)]
#![allow(unused, unused_comparisons)]
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn sample<T: Arbitrary>(seed: u64, difference: &str, agree: impl Fn(T) -> bool) {
    let config = Config { cases: 256, rng_seed: RngSeed::Fixed(seed), failure_persistence: None, ..Config::default() };
    let test = |input| if agree(input) { Ok(()) } else { Err(TestCaseError::fail(difference.to_owned())) };
    TestRunner::new(config).run(&any::<T>(), test).unwrap();
}
"#;

#[derive(Clone, Copy)]
pub enum Form {
    Function,
    Method,
}

impl Form {
    pub const ALL: [Self; 2] = [Self::Function, Self::Method];

    pub fn title(self) -> &'static str {
        match self {
            Self::Function => "free functions",
            Self::Method => "methods",
        }
    }

    pub fn module(self, number: usize) -> String {
        match self {
            Self::Function => format!("function_{number}"),
            Self::Method => format!("method_{number}"),
        }
    }

    /// The faulty function, annotated with the correct one as its oracle.
    pub fn item(self, Fault { correct, faulty, .. }: &Fault) -> String {
        let names = &NAMES[..correct.arity];
        let typed: Vec<_> = names.iter().map(|name| format!("{name}: {}", correct.integer.name())).collect();
        let attribute = |parameters: &str, owner| {
            let oracle = format!("|{parameters}| {}", correct.expression(owner));
            format!("#[logicov::logic_cover(racc, infeasible = \"skip\", oracle = {oracle})]")
        };
        let typed = typed.join(", ");
        match self {
            Self::Function => {
                format!("{}\npub fn rule({typed}) -> bool {{ {} }}", attribute(&names.join(", "), ""), faulty.body(""))
            }
            Self::Method => format!(
                "#[derive(Debug, logicov::Input)]\npub struct Record {{ {typed} }}\n\
                 #[logicov::logic_cover]\nimpl Record {{\n    {}\n    pub fn rule(&self) -> bool {{ {} }}\n}}",
                attribute("r", "r."),
                faulty.body("self.")
            ),
        }
    }

    /// The test `witness` has the compiled code confirm that the fault is one; `proptest` looks for it.
    fn source(self, number: usize, fault: &Fault) -> String {
        let (names, correct) = (NAMES[..fault.correct.arity].join(", "), fault.correct.expression(""));
        let types = vec![fault.correct.integer.name(); fault.correct.arity].join(", ");
        let witness = fault.witness.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
        let call = match self {
            Self::Function => format!("rule({names})"),
            Self::Method => format!("Record {{ {names} }}.rule()"),
        };
        format!(
            "mod {} {{\n{}\n\
             fn agree(({names}): ({types})) -> bool {{ ({call}) == ({correct}) }}\n\
             #[test] fn witness() {{ assert!(!agree(({witness}))) }}\n\
             #[test] fn proptest() {{ crate::sample({number}, {DIFFERENCE:?}, agree) }}\n}}\n",
            self.module(number),
            self.item(fault)
        )
    }
}

/// Builds the tests of all the faults, and returns their program.
pub fn build(faults: &[Fault]) -> Result<PathBuf> {
    let mut source = PRELUDE.to_owned();
    for (number, fault) in faults.iter().enumerate() {
        source.extend(Form::ALL.map(|form| form.source(number, fault)));
    }
    let (scratch, root) = (cargo::scratch("faults")?, cargo::logicov_root().display().to_string());
    let manifest = toml::toml! {
        [workspace]
        [package]
        name = "faults"
        edition = "2024"
        [dev-dependencies]
        logicov = { path = root }
        proptest = { version = "=1.9.0", default-features = false, features = ["std"] }
        [profile.dev]
        debug = false
        incremental = false
    };
    let package = scratch.join("package");
    cargo::write(&package.join("Cargo.toml"), manifest.to_string())?;
    cargo::write(&package.join("src/lib.rs"), source)?;
    let build = cargo::build_tests(&package, &scratch.join("target"))?;
    let Some(program) = build.program else {
        let errors: String = build.errors.into_iter().filter_map(|error| error.rendered).collect();
        bail!("cannot build the tests:\n{errors}{}", build.log);
    };
    Ok(program)
}
