//! The processes in which the user's code runs.
//!
//! A test never calls that code itself. It starts the test program again, as a *worker*, which does the whole test and
//! sends back what it came to. Whatever ends the worker leaves the test program alive.
//!
//! A worker that has ended is started again to work with care. It then has each call tried first by a *scout*, which is
//! the test program once more, and makes only the calls that the scout has survived. So a fatal input costs a new scout
//! and not the search so far, and a function that is never fatal pays nothing per call.

mod child;
mod limits;
mod parent;
pub(crate) mod scout;

use logicov_core::enums;
use logicov_core::wire::Wire;

pub(crate) use self::child::{Child, End};
pub(super) use self::limits::{Patience, timed};
pub(crate) use self::parent::Parent;

/// The environment variable that keeps everything in the process of the test, for a debugger.
pub(crate) const IN_PROCESS: &str = "LOGICOV_IN_PROCESS";

/// The environment variable that tells a child its [`Role`].
const ROLE: &str = "LOGICOV_ROLE";

/// What starts a message from a child, on its standard error. The user's code may write there too.
const MARK: &str = "\u{1}logicov ";

/// The exit codes of a child whose call has taken too long, and of a worker that has met a poisoned lock.
const OUT_OF_TIME: i32 = 113;
const POISONED: i32 = 114;

/// Which calls a worker keeps out of its own process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Care {
    None,
    /// Those that end a process, or do not return.
    Fatal,
    /// Those that unwind, too. They poison a lock of the user's, after which no later call would be right.
    Unwinding,
}

/// What a child is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Worker(Care),
    Scout(Care),
}

enums! {
    Care { 0 None, 1 Fatal, 2 Unwinding }
    Role { 0 Worker(care), 1 Scout(care) }
}

/// The role of this process, unless it is the test program itself.
pub(crate) fn role() -> Option<Role> {
    static OWN: std::sync::LazyLock<Option<Role>> =
        std::sync::LazyLock::new(|| Role::take(&mut std::env::var(ROLE).ok()?.as_str()));
    *OWN
}

/// Whether the tests are to start no process.
pub(crate) fn stays_in_process() -> bool {
    cfg!(any(miri, target_family = "wasm")) || std::env::var_os(IN_PROCESS).is_some_and(|value| value == "1")
}

fn encode(message: &impl Wire) -> String {
    let mut text = String::new();
    message.put(&mut text);
    text
}

/// `message` as it is sent: on a line of its own its length, and then its text.
fn frame(message: &impl Wire) -> String {
    let text = encode(message);
    format!("\n{MARK}{}\n{text}", text.len())
}

/// The text of the next message in `stream`, until that ends. Each other line goes to `stray`.
fn next_frame(stream: &mut impl std::io::BufRead, stray: &mut dyn FnMut(&str)) -> Option<String> {
    use std::io::{BufRead, Read};
    loop {
        let mut line = Vec::new();
        stream.take(1 << 12).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
        let line = String::from_utf8_lossy(&line);
        match line.strip_prefix(MARK).and_then(|length| length.trim_end().parse().ok()) {
            Some(length) => {
                let mut text = String::new();
                return (stream.take(length).read_to_string(&mut text).ok()? as u64 == length).then_some(text);
            }
            None => stray(line.trim_end()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{frame, next_frame};

    #[test]
    fn messages_are_found_among_whatever_else_is_written() {
        let [first, second] = ["two\nlines", ""].map(|text| frame(&text.to_owned()));
        let mut stream = [b"no newline \xff", first.as_bytes(), &[b'x'; 10_000], second.as_bytes()].concat();
        stream.extend(&first.as_bytes()[..first.len() - 1]);
        let (mut stream, mut stray) = (&stream[..], 0);
        let texts: Vec<_> = std::iter::from_fn(|| next_frame(&mut stream, &mut |line| stray += line.len())).collect();
        assert_eq!(texts, ["Itwo\nlines", "@"]);
        assert_eq!(stray, "no newline \u{fffd}".len() + 10_000);
    }
}
