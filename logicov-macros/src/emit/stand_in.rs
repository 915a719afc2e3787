//! The code that makes up a function or a formatter.

use logicov_analysis::attribute::stand_in::Wrapper;
use logicov_analysis::tokens::{Node, bare_type, infer_lifetimes};
use proc_macro2::{Ident, Span};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ReturnType, Type, TypeFnPtr};

use super::arguments::Argument;
use crate::hygiene::{local, located};

/// The argument `name`, a `&mut Formatter`. That exists only within a closure.
pub fn formatter(name: &Ident) -> Argument {
    let (call, lent) = (local("__call"), local(&format!("{name}_lent")));
    Argument {
        build: quote!(let __logicov::Some(#name) = #call.argument().draw::<__logicov::Formatting>() else { return };),
        passed: quote!(&mut *#lent),
        shown: Some(quote!(#name)),
        scope: Some((quote!(#name.lend), lent)),
    }
}

/// The argument `name` of type `ty`, which is a function of this `signature` within `wrappers`.
///
/// A function pointer captures nothing, so it finds what it is to do in a `static` of its own.
pub fn function(name: &Ident, ty: &Type, signature: &TypeFnPtr, wrappers: &[Wrapper]) -> Argument {
    let (call, rule, pointer) = (local("__call"), local(&format!("{name}_rule")), local("__pointer"));
    let parameters: Vec<_> =
        (0..signature.inputs.len()).map(|index| format_ident!("__given{index}", span = Span::mixed_site())).collect();
    let span = located(signature.inputs.span());
    let (drawn, current, body) = match &signature.output {
        ReturnType::Type(_, result) if !matches!(bare_type(result), Type::Tuple(own) if own.elems.is_empty()) => {
            let mut result = (**result).clone();
            infer_lifetimes(Node::Type(&mut result));
            let texts = quote!(&[#((&__logicov::Shown(&#parameters)).__logicov_debug()),*]);
            let drawn = quote_spanned!(located(result.span())=> __logicov::Rule<#result>);
            (drawn, quote!(__logicov::Answers), quote!(answer(#texts)))
        }
        _ => (
            quote!(__logicov::Callback),
            quote!(__logicov::Callback),
            quote_spanned!(span=> record(&[#(&#parameters),*])),
        ),
    };
    let is_optional = wrappers.first() == Some(&Wrapper::Optional);
    let value = wrappers.iter().rev().fold(quote!(#pointer), |inner, wrapper| match wrapper {
        Wrapper::Shared => quote!(&*__logicov::Box::leak(__logicov::Box::new(#inner))),
        Wrapper::Exclusive => quote!(&mut *__logicov::Box::leak(__logicov::Box::new(#inner))),
        Wrapper::Pointer(path) => quote!(#(#path)::*::new(#inner)),
        Wrapper::Optional => quote!(__logicov::Some(#inner)),
    });
    let own = local("__rule");
    let made = quote!({
        static __LOGICOV_CURRENT: __logicov::Current<#current> = __logicov::Current::new();
        __LOGICOV_CURRENT.set(#own.behaviour());
        let #pointer: #signature = |#(#parameters),*| __LOGICOV_CURRENT.get().#body;
        #value
    });
    let (drawn, value) = match is_optional {
        true => (
            quote!(__logicov::Option<#drawn>),
            quote!(match &#rule { __logicov::Some(#own) => #made, _ => __logicov::None }),
        ),
        false => (drawn, quote!({ let #own = &#rule; #made })),
    };
    let build = quote! {
        let __logicov::Some(#rule) = #call.argument().draw::<#drawn>() else { return };
        let #name: #ty = #value;
    };
    Argument { build, passed: quote!(#name), shown: Some(quote!(#rule)), scope: None }
}
