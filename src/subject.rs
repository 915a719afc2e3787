//! An annotated function, as its generated tests know it.

use std::any::Any;
use std::borrow::Borrow;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};

use logicov_core::criteria::Requirement;
use logicov_core::logic::{Force, Role};
use logicov_core::suite::Suite;

use crate::call::Driver;
use crate::probe::{Evaluator, Program};

/// One function under one attribute.
pub struct Subject {
    /// The encoded [`Suite`].
    pub suite: &'static str,
    /// The path of the source file.
    pub file: &'static str,
    /// The path of the module, from the name of the crate on.
    pub module: &'static str,
    /// The folder of the package, if Cargo built it.
    pub package: Option<&'static str>,
    /// The name of the binary, if the crate is one.
    pub binary: Option<&'static str>,
    /// A folder that Cargo names only to integration tests and benchmarks.
    pub test_folder: Option<&'static str>,
    pub driver: Driver,
    pub cache: Slot,
}

/// Where the first test puts what all share. It follows from the source alone, so a test gets the
/// same whether it computes it or finds it.
pub struct Slot(OnceLock<&'static (dyn Borrow<Loaded> + Sync)>);

impl Slot {
    #[expect(clippy::declare_interior_mutable_const, reason = "each `static` is to get a copy of its own")]
    pub const EMPTY: Self = Self(OnceLock::new());
}

pub(crate) struct Loaded {
    pub suite: Suite,
    /// Per plan.
    pub requirements: Vec<Vec<Requirement>>,
    /// Per circuit.
    programs: Vec<Program>,
    /// Per mutant, the circuit in which it swaps a connective, and the program for that.
    swaps: Vec<Option<(usize, Program)>>,
    /// The greatest magnitude that its callees should be handed, if there is one.
    pub ceiling: Option<f64>,
    /// Whether any step may be forced only [carefully](Force::Carefully).
    pub has_careful_steps: bool,
    /// Per circuit, its decision.
    pub decisions: Vec<Option<usize>>,
    /// Whether a decision of the probe has run on another thread, where it is not seen.
    pub has_escaped: AtomicBool,
    /// What later stages keep, one value of each type.
    kept: Mutex<Vec<&'static (dyn Any + Sync)>>,
}

impl Loaded {
    fn new(subject: &Subject) -> Self {
        let suite = Suite::decode(subject.suite).expect("`logicov` and `logicov-macros` have the same version");
        let model = &suite.model;
        let mut decisions = vec![None; model.circuits.len()];
        for (index, decision) in model.decisions.iter().enumerate() {
            decisions[decision.circuit] = Some(index);
        }
        Self {
            requirements: suite
                .plans
                .iter()
                .map(|plan| plan.criterion.requirements(model).unwrap_or_default())
                .collect(),
            programs: model.circuits.iter().map(|circuit| Program::new(&circuit.shape)).collect(),
            swaps: model
                .mutants
                .iter()
                .map(|mutant| {
                    mutant.swap.map(|(circuit, step)| {
                        (circuit, Program::new(&model.circuits[circuit].shape.swapped_before(step)))
                    })
                })
                .collect(),
            ceiling: suite.nearby.ceiling.map(f64::from),
            has_careful_steps: model
                .circuits
                .iter()
                .any(|circuit| circuit.steps.iter().any(|step| step.force == Force::Carefully)),
            decisions,
            suite,
            has_escaped: AtomicBool::new(false),
            kept: Mutex::default(),
        }
    }
}

impl Subject {
    pub(crate) fn loaded(&self) -> &'static Loaded {
        (**self.cache.0.get_or_init(|| Box::leak(Box::new(Loaded::new(self))))).borrow()
    }

    /// The one value of type `T` that the tests of this subject share.
    pub(crate) fn shared<T: Default + Any + Sync>(&self) -> &'static T {
        let mut kept = self.loaded().kept.lock().unwrap_or_else(PoisonError::into_inner);
        let found = kept.iter().find_map(|&value| (value as &dyn Any).downcast_ref());
        found.unwrap_or_else(|| {
            let value: &T = Box::leak(Box::default());
            kept.push(value);
            value
        })
    }

    /// The folder of the package. It may have moved since the tests were built.
    pub(crate) fn package(&self) -> PathBuf {
        std::env::var_os("CARGO_MANIFEST_DIR").map_or(self.package.unwrap_or_default().into(), PathBuf::from)
    }

    /// The path of its table within the package. A binary or a test may have the name of the library.
    pub(crate) fn table_name(&self) -> String {
        let (module, function) = (self.module.replace("::", ".").replace("r#", ""), &self.loaded().suite.module);
        let kind = self.binary.and(Some("bin-")).or(self.test_folder.and(Some("test-"))).unwrap_or_default();
        format!("logicov/{kind}{module}.{}.toml", function.strip_prefix("logicov_").unwrap_or(function))
    }

    /// Begins an evaluation of a circuit in the probe.
    pub fn enter(&'static self, circuit: usize) -> Evaluator {
        let loaded = self.loaded();
        let program = |mutant: Option<usize>| match mutant.and_then(|mutant| loaded.swaps[mutant].as_ref()) {
            Some((swapped, program)) if *swapped == circuit => program,
            _ => &loaded.programs[circuit],
        };
        let evaluator = Evaluator::new(circuit, &loaded.suite.model.circuits[circuit], program);
        if !evaluator.is_traced()
            && loaded.decisions[circuit].is_some_and(|index| loaded.suite.model.decisions[index].role == Role::Body)
        {
            loaded.has_escaped.store(true, Ordering::Relaxed);
        }
        evaluator
    }
}
