//! End-to-end tests of the `cargo-logicov` binary.

#[cfg(unix)]
mod chromium;
mod measure;
mod package;
#[cfg(unix)]
mod page;
mod report;
mod review;
