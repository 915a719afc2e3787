//! The functions through which values of a type can be made and changed, as the `from` and `then` of `#[input(..)]`.

use std::path::Path;

use logicov_analysis::tokens::{Node, infer_lifetimes, mentions, parameter, render_type};
use logicov_core::text::lexemes;
use quote::ToTokens;
use syn::{GenericParam, Pat, ReturnType, Signature, Type};

use super::Scope;
use super::bounds::{argument, standard_for};
use super::generics::{anonymous_bounds, bounds_of, pointee};
use super::head::Head;
use crate::index::{Definition, Implementation, Index, Mention, Method, mentioned};

/// The words and signs by which a body refuses some arguments, or brings them into line.
const CHECKS: &str = "assert assert_eq assert_ne debug_assert panic unwrap expect if match % clamp min max \
    sort sort_unstable dedup rem_euclid";

/// A safe function that touches nothing but its arguments.
pub struct Callee<'a> {
    /// The path or the closure that calls it.
    pub code: String,
    /// The types that it takes, each with the file that names it.
    pub takes: Vec<(Mention, &'a Path)>,
    /// The instances of the type that have it.
    pub head: Head,
}

/// A function that gives a value of the type.
pub struct Constructor<'a> {
    pub callee: Callee<'a>,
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
    if let Some(head) = Head::new(&definition.shape.head) {
        let implied = |code: String, bound, arity| {
            let callee = Callee { code, takes: Vec::new(), head: head.clone() };
            Constructor { callee, bound, checks: arity > 0, is_public: true, arity }
        };
        let flags = definition.shape.flags.iter();
        all.extend(flags.map(|bits| implied(format!("|bits: {bits}| Self::from_bits_truncate(bits)"), "", 1)));
        all.extend(
            definition.derives.contains("Default").then(|| implied("|| Self::default()".to_owned(), "Default", 0)),
        );
    }
    // What others cannot call may leave the checks to its callers, and is then no better than filling the fields.
    let has_public = all.iter().any(|own| own.is_public && !own.takes_nothing());
    all.retain(|own| {
        own.takes_nothing()
            || own.is_public && definition.shape.is_public
            || own.checks && (own.is_public || !has_public)
    });
    all.sort_by_key(|own| (own.takes_nothing(), own.parses(), !own.bound.is_empty(), std::cmp::Reverse(own.arity)));
    all
}

/// The path of a safe constructor of `definition` that skips its checks, if `validator` is the method that makes those.
/// The other constructors give only values that pass it.
pub fn unvalidated(definition: &Definition, validator: &str, index: &Index) -> Option<String> {
    let blocks = index.blocks_of(definition).filter(|block| block.bound.is_empty() && !index.is_relied_on(definition));
    let methods = blocks.flat_map(|block| &block.lifecycle).filter(|method| method.is_public);
    let parsed =
        methods.filter_map(|method| Some((syn::parse_str::<Signature>(&method.signature).ok()?, &method.body)));
    let all: Vec<_> =
        parsed.filter(|(own, _)| own.receiver().is_none() && !matches!(own.safety, syn::Safety::Unsafe(_))).collect();
    let has = |body: &str, word: &str| lexemes(body).any(|own| own.text == word);
    let mut unchecked = all.iter().map(|(own, _)| own.ident.to_string()).filter(|name| name.contains("unchecked"));
    let name = unchecked.find(|name| all.iter().any(|(_, body)| has(body, name) && has(body, validator)))?;
    Some(format!("Self::{name}"))
}

/// The public methods that change a value of `definition`, in the order of the source.
pub fn steps<'a>(definition: &'a Definition, index: &'a Index) -> impl Iterator<Item = Callee<'a>> {
    // What others cannot call may leave the checks to its callers.
    let is_sound = definition.shape.is_public || !index.is_relied_on(definition);
    let blocks = index.blocks_of(definition).filter(move |block| is_sound && block.bound.is_empty());
    let methods = blocks.flat_map(|block| block.lifecycle.iter().map(move |method| (block, method)));
    methods.filter(|(_, method)| method.is_public).filter_map(|(block, method)| step(definition, block, method, index))
}

fn step<'a>(definition: &Definition, block: &'a Implementation, method: &Method, index: &Index) -> Option<Callee<'a>> {
    let signature: Signature = syn::parse_str(&method.signature).ok()?;
    let (name, result) = (&signature.ident, render_type(&signature.output));
    let is_exclusive = render_type(&parameter(signature.inputs.first()?).1) == "&mut Self";
    // One that only hands out a borrow changes nothing itself.
    let borrows = result.contains(['&', '\'']);
    if !is_exclusive || borrows && signature.inputs.len() == 1 || name.to_string().ends_with("_mut") {
        return None;
    }
    let Call { parameters, arguments, takes } = call(definition, block, method, &signature, index)?;
    let is_plain = !borrows && block.generics.is_empty() && signature.generics.params.is_empty();
    let code = match is_plain && !render_type(&signature.inputs).contains("impl ") {
        true => format!("Self::{name}"),
        false => format!(
            "|{}| made.{name}({})",
            [vec!["made".to_owned()], parameters].concat().join(", "),
            arguments.join(", ")
        ),
    };
    Some(Callee { code, takes, head: Head::new(&block.head)? })
}

fn is_callable(signature: &Signature) -> bool {
    matches!(signature.safety, syn::Safety::Default)
        && signature.asyncness.is_none()
        && !signature.ident.to_string().contains("unchecked")
}

/// The parts of a closure that calls a function.
struct Call<'a> {
    parameters: Vec<String>,
    arguments: Vec<String>,
    takes: Vec<(Mention, &'a Path)>,
}

/// How a derive on `definition` can call `method`, apart from its receiver.
fn call<'a>(
    definition: &Definition,
    block: &'a Implementation,
    method: &Method,
    signature: &Signature,
    index: &Index,
) -> Option<Call<'a>> {
    let is_beside = block.file == definition.file && block.modules == definition.modules;
    let inputs: Vec<_> = signature.inputs.iter().skip(signature.receiver().iter().len()).collect();
    let narrows = |own: &syn::WherePredicate| matches!(own, syn::WherePredicate::Type(own) if block.generics.contains(&render_type(&own.bounded_ty)));
    if !is_callable(signature)
        || method.is_private && !is_beside
        || inputs.iter().any(|own| mentions(own.to_token_stream(), &["Self", &definition.name, &block.ty]).is_some())
        || signature.generics.where_clause.iter().flat_map(|clause| &clause.predicates).any(narrows)
    {
        return None;
    }
    let scope = Scope { index, file: &block.file, modules: &block.modules };
    let (mut parameters, mut arguments, mut takes) = (Vec::new(), Vec::new(), Vec::new());
    for (position, (pattern, ty)) in inputs.into_iter().map(parameter).enumerate() {
        let name = match pattern {
            Pat::Ident(plain) if plain.ident != "made" => plain.ident.to_string(),
            _ => format!("part{position}"),
        };
        let concrete = concrete(&ty, signature, scope)?;
        let held = mentioned(&concrete, &block.generics);
        // A type that the definition's module may not know is left to inference.
        let is_nameable = is_beside || held.iter().all(|own| matches!(own, Mention::Path(path) if is_in_prelude(path)));
        parameters.push(if is_nameable { format!("{name}: {}", render_type(&concrete)) } else { name.clone() });
        if !is_nameable && !block.bound.is_empty() {
            return None;
        }
        arguments.push(name);
        takes.extend(held.into_iter().map(|own| (own, block.file.as_path())));
    }
    block.touches(method).is_none().then_some(Call { parameters, arguments, takes })
}

fn constructor<'a>(
    definition: &Definition,
    block: &'a Implementation,
    method: &Method,
    index: &Index,
) -> Option<Constructor<'a>> {
    let signature: Signature =
        syn::parse_str(&method.signature).ok().filter(|own: &Signature| own.receiver().is_none())?;
    let ReturnType::Type(_, result) = &signature.output else { return None };
    let ((ending, is_fallible), head) = (ending(result, &block.ty)?, Head::new(&block.head)?);
    let Call { parameters, arguments, takes } = call(definition, block, method, &signature, index)?;
    let library = if index.is_no_std(&block.file) { "core" } else { "std" };
    let callee = match block.bound.as_str() {
        "FromStr" => format!("<Self as {library}::str::FromStr>::from_str"),
        "FromIterator" => format!("<Self as {library}::iter::FromIterator<_>>::from_iter"),
        "TryFrom" => format!("<Self as {library}::convert::TryFrom<_>>::try_from"),
        _ => format!("Self::{}", signature.ident),
    };
    let code = format!("|{}| {callee}({}){ending}", parameters.join(", "), arguments.join(", "));
    Some(Constructor {
        callee: Callee { code, takes, head },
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
