//! `cargo logicov report`: runs the generated tests, and says what they cover.

use anyhow::Result;

use crate::coverage::{self, Kind};
use crate::output::Output;
use crate::run::cargo::{Project, Selection};
use crate::run::{Recorder, names};
use crate::status::Status;

#[derive(clap::Args)]
pub struct Report {
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    selection: Selection,
}

impl Report {
    pub fn run(self) -> Result<Status> {
        let project = Project::open(&self.selection)?;
        let Some(built) = project.build(&["--tests"])? else { return Ok(Status::BuildFailed) };
        let recording = Recorder::new(&project)?.run(&built, names::is_generated, "generated test")?;
        self.output.deliver(&coverage::assemble(Kind::Report, &project, &recording))
    }
}
