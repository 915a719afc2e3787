//! From a lowered function to its list of tests, or to the errors that say why it has none.

use logicov_core::criteria::{About, Criterion, Requirement, TooManyTests};
use logicov_core::logic::Model;
use logicov_core::record::Outcome;
use logicov_core::suite::{Entry, Plan, Policy};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::Error;

use super::{Planned, plan};
use crate::attribute::args::Args;
use crate::attribute::unless_any;
use crate::attribute::waive::Waivers;
use crate::lower::{Lowered, SourceMap};
use crate::solve::{self, Cause, Facts, Remark, World};
use crate::symbolic::Guess;

/// The most infeasible requirements that one attribute reports. The rest show once those are mended.
const MAX_ERRORS: usize = 32;

/// One `#[test]`.
pub struct ListedTest {
    /// The name of its function.
    pub name: String,
    /// The index of its requirement.
    pub requirement: usize,
    /// Its index among the tests of that.
    pub side: usize,
    /// Why it does not run, if it does not.
    pub ignored: Option<Ignored>,
}

/// Why a test does not run.
#[derive(Clone)]
pub struct Ignored {
    /// The reason, in words.
    pub reason: String,
    /// What a report says of it.
    pub outcome: Outcome,
    /// The predicate of the builds in which it does not, unless those are all.
    pub builds: Option<TokenStream>,
}

/// The tests of one criterion.
pub struct TestList {
    /// What they are to do.
    pub plan: Plan,
    /// Each of them.
    pub tests: Vec<ListedTest>,
    /// The word that asks for it.
    pub span: Span,
}

/// An error that says why a requirement cannot be met.
pub struct Refusal {
    /// The user's tokens for the requirement.
    pub tokens: TokenStream,
    /// The reason, and a line for each remedy.
    pub message: String,
}

/// The tests of one attribute.
pub struct Listing {
    /// Those of each criterion.
    pub lists: Vec<TestList>,
    /// The guesses that the compiler has to confirm, if a verdict rests on any.
    pub guesses: Vec<Guess>,
    /// The errors that hold if it does.
    pub refusals: Vec<Refusal>,
}

/// The tests of each criterion in `args`.
pub fn list(args: &Args, lowered: &mut Lowered) -> syn::Result<Listing> {
    let mut waivers = Waivers::new(&args.waivers);
    let (mut all, mut errors, mut refusals, mut has_verdict) = (Vec::new(), Vec::new(), Vec::new(), false);
    let mut explained: Vec<(Option<About>, String)> = Vec::new();
    for &(criterion, span) in &args.criteria {
        let word = criterion.word();
        let Ok(Planned { requirements, reasons, solution }) = plan(lowered, criterion, args.policy, &mut waivers)
        else {
            errors.push(Error::new(
                span,
                format!("`{word}` {TooManyTests}; choose a cheaper criterion, or split the function"),
            ));
            continue;
        };
        let Lowered { model, sources, .. } = &*lowered;
        let (plan, mut tests) = (solution.plan, Vec::new());
        for (index, (requirement, remark)) in requirements.iter().zip(&solution.remarks).enumerate() {
            has_verdict |= !remark.cut_off.is_empty() || plan.entries[index].rests_on_proof();
            let ignored = match &plan.entries[index] {
                Entry::Panics => continue,
                Entry::Infeasible(why) if plan.policy == Policy::Error && remark.cause != Cause::Setting => {
                    // Both outcomes of a dead decision, and all of its clauses, have one cause.
                    let about = Some(requirement.about).filter(|_| remark.cause != Cause::Unreachable);
                    if explained.len() < MAX_ERRORS && !explained.contains(&(about, why.clone())) {
                        refusals.push(infeasible(model, sources, criterion, requirement, remark, why));
                        explained.push((about, why.clone()));
                    }
                    None
                }
                Entry::Infeasible(why) => {
                    Some(Ignored { reason: why.clone(), outcome: Outcome::Infeasible, builds: None })
                }
                Entry::Unseen => Some(unseen(requirement.about.source(model).1, &requirement.tests[0].name())),
                Entry::Unforced => Some(unforced(args.force)),
                _ => cut_off(&remark.cut_off, sources),
            };
            for (side, reason) in reasons[index].iter().enumerate() {
                let ignored = reason
                    .map(|reason| Ignored { reason: reason.value(), outcome: Outcome::Waived, builds: None })
                    .or(ignored.clone());
                tests.push(ListedTest {
                    name: plan.test_name(index, requirement, side),
                    requirement: index,
                    side,
                    ignored,
                });
            }
        }
        all.push(TestList { plan, tests, span });
    }
    let Lowered { model, facts, presumed_facts, guesses, .. } = lowered;
    let agrees = (args.agrees && errors.is_empty())
        .then(|| agrees(model, presumed_facts.as_mut().unwrap_or(facts), args.criteria[0].1));
    // Its proof shortens its search.
    has_verdict |= agrees.as_ref().is_some_and(|own| own.plan.entries[0].rests_on_proof());
    let guesses = if has_verdict { guesses.all.clone() } else { Vec::new() };
    if guesses.is_empty() {
        errors.splice(..0, refusals.drain(..).map(|own| Error::new_spanned(own.tokens, own.message)));
    }
    if errors.is_empty() && all.iter().all(|list| list.tests.is_empty()) {
        let message = "this function has nothing to cover: the criteria ask nothing of it\n\nhelp: choose another criterion, or put the attribute on the function that decides";
        let panics = all.iter().any(|list| list.plan.entries.contains(&Entry::Panics));
        let note = if panics {
            "\nnote: a decision with an outcome that leads only to a panic has no requirements"
        } else {
            ""
        };
        errors.push(Error::new(args.criteria[0].1, format!("{message}{note}")));
    } else if all.len() == args.criteria.len() {
        errors.extend(waivers.stale(model));
    }
    all.extend(agrees);
    unless_any(errors, Listing { lists: all, guesses, refusals })
}

/// The test that looks for any difference from the oracle. It runs even where there is provably
/// none, so that the proof is held against the real function.
fn agrees(model: &Model, facts: &mut Facts, span: Span) -> TestList {
    let requirements = Criterion::Agrees.requirements(model).unwrap_or_default();
    let mut plan = solve::plan(model, facts, Criterion::Agrees, Policy::Skip, &requirements, &[false]).plan;
    if let Entry::Infeasible(why) = &plan.entries[0] {
        plan.entries[0] = Entry::Doubtful(why.clone());
    }
    TestList {
        plan,
        tests: vec![ListedTest { name: "agrees".to_owned(), requirement: 0, side: 0, ignored: None }],
        span,
    }
}

fn infeasible(
    model: &Model,
    sources: &SourceMap,
    criterion: Criterion,
    requirement: &Requirement,
    remark: &Remark,
    why: &str,
) -> Refusal {
    let mut message = format!("`{}` cannot be met: {why}\n", criterion.word());
    let waiver = match requirement.about {
        About::Condition(index, _)
            if remark.cause == Cause::Unreachable && model.decisions[index].conditions.len() > 1 =>
        {
            "`waive(clause = \"..\", reason = \"..\")` for each clause there".to_owned()
        }
        _ => format!("`{}`", requirement.waiver(model, 0)),
    };
    message += "\nhelp: if that is a mistake, correct or simplify the code";
    if let Some(weaker) = remark.weaker {
        message += &format!(
            "\nhelp: `{}` can be met here; `infeasible = \"relax\"` falls back to it for this clause alone",
            weaker.word()
        );
    }
    message += &format!("\nhelp: to keep the code, add {waiver}, or `infeasible = \"skip\"`");
    Refusal { tokens: sources.tokens(requirement.about).clone(), message }
}

/// The reason to ignore the `test` that stands for the unseen decisions on `line`.
fn unseen(line: usize, test: &str) -> Ignored {
    let reason = format!(
        "logicov cannot follow the decisions in this code on line {line}; move them out of it, as into a `let`, \
         or add `waive(test = {test:?}, reason = \"..\")`"
    );
    Ignored { reason, outcome: Outcome::NotSeen, builds: None }
}

/// The reason to ignore a test that needs a skipped value, under this option `force`.
fn unforced(force: Option<bool>) -> Ignored {
    let reason = match force {
        None => {
            "it needs the value of a call that the function skips; if the function's calls are safe on any input, add `force = true`"
        }
        Some(_) => {
            "it needs the value of a clause that the function skips; remove `force = false`, or make it `force = true`"
        }
    };
    Ignored { reason: reason.to_owned(), outcome: Outcome::NotForced, builds: None }
}

/// The reason to ignore a test in the builds that `worlds` describe, and their predicate.
fn cut_off(worlds: &[World], sources: &SourceMap) -> Option<Ignored> {
    let matters = |option: usize| {
        worlds.iter().any(|world| {
            let mut other = world.clone();
            other[option] ^= true;
            !worlds.contains(&other)
        })
    };
    let options = (0..worlds.first()?.len()).filter(|&option| matters(option)).collect::<Vec<_>>();
    let predicate = |world: &World| {
        let parts = options.iter().map(|&index| {
            let option = &sources.options[index];
            if world[index] { quote!(#option) } else { quote!(not(#option)) }
        });
        quote!(all(#(#parts),*))
    };
    let (predicates, names) =
        (worlds.iter().map(predicate), options.iter().map(|&index| format!("cfg({})", sources.options[index])));
    Some(Ignored {
        reason: format!("cut off in this build by {}", names.collect::<Vec<_>>().join(" and ")),
        outcome: Outcome::Infeasible,
        builds: Some(quote!(any(#(#predicates),*))),
    })
}
