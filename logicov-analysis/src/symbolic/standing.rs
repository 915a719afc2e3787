//! Which item a path in the function names: one that a block around it declares, or one of the crate.

use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{Block, Expr, GenericParam, Item, ItemImpl, Path, Signature, Stmt, Type, UseTree, WherePredicate};

use super::Substitution;
use crate::source::{ItemId, ItemKind, MethodCall, Named, Origin, Space, Viewpoint};
use crate::tokens::types::resolve;
use crate::tokens::{Node, infer_lifetimes, mentions, names, parameter};

/// Where the function stands.
#[derive(Clone, Copy)]
pub(crate) struct Standing<'a> {
    pub origin: &'a Origin,
    pub signature: &'a Signature,
    pub owner: Option<&'a ItemImpl>,
    /// Whether a part of its body is under `cfg`, and so may name what this build does not have.
    pub has_cfg: bool,
}

/// The names that one block of the function declares.
#[derive(Clone, Default)]
pub(crate) struct Locals {
    /// Each item, with its type and its value if it is a constant of every build.
    items: HashMap<String, Option<(Type, Expr)>>,
    imports: HashMap<String, Vec<Ident>>,
    globs: Vec<Vec<Ident>>,
}

/// What a path in the function names.
pub(super) enum Found {
    /// A constant of a block, or a generic one, with its type and its value.
    Local(Box<(Type, Expr)>),
    /// Something of the crate or beyond, and a path to it that holds beside the function.
    Beside(Named, TokenStream),
    Unknown,
}

impl Locals {
    pub fn of(block: &Block) -> Self {
        let mut locals = Self::default();
        for item in block.stmts.iter().filter_map(|own| if let Stmt::Item(item) = own { Some(item) } else { None }) {
            let (name, value) = match item {
                Item::Use(own) => {
                    locals.import(Vec::new(), &own.tree);
                    continue;
                }
                Item::Const(own) => {
                    let is_certain = !own.attrs.iter().any(|attribute| attribute.path().is_ident("cfg"));
                    (&own.ident, is_certain.then(|| ((*own.ty).clone(), (*own.expr).clone())))
                }
                Item::Static(syn::ItemStatic { ident, .. })
                | Item::Struct(syn::ItemStruct { ident, .. })
                | Item::Enum(syn::ItemEnum { ident, .. })
                | Item::Type(syn::ItemType { ident, .. })
                | Item::Mod(syn::ItemMod { ident, .. })
                | Item::Fn(syn::ItemFn { sig: Signature { ident, .. }, .. }) => (ident, None),
                _ => continue,
            };
            locals.items.insert(name.to_string(), value);
        }
        locals
    }

    fn import(&mut self, mut path: Vec<Ident>, tree: &UseTree) {
        let (own, name) = match tree {
            UseTree::Path(inner) => return self.import([path, vec![inner.ident.clone()]].concat(), &inner.tree),
            UseTree::Group(group) => return group.items.iter().for_each(|own| self.import(path.clone(), own)),
            UseTree::Glob(_) => return self.globs.push(path),
            UseTree::Name(own) => (&own.ident, None),
            UseTree::Rename(own) => (&own.ident, Some(&own.rename)),
        };
        path.extend((own != "self").then(|| own.clone()));
        if let Some(name) = name.or(path.last()) {
            self.imports.insert(name.to_string(), path);
        }
    }
}

fn texts(path: &[Ident]) -> Vec<String> {
    path.iter().map(Ident::to_string).collect()
}

impl<'a> Standing<'a> {
    pub fn viewpoint(self) -> Option<Viewpoint<'a>> {
        self.origin.viewpoint(self.signature.ident.span().start())
    }

    fn generics(self) -> impl Iterator<Item = &'a syn::Generics> {
        self.owner.map(|owner| &owner.generics).into_iter().chain([&self.signature.generics])
    }

    /// Whether a trait may take `call` from a standard method.
    pub(super) fn hides(self, call: &MethodCall) -> bool {
        let implemented = self.owner.and_then(|owner| owner.trait_.as_ref()).map(|(path, _)| path);
        let (generics, clauses) = (self.generics(), self.generics().map(|own| &own.where_clause));
        let types = self.signature.inputs.iter().map(|own| parameter(own).1.to_token_stream());
        let opaque = types.filter(|ty| mentions(ty.clone(), &["impl"]).is_some());
        let bounds = quote!(#implemented #(#generics)* #(#clauses)* #(, #opaque)*);
        self.origin.hides(call, self.signature.ident.span().start(), &bounds.to_string())
    }

    /// What `path` names within the blocks that declare `locals`, the innermost last.
    pub(super) fn find(self, path: &Path, locals: &[Locals], types: &Substitution) -> Found {
        if path.leading_colon.is_some() || path.segments.iter().any(|segment| !segment.arguments.is_none()) {
            return Found::Unknown;
        }
        let mut idents: Vec<_> = path.segments.iter().map(|segment| segment.ident.clone()).collect();
        for block in locals.iter().rev() {
            if let Some(imported) = block.imports.get(&idents[0].to_string()) {
                idents = [imported, &idents[1..]].concat();
            }
            match block.items.get(&idents[0].to_string()) {
                Some(Some(constant)) if idents.len() == 1 => return Found::Local(constant.clone().into()),
                Some(_) => return Found::Unknown,
                None => {}
            }
            for glob in
                block.globs.iter().filter(|_| !["Self", "self", "crate", "super"].iter().any(|own| idents[0] == own))
            {
                let Some((names, module)) = self.viewpoint() else { return Found::Unknown };
                let has_first =
                    |space| names.find(module, &texts(&[glob, &idents[..1]].concat()), space) != Named::Unknown;
                match names.find(module, &texts(glob), Space::Types) {
                    Named::Item(ItemKind::Enum, id) if names.declared(id).is_some() => {}
                    Named::Module(_) => {}
                    _ => return Found::Unknown,
                }
                if has_first(if idents.len() == 1 { Space::Values } else { Space::Types }) {
                    idents = [&glob[..], &idents].concat();
                    break;
                }
            }
        }
        let generic = self.generics().flat_map(|own| &own.params).find(|own| match own {
            GenericParam::Type(own) => own.ident == idents[0],
            GenericParam::Const(own) => own.ident == idents[0],
            GenericParam::Lifetime(_) => false,
        });
        let given = types.iter().find(|(name, _)| idents[0] == name).map(|(_, given)| given);
        match (generic, given, &idents[..]) {
            (Some(GenericParam::Const(own)), Some(given), [_]) => syn::parse2(given.to_token_stream())
                .map_or(Found::Unknown, |value| Found::Local((own.ty.clone(), value).into())),
            (_, Some(given), [_, name]) => {
                self.associated(given, generic.is_some(), name, types).unwrap_or(Found::Unknown)
            }
            (None, None, [first, ..]) if first != "Self" => match self.viewpoint() {
                Some((names, module)) => {
                    Found::Beside(names.find(module, &texts(&idents), Space::Values), quote!(#(#idents)::*))
                }
                None => Found::Unknown,
            },
            _ => Found::Unknown,
        }
    }

    /// The variant or the constant `name` of `ty`, which `Self` or a generic parameter stands for.
    fn associated(self, ty: &Type, is_generic: bool, name: &Ident, types: &Substitution) -> Option<Found> {
        let ((names, module), mut ty) = (self.viewpoint()?, resolve(ty, types).clone());
        let own_type = self.owner.map(|owner| owner.self_ty.to_token_stream().to_string());
        let is_generic = is_generic || types.iter().any(|(name, _)| Some(name) == own_type.as_ref());
        let found = names.member(names.type_item(module, &ty)?, &name.to_string());
        infer_lifetimes(Node::Type(&mut ty));
        let bound = if let Named::Item(_, id) = found { self.trait_of(id) } else { None };
        match bound {
            Some(bound) => Some(Found::Beside(found, quote!(<#ty as #bound>::#name))),
            // Generic code sees only what its bounds give.
            None => (!is_generic).then(|| Found::Beside(found, quote!(<#ty>::#name))),
        }
    }

    /// The path of the trait that gives the constant `id`, if the function sees that without an import.
    fn trait_of(self, id: ItemId) -> Option<&'a Path> {
        let (krate, _) = self.viewpoint()?;
        let wanted = names(&krate.implementation(krate.block_of(id)?.1)?.trait_?.0).pop();
        let written = self.generics().flat_map(|own| {
            let clauses = own.where_clause.iter().flat_map(|clause| &clause.predicates);
            let clauses =
                clauses.filter_map(|own| if let WherePredicate::Type(own) = own { Some(&own.bounds) } else { None });
            own.type_params().map(|generic| &generic.bounds).chain(clauses).flatten()
        });
        let bounds = written
            .filter_map(|bound| if let syn::TypeParamBound::Trait(own) = bound { Some(&own.path) } else { None });
        let implemented = self.owner.and_then(|owner| owner.trait_.as_ref()).map(|(path, _)| path);
        implemented.into_iter().chain(bounds).find(|path| names(path).pop() == wanted)
    }
}
