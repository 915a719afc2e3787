//! What the source of the crate's dependencies offers: the methods of traits, and macros.
//!
//! A library is read only when a question leads to it, and only those of its files are scanned that have the words which
//! the answer needs. Its modules are not told apart, so this may find too much.

mod linked;
mod methods;

use std::cell::{OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::OnceLock;

use logicov_core::text::lexemes;

use self::methods::Method;
use super::declarations::Declarations;
use super::items::Item;
use super::{ItemKind, SourceFile};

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

/// An item of another crate, or with the name `*`, any of them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Offer {
    pub krate: String,
    pub name: String,
}

/// An offer, with the library that makes it.
type Source = (Offer, Rc<Library>);

impl Offer {
    /// Whether it may be a trait whose method takes this `call`.
    pub fn may_take(&self, call: &MethodCall) -> bool {
        self.sources().iter().any(|(Self { name, .. }, library)| {
            // A trait that a macro names may have any name that is not taken.
            let is_meant =
                |owner: &str| [owner, "*"].contains(&name.as_str()) || owner == "$" && !library.declares(name);
            let mut methods = library.methods().get(&call.name).into_iter().flatten();
            library.files.is_empty() || methods.any(|method| is_meant(&method.owner) && method.may_take(call, library))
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

    /// Itself and all that it may be a re-export of.
    fn follow(&self) -> Vec<Source> {
        let (mut found, mut seen, mut waiting) = (Vec::new(), HashSet::new(), vec![self.clone()]);
        while let Some(offer) = waiting.pop() {
            let Some(library) = Library::named(&offer.krate).filter(|_| seen.insert(offer.clone())) else { continue };
            for Export { given, root, last } in library.exports() {
                if *given == offer.name || offer.name == "*" {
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

/// One name of a `pub use`, or an `extern crate`.
struct Export {
    given: String,
    /// The first name of its path, and the last.
    root: String,
    last: String,
}

/// The source of one dependency.
struct Library {
    /// There are none if it cannot be found.
    files: Vec<Rc<SourceFile>>,
    exports: OnceCell<Vec<Export>>,
    methods: OnceCell<HashMap<String, Vec<Method>>>,
    macros: OnceCell<HashSet<String>>,
}

impl Library {
    fn named(name: &str) -> Option<Rc<Self>> {
        thread_local!(static KNOWN: RefCell<HashMap<String, Option<Rc<Library>>>> = RefCell::default());
        let read = || {
            let paths = FINDER.get().map_or_else(|| linked::sources(name), |finder| finder(name))?;
            let files = paths.iter().filter_map(|path| SourceFile::open(path)).collect();
            let (exports, methods, macros) = Default::default();
            Some(Rc::new(Self { files, exports, methods, macros }))
        };
        KNOWN.with_borrow_mut(|known| known.entry(name.to_owned()).or_insert_with(read).clone())
    }

    /// Each file that has one of these `texts`, and as files of their own, the rules of its macros that have one.
    fn files_with(&self, texts: &[&str]) -> Vec<Rc<SourceFile>> {
        let has = |text: &str| texts.iter().any(|own| text.contains(own));
        let mut found: Vec<_> = self.files.iter().filter(|file| has(&file.text)).cloned().collect();
        for file in found.clone() {
            let rules = file.declarations().macros.iter().map(|own| &file.text[own.rules.clone()]);
            found.extend(rules.filter(|rules| has(rules)).map(|rules| Rc::new(SourceFile::new(rules.to_owned()))));
        }
        found
    }

    fn declares(&self, name: &str) -> bool {
        self.files_with(&[name]).iter().any(|file| file.declarations().items.named(name).next().is_some())
    }

    fn exports(&self) -> &[Export] {
        self.exports.get_or_init(|| {
            let mut exports = Vec::new();
            for file in self.files_with(&["pub use", "pub extern crate"]) {
                let imports = file.declarations().imports.iter();
                let imports = imports.flat_map(|(given, all)| all.iter().map(move |import| (given, import)));
                let paths = imports.filter(|(_, own)| own.is_exported).map(|(given, own)| (given, &own.path[..]));
                let crates = file.declarations().crates.iter().map(|own| (&own.alias, std::slice::from_ref(&own.name)));
                exports.extend(paths.chain(crates).filter_map(|(given, path)| {
                    Some(Export { given: given.clone(), root: path.first()?.clone(), last: path.last()?.clone() })
                }));
            }
            exports
        })
    }

    /// The functions of its traits, by their names.
    fn methods(&self) -> &HashMap<String, Vec<Method>> {
        self.methods.get_or_init(|| {
            let mut methods = HashMap::<_, Vec<_>>::new();
            for file in self.files_with(&["trait ", "[ext", "::ext"]) {
                let items = &file.declarations().items;
                for function in items.all.iter().filter(|item| item.kind == ItemKind::Function) {
                    let owner = match items.block(function.scope) {
                        Some((_, block)) if block.kind == ItemKind::Trait => name_of(block, &file),
                        Some((_, block)) if block.is_extension(&file.text) => "$".to_owned(),
                        _ => continue,
                    };
                    let method = Method::new(owner, &file.text[function.keyword..function.body]);
                    methods.entry(name_of(function, &file)).or_default().push(method);
                }
            }
            methods
        })
    }

    /// The names of the `macro_rules!` and the procedural macros that it exports.
    fn macros(&self) -> &HashSet<String> {
        self.macros.get_or_init(|| {
            let mut names = HashSet::new();
            for file in self.files_with(&["macro_export", "#[proc_macro]"]) {
                let Declarations { items, macros, .. } = file.declarations();
                let functions =
                    items.all.iter().filter(|own| file.text[own.text.start..own.keyword].contains("#[proc_macro]"));
                names.extend(functions.map(|function| name_of(function, &file)));
                names.extend(macros.iter().filter(|own| own.attributes.has_macro_export).map(|own| own.name.clone()));
            }
            names
        })
    }
}

/// The word that follows the keyword of an item of `file`.
fn name_of(item: &Item, file: &SourceFile) -> String {
    lexemes(&file.text[item.keyword..]).nth(1).map(|name| name.text.to_owned()).unwrap_or_default()
}
