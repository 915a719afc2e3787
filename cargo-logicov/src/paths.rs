//! Paths as a report shows them: the same on every machine.

use std::path::{MAIN_SEPARATOR, Path};

/// `path` from `root`, with `/` between its parts. Of a file elsewhere, only the name is kept.
pub fn relative(root: &Path, path: &Path) -> String {
    let inner = path.strip_prefix(root).unwrap_or(path);
    if inner.has_root() {
        return format!("<outside the workspace>/{}", inner.file_name().unwrap_or_default().display());
    }
    inner.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// `message`, with each path under `root` made relative to it.
pub fn scrubbed(root: &Path, message: &str) -> String {
    match root.parent() {
        Some(_) => message.replace(&format!("{}{MAIN_SEPARATOR}", root.display()), ""),
        None => message.to_owned(),
    }
}
