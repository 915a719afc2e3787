//! Lowering and planning a function in this process, as the macro does.

use anyhow::{Context, Result};
use logicov_core::criteria::Criterion;
use logicov_core::solve::{self, Solution};
use logicov_core::suite::Policy;
use logicov_core::syntax::{self, Function, Lowered};

/// Lowers the source of a free function that returns `bool`.
pub fn lower(source: &str) -> Result<Lowered> {
    let item: syn::ItemFn = syn::parse_str(source)?;
    let parameters: Vec<_> = item.sig.inputs.iter().map(|argument| syntax::parameter(argument).1).collect();
    let function = Function {
        signature: &item.sig,
        body: &item.block,
        parameters: &parameters,
        output: &syn::parse_quote!(bool),
        types: &Vec::new(),
        assume: None,
        oracle: None,
        mutates: false,
        traces: false,
        inputs: &vec![None; parameters.len()],
        force: true,
        watches: false,
        subject: quote::quote!(SUBJECT),
    };
    Ok(syntax::lower(&function)?)
}

/// Plans `criterion` for a lowered function.
pub fn solve(Lowered { model, mut facts, .. }: Lowered, criterion: Criterion) -> Result<Solution> {
    let requirements = criterion.requirements(&model).ok().context("too many tests")?;
    Ok(solve::plan(&model, &mut facts, criterion, Policy::Skip, &requirements, &vec![false; requirements.len()]))
}
