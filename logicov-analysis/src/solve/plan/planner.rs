//! Asking questions about a function in one build configuration: concrete values first, then the
//! boolean structure, then the bits.

use batsat::Lit;
use logicov_core::logic::{ByView, Model, Pool};
use logicov_core::suite::{Plan, PlannedRow, Seed};

use crate::solve::facts::RowTerms;
use crate::solve::sat::Solver;
use crate::solve::sat::repair;
use crate::solve::sat::{Answer, Purpose};
use crate::solve::{Facts, Term};

/// The indices of the two solvers.
pub(super) const STRUCTURE: usize = 0;
pub(super) const EXACT: usize = 1;

pub(super) struct Planner<'a> {
    pub model: &'a Model,
    pub facts: &'a Facts,
    /// The parameters' types and the configuration.
    given: Term,
    /// What a witness needs beyond being admitted.
    pub returns: Term,
    pub rows: &'a ByView<RowTerms>,
    /// Made on first use: many functions need neither.
    solvers: [Option<Solver<'a>>; 2],
    /// The feasible rows found so far, with the values of all terms.
    pub pools: ByView<Pool<Vec<u128>>>,
    /// Whether an outcome leads only to a panic, where that has been asked.
    pub fatal: ByView<bool>,
    /// The last values found. The next witness is usually a small repair away.
    latest: Vec<u128>,
    /// The steps that each search of a truth table took.
    #[cfg(test)]
    pub searches: Vec<usize>,
}

impl<'a> Planner<'a> {
    pub fn new(model: &'a Model, facts: &'a Facts, rows: &'a ByView<RowTerms>, given: Term, returns: Term) -> Self {
        Self {
            model,
            facts,
            given,
            returns,
            rows,
            solvers: [None, None],
            pools: ByView::default(),
            fatal: ByView::default(),
            latest: Vec::new(),
            #[cfg(test)]
            searches: Vec::new(),
        }
    }

    pub fn solver(&mut self, which: usize) -> &mut Solver<'a> {
        self.solvers[which].get_or_insert_with(|| Solver::new(self.facts, self.given, self.returns, which == STRUCTURE))
    }

    /// Adds the arguments in `values` to `plan`, and returns the index of that seed.
    pub fn add_seed(&self, plan: &mut Plan, values: &[u128], row: Option<PlannedRow>, exact: bool) -> usize {
        let Facts { terms, parameters, admitted, .. } = self.facts;
        let exact = exact && [self.given, *admitted, self.returns].into_iter().all(|term| terms.is_exact(term));
        plan.seeds.push(Seed {
            arguments: parameters.iter().map(|shape| shape.hint(terms, values)).collect(),
            row,
            exact,
        });
        plan.seeds.len() - 1
    }

    /// Values for all terms under which each of `wanted` has its value, found without SAT.
    pub fn repair(&mut self, reached: Term, wanted: impl Iterator<Item = (Term, bool)>) -> Option<Vec<u128>> {
        let Facts { terms, admitted, wishes, .. } = self.facts;
        let standing = [self.given, *admitted].into_iter().chain(wishes.first().copied()).chain([reached]);
        let all = standing.map(|term| (term, true)).chain(wanted).chain([(self.returns, true)]).collect::<Vec<_>>();
        self.latest = repair(terms, &all, self.latest.clone())?;
        Some(self.latest.clone())
    }

    /// The values for each of `sides` copies, or none if the budget runs out; or the index of the
    /// solver that refutes the `demands`.
    pub fn solve(&mut self, sides: usize, demands: impl Fn(&mut Solver) -> Vec<Lit>) -> Result<Vec<Vec<u128>>, usize> {
        let structure = self.solver(STRUCTURE);
        if structure.gates.affords(Purpose::Verdict) {
            let assumptions = demands(structure);
            if structure.refutes(&assumptions) {
                return Err(STRUCTURE);
            }
        }
        let exact = self.solver(EXACT);
        if !exact.gates.affords(Purpose::Verdict) {
            return Ok(Vec::new());
        }
        let assumptions = demands(exact);
        exact
            .witness(&assumptions, sides)
            .or_else(|answer| if answer == Answer::No { Err(EXACT) } else { Ok(Vec::new()) })
    }

    /// The values of one witness on which `condition` holds, with the same other outcomes as [`solve`](Self::solve).
    pub fn satisfy(&mut self, condition: Term) -> Result<Option<Vec<u128>>, usize> {
        match self.repair(condition, std::iter::empty()) {
            None => self.solve(1, |solver| solver.witnessed(0, condition)).map(|mut all| all.pop()),
            values => Ok(values),
        }
    }
}
