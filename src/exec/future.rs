//! The executor for futures that need no runtime.

use std::future::{Ready, ready};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use crate::probe::STALLED;
use crate::value::Type;

/// How long another thread has to wake a future; and once one has failed to, so that the failure is reported soon.
const WAIT: (Duration, Duration) = (Duration::from_secs(1), Duration::from_millis(100));

struct Signal {
    is_woken: AtomicBool,
    thread: Thread,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, Ordering::SeqCst);
        self.thread.unpark();
    }
}

impl Signal {
    /// Waits until the future is woken, and says whether it was.
    fn wait(self: &Arc<Self>) -> bool {
        static HAS_EXPIRED: AtomicBool = AtomicBool::new(false);
        let deadline = Instant::now() + if HAS_EXPIRED.load(Ordering::Relaxed) { WAIT.1 } else { WAIT.0 };
        loop {
            // The executor has two shares. This is read first, since a thread wakes before it gives up its own.
            let is_forgotten = Arc::strong_count(self) == 2;
            std::sync::atomic::fence(Ordering::Acquire);
            if self.is_woken.swap(false, Ordering::SeqCst) {
                return true;
            } else if is_forgotten {
                return false;
            }
            let Some(left) = deadline.checked_duration_since(Instant::now()) else {
                HAS_EXPIRED.store(true, Ordering::Relaxed);
                return false;
            };
            thread::park_timeout(left);
        }
    }
}

/// Runs `future` to its end on this thread, or panics if nothing wakes it.
#[track_caller]
pub fn block_on<F: Future>(future: F) -> F::Output {
    let signal = Arc::new(Signal { is_woken: AtomicBool::new(false), thread: thread::current() });
    let (mut future, waker) = (std::pin::pin!(future), Waker::from(Arc::clone(&signal)));
    loop {
        if let Poll::Ready(value) = future.as_mut().poll(&mut Context::from_waker(&waker)) {
            return value;
        }
        assert!(signal.wait(), "{STALLED}");
    }
}

/// What makes a future of a value that is one.
pub struct AlreadyFuture;
/// What makes a future of any other value.
pub struct AtOnce;

impl AlreadyFuture {
    pub fn future<F>(self, future: F) -> F {
        future
    }
}

impl AtOnce {
    pub fn future<T>(self, value: T) -> Ready<T> {
        ready(value)
    }
}

/// Method resolution on `&&Type` finds this for a future.
pub trait IsFuture {
    fn __logicov_waiter(&self) -> AlreadyFuture {
        AlreadyFuture
    }
}

impl<F: Future> IsFuture for &Type<F> {}

pub trait IsNoFuture {
    fn __logicov_waiter(&self) -> AtOnce {
        AtOnce
    }
}

impl<T> IsNoFuture for Type<T> {}
