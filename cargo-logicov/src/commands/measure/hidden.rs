//! The tests that `measure` cannot see. Integration tests and doctests link a build without
//! `cfg(test)`, so an attribute behind that instruments nothing for them.

use std::path::Path;

use cargo_metadata::{DependencyKind, Package};
use logicov_analysis::attribute::annotations_of;
use logicov_analysis::tokens::mentions;
use syn::Attribute;

use crate::cargo::{Project, section};
use crate::coverage::Function;
use crate::index::{self, source};

/// One warning for each package that has such tests and such functions. `ran` are the tests that ran.
pub(super) fn warnings(project: &Project, functions: &[Function], ran: &[String]) -> Vec<String> {
    let warning = |package: &Package| {
        let has_integration = package.targets.iter().any(|target| target.is_test() && target.test);
        let has_docs = ran.iter().any(|test| doctest_owner(project, test) == Some(package));
        let tests = match (has_integration, has_docs) {
            (true, true) => "integration tests and doctests",
            (true, false) => "integration tests",
            (false, true) => "doctests",
            (false, false) => return None,
        };
        let is_hidden = |function: &&Function| {
            is_linked(package, function) && (is_only_for_tests(package) || is_behind_test(project.root(), function))
        };
        let names: Vec<String> = functions.iter().filter(is_hidden).map(|own| format!("`{}`", own.name)).collect();
        (!names.is_empty()).then(|| {
            format!(
                "could not see what the {tests} of `{}` do with {}, since the attribute is behind `cfg(test)`; \
                 to count them, make logicov a dependency and write the attribute without `cfg_attr`",
                package.name,
                names.join(", ")
            )
        })
    };
    project.metadata.packages.iter().filter_map(warning).collect()
}

/// A doctest is named `src/lib.rs - item (line 3)`.
fn doctest_owner<'a>(project: &'a Project, test: &str) -> Option<&'a Package> {
    let (file, _) = test.split_once(" - ").filter(|(_, rest)| rest.contains("(line "))?;
    project.root().join(file).ancestors().find_map(|folder| project.package(folder.to_str()?))
}

/// Whether `function` is in the library or a binary of `package`, which other tests can reach.
fn is_linked(package: &Package, function: &Function) -> bool {
    let krate = function.module.split("::").next().unwrap_or_default();
    let mut targets = package.targets.iter().filter(|target| matches!(section(target), "lib" | "bin"));
    package.name == function.package && targets.any(|target| target.name.replace('-', "_") == krate)
}

fn is_only_for_tests(package: &Package) -> bool {
    let mut uses = package.dependencies.iter().filter(|dependency| dependency.name == "logicov").peekable();
    uses.peek().is_some() && uses.all(|dependency| dependency.kind == DependencyKind::Development)
}

fn is_behind_test(root: &Path, function: &Function) -> bool {
    let path = root.join(&function.file);
    let Ok(file) = source::read(&path) else { return false };
    index::functions(&path, &file).iter().filter(|own| own.line() == function.line).any(|own| {
        needs_test(own.target().attributes) || own.target().owner.is_some_and(|owner| needs_test(&owner.attrs))
    })
}

fn needs_test(attributes: &[Attribute]) -> bool {
    let conditions: Vec<_> = annotations_of(attributes).into_iter().map(|annotation| annotation.condition).collect();
    !conditions.is_empty()
        && conditions.into_iter().all(|own| own.is_some_and(|own| mentions(own, &["test"]).is_some()))
}
