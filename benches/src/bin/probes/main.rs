//! Whether the lowering holds up on every function of a crate, of any signature.

// A proc-macro crate can export nothing but its macros.
#[path = "../../../in-place/src/functions.rs"]
mod functions;
mod in_place;
mod items;
mod lowering;
mod package;

use std::time::Duration;

use anyhow::{Result, ensure};
use logicov_benches::{cargo, published};

use crate::package::Package;

/// Lowers every function of published crates, and runs their own tests with the probes in place of the bodies.
#[derive(argh::FromArgs)]
struct Options {
    /// only this crate of benches/crates.toml; may be repeated
    #[argh(option, long = "crate")]
    crates: Vec<String>,
    /// the seconds that one test program may take (default: 300)
    #[argh(option, default = "300")]
    timeout: u64,
}

fn main() -> Result<()> {
    let options: Options = argh::from_env();
    let (scratch, limit) = (cargo::scratch("probes")?, Duration::from_secs(options.timeout));
    let mut faults = 0;
    for published in published::crates(&options.crates)? {
        println!("{} {}", published.name, published.version);
        let package = Package::fetch(&published, &scratch)?;
        faults += lowering::check(&package) + in_place::check(&package, &published.slow, limit)?;
    }
    ensure!(faults == 0, "{faults} faults");
    Ok(())
}
