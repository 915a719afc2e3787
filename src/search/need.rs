//! What a survey is looking for.

use std::rc::Rc;

use logicov_core::criteria::{Criterion, Rung};
use logicov_core::logic::{Goal, Model, Role, RowGoal, View};
use logicov_core::suite::Entry;

use super::{Ending, Sample};
use crate::subject::Loaded;

/// How much of the budget a need may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Priority {
    Full,
    /// It is most likely infeasible.
    Doubtful,
    /// No test asks for it, but it leads to inputs on which a fault would show.
    Guide,
}

pub(super) struct Need {
    /// The index of its requirement, and that of its first rung there.
    pub origin: Option<(usize, usize)>,
    /// The rungs that it may use.
    pub rungs: Vec<Rung>,
    /// How many of them are stronger than the strongest that is met.
    pub open: usize,
    pub priority: Priority,
    /// The run that meets it, if its goal is about one run.
    pub witness: Option<Rc<Sample>>,
    /// Why the search for it was given up, if it asks for a value that a type does not show.
    pub void: Option<Ending>,
}

impl Need {
    fn new(origin: Option<(usize, usize)>, rungs: Vec<Rung>, priority: Priority) -> Self {
        Self { origin, open: rungs.len(), rungs, priority, witness: None, void: None }
    }

    /// The needs of the plan with this index.
    pub fn all(loaded: &Loaded, index: usize) -> Vec<Self> {
        let plan = &loaded.suite.plans[index];
        let is_guided = plan.criterion.strategy().is_guided;
        let mut needs = if is_guided { Self::guides(&loaded.suite.model, plan.criterion) } else { Vec::new() };
        for (index, (requirement, entry)) in loaded.requirements[index].iter().zip(&plan.entries).enumerate() {
            let (first, priority) = match entry {
                Entry::Open { rung, .. } => (*rung, Priority::Full),
                Entry::Doubtful(_) => (0, Priority::Doubtful),
                _ => continue,
            };
            needs.push(Self::new(Some((index, first)), plan.usable(requirement)[first..].to_vec(), priority));
        }
        needs
    }

    /// Each clause true and false while it determines its decision; for `agrees`, in the oracle too.
    fn guides(model: &Model, criterion: Criterion) -> Vec<Self> {
        let is_guide = |role| role == Role::Body || role == Role::Oracle && criterion.strategy().hunts_disagreement;
        let mut guides = Vec::new();
        for (index, decision) in model.decisions.iter().enumerate().filter(|(_, decision)| is_guide(decision.role)) {
            for clause in decision.variables(View::Clauses) {
                for value in [true, false] {
                    let goal = Goal::Rows(RowGoal::determining(index, clause, Some(value)));
                    guides.push(Self::new(None, vec![Rung { criterion, goal }], Priority::Guide));
                }
            }
        }
        guides
    }
}
