//! Lowering and planning a function in this process, as the macro does.

use anyhow::{Context, Result};
use logicov_analysis::attribute::args::Args;
use logicov_analysis::attribute::target::Target;
use logicov_analysis::attribute::waive::Waivers;
use logicov_analysis::lower::{Lowered, Purpose};
use logicov_analysis::pipeline;
use logicov_analysis::solve::Solution;
use logicov_core::criteria::Criterion;
use proc_macro2::Span;
use quote::quote;

/// Lowers the source of a free function.
pub fn lower(source: &str) -> Result<Lowered> {
    let (item, args): (syn::ItemFn, _) = (syn::parse_str(source)?, Args::parse(quote!(racc), Span::call_site())?);
    let target = Target { attributes: &[], signature: &item.sig, body: &item.block, owner: None, file: None };
    Ok(pipeline::lower(&target, &args, &target.instance(&args)?, Purpose::default())?)
}

/// Plans `criterion` for a lowered function.
pub fn solve(mut lowered: Lowered, criterion: Criterion) -> Result<Solution> {
    Ok(pipeline::plan(&mut lowered, criterion, None, &mut Waivers::new(&[])).ok().context("too many tests")?.solution)
}
