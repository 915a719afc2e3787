//! The local variables, and what is forgotten about them when unknown code may change them.

use syn::Ident;

use super::Lowerer;
use super::value::Value;

pub(super) struct Binding {
    name: Name,
    pub value: Value,
    /// Whether it is declared `mut`, or has no value yet.
    pub assignable: bool,
    /// Whether it may hold a `&mut`.
    pub borrows: bool,
    /// Whether it was declared without a value.
    pub deferred: bool,
    /// The boolean `let` that it holds the result of.
    pub fold: Option<usize>,
    /// The `bool` literal that it was declared with, while it certainly still has that value.
    pub literal: Option<bool>,
    /// The text of its initializer, if that is a better name for it as a clause.
    pub origin: Option<String>,
}

impl Binding {
    pub fn is_mutable(&self) -> bool {
        self.assignable || self.borrows
    }
}

/// An identifier with its hygiene: `macro_rules!` can make two distinct ones that print alike.
#[derive(PartialEq, Eq)]
struct Name {
    text: String,
    context: String,
}

impl Name {
    /// Stable Rust shows a span's context only in its `Debug` form, `#5 bytes(10..11)`. Where that
    /// has no such prefix, names are compared by their text alone.
    fn of(ident: &Ident) -> Self {
        let span = format!("{:?}", ident.span());
        let context = span.split(' ').next().filter(|context| context.starts_with('#')).unwrap_or_default();
        Self { text: ident.to_string().trim_start_matches("r#").to_owned(), context: context.to_owned() }
    }
}

#[derive(Default)]
pub(super) struct Scope {
    /// The innermost last.
    pub bindings: Vec<Binding>,
    /// The binding of each variable read so far.
    pub reads: Vec<usize>,
    /// Whether the parameters of a closure met now may be `&mut`.
    pub lends_mutably: bool,
    /// Changes with each block that declares items, which may shadow constants.
    pub items: usize,
}

impl Scope {
    pub fn bind(&mut self, ident: &Ident, value: Value, assignable: bool, borrows: bool) {
        self.bindings.push(Binding {
            name: Name::of(ident),
            value,
            assignable,
            borrows,
            deferred: false,
            fold: None,
            literal: None,
            origin: None,
        });
    }

    /// `key`, for text whose names may mean something else where other items are declared.
    pub fn qualified(&self, key: String) -> String {
        format!("{key} in {}", self.items)
    }

    /// The binding that `ident` names.
    pub fn find(&self, ident: &Ident) -> Option<usize> {
        let name = Name::of(ident);
        self.bindings.iter().rposition(|binding| binding.name == name)
    }

    /// The binding that `expr` consists of.
    pub fn variable(&self, expr: &syn::Expr) -> Option<usize> {
        match super::bare(expr) {
            syn::Expr::Path(syn::ExprPath { qself: None, path, .. }) => self.find(path.get_ident()?),
            _ => None,
        }
    }

    /// The bindings still in scope that were read since `reads` had length `mark`.
    pub fn read_since(&self, mark: usize) -> impl Iterator<Item = &Binding> {
        self.reads[mark..].iter().filter_map(|&index| self.bindings.get(index))
    }
}

impl Lowerer<'_> {
    pub(super) fn forget(&mut self, binding: usize) {
        if let Some(binding) = self.scope.bindings.get_mut(binding) {
            (binding.value, binding.literal) = (self.values.unknown_like(&binding.value), None);
        }
    }

    pub(super) fn forget_all_mutable(&mut self) {
        self.values.epoch += 1;
        for index in 0..self.scope.bindings.len() {
            if self.scope.bindings[index].is_mutable() {
                self.forget(index);
            }
        }
    }

    /// Forgets what the code walked since `mark` may have handed out by `&mut`, and says whether
    /// there was any. A plain number is copied instead.
    pub(super) fn forget_lent(&mut self, mark: usize) -> bool {
        let mut any = false;
        for read in mark..self.scope.reads.len() {
            let index = self.scope.reads[read];
            let Some(binding) = self.scope.bindings.get(index) else { continue };
            if binding.borrows || binding.assignable && !self.values.is_integer(&binding.value) {
                self.forget(index);
                any = true;
            }
        }
        any
    }

    /// Runs `walk` in a scope of its own.
    pub(super) fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.bindings.len();
        let result = walk(self);
        self.scope.bindings.truncate(outer);
        result
    }
}
