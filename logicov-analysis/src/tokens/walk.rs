//! Walking syntax trees and tokens.
//!
//! Each implementation of syn's `VisitMut` compiles a walk over all of Rust's syntax again, and every
//! user pays for that. So there is one, and the walks of this crate are functions on top of it.

use std::collections::{HashMap, HashSet};

use proc_macro2::{Ident, TokenStream, TokenTree};
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, FnArg, Pat, Type};

macro_rules! nodes {
    ($($kind:ident $visit:ident,)*) => {
        /// The kinds of syntax that a walk stops at.
        pub enum Node<'a> {$(
            #[doc = concat!("A [`syn::", stringify!($kind), "`].")]
            $kind(&'a mut syn::$kind),
        )*}

        impl Node<'_> {
            /// Calls `each` on the outermost nodes inside this one, in the order of the source.
            pub fn children(&mut self, each: &mut dyn FnMut(Node)) {
                match self {
                    $(Self::$kind(node) => visit_mut::$visit(&mut Children(each), node),)*
                }
            }
        }

        struct Children<'a>(&'a mut dyn FnMut(Node));

        impl VisitMut for Children<'_> {$(
            fn $visit(&mut self, node: &mut syn::$kind) {
                self.0(Node::$kind(node));
            }
        )*}
    };
}

nodes! {
    Item visit_item_mut,
    Block visit_block_mut,
    Expr visit_expr_mut,
    Pat visit_pat_mut,
    Macro visit_macro_mut,
    Type visit_type_mut,
    Path visit_path_mut,
    PathArguments visit_path_arguments_mut,
    Lifetime visit_lifetime_mut,
}

impl Node<'_> {
    /// Whether it is the signature of a function type, in which an elided lifetime is a parameter.
    pub fn has_own_lifetimes(&self) -> bool {
        matches!(self, Self::Type(syn::Type::FnPtr(_)) | Self::PathArguments(syn::PathArguments::Parenthesized(_)))
    }
}

/// `expr` without the parentheses and `macro_rules!` groups around it.
pub fn bare(mut expr: &Expr) -> &Expr {
    while let Expr::Paren(syn::ExprParen { expr: inner, .. }) | Expr::Group(syn::ExprGroup { expr: inner, .. }) = expr {
        expr = inner;
    }
    expr
}

/// `ty` without the parentheses and `macro_rules!` groups around it.
pub fn bare_type(mut ty: &Type) -> &Type {
    while let Type::Paren(syn::TypeParen { elem, .. }) | Type::Group(syn::TypeGroup { elem, .. }) = ty {
        ty = elem;
    }
    ty
}

/// The last name of the path `ty`, and the types in its angle brackets.
pub(crate) fn type_arguments(ty: &Type) -> Option<(&Ident, Vec<&Type>)> {
    let Type::Path(syn::TypePath { qself: None, path, .. }) = bare_type(ty) else { return None };
    let last = path.segments.last()?;
    let list = if let syn::PathArguments::AngleBracketed(list) = &last.arguments { Some(&list.args) } else { None };
    let types = list
        .into_iter()
        .flatten()
        .filter_map(|own| if let syn::GenericArgument::Type(ty) = own { Some(ty) } else { None });
    Some((&last.ident, types.collect()))
}

/// Whether `ty` is `()`.
pub(crate) fn is_unit(ty: &Type) -> bool {
    matches!(bare_type(ty), Type::Tuple(tuple) if tuple.elems.is_empty())
}

/// The pattern and the type of a parameter, with a receiver written out.
pub fn parameter(argument: &FnArg) -> (Pat, Type) {
    let receiver = match argument {
        FnArg::Typed(typed) => return ((*typed.pat).clone(), (*typed.ty).clone()),
        FnArg::Receiver(receiver) => receiver,
    };
    let own = Ident::new("Self", receiver.self_token.span);
    let ty = match &receiver.kind {
        syn::ReceiverKind::Reference(and, lifetime, mutability) => syn::parse_quote!(#and #lifetime #mutability #own),
        syn::ReceiverKind::Typed(_, ty) => (**ty).clone(),
        _ => syn::parse_quote!(#own),
    };
    let ident = Ident::new("self", receiver.self_token.span);
    (
        Pat::Ident(syn::PatIdent {
            attrs: Vec::new(),
            by_ref: None,
            mutability: receiver.mutability,
            ident,
            subpat: None,
        }),
        ty,
    )
}

/// The name of each segment of `path`.
pub fn names(path: &syn::Path) -> Vec<String> {
    path.segments.iter().map(|segment| segment.ident.to_string()).collect()
}

/// Every token of `tokens` that is not a group, at any depth.
pub(crate) fn leaves(tokens: TokenStream) -> impl Iterator<Item = TokenTree> {
    let mut stack = vec![tokens.into_iter()];
    std::iter::from_fn(move || {
        loop {
            match stack.last_mut()?.next() {
                None => drop(stack.pop()),
                Some(TokenTree::Group(group)) => stack.push(group.stream().into_iter()),
                leaf => return leaf,
            }
        }
    })
}

/// The first identifier in `tokens` that is one of `names`.
pub fn mentions(tokens: TokenStream, names: &[&str]) -> Option<Ident> {
    leaves(tokens).find_map(|token| match token {
        TokenTree::Ident(ident) if names.contains(&ident.to_string().as_str()) => Some(ident),
        _ => None,
    })
}

/// The names that occur only once in `tokens`, counting those inside format strings.
pub(crate) fn lone_names(tokens: TokenStream) -> HashSet<String> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for token in leaves(tokens).filter(|token| !matches!(token, TokenTree::Punct(_))) {
        let text = token.to_string();
        for word in text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '#') {
            *counts.entry(word.to_owned()).or_default() += 1;
        }
    }
    counts.into_iter().filter_map(|(name, count)| (count == 1).then_some(name)).collect()
}

/// Makes the lifetimes within `node` inferred, except those of a function type.
pub fn infer_lifetimes(mut node: Node) {
    match node {
        Node::Lifetime(lifetime) => *lifetime = syn::Lifetime::new("'_", proc_macro2::Span::call_site()),
        Node::Type(syn::Type::TraitObject(_)) => {}
        _ if node.has_own_lifetimes() => {}
        _ => node.children(&mut infer_lifetimes),
    }
}
