//! Finding the table of a function whose file has another name: one that an earlier release gave it, or that of the
//! function before it was renamed or moved.
//!
//! An *orphan* is a table that no function answers for. The source says so for every crate and feature of the package,
//! and the list of this program's tests for functions that a macro writes.

mod source;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use logicov_core::suite::Suite;
use logicov_core::table::{Location, Table};

use super::site::Site;
use crate::exec::process;

/// Where the table of the function of `suite` is.
pub(super) fn locate(site: Site, suite: &Suite) -> Location {
    let path = site.table(&suite.module);
    let former = site.former_table(&suite.module).filter(|former| !path.exists() && former.exists());
    let is_shared = former.as_ref().is_some_and(|former| is_anothers(site, suite, former));
    // No release that writes a later format lets two functions share a file.
    let is_format_1 =
        |former: &Path| Table::open(former).is_ok_and(|own| own.rows.iter().any(|row| row.replay.is_some()));
    Location { former: former.filter(|former| !is_shared || is_format_1(former)), path, is_shared }
}

/// If the function of `suite` has no table, the orphans that look like its own, the likeliest first.
pub(super) fn likely(site: Site, suite: &Suite, location: &Location) -> Vec<PathBuf> {
    let Some(folder) = location.path.parent().filter(|_| !location.source().exists()) else { return Vec::new() };
    let files = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let tables = files.filter(|path| path.extension().is_some_and(|end| end == "toml") && *path != location.path);
    let rated = |path: PathBuf| Some((likeness(suite, &location.path, &path)?, path));
    let mut orphans: Vec<_> = tables.filter(|path| !is_anothers(site, suite, path)).filter_map(rated).collect();
    orphans.retain(|(_, path)| !is_tested(site, path));
    orphans.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
    orphans.into_iter().map(|(_, path)| path).collect()
}

/// Whether the source has a function for `table`, other than that of `suite`.
fn is_anothers(site: Site, suite: &Suite, table: &Path) -> bool {
    static FUNCTIONS: OnceLock<source::Functions> = OnceLock::new();
    let functions = FUNCTIONS.get_or_init(|| source::Functions::read(&site.folder()));
    let is_own = |function: &source::Function| {
        (suite.extent.start..suite.extent.end).contains(&function.place) && function.file.ends_with(site.source())
    };
    functions.fitting(&table.file_stem().unwrap_or_default().to_string_lossy()).any(|function| !is_own(function))
}

/// Whether this program has tests that use `table`.
fn is_tested(site: Site, table: &Path) -> bool {
    static LISTED: OnceLock<String> = OnceLock::new();
    let list = || {
        let program = std::env::current_exe().ok().filter(|_| !process::stays_in_process())?;
        String::from_utf8(Command::new(program).arg("--list").stdin(Stdio::null()).output().ok()?.stdout).ok()
    };
    let krate = site.module.split("::").next().unwrap_or_default();
    let uses = |test: &str| {
        let path = format!("{krate}::{test}");
        path.match_indices("::logicov_").any(|(end, _)| {
            site.table_in(&path[..end], path[end + 2..].split("::").next().unwrap_or_default()) == table
        })
    };
    LISTED.get_or_init(|| list().unwrap_or_default()).lines().any(uses)
}

/// How much the table at `path` looks like that of `suite`, which belongs at `own`; or nothing, if it does not.
fn likeness(suite: &Suite, own: &Path, path: &Path) -> Option<(bool, usize, bool)> {
    // A table that cannot be read still has its name.
    let table = Table::open(path).unwrap_or_default();
    let last = |name: &str| name.rsplit("::").next().map(str::to_owned);
    let stem = |path: &Path| path.with_extension("");
    let has_name = table.function.as_deref().and_then(last) == last(&suite.function)
        || stem(path).extension() == stem(own).extension();
    let stored: Vec<_> = table.rows.iter().take(1).flat_map(|row| &row.arguments).map(|(name, _)| name).collect();
    let shared = suite.parameters.iter().filter(|name| *name != "self" && stored.contains(name)).count();
    let named = suite.parameters.iter().filter(|name| *name != "self").count();
    let has_parameters = shared > 0 && 2 * shared >= named.max(stored.iter().filter(|name| **name != "self").count());
    let owner = |name: &str| name.rsplit_once("::").map(|(owner, _)| owner.to_owned());
    let is_sibling = stem(path).file_stem() == stem(own).file_stem()
        && table.function.as_deref().and_then(owner) == owner(&suite.function);
    let has_shape = is_sibling && stored.len() == suite.parameters.len();
    (has_name || has_parameters || has_shape).then_some((has_name, shared, is_sibling))
}
