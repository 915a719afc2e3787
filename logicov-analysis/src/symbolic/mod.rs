//! The symbolic evaluator: what each expression is, as a term over the arguments, and on which inputs it runs.
//!
//! It knows nothing of decisions or of the probe. `Evaluator` holds the state, and the modules beside it give Rust's
//! operations their meaning. Whatever has no known meaning is an unknown, which may take any value.

pub(crate) mod amounts;
mod arguments;
pub(crate) mod arithmetic;
pub(crate) mod constants;
mod flat;
mod guess;
mod key;
pub(crate) mod methods;
mod named;
mod path;
pub(crate) mod patterns;
pub(crate) mod presume;
pub(crate) mod records;
mod scope;
mod settings;
mod standing;
mod value;

use std::collections::HashSet;

use logicov_core::logic::Sort;
use syn::{Attribute, Expr, ExprMethodCall, ExprPath, Type};

pub(crate) use flat::flatten;
pub use guess::{Claim, Guess, Guesses, Subject};
pub(crate) use key::{Comparison, Key, Namespace};
pub(crate) use path::{Branch, PathCondition};
pub(crate) use scope::{Binding, Mark, Origin, Scope};
pub(crate) use settings::Settings;
use standing::Found;
pub(crate) use standing::{Locals, Standing};

use crate::tokens::types::Substitution;
pub(crate) use value::{Epoch, Recipe, Value, ValueId, Values};

use crate::solve::{Term, Terms};
use crate::source::{MethodCall, Named, Names, Ty};
use crate::tokens::{bare, forms};

/// What stays the same while a function is evaluated.
#[derive(Clone, Copy)]
pub(crate) struct Premises<'a> {
    /// The types that `Self` and the generic parameters stand for.
    pub types: &'a Substitution,
    /// Whether there is `unsafe` code, which can change a variable behind the borrow checker's back.
    pub is_unsafe: bool,
    /// Whether unknown types are [presumed](presume) to behave as standard ones.
    pub presumes: bool,
    /// Whether arguments are only shown to a person, so that no `Input` has to be able to build them.
    pub is_only_shown: bool,
    /// Where the code stands in its crate, if that can be read.
    pub standing: Option<Standing<'a>>,
}

/// The state of a symbolic run.
pub(crate) struct Evaluator<'a> {
    premises: Premises<'a>,
    values: Values,
    scope: Scope,
    path: PathCondition,
    settings: Settings,
    /// What each block around the code declares, the innermost last.
    locals: Vec<Locals>,
    /// The names that are no variables in a pattern: those that occur only once in the code, and those of constants.
    lone_names: HashSet<String>,
    /// What has been returned so far.
    result: Value,
    /// The preconditions so far hold.
    admitted: Term,
    /// The least and the greatest value of the parameters whose `inputs` are a range.
    ranges: Vec<(Term, (i128, i128))>,
}

impl<'a> Evaluator<'a> {
    pub fn new(premises: Premises<'a>) -> Self {
        let (values, scope, path, settings, locals, lone_names, result, ranges) = Default::default();
        Self { premises, values, scope, path, settings, locals, lone_names, result, admitted: Term::TRUE, ranges }
    }

    /// Starts on the body of a function or of a closure in the attribute.
    pub fn begin(&mut self, lone_names: HashSet<String>, namespace: Namespace) {
        (self.scope, self.path, self.result) = Default::default();
        self.lone_names = lone_names;
        self.scope.set_namespace(namespace);
    }

    /// Starts on a nested item, which sees no variable and no generic parameter. Returns what it does not see.
    pub fn enter_item(&mut self) -> (Scope, &'a Substitution) {
        let outer =
            (std::mem::take(&mut self.scope), std::mem::replace(&mut self.premises.types, const { &Vec::new() }));
        self.scope.set_namespace(self.values.namespace());
        outer
    }

    pub fn exit_item(&mut self, outer: (Scope, &'a Substitution)) {
        (self.scope, self.premises.types) = outer;
    }

    /// What the body that was [begun](Self::begin) returns, the condition that it panics, and the condition that it does so by overflowing.
    pub fn end(&mut self) -> (Value, Term, Term) {
        (std::mem::take(&mut self.result), self.path.fails(), self.path.overflows())
    }

    pub fn finish(self) -> (Values, Settings) {
        (self.values, self.settings)
    }

    /// Enters a block that declares these `locals`.
    pub fn enter_block(&mut self, locals: Locals) {
        self.locals.push(locals);
    }

    pub fn exit_block(&mut self) {
        self.locals.pop();
    }

    /// The names of the crate.
    pub fn names(&self) -> Option<&'a Names> {
        Some(self.premises.standing?.viewpoint()?.0)
    }

    /// What `ty` stands for, where the function stands.
    pub fn ty(&self, ty: &Type) -> Ty {
        Ty::of(ty, self.premises.types, &|| self.premises.standing?.viewpoint())
    }

    fn has_cfg(&self) -> bool {
        self.premises.standing.is_some_and(|standing| standing.has_cfg)
    }

    /// What `path` names, unless it is a variable.
    fn find(&self, path: &ExprPath) -> Found {
        let standing = self.premises.standing.filter(|_| path.qself.is_none());
        standing.map_or(Found::Unknown, |standing| standing.find(&path.path, &self.locals, self.premises.types))
    }

    /// The name of the enum of which `path` is a variant without fields, if that derives `PartialEq`.
    pub fn deriving_enum(&self, path: &syn::Path) -> Option<String> {
        let Found::Beside(Named::Variant(id, index), _) = self.find(&syn::parse_quote!(#path)) else { return None };
        let declared = self.names()?.declared(id)?;
        (declared.derives("PartialEq") && !declared.variants[index].1).then(|| declared.name.clone())
    }

    /// What can be said of `call`, which is not lowered yet, without its types.
    pub fn method_call(&self, call: &ExprMethodCall) -> MethodCall {
        let may_lend = match bare(&call.receiver) {
            // What a range has, it has for `self` or `&self`.
            Expr::Range(_) => false,
            place => self.scope.variable(forms::root(&mut place.clone())).is_none_or(Binding::is_mutable),
        };
        MethodCall { name: call.method.to_string(), arguments: call.args.len()..=call.args.len(), may_lend }
    }

    /// Whether a trait may take `call` from a standard method.
    pub fn is_hidden(&self, call: &MethodCall) -> bool {
        self.premises.standing.is_some_and(|standing| standing.hides(call))
    }

    /// The condition that a `debug_assert!` is checked. The probe checks it in every build.
    pub fn checks_debug_assertions(&mut self) -> Term {
        self.settings.fixed(&mut self.values.terms, "a `debug_assert!`".to_owned(), true)
    }

    pub fn premises(&self) -> Premises<'a> {
        self.premises
    }

    pub fn lone_names(&self) -> &HashSet<String> {
        &self.lone_names
    }

    pub fn values(&mut self) -> &mut Values {
        &mut self.values
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.values.terms
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn scope_mut(&mut self) -> &mut Scope {
        &mut self.scope
    }

    pub fn path(&mut self) -> &mut PathCondition {
        &mut self.path
    }

    /// An unknown that equals no other.
    pub fn fresh(&mut self) -> Value {
        self.values.fresh()
    }

    /// The type of `value`, if it is a term.
    pub fn sort(&self, value: &Value) -> Option<Sort> {
        self.values.sort(value)
    }

    /// Whether `value` is certainly an integer, `bool` or `char`.
    pub fn is_integer(&self, value: &Value) -> bool {
        self.values.is_integer(value)
    }

    /// The condition under which control is here.
    pub fn reached(&mut self) -> Term {
        self.path.reached(&mut self.values.terms)
    }

    /// Control goes on only where `condition` holds.
    pub fn narrow(&mut self, condition: Term) {
        self.path.narrow(&mut self.values.terms, condition);
    }

    /// The code panics where `condition` holds.
    pub fn fail_if(&mut self, condition: Term) {
        self.path.fail_if(&mut self.values.terms, condition);
    }

    /// The code panics where `fails` holds. Where `is_overflow` holds too, that is an overflow.
    pub fn overflow_if(&mut self, fails: Term, is_overflow: Term) {
        let overflows = self.terms().and(fails, is_overflow);
        self.path.overflow_if(&mut self.values.terms, overflows);
        self.fail_if(fails);
    }

    /// The code may panic, for all that can be seen.
    pub fn may_fail(&mut self) {
        let unknown = self.terms().unknown(Sort::BOOL);
        self.fail_if(unknown);
    }

    /// Enters code that runs only where `condition` holds, and returns the branch around it.
    pub fn enter(&mut self, condition: Term) -> Branch {
        self.path.enter(&mut self.values.terms, condition)
    }

    /// Leaves that code. Returns the condition under which it gets to its end if it is run.
    pub fn exit(&mut self, outer: Branch, condition: Term) -> Term {
        self.path.exit(&mut self.values.terms, outer, condition)
    }

    /// The function returns `value` where `condition` holds.
    pub fn return_if(&mut self, condition: Term, value: &Value) {
        self.result = self.values.choose(condition, value, &self.result);
    }

    /// Only the arguments for which `condition` holds are admitted.
    pub fn admit(&mut self, condition: Term) {
        self.admitted = self.values.terms.and(self.admitted, condition);
    }

    pub fn admitted(&self) -> Term {
        self.admitted
    }

    /// The value of a `cfg` predicate.
    pub fn setting(&mut self, predicate: proc_macro2::TokenStream) -> Term {
        self.settings.of_cfg(&mut self.values.terms, predicate)
    }

    /// The condition under which code with these attributes is compiled, unless it always is.
    pub fn compiled_if(&mut self, attributes: &[Attribute]) -> Option<Term> {
        settings::predicate(attributes).map(|predicate| self.setting(predicate))
    }

    /// Evaluates the assignment of `value` to `place`.
    pub fn store(&mut self, place: &mut Expr, value: &Value) {
        self.path.forbid_forcing();
        let reached = self.reached();
        self.scope.forget_namesakes(&mut self.values, place);
        match self.scope.variable_mut(place) {
            Some(binding) => binding.set(self.values.choose(reached, value, &binding.value)),
            None => self.forget_root(place),
        }
    }

    /// Forgets the variable that `place` is a part of.
    pub fn forget_root(&mut self, place: &mut Expr) {
        self.values.next_epoch();
        self.scope.forget_namesakes(&mut self.values, forms::root(place));
        if let Some(binding) = self.scope.variable_mut(forms::root(place)) {
            binding.forget(&mut self.values);
        }
    }

    /// Forgets each mutable variable, except where `unless` holds.
    pub fn forget_mutable_unless(&mut self, unless: Term) {
        self.values.next_epoch();
        self.scope.forget_mutable(&mut self.values, unless);
    }

    pub fn forget_mutable(&mut self) {
        self.forget_mutable_unless(Term::FALSE);
    }

    /// Forgets what the code since `mark` may have handed out by `&mut`, and says whether there was any.
    pub fn forget_lent(&mut self, mark: Mark) -> bool {
        self.scope.forget_lent(&mut self.values, mark)
    }

    /// Forgets all about the variables declared since `mark`, which exist only in some builds.
    pub fn forget_declared(&mut self, mark: Mark) {
        self.scope.forget_declared(&mut self.values, mark, false);
    }

    /// Evaluates a call that is not understood. It was handed what the code since `mark` computed.
    /// Unless it `is_harmless`, it may change what later calls give.
    pub fn unknown_call(&mut self, mark: Mark, is_harmless: bool) -> Value {
        if !is_harmless {
            self.values.next_epoch();
        }
        self.forget_lent(mark);
        self.may_fail();
        self.fresh()
    }
}
