//! A temporary folder of source files to run the command in.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

pub struct Scratch(TempDir);

pub struct Output {
    /// There is none after a signal.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(path, text)| scratch.write(path, text));
        scratch
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.path().join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, contents).unwrap();
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_cargo-logicov"));
        command.arg("logicov").args(arguments).current_dir(self.path());
        command.env_remove("CARGO_TERM_COLOR").env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        let output = self.command(arguments).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code(), stdout, stderr }
    }

    /// What a command prints that has to succeed.
    pub fn stdout(&self, arguments: &[&str]) -> String {
        let output = self.run(arguments);
        assert_eq!(output.code, Some(0), "{}", output.stderr);
        output.stdout
    }

    /// Asserts that the command ends with `code`, and says `message`.
    #[track_caller]
    pub fn refuses(&self, arguments: &[&str], code: i32, message: &str) {
        let output = self.run(arguments);
        assert_eq!(output.code, Some(code), "{arguments:?}: {}", output.stderr);
        assert!(output.stderr.contains(message), "{arguments:?}: {}", output.stderr);
    }
}
