//! The approved table: a TOML file of arguments and outcomes, which stands in for an oracle.
//!
//! People read and edit it, so a change is made to the text, and all else stays as they wrote it.

mod change;
#[cfg(test)]
mod file_tests;
mod read;
mod row;
#[cfg(test)]
mod tests;
mod write;

use std::fmt;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub use change::{Change, ChangeKind, by_kind, shown, summary};
pub use row::{Datum, Fields, Pinned, StoredRow};

/// The format that is written, and the newest that is read.
const FORMAT: usize = 2;

/// Why a table cannot be read or written. The file is then as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The file.
    pub path: PathBuf,
    /// The line, if one is at fault.
    pub line: Option<usize>,
    /// What is wrong.
    pub message: String,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        write!(formatter, "{}{line}: {}", self.path.display(), self.message)
    }
}

impl std::error::Error for Error {}

/// The contents of a file.
#[derive(Debug, Default)]
pub struct Table {
    /// The rows in the order of the file, and then the guard rows.
    pub rows: Vec<StoredRow>,
    /// The line on which each starts.
    pub lines: Vec<usize>,
    /// Its text, with no byte order mark and no carriage returns. It is empty if there is no file.
    text: String,
    has_mark: bool,
    has_crlf: bool,
}

impl Table {
    /// The table that a file with these `bytes` holds, or the line of a fault and what it is.
    pub fn parse(bytes: Vec<u8>) -> Result<Self, (usize, String)> {
        read::parse(bytes)
    }

    /// The table at `path`, which has no rows if there is no such file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        match fs::read(path) {
            Ok(bytes) => {
                Self::parse(bytes).map_err(|(line, message)| Error { path: path.to_owned(), line: Some(line), message })
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(error) => Err(failure(path, error)),
        }
    }
}

/// The environment variable that lets the tests write their tables, if it is `1`.
pub const APPROVE: &str = "LOGICOV_APPROVE";

fn failure(path: &Path, message: impl ToString) -> Error {
    Error { path: path.to_owned(), line: None, message: message.to_string() }
}

/// Makes `changes` to the table of `function`, all or none.
pub fn apply(path: &Path, function: &str, changes: &[Change]) -> Result<(), Error> {
    update(path, function, |_| changes.to_vec()).map(drop)
}

/// Makes the changes that `decide` wants for the table as it is, and returns them. No other
/// process or thread updates it in between, and a reader sees it whole, before or after.
pub fn update(path: &Path, function: &str, decide: impl FnOnce(&Table) -> Vec<Change>) -> Result<Vec<Change>, Error> {
    let _lock = lock(path).map_err(|error| failure(path, format!("cannot be locked: {error}")))?;
    let table = Table::open(path)?;
    let changes = decide(&table);
    if !changes.is_empty() {
        let text = write::edited(&table, function, &changes).map_err(|message| failure(path, message))?;
        replace(path, &text).map_err(|error| failure(path, format!("cannot be written: {error}")))?;
    }
    Ok(changes)
}

/// The table itself is replaced, so it cannot hold the lock; and a file beside it would be committed.
fn lock(path: &Path) -> io::Result<File> {
    let mut hasher = DefaultHasher::new();
    std::path::absolute(path)?.hash(&mut hasher);
    let path = std::env::temp_dir().join(format!("logicov-{:x}.lock", hasher.finish()));
    let file = File::open(&path).or_else(|_| File::options().append(true).create(true).open(&path))?;
    file.lock().map(|()| file)
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    // A link stays a link.
    let path = path.canonicalize().unwrap_or(path.to_owned());
    let draft = path.with_extension("toml.new");
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let written =
        File::create(&draft).and_then(|mut file| file.write_all(text.as_bytes()).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| _ = fs::remove_file(&draft))
}
