//! Which of the crate's types some code can have a value of: those that it names, and all that these are made of.
//!
//! A method of any other type cannot be the one that a call means, unless the call goes through a trait object.

use std::collections::HashSet;

use logicov_core::text::lexemes;

use super::names::ModuleId;
use super::{ItemId, ItemKind, Named, Names, Space};

/// The items whose text names the types that they hold or stand for.
const HOLDERS: [ItemKind; 5] =
    [ItemKind::Struct, ItemKind::Enum, ItemKind::Alias, ItemKind::Constant, ItemKind::Static];

/// What has come up so far.
#[derive(Default)]
pub(super) struct Live<'a> {
    /// Each path, with the module in which it was read.
    paths: HashSet<(Vec<&'a str>, Option<ModuleId>)>,
    items: HashSet<ItemId>,
    /// The traits of which there may be objects.
    objects: HashSet<&'a str>,
}

impl<'a> Live<'a> {
    /// Adds what `words` name in `module`, or in any if that is not known. Says whether any of it is new.
    pub fn add(&mut self, words: Vec<&'a str>, module: Option<ModuleId>, names: &'a Names) -> bool {
        let (mut pending, before) = (vec![(words, module)], self.items.len() + self.objects.len());
        while let Some((words, module)) = pending.pop() {
            for (at, word) in words.iter().enumerate() {
                if *word == "dyn" {
                    self.add_objects(&words[at + 1..], names);
                } else if let Some(path) = path_ending(&words[..=at])
                    && self.paths.insert((path.clone(), module))
                {
                    let new = meant(&path, module, names).into_iter().filter(|id| self.items.insert(*id));
                    pending.extend(new.map(|id| (words_of(names.code(id)), Some(names.module_of(id)))));
                }
            }
        }
        self.items.len() + self.objects.len() > before
    }

    /// Adds the traits that `bounds` start with, and their supertraits.
    fn add_objects(&mut self, bounds: &[&'a str], names: &'a Names) {
        let mut pending: Vec<_> = bounds.iter().copied().take_while(|word| !",;)>={}".contains(*word)).collect();
        while let Some(name) = pending.pop() {
            if name.starts_with(char::is_uppercase) && self.objects.insert(name) {
                pending.extend(names.everywhere(ItemKind::Trait, name).flat_map(|id| words_of(names.head(id))));
                pending.extend(names.imports_of(name).filter_map(|path| Some(path.last()?.as_str())));
            }
        }
    }

    /// Whether the function `id` may be called. One of a type from elsewhere may, since a literal does not name its type.
    pub fn may_call(&self, id: ItemId, names: &Names) -> bool {
        let Some((ItemKind::Impl, block)) = names.block_of(id) else { return true };
        let owners = match names.implemented(block) {
            (_, Some(owner)) => vec![owner],
            (Some(name), None) => everywhere(name, names).collect(),
            (None, None) => Vec::new(),
        };
        owners.is_empty()
            || owners.iter().any(|owner| self.items.contains(owner))
            || !self.objects.is_empty() && lexemes(names.head(block)).any(|word| self.objects.contains(word.text))
    }

    /// Whether anything of this `name` has come up, in the crate or not.
    pub fn has(&self, name: &str) -> bool {
        self.paths.iter().any(|(path, _)| path.last() == Some(&name))
    }
}

/// The path of a type or a constant that `words` end with.
fn path_ending<'a>(mut words: &[&'a str]) -> Option<Vec<&'a str>> {
    let mut path = vec![*words.last().filter(|last| last.starts_with(char::is_uppercase))?];
    while let [before @ .., ":", ":", _] = words {
        // What follows a type belongs to that.
        path.insert(0, before.last().filter(|own| !own.starts_with(char::is_uppercase) && **own != ">")?);
        words = before;
    }
    Some(path)
}

/// The items that `path` may name in `module`, other than traits.
fn meant(path: &[&str], module: Option<ModuleId>, names: &Names) -> Vec<ItemId> {
    let written: Vec<_> = path.iter().map(|name| (*name).to_owned()).collect();
    match module.map(|module| names.find(module, &written, Space::Types)) {
        Some(Named::Item(ItemKind::Trait, _)) => Vec::new(),
        Some(Named::Item(_, id) | Named::Variant(id, _)) => vec![id],
        _ => {
            let name = path[path.len() - 1];
            let renamed = names.imports_of(name).filter_map(|path| Some(path.last()?.as_str()));
            renamed.chain([name]).flat_map(|name| everywhere(name, names)).collect()
        }
    }
}

fn everywhere<'a>(name: &'a str, names: &'a Names) -> impl Iterator<Item = ItemId> + 'a {
    let all = HOLDERS.into_iter().flat_map(move |kind| names.everywhere(kind, name));
    all.filter(|id| names.block_of(*id).is_none())
}

fn words_of(text: &str) -> Vec<&str> {
    lexemes(text).map(|lexeme| lexeme.text).collect()
}
