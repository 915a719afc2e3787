//! How the command ends, and the lines in which it says what it is doing.

use std::fmt::Display;
use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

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

/// Says what is being done, as Cargo does.
pub fn progress(verb: &str, what: impl Display) {
    let style = AnsiColor::Green.on_default().bold();
    anstream::eprintln!("{style}{verb:>12}{style:#} {what}");
}

pub fn warn(what: impl Display) {
    label(AnsiColor::Yellow.on_default().bold(), "warning", what);
}

pub fn error(what: impl Display) {
    label(AnsiColor::Red.on_default().bold(), "error", what);
}

fn label(style: Style, label: &str, what: impl Display) {
    anstream::eprintln!("{style}{label}{style:#}: {what}");
}

pub fn exit(result: anyhow::Result<Status>) -> ExitCode {
    let is_closed = |error: &anyhow::Error| {
        error.downcast_ref::<std::io::Error>().is_some_and(|error| error.kind() == std::io::ErrorKind::BrokenPipe)
    };
    let status = result.unwrap_or_else(|fault| {
        // As after `| head`.
        if is_closed(&fault) {
            return Status::Success;
        }
        error(format!("{fault:#}"));
        Status::Error
    });
    ExitCode::from(status as u8)
}
