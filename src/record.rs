//! Telling `cargo logicov` what happened, if it has asked.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use logicov_core::record::{self, Encoded, Event, Writer};

use crate::hashes::Hashes;
use crate::subject::Subject;

/// The folder for the records.
pub(crate) static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(record::VARIABLE).map(PathBuf::from));

/// What this process has recorded of one subject.
#[derive(Default)]
pub(crate) struct Log {
    writer: Option<Writer>,
    /// The hash of each row and point that one of the user's own tests has shown, with that test.
    pub shown: Hashes,
}

impl Subject {
    pub(crate) fn origin(&self) -> Encoded {
        Encoded {
            package: self.package.unwrap_or_default().to_owned(),
            module: self.module.to_owned(),
            file: self.file.to_owned(),
            table: self.loaded().suite.table.map(|_| self.table_name()),
            suite: self.suite.to_owned(),
        }
    }

    pub(crate) fn log(&self) -> MutexGuard<'_, Log> {
        self.shared::<Mutex<Log>>().lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records that the subject exists, in case a test ends the process.
    pub(crate) fn announce(&self) {
        self.write(|_| Ok(()));
    }

    pub(crate) fn record(&self, event: impl FnOnce() -> Event) {
        self.write(|writer| writer.add(&event()));
    }

    /// A report that lacked an event would mislead, so a failure is a panic.
    fn write(&self, action: impl FnOnce(&mut Writer) -> std::io::Result<()>) {
        let Some(folder) = &*FOLDER else { return };
        let mut log = self.log();
        let writer = log.writer.take().map_or_else(|| Writer::create(folder, &self.origin()), Ok);
        if let Err(error) = writer.and_then(|writer| action(log.writer.insert(writer))) {
            panic!("logicov cannot write to {}, which `{}` names: {error}", folder.display(), record::VARIABLE);
        }
    }
}
