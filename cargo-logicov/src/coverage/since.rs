//! Limiting a report to the requirements on lines that have changed.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::{Function, Level, Report, Requirement, totals};
use crate::git::{Changes, Repository};

#[derive(Clone, Serialize)]
pub struct Since {
    /// As the user has named it.
    pub revision: String,
    /// The hash of its merge base with `HEAD`.
    pub base: String,
    /// The level without this limit.
    pub whole: Level,
}

impl Since {
    /// The repository of the workspace at `root`, and the commit that changes since `revision` are counted from.
    pub fn base(root: &Path, revision: &str) -> Result<(Repository, String)> {
        let repository = Repository::of(root).context("`--since` needs the workspace to be in a git repository")?;
        let base = repository.merge_base(revision)?;
        Ok((repository, base))
    }
}

impl Report {
    /// The part of the report that is about the lines changed since `revision`. A failing test still fails it.
    pub fn since(&self, revision: &str) -> Result<Self> {
        let (repository, base) = Since::base(&self.build.root, revision)?;
        let others = self.unannotated.iter().flatten().map(|own| own.path.as_path());
        let files = self.functions.iter().map(|function| function.path.as_path()).chain(others).collect();
        let changes = Changes::since(&repository, &base, &files)?;
        let mut report = self.clone();
        report.functions.retain_mut(|function| {
            let failing = |function: &Function| function.tests().filter(|test| !test.passed).count();
            let before = failing(function);
            let is_changed =
                |own: &Requirement| own.stretches.iter().any(|lines| changes.touch(&function.path, lines.clone()));
            for coverage in &mut function.criteria {
                let unchanged = coverage.requirements.extract_if(.., |own| !is_changed(own));
                report.level = report.level.without(unchanged.map(|own| own.outcome));
                coverage.level = coverage.requirements.iter().collect();
            }
            function.criteria.retain(|coverage| !coverage.requirements.is_empty());
            function.level = function.requirements().collect();
            let is_kept = !function.criteria.is_empty();
            if before > if is_kept { failing(function) } else { 0 } {
                report.warnings.push(format!(
                    "tests of `{}` at {}:{} fail outside the changed lines; a report without `--since` shows them",
                    function.name, function.file, function.line
                ));
            }
            is_kept
        });
        if let Some(unannotated) = &mut report.unannotated {
            unannotated.retain(|own| changes.touch(&own.path, own.lines.clone()));
        }
        Ok(Self {
            since: Some(Since { revision: revision.to_owned(), base, whole: self.level }),
            criteria: totals::criteria(&report.functions),
            trace: totals::trace(self.command, &report.functions),
            ..report
        })
    }

    /// Whether it is limited to a change that has nothing to meet, and so passes any gate.
    pub fn is_untouched(&self) -> bool {
        self.since.is_some() && self.level.counted == 0
    }
}
