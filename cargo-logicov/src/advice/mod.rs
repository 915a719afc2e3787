//! What to write so that a function gets its tests. `scan` prints it, and `add` writes it.
//!
//! The source is only read, so advice comes as a ranked list wherever the compiler may know better: [`Attempt`]s for a
//! function, and *ways* for a type. `scan` shows the first of each, and `add` goes on to the next when one is refused.

mod bounds;
mod constructors;
mod generics;
mod head;
mod needs;
mod standard;
mod wants;

use std::ops::RangeInclusive;
use std::path::Path;

use logicov_analysis::attribute::annotations_of;
use logicov_analysis::attribute::target::Target;
use logicov_analysis::source::Origin;
use logicov_core::criteria::Criterion;
use logicov_core::suite::Entry;
use proc_macro2::LineColumn;
use quote::quote;
use serde::Serialize;

use self::generics::choices;
pub use self::needs::{Derive, Key, Needs, Refusals};
pub use self::standard::FEATURES;
pub use self::wants::Wants;
use crate::analysis::{Analysis, Proof, options};
use crate::index::{Function, Index};

#[derive(Default, Serialize)]
pub struct Advice {
    /// Why the function cannot be annotated.
    pub unsupported: Option<String>,
    /// Why calling it on made-up arguments may do harm.
    pub caution: Option<String>,
    /// The attribute for the function, if it has none.
    pub attribute: Option<String>,
    /// The attribute for its `impl` block, if the block has none.
    pub impl_attribute: Option<ImplAttribute>,
    pub derives: Vec<Derive>,
    /// What pasting does not settle.
    pub notes: Vec<String>,
    /// The attribute, and those to try if it does not compile.
    #[serde(skip)]
    pub attempts: Vec<Attempt>,
}

/// One attribute for a function.
pub struct Attempt {
    pub attribute: String,
    pub wants: Wants,
    /// Where it goes.
    pub anchor: LineColumn,
    /// The lines of the function.
    pub lines: RangeInclusive<usize>,
    /// The path of the module of its tests, if its file lies where the name of its module says.
    pub module: String,
}

#[derive(Serialize)]
pub struct ImplAttribute {
    pub line: usize,
    pub attribute: &'static str,
    #[serde(skip)]
    pub anchor: LineColumn,
}

/// The place of a function, from which names are looked up.
#[derive(Clone, Copy)]
struct Scope<'a> {
    index: &'a Index,
    file: &'a Path,
    /// The inline modules around it.
    modules: &'a [String],
}

impl Advice {
    /// The advice for `function`. The tests of `namesakes` functions before it would have a module of the same name.
    pub fn new(path: &Path, function: &Function, index: &Index, namesakes: usize) -> syn::Result<Self> {
        let target = &function.target();
        let refuse = |reason: String| Ok(Self { unsupported: Some(reason), ..Self::default() });
        if let Some(obstacle) = function.obstacle() {
            return refuse(obstacle);
        }
        let bare = target.owner.filter(|owner| annotations_of(&owner.attrs).is_empty());
        let impl_attribute = bare.zip(function.block_anchor).map(|(owner, anchor)| {
            let line = owner.impl_token.span.start().line;
            ImplAttribute { line, attribute: "#[cfg_attr(test, logicov::logic_cover)]", anchor }
        });
        if !function.annotations.is_empty() {
            return Ok(Self { impl_attribute, ..Self::default() });
        }
        let mut choices = match choices(target, Scope { index, file: path, modules: &function.modules }) {
            Ok(choices) => choices,
            Err(reason) => return refuse(reason),
        };
        let harmless: Vec<_> = choices.extract_if(.., |own| caution(path, target, &own.options).is_none()).collect();
        let harm = harmless.is_empty().then(|| caution(path, target, &choices[0].options)).flatten();
        let choices = if harmless.is_empty() { choices } else { harmless };
        let parse = |chosen: &str| options(format!("mcdc{chosen}").parse()?);
        let criterion = match criterion(&mut Analysis::new(target, parse(&choices[0].options)?)?) {
            Ok(criterion) => criterion,
            Err(reason) => return refuse(reason.to_owned()),
        };
        let (mut module, mut name) = (target.module_name(), String::new());
        if namesakes > 0 {
            module = format!("{module}_{}", namesakes + 1);
            name = format!(", name = {}", module.trim_start_matches("logicov_"));
        }
        let mut attempts = Vec::new();
        for choice in &choices {
            attempts.push(Attempt {
                attribute: format!("#[cfg_attr(test, logicov::logic_cover({criterion}{name}{}))]", choice.options),
                wants: Wants::new(path, target.signature, &Analysis::instance(target, &mut parse(&choice.options)?)?),
                anchor: function.anchor,
                lines: function.lines(),
                module: [Origin::new(path).module().1, &function.modules, std::slice::from_ref(&module)]
                    .concat()
                    .join("::"),
            });
        }
        let needs = Needs::new(&attempts[0].wants, index, &Refusals::new());
        if let Some(obstacle) = needs.obstacle {
            return refuse(obstacle);
        }
        let features = needs.features.iter().map(|name| format!("logicov needs its feature `{name}`"));
        Ok(Self {
            unsupported: None,
            caution: harm.or(needs.caution),
            attribute: Some(attempts[0].attribute.clone()),
            impl_attribute,
            derives: needs.derives,
            notes: [choices[0].notes.clone(), features.collect(), needs.notes, needs.warnings].concat(),
            attempts,
        })
    }
}

/// Why calling `target` may do harm, with the types that `options` give it.
fn caution(path: &Path, target: &Target, options: &str) -> Option<String> {
    let Target { signature, body, owner, .. } = target;
    if matches!(signature.safety, syn::Safety::Unsafe(_)) {
        return Some("it is `unsafe`, so `assume` or `inputs` has to state its contract".to_owned());
    }
    let self_ty = owner.map(|owner| &owner.self_ty);
    let owner = owner.and_then(|owner| match &*owner.self_ty {
        syn::Type::Path(ty) => Some(ty.path.segments.last()?.ident.to_string()),
        _ => None,
    });
    let touched = Origin::new(path).touches(
        &format!("{} {options}", quote!(#self_ty #signature #body)),
        owner.as_deref(),
        signature.ident.span().start(),
    )?;
    Some(format!("it touches {touched}"))
}

/// The criterion as it is written in the attribute, with the option that lets it compile if a requirement is proved infeasible.
/// The error says why the function would get no test.
fn criterion(analysis: &mut Analysis) -> Result<&'static str, &'static str> {
    let entries = analysis.plan(Criterion::Mcdc).ok_or("it needs too many tests; split it")?.solution.plan.entries;
    if entries.iter().all(|entry| matches!(entry, Entry::Panics)) {
        Err("it has nothing to cover: no decision, or only those that lead to a panic")
    } else if entries.iter().all(|entry| matches!(entry, Entry::Panics | Entry::Unseen)) {
        Err("its decisions are not seen, as in a call of another crate's macro; move them into a `let`")
    } else if entries.iter().all(|entry| Proof::of(entry).is_none()) {
        Ok("mcdc")
    } else {
        Ok("mcdc, infeasible = \"skip\"")
    }
}
