//! The scratch crate: a module for each fault in each form, with the tests of both tools.

use std::path::PathBuf;

use anyhow::Result;
use logicov_benches::rules::{Fault, Form};
use logicov_benches::scratch::Scratch;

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

/// The faulty function, annotated with the correct one as its oracle.
pub fn item(form: Form, fault: &Fault) -> String {
    form.annotated(&fault.faulty, "racc, infeasible = \"skip\"", &fault.correct)
}

/// The test `witness` has the compiled code confirm that the fault is one; `proptest` looks for it.
fn module(form: Form, number: usize, fault: &Fault) -> String {
    let ((names, _), agreement) = (fault.correct.parameters(), form.agreement(&fault.correct));
    let types = vec![fault.correct.integer.name(); fault.correct.arity].join(", ");
    let witness = fault.witness.iter().map(i64::to_string).collect::<Vec<_>>().join(", ");
    format!(
        "mod {} {{\n{}\n\
         fn agree(({names}): ({types})) -> bool {{ {agreement} }}\n\
         #[test] fn witness() {{ assert!(!agree(({witness}))) }}\n\
         #[test] fn proptest() {{ crate::sample({number}, {DIFFERENCE:?}, agree) }}\n}}\n",
        form.module(number),
        item(form, fault)
    )
}

/// Builds the tests of all the faults, and returns their program.
pub fn build(faults: &[Fault]) -> Result<PathBuf> {
    let mut source = PRELUDE.to_owned();
    for (number, fault) in faults.iter().enumerate() {
        source.extend(Form::USUAL.map(|form| module(form, number, fault)));
    }
    Scratch::new("faults", &["logicov", "proptest"], &source)?.build()
}
