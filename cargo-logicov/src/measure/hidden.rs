//! The tests that `measure` cannot see. Integration tests and doctests link a build without
//! `cfg(test)`, so an attribute behind that instruments nothing for them.

use std::path::Path;

use cargo_metadata::{DependencyKind, Package};
use logicov_core::syntax::attribute::annotations_of;
use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, ImplItemFn, ItemFn, ItemImpl};

use crate::coverage::Function;
use crate::run::cargo::{Project, section};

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
    let text = std::fs::read_to_string(root.join(&function.file)).unwrap_or_default();
    let mut finder = Finder { line: function.line, in_hidden_impl: false, found: false };
    syn::parse_file(&text).iter().for_each(|file| finder.visit_file(file));
    finder.found
}

/// Looks for a function that has its name on `line`, and is annotated only under `test`.
struct Finder {
    line: usize,
    in_hidden_impl: bool,
    found: bool,
}

impl Finder {
    fn is_at(&self, name: &Ident) -> bool {
        name.span().start().line == self.line
    }
}

impl Visit<'_> for Finder {
    fn visit_item_fn(&mut self, item: &ItemFn) {
        self.found |= self.is_at(&item.sig.ident) && needs_test(&item.attrs);
    }

    fn visit_item_impl(&mut self, item: &ItemImpl) {
        self.in_hidden_impl = needs_test(&item.attrs);
        visit::visit_item_impl(self, item);
    }

    fn visit_impl_item_fn(&mut self, item: &ImplItemFn) {
        self.found |= self.is_at(&item.sig.ident) && (self.in_hidden_impl || needs_test(&item.attrs));
    }
}

fn needs_test(attributes: &[Attribute]) -> bool {
    let annotations = annotations_of(attributes);
    !annotations.is_empty() && annotations.into_iter().all(|annotation| annotation.condition.is_some_and(mentions_test))
}

fn mentions_test(predicate: TokenStream) -> bool {
    predicate.into_iter().any(|token| match token {
        TokenTree::Ident(word) => word == "test",
        TokenTree::Group(group) => mentions_test(group.stream()),
        _ => false,
    })
}
