//! The path condition: on which inputs the code being walked runs, and on which it has failed.

use crate::solve::{Term, Terms};

/// Where control is, and what has happened on the way there.
pub(crate) struct PathCondition {
    now: Branch,
    /// The number of `return`s, `break`s, `continue`s and `?`s so far. If it differs after some code, that code has one.
    jumps: usize,
    /// Whether the code walked since [`replace_unforcible`](Self::replace_unforcible) assigns, or may recurse.
    is_unforcible: bool,
    /// Whether the code has panicked for certain since that was last asked.
    dead_end: bool,
}

/// The state of one branch of the code.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    /// The branch is entered.
    entered: Term,
    /// Once it is entered, control gets this far.
    here: Term,
    /// Once it is entered, its code so far panics or overflows.
    fails: Term,
    /// Once it is entered, its code so far overflows.
    overflows: Term,
}

impl Branch {
    const START: Self = Self { entered: Term::TRUE, here: Term::TRUE, fails: Term::FALSE, overflows: Term::FALSE };
}

impl Default for PathCondition {
    fn default() -> Self {
        Self { now: Branch::START, jumps: 0, is_unforcible: false, dead_end: false }
    }
}

impl PathCondition {
    pub(super) fn reached(&self, terms: &mut Terms) -> Term {
        terms.and(self.now.entered, self.now.here)
    }

    pub(super) fn fails(&self) -> Term {
        self.now.fails
    }

    pub(super) fn overflows(&self) -> Term {
        self.now.overflows
    }

    pub(super) fn narrow(&mut self, terms: &mut Terms, condition: Term) {
        self.now.here = terms.and(self.now.here, condition);
    }

    pub(super) fn fail_if(&mut self, terms: &mut Terms, condition: Term) {
        let fails_here = terms.and(self.now.here, condition);
        self.now.fails = terms.or(self.now.fails, fails_here);
        self.now.here = terms.and_not(self.now.here, condition);
        self.dead_end |= condition == Term::TRUE;
    }

    pub(super) fn overflow_if(&mut self, terms: &mut Terms, condition: Term) {
        let overflows_here = terms.and(self.now.here, condition);
        self.now.overflows = terms.or(self.now.overflows, overflows_here);
    }

    pub(super) fn enter(&mut self, terms: &mut Terms, condition: Term) -> Branch {
        let taken = terms.and(self.now.here, condition);
        let inner = Branch { entered: terms.and(self.now.entered, taken), ..Branch::START };
        std::mem::replace(&mut self.now, inner)
    }

    pub(super) fn exit(&mut self, terms: &mut Terms, outer: Branch, condition: Term) -> Term {
        let (taken, completes) = (terms.and(outer.here, condition), self.now.here);
        let (fails_inside, stops) = (terms.and(taken, self.now.fails), terms.and_not(condition, completes));
        let overflows_inside = terms.and(taken, self.now.overflows);
        self.now = Branch {
            entered: outer.entered,
            here: terms.and_not(outer.here, stops),
            fails: terms.or(outer.fails, fails_inside),
            overflows: terms.or(outer.overflows, overflows_inside),
        };
        completes
    }

    /// Control gets here wherever it got to the start of the branch that was entered from `outer`.
    pub fn rejoin(&mut self, outer: Branch) {
        self.now.here = outer.here;
    }

    /// Control goes on elsewhere.
    pub fn jump(&mut self) {
        self.jumps += 1;
        self.now.here = Term::FALSE;
    }

    pub fn jumps(&self) -> usize {
        self.jumps
    }

    /// The jumps since there were `before` stay inside a closure.
    pub fn contain_jumps(&mut self, before: usize) {
        self.jumps = before;
    }

    /// The code is never to be run where the function skips it.
    pub fn forbid_forcing(&mut self) {
        self.is_unforcible = true;
    }

    /// Starts afresh with `is_unforcible`, and returns what holds of the code so far.
    pub fn replace_unforcible(&mut self, is_unforcible: bool) -> bool {
        std::mem::replace(&mut self.is_unforcible, is_unforcible)
    }

    /// Whether the code has panicked for certain since this was last asked.
    pub fn take_dead_end(&mut self) -> bool {
        std::mem::take(&mut self.dead_end)
    }
}
