//! `#[derive(Input)]`.

mod built;

use darling::FromAttributes;
use darling::util::{Flag, PreservedStrExpr};
use logicov_analysis::source::enum_mark;
use logicov_analysis::tokens::{Node, edition, infer_lifetimes, mentions, render};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Error, Expr, Fields, Ident, ItemImpl, LitStr, Path, Variant};

use self::built::{after_steps, draw_from};
use crate::hygiene::{imports, local};
use crate::values::{announce_pointers, draw_field, label, needs_coercion};

/// The types through which a type can contain itself.
const INDIRECTIONS: [&str; 5] = ["Box", "Rc", "Arc", "Vec", "VecDeque"];

#[derive(FromAttributes)]
#[darling(attributes(input))]
struct OnType {
    #[darling(multiple)]
    from: Vec<PreservedStrExpr>,
    #[darling(multiple)]
    then: Vec<PreservedStrExpr>,
    like: Option<LitStr>,
    #[darling(rename = "crate")]
    krate: Option<Path>,
}

#[derive(FromAttributes)]
#[darling(attributes(input))]
struct OnField {
    #[darling(multiple)]
    from: Vec<PreservedStrExpr>,
}

#[derive(FromAttributes)]
#[darling(attributes(input))]
struct OnVariant {
    skip: Flag,
    #[darling(multiple)]
    from: Vec<PreservedStrExpr>,
}

pub fn expand(item: TokenStream) -> syn::Result<TokenStream> {
    let item: DeriveInput = edition::parse(&item, syn::parse2)?;
    let options = OnType::from_attributes(&item.attrs)?;
    let head = options.like.as_ref().map(head).transpose()?;
    let mut derive = Derive {
        item: &item,
        generics: head.as_ref().map_or(&item.generics, |head| &head.generics),
        krate: options.krate.unwrap_or_else(|| syn::parse_quote!(::logicov)),
        bounds: Vec::new(),
        twinned: Vec::new(),
    };
    let [all, steps] = [options.from, options.then].map(|all| all.into_iter().map(Expr::from).collect::<Vec<_>>());
    derive.require_parameters(&all, 0);
    derive.require_parameters(&steps, 1);
    let body = match &item.data {
        _ if !all.is_empty() => draw_from(&quote!(Self), &all, false),
        Data::Struct(data) => {
            one_of("Struct", vec![(names(&item.ident, &data.fields), derive.construct(quote!(Self), &data.fields)?)])
        }
        Data::Enum(data) => derive.variants(data)?,
        Data::Union(data) => {
            return Err(Error::new_spanned(
                data.union_token,
                "logicov cannot make up a union; say how with `#[input(from = |n: u32| ..)]`",
            ));
        }
    };
    let body = if steps.is_empty() { body } else { after_steps(body, &steps)? };
    Ok(derive.implementation(head.as_ref(), body))
}

/// The `impl` block that `like` starts.
fn head(like: &LitStr) -> syn::Result<ItemImpl> {
    let parsed = LitStr::new(&format!("{} {{}}", like.value()), like.span()).parse::<ItemImpl>().ok();
    parsed.filter(|head| head.trait_.is_none()).ok_or_else(|| {
        Error::new_spanned(like, "expected the start of an `impl` block, as in `like = \"impl<T: Ord> Heap<T>\"`")
    })
}

/// A choice of this `form` among `alternatives`, each with its names and an expression for an `Option` of the value.
fn one_of(form: &str, alternatives: Vec<((String, Vec<String>), TokenStream)>) -> TokenStream {
    let (source, index) = (local("__source"), local("__index"));
    let (names, values): (Vec<_>, Vec<_>) = alternatives.into_iter().unzip();
    let (count, indices) = (Literal::usize_unsuffixed(values.len()), (0..values.len()).map(Literal::usize_unsuffixed));
    let label = label(form, names);
    quote!(#source.variant(#count, |#source, #index| {
        #label
        match #index { #(#indices => #values,)* _ => __logicov::None }
    }))
}

fn is_skipped(variant: &Variant) -> syn::Result<bool> {
    let options = OnVariant::from_attributes(&variant.attrs)?;
    match variant.attrs.iter().find(|attribute| attribute.path().is_ident("input") && !options.from.is_empty()) {
        Some(attribute) => {
            Err(Error::new_spanned(attribute, "`#[input(from = ..)]` goes on the type or on a field, not on a variant"))
        }
        None => Ok(options.skip.is_present()),
    }
}

/// The name of a struct or a variant, and those of its fields.
fn names(name: &Ident, fields: &Fields) -> (String, Vec<String>) {
    let text = |name: &Ident| name.unraw().to_string();
    (text(name), fields.iter().filter_map(|field| field.ident.as_ref().map(text)).collect())
}

struct Derive<'a> {
    item: &'a DeriveInput,
    /// Those of the `impl` block to write.
    generics: &'a syn::Generics,
    krate: Path,
    /// The types that have to be inputs.
    bounds: Vec<TokenStream>,
    /// The types, with no lifetimes, that occur with several.
    twinned: Vec<String>,
}

impl Derive<'_> {
    fn variants(&mut self, data: &syn::DataEnum) -> syn::Result<TokenStream> {
        let mut kept = Vec::new();
        for variant @ Variant { ident, fields, .. } in &data.variants {
            if !is_skipped(variant)? {
                kept.push((names(ident, fields), self.construct(quote!(Self::#ident), fields)?));
            }
        }
        if kept.len() == data.variants.len() {
            return Ok(one_of("Enum", kept));
        } else if kept.is_empty() {
            let remedy = "keep one, or say how to build the type with `#[input(from = ..)]`";
            return Err(Error::new_spanned(&self.item.ident, format!("every variant is skipped; {remedy}")));
        }
        let (source, value) = (local("__source"), one_of("Enum", kept));
        Ok(quote!(#source.restricted(); #value))
    }

    /// An `Option` of the struct or the variant at `path`.
    fn construct(&mut self, path: TokenStream, fields: &Fields) -> syn::Result<TokenStream> {
        let (mut values, mut pointers) = (Vec::new(), TokenStream::new());
        for (field, member) in fields.iter().zip(fields.members()) {
            let all: Vec<_> = OnField::from_attributes(&field.attrs)?.from.into_iter().map(Expr::from).collect();
            let value = if all.is_empty() {
                self.require(&field.ty);
                pointers.extend(announce_pointers(&field.ty, None));
                draw_field(&field.ty)
            } else {
                pointers.extend(all.iter().map(|from| announce_pointers(&field.ty, Some(from))));
                draw_from(&field.ty.to_token_stream(), &all, needs_coercion(&field.ty))
            };
            values.push(quote!(#member: #value?));
        }
        Ok(quote!(__logicov::Some({ #pointers #path { #(#values),* } })))
    }

    /// Bounds the types that each closure among `all` declares, other than those of its first `given` parameters.
    fn require_parameters(&mut self, all: &[Expr], given: usize) {
        let closures = all.iter().filter_map(|own| if let Expr::Closure(own) = own { Some(own) } else { None });
        for pattern in closures.flat_map(|closure| closure.inputs.iter().skip(given)) {
            if let syn::Pat::Type(typed) = pattern {
                self.require(&typed.ty);
            }
        }
    }

    /// Bounds a type that depends on the generics. Bounding the type itself leaves phantom
    /// parameters free, but a bound on a recursive type could never be proved.
    fn require(&mut self, ty: &syn::Type) {
        let (tokens, own) = (ty.to_token_stream(), self.item.ident.to_string());
        let generics = self.generics.type_params().map(|generic| &generic.ident);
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

    fn implementation(&self, head: Option<&ItemImpl>, body: TokenStream) -> TokenStream {
        let (name, source, imports, bounds) = (&self.item.ident, local("__source"), imports(&self.krate), &self.bounds);
        let (parameters, arguments, clause) = self.generics.split_for_impl();
        let ty = head.map_or_else(|| quote!(#name #arguments), |head| head.self_ty.to_token_stream());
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
                impl #parameters __logicov::Input for #ty where #(#own,)* #(#bounds: __logicov::Input,)* {
                    const COMPLETE: __logicov::bool = true;

                    fn draw(#source: &mut __logicov::Source) -> __logicov::Option<Self> {
                        #body
                    }
                }
            };
        }
    }
}
