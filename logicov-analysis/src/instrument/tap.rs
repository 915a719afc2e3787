//! Looking at an operand in the probe without changing how it is moved, borrowed or inferred.
//!
//! An operand is a *root* under *projections*: fields, indices, `*` and `&`. A root that is a path
//! can be named twice, so a statement in front looks at the operand, which stays as it is. Any
//! other root is evaluated once and passed through a `match` that looks at it on the way.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Expr, Pat, UnOp};

use super::record::sites::{Scrutinee, extent, one_line};
use super::tree::{Code, local};
use crate::tokens::bare;
use crate::tokens::forms::{base, is_pure, root};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Root {
    Path,
    /// An element with an index that must be evaluated only once.
    Element,
    Value,
}

/// An operand as it was before it was lowered.
#[derive(Clone)]
pub(crate) struct Tap {
    /// The operand, with a root other than a path replaced by a variable.
    place: Expr,
    projections: usize,
    root: Root,
    has_field: bool,
}

impl Tap {
    /// `is_integer` says whether an expression is a variable that is known to hold an integer.
    pub fn new(operand: &Expr, is_integer: impl Fn(&Expr) -> bool) -> Self {
        // An index of unknown type may be moved by its first use.
        let is_repeatable = |index: &Expr| match bare(index) {
            Expr::Path(_) | Expr::Field(_) => is_integer(index),
            other => is_pure(other),
        };
        let is_projection = |expr: &Expr| {
            matches!(
                expr,
                Expr::Field(_)
                    | Expr::Index(_)
                    | Expr::Reference(_)
                    | Expr::Unary(syn::ExprUnary { op: UnOp::Deref(_), .. })
            )
        };
        let value = local("__value");
        let copied = is_projection(bare(operand)) || matches!(bare(operand), Expr::Path(_));
        let mut place = if copied { operand.clone() } else { Expr::PLACEHOLDER };
        let (mut projections, mut has_field) = (0, false);
        let mut part = &mut place;
        let root = loop {
            match part {
                Expr::Path(_) if copied => break Root::Path,
                Expr::Index(element) if !is_repeatable(&element.index) => {
                    *part = Expr::Verbatim(quote!((*#value)));
                    break Root::Element;
                }
                Expr::Field(_) => has_field = true,
                Expr::Paren(_) | Expr::Group(_) => {}
                _ if is_projection(part) => {}
                _ => {
                    *part = Expr::Verbatim(value.to_token_stream());
                    break Root::Value;
                }
            }
            let Some(inner) = base(part) else { break Root::Value };
            (part, projections) = (inner, projections + 1);
        };
        Self { place, projections, root, has_field }
    }

    /// The same for the recorder. `operand` has not been lowered yet, and is matched against `patterns`.
    pub fn scrutinee<'p>(&self, operand: &Expr, mut patterns: impl Iterator<Item = &'p Pat>) -> Scrutinee {
        let mut operand = operand.clone();
        let (mut part, mut is_mutable) = (Some(&mut operand), patterns.any(|own| has_ref_mut(own.to_token_stream())));
        while let Some(own) = part {
            is_mutable |= matches!(own, Expr::Reference(syn::ExprReference { mutability: Some(_), .. }));
            part = base(own);
        }
        let root = self.root_of(&mut operand).map(|root| extent(root)).filter(|_| self.root != Root::Path);
        let borrow = (self.root == Root::Element).then_some(if is_mutable { "&mut" } else { "&" });
        Scrutinee { place: one_line(&self.place), root: root.map(|root| (root, borrow)) }
    }

    /// Whether looking at the operand evaluates all of it a second time.
    pub fn is_repeated(&self) -> bool {
        self.root == Root::Path
    }

    /// Lets `change` rewrite each element that the tap takes a second time, the outermost first.
    pub fn rewrite_elements(&mut self, change: impl Fn(&mut Expr)) {
        let mut part = Some(&mut self.place);
        while let Some(own) = part {
            if matches!(own, Expr::Index(_)) {
                change(own);
            }
            part = base(own);
        }
    }

    /// Whether the operand is a value with no projection, which a function can pass through.
    pub(super) fn is_plain_value(&self) -> bool {
        self.root == Root::Value && self.projections == 0
    }

    /// Whether tapping leaves the operand as it is. If not, it is borrowed until the statement ends.
    pub(crate) fn keeps_place(&self) -> bool {
        self.root != Root::Element
    }

    /// An expression for the operand, to be used in the statements given to [`apply`](Self::apply).
    pub(super) fn place(&self) -> &Expr {
        &self.place
    }

    /// A reference to the operand for those statements, or to a copy: a field of a packed struct cannot be borrowed.
    pub(super) fn reference(&self) -> TokenStream {
        let place = &self.place;
        if self.has_field { quote!(&(#place).__logicov_peek()) } else { quote!(&(#place)) }
    }

    pub(super) fn has_field(&self) -> bool {
        self.has_field
    }

    /// As [`reference`](Self::reference), but always with the type of a reference to the operand.
    pub(super) fn view(&self) -> TokenStream {
        let (place, copy) = (&self.place, self.reference());
        // Only a part of a variable has an address, and only that can be changed by the other operand.
        let is_variable = |root: &Expr| !root.to_token_stream().to_string().contains(char::is_uppercase);
        if self.has_field && !matches!(bare(place), Expr::Reference(_)) && is_variable(root(&mut place.clone())) {
            quote!(__logicov::view(&raw const #place, #copy))
        } else {
            quote!(&(#place))
        }
    }

    /// Puts `variable` in place of the root of the lowered operand, unless that is a path. Returns the value to give
    /// it, and the tap of what is left.
    pub(super) fn hoist(&self, lowered: &mut Expr, variable: &Ident) -> (Option<TokenStream>, Self) {
        let mut tap = self.clone();
        let (Some(own), Some(named)) = (self.root_of(lowered), self.root_of(&mut tap.place)) else {
            return (None, self.clone());
        };
        let (value, stand_in) = match self.root {
            Root::Path => return (None, self.clone()),
            Root::Element => (quote!(&(#own)), quote!((*#variable))),
            Root::Value => (quote!((#own)), quote!(#variable)),
        };
        (*own, *named) = (Expr::Verbatim(stand_in.clone()), Expr::Verbatim(stand_in));
        (Some(value), tap)
    }

    fn root_of<'e>(&self, operand: &'e mut Expr) -> Option<&'e mut Expr> {
        (0..self.projections).try_fold(operand, |outer, _| base(outer))
    }

    /// Makes `look` run when the lowered operand is evaluated. Returns what has to go in front.
    pub(super) fn apply(&self, lowered: &mut Expr, look: TokenStream) -> Code {
        let Some(root) = self.root_of(lowered) else { return Code::default() };
        let value = local("__value");
        *root = Expr::Verbatim(match self.root {
            Root::Path => return Code(look),
            Root::Element => quote!((*match &(#root) { #value => { #look #value } })),
            Root::Value => quote!((match (#root) { #value => { #look #value } })),
        });
        Code::default()
    }
}

fn has_ref_mut(pattern: TokenStream) -> bool {
    let mut follows_ref = false;
    pattern.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_ref_mut(group.stream()),
        TokenTree::Ident(word) => std::mem::replace(&mut follows_ref, word == "ref") && word == "mut",
        _ => false,
    })
}
