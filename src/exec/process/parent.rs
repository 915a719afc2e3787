//! Being a child: talking to the parent, and living no longer than it does.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::{process, thread};

use logicov_core::wire::Wire;

use super::{Role, frame, limits, next_frame};

/// The stack on which the user's code runs. An unoptimised build copies a large argument many times.
const STACK: usize = 32 << 20;

/// Whether the parent still holds this process's standard input open.
static IS_WANTED: AtomicBool = AtomicBool::new(true);

/// The parent of this process.
pub(crate) struct Parent(Receiver<String>);

impl Parent {
    /// Takes up `role`, and does `work` within the limits. The process ends with that, or with its parent.
    pub fn serve(role: Role, work: impl FnOnce(&Self) + Send + 'static) -> ! {
        limits::cap_memory();
        let (sender, receiver) = mpsc::channel();
        let main = thread::current();
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            while let Some(text) = next_frame(&mut input, &mut |_| ()) {
                _ = sender.send(text);
            }
            IS_WANTED.store(false, Ordering::Relaxed);
            main.unpark();
        });
        let working = thread::Builder::new().stack_size(STACK).spawn(move || {
            Self::send(&role);
            work(&Self(receiver));
        });
        let working = working.expect("a child can start a thread");
        limits::watch(role, || working.is_finished() || !IS_WANTED.load(Ordering::Relaxed));
        process::exit(0)
    }

    /// The parent's next message.
    pub fn receive<T: Wire>(&self) -> Option<T> {
        T::take(&mut self.0.recv().ok()?.as_str())
    }

    pub fn send(message: &impl Wire) {
        _ = io::stderr().write_all(frame(message).as_bytes());
    }
}
