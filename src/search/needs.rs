//! What a survey is looking for, and the rows and runs that it has found to meet that.

#[cfg(test)]
mod tests;

use std::rc::Rc;

use logicov_core::criteria::{Criterion, Requirement, Rung};
use logicov_core::logic::{ByView, Goal, Model, Pool, Role, Row, RowGoal, RunGoal, Span, Turn, View};
use logicov_core::suite::{Entry, Plan};

use super::budget::Priority;
use super::limit::Limit;
use super::{Ending, Verdict, Witness};
use crate::exec::{Observation, Sample};
use crate::probe::How;

/// A requirement with tests to run, or a guide.
struct Need {
    /// The index of its requirement, and that of its first rung there. A guide has none.
    origin: Option<(usize, usize)>,
    /// The rungs that it may use.
    rungs: Vec<Rung>,
    /// How many of them are stronger than the strongest that is met.
    open: usize,
    priority: Priority,
    /// The run that meets it, if its goal is about one run.
    witness: Option<Rc<Sample>>,
    /// Why the search for it was given up, if it asks for a value that a type does not show.
    void: Option<Ending>,
    /// A skipped call that it names, and without whose value a row has fallen short of it.
    withheld: Option<Ending>,
}

impl Need {
    fn new(origin: Option<(usize, usize)>, rungs: Vec<Rung>, priority: Priority) -> Self {
        Self { origin, open: rungs.len(), rungs, priority, witness: None, void: None, withheld: None }
    }

    /// Its goal, if that is about one run and is not met.
    fn run_goal(&self) -> Option<&RunGoal> {
        match &self.rungs[0].goal {
            Goal::Run(goal) if self.open > 0 => Some(goal),
            _ => None,
        }
    }
}

/// Each clause true and false while it determines its decision; for `agrees`, in the oracle too.
fn guides(model: &Model, criterion: Criterion) -> Vec<Need> {
    let is_guide = |role| role == Role::Body || role == Role::Oracle && criterion.strategy().hunts_disagreement;
    let mut guides = Vec::new();
    for (index, decision) in model.decisions.iter().enumerate().filter(|(_, decision)| is_guide(decision.role)) {
        for clause in decision.variables(View::Clauses) {
            for value in [true, false] {
                let goal = Goal::Rows(RowGoal::determining(index, clause, Some(value)));
                guides.push(Need::new(None, vec![Rung { criterion, goal }], Priority::Guide));
            }
        }
    }
    guides
}

/// The skipped call of `observation` that `goal` names, if some value of that would make `row` serve the goal.
fn withheld(goal: &Goal, observation: &Observation, row: &Row) -> Option<Ending> {
    let decision = observation.decision;
    let Goal::Rows(goal @ RowGoal { view: View::Clauses, .. }) = goal else { return None };
    let (formula, calls) = (observation.source.formula(goal.view), || observation.with(How::Withheld));
    let lacks = |clause: usize| row.values[clause].is_none() && calls().any(|call| call.clause == clause);
    goal.rows.iter().enumerate().filter(|_| goal.decision == decision).find_map(|(side, spec)| {
        let (mut values, mut first) = (row.values.clone(), None);
        for &(clause, value) in spec.values.iter().filter(|(clause, _)| lacks(*clause)) {
            (values[clause], first) = (Some(value), first.or(Some(clause)));
        }
        let ending = Ending::Withheld { decision, clause: first? };
        goal.admits(formula, side, &Row::new(formula, values)).then_some(ending)
    })
}

/// The needs of one plan. A need is named by its index; the guides come first.
pub(super) struct Needs {
    model: &'static Model,
    plan: &'static Plan,
    all: Vec<Need>,
    /// The rows found, for each decision and view that a goal is about.
    pools: ByView<Pool<Rc<Sample>>>,
    /// Per decision, whether two occurrences of a clause disagreed.
    inconsistent: Vec<bool>,
    /// What the paths that have been handed to needs span.
    span: Span,
}

impl Needs {
    pub fn new(model: &'static Model, plan: &'static Plan, requirements: &[Requirement]) -> Self {
        let mut all = if plan.criterion.strategy().is_guided { guides(model, plan.criterion) } else { Vec::new() };
        for (index, (requirement, entry)) in requirements.iter().zip(&plan.entries).enumerate() {
            let (first, priority) = match entry {
                Entry::Open { rung, .. } => (*rung, Priority::Full),
                Entry::Doubtful(_) => (0, Priority::Side),
                _ => continue,
            };
            all.push(Need::new(Some((index, first)), plan.usable(requirement)[first..].to_vec(), priority));
        }
        let mut pools = ByView::default();
        for rung in all.iter().flat_map(|need| &need.rungs) {
            if let Goal::Rows(goal) = &rung.goal {
                pools.entry((goal.decision, goal.view)).or_default();
            }
        }
        Self { model, plan, all, pools, inconsistent: vec![false; model.decisions.len()], span: Span::default() }
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn has_guides(&self) -> bool {
        self.all.iter().any(|need| need.origin.is_none())
    }

    /// The rungs of a need that are stronger than any that is met, strongest first.
    pub fn open_rungs(&self, need: usize) -> &[Rung] {
        &self.all[need].rungs[..self.all[need].open]
    }

    /// How much a need is worth, unless it is met or given up.
    pub fn priority(&self, need: usize) -> Option<Priority> {
        let Need { rungs, open, priority, void, .. } = &self.all[need];
        let is_content = rungs.get(*open).is_some_and(|met| met.criterion == rungs[0].criterion);
        (*open > 0 && void.is_none()).then_some(if is_content { Priority::Side } else { *priority })
    }

    /// The priority of each need that a test has, and that is neither met nor given up.
    pub fn wanted(&self) -> impl Iterator<Item = Priority> {
        (0..self.count()).rev().filter_map(|need| self.all[need].origin.and(self.priority(need)))
    }

    /// Whether `agrees` has its counterexample.
    pub fn is_refuted(&self) -> bool {
        self.plan.criterion.strategy().hunts_disagreement && self.all.last().is_some_and(|need| need.open == 0)
    }

    /// The goals about one run that are not met.
    pub fn run_goals(&self) -> impl Iterator<Item = &RunGoal> {
        self.all.iter().filter_map(Need::run_goal)
    }

    /// The rows found for a decision, if a goal is about them.
    pub fn pool(&self, decision: usize, view: View) -> Option<&Pool<Rc<Sample>>> {
        self.pools.get(&(decision, view))
    }

    /// The rows found for the decision of a goal that a need has.
    pub fn rows(&self, goal: &RowGoal) -> &Pool<Rc<Sample>> {
        &self.pools[&(goal.decision, goal.view)]
    }

    /// Hands `path` to the next need that asks for an independent one, if it is independent.
    pub fn offer_path(&mut self, path: Vec<Turn>) {
        let waiting = self.all.iter_mut().find(|need| need.rungs[0].goal == Goal::Run(RunGoal::Independent));
        if let Some(need) = waiting.filter(|_| self.span.is_widened_by(&self.model.graph, &path, true)) {
            need.rungs[0].goal = Goal::Run(RunGoal::Path(path));
        }
    }

    /// Makes `sample` the witness of each goal about one run that it `meets`. If it `is_new`, it may also show that a
    /// goal cannot be met.
    pub fn offer_run(&mut self, sample: &Rc<Sample>, is_new: bool, mut meets: impl FnMut(&RunGoal) -> bool) {
        for need in &mut self.all {
            let Some(goal) = need.run_goal() else { continue };
            let is_met = meets(goal);
            need.void = need.void.or_else(|| is_new.then(|| Limit::of(self.model, goal)?.lacks_value(sample))?);
            if is_met {
                (need.open, need.witness) = (0, Some(Rc::clone(sample)));
            }
        }
    }

    /// Adds the row of an observation of `sample`, and closes the rungs that it meets, alone or in a pair.
    pub fn offer_row(&mut self, sample: &Rc<Sample>, observation: &Observation, view: View) {
        let (key, decision) = ((observation.decision, view), &self.model.decisions[observation.decision]);
        let Some(pool) = self.pools.get_mut(&key) else { return };
        self.inconsistent[observation.decision] |= observation.values(view).is_none();
        let (Some(row), known) = (observation.row(view), pool.entries.len()) else { return };
        if view == View::Clauses && observation.with(How::Withheld).next().is_some() {
            for need in self.all.iter_mut().filter(|need| need.open == need.rungs.len() && need.withheld.is_none()) {
                let goal = &need.rungs[need.open - 1].goal;
                need.withheld = withheld(goal, observation, &row);
                // A goal that asks for nothing but the clause's value may well be met where the function makes the call.
                let is_free = |own: &RowGoal| own.rows[0].values.len() == 1 && own.rows[0].determines.is_none();
                if need.withheld.is_some() && !matches!(goal, Goal::Rows(goal) if is_free(goal)) {
                    need.priority = Priority::Side;
                }
            }
        }
        if pool.insert(row, Rc::clone(sample)) < known {
            return;
        }
        let (formula, new) = (decision.formula(view), pool.row(known));
        let is_met = |rung: &Rung| {
            let Goal::Rows(goal) = &rung.goal else { return false };
            let with = |side: usize| {
                let pairs =
                    |(other, _): &(_, _)| goal.is_met_by(formula, &if side == 0 { [new, other] } else { [other, new] });
                goal.admits(formula, side, new) && (goal.rows.len() == 1 || pool.entries.iter().any(pairs))
            };
            (goal.decision, goal.view) == key && (0..goal.rows.len()).any(with)
        };
        let constants = observation.constants(view);
        let is_void = |rung: &Rung| {
            let Goal::Rows(goal) = &rung.goal else { return false };
            let mut asked = goal.rows.iter().flat_map(|row| &row.values);
            (goal.decision, goal.view) == key && asked.any(|&(variable, value)| constants.contains(&(variable, !value)))
        };
        for need in &mut self.all {
            need.open = need.rungs[..need.open].iter().position(is_met).unwrap_or(need.open);
            if !constants.is_empty() && need.rungs.iter().all(is_void) {
                need.void = Some(Ending::Constant);
            }
        }
    }

    /// Whether `goal` takes equal calls for one clause, although they have given different results.
    pub fn is_inconsistent(&self, goal: &Goal) -> bool {
        matches!(goal, Goal::Rows(goal) if goal.view == View::Clauses && self.inconsistent[goal.decision])
    }

    /// Per requirement, its verdict, with the fewest rows that meet what can be met. `unmet` gives that of any other,
    /// from its weakest goal and the reason why it was given up, if it was.
    pub fn verdicts(&self, unmet: impl Fn(&Goal, Option<Ending>) -> Verdict) -> Vec<Option<Verdict>> {
        let mut verdicts = vec![None; self.plan.entries.len()];
        let mut met = ByView::<Vec<_>>::default();
        for need in &self.all {
            let Some((requirement, first)) = need.origin else { continue };
            let rung = first + need.open;
            match need.rungs.get(need.open).map(|rung| &rung.goal) {
                Some(Goal::Rows(goal)) => {
                    met.entry((goal.decision, goal.view)).or_default().push((requirement, rung, goal))
                }
                Some(goal) => {
                    let inputs = need.witness.iter().map(|run| Witness::new(run.tape.clone(), Vec::new())).collect();
                    verdicts[requirement] = Some(Verdict::Met { rung, goal: goal.clone(), inputs });
                }
                None => {
                    let weakest = &need.rungs[need.rungs.len() - 1].goal;
                    verdicts[requirement] = Some(unmet(weakest, need.void.or(need.withheld)));
                }
            }
        }
        for (key @ (decision, view), met) in met {
            let (pool, goals) = (&self.pools[&key], met.iter().map(|(.., goal)| *goal).collect::<Vec<_>>());
            let planned = self.plan.rows().filter(|row| (row.decision, row.view) == key);
            let planned = planned.filter_map(|row| pool.position(&row.values)).collect::<Vec<_>>();
            let chosen = pool.select(self.model.decisions[decision].formula(view), &goals, &planned);
            let witness = |row: usize| Witness::new(pool.entries[row].1.tape.clone(), pool.row(row).values.clone());
            for ((requirement, rung, goal), rows) in met.into_iter().zip(chosen) {
                let inputs = rows.into_iter().flatten().map(witness).collect();
                verdicts[requirement] = Some(Verdict::Met { rung, goal: Goal::Rows(goal.clone()), inputs });
            }
        }
        verdicts
    }
}
