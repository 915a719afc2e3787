//! From requirements to a plan: a verdict for each, in each build configuration.

mod explain;
mod fewest;
mod paths;
mod planner;
mod realize;
mod runs;
mod settings;
#[cfg(test)]
mod tests;

use logicov_core::criteria::{Criterion, Requirement};
use logicov_core::logic::{ByView, Goal, Model, RunGoal, View};
use logicov_core::suite::{Entry, Plan, Policy};

pub use self::explain::Cause;
pub use self::fewest::RowSet;
use self::planner::{Planner, STRUCTURE};
use crate::solve::facts::RowTerms;
use crate::solve::{Facts, Fixed, Term};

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
    /// The size of the set of rows for each decision, in the first configuration.
    pub row_sets: Vec<RowSet>,
}

/// What the macro needs to know about a requirement beyond its [`Entry`].
#[derive(Clone, Debug, Default)]
pub struct Remark {
    /// If it is infeasible, the strongest weaker criterion that is not known to be.
    pub weaker: Option<Criterion>,
    /// If it is infeasible, what kind of thing makes it so.
    pub cause: Cause,
    /// The configurations that make it infeasible, although others do not.
    pub cut_off: Vec<World>,
}

/// Plans `requirements`, which `criterion` has of `model`, except those that are `waived`.
pub fn plan(
    model: &Model,
    facts: &mut Facts,
    criterion: Criterion,
    policy: Policy,
    requirements: &[Requirement],
    waived: &[bool],
) -> Solution {
    let mut rows = ByView::default();
    let mut conditions = Vec::new();
    for requirement in requirements {
        for rung in &requirement.rungs {
            if let Goal::Rows(goal) = &rung.goal {
                let key = (goal.decision, goal.view);
                rows.entry(key).or_insert_with(|| RowTerms::new(model, facts, key));
            }
        }
        conditions.push(match &requirement.rungs[0].goal {
            Goal::Run(goal) => runs::condition(model, facts, goal),
            Goal::Rows(_) => Term::TRUE,
        });
    }
    let fixed = facts.fixed.clone();
    let worlds = worlds(facts);
    // That the function panics is a difference from its oracle.
    let returns = if criterion.strategy().hunts_disagreement { Term::TRUE } else { facts.returns };
    let mut plan = Plan { criterion, earlier: 0, policy, entries: Vec::new(), seeds: Vec::new() };
    let plan_world = |&(_, given): &(World, Term)| {
        Planner::new(model, facts, &rows, given, returns).plan(&mut plan, requirements, &conditions, waived)
    };
    let by_world = worlds.iter().map(plan_world).collect::<Vec<_>>();

    let mut remarks = Vec::new();
    for index in 0..requirements.len() {
        let entry = |world: usize| &by_world[world].0[index];
        let rank = |&world: &usize| match entry(world) {
            Entry::Open { rung, .. } => (0, *rung),
            Entry::Infeasible(_) => (2, 0),
            _ => (1, 0),
        };
        let best = (0..worlds.len()).min_by_key(rank).unwrap_or(0);
        let cut_off =
            (0..worlds.len()).filter(|world| rank(world).0 > rank(&best).0).map(|world| worlds[world].0.clone());
        remarks.push(Remark { cut_off: cut_off.collect(), ..by_world[best].1[index].clone() });
        plan.entries.push(entry(best).clone());
    }
    let plan_freed = |held: &[&Fixed], settled: &[bool]| {
        let given = settings::given(&mut facts.terms, facts.domain, held.iter().copied());
        let mut scratch = Plan { criterion, earlier: 0, policy, entries: Vec::new(), seeds: Vec::new() };
        Planner::new(model, facts, &rows, given, returns).plan(&mut scratch, requirements, &conditions, settled).0
    };
    settings::blame(&fixed, &mut plan.entries, &mut remarks, plan_freed);
    // The plan for several configurations mixes their rows.
    let own = |set: &RowSet| RowSet { minimum: set.minimum && worlds.len() == 1, ..*set };
    Solution { plan, remarks, row_sets: by_world[0].2.iter().map(own).collect() }
}

/// Whether it is proved that `condition` holds on no arguments that the preconditions admit.
pub fn is_never(model: &Model, facts: &mut Facts, condition: Term) -> bool {
    let given = settings::given(&mut facts.terms, facts.domain, &facts.fixed);
    Planner::new(model, facts, &ByView::default(), given, Term::TRUE).satisfy(condition).is_err()
}

/// Each build configuration, with what holds in it.
fn worlds(facts: &mut Facts) -> Vec<(World, Term)> {
    let mut worlds = vec![(World::new(), settings::given(&mut facts.terms, facts.domain, &facts.fixed))];
    for &option in facts.options.iter().take(MAX_OPTIONS) {
        let split = |(world, given): (World, Term)| {
            let (on, off) = (facts.terms.and(given, option), facts.terms.and_not(given, option));
            [([&world[..], &[true]].concat(), on), ([&world[..], &[false]].concat(), off)]
        };
        worlds = worlds.into_iter().flat_map(split).collect();
    }
    worlds
}

impl Planner<'_> {
    /// Adds seeds to `plan`, and returns an entry and a remark for each requirement, and
    /// the sets of rows. `conditions` has the term of each goal that is about one run.
    fn plan(
        &mut self,
        plan: &mut Plan,
        requirements: &[Requirement],
        conditions: &[Term],
        waived: &[bool],
    ) -> (Vec<Entry>, Vec<Remark>, Vec<RowSet>) {
        if plan.criterion.strategy().spans_paths {
            let entries = self
                .basis(plan, requirements.len())
                .into_iter()
                .zip(waived)
                .map(|(entry, &waived)| if waived { Entry::Waived } else { entry });
            return (entries.collect(), vec![Remark::default(); requirements.len()], Vec::new());
        }
        let drafts = self.draft_rows(requirements, waived);
        let decide = |index: usize| {
            if waived[index] {
                (Entry::Waived, Remark::default())
            } else {
                self.decide(plan, &requirements[index], conditions[index])
            }
        };
        let (mut entries, remarks): (Vec<_>, _) = (0..requirements.len()).map(decide).unzip();
        // The two requirements that `gacc` has for a clause are relaxed together.
        for second in (1..entries.len()).filter(|&index| requirements[index - 1].about == requirements[index].about) {
            if let [Entry::Open { rung: a, .. }, Entry::Open { rung: b, .. }] = &mut entries[second - 1..=second] {
                (*a, *b) = (*a.max(b), *a.max(b));
            }
        }
        let row_sets = self.choose_rows(plan, requirements, &mut entries, drafts);
        (entries, remarks, row_sets)
    }

    /// Goes down the rungs of `requirement` to the first that is not refuted.
    fn decide(&mut self, plan: &mut Plan, requirement: &Requirement, condition: Term) -> (Entry, Remark) {
        let (own, usable) = (requirement.own_rungs(), plan.usable(requirement).len());
        let (mut refuters, mut weaker) = (Vec::new(), None);
        for (rung, step) in requirement.rungs.iter().enumerate() {
            let found = match &step.goal {
                Goal::Rows(goal) => self.find_rows(goal).map(|()| None),
                Goal::Run(_) => self.satisfy(condition),
            };
            match found {
                Err(solver) => refuters.push(solver),
                Ok(_) if rung >= usable => {
                    weaker = Some(step.criterion);
                    break;
                }
                Ok(values) => {
                    let exact = self.facts.terms.is_exact(condition);
                    let seeds =
                        values.map(|values| self.add_seed(plan, &values, None, exact)).into_iter().collect::<Vec<_>>();
                    return (Entry::Open { rung, seeds }, Remark::default());
                }
            }
            if refuters.len() == own && self.is_fatal(&step.goal) {
                return (Entry::Panics, Remark::default());
            }
        }
        let (entry, cause) = self.explain(&requirement.rungs[own - 1].goal, condition, refuters[own - 1]);
        (entry, Remark { weaker, cause, cut_off: Vec::new() })
    }

    /// Whether the point, or an outcome of the decision, leads only to a panic.
    fn is_fatal(&mut self, goal: &Goal) -> bool {
        let (model, facts, rows) = (self.model, self.facts, self.rows);
        match goal {
            Goal::Rows(goal) if facts.decisions[goal.decision].fatal => true,
            Goal::Rows(goal) => {
                let key = (goal.decision, goal.view);
                if let Some(&known) = self.fatal.get(&key) {
                    return known;
                }
                let solver = self.solver(STRUCTURE);
                let row = solver.row(0, &rows[&key]);
                let outcome = model.decisions[goal.decision].formula(goal.view).fold(&mut solver.gates, &row.values);
                let is_fatal = solver.only_panics(&[&[outcome], &row.witnessed[..]].concat())
                    || solver.only_panics(&[&[!outcome], &row.witnessed[..]].concat());
                *self.fatal.entry(key).or_insert(is_fatal)
            }
            Goal::Run(RunGoal::Reach(point)) if facts.points[*point].fatal => true,
            Goal::Run(RunGoal::Reach(point)) => {
                let solver = self.solver(STRUCTURE);
                let witnessed = solver.witnessed(0, facts.points[*point].reached);
                solver.only_panics(&witnessed)
            }
            Goal::Run(RunGoal::Boundary { decision, .. }) => facts.decisions[*decision].fatal,
            Goal::Run(RunGoal::ArmBoundary { arm, .. }) => facts.points[*arm].fatal,
            Goal::Run(_) => false,
        }
    }

    fn explain(&mut self, goal: &Goal, condition: Term, solver: usize) -> (Entry, Cause) {
        let (model, facts, rows, solver) = (self.model, self.facts, self.rows, self.solver(solver));
        let (mut why, decision) = match goal {
            Goal::Rows(goal) => {
                let why = explain::infeasible(
                    solver,
                    &model.decisions[goal.decision],
                    goal,
                    &rows[&(goal.decision, goal.view)],
                );
                (why, Some(goal.decision).filter(|_| goal.view == View::Clauses))
            }
            Goal::Run(goal @ RunGoal::Boundary { decision, .. }) => {
                (runs::explain(solver, model, goal, condition), Some(*decision))
            }
            Goal::Run(goal) => (runs::explain(solver, model, goal, condition), None),
        };
        let roots = match goal {
            Goal::Rows(goal) => {
                let row = &rows[&(goal.decision, goal.view)];
                row.variables.iter().map(|own| own.value).chain([row.reached]).collect()
            }
            Goal::Run(_) => vec![condition],
        };
        why.text += &explain::constants(facts, &roots, &why.text);
        let presumes =
            decision.is_some_and(|index| model.decisions[index].clauses.iter().any(|clause| clause.presumed));
        (if presumes { Entry::Doubtful(why.text) } else { Entry::Infeasible(why.text) }, why.cause)
    }
}
