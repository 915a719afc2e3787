//! The code that shows the runtime how two values are ordered: the sides of a comparison, or a value and a range.

use logicov_core::logic::RangeSite;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::{Attribute, Expr, Pat};

use super::Tap;
use super::tree::{self, Code, number};
use crate::tokens::Node;

/// What a test needs around it, once its operands are [paired](pair).
#[must_use]
pub(crate) struct Pairing {
    /// The root of the left operand, if that has to be computed first, and the variable that stands for it.
    hoisted: Option<(TokenStream, Ident)>,
    front: Code,
}

/// Makes the statement that `look` gives run on a `Pair` of references to the lowered `operands`, once both have values.
pub(crate) fn pair(
    [left, right]: [&mut Expr; 2],
    taps: &[Tap; 2],
    look: impl FnOnce(TokenStream) -> TokenStream,
) -> Pairing {
    let variable = tree::local("__left");
    let (root, first) = taps[0].hoist(left, &variable);
    let [first, second] = [first.view(), taps[1].view()];
    let front = taps[1].apply(right, look(quote!((&__logicov::Pair(#first, #second)))));
    Pairing { hoisted: root.map(|root| (root, variable)), front }
}

impl Pairing {
    pub fn put_around(self, test: &mut Expr) {
        self.front.put_before(test);
        if let Some((root, variable)) = self.hoisted {
            *test = Expr::Verbatim(quote!((match #root { #variable => #test })));
        }
    }
}

/// One end of a range in a pattern.
pub(crate) struct PatternEnd {
    /// Its number in the model.
    pub index: usize,
    pub site: RangeSite,
    /// The pattern, with `variable` in place of the range.
    pub pattern: Pat,
    pub variable: Ident,
    pub bound: Expr,
}

impl PatternEnd {
    /// The statement that reports the value which is tested against this end. `tap` is that of the scrutinee.
    pub(super) fn look(&self, tap: &Tap) -> TokenStream {
        let Self { index, site, pattern, variable, bound } = self;
        let (index, reading, place) =
            (number(*index), quote!(__logicov::Reading::of_pattern(&#variable, #bound)), tap.place());
        let report = match *site {
            RangeSite::Step(_, step) => {
                let (circuit, step) = (tree::local("__circuit"), number(step));
                quote!(#circuit.end(#step, #index, #reading))
            }
            RangeSite::Arm(arm) => {
                let arm = number(arm);
                quote!(__logicov::arm_end(#arm, #index, #reading))
            }
        };
        // A guard borrows the value, which a packed struct forbids. An arm moves it, which a `&mut` would not survive.
        if tap.has_field() || has_fields(Node::Pat(&mut pattern.clone())) {
            quote!(match (#place) { #pattern => { #report; } _ => {} })
        } else {
            quote!(match (#place) { #pattern if #report => __logicov::never(), _ => {} })
        }
    }
}

fn has_fields(mut node: Node) -> bool {
    let mut found = matches!(node, Node::Pat(Pat::Struct(_)));
    node.children(&mut |child| found |= has_fields(child));
    found
}

/// Reports the ends in the arms of a `match`, each with the attributes of its arm. Returns what has to go in front.
pub(crate) fn arms(ends: &[(Vec<Attribute>, PatternEnd)], scrutinee: &mut Expr, tap: &Tap) -> Code {
    let look = |(attrs, end): &(Vec<Attribute>, PatternEnd)| {
        let (conditions, look) = (attrs.iter().filter(|attribute| attribute.path().is_ident("cfg")), end.look(tap));
        quote!(#(#conditions)* { #look })
    };
    if ends.is_empty() { Code::default() } else { tap.apply(scrutinee, ends.iter().map(look).collect()) }
}
