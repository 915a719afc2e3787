//! The local variables, and what is forgotten about them when unknown code may change them.

use syn::{Expr, ExprPath, Ident};

use super::key::{Key, Namespace};
use super::value::{Value, Values};
use crate::solve::Term;
use crate::tokens::bare;

/// A local variable.
pub(crate) struct Binding {
    name: Name,
    pub(super) value: Value,
    /// Whether it is declared `mut`, or has no value yet.
    assignable: bool,
    /// Whether it may hold a `&mut`.
    borrows: bool,
    /// Whether it was declared without a value.
    deferred: bool,
    origin: Option<Origin>,
    /// Whether its first value was computed from a `cfg!`.
    is_configured: bool,
}

/// What a decision that tests a variable has to know of its initializer.
#[derive(Clone)]
pub(crate) enum Origin {
    /// It is the boolean expression that has this circuit.
    Circuit(usize),
    /// It is this literal, and the variable certainly still has that value.
    Literal(bool),
    /// It has this text, which is a better name for the clause than the variable's.
    Text(String),
}

impl Binding {
    pub fn value(&self) -> &Value {
        &self.value
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    pub fn is_mutable(&self) -> bool {
        self.assignable || self.borrows
    }

    pub fn is_configured(&self) -> bool {
        self.is_configured
    }

    pub fn is_deferred(&self) -> bool {
        self.deferred
    }

    pub(super) fn set(&mut self, value: Value) {
        self.value = value;
        self.origin.take_if(|origin| matches!(origin, Origin::Literal(_)));
    }

    pub(super) fn forget(&mut self, values: &mut Values) {
        self.set(values.unknown_like(&self.value));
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

/// A moment of the walk, since which variables are declared and read.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    bindings: usize,
    reads: usize,
    constants: usize,
}

/// The names that the code being walked can use.
#[derive(Default)]
pub(crate) struct Scope {
    /// The innermost last.
    bindings: Vec<Binding>,
    /// The binding of each variable read so far.
    reads: Vec<usize>,
    /// The named constants read so far, and not yet taken.
    constants: Vec<ExprPath>,
    /// Whether the value being computed may hold a `&mut`, and so may the parameters of a closure met now.
    lends: bool,
    namespace: Namespace,
}

impl Scope {
    pub fn mark(&self) -> Mark {
        Mark { bindings: self.bindings.len(), reads: self.reads.len(), constants: self.constants.len() }
    }

    pub fn bind(&mut self, ident: &Ident, value: Value, assignable: bool, borrows: bool) {
        let name = Name::of(ident);
        self.bindings.push(Binding {
            name,
            value,
            assignable,
            borrows,
            deferred: false,
            origin: None,
            is_configured: false,
        });
    }

    /// Ends the scope of the variables declared since `mark`, and returns them.
    pub fn close(&mut self, mark: Mark) -> Vec<Binding> {
        self.bindings.split_off(mark.bindings)
    }

    /// Brings back the variables that [`close`](Self::close) took.
    pub fn reopen(&mut self, bindings: Vec<Binding>) {
        self.bindings.extend(bindings);
    }

    /// The variables declared since `mark` have no value yet.
    pub fn defer(&mut self, mark: Mark) {
        for binding in &mut self.bindings[mark.bindings..] {
            (binding.assignable, binding.deferred) = (true, true);
        }
    }

    /// The variables declared since `mark` are computed from a `cfg!`.
    pub fn note_configured(&mut self, mark: Mark) {
        self.bindings[mark.bindings..].iter_mut().for_each(|binding| binding.is_configured = true);
    }

    /// Gives the first variable declared since `mark` an origin.
    pub fn note_origin(&mut self, mark: Mark, origin: Origin) {
        self.bindings[mark.bindings].origin = Some(origin);
    }

    pub fn bindings(&self) -> impl Iterator<Item = &Binding> {
        self.bindings.iter()
    }

    fn position(&self, ident: &Ident) -> Option<usize> {
        let name = Name::of(ident);
        self.bindings.iter().rposition(|binding| binding.name == name)
    }

    fn position_of(&self, expr: &Expr) -> Option<usize> {
        let Expr::Path(ExprPath { qself: None, path, .. }) = bare(expr) else { return None };
        self.position(path.get_ident()?)
    }

    pub fn has(&self, ident: &Ident) -> bool {
        self.position(ident).is_some()
    }

    pub fn named(&self, ident: &Ident) -> Option<&Binding> {
        Some(&self.bindings[self.position(ident)?])
    }

    /// Whether a variable is spelt so, whatever its hygiene.
    pub fn has_any_named(&self, text: &str) -> bool {
        self.bindings.iter().any(|binding| binding.name.text == text)
    }

    /// The variable that `expr` consists of.
    pub fn variable(&self, expr: &Expr) -> Option<&Binding> {
        Some(&self.bindings[self.position_of(expr)?])
    }

    /// Whether `expr` is a variable that was declared before `mark`.
    pub fn is_older(&self, expr: &Expr, mark: Mark) -> bool {
        self.position_of(expr).is_some_and(|index| index < mark.bindings)
    }

    /// Whether `ident` names a variable, and that shadows no other.
    pub fn is_only(&self, ident: &Ident) -> bool {
        let name = Name::of(ident);
        self.bindings.iter().filter(|binding| binding.name == name).count() == 1
    }

    /// The variables that are spelt like `ident` and declared after its own, or at all if it has none. The tokens of another
    /// attribute macro have a hygiene of their own and yet mean the user's names, so `ident` may be any of these.
    fn namesakes(&self, ident: &Ident) -> impl Iterator<Item = usize> {
        let (start, name) = (self.position(ident).map_or(0, |own| own + 1), Name::of(ident).text);
        (start..self.bindings.len()).filter(move |&index| self.bindings[index].name.text == name)
    }

    /// Whether it is not certain which variable `ident` is.
    pub(super) fn is_contested(&self, ident: &Ident) -> bool {
        self.namesakes(ident).next().is_some()
    }

    /// Forgets each other variable that `expr` may be.
    pub(super) fn forget_namesakes(&mut self, values: &mut Values, expr: &Expr) {
        let Expr::Path(ExprPath { path, .. }) = bare(expr) else { return };
        for index in path.get_ident().into_iter().flat_map(|ident| self.namesakes(ident)).collect::<Vec<_>>() {
            self.bindings[index].forget(values);
        }
    }

    pub(super) fn variable_mut(&mut self, expr: &Expr) -> Option<&mut Binding> {
        self.position_of(expr).map(|index| &mut self.bindings[index])
    }

    /// Notes that the variable `ident` is read, if there is one.
    pub(super) fn read(&mut self, ident: &Ident) -> Option<&mut Binding> {
        let index = self.position(ident)?;
        self.reads.push(index);
        Some(&mut self.bindings[index])
    }

    /// The values of the variables read since `mark`, unless one of them is mutable.
    pub fn immutable_reads(&self, mark: Mark) -> Option<Vec<Value>> {
        let reads: std::collections::BTreeSet<_> = self.reads[mark.reads..].iter().collect();
        let bindings = reads.into_iter().filter_map(|&index| self.bindings.get(index));
        bindings.map(|binding| (!binding.is_mutable()).then(|| binding.value.clone())).collect()
    }

    /// Whether a variable read since `mark` may hold a `&mut`.
    pub fn has_read_borrower(&self, mark: Mark) -> bool {
        self.reads[mark.reads..].iter().any(|&index| self.bindings.get(index).is_some_and(|binding| binding.borrows))
    }

    pub(super) fn note_constant(&mut self, path: &ExprPath) {
        self.constants.push(path.clone());
    }

    /// Takes the named constants read since `mark`.
    pub fn take_constants(&mut self, mark: Mark) -> Vec<ExprPath> {
        self.constants.split_off(mark.constants)
    }

    pub fn lends(&self) -> bool {
        self.lends
    }

    /// Sets whether the value being computed may hold a `&mut`, and returns whether it might before.
    pub fn replace_lends(&mut self, lends: bool) -> bool {
        std::mem::replace(&mut self.lends, lends)
    }

    pub fn namespace(&self) -> Namespace {
        self.namespace
    }

    pub fn set_namespace(&mut self, namespace: Namespace) {
        self.namespace = namespace;
    }

    /// `key`, for text whose names may mean something else where other items are declared.
    pub fn qualified(&self, key: Key) -> Key {
        Key::Within(self.namespace, Box::new(key))
    }

    /// Forgets the variables declared since `mark`: their values or, unless `keeps_types`, all about them.
    pub(super) fn forget_declared(&mut self, values: &mut Values, mark: Mark, keeps_types: bool) {
        for binding in &mut self.bindings[mark.bindings..] {
            if keeps_types {
                binding.forget(values);
            } else {
                (binding.value, binding.origin) = (values.fresh(), None);
            }
        }
    }

    /// Forgets each mutable variable, except where `unless` holds.
    pub(super) fn forget_mutable(&mut self, values: &mut Values, unless: Term) {
        for binding in self.bindings.iter_mut().filter(|binding| binding.is_mutable()) {
            let before = binding.value.clone();
            binding.forget(values);
            if unless != Term::FALSE {
                binding.value = values.choose(unless, &before, &binding.value);
            }
        }
    }

    /// Forgets what the code since `mark` may have handed out by `&mut`, and says whether there was any.
    /// A plain number is copied instead.
    pub(super) fn forget_lent(&mut self, values: &mut Values, mark: Mark) -> bool {
        let mut any = false;
        for &index in &self.reads[mark.reads..] {
            let Some(binding) = self.bindings.get_mut(index) else { continue };
            if binding.borrows || binding.assignable && !values.is_integer(&binding.value) {
                binding.forget(values);
                any = true;
            }
        }
        any
    }
}
