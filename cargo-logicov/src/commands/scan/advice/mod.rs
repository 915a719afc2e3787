//! What to paste so that a function gets its tests.

mod generics;
mod needs;
mod standard;

use std::path::Path;

use logicov_analysis::attribute::annotations_of;
use logicov_core::criteria::Criterion;
use logicov_core::suite::Entry;
use serde::Serialize;

use self::generics::Choices;
use self::needs::{Derive, Needs};
use crate::analysis::{Analysis, Proof, options};
use crate::index::{Function, Index};

/// The criteria to propose, from the most wanted on.
const LADDER: [Criterion; 3] = [Criterion::Racc, Criterion::Cacc, Criterion::Mcdc];

#[derive(Default, Serialize)]
pub struct Advice {
    /// Why the function cannot be annotated.
    pub unsupported: Option<String>,
    /// The attribute for the function, if it has none.
    pub attribute: Option<String>,
    /// The attribute for its `impl` block, if the block has none.
    pub impl_attribute: Option<ImplAttribute>,
    pub derives: Vec<Derive>,
    /// What pasting does not settle.
    pub notes: Vec<String>,
}

#[derive(Serialize)]
pub struct ImplAttribute {
    pub line: usize,
    pub attribute: &'static str,
}

impl Advice {
    pub fn new(path: &Path, function: &Function, index: &Index) -> syn::Result<Self> {
        let target = &function.target();
        if let unsupported @ Some(_) = function.obstacle() {
            return Ok(Self { unsupported, ..Self::default() });
        }
        let impl_attribute = target.owner.filter(|owner| annotations_of(&owner.attrs).is_empty()).map(|owner| {
            let line = owner.impl_token.span.start().line;
            ImplAttribute { line, attribute: "#[cfg_attr(test, logicov::logic_cover)]" }
        });
        if !function.annotations.is_empty() {
            return Ok(Self { impl_attribute, ..Self::default() });
        }
        let Choices { options: chosen, mut notes } = Choices::new(path, target, index);
        let mut analysis = Analysis::new(target, options(format!("racc{chosen}").parse()?)?)?;
        let Some(criterion) = criterion(&mut analysis) else {
            let reason = "it has nothing to cover: no decision, or only those that lead to a panic";
            return Ok(Self { unsupported: Some(reason.to_owned()), ..Self::default() });
        };
        let needs = Needs::new(path, &analysis.instance, index);
        notes.extend(needs.notes);
        if matches!(target.signature.safety, syn::Safety::Unsafe(_)) {
            notes.push("it is `unsafe`: state its contract with `assume` or `inputs` before the tests run".to_owned());
        }
        let attribute = Some(format!("#[cfg_attr(test, logicov::logic_cover({criterion}{chosen}))]"));
        Ok(Self { unsupported: None, attribute, impl_attribute, derives: needs.derives, notes })
    }
}

/// The strongest criterion of which nothing is proved infeasible, as it is written in the attribute.
/// There is none if the function would get no test.
fn criterion(analysis: &mut Analysis) -> Option<&'static str> {
    for criterion in LADDER {
        let entries = analysis.plan(criterion)?.solution.plan.entries;
        if entries.iter().all(|entry| matches!(entry, Entry::Panics | Entry::Unseen)) {
            return None;
        } else if entries.iter().all(|entry| Proof::of(entry).is_none()) {
            return Some(criterion.word());
        }
    }
    Some("racc, infeasible = \"relax\"")
}
