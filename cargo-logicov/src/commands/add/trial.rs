//! Finding out which advice compiles in one package, by writing it and building.
//!
//! An error is laid at the function or the derive that it points into, which then takes its next way or is taken back.
//! Where the errors point at neither, the functions are tried in halves, until two that share nothing give one error.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::dependency::Dependency;
use super::edits::{Edited, Insertions, Spot};
use super::outcome::{Entry, Outcome};
use super::worktree::Worktree;
use crate::advice::{Attempt, Derive, Key, Needs, Refusals};
use crate::cargo::errors::CompileError;
use crate::cargo::{Built, Project, harness};
use crate::findings::Predicate;
use crate::index::Index;
use crate::terminal;
use crate::words::counted;

/// A function that is to get an attribute.
pub struct Job<'a> {
    predicate: &'a Predicate,
    /// What the compiler has said against its first attempts.
    errors: Vec<String>,
    /// The derives of its present attempt.
    needs: Needs,
}

impl<'a> Job<'a> {
    pub fn new(predicate: &'a Predicate) -> Self {
        Self { predicate, errors: Vec::new(), needs: Needs::default() }
    }

    /// Its present attempt, or its last.
    fn attempt(&self) -> &'a Attempt {
        let all = &self.predicate.advice.attempts;
        &all[self.errors.len().min(all.len() - 1)]
    }

    /// What a dry run says of it.
    pub fn foreseen(&self, index: &Index) -> Entry {
        let needs = Needs::new(&self.attempt().wants, index, &Refusals::new());
        Entry::new(self.predicate, Outcome::WouldAdd).with(self.attempt(), needs)
    }

    fn is_at(&self, file: &Path, spot: &Spot) -> bool {
        let Attempt { anchor, lines, .. } = self.attempt();
        is_same(Path::new(&self.predicate.file), file)
            && match spot {
                Spot::Inserted((place, _)) => place == anchor,
                Spot::Line(line) => lines.contains(line),
            }
    }
}

fn is_same(path: &Path, canonical: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| path == canonical)
}

fn is_at(derive: &Derive, file: &Path, spot: &Spot) -> bool {
    is_same(&derive.key.file, file)
        && match spot {
            Spot::Inserted((place, attribute)) => *place == derive.anchor && *attribute == derive.attribute,
            Spot::Line(line) => derive.lines.contains(line),
        }
}

/// What an error is laid at.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Culprit {
    Job(usize),
    Derive(Key),
}

pub struct Trial<'a> {
    project: &'a Project,
    /// The flags for the targets to build.
    targets: &'a [&'a str],
    index: &'a Index,
    worktree: &'a mut Worktree,
    dependency: Option<&'a Dependency>,
    refusals: Refusals,
    /// The jobs that are known to compile together.
    kept: Vec<Job<'a>>,
    taken_back: Vec<Entry>,
    /// The last error that pointed at no job although one was tried alone, with the line and the derives of that.
    stray: Option<(String, usize, BTreeSet<Key>)>,
    /// An error that any attribute at all brings about.
    universal: Option<String>,
}

impl<'a> Trial<'a> {
    pub fn new(
        project: &'a Project,
        targets: &'a [&'a str],
        index: &'a Index,
        worktree: &'a mut Worktree,
        dependency: Option<&'a Dependency>,
    ) -> Self {
        let (refusals, kept, taken_back, stray, universal) = Default::default();
        Self { project, targets, index, worktree, dependency, refusals, kept, taken_back, stray, universal }
    }

    /// What became of each of the `jobs`, unless the tests do not build without them. Files stay changed only if a job is kept.
    pub fn run(mut self, jobs: Vec<Job<'a>>) -> Result<Option<Vec<Entry>>> {
        let lock_file = self.project.root().join("Cargo.lock");
        let locked = std::fs::read(&lock_file).ok();
        let result = self.try_all(jobs);
        if matches!(result, Ok(true)) && !self.kept.is_empty() {
            self.worktree.keep()?;
        } else {
            self.worktree.undo()?;
            match locked {
                Some(bytes) if std::fs::read(&lock_file).is_ok_and(|now| now != bytes) => {
                    std::fs::write(lock_file, bytes)?
                }
                None if lock_file.exists() => std::fs::remove_file(lock_file)?,
                _ => {}
            }
        }
        let added = |job: Job| Entry::new(job.predicate, Outcome::Added).with(job.attempt(), job.needs);
        Ok(result?.then(|| self.kept.into_iter().map(added).chain(self.taken_back).collect()))
    }

    fn try_all(&mut self, jobs: Vec<Job<'a>>) -> Result<bool> {
        self.write(&[])?;
        let Some(built) = self.project.build(self.targets)? else { return Ok(false) };
        let before = self.test_modules(&built)?;
        self.settle(jobs)?;
        if self.kept.is_empty() {
            return Ok(true);
        }
        self.confirm()?;
        // What `cfg` leaves out compiles whatever is written on it, so only its tests show that an attribute was tried.
        let new = &self.test_modules(&built)? - &before;
        let expected: BTreeSet<_> = self.kept.iter().map(|job| job.attempt().module.clone()).collect();
        // Where a macro declares the module of a file, its path is not known.
        let is_built = |module: &str| {
            new.contains(module)
                || new.difference(&expected).any(|own| own.rsplit("::").next() == module.rsplit("::").next())
        };
        let unbuilt: Vec<_> = self.kept.extract_if(.., |job| !is_built(&job.attempt().module)).collect();
        if !unbuilt.is_empty() {
            self.taken_back.extend(unbuilt.iter().map(|job| Entry::new(job.predicate, Outcome::not_built())));
            self.confirm()?;
        }
        Ok(true)
    }

    /// The path of each module that holds tests, in those targets that have the standard harness.
    fn test_modules(&self, built: &Built) -> Result<BTreeSet<String>> {
        let standard: BTreeSet<&str> = built.calls.iter().flat_map(|call| &call.targets).map(String::as_str).collect();
        let flags: Vec<_> =
            self.targets.iter().filter(|own| standard.contains("--tests") || standard.contains(**own)).collect();
        if flags.is_empty() {
            return Ok(BTreeSet::new());
        }
        let mut list = self.project.test();
        list.args(flags);
        let names = harness::list(list)?;
        Ok(names.iter().flat_map(|name| name.match_indices("::").map(|(end, _)| name[..end].to_owned())).collect())
    }

    /// Leaves the files with just the kept jobs, and makes sure that they build.
    fn confirm(&mut self) -> Result<()> {
        self.write(&[])?;
        if let Some(error) = self.project.errors(self.targets)?.first() {
            bail!("the tests no longer build, so all is taken back: {}", error.message);
        }
        Ok(())
    }

    /// Keeps or takes back each job of `batch`.
    fn settle(&mut self, mut batch: Vec<Job<'a>>) -> Result<()> {
        loop {
            batch = batch.into_iter().filter_map(|job| self.prepare(job)).collect();
            if batch.is_empty() {
                return Ok(());
            }
            terminal::progress("Trying", counted(batch.len(), "function"));
            let files = self.write(&batch)?;
            let errors = self.project.errors(self.targets)?;
            let Some(first) = errors.first() else {
                self.kept.extend(batch);
                return Ok(());
            };
            if self.blame(&errors, &files, &mut batch) {
                continue;
            } else if let [only] = &mut batch[..] {
                only.errors.push(first.message.clone());
                let (line, keys) =
                    (only.predicate.line, only.needs.derives.iter().map(|own| own.key.clone()).collect());
                let is_apart = |last: &(String, _, BTreeSet<_>)| {
                    last.0 == first.message && last.1 != line && last.2.is_disjoint(&keys)
                };
                if self.kept.is_empty() && self.stray.as_ref().is_some_and(is_apart) {
                    self.universal =
                        Some(format!("other code stops compiling once logicov is linked: {}", first.message));
                }
                self.stray = Some((first.message.clone(), line, keys));
            } else {
                let second = batch.split_off(batch.len() / 2);
                self.settle(std::mem::replace(&mut batch, second))?;
            }
        }
    }

    /// `job` with the derives of its present attempt, unless it has none left.
    fn prepare(&mut self, mut job: Job<'a>) -> Option<Job<'a>> {
        let advice = &job.predicate.advice;
        while job.errors.len() < advice.attempts.len() {
            job.needs = Needs::new(&job.attempt().wants, self.index, &self.refusals);
            // The user has agreed to no harm but that of the first advice.
            let harm = job.needs.caution.clone().filter(|_| advice.caution.is_none());
            match self.universal.clone().or(job.needs.obstacle.clone()).or(harm) {
                Some(reason) => job.errors.push(reason),
                None => return Some(job),
            }
        }
        let Needs { notes, .. } = Needs::new(&advice.attempts[0].wants, self.index, &self.refusals);
        let outcome = Outcome::refused(&job.errors[0], &advice.attempts[0].attribute, notes);
        self.taken_back.push(Entry::new(job.predicate, outcome));
        None
    }

    /// Writes the kept jobs and those of `batch`.
    fn write(&mut self, batch: &[Job]) -> Result<BTreeMap<PathBuf, Edited>> {
        let mut insertions: BTreeMap<PathBuf, Insertions> = BTreeMap::new();
        let mut derived = BTreeMap::new();
        for (number, job) in self.kept.iter().chain(batch).enumerate() {
            let own = insertions.entry(Path::new(&job.predicate.file).canonicalize()?).or_default();
            own.insert((job.attempt().anchor, job.attempt().attribute.clone()));
            own.extend(job.predicate.advice.impl_attribute.iter().map(|it| (it.anchor, it.attribute.to_owned())));
            // A type has one derive of a trait, which is that of the first job to need it.
            for derive in job.needs.derives.iter().filter(|own| *derived.entry(&own.key).or_insert(number) == number) {
                let own = insertions.entry(derive.key.file.canonicalize()?).or_default();
                own.insert((derive.anchor, derive.attribute.clone()));
            }
        }
        let mut files = BTreeMap::new();
        for (path, insertions) in insertions {
            let edited = Edited::new(&self.worktree.original(&path)?, &insertions);
            files.insert(path, edited);
        }
        let texts = files.iter().map(|(path, edited)| (path.clone(), edited.text.clone()));
        self.worktree
            .show(texts.chain(self.dependency.map(|own| (own.manifest.clone(), own.text.clone()))).collect())?;
        Ok(files)
    }

    /// Notes each of the `errors` against what it points into. Returns whether any does point into the `batch`.
    fn blame(&mut self, errors: &[CompileError], files: &BTreeMap<PathBuf, Edited>, batch: &mut [Job]) -> bool {
        let is_proved = |key: &Key| self.kept.iter().flat_map(|job| &job.needs.derives).any(|own| own.key == *key);
        let derives: Vec<_> =
            batch.iter().flat_map(|job| &job.needs.derives).filter(|own| !is_proved(&own.key)).collect();
        let culprits = |(file, byte): &(PathBuf, usize)| {
            let spot = files.get(file)?.spot(*byte);
            let jobs =
                batch.iter().enumerate().filter(|(_, job)| job.is_at(file, &spot)).map(|(own, _)| Culprit::Job(own));
            let derives =
                derives.iter().filter(|own| is_at(own, file, &spot)).map(|own| Culprit::Derive(own.key.clone()));
            let mut all: BTreeSet<_> = jobs.chain(derives).collect();
            // Several may share a line, and the next place may then tell which is meant.
            all.pop_first().filter(|_| all.is_empty())
        };
        let mut blamed = BTreeMap::new();
        for error in errors {
            if let Some(culprit) = error.places.iter().find_map(culprits) {
                blamed.entry(culprit).or_insert(&error.message);
            }
        }
        // A derive that fails may take down all that needs it, which therefore gets another try.
        let fails = |key: &Key| blamed.contains_key(&Culprit::Derive(key.clone()));
        let is_consequence = |culprit: &Culprit| match culprit {
            Culprit::Job(number) => batch[*number].needs.derives.iter().any(|own| fails(&own.key)),
            Culprit::Derive(key) => derives
                .iter()
                .filter(|own| own.key == *key)
                .flat_map(|own| &own.parts)
                .any(|part| part != key && fails(part)),
        };
        let mut causes: Vec<_> = blamed.iter().filter(|(culprit, _)| !is_consequence(culprit)).collect();
        // Types may hold each other.
        if causes.is_empty() {
            causes.extend(blamed.last_key_value());
        }
        for (culprit, message) in causes {
            match culprit {
                Culprit::Job(number) => batch[*number].errors.push((*message).clone()),
                Culprit::Derive(key) => self.refusals.entry(key.clone()).or_default().push((*message).clone()),
            }
        }
        !blamed.is_empty()
    }
}
