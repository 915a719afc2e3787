//! The `types(..)` of a function: a concrete type for each generic parameter, `impl Trait` and `dyn Trait`.

use logicov_analysis::attribute::target::{Target, name_in_types};
use logicov_analysis::tokens::{parameter, render_type};
use logicov_core::text::lexemes;
use syn::visit::Visit;
use syn::{GenericParam, Pat, Type, TypeParamBound, WherePredicate};

use super::Scope;
use super::bounds::{Candidate, argument, candidates};
use super::constructors::unvalidated;
use crate::index::{Meaning, Mention, mentioned};

/// The most types that are tried for one parameter.
const MAX_CANDIDATES: usize = 3;

/// The options that make a function concrete.
pub struct Choice {
    /// The text that follows the criterion in the attribute: `, types(T = i32)`.
    pub options: String,
    /// The types that may not meet their bounds.
    pub notes: Vec<String>,
}

/// A name in `types`, with the types for it, the best first. `None` leaves it to the macro.
type Slot = (String, Vec<Option<Candidate>>);

/// The choices for `target`, the best first, or why there is none.
pub fn choices(target: &Target, scope: Scope) -> Result<Vec<Choice>, String> {
    let generics: Vec<_> = target.generics().collect();
    let parameters: Vec<_> = target.signature.inputs.iter().map(parameter).collect();
    let slot = |name: &syn::Ident, bounds: Vec<&TypeParamBound>| {
        let (has_stand_in, name) = (target.has_stand_in(name), name_in_types(name).to_string());
        let method = (name == "Self").then(|| target.signature.ident.to_string());
        // In `T: Near<T>`, an implementor of `Near<T>` may be made of `T` itself.
        let is_finite = |own: &Candidate| lexemes(&own.ty).all(|word| word.text != name);
        let fitting = candidates(&bounds, method.as_deref(), scope).into_iter().filter(is_finite);
        let fitting = fitting.take(MAX_CANDIDATES).map(Some);
        let all: Vec<_> = has_stand_in.then_some(None).into_iter().chain(fitting).collect();
        if all.is_empty() {
            let bounds: Vec<_> = bounds.iter().map(render_type).filter(|own| !own.starts_with('?')).collect();
            let bounds = bounds.join(" + ");
            return Err(format!(
                "no type in sight meets `{name}: {bounds}`; write the attribute yourself, with `types({name} = ..)`"
            ));
        }
        Ok((name, all))
    };
    let mut slots: Vec<Slot> = Vec::new();
    for generic in generics.iter().flat_map(|generics| &generics.params) {
        match generic {
            GenericParam::Type(generic) => {
                let bounds: Vec<_> = bounds_of(generic, &generics);
                let itemized: Vec<_> =
                    bounds.iter().map(|own| with_item(own, &generic.ident, &generics, scope)).collect();
                slots.push(slot(&generic.ident, itemized.iter().collect())?);
            }
            GenericParam::Const(generic) => {
                slots.push((generic.ident.to_string(), vec![Some(Candidate::plain(constant(generic)))]));
            }
            GenericParam::Lifetime(_) => {}
        }
    }
    // The name of each parameter, with that of the slot which may be its type.
    let mut keys = Vec::new();
    for (pattern, ty) in &parameters {
        let Pat::Ident(syn::PatIdent { ident: name, .. }) = pattern else { continue };
        let bounds = anonymous_bounds(ty);
        keys.push((name.to_string(), if bounds.is_some() { name.to_string() } else { render_type(pointee(ty)) }));
        slots.extend(bounds.map(|bounds| slot(name, bounds)).transpose()?);
    }
    let count = slots.iter().map(|(_, all)| all.len()).max().unwrap_or(1);
    let receiver = target.owner.filter(|_| target.signature.receiver().is_some()).and_then(|owner| {
        let Mention::Path(path) = mentioned(&owner.self_ty, &[]).into_iter().next()? else { return None };
        let Meaning::Defined(definition) = scope.index.resolve(&path, scope.file) else { return None };
        unvalidated(definition, &target.signature.ident.to_string(), scope.index)
    });
    Ok((0..count).map(|rank| Choice::new(&slots, &keys, receiver.as_deref(), rank)).collect())
}

impl Choice {
    /// Takes for each slot its candidate of this `rank`, or else its last. `receiver` makes `self`, if its type is not to.
    fn new(slots: &[Slot], keys: &[(String, String)], receiver: Option<&str>, rank: usize) -> Self {
        let chosen: Vec<_> =
            slots.iter().filter_map(|(name, all)| Some((name, all[rank.min(all.len() - 1)].as_ref()?))).collect();
        let source = |(name, key): &(String, String)| {
            let (_, candidate) = chosen.iter().find(|(own, _)| *own == key)?;
            Some(format!("{name} = {}", candidate.source.as_ref()?))
        };
        let receiver = receiver.map(|source| format!("self = {source}"));
        let inputs: Vec<_> = receiver.into_iter().chain(keys.iter().filter_map(source)).collect();
        let types: Vec<_> = chosen.iter().map(|(name, candidate)| format!("{name} = {}", candidate.ty)).collect();
        let list =
            |word, all: &[String]| if all.is_empty() { String::new() } else { format!(", {word}({})", all.join(", ")) };
        let doubtful = types.iter().zip(&chosen).filter(|(_, (_, candidate))| !candidate.doubts.is_empty());
        let notes = doubtful.map(|(entry, (_, candidate))| {
            format!("`{entry}` is a guess: the type has to implement `{}`", candidate.doubts.join("` and `"))
        });
        Self { options: list("types", &types) + &list("inputs", &inputs), notes: notes.collect() }
    }
}

/// `bound`, which is one of `name`. If it is an iterator whose items only a `where` clause describes, it names a type for those.
fn with_item(bound: &TypeParamBound, name: &syn::Ident, generics: &[&syn::Generics], scope: Scope) -> TypeParamBound {
    let (text, of_item) = (render_type(bound), bounds_on(&format!("{name}::Item"), generics));
    let item = (text.ends_with("Iterator") && !of_item.is_empty()).then(|| candidates(&of_item, None, scope));
    let named = item.iter().flatten().find_map(|item| syn::parse_str(&format!("{text}<Item = {}>", item.ty)).ok());
    named.unwrap_or_else(|| bound.clone())
}

/// A value for a constant parameter.
pub fn constant(generic: &syn::ConstParam) -> &'static str {
    match render_type(&generic.ty).as_str() {
        "bool" => "true",
        "char" => "'a'",
        _ => "4",
    }
}

pub fn pointee(ty: &Type) -> &Type {
    if let Type::Reference(reference) = ty { &reference.elem } else { ty }
}

/// The bounds of `generic`, where it is declared and in the `where` clauses of `generics`.
pub fn bounds_of<'a>(generic: &'a syn::TypeParam, generics: &[&'a syn::Generics]) -> Vec<&'a TypeParamBound> {
    generic.bounds.iter().chain(bounds_on(&name_in_types(&generic.ident).to_string(), generics)).collect()
}

/// The bounds that the `where` clauses of `generics` put on the type that is written `ty`.
fn bounds_on<'a>(ty: &str, generics: &[&'a syn::Generics]) -> Vec<&'a TypeParamBound> {
    let predicates = generics.iter().flat_map(|generics| &generics.where_clause).flat_map(|all| &all.predicates);
    let own = predicates.filter_map(|predicate| match predicate {
        WherePredicate::Type(bounded) if render_type(&bounded.bounded_ty) == ty => Some(&bounded.bounds),
        _ => None,
    });
    own.flatten().collect()
}

/// The bounds of an `impl Trait` in `ty`, or of the `dyn Trait` that it points straight at.
pub fn anonymous_bounds(ty: &Type) -> Option<Vec<&TypeParamBound>> {
    struct Opaque<'a>(Option<&'a syn::TypeImplTrait>);
    impl<'a> Visit<'a> for Opaque<'a> {
        fn visit_type_impl_trait(&mut self, ty: &'a syn::TypeImplTrait) {
            self.0.get_or_insert(ty);
        }
    }
    let mut opaque = Opaque(None);
    opaque.visit_type(ty);
    if let Some(found) = opaque.0 {
        return Some(found.bounds.iter().collect());
    }
    let target = match ty {
        Type::Path(path) => path
            .path
            .segments
            .last()
            .filter(|last| ["Box", "Rc", "Arc"].iter().any(|name| last.ident == name))
            .and_then(argument)?,
        other => pointee(other),
    };
    let Type::TraitObject(object) = logicov_analysis::tokens::bare_type(target) else { return None };
    Some(object.bounds.iter().collect())
}
