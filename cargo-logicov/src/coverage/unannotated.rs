//! The functions that have decisions and no attribute, of which the generated tests say nothing.
//!
//! Their syntax alone tells. Lowering each would take far longer than the tests of a large crate.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::Result;
use cargo_metadata::Package;
use logicov_analysis::tokens::{has_decision, render_type};
use rayon::prelude::*;
use serde::Serialize;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ReturnType, Stmt};

use super::Report;
use crate::cargo::is_product;
use crate::index::files::targets_by_file;
use crate::index::{self, source};
use crate::paths::relative;

#[derive(Clone, Serialize)]
pub struct Unannotated {
    pub name: String,
    pub package: String,
    pub file: String,
    pub line: usize,
    /// Where the file is on this machine, with no link in the path.
    #[serde(skip)]
    pub path: PathBuf,
    /// From its first attribute to its closing brace.
    #[serde(skip)]
    pub lines: RangeInclusive<usize>,
}

/// Adds to `report` those of the libraries and binaries of `packages`, and a warning for each file that cannot be read.
pub fn unannotated(report: &mut Report, packages: &[&Package]) -> Result<()> {
    let root = report.build.root.canonicalize()?;
    let files: Vec<_> = packages.iter().flat_map(|&own| sources(own).map(move |path| (own, path))).collect();
    // The attribute may be imported under another name.
    let reported: BTreeSet<_> = report.functions.iter().map(|own| (&own.path, own.line)).collect();
    let in_file = |(package, path): &(&Package, PathBuf)| {
        let file = relative(&root, path);
        let is_left_out = |own: &&index::Function| {
            !own.is_test_code && own.annotations.is_empty() && !reported.contains(&(path, own.line())) && decides(own)
        };
        let entry = |own: &index::Function| Unannotated {
            name: own.name(),
            package: package.name.to_string(),
            file: file.clone(),
            line: own.line(),
            path: path.clone(),
            lines: own.lines(),
        };
        let found = source::visit(path, |syntax| {
            index::functions(path, syntax).iter().filter(is_left_out).map(entry).collect::<Vec<_>>()
        });
        found.map_err(|error| {
            format!("cannot look for functions without an attribute in {}", error.at(Path::new(&file)))
        })
    };
    let found: Vec<_> = source::workers()?.install(|| files.par_iter().map(in_file).collect());
    let all = report.unannotated.insert(Vec::new());
    for part in found {
        match part {
            Ok(functions) => all.extend(functions),
            Err(warning) => report.warnings.push(warning),
        }
    }
    Ok(())
}

/// The files of the library and the binaries of `package`.
fn sources(package: &Package) -> impl Iterator<Item = PathBuf> {
    let all = targets_by_file(package).into_iter();
    all.filter(|(_, targets)| targets.iter().copied().any(is_product)).map(|(file, _)| file)
}

/// Whether `function` branches, compares, joins conditions, or works out a `bool` as its result.
fn decides(function: &index::Function) -> bool {
    let target = function.target();
    let gives_bool = matches!(&target.signature.output, ReturnType::Type(_, ty) if render_type(ty) == "bool");
    let mut seeker =
        Seeker { has_found: gives_bool && !matches!(target.body.stmts[..], [Stmt::Expr(Expr::Lit(_), _)]) };
    seeker.visit_block(target.body);
    seeker.has_found
}

struct Seeker {
    has_found: bool,
}

impl Visit<'_> for Seeker {
    fn visit_expr(&mut self, expr: &Expr) {
        self.has_found |= matches!(expr, Expr::If(_) | Expr::While(_) | Expr::Match(_));
        if !self.has_found {
            visit::visit_expr(self, expr);
        }
    }

    fn visit_bin_op(&mut self, operator: &BinOp) {
        use BinOp::{And, Eq, Ge, Gt, Le, Lt, Ne, Or};
        self.has_found |= matches!(operator, And(_) | Or(_) | Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_));
    }

    fn visit_local_init(&mut self, init: &syn::LocalInit) {
        self.has_found |= init.diverge.is_some();
        self.visit_expr(&init.expr);
    }

    /// An assertion has no tests.
    fn visit_macro(&mut self, call: &syn::Macro) {
        let name = call.path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        self.has_found |= name == "matches"
            || !name.trim_start_matches("debug_").starts_with("assert")
                && has_decision(call.tokens.clone(), &|_| false);
    }

    /// A function inside another is judged on its own.
    fn visit_item(&mut self, _: &syn::Item) {}
}

#[test]
fn each_form_of_decision_is_noticed() {
    let decides = |text: &str| decides(&index::functions(Path::new("none.rs"), &syn::parse_str(text).unwrap())[0]);
    for body in [
        "while go() {}",
        "let Some(a) = b else { return };",
        "all.filter(|a| a < b);",
        "set(matches!(a, 1));",
        "log!(a && b);",
    ] {
        assert!(decides(&format!("fn f() {{ {body} }}")), "{body}");
    }
    for body in ["a::<B>(&&c, || d)?;", "debug_assert!(a < b);", "fn g() { if a {} }", "log!(\"a < b\", c);"] {
        assert!(!decides(&format!("fn f() {{ {body} }}")), "{body}");
    }
    assert!(decides("fn f() -> bool { a & b }") && !decides("fn f() -> bool { true }"));
}
