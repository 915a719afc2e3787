//! The processor time and the memory that a program and its children take.

use std::fs;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use logicov_benches::cargo;
use logicov_benches::scratch::Scratch;
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Usage {
    /// In seconds, of user and system together.
    pub time: f64,
    /// The most that any one process held, in MiB.
    pub memory: f64,
}

pub fn of(command: &mut Command) -> Result<Usage> {
    let ended = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?.wait4()?;
    ensure!(ended.status.success(), "{command:?} failed");
    let used = ended.rusage;
    Ok(Usage { time: (used.utime + used.stime).as_secs_f64(), memory: used.maxrss as f64 / f64::from(1 << 20) })
}

/// `cargo test --lib` with `arguments`, after all that was built of the package itself is gone.
pub fn rebuilding(scratch: &Scratch, arguments: &[&str]) -> Result<Usage> {
    let name = scratch.package.file_name().unwrap_or_default();
    of(cargo::cargo(&scratch.package).args(["clean", "--package"]).arg(name).arg("--target-dir").arg(&scratch.target))?;
    of(cargo::cargo(&scratch.package).args(["test", "--lib", "--target-dir"]).arg(&scratch.target).args(arguments))
}

/// `cargo test` with the dependencies downloaded, and nothing built.
pub fn from_nothing(scratch: &Scratch) -> Result<Usage> {
    of(cargo::cargo(&scratch.package).arg("fetch"))?;
    let target = scratch.package.join("target");
    _ = fs::remove_dir_all(&target);
    let usage = of(cargo::cargo(&scratch.package).args(["test", "--target-dir"]).arg(&target));
    fs::remove_dir_all(&target)?;
    usage
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() - 1) / 2].midpoint(values[values.len() / 2])
}

/// The median of `rounds` runs of each side. They take turns, so that a busy machine slows both.
pub fn compare(rounds: usize, mut run: impl FnMut(usize) -> Result<Usage>) -> Result<[Usage; 2]> {
    let pairs: Vec<[Usage; 2]> = (0..rounds).map(|_| Ok([run(0)?, run(1)?])).collect::<Result<_>>()?;
    let middle = |side: usize, part: fn(Usage) -> f64| median(pairs.iter().map(|pair| part(pair[side])).collect());
    Ok([0, 1].map(|side| Usage { time: middle(side, |usage| usage.time), memory: middle(side, |usage| usage.memory) }))
}
