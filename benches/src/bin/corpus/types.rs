//! A crate's types, from the command's index: what a function's parameters contain, and where a derive goes.
//!
//! Names are resolved by likeness, not as the compiler does it. The `derive` hint mends a miss.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cargo_logicov::index::{Definition, Index, Kind, Meaning, Mention, Outline, mentioned};
use proc_macro2::{LineColumn, TokenTree};
use syn::spanned::Spanned;
use syn::{Expr, Item, Pat};

#[derive(Default)]
pub struct Types {
    pub index: Index,
    /// The module that each file holds.
    modules: BTreeMap<PathBuf, Vec<String>>,
    /// Where each struct in a macro call starts, by its file and the line of its name.
    in_macros: BTreeMap<(PathBuf, usize), LineColumn>,
}

impl Types {
    /// Indexes `files`, each with its path and its module.
    pub fn new<'a>(files: impl Iterator<Item = (&'a Path, &'a [String], &'a syn::File)>) -> Self {
        let (mut types, mut outlines) = (Self::default(), Vec::new());
        for (path, module, file) in files {
            let mut outline = Outline::new(path, file);
            outline.definitions.extend(types.structs_in_macros(path, &[], &file.items));
            outlines.push(outline);
            types.modules.insert(path.to_owned(), module.to_vec());
        }
        Self { index: Index::new(outlines), ..types }
    }

    /// The index does not look into macros, but one such as `bitflags!` passes on the attributes of its structs.
    fn structs_in_macros(&mut self, file: &Path, modules: &[String], items: &[Item]) -> Vec<Definition> {
        let mut found = Vec::new();
        for item in items {
            match item {
                Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                    found.extend(self.structs_in_macros(file, &[modules, &[ident.to_string()]].concat(), items))
                }
                Item::Macro(syn::ItemMacro { ident: None, mac, .. }) => {
                    let tokens: Vec<_> = mac.tokens.clone().into_iter().collect();
                    for (name, start) in (0..tokens.len()).filter_map(|index| struct_at(&tokens, index)) {
                        let line = name.span().start().line;
                        self.in_macros.insert((file.to_owned(), line), start);
                        found.push(Definition {
                            file: file.to_owned(),
                            line,
                            extent: (item.span().start(), item.span().end()),
                            modules: modules.to_vec(),
                            name: name.to_string(),
                            kind: Kind::Data,
                            fields: Vec::new(),
                            derives: BTreeSet::new(),
                            shape: Default::default(),
                        });
                    }
                }
                _ => {}
            }
        }
        found
    }

    /// `module::Type`, as the hints name a definition.
    pub fn path(&self, Definition { file, modules, name, .. }: &Definition) -> String {
        [&self.modules[file][..], modules, std::slice::from_ref(name)].concat().join("::")
    }

    /// Where a derive on `definition` goes. An alias takes none.
    pub fn derive_at(&self, Definition { file, line, extent, kind, .. }: &Definition) -> Option<LineColumn> {
        (*kind == Kind::Data).then(|| *self.in_macros.get(&(file.clone(), *line)).unwrap_or(&extent.0))
    }

    /// The type of the crate that `mention` stands for in `file`, if it is one.
    pub fn resolve(&self, mention: &Mention, file: &Path) -> Option<&Definition> {
        let Mention::Path(path) = mention else { return None };
        if let Meaning::Defined(definition) = self.index.resolve(path, file) { Some(definition) } else { None }
    }
}

/// The types in a hint, which is a type or a closure with typed parameters.
pub fn in_hint(text: &str, generics: &[String]) -> Vec<Mention> {
    if let Ok(ty) = syn::parse_str(text) {
        return mentioned(&ty, generics);
    }
    let Ok(Expr::Closure(closure)) = syn::parse_str(text) else { return Vec::new() };
    let typed = closure.inputs.iter().filter_map(|input| if let Pat::Type(typed) = input { Some(typed) } else { None });
    typed.flat_map(|typed| mentioned(&typed.ty, generics)).collect()
}

/// If `tokens[index]` is `struct`, the name after it and the start of the visibility before it.
fn struct_at(tokens: &[TokenTree], index: usize) -> Option<(&syn::Ident, LineColumn)> {
    let [TokenTree::Ident(keyword), TokenTree::Ident(name), ..] = &tokens[index..] else { return None };
    let visibility = tokens[index.saturating_sub(2)..index].iter().find(|token| token.to_string() == "pub");
    (keyword == "struct").then(|| (name, visibility.unwrap_or(&tokens[index]).span().start()))
}
