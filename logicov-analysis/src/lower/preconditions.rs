//! Telling the assertions that are preconditions from those that check the function's own work.
//!
//! A precondition reads nothing but constants and what the caller has *given*: parameters that the function has not
//! changed, and variables that only name a part or the length of one. The evaluator cannot tell that. It forgets values
//! at each `println!`, and to it `x + 1` is as much a term over the arguments as `x`. So this is a pass of its own over
//! the syntax. Where it is in doubt, the assertion is no precondition, and a failure of it is reported.

use std::collections::HashMap;

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::punctuated::Punctuated;
use syn::{Block, Expr, Macro, Pat, Stmt, Token};

use super::Function;
use crate::source::Origin;
use crate::symbolic::methods;
use crate::tokens::macros::{self, Assertion, Matches};
use crate::tokens::types;
use crate::tokens::{Node, bare, forms, leaves, mentions, parameter};

/// Standard methods that take `&self`, beside the [harmless](methods::is_harmless) ones.
const READERS: &str = "iter chars bytes lines split windows chunks keys values contains_key clone as_ref as_deref \
                       borrow load read capacity front back peek to_vec to_string to_owned";
/// Standard methods that change something even through a variable that is not `mut`, beside `fetch_*`.
const WRITERS: &str = "set replace take swap update store borrow_mut push pop insert remove clear";
/// Standard methods that look into a cell or a lock, which any code that gets a reference to it can change.
const CELL_READERS: [&str; 5] = ["get", "borrow", "load", "lock", "read"];

/// The assertions of one function, each with whether it is a precondition.
#[derive(Default)]
pub(super) struct Preconditions(HashMap<String, bool>);

impl Preconditions {
    pub fn of(function: &Function) -> Self {
        if !leaves(function.body.to_token_stream()).any(|token| token.to_string().contains("assert")) {
            return Self::default();
        }
        let mut pass = Pass { origin: function.origin, ..Pass::default() };
        for (input, ty) in function.signature.inputs.iter().zip(function.parameters) {
            let borrows = mentions(ty.to_token_stream(), &["mut"]).is_some();
            let is_number = types::sort_of(ty, function.types).is_some();
            pass.declare(&mut parameter(input).0, &Variable { borrows, is_number, ..Variable::default() }, true);
        }
        pass.block(&mut function.body.clone());
        pass.found
    }

    pub fn contains(&self, call: &Macro) -> bool {
        self.0.get(&identity(call)) == Some(&true)
    }
}

/// What tells one assertion from another. Those that a macro writes may be alike, and then share their verdict.
fn identity(call: &Macro) -> String {
    format!("{:?} {}", call.bang_token.span, call.tokens)
}

/// How far a variable is from what the caller has given.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    #[default]
    Given,
    /// Unknown code has had a shared reference to it.
    Shared,
    /// The function has computed it, or may have changed it.
    Computed,
}

#[derive(Clone, Default)]
struct Variable {
    name: String,
    state: State,
    /// Whether it is declared `mut`.
    is_mut: bool,
    /// Whether it may hold a `&mut`.
    borrows: bool,
    /// Whether it is an integer, `bool` or `char`, which no method changes.
    is_number: bool,
    /// The variable that it names a part of.
    source: Option<usize>,
}

impl Variable {
    fn computed() -> Self {
        Self { state: State::Computed, ..Self::default() }
    }
}

#[derive(Default)]
struct Pass<'a> {
    origin: Option<&'a Origin>,
    /// Those in scope, the innermost last.
    variables: Vec<Variable>,
    /// The variable of each read so far, and its state then.
    reads: Vec<(usize, State)>,
    /// Whether a computed value has chosen a branch so far.
    is_steered: bool,
    /// Whether the code is in a loop or a closure.
    repeats: bool,
    found: Preconditions,
}

impl Pass<'_> {
    fn position(&self, name: &syn::Ident) -> Option<usize> {
        self.variables.iter().rposition(|variable| *name == variable.name)
    }

    /// The variable that `expr` consists of.
    fn variable(&self, expr: &Expr) -> Option<usize> {
        let Expr::Path(path) = bare(expr) else { return None };
        self.position(path.path.get_ident()?)
    }

    /// Notes what has happened to a variable, and so to those that it names a part of.
    fn degrade(&mut self, mut index: Option<usize>, state: State) {
        while let Some(variable) = index.map(|index| &mut self.variables[index]) {
            variable.state = variable.state.max(state);
            index = variable.source;
        }
    }

    fn degrade_root(&mut self, place: &mut Expr, state: State) {
        self.degrade(self.variable(forms::root(place)), state);
    }

    /// Declares the variables of `pattern` as parts of `whole`. A `mut` one is given only if it is a parameter.
    fn declare(&mut self, pattern: &mut Pat, whole: &Variable, is_parameter: bool) {
        if let Pat::Ident(binding) = pattern
            && !binding.ident.to_string().starts_with(char::is_uppercase)
        {
            let (name, is_mut) = (binding.ident.to_string(), binding.mutability.is_some());
            if is_mut && (binding.by_ref.is_some() || whole.borrows) {
                self.degrade(whole.source, State::Computed);
            }
            let part = if is_mut && !is_parameter { Variable::computed() } else { whole.clone() };
            self.variables.push(Variable { name, is_mut, ..part });
        }
        Node::Pat(pattern).children(&mut |child| {
            if let Node::Pat(inner) = child {
                self.declare(inner, whole, is_parameter);
            }
        });
    }

    /// Visits `expr`, and returns what a variable is that names it.
    fn named(&mut self, expr: &mut Expr) -> Variable {
        let start = self.reads.len();
        self.expr(expr);
        if !is_name(expr) {
            return Variable::computed();
        }
        let state = self.state_since(start, self.variables.len()).unwrap_or_default();
        let source = self.variable(forms::root(expr));
        let borrows = self.variable(expr).is_some_and(|index| self.variables[index].borrows);
        Variable { state, source, borrows, ..Variable::default() }
    }

    /// The worst state of the first `outer` variables in the reads from `start` on, or now, if any was read.
    fn state_since(&self, start: usize, outer: usize) -> Option<State> {
        let reads = self.reads[start..].iter().filter(|(index, _)| *index < outer);
        reads.map(|&(index, state)| state.max(self.variables[index].state)).max()
    }

    fn scoped(&mut self, visit: impl FnOnce(&mut Self)) {
        let outer = self.variables.len();
        visit(self);
        self.variables.truncate(outer);
    }

    fn block(&mut self, block: &mut Block) {
        self.scoped(|pass| {
            for statement in &mut block.stmts {
                match statement {
                    Stmt::Local(syn::Local { pat, init, .. }) => {
                        let whole = init.as_mut().map_or_else(Variable::computed, |init| pass.named(&mut init.expr));
                        if let Some((_, otherwise)) = init.as_mut().and_then(|init| init.diverge.as_mut()) {
                            pass.is_steered |= whole.state == State::Computed;
                            pass.expr(otherwise);
                        }
                        pass.declare(pat, &whole, false);
                    }
                    Stmt::Expr(expr, _) => pass.expr(expr),
                    Stmt::Macro(call) => pass.macro_call(&mut call.mac),
                    Stmt::Item(_) => {}
                }
            }
        });
    }

    fn expr(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Path(_) => self.reads.extend(self.variable(expr).map(|index| (index, self.variables[index].state))),
            Expr::Macro(call) => self.macro_call(&mut call.mac),
            Expr::Let(test) => {
                let whole = self.named(&mut test.expr);
                self.declare(&mut test.pat, &whole, false);
            }
            Expr::If(_) | Expr::Match(_) => self.branches(expr),
            Expr::While(_) | Expr::ForLoop(_) | Expr::Loop(_) | Expr::Closure(_) => self.repeated(expr),
            _ => {
                self.children(expr);
                self.effects(expr);
            }
        }
    }

    fn children(&mut self, expr: &mut Expr) {
        Node::Expr(expr).children(&mut |child| match child {
            Node::Expr(inner) => self.expr(inner),
            Node::Block(block) => self.block(block),
            _ => {}
        });
    }

    /// Notes what `expr` itself does to variables.
    fn effects(&mut self, expr: &mut Expr) {
        match expr {
            Expr::Assign(assignment) => self.assign(&mut assignment.left),
            Expr::Binary(binary) if forms::arithmetic(binary.op).is_some_and(|(_, assigns)| assigns) => {
                self.assign(&mut binary.left);
            }
            Expr::Reference(syn::ExprReference { mutability: Some(_), expr, .. })
            | Expr::RawAddr(syn::ExprRawAddr { expr, .. }) => self.degrade_root(expr, State::Computed),
            Expr::MethodCall(call) => {
                let name = call.method.to_string();
                if let Some(index) = self.variable(forms::root(&mut call.receiver)) {
                    let state = self.after_method(&self.variables[index], &name);
                    self.degrade(Some(index), state);
                }
                self.lend(call.args.iter_mut(), &name);
            }
            Expr::Call(call) => {
                let last = if let Expr::Path(path) = bare(&call.func) { path.path.segments.last() } else { None };
                self.lend(call.args.iter_mut(), &last.map(|last| last.ident.to_string()).unwrap_or_default());
            }
            Expr::Struct(literal) => self.lend(literal.fields.iter_mut().map(|field| &mut field.expr), ""),
            Expr::Tuple(syn::ExprTuple { elems, .. }) | Expr::Array(syn::ExprArray { elems, .. }) => {
                self.lend(elems.iter_mut(), "");
            }
            _ => {}
        }
    }

    fn assign(&mut self, place: &mut Expr) {
        match place {
            Expr::Tuple(_) | Expr::Array(_) | Expr::Struct(_) | Expr::Call(_) => {
                Node::Expr(place).children(&mut |child| {
                    if let Node::Expr(part) = child {
                        self.assign(part);
                    }
                });
            }
            _ => self.degrade_root(place, State::Computed),
        }
    }

    /// What a call of the method `name` makes of the `variable` that holds its receiver.
    fn after_method(&self, variable: &Variable, name: &str) -> State {
        let is_in = |list: &str| list.split(' ').any(|known| known == name);
        if variable.is_number || methods::is_harmless(name) || is_in(READERS) {
            State::Given
        } else if self.only_reads(name) {
            State::Shared
        } else if variable.is_mut || variable.borrows || is_in(WRITERS) || name.starts_with("fetch_") {
            State::Computed
        } else {
            State::Shared
        }
    }

    /// Whether a function of this name takes no `&mut`, by its definitions in the crate. Of another crate's, only the
    /// convention for predicates is known.
    fn only_reads(&self, name: &str) -> bool {
        let takes_mut = self.origin.and_then(|origin| origin.takes_mut(name));
        takes_mut.map_or(name.starts_with("is_") || name.starts_with("has_"), |takes_mut| !takes_mut)
    }

    /// Notes that `arguments` are handed to the function `name`, or to a new value if that is empty.
    fn lend<'e>(&mut self, arguments: impl Iterator<Item = &'e mut Expr>, name: &str) {
        for argument in arguments {
            let borrows = self.variable(argument).is_some_and(|index| self.variables[index].borrows);
            let state = if borrows && !self.only_reads(name) { State::Computed } else { State::Shared };
            self.degrade_root(argument, state);
        }
    }

    /// Visits a condition or a scrutinee with `visit`.
    fn steering<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        let (start, outer) = (self.reads.len(), self.variables.len());
        let result = visit(self);
        self.is_steered |= self.state_since(start, outer) == Some(State::Computed);
        result
    }

    /// Visits an `if` or a `match`. What one branch changes is not changed in another.
    fn branches(&mut self, expr: &mut Expr) {
        let mut after = vec![State::Given; self.variables.len()];
        match expr {
            Expr::If(syn::ExprIf { cond, then_branch, else_branch, .. }) => {
                self.scoped(|pass| {
                    pass.steering(|pass| pass.expr(cond));
                    pass.branch(&mut after, returns(then_branch), |pass| pass.block(then_branch));
                });
                if let Some((_, otherwise)) = else_branch {
                    self.branch(&mut after, leaves_function(otherwise), |pass| pass.expr(otherwise));
                }
            }
            Expr::Match(syn::ExprMatch { expr: scrutinee, arms, .. }) => {
                let whole = self.steering(|pass| pass.named(scrutinee));
                for arm in arms {
                    self.scoped(|pass| {
                        pass.declare(&mut arm.pat, &whole, false);
                        if let Pat::Guard(guarded) = &mut arm.pat {
                            pass.steering(|pass| pass.expr(&mut guarded.guard));
                        }
                        pass.branch(&mut after, leaves_function(&arm.body), |pass| pass.expr(&mut arm.body));
                    });
                }
            }
            _ => {}
        }
        for (variable, state) in self.variables.iter_mut().zip(after) {
            variable.state = variable.state.max(state);
        }
    }

    /// Visits one branch, and moves what it changes into `after`, unless it `returns`.
    fn branch(&mut self, after: &mut [State], returns: bool, visit: impl FnOnce(&mut Self)) {
        let before: Vec<_> = self.variables.iter().map(|variable| variable.state).collect();
        visit(self);
        for ((variable, before), after) in self.variables.iter_mut().zip(before).zip(after) {
            let state = std::mem::replace(&mut variable.state, before);
            // There, a `break` may come first, or `return` may only leave a closure.
            if !returns || self.repeats {
                *after = state.max(*after);
            }
        }
    }

    /// Visits a loop or a closure. The outermost is visited twice, since its end comes before its next start.
    fn repeated(&mut self, expr: &mut Expr) {
        if let Expr::ForLoop(each) = expr {
            self.steering(|pass| pass.expr(&mut each.expr));
            self.lend(std::iter::once(&mut *each.expr), "");
        }
        let outer = std::mem::replace(&mut self.repeats, true);
        for _ in 0..if outer { 1 } else { 2 } {
            self.scoped(|pass| match &mut *expr {
                Expr::While(syn::ExprWhile { cond, body, .. }) => {
                    pass.steering(|pass| pass.expr(cond));
                    pass.block(body);
                }
                Expr::ForLoop(each) => {
                    pass.declare(&mut each.pat, &Variable::computed(), false);
                    pass.block(&mut each.body);
                }
                Expr::Closure(closure) => {
                    closure.inputs.iter_mut().for_each(|input| pass.declare(input, &Variable::computed(), false));
                    pass.expr(&mut closure.body);
                }
                other => pass.children(other),
            });
        }
        self.repeats = outer;
    }

    fn macro_call(&mut self, call: &mut Macro) {
        if let Some(assertion) = Assertion::parse(call) {
            let is_precondition = self.is_precondition(assertion.condition);
            *self.found.0.entry(identity(call)).or_insert(true) &= is_precondition;
        } else if let Some(Matches { mut scrutinee, mut pattern, guard }) = Matches::parse(call) {
            let whole = self.named(&mut scrutinee);
            self.scoped(|pass| {
                pass.declare(&mut pattern, &whole, false);
                guard.into_iter().for_each(|mut guard| pass.expr(&mut guard));
            });
        } else if let Ok(mut arguments) = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated) {
            arguments.iter_mut().for_each(|argument| self.expr(argument));
            // The standard macros only read their arguments, but for the first of `write!`.
            let lent =
                if macros::may_declare(call) { usize::MAX } else { macros::name(call).starts_with("write").into() };
            for index in arguments.iter_mut().take(lent).map(|own| self.variable(forms::root(own))).collect::<Vec<_>>()
            {
                self.hand_to_macro(index);
            }
        } else {
            for token in leaves(call.tokens.clone()) {
                if let TokenTree::Ident(name) = token {
                    self.hand_to_macro(self.position(&name));
                }
            }
        }
    }

    /// Notes that a macro may do with a variable whatever its declaration allows.
    fn hand_to_macro(&mut self, index: Option<usize>) {
        let Some(index) = index else { return };
        let Variable { is_mut, borrows, state, .. } = self.variables[index];
        self.reads.push((index, state));
        self.degrade(Some(index), if is_mut || borrows { State::Computed } else { State::Shared });
    }

    fn is_precondition(&mut self, mut condition: Expr) -> bool {
        let (start, before) = (self.reads.len(), self.variables.clone());
        self.expr(&mut condition);
        let state = self.state_since(start, before.len());
        // An assertion is taken to leave cells as they are.
        let mut was_shared = false;
        for (index, (variable, before)) in self.variables.iter_mut().zip(before).enumerate() {
            was_shared |= before.state == State::Shared && self.reads[start..].iter().any(|(read, _)| *read == index);
            if variable.state == State::Shared {
                variable.state = before.state;
            }
        }
        match state {
            // `assert!(false)` says that the branches which lead to it are not taken.
            None => !self.is_steered,
            Some(state) => state != State::Computed && !(was_shared && reads_cell(Node::Expr(&mut condition))),
        }
    }
}

fn reads_cell(mut node: Node) -> bool {
    let mut found = matches!(&node, Node::Expr(Expr::MethodCall(call))
        if CELL_READERS.iter().any(|name| call.method == name) && (call.args.is_empty() || call.method == "load"));
    node.children(&mut |child| found |= reads_cell(child));
    found
}

/// Whether `block` ends in a `return` or a panic, and has no other jump that could come first.
fn returns(block: &Block) -> bool {
    let ends = match block.stmts.last() {
        Some(Stmt::Expr(last, _)) => leaves_function(last),
        Some(Stmt::Macro(last)) => macros::is_panic(&last.mac),
        _ => false,
    };
    ends && mentions(block.to_token_stream(), &["break"]).is_none()
}

fn leaves_function(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Return(_) => true,
        Expr::Macro(call) => macros::is_panic(&call.mac),
        Expr::Block(block) => returns(&block.block),
        _ => false,
    }
}

/// Whether `expr` computes nothing: it is a variable or a constant, a part or a length of one, or a tuple of these.
fn is_name(expr: &Expr) -> bool {
    match bare(expr) {
        Expr::Path(_) => true,
        Expr::Field(syn::ExprField { base: inner, .. })
        | Expr::Reference(syn::ExprReference { expr: inner, .. })
        | Expr::Unary(syn::ExprUnary { op: syn::UnOp::Deref(_), expr: inner, .. }) => is_name(inner),
        Expr::MethodCall(call) => call.method == "len" && is_name(&call.receiver),
        Expr::Tuple(tuple) => tuple.elems.iter().all(is_name),
        other => forms::is_constant(other),
    }
}
