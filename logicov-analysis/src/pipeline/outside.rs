//! Whether trying every argument of a function proves anything.

use logicov_core::text::lexemes;
use quote::quote;

use crate::attribute::args::Args;
use crate::attribute::target::Target;
use crate::lower::Lowered;
use crate::solve::is_never;
use crate::source::{Origin, outside};

/// What the function reads beside its arguments, if anything. A call that is never made reads nothing.
pub(super) fn read(target: &Target, args: &Args, origin: Option<&Origin>, lowered: &mut Lowered) -> Option<String> {
    let Lowered { model, facts, mutant_facts, has_callees, .. } = lowered;
    if !*has_callees && facts.calls.is_empty() && facts.behaviour.iter().all(|&term| facts.terms.is_exact(term)) {
        return None;
    }
    let (body, assume) = (target.body, &args.assume);
    let code = quote!(#body #assume).to_string();
    let home = origin.and_then(|origin| origin.viewpoint(target.signature.ident.span().start()));
    let all = outside(&code, home)?;
    // Where the user vouches for the calls, skipped ones are made too, and so are those that a mutant leads to.
    let only_mutates = args.criteria.iter().all(|(criterion, _)| criterion.strategy().mutates);
    let facts = match mutant_facts {
        _ if !model.is_vouched => facts,
        Some(mutated) if only_mutates => mutated,
        _ => return Some(all),
    };
    let words: Vec<_> = lexemes(&code).map(|own| own.text).collect();
    let mut is_dead = |name: &str| {
        let sites: Vec<_> = facts.calls.iter().filter(|(own, _)| own == name).map(|(_, reached)| *reached).collect();
        let is_only_called = !sites.is_empty() && sites.len() == words.iter().filter(|own| **own == name).count();
        is_only_called && sites.into_iter().all(|reached| is_never(model, facts, reached))
    };
    let live = (0..words.len()).filter(|&at| !is_dead(last_of_path(&words[at..]))).map(|at| words[at]);
    outside(&live.collect::<Vec<_>>().join(" "), home)
}

/// The last name of the path that `words` start with.
fn last_of_path<'a>(mut words: &[&'a str]) -> &'a str {
    while let [_, ":", ":", rest @ ..] = words {
        words = rest;
    }
    words.first().copied().unwrap_or_default()
}
