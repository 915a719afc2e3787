//! A temporary folder of source files to run the command in.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::ran::Ran;

pub struct Scratch(TempDir);

/// Writes a file, and the folders that it needs.
pub fn write(path: &Path, contents: impl AsRef<[u8]>) {
    std::fs::create_dir_all(path.parent().unwrap()).unwrap();
    std::fs::write(path, contents).unwrap();
}

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        write(&self.0.path().join(path), contents);
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-logicov"));
        command.arg("logicov").args(arguments).current_dir(self.0.path());
        command.env_remove("CARGO_TERM_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs the command, which must exit with `code`.
    #[track_caller]
    pub fn run(&self, arguments: &[&str], code: i32) -> Ran {
        Ran::of(&mut self.command(arguments), "").exits(code)
    }
}
