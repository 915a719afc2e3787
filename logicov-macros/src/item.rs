//! The annotated item: finding its functions and their attributes, and passing its tokens through.

use logicov_analysis::attribute::{Annotation, annotations_of, extract};
use logicov_analysis::tokens::{Node, check_size, mentions};
use proc_macro2::{Delimiter, Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Attribute, Block, Error, ImplItem, ImplItemFn, Item, ItemImpl, Signature, TraitItem, TraitItemFn};

use crate::{async_trait, expand};
use logicov_analysis::attribute::target::{Target, blanket};
use logicov_analysis::tokens::edition;
use logicov_analysis::tokens::fragments;

/// The item, which survives every error, followed by its tests or the errors.
pub fn expand(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let has_methods = header(&item).any(|word| word == "impl" || word == "trait");
    let generated = check_size(item.clone(), 1 + usize::from(has_methods))
        .and_then(|()| check_size(arguments.clone(), 0))
        .and_then(|()| generate(arguments, &item));
    let (item, generated) = (strip(item, has_methods), generated.unwrap_or_else(edition::compile_errors));
    quote!(#item #generated)
}

/// The words of an item up to its first `fn`, `impl` or `trait`.
fn header(item: &TokenStream) -> impl Iterator<Item = String> {
    let mut done = false;
    let tokens = item.clone().into_iter().flat_map(|token| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => group.stream(),
        other => other.into(),
    });
    let words =
        tokens.filter_map(|token| if let TokenTree::Ident(word) = token { Some(word.to_string()) } else { None });
    words.take_while(move |word| !std::mem::replace(&mut done, ["fn", "impl", "trait"].contains(&word.as_str())))
}

/// What follows the item.
fn generate(arguments: TokenStream, item: &TokenStream) -> syn::Result<TokenStream> {
    let here = Span::call_site();
    let plain = fragments::with_plain_lets(item.clone());
    let unreadable = |error: Error| {
        Error::new(
            error.span(),
            format!("logicov cannot read this: {error}\n\nnote: a trait object needs `dyn`, in older editions too"),
        )
    };
    let mut item = edition::parse(plain.as_ref().unwrap_or(item), syn::parse2).map_err(unreadable)?;
    fragments::parenthesize(Node::Item(&mut item));
    match item {
        Item::Fn(function) => {
            let (signature, body) = (&function.sig, &function.block);
            // Items inside the body have a `Self` of their own.
            let statements = body.stmts.iter().filter(|statement| !matches!(statement, syn::Stmt::Item(_)));
            let receiver = signature.receiver().map(|receiver| receiver.self_token.span);
            if let Some(span) =
                receiver.or_else(|| Some(mentions(quote!(#signature #(#statements)*), &["Self"])?.span()))
            {
                let message = format!(
                    "`{}` belongs to an `impl`, and tests cannot stand inside one\n\n\
                     help: add `#[logic_cover]` to the `impl` block too, or `#[cfg_attr(test, logicov::logic_cover)]`\n\
                     note: for a trait's default method, add it to the trait, and `types(Self = ..)` to this attribute",
                    signature.ident
                );
                return Err(Error::new(span, message));
            }
            let mut annotations = vec![Annotation { arguments, span: here, condition: None }];
            annotations.extend(annotations_of(&function.attrs));
            let target = Target { attributes: &function.attrs, signature, body, owner: None, file: None };
            Ok(expand::function(&target, annotations))
        }
        Item::Impl(item) => {
            let mut members = item.items.iter().filter_map(|member| match member {
                ImplItem::Fn(ImplItemFn { attrs, sig, block, .. }) => Some((&attrs[..], sig, block)),
                _ => None,
            });
            methods("`impl`", arguments, &ItemImpl { items: Vec::new(), ..item.clone() }, &mut members)
        }
        Item::Trait(item) => {
            let is_misplaced = |member: &&TraitItem| matches!(member, TraitItem::Fn(method) if method.default.is_none() && !annotations_of(&method.attrs).is_empty());
            if let Some(TraitItem::Fn(method)) = item.items.iter().find(is_misplaced) {
                let message = "this method has no body; annotate it in an `impl` of the trait";
                return Err(Error::new(method.sig.ident.span(), message));
            }
            let owner = blanket(&item);
            let mut members = item.items.iter().filter_map(|member| match member {
                TraitItem::Fn(TraitItemFn { attrs, sig, default, .. }) => Some((&attrs[..], sig, default.as_ref()?)),
                _ => None,
            });
            methods("trait", arguments, &owner, &mut members)
        }
        _ => Err(Error::new(
            here,
            "`#[logic_cover]` goes on a function with a body, or on the `impl` block or the trait around annotated methods",
        )),
    }
}

/// What follows a block of this `kind`.
fn methods(
    kind: &str,
    arguments: TokenStream,
    owner: &ItemImpl,
    members: &mut dyn Iterator<Item = (&[Attribute], &Signature, &Block)>,
) -> syn::Result<TokenStream> {
    if !arguments.is_empty() {
        let message = format!(
            "on this {kind}, `#[logic_cover]` takes no arguments; put them on each method, in a `#[logic_cover(..)]` of its own"
        );
        return Err(Error::new_spanned(arguments, message));
    }
    let mut generated = TokenStream::new();
    for (attributes, signature, block) in members {
        let annotations = annotations_of(attributes);
        if annotations.is_empty() {
            continue;
        }
        let original = async_trait::original(signature, block);
        let (written, body) = original.as_ref().map_or((signature, block), |(signature, body)| (signature, body));
        let target = Target { attributes, signature: written, body, owner: Some(owner), file: None };
        generated.extend(expand::function(&target, annotations));
    }
    if generated.is_empty() {
        let message = format!(
            "no method of this {kind} is annotated; add `#[logic_cover(mcdc, oracle = ..)]` to those to test\n\n\
             note: a method that another macro writes inside the {kind} cannot be seen; let that macro write the whole {kind}"
        );
        return Err(Error::new(Span::call_site(), message));
    }
    Ok(generated)
}

/// `tokens` without the uses of `logic_cover` on the item and, with `descend`, on its members.
/// Nothing else is rebuilt, so every other token stays exactly as it is.
fn strip(tokens: TokenStream, descend: bool) -> TokenStream {
    let rebuilt = |group: &Group, inside| {
        let mut rebuilt = Group::new(group.delimiter(), inside);
        rebuilt.set_span(group.span());
        TokenTree::Group(rebuilt)
    };
    let is_annotated = |group: &Group| mentions(group.stream(), &["logic_cover"]).is_some();
    let mut kept: Vec<TokenTree> = Vec::new();
    let mut changed = false;
    for token in tokens.clone() {
        let after_pound = matches!(kept.last(), Some(TokenTree::Punct(punct)) if punct.as_char() == '#');
        let attribute = match &token {
            TokenTree::Group(group) if after_pound && is_annotated(group) => syn::parse2(group.stream()).ok(),
            _ => None,
        };
        match (&token, attribute) {
            (TokenTree::Group(group), Some(meta)) => match extract(meta, None, &mut Vec::new()) {
                Some(rest) => kept.push(rebuilt(group, rest.into_token_stream())),
                None => drop(kept.pop()),
            },
            (TokenTree::Group(group), _) if group.delimiter() == Delimiter::None && is_annotated(group) => {
                kept.push(rebuilt(group, strip(group.stream(), descend)))
            }
            (TokenTree::Group(group), _) if group.delimiter() == Delimiter::Brace && descend => {
                kept.push(rebuilt(group, strip(group.stream(), false)))
            }
            _ => {
                kept.push(token);
                continue;
            }
        }
        changed = true;
    }
    if changed { kept.into_iter().collect() } else { tokens }
}
