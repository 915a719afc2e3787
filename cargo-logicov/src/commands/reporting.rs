//! What `report` and `measure` share: their flags, and printing, writing and judging a finished report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Status;
use crate::cargo::Selection;
use crate::cargo::recording::NOTHING_ANNOTATED;
use crate::coverage::Report;
use crate::render::{html, text};
use crate::terminal;

#[derive(clap::Args)]
pub struct Reporting {
    /// Write the report as JSON to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the report as one HTML page to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Fail if the coverage level over all functions is below this
    #[arg(long, value_name = "PERCENT", value_parser = percent, allow_negative_numbers = true)]
    fail_under: Option<f64>,
    /// Print the requirements that are met too
    #[arg(short, long)]
    verbose: bool,
    #[command(flatten)]
    pub selection: Selection,
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.strip_suffix('%').unwrap_or(text).parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("expected a number from 0 to 100")
}

impl Reporting {
    pub(super) fn deliver(&self, report: &Report) -> Result<Status> {
        if report.functions.is_empty() && report.level.counted == 0 {
            report.warnings.iter().for_each(terminal::warn);
            if report.warnings.is_empty() {
                bail!(NOTHING_ANNOTATED);
            }
            bail!("there is no function to report on");
        }
        // A reader that has had enough, such as `head`, must not turn a failure into a success.
        match text::print(&mut anstream::stdout().lock(), report, self.verbose).and_then(|()| io::stdout().flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            printed => printed?,
        }
        report.warnings.iter().for_each(terminal::warn);
        if let Some(path) = &self.json {
            write(path, &(serde_json::to_string_pretty(report)? + "\n"))?;
        }
        if let Some(path) = &self.html {
            write(path, &html::page(report))?;
        }
        let missed = self.fail_under.filter(|&least| !report.level.reaches(least));
        if let Some(least) = missed {
            terminal::error(format!("the coverage level is {}, which does not reach {least}%", report.level));
        }
        if !report.passed {
            terminal::error("some tests failed");
            return Ok(Status::TestsFailed);
        }
        Ok(if missed.is_some() { Status::BelowThreshold } else { Status::Success })
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    terminal::progress("Wrote", path.display());
    Ok(())
}
