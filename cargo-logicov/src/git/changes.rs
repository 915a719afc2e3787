//! The lines of a working tree that differ from a commit.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::diff::{self, Hunk};
use super::{Repository, git, text};

/// Each overrides a setting that would change the form of a diff, or hide a part of it.
const DIFF: &str = "-c core.quotePath=false diff --no-ext-diff --no-textconv --no-color --text --unified=0 \
                    --inter-hunk-context=0 --find-renames -l0 --src-prefix=a/ --dst-prefix=b/";

/// What has changed in some files.
#[derive(Default)]
pub struct Changes(BTreeMap<PathBuf, Vec<Hunk>>);

impl Changes {
    /// What has changed in `files` since the commit `base`, whether it is committed, staged, edited or untracked. The
    /// paths have no links. A file that git ignores, such as a generated one, or one outside `repository`, has no change.
    pub fn since(repository: &Repository, base: &str, files: &BTreeSet<&Path>) -> Result<Self> {
        let mut changes = Self::default();
        changes.add(&repository.top, base, files).context("cannot find the changed lines")?;
        Ok(changes)
    }

    /// Whether one of the `lines` of `file` is new, or lines were deleted between two of them.
    pub fn touch(&self, file: &Path, lines: RangeInclusive<usize>) -> bool {
        self.0.get(file).is_some_and(|hunks| hunks.iter().any(|hunk| hunk.touches(&lines)))
    }

    fn add(&mut self, top: &Path, base: &str, files: &BTreeSet<&Path>) -> Result<()> {
        let listed = text(git(top).args(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]))?;
        let (mut own, mut patterns) = (String::new(), BTreeSet::from(["*.rs".to_owned()]));
        for name in listed.split_terminator('\0').collect::<BTreeSet<_>>() {
            let path = top.join(name);
            if files.contains(path.as_path()) {
                own.extend([name, "\0"]);
                patterns.extend((!name.ends_with(".rs")).then(|| format!(":(literal){name}")));
            } else if files.range(path.as_path()..).next().is_some_and(|file| file.starts_with(&path)) {
                // Git lists a folder only if it is a repository of its own, such as a submodule.
                match text(git(top).args(["rev-parse", "--verify", &format!("{base}:{name}")])) {
                    Ok(base) => self.add(&path, &base, files)?,
                    Err(_) => {
                        let inner = files.iter().filter(|file| file.starts_with(&path));
                        self.0.extend(inner.map(|file| (file.to_path_buf(), vec![Hunk::ALL])));
                    }
                }
            }
        }
        // In an index of our own, untracked files take part in the diff, and so in the search for renamed ones.
        let folder = TempDir::with_prefix("logicov-")?;
        let with_index = || {
            let mut command = git(top);
            command.env("GIT_INDEX_FILE", folder.path().join("index")).args(["-c", "core.splitIndex=false"]);
            command
        };
        let list = folder.path().join("files");
        std::fs::write(&list, own)?;
        text(with_index().args(["read-tree", "--no-recurse-submodules", base]))?;
        let add = ["--literal-pathspecs", "add", "--intent-to-add", "--force", "--pathspec-file-nul"];
        text(with_index().args(add).arg("--pathspec-from-file").arg(list))?;
        let diff = text(with_index().args(DIFF.split(' ')).args([base, "--"]).args(patterns))?;
        self.0.extend(diff::hunks(&diff).into_iter().map(|(name, hunks)| (top.join(name), hunks)));
        Ok(())
    }
}
