//! The instances of a generic type that an `impl` block is for, as `#[input(like = ..)]` names them.

use std::collections::BTreeSet;

use logicov_analysis::tokens::{mentions, render_type};
use quote::ToTokens;
use syn::{GenericParam, ItemImpl};

use super::generics::bounds_of;

/// The start of an `impl` block, without its trait.
#[derive(Clone, PartialEq)]
pub struct Head {
    /// Its generic parameters as they are declared, without bounds.
    parameters: Vec<String>,
    /// The names of those that are no lifetimes.
    pub names: Vec<String>,
    ty: String,
    /// The names and signs of that type, without its lifetimes.
    skeleton: String,
    /// Each type parameter with each trait that bounds it.
    bounds: BTreeSet<(String, String)>,
}

impl Head {
    /// The head of the block with this `text`, unless it has parameters that only its trait uses.
    pub fn new(text: &str) -> Option<Self> {
        let ItemImpl { generics, self_ty, .. } = syn::parse_str(text).ok()?;
        let declared = |own: &GenericParam| match own {
            GenericParam::Lifetime(own) => own.lifetime.to_string(),
            GenericParam::Type(own) => own.ident.to_string(),
            GenericParam::Const(own) => format!("const {}: {}", own.ident, render_type(&own.ty)),
        };
        let types = generics.type_params().map(|own| &own.ident);
        let names: Vec<_> =
            types.chain(generics.const_params().map(|own| &own.ident)).map(|own| own.to_string()).collect();
        let bounds = generics.type_params().flat_map(|own| {
            let traits = bounds_of(own, &[&generics]).into_iter().map(render_type);
            traits.filter(|bound| !bound.starts_with('\'')).map(|bound| (own.ident.to_string(), bound))
        });
        let ty = render_type(&self_ty);
        let words = ty.split(['<', '>', ',', ' ']).filter(|word| !word.is_empty() && !word.starts_with('\''));
        let (skeleton, bounds) = (words.collect::<Vec<_>>().join(" "), bounds.collect());
        let is_used = |name: &String| mentions(self_ty.to_token_stream(), &[name]).is_some();
        let parameters = generics.params.iter().map(declared).collect();
        names.iter().all(is_used).then_some(Self { parameters, names, ty, skeleton, bounds })
    }

    /// Takes on the bounds that `other` puts on parameters of the same names.
    pub fn narrow(&mut self, other: &Self) {
        let is_shared = |(name, bound): &&(String, String)| self.names.contains(name) && !bound.starts_with('?');
        self.bounds.extend(other.bounds.iter().filter(is_shared).cloned());
    }

    /// Whether it is for all the instances that `whole` is for, under the same names.
    pub fn covers(&self, whole: &Self) -> bool {
        self.skeleton == whole.skeleton
            && self
                .bounds
                .symmetric_difference(&whole.bounds)
                .all(|own| whole.bounds.contains(own) && own.1 != "?Sized")
    }

    /// The option that restricts a derive to it.
    pub fn option(&self) -> String {
        let bounds: Vec<_> = self.bounds.iter().map(|(name, bound)| format!("{name}: {bound}")).collect();
        let clause = if bounds.is_empty() { String::new() } else { format!(" where {}", bounds.join(", ")) };
        let generics =
            if self.parameters.is_empty() { String::new() } else { format!("<{}>", self.parameters.join(", ")) };
        format!("like = {:?}", format!("impl{generics} {}{clause}", self.ty))
    }
}
