//! Where a function stands, and so where its table is.

use std::path::{Path, PathBuf};

use logicov_core::text::lasting_hash;

/// The most bytes in the name of a file, on the usual file systems.
const MAX_NAME: usize = 255;
/// The bytes that stay at each end of a longer name.
const KEPT: usize = 64;

/// What rustc and Cargo say of the place of an annotated function.
#[derive(Clone, Copy)]
pub struct Site {
    /// The path of the source file.
    pub file: &'static str,
    /// That path after any `--remap-path-prefix`, as a panic gives it.
    pub remapped: &'static str,
    /// The path of the module, from the name of the crate on.
    pub module: &'static str,
    /// The name and the version of the package, if Cargo built it.
    pub package: [Option<&'static str>; 2],
    /// The folder that the package was in then.
    pub built_in: Option<&'static str>,
    /// `example` or `bench` if the crate is one, and else empty.
    pub kind: &'static str,
    /// The name of the binary, if the crate is one or is an example.
    pub binary: Option<&'static str>,
    /// A folder that Cargo names only to integration tests and benchmarks.
    pub test_folder: Option<&'static str>,
    /// Whether the crate is built with debug assertions.
    pub has_debug_assertions: bool,
}

impl Site {
    /// The folder of the package. It may have moved since the tests were built.
    pub(super) fn folder(&self) -> PathBuf {
        std::env::var_os("CARGO_MANIFEST_DIR").map_or(self.built_in.unwrap_or_default().into(), PathBuf::from)
    }

    /// The source file, where it is now. Only an absolute path changes when the package moves.
    pub(super) fn source(&self) -> PathBuf {
        let within = self.built_in.and_then(|folder| Path::new(self.file).strip_prefix(folder).ok());
        within.map_or_else(|| self.file.into(), |within| self.folder().join(within))
    }

    /// The file of the table for the module of `tests`. It names the kind of crate, since each kind may have a crate of
    /// one name.
    pub(super) fn table(&self, tests: &str) -> PathBuf {
        self.table_in(self.module, tests)
    }

    /// The same, in any `module` of the crate.
    pub(super) fn table_in(&self, module: &str, tests: &str) -> PathBuf {
        let module = module.replace("::", ".").replace("r#", "");
        let kind = Some(self.kind).filter(|kind| !kind.is_empty());
        let kind = kind.or(self.binary.and(Some("bin"))).or(self.test_folder.and(Some("test")));
        let kind = kind.map(|kind| format!("{kind}-")).unwrap_or_default();
        let name = format!("{kind}{module}.{}.toml", tests.strip_prefix("logicov_").unwrap_or(tests));
        self.folder().join("logicov").join(fitting(name))
    }

    /// The file that the first release has used instead, which told no example from a binary and no benchmark from a test.
    pub(super) fn former_table(&self, tests: &str) -> Option<PathBuf> {
        (!self.kind.is_empty()).then(|| Self { kind: "", ..*self }.table(tests))
    }
}

/// `name`, with a hash in place of its middle if no file can have it.
fn fitting(name: String) -> String {
    if name.len() <= MAX_NAME {
        return name;
    }
    let boundary = |from: usize| (from..).find(|&at| name.is_char_boundary(at)).unwrap_or(from);
    let (head, tail) = (boundary(KEPT), boundary(name.len() - KEPT));
    format!("{}~{:08x}~{}", &name[..head], lasting_hash(&name), &name[tail..])
}
