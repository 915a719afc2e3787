//! Building the instrumented copy. An error is laid at the function that it points into, which then loses its edits.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use tempfile::TempDir;

use super::judge::{self, Generated};
use super::marks::{self, Marks};
use super::wrapper::{ORDERS, Orders};
use super::{Workspace, mirror};
use crate::cargo::errors::CompileError;
use crate::cargo::recording::Recording;
use crate::cargo::{Features, Project};
use crate::terminal;

/// One run of `measure`, which has its build folder to itself.
pub struct Session {
    workspace: Workspace,
    /// The project, whose Cargo now builds the copy.
    pub project: Project,
    scratch: TempDir,
    orders: Orders,
    features: Features,
    _lock: fs::File,
}

impl Session {
    pub fn new(project: &Project, workspace: Workspace) -> Result<Self> {
        let folder = project.metadata.target_directory.join("logicov/measure").into_std_path_buf();
        let lock = fs::create_dir_all(&folder).and_then(|()| fs::File::create(folder.join("lock")));
        let lock = lock
            .and_then(|file| file.lock().map(|()| file))
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let scratch = TempDir::with_prefix("logicov-").context("cannot create a temporary folder")?;
        let roots = workspace.files.iter().filter(|file| file.root.is_some() && file.text.is_some());
        let orders = Orders {
            roots: roots.flat_map(|file| file.paths.clone()).collect(),
            mirror: scratch.path().join("mirror"),
            recorder: scratch.path().join("recorder"),
            marks: folder.join("marks"),
            built: PathBuf::new(),
            is_bare: workspace.replaces_std(),
        };
        // What runs during the build, such as a macro of the workspace, then finds nothing to mark.
        _ = fs::remove_file(&orders.marks);
        let files = workspace.files.iter().filter(|file| file.text.is_some()).flat_map(|file| &file.paths);
        mirror::create(&orders.mirror, project.root(), files.map(PathBuf::as_path))
            .context("cannot make a copy of the sources")?;
        let mut project = project.clone();
        // Variables rather than flags, so that a test that calls Cargo leaves the usual folders alone too.
        project.set("CARGO_TARGET_DIR", &folder);
        project.set("CARGO_BUILD_BUILD_DIR", &folder);
        project.set("RUSTC_WORKSPACE_WRAPPER", std::env::current_exe()?);
        // A cache of compiled crates would know only the original sources.
        project.set("RUSTC_WRAPPER", "");
        Ok(Self { workspace, project, scratch, orders, features: Features::new(), _lock: lock })
    }

    /// Builds the tests of `targets`, with as many functions instrumented as will compile. Says whether they build at all.
    pub fn build(&mut self, targets: &[&str]) -> Result<bool> {
        for round in 0.. {
            let texts: Vec<_> =
                self.workspace.files.iter().map(|file| file.instrumented().or(file.text.clone())).collect();
            for (file, text) in self.workspace.files.iter().zip(&texts) {
                for (path, text) in file.paths.iter().filter_map(|path| Some((path, text.as_ref()?))) {
                    fs::write(mirror::mirrored(&self.orders.mirror, path), text)?;
                }
            }
            let orders = self.scratch.path().join(format!("orders-{round}"));
            self.orders.built = self.scratch.path().join(format!("built-{round}"));
            fs::create_dir(&self.orders.built)?;
            fs::write(&orders, serde_json::to_vec(&self.orders)?)?;
            self.project.set(ORDERS, orders);
            terminal::progress(
                "Building",
                if round == 0 { "an instrumented copy" } else { "again, without what did not compile" },
            );
            let (errors, features) = self.project.compile(targets)?;
            self.features = features;
            if errors.is_empty() {
                break;
            } else if !self.retreat(&errors, &texts) {
                return Ok(false);
            }
        }
        marks::create(&self.orders.marks, &self.workspace).context("cannot create the file of marks")?;
        Ok(true)
    }

    /// Takes edits back for `errors`, which are in these `texts` of the files: those of the function at each, or else of
    /// its file, or else of all. Says whether any were left to take.
    fn retreat(&mut self, errors: &[CompileError], texts: &[Option<String>]) -> bool {
        let real: Vec<_> = self.workspace.files.iter().map(|file| file.paths[0].canonicalize().ok()).collect();
        let located = |(path, offset): &(PathBuf, usize)| {
            let file = real.iter().position(|own| own.as_ref() == Some(path))?;
            Some((file, 1 + texts[file].as_ref()?.bytes().take(*offset).filter(|own| *own == b'\n').count()))
        };
        let (mut blamed, mut seen) = (Vec::new(), BTreeSet::new());
        for reach in [Reach::Function, Reach::File, Reach::All] {
            for error in errors {
                let places: Vec<_> = error.places.iter().filter_map(located).collect();
                let culprits = self.culprits(&places, reach).into_iter().filter(|own| seen.insert(*own));
                blamed.extend(culprits.map(|own| (own, &error.message)));
            }
            if !blamed.is_empty() {
                for ((file, index), message) in blamed {
                    let function = &mut self.workspace.files[file].functions[index];
                    if function.confirmation.is_some() && reach == Reach::Function {
                        function.doubt();
                    } else {
                        function.built_mark = None;
                        function.failure = Some(format!("its instrumented copy does not compile: {message}"));
                    }
                }
                return true;
            }
        }
        false
    }

    /// The file and the index of each function with edits that an error at `places`, each a file and a line, is laid at.
    fn culprits(&self, places: &[(usize, usize)], reach: Reach) -> Vec<(usize, usize)> {
        let files = self.workspace.files.iter().enumerate();
        let all = files
            .flat_map(|(file, own)| own.functions.iter().enumerate().map(move |(index, own)| ((file, index), own)));
        let edited = all.filter(|(_, function)| function.edits().next().is_some());
        let around = |&(file, line): &(usize, usize)| {
            let own = edited.clone().filter(|(id, function)| id.0 == file && function.lines.contains(&line));
            own.min_by_key(|(_, function)| function.lines.clone().count()).map(|(id, _)| id)
        };
        match reach {
            Reach::Function => places.iter().find_map(around).into_iter().collect(),
            Reach::File => edited.map(|(id, _)| id).filter(|id| places.iter().any(|(file, _)| *file == id.0)).collect(),
            Reach::All => edited.map(|(id, _)| id).collect(),
        }
    }

    /// What the tests have shown, and what the `generated` ones have. Also returns the warnings.
    pub fn finish(self, generated: &Generated) -> Result<(Recording, Vec<String>)> {
        let marks = Marks::read(&self.orders.marks, &self.workspace).context("cannot read what the tests recorded")?;
        let (recording, warnings) =
            judge::all(self.workspace, self.project.root(), &marks, &built(&self.orders.built)?, generated);
        Ok((Recording { features: self.features, ..recording }, warnings))
    }
}

/// How much loses its edits for an error.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Function,
    File,
    All,
}

/// The positions that the files in `folder` list.
fn built(folder: &Path) -> Result<HashSet<usize>> {
    let mut all = HashSet::new();
    for entry in fs::read_dir(folder)? {
        all.extend(fs::read_to_string(entry?.path())?.lines().filter_map(|line| line.parse::<usize>().ok()));
    }
    Ok(all)
}
