//! Running the macro's lowering and planner on a function, and asking the planner for proofs.

use std::panic::{AssertUnwindSafe, catch_unwind};

use logicov_analysis::attribute::args::{Args, Named, TypeOrConst};
use logicov_analysis::attribute::target::{Instance, Target, name_in_types};
use logicov_analysis::attribute::waive::Waivers;
use logicov_analysis::lower::{Lowered, Purpose};
use logicov_analysis::pipeline;
use logicov_analysis::solve::{self, Cause, Remark, Solution};
use logicov_analysis::tokens::{check_size, mentions, parameter};
use logicov_core::criteria::{About, Criterion, Requirement, Rung};
use logicov_core::logic::{Goal, Model, RowGoal, View};
use logicov_core::suite::{Entry, Policy};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{GenericParam, Pat};

use crate::words::with_help_inline;

/// A function, lowered under the options of one attribute.
pub struct Analysis {
    pub instance: Instance,
    lowered: Lowered,
    args: Args,
}

/// What the macro plans for one criterion.
pub struct Planned {
    pub requirements: Vec<Requirement>,
    pub solution: Solution,
}

/// Why something cannot happen.
#[derive(Clone, PartialEq, Eq)]
pub struct Proof {
    pub why: String,
    /// Whether it takes for granted that equal calls give equal results.
    pub presumes: bool,
}

impl Proof {
    pub fn of(entry: &Entry) -> Option<Self> {
        match entry {
            Entry::Infeasible(why) => Some(Self { why: why.clone(), presumes: false }),
            Entry::Doubtful(why) => Some(Self { why: why.clone(), presumes: true }),
            _ => None,
        }
    }
}

/// A clause, or one occurrence of it, that a constant could replace without changing its decision.
pub struct Redundancy {
    pub decision: usize,
    pub condition: usize,
    /// Whether only this occurrence is redundant, and not the clause as a whole.
    pub is_repeat: bool,
    pub proof: Proof,
}

/// What `work` makes of one function, or why it cannot. A fault of logicov's there need not cost the user all the others.
pub fn guarded<T>(work: impl FnOnce() -> syn::Result<T>) -> Result<T, String> {
    let result = catch_unwind(AssertUnwindSafe(work)).map_err(|_| "logicov failed on it, which is a bug")?;
    result.map_err(|error| with_help_inline(&error))
}

/// The options of an attribute with these arguments.
pub fn options(arguments: TokenStream) -> syn::Result<Args> {
    check_size(arguments.clone(), 0)?;
    Args::parse(arguments, Span::call_site())
}

/// The options of an attribute that names `criterion` and nothing else.
pub fn options_for(criterion: Criterion) -> Args {
    Args { criteria: vec![(criterion, Span::call_site())], ..options(quote!(mcdc)).expect("it is a criterion") }
}

/// The names for which an attribute on `target` has to give `types`.
pub fn generic_names(target: &Target) -> Vec<Ident> {
    let declared = target.generics().flat_map(|generics| &generics.params).filter_map(|generic| match generic {
        GenericParam::Type(generic) => Some(name_in_types(&generic.ident)),
        GenericParam::Const(generic) => Some(generic.ident.clone()),
        GenericParam::Lifetime(_) => None,
    });
    let opaque = target.signature.inputs.iter().map(parameter).filter_map(|(pattern, ty)| match pattern {
        Pat::Ident(name) => mentions(ty.to_token_stream(), &["impl"]).map(|_| name.ident),
        _ => None,
    });
    declared.chain(opaque).collect()
}

impl Analysis {
    /// Lowers `target` as the macro does. A generic parameter that `args` gives no type stays
    /// unknown, so that what is proved holds for every type.
    pub fn new(target: &Target, mut args: Args) -> syn::Result<Self> {
        let Target { signature, body, .. } = *target;
        check_size(quote!(#signature #body), 1)?;
        let instance = Self::instance(target, &mut args)?;
        // A truth table has the rows of `coc`, and so asks for skipped values whatever the attribute's criteria are.
        args.criteria.push((Criterion::Coc, Span::call_site()));
        let lowered = pipeline::lower(target, &args, &instance, Purpose::default())?;
        Ok(Self { instance, lowered, args })
    }

    /// `target` at the types of `args`, which gains an unknown type for each that it lacks.
    pub fn instance(target: &Target, args: &mut Args) -> syn::Result<Instance> {
        for name in generic_names(target) {
            if args.types.iter().all(|given| given.name != name) {
                args.types.push(Named { name, value: TypeOrConst(syn::parse_quote!(_)) });
            }
        }
        target.instance(args)
    }

    pub fn model(&self) -> &Model {
        &self.lowered.model
    }

    /// The plan for `criterion`, unless that needs more tests than the limit.
    pub fn plan(&mut self, criterion: Criterion) -> Option<Planned> {
        let planned =
            pipeline::plan(&mut self.lowered, criterion, self.args.policy, &mut Waivers::new(&self.args.waivers));
        let pipeline::Planned { requirements, solution, .. } = planned.ok()?;
        Some(Planned { requirements, solution })
    }

    /// For each goal of one row, the proof that no input meets it, if the planner finds one.
    pub fn refute(&mut self, goals: &[RowGoal]) -> Vec<Option<Proof>> {
        let Lowered { model, facts, vouched_facts, .. } = &mut self.lowered;
        // A row is not impossible just because a call in it is not forced.
        let facts = vouched_facts.as_mut().unwrap_or(facts);
        let requirement = |goal: &RowGoal| Requirement {
            about: About::Decision(goal.decision),
            tests: Vec::new(),
            rungs: vec![Rung { criterion: Criterion::Gacc, goal: Goal::Rows(goal.clone()) }],
        };
        let requirements: Vec<_> = goals.iter().map(requirement).collect();
        let solution =
            solve::plan(model, facts, Criterion::Gacc, Policy::Skip, &requirements, &vec![false; goals.len()]);
        // What a setting cuts off is there for other builds.
        let proof = |(entry, remark): (&Entry, &Remark)| Proof::of(entry).filter(|_| remark.cause != Cause::Setting);
        solution.plan.entries.iter().zip(&solution.remarks).map(proof).collect()
    }

    /// What cannot determine its decision while it is true, or cannot while it is false. The other
    /// value could stand in its place.
    pub fn redundancies(&mut self) -> Vec<Redundancy> {
        let mut goals = Vec::new();
        for (index, decision) in self.model().covered_decisions() {
            let occurrences = decision.by_clause.occurrences(decision.clauses.len());
            let clauses = decision.variables(View::Clauses).map(|clause| (View::Clauses, clause));
            let repeats = decision
                .variables(View::Conditions)
                .filter(|&condition| occurrences[decision.conditions[condition].clause] > 1)
                .map(|condition| (View::Conditions, condition));
            goals.extend(clauses.chain(repeats).flat_map(|(view, major)| {
                [true, false].map(|value| RowGoal { view, ..RowGoal::determining(index, major, Some(value)) })
            }));
        }
        let mut found: Vec<Redundancy> = Vec::new();
        for (goal, proof) in goals.iter().zip(self.refute(&goals)) {
            let (Some(major), Some(mut proof)) = (goal.major, proof) else { continue };
            let (decision, is_repeat) = (&self.model().decisions[goal.decision], goal.view == View::Conditions);
            let condition = if is_repeat { major } else { decision.clauses[major].first };
            let covers = |known: &Redundancy| {
                known.decision == goal.decision
                    && decision.conditions[known.condition].clause == decision.conditions[condition].clause
                    && (!known.is_repeat || known.condition == condition)
            };
            // Such a test is often there for narrower targets.
            if ["usize", "isize"].iter().any(|name| decision.conditions[condition].text.contains(name)) {
                proof.why += " [where `usize` has 64 bits]";
            }
            // Other uses of the variable may still need it.
            if decision.conditions[condition].circuit != decision.circuit {
                proof.why += &format!(" [as `{}` on line {} uses its `let`]", decision.text, decision.line);
            }
            if !found.iter().any(covers) {
                found.push(Redundancy { decision: goal.decision, condition, is_repeat, proof });
            }
        }
        found
    }
}
