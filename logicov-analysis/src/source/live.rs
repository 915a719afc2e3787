//! Which of the crate's types some code can have a value of: those that it names, and all that these are made of.
//!
//! A method of any other type cannot be the one that a call means, unless the call goes through a trait object.

use std::collections::HashSet;

use logicov_core::text::lexemes;

use super::{ItemId, ItemKind, Names};

/// The items whose text names the types that they hold or stand for.
const HOLDERS: [ItemKind; 5] =
    [ItemKind::Struct, ItemKind::Enum, ItemKind::Alias, ItemKind::Constant, ItemKind::Static];

/// The names that have come up so far.
#[derive(Default)]
pub(super) struct Live<'a> {
    named: HashSet<&'a str>,
    /// The traits of which there may be objects.
    objects: HashSet<&'a str>,
}

impl<'a> Live<'a> {
    /// Adds the names among `words`, and those in their declarations. Says whether any is new.
    pub fn add(&mut self, words: &[&'a str], names: &'a Names) -> bool {
        let (mut pending, before) = (vec![words.to_vec()], self.named.len() + self.objects.len());
        while let Some(words) = pending.pop() {
            for (at, &word) in words.iter().enumerate() {
                if word == "dyn" {
                    self.add_objects(&words[at + 1..], names);
                } else if word.starts_with(char::is_uppercase) && self.named.insert(word) {
                    let items = HOLDERS.into_iter().flat_map(|kind| names.everywhere(kind, word));
                    pending.extend(items.map(|id| words_of(names.code(id))));
                    pending.push(names.imports_of(word).filter_map(|path| Some(path.last()?.as_str())).collect());
                }
            }
        }
        self.named.len() + self.objects.len() > before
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

    /// Whether the function `id` may be called.
    pub fn may_call(&self, id: ItemId, names: &Names) -> bool {
        let Some((ItemKind::Impl, block)) = names.block_of(id) else { return true };
        let Some(owner) = names.implemented_type(block) else { return true };
        let is_declared = |kind| names.everywhere(kind, owner).next().is_some();
        // A standard type may be there without its name, as that of a literal is. So may what an alias stands for.
        self.named.contains(owner)
            || !is_declared(ItemKind::Struct) && !is_declared(ItemKind::Enum)
            || is_declared(ItemKind::Alias)
            || names.imports_of(owner).any(|path| path.last().is_some_and(|last| self.has(last)))
            || lexemes(names.head(block)).any(|word| self.objects.contains(word.text))
    }

    pub fn has(&self, name: &str) -> bool {
        self.named.contains(name)
    }
}

fn words_of(text: &str) -> Vec<&str> {
    lexemes(text).map(|lexeme| lexeme.text).collect()
}
