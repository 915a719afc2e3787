//! Explaining the function at a line of a file.

use std::path::Path;

use anyhow::{anyhow, bail};
use logicov_analysis::attribute::args::Args;
use logicov_analysis::tokens::{render, render_type};
use logicov_core::criteria::Criterion;
use proc_macro2::Span;
use quote::ToTokens;

use super::print::Page;
use super::study::Study;
use crate::analysis::{generic_names, options, options_for};
use crate::index::source::{self, SourceError};
use crate::index::{Function, functions};

pub fn explain(path: &Path, line: usize, criterion: Criterion) -> anyhow::Result<String> {
    let file = source::read(path).map_err(|error| anyhow!(error.at(path)))?;
    let functions = functions(path, &file);
    let Some(function) = functions.iter().rev().find(|function| function.lines().contains(&line)) else {
        let hint = match functions.iter().min_by_key(|function| function.line().abs_diff(line)) {
            Some(nearest) => format!("the nearest is `{}`, on line {}", nearest.name(), nearest.line()),
            None => "the file has none outside macros".to_owned(),
        };
        bail!("line {line} of {} is in no function; {hint}", path.display());
    };
    let located = |error: syn::Error| anyhow!(SourceError::from(error).at(path));
    let args = arguments(function, criterion).map_err(located)?;

    let mut notes = Vec::new();
    let honoured = honoured(&args);
    if !honoured.is_empty() {
        notes.push(format!("From its attribute: {}.", honoured.join(", ")));
    }
    let mut open = generic_names(&function.target());
    open.retain(|name| args.types.iter().all(|given| given.name != *name));
    if !open.is_empty() {
        let names: Vec<String> = open.iter().map(|name| format!("`{name}`")).collect();
        notes.push(format!("Nothing is assumed of {}. With `types(..)`, more may be proved.", names.join(", ")));
    }
    notes.extend(function.obstacle().map(|obstacle| format!("It cannot be annotated: {obstacle}.")));
    let study = Study::new(&function.target(), args, criterion).map_err(located)?;
    let title = format!("{}  {}:{}", function.name(), path.display(), function.line());
    Ok(Page { title: Some(title), notes, study: &study, unassuming: None }.text())
}

/// The options of the attribute that names `criterion`, or else of the first, with that criterion.
fn arguments(function: &Function, criterion: Criterion) -> syn::Result<Args> {
    let parsed = function.annotations.iter().map(|annotation| options(annotation.arguments.clone()));
    let all = parsed.collect::<syn::Result<Vec<Args>>>()?;
    let names_it = |args: &&Args| args.criteria.iter().any(|(named, _)| *named == criterion);
    let mut args = all.iter().find(names_it).or(all.first()).cloned().unwrap_or_else(|| options_for(criterion));
    args.inherit(&all);
    if !names_it(&&args) {
        args.criteria.push((criterion, Span::call_site()));
    }
    Ok(args)
}

/// The options that bear on the plan, as they are written.
fn honoured(args: &Args) -> Vec<String> {
    let types = args.types.iter().map(|entry| format!("`types({} = {})`", entry.name, render_type(&entry.value.0)));
    let inputs =
        args.inputs.iter().map(|entry| format!("`inputs({} = {})`", entry.name, render(entry.value.to_token_stream())));
    let assume = args.assume.iter().map(|assume| format!("`assume = {}`", render(assume.to_token_stream())));
    types.chain(inputs).chain(assume).chain(args.force.map(|force| format!("`force = {force}`"))).collect()
}
