//! Choosing a concrete type for each generic parameter, from its bounds.

use std::path::Path;

use logicov_analysis::attribute::target::{Target, name_in_types};
use logicov_analysis::tokens::{mentions, parameter, render_type};
use quote::ToTokens;
use syn::visit::Visit;
use syn::{GenericArgument, GenericParam, Pat, PathArguments, PathSegment, Type, TypeParamBound, WherePredicate};

use crate::index::Index;

/// Traits that `i32` has: the standard ones, and those of `num-traits`.
const OF_INTEGERS: &str = "Add AddAssign Any Binary BitAnd BitOr BitXor Clone Copy Debug Default Display Div DivAssign Eq From \
    FromStr Hash LowerHex Mul MulAssign Neg Not Ord PartialEq PartialOrd Product Rem Send Shl Shr Sized Sub SubAssign Sum Sync \
    ToOwned ToString Unpin Bounded Euclid Num NumCast One PrimInt Signed ToPrimitive Zero";
/// Traits of `num-traits` that only floats have.
const OF_FLOATS: [&str; 4] = ["Float", "FloatConst", "FloatCore", "Real"];

/// The options that make a function concrete.
pub struct Choices {
    /// The text that follows the criterion in the attribute: `, types(T = i32)`.
    pub options: String,
    /// The choices that may not meet their bounds.
    pub notes: Vec<String>,
}

/// A type for some bounds.
struct Choice {
    ty: String,
    /// How to make one, if it has no `Input`.
    source: Option<String>,
    /// The traits that it is not known to have.
    doubts: Vec<String>,
}

impl Choices {
    pub fn new(path: &Path, target: &Target, index: &Index) -> Self {
        let mut chosen: Vec<(String, Choice)> = Vec::new();
        for generic in target.generics().flat_map(|generics| &generics.params) {
            match generic {
                GenericParam::Type(generic) => {
                    let name = name_in_types(&generic.ident).to_string();
                    let bounds = generic.bounds.iter().chain(where_bounds(target, &name));
                    chosen.push((name.clone(), choose(&traits(bounds), path, index)));
                }
                GenericParam::Const(generic) => {
                    let value = match render_type(&generic.ty).as_str() {
                        "bool" => "true",
                        "char" => "'a'",
                        _ => "4",
                    };
                    chosen.push((generic.ident.to_string(), Choice::certain(value)));
                }
                GenericParam::Lifetime(_) => {}
            }
        }
        let mut inputs = Vec::new();
        for (pattern, ty) in target.signature.inputs.iter().map(parameter) {
            let Pat::Ident(syn::PatIdent { ident: name, .. }) = pattern else { continue };
            let mut key = render_type(pointee(&ty));
            if let Some(bounds) = anonymous_bounds(&ty) {
                key = name.to_string();
                chosen.push((key.clone(), choose(&traits(bounds.into_iter()), path, index)));
            }
            let source = chosen.iter().find(|(known, _)| *known == key).and_then(|(_, choice)| choice.source.as_ref());
            inputs.extend(source.map(|source| format!("{name} = {source}")));
        }
        let types: Vec<_> = chosen.iter().map(|(name, choice)| format!("{name} = {}", choice.ty)).collect();
        let list =
            |word, all: &[String]| if all.is_empty() { String::new() } else { format!(", {word}({})", all.join(", ")) };
        let doubtful = types.iter().zip(&chosen).filter(|(_, (_, choice))| !choice.doubts.is_empty());
        let notes = doubtful.map(|(entry, (_, choice))| {
            format!("`{entry}` is a guess: the type has to implement `{}`", choice.doubts.join("` and `"))
        });
        Self { options: list("types", &types) + &list("inputs", &inputs), notes: notes.collect() }
    }
}

impl Choice {
    fn certain(ty: impl Into<String>) -> Self {
        Self { ty: ty.into(), source: None, doubts: Vec::new() }
    }
}

fn pointee(ty: &Type) -> &Type {
    if let Type::Reference(reference) = ty { &reference.elem } else { ty }
}

fn where_bounds<'a>(target: &'a Target, name: &'a str) -> impl Iterator<Item = &'a TypeParamBound> {
    let predicates = target.generics().flat_map(|generics| &generics.where_clause).flat_map(|all| &all.predicates);
    let own = predicates.filter_map(move |predicate| match predicate {
        WherePredicate::Type(bounded) if render_type(&bounded.bounded_ty) == name => Some(&bounded.bounds),
        _ => None,
    });
    own.flatten()
}

/// The bounds of an `impl Trait` in `ty`, or of the `dyn Trait` that it points straight at.
fn anonymous_bounds(ty: &Type) -> Option<Vec<&TypeParamBound>> {
    struct Opaque<'a>(Option<&'a syn::TypeImplTrait>);
    impl<'a> Visit<'a> for Opaque<'a> {
        fn visit_type_impl_trait(&mut self, ty: &'a syn::TypeImplTrait) {
            self.0.get_or_insert(ty);
        }
    }
    let mut opaque = Opaque(None);
    opaque.visit_type(ty);
    let target = match ty {
        _ if let Some(found) = opaque.0 => return Some(found.bounds.iter().collect()),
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

fn traits<'a>(bounds: impl Iterator<Item = &'a TypeParamBound>) -> Vec<&'a PathSegment> {
    bounds
        .filter_map(|bound| if let TypeParamBound::Trait(bound) = bound { bound.path.segments.last() } else { None })
        .collect()
}

/// The `T` of `Trait<T>` or `Trait<Item = T>`.
fn argument(bound: &PathSegment) -> Option<&Type> {
    let PathArguments::AngleBracketed(list) = &bound.arguments else { return None };
    list.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) | GenericArgument::AssocType(syn::AssocType { ty, .. }) => Some(ty),
        _ => None,
    })
}

fn choose(bounds: &[&PathSegment], path: &Path, index: &Index) -> Choice {
    let is_common = |bound: &&PathSegment| OF_INTEGERS.split(' ').any(|name| bound.ident == name);
    let is_of_floats = |bound: &&PathSegment| OF_FLOATS.iter().any(|name| bound.ident == name);
    let mut special: Vec<_> =
        bounds.iter().copied().filter(|bound| !is_common(bound) && !is_of_floats(bound)).collect();
    let standard = special.iter().enumerate().find_map(|(position, bound)| Some((position, standard_choice(bound)?)));
    let mut choice = if let Some((position, choice)) = standard {
        special.remove(position);
        choice
    } else if bounds.iter().any(is_of_floats) {
        Choice::certain("f32")
    } else {
        let candidates = special.first().map(|bound| index.implementers(&bound.ident.to_string(), path));
        let has_all = |ty: &&str| special.iter().all(|bound| index.implements(ty, &bound.ident.to_string()));
        let best = candidates.into_iter().flatten().filter(has_all).min_by_key(|ty| *ty != "i32");
        Choice::certain(best.unwrap_or("i32"))
    };
    special.retain(|bound| !index.implements(&choice.ty, &bound.ident.to_string()));
    choice.doubts = special.iter().map(render_type).collect();
    choice
}

/// The plain type for a standard trait that integers lack.
fn standard_choice(bound: &PathSegment) -> Option<Choice> {
    let name = bound.ident.to_string();
    // The attribute cannot name a lifetime of the function, or an `impl Trait`.
    let is_nameable =
        |ty: &&Type| !render_type(ty).contains('\'') && mentions(ty.to_token_stream(), &["impl"]).is_none();
    let inner = match argument(bound) {
        Some(ty) => Some(ty).filter(is_nameable).map(render_type)?,
        None => "i32".to_owned(),
    };
    let element =
        inner.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).filter(|inside| !inside.contains(';'));
    Some(Choice::certain(match (name.as_str(), inner.as_str()) {
        ("AsRef" | "Borrow" | "Deref", "str") | ("AsRef", "Path" | "OsStr") => "String".to_owned(),
        ("AsRef" | "Borrow" | "Deref", _) if let Some(element) = element => format!("Vec<{element}>"),
        ("AsRef" | "Deref", _) => format!("Box<{inner}>"),
        ("Borrow" | "Into" | "TryInto", _) => inner,
        ("IntoIterator", _) => format!("Vec<{inner}>"),
        ("RangeBounds", _) => format!("std::ops::Range<{inner}>"),
        ("Iterator" | "DoubleEndedIterator", "char") => "std::str::Chars<'static>".to_owned(),
        ("Iterator" | "DoubleEndedIterator" | "ExactSizeIterator", _) => {
            let source = Some(format!("|items: Vec<{inner}>| items.into_iter()"));
            return Some(Choice { source, ..Choice::certain(format!("std::vec::IntoIter<{inner}>")) });
        }
        ("Fn" | "FnMut" | "FnOnce", _) => format!("fn{}", render_type(&bound.arguments)),
        _ => return None,
    }))
}
