//! Building tests quietly, for the compiler's errors and their places.

use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result, bail};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};

use super::{Features, Project};

/// One error of the compiler's.
pub struct CompileError {
    /// Its message, on one line.
    pub message: String,
    /// The files and byte offsets that it points at, the most telling first.
    pub places: Vec<(PathBuf, usize)>,
}

impl Project {
    /// The errors in building the tests of `targets`. There is at least one if the build fails.
    pub fn errors(&self, targets: &[&str]) -> Result<Vec<CompileError>> {
        Ok(self.compile(targets)?.0)
    }

    /// Those errors, and the features of what has been built.
    pub fn compile(&self, targets: &[&str]) -> Result<(Vec<CompileError>, Features)> {
        let mut cargo = self.test();
        cargo.args(targets).args(["--no-run", "--message-format=json", "--color=never"]).stderr(Stdio::piped());
        let output = cargo.output().context("cannot run Cargo")?;
        let (mut errors, mut binaries) = (Vec::new(), Vec::new());
        for message in Message::parse_stream(&output.stdout[..]) {
            match message? {
                Message::CompilerMessage(own)
                    if matches!(own.message.level, DiagnosticLevel::Error | DiagnosticLevel::Ice) =>
                {
                    errors.push(self.error(&own.message));
                }
                Message::CompilerArtifact(artifact) if artifact.profile.test => binaries.push(artifact),
                _ => {}
            }
        }
        if errors.is_empty() && !output.status.success() {
            bail!("the build failed:\n{}", String::from_utf8_lossy(&output.stderr).trim_end());
        }
        Ok((errors, self.features(&binaries)))
    }

    fn error(&self, diagnostic: &Diagnostic) -> CompileError {
        let mut spans: Vec<&DiagnosticSpan> = diagnostic.spans.iter().collect();
        spans.sort_by_key(|span| !span.is_primary);
        let with_calls = spans.into_iter().flat_map(|span| {
            std::iter::successors(Some(span), |span| span.expansion.as_ref().map(|expansion| &expansion.span))
        });
        let place = |span: &DiagnosticSpan| {
            Some((self.root().join(&span.file_name).canonicalize().ok()?, span.byte_start as usize))
        };
        let lines: Vec<_> = diagnostic.message.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        CompileError { message: lines.join("; "), places: with_calls.filter_map(place).collect() }
    }
}
