//! Reading the functions of the same file that the body or the oracle calls, for the comparison of the two.
//!
//! Such a call gives unknowns, as any other does. Once the walk is over, the callee is walked on the arguments, and the
//! unknowns are tied to what it does. So the walks never nest, and a callee that cannot be read stays unknown. This is
//! part of the [presuming](super::presume) walk: no error and no verdict rests on it.

use logicov_core::logic::{Op, Role, Sort};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, ItemFn, Pat, PatType, Type};

use super::value::Value;
use super::{Function, Lowerer, Parameter, Walk, bare, check_size, meaning, mentions, parameter, render, text, types};
use crate::solve::Term;
use crate::source::{FunctionId, Home, SourceFile, lexes_alike};

/// The most calls that are read, and the longest text of a callee.
const MAX_CALLS: usize = 32;
const MAX_LENGTH: usize = 8192;
/// A loop shows too little, `unsafe` code may change anything, and behind a trait even an integer's methods may differ.
const UNREADABLE: [&str; 6] = ["for", "loop", "while", "unsafe", "dyn", "impl"];

/// What a walk knows of the file around it.
#[derive(Clone)]
pub(super) struct Callees<'a> {
    file: &'a SourceFile,
    /// That of the code being walked.
    home: Home,
    /// The value of [`Scope::items`](super::scope::Scope::items) where no block has declared any.
    items: usize,
    receivers: Vec<Receiver>,
    /// The callee being read, and those that lead to it.
    callers: Vec<FunctionId>,
    calls: Vec<Call>,
}

#[derive(Clone)]
struct Call {
    callee: FunctionId,
    callers: Vec<FunctionId>,
    arguments: Vec<Value>,
    epoch: usize,
    result: Term,
    fails: Term,
}

/// A parameter of one of the user's types.
#[derive(Clone)]
struct Receiver {
    id: usize,
    /// Where the methods of that type would be.
    home: Home,
    is_reference: bool,
}

impl<'a> Callees<'a> {
    /// Unless the function is not in the outline, as one that a macro writes is not.
    pub fn new(function: &Function, file: &'a SourceFile, parameters: &[Parameter]) -> Option<Self> {
        let name = &function.signature.ident;
        let module = file.outline.module_of(&name.to_string(), name.span().start().line)?;
        let home = |ty| Home { module: module.to_owned(), owner: types::plain_name(ty, function.types) };
        let mut receivers = Vec::new();
        for (parameter, ty) in parameters.iter().zip(function.parameters) {
            if let Value::Foreign { id, float: false } = parameter.value {
                let is_reference = matches!(meaning(ty, function.types), Type::Reference(_));
                receivers.push(Receiver { id, home: home(ty), is_reference });
            }
        }
        let own = function.types.iter().find(|(name, _)| name == "Self");
        let home = own.map_or(Home { module: module.to_owned(), owner: None }, |(_, ty)| home(ty));
        Some(Self { file, home, items: 0, receivers, callers: Vec::new(), calls: Vec::new() })
    }

    fn receiver(&self, value: &Value) -> Option<&Receiver> {
        self.receivers.iter().find(|receiver| matches!(value, Value::Foreign { id, .. } if *id == receiver.id))
    }

    /// Whether a parameter of type `ty`, in a function of `home`, may get what `value` dereferences to instead.
    fn may_coerce(&self, value: &Value, ty: &Type, home: &Home) -> bool {
        let text = render(types::resolve(ty, &Vec::new()).to_token_stream());
        let name = if text == "Self" { home.owner.as_deref() } else { Some(text.trim_start_matches("super::")) };
        match value {
            _ if let Some(receiver) = self.receiver(value) => receiver.home.owner.as_deref() != name,
            Value::Untyped(_) | Value::Foreign { .. } => text.contains(char::is_uppercase),
            _ => false,
        }
    }
}

/// The tokens of a callee, if it is worth reading and safe to.
fn readable(text: &str) -> Option<TokenStream> {
    let tokens: TokenStream = (text.len() <= MAX_LENGTH && lexes_alike(text)).then(|| text.parse().ok())??;
    (check_size(tokens.clone(), 1).is_ok() && mentions(tokens.clone(), &UNREADABLE).is_none()).then_some(tokens)
}

impl Lowerer<'_> {
    /// The result of a call of `function`, if that is to be read.
    pub(super) fn known_call(&mut self, function: &Expr, arguments: &[Value]) -> Option<Value> {
        let callees = self.callees.as_ref().filter(|callees| callees.items == self.scope.items)?;
        let Expr::Path(syn::ExprPath { qself: None, path, .. }) = bare(function) else { return None };
        let callee =
            callees.file.outline.find(&callees.home, &text::names(path).iter().map(String::as_str).collect::<Vec<_>>());
        self.note_call(callee.filter(|_| path.leading_colon.is_none())?, arguments.to_vec())
    }

    /// Likewise, for a method of a parameter.
    pub(super) fn known_method(&mut self, receiver: &Value, method: &str, arguments: &[Value]) -> Option<Value> {
        let callees = self.callees.as_ref()?;
        let Receiver { home, is_reference, .. } = callees.receiver(receiver)?;
        let callee = callees.file.outline.find(home, &["Self", method])?;
        // Where rustc has to add or remove a reference, it may come upon a trait's method first.
        let (_, parameters) = callees.file.text(callee).split_once('(')?;
        parameters.trim_start().strip_prefix(if *is_reference { "&self" } else { "self" })?;
        self.note_call(callee, [std::slice::from_ref(receiver), arguments].concat())
    }

    fn note_call(&mut self, callee: FunctionId, arguments: Vec<Value>) -> Option<Value> {
        let callees = self.callees.as_mut()?;
        let (sort, key) = (
            types::sort_named(callees.file.outline[callee].output.as_ref()?)?,
            format!("function {callee:?}{arguments:?}"),
        );
        let (value, fails) = (self.values.keyed(key.clone()), self.values.keyed_test(format!("{key} fails")));
        let result = self.values.coerce(&value, sort);
        // Unrolled, a recursion would seem to differ just where the reading ends, which may be too deep to run.
        let is_new = !callees.callers.contains(&callee) && !callees.calls.iter().any(|call| call.result == result);
        if is_new && callees.calls.len() < MAX_CALLS {
            let callers = callees.callers.clone();
            callees.calls.push(Call { callee, callers, arguments, epoch: self.values.epoch, result, fails });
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

    /// That condition for one call, unless its callee cannot be read.
    fn read(&mut self, call: &Call) -> Option<Term> {
        let callees = self.callees.as_mut()?;
        let (home, text) = (callees.file.outline[call.callee].home.as_ref()?, callees.file.text(call.callee));
        let tokens = readable(text)?;
        // Elsewhere, the same name may mean another constant, or another function.
        let is_beside = *home == callees.home
            || home.module == callees.home.module && mentions(tokens.clone(), &["Self"]).is_none();
        let items = if is_beside { 0 } else { self.values.namespace() };
        let ItemFn { sig: signature, block: body, .. } = syn::parse2(tokens).ok()?;
        let mut parameters = Vec::new();
        for (argument, value) in signature.inputs.iter().zip(&call.arguments) {
            let (pattern, ty) = parameter(argument);
            let value = if callees.may_coerce(value, &ty, home) { self.values.fresh() } else { value.clone() };
            let typed =
                PatType { attrs: Vec::new(), pat: pattern.into(), colon_token: Default::default(), ty: ty.into() };
            parameters.push(Parameter { pattern: Pat::Type(typed), value, mutable: false });
        }

        let function = Function { signature: &signature, body: &body, types: &Vec::new(), ..self.function.clone() };
        let mut inner = Lowerer::new(&function, false, Walk::Presuming);
        let callers = [&call.callers[..], &[call.callee]].concat();
        inner.callees = Some(Callees { home: home.clone(), items, callers, ..callees.clone() });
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
        // The result counts only if the call returns. Else a function that negates itself would rule out every input.
        let gives = terms.or(call.fails, gives);
        Some(terms.and(gives, fails))
    }
}
