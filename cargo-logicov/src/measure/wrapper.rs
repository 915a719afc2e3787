//! The command as Cargo's `RUSTC_WORKSPACE_WRAPPER`: it has rustc compile the mirror, and link the recorder.
//!
//! Cargo itself sees only the user's workspace. So manifests, lock file and configuration hold as they are, and tests run in
//! their usual folders.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use logicov_analysis::record::{BUILT, RECORDER};
use serde::{Deserialize, Serialize};

use super::mirror::mirrored;
use super::workspace::plain;

/// The variable that names the file with the [`Orders`]. Each build has its own, and every crate depends on the name, so
/// none is left over from an earlier one.
pub const ORDERS: &str = "LOGICOV_ORDERS";

const SOURCES: [(&str, &str); 5] = [
    ("lib.rs", include_str!("../../recorder/lib.rs")),
    ("guess.rs", include_str!("../../recorder/guess.rs")),
    ("mapping.rs", include_str!("../../recorder/mapping.rs")),
    ("names.rs", include_str!("../../recorder/names.rs")),
    ("comparison.rs", include_str!("../../recorder/comparison.rs")),
];

/// What the wrapper has to know.
#[derive(Serialize, Deserialize)]
pub(super) struct Orders {
    /// The root file of each crate to take from the mirror.
    pub roots: Vec<PathBuf>,
    pub mirror: PathBuf,
    /// The folder in which the recorder is built.
    pub recorder: PathBuf,
    pub marks: PathBuf,
    /// The folder that gets the positions by which compiled code says that it is built, in one file per crate.
    pub built: PathBuf,
    /// Whether the recorder has to do without `std`.
    pub is_bare: bool,
}

/// Compiles one crate, if Cargo has started this process for that.
pub fn run() -> Option<Result<ExitCode>> {
    let (orders, mut arguments) = (env::var_os(ORDERS)?, env::args_os().skip(1));
    let rustc = arguments.next().filter(|first| first != "logicov")?;
    Some(compile(Path::new(&orders), &rustc, arguments.collect()))
}

fn compile(path: &Path, rustc: &OsString, mut arguments: Vec<OsString>) -> Result<ExitCode> {
    let orders: Orders = serde_json::from_slice(&fs::read(path)?)?;
    let (folder, mut command) = (env::current_dir()?, Command::new(rustc));
    let value = |start: &str| {
        let words = arguments.iter().filter_map(|own| own.to_str());
        let mut pairs = words.clone().zip(words.skip(1).chain([""]));
        pairs.find_map(|(own, next)| if own == start { Some(next) } else { own.strip_prefix(start) }).map(str::to_owned)
    };
    let (target, out) = (value("--target"), value("--out-dir").map(PathBuf::from));
    let stem =
        value("--crate-name").zip(value("extra-filename=").or(Some(String::new()))).map(|(name, extra)| name + &extra);
    let root = arguments.iter_mut().find(|own| orders.roots.contains(&plain(&folder.join(own))));
    if let (Some(root), Some(out)) = (root, &out) {
        if Path::new(root).is_absolute() {
            *root = mirrored(&orders.mirror, Path::new(root)).into();
        }
        let recorder = orders.recorder(rustc, target.as_deref(), out)?;
        let remapping = format!("--remap-path-prefix={}={}", orders.mirror.display(), std::path::MAIN_SEPARATOR);
        command.current_dir(mirrored(&orders.mirror, &folder)).args(["--cap-lints=allow", &remapping]);
        command.arg(format!("--extern={RECORDER}={}", recorder.display()));
    }
    let status = command.args(&arguments).status().context("cannot run rustc")?;
    if let Some(file) = out.zip(stem).map(|(out, stem)| out.join(format!("{stem}.d"))).filter(|_| status.success())
        && let Ok(dependencies) = fs::read_to_string(&file)
    {
        let built = dependencies.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.strip_prefix(BUILT));
        fs::write(orders.built.join(file.file_name().unwrap_or_default()), built.collect::<Vec<_>>().join("\n"))?;
        let escaped = path.display().to_string().replace('\\', "\\\\");
        fs::write(&file, format!("{dependencies}\n# env-dep:{ORDERS}={escaped}\n"))?;
    }
    Ok(status.code().and_then(|code| u8::try_from(code).ok()).map_or(ExitCode::FAILURE, ExitCode::from))
}

impl Orders {
    /// The recorder for `target`, which the first crate to need it builds. A copy goes into the folder `out`, where rustc and
    /// rustdoc look for it on behalf of the crates that depend on this one.
    fn recorder(&self, rustc: &OsString, target: Option<&str>, out: &Path) -> Result<PathBuf> {
        let folder = self.recorder.join(target.and_then(|own| Path::new(own).file_name()).unwrap_or("host".as_ref()));
        fs::create_dir_all(&folder)?;
        let (lock, name) = (fs::File::create(folder.join("lock"))?, format!("lib{RECORDER}.rlib"));
        lock.lock()?;
        let library = folder.join(&name);
        if !library.exists() {
            SOURCES.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;
            let mut command = Command::new(rustc);
            command.args([
                "lib.rs",
                "--crate-type=rlib",
                "--edition=2021",
                "-Copt-level=2",
                "--cap-lints=allow",
                "--crate-name",
                RECORDER,
            ]);
            command.args(target.map(|own| format!("--target={own}"))).args(self.is_bare.then_some("--cfg=bare"));
            let output = command.current_dir(&folder).env("LOGICOV_MARKS", &self.marks).output()?;
            ensure!(output.status.success(), "cannot build the recorder:\n{}", String::from_utf8_lossy(&output.stderr));
        }
        let bytes = fs::read(&library)?;
        if fs::read(out.join(&name)).ok().as_ref() != Some(&bytes) {
            fs::write(out.join(&name), bytes)?;
        }
        Ok(out.join(name))
    }
}
