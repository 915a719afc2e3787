//! The command line: one module for each subcommand, and the exit codes.

mod add;
mod explain;
mod measure;
mod report;
mod reporting;
mod review;
mod scan;

use std::io;
use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

use self::reporting::Reporting;
use crate::terminal;

/// Cargo passes the name of the subcommand as the first argument.
#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cargo {
    Logicov(Logicov),
}

/// Writes MC/DC tests, and reports the level that they or your own tests reach
#[derive(clap::Args)]
#[command(version, display_name = "cargo-logicov", after_help = Status::HELP)]
struct Logicov {
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", env = "CARGO_TERM_COLOR", default_value_t)]
    color: ColorChoice,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// List the functions worth annotating, those with the most clauses first, without compiling
    Scan(scan::Scan),
    /// Write the attributes, derives and dev-dependency that give functions their tests
    Add(add::Add),
    /// Show the clauses of an expression or a function, and the rows that cover them
    Explain(explain::Explain),
    /// Run the generated tests, and report what they cover
    Report(Reporting),
    /// Show the rows that wait for approval, to accept or reject
    Review(review::Review),
    /// Run your own tests, and report the MC/DC level that they reach
    Measure(measure::Measure),
}

/// An exit code. 2, for wrong usage, is clap's.
enum Status {
    Success = 0,
    Error = 1,
    BuildFailed = 3,
    TestsFailed = 4,
    BelowThreshold = 5,
    Pending = 6,
}

impl Status {
    const HELP: &str = "\
Exit codes:
  0  Success
  1  The command could not do its work
  2  Wrong usage
  3  The package does not build
  4  A test failed
  5  The level is below --fail-under
  6  Rows still wait for approval";
}

/// Does what the arguments of this process ask.
pub fn main() -> ExitCode {
    if let Some(compiled) = crate::measure::wrapper::run() {
        return compiled.unwrap_or_else(|error| {
            terminal::error(format!("{error:#}"));
            ExitCode::FAILURE
        });
    }
    let Cargo::Logicov(Logicov { color, command }) = Cargo::parse();
    match color {
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
        ColorChoice::Auto => anstream::ColorChoice::Auto,
    }
    .write_global();
    let result = match command {
        Command::Scan(scan) => scan.run(),
        Command::Add(add) => add.run(),
        Command::Explain(explain) => explain.run(),
        Command::Report(options) => report::run(&options),
        Command::Review(review) => review.run(),
        Command::Measure(measure) => measure.run(),
    };
    let status = result.unwrap_or_else(|error| match error.downcast_ref().map(io::Error::kind) {
        // The reader of the output has had enough, as after `| head`.
        Some(io::ErrorKind::BrokenPipe) => Status::Success,
        _ => {
            terminal::error(format!("{error:#}"));
            Status::Error
        }
    });
    ExitCode::from(status as u8)
}

/// `FILE:LINE`, or `FILE:LINE:COLUMN` as rustc prints it. No expression ends so.
fn location(text: &str) -> Option<(&std::path::Path, usize)> {
    let (file, line) = text.rsplit_once(':')?;
    let line = line.parse().ok()?;
    location(file).or(Some((std::path::Path::new(file), line)))
}
