//! Boolean gates on top of the SAT solver, and its step budget.

use std::cell::Cell;
use std::collections::HashMap;

use batsat::{Callbacks, ClauseKind, Lit, Solver, SolverInterface, SolverOpts, lbool};
use logicov_core::logic::{Algebra, Connective};

/// The work that one query may do, and all queries together. A conflict counts as the number of
/// variables, which is about what it costs to get from one to the next.
const QUERY_WORK: u64 = 2_000_000;
const TOTAL_WORK: u64 = 12_000_000;
/// The assignments that all queries together may make, at most one per variable and query. Each query
/// of a wide decision may be easy, but there are as many as it has clauses, and each is as large.
const TOTAL_ASSIGNMENTS: u64 = 4_500_000;

/// The result of a query.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Yes,
    No,
    /// The budget ran out.
    Unknown,
}

/// What a query is for. Each leaves a third of the assignments to the one before it.
#[derive(Clone, Copy)]
pub enum Purpose {
    /// To tell whether a requirement can be met.
    Verdict,
    /// To say why it cannot.
    Reason,
    /// To meet it with fewer rows.
    Economy,
}

#[derive(Default)]
struct Budget {
    conflicts_left: Cell<u64>,
}

impl Callbacks for Budget {
    fn on_new_clause(&mut self, _: &[Lit], kind: ClauseKind) {
        if matches!(kind, ClauseKind::Learnt) {
            self.conflicts_left.set(self.conflicts_left.get().saturating_sub(1));
        }
    }

    fn stop(&self) -> bool {
        self.conflicts_left.get() == 0
    }
}

pub struct Gates {
    solver: Solver<Budget>,
    truth: Lit,
    built: HashMap<(bool, Lit, Lit), Lit>,
    work_left: u64,
    assignments_left: u64,
    #[cfg(test)]
    pub queries: usize,
}

impl Gates {
    pub fn new() -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Budget::default());
        let truth = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![truth]);
        Self {
            solver,
            truth,
            built: HashMap::new(),
            work_left: TOTAL_WORK,
            assignments_left: TOTAL_ASSIGNMENTS,
            #[cfg(test)]
            queries: 0,
        }
    }

    /// The number of variables so far.
    pub fn size(&self) -> usize {
        self.solver.num_vars() as usize
    }

    pub fn bit(&self, value: bool) -> Lit {
        self.truth ^ !value
    }

    /// A new literal, which the solver tries as false first.
    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), false)
    }

    pub fn require(&mut self, any_of: &[Lit]) {
        self.solver.add_clause_reuse(&mut any_of.to_vec());
    }

    pub fn and(&mut self, a: Lit, b: Lit) -> Lit {
        let (a, b) = (a.min(b), a.max(b));
        if a == !self.truth || a == !b {
            return !self.truth;
        } else if a == self.truth || a == b {
            return b;
        }
        self.gate(false, a, b, |out| [vec![!out, a], vec![!out, b], vec![out, !a, !b]].into())
    }

    pub fn or(&mut self, a: Lit, b: Lit) -> Lit {
        !self.and(!a, !b)
    }

    pub fn xor(&mut self, a: Lit, b: Lit) -> Lit {
        let flipped = a.sign() != b.sign();
        let (a, b) = (Lit::new(a.var().min(b.var()), true), Lit::new(a.var().max(b.var()), true));
        let plain = if a == b {
            !self.truth
        } else if a == self.truth {
            !b
        } else {
            self.gate(true, a, b, |out| {
                [[!out, a, b], [!out, !a, !b], [out, !a, b], [out, a, !b]].map(Vec::from).into()
            })
        };
        plain ^ flipped
    }

    pub fn choose(&mut self, condition: Lit, then: Lit, otherwise: Lit) -> Lit {
        if then == otherwise {
            return then;
        }
        let (then, otherwise) = (self.and(condition, then), self.and(!condition, otherwise));
        self.or(then, otherwise)
    }

    fn gate(&mut self, is_xor: bool, a: Lit, b: Lit, clauses: impl FnOnce(Lit) -> Vec<Vec<Lit>>) -> Lit {
        *self.built.entry((is_xor, a, b)).or_insert_with(|| {
            let out = Lit::new(self.solver.new_var_default(), true);
            for mut clause in clauses(out) {
                self.solver.add_clause_reuse(&mut clause);
            }
            out
        })
    }

    /// Whether there is budget left for this `purpose`.
    pub fn affords(&self, purpose: Purpose) -> bool {
        self.assignments_left > TOTAL_ASSIGNMENTS / 3 * purpose as u64
    }

    /// Whether all of `assumptions` can hold.
    pub fn solve(&mut self, assumptions: &[Lit]) -> Answer {
        if !self.affords(Purpose::Verdict) {
            return Answer::Unknown;
        }
        #[cfg(test)]
        (self.queries += 1);
        let before = self.solver.num_propagations();
        let conflict_cost = self.size().max(100) as u64;
        let allowed = (self.work_left.min(QUERY_WORK) / conflict_cost).max(2);
        self.solver.cb().conflicts_left.set(allowed);
        let answer = self.solver.solve_limited(assumptions);
        let spent = allowed - self.solver.cb().conflicts_left.get();
        self.work_left = self.work_left.saturating_sub(spent * conflict_cost);
        let assigned = (self.solver.num_propagations() - before).min(self.size() as u64);
        self.assignments_left = self.assignments_left.saturating_sub(assigned + assumptions.len() as u64);
        match answer {
            _ if answer == lbool::TRUE => Answer::Yes,
            _ if answer == lbool::FALSE => Answer::No,
            _ => Answer::Unknown,
        }
    }

    /// The value of `literal` in the last [`Answer::Yes`].
    pub fn value(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }

    /// Whether the last [`Answer::No`] rests on `assumption`.
    pub fn rests_on(&self, assumption: Lit) -> bool {
        self.solver.unsat_core_contains_var(assumption.var())
    }
}

impl Algebra for Gates {
    type Bit = Lit;

    fn constant(&mut self, value: bool) -> Lit {
        self.bit(value)
    }

    fn join(&mut self, connective: Connective, left: Lit, right: Lit) -> Lit {
        match connective {
            Connective::And => self.and(left, right),
            Connective::Or => self.or(left, right),
            Connective::Xor => self.xor(left, right),
        }
    }

    fn negate(&mut self, bit: Lit) -> Lit {
        !bit
    }
}

#[cfg(test)]
mod tests;
