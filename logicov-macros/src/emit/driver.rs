//! The one function through which the runtime builds arguments and calls anything with them.

use logicov_analysis::symbolic::{Substitution, meaning};
use logicov_analysis::tokens::{Node, render};
use proc_macro2::{Ident, Literal, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{GenericParam, Safety, Type};

use super::probe::lint_levels;
use super::values::{apply, draw, local, needs_coercion};
use super::{Unit, located};
use logicov_analysis::attribute::target::{Parameter, Target};

/// The names in a type that certainly borrows nothing.
const OWNED: &str =
    "bool char u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 String Option Result Vec Ordering Duration";

/// Whether a type is certainly `Input` and `Debug`, so that rustc need not look for other ways.
fn is_scalar(ty: &TokenStream) -> bool {
    let name = ty.to_string();
    name.starts_with(char::is_lowercase) && OWNED.split(' ').any(|owned| name == owned)
}

fn may_borrow(tokens: TokenStream) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(name) => !OWNED.split(' ').any(|owned| name == owned),
        TokenTree::Group(group) => may_borrow(group.stream()),
        TokenTree::Punct(punct) => punct.as_char() == '&',
        TokenTree::Literal(_) => false,
    })
}

/// The statement that builds a parameter's value, an expression to show, and the argument.
/// With `leaks`, the argument lives for ever, so that the result may borrow from it.
fn argument(
    parameter: &Parameter,
    types: &Substitution,
    name: &Ident,
    leaks: bool,
) -> (TokenStream, TokenStream, TokenStream) {
    let (call, source) = (local("__call"), local("__source"));
    let span = parameter.tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span());
    let build = |ty: TokenStream, mutability: Option<TokenStream>, coerces: bool| {
        if parameter.source.is_none() && is_scalar(&ty) {
            return quote!(let __logicov::Some(#mutability #name) = #call.scalar::<#ty>() else { return };);
        }
        let value = draw(&ty, parameter.source.as_ref(), coerces, span);
        quote!(let #source = #call.argument(); let __logicov::Some::<#ty>(#mutability #name) = #value else { return };)
    };
    let Type::Reference(reference) = &parameter.ty else {
        return (
            build(parameter.ty.to_token_stream(), None, needs_coercion(meaning(&parameter.ty, types))),
            quote!(#name),
            quote!(#name),
        );
    };
    let (target, is_mutable) = (meaning(&reference.elem, types), reference.mutability.is_some());
    let text = render(target.to_token_stream());
    let is_object = matches!(target, Type::TraitObject(_));
    let is_unsized = is_object
        || matches!(target, Type::Slice(_))
        || ["str", "Path", "OsStr", "CStr"].contains(&text.rsplit("::").next().unwrap_or_default());
    let (holder, place) = match target {
        _ if parameter.source.is_some() && !is_mutable && !is_object => (quote!(__logicov::Lent<#target>), quote!(*)),
        Type::Slice(syn::TypeSlice { elem, .. }) => (quote!(__logicov::Vec<#elem>), quote!(*)),
        _ if text == "str" => (quote!(__logicov::String), quote!(*)),
        _ if is_unsized => (quote!(__logicov::Box<#target>), quote!(*)),
        _ => (quote!(#target), quote!()),
    };
    let mutability = is_mutable.then(|| quote!(mut));
    let owner = if leaks || reference.lifetime.is_some() {
        quote!(*__logicov::Box::leak(__logicov::Box::new(#name)))
    } else {
        quote!(#name)
    };
    (build(holder, mutability.clone(), is_object), quote!(&#place #name), quote!(&#mutability #place #owner))
}

/// Makes every lifetime of a path inferred.
fn infer_lifetimes(node: Node) {
    match node {
        Node::Lifetime(lifetime) => *lifetime = syn::Lifetime::new("'_", Span::call_site()),
        mut other => other.children(&mut infer_lifetimes),
    }
}

/// An expression for the driver. `probe` is the path of the probe.
pub fn driver(target: &Target, unit: &Unit, probe: &TokenStream) -> TokenStream {
    let Unit { instance, oracle, assume, .. } = unit;
    let (call, result, output) = (local("__call"), local("__result"), &instance.output);
    let leaks = may_borrow(output.to_token_stream());
    let (mut build, mut shown, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
    for (index, parameter) in instance.parameters.iter().enumerate() {
        let (statement, show, argument) =
            argument(parameter, &instance.types, &local(&format!("__argument{index}")), leaks);
        build.push(statement);
        if parameter.source.is_some() || !is_scalar(&parameter.ty.to_token_stream()) {
            let index = Literal::usize_unsuffixed(index);
            shown.push(quote!(#call.show(#index, (&__logicov::Shown(&#show)).__logicov_debug());));
        }
        arguments.push(argument);
    }

    let generics = target.signature.generics.params.iter().filter_map(|generic| match generic {
        GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
            Some(ident)
        }
        GenericParam::Lifetime(_) => None,
    });
    let generics = quote!(::<#(#generics),*>);
    let name = &target.signature.ident;
    let function = match target.owner.map(|owner| owner.trait_.clone()) {
        None => quote!(#name),
        Some(None) => quote!(Self::#name),
        Some(Some((mut path, _))) => {
            infer_lifetimes(Node::Path(&mut path));
            quote!(<Self as #path>::#name)
        }
    };
    let [probe, function] = [probe, &function].map(|path| {
        let call = quote!(#path #generics(#(#arguments),*));
        if matches!(target.signature.safety, Safety::Unsafe(_)) { quote!(unsafe { #call }) } else { call }
    });
    let assume = assume.iter().map(|assume| apply(assume, &arguments, &quote!(__logicov::bool)));
    let span = located(output.span());
    let has_oracle = oracle.is_some();
    let oracle = oracle.iter().map(|oracle| apply(oracle, &arguments, &quote!(#output)));
    let returned = if is_scalar(&output.to_token_stream()) {
        quote!(#call.returned_scalar::<#output>(#result);)
    } else if !has_oracle {
        quote_spanned!(span=> #call.returned_text::<#output>(&#result);)
    } else {
        quote_spanned! {span=>
            let #result: #output = #result;
            if #call.wants_text(&#result) { #call.show(0, (&__logicov::Shown(&#result)).__logicov_debug()); }
            #call.returned(#result);
        }
    };
    let levels =
        target.owner.map(|owner| lint_levels(&owner.attrs)).into_iter().chain([lint_levels(target.attributes)]);
    let deprecated = target.attributes.iter().any(|attribute| attribute.path().is_ident("deprecated"));
    let levels = levels.chain(deprecated.then(|| quote!(#[allow(deprecated)])));
    let signature = quote!(fn __logicov_driver_eq(#call: &mut __logicov::Call));
    let driver = quote! {
        #(#levels)*
        #signature {
            #(#build)*
            let #result = match #call.begin() {
                __logicov::Task::Probe => #probe,
                __logicov::Task::Function => #function,
                #(__logicov::Task::Oracle => #oracle,)*
                #(__logicov::Task::Assume => { #call.admit(#assume); return })*
                _ => { #(#shown)* return }
            };
            #returned
        }
    };
    let aliases = &instance.aliases;
    match instance.types.iter().find(|(name, _)| name == "Self") {
        None => quote!({ #aliases #driver __logicov_driver_eq }),
        Some((_, ty)) => quote!({
            #aliases
            trait __LogicovDriver { #signature; }
            impl __LogicovDriver for #ty { #driver }
            <#ty as __LogicovDriver>::__logicov_driver_eq
        }),
    }
}
