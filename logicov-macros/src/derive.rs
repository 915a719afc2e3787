//! `#[derive(Input)]`.

use darling::FromAttributes;
use darling::util::PreservedStrExpr;
use logicov_analysis::source::enum_mark;
use logicov_analysis::tokens::{Node, edition, infer_lifetimes, mentions, render};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Expr, Fields, Ident, Path};

use crate::emit::imports;
use crate::emit::values::{announce_pointers, draw, draw_field, label, local, needs_coercion};

/// The types through which a type can contain itself.
const INDIRECTIONS: [&str; 5] = ["Box", "Rc", "Arc", "Vec", "VecDeque"];

#[derive(FromAttributes)]
#[darling(attributes(input))]
struct OnType {
    from: Option<PreservedStrExpr>,
    #[darling(rename = "crate")]
    krate: Option<Path>,
}

#[derive(FromAttributes)]
#[darling(attributes(input))]
struct OnField {
    from: Option<PreservedStrExpr>,
}

pub fn expand(item: TokenStream) -> syn::Result<TokenStream> {
    let item: DeriveInput = edition::parse(&item, syn::parse2)?;
    let options = OnType::from_attributes(&item.attrs)?;
    let mut derive = Derive {
        item: &item,
        krate: options.krate.unwrap_or_else(|| syn::parse_quote!(::logicov)),
        bounds: Vec::new(),
        twinned: Vec::new(),
    };
    let (source, index) = (local("__source"), local("__index"));
    let variants = match (&item.data, options.from.map(Expr::from)) {
        (_, Some(from)) => {
            if let Expr::Closure(closure) = &from {
                let typed = closure
                    .inputs
                    .iter()
                    .filter_map(|pattern| if let syn::Pat::Type(typed) = pattern { Some(&*typed.ty) } else { None });
                for ty in typed {
                    derive.require(ty);
                }
            }
            return Ok(derive.implementation(draw(&quote!(Self), Some(&from), false, from.span())));
        }
        (Data::Struct(data), _) => vec![derive.construct(quote!(Self), &data.fields)?],
        (Data::Enum(data), _) => {
            let construct = |syn::Variant { ident, fields, attrs, .. }: &syn::Variant| match attrs
                .iter()
                .find(|attribute| attribute.path().is_ident("input"))
            {
                Some(attribute) => Err(Error::new_spanned(
                    attribute,
                    "`#[input(from = ..)]` goes on the type or on a field, not on a variant",
                )),
                None => derive.construct(quote!(Self::#ident), fields),
            };
            data.variants.iter().map(construct).collect::<syn::Result<_>>()?
        }
        (Data::Union(data), _) => {
            return Err(Error::new_spanned(
                data.union_token,
                "logicov cannot make up a union; say how with `#[input(from = |n: u32| ..)]`",
            ));
        }
    };
    let (count, indices) =
        (Literal::usize_unsuffixed(variants.len()), (0..variants.len()).map(Literal::usize_unsuffixed));
    let label = match &item.data {
        Data::Struct(data) => label("Struct", [names(&item.ident, &data.fields)]),
        Data::Enum(data) => label("Enum", data.variants.iter().map(|variant| names(&variant.ident, &variant.fields))),
        Data::Union(_) => TokenStream::new(),
    };
    let chosen = quote!(match #index { #(#indices => __logicov::Some(#variants),)* _ => __logicov::None });
    Ok(derive.implementation(quote!(#source.variant(#count, |#source, #index| { #label #chosen }))))
}

/// The name of a struct or a variant, and those of its fields.
fn names(name: &Ident, fields: &Fields) -> (String, Vec<String>) {
    let text = |name: &Ident| name.unraw().to_string();
    (text(name), fields.iter().filter_map(|field| field.ident.as_ref().map(text)).collect())
}

struct Derive<'a> {
    item: &'a DeriveInput,
    krate: Path,
    /// The types that have to be inputs.
    bounds: Vec<TokenStream>,
    /// The types, with no lifetimes, that occur with several.
    twinned: Vec<String>,
}

impl Derive<'_> {
    fn construct(&mut self, path: TokenStream, fields: &Fields) -> syn::Result<TokenStream> {
        let (mut values, mut pointers) = (Vec::new(), TokenStream::new());
        for (field, member) in fields.iter().zip(fields.members()) {
            let from = OnField::from_attributes(&field.attrs)?.from.map(Expr::from);
            if from.is_none() {
                self.require(&field.ty);
            }
            let value = match &from {
                Some(from) => draw(&field.ty.to_token_stream(), Some(from), needs_coercion(&field.ty), from.span()),
                None => draw_field(&field.ty),
            };
            pointers.extend(announce_pointers(&field.ty, from.as_ref()));
            values.push(quote!(#member: #value?));
        }
        Ok(quote!({ #pointers #path { #(#values),* } }))
    }

    /// Bounds a type that depends on the generics. Bounding the type itself leaves phantom
    /// parameters free, but a bound on a recursive type could never be proved.
    fn require(&mut self, ty: &syn::Type) {
        let (tokens, own) = (ty.to_token_stream(), self.item.ident.to_string());
        let generics = self.item.generics.type_params().map(|generic| &generic.ident);
        let used = generics.filter(|name| mentions(tokens.clone(), &[&name.to_string()]).is_some()).collect::<Vec<_>>();
        let nested =
            render(tokens.clone()).matches('<').count() > 1 && mentions(tokens.clone(), &INDIRECTIONS).is_some();
        // rustc cannot choose between two bounds that differ only in their lifetimes.
        let erased = |tokens: &TokenStream| {
            let mut ty: syn::Type = syn::parse2(tokens.clone()).ok()?;
            infer_lifetimes(Node::Type(&mut ty));
            Some(render(ty.to_token_stream()))
        };
        let is_twin =
            |bound: &TokenStream| render(bound.clone()) != render(tokens.clone()) && erased(bound) == erased(&tokens);
        let twins = self.bounds.extract_if(.., |bound| is_twin(bound)).count();
        self.twinned.extend(erased(&tokens).filter(|_| twins > 0));
        let has_twin = erased(&tokens).is_some_and(|text| self.twinned.contains(&text));
        if nested || has_twin || mentions(tokens.clone(), &[&own, "Self"]).is_some() {
            self.bounds.extend(used.iter().map(ToTokens::to_token_stream));
        } else if !used.is_empty() {
            self.bounds.push(tokens);
        }
    }

    fn implementation(&self, body: TokenStream) -> TokenStream {
        let (name, source, imports, bounds) = (&self.item.ident, local("__source"), imports(&self.krate), &self.bounds);
        let (parameters, arguments, clause) = self.item.generics.split_for_impl();
        let own = clause.iter().flat_map(|clause| &clause.predicates);
        let mark = match &self.item.data {
            Data::Enum(data) if self.item.generics.params.is_empty() => {
                let mark = enum_mark(name, &data.variants, data.enum_token.span.start().line);
                quote!(impl __logicov::guess::Is<__logicov::guess::kinds::Enum<#mark>> for #name {})
            }
            _ => TokenStream::new(),
        };
        quote! {
            const _: () = {
                #imports
                #mark
                #[automatically_derived]
                impl #parameters __logicov::Input for #name #arguments where #(#own,)* #(#bounds: __logicov::Input,)* {
                    const COMPLETE: __logicov::bool = true;

                    fn draw(#source: &mut __logicov::Source) -> __logicov::Option<Self> {
                        #body
                    }
                }
            };
        }
    }
}
