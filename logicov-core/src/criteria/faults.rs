//! `boundary`, `mutants` and `agrees`: the requirements that aim at faults rather than at coverage.

use super::{About, Criterion, Requirement, Test, slug};
use crate::logic::{Model, RangeEnd, RangeSite, RunGoal, Side, View};

/// The sides that exist, each with the ending of its test's name.
fn sides(exist: [bool; 3]) -> impl Iterator<Item = (Side, &'static str)> {
    let all = [(Side::Below, "below"), (Side::On, "on"), (Side::Above, "above")];
    all.into_iter().zip(exist).filter_map(|(side, exists)| exists.then_some(side))
}

/// For each side of `end`: the ending of its test's name, and the words for a value there.
fn around(end: &RangeEnd) -> impl Iterator<Item = (Side, String, String)> {
    let number = if end.number == 0 { String::new() } else { (end.number + 1).to_string() };
    sides(end.sides).map(move |(side, ending)| {
        (
            side,
            format!("{}{number}_{ending}", end.word()),
            format!("{} the {} of `{}`", side.phrase(), end.word(), end.text),
        )
    })
}

/// Each comparison of a decision, and each end of a range in it, at each side of its boundary that its type has.
pub(super) fn boundaries(model: &Model, index: usize) -> Vec<Requirement> {
    let (decision, mut all) = (&model.decisions[index], Vec::new());
    for clause in decision.variables(View::Clauses) {
        let condition = decision.condition(View::Clauses, clause);
        let mut ask = |end, side, ending: &str, place: &str| {
            let test = Test::new(
                &slug(&condition.text),
                ending,
                format!("`{}` is {place} and decides the result", condition.text),
            );
            let about = About::Condition(index, decision.clauses[clause].first);
            all.push(Requirement::of_run(
                Criterion::Boundary,
                about,
                test,
                RunGoal::Boundary { decision: index, clause, end, side },
            ));
        };
        for (side, ending) in sides(model.step(condition).sides) {
            ask(None, side, ending, &format!("{} its boundary", side.phrase()));
        }
        let site = RangeSite::Step(condition.circuit, condition.step);
        for (number, end) in model.ends.iter().enumerate().filter(|(_, end)| end.site == site) {
            around(end).for_each(|(side, ending, place)| ask(Some(number), side, &ending, &place));
        }
    }
    all
}

/// Each end of a range in a `match` arm, at each side that its type has.
pub(super) fn arm_boundaries(model: &Model) -> Vec<Requirement> {
    let mut all = Vec::new();
    for (end, own) in model.ends.iter().enumerate() {
        let RangeSite::Arm(arm) = own.site else { continue };
        let text = &model.points[arm].text;
        for (side, ending, place) in around(own) {
            let verb = if own.relation.holds(side.ordering()) { "takes" } else { "misses" };
            let test =
                Test::new(&slug(&format!("arm {text}")), ending, format!("a value {place} {verb} the arm `{text}`"));
            all.push(Requirement::of_run(
                Criterion::Boundary,
                About::Point(arm),
                test,
                RunGoal::ArmBoundary { arm, end, side },
            ));
        }
    }
    all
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
