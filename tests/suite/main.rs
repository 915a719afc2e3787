//! Tests of logicov as its users meet it: crates are compiled against it, and their tests are run.

mod cases;
mod compiler;
mod generated;
#[path = "../../cargo-logicov/src/cargo/libtest.rs"]
#[expect(dead_code, reason = "no test here lists the tests of a program")]
mod libtest;
mod processes;
mod proofs;
mod readme;
mod steady;
mod table;
mod table_files;
mod ui;
