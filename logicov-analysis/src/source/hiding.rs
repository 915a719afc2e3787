//! Whether the name of a standard method or macro means something else where a function stands.
//!
//! A trait's `first` on `Vec` goes before that of slices, and an imported `assert!` before that of the prelude. Such a
//! call may do anything, so it is neither forced nor given the standard meaning.

use logicov_core::text::lexemes;

use super::foreign::is_familiar;
use super::items::{split_path, starts_path};
use super::libraries::{MethodCall, Offer};
use super::{ItemKind, ModuleId, Named, Names, Space};

/// What other crates bring into scope at one place.
pub(super) struct Imported {
    /// Each with the name that it is given.
    offers: Vec<(String, Offer)>,
}

impl Imported {
    /// What is in scope in any of the `modules`.
    pub fn in_modules(mut modules: Vec<ModuleId>, names: &Names) -> Self {
        let (mut offers, mut next) = (Vec::new(), 0);
        while let Some(&module) = modules.get(next) {
            for (given, path) in names.imports_in(module) {
                let Some((last, front)) = path.split_last() else { continue };
                let is_glob = last == "*";
                let mut add = |krate: &str, name: &str| {
                    offers.extend(offer(krate, name, names).map(|own| (given.to_owned(), own)))
                };
                for named in each(names.find(module, if is_glob { front } else { path }, Space::Types)) {
                    match named {
                        Named::Outside(path) => add(&path[0], if is_glob { last } else { &path[path.len() - 1] }),
                        Named::Module(other) if is_glob && !modules.contains(&other) => modules.push(other),
                        // A glob or a macro of the crate may pass it on from any other.
                        Named::Unknown if !is_declared(last, names) => names.roots().for_each(|root| add(root, last)),
                        _ => {}
                    }
                }
            }
            next += 1;
        }
        Self { offers }
    }

    /// Adds the trait with this `path`, whose `impl` in `module` has it in scope.
    pub fn add_trait(&mut self, path: &[String], module: ModuleId, names: &Names) {
        if let Named::Outside(path) = names.find(module, path, Space::Types) {
            self.offers.extend(offer(&path[0], &path[path.len() - 1], names).map(|own| ("_".to_owned(), own)));
        }
    }

    /// Adds every trait of the crates to which `bounds` in `module` lead. A bound needs no import, and brings others.
    pub fn add_bounds(&mut self, bounds: &str, module: ModuleId, names: &Names) {
        let (mut waiting, mut traits) = (vec![(bounds, module)], Vec::new());
        while let Some((text, module)) = waiting.pop() {
            for named in paths(text).iter().flat_map(|path| each(names.find(module, path, Space::Types))) {
                match named {
                    Named::Outside(path) => {
                        self.offers.extend(offer(&path[0], "*", names).map(|own| ("*".to_owned(), own)))
                    }
                    Named::Item(ItemKind::Trait, id) if !traits.contains(&id) => {
                        traits.push(id);
                        waiting.push((names.code(id), names.module_of(id)));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Whether a trait among them may take this `call`.
    pub fn may_take(&self, call: &MethodCall) -> bool {
        self.offers.iter().any(|(_, offer)| offer.may_take(call))
    }

    /// The crate whose macro goes before the standard one of this `name`, if any does. That of a glob cannot.
    pub fn crate_of_macro(&self, name: &str, names: &Names) -> Option<String> {
        let imported = self.offers.iter().filter(|(given, _)| given == name).map(|(_, offer)| offer.clone());
        let used = names.crates().filter(|own| own.has_macro_use).filter_map(|own| offer(&own.name, name, names));
        imported.chain(used).find_map(|offer| offer.crate_of_macro())
    }
}

/// The item `name` of the crate that is known as `root`, unless that hides nothing.
fn offer(root: &str, name: &str, names: &Names) -> Option<Offer> {
    let krate = names.crates().find(|own| own.alias == root).map_or(root, |own| &own.name);
    (!is_familiar(krate)).then(|| Offer { krate: krate.to_owned(), name: name.to_owned() })
}

/// All that `named` may be.
fn each(named: Named) -> Vec<Named> {
    if let Named::Several(all) = named { all.into_iter().flat_map(each).collect() } else { vec![named] }
}

/// Whether the crate has an item or a macro of this `name`, anywhere.
fn is_declared(name: &str, names: &Names) -> bool {
    use ItemKind::{Alias, Constant, Enum, Function, Module, Static, Struct, Trait};
    [Alias, Constant, Enum, Function, Module, Static, Struct, Trait].into_iter().any(|kind| names.declares(kind, name))
        || names.macro_rules(name).next().is_some()
}

/// The names of each path in `text`.
fn paths(text: &str) -> Vec<Vec<String>> {
    let words: Vec<_> = lexemes(text).map(|lexeme| lexeme.text).collect();
    let starts = (0..words.len()).filter(|&at| starts_path(&words[..at], words[at]));
    starts.map(|at| split_path(&words[at..]).0.into_iter().map(str::to_owned).collect()).collect()
}
