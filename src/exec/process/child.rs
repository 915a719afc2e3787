//! A child process, as its parent sees it.

use std::collections::VecDeque;
use std::io::{self, BufReader, Write};
use std::process::{self, ChildStderr, Command, Stdio};

use logicov_core::wire::Wire;

use super::{OUT_OF_TIME, POISONED, ROLE, Role, encode, frame, next_frame};
use crate::probe::Fate;

/// The last lines of a child's own output that are kept.
const TAIL: usize = 8;

/// The test program, started again to run one test in a role.
pub(crate) struct Child {
    process: process::Child,
    messages: BufReader<ChildStderr>,
    /// The last that it has written, other than messages. The standard library says there why it aborts.
    tail: VecDeque<String>,
}

/// Why a child has sent no more.
pub(crate) enum End {
    Fatal(Fate),
    /// A lock of the user's is poisoned in it.
    Poisoned,
}

impl Child {
    /// Starts the test with this path, and waits until it has taken up its role.
    pub fn start(test: &str, role: Role) -> io::Result<Self> {
        let mut process = Command::new(std::env::current_exe()?)
            .args([test, "--exact", "--include-ignored", "--nocapture", "--test-threads=1", "--color=never"])
            .env(ROLE, encode(&role))
            // A backtrace in an error would make equal errors print differently, and each call slow.
            .envs([("RUST_BACKTRACE", "0"), ("RUST_LIB_BACKTRACE", "0")])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()?;
        let messages = BufReader::new(process.stderr.take().ok_or(io::ErrorKind::BrokenPipe)?);
        let mut child = Self { process, messages, tail: VecDeque::new() };
        match child.receive::<Role>() {
            Ok(_) => Ok(child),
            Err(_) => Err(io::Error::other(format!(
                "it ended before it ran `{test}`: {}",
                Vec::from(child.tail.clone()).join(" ")
            ))),
        }
    }

    /// Sends `message`. If the child has ended, the next [`receive`](Self::receive) says why.
    pub fn send(&mut self, message: &impl Wire) {
        _ = self.process.stdin.as_mut().map(|pipe| pipe.write_all(frame(message).as_bytes()));
    }

    /// The child's next message, or why there is none.
    pub fn receive<T: Wire>(&mut self) -> Result<T, End> {
        self.tail.clear();
        let mut keep = |line: &str| {
            self.tail.extend((!line.is_empty()).then(|| line.to_owned()));
            self.tail.drain(..self.tail.len().saturating_sub(TAIL));
        };
        let message = next_frame(&mut self.messages, &mut keep).and_then(|text| T::take(&mut text.as_str()));
        message.ok_or_else(|| self.end())
    }

    fn end(&mut self) -> End {
        let status = self.process.wait();
        let says = |words: &str| self.tail.iter().any(|line| line.contains(words));
        End::Fatal(match status.as_ref().map(process::ExitStatus::code) {
            Ok(Some(POISONED)) => return End::Poisoned,
            Ok(Some(OUT_OF_TIME)) => Fate::Time,
            _ if says("has overflowed its stack") => Fate::Stack,
            _ if says("memory allocation of") => Fate::Memory,
            // On Windows, an abort is a code with the top bit set.
            Ok(Some(code @ 0..)) => Fate::Exit(code.unsigned_abs()),
            _ => Fate::Abort(status.map_or_else(|error| error.to_string(), |status| status.to_string())),
        })
    }
}

/// Waiting closes the child's standard input, upon which it exits. So it leaves its coverage data, and no zombie.
impl Drop for Child {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = io::copy(&mut self.messages, &mut io::sink());
        _ = self.process.wait();
    }
}
