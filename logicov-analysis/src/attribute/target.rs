//! The function under test, and the concrete types that its generic parameters get.

use logicov_core::criteria::slug;
use logicov_core::suite::Place;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Block, Error, GenericParam, Ident, ItemImpl, Pat, ReturnType, Signature, Type};

use super::args::{Args, suggestion};
use super::checks::is_plain;
use super::concrete::Concrete;
use super::output::{Output, Taken};
use super::stand_in::StandIn;
use crate::source::Origin;
use crate::tokens::types::{Substitution, meaning};
use crate::tokens::{bare_type, is_unit, leaves, mentions, parameter, place, render, render_type};

/// A free function or a method.
pub struct Target<'a> {
    /// Its attributes.
    pub attributes: &'a [Attribute],
    /// Its signature.
    pub signature: &'a Signature,
    /// Its body.
    pub body: &'a Block,
    /// The `impl` block of a method; for a trait's default method, the [`blanket`] one.
    pub owner: Option<&'a ItemImpl>,
    /// The file that it was read from. Within a macro, its spans say that.
    pub file: Option<&'a std::path::Path>,
}

/// A parameter, as the generated code fills it.
pub struct Parameter {
    /// Its name or pattern.
    pub name: String,
    /// Its type, with no `impl Trait`, and `'static` for every named lifetime.
    pub ty: Type,
    /// Its tokens in the signature.
    pub tokens: TokenStream,
    /// Where its values come from, if the attribute says.
    pub source: Option<syn::Expr>,
    /// The type behind it, if it is a reference to a `dyn Trait` for which `types` names one, or to a `dyn Write`.
    pub implementor: Option<Type>,
    /// How it is made, if neither the attribute nor its type says.
    pub stand_in: Option<StandIn>,
    /// Whether it is a reference that the function may store where it outlives the call and its result.
    pub escapes: bool,
}

/// The function at the types that one attribute names.
pub struct Instance {
    /// The parameters, the receiver first.
    pub parameters: Vec<Parameter>,
    /// What `Self` and each generic parameter stand for.
    pub types: Substitution,
    /// Items that give the generic parameters their meaning.
    pub aliases: TokenStream,
    /// What a call gives.
    pub output: Output,
    /// The type of the body's value, or `_` if that is not what is compared.
    pub returned: Type,
}

impl Instance {
    /// The name or pattern of each parameter.
    pub fn names(&self) -> Vec<String> {
        self.parameters.iter().map(|parameter| parameter.name.clone()).collect()
    }
}

/// The generic parameter of a [`blanket`] impl, which `types` calls `Self`.
const IMPLEMENTOR: &str = "__LogicovImplementor";

/// An impl of `item` for every type. A method of it sees `Self` as a default method of `item` does.
pub fn blanket(item: &syn::ItemTrait) -> ItemImpl {
    let (syn::ItemTrait { attrs, ident, generics, .. }, any) = (item, Ident::new(IMPLEMENTOR, Span::call_site()));
    let (_, arguments, _) = generics.split_for_impl();
    let mut owner: ItemImpl = syn::parse_quote!(impl #ident #arguments for #any {});
    (owner.attrs, owner.generics) = (attrs.clone(), generics.clone());
    owner.impl_token.span = item.trait_token.span;
    // The defaults would have to come last.
    for generic in owner.generics.type_params_mut() {
        generic.default = None;
    }
    for generic in owner.generics.const_params_mut() {
        generic.default = None;
    }
    owner.generics.params.push(syn::parse_quote!(#any: ?::core::marker::Sized + #ident #arguments));
    owner
}

/// The name by which `types` knows a generic parameter.
pub fn name_in_types(generic: &Ident) -> Ident {
    if generic == IMPLEMENTOR { Ident::new("Self", generic.span()) } else { generic.clone() }
}

impl Target<'_> {
    /// The name that messages use: `is_leap`, `Valve::must_vent`, `<Point as PartialEq>::eq`.
    pub fn display_name(&self) -> String {
        let name = self.signature.ident.unraw();
        match self.owner.map(|owner| (render_type(&owner.self_ty), &owner.trait_)) {
            None => name.to_string(),
            Some((ty, None)) => format!("{ty}::{name}"),
            Some((ty, Some((path, _)))) if ty == IMPLEMENTOR => format!("{}::{name}", path.segments[0].ident),
            Some((ty, Some((path, _)))) => format!("<{ty} as {}>::{name}", render_type(path)),
        }
    }

    /// The module of the tests, unless the attribute names it: `logicov_<type>_<trait>_<function>`.
    pub fn module_name(&self) -> String {
        let mut words = vec!["logicov".to_owned()];
        if let Some(owner) = self.owner {
            let header = owner.trait_.iter().map(|(path, _)| path.to_token_stream());
            for tokens in std::iter::once(owner.self_ty.to_token_stream()).chain(header) {
                type_words(tokens, &mut words);
            }
        }
        format!("{}_{}", words.join("_"), self.signature.ident.unraw())
    }

    /// Where it stands, from its signature to its closing brace.
    pub fn extent(&self) -> Place {
        let end = self.body.brace_token.span.close().end();
        Place { start: place(&self.signature.to_token_stream()).start, end: (end.line, end.column) }
    }

    /// The way to the rest of its crate.
    pub(crate) fn origin(&self) -> Option<Origin> {
        self.file.map(Origin::new).or_else(|| Origin::around(self.signature.ident.span()))
    }

    /// The generics of its `impl` block, then its own.
    pub fn generics(&self) -> impl Iterator<Item = &syn::Generics> {
        self.owner.map(|owner| &owner.generics).into_iter().chain([&self.signature.generics])
    }

    /// Whether its result is `()`, and its signature shows that it can change none of its arguments.
    pub fn shows_nothing(&self) -> bool {
        let is_fixed = |input: &syn::FnArg| matches!(input, syn::FnArg::Typed(typed) if is_plain(&typed.ty));
        is_unit(&Output::of(self.signature).compared) && self.signature.inputs.iter().all(is_fixed)
    }

    /// Refuses what no attribute can test.
    pub fn check(&self) -> syn::Result<()> {
        let Signature { variadic, output, inputs, .. } = self.signature;
        let refuse = |tokens: &dyn ToTokens, message: &str| Err(Error::new_spanned(tokens, message));
        let is_configured = |argument: &&syn::FnArg| matches!(argument, syn::FnArg::Typed(typed) if typed.attrs.iter().any(|a| a.path().is_ident("cfg")));
        let configured = inputs.iter().find(is_configured);
        let implemented = self.owner.and_then(|owner| owner.trait_.as_ref()?.0.segments.last());
        match output {
            _ if implemented.is_some_and(|own| own.ident == "Drop") => refuse(
                &self.signature.ident,
                "a test cannot call `drop`; move its body into a method that takes `&mut self`, and annotate that",
            ),
            _ if variadic.is_some() => refuse(
                variadic,
                "variadic functions are not supported; move the decision into a plain function, and annotate that",
            ),
            _ if configured.is_some() => refuse(
                &configured,
                "a parameter under `#[cfg]` is not supported; move the decision into a function that always takes it",
            ),
            ReturnType::Type(_, ty) if matches!(bare_type(ty), Type::Never(_)) => refuse(
                ty,
                "this function never returns, so nothing can be compared; move the decision into a function that returns it",
            ),
            ReturnType::Type(_, ty)
                if mentions(Output::of(self.signature).compared.to_token_stream(), &["impl"]).is_some() =>
            {
                refuse(
                    ty,
                    "results of an `impl Trait` type cannot be compared, other than `Iterator<Item = ..>`, `Future<Output = ..>` and `Display`; move the decision into a function that returns a named type with `Debug`",
                )
            }
            _ => Ok(()),
        }
    }

    /// Whether `argument` is a reference whose lifetime is more than the function's own name for that of its result.
    fn may_escape(&self, argument: &syn::FnArg) -> bool {
        let (Signature { generics, inputs, .. }, (_, ty)) = (self.signature, parameter(argument));
        let Type::Reference(syn::TypeReference { lifetime: Some(lifetime), .. }) = bare_type(&ty) else { return false };
        let targets = inputs.iter().map(|input| match parameter(input).1 {
            Type::Reference(reference) => *reference.elem,
            other => other,
        });
        let (bounds, name) = (&generics.where_clause, lifetime.ident.to_string());
        let uses = leaves(quote!(#generics #bounds #(#targets)*)).filter(|token| token.to_string() == name).count();
        let is_own = generics.lifetimes().any(|own| own.lifetime == *lifetime && own.bounds.is_empty());
        name != "_" && !(is_own && uses == 1)
    }

    /// The function at the types that `args` names.
    pub fn instance(&self, args: &Args) -> syn::Result<Instance> {
        let mut errors = Vec::new();
        let given = |name: &str| args.types.iter().find(|entry| entry.name.unraw() == name).map(|entry| &entry.value.0);
        let mut concrete = Concrete::new(self.owner, self.generics().collect());
        let (mut types, mut aliases, mut missing) = (Substitution::new(), TokenStream::new(), Vec::new());
        let mut known = Vec::new();
        for generic in self.generics().flat_map(|generics| &generics.params) {
            let name = match generic {
                GenericParam::Type(generic) => &generic.ident,
                GenericParam::Const(generic) => &generic.ident,
                GenericParam::Lifetime(_) => continue,
            };
            let key = name_in_types(name).unraw().to_string();
            let Some(value) = given(&key).cloned().or_else(|| self.generic_stand_in(name)) else {
                if name == IMPLEMENTOR {
                    let message = "a trait's default method is tested through a type that implements the trait\n\n\
                                   help: add `types(Self = ..)` to the attribute, with a type whose `impl` does not override it";
                    return Err(Error::new(self.signature.ident.span(), message));
                }
                missing.push((
                    name.to_token_stream(),
                    format!("{name} = {}", if matches!(generic, GenericParam::Const(_)) { "4" } else { ".." }),
                ));
                continue;
            };
            // The alias is the macro's, so that no lint asks whether it is used.
            let (alias, value) = (Ident::new(&name.unraw().to_string(), Span::call_site()), concrete.aliased(&value));
            aliases.extend(match generic {
                GenericParam::Const(syn::ConstParam { ty, .. }) => quote!(const #alias: #ty = #value;),
                _ => quote!(type #alias = #value;),
            });
            types.push((name.to_string(), value));
            known.push(key);
        }
        types.extend(self.owner.map(|owner| ("Self".to_owned(), concrete.ty(&owner.self_ty, true))));

        let mut parameters = Vec::new();
        for argument in &self.signature.inputs {
            let (pattern, ty) = parameter(argument);
            let name = match &pattern {
                Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
                other => render(other.to_token_stream()),
            };
            (concrete.opaque, concrete.has_opaque) =
                (given(&name).cloned().or_else(|| self.opaque_stand_in(&ty)), false);
            let ty = concrete.ty(&ty, false);
            if concrete.has_opaque {
                known.push(name.clone());
            }
            if mentions(ty.to_token_stream(), &["impl"]).is_some() {
                missing.push((argument.to_token_stream(), format!("{name} = ..")));
            }
            let mut source =
                args.inputs.iter().find(|entry| entry.name.unraw() == name).map(|entry| entry.value.clone());
            let mut implementor = None;
            if let Some(concrete) = given(&name)
                && let Some(object) = object_source(&ty, concrete, &types)
            {
                known.push(name.clone());
                implementor = (source.is_none() && matches!(ty, Type::Reference(_))).then(|| concrete.clone());
                source = source.or(Some(object));
            } else if let Some(writer) = self.object_writer(&ty).filter(|_| source.is_none()) {
                match ty {
                    Type::Reference(_) => implementor = Some(writer),
                    // A pattern has no name, so a table spells the writer as if it had no box.
                    _ => source = Some(syn::parse_quote!(|(__value): #writer| __logicov::Box::new(__value))),
                }
            }
            let stand_in = source.is_none().then(|| self.stand_in(&ty, &types)).flatten();
            let (tokens, escapes) = (argument.to_token_stream(), self.may_escape(argument));
            parameters.push(Parameter { name, ty, tokens, source, implementor, stand_in, escapes });
        }

        if let Some((tokens, _)) = missing.first() {
            let all = missing.iter().map(|(_, entry)| entry.as_str()).collect::<Vec<_>>();
            let message = format!(
                "the tests need a concrete type here\n\nhelp: add `types({})` to the attribute, with types that meet the bounds",
                all.join(", ")
            );
            errors.push(Error::new_spanned(tokens, message));
        }
        let names = parameters.iter().map(|parameter| parameter.name.clone()).collect::<Vec<_>>();
        errors.extend(
            args.types
                .iter()
                .filter_map(|entry| unknown(&entry.name, "generic parameter or `impl Trait` parameter", &known)),
        );
        errors.extend(args.inputs.iter().filter_map(|entry| unknown(&entry.name, "parameter", &names)));
        concrete.opaque = None;
        let mut output = Output::of(self.signature);
        output.compared = concrete.ty(&output.compared, true);
        let is_whole = output.taken == Taken::Whole;
        output.expected = if is_whole { output.compared.clone() } else { concrete.ty(&output.expected, true) };
        let is_returned = is_whole && output.is_future == self.signature.asyncness.is_some();
        let returned = if is_returned { output.compared.clone() } else { syn::parse_quote!(_) };
        aliases.extend(concrete.aliases);
        super::unless_any(errors, Instance { parameters, types, aliases, output, returned })
    }
}

/// If `ty` points straight at a `dyn Trait`: the closure that makes its values from those of `concrete`.
fn object_source(ty: &Type, concrete: &Type, types: &Substitution) -> Option<syn::Expr> {
    let is_object = |ty| matches!(meaning(ty, types), Type::TraitObject(_));
    let path = match ty {
        Type::Reference(reference) if is_object(&reference.elem) => {
            return Some(syn::parse_quote!(|__value: #concrete| __value));
        }
        Type::Path(syn::TypePath { path, .. }) => path,
        _ => return None,
    };
    let (last, names) = (path.segments.last()?, path.segments.iter().map(|segment| &segment.ident));
    let syn::PathArguments::AngleBracketed(list) = &last.arguments else { return None };
    // A shared pointer is drawn as such, so that the tests keep a share of what the function changes.
    matches!(list.args.first()?, syn::GenericArgument::Type(target) if is_object(target)).then(|| {
        if last.ident == "Rc" || last.ident == "Arc" {
            syn::parse_quote!(|__value: #(#names)::*<#concrete>| __value)
        } else {
            syn::parse_quote!(|__value: #concrete| #(#names)::*::new(__value))
        }
    })
}

/// An error if `name` is none of `known`.
pub fn unknown(name: &Ident, kind: &str, known: &[String]) -> Option<Error> {
    let (text, known) = (name.unraw().to_string(), known.iter().map(String::as_str).collect::<Vec<_>>());
    let listed = if known.is_empty() { "it has none".to_owned() } else { format!("it has `{}`", known.join("`, `")) };
    let hint = suggestion(&text, &known).unwrap_or(listed);
    (!known.contains(&text.as_str()))
        .then(|| Error::new_spanned(name, format!("the function has no {kind} named `{text}`; {hint}")))
}

/// Adds words that tell a type or a trait from others: all of it but lifetimes and module paths.
fn type_words(tokens: TokenStream, words: &mut Vec<String>) {
    use proc_macro2::{Delimiter, TokenTree};
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == '\'' => drop(tokens.next()),
            TokenTree::Punct(punct) if punct.as_char() == '&' => words.push("ref".to_owned()),
            TokenTree::Punct(_) => {}
            TokenTree::Group(group) => {
                words.extend((group.delimiter() == Delimiter::Bracket).then(|| "slice".to_owned()));
                type_words(group.stream(), words);
            }
            TokenTree::Ident(name)
                if ["std", "core", "alloc", "crate", "self", "super", IMPLEMENTOR].iter().any(|root| name == root) => {}
            TokenTree::Ident(name) => words.push(slug(&name.to_string())),
            TokenTree::Literal(value) => words.push(slug(&format!("n{value}"))),
        };
    }
}
