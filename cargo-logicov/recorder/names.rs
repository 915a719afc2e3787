//! Telling which test runs, by the name of its thread.

use std::cell::Cell;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::UNNAMED;
use crate::mapping::word;

/// The word that holds the position at which the next name goes.
const NEXT_NAME: usize = 1;

/// The mark of the test on this thread.
pub fn current() -> u32 {
    thread_local!(static MARK: Cell<u32> = const { Cell::new(0) });
    if MARK.get() == 0 {
        // Asking for the thread may lead back here.
        MARK.set(UNNAMED);
        if let Some(name) = std::thread::current().name().filter(|name| *name != "main") {
            MARK.set(announce(name.as_bytes()).unwrap_or(UNNAMED));
        }
    }
    MARK.get()
}

/// Appends the mark of `name`, its length and its bytes to the file, if there is room. Returns the mark.
fn announce(name: &[u8]) -> Option<u32> {
    let mark = name.iter().fold(0x811c_9dc5, |hash: u32, byte| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193)) | 2;
    let words = 2 + name.len().div_ceil(4);
    // SAFETY: these words are mapped, and the counter gives them to no other thread.
    unsafe {
        let start = AtomicU32::from_ptr(word(NEXT_NAME)?).fetch_add(words as u32, Ordering::Relaxed) as usize;
        let (first, _) = (word(start)?, word(start + words)?);
        (*first, *first.add(1)) = (mark, name.len() as u32);
        first.add(2).cast::<u8>().copy_from_nonoverlapping(name.as_ptr(), name.len());
    }
    Some(mark)
}
