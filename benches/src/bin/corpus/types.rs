//! Which of a crate's types a function's parameters contain.
//!
//! Names are resolved by likeness, not as the compiler does it. The `derive` hint mends a miss.

use std::collections::BTreeSet;

use syn::Generics;
use syn::visit::{self, Visit};

use crate::source::Index;

/// The paths of the types that some syntax names.
#[derive(Default)]
pub struct Paths(Vec<Vec<String>>);

impl Paths {
    /// Leaves out the generic parameters, which may be named as a type of the crate is.
    pub fn without(mut self, generics: &Generics) -> Self {
        self.0.retain(|path| !generics.type_params().any(|generic| generic.ident == path[0]));
        self
    }

    /// Adds the types in a hint: a type, or an expression such as a closure.
    pub fn visit_hint(&mut self, text: &str) {
        if let Ok(ty) = syn::parse_str(text) {
            self.visit_type(&ty);
        } else if let Ok(syn::Expr::Closure(closure)) = syn::parse_str(text) {
            closure.inputs.iter().for_each(|pattern| self.visit_pat(pattern));
        }
    }

    /// The definitions that the paths stand for in `module`.
    pub fn resolve(&self, index: &Index, module: &[String]) -> BTreeSet<usize> {
        self.0.iter().filter_map(|path| resolve(index, module, path)).collect()
    }
}

impl Visit<'_> for Paths {
    fn visit_type_path(&mut self, ty: &syn::TypePath) {
        let path: Vec<String> = ty.path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        if path.last().is_some_and(|name| name != "PhantomData") {
            self.0.push(path);
            visit::visit_type_path(self, ty);
        }
    }
}

/// The definition that `ty` itself is, not one that it contains.
pub fn definition(index: &Index, module: &[String], ty: &syn::Type) -> Option<usize> {
    let syn::Type::Path(ty) = ty else { return None };
    resolve(index, module, &ty.path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>())
}

fn resolve(index: &Index, module: &[String], path: &[String]) -> Option<usize> {
    let import = index.imports.iter().find(|import| import.module == module && import.name == path[0]);
    let path = import.map_or(path.to_vec(), |import| [&import.path, &path[1..]].concat());
    let (name, qualifiers) = path.split_last()?;
    let mut expected = module.to_vec();
    for qualifier in qualifiers {
        match qualifier.as_str() {
            "std" | "core" | "alloc" | "Self" => return None,
            "crate" => expected.clear(),
            "super" => drop(expected.pop()),
            "self" => {}
            _ => expected.push(qualifier.clone()),
        }
    }
    // Re-exports and glob imports are not followed, so take the nearest definition of that name.
    let named = index.definitions.iter().enumerate().filter(|(_, definition)| definition.name == *name);
    let nearest = named.max_by_key(|(_, definition)| {
        let shared = definition.module.iter().zip(&expected).take_while(|(a, b)| a == b).count();
        (shared, std::cmp::Reverse(definition.module.len()))
    });
    nearest.map(|(position, _)| position)
}
