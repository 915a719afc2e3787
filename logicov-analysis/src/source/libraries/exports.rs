//! The names by which one library leads to others.

use logicov_core::manifest;

use super::{Library, pieces};
use crate::source::ItemKind;
use crate::source::items::bounds;

/// A name of a library that stands for an item with another path, or that brings this as a bound.
pub(super) struct Export {
    pub given: String,
    /// The first name of that path, which may be a crate's, and the last.
    pub root: String,
    pub last: String,
}

pub(super) fn read(library: &Library) -> Vec<Export> {
    let folders = library.path.ancestors().skip(1);
    let manifests = folders.filter_map(|folder| std::fs::read_to_string(folder.join("Cargo.toml")).ok());
    let mut renamed: Vec<_> = manifests.flat_map(|text| manifest::renamed(&text)).collect();
    let mut exports = Vec::new();
    for piece in pieces::with(&library.files, &["pub use", "extern crate", "trait "]) {
        let (file, declarations) = (&piece.file, piece.file.declarations());
        let mut add = |given: &str, path: Vec<&str>| {
            let (Some(root), Some(last)) = (path.first(), path.last()) else { return };
            let mut push = |root: &str, last: &str| {
                exports.push(Export { given: given.to_owned(), root: root.to_owned(), last: last.to_owned() });
            };
            push(root, last);
            // Its first name may come from an import.
            for import in declarations.imports.get(*root).into_iter().flatten().filter(|own| !own.path.is_empty()) {
                push(&import.path[0], if path.len() == 1 { &import.path[import.path.len() - 1] } else { last });
            }
        };
        for (given, import) in declarations.each_import().filter(|(_, own)| own.is_exported) {
            add(given, import.path.iter().map(String::as_str).collect());
        }
        for own in &declarations.crates {
            renamed.push((own.alias.clone(), own.name.clone()));
            add(&own.alias, own.is_exported.then_some(own.name.as_str()).into_iter().collect());
        }
        for item in declarations.items.all.iter().filter(|item| item.kind == ItemKind::Trait) {
            let (name, all) = (piece.name_of(item), bounds(&file.text[item.keyword..item.text.end]));
            all.into_iter()
                .filter(|path| path[path.len() - 1].starts_with(char::is_uppercase))
                .for_each(|path| add(name, path));
        }
    }
    let other = |Export { given, root, last }: &Export| {
        let (_, name) = renamed.iter().find(|(alias, name)| alias == root && name != root)?;
        Some(Export { given: given.clone(), root: name.clone(), last: last.clone() })
    };
    let others: Vec<_> = exports.iter().filter_map(other).collect();
    exports.extend(others);
    exports
}
