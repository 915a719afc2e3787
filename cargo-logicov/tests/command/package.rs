//! Scratch packages that use logicov, and calls of the command on them.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub struct Package {
    pub root: PathBuf,
}

pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// All packages build here, so that logicov is compiled once for `report` and once for `measure`.
pub fn target() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("packages/target")
}

fn repository() -> &'static Path {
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

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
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

    pub fn cargo_test(&self) -> Ran {
        Ran::of(self.within(env!("CARGO")).args(["test", "--lib"]), "")
    }
}

impl Ran {
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(self, text: &str) -> Self {
        assert!(self.stdout.contains(text), "no {text:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.stderr.contains(text), "no {text:?} in:\n{}", self.stderr);
        self
    }
}

/// The `key` of each element of `list`.
pub fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|element| &element[key]).collect()
}

/// The only function of this name in a JSON report.
#[track_caller]
pub fn function<'a>(report: &'a Value, name: &str) -> &'a Value {
    let found: Vec<_> = report["functions"].as_array().unwrap().iter().filter(|own| own["name"] == name).collect();
    assert_eq!(found.len(), 1, "{name} in {:?}", each(&report["functions"], "name"));
    found[0]
}

/// The requirements of a function's first criterion.
#[track_caller]
pub fn requirements<'a>(report: &'a Value, name: &str) -> &'a Value {
    &function(report, name)["criteria"][0]["requirements"]
}
