//! `cargo logicov scan`: the predicates of a codebase, most complex first.

mod print;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};

use super::Status;
use crate::findings::{Wanted, survey};
use crate::index::files::{Files, files_of, files_under};
use crate::index::source;
use crate::{cargo, terminal};

#[derive(clap::Args)]
pub struct Scan {
    /// A file or a folder; it needs no Cargo.toml [default: the current package]
    #[arg(conflicts_with_all = ["Workspace", "Manifest"])]
    path: Option<PathBuf>,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Leave out functions with fewer clauses, unless they are annotated or have a redundant one
    #[arg(long, value_name = "N", default_value_t = 2)]
    min_clauses: usize,
    #[command(flatten)]
    workspace: clap_cargo::Workspace,
    #[command(flatten)]
    manifest: clap_cargo::Manifest,
    /// The code of every feature is scanned, whichever are named.
    #[command(flatten)]
    _features: clap_cargo::Features,
}

impl Scan {
    pub(super) fn run(self) -> anyhow::Result<Status> {
        let files = self.files()?;
        let (findings, _) = source::workers()?.install(|| survey(files, Wanted::Clauses(self.min_clauses)));

        findings.skipped.iter().for_each(terminal::warn);
        let text = if self.json { serde_json::to_string_pretty(&findings)? } else { print::findings(&findings) };
        writeln!(anstream::stdout(), "{text}")?;
        if findings.files == 0 {
            bail!("found no Rust file that can be read");
        }
        Ok(Status::Success)
    }

    fn files(&self) -> anyhow::Result<Files> {
        if let Some(path) = &self.path {
            path.metadata().with_context(|| format!("cannot read {}", path.display()))?;
            return Ok(files_under(path));
        }
        let metadata = cargo::metadata(&self.manifest).map_err(|error| {
            anyhow!("{error:#}\n\nhelp: a file or a folder needs no package, as in `cargo logicov scan .`")
        })?;
        Ok(files_of(&cargo::selected(&metadata, &self.workspace)?))
    }
}
