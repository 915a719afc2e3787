//! The code that builds one argument, and lends it to the call.

use logicov_analysis::attribute::checks::is_plain;
use logicov_analysis::attribute::stand_in::StandIn;
use logicov_analysis::attribute::target::Parameter;
use logicov_analysis::tokens::render;
use logicov_analysis::tokens::types::meaning;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Type;
use syn::ext::IdentExt;

use super::{Unit, stand_in};
use crate::hygiene::{local, located};
use crate::values::{announce, announce_pointers, draw, needs_coercion, ways};

/// The code for one parameter.
pub struct Argument {
    /// The statements that build it.
    pub build: TokenStream,
    /// An expression for it that the call can take.
    pub passed: TokenStream,
    /// An expression for it to show, unless building it does that.
    pub shown: Option<TokenStream>,
    /// If it exists only within a closure: the function that calls that, and the closure's parameter.
    pub scope: Option<(TokenStream, Ident)>,
}

/// Whether a type is certainly `Input`, `PartialEq` and `Debug`, so that rustc need not look for other ways.
pub fn is_scalar(ty: &impl ToTokens) -> bool {
    let name = ty.to_token_stream().to_string();
    name.starts_with(char::is_lowercase) && name != "str" && is_plain(ty)
}

/// Whether a value of type `ty` may borrow from an argument.
pub fn may_borrow(ty: &Type) -> bool {
    !is_plain(ty) || ty.to_token_stream().to_string().contains('&')
}

/// The code for the parameter with this index.
pub fn argument(unit: &Unit, index: usize) -> Argument {
    let (parameter, types) = (&unit.instance.parameters[index], &unit.instance.types);
    let (call, source, name) = (local("__call"), local("__source"), local(&format!("__argument{index}")));
    match &parameter.stand_in {
        Some(StandIn::Formatter) => return stand_in::formatter(&name),
        Some(StandIn::Function(signature, wrappers)) => {
            return stand_in::function(&name, &parameter.ty, signature, wrappers);
        }
        None => {}
    }
    let span = parameter.tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
    let ignored = unit.ignored.iter().filter(|path| path.parameter.unraw() == parameter.name);
    let is_compared = unit.compares_state && ignored.clone().all(|path| !path.fields.is_empty());
    let build = |ty: &TokenStream, inner: &Type, coerces: bool| {
        if parameter.source.is_none() && is_scalar(ty) {
            return quote!(let __logicov::Some(#name) = #call.scalar::<#ty>() else { return };);
        }
        let pointers = is_compared.then(|| announce_pointers(meaning(inner, types), parameter.source.as_ref()));
        // An alias may stand for a pointer.
        let is_named = matches!(meaning(&parameter.ty, types), Type::Path(_)) && !is_plain(inner);
        let whole = (is_compared && is_named).then(|| announce(inner));
        let value = draw(ty, parameter.source.as_ref(), coerces, span);
        quote!(let #source = #call.argument(); #whole #pointers let __logicov::Some::<#ty>(#name) = #value else { return };)
    };
    let Type::Reference(reference) = &parameter.ty else {
        let build =
            build(&parameter.ty.to_token_stream(), &parameter.ty, needs_coercion(meaning(&parameter.ty, types)));
        let shown = (parameter.source.is_some() || !is_scalar(&parameter.ty)).then(|| quote!(#name));
        return Argument { build, passed: quote!(#name), shown, scope: None };
    };

    let (target, mutability) = (meaning(&reference.elem, types), reference.mutability.map(|_| quote!(mut)));
    let (holder, is_pointer) = holder(parameter, target, mutability.is_some());
    let mut build = build(&holder, target, matches!(target, Type::TraitObject(_)));
    let has_state = is_compared && (mutability.is_some() || !is_plain(target));
    let fields: Vec<_> = ignored.map(|path| &path.fields).filter(|_| is_compared).collect();
    let (span, ways) = (located(span), ways(&holder, span));
    let ways = match (has_state, fields.is_empty(), &mutability) {
        (false, ..) => quote!(__logicov::None),
        (true, false, _) => quote_spanned!(span=> __logicov::Some(__logicov::by_fields(#ways))),
        (true, true, Some(_)) if unit.oracle.is_none() => {
            quote_spanned!(span=> __logicov::Some(__logicov::for_table(#ways)))
        }
        (true, true, Some(_)) => quote_spanned!(span=> __logicov::Some(__logicov::for_state(#ways))),
        (true, true, None) => quote!(__logicov::Some(__logicov::if_any(#ways))),
    };
    // rustc confirms that the fields exist.
    build.extend(fields.iter().map(|fields| quote!(let _ = #name #(.#fields)*;)));
    let lease = if parameter.escapes { quote!(__logicov::Lease::FOR_EVER) } else { quote!(#call.lease()) };
    let (lend, place) =
        (if mutability.is_some() { quote!(lend_mut) } else { quote!(lend) }, is_pointer.then(|| quote!(*)));
    build.extend(quote!(let #name = #call.#lend(#name, #ways, #lease);));
    build.extend(parameter.implementor.as_ref().map(|_| quote!(let #name: &#mutability (#target) = #name;)));
    Argument { build, passed: quote!(&#mutability *#place #name), shown: Some(quote!(&*#place #name)), scope: None }
}

/// The type that owns what a reference to `target` refers to, and whether that is a pointer to it.
fn holder(parameter: &Parameter, target: &Type, is_mutable: bool) -> (TokenStream, bool) {
    let text = render(target.to_token_stream());
    let is_object = matches!(target, Type::TraitObject(_));
    let is_unsized =
        is_object || ["str", "Path", "OsStr", "CStr"].contains(&text.rsplit("::").next().unwrap_or_default());
    match (target, &parameter.implementor) {
        (_, Some(implementor)) => (quote!(#implementor), false),
        _ if parameter.source.is_some() && !is_mutable && !is_object => (quote!(__logicov::Lent<#target>), true),
        (Type::Slice(syn::TypeSlice { elem, .. }), _) => (quote!(__logicov::Vec<#elem>), true),
        _ if text == "str" => (quote!(__logicov::String), true),
        _ if is_unsized => (quote!(__logicov::Box<#target>), true),
        _ => (quote!(#target), false),
    }
}
