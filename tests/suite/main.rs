//! Tests of logicov as its users meet it: crates are compiled against it, and their tests are run.

mod cases;
mod compiler;
mod generated;
mod readme;
mod steady;
mod table;
mod ui;
