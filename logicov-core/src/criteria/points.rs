//! Requirements that a place is reached: the arms of a `match`, and the exits of the function.

use super::{About, Criterion, Requirement, Test, slug};
use crate::logic::{Model, PointKind, Role, RunGoal};

/// One requirement for each point of this kind in the body.
pub(super) fn reached(criterion: Criterion, model: &Model, kind: PointKind) -> impl Iterator<Item = Requirement> {
    let points =
        model.points.iter().enumerate().filter(move |(_, point)| point.role == Role::Body && point.kind == kind);
    let (noun, verb) = if kind == PointKind::Arm { ("arm", "taken") } else { ("exit", "reached") };
    points.map(move |(index, point)| {
        let stem = slug(&format!("{noun} {}", point.text));
        let test = Test::new(&stem, verb, format!("the {noun} `{}` is {verb}", point.text));
        Requirement::of_run(criterion, About::Point(index), test, RunGoal::Reach(index))
    })
}

/// Every exit. A function's only exit needs no test of its own: every other test reaches it.
pub(super) fn exits(model: &Model) -> Vec<Requirement> {
    let exits = reached(Criterion::Mcdc, model, PointKind::Exit).collect::<Vec<_>>();
    if exits.len() > 1 { exits } else { Vec::new() }
}

/// One requirement, which nothing meets, for each piece of code whose decisions are not seen.
pub(super) fn unseen(criterion: Criterion, model: &Model) -> impl Iterator<Item = Requirement> {
    let points = model.points.iter().enumerate().filter(|(_, point)| point.kind == PointKind::Unseen);
    points.map(move |(index, point)| {
        let test = Test::new(&slug(&point.text), "not_seen", format!("the decisions in `{}` are covered", point.text));
        Requirement::of_run(criterion, About::Point(index), test, RunGoal::Reach(index))
    })
}
