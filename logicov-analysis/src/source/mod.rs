//! What the files of the user's crate say, beyond the item that a macro is given.
//!
//! Each file is read once per build. An attribute then costs only as much as the items that it leads to.

mod annotations;
mod declarations;
mod macros;
mod nearby;
mod outline;
mod scoped;
#[cfg(test)]
mod tests;
mod traits;
mod tree;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use logicov_core::logic::Literal;
use proc_macro2::{LineColumn, Span};

use self::scoped::Declarations;
use self::traits::Enum;
use self::tree::Crate;
use crate::tokens::rules::Resolved;

pub use annotations::numbered;
pub(crate) use outline::{FunctionId, Home, Outline, lexes_alike};

/// The longest file that is read.
const MAX_BYTES: u64 = 16 << 20;

/// The root of the crate that is being compiled. A macro runs within rustc, whose arguments name it.
pub fn crate_root() -> Option<PathBuf> {
    std::env::args_os().map(PathBuf::from).find(|own| own.extension().is_some_and(|end| end == "rs"))
}

/// The file of a function, from which the rest of its crate is found. Nothing is read until something is asked.
pub struct Origin {
    path: PathBuf,
    file: OnceCell<Option<Rc<SourceFile>>>,
    /// The root of its crate, if that is known.
    root: Option<PathBuf>,
    /// Its crate, and the index of the file in that.
    found: OnceCell<Option<(Rc<Crate>, usize)>>,
}

impl Origin {
    /// The file at `path`.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), file: OnceCell::new(), root: None, found: OnceCell::new() }
    }

    /// The file in which `span` lies, if it is on disk.
    pub fn around(span: Span) -> Option<Self> {
        Some(Self { root: crate_root(), ..Self::new(&span.local_file()?) })
    }

    fn file(&self) -> Option<&SourceFile> {
        self.file.get_or_init(|| SourceFile::open(&self.path)).as_deref()
    }

    fn found(&self) -> Option<&(Rc<Crate>, usize)> {
        self.found.get_or_init(|| Crate::around(&self.path, self.root.as_deref())).as_ref()
    }

    /// Whether there is an enum of this `name` in the file or else in its crate, and each such enum derives `PartialEq`
    /// and has this `variant` without fields.
    pub(crate) fn derives_equality(&self, name: &str, variant: &str) -> bool {
        let answer = |file: &SourceFile| {
            let all = file.text.contains(name).then(|| file.enums.get_or_init(|| traits::enums(&file.text)))?;
            all.iter().filter(|own| own.name == name).map(|own| own.comparable.iter().any(|own| own == variant)).min()
        };
        let in_crate = || self.found()?.0.members.iter().filter_map(|member| answer(&member.file)).min();
        self.file().and_then(answer).or_else(in_crate) == Some(true)
    }

    /// Whether a trait in the file may give a standard type a method of this `name`, which may hide the standard one.
    pub(crate) fn adds_method(&self, name: &str) -> bool {
        let Some(file) = self.file().filter(|file| file.text.contains(&format!("fn {name}"))) else { return false };
        file.added_methods.get_or_init(|| traits::added_methods(&file.text)).iter().any(|own| own == name)
    }

    /// What a call of the macro with this `path` names, `at` a place in the file.
    pub(crate) fn resolve_macro(&self, path: &[String], at: LineColumn) -> Option<Resolved> {
        let (found, index) = self.found()?;
        let member = &found.members[*index];
        Some(found.macros.resolve(path, member, member.file.offset(at)?))
    }
}

/// One source file.
pub struct SourceFile {
    text: String,
    is_root: bool,
    outline: OnceCell<Outline>,
    declarations: OnceCell<Declarations>,
    enums: OnceCell<Vec<Enum>>,
    added_methods: OnceCell<Vec<String>>,
    /// Each literal with its offset, once they are asked for.
    literals: OnceCell<Vec<(usize, Literal)>>,
    /// Per item that has any, the offset of each `logic_cover` among its attributes.
    annotations: OnceCell<Vec<Vec<usize>>>,
}

impl SourceFile {
    /// Reads `text`, which is the root of a crate if `is_root`.
    pub fn new(text: String, is_root: bool) -> Self {
        let (outline, declarations, enums, added_methods, literals, annotations) = Default::default();
        Self { text, is_root, outline, declarations, enums, added_methods, literals, annotations }
    }

    /// The file in which `span` lies, if it is on disk.
    pub fn around(span: Span) -> Option<Rc<Self>> {
        Self::open(&span.local_file()?)
    }

    fn open(path: &Path) -> Option<Rc<Self>> {
        thread_local!(static FILES: RefCell<HashMap<PathBuf, (SystemTime, Rc<SourceFile>)>> = RefCell::default());
        let metadata = path.metadata().ok().filter(|own| own.is_file() && own.len() <= MAX_BYTES)?;
        // An editor keeps the macro loaded while the files change.
        let (path, modified) = (path.canonicalize().ok()?, metadata.modified().ok()?);
        FILES.with_borrow_mut(|files| {
            if files.get(&path).is_none_or(|(read, _)| *read != modified) {
                let is_root = path.ends_with("src/lib.rs") || path.ends_with("src/main.rs");
                let file = Self::new(std::fs::read_to_string(&path).ok()?, is_root);
                files.insert(path.clone(), (modified, Rc::new(file)));
            }
            Some(Rc::clone(&files[&path].1))
        })
    }

    pub(crate) fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Outline::new(&self.text, self.is_root))
    }

    fn offset(&self, at: LineColumn) -> Option<usize> {
        let line = self.outline().offset(at.line);
        Some(line + self.text.get(line..)?.chars().take(at.column).map(char::len_utf8).sum::<usize>())
    }

    fn declarations(&self) -> &Declarations {
        self.declarations.get_or_init(|| Declarations::new(&self.text))
    }

    /// The text of a function, from `fn` on.
    pub(crate) fn text(&self, function: FunctionId) -> &str {
        &self.text[self.outline()[function].range.clone()]
    }
}
