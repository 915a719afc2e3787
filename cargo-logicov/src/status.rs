//! How the command ends.

use std::process::ExitCode;

use crate::terminal;

/// An exit code. 2, for wrong usage, is clap's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Success = 0,
    Error = 1,
    BuildFailed = 3,
    TestsFailed = 4,
    BelowThreshold = 5,
    Pending = 6,
}

impl Status {
    pub const HELP: &str = "\
Exit codes:
  0  Success
  1  The command could not do its work
  2  Wrong usage
  3  The package does not build
  4  A test failed
  5  Coverage is below --fail-under
  6  Rows still wait for approval";
}

pub fn exit(result: anyhow::Result<Status>) -> ExitCode {
    let is_closed = |error: &anyhow::Error| {
        error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    };
    let status = result.unwrap_or_else(|error| {
        // As after `| head`.
        if is_closed(&error) {
            return Status::Success;
        }
        terminal::error(format!("{error:#}"));
        Status::Error
    });
    ExitCode::from(status as u8)
}
