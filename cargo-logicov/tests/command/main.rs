//! End-to-end tests of the `cargo-logicov` binary.

mod add;
mod advice;
#[cfg(unix)]
mod chromium;
mod evidence;
mod explain;
mod json;
mod macros;
mod manual;
mod measure;
mod measure_beyond;
mod package;
#[cfg(unix)]
mod page;
mod pasted;
mod ran;
mod report;
mod review;
mod scan;
mod scratch;
mod since;
mod tables;
mod targets;
mod verdicts;
