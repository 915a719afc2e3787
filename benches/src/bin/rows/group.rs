//! Some specifications, under one criterion.

use logicov_benches::specification::Specification;
use logicov_core::criteria::Criterion;

pub struct Group {
    pub name: &'static str,
    pub criterion: Criterion,
    pub specifications: Vec<Specification>,
}

impl Group {
    /// The name of the function that is generated for `specification`.
    pub fn function(&self, specification: &Specification) -> String {
        format!("{}_{}_{}", self.name, self.criterion.word(), specification.id)
    }
}
