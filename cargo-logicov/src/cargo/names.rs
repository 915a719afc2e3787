//! The paths of generated tests, by which they are told from the user's own.

use std::collections::BTreeMap;

use logicov_core::criteria::{Criterion, Requirement};
use logicov_core::record::Origin;

/// The path, within its crate, of something in the module of a function's tests.
fn within(origin: &Origin, rest: impl IntoIterator<Item = String>) -> String {
    let outer = origin.module.split("::").skip(1).chain([origin.suite.module.as_str()]);
    outer.map(str::to_owned).chain(rest).collect::<Vec<_>>().join("::")
}

/// The path of one test of `requirement`, which has the index `index` in the plan `plan`.
pub fn test(origin: &Origin, plan: usize, index: usize, requirement: &Requirement, side: usize) -> String {
    within(origin, [origin.suite.plans[plan].test_path(index, requirement, side)])
}

/// The path of each test of an attribute, by its plan, requirement and side.
pub fn all(origin: &Origin) -> BTreeMap<(usize, usize, usize), String> {
    let mut paths = BTreeMap::new();
    for (number, plan) in origin.suite.plans.iter().enumerate() {
        for (index, own) in plan.criterion.requirements(&origin.suite.model).unwrap_or_default().iter().enumerate() {
            paths.extend(
                (0..own.tests.len()).map(|side| ((number, index, side), test(origin, number, index, own, side))),
            );
        }
    }
    paths
}

/// The module of all the tests of a function, from the path of one.
pub fn suite(test: &str) -> &str {
    let mut modules = test.rmatch_indices("::").map(|(end, _)| &test[..end]);
    modules.find(|path| path.rsplit("::").next().is_some_and(is_suite)).unwrap_or(test)
}

fn is_suite(module: &str) -> bool {
    module.starts_with("logicov_")
}

/// Whether `module` holds the tests of one criterion: `racc`, or `racc_2` for a later attribute.
fn is_plan(module: &str) -> bool {
    let numbered = module.rsplit_once('_').filter(|(_, number)| number.parse::<usize>().is_ok());
    match numbered {
        Some((word, _)) => word == "agrees" || Criterion::from_word(word).is_some(),
        None => Criterion::from_word(module).is_some(),
    }
}

pub fn is_generated(path: &str) -> bool {
    match path.rsplit("::").collect::<Vec<_>>()[..] {
        ["agrees", suite, ..] if is_suite(suite) => true,
        [_, plan, suite, ..] => is_suite(suite) && is_plan(plan),
        _ => false,
    }
}
