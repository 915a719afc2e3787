//! Catching panics without printing them, on this thread only.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe, PanicHookInfo};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use logicov_core::enums;
use logicov_core::wire::Wire;

/// What a call panics with if its future cannot go on.
pub(crate) const STALLED: &str = "the future never finishes, since nothing wakes it";

/// Why a call gave no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The choices build no arguments.
    NoArguments,
    /// `assume` rejects the arguments, or the oracle does.
    Inadmissible,
    /// The arguments fail an assertion that is a precondition.
    Violated,
    OutOfFuel,
    /// A mutant was about to make a call that the function does not make.
    Strayed,
    /// With this message.
    Panic(String),
    /// The call would take its process with it.
    Fatal(Fate),
}

/// How a call takes its process with it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// With this status.
    Abort(String),
    Exit(u32),
    Time,
    Memory,
    Stack,
}

enums! {
    Stop { 0 NoArguments, 1 Inadmissible, 2 OutOfFuel, 3 Panic(message), 4 Fatal(fate), 5 Strayed, 6 Violated }
    Fate { 0 Abort(status), 1 Exit(code), 2 Time, 3 Memory, 4 Stack }
}

impl Stop {
    /// Whether the call has run out of time, memory or stack, as a correct function may on a huge input.
    pub fn is_costly(&self) -> bool {
        matches!(self, Self::Fatal(Fate::Time | Fate::Memory | Fate::Stack))
    }

    /// Whether the call has panicked or ended its process, which a correct function does on no input.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Panic(_) | Self::Fatal(Fate::Abort(_) | Fate::Exit(_)))
    }

    /// Whether the call waits for something that only a runtime would do. It then says nothing of the function.
    pub fn lacks_runtime(&self) -> bool {
        matches!(self, Self::Panic(message) if message.starts_with(STALLED) || message.contains("context of a Tokio"))
    }

    /// The file and the line of a panic.
    pub fn place(&self) -> Option<(&str, usize)> {
        let Self::Panic(message) = self else { return None };
        let (file, line) = message.strip_suffix(')')?.rsplit_once(" (at ")?.1.rsplit_once(':')?;
        Some((file, line.parse().ok()?))
    }

    /// Whether it is the panic of an operator, or of a standard method such as `pow`, whose result does not fit its type.
    pub fn is_overflow(&self) -> bool {
        let Self::Panic(message) = self else { return false };
        message.starts_with("attempt to ") && message.contains(" with overflow")
            || message.starts_with("overflow when ")
    }
}

thread_local! {
    /// While a panic would be caught: the place of the last one.
    static CATCHING: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Unwinds to [`catch`], past every panic hook.
pub(super) fn stop(reason: Stop) -> ! {
    panic::resume_unwind(Box::new(reason))
}

/// Whether the hook is set. A user's `set_hook` drops it, and it is then set again, around theirs.
static IS_SET: AtomicBool = AtomicBool::new(false);

struct Hook(Box<dyn Fn(&PanicHookInfo) + Send + Sync>);

impl Hook {
    fn set() {
        static SETTING: Mutex<()> = Mutex::new(());
        // A panicking thread may not change the hook.
        if IS_SET.load(Ordering::Acquire) || std::thread::panicking() {
            return;
        }
        let _alone = SETTING.lock();
        if !IS_SET.load(Ordering::Acquire) {
            let hook = Self(panic::take_hook());
            panic::set_hook(Box::new(move |info| hook.call(info)));
            IS_SET.store(true, Ordering::Release);
        }
    }

    fn call(&self, info: &PanicHookInfo) {
        let place =
            || info.location().map(|place| format!(" (at {}:{})", place.file(), place.line())).unwrap_or_default();
        let caught = CATCHING.try_with(|catching| catching.borrow_mut().as_mut().map(|last| *last = place()));
        if !matches!(caught, Ok(Some(()))) {
            self.0(info);
        }
    }
}

impl Drop for Hook {
    fn drop(&mut self) {
        IS_SET.store(false, Ordering::Release);
    }
}

/// Runs `call`. A panic anywhere else still goes to the user's hook.
pub(crate) fn catch(call: &mut dyn FnMut()) -> Result<(), Stop> {
    Hook::set();
    let outer = CATCHING.replace(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(call));
    let place = CATCHING.replace(outer).unwrap_or_default();
    result.map_err(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        // That is how a collection refuses a size that no machine has the memory for.
        let is_too_large = text.is_some_and(|text| text.ends_with("capacity overflow"));
        let stop = payload.downcast_ref::<Stop>().cloned().or(is_too_large.then_some(Stop::Fatal(Fate::Memory)));
        stop.unwrap_or_else(|| Stop::Panic(format!("{}{place}", text.unwrap_or("a panic without a message"))))
    })
}

/// Does `work` so that no unwinding within it poisons a lock that it takes.
///
/// A guard poisons its lock only if the thread began to panic after the lock was taken. So `work` is done in a
/// destructor, while the thread is already unwinding.
pub(crate) fn sparing_locks<T>(work: impl FnOnce() -> T) -> T {
    struct OnDrop<F: FnMut()>(F);

    impl<F: FnMut()> Drop for OnDrop<F> {
        fn drop(&mut self) {
            self.0();
        }
    }

    Hook::set();
    let (mut work, mut result) = (Some(work), None);
    let unwound = panic::catch_unwind(AssertUnwindSafe(|| {
        let _guard = OnDrop(|| result = work.take().map(|work| panic::catch_unwind(AssertUnwindSafe(work))));
        panic::resume_unwind(Box::new(()))
    }));
    result.unwrap_or(unwound).unwrap_or_else(|payload| panic::resume_unwind(payload))
}
