//! What the files of the user's crate say, beyond the item that a macro is given.
//!
//! Each file is read once per build. An attribute then costs only as much as the items that it leads to.

mod annotations;
mod declarations;
mod declared;
mod examples;
mod formats;
mod items;
mod live;
mod macros;
mod names;
mod nearby;
mod outline;
mod outside;
mod reach;
mod scoped;
#[cfg(test)]
mod tests;
mod tree;

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use logicov_core::logic::Literal;
use proc_macro2::{LineColumn, Span};

use self::names::ModuleId;
use self::scoped::Declarations;
use self::tree::Crate;
use crate::tokens::rules::Resolved;

pub use annotations::numbered;
pub use declared::enum_mark;
pub(crate) use declared::{Declared, Site, Ty, is_primitive};
pub(crate) use items::ItemKind;
pub(crate) use names::{ItemId, Named, Names, Space};
pub(crate) use outline::{FunctionId, Home, Outline, lexes_alike};
pub(crate) use outside::outside;

/// The longest file that is read.
const MAX_BYTES: u64 = 16 << 20;

/// The root of the crate that is being compiled. A macro runs within rustc, whose arguments name it.
pub fn crate_root() -> Option<PathBuf> {
    std::env::args_os().map(PathBuf::from).find(|own| own.extension().is_some_and(|end| end == "rs"))
}

/// The files of the crate whose root is at `root`, that one first, each with whether it is there only under `cfg(test)`.
pub fn files_of_crate(root: &Path) -> Vec<(PathBuf, bool)> {
    let members = Crate::at(root.to_owned())
        .map(|found| found.members.iter().map(|own| (own.path.clone(), own.is_for_tests)).collect());
    members.unwrap_or_else(|| vec![(root.to_owned(), false)])
}

/// The file of a function, from which the rest of its crate is found. Nothing is read until something is asked.
pub struct Origin {
    path: PathBuf,
    /// The root of its crate, if that is known.
    root: Option<PathBuf>,
    /// Its crate, and the index of the file in that.
    found: OnceCell<Option<(Rc<Crate>, usize)>>,
    /// The names of that crate, and the module of the function.
    site: OnceCell<Option<(Names, ModuleId)>>,
}

impl Origin {
    /// The file at `path`.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), root: None, found: OnceCell::new(), site: OnceCell::new() }
    }

    /// The file in which `span` lies, if it is on disk.
    pub fn around(span: Span) -> Option<Self> {
        Some(Self { root: crate_root(), ..Self::new(&span.local_file()?) })
    }

    fn found(&self) -> Option<&(Rc<Crate>, usize)> {
        self.found.get_or_init(|| Crate::around(&self.path, self.root.as_deref())).as_ref()
    }

    /// Whether the file is part of its crate only under `cfg(test)`.
    pub fn is_for_tests(&self) -> bool {
        self.found().is_some_and(|(found, index)| found.members[*index].is_for_tests)
    }

    /// The names that the function can use. Its own name stands `at` this place in the file.
    pub(crate) fn site(&self, at: LineColumn) -> Option<Site<'_>> {
        let find = || {
            let (found, index) = self.found()?;
            let (declarations, offset) =
                (found.members[*index].file.declarations(), found.members[*index].file.offset(at)?);
            // A macro may write the function anywhere.
            let is_in_rules = declarations.macros.iter().any(|own| own.rules.contains(&offset));
            (!is_in_rules)
                .then(|| (Names::new(Rc::clone(found)), ModuleId(*index, declarations.items.module_at(offset))))
        };
        self.site.get_or_init(find).as_ref().map(|(names, module)| (names, *module))
    }

    /// Which of files, processes, the network and the environment some `code` of the file visibly touches, itself or
    /// through its callees in the crate. It has to name the types of its arguments. `Self` in it is the type named
    /// `owner`, and it stands `at` this place.
    pub fn touches(&self, code: &str, owner: Option<&str>, at: LineColumn) -> Option<String> {
        let names = self.found().map(|(found, _)| Names::new(Rc::clone(found)));
        outside::touches(code, owner, self.site(at).map(|(_, module)| module), names.as_ref())
    }

    /// Whether any function of this `name` in the crate has a `mut` in its signature, unless there is no such function.
    pub(crate) fn takes_mut(&self, name: &str) -> Option<bool> {
        let names = Names::new(Rc::clone(&self.found()?.0));
        names.everywhere(ItemKind::Function, name).map(|id| names.head(id).contains("mut ")).max()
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
    /// Each literal with its offset, once they are asked for.
    literals: OnceCell<Vec<(usize, Literal)>>,
    /// Per item that has any, the offset of each `logic_cover` among its attributes.
    annotations: OnceCell<Vec<Vec<usize>>>,
}

impl SourceFile {
    /// Reads `text`, which is the root of a crate if `is_root`.
    pub fn new(text: String, is_root: bool) -> Self {
        let (outline, declarations, literals, annotations) = Default::default();
        Self { text, is_root, outline, declarations, literals, annotations }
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
