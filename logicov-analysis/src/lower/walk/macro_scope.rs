//! The macros that the code being walked can call.

use std::rc::Rc;

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Ident, Item};

use crate::lower::Function;
use crate::source::Origin;
use crate::tokens::rules::{Resolved, Rules};

/// The `macro_rules!` of the body so far, and the way to those of the crate.
pub(super) struct MacroScope<'a> {
    origin: Option<&'a Origin>,
    /// The name of the function.
    home: Span,
    /// The innermost last, each with whether it is under `cfg`.
    local: Vec<(Ident, Rc<Rules>, bool)>,
}

impl<'a> MacroScope<'a> {
    pub fn new(function: &Function<'a>) -> Self {
        Self { origin: function.origin, home: function.signature.ident.span(), local: Vec::new() }
    }

    /// The number of definitions so far, to [`close`](Self::close) a block with.
    pub fn mark(&self) -> usize {
        self.local.len()
    }

    pub fn close(&mut self, mark: usize) {
        self.local.truncate(mark);
    }

    /// Adds `item`, if it defines a macro.
    pub fn define(&mut self, item: &Item) {
        if let Item::Macro(syn::ItemMacro { ident: Some(name), mac, attrs, .. }) = item {
            let is_conditional = attrs.iter().any(|attribute| attribute.path().is_ident("cfg"));
            self.local.push((name.unraw(), Rc::new(Rules::parse(&mac.tokens.to_string())), is_conditional));
        }
    }

    /// What a call at `span` of the macro with this `path` names.
    pub fn resolve(&self, path: &[String], span: Span) -> Resolved {
        let mut variants = Vec::new();
        for (_, rules, is_conditional) in
            self.local.iter().rev().filter(|(name, ..)| matches!(path, [own] if name == own))
        {
            variants.push(Rc::clone(rules));
            if !is_conditional {
                break;
            }
        }
        if !variants.is_empty() {
            return Resolved::Own(variants);
        }
        // In a function that a macro writes, the call may stand in another file.
        let at = if span.file() == self.home.file() { span } else { self.home };
        let found = self.origin.and_then(|origin| origin.resolve_macro(path, at.start()));
        found.unwrap_or_else(|| Resolved::Foreign(path.first().filter(|_| path.len() > 1).cloned()))
    }
}
