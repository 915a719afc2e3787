//! What a crate's source defines, and where.

use std::path::{Path, PathBuf};

use proc_macro2::{LineColumn, TokenTree};
use syn::spanned::Spanned;
use syn::{Attribute, Generics, ImplItem, Item, Signature, TraitItem, Type, UseTree};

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

/// A struct, an enum or an alias.
pub struct Definition {
    pub module: Vec<String>,
    pub name: String,
    pub place: Place,
    /// Where a derive goes; an alias takes none.
    pub derive_at: Option<LineColumn>,
    pub generics: Generics,
    pub fields: Vec<Field>,
}

impl Definition {
    pub fn path(&self) -> String {
        self.module.iter().chain([&self.name]).cloned().collect::<Vec<_>>().join("::")
    }
}

pub struct Field {
    /// `name` or `0`, after `Variant.` in an enum.
    pub name: String,
    pub start: LineColumn,
    pub ty: Type,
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

/// A name that a `use` brings into a module.
pub struct Import {
    pub module: Vec<String>,
    pub name: String,
    pub path: Vec<String>,
}

#[derive(Default)]
pub struct Index {
    pub definitions: Vec<Definition>,
    pub functions: Vec<Function>,
    pub imports: Vec<Import>,
    /// The module and the type of each `impl FromStr`.
    pub parsed: Vec<(Vec<String>, Type)>,
    /// The crate's own tests, which may need its dev-dependencies.
    pub tests: Vec<Place>,
}

impl Index {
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
            let definition = |name: &syn::Ident, generics: &Generics, fields| Definition {
                module: module.to_vec(),
                name: name.to_string(),
                place: place(item),
                derive_at: Some(item.span().start()),
                generics: generics.clone(),
                fields,
            };
            match item {
                _ if is_test(item) => self.tests.push(place(item)),
                Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) => {
                    self.add(file, &[module, &[ident.to_string()]].concat(), items)
                }
                Item::Use(item) => self.import(module, Vec::new(), &item.tree),
                Item::Struct(item) => {
                    self.definitions.push(definition(&item.ident, &item.generics, fields("", &item.fields)))
                }
                Item::Enum(item) => {
                    let all = item.variants.iter().flat_map(|one| fields(&format!("{}.", one.ident), &one.fields));
                    self.definitions.push(definition(&item.ident, &item.generics, all.collect()));
                }
                Item::Type(item) => {
                    let target = Field { name: String::new(), start: item.ty.span().start(), ty: (*item.ty).clone() };
                    let alias = definition(&item.ident, &item.generics, vec![target]);
                    self.definitions.push(Definition { derive_at: None, ..alias });
                }
                // A macro such as `bitflags!` passes on the attributes of the structs that it is given.
                Item::Macro(syn::ItemMacro { ident: None, mac, .. }) => {
                    let tokens: Vec<_> = mac.tokens.clone().into_iter().collect();
                    for (name, start) in (0..tokens.len()).filter_map(|index| struct_at(&tokens, index)) {
                        let made = definition(name, &Generics::default(), Vec::new());
                        self.definitions.push(Definition { derive_at: Some(start), ..made });
                    }
                }
                Item::Fn(item) => self.functions.push(function(item, &item.sig, None)),
                Item::Impl(item) => {
                    let owner = Owner {
                        place: place(item),
                        generics: item.generics.clone(),
                        self_ty: Some((*item.self_ty).clone()),
                        trait_: item.trait_.as_ref().map(|(path, _)| path.clone()),
                    };
                    let trait_name = owner.trait_.as_ref().and_then(|path| path.segments.last());
                    if trait_name.is_some_and(|name| name.ident == "FromStr") {
                        self.parsed.push((module.to_vec(), (*item.self_ty).clone()));
                    }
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

    fn import(&mut self, module: &[String], mut path: Vec<String>, tree: &UseTree) {
        let (original, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(module, path, &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(module, path.clone(), tree));
            }
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
            UseTree::Glob(_) => return,
        };
        path.extend((original != "self").then(|| original.to_string()));
        let name = if name == "self" { path.last().cloned().unwrap_or_default() } else { name.to_string() };
        self.imports.push(Import { module: module.to_vec(), name, path });
    }
}

fn fields(prefix: &str, fields: &syn::Fields) -> Vec<Field> {
    let field = |(index, field): (usize, &syn::Field)| {
        let name = field.ident.as_ref().map_or(index.to_string(), ToString::to_string);
        Field { name: format!("{prefix}{name}"), start: field.span().start(), ty: field.ty.clone() }
    };
    fields.iter().enumerate().map(field).collect()
}

/// If `tokens[index]` is `struct`, the name after it and the start of the visibility before it.
fn struct_at(tokens: &[TokenTree], index: usize) -> Option<(&syn::Ident, LineColumn)> {
    let [TokenTree::Ident(keyword), TokenTree::Ident(name), ..] = &tokens[index..] else { return None };
    let visibility = tokens[index.saturating_sub(2)..index].iter().find(|token| token.to_string() == "pub");
    (keyword == "struct").then(|| (name, visibility.unwrap_or(&tokens[index]).span().start()))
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
