//! The items in a body. The decisions of a nested function belong to the function around it.
//!
//! A nested function is walked on unknown arguments, where its block starts, since all of the block can call it.

use logicov_core::logic::{Role, Sort};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Attribute, Block, Expr, Ident, ImplItem, Item, Pat, PatType, ReturnType, Signature, Stmt, TraitItem, Type};

use super::{Position, Walk, block, control, graph};
use crate::instrument::{self, flow};
use crate::symbolic::patterns;
use crate::tokens::types::sort_of;
use crate::tokens::{Node, leaves, mentions, parameter};

/// A function with a body, in an item of a block.
struct Nested<'a> {
    /// Its attributes, and those of the `impl` block or the trait around it.
    attributes: Vec<Attribute>,
    signature: &'a mut Signature,
    body: &'a mut Block,
}

fn functions(item: &mut Item) -> Vec<Nested<'_>> {
    let nested = |outer: &[Attribute], own: &[Attribute], signature, body| Nested {
        attributes: [outer, own].concat(),
        signature,
        body,
    };
    match item {
        Item::Fn(own) => vec![nested(&[], &own.attrs, &mut own.sig, &mut *own.block)],
        Item::Impl(syn::ItemImpl { attrs, items, .. }) => {
            let methods = items.iter_mut().filter_map(|member| match member {
                ImplItem::Fn(own) => Some(nested(attrs, &own.attrs, &mut own.sig, &mut own.block)),
                _ => None,
            });
            methods.collect()
        }
        Item::Trait(syn::ItemTrait { attrs, items, .. }) => {
            let methods = items.iter_mut().filter_map(|member| match member {
                TraitItem::Fn(own) => Some(nested(attrs, &own.attrs, &mut own.sig, own.default.as_mut()?)),
                _ => None,
            });
            methods.collect()
        }
        _ => Vec::new(),
    }
}

fn items_of(block: &mut Block) -> impl Iterator<Item = &mut Item> {
    block.stmts.iter_mut().filter_map(|statement| if let Stmt::Item(item) = statement { Some(item) } else { None })
}

/// Lowers the items of `block`.
pub(super) fn items(walk: &mut Walk, block: &mut Block) {
    if walk.around.role != Role::Body || walk.function.purpose.records {
        return;
    }
    let (macros, outer) = (walk.macros.mark(), walk.nested.len());
    walk.nested.extend(items_of(block).flat_map(functions).map(|own| own.signature.ident.to_string()));
    for item in items_of(block) {
        walk.macros.define(item);
        match &mut *item {
            Item::Impl(own) if is_outer(walk.function.body, own) => {
                let syn::ItemImpl { impl_token, self_ty, items, .. } = own;
                walk.unseen(&quote!(#(#items)*), &quote!(#impl_token #self_ty));
            }
            // The probe's names do not reach into a module.
            Item::Mod(syn::ItemMod { mod_token, ident, content: Some((_, items)), .. }) => {
                walk.unseen(&quote!(#(#items)*), &quote!(#mod_token #ident));
            }
            Item::Const(syn::ItemConst { ident, expr, .. }) | Item::Static(syn::ItemStatic { ident, expr, .. }) => {
                walk.unseen(&closures(Node::Expr(expr)), ident);
            }
            other => functions(other).into_iter().for_each(|own| function(walk, own)),
        }
        leave_out_outer_impls(walk, Node::Item(item));
    }
    walk.macros.close(macros);
    walk.nested.truncate(outer);
}

/// Whether `block` names no type or trait that `body` declares. It then holds for the whole crate, and cannot exist twice.
fn is_outer(body: &Block, block: &syn::ItemImpl) -> bool {
    let words: Vec<_> = leaves(body.to_token_stream()).map(|token| token.to_string()).collect();
    let declarations = words.windows(2).filter(|pair| ["struct", "enum", "union", "trait"].contains(&pair[0].as_str()));
    let declared: Vec<_> = declarations.map(|pair| pair[1].as_str()).collect();
    let (ty, implemented) = (&block.self_ty, block.trait_.as_ref().map(|(path, _)| path));
    mentions(quote!(#ty #implemented), &declared).is_none()
}

/// Keeps the probe from repeating the [outer](is_outer) `impl` blocks in `node`.
fn leave_out_outer_impls(walk: &Walk, mut node: Node) {
    match &mut node {
        Node::Item(item) if matches!(&**item, Item::Impl(own) if is_outer(walk.function.body, own)) => {
            walk.probe.leave_out(item);
        }
        // Its own blocks have been lowered.
        Node::Item(Item::Fn(_) | Item::Impl(_) | Item::Trait(_)) => {}
        _ => node.children(&mut |child| leave_out_outer_impls(walk, child)),
    }
}

/// The tokens of the closures in `node`.
fn closures(mut node: Node) -> TokenStream {
    if let Node::Expr(closure @ Expr::Closure(_)) = node {
        return quote!((#closure));
    }
    let mut all = TokenStream::new();
    node.children(&mut |child| all.extend(closures(child)));
    all
}

fn function(walk: &mut Walk, Nested { attributes, signature, body }: Nested) {
    let name = signature.ident.clone();
    let must_stay_const =
        signature.constness.is_some() && is_needed_by_compiler(Node::Block(&mut walk.function.body.clone()), &name);
    if attributes.iter().any(|attribute| attribute.path().is_ident("test")) {
        return;
    } else if must_stay_const || signature.abi.is_some() {
        // The probe's calls are not `const`, and it ends a run by a panic, which would abort in an `extern` function.
        let Signature { constness, abi, fn_token, .. } = signature;
        return walk.unseen(&body.to_token_stream(), &quote!(#constness #abi #fn_token #name));
    }
    signature.constness = None;
    let returns_bool = matches!(&signature.output, ReturnType::Type(_, ty)
        if !matches!(**ty, Type::Reference(_)) && sort_of(ty, &Vec::new()) == Some(Sort::BOOL));
    // Under a mutant, a recursion may never end.
    let names: Vec<_> = walk.nested.iter().map(String::as_str).collect();
    let may_recurse = mentions(body.to_token_stream(), &names).is_some();
    let (condition, outer) = (walk.eval.compiled_if(&attributes), walk.eval.enter_item());
    let lower = |walk: &mut Walk| {
        for (pattern, ty) in signature.inputs.iter().map(parameter) {
            let typed =
                PatType { attrs: Vec::new(), pat: pattern.into(), colon_token: Default::default(), ty: ty.into() };
            let unknown = walk.eval.fresh();
            patterns::declare(&mut walk.eval, &Pat::Type(typed), &unknown, false);
        }
        let (mark, start) = (walk.eval.scope().mark(), graph::basic_block(walk, &name));
        block::block(walk, body, Position::Result);
        flow::pass(start).put_first(body);
        instrument::report_constants(body, walk.eval.scope_mut().take_constants(mark));
    };
    block::configured(walk, condition, |walk| {
        walk.unmutated(may_recurse, |walk| control::deferred(walk, returns_bool, lower));
        walk.eval.fresh()
    });
    walk.eval.exit_item(outer);
}

/// Whether `node` may call the `const fn` with this `name` in a place that the compiler evaluates.
fn is_needed_by_compiler(mut node: Node, name: &Ident) -> bool {
    let has_name = |tokens: &dyn ToTokens| mentions(tokens.to_token_stream(), &[&name.to_string()]).is_some();
    let mut found = match &mut node {
        Node::Item(item @ (Item::Fn(_) | Item::Impl(_))) => {
            let has_constant = matches!(item, Item::Impl(own) if own.items.iter().any(|member| matches!(member, ImplItem::Const(_)) && has_name(member)));
            has_constant
                || functions(item)
                    .iter()
                    .any(|own| own.signature.constness.is_some() && own.signature.ident != *name && has_name(own.body))
        }
        Node::Item(item) => has_name(item),
        Node::Expr(Expr::Const(block)) => has_name(block),
        Node::Expr(Expr::Repeat(repeat)) => has_name(&repeat.len),
        Node::Macro(call) => has_name(call),
        Node::Type(ty) => has_name(ty),
        Node::PathArguments(arguments) => has_name(arguments),
        _ => false,
    };
    node.children(&mut |child| found = found || is_needed_by_compiler(child, name));
    found
}
