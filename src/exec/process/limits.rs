//! The limits on the memory of a child, and on the time of each call in it.
//!
//! Time is processor time where the system tells it, so that a busy machine cuts no call short.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use logicov_core::structs;
use logicov_core::wire::Wire;

use super::{Care, OUT_OF_TIME, Role};
use crate::probe;

/// How often a call in progress is looked at.
const POLL: Duration = Duration::from_millis(20);

/// The time that a call gains each time that its probe [makes progress](probe::progress). Its fuel bounds that.
const PER_PROGRESS: Duration = Duration::from_millis(25);

/// How long a call may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::exec) struct Patience {
    pub milliseconds: u64,
}

structs! { Patience { milliseconds } }

impl Patience {
    /// For one of the many calls of a search.
    pub const BRIEF: Self = Self { milliseconds: 250 };
    /// For a call on which a verdict rests.
    pub const FULL: Self = Self { milliseconds: 3000 };
}

/// How many calls have begun, and the patience with the one in progress. That is 0 if there is none.
static BEGUN: AtomicU64 = AtomicU64::new(0);
static PATIENCE: AtomicU64 = AtomicU64::new(0);

/// Runs code of the user's. In a child, the process ends if that takes too long.
pub(in crate::exec) fn timed<T>(patience: Patience, code: impl FnOnce() -> T) -> T {
    BEGUN.fetch_add(1, Relaxed);
    let outer = PATIENCE.swap(patience.milliseconds, Relaxed);
    let result = code();
    PATIENCE.store(outer, Relaxed);
    result
}

/// Ends the process if a call takes too long, until the work `is_over`.
pub(super) fn watch(role: Role, is_over: impl Fn() -> bool) {
    let now = || (BEGUN.load(Relaxed), Instant::now(), processor_time(), probe::progress());
    let mut start = now();
    while !is_over() {
        std::thread::park_timeout(POLL);
        let (later, patience) = (now(), Duration::from_millis(PATIENCE.load(Relaxed)));
        if later.0 != start.0 || patience.is_zero() {
            start = later;
            continue;
        }
        // A scout has made this very call within its time.
        let is_scouted = matches!(role, Role::Worker(care) if care != Care::None);
        let patience = if is_scouted { Duration::from_millis(4 * Patience::FULL.milliseconds) } else { patience };
        let allowed = patience + PER_PROGRESS * later.3.wrapping_sub(start.3);
        let passed = later.1 - start.1;
        let worked = later.2.zip(start.2).map_or(passed / 4, |(later, start)| later - start);
        let is_blocked = worked < passed / 50 && passed > Duration::from_secs(1) + 2 * allowed;
        if worked > allowed || is_blocked {
            std::process::exit(OUT_OF_TIME);
        }
    }
}

#[cfg(unix)]
#[expect(unsafe_code)]
fn processor_time() -> Option<Duration> {
    let mut time = std::mem::MaybeUninit::uninit();
    // SAFETY: the call writes the time if it gives 0.
    let time = unsafe {
        (libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, time.as_mut_ptr()) == 0).then(|| time.assume_init())?
    };
    Some(Duration::new(time.tv_sec.try_into().ok()?, time.tv_nsec.try_into().ok()?))
}

#[cfg(not(unix))]
fn processor_time() -> Option<Duration> {
    None
}

/// Caps the memory of this process where the system allows, and keeps an abort from leaving a core file.
#[cfg(unix)]
#[expect(unsafe_code)]
pub(super) fn cap_memory() {
    const MAX_MEMORY: libc::rlim_t = (1 << 30) + (1 << 29);
    for (resource, most) in [(libc::RLIMIT_DATA, MAX_MEMORY), (libc::RLIMIT_CORE, 0)] {
        let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
        // SAFETY: both calls get a pointer to a live `rlimit`.
        unsafe {
            if libc::getrlimit(resource, &raw mut limit) == 0 {
                limit.rlim_cur = limit.rlim_cur.min(most);
                libc::setrlimit(resource, &raw const limit);
            }
        }
    }
}

#[cfg(not(unix))]
pub(super) fn cap_memory() {}
