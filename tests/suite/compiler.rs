//! Compiling one file against logicov, and running its tests. This is far quicker than a Cargo
//! package for each.

use std::collections::BTreeMap;
use std::env::consts::DLL_SUFFIX;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::libtest::{self, TestStatus};

/// When a test binary is taken to hang. None needs more than a few seconds.
const HANG: Duration = Duration::from_secs(90);

/// The crates of the features, which a case gets only if it names one. With serde_json, fewer comparisons can be inferred.
const OPTIONAL: &str = "arrayvec bytes chrono heapless indexmap rust_decimal serde_json smallvec time url uuid";

static USUAL: LazyLock<Vec<String>> = LazyLock::new(|| dependencies("arbitrary"));
static ALL: LazyLock<Vec<String>> = LazyLock::new(|| dependencies(&format!("arbitrary {OPTIONAL}")));

/// Whether a path in `source` starts with an optional crate.
fn names_optional_crate(source: &str) -> bool {
    let paths = source.split(|character: char| !character.is_alphanumeric() && !"_:".contains(character));
    paths.filter_map(|path| path.split_once("::")).any(|(first, _)| OPTIONAL.split(' ').any(|name| name == first))
}

/// The arguments that give rustc logicov with these `features`, and their crates.
fn dependencies(features: &str) -> Vec<String> {
    // With an example, the dependencies get the features that they have in these tests, and are not built again.
    let arguments =
        ["build", "--package=logicov", "--features", features, "--example=leap_year", "--message-format=json"];
    let built = Command::new(env!("CARGO")).args(arguments).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    let messages: Vec<Value> = json_lines(&built.stdout).collect();
    let library = |name: &str| {
        let artifacts = messages.iter().filter(|message| message["target"]["name"] == name);
        let mut files = artifacts.flat_map(|artifact| artifact["filenames"].as_array().into_iter().flatten());
        files
            .find_map(|file| file.as_str().filter(|file| file.ends_with(".rlib") || file.ends_with(DLL_SUFFIX)))
            .unwrap()
    };
    let folder = Path::new(library("arbitrary")).parent().unwrap().display();
    let mut arguments: Vec<_> = features
        .split(' ')
        .chain(["logicov", "anyhow", "async_trait", "tokio"])
        .map(|name| format!("--extern={name}={}", library(name)))
        .collect();
    arguments.push(format!("-Ldependency={folder}"));
    arguments
}

/// The arguments that give rustc the crates in `tests/libraries`, built as Cargo would but for the last.
static OWN_LIBRARIES: LazyLock<Vec<String>> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("own libraries");
    std::fs::create_dir_all(&folder).unwrap();
    let mut arguments = vec![format!("-Ldependency={}", folder.display())];
    for (name, more) in [("shadows", ",dep-info"), ("relay", ",dep-info"), ("sourceless", "")] {
        let mut rustc = Command::new("rustc");
        rustc.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/libraries/{name}.rs")));
        rustc.args([
            "--crate-type=lib",
            "--edition=2024",
            "-Cextra-filename=-0",
            &format!("--emit=link,metadata{more}"),
        ]);
        assert!(rustc.arg("--out-dir").arg(&folder).args(&arguments).status().unwrap().success());
        arguments.push(format!("--extern={name}={}", folder.join(format!("lib{name}-0.rlib")).display()));
    }
    arguments
});

fn json_lines(output: &[u8]) -> impl Iterator<Item = Value> {
    output.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}

pub struct Diagnostic {
    pub is_error: bool,
    /// The message, with its notes and the labels of its spans.
    pub message: String,
    /// The source text that it points at.
    pub at: String,
    pub rendered: String,
}

impl Diagnostic {
    fn new(json: &Value) -> Self {
        let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let messages = std::iter::once(json.clone()).chain(list(&json["children"])).map(|part| text(&part["message"]));
        let labels = list(&json["spans"]).into_iter().map(|span| text(&span["label"]));
        let primary = list(&json["spans"]).into_iter().filter(|span| span["is_primary"] == true);
        let highlighted = primary.flat_map(|span| list(&span["text"])).map(|line| {
            let [start, end] = ["highlight_start", "highlight_end"].map(|key| line[key].as_u64().unwrap() as usize - 1);
            text(&line["text"]).chars().take(end).skip(start).collect::<String>()
        });
        Self {
            is_error: json["level"] == "error",
            message: messages.chain(labels).collect::<Vec<_>>().join(" "),
            at: highlighted.collect::<Vec<_>>().join(" "),
            rendered: text(&json["rendered"]),
        }
    }
}

/// A compiled test crate.
pub struct Build {
    pub folder: PathBuf,
    pub succeeded: bool,
    pub diagnostics: Vec<Diagnostic>,
}

/// What one run of a test binary printed, and how it ended.
pub struct TestOutput {
    pub output: String,
    /// How each test ended, by its name.
    pub results: BTreeMap<String, TestStatus>,
    pub succeeded: bool,
}

impl TestOutput {
    /// The names of the tests that failed.
    pub fn failed(&self) -> impl Iterator<Item = &String> {
        self.results.iter().filter(|(_, status)| matches!(status, TestStatus::Failed(_))).map(|(name, _)| name)
    }
}

impl Build {
    /// Compiles `source` with `compiler`, in a folder called `name`.
    pub fn with(compiler: &str, name: &str, source: &str, flags: &[&str]) -> Self {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("crates").join(name);
        std::fs::create_dir_all(&folder).unwrap();
        let import = if source.contains("#[logic_cover") { "\nuse logicov::logic_cover;\n" } else { "" };
        std::fs::write(folder.join("case.rs"), format!("{source}{import}")).unwrap();
        let edition = (!flags.iter().any(|flag| flag.starts_with("--edition"))).then_some("--edition=2024");
        let dependencies = if names_optional_crate(source) { &*ALL } else { &*USUAL };
        let mut command = Command::new(compiler);
        command.args(["case.rs", "--test", "--error-format=json"]).args(edition).args(dependencies).args(flags);
        if ["shadows", "relay::", "sourceless::"].iter().any(|name| source.contains(name)) {
            command.args(&*OWN_LIBRARIES);
        }
        let done = command.current_dir(&folder).output().unwrap();
        let diagnostics = json_lines(&done.stderr).map(|json| Diagnostic::new(&json)).collect();
        Self { folder, succeeded: done.status.success(), diagnostics }
    }

    /// Compiles `source`, which must give no diagnostic.
    pub fn clean(name: &str, source: &str, flags: &[&str]) -> Self {
        let build = Self::with("rustc", name, source, flags);
        assert!(build.succeeded && build.diagnostics.is_empty(), "{}", build.report());
        build
    }

    pub fn report(&self) -> String {
        self.diagnostics.iter().map(|diagnostic| diagnostic.rendered.as_str()).collect()
    }

    /// The test binary, in a package that is its folder.
    pub fn command(&self, arguments: &[&str], variables: &[(&str, &str)]) -> Command {
        let mut command = Command::new(self.folder.join("case"));
        command.args(arguments).current_dir(&self.folder).env("CARGO_MANIFEST_DIR", &self.folder);
        command
            .env("RUST_BACKTRACE", "0")
            .env_remove("LOGICOV_APPROVE")
            .env_remove("NEXTEST")
            .envs(variables.iter().copied());
        command
    }

    pub fn run(&self, arguments: &[&str]) -> TestOutput {
        self.run_with(arguments, &[])
    }

    pub fn run_with(&self, arguments: &[&str], variables: &[(&str, &str)]) -> TestOutput {
        let paths = ["stdout", "stderr"].map(|name| self.folder.join(name));
        let [out, err] = paths.each_ref().map(|path| File::create(path).unwrap());
        let mut child = self.command(arguments, variables).stdout(out).stderr(err).spawn().unwrap();
        let started = Instant::now();
        while child.try_wait().unwrap().is_none() && started.elapsed() < HANG {
            std::thread::sleep(Duration::from_millis(5));
        }
        _ = child.kill();
        let succeeded = child.wait().unwrap().success();
        let [stdout, stderr] = paths.map(|path| std::fs::read_to_string(path).unwrap());
        TestOutput { results: libtest::results(&stdout), output: format!("{stdout}{stderr}"), succeeded }
    }
}

/// A test binary takes megabytes, so only its source stays.
impl Drop for Build {
    fn drop(&mut self) {
        _ = std::fs::remove_file(self.folder.join("case"));
    }
}
