//! The attributes that one function needs, with a given amount of aid.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::LineColumn;
use quote::ToTokens;
use syn::visit::Visit;
use syn::visit_mut::VisitMut;
use syn::{FnArg, GenericParam, Generics};

use crate::hints::{FunctionHints, Hints};
use crate::package::Insertion;
use crate::reach::{self, Paths};
use crate::source::{Function, Index, Place};

/// What is supplied by hand. A function gets the next of these only if the last did not cover it.
#[derive(Clone, Copy, PartialEq)]
pub enum Aid {
    /// Derives and `types`.
    None,
    /// Also `#[input(from = ..)]`, but only on the types whose plain derive did not compile.
    Constructors,
    /// Every hint.
    Hints,
}

#[derive(Clone, PartialEq)]
pub struct Plan {
    pub insertions: BTreeSet<Insertion>,
    /// The definitions that get a derive.
    pub derives: BTreeSet<usize>,
}

pub struct Planner<'a> {
    pub index: &'a Index,
    pub hints: &'a Hints,
    pub criterion: &'a str,
    pub aid: Aid,
    /// The definitions whose plain derive did not compile.
    pub underivable: &'a BTreeSet<usize>,
}

impl Planner<'_> {
    pub fn plan(&self, function: &Function, hints: &FunctionHints) -> Plan {
        let mut plan = Plan { insertions: BTreeSet::new(), derives: BTreeSet::new() };
        let types = self.types(function, hints);
        let mut options = vec![
            self.criterion.to_owned(),
            format!("oracle = {}", own_path(function)),
            "agrees = false".to_owned(),
            "infeasible = \"skip\"".to_owned(),
        ];
        options.extend(types.iter().map(|(name, ty)| format!("types({name} = {ty})")));
        let mut inputs = &BTreeMap::new();
        if self.aid == Aid::Hints {
            inputs = &hints.inputs;
            options.extend(self.hinted_options(hints));
        }
        plan.attach(&function.place, function.place.start, &format!("logicov::logic_cover({})", options.join(", ")));
        if let Some(owner) = &function.owner {
            plan.attach(&owner.place, owner.place.start, "logicov::logic_cover");
        }

        let mut paths = Paths::default();
        types.values().chain(inputs.values()).for_each(|hint| paths.visit_hint(hint));
        let self_ty = function.owner.as_ref().and_then(|owner| owner.self_ty.as_ref());
        for argument in &function.signature.inputs {
            let (name, ty) = match argument {
                FnArg::Receiver(_) => ("self".to_owned(), self_ty),
                FnArg::Typed(typed) => (typed.pat.to_token_stream().to_string(), Some(&*typed.ty)),
            };
            if let Some(ty) = ty.filter(|_| !inputs.contains_key(name.trim_start_matches("mut "))) {
                let mentions_self = ty.to_token_stream().to_string().contains("Self");
                self_ty.filter(|_| mentions_self).into_iter().chain([ty]).for_each(|ty| paths.visit_type(ty));
            }
        }
        let reached = generics(function).fold(paths, Paths::without).resolve(self.index, &function.module);
        let listed = self.index.definitions.iter().enumerate().filter(|(_, ty)| self.hints.derive.contains(&ty.path()));
        reached.into_iter().chain(listed.map(|(position, _)| position)).for_each(|ty| self.derive(ty, &mut plan));
        plan
    }

    fn hinted_options(&self, hints: &FunctionHints) -> Vec<String> {
        let mut options: Vec<_> = hints.inputs.iter().map(|(name, from)| format!("inputs({name} = {from})")).collect();
        options.extend(hints.assume.iter().map(|assume| format!("assume = {assume}")));
        for waiver in hints.waive.iter().filter(|waiver| waiver.criteria.iter().any(|word| word == self.criterion)) {
            let clause = waiver.clause.iter().map(|clause| format!("clause = {clause:?}, "));
            let subject: String = clause.chain(waiver.test.iter().map(|test| format!("test = {test:?}, "))).collect();
            options.push(format!("waive({subject}reason = {:?})", waiver.reason));
        }
        options
    }

    /// A type for each generic parameter: the function's hint, else the crate's, else a guess.
    fn types(&self, function: &Function, hints: &FunctionHints) -> BTreeMap<String, String> {
        let mut types = hints.types.clone();
        let bounds = |all: &Generics| format!("{} {}", all.to_token_stream(), all.where_clause.to_token_stream());
        let wants_floats = generics(function).any(|all| bounds(all).contains("Float"));
        for generic in generics(function).flat_map(|generics| &generics.params) {
            let (name, guess) = match generic {
                GenericParam::Type(generic) => (generic.ident.to_string(), if wants_floats { "f32" } else { "i32" }),
                GenericParam::Const(generic) => (generic.ident.to_string(), "4"),
                GenericParam::Lifetime(_) => continue,
            };
            let ty = self.hints.types.get(&name).map_or(guess, String::as_str);
            types.entry(name).or_insert_with(|| ty.to_owned());
        }
        types
    }

    /// Derives `Input` for a definition and for all that its values are made of.
    fn derive(&self, position: usize, plan: &mut Plan) {
        if !plan.derives.insert(position) {
            return;
        }
        let definition = &self.index.definitions[position];
        let is_aided = self.aid == Aid::Hints || self.aid == Aid::Constructors && self.underivable.contains(&position);
        let from = |key: String| self.hints.from.get(&key).filter(|_| is_aided);
        let mut paths = Paths::default();
        let constructor = from(definition.path());
        if let Some(start) = definition.derive_at {
            let helper = constructor.map(|from| format!(", input(from = {from})")).unwrap_or_default();
            plan.attach(&definition.place, start, &format!("derive(logicov::Input){helper}"));
        }
        constructor.iter().for_each(|from| paths.visit_hint(from));
        for field in definition.fields.iter().filter(|_| constructor.is_none()) {
            match from(format!("{}.{}", definition.path(), field.name)) {
                Some(from) => {
                    plan.attach(&definition.place, field.start, &format!("input(from = {from})"));
                    paths.visit_hint(from);
                }
                None if self.is_left_to_from_str(&definition.module, &field.ty, plan) => {}
                None => paths.visit_type(&field.ty),
            }
        }
        let parts = paths.without(&definition.generics).resolve(self.index, &definition.module);
        parts.into_iter().for_each(|part| self.derive(part, plan));
    }

    /// Whether a field's type implements `FromStr`, and its derive needs one that cannot compile with this aid.
    fn is_left_to_from_str(&self, module: &[String], ty: &syn::Type, plan: &Plan) -> bool {
        let Some(position) = reach::definition(self.index, module, ty) else { return false };
        let mut parsed = self.index.parsed.iter().filter_map(|(module, ty)| reach::definition(self.index, module, ty));
        if !parsed.any(|other| other == position) {
            return false;
        }
        let mut trial = plan.clone();
        self.derive(position, &mut trial);
        let has_constructor = |ty: usize| self.hints.from.contains_key(&self.index.definitions[ty].path());
        let mut added = trial.derives.difference(&plan.derives);
        added.any(|&ty| self.underivable.contains(&ty) && (self.aid == Aid::None || !has_constructor(ty)))
    }
}

impl Plan {
    fn attach(&mut self, item: &Place, start: LineColumn, attribute: &str) {
        self.insertions.insert(Insertion::new(&item.file, start, &format!("#[cfg_attr(test, {attribute})]")));
    }
}

fn generics(function: &Function) -> impl Iterator<Item = &Generics> {
    function.owner.iter().map(|owner| &owner.generics).chain([&function.signature.generics])
}

/// The path by which the function names itself.
fn own_path(function: &Function) -> String {
    struct InferLifetimes;
    impl VisitMut for InferLifetimes {
        fn visit_lifetime_mut(&mut self, lifetime: &mut syn::Lifetime) {
            *lifetime = syn::parse_quote!('_);
        }
    }

    let name = &function.signature.ident;
    match function.owner.as_ref().map(|owner| owner.trait_.clone()) {
        None => name.to_string(),
        Some(None) => format!("Self::{name}"),
        Some(Some(mut path)) => {
            InferLifetimes.visit_path_mut(&mut path);
            format!("<Self as {}>::{name}", path.to_token_stream())
        }
    }
}
