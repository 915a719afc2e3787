//! Changing the user's files so that an interruption loses nothing.
//!
//! A file is replaced in one step, and only if it is as this run last left it. Before that, a journal in the target
//! folder gets its original text. A run that fails undoes its changes, and the next run undoes those of one that is killed.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::cargo::Project;
use crate::terminal;

/// A file that is being changed.
#[derive(Serialize, Deserialize)]
struct Change {
    original: String,
    /// What this run may have left in it: the text before the last write, and after.
    written: [String; 2],
}

pub struct Worktree {
    /// The file that has `changes`.
    journal: PathBuf,
    changes: BTreeMap<PathBuf, Change>,
    /// Keeps a second run from taking the changes of this one for those of an interrupted one.
    _lock: File,
}

impl Worktree {
    /// Takes hold of the files of `project`, and undoes what an interrupted run has left in them.
    pub fn open(project: &Project) -> Result<Self> {
        let target = project.metadata.target_directory.as_std_path();
        // Workspaces may share a target folder.
        let name =
            project.root().to_string_lossy().bytes().fold(0u64, |sum, byte| sum.wrapping_mul(131) ^ u64::from(byte));
        let journal = target.join("logicov").join(format!("add-{name:016x}.json"));
        let is_new = !target.exists();
        fs::create_dir_all(target.join("logicov")).with_context(|| format!("cannot write in {}", target.display()))?;
        if is_new {
            // Whether the tree is clean is asked after this, and must not turn on the lock.
            fs::write(target.join(".gitignore"), "*\n")?;
            // Cargo marks the folder as a cache only if it has made it.
            fs::write(target.join("CACHEDIR.TAG"), "Signature: 8a477f597d28d172789f06886806bc55\n")?;
        }
        let lock = File::create(journal.with_extension("lock"))?;
        if matches!(lock.try_lock(), Err(fs::TryLockError::WouldBlock)) {
            bail!("another `cargo logicov add` is at work in this workspace");
        }
        let changes = match fs::read(&journal) {
            Ok(bytes) => {
                serde_json::from_slice(&bytes).with_context(|| format!("cannot read {}", journal.display()))?
            }
            Err(_) => BTreeMap::new(),
        };
        let mut worktree = Self { journal, changes, _lock: lock };
        if !worktree.changes.is_empty() {
            terminal::progress("Undoing", "what an interrupted run has written");
            worktree.undo()?;
        }
        Ok(worktree)
    }

    /// The text that the file at `path` had before this run changed it.
    pub fn original(&self, path: &Path) -> Result<String> {
        self.changes.get(path).map_or_else(|| read(path), |change| Ok(change.original.clone()))
    }

    /// Gives the files these `texts`, and each other one its original text.
    pub fn show(&mut self, mut texts: BTreeMap<PathBuf, String>) -> Result<()> {
        for (path, change) in &self.changes {
            texts.entry(path.clone()).or_insert_with(|| change.original.clone());
        }
        for (path, text) in texts {
            let present = read(&path)?;
            let untouched = || Change { original: present.clone(), written: [present.clone(), present.clone()] };
            let change = self.changes.entry(path.clone()).or_insert_with(untouched);
            if change.written[1] != present {
                bail!("{} was changed while `add` was at work", path.display());
            } else if text != present {
                change.written = [present, text.clone()];
                replace(&self.journal, &serde_json::to_string(&self.changes)?)?;
                replace(&path, &text)?;
            }
        }
        Ok(())
    }

    /// Makes the changes so far final.
    pub fn keep(&mut self) -> Result<()> {
        self.changes.clear();
        if self.journal.exists() {
            fs::remove_file(&self.journal)?;
        }
        Ok(())
    }

    /// Gives each file its original text, unless someone else has changed it since.
    pub fn undo(&mut self) -> Result<()> {
        for (path, Change { original, written }) in &self.changes {
            match read(path) {
                Ok(present) if present == *original => {}
                Ok(present) if written.contains(&present) => replace(path, original)?,
                _ => terminal::warn(format!(
                    "{} was changed since `add` wrote to it, so it stays as it is; its new attributes may not compile",
                    path.display()
                )),
            }
        }
        self.keep()
    }
}

pub(super) fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Gives the file at `path` this `text` in one step, and keeps its permissions.
fn replace(path: &Path, text: &str) -> Result<()> {
    let write = || {
        let mut file = NamedTempFile::new_in(path.with_file_name(""))?;
        if let Ok(permissions) = path.metadata().map(|own| own.permissions()) {
            if permissions.readonly() {
                bail!("it is read-only");
            }
            file.as_file().set_permissions(permissions)?;
        }
        file.write_all(text.as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(path)?;
        Ok(())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
