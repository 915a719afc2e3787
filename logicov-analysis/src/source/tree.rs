//! The files of a crate, as `mod` and `#[path]` lead to them from its root.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use logicov_core::logic::Literal;

use super::declarations::{Declarations, ModuleItem};
use super::examples::Examples;
use super::hiding::Imported;
use super::macros::MacroIndex;
use super::{ItemId, SourceFile};

/// The folders in which Cargo takes each file for the root of a crate.
const TARGET_FOLDERS: [&str; 4] = ["tests", "examples", "benches", "bin"];

/// A place in a crate: the offset of each `mod` on the way from the root, and last that in the file itself. Addresses
/// are ordered as the text is when each file is put in place of its `mod`.
pub(super) type Address = Vec<usize>;

/// One file of a crate.
pub(super) struct Member {
    pub file: Rc<SourceFile>,
    pub path: PathBuf,
    /// The path of its module.
    pub module: Vec<String>,
    /// Where the files of its modules are.
    folder: PathBuf,
    /// The index of the file that has its `mod`, and the offset of the semicolon there.
    pub parent: Option<(usize, usize)>,
    /// The address of its `mod`.
    address: Address,
    /// Where the textual scope of a macro at its top level ends.
    scope_end: Address,
    /// Whether it is in some builds only.
    pub is_conditional: bool,
    /// Whether those are only builds of tests.
    pub is_for_tests: bool,
}

impl Member {
    pub fn is_root(&self) -> bool {
        self.address.is_empty()
    }

    pub fn address(&self, offset: usize) -> Address {
        [&self.address[..], &[offset]].concat()
    }

    /// The address at which a scope ends that lasts to `offset`, or else beyond the last item.
    pub fn scope_end(&self, offset: Option<usize>) -> Address {
        offset.map_or_else(|| self.scope_end.clone(), |offset| self.address(offset))
    }

    /// The files that `module` may stand for, each with the folder of its own modules.
    fn files_of(&self, module: &ModuleItem) -> Vec<(PathBuf, PathBuf)> {
        let folder = self.folder.join(&module.folder);
        let base = if module.folder.as_os_str().is_empty() { folder_of(&self.path) } else { folder.clone() };
        let given = module.attributes.paths.iter().map(|path| base.join(path));
        let given: Vec<_> = given.map(|path| (path.clone(), folder_of(&path))).collect();
        let own = folder.join(&module.name);
        let usual = [own.with_extension("rs"), own.join("mod.rs")].map(|path| (path, own.clone()));
        if given.is_empty() { usual.into() } else { given }
    }
}

type Owner = (String, Option<ItemId>);

/// All files of one crate, and what they define.
pub(super) struct Crate {
    pub members: Vec<Member>,
    /// The index of each member, by its canonical path.
    by_path: HashMap<PathBuf, usize>,
    /// Per name, the members that have an item, an import or a macro of that name.
    by_name: OnceCell<HashMap<String, Vec<usize>>>,
    /// Per `impl` block that has been asked about, the name and the item of its type.
    pub owners: RefCell<HashMap<ItemId, Option<Owner>>>,
    pub macros: MacroIndex,
    /// What it imports from other crates, once that is asked for.
    pub imported: OnceCell<Imported>,
    /// Its tests and doc examples, once they are asked for.
    pub examples: OnceCell<Examples>,
}

thread_local! {
    /// Each crate by the path of its root.
    static BY_ROOT: RefCell<HashMap<PathBuf, Rc<Crate>>> = RefCell::default();
    /// The crate of each file that has been asked about, and the index of the file in that.
    static BY_FILE: RefCell<HashMap<PathBuf, (Rc<Crate>, usize)>> = RefCell::default();
}

impl Crate {
    /// The crate of the file at `path`, and the index of that among its members. `root` is tried first. A file that no
    /// root leads to is taken for a root itself.
    pub fn around(path: &Path, root: Option<&Path>) -> Option<(Rc<Self>, usize)> {
        let file = SourceFile::open(path)?;
        let is_current = |(found, index): &(Rc<Self>, usize)| Rc::ptr_eq(&found.members[*index].file, &file);
        match BY_FILE.with_borrow(|known| known.get(path).cloned()) {
            Some(known) if is_current(&known) => return Some(known),
            // An editor keeps the macro loaded while the files change.
            Some(_) => BY_ROOT.with_borrow_mut(HashMap::clear),
            None => {}
        }
        let canonical = path.canonicalize().ok()?;
        let within = |root: PathBuf| {
            let found = Self::at(root)?;
            found.by_path.get(&canonical).copied().map(|index| (found, index))
        };
        let found = root.and_then(|root| within(root.to_owned()));
        let found =
            found.or_else(|| likely_roots(&canonical).into_iter().chain([canonical.clone()]).find_map(within))?;
        BY_FILE.with_borrow_mut(|known| known.insert(path.to_owned(), found.clone()));
        Some(found)
    }

    /// The members that have an item, an import or a macro of this `name`, each with its index.
    pub fn members_with(&self, name: &str) -> impl Iterator<Item = (usize, &Member)> + use<'_> {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = HashMap::<String, Vec<usize>>::new();
            for (index, member) in self.members.iter().enumerate() {
                let Declarations { items, imports, macros, .. } = member.file.declarations();
                for name in items.names().chain(imports.keys()).chain(macros.iter().map(|own| &own.name)) {
                    let own = by_name.entry(name.clone()).or_default();
                    own.extend((own.last() != Some(&index)).then_some(index));
                }
            }
            by_name
        });
        by_name.get(name).into_iter().flatten().map(|&index| (index, &self.members[index]))
    }

    /// The crate whose root is the file at `root`.
    pub fn at(root: PathBuf) -> Option<Rc<Self>> {
        BY_ROOT.with_borrow_mut(|known| {
            if !known.contains_key(&root) {
                known.insert(root.clone(), Rc::new(Self::read(&root)?));
            }
            known.get(&root).cloned()
        })
    }

    fn read(root: &Path) -> Option<Self> {
        let mut by_path = HashMap::from([(root.canonicalize().ok()?, 0)]);
        let mut members = vec![Member {
            file: SourceFile::open(root)?,
            path: root.to_owned(),
            module: Vec::new(),
            folder: folder_of(root),
            parent: None,
            address: Vec::new(),
            scope_end: vec![usize::MAX],
            is_conditional: false,
            is_for_tests: false,
        }];
        let mut next = 0;
        while let Some(parent) = members.get(next) {
            let mut children = Vec::new();
            for module in &parent.file.declarations().modules {
                for (path, folder) in parent.files_of(module) {
                    let canonical = path.canonicalize().ok().filter(|path| !by_path.contains_key(path));
                    let Some((canonical, file)) = canonical.and_then(|own| Some((own, SourceFile::open(&path)?)))
                    else {
                        continue;
                    };
                    by_path.insert(canonical, members.len() + children.len());
                    let (address, attributes) = (parent.address(module.offset), &module.attributes);
                    let scope_end = if attributes.has_macro_use || file.declarations().has_macro_use {
                        parent.scope_end(module.scope_end)
                    } else {
                        parent.address(module.offset + 1)
                    };
                    let is_conditional =
                        parent.is_conditional || attributes.is_conditional || attributes.paths.len() > 1;
                    let is_for_tests = parent.is_for_tests || attributes.is_for_tests;
                    let names = [&parent.module[..], &module.within, std::slice::from_ref(&module.name)].concat();
                    let parent = Some((next, module.offset));
                    children.push(Member {
                        file,
                        path,
                        module: names,
                        folder,
                        parent,
                        address,
                        scope_end,
                        is_conditional,
                        is_for_tests,
                    });
                }
            }
            members.extend(children);
            next += 1;
        }
        Some(Self {
            by_name: OnceCell::new(),
            owners: RefCell::default(),
            macros: MacroIndex::new(&members),
            members,
            by_path,
            imported: OnceCell::new(),
            examples: OnceCell::new(),
        })
    }

    pub fn examples(&self) -> &Examples {
        self.examples.get_or_init(|| Examples::new(&self.members, &self.members[0].path))
    }
}

fn folder_of(file: &Path) -> PathBuf {
    file.with_file_name("")
}

/// The files that Cargo may take for the root of the crate of `file`, the nearest first.
fn likely_roots(file: &Path) -> Vec<PathBuf> {
    let mut roots = Vec::new();
    for folder in file.ancestors().skip(1) {
        roots.extend(["lib.rs", "main.rs"].map(|name| folder.join(name)));
        if let Ok(manifest) = std::fs::read_to_string(folder.join("Cargo.toml")) {
            let named = logicov_core::text::literals(&manifest).into_iter().filter_map(|(_, literal)| match literal {
                Literal::Text(units) => Some(units.into_iter().filter_map(char::from_u32).collect::<String>()),
                _ => None,
            });
            let named = named.filter(|name| Path::new(name).extension().is_some_and(|end| end == "rs"));
            roots.extend(named.chain(["src/lib.rs", "src/main.rs"].map(String::from)).map(|name| folder.join(name)));
            break;
        } else if TARGET_FOLDERS.iter().any(|name| folder.ends_with(name)) && file.parent() != Some(folder) {
            let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            let mut files: Vec<_> = entries.filter(|path| path.extension().is_some_and(|end| end == "rs")).collect();
            files.sort();
            roots.extend(files);
        }
    }
    roots
}
