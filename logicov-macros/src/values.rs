//! Code that draws a value from the `Source` in `__source`, and code that calls a user's closure.

use logicov_analysis::attribute::checks::pointers;
use logicov_analysis::tokens::fragments::parenthesized;
use logicov_analysis::tokens::{bare, mentions, render};
use proc_macro2::{Ident, Literal, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Expr, Pat, ReturnType};

use crate::hygiene::{local, located};

/// Whether values of `ty` are written as something else that coerces to it.
pub fn needs_coercion(ty: &syn::Type) -> bool {
    matches!(ty, syn::Type::FnPtr(_)) || mentions(ty.to_token_stream(), &["dyn"]).is_some()
}

/// An `Option<ty>`, from the user's `inputs` or else from the type itself; `span` is where an error
/// says that there is neither. With `coerces`, the user's values become `ty` by coercion.
pub fn draw(ty: &TokenStream, inputs: Option<&Expr>, coerces: bool, span: Span) -> TokenStream {
    let (source, inputs) = (local("__source"), inputs.map(|inputs| parenthesized(inputs.clone())));
    let Some(inputs) = inputs.as_ref().map(bare) else {
        return quote_spanned!(located(span)=> (&&&&__logicov::Wanted::<#ty, ()>(__logicov::PhantomData)).__logicov_draw(#source));
    };
    let span = located(inputs.span());
    let value = match inputs {
        Expr::Array(list) if !list.elems.is_empty() => {
            let count = Literal::usize_unsuffixed(list.elems.len());
            let arms = list.elems.iter().enumerate().map(|(index, block)| {
                let (index, value) = (Literal::usize_unsuffixed(index), block_value(ty, block, coerces));
                quote!(#index => #value,)
            });
            let names = list.elems.iter().map(|block| (render(block.to_token_stream()), Vec::new()));
            let (index, label) = (local("__index"), label("Listed", names));
            quote!(#source.variant::<#ty>(#count, |#source, #index| { #label match #index { #(#arms)* _ => __logicov::None } }))
        }
        // A range is one choice, which takes the solver's value for the parameter.
        Expr::Range(_) => {
            let value = block_value(ty, inputs, coerces);
            return quote!(({ #source.restricted(); #value }));
        }
        Expr::Closure(closure) => {
            let arguments = closure.inputs.iter().map(draw_parameter).collect::<Vec<_>>();
            yielded(ty, apply(inputs, &arguments, &quote!(_)), coerces, span)
        }
        Expr::Path(path)
            if path.path.segments.last().is_some_and(|last| last.ident.to_string().contains(char::is_lowercase)) =>
        {
            yielded(ty, quote_spanned!(span=> __logicov::Constructor::construct(&#inputs, #source)?), coerces, span)
        }
        _ => quote_spanned!(span=> #source.among(#inputs).map(__logicov::Supplies::<#ty, _>::supply)),
    };
    let names = if let Expr::Closure(closure) = inputs { names_of(closure.inputs.iter()) } else { Vec::new() };
    let label = label("Parts", [(String::new(), names)]);
    quote!(#source.custom::<#ty>(|#source| { #label #value }))
}

/// The value for a closure's parameter, within code that returns an `Option`.
pub fn draw_parameter(parameter: &Pat) -> TokenStream {
    let (source, typed) = (local("__source"), if let Pat::Type(typed) = parameter { Some(typed) } else { None });
    let value =
        typed.map_or(quote!(#source.draw()), |own| draw(&own.ty.to_token_stream(), None, false, own.pat.span()));
    quote!(#value?)
}

/// The names of a closure's `parameters`, if each has one.
pub fn names_of<'a>(parameters: impl Iterator<Item = &'a Pat>) -> Vec<String> {
    parameters.map(name_of).collect::<Option<_>>().unwrap_or_default()
}

/// The name of a closure's parameter, unless it is a pattern.
fn name_of(parameter: &Pat) -> Option<String> {
    match parameter {
        Pat::Type(typed) => name_of(&typed.pat),
        Pat::Ident(plain) => Some(plain.ident.unraw().to_string()),
        _ => None,
    }
}

/// The statement that gives the last choice its `Form`, and the name and the fields of each of its `alternatives`.
pub fn label(form: &str, alternatives: impl IntoIterator<Item = (String, Vec<String>)>) -> TokenStream {
    let (source, form) = (local("__source"), Ident::new(form, Span::call_site()));
    let alternatives = alternatives.into_iter().map(|(name, fields)| quote!((#name, &[#(#fields),*])));
    quote!(#source.label(__logicov::Form::#form, &[#(#alternatives),*]);)
}

/// An expression for the ways in which values of `ty` can be compared. `span` is where an error says that
/// they are too few.
pub fn ways(ty: &impl ToTokens, span: Span) -> TokenStream {
    quote_spanned!(located(span)=> (&&&&__logicov::Type::<#ty>(__logicov::PhantomData)).__logicov_ways())
}

/// The statement that tells the source how to compare a `ty`, should that be a pointer.
pub fn announce(ty: &syn::Type) -> TokenStream {
    let (source, ways) = (local("__source"), ways(ty, Span::call_site()));
    quote!(#source.announce(#ways);)
}

/// Statements that tell the source how to compare the pointers within a `ty`, which comes from `inputs`.
pub fn announce_pointers(ty: &syn::Type, inputs: Option<&Expr>) -> TokenStream {
    let mut all = pointers(ty);
    if let Some(Expr::Closure(closure)) = inputs.map(bare) {
        for input in &closure.inputs {
            all.extend(if let Pat::Type(typed) = input { pointers(&typed.ty) } else { Vec::new() });
        }
    }
    all.iter().map(announce).collect()
}

/// An `Option<ty>` for a field without `from`. Unlike a parameter's, its type may also be parsed, collected,
/// converted or left at its default.
pub fn draw_field(ty: &syn::Type) -> TokenStream {
    // The default of a raw pointer is null, which the other fields would contradict.
    let (source, text) = (local("__source"), render(ty.to_token_stream()));
    if text.contains("*const")
        || text.contains("*mut")
        || mentions(ty.to_token_stream(), &["NonNull", "AtomicPtr"]).is_some()
    {
        return draw(&ty.to_token_stream(), None, false, ty.span());
    }
    quote_spanned!(located(ty.span())=> (&&&&__logicov::Wanted::<#ty, __logicov::Field>(__logicov::PhantomData)).__logicov_draw(#source))
}

fn yielded(ty: &TokenStream, value: TokenStream, coerces: bool, span: Span) -> TokenStream {
    if coerces {
        quote!(__logicov::Some::<#ty>(#value))
    } else {
        let rejects = mentions(ty.clone(), &["Result"]).is_none();
        quote_spanned!(span=> __logicov::Yields::<#ty, _, #rejects>::yielded(#value))
    }
}

/// An `Option<ty>` for one entry of a list: a value, or a range of them.
fn block_value(ty: &TokenStream, block: &Expr, coerces: bool) -> TokenStream {
    let (source, span, text) = (local("__source"), located(block.span()), render(ty.clone()));
    // What is lent or boxed for a reference parameter is drawn as its target.
    let target = text.strip_prefix("__logicov::Lent").and_then(|_| {
        let tokens = ty.clone().into_iter().collect::<Vec<_>>();
        Some(tokens.get(5..tokens.len() - 1)?.iter().cloned().collect::<TokenStream>())
    });
    match bare(block) {
        Expr::Range(_) if !text.contains("Range") => {
            let scalar = target.as_ref().unwrap_or(ty);
            quote_spanned!(span=> #source.within::<#scalar>(#block).map(__logicov::Supplies::<#ty, _>::supply))
        }
        _ if coerces && text.starts_with("__logicov::Box") && !render(block.to_token_stream()).starts_with("Box::") => {
            quote!(__logicov::Some::<#ty>(__logicov::Box::new(#block)))
        }
        _ if coerces => quote!(__logicov::Some::<#ty>(#block)),
        // A temporary cannot be lent, so the value itself is kept.
        Expr::Reference(reference)
            if text.starts_with("__logicov::")
                && !matches!(bare(&reference.expr), Expr::Path(_) | Expr::Index(_) | Expr::Unary(_)) =>
        {
            block_value(ty, &reference.expr, false)
        }
        _ => quote_spanned!(span=> __logicov::Some(__logicov::Supplies::<#ty, _>::supply(#block))),
    }
}

/// A call of `callable`. The parameters of a closure become `let`s, which gives them their types
/// without annotations.
pub fn apply(callable: &Expr, arguments: &[TokenStream], output: &TokenStream) -> TokenStream {
    inline(callable, arguments, output, true)
}

/// The same as all the contents of an `async` block, which a `return` in a closure then leaves.
pub fn apply_in_future(callable: &Expr, arguments: &[TokenStream], output: &TokenStream) -> TokenStream {
    inline(callable, arguments, output, false)
}

fn inline(callable: &Expr, arguments: &[TokenStream], output: &TokenStream, contains_returns: bool) -> TokenStream {
    let Expr::Closure(closure) = callable else {
        let callee = if matches!(callable, Expr::Path(_)) { quote!(#callable) } else { quote!((#callable)) };
        return quote_spanned!(located(callable.span())=> #callee(#(#arguments),*));
    };
    let names = (0..arguments.len()).map(|index| local(&format!("__given{index}"))).collect::<Vec<_>>();
    let (patterns, body) = (closure.inputs.iter(), &closure.body);
    let output = if let ReturnType::Type(_, ty) = &closure.output { ty.to_token_stream() } else { output.clone() };
    let body = match &**body {
        Expr::Block(syn::ExprBlock { label: None, block, attrs }) if attrs.is_empty() => {
            block.stmts.iter().map(ToTokens::to_token_stream).collect()
        }
        other => quote!((#other)),
    };
    let (span, value) = (located(callable.span()), local("__value"));
    let call = match contains_returns && may_return(body.clone()) {
        true => quote_spanned!(span=> __logicov::once(move || -> #output { #(let #patterns = #names;)* { #body } })),
        // A closure costs rustc far more than a block.
        false => quote_spanned!(span=> #(let #patterns = #names;)* let #value: #output = { #body }; #value),
    };
    quote_spanned!(span=> { #(let #names = #arguments;)* #call })
}

/// Whether there is a `return` or a `?`, or a macro that may hide one.
fn may_return(tokens: TokenStream) -> bool {
    let mut after_name = false;
    tokens.into_iter().any(|token| {
        let follows_name = std::mem::replace(&mut after_name, matches!(token, TokenTree::Ident(_)));
        match token {
            TokenTree::Ident(word) => word == "return",
            TokenTree::Punct(punct) => {
                punct.as_char() == '?' || punct.as_char() == '!' && follows_name && punct.spacing() == Spacing::Alone
            }
            TokenTree::Group(group) => may_return(group.stream()),
            TokenTree::Literal(_) => false,
        }
    })
}
