//! Whether the lowering holds up on every function of a crate, of any signature.

// A proc-macro crate can export nothing but its macros.
#[path = "../../../../in-place/src/functions.rs"]
mod functions;
mod in_place;
mod lowering;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::hints::Hints;
use crate::package::{Package, Tests};

/// Prints the figures and the faults of each crate, given by name and version. Any fault is an error.
pub fn check<'a>(
    crates: impl Iterator<Item = (&'a str, &'a str)>,
    hints: &BTreeMap<String, Hints>,
    scratch: &Path,
    limit: Duration,
) -> Result<()> {
    let mut faults = 0;
    for (name, version) in crates {
        println!("{name} {version}");
        let package = Package::fetch(name, version, scratch, Tests::Own)?;
        let slow = hints.get(name).map_or(&[][..], |hints| &hints.slow);
        faults += lowering::check(&package) + in_place::check(&package, slow, limit)?;
    }
    ensure!(faults == 0, "{faults} faults");
    Ok(())
}
