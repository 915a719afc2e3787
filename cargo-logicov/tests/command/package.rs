//! Scratch packages that use logicov, and calls of the command on them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::ran::Ran;
use crate::scratch;

pub struct Package {
    pub root: PathBuf,
}

/// All packages build here, so that logicov is not compiled for each.
pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages/target")
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The manifest of a package that has logicov in the table `dependencies`.
pub fn manifest(name: &str, dependencies: &str) -> String {
    format!("[package]\nname = {name:?}\nedition = \"2024\"\n[{dependencies}]\nlogicov.path = {:?}\n", repository())
}

impl Package {
    /// A fresh package with this library. No other test may use `name`. `more` ends its manifest,
    /// in the table `workspace`.
    pub fn new(name: &str, dependencies: &str, library: &str, more: &str) -> Self {
        let package = Self { root: target().with_file_name(name) };
        if package.root.exists() {
            fs::remove_dir_all(&package.root).unwrap();
        }
        let profile = "[profile.dev]\ndebug = false\nincremental = false\n";
        package.write("Cargo.toml", &format!("{}{profile}[workspace]\n{more}", manifest(name, dependencies)));
        package.write("Cargo.lock", &fs::read_to_string(repository().join("Cargo.lock")).unwrap());
        package.write("src/lib.rs", library);
        package
    }

    /// The same for a package that does not depend on logicov.
    pub fn plain(name: &str, library: &str, more: &str) -> Self {
        let package = Self::new(name, "dependencies", library, "");
        package.write("Cargo.toml", &format!("[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n{more}"));
        package
    }

    pub fn write(&self, path: &str, text: &str) {
        scratch::write(&self.root.join(path), text);
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn json(&self, path: &str) -> Value {
        serde_json::from_str(&self.read(path)).unwrap()
    }

    fn within(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.root).env("CARGO", env!("CARGO")).env("CARGO_TARGET_DIR", target());
        command.env("CARGO_NET_OFFLINE", "true");
        for variable in ["CARGO_TERM_COLOR", "CLICOLOR_FORCE", "NO_COLOR", "RUST_TEST_THREADS"] {
            command.env_remove(variable);
        }
        command
    }

    /// `cargo logicov`, with `arguments` split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.within(env!("CARGO_BIN_EXE_cargo-logicov"));
        command.arg("logicov").args(arguments.split(' '));
        command
    }

    /// Runs `cargo logicov`, which must exit with `code`.
    #[track_caller]
    pub fn run(&self, arguments: &str, code: i32) -> Ran {
        Ran::of(&mut self.command(arguments), "").exits(code)
    }

    /// Runs git, which must succeed, with `arguments` split at spaces and none of the user's settings.
    #[track_caller]
    pub fn git(&self, arguments: &str) -> Ran {
        let mut git = self.within("git");
        git.env("GIT_CONFIG_GLOBAL", self.root.join("none")).args(["-c", "user.name=a", "-c", "user.email=a@a"]);
        Ran::of(git.args(arguments.split(' ')), "").exits(0)
    }

    pub fn cargo_test(&self) -> Ran {
        Ran::of(self.within(env!("CARGO")).args(["test", "--lib"]), "")
    }
}
