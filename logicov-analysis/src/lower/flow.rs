//! The path condition: on which inputs the code being walked runs, and on which it has failed.

use logicov_core::logic::{Force, Next, Point, PointKind};
use proc_macro2::{Literal, TokenStream};

use super::value::Value;
use super::{Lowerer, text};
use crate::solve::{PointFacts, Term};

pub(super) struct Flow {
    /// The innermost [`Lowerer::branch`] is entered.
    entered: Term,
    /// Once entered, control gets this far.
    pub here: Term,
    /// Once entered, the code so far panics or overflows.
    pub fails: Term,
    /// What has been returned so far.
    pub result: Value,
    /// The number of `return`, `break`, `continue` and `?` so far.
    pub jumps: usize,
    /// The number of `break` so far.
    pub breaks: usize,
    /// Whether `return` and `?` leave a closure rather than the function.
    pub in_closure: bool,
}

impl Default for Flow {
    fn default() -> Self {
        Self {
            entered: Term::TRUE,
            here: Term::TRUE,
            fails: Term::FALSE,
            result: Value::Never,
            jumps: 0,
            breaks: 0,
            in_closure: false,
        }
    }
}

/// An index as a token.
pub(super) fn index(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}

impl Lowerer<'_> {
    /// The condition under which control is here.
    pub(super) fn reached(&mut self) -> Term {
        self.values.terms.and(self.flow.entered, self.flow.here)
    }

    /// Control goes on only where `condition` holds.
    pub(super) fn narrow(&mut self, condition: Term) {
        self.flow.here = self.values.terms.and(self.flow.here, condition);
    }

    /// The code panics where `condition` holds.
    pub(super) fn fail_if(&mut self, condition: Term) {
        if condition == Term::TRUE {
            self.connect(Next::Nowhere);
        }
        let terms = &mut self.values.terms;
        let fails_here = terms.and(self.flow.here, condition);
        self.flow.fails = terms.or(self.flow.fails, fails_here);
        self.flow.here = terms.and_not(self.flow.here, condition);
    }

    /// The code may panic, for all that can be seen.
    pub(super) fn may_fail(&mut self) {
        let unknown = self.values.terms.unknown(logicov_core::logic::Sort::BOOL);
        self.fail_if(unknown);
    }

    /// Control may go elsewhere, for all that can be seen.
    pub(super) fn may_leave(&mut self) {
        let stays = self.values.terms.likely();
        self.narrow(stays);
    }

    pub(super) fn has_effect(&mut self, force: Force) {
        self.effect = self.effect.max(force);
    }

    /// Walks code that runs only where `condition` holds. Also returns the condition under which
    /// that code gets to its end if it is run, whether or not `condition` holds.
    pub(super) fn branch<T>(&mut self, condition: Term, walk: impl FnOnce(&mut Self) -> T) -> (T, Term) {
        let Flow { entered, here, fails, .. } = self.flow;
        let taken = self.values.terms.and(here, condition);
        self.flow.entered = self.values.terms.and(entered, taken);
        (self.flow.here, self.flow.fails) = (Term::TRUE, Term::FALSE);
        let result = walk(self);
        let (terms, completes) = (&mut self.values.terms, self.flow.here);
        let (fails_inside, stops) = (terms.and(taken, self.flow.fails), terms.and_not(condition, completes));
        (self.flow.entered, self.flow.here, self.flow.fails) =
            (entered, terms.and_not(here, stops), terms.or(fails, fails_inside));
        (result, completes)
    }

    /// Walks one outcome of a branch point. Also says whether it leads only to a panic.
    pub(super) fn outcome(&mut self, condition: Term, walk: impl FnOnce(&mut Self) -> Value) -> (Value, bool) {
        let (jumps, decisions, points) = (self.flow.jumps, self.decisions.len(), self.points.len());
        let (value, _) = self.branch(condition, walk);
        let fatal = matches!(value, Value::Never) && self.flow.jumps == jumps;
        if fatal {
            for decision in &mut self.decisions[decisions..] {
                decision.fatal = true;
            }
            for point in &mut self.points[points..] {
                point.fatal = true;
            }
        }
        (value, fatal)
    }

    /// Adds a point that is reached where control is here and `condition` holds.
    pub(super) fn point(&mut self, kind: PointKind, tokens: TokenStream, text: String, condition: Term) -> usize {
        let reached = self.reached();
        self.points.push(PointFacts { reached: self.values.terms.and(reached, condition), fatal: false });
        self.model.points.push(Point { role: self.role, kind, text, line: text::line(&tokens) });
        self.sources.points.push(tokens);
        self.points.len() - 1
    }

    /// Control leaves with `value` as the result.
    pub(super) fn leave(&mut self, value: &Value) -> Value {
        if !self.flow.in_closure {
            let reached = self.reached();
            self.flow.result = self.values.choose(reached, value, &self.flow.result);
            self.connect(Next::Exit);
        }
        self.jump()
    }

    /// Control goes on elsewhere.
    pub(super) fn jump(&mut self) -> Value {
        self.flow.jumps += 1;
        self.flow.here = Term::FALSE;
        self.has_effect(Force::Carefully);
        Value::Never
    }
}
