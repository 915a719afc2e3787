//! Reading files for their findings.
//!
//! Each file is read twice: once for the types that it defines, and then, with all of those known,
//! for its functions. No syntax tree is kept in between.

use std::cmp::Reverse;
use std::path::Path;

use indicatif::ProgressBar;
use rayon::prelude::*;

use super::{Findings, Predicate, Skipped, VERSION};
use crate::analysis::guarded;
use crate::index::files::Files;
use crate::index::source::{self, SourceError};
use crate::index::{Function, Index, Outline, functions};
use crate::terminal;
use crate::words::counted;

/// From this many files on, the work is announced even where no progress bar can be shown.
const MANY_FILES: usize = 50;

/// The functions to list.
#[derive(Clone, Copy)]
pub enum Wanted {
    /// Those with at least this many clauses.
    Clauses(usize),
    /// The innermost one around this line.
    Line(usize),
}

/// The findings in `files`, and the index of their packages. Call this on one of the [`source::workers`].
pub fn survey(files: Files, wanted: Wanted) -> (Findings, Index) {
    if files.paths.len() >= MANY_FILES {
        terminal::progress("Scanning", counted(files.paths.len(), "file"));
    }
    let indexed = files.with_neighbours();
    let bar = &terminal::bar("Scanning", Some(indexed.len() + files.paths.len()), "[{bar:25}] {percent}%");
    let outlines = indexed.par_iter().filter_map(|path| visit(path, bar, |file| Outline::new(path, file)).ok());
    let index = Index::new(outlines.collect());
    let parts = files.paths.par_iter().map(|path| {
        visit(path, bar, |file| in_file(path, file, &index, wanted))
            .unwrap_or_else(|error| Findings { skipped: vec![Skipped::new(path, None, error)], ..Findings::default() })
    });
    let mut all = Findings { version: VERSION, ..Findings::default() };
    all.skipped.extend(files.errors.into_iter().map(|(path, error)| Skipped::new(&path, None, error)));
    for part in parts.collect::<Vec<_>>() {
        all.files += part.files;
        all.functions += part.functions;
        all.predicates.extend(part.predicates);
        all.skipped.extend(part.skipped);
    }
    all.predicates.sort_by_key(|predicate| Reverse((predicate.clauses, predicate.complexity, predicate.arms)));
    (all, index)
}

fn in_file(path: &Path, file: &syn::File, index: &Index, wanted: Wanted) -> Findings {
    let mut findings = Findings { files: 1, ..Findings::default() };
    let functions = functions(path, file);
    let (chosen, min_clauses): (Vec<_>, _) = match wanted {
        Wanted::Clauses(least) => {
            (functions.iter().filter(|own| !own.is_test_code || !own.annotations.is_empty()).collect(), least)
        }
        Wanted::Line(line) => (functions.iter().rfind(|own| own.lines().contains(&line)).into_iter().collect(), 0),
    };
    // The module of the tests of each function that has them, or is advised to.
    let module = |function: &Function| (function.modules.clone(), function.target().module_name());
    let mut taken: Vec<_> = functions.iter().filter(|own| !own.annotations.is_empty()).map(module).collect();
    for function in chosen {
        let own = module(function);
        // Functions of one name under `cfg` are never in one build.
        let is_alternative = function.target().attributes.iter().any(|own| own.path().is_ident("cfg"));
        let namesakes = taken.iter().filter(|other| **other == own && !is_alternative).count();
        let reason = match guarded(|| Predicate::new(path, function, index, min_clauses, namesakes)) {
            Ok(predicate) => {
                findings.functions += 1;
                taken.extend(predicate.as_ref().is_some_and(|own| own.advice.attribute.is_some()).then_some(own));
                findings.predicates.extend(predicate);
                continue;
            }
            Err(reason) => reason,
        };
        let error = SourceError { line: Some(function.line()), message: reason };
        findings.skipped.push(Skipped::new(path, Some(function.name()), error));
    }
    findings
}

/// What `look` makes of the file at `path`.
fn visit<T>(path: &Path, bar: &ProgressBar, look: impl FnOnce(&syn::File) -> T) -> Result<T, SourceError> {
    bar.set_message(path.display().to_string());
    let result = source::visit(path, look);
    bar.inc(1);
    result
}
