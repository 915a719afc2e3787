//! `cargo logicov add`: writes what `scan` advises, and keeps what compiles.

mod dependency;
mod edits;
mod outcome;
mod trial;
mod vcs;
mod worktree;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use cargo_metadata::{Package, Target};

use self::dependency::Source;
use self::outcome::{Entry, Outcome, Summary};
use self::trial::{Job, Trial};
use self::worktree::Worktree;
use super::{Status, location};
use crate::cargo::{Project, Selection, section};
use crate::findings::{Predicate, Wanted, survey};
use crate::index::files::{files_of, files_under, manifest_of, targets_by_file};
use crate::index::{Index, source};
use crate::terminal;

#[derive(clap::Args)]
pub struct Add {
    /// A file or a folder, or any line of one function [default: the current package]
    #[arg(value_name = "PATH | FILE:LINE", conflicts_with_all = ["Workspace", "Manifest"])]
    place: Option<String>,
    /// Say what would be written, without writing or building
    #[arg(short = 'n', long)]
    dry_run: bool,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Leave out functions with fewer clauses, unless they have a redundant one
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_clauses: usize,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    allowed: vcs::Allowed,
    #[command(flatten)]
    selection: Selection,
}

impl Add {
    pub(super) fn run(self) -> Result<Status> {
        source::workers()?.install(|| self.add())
    }

    fn add(&self) -> Result<Status> {
        let (path, line) = self.place.as_deref().map(place).transpose()?.unzip();
        let (path, line) = (path.as_deref(), line.flatten());
        let project = match path {
            Some(path) => {
                let manifest = manifest_of(path).with_context(|| format!("{} is in no package", path.display()))?;
                Project::open(&self.selection.of_manifest(&manifest))?
            }
            None => Project::open(&self.selection)?,
        };
        let mut worktree = (!self.dry_run).then(|| Worktree::open(&project)).transpose()?;
        // The manifests may be other than they were before an interrupted run was undone.
        let project = project.reopened()?;
        let packages = if path.is_some() { project.metadata.workspace_packages() } else { project.selected()? };
        let files = path.map_or_else(|| files_of(&packages), files_under);
        let (findings, index) = survey(files, line.map_or(Wanted::Clauses(self.min_clauses), Wanted::Line));
        findings.skipped.iter().for_each(terminal::warn);
        if let (Some(path), Some(line), []) = (path, line, &findings.predicates[..]) {
            bail!("line {line} of {} is in no function that can be read", path.display());
        } else if findings.files == 0 {
            bail!("found no Rust file that can be read");
        }

        let mut summary = Summary::new(self.dry_run);
        let mut rest: Vec<_> = findings.predicates.iter().collect();
        rest.sort_by_key(|predicate| (&predicate.file, predicate.line));
        let mut work = Vec::new();
        for package in packages {
            let by_file = targets_by_file(package);
            let targets_of = |predicate: &Predicate| by_file.get(&Path::new(&predicate.file).canonicalize().ok()?);
            let (mut jobs, mut targets) = (Vec::new(), BTreeSet::new());
            for predicate in rest.extract_if(.., |own| targets_of(own).is_some()) {
                let flags: Vec<_> = targets_of(predicate).into_iter().flatten().copied().filter_map(flag).collect();
                match Outcome::settled(predicate, line.is_some(), !flags.is_empty()) {
                    Some(outcome) => summary.functions.push(Entry::new(predicate, outcome)),
                    None => {
                        jobs.push(Job::new(predicate));
                        targets.extend(flags);
                    }
                }
            }
            work.extend((!jobs.is_empty()).then_some((package, jobs, targets)));
        }
        summary.functions.extend(rest.iter().map(|predicate| Entry::new(predicate, Outcome::in_other_workspace())));

        if !work.is_empty() && !self.dry_run {
            self.allowed.check(project.root())?;
        }
        for (package, jobs, targets) in work {
            self.package(package, jobs, &targets, &index, worktree.as_mut(), &mut summary)?;
        }
        summary.functions.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        let text = if self.json { serde_json::to_string_pretty(&summary)? } else { summary.text() };
        writeln!(anstream::stdout(), "{text}")?;
        Ok(match () {
            () if summary.has_broken_package => Status::BuildFailed,
            () if line.is_some() && !summary.functions.iter().all(Entry::has_tests) => Status::Error,
            () => Status::Success,
        })
    }

    /// Does the `jobs` of one package, unless its tests do not build to begin with. A dry run has no `worktree`.
    fn package(
        &self,
        package: &Package,
        jobs: Vec<Job>,
        targets: &BTreeSet<String>,
        index: &Index,
        worktree: Option<&mut Worktree>,
        summary: &mut Summary,
    ) -> Result<()> {
        let project = Project::open(&self.selection.of_package(package))?;
        let dependency = self.source.added_to(package, project.root())?;
        let Some(worktree) = worktree else {
            summary.functions.extend(jobs.iter().map(|job| job.foreseen(index)));
            summary.dependencies.extend(dependency.map(|own| own.line));
            return Ok(());
        };
        let targets: Vec<_> = targets.iter().map(String::as_str).collect();
        let trial = Trial::new(&project, &targets, index, worktree, dependency.as_ref());
        let Some(entries) = trial.run(jobs)? else {
            let mut message =
                format!("the tests of `{}` do not build even without new attributes, so it is unchanged", package.name);
            if dependency.is_some() {
                message += "\n\nhelp: if `cargo test` builds, `Cargo.lock` has crates that are too old beside logicov's; run `cargo update`";
            }
            terminal::error(message);
            summary.has_broken_package = true;
            return Ok(());
        };
        summary.dependencies.extend(dependency.filter(|_| entries.iter().any(Entry::has_tests)).map(|own| own.line));
        summary.functions.extend(entries);
        Ok(())
    }
}

/// The path in `text`, and the line after it.
fn place(text: &str) -> Result<(PathBuf, Option<usize>)> {
    let with_line = location(text).filter(|_| !Path::new(text).exists());
    let (path, line) = with_line.map_or((Path::new(text), None), |(path, line)| (path, Some(line)));
    if std::fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?.is_dir() && line.is_some() {
        bail!("{} is a folder, which has no lines", path.display());
    }
    Ok((path.into(), line))
}

/// The flag that builds the unit tests of `target`, if it has any.
fn flag(target: &Target) -> Option<String> {
    match section(target) {
        _ if !target.test || target.is_custom_build() => None,
        "lib" => Some("--lib".to_owned()),
        // Cargo refuses a target that is named without its features, and passes over one that is not named.
        "bin" if !target.required_features.is_empty() => Some("--bins".to_owned()),
        section => target.required_features.is_empty().then(|| format!("--{section}={}", target.name)),
    }
}
