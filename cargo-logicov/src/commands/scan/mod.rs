//! `cargo logicov scan`: the predicates of a codebase, most complex first.
//!
//! Each file is read twice: once for the types that it defines, and then, with all of those known,
//! for its functions. No syntax tree is kept in between.

mod advice;
mod findings;
mod print;

use std::cmp::Reverse;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use indicatif::ProgressBar;
use rayon::prelude::*;

use self::findings::{Findings, Predicate, Skipped, VERSION};
use super::Status;
use crate::index::files::{Files, files_of, files_under};
use crate::index::source::{self, SourceError};
use crate::index::{Index, Outline, functions};
use crate::words::{counted, with_help_inline};
use crate::{cargo, terminal};

/// From this many files on, the work is announced even where no progress bar can be shown.
const MANY_FILES: usize = 50;

#[derive(clap::Args)]
pub struct Scan {
    /// A file or a folder; it needs no Cargo.toml [default: the current package]
    #[arg(conflicts_with_all = ["Workspace", "Manifest"])]
    path: Option<PathBuf>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Leave out functions with fewer clauses, unless they are annotated or have a redundant one
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_clauses: usize,
    #[command(flatten)]
    workspace: clap_cargo::Workspace,
    #[command(flatten)]
    manifest: clap_cargo::Manifest,
    /// The code of every feature is scanned, whichever are named.
    #[command(flatten)]
    _features: clap_cargo::Features,
}

impl Scan {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let files = self.files()?;
        if files.paths.len() >= MANY_FILES {
            terminal::progress("Scanning", counted(files.paths.len(), "file"));
        }
        let findings = source::workers()?.install(|| self.scan(files));

        findings.skipped.iter().for_each(|skipped| terminal::warn(print::skipped(skipped)));
        let text = if self.json { serde_json::to_string_pretty(&findings)? } else { print::findings(&findings) };
        writeln!(anstream::stdout(), "{text}")?;
        if findings.files == 0 {
            bail!("found no Rust file that can be read");
        }
        Ok(Status::Success)
    }

    fn files(&self) -> anyhow::Result<Files> {
        if let Some(path) = &self.path {
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
            return Ok(files_under(path));
        }
        let metadata = cargo::metadata(&self.manifest).map_err(|error| {
            anyhow!("{error:#}\n\nhelp: a file or a folder needs no package, as in `cargo logicov scan .`")
        })?;
        let members: Vec<&str> = metadata.workspace_packages().iter().map(|package| package.name.as_str()).collect();
        if let Some(name) = self.workspace.package.iter().find(|name| !members.contains(&name.as_str())) {
            bail!("the workspace has no package `{name}`; it has `{}`", members.join("`, `"));
        }
        Ok(files_of(&self.workspace.partition_packages(&metadata).0))
    }

    fn scan(&self, files: Files) -> Findings {
        let bar = &terminal::bar("Scanning", Some(2 * files.paths.len()), "[{bar:25}] {percent}%");
        let outlines = files.paths.par_iter().filter_map(|path| visit(path, bar, |file| Outline::new(path, file)).ok());
        let index = Index::new(outlines.collect());
        let parts = files.paths.par_iter().map(|path| {
            visit(path, bar, |file| self.scan_file(path, file, &index)).unwrap_or_else(|error| Findings {
                skipped: vec![Skipped::new(path, None, error)],
                ..Findings::default()
            })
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
        all
    }

    fn scan_file(&self, path: &Path, file: &syn::File, index: &Index) -> Findings {
        let mut findings = Findings { files: 1, ..Findings::default() };
        for function in functions(path, file) {
            if function.is_test_code && function.annotations.is_empty() {
                continue;
            }
            // A fault of logicov's in one function need not cost the user all the others.
            let found = catch_unwind(AssertUnwindSafe(|| Predicate::new(path, &function, index, self.min_clauses)));
            let reason = match found {
                Ok(Ok(predicate)) => {
                    findings.functions += 1;
                    findings.predicates.extend(predicate);
                    continue;
                }
                Ok(Err(error)) => with_help_inline(&error),
                Err(_) => "logicov failed on it, which is a bug".to_owned(),
            };
            let error = SourceError { line: Some(function.line()), message: reason };
            findings.skipped.push(Skipped::new(path, Some(function.name()), error));
        }
        findings
    }
}

/// What `look` makes of the file at `path`.
fn visit<T>(path: &Path, bar: &ProgressBar, look: impl FnOnce(&syn::File) -> T) -> Result<T, SourceError> {
    bar.set_message(path.display().to_string());
    let result = source::read(path).map(|file| look(&file));
    // The thread would otherwise keep the text of every file that it has read.
    proc_macro2::extra::invalidate_current_thread_spans();
    bar.inc(1);
    result
}
