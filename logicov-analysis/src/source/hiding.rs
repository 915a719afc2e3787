//! Whether the name of a standard method or macro means something of another crate where a function stands.
//!
//! A trait's `first` on `Vec` goes before that of slices, and an imported `assert!` before that of the prelude. Such a
//! call may do anything, so it is neither forced nor given the standard meaning.
//!
//! [`Names::find`] gives up where it is in doubt, but here all that may be in scope is wanted. So a module's name is
//! followed to every module of that name, and a private import counts as a public one.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use super::declarations::Declarations;
use super::foreign::is_familiar;
use super::items::{bounds, paths};
use super::libraries::{ANY, MethodCall, Offer};
use super::tree::Member;
use super::{ItemKind, ModuleId, Names};

/// The imports of one crate.
pub(super) struct Imported {
    /// Per module, the name and the path of each import in it, in its blocks, and in the macros that it calls.
    by_module: HashMap<ModuleId, Vec<(String, Vec<String>)>>,
    /// The answers of [`Site::offers`].
    offers: RefCell<HashMap<Question, Rc<[Offer]>>>,
}

/// A module, unless it may be any, and a path in that.
type Question = (Option<ModuleId>, Vec<String>);

impl Imported {
    pub fn new(members: &[Member]) -> Self {
        let mut by_module = HashMap::<_, Vec<_>>::new();
        let mut add = |index: usize, offset, given: &String, path: &Vec<String>| {
            let module = ModuleId(index, members[index].file.declarations().items.module_at(offset));
            by_module.entry(module).or_default().push((given.clone(), path.clone()));
        };
        for (index, Member { file, .. }) in members.iter().enumerate() {
            file.declarations().each_import().for_each(|(given, own)| add(index, own.scope.start, given, &own.path));
            for own in file.declarations().macros.iter().filter(|own| file.text[own.rules.clone()].contains("use ")) {
                let (written, call) = (Declarations::new(&file.text[own.rules.clone()]), format!("{}!", own.name));
                for (index, caller) in members.iter().enumerate().filter(|_| !written.imports.is_empty()) {
                    for (offset, _) in caller.file.text.match_indices(&call) {
                        written.each_import().for_each(|(given, own)| add(index, offset, given, &own.path));
                    }
                }
            }
        }
        Self { by_module, offers: RefCell::default() }
    }

    fn of(&self, module: ModuleId) -> &[(String, Vec<String>)] {
        self.by_module.get(&module).map_or(&[], Vec::as_slice)
    }
}

/// Where some code stands.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub names: &'a Names,
    /// Its module, unless a macro may put it in any.
    pub module: Option<ModuleId>,
}

impl Site<'_> {
    /// Whether an imported trait may take `call` from a standard method.
    pub fn imports_method(self, call: &MethodCall) -> bool {
        self.offers(&[ANY]).iter().any(|offer| offer.may_take(call, false))
    }

    /// Whether a trait may do so that the text `written` names in a bound. It needs no import, and brings its own bounds.
    pub fn bounds_method(self, call: &MethodCall, written: &str) -> bool {
        let (names, mut seen) = (self.names, HashSet::new());
        let mut waiting: Vec<_> = paths(written).into_iter().map(|path| (self, path)).collect();
        while let Some((site, path)) = waiting.pop() {
            if site.offers(&path).iter().any(|offer| offer.may_take(call, true)) {
                return true;
            }
            for id in names.everywhere(ItemKind::Trait, path[path.len() - 1]).filter(|id| seen.insert(*id)) {
                let site = Self { names, module: Some(names.module_of(id)) };
                waiting.extend(bounds(names.code(id)).into_iter().map(|path| (site, path)));
            }
        }
        false
    }

    /// The crate whose macro goes before the standard one of this `name`, if any does. That of a glob cannot.
    pub fn crate_of_macro(self, name: &str) -> Option<String> {
        let imported = self.names.imports_of(name).next().map(|_| self.offers(&[name])).unwrap_or_default();
        let used = self.names.crates().filter(|own| own.has_macro_use).filter_map(|own| self.offer(&own.name, name));
        imported.iter().cloned().chain(used).find_map(|offer| offer.crate_of_macro())
    }

    /// The items of other crates that `path` may name.
    fn offers(self, path: &[&str]) -> Rc<[Offer]> {
        let imported = self.names.imported();
        let gather = || {
            let start = self.module.map_or_else(|| imported.by_module.keys().copied().collect(), |own| vec![own]);
            let (front, name) = (&path[..path.len() - 1], path[path.len() - 1]);
            let (mut offers, mut seen) = (HashSet::new(), HashSet::new());
            let mut waiting: Vec<_> = start.into_iter().map(|module| (module, front.to_vec(), name)).collect();
            while let Some((module, front, wanted)) = waiting.pop() {
                let (modules, crates) = self.follow(module, &front);
                offers.extend(crates.into_iter().filter_map(|root| self.offer(root, wanted)));
                for module in modules.into_iter().filter(|module| seen.insert((*module, wanted))) {
                    for (_, path) in
                        imported.of(module).iter().filter(|(own, _)| wanted == ANY || [wanted, ANY].contains(&&**own))
                    {
                        let Some((last, front)) = path.split_last() else { continue };
                        waiting.push((
                            module,
                            front.iter().map(String::as_str).collect(),
                            if last == ANY { wanted } else { last },
                        ));
                    }
                }
            }
            let mut offers = Vec::from_iter(offers);
            offers.sort();
            offers.into()
        };
        let question = (self.module, path.iter().map(|name| (*name).to_owned()).collect());
        Rc::clone(imported.offers.borrow_mut().entry(question).or_insert_with(gather))
    }

    /// The modules of the crate, and the other crates, to which `path` may lead from `module`.
    fn follow<'a>(&'a self, module: ModuleId, path: &[&'a str]) -> (Vec<ModuleId>, Vec<&'a str>) {
        let (names, mut modules, mut crates) = (self.names, vec![module], Vec::new());
        for (position, &name) in path.iter().enumerate() {
            modules = match name {
                _ if modules.is_empty() => break,
                "std" | "core" | "alloc" if position == 0 => Vec::new(),
                "crate" => vec![ModuleId(0, 0)],
                "self" => modules,
                "super" => modules.into_iter().filter_map(|own| names.ancestors(own).nth(1)).collect(),
                _ => {
                    let globs = modules.iter().flat_map(|own| names.imported().of(*own)).filter(|(own, _)| own == ANY);
                    let globs = globs
                        .map(|(_, path)| &path[..])
                        .filter(|_| position > 0 && !names.declares(ItemKind::Module, name));
                    crates.extend(names.imports_of(name).chain(globs).filter_map(|path| Some(path.first()?.as_str())));
                    crates.extend((position == 0 || names.crates().any(|own| own.alias == name)).then_some(name));
                    let meant = names.imports_of(name).filter_map(|path| Some(path.last()?.as_str())).chain([name]);
                    meant
                        .flat_map(|name| names.everywhere(ItemKind::Module, name))
                        .flat_map(|id| names.modules_of(id))
                        .collect()
                }
            };
        }
        (modules, crates)
    }

    /// The item `name` of the crate that is known as `root`, unless that hides nothing.
    fn offer(self, root: &str, name: &str) -> Option<Offer> {
        let krate = self.names.crates().find(|own| own.alias == root).map_or(root, |own| &own.name);
        (!is_familiar(krate)).then(|| Offer { krate: krate.to_owned(), name: name.to_owned() })
    }
}
