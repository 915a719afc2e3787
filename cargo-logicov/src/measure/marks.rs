//! The file in which the recorder marks what the tests show.
//!
//! It has 32-bit words: one that says that a `const fn` could not be recorded, one with the position for the next name of
//! a test, the table of each function, and then room for those names.

use std::collections::HashMap;
use std::io::Write;
use std::path::Path;
use std::{fs, io};

use super::Workspace;

/// The words before the first table.
pub const HEADER: usize = 2;
/// The bytes for names. Once they are used up, further tests have none.
const NAMES: usize = 8 << 20;

/// Writes the file at `path`, with nothing marked.
pub fn create(path: &Path, workspace: &Workspace) -> io::Result<()> {
    let tables = || workspace.functions().flat_map(|function| &function.recorded.table.words).copied();
    let header = [0, (HEADER + tables().count()) as u32];
    let bytes: Vec<_> = header.into_iter().chain(tables()).flat_map(u32::to_ne_bytes).collect();
    let mut file = fs::File::create_new(path)?;
    file.write_all(&bytes)?;
    file.set_len((bytes.len() + NAMES) as u64)
}

/// What the tests have left in the file.
pub struct Marks {
    words: Vec<u32>,
    names: HashMap<u32, String>,
}

impl Marks {
    pub fn read(path: &Path, workspace: &Workspace) -> io::Result<Self> {
        let bytes = fs::read(path)?;
        let words: Vec<_> = bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        let mut at = HEADER + workspace.functions().map(|function| function.recorded.table.words.len()).sum::<usize>();
        let mut names = HashMap::new();
        while let Some(&[mark @ 1..=u32::MAX, length]) = words.get(at..at + 2)
            && let Some(name) = bytes[4 * (at + 2)..].get(..length as usize)
        {
            names.insert(mark, String::from_utf8_lossy(name).into_owned());
            at += 2 + name.len().div_ceil(4);
        }
        Ok(Self { words, names })
    }

    /// Whether the recorder could not tell running code from that which the compiler evaluates, and so left it alone.
    pub fn is_blind(&self) -> bool {
        self.words[0] != 0
    }

    /// If the cell at `position` is marked: the test that has marked it, if that has a name.
    pub fn test(&self, position: usize) -> Option<Option<String>> {
        Some(self.words[position]).filter(|mark| *mark != 0).map(|mark| self.names.get(&mark).cloned())
    }
}
