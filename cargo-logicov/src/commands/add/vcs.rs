//! Refusing, as `cargo fix` does, to edit files whose present state version control could not bring back.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::git::Repository;

#[derive(clap::Args)]
pub struct Allowed {
    /// Write even if the working directory is dirty or has staged changes
    #[arg(long)]
    allow_dirty: bool,
    /// Write even if the working directory has staged changes
    #[arg(long)]
    allow_staged: bool,
    /// Write even if no version control is found
    #[arg(long)]
    allow_no_vcs: bool,
}

impl Allowed {
    /// Fails unless the workspace at `root` may be edited.
    pub fn check(&self, root: &Path) -> Result<()> {
        if self.allow_no_vcs {
            return Ok(());
        }
        let is_below = |name: &str| root.ancestors().any(|folder| folder.join(name).exists());
        let repository = match is_below(".git") {
            true => Repository::unless_ignored(root)
                .context("cannot look for uncommitted changes; pass `--allow-no-vcs` to go on without that")?,
            false => None,
        };
        let Some(repository) = repository else {
            if is_below(".hg") {
                return Ok(());
            }
            bail!(
                "no version control was found for this package, and `add` edits its files\n\nhelp: to go on, pass `--allow-no-vcs`"
            );
        };
        if self.allow_dirty {
            return Ok(());
        }
        let changed = |line: &str| {
            let is_staged = line.as_bytes().get(1) == Some(&b' ');
            let path = line.get(3..).filter(|_| !(is_staged && self.allow_staged))?;
            Some(format!("  * {path} ({})\n", if is_staged { "staged" } else { "dirty" }))
        };
        let files: String = repository.status().context("`git status` failed")?.lines().filter_map(changed).collect();
        if !files.is_empty() {
            bail!(
                "the working directory has uncommitted changes, and `add` edits its files:\n\n{files}\n\
                 help: commit them, or pass `--allow-dirty`; for staged changes `--allow-staged` is enough"
            );
        }
        Ok(())
    }
}
