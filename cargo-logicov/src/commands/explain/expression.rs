//! Explaining an expression, as the body of a function that takes its variables.

use anyhow::{anyhow, bail};
use logicov_analysis::attribute::target::Target;
use logicov_analysis::tokens::{check_size, mentions, render_type};
use logicov_core::criteria::Criterion;
use quote::{ToTokens, quote};
use syn::{Expr, Pat};

use super::print::Page;
use super::study::Study;
use super::variables::{Variable, variables};
use crate::analysis::options_for;
use crate::index::source;

pub fn explain(text: &str, criterion: Criterion) -> anyhow::Result<String> {
    let (expr, declared) = parse(text)?;
    let variables = variables(&expr, declared)?;
    let assumed: Vec<_> = variables.iter().filter(|variable| variable.is_assumed).collect();
    let study = study_with(&expr, &variables, true, criterion)?;
    if study.decisions.is_empty() {
        bail!("`{}` has no clause: it is a constant", text.trim());
    } else if assumed.is_empty() {
        return Ok(Page { title: None, notes: Vec::new(), study: &study, unassuming: None }.text());
    }
    let types: Vec<_> =
        assumed.iter().map(|variable| format!("{}: {}", variable.name, render_type(&variable.ty))).collect();
    let notes = vec![format!("Assumed types: |{}|. To give others, put such a list in front.", types.join(", "))];
    // A criterion that cannot do without the types leaves every proof resting on them.
    let unassuming = study_with(&expr, &variables, false, criterion).unwrap_or_default();
    Ok(Page { title: None, notes, study: &study, unassuming: Some(&unassuming) }.text())
}

/// The expression, and the variables that a closure around it gives types to.
fn parse(text: &str) -> anyhow::Result<(Expr, Vec<Variable>)> {
    let refuse = |why: String| {
        anyhow!(
            "this is neither a Rust expression nor FILE:LINE: {why}\n\nhelp: write it as 'a && (b || !c)', or as src/lib.rs:12"
        )
    };
    let tokens = source::tokens(text).map_err(|error| refuse(error.message))?;
    check_size(tokens.clone(), 0)?;
    let expr = syn::parse2(tokens).map_err(|error| match error.span().source_text() {
        Some(token) if !error.span().byte_range().is_empty() => refuse(format!("{error}, at `{token}`")),
        _ => refuse(error.to_string()),
    })?;
    let Expr::Closure(closure) = expr else { return Ok((expr, Vec::new())) };
    let mut declared = Vec::new();
    for input in closure.inputs {
        match input {
            Pat::Type(ref typed) if let Pat::Ident(name) = &*typed.pat => {
                declared.push(Variable { name: name.ident.clone(), ty: (*typed.ty).clone(), is_assumed: false })
            }
            Pat::Ident(_) => {}
            other => bail!("`{}` is no parameter of the form `name: Type`", render_type(&other)),
        }
    }
    Ok((*closure.body, declared))
}

/// Studies `expr` as a function of `variables`. Without `assumes`, each assumed type is left unknown.
fn study_with(expr: &Expr, variables: &[Variable], assumes: bool, criterion: Criterion) -> syn::Result<Study> {
    let parameters = variables.iter().map(|Variable { name, ty, is_assumed }| match *is_assumed && !assumes {
        true => quote!(#name: _),
        false => quote!(#name: #ty),
    });
    // A `let` is an expression only in a condition.
    let has_let =
        matches!(expr, Expr::Binary(_) | Expr::Let(_)) && mentions(expr.to_token_stream(), &["let"]).is_some();
    let body = if has_let { quote!(if #expr { true } else { false }) } else { quote!(return #expr) };
    let function: syn::ItemFn = syn::parse2(quote!(fn __expression(#(#parameters),*) -> bool { #body }))?;
    let target = Target { attributes: &[], signature: &function.sig, body: &function.block, owner: None, file: None };
    Study::new(&target, options_for(criterion), criterion)
}
