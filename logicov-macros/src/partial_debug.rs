//! `#[derive(PartialDebug)]`: a `Debug` for a struct, some of whose fields have none.

use darling::FromAttributes;
use darling::util::Flag;
use logicov_analysis::tokens::{edition, mentions};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Member};

#[derive(FromAttributes)]
#[darling(attributes(partial_debug))]
struct OnField {
    skip: Flag,
}

pub fn expand(item: TokenStream) -> syn::Result<TokenStream> {
    let item: DeriveInput = edition::parse(&item, syn::parse2)?;
    let Data::Struct(data) = &item.data else {
        return Err(Error::new_spanned(
            &item.ident,
            "`PartialDebug` is for structs; write this type's `Debug` by hand",
        ));
    };
    let (mut shown, mut bounded) = (Vec::new(), Vec::new());
    for (field, member) in data.fields.iter().zip(data.fields.members()) {
        if !OnField::from_attributes(&field.attrs)?.skip.is_present() {
            let name = if let Member::Named(name) = &member { Some(name.unraw().to_string()) } else { None };
            let name = name.iter();
            shown.push(quote!(.field(#(#name,)* &&self.#member)));
            let is_used =
                |own: &&syn::TypeParam| mentions(field.ty.to_token_stream(), &[&own.ident.to_string()]).is_some();
            bounded.extend(item.generics.type_params().filter(is_used).map(|own| &own.ident));
        }
    }
    let (name, text) = (&item.ident, item.ident.unraw().to_string());
    let start = if let syn::Fields::Unnamed(_) = data.fields { quote!(debug_tuple) } else { quote!(debug_struct) };
    let (parameters, arguments, clause) = item.generics.split_for_impl();
    let own = clause.iter().flat_map(|clause| &clause.predicates);
    Ok(quote! {
        const _: () = {
            extern crate core as __core;
            #[automatically_derived]
            impl #parameters __core::fmt::Debug for #name #arguments where #(#own,)* #(#bounded: __core::fmt::Debug,)* {
                fn fmt(&self, formatter: &mut __core::fmt::Formatter<'_>) -> __core::fmt::Result {
                    formatter.#start(#text) #(#shown)* .finish_non_exhaustive()
                }
            }
        };
    })
}
