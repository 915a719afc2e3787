//! The stages in order, for the macro and the command alike.
//!
//! Once [`Args`] are parsed and the [`Target`] has its [`Instance`], the function is [lowered](lower()), each criterion is
//! [planned](plan), the plans become a [list of tests](list), and all that the tests need becomes their [`suite`].

mod listing;
mod outside;
mod spelling;

use logicov_core::criteria::{About, Criterion, Requirement, TooManyTests};
use logicov_core::suite::{Attribute, Entry, LastLines, Nearby, Plan, Policy, Suite};
use quote::quote;
use syn::{Error, LitStr};

pub use self::listing::{Ignored, ListedTest, Listing, Refusal, TestList, list};
pub use self::spelling::arguments;
use crate::attribute::args::Args;
use crate::attribute::blocks::partitions;
use crate::attribute::checks::checks;
use crate::attribute::target::{Instance, Target};
use crate::attribute::waive::Waivers;
use crate::lower::{self, Function, Lowered, Purpose};
use crate::record::{self, Recorded, Style};
use crate::solve::{self, Solution};
use crate::source::{Origin, is_primitive};
use crate::tokens::{bare_type, place};

/// What is planned for one criterion.
pub struct Planned<'a> {
    /// What the criterion asks.
    pub requirements: Vec<Requirement>,
    /// Per requirement and test, why it is waived, if it is.
    pub reasons: Vec<Vec<Option<&'a LitStr>>>,
    /// The plan.
    pub solution: Solution,
}

/// Lowers `target` under the options of one attribute.
pub fn lower(target: &Target, args: &Args, instance: &Instance, purpose: Purpose) -> syn::Result<Lowered> {
    let mutants = args.criteria.iter().find(|(criterion, _)| *criterion == Criterion::Mutants);
    if let Some(&(_, span)) = mutants.filter(|_| lower::is_unsafe(target.signature, target.body)) {
        return Err(Error::new(
            span,
            "`mutants` cannot be used on a function with `unsafe` code, where a mutant may have undefined behaviour; move that code into a function of its own",
        ));
    }
    let inputs = instance.parameters.iter().map(|parameter| parameter.source.as_ref()).collect::<Vec<_>>();
    let parameters = instance.parameters.iter().map(|parameter| parameter.ty.clone()).collect::<Vec<_>>();
    let (origin, records) = (target.origin(), purpose.records);
    let mut lowered = lower::lower(&Function {
        signature: target.signature,
        owner: target.owner,
        body: target.body,
        parameters: &parameters,
        types: &instance.types,
        assume: args.assume.as_ref(),
        oracle: args.oracle.as_ref().filter(|_| args.agrees),
        has_compare: args.compare.is_some(),
        compares_state: args.compares_state(),
        origin: origin.as_ref(),
        mutates: mutants.is_some(),
        output: &instance.returned,
        bounds: args.criteria.iter().any(|(criterion, _)| *criterion == Criterion::Boundary),
        traces: args.criteria.iter().any(|(criterion, _)| criterion.follows_flow()),
        inputs: &inputs,
        force: args.force,
        wants_skipped: args.criteria.iter().any(|(criterion, _)| criterion.strategy().wants_skipped),
        purpose,
    })?;
    // Only tests that try every argument need to know.
    if !records {
        lowered.model.outside = outside::read(target, args, origin.as_ref(), &mut lowered);
    }
    lowered.model.partitions = partitions(args, instance)?;
    Ok(lowered)
}

/// Plans `criterion`. Without a `policy`, it has its default.
pub fn plan<'a>(
    lowered: &mut Lowered,
    criterion: Criterion,
    policy: Option<Policy>,
    waivers: &mut Waivers<'a>,
) -> Result<Planned<'a>, TooManyTests> {
    let Lowered { model, facts, mutant_facts, vouched_facts, sources, .. } = lowered;
    solve::covering::prepare(criterion, model);
    let requirements = criterion.requirements(model)?;
    let reasons = requirements
        .iter()
        .map(|requirement| waivers.reasons(model, sources, criterion, requirement))
        .collect::<Vec<_>>();
    let waived = reasons.iter().map(|tests| tests.iter().all(Option::is_some)).collect::<Vec<_>>();
    let policy = policy.unwrap_or(if criterion.is_strict() { Policy::Error } else { Policy::Skip });
    let facts = mutant_facts.as_mut().filter(|_| criterion.strategy().mutates).unwrap_or(facts);
    let seen = requirements.partition_point(|requirement| !requirement.is_unseen(model));
    let mut solution = solve::plan(model, facts, criterion, policy, &requirements[..seen], &waived[..seen]);
    let is_refuted = |entry: &Entry| matches!(entry, Entry::Infeasible(_) | Entry::Doubtful(_));
    let settled: Vec<_> = solution.plan.entries.iter().map(|entry| !is_refuted(entry)).collect();
    if let Some(facts) =
        vouched_facts.as_mut().filter(|_| criterion.strategy().wants_skipped && settled.contains(&false))
    {
        // What is refuted only because a skipped clause has no value is not infeasible.
        let vouched = solve::plan(model, facts, criterion, policy, &requirements[..seen], &settled);
        for (index, (entry, remark)) in vouched.plan.entries.into_iter().zip(vouched.remarks).enumerate() {
            match entry {
                Entry::Waived => {}
                Entry::Open { .. } => solution.plan.entries[index] = Entry::Unforced,
                refuted => (solution.plan.entries[index], solution.remarks[index]) = (refuted, remark),
            }
        }
    }
    solution
        .plan
        .entries
        .extend(waived[seen..].iter().map(|&waived| if waived { Entry::Waived } else { Entry::Unseen }));
    solution.remarks.resize_with(requirements.len(), Default::default);
    Ok(Planned { requirements, reasons, solution })
}

/// What the tests of one attribute are handed. `attribute` is its position among those of the function.
pub fn suite(
    target: &Target,
    args: &Args,
    instance: &Instance,
    lowered: &Lowered,
    attribute: Attribute,
    plans: Vec<Plan>,
) -> syn::Result<Suite> {
    Ok(Suite {
        module: args.module_name(target),
        trace: args.trace.clone(),
        nearby: target.origin().map(|origin| nearby(target, args, instance, lowered, &origin)).unwrap_or_default(),
        assumes: args.assume.is_some(),
        checks: checks(target, args, instance)?,
        table: args.oracle.is_none().then_some(attribute),
        tries: args.tries,
        ..reported(target, instance, lowered, plans)
    })
}

/// As much of a suite as a report needs. No test can be run from it.
pub fn reported(target: &Target, instance: &Instance, lowered: &Lowered, plans: Vec<Plan>) -> Suite {
    Suite {
        function: target.display_name(),
        line: target.signature.ident.span().start().line,
        extent: target.extent(),
        places: lowered.sources.places(),
        last_lines: last_lines(lowered),
        parameters: instance.names(),
        model: lowered.model.clone(),
        plans,
        ..Suite::default()
    }
}

/// The edits by which `measure` records the decisions of `lowered`, and those of its `points` that are listed.
pub fn record(lowered: &Lowered, points: &[usize], style: Style) -> Recorded {
    record::record(&lowered.model, &lowered.sites, points, style)
}

/// Where the parts of the model end.
fn last_lines(Lowered { model, sources, .. }: &Lowered) -> LastLines {
    let each = |count: usize, about: fn(usize) -> About| {
        (0..count).map(|index| place(sources.tokens(about(index))).end.0).collect()
    };
    LastLines {
        decisions: each(model.decisions.len(), About::Decision),
        points: each(model.points.len(), About::Point),
        mutants: each(model.mutants.len(), About::Mutant),
    }
}

/// What the crate offers the search. Nothing is read for a function of numbers that calls no other.
fn nearby(target: &Target, args: &Args, instance: &Instance, lowered: &Lowered, origin: &Origin) -> Nearby {
    let last_name = |ty| match bare_type(ty) {
        syn::Type::Path(ty) => ty.path.segments.last().map(|last| last.ident.to_string()),
        _ => None,
    };
    let (name, owner) = (&target.signature.ident, target.owner.and_then(|owner| last_name(&owner.self_ty)));
    let mut nearby = Nearby::default();
    if lowered.has_callees {
        let (body, assume, oracle) = (target.body, &args.assume, args.oracle.as_ref().filter(|_| args.agrees));
        nearby.called = origin.called(&quote!(#body #assume; #oracle).to_string(), owner.as_deref());
        nearby.around = origin.around_line(name.span().start().line);
    }
    if !instance.parameters.iter().all(|own| last_name(&own.ty).is_some_and(|name| is_primitive(&name))) {
        nearby.examples = origin.examples(&name.to_string(), owner.as_deref());
    }
    // An example may name a real file, host or program.
    if !nearby.examples.is_empty() && lowered.model.outside.is_some() {
        let (types, body) = (instance.parameters.iter().map(|own| &own.ty), target.body);
        if origin.touches(&quote!(#(#types;)* #body).to_string(), owner.as_deref(), name.span().start()).is_some() {
            nearby.examples.clear();
        }
    }
    nearby
}
