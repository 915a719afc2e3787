//! Reading the functions of the crate that the body or the oracle calls, for the comparison of the two.
//!
//! Such a call gives unknowns, as any other does. Once the walk is over, the callee is walked on the arguments, and the
//! unknowns are tied to what it does. So the walks never nest, and a callee that cannot be read stays unknown. This is
//! part of the [presuming](crate::symbolic::presume) walk: no error and no verdict rests on it.

use logicov_core::logic::{Op, Role, Sort};
use logicov_core::text::lexemes;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Expr, ItemFn, Pat, PatType, Type};

use super::{Argument, Position, Routine, Walk, block};
use crate::lower::{Function, Reading};
use crate::solve::Term;
use crate::source::{Home, ItemId, Names, lexes_alike};
use crate::symbolic::{Epoch, Key, Namespace, Value, ValueId};
use crate::tokens::types::{self, meaning};
use crate::tokens::{bare, check_size, mentions, names, parameter, render};

/// The most calls that are read, and the longest text of a callee.
const MAX_CALLS: usize = 32;
const MAX_LENGTH: usize = 8192;
/// A loop shows too little, `unsafe` code may change anything, and behind a trait even an integer's methods may differ.
const UNREADABLE: [&str; 6] = ["for", "loop", "while", "unsafe", "dyn", "impl"];

/// What a walk knows of the crate around it.
#[derive(Clone)]
pub(in crate::lower) struct Callees<'a> {
    names: &'a Names,
    /// Where the code being walked stands.
    home: Home,
    /// The items that this code can name where none of its blocks has declared any.
    namespace: Namespace,
    receivers: Vec<Receiver>,
    /// The callee being read, and those that lead to it.
    callers: Vec<ItemId>,
    calls: Vec<Call>,
}

#[derive(Clone)]
struct Call {
    callee: ItemId,
    callers: Vec<ItemId>,
    arguments: Vec<Value>,
    epoch: Epoch,
    result: Term,
    fails: Term,
    overflows: Term,
}

/// A parameter of one of the user's types.
#[derive(Clone)]
struct Receiver {
    id: ValueId,
    /// That type.
    owner: ItemId,
    is_reference: bool,
}

impl<'a> Callees<'a> {
    /// The surroundings of `function`, if the text of its file shows it. One that a macro writes has none.
    pub fn new(function: &Function<'a>, parameters: &[Argument]) -> Option<Self> {
        let (names, home) = function.origin?.home(function.signature.ident.span().start())?;
        let mut receivers = Vec::new();
        for (parameter, ty) in parameters.iter().zip(function.parameters) {
            if let Value::Foreign { id, float: false } = parameter.value
                && let Some(owner) = names.plain_type(home.module, types::resolve(ty, function.types))
            {
                let is_reference = matches!(meaning(ty, function.types), Type::Reference(_));
                receivers.push(Receiver { id, owner, is_reference });
            }
        }
        Some(Self { names, home, namespace: Namespace::default(), receivers, callers: Vec::new(), calls: Vec::new() })
    }

    fn receiver(&self, value: &Value) -> Option<&Receiver> {
        self.receivers.iter().find(|receiver| matches!(value, Value::Foreign { id, .. } if *id == receiver.id))
    }

    /// Whether a parameter of type `ty`, in a function of `home`, may get what `value` dereferences to instead.
    fn may_coerce(&self, value: &Value, ty: &Type, home: Home) -> bool {
        let no_types = Vec::new();
        let ty = types::resolve(ty, &no_types);
        let text = render(ty.to_token_stream());
        let named = || if text == "Self" { home.owner } else { self.names.plain_type(home.module, ty) };
        match self.receiver(value) {
            Some(receiver) => Some(receiver.owner) != named(),
            None => matches!(value, Value::Untyped(_) | Value::Foreign { .. }) && text.contains(char::is_uppercase),
        }
    }
}

/// The tokens of a callee, if it is worth reading and safe to.
fn readable(text: &str) -> Option<TokenStream> {
    let tokens: TokenStream = (text.len() <= MAX_LENGTH && lexes_alike(text)).then(|| text.parse().ok())??;
    (check_size(tokens.clone(), 1).is_ok() && mentions(tokens.clone(), &UNREADABLE).is_none()).then_some(tokens)
}

/// The sort of the result of the function with this `head`, unless that is generic.
fn result_sort(head: &str) -> Option<Sort> {
    let words: Vec<_> = lexemes(head).map(|word| word.text).collect();
    if let ["fn", _, "(", .., ")", "-", ">", output] = words[..] { types::sort_named(output) } else { None }
}

/// The result of a call of the function that `path` names, if that is to be read.
pub(in crate::lower) fn function(walk: &mut Walk, path: &Expr, arguments: &[Value]) -> Option<Value> {
    let callees = walk.callees.as_ref().filter(|callees| callees.namespace == walk.eval.scope().namespace())?;
    let Expr::Path(syn::ExprPath { qself: None, path, .. }) = bare(path) else { return None };
    let callee = callees.names.function(callees.home, &names(path));
    note(walk, callee.filter(|_| path.leading_colon.is_none())?, arguments)
}

/// The result of a call of a parameter's method, if that is to be read. The receiver is the first of `arguments`.
pub(super) fn method(walk: &mut Walk, name: &str, arguments: &[Value]) -> Option<Value> {
    let callees = walk.callees.as_ref()?;
    let Receiver { owner, is_reference, .. } = callees.receiver(&arguments[0])?;
    let callee = callees.names.inherent(callees.home.module, *owner, name)?;
    // Where rustc has to add or remove a reference, it may come upon a trait's method first.
    let (_, parameters) = callees.names.head(callee).split_once('(')?;
    parameters.trim_start().strip_prefix(if *is_reference { "&self" } else { "self" })?;
    note(walk, callee, arguments)
}

fn note(walk: &mut Walk, callee: ItemId, arguments: &[Value]) -> Option<Value> {
    let (callees, values) = (walk.callees.as_mut()?, walk.eval.values());
    let sort = result_sort(callees.names.head(callee))?;
    let key = Key::Function(callee, arguments.to_vec());
    let overflows = values.keyed_test(Key::Overflows(Box::new(key.clone())));
    let (value, fails) = (values.keyed(key.clone(), None), values.keyed_test(Key::Fails(Box::new(key))));
    let result = values.coerce(&value, sort);
    // Unrolled, a recursion would seem to differ just where the reading ends, which may be too deep to run.
    let is_new = !callees.callers.contains(&callee) && !callees.calls.iter().any(|call| call.result == result);
    if is_new && callees.calls.len() < MAX_CALLS {
        let (callers, arguments) = (callees.callers.clone(), arguments.to_vec());
        callees.calls.push(Call { callee, callers, arguments, epoch: values.epoch(), result, fails, overflows });
    }
    walk.eval.overflow_if(fails, overflows);
    Some(Value::Scalar(result))
}

/// The condition that each call so far, and each that those lead to, does what its callee does.
pub(in crate::lower) fn read_all(walk: &mut Walk) -> Term {
    let (mut all, mut index) = (Term::TRUE, 0);
    while let Some(call) = walk.callees.as_ref().and_then(|callees| callees.calls.get(index)).cloned() {
        let tie = read(walk, &call).unwrap_or(Term::TRUE);
        (all, index) = (walk.eval.terms().and(all, tie), index + 1);
    }
    all
}

/// The condition that `call` does what its callee does, unless that cannot be read.
fn read(walk: &mut Walk, call: &Call) -> Option<Term> {
    let (callees, values) = (walk.callees.as_mut()?, walk.eval.values());
    let (home, tokens) = (callees.names.home(call.callee), readable(callees.names.code(call.callee))?);
    // Elsewhere, the same name may mean another constant, or another function.
    let is_beside =
        home == callees.home || home.module == callees.home.module && mentions(tokens.clone(), &["Self"]).is_none();
    let namespace = if is_beside { Namespace::default() } else { values.namespace() };
    let ItemFn { sig: signature, block: body, .. } = syn::parse2(tokens).ok()?;
    let mut arguments = Vec::new();
    for (input, value) in signature.inputs.iter().zip(&call.arguments) {
        let (pattern, ty) = parameter(input);
        let value = if callees.may_coerce(value, &ty, home) { values.fresh() } else { value.clone() };
        let typed = PatType { attrs: Vec::new(), pat: pattern.into(), colon_token: Default::default(), ty: ty.into() };
        arguments.push(Argument { pattern: Pat::Type(typed), value, mutable: false });
    }

    // The callee gets a walk of its own, which is lent the values and whose model is dropped.
    let origin = walk.function.origin.filter(|_| home.module == callees.home.module);
    let function = Function { signature: &signature, body: &body, types: &Vec::new(), origin, ..walk.function.clone() };
    let mut inner = Walk::new(&function, false, Reading::Presumed);
    let callers = [&call.callers[..], &[call.callee]].concat();
    inner.callees = Some(Callees { home, namespace, callers, ..callees.clone() });
    std::mem::swap(values, inner.eval.values());
    inner.eval.values().revisit(call.epoch);
    let (sort, inputs) = (inner.eval.terms().sort(call.result), &signature.inputs);
    let routine =
        Routine { role: Role::Oracle, returns_bool: sort == Sort::BOOL, tokens: quote!(#inputs #body), namespace };
    let patterns = arguments.iter().map(|argument| &argument.pattern);
    let does = inner
        .routine(routine, patterns, &arguments, |walk| drop(block::body(walk, &mut (*body).clone(), Position::Result)));
    std::mem::swap(values, inner.eval.values());
    // After unknown code, what the callee reads would be mistaken for what its caller reads after other code.
    if inner.model.is_refused() || values.epoch() != call.epoch {
        return None;
    }
    callees.calls = inner.callees?.calls;
    let (result, terms) = (values.coerce(&does.result, sort), walk.eval.terms());
    let (gives, fails) =
        (terms.binary(Op::Equal, call.result, result), terms.binary(Op::Equal, call.fails, does.fails));
    // The result counts only if the call returns. Else a function that negates itself would rule out every input.
    let gives = terms.or(call.fails, gives);
    let overflows = terms.binary(Op::Equal, call.overflows, does.overflows);
    let stops = terms.and(fails, overflows);
    Some(terms.and(gives, stops))
}
