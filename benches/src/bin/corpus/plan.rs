//! The attributes that one function needs, with a given amount of aid.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use cargo_logicov::index::{Definition, Field, mentioned};
use proc_macro2::LineColumn;
use quote::ToTokens;
use syn::visit_mut::VisitMut;
use syn::{FnArg, GenericParam, Generics};

use crate::hints::{FunctionHints, Hints};
use crate::items::Function;
use crate::package::Insertion;
use crate::types::{Types, in_hint};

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
pub struct Plan<'a> {
    pub insertions: BTreeSet<Insertion>,
    /// The definitions that get a derive.
    pub derives: BTreeSet<&'a Definition>,
}

pub struct Planner<'a, 'round> {
    pub types: &'a Types,
    pub hints: &'a Hints,
    pub criterion: &'a str,
    pub aid: Aid,
    /// The definitions whose plain derive did not compile.
    pub underivable: &'round BTreeSet<&'a Definition>,
}

impl<'a> Planner<'a, '_> {
    pub fn plan(&self, function: &Function, hints: &FunctionHints) -> Plan<'a> {
        let mut plan = Plan { insertions: BTreeSet::new(), derives: BTreeSet::new() };
        let types = self.concrete_types(function, hints);
        let mut options = vec![
            self.criterion.to_owned(),
            format!("oracle = {}", own_path(function)),
            "agrees = false".to_owned(),
            "infeasible = \"skip\"".to_owned(),
        ];
        options.extend(types.iter().map(|(name, ty)| format!("types({name} = {ty})")));
        let file = &function.place.file;
        let mut inputs = &BTreeMap::new();
        if self.aid == Aid::Hints {
            inputs = &hints.inputs;
            options.extend(self.hinted_options(hints));
        }
        plan.attach(file, function.place.start, &format!("logicov::logic_cover({})", options.join(", ")));
        if let Some(owner) = &function.owner {
            plan.attach(file, owner.place.start, "logicov::logic_cover");
        }

        let generics: Vec<_> =
            generics(function).flat_map(Generics::type_params).map(|own| own.ident.to_string()).collect();
        let mut held: Vec<_> =
            types.values().chain(inputs.values()).flat_map(|hint| in_hint(hint, &generics)).collect();
        let self_ty = function.owner.as_ref().and_then(|owner| owner.self_ty.as_ref());
        for argument in &function.signature.inputs {
            let (name, ty) = match argument {
                FnArg::Receiver(_) => ("self".to_owned(), self_ty),
                FnArg::Typed(typed) => (typed.pat.to_token_stream().to_string(), Some(&*typed.ty)),
            };
            if let Some(ty) = ty.filter(|_| !inputs.contains_key(name.trim_start_matches("mut "))) {
                let mentions_self = ty.to_token_stream().to_string().contains("Self");
                let named = self_ty.filter(|_| mentions_self).into_iter().chain([ty]);
                held.extend(named.flat_map(|ty| mentioned(ty, &generics)));
            }
        }
        let reached: BTreeSet<_> = held.iter().filter_map(|mention| self.types.resolve(mention, file)).collect();
        let listed = self.types.index.definitions().filter(|ty| self.hints.derive.contains(&self.types.path(ty)));
        reached.into_iter().chain(listed).for_each(|ty| self.derive(ty, &mut plan));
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
    fn concrete_types(&self, function: &Function, hints: &FunctionHints) -> BTreeMap<String, String> {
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
    fn derive(&self, definition: &'a Definition, plan: &mut Plan<'a>) {
        if !plan.derives.insert(definition) {
            return;
        }
        let (file, path) = (&definition.file, self.types.path(definition));
        let is_aided = self.aid == Aid::Hints || self.aid == Aid::Constructors && self.underivable.contains(definition);
        let from = |key: &str| self.hints.from.get(key).filter(|_| is_aided);
        let constructor = from(&path);
        if let Some(start) = self.types.derive_at(definition) {
            let helper = constructor.map(|from| format!(", input(from = {from})")).unwrap_or_default();
            plan.attach(file, start, &format!("derive(logicov::Input){helper}"));
        }
        let mut held = constructor.map(|from| in_hint(from, &[])).unwrap_or_default();
        for field in definition.fields.iter().filter(|_| constructor.is_none()) {
            match from(&format!("{path}.{}", field.name)) {
                Some(from) => {
                    plan.attach(file, field.start, &format!("input(from = {from})"));
                    held.extend(in_hint(from, &[]));
                }
                None if self.is_left_to_from_str(field, file, plan) => {}
                None => held.extend_from_slice(&field.holds),
            }
        }
        let parts: BTreeSet<_> = held.iter().filter_map(|mention| self.types.resolve(mention, file)).collect();
        parts.into_iter().for_each(|part| self.derive(part, plan));
    }

    /// Whether a field's type implements `FromStr`, and its derive needs one that cannot compile with this aid.
    fn is_left_to_from_str(&self, field: &Field, file: &Path, plan: &Plan<'a>) -> bool {
        let outermost = field.holds.first().and_then(|mention| self.types.resolve(mention, file));
        let Some(definition) = outermost.filter(|ty| self.types.index.implements(&ty.name, "FromStr")) else {
            return false;
        };
        let mut trial = plan.clone();
        self.derive(definition, &mut trial);
        let has_constructor = |ty| self.hints.from.contains_key(&self.types.path(ty));
        let mut added = trial.derives.difference(&plan.derives);
        added.any(|&ty| self.underivable.contains(ty) && (self.aid == Aid::None || !has_constructor(ty)))
    }
}

impl Plan<'_> {
    fn attach(&mut self, file: &Path, start: LineColumn, attribute: &str) {
        self.insertions.insert(Insertion::new(file, start, &format!("#[cfg_attr(test, {attribute})]")));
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
