//! What `report` and `measure` share: their flags, and printing, writing and judging a finished report.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Status;
use crate::cargo::recording::NOTHING_ANNOTATED;
use crate::cargo::{Project, Selection};
use crate::coverage::{Kind, Report, Since};
use crate::render::{annotations, cobertura, html, lcov, markdown, text};
use crate::terminal;

#[derive(clap::Args)]
pub struct Reporting {
    /// Write the report as JSON to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write the report as one HTML page to this file
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write a summary in Markdown to this file, such as $GITHUB_STEP_SUMMARY
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Write an lcov tracefile, with MC/DC records, to this file
    #[arg(long, value_name = "FILE")]
    lcov: Option<PathBuf>,
    /// Write Cobertura XML to this file
    #[arg(long, value_name = "FILE")]
    cobertura: Option<PathBuf>,
    /// Print an annotation for GitHub Actions at each requirement that is not met
    #[arg(long)]
    annotations: bool,
    /// Limit the report and --fail-under to the conditions on lines changed since this git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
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
    /// The selected project. A wrong `--since` is refused here, before anything is built.
    pub(super) fn project(&self) -> Result<Project> {
        let project = Project::open(&self.selection)?;
        if let Some(revision) = &self.since {
            Since::base(project.root(), revision)?;
        }
        Ok(project)
    }

    pub(super) fn deliver(&self, report: &Report) -> Result<Status> {
        if report.functions.is_empty() && report.level.counted == 0 {
            report.warnings.iter().for_each(terminal::warn);
            if report.warnings.is_empty() {
                bail!(NOTHING_ANNOTATED);
            }
            bail!("there is no function to report on");
        }
        let limited = self.since.as_ref().map(|revision| report.since(revision)).transpose()?;
        let (whole, report) = (report, limited.as_ref().unwrap_or(report));
        // A reader that has had enough, such as `head`, must not turn a failure into a success.
        match self.print(report) {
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
        if let Some(path) = &self.markdown {
            write(path, &markdown::summary(report))?;
        }
        // The readers of these two take a line that is left out for one with nothing to cover.
        if let Some(path) = &self.lcov {
            write(path, &lcov::tracefile(whole))?;
        }
        if let Some(path) = &self.cobertura {
            write(path, &cobertura::document(whole)?)?;
        }
        let missed = self.fail_under.filter(|&least| !report.is_untouched() && !report.level.reaches(least));
        if let Some(least) = missed {
            let scope = self.since.as_ref().map(|since| format!(" of the changes since {since}")).unwrap_or_default();
            let waiver = match report.command {
                Kind::Measure => "write `// logicov: waive(reason = \"..\")` beside it",
                Kind::Report => "add `waive(..)` to its attribute",
            };
            terminal::error(format!(
                "the coverage level{scope} is {}, which does not reach {least}%\n\nhelp: where no test can close a gap, {waiver}",
                report.level
            ));
        }
        if !report.passed {
            terminal::error("some tests failed");
            return Ok(Status::TestsFailed);
        }
        Ok(if missed.is_some() { Status::BelowThreshold } else { Status::Success })
    }

    fn print(&self, report: &Report) -> io::Result<()> {
        let out = &mut anstream::stdout().lock();
        let text = |out: &mut dyn Write| text::print(out, report, self.verbose);
        if self.annotations { annotations::print(out, report, text) } else { text(out) }?;
        out.flush()
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| std::fs::write(path, text));
    written.with_context(|| format!("cannot write {}", path.display()))?;
    terminal::progress("Wrote", path.display());
    Ok(())
}
