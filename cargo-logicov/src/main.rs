//! `cargo logicov`: finds predicates, and reports and measures their logic coverage.

mod analysis;
mod cargo;
mod coverage;
mod explain;
mod html;
mod measure;
mod output;
mod report;
mod review;
mod run;
mod scan;
mod source;
mod status;
mod summary;
mod terminal;
mod words;

use std::process::ExitCode;

use clap::{ColorChoice, Parser, Subcommand};

use crate::status::Status;

/// Cargo passes the name of the subcommand as the first argument.
#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cargo {
    Logicov(Logicov),
}

/// Finds predicates, and reports and measures their logic coverage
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
    /// List the predicates of a codebase, most complex first, without compiling it
    Scan(scan::Scan),
    /// Show the clauses of an expression or a function, and the rows that cover them
    Explain(explain::Explain),
    /// Run the generated tests, and report what they cover
    Report(report::Report),
    /// Show the rows that wait for approval, to accept or reject
    Review(review::Review),
    /// Run your own tests, and report the MC/DC level that they reach
    Measure(measure::Measure),
}

fn main() -> ExitCode {
    let Cargo::Logicov(Logicov { color, command }) = Cargo::parse();
    match color {
        ColorChoice::Always => anstream::ColorChoice::Always,
        ColorChoice::Never => anstream::ColorChoice::Never,
        ColorChoice::Auto => anstream::ColorChoice::Auto,
    }
    .write_global();
    status::exit(match command {
        Command::Scan(scan) => scan.run(),
        Command::Explain(explain) => explain.run(),
        Command::Report(report) => report.run(),
        Command::Review(review) => review.run(),
        Command::Measure(measure) => measure.run(),
    })
}
