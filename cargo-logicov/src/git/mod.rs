//! Asking git about the repository that holds a workspace. Nothing that git tracks is changed, nor its index.

mod changes;
mod diff;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

pub use self::changes::Changes;

pub struct Repository {
    /// The top of its working tree, with no link in the path.
    pub top: PathBuf,
}

impl Repository {
    /// The repository of the workspace at `root`. One that ignores the workspace knows nothing about it.
    pub fn of(root: &Path) -> Result<Self> {
        Self::unless_ignored(root)?.context("the repository around the workspace ignores it")
    }

    pub fn unless_ignored(root: &Path) -> Result<Option<Self>> {
        let top = Path::new(&text(git(root).args(["rev-parse", "--show-toplevel"]))?).canonicalize()?;
        Ok(text(git(root).args(["check-ignore", "--quiet", "Cargo.toml"])).is_err().then_some(Self { top }))
    }

    /// A line for each changed or untracked file, in git's porcelain format.
    pub fn status(&self) -> Result<String> {
        text(git(&self.top).args(["status", "--porcelain", "--untracked-files=normal"]))
    }

    /// The hash of the commit that `revision` names.
    pub fn commit(&self, revision: &str) -> Option<String> {
        let name = format!("{revision}^{{commit}}");
        text(git(&self.top).args(["rev-parse", "--verify", "--quiet", "--end-of-options", &name])).ok()
    }

    /// Whether a tracked file differs from `HEAD`, or a source, manifest or table is untracked. Other untracked files,
    /// such as reports, do not count.
    pub fn is_dirty(&self) -> bool {
        let lists = |arguments: &[&str]| text(git(&self.top).args(arguments)).map_or(true, |list| !list.is_empty());
        lists(&["status", "--porcelain", "--untracked-files=no"])
            || lists(&["ls-files", "--others", "--exclude-standard", "*.rs", "*.toml"])
    }

    /// The commit at which `HEAD` has left the history of `revision`.
    pub fn merge_base(&self, revision: &str) -> Result<String> {
        let help = match text(git(&self.top).args(["rev-parse", "--is-shallow-repository"]))?.as_str() {
            "true" => "this clone is shallow; run `git fetch --unshallow`, or check out with `fetch-depth: 0`",
            _ => "name a branch, tag or commit of this history, such as `origin/main`, and fetch it first",
        };
        let Some(commit) = self.commit(revision) else { bail!("git knows no commit `{revision}`\n\nhelp: {help}") };
        let base = text(git(&self.top).args(["merge-base", &commit, "HEAD"])).ok();
        base.with_context(|| format!("`{revision}` and `HEAD` have no commit in common\n\nhelp: {help}"))
    }
}

fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("--no-optional-locks").current_dir(folder).stdin(Stdio::null());
    // A hook sets the first three for its own folder, and the last overrides the context that a diff is asked for.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS"] {
        command.env_remove(variable);
    }
    command
}

/// What `command` prints, without the last line break.
fn text(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run git")?;
    if !output.status.success() {
        bail!("{}", String::from_utf8_lossy(&output.stderr).trim().trim_start_matches("fatal: "));
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').to_owned())
}
