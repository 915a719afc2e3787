//! What was tested: the commit, and how it was built.

use std::path::PathBuf;

use serde::Serialize;

use crate::cargo::recording::Recording;
use crate::cargo::toolchain::Toolchain;
use crate::cargo::{Features, Project};
use crate::git::Repository;

#[derive(Clone, Serialize)]
pub struct Build {
    pub compiler: Option<String>,
    pub target: Option<String>,
    pub profile: String,
    pub features: Features,
    pub commit: Option<String>,
    /// Whether the sources differ from that commit.
    pub dirty: Option<bool>,
    /// The folder of the workspace on this machine.
    #[serde(skip)]
    pub root: PathBuf,
    /// The top of the repository around that, or else the same, with no link in the path.
    #[serde(skip)]
    pub top: PathBuf,
}

impl Build {
    pub(super) fn of(project: &Project, recording: &Recording) -> Self {
        let (root, Toolchain { compiler, target, profile }) = (project.root().to_owned(), project.toolchain());
        let repository = Repository::of(&root).ok();
        let commit = repository.as_ref().and_then(|repository| repository.commit("HEAD"));
        let dirty = repository.as_ref().filter(|_| commit.is_some()).map(Repository::is_dirty);
        let top = repository.map_or_else(|| root.canonicalize().unwrap_or(root.clone()), |repository| repository.top);
        Self { compiler, target, profile, features: recording.features.clone(), commit, dirty, root, top }
    }

    /// Each thing that is known, after its label.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let of_package =
            |(name, on): (&String, &Vec<String>)| (!on.is_empty()).then(|| format!("{name}: {}", on.join(", ")));
        let features = self.features.iter().filter_map(of_package).collect::<Vec<_>>().join("; ");
        let features = if features.is_empty() { "none".to_owned() } else { features };
        let changes = if self.dirty == Some(true) { ", with uncommitted changes" } else { "" };
        let facts = [
            ("compiler", self.compiler.clone()),
            ("target", self.target.clone()),
            ("profile", Some(self.profile.clone())),
            ("features", Some(features).filter(|_| !self.features.is_empty())),
            ("commit", self.commit.as_ref().map(|commit| format!("{commit}{changes}"))),
        ];
        facts.into_iter().filter_map(|(label, value)| Some((label, value?))).collect()
    }
}
