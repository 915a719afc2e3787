//! `#[derive(Input)]`.

use darling::FromAttributes;
use darling::util::{Flag, PreservedStrExpr};
use logicov_analysis::source::enum_mark;
use logicov_analysis::tokens::{Node, bare, edition, infer_lifetimes, mentions, render};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Data, DeriveInput, Error, Expr, Fields, Ident, Path, Variant};

use crate::emit::imports;
use crate::emit::values::{announce_pointers, draw, draw_field, label, local, needs_coercion};

/// The types through which a type can contain itself.
const INDIRECTIONS: [&str; 5] = ["Box", "Rc", "Arc", "Vec", "VecDeque"];

#[derive(FromAttributes)]
#[darling(attributes(input))]
struct OnType {
    #[darling(multiple)]
    from: Vec<PreservedStrExpr>,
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
    let mut derive = Derive {
        item: &item,
        krate: options.krate.unwrap_or_else(|| syn::parse_quote!(::logicov)),
        bounds: Vec::new(),
        twinned: Vec::new(),
    };
    let all: Vec<_> = options.from.into_iter().map(Expr::from).collect();
    let body = match &item.data {
        _ if !all.is_empty() => {
            let closures = all.iter().filter_map(|from| if let Expr::Closure(own) = from { Some(own) } else { None });
            for pattern in closures.flat_map(|closure| &closure.inputs) {
                if let syn::Pat::Type(typed) = pattern {
                    derive.require(&typed.ty);
                }
            }
            draw_from(&quote!(Self), &all, false)
        }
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
    Ok(derive.implementation(body))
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

/// An `Option<ty>` from any one of `all` the `from`s of a type or a field.
fn draw_from(ty: &TokenStream, all: &[Expr], coerces: bool) -> TokenStream {
    let value = |from: &Expr| draw(ty, Some(from), coerces, from.span());
    if let [only] = all {
        return value(only);
    }
    let names: Vec<_> = all.iter().map(|from| constructor_name(from).unwrap_or_else(|| "from".to_owned())).collect();
    let alternatives = names.iter().zip(all).enumerate().map(|(index, (name, from))| {
        let name = match names[..index].iter().filter(|earlier| *earlier == name).count() {
            0 => name.clone(),
            repeats => format!("{name}-{}", repeats + 1),
        };
        ((name, Vec::new()), value(from))
    });
    one_of("Constructors", alternatives.collect())
}

/// What a table calls one of several `from`s: the function or the constant that it names or calls. Unlike a position,
/// that outlives the addition of another.
fn constructor_name(from: &Expr) -> Option<String> {
    match bare(from) {
        Expr::Path(path) => Some(path.path.segments.last()?.ident.unraw().to_string()),
        Expr::Closure(closure) => constructor_name(&closure.body).filter(|_| !matches!(*closure.body, Expr::Path(_))),
        Expr::Call(call) => constructor_name(&call.func),
        Expr::MethodCall(call) if matches!(*call.receiver, Expr::Path(_)) => Some(call.method.unraw().to_string()),
        Expr::MethodCall(call) => constructor_name(&call.receiver),
        _ => None,
    }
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
