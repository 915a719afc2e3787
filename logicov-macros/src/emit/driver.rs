//! The one function through which the runtime builds arguments and calls anything with them.

use logicov_analysis::attribute::target::Target;
use logicov_analysis::tokens::{Node, infer_lifetimes};
use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::{GenericParam, Safety};

use super::arguments::{Argument, argument};
use super::probe::lint_levels;
use super::results::Results;
use super::{Unit, guesses};
use crate::hygiene::local;
use crate::values::apply;

/// An expression for the driver. `probe` is the path of the probe.
pub fn driver(target: &Target, unit: &Unit, probe: &TokenStream) -> TokenStream {
    let Unit { instance, assume, .. } = unit;
    let (call, result, results) = (local("__call"), local("__result"), Results::new(unit));
    let (mut build, mut shown, mut arguments, mut scopes) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for index in 0..instance.parameters.len() {
        let (Argument { build: own, passed, shown: show, scope }, index) =
            (argument(unit, index), Literal::usize_unsuffixed(index));
        build.push(own);
        scopes.extend(scope);
        shown.extend(show.map(|show| quote!(#call.show(#index, (&__logicov::Shown(&#show)).__logicov_debug());)));
        arguments.push(passed);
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
        results.of(&if matches!(target.signature.safety, Safety::Unsafe(_)) {
            quote!((unsafe { #call }))
        } else {
            call
        })
    });
    let assume = assume.iter().map(|assume| apply(assume, &arguments, &quote!(__logicov::bool)));
    let (oracle, returned) = (results.oracle(&arguments).into_iter(), results.returned(&result));
    let task = quote! {
        let #result = match #call.begin() {
            __logicov::Task::Probe => #probe,
            __logicov::Task::Function => #function,
            #(__logicov::Task::Oracle => #oracle,)*
            #(__logicov::Task::Assume => { #call.admit(#assume); return })*
            _ => { #(#shown)* return }
        };
        #returned
    };
    let task = scopes.iter().fold(task, |task, (lend, parameter)| quote!(#lend(|#parameter| { #task });));
    let body = quote!(#(#build)* #task);
    instantiated(target, unit, &quote!(__logicov_driver_eq), &quote!((#call: &mut __logicov::Call)), &body)
}

/// An expression for the function that says whether the guesses of `unit` hold.
pub fn confirms(target: &Target, unit: &Unit) -> TokenStream {
    instantiated(
        target,
        unit,
        &quote!(__logicov_confirms),
        &quote!(() -> __logicov::bool),
        &guesses::confirmation(unit),
    )
}

/// An expression for a function in whose `body` `Self` and the generic parameters are what the attribute says.
fn instantiated(
    target: &Target,
    unit: &Unit,
    name: &TokenStream,
    signature: &TokenStream,
    body: &TokenStream,
) -> TokenStream {
    let levels =
        target.owner.map(|owner| lint_levels(&owner.attrs)).into_iter().chain([lint_levels(target.attributes)]);
    let deprecated = target.attributes.iter().any(|attribute| attribute.path().is_ident("deprecated"));
    let levels = levels.chain(deprecated.then(|| quote!(#[allow(deprecated)])));
    let (function, aliases) = (quote!(#(#levels)* fn #name #signature { #body }), &unit.instance.aliases);
    match unit.instance.types.iter().find(|(name, _)| name == "Self") {
        None => quote!({ #aliases #function #name }),
        Some((_, ty)) => quote!({
            #aliases
            trait __LogicovDriver { fn #name #signature; }
            impl __LogicovDriver for #ty { #function }
            <#ty as __LogicovDriver>::#name
        }),
    }
}
