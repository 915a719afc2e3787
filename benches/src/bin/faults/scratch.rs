//! The scratch crate: a module for each fault, with the tests of both tools.

use std::path::PathBuf;

use anyhow::Result;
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

/// The options of every attribute, other than its oracle.
pub const OPTIONS: &str = "mcdc, infeasible = \"skip\"";

/// The faults of one table.
pub struct Group {
    pub title: &'static str,
    /// The kinds take turns.
    pub faults: Vec<Seeded>,
    /// How many more were drawn, and had no witness.
    pub dropped: usize,
}

/// One fault, as source.
pub struct Seeded {
    pub module: String,
    pub kind: &'static str,
    /// The faulty function, annotated with the correct one as its oracle.
    pub item: String,
    /// The correct function and the faulty one, annotated with no oracle.
    pub versions: [String; 2],
    /// A function `agree`, which says whether the two do the same on its one argument.
    pub agree: String,
    /// An argument for which the generator's own evaluator says that they do not.
    pub witness: String,
}

impl Group {
    /// `each` faults of every one of the `kinds`. `draw` gives the fault with a kind and a number, if it has a witness.
    pub fn of<K: Copy>(
        title: &'static str,
        kinds: &[K],
        each: usize,
        mut draw: impl FnMut(K, usize) -> Option<Seeded>,
    ) -> Self {
        let (mut faults, mut dropped) = (Vec::new(), 0);
        while faults.len() < each * kinds.len() {
            match draw(kinds[faults.len() % kinds.len()], faults.len()) {
                Some(fault) => faults.push(fault),
                None => dropped += 1,
            }
        }
        Self { title, faults, dropped }
    }
}

/// The test `witness` has the compiled code confirm that the fault is one; `proptest` looks for it.
fn module((number, Seeded { module, item, agree, witness, .. }): (usize, &Seeded)) -> String {
    format!(
        "mod {module} {{\n{item}\n{agree}\n\
         #[test] fn witness() {{ assert!(!agree({witness})) }}\n\
         #[test] fn proptest() {{ crate::sample({number}, {DIFFERENCE:?}, agree) }}\n}}\n"
    )
}

/// Builds the tests of all the faults of a family, and returns their program.
pub fn build(family: &str, groups: &[Group]) -> Result<PathBuf> {
    let mut source = PRELUDE.to_owned();
    source.extend(groups.iter().flat_map(|group| group.faults.iter().enumerate().map(module)));
    Scratch::new(&format!("faults-{family}"), &["logicov", "proptest"], &source)?.build()
}
