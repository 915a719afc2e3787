//! The walk over a function's syntax. It drives the evaluator, the model builder and the instrumenter.
//!
//! Each module here lowers one kind of syntax in place, and comes back to [`Walk::expr`] for what is inside it.

mod assertions;
pub(super) mod block;
pub(super) mod callees;
pub(super) mod calls;
mod control;
pub(super) mod graph;
mod items;
pub(super) mod knowledge;
mod loops;
mod macro_scope;
mod macros;
pub(super) mod mutate;
mod operand;
pub(super) mod operators;
mod other_macros;

use logicov_core::logic::{Construct, Next, PointKind, Role, Sort};
use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::{Expr, Pat};

use self::callees::Callees;
use self::macro_scope::MacroScope;
use super::decision::{self, connective};
use super::model::ModelBuilder;
use super::preconditions::Preconditions;
use super::{Function, Reading};
use crate::instrument::{Instrumenter, Tap, tree};
use crate::solve::Term;
use crate::symbolic::{Evaluator, Mark, Namespace, Premises, Standing, Value, patterns};
use crate::tokens::macros::unmarked;
use crate::tokens::{bare, forms, has_decision, leaves, lone_names, render};

/// Whether an expression's value is the function's result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Position {
    Inner,
    Result,
}

/// A parameter, with the value of its argument.
pub(super) struct Argument {
    pub pattern: Pat,
    pub value: Value,
    /// Whether its type holds a `&mut`.
    pub mutable: bool,
}

/// Code that takes arguments: the function, a closure in the attribute, or a callee.
pub(super) struct Routine {
    pub role: Role,
    pub returns_bool: bool,
    /// Its parameters and its body.
    pub tokens: TokenStream,
    /// The items that it can name.
    pub namespace: Namespace,
}

/// What a routine does, symbolically.
pub(super) struct Behaviour {
    pub result: Value,
    /// It panics or overflows.
    pub fails: Term,
    /// It overflows.
    pub overflows: Term,
    /// It gets to a loop.
    pub loops: Term,
}

/// What the code being walked stands in.
#[derive(Clone, Copy)]
pub(super) struct Surroundings {
    pub role: Role,
    pub returns_bool: bool,
    /// Whether `return` and `?` leave a closure or a nested function rather than the routine.
    pub in_closure: bool,
    /// The moment at which the innermost closure began, if there is one.
    pub closure: Option<Mark>,
    /// Whether mutants are made of it.
    pub mutates: bool,
}

/// One walk.
pub(super) struct Walk<'a> {
    pub function: &'a Function<'a>,
    pub eval: Evaluator<'a>,
    pub model: ModelBuilder,
    pub probe: Instrumenter<'a>,
    /// The functions of the crate, if calls of them are read.
    pub callees: Option<Callees<'a>>,
    preconditions: Preconditions,
    /// The condition that the routine so far gets to a loop, which may not end.
    pub loops: Term,
    around: Surroundings,
    /// Whether the probe has mutants, in any part of it.
    has_mutants: bool,
    macros: MacroScope<'a>,
    /// The names of the nested functions beside and around the one being walked. Outside any, there are none.
    nested: Vec<String>,
    /// The number of `match` arms in the routine so far.
    arms: usize,
    /// The label, if any, of each `break` whose loop or block is still being walked.
    breaks: Vec<Option<String>>,
}

impl<'a> Walk<'a> {
    pub fn new(function: &'a Function<'a>, is_unsafe: bool, reading: Reading) -> Self {
        let (mutates, presumes) = (reading == Reading::Mutated, reading == Reading::Presumed);
        let Function { signature, owner, body, .. } = *function;
        let words: Vec<_> = leaves(body.to_token_stream()).map(|token| token.to_string()).collect();
        let has_cfg = words.windows(2).any(|pair| pair[0] == "#" && pair[1].starts_with("cfg"));
        let standing = function.origin.map(|origin| Standing { origin, signature, owner, has_cfg });
        Self {
            function,
            eval: Evaluator::new(Premises {
                types: function.types,
                is_unsafe,
                presumes,
                is_only_shown: function.purpose.records,
                standing,
            }),
            model: ModelBuilder::default(),
            probe: Instrumenter::new(&function.purpose.subject, function.purpose.records),
            callees: None,
            preconditions: Preconditions::of(function),
            loops: Term::FALSE,
            around: Surroundings { role: Role::Body, returns_bool: false, in_closure: false, closure: None, mutates },
            has_mutants: mutates,
            macros: MacroScope::new(function),
            nested: Vec::new(),
            arms: 0,
            breaks: Vec::new(),
        }
    }

    pub fn around(&self) -> Surroundings {
        self.around
    }

    /// Walks `routine`, which takes `arguments` under the names in `patterns`.
    pub fn routine<'p>(
        &mut self,
        routine: Routine,
        patterns: impl Iterator<Item = &'p Pat>,
        arguments: &[Argument],
        walk: impl FnOnce(&mut Self),
    ) -> Behaviour {
        let Routine { role, returns_bool, tokens, namespace } = routine;
        (self.around, self.arms) = (Surroundings { role, returns_bool, ..self.around }, 0);
        self.eval.begin(lone_names(tokens), namespace);
        for (pattern, argument) in patterns.zip(arguments) {
            patterns::declare(&mut self.eval, pattern, &argument.value, argument.mutable);
        }
        walk(self);
        self.model.promote_unused_folds(self.eval.terms());
        let (result, fails, overflows) = self.eval.end();
        Behaviour { result, fails, overflows, loops: std::mem::replace(&mut self.loops, Term::FALSE) }
    }

    /// Lowers `expr` in place, and returns its value.
    pub fn expr(&mut self, expr: &mut Expr) -> Value {
        self.expr_at(expr, Position::Inner)
    }

    pub fn expr_at(&mut self, expr: &mut Expr, position: Position) -> Value {
        let is_cfg = |attribute: &syn::Attribute| attribute.path().is_ident("cfg");
        if self.model.is_refused() {
            return self.eval.fresh();
        } else if forms::attributes(expr).is_some_and(|all| all.iter().any(is_cfg)) {
            self.unseen(&expr.to_token_stream(), expr);
            loops::hidden_breaks(self, expr.to_token_stream(), false);
            return self.opaque_code();
        }
        let value = match expr {
            Expr::Paren(syn::ExprParen { expr: inner, .. }) | Expr::Group(syn::ExprGroup { expr: inner, .. }) => {
                let value = self.expr_at(inner, position);
                tree::own_parentheses(expr);
                value
            }
            Expr::Block(syn::ExprBlock { label: None, block, .. }) | Expr::Unsafe(syn::ExprUnsafe { block, .. }) => {
                block::block(self, block, position)
            }
            Expr::If(_) => control::if_else(self, expr, position),
            Expr::Match(_) => control::match_arms(self, expr, position),
            _ if position == Position::Result => control::returned(self, expr),
            _ if connective::is_decision(&self.eval, expr) => {
                Value::Scalar(decision::decision(self, expr, Construct::Value).value)
            }
            _ => operand::operand(self, expr),
        };
        if self.eval.path().take_dead_end() {
            self.model.graph().connect(Next::Nowhere);
        }
        value
    }

    /// Lowers an expression that a pattern takes apart. Also says whether its parts may be `&mut`.
    pub fn scrutinee(&mut self, expr: &mut Expr) -> (Value, bool) {
        let (mark, outer) = (self.eval.scope().mark(), self.eval.scope_mut().replace_lends(false));
        let is_computed = matches!(bare(expr), Expr::Binary(_) | Expr::Cast(_));
        let value = self.expr(expr);
        let lends = self.eval.scope_mut().replace_lends(outer);
        (value, !is_computed && (lends | self.eval.forget_lent(mark)))
    }

    /// Code that is left as it is, and may do anything.
    pub fn opaque_code(&mut self) -> Value {
        let eval = &mut self.eval;
        eval.forget_mutable();
        let stays = eval.terms().likely();
        eval.narrow(stays);
        eval.may_fail();
        let (value, returns) = (eval.fresh(), eval.terms().unknown(Sort::BOOL));
        if !self.around.in_closure {
            eval.return_if(returns, &value);
        }
        eval.fresh()
    }

    /// Whether `code` visibly holds a decision.
    pub fn has_decision(&self, code: &TokenStream) -> bool {
        has_decision(code.clone(), &|operand| connective::is_bool(&self.eval, operand))
    }

    /// Notes a gap at `whole` if `code`, a part of it that is left as it is, holds a decision.
    pub fn unseen(&mut self, code: &TokenStream, whole: &dyn ToTokens) {
        if self.around.role == Role::Body && self.has_decision(code) {
            let text = unmarked(&render(whole.to_token_stream()));
            self.point(PointKind::Unseen, whole.to_token_stream(), Some(text), Term::TRUE);
        }
    }

    /// Whether a call of a function with this `name` may lead back to the code being walked.
    pub fn may_recurse(&self, name: &str) -> bool {
        self.function.signature.ident == name || self.nested.iter().any(|own| own == name)
    }

    /// Control leaves with `value` as the result.
    pub fn leave(&mut self, value: &Value) {
        if !self.around.in_closure {
            let reached = self.eval.reached();
            self.eval.return_if(reached, value);
            self.model.graph().connect(Next::Exit);
        }
        self.eval.path().jump();
    }

    /// Notes that code of this `name`, which is not understood, is called here.
    fn note_call(&mut self, name: &str) {
        if self.around.role == Role::Body {
            self.model.add_call(name, self.eval.reached());
        }
    }

    /// Adds a point at `tokens`, which is reached where control is here and `condition` holds.
    pub fn point(&mut self, kind: PointKind, tokens: TokenStream, text: Option<String>, condition: Term) -> usize {
        let (here, text) = (self.eval.reached(), text.unwrap_or_else(|| render(tokens.clone())));
        self.model.add_point(self.around.role, kind, tokens, text, self.eval.terms().and(here, condition))
    }

    /// The means to look at `operand` in the probe. They have to be taken before it is lowered.
    pub fn tap(&self, operand: &Expr) -> Tap {
        let is_integer = |binding: &crate::symbolic::Binding| self.eval.is_integer(binding.value());
        let mut tap = Tap::new(operand, |index| {
            !self.function.is_generic() && self.eval.scope().variable(index).is_some_and(is_integer)
        });
        if tap.is_repeated() {
            tap.rewrite_elements(|own| knowledge::announcement(self, own).map_or((), |made| made.put_into(own)));
        }
        tap
    }

    /// Walks code that stands in other surroundings.
    pub fn within<T>(&mut self, around: Surroundings, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.around, around);
        let result = walk(self);
        self.around = outer;
        result
    }

    /// Walks code that has to stay as it is, if `applies`: rustc evaluates it, or takes a type from it.
    pub fn unmutated<T>(&mut self, applies: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        self.within(Surroundings { mutates: self.around.mutates && !applies, ..self.around }, walk)
    }

    /// Walks code in a scope of its own.
    pub fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.eval.scope().mark();
        let result = walk(self);
        self.eval.scope_mut().close(mark);
        result
    }

    /// Walks code that no path of the graph leads through, if `applies`.
    pub fn aside<T>(&mut self, applies: bool, walk: impl FnOnce(&mut Self) -> T) -> T {
        let outer = applies.then(|| self.model.graph().set_aside());
        let result = walk(self);
        if let Some(outer) = outer {
            self.model.graph().resume(outer);
        }
        result
    }

    /// Walks code that runs only where `condition` holds. Also returns the condition under which
    /// that code gets to its end if it is run, whether or not `condition` holds.
    pub fn branch<T>(&mut self, condition: Term, walk: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        let outer = self.eval.enter(condition);
        let result = walk(self);
        (result, self.eval.exit(outer, condition))
    }

    /// Walks one outcome of a branch point. Also says whether it leads only to a panic.
    pub fn outcome(&mut self, condition: Term, walk: impl FnOnce(&mut Self) -> Value) -> (Value, bool) {
        let (jumps, extent) = (self.eval.path().jumps(), self.model.extent());
        let (value, _) = self.branch(condition, walk);
        let fatal = value == Value::Never && self.eval.path().jumps() == jumps;
        if fatal {
            self.model.mark_fatal_since(extent);
        }
        (value, fatal)
    }

    /// Walks code that may run any number of times, as one run from a state that is not known. Where
    /// `first` holds, that state is the one before it.
    pub fn repeated(&mut self, first: Term, walk: impl FnOnce(&mut Self)) {
        self.eval.forget_mutable_unless(first);
        let (runs, jumps) = (self.eval.terms().likely(), self.eval.path().jumps());
        let outer = self.eval.enter(runs);
        self.scoped(walk);
        self.eval.exit(outer, runs);
        self.eval.path().rejoin(outer);
        self.eval.forget_mutable();
        if self.eval.path().jumps() != jumps {
            self.opaque_code();
        }
    }
}
