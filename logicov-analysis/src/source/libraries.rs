//! What the source of the crate's dependencies offers: the methods of traits, and macros.
//!
//! A library is read only when a question leads to it, and only those of its files are scanned that have the words which
//! the answer needs. Its modules are not told apart, so this may find too much.

mod exports;
mod linked;
mod methods;
mod pieces;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::OnceLock;

use self::exports::Export;
use self::methods::Method;
use super::SourceFile;
use super::declarations::Declarations;

pub(crate) use methods::MethodCall;

/// Gives the source files of the library that has a name, or `None` if there is no such library. The list is empty if
/// its source cannot be found.
type Finder = Box<dyn Fn(&str) -> Option<Vec<PathBuf>> + Send + Sync>;

static FINDER: OnceLock<Finder> = OnceLock::new();

/// Has `finder` give the source files of each dependency, by its name, for the rest of the process. A macro needs none,
/// since the arguments of rustc lead to them.
pub fn find_libraries_with(finder: Finder) {
    FINDER.get_or_init(|| finder);
}

/// The name of a glob, which stands for all names.
pub(super) const ANY: &str = "*";

/// An item of another crate, or [any](ANY) of them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Offer {
    pub krate: String,
    pub name: String,
}

/// An offer, with the library that makes it.
type Source = (Offer, Rc<Library>);

impl Offer {
    /// Whether it may be a trait whose method takes this `call`. If it `is_bound`, the receiver's type may be generic.
    pub fn may_take(&self, call: &MethodCall, is_bound: bool) -> bool {
        self.sources().iter().any(|(Self { name, .. }, library)| {
            let mut methods = library.methods().iter().filter(|method| name == ANY || method.is_of(name));
            library.files.is_empty() || methods.any(|method| method.may_take(call, is_bound, &library.files))
        })
    }

    /// The crate that defines it, if it may be a macro.
    pub fn crate_of_macro(&self) -> Option<String> {
        let defines = |(offer, library): &&Source| library.files.is_empty() || library.macros().contains(&offer.name);
        self.sources().iter().find(defines).map(|(offer, _)| offer.krate.clone())
    }

    fn sources(&self) -> Rc<[Source]> {
        thread_local!(static KNOWN: RefCell<HashMap<Offer, Rc<[Source]>>> = RefCell::default());
        KNOWN.with_borrow_mut(|known| Rc::clone(known.entry(self.clone()).or_insert_with(|| self.follow().into())))
    }

    /// Itself, all that it may be a re-export of, and the bounds of those.
    fn follow(&self) -> Vec<Source> {
        let (mut found, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![self.clone()]);
        while let Some(offer) = waiting.pop() {
            let Some(library) = Library::named(&offer.krate).filter(|_| seen.insert(offer.clone())) else { continue };
            for Export { given, root, last } in library.exports() {
                if *given == offer.name || offer.name == ANY {
                    waiting.push(Self { krate: root.clone(), name: last.clone() });
                }
                if *given == offer.name {
                    waiting.push(Self { krate: offer.krate.clone(), name: last.clone() });
                }
                // It may lie in a module of another crate.
                if !last.starts_with(char::is_uppercase) {
                    waiting.push(Self { krate: root.clone(), name: offer.name.clone() });
                }
            }
            found.push((offer, library));
        }
        found
    }
}

/// The source of one dependency.
struct Library {
    /// There are none if it cannot be found.
    files: Vec<Rc<SourceFile>>,
    /// The path of one of them.
    path: PathBuf,
    exports: OnceCell<Vec<Export>>,
    methods: OnceCell<Vec<Method>>,
    macros: OnceCell<HashSet<String>>,
}

impl Library {
    fn named(name: &str) -> Option<Rc<Self>> {
        thread_local!(static KNOWN: RefCell<HashMap<String, Option<Rc<Library>>>> = RefCell::default());
        let read = || {
            let paths = FINDER.get().map_or_else(|| linked::sources(name), |finder| finder(name))?;
            let files = paths.iter().filter_map(|path| SourceFile::open(path)).collect();
            let (exports, methods, macros) = Default::default();
            Some(Rc::new(Self { files, path: paths.into_iter().next().unwrap_or_default(), exports, methods, macros }))
        };
        KNOWN.with_borrow_mut(|known| known.entry(name.to_owned()).or_insert_with(read).clone())
    }

    fn exports(&self) -> &[Export] {
        self.exports.get_or_init(|| exports::read(self))
    }

    fn methods(&self) -> &[Method] {
        self.methods.get_or_init(|| methods::read(&self.files))
    }

    /// The names of the `macro_rules!` and the procedural macros that it exports.
    fn macros(&self) -> &HashSet<String> {
        self.macros.get_or_init(|| {
            let mut names = HashSet::new();
            for piece in pieces::with(&self.files, &["macro_export", "#[proc_macro]"]) {
                let file = &piece.file;
                let Declarations { items, macros, .. } = file.declarations();
                let functions =
                    items.all.iter().filter(|own| file.text[own.text.start..own.keyword].contains("#[proc_macro]"));
                names.extend(functions.map(|function| piece.name_of(function).to_owned()));
                names.extend(macros.iter().filter(|own| own.attributes.has_macro_export).map(|own| own.name.clone()));
            }
            names
        })
    }
}
