//! From requirements to a plan: a verdict for each, and arguments for as few rows as will do.

use std::collections::BTreeMap;

use super::facts::RowTerms;
use super::gates::Answer;
use super::query::Solver;
use super::repair::repair;
use super::{Facts, Term, explain};
use crate::criteria::{Criterion, Requirement, Rung};
use crate::logic::{Goal, Link, Model, Pool, RowGoal, View, sensitizing_rows};
use crate::suite::{Entry, Plan, PlannedRow, Policy, Seed};

/// The configuration options whose every combination is planned for. Further ones are unknowns.
const MAX_OPTIONS: usize = 4;

/// A build configuration: the value of each of the first few [`Facts::options`].
pub type World = Vec<bool>;

/// A plan, and what only the macro needs to know about it.
#[derive(Debug)]
pub struct Solution {
    /// The plan.
    pub plan: Plan,
    /// One remark per requirement.
    pub remarks: Vec<Remark>,
}

/// What the macro needs to know about a requirement beyond its [`Entry`].
#[derive(Clone, Debug, Default)]
pub struct Remark {
    /// If it is infeasible, the strongest weaker criterion that is not known to be.
    pub weaker: Option<Criterion>,
    /// The configurations that make it infeasible, although others do not.
    pub cut_off: Vec<World>,
}

/// Plans criteria for one function.
pub struct Planner<'a> {
    worlds: Vec<(World, Build<'a>)>,
}

impl<'a> Planner<'a> {
    /// A planner for the function that `model` and `facts` describe.
    pub fn new(model: &'a Model, facts: &'a mut Facts) -> Self {
        let mut rows = BTreeMap::new();
        for (index, decision) in model.covered_decisions() {
            for view in [View::Clauses, View::Conditions] {
                rows.insert((index, view), RowTerms::new(&mut facts.terms, decision, &facts.decisions[index], view));
            }
        }
        let mut worlds = vec![(World::new(), facts.domain)];
        for &option in facts.options.iter().take(MAX_OPTIONS) {
            let split = |(world, given): (World, Term)| {
                let (on, off) = (facts.terms.and(given, option), facts.terms.and_not(given, option));
                [([&world[..], &[true]].concat(), on), ([&world[..], &[false]].concat(), off)]
            };
            worlds = worlds.into_iter().flat_map(split).collect();
        }
        let facts = &*facts;
        let build = |given| Build {
            model,
            facts,
            given,
            rows: rows.clone(),
            solvers: [None, None],
            pools: BTreeMap::new(),
            latest: Vec::new(),
        };
        Self { worlds: worlds.into_iter().map(|(world, given)| (world, build(given))).collect() }
    }

    /// Plans `requirements`, which `criterion` gave, except those that are `waived`.
    pub fn plan(
        &mut self,
        criterion: Criterion,
        policy: Policy,
        requirements: &[Requirement],
        waived: &[bool],
    ) -> Solution {
        let mut plan = Plan { criterion, policy, entries: Vec::new(), seeds: Vec::new() };
        let by_world: Vec<_> =
            self.worlds.iter_mut().map(|(_, build)| build.plan(&mut plan, requirements, waived)).collect();
        let mut remarks = Vec::new();
        for index in 0..requirements.len() {
            let rank = |entry: &Entry| match entry {
                Entry::Open { rung, .. } => *rung,
                Entry::Infeasible(_) => usize::MAX,
                _ => usize::MAX - 1,
            };
            let Some((entry, weaker)) = by_world.iter().map(|all| &all[index]).min_by_key(|(entry, _)| rank(entry))
            else {
                continue;
            };
            let worse = self
                .worlds
                .iter()
                .zip(&by_world)
                .filter(|(_, all)| rank(&all[index].0) > rank(entry).max(requirements[index].rungs.len()));
            remarks.push(Remark { weaker: *weaker, cut_off: worse.map(|((world, _), _)| world.clone()).collect() });
            plan.entries.push(entry.clone());
        }
        Solution { plan, remarks }
    }
}

/// What is known about one goal.
enum Finding {
    /// It may be feasible. For a point, these values reach it; rows are in their pool.
    Open(Option<Vec<u128>>),
    /// The solver with this index refuted it.
    Refuted(usize),
}

const STRUCTURE: usize = 0;
const EXACT: usize = 1;

/// The planner for one build configuration.
struct Build<'a> {
    model: &'a Model,
    facts: &'a Facts,
    given: Term,
    rows: BTreeMap<(usize, View), RowTerms>,
    /// Made on first use: many functions need neither.
    solvers: [Option<Solver<'a>>; 2],
    /// The feasible rows found for the current criterion, with the values of all terms.
    pools: BTreeMap<(usize, View), Pool<Vec<u128>>>,
    /// The last values found. The next row is usually a small repair away.
    latest: Vec<u128>,
}

impl<'a> Build<'a> {
    /// Adds seeds to `plan`, and returns an entry and a weaker criterion for each requirement.
    fn plan(
        &mut self,
        plan: &mut Plan,
        requirements: &[Requirement],
        waived: &[bool],
    ) -> Vec<(Entry, Option<Criterion>)> {
        self.pools.clear();
        let decide =
            |(requirement, &waived)| if waived { (Entry::Waived, None) } else { self.decide(plan, requirement) };
        let mut entries: Vec<_> = requirements.iter().zip(waived).map(decide).collect();
        // The two requirements that `gacc` has for a clause are relaxed together.
        for second in (1..entries.len()).filter(|&index| requirements[index - 1].about == requirements[index].about) {
            if let [(Entry::Open { rung: a, .. }, _), (Entry::Open { rung: b, .. }, _)] =
                &mut entries[second - 1..=second]
            {
                (*a, *b) = (*a.max(b), *a.max(b));
            }
        }
        for (key, pool) in std::mem::take(&mut self.pools) {
            let mut goals = Vec::new();
            let mut slots = Vec::new();
            for (requirement, (entry, _)) in requirements.iter().zip(&mut entries) {
                if let Entry::Open { rung, seeds } = entry
                    && let Goal::Rows(goal) = &requirement.rungs[*rung].goal
                    && (goal.decision, goal.view) == key
                {
                    goals.push(goal);
                    slots.push(seeds);
                }
            }
            let exact = self.rows[&key].is_exact(&self.facts.terms);
            let mut seed_of_row = BTreeMap::new();
            for (slot, witness) in
                slots.into_iter().zip(pool.select(self.model.decisions[key.0].formula(key.1), &goals, &[]))
            {
                for index in witness.into_iter().flatten() {
                    let (row, values) = &pool.entries[index];
                    let row = || PlannedRow { decision: key.0, view: key.1, values: row.values.clone() };
                    slot.push(
                        *seed_of_row.entry(index).or_insert_with(|| self.add_seed(plan, values, Some(row()), exact)),
                    );
                }
            }
        }
        entries
    }

    fn add_seed(&self, plan: &mut Plan, values: &[u128], row: Option<PlannedRow>, exact: bool) -> usize {
        let Facts { terms, parameters, admitted, returns, .. } = self.facts;
        let exact = exact && [self.given, *admitted, *returns].into_iter().all(|term| terms.is_exact(term));
        plan.seeds.push(Seed {
            arguments: parameters.iter().map(|shape| shape.hint(terms, values)).collect(),
            row,
            exact,
        });
        plan.seeds.len() - 1
    }

    /// Goes down the rungs of `requirement` to the first that is not refuted.
    fn decide(&mut self, plan: &mut Plan, requirement: &Requirement) -> (Entry, Option<Criterion>) {
        let (own, usable) = (requirement.own_rungs(), plan.usable(requirement).len());
        let mut refuted = Vec::new();
        let mut weaker = None;
        for (rung, step) in requirement.rungs.iter().enumerate() {
            match self.find(&step.goal) {
                Finding::Refuted(solver) => refuted.push((step, solver)),
                Finding::Open(_) if rung >= usable => {
                    weaker = Some(step.criterion);
                    break;
                }
                Finding::Open(values) => {
                    let exact =
                        matches!(step.goal, Goal::Reach(p) if self.facts.terms.is_exact(self.facts.points[p].reached));
                    let seeds = values.map(|values| self.add_seed(plan, &values, None, exact)).into_iter().collect();
                    return (Entry::Open { rung, seeds }, None);
                }
            }
            if refuted.len() == own && self.is_fatal(&step.goal) {
                return (Entry::Panics, None);
            }
        }
        let (step, solver) = refuted[own - 1];
        (self.explain(step, solver), weaker)
    }

    /// Whether the point, or an outcome of the decision, leads only to a panic.
    fn is_fatal(&mut self, goal: &Goal) -> bool {
        let (model, facts) = (self.model, self.facts);
        let ways = match goal {
            Goal::Rows(goal) if facts.decisions[goal.decision].fatal => return true,
            Goal::Reach(point) if facts.points[*point].fatal => return true,
            Goal::Rows(goal) => {
                let terms = self.rows[&(goal.decision, goal.view)].clone();
                let solver = self.solver(STRUCTURE);
                let row = solver.row(0, &terms);
                let outcome = model.decisions[goal.decision].formula(goal.view).fold(&mut solver.gates, &row.values);
                [outcome, !outcome].map(|outcome| [&[outcome], &row.witnessed[..]].concat()).into()
            }
            Goal::Reach(point) => vec![self.solver(STRUCTURE).witnessed(0, facts.points[*point].reached)],
        };
        // The last literal says that the function returns.
        let solver = self.solver(STRUCTURE);
        ways.iter().any(|way| solver.refutes(way) && !solver.refutes(&way[..way.len() - 1]))
    }

    fn explain(&mut self, rung: &Rung, solver: usize) -> Entry {
        let (model, facts) = (self.model, self.facts);
        match &rung.goal {
            Goal::Reach(point) => {
                let subject = format!("`{}`", model.points[*point].text);
                Entry::Infeasible(explain::unreachable(self.solver(solver), &subject, facts.points[*point].reached))
            }
            Goal::Rows(goal) => {
                let (decision, terms) =
                    (&model.decisions[goal.decision], self.rows[&(goal.decision, goal.view)].clone());
                let why = explain::infeasible(self.solver(solver), decision, goal, &terms);
                let presumes = goal.view == View::Clauses && decision.clauses.iter().any(|clause| clause.presumed);
                if presumes { Entry::Doubtful(why) } else { Entry::Infeasible(why) }
            }
        }
    }

    fn solver(&mut self, which: usize) -> &mut Solver<'a> {
        self.solvers[which].get_or_insert_with(|| Solver::new(self.facts, self.given, which == STRUCTURE))
    }

    /// Values for all terms under which each of `wanted` has its value, found without SAT.
    fn repair(&mut self, reached: Term, wanted: impl Iterator<Item = (Term, bool)>) -> Option<Vec<u128>> {
        let Facts { terms, admitted, returns, wishes, .. } = self.facts;
        let standing =
            [self.given, *admitted, reached].into_iter().chain(wishes.first().copied()).map(|term| (term, true));
        let all: Vec<_> = standing.chain(wanted).chain([(*returns, true)]).collect();
        self.latest = repair(terms, &all, self.latest.clone())?;
        Some(self.latest.clone())
    }

    /// Asks the cheap solver for a refutation, then the exact one for either answer.
    fn solve(
        &mut self,
        sides: usize,
        demands: impl Fn(&mut Solver) -> Vec<batsat::Lit>,
    ) -> Result<Vec<Vec<u128>>, usize> {
        let structure = self.solver(STRUCTURE);
        let assumptions = demands(structure);
        if structure.refutes(&assumptions) {
            return Err(STRUCTURE);
        }
        let exact = self.solver(EXACT);
        let assumptions = demands(exact);
        exact
            .witness(&assumptions, sides)
            .or_else(|answer| if answer == Answer::No { Err(EXACT) } else { Ok(Vec::new()) })
    }

    fn find(&mut self, goal: &Goal) -> Finding {
        let found = match goal {
            Goal::Rows(goal) => self.find_rows(goal).map(|()| None),
            Goal::Reach(point) => {
                let reached = self.facts.points[*point].reached;
                match self.repair(reached, std::iter::empty()) {
                    None => self.solve(1, |solver| solver.witnessed(0, reached)).map(|mut all| all.pop()),
                    values => Ok(values),
                }
            }
        };
        found.map_or_else(Finding::Refuted, Finding::Open)
    }

    /// Adds rows that meet `goal` to their pool, if it can, or names the solver that refutes it.
    fn find_rows(&mut self, goal: &RowGoal) -> Result<(), usize> {
        let key = (goal.decision, goal.view);
        let decision = &self.model.decisions[goal.decision];
        let formula = decision.formula(goal.view);
        if let std::collections::btree_map::Entry::Vacant(slot) = self.pools.entry(key) {
            slot.insert(Pool::default());
            for row in sensitizing_rows(formula, decision.width(goal.view)).into_iter().flatten() {
                self.realize(key, &row.into_iter().map(Some).collect::<Vec<_>>());
            }
        }
        let is_met = |build: &Self| build.pools[&key].witness(formula, goal, |_| Some(0)).is_some();
        if is_met(self) {
            return Ok(());
        }
        for wanted in self.proposals(goal) {
            self.realize(key, &wanted);
            if is_met(self) {
                return Ok(());
            }
        }
        let terms = self.rows[&key].clone();
        for values in self.solve(goal.rows.len(), |solver| solver.meets(formula, goal, &terms))? {
            self.add_row(key, values);
        }
        Ok(())
    }

    /// Single rows that would meet `goal`: the one that it names, or a partner for a known row.
    fn proposals(&self, goal: &RowGoal) -> Vec<Vec<Option<bool>>> {
        let (decision, pool) = (&self.model.decisions[goal.decision], &self.pools[&(goal.decision, goal.view)]);
        let with_named = |side: usize, mut values: Vec<Option<bool>>| {
            goal.rows[side].values.iter().for_each(|&(variable, value)| values[variable] = Some(value));
            values
        };
        if goal.link == Link::Free && goal.rows[0].determines.is_none() {
            return (0..goal.rows.len()).map(|side| with_named(side, vec![None; decision.width(goal.view)])).collect();
        }
        let last = goal.rows.len() - 1;
        let partners = (0..=last).flat_map(|side| {
            let known = pool.admitted(decision.formula(goal.view), goal, side);
            known.into_iter().take(4).map(move |index| with_named(last - side, pool.row(index).values.clone()))
        });
        partners.collect()
    }

    /// Adds a row with the `wanted` values to the pool, if there is one. Some may be missing in it.
    fn realize(&mut self, key: (usize, View), wanted: &[Option<bool>]) {
        let terms = self.rows[&key].clone();
        let named = || wanted.iter().enumerate().filter_map(|(variable, value)| Some((variable, (*value)?)));
        let values =
            self.repair(terms.reached, named().map(|(variable, value)| (terms.variables[variable].value, value)));
        let values = values.or_else(|| {
            let solver = self.solver(EXACT);
            let row = solver.row(0, &terms);
            let assumptions: Vec<_> =
                row.witnessed.iter().copied().chain(named().map(|(v, value)| row.values[v] ^ !value)).collect();
            solver.witness(&assumptions, 1).ok()?.pop()
        });
        if let Some(values) = values {
            self.add_row(key, values);
        }
    }

    fn add_row(&mut self, key: (usize, View), values: Vec<u128>) {
        let row = self.rows[&key].row(self.model.decisions[key.0].formula(key.1), &values);
        let is_witness = [self.facts.admitted, self.facts.returns].iter().all(|term| values[term.0] == 1);
        if let (Some(row), Some(pool), true) = (row, self.pools.get_mut(&key), is_witness) {
            pool.insert(row, values);
        }
    }
}
