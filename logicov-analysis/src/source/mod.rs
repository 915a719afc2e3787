//! What the files of the user's crate say, beyond the item that a macro is given.
//!
//! Each file is read once per build. An attribute then costs only as much as the items that it leads to.

mod annotations;
mod declarations;
mod declared;
mod examples;
mod foreign;
mod formats;
mod functions;
mod hiding;
mod items;
mod libraries;
mod live;
mod macros;
mod mentions;
mod names;
mod nearby;
mod outside;
mod reach;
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

use self::declarations::Declarations;
use self::hiding::Site;
use self::tree::Crate;
use crate::tokens::macros::is_standard;
use crate::tokens::rules::Resolved;

pub use annotations::numbered;
pub use declarations::marks_test;
pub use declared::enum_mark;
pub(crate) use declared::{Declared, Ty, Viewpoint, is_primitive};
pub(crate) use functions::Home;
pub(crate) use items::{ItemKind, lexes_alike};
pub(crate) use libraries::MethodCall;
pub use libraries::find_libraries_with;
pub(crate) use names::{ItemId, ModuleId, Named, Names, Space};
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
    /// The names of that crate.
    names: OnceCell<Option<Names>>,
    /// The module of the function.
    home: OnceCell<Option<ModuleId>>,
}

impl Origin {
    /// The file at `path`.
    pub fn new(path: &Path) -> Self {
        let (found, names, home) = Default::default();
        Self { path: path.to_owned(), root: None, found, names, home }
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

    /// The root of the crate of the file, and the path of the file's module in that.
    pub fn module(&self) -> (&Path, &[String]) {
        self.found().map_or((&self.path, &[]), |(found, index)| (&found.members[0].path, &found.members[*index].module))
    }

    fn file(&self) -> Option<&SourceFile> {
        self.found().map(|(found, index)| &*found.members[*index].file)
    }

    fn names(&self) -> Option<&Names> {
        self.names.get_or_init(|| Some(Names::new(Rc::clone(&self.found()?.0)))).as_ref()
    }

    /// The module in which code stands that is written `at` this place in the file. A macro may put it anywhere.
    fn module_at(&self, at: LineColumn) -> Option<ModuleId> {
        let (file, index) = (self.file()?, self.found()?.1);
        let (declarations, offset) = (file.declarations(), file.offset(at)?);
        let is_in_rules = declarations.macros.iter().any(|own| own.rules.contains(&offset));
        (!is_in_rules).then(|| ModuleId(index, declarations.items.module_at(offset)))
    }

    /// The names that the function can use. Its own name stands `at` this place in the file.
    pub(crate) fn viewpoint(&self, at: LineColumn) -> Option<Viewpoint<'_>> {
        self.names().zip(*self.home.get_or_init(|| self.module_at(at)))
    }

    /// Whether a trait may take `call` from a standard method, in the function whose name stands `at` this place, and
    /// whose `bounds` have this text.
    pub(crate) fn hides(&self, call: &MethodCall, at: LineColumn, bounds: &str) -> bool {
        self.names().is_some_and(|names| {
            let site = Site { names, module: self.viewpoint(at).map(|(_, module)| module) };
            names.adds_method(&call.name) || site.imports_method(call) || site.bounds_method(call, bounds)
        })
    }

    /// Which of files, processes, the network and the environment some `code` of the file visibly touches, itself or
    /// through its callees in the crate. It has to name the types of its arguments. `Self` in it is the type named
    /// `owner`, and it stands `at` this place.
    pub fn touches(&self, code: &str, owner: Option<&str>, at: LineColumn) -> Option<String> {
        outside::touches(code, owner, self.viewpoint(at).map(|(_, module)| module), self.names())
    }

    /// Whether any function of this `name` has a `mut` in its signature, unless the crate has none. Those of this file go
    /// before all others.
    pub(crate) fn takes_mut(&self, name: &str) -> Option<bool> {
        let (index, names) = (self.found()?.1, self.names()?);
        let all = names.everywhere(ItemKind::Function, name).map(|id| (id.0 == index, names.head(id).contains("mut ")));
        all.max().map(|(_, takes_mut)| takes_mut)
    }

    /// What a call of the macro with this `path` names, `at` a place in the file.
    pub(crate) fn resolve_macro(&self, path: &[String], at: LineColumn) -> Option<Resolved> {
        let (found, index) = self.found()?;
        let member = &found.members[*index];
        Some(match (found.macros.resolve(path, member, member.file.offset(at)?), path) {
            (Resolved::Foreign(_), [name]) if is_standard(name) => {
                Resolved::Foreign(Site { names: self.names()?, module: self.module_at(at) }.crate_of_macro(name))
            }
            (resolved, _) => resolved,
        })
    }
}

/// One source file.
struct SourceFile {
    text: String,
    /// The offset at which each line starts.
    lines: OnceCell<Vec<usize>>,
    declarations: OnceCell<Declarations>,
    /// Each literal with its offset, once they are asked for.
    literals: OnceCell<Vec<(usize, Literal)>>,
    /// Per item that has any, the offset of each `logic_cover` among its attributes.
    annotations: OnceCell<Vec<Vec<usize>>>,
}

impl SourceFile {
    fn new(text: String) -> Self {
        let (lines, declarations, literals, annotations) = Default::default();
        Self { text, lines, declarations, literals, annotations }
    }

    /// The file in which `span` lies, if it is on disk.
    fn around(span: Span) -> Option<Rc<Self>> {
        Self::open(&span.local_file()?)
    }

    fn open(path: &Path) -> Option<Rc<Self>> {
        thread_local!(static FILES: RefCell<HashMap<PathBuf, (SystemTime, Rc<SourceFile>)>> = RefCell::default());
        let metadata = path.metadata().ok().filter(|own| own.is_file() && own.len() <= MAX_BYTES)?;
        // An editor keeps the macro loaded while the files change.
        let (path, modified) = (path.canonicalize().ok()?, metadata.modified().ok()?);
        FILES.with_borrow_mut(|files| {
            if files.get(&path).is_none_or(|(read, _)| *read != modified) {
                let file = Self::new(std::fs::read_to_string(&path).ok()?);
                files.insert(path.clone(), (modified, Rc::new(file)));
            }
            Some(Rc::clone(&files[&path].1))
        })
    }

    fn lines(&self) -> &[usize] {
        let ends = self.text.match_indices('\n').map(|(end, _)| end + 1);
        self.lines.get_or_init(|| std::iter::once(0).chain(ends).collect())
    }

    /// The line that holds `offset`. Lines count from 1.
    fn line(&self, offset: usize) -> usize {
        self.lines().partition_point(|&start| start <= offset)
    }

    fn offset(&self, at: LineColumn) -> Option<usize> {
        let line = *self.lines().get(at.line.checked_sub(1)?)?;
        Some(line + self.text.get(line..)?.chars().take(at.column).map(char::len_utf8).sum::<usize>())
    }

    fn declarations(&self) -> &Declarations {
        self.declarations.get_or_init(|| Declarations::new(&self.text))
    }
}
