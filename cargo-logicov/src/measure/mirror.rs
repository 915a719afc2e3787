//! A second tree of the file system, in which some files have another text. All else in it is a link to the original.
//!
//! So each relative path in `mod`, `#[path]` and `include_str!` leads where it did, and nothing large is copied.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

/// The most entries that are linked of a folder above the workspace.
const MAX_OUTSIDE: usize = 1000;

/// Where the absolute `path` lies in the mirror at `root`.
pub fn mirrored(root: &Path, path: &Path) -> PathBuf {
    root.join(path.components().filter(|part| matches!(part, Component::Normal(_))).collect::<PathBuf>())
}

/// Makes the folders of a mirror at `root`, with links to all in them but `files`, whose paths are absolute and plain.
pub fn create<'a>(root: &Path, workspace: &'a Path, files: impl Iterator<Item = &'a Path>) -> io::Result<()> {
    let files: BTreeSet<_> = files.collect();
    let folders: BTreeSet<_> =
        files.iter().flat_map(|file| file.ancestors().skip(1)).chain(workspace.ancestors()).collect();
    folders.iter().try_for_each(|folder| fs::create_dir_all(mirrored(root, folder)))?;
    for folder in &folders {
        let most = if folder.starts_with(workspace) { usize::MAX } else { MAX_OUTSIDE };
        for path in fs::read_dir(folder).into_iter().flatten().flatten().take(most).map(|entry| entry.path()) {
            if !folders.contains(path.as_path()) && !files.contains(path.as_path()) {
                link(&path, &mirrored(root, &path))?;
            }
        }
    }
    Ok(())
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

#[cfg(windows)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    use std::os::windows::fs::{symlink_dir, symlink_file};
    if original.is_dir() { symlink_dir(original, link) } else { symlink_file(original, link) }
}
