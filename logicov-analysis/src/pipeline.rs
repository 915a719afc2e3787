//! Lowering and planning a function under the options of one attribute.

use logicov_core::criteria::{Criterion, Requirement, TooManyTests};
use logicov_core::suite::Policy;
use proc_macro2::TokenStream;
use syn::{Error, LitStr};

use crate::attribute::args::Args;
use crate::attribute::blocks::partitions;
use crate::attribute::target::{Instance, Target};
use crate::attribute::waive::Waivers;
use crate::lower::{self, Function, Lowered};
use crate::solve::{self, Solution};
use crate::source::SourceFile;

/// What is planned for one criterion.
pub struct Planned<'a> {
    /// What the criterion asks.
    pub requirements: Vec<Requirement>,
    /// Per requirement and test, why it is waived, if it is.
    pub reasons: Vec<Vec<Option<&'a LitStr>>>,
    /// The plan.
    pub solution: Solution,
}

impl Target<'_> {
    /// Lowers the function. For `subject` and `watches`, see [`Function`].
    pub fn lower(&self, args: &Args, instance: &Instance, subject: TokenStream, watches: bool) -> syn::Result<Lowered> {
        let mutants = args.criteria.iter().find(|(criterion, _)| *criterion == Criterion::Mutants);
        if let Some(&(_, span)) = mutants.filter(|_| lower::is_unsafe(self.signature, self.body)) {
            return Err(Error::new(
                span,
                "`mutants` cannot be used on a function with `unsafe` code, where a mutant may have undefined behaviour; move that code into a function of its own",
            ));
        }
        let inputs = instance.parameters.iter().map(|parameter| parameter.source.as_ref()).collect::<Vec<_>>();
        let parameters = instance.parameters.iter().map(|parameter| parameter.ty.clone()).collect::<Vec<_>>();
        let mut lowered = lower::lower(&Function {
            signature: self.signature,
            body: self.body,
            parameters: &parameters,
            types: &instance.types,
            assume: args.assume.as_ref(),
            oracle: args.oracle.as_ref().filter(|_| args.agrees),
            file: &|| SourceFile::around(self.signature.ident.span()),
            mutates: mutants.is_some(),
            output: &instance.output,
            traces: args.criteria.iter().any(|(criterion, _)| criterion.follows_flow()),
            inputs: &inputs,
            force: args.force,
            watches,
            subject,
        })?;
        lowered.model.partitions = partitions(args, instance)?;
        Ok(lowered)
    }
}

impl Lowered {
    /// Plans `criterion`. Without a `policy`, it has its default.
    pub fn plan<'a>(
        &mut self,
        criterion: Criterion,
        policy: Option<Policy>,
        waivers: &mut Waivers<'a>,
    ) -> Result<Planned<'a>, TooManyTests> {
        let Self { model, facts, mutant_facts, sources, .. } = self;
        solve::covering::prepare(criterion, model);
        let requirements = criterion.requirements(model)?;
        let reasons = requirements
            .iter()
            .map(|requirement| waivers.reasons(model, sources, criterion, requirement))
            .collect::<Vec<_>>();
        let waived = reasons.iter().map(|tests| tests.iter().all(Option::is_some)).collect::<Vec<_>>();
        let policy = policy.unwrap_or(if criterion.is_strict() { Policy::Error } else { Policy::Skip });
        let facts = mutant_facts.as_mut().filter(|_| criterion.strategy().mutates).unwrap_or(facts);
        let solution = solve::plan(model, facts, criterion, policy, &requirements, &waived);
        Ok(Planned { requirements, reasons, solution })
    }
}
