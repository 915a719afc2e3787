//! An annotated function: what the macro knows of it, and the code that it generated.

use logicov_core::criteria::Requirement;
use logicov_core::suite::{Plan, Suite};

use super::call::{Callee, Driver};
use crate::probe::Circuits;

pub(crate) struct Function {
    pub suite: &'static Suite,
    /// Per plan, what its criterion asks.
    pub requirements: Vec<Vec<Requirement>>,
    pub circuits: Circuits,
    pub callee: Callee,
}

impl Function {
    /// The function that `driver` calls. It is leaked, since its tests share it until the process ends.
    pub fn load(suite: Suite, driver: Driver) -> &'static Self {
        let suite: &Suite = Box::leak(Box::new(suite));
        let asked = |plan: &Plan| plan.criterion.requirements(&suite.model).unwrap_or_default();
        let requirements = suite.plans.iter().map(asked).collect();
        Box::leak(Box::new(Self {
            suite,
            requirements,
            circuits: Circuits::new(&suite.model),
            callee: Callee::new(driver, suite),
        }))
    }
}
