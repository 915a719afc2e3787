//! The types that the tests of one attribute make and show. They are kept without syntax, so they can go to another thread.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use logicov_analysis::attribute::target::Instance;
use logicov_analysis::tokens::bare_type;
use syn::visit::Visit;
use syn::{ReturnType, Signature, Type};

use super::bounds::argument;
use crate::index::{Mention, mentioned};

pub struct Wants {
    /// The file that names the types.
    pub(super) file: PathBuf,
    /// Each parameter, with the types that its values are made of.
    pub(super) inputs: Vec<(String, Vec<Mention>)>,
    /// The types in the result.
    pub(super) result: Vec<Mention>,
    /// The types behind `&mut` parameters, in which a call may leave something.
    pub(super) state: Vec<Mention>,
}

impl Wants {
    pub(super) fn new(file: &Path, signature: &Signature, instance: &Instance) -> Self {
        let (mut inputs, mut state) = (Vec::new(), Vec::new());
        for parameter in &instance.parameters {
            // Where the attribute says how to make the argument, the types to make are those that it starts from.
            let types: Vec<_> = match &parameter.source {
                Some(syn::Expr::Closure(closure)) => closure.inputs.iter().filter_map(declared_type).collect(),
                Some(_) => Vec::new(),
                None if parameter.stand_in.is_some() => Vec::new(),
                None => vec![parameter.implementor.as_ref().unwrap_or(&parameter.ty)],
            };
            let made: Vec<_> = types.into_iter().flat_map(|ty| concrete(ty, instance)).collect();
            if matches!(bare_type(&parameter.ty), Type::Reference(own) if own.mutability.is_some()) {
                state.extend(made.clone());
            }
            inputs.push((parameter.name.clone(), made));
        }
        let mut results = FunctionResults(Vec::new());
        results.visit_generics(&signature.generics);
        signature.inputs.iter().for_each(|input| results.visit_fn_arg(input));
        inputs.push(("..".to_owned(), results.0.into_iter().flat_map(|ty| concrete(ty, instance)).collect()));
        let result = match bare_type(&instance.output.compared) {
            // What an iterator yields is the result.
            Type::ImplTrait(opaque) => {
                let traits = opaque.bounds.iter().filter_map(|own| match own {
                    syn::TypeParamBound::Trait(own) => own.path.segments.last(),
                    _ => None,
                });
                traits.filter_map(argument).flat_map(|item| concrete(item, instance)).collect()
            }
            other => concrete(other, instance),
        };
        Self { file: file.to_owned(), inputs, result, state }
    }

    /// What it takes to make values of the `types` that `file` names.
    pub(super) fn values_of(file: &Path, types: Vec<Mention>) -> Self {
        Self { file: file.to_owned(), inputs: vec![(String::new(), types)], result: Vec::new(), state: Vec::new() }
    }
}

/// The types that the functions among some parameters return, whose values are made up too.
struct FunctionResults<'a>(Vec<&'a Type>);

impl<'a> Visit<'a> for FunctionResults<'a> {
    fn visit_return_type(&mut self, result: &'a ReturnType) {
        self.0.extend(if let ReturnType::Type(_, ty) = result { Some(&**ty) } else { None });
    }
}

fn declared_type(pattern: &syn::Pat) -> Option<&syn::Type> {
    if let syn::Pat::Type(typed) = pattern { Some(&typed.ty) } else { None }
}

/// The types that `ty` names, with `Self` and the generic parameters replaced by what they stand for.
fn concrete(ty: &syn::Type, instance: &Instance) -> Vec<Mention> {
    let (mut pending, mut found, mut replaced) = (mentioned(ty, &[]), Vec::new(), BTreeSet::new());
    while let Some(mention) = pending.pop() {
        let meaning = |(name, _): &&(String, _)| matches!(&mention, Mention::Path(path) if path[..] == [name.as_str()]);
        match instance.types.iter().find(meaning) {
            // A constant is kept as a verbatim type.
            Some((name, ty)) if !matches!(ty, syn::Type::Verbatim(_)) && replaced.insert(name) => {
                pending.extend(mentioned(ty, &[]))
            }
            Some(_) => {}
            // The macro's own types have what they need.
            None if matches!(&mention, Mention::Path(path) if path[0].starts_with("__")) => {}
            None if mention == Mention::Other("_".to_owned()) => {}
            None => found.push(mention),
        }
    }
    found.reverse();
    found
}
