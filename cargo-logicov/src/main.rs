//! `cargo logicov`: finds predicates, and reports and measures their logic coverage.

fn main() -> std::process::ExitCode {
    cargo_logicov::commands::main()
}
