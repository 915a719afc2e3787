//! The functions through which values of a type can be made, as arguments of `#[input(from = ..)]`.

use std::path::Path;

use logicov_analysis::tokens::{Node, infer_lifetimes, mentions, parameter, render_type};
use logicov_core::text::lexemes;
use quote::ToTokens;
use syn::{GenericParam, Pat, ReturnType, Signature, Type};

use super::Scope;
use super::bounds::{PRIMITIVES, argument, standard_for};
use super::generics::{anonymous_bounds, bounds_of, pointee};
use crate::index::{Definition, Implementation, Index, Mention, Method, mentioned};

/// The words and signs by which a body refuses some arguments, or brings them into line.
const CHECKS: &str = "assert assert_eq assert_ne debug_assert panic unwrap expect if match % clamp min max \
    sort sort_unstable dedup rem_euclid";

/// The most setters that one constructor calls.
const MAX_SETTERS: usize = 12;

/// A safe function that gives a value of the type, and touches nothing else.
pub struct Constructor<'a> {
    /// The closure that calls it.
    pub from: String,
    /// The types that it takes.
    pub takes: Vec<Mention>,
    /// The file that names those.
    pub file: &'a Path,
    /// The name of its trait, or nothing.
    bound: &'a str,
    /// Whether it refuses or changes some arguments.
    pub checks: bool,
    is_public: bool,
    arity: usize,
}

impl Constructor<'_> {
    pub fn parses(&self) -> bool {
        self.bound == "FromStr"
    }

    pub fn takes_nothing(&self) -> bool {
        self.arity == 0
    }
}

/// The constructors of `definition`, those first that reach most values most directly.
pub fn constructors<'a>(definition: &'a Definition, index: &'a Index) -> Vec<Constructor<'a>> {
    let blocks = index.blocks_of(definition);
    let blocks = blocks
        .filter(|block| ["", "Default", "From", "FromIterator", "FromStr", "TryFrom"].contains(&block.bound.as_str()));
    let methods = blocks.flat_map(|block| block.lifecycle.iter().map(move |method| (block, method)));
    let mut all: Vec<_> = methods.filter_map(|(block, method)| constructor(definition, block, method, index)).collect();
    if definition.derives.contains("Default") {
        let (from, takes) = ("|| Self::default()".to_owned(), Vec::new());
        all.push(Constructor {
            from,
            takes,
            file: &definition.file,
            bound: "Default",
            checks: false,
            is_public: true,
            arity: 0,
        });
    }
    // What others cannot call may leave the checks to its callers, and is then no better than filling the fields.
    let has_public = all.iter().any(|own| own.is_public && !own.takes_nothing());
    all.retain(|own| {
        own.takes_nothing()
            || own.is_public && definition.shape.is_public
            || own.checks && (own.is_public || !has_public)
    });
    all.sort_by_key(|own| (own.takes_nothing(), own.parses(), !own.bound.is_empty(), std::cmp::Reverse(own.arity)));
    if let Some(first) = all.first().filter(|own| own.takes_nothing() && !own.from.ends_with(".ok()")) {
        all.splice(..0, with_setters(first, definition, index));
    }
    all
}

/// The constructor that calls `start`, which takes nothing, and then each public method that only sets plain values.
fn with_setters<'a>(start: &Constructor<'a>, definition: &'a Definition, index: &'a Index) -> Option<Constructor<'a>> {
    let (mut parameters, mut calls) = (Vec::new(), String::new());
    for block in index.blocks_of(definition).filter(|block| block.bound.is_empty()) {
        for method in block.lifecycle.iter().filter(|method| method.is_public && definition.shape.is_public) {
            let Ok(signature) = syn::parse_str::<Signature>(&method.signature) else { continue };
            let types: Vec<_> = signature.inputs.iter().map(|input| render_type(&parameter(input).1)).collect();
            let name = &signature.ident;
            if let [receiver, ty] = &types[..]
                && receiver == "&mut Self"
                && PRIMITIVES.split(' ').any(|own| own == ty)
                && is_callable(&signature)
                && parameters.len() < MAX_SETTERS
                && block.touches(method).is_none()
            {
                parameters.push(format!("{name}: {ty}"));
                calls += &format!("made.{name}({name}); ");
            }
        }
    }
    let from =
        format!("|{}| {{ let mut made = {}; {calls}made }}", parameters.join(", "), start.from.strip_prefix("|| ")?);
    (!parameters.is_empty()).then(|| Constructor {
        from,
        takes: Vec::new(),
        checks: false,
        arity: parameters.len(),
        ..*start
    })
}

fn is_callable(signature: &Signature) -> bool {
    matches!(signature.safety, syn::Safety::Default)
        && signature.asyncness.is_none()
        && !signature.ident.to_string().contains("unchecked")
}

fn constructor<'a>(
    definition: &Definition,
    block: &'a Implementation,
    method: &Method,
    index: &Index,
) -> Option<Constructor<'a>> {
    let signature: Signature = syn::parse_str(&method.signature).ok()?;
    let name = signature.ident.to_string();
    let is_beside = block.file == definition.file && block.modules == definition.modules;
    // An `impl` for one choice of the type's parameters cannot make the others.
    let count = |generics: &[String]| generics.iter().filter(|own| !own.starts_with('\'')).count();
    if !is_callable(&signature)
        || signature.receiver().is_some()
        || method.is_private && !is_beside
        || count(&block.generics) != count(&definition.shape.generics)
        || mentions(signature.inputs.to_token_stream(), &["Self", &definition.name]).is_some()
    {
        return None;
    }
    let ReturnType::Type(_, result) = &signature.output else { return None };
    let (ending, is_fallible) = ending(result, &definition.name)?;

    let scope = Scope { index, file: &block.file, modules: &block.modules };
    let has_own_names =
        block.generics.iter().all(|own| own.starts_with('\'') || definition.shape.generics.contains(own));
    let (mut parameters, mut arguments, mut takes) = (Vec::new(), Vec::new(), Vec::new());
    for (position, (pattern, ty)) in signature.inputs.iter().map(parameter).enumerate() {
        let name = match pattern {
            Pat::Ident(plain) => plain.ident.to_string(),
            _ => format!("part{position}"),
        };
        let concrete = concrete(&ty, &signature, scope)?;
        let held = mentioned(&concrete, &block.generics);
        // A type that the definition's module may not know is left to inference.
        let is_plain = |own: &Mention| matches!(own, Mention::Path(path) if is_in_prelude(path));
        let is_nameable = has_own_names && (is_beside || held.iter().all(is_plain));
        parameters.push(if is_nameable { format!("{name}: {}", render_type(&concrete)) } else { name.clone() });
        if !is_nameable && !block.bound.is_empty() {
            return None;
        }
        arguments.push(name);
        takes.extend(held);
    }
    if block.touches(method).is_some() {
        return None;
    }
    let library = if index.is_no_std(&block.file) { "core" } else { "std" };
    let callee = match block.bound.as_str() {
        "FromStr" => format!("<Self as {library}::str::FromStr>::from_str"),
        "FromIterator" => format!("<Self as {library}::iter::FromIterator<_>>::from_iter"),
        "TryFrom" => format!("<Self as {library}::convert::TryFrom<_>>::try_from"),
        _ => format!("Self::{name}"),
    };
    Some(Constructor {
        from: format!("|{}| {callee}({}){ending}", parameters.join(", "), arguments.join(", ")),
        takes,
        file: &block.file,
        bound: &block.bound,
        checks: is_fallible || lexemes(&method.body).any(|word| CHECKS.split(' ').any(|own| own == word.text)),
        is_public: method.is_public,
        arity: arguments.len(),
    })
}

fn is_in_prelude(path: &[String]) -> bool {
    matches!(path, [name] if name.starts_with(char::is_lowercase) || ["Option", "String", "Vec"].contains(&name.as_str()))
}

/// If `result` gives the type of this `name`: what makes it `Self` or an `Option` of that, and whether it may fail.
fn ending(result: &Type, name: &str) -> Option<(&'static str, bool)> {
    let last = |ty: &Type| if let Type::Path(ty) = ty { ty.path.segments.last().cloned() } else { None };
    let is_own = |ty: &Type| last(ty).is_some_and(|last| last.ident == "Self" || last.ident == name);
    let outer = last(result)?;
    match outer.ident.to_string() {
        _ if is_own(result) => Some(("", false)),
        _ if !argument(&outer).is_some_and(is_own) => None,
        wrapper if wrapper == "Option" => Some(("", true)),
        wrapper => wrapper.ends_with("Result").then_some((".ok()", true)),
    }
}

/// The type of the values to pass for a parameter of type `ty`, with a standard type for a generic one.
fn concrete(ty: &Type, signature: &Signature, scope: Scope) -> Option<Type> {
    let generics = &signature.generics;
    let own = generics.type_params().find(|own| own.ident == render_type(pointee(ty)));
    let mut concrete = match own.map(|own| bounds_of(own, &[generics])).or_else(|| anonymous_bounds(ty)) {
        Some(bounds) => {
            let best = standard_for(&bounds, scope)?;
            syn::parse_str(&format!("{}{best}", if matches!(ty, Type::Reference(_)) { "&" } else { "" })).ok()?
        }
        None => ty.clone(),
    };
    let names: Vec<_> = generics
        .params
        .iter()
        .filter_map(|own| match own {
            GenericParam::Type(own) => Some(own.ident.to_string()),
            GenericParam::Const(own) => Some(own.ident.to_string()),
            GenericParam::Lifetime(_) => None,
        })
        .collect();
    infer_lifetimes(Node::Type(&mut concrete));
    let is_generic =
        mentions(concrete.to_token_stream(), &names.iter().map(String::as_str).collect::<Vec<_>>()).is_some();
    (!is_generic).then(|| syn::parse_str(&render_type(&concrete).replace("&'_ ", "&").replace("&'_", "&")).ok())?
}
