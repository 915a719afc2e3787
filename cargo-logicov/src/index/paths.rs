//! The path by which one module can name a type of another, or a standard one.

use std::path::Path;

use logicov_core::text::lexemes;

use super::{Definition, Index, Outline};

/// The types of the prelude that `core` lacks, with their modules.
const OF_ALLOC: [(&str, &str); 3] = [("Box", "boxed"), ("String", "string"), ("Vec", "vec")];
/// The modules of `core` that advice names.
const OF_CORE: [&str; 3] = ["::fmt::", "::ops::", "::str::"];

impl Index {
    /// How the file at `from` can write `ty`, which is written for the standard prelude.
    pub(crate) fn standard_name(&self, ty: &str, from: &Path) -> Option<String> {
        let is_no_std = self.is_no_std(from);
        let links = |name: &&str| match is_no_std {
            true => self.near(from).any(|file| file.path.ends_with("lib.rs") && file.externs.contains(*name)),
            false => *name == "std",
        };
        let is_hidden = |name: &str| {
            let file = self.files.get(from);
            is_no_std
                || file.is_some_and(|file| {
                    file.imports.get(name).is_some_and(|path| !["std", "alloc"].contains(&path[0].as_str()))
                        || file.definitions.iter().any(|own| own.name == name)
                })
        };
        let (mut written, mut words) = (String::new(), lexemes(ty).peekable());
        while let Some(word) = words.next() {
            let (rest, is_first) = (&ty[word.end()..], !ty[..word.start].ends_with("::"));
            let module = OF_ALLOC.iter().find(|(name, _)| is_first && *name == word.text && is_hidden(name));
            written += &match (word.text, module) {
                ("std", _) if is_no_std && OF_CORE.iter().any(|module| rest.starts_with(module)) => "core".to_owned(),
                ("std", _) if rest.starts_with("::vec::") => ["alloc", "std"].into_iter().find(links)?.to_owned(),
                ("std", _) => Some("std").filter(links)?.to_owned(),
                (_, Some((name, module))) => format!("{}::{module}::{name}", ["alloc", "std"].into_iter().find(links)?),
                (other, None) => other.to_owned(),
            };
            written += &ty[word.end()..words.peek().map_or(ty.len(), |next| next.start)];
        }
        Some(written)
    }

    /// How the code in the inline `modules` of the file at `from` can name `definition`, if it can.
    pub(crate) fn path_to(&self, definition: &Definition, from: &Path, modules: &[String]) -> Option<String> {
        let name = &definition.name;
        let is_imported = || {
            let is_meant = matches!(self.resolve(std::slice::from_ref(name), from), super::Meaning::Defined(own) if own == definition);
            is_meant
                && !self.has_trait(name, from)
                && definition.file != from
                && self.files.get(from).is_some_and(|own| own.imports.contains_key(name))
        };
        if definition.file == from && definition.modules == modules || modules.is_empty() && is_imported() {
            return Some(name.clone());
        }
        let (here, there) = (self.files.get(from)?, self.files.get(&definition.file)?);
        let root = Some(&here.root).filter(|root| **root == there.root)?;
        let (here, there) = ([&here.module, modules].concat(), [&there.module[..], &definition.modules].concat());
        // The file that holds the module at `path`, as its own or as an inline one.
        let file_of = |path: &[String]| -> Option<&Outline> {
            let around = self.files.values().filter(|file| file.root == *root && path.starts_with(&file.module));
            around.max_by_key(|file| file.module.len())
        };
        let is_reachable = |depth: &usize| {
            (0..*depth).all(|step| {
                here.starts_with(&there[..step])
                    || file_of(&there[..step]).is_some_and(|file| !file.private_modules.contains(&there[step]))
            })
        };
        let offers = |depth: &usize| match there.get(*depth) {
            None => !definition.shape.is_private || here.starts_with(&there),
            Some(inner) => file_of(&there[..*depth]).is_some_and(|file| {
                file.exports.contains(name) || file.exports.contains("*") && file.exports.contains(inner)
            }),
        };
        let depth = (0..=there.len()).rev().filter(offers).find(is_reachable)?;
        Some([&["crate".to_owned()], &there[..depth], std::slice::from_ref(name)].concat().join("::"))
    }
}
