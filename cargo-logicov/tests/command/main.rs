//! End-to-end tests of the `cargo-logicov` binary.

mod add;
mod advice;
#[cfg(unix)]
mod chromium;
mod explain;
mod json;
mod macros;
mod manual;
mod measure;
mod package;
#[cfg(unix)]
mod page;
mod pasted;
mod ran;
mod report;
mod review;
mod scan;
mod scratch;
mod tables;
mod verdicts;
