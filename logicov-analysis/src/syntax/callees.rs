//! Reading the functions of the same file that the body or the oracle calls, for the comparison of the two.
//!
//! Such a call gives unknowns, as any other does. Once the walk is over, the callee is walked on the arguments, and the
//! unknowns are tied to what it does. So the walks never nest, and a callee that cannot be read stays unknown. This is
//! part of the [presuming](super::presume) walk: no error and no verdict rests on it.

use logicov_core::lists::CollectVec;
use logicov_core::logic::{Op, Role, Sort};
use syn::{Expr, ItemFn, Pat, PatType};

use super::outline::{Home, Outline};
use super::value::Value;
use super::{Function, Lowerer, Parameter, Walk, bare, check_size, mentions, parameter, types};
use crate::solve::Term;

/// The most calls that are read, and the longest text of a callee.
const MAX_CALLS: usize = 32;
const MAX_LENGTH: usize = 8192;
/// A loop shows too little, and through a trait an integer need not do what its own methods do.
const UNREADABLE: [&str; 6] = ["for", "loop", "while", "unsafe", "dyn", "impl"];

/// What a walk knows of the file around it.
#[derive(Clone)]
pub(super) struct Callees<'a> {
    outline: &'a Outline,
    /// That of the code being walked.
    home: Home,
    /// The value of [`Scope::items`](super::scope::Scope::items) where no block has declared any.
    items: usize,
    /// The id of each parameter whose type is a plain name, and the home of that type's methods.
    receivers: Vec<(usize, Home)>,
    calls: Vec<Call>,
}

#[derive(Clone)]
struct Call {
    callee: usize,
    arguments: Vec<Value>,
    epoch: usize,
    result: Term,
    fails: Term,
}

impl<'a> Callees<'a> {
    /// Unless the function is not in the outline, as one that a macro writes is not.
    pub fn new(function: &Function<'a>, parameters: &[Parameter]) -> Option<Self> {
        let (outline, name) = (function.outline?, &function.signature.ident);
        let module = outline.module_of(&name.to_string(), name.span().start().line)?;
        let home = |ty| Home { module: module.to_owned(), owner: types::plain_name(ty, function.types) };
        let mut receivers = Vec::new();
        for (parameter, ty) in parameters.iter().zip(function.parameters) {
            if let Value::Foreign { id, .. } = parameter.value {
                receivers.push((id, home(ty)));
            }
        }
        let own = function.types.iter().find(|(name, _)| name == "Self");
        let home = own.map_or(Home { module: module.to_owned(), owner: None }, |(_, ty)| home(ty));
        Some(Self { outline, home, items: 0, receivers, calls: Vec::new() })
    }
}

impl Lowerer<'_> {
    /// The result of a call of `function`, if that is to be read.
    pub(super) fn known_call(&mut self, function: &Expr, arguments: &[Value]) -> Option<Value> {
        let callees = self.callees.as_ref().filter(|callees| callees.items == self.scope.items)?;
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = bare(function) else { return None };
        let names = path.segments.iter().map(|segment| segment.ident.to_string()).collect_vec();
        let callee = callees.outline.find(&callees.home, &names.iter().map(String::as_str).collect_vec());
        self.note_call(callee.filter(|_| path.leading_colon.is_none())?, arguments.to_vec())
    }

    /// Likewise, for a method of a parameter.
    pub(super) fn known_method(&mut self, receiver: &Value, method: &str, arguments: &[Value]) -> Option<Value> {
        let (callees, Value::Foreign { id, .. }) = (self.callees.as_ref()?, receiver) else { return None };
        let (_, home) = callees.receivers.iter().find(|(own, _)| own == id)?;
        let callee = callees.outline.find(home, &["Self", method])?;
        self.note_call(callee, [std::slice::from_ref(receiver), arguments].concat())
    }

    fn note_call(&mut self, callee: usize, arguments: Vec<Value>) -> Option<Value> {
        let callees = self.callees.as_mut()?;
        let (sort, key) = (callees.outline.get(callee).0.sort?, format!("function {callee}{arguments:?}"));
        let (value, fails) = (self.values.keyed(key.clone()), self.values.keyed_test(format!("{key} fails")));
        let result = self.values.coerce(&value, sort);
        if callees.calls.len() < MAX_CALLS && !callees.calls.iter().any(|call| call.result == result) {
            callees.calls.push(Call { callee, arguments, epoch: self.values.epoch, result, fails });
        }
        self.fail_if(fails);
        Some(Value::Scalar(result))
    }

    /// The condition that each call so far, and each that those lead to, does what its callee does.
    pub(super) fn read_calls(&mut self) -> Term {
        let (mut all, mut index) = (Term::TRUE, 0);
        while let Some(call) = self.callees.as_ref().and_then(|callees| callees.calls.get(index)).cloned() {
            let tie = self.read(&call).unwrap_or(Term::TRUE);
            (all, index) = (self.values.terms.and(all, tie), index + 1);
        }
        all
    }

    fn read(&mut self, call: &Call) -> Option<Term> {
        let callees = self.callees.as_mut()?;
        let (definition, text) = callees.outline.get(call.callee);
        let tokens: proc_macro2::TokenStream = Some(text).filter(|text| text.len() <= MAX_LENGTH)?.parse().ok()?;
        if check_size(tokens.clone(), 1).is_err() || mentions(tokens.clone(), &UNREADABLE).is_some() {
            return None;
        }
        // Elsewhere, the same name may mean another constant, or another function.
        let is_beside = definition.home == callees.home
            || definition.home.module == callees.home.module && mentions(tokens.clone(), &["Self"]).is_none();
        let items = if is_beside { 0 } else { self.values.namespace() };
        let ItemFn { sig: signature, block: body, .. } = syn::parse2(tokens).ok()?;
        let mut parameters = Vec::new();
        for (argument, value) in signature.inputs.iter().zip(&call.arguments) {
            let (pattern, ty) = parameter(argument);
            let typed =
                PatType { attrs: Vec::new(), pat: pattern.into(), colon_token: Default::default(), ty: ty.into() };
            parameters.push(Parameter { pattern: Pat::Type(typed), value: value.clone(), mutable: false });
        }

        let function = Function { signature: &signature, body: &body, types: &Vec::new(), ..self.function.clone() };
        let mut inner = Lowerer::new(&function, false, Walk::Presuming);
        inner.callees = Some(Callees { home: definition.home.clone(), items, ..callees.clone() });
        inner.values = std::mem::take(&mut self.values);
        inner.values.epoch = call.epoch;
        let sort = inner.values.terms.sort(call.result);
        let patterns = parameters.iter().map(|parameter| &parameter.pattern);
        let run = inner.routine(Role::Oracle, sort == Sort::BOOL, patterns, &parameters, |this| {
            this.scope.items = items;
            this.body(&mut (*body).clone());
        });
        self.values = inner.values;
        // After unknown code, what the callee reads would be mistaken for what its caller reads after other code.
        if inner.error.is_some() || self.values.epoch != call.epoch {
            return None;
        }
        callees.calls = inner.callees?.calls;
        let (result, terms) = (self.values.coerce(&run.result, sort), &mut self.values.terms);
        let (gives, fails) =
            (terms.binary(Op::Equal, call.result, result), terms.binary(Op::Equal, call.fails, run.fails));
        // No result need fit a recursion that never ends. That it fails always does.
        let gives = terms.or(call.fails, gives);
        Some(terms.and(gives, fails))
    }
}
