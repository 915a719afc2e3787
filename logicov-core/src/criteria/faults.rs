//! `boundary`, `mutants` and `agrees`: the requirements that aim at faults rather than at coverage.

use super::{About, Criterion, Requirement, Test, slug};
use crate::logic::{Model, RunGoal, Side, View};

/// Each comparison of a decision at each side of its boundary that its type has.
pub(super) fn boundaries(model: &Model, index: usize) -> impl Iterator<Item = Requirement> {
    let decision = &model.decisions[index];
    decision.variables(View::Clauses).flat_map(move |clause| {
        let condition = decision.condition(View::Clauses, clause);
        let sides = [(Side::Below, "below"), (Side::On, "on"), (Side::Above, "above")]
            .into_iter()
            .zip(model.step(condition).sides);
        sides.filter(|&(_, exists)| exists).map(move |((side, ending), _)| {
            let claim = format!("`{}` is {} its boundary and decides the result", condition.text, side.phrase());
            let (about, goal) = (
                About::Condition(index, decision.clauses[clause].first),
                RunGoal::Boundary { decision: index, clause, side },
            );
            Requirement::of_run(Criterion::Boundary, about, Test::new(&slug(&condition.text), ending, claim), goal)
        })
    })
}

pub(super) fn mutants(model: &Model) -> impl Iterator<Item = Requirement> {
    model.mutants.iter().enumerate().map(|(index, mutant)| {
        let test = Test::new(&slug(&mutant.text), &mutant.operator, format!("the result differs if {}", mutant.change));
        Requirement::of_run(Criterion::Mutants, About::Mutant(index), test, RunGoal::Kill(index))
    })
}

/// The one requirement whose test passes if it is *not* met.
pub(super) fn disagreement() -> Requirement {
    let test = Test::new("oracle", "differs", "the function gives the oracle's result on every input".to_owned());
    Requirement::of_run(Criterion::Agrees, About::Function(0), test, RunGoal::Disagree)
}
