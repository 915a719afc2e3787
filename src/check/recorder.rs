//! Telling `cargo logicov` what happened, if it has asked.

use std::path::PathBuf;
use std::sync::{LazyLock, Mutex, PoisonError};

use logicov_core::record::{self, Encoded, Event, Writer};

/// The folder for the records.
pub(crate) static FOLDER: LazyLock<Option<PathBuf>> =
    LazyLock::new(|| std::env::var_os(record::VARIABLE).map(PathBuf::from));

/// Writes this process's record of one attribute.
pub(crate) struct Recorder {
    pub origin: Encoded,
    writer: Mutex<Option<Writer>>,
}

impl Recorder {
    pub fn new(origin: Encoded) -> Self {
        Self { origin, writer: Mutex::default() }
    }

    /// Records that the function exists, even if there is nothing else to record.
    pub fn announce(&self) {
        self.write(|_| Ok(()));
    }

    pub fn record(&self, event: impl FnOnce() -> Event) {
        self.write(|writer| writer.add(&event()));
    }

    /// Panics if it cannot write, since a report that lacked an event would mislead.
    fn write(&self, action: impl FnOnce(&mut Writer) -> std::io::Result<()>) {
        let Some(folder) = &*FOLDER else { return };
        let mut slot = self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        let writer = slot.take().map_or_else(|| Writer::create(folder, &self.origin), Ok);
        if let Err(error) = writer.and_then(|writer| action(slot.insert(writer))) {
            panic!("logicov cannot write to {}, which `{}` names: {error}", folder.display(), record::VARIABLE);
        }
    }
}
