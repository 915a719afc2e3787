//! Where a crate's functions and its own tests stand, so that attributes can be put on them.

use std::path::{Path, PathBuf};

use proc_macro2::LineColumn;
use syn::spanned::Spanned;
use syn::{Attribute, Generics, ImplItem, Item, Signature, TraitItem, Type};

/// The extent of an item, with its attributes.
#[derive(Clone, PartialEq)]
pub struct Place {
    pub file: PathBuf,
    pub start: LineColumn,
    pub last_line: usize,
}

impl Place {
    pub fn contains(&self, (file, line): (&Path, usize)) -> bool {
        self.file == file && (self.start.line..=self.last_line).contains(&line)
    }
}

pub struct Function {
    pub module: Vec<String>,
    pub place: Place,
    pub signature: Signature,
    pub owner: Option<Owner>,
}

/// The impl or the trait around a function.
#[derive(Clone)]
pub struct Owner {
    pub place: Place,
    pub generics: Generics,
    /// `None` in a trait.
    pub self_ty: Option<Type>,
    pub trait_: Option<syn::Path>,
}

#[derive(Default)]
pub struct Items {
    pub functions: Vec<Function>,
    /// The crate's own tests, which may need its dev-dependencies.
    pub tests: Vec<Place>,
}

impl Items {
    /// The function whose name is on this line.
    pub fn function(&self, file: &Path, line: usize) -> Option<&Function> {
        let is_there = |function: &&Function| function.signature.ident.span().start().line == line;
        self.functions.iter().filter(|function| function.place.file == file).find(is_there)
    }

    pub fn add(&mut self, file: &Path, module: &[String], items: &[Item]) {
        let place = |node: &dyn Spanned| {
            let span = node.span();
            Place { file: file.to_owned(), start: span.start(), last_line: span.end().line }
        };
        let function = |node: &dyn Spanned, signature: &Signature, owner: Option<&Owner>| Function {
            module: module.to_vec(),
            place: place(node),
            signature: signature.clone(),
            owner: owner.cloned(),
        };
        for item in items {
            match item {
                _ if is_test(item) => self.tests.push(place(item)),
                Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                    self.add(file, &[module, &[ident.to_string()]].concat(), items)
                }
                Item::Fn(item) => self.functions.push(function(item, &item.sig, None)),
                Item::Impl(item) => {
                    let owner = Owner {
                        place: place(item),
                        generics: item.generics.clone(),
                        self_ty: Some((*item.self_ty).clone()),
                        trait_: item.trait_.as_ref().map(|(path, _)| path.clone()),
                    };
                    self.functions.extend(item.items.iter().filter_map(|member| match member {
                        ImplItem::Fn(method) => Some(function(method, &method.sig, Some(&owner))),
                        _ => None,
                    }));
                }
                Item::Trait(item) => {
                    let owner =
                        Owner { place: place(item), generics: item.generics.clone(), self_ty: None, trait_: None };
                    self.functions.extend(item.items.iter().filter_map(|member| match member {
                        TraitItem::Fn(method) => Some(function(method, &method.sig, Some(&owner))),
                        _ => None,
                    }));
                }
                _ => {}
            }
        }
    }
}

fn is_test(item: &Item) -> bool {
    let attributes = match item {
        Item::Mod(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Macro(item) if item.ident.is_none() => &item.attrs,
        Item::ExternCrate(item) if item.ident != "std" && item.ident != "alloc" => &item.attrs,
        _ => return false,
    };
    let marks_a_test = |attribute: &Attribute| match attribute.meta.require_list() {
        Ok(list) if list.path.is_ident("cfg") && !matches!(item, Item::Fn(_)) => {
            let predicate = list.tokens.to_string().replace(' ', "");
            predicate == "test" || predicate.starts_with("all(test,")
        }
        _ => attribute.path().is_ident("test"),
    };
    attributes.iter().any(marks_a_test)
}
