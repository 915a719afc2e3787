//! The compiler, target and profile that Cargo builds a project with.

use std::path::{Path, PathBuf};
use std::process::Command;

use toml_edit::{DocumentMut, Value};

use super::Project;

pub struct Toolchain {
    /// What `rustc --version` prints, if it can be run.
    pub compiler: Option<String>,
    pub target: Option<String>,
    pub profile: String,
}

impl Project {
    pub fn toolchain(&self) -> Toolchain {
        let rustc = std::env::var("RUSTC").ok().or_else(|| configured("rustc")).unwrap_or("rustc".to_owned());
        let output = Command::new(rustc).arg("-vV").output().map(|output| output.stdout).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let host = || output.lines().find_map(|line| line.strip_prefix("host: ")).map(str::to_owned);
        let target = self.selection.target.clone().or_else(|| configured("target"));
        let usual = if self.selection.release { "release" } else { "test" };
        Toolchain {
            compiler: output.lines().next().map(str::to_owned),
            target: target.filter(|target| target != "host-tuple").or_else(host),
            profile: self.selection.profile.clone().unwrap_or(usual.to_owned()),
        }
    }
}

/// The value of `build.key` in Cargo's configuration. `cargo config get` would say, but is not stable.
fn configured(key: &str) -> Option<String> {
    let in_file = |folder: PathBuf| {
        let text = ["config", "config.toml"].iter().find_map(|name| std::fs::read_to_string(folder.join(name)).ok())?;
        Some(match text.parse::<DocumentMut>().ok()?.get("build")?.get(key)?.as_value()? {
            Value::Array(all) => all.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", "),
            // A program with a folder in its name is found from the folder that holds `.cargo`.
            Value::String(path) if key == "rustc" && Path::new(path.value()).components().count() > 1 => {
                folder.parent()?.join(path.value()).display().to_string()
            }
            value => value.as_str()?.to_owned(),
        })
    };
    std::env::var(format!("CARGO_BUILD_{}", key.to_uppercase())).ok().or_else(|| {
        let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        std::env::current_dir().ok()?.ancestors().map(|folder| folder.join(".cargo")).chain(home).find_map(in_file)
    })
}
