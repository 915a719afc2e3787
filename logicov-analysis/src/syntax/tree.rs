//! Walking a syntax tree.
//!
//! Each implementation of syn's `VisitMut` compiles a walk over all of Rust's syntax again, and every
//! user pays for that. So there is one, and the walks of this crate are functions on top of it.

use syn::visit_mut::{self, VisitMut};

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
