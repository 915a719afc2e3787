//! The source files of the libraries that the running rustc has been given.
//!
//! Beside each `libname-hash.rmeta`, Cargo has had rustc write `name-hash.d`, which lists them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// The compiled files of each library, by its name.
static COMPILED: LazyLock<HashMap<String, Vec<PathBuf>>> = LazyLock::new(|| {
    let arguments: Vec<_> = std::env::args_os().map(|own| own.to_string_lossy().into_owned()).collect();
    let mut compiled = HashMap::<_, Vec<_>>::new();
    // The dependencies of dependencies lie in these folders, perhaps in several versions.
    let folders = values(&arguments, "-L").filter_map(|(kind, folder)| (kind == "dependency").then_some(folder));
    for path in folders.flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path()) {
        let is_library = path.extension().is_some_and(|end| end == "rmeta" || end == std::env::consts::DLL_EXTENSION);
        if let Some((name, _)) = stem(&path).filter(|_| is_library).and_then(|stem| stem.split_once('-')) {
            compiled.entry(name.to_owned()).or_default().push(path);
        }
    }
    for (name, path) in values(&arguments, "--extern") {
        compiled.insert(name.rsplit(':').next().unwrap_or(name).to_owned(), vec![path.into()]);
    }
    compiled
});

/// The source files of the library with this `name`, unless there is no such library.
pub(super) fn sources(name: &str) -> Option<Vec<PathBuf>> {
    let list =
        |compiled: &PathBuf| std::fs::read_to_string(compiled.with_file_name(format!("{}.d", stem(compiled)?))).ok();
    let lists: String = COMPILED.get(name)?.iter().filter_map(list).collect();
    let files = lists.lines().filter_map(|line| line.strip_suffix(':')).filter(|file| file.ends_with(".rs"));
    Some(files.map(|file| file.replace("\\ ", " ").into()).collect())
}

/// Both sides of each `key=value` that this `flag` is given.
fn values<'a>(arguments: &'a [String], flag: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    arguments.iter().enumerate().filter_map(move |(at, argument)| match argument.strip_prefix(flag)? {
        "" => arguments.get(at + 1)?.split_once('='),
        joined => joined.trim_start_matches('=').split_once('='),
    })
}

/// The `name-hash` of a compiled library.
fn stem(compiled: &Path) -> Option<&str> {
    let stem = compiled.file_stem()?.to_str()?;
    Some(stem.strip_prefix("lib").unwrap_or(stem))
}
