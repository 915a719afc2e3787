//! What the index keeps of an `impl` block. Syntax is kept as text, which can go to another thread.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use logicov_analysis::source::Origin;
use logicov_analysis::tokens::{mentions, parameter, render_type};
use proc_macro2::LineColumn;
use quote::{ToTokens, quote};
use syn::{ImplItem, ItemImpl, Type, Visibility};

use super::functions::is_for_tests;

/// One `impl` block.
pub(crate) struct Implementation {
    pub file: PathBuf,
    pub start: LineColumn,
    /// The inline modules around it, outermost first.
    pub modules: Vec<String>,
    /// The last name of its trait, or nothing.
    pub bound: String,
    /// The last name of its type, or the whole type if that is no path.
    pub ty: String,
    /// The block without its items.
    pub head: String,
    /// Its generic parameters, a lifetime with its tick.
    pub generics: Vec<String>,
    pub is_for_tests: bool,
    /// The names of its functions.
    pub functions: Vec<String>,
    /// Those whose result names the type, and the methods that take `&mut self`.
    pub lifecycle: Vec<Method>,
}

/// A function that may make, change or end a value.
pub(crate) struct Method {
    pub signature: String,
    pub body: String,
    /// Whether it is plainly `pub` or belongs to a trait, and is not hidden from the docs.
    pub is_public: bool,
    /// Whether it has no `pub` of any kind, and belongs to no trait.
    pub is_private: bool,
    touches: OnceLock<Option<String>>,
}

impl Implementation {
    /// What part of the system one of its own methods visibly touches.
    pub fn touches<'a>(&self, method: &'a Method) -> Option<&'a str> {
        let code = || format!("{} {}", method.signature, method.body);
        method.touches.get_or_init(|| Origin::new(&self.file).touches(&code(), Some(&self.ty), self.start)).as_deref()
    }

    pub(super) fn new(block: &ItemImpl, file: &Path, modules: &[String]) -> Self {
        let last = |path: &syn::Path| path.segments.last().map(|last| last.ident.to_string()).unwrap_or_default();
        let (bound, self_ty, generics) = (block.trait_.as_ref().map(|(path, _)| path), &block.self_ty, &block.generics);
        let (written, clause) = (bound.map(|path| quote!(#path for)), &generics.where_clause);
        let ty = if let Type::Path(ty) = &*block.self_ty { last(&ty.path) } else { render_type(self_ty) };
        let functions = block.items.iter().filter_map(|item| if let ImplItem::Fn(it) = item { Some(it) } else { None });
        let is_usual = |function: &&syn::ImplItemFn| {
            let is_unusual = |own: &syn::Attribute| own.path().is_ident("cfg") || own.path().is_ident("deprecated");
            !block.attrs.iter().chain(&function.attrs).any(is_unusual) || function.sig.ident == "drop"
        };
        let is_lifecycle = |function: &&syn::ImplItemFn| {
            function.sig.inputs.first().is_some_and(|own| render_type(&parameter(own).1) == "&mut Self")
                || mentions(function.sig.output.to_token_stream(), &["Self", &ty]).is_some()
        };
        let method = |function: &syn::ImplItemFn| {
            let is_hidden = |own: &syn::Attribute| mentions(own.to_token_stream(), &["hidden"]).is_some();
            Method {
                signature: function.sig.to_token_stream().to_string(),
                body: function.block.to_token_stream().to_string(),
                is_public: (bound.is_some() || matches!(function.vis, Visibility::Public(_)))
                    && !function.attrs.iter().any(is_hidden),
                is_private: bound.is_none() && matches!(function.vis, Visibility::Inherited),
                touches: OnceLock::new(),
            }
        };
        Self {
            file: file.to_owned(),
            start: block.impl_token.span.start(),
            modules: modules.to_vec(),
            bound: bound.map(last).unwrap_or_default(),
            generics: block.generics.params.iter().map(generic_name).collect(),
            is_for_tests: is_for_tests(&block.attrs),
            functions: functions.clone().map(|function| function.sig.ident.to_string()).collect(),
            lifecycle: functions.filter(is_usual).filter(is_lifecycle).map(method).collect(),
            ty,
            head: quote!(impl #generics #written #self_ty #clause {}).to_string(),
        }
    }
}

fn generic_name(generic: &syn::GenericParam) -> String {
    match generic {
        syn::GenericParam::Lifetime(own) => own.lifetime.to_string(),
        syn::GenericParam::Type(own) => own.ident.to_string(),
        syn::GenericParam::Const(own) => own.ident.to_string(),
    }
}
