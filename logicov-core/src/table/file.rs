//! A table as a file: reading it, and replacing it so that no row and no property of the file is lost.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::{Change, Error, Table, write};

/// What stands beside a table while it is replaced. The names are short, since the table's may be as long as any.
const LOCK: &str = ".logicov.lock";
const DRAFT: &str = ".logicov.new";
/// The most symbolic links that are followed.
const MAX_LINKS: usize = 64;

/// Where the table of a function is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Location {
    /// Its file, which need not exist.
    pub path: PathBuf,
    /// The file that an earlier release has stored it in. That is read until the first approval writes `path`.
    pub former: Option<PathBuf>,
    /// Whether the former file is another function's table too, and so must stay.
    pub is_shared: bool,
}

impl Table {
    /// The table at `path`, which has no rows if there is no such file.
    pub fn open(path: &Path) -> Result<Self, Error> {
        parse(path, bytes(path)?)
    }
}

impl Location {
    /// The file that is read.
    pub fn source(&self) -> &Path {
        self.former.as_deref().filter(|_| !self.path.exists()).unwrap_or(&self.path)
    }

    /// The table, which has no rows if there is no file.
    pub fn open(&self) -> Result<Table, Error> {
        parse(self.source(), self.bytes()?)
    }

    fn bytes(&self) -> Result<Option<Vec<u8>>, Error> {
        // An approval may move the table at any moment, and removes the former file last.
        let former = self.former.as_deref().map(bytes).transpose()?.flatten();
        Ok(bytes(&self.path)?.or(former))
    }

    /// Whether approving would write `table` for `function` even with no row to change, for the sake of its names.
    pub fn is_misnamed(&self, table: &Table, function: &str) -> bool {
        self.source() != self.path || table.function.as_deref().is_some_and(|own| own != function)
    }

    /// Makes `changes` to the table of `function`, all or none.
    pub fn apply(&self, function: &str, changes: &[Change]) -> Result<(), Error> {
        self.update(function, |_| changes.to_vec()).map(drop)
    }

    /// Makes the changes that `decide` wants for the table as it is, and returns them. If another process or thread
    /// changes the table meanwhile, `decide` is asked again. A reader sees it whole, before or after.
    ///
    /// `decide` runs the user's code, so it does not run under the lock, which a killed process would leave lying about.
    pub fn update(&self, function: &str, mut decide: impl FnMut(&Table) -> Vec<Change>) -> Result<Vec<Change>, Error> {
        let unwritable = |error| failure(&self.path, format!("cannot be written: {error}"));
        loop {
            let before = self.bytes()?;
            let table = parse(self.source(), before.clone())?;
            let changes = decide(&table);
            if changes.is_empty() && !self.is_misnamed(&table, function) {
                return Ok(changes);
            }
            let text = write::edited(&table, function, &changes).map_err(|message| failure(&self.path, message))?;
            let target = followed(&self.path);
            let _lock = Lock::beside(&target).map_err(unwritable)?;
            if self.bytes()? == before {
                return self.replace(&target, &text).map(|()| changes).map_err(unwritable);
            }
        }
    }

    fn replace(&self, target: &Path, text: &str) -> io::Result<()> {
        let (source, draft) = (self.source(), target.with_file_name(DRAFT));
        let write = || {
            _ = fs::remove_file(&draft);
            let mut file = File::create_new(&draft)?;
            fs::metadata(source).map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            file.write_all(text.as_bytes()).and_then(|()| file.sync_all())
        };
        write().and_then(|()| fs::rename(&draft, target)).inspect_err(|_| _ = fs::remove_file(&draft))?;
        if source == self.path || self.is_shared { Ok(()) } else { fs::remove_file(source) }
    }
}

fn failure(path: &Path, message: impl ToString) -> Error {
    Error { path: path.to_owned(), line: None, message: message.to_string() }
}

fn bytes(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => read.map(Some).map_err(|error| failure(path, error)),
    }
}

fn parse(path: &Path, bytes: Option<Vec<u8>>) -> Result<Table, Error> {
    let table = bytes.map_or_else(|| Ok(Table::default()), Table::parse);
    table.map_err(|(line, message)| Error { path: path.to_owned(), line: Some(line), message })
}

/// The file that `path` leads to through symbolic links, whether or not it exists.
fn followed(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MAX_LINKS).last().unwrap_or_default()
}

/// The right to replace the tables in one folder.
///
/// It is a lock on a file in that folder, the one place that all writers agree on. So that the file is never committed,
/// its holder removes it, and then writes a byte to it. That tells those who have waited for the same file to start anew.
struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    fn beside(table: &Path) -> io::Result<Self> {
        table.parent().map_or(Ok(()), fs::create_dir_all)?;
        let (path, mut patience) = (table.with_file_name(LOCK), 0..100);
        loop {
            // Windows locks no file that is open only for appending, and NFS none that is open only for reading.
            let obstacle = match File::options().read(true).write(true).create(true).truncate(false).open(&path) {
                Ok(file) => {
                    file.lock()?;
                    if file.metadata()?.len() == 0 {
                        return Ok(Self { path, file });
                    } else if !fs::metadata(&path).is_ok_and(|current| current.len() > 0) {
                        continue;
                    }
                    io::Error::other(format!("{} is in the way; delete it", path.display()))
                }
                // Windows may refuse the name of a removed file until the last process has closed that.
                Err(error) if cfg!(windows) && error.kind() == ErrorKind::PermissionDenied => error,
                Err(error) => return Err(error),
            };
            patience.next().ok_or(obstacle)?;
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path).and_then(|()| self.file.write_all(b"\n"));
    }
}

/// The line that moves a file, in a Unix shell or in PowerShell.
pub fn move_command(from: &Path, to: &Path) -> String {
    let quoted = |path: &Path| {
        let text = path.display().to_string();
        let is_plain = text.chars().all(|own| own.is_alphanumeric() || "/._-".contains(own));
        if is_plain { text } else { format!("'{}'", text.replace('\'', if cfg!(windows) { "''" } else { r"'\''" })) }
    };
    format!("mv {} {}", quoted(from), quoted(to))
}
