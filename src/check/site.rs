//! Where a function stands, and so where its table is.

use std::path::PathBuf;

/// What rustc and Cargo say of the place of an annotated function.
#[derive(Clone, Copy)]
pub struct Site {
    /// The path of the source file.
    pub file: &'static str,
    /// The path of the module, from the name of the crate on.
    pub module: &'static str,
    /// The folder of the package, if Cargo built it.
    pub package: Option<&'static str>,
    /// The name of the binary, if the crate is one.
    pub binary: Option<&'static str>,
    /// A folder that Cargo names only to integration tests and benchmarks.
    pub test_folder: Option<&'static str>,
    /// Whether the crate is built with debug assertions.
    pub has_debug_assertions: bool,
}

impl Site {
    /// The folder of the package. It may have moved since the tests were built.
    pub(super) fn folder(&self) -> PathBuf {
        std::env::var_os("CARGO_MANIFEST_DIR").map_or(self.package.unwrap_or_default().into(), PathBuf::from)
    }

    /// The path within the package of the table for the module of `tests`. It names the kind of crate, since a binary
    /// or a test may have the name of the library.
    pub(super) fn table_name(&self, tests: &str) -> String {
        let module = self.module.replace("::", ".").replace("r#", "");
        let kind = self.binary.and(Some("bin-")).or(self.test_folder.and(Some("test-"))).unwrap_or_default();
        format!("logicov/{kind}{module}.{}.toml", tests.strip_prefix("logicov_").unwrap_or(tests))
    }
}
