//! What of a call is compared: its result, and its *state*, which is what it leaves in its arguments.

use logicov_core::suite::Checks;
use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Error, Member, Type};

use super::args::{Args, StatePath};
use super::target::{Instance, Target, unknown};
use crate::tokens::types::{Substitution, meaning};
use crate::tokens::{Node, is_unit, leaves, mentions};

/// The types that are made of nothing but their type arguments and bytes.
const PLAIN: &str = "bool char str u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 \
    String Option Result Vec Ordering Duration";

/// Whether `ty` is spelt with plain types and shared references alone, so that a call cannot change it for its caller.
pub fn is_plain(ty: &impl ToTokens) -> bool {
    let is_plain = |name: String| name == "static" || PLAIN.split_whitespace().any(|plain| plain == name);
    leaves(ty.to_token_stream()).all(|token| !matches!(token, TokenTree::Ident(name) if !is_plain(name.to_string())))
}

/// Whether a call may change an argument of type `ty` for its caller.
fn may_hold_state(ty: &Type, types: &Substitution) -> bool {
    match meaning(ty, types) {
        Type::Reference(reference) => reference.mutability.is_some() || may_hold_state(&reference.elem, types),
        other => !is_plain(other),
    }
}

/// The references, `Rc`s and `Arc`s within `ty` through which a call may change what its caller sees.
pub fn pointers(ty: &Type) -> Vec<Type> {
    fn collect(mut node: Node, found: &mut Vec<Type>) {
        if let Node::Type(ty) = &node {
            let is_pointer = match &**ty {
                Type::Path(path) => {
                    path.path.segments.last().is_some_and(|last| last.ident == "Rc" || last.ident == "Arc")
                }
                other => matches!(other, Type::Reference(_)) && !is_plain(other),
            };
            found.extend(
                (is_pointer && mentions(ty.to_token_stream(), &["dyn", "_"]).is_none()).then(|| (**ty).clone()),
            );
        }
        if !node.has_own_lifetimes() {
            node.children(&mut |child| collect(child, found));
        }
    }
    let mut found = Vec::new();
    collect(Node::Type(&mut ty.clone()), &mut found);
    found
}

/// What the tests of one attribute compare, or the errors that say why that would be too little.
pub fn checks(target: &Target, args: &Args, instance: &Instance) -> syn::Result<Checks> {
    let (names, mut errors, mut ignored) = (instance.names(), Vec::new(), Vec::new());
    let has_fields = |index: usize| matches!(instance.parameters[index].ty, Type::Reference(_));
    for StatePath { parameter, fields } in &args.ignored {
        let name = |field: &Member| match field {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(number) => number.index.to_string(),
        };
        let index = names.iter().position(|name| parameter.unraw() == name);
        errors.extend(unknown(parameter, "parameter", &names));
        ignored.extend(index.map(|index| (index, fields.iter().map(name).collect::<Vec<_>>())));
        if !fields.is_empty() && index.is_some_and(|index| !has_fields(index)) {
            let message = format!(
                "only a field behind a `&` or `&mut` parameter can be left out\n\nhelp: `ignore({parameter})` leaves out all of it"
            );
            errors.push(Error::new_spanned(parameter, message));
        }
    }
    if let Some(compare) = args.compare.as_ref().filter(|_| args.oracle.is_none()) {
        let message = "`compare` holds the function's result against the oracle's, and there is no `oracle = ..`\n\n\
            help: add an `oracle`, or remove `compare`";
        errors.push(Error::new_spanned(compare, message));
    }

    let is_compared = |&index: &usize| {
        may_hold_state(&instance.parameters[index].ty, &instance.types) && !ignored.contains(&(index, Vec::new()))
    };
    let compared: Vec<_> = (0..names.len()).filter(is_compared).map(|index| (index, has_fields(index))).collect();
    let returns_nothing = is_unit(&instance.output.compared);
    let lack = if !returns_nothing {
        None
    } else if !instance.parameters.iter().any(|parameter| may_hold_state(&parameter.ty, &instance.types)) {
        Some(
            "and can change none of its arguments, so a test would check nothing\n\n\
            help: move the logic into a function that returns what it decides, or that records it in a `&mut` parameter",
        )
    } else if args.effects == Some(false) || compared.is_empty() {
        Some(
            "and its effects are left out, so a test would check nothing\n\n\
            help: remove `effects = false` or the `ignore` of a whole parameter; single fields can be left out, as in `ignore(self.updated_at)`",
        )
    } else {
        None
    };
    errors.extend(
        lack.map(|lack| Error::new(target.signature.ident.span(), format!("this function returns nothing, {lack}"))),
    );
    let (ignores_effects, has_compare) = (args.effects == Some(false), args.compare.is_some());
    super::unless_any(errors, Checks { ignores_effects, ignored, has_compare, returns_nothing, compared })
}
