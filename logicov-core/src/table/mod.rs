//! The approved table: a TOML file of arguments and outcomes, which stands in for an oracle.
//!
//! People read and edit it, so a change is made to the text, and all else stays as they wrote it.

mod change;
mod file;
#[cfg(test)]
mod file_tests;
mod read;
mod row;
#[cfg(test)]
mod tests;
mod write;

use std::fmt;
use std::path::PathBuf;

pub use change::{Change, ChangeKind, MARKS, by_kind, shown, summary};
pub use file::{Location, move_command};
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
    /// The name of the function, as of the last approval.
    pub function: Option<String>,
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
}

/// The environment variable that lets the tests write their tables, if it is `1`.
pub const APPROVE: &str = "LOGICOV_APPROVE";
