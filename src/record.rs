//! Telling `cargo logicov` what happened, if it has asked.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{LazyLock, MutexGuard, PoisonError};

use logicov_core::record::{self, Event, Origin, Writer};

use crate::subject::Subject;

/// The folder for the records.
pub(crate) static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(record::VARIABLE).map(PathBuf::from));

/// What this process has recorded of one subject.
#[derive(Default)]
pub(crate) struct Log {
    writer: Option<Writer>,
    /// The rows and the points that the user's own tests have shown.
    pub rows: BTreeSet<(usize, Vec<Option<bool>>)>,
    pub points: BTreeSet<usize>,
}

impl Subject {
    pub(crate) fn origin(&self) -> Origin {
        Origin {
            package: self.package.unwrap_or_default().to_owned(),
            module: self.module.to_owned(),
            file: self.file.to_owned(),
            suite: self.loaded().suite.clone(),
        }
    }

    pub(crate) fn log(&self) -> MutexGuard<'_, Log> {
        self.cache().log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records an event. A report that lacked one would mislead, so a failure is a panic.
    pub(crate) fn record(&self, event: impl FnOnce() -> Event) {
        let Some(folder) = &*FOLDER else { return };
        let (event, mut log) = (event(), self.log());
        let writer = log.writer.take().map_or_else(|| Writer::create(folder, &self.origin()), Ok);
        if let Err(error) = writer.and_then(|writer| log.writer.insert(writer).add(&event)) {
            panic!("logicov cannot write to {}, which `{}` names: {error}", folder.display(), record::VARIABLE);
        }
    }
}
