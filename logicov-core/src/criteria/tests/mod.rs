//! What each criterion asks of a small model, against its definition in `docs/criteria.md`.

mod blocks;
mod decisions;
mod flow;
mod names;

use super::{Criterion, Requirement};
use crate::logic::{Goal, Model, Point, PointKind, Role, RunGoal};

fn point(role: Role, kind: PointKind, text: &str) -> Point {
    Point { role, kind, text: text.to_owned(), line: 20 }
}

fn names(requirements: &[Requirement]) -> Vec<String> {
    requirements.iter().flat_map(|requirement| &requirement.tests).map(super::Test::name).collect()
}

/// The name and the goal of each requirement that is about one run.
fn runs(criterion: Criterion, model: &Model) -> Vec<(String, RunGoal)> {
    let run = |requirement: Requirement| {
        let Goal::Run(goal) = &requirement.rungs[0].goal else { return None };
        assert_eq!((requirement.rungs[0].criterion, requirement.tests.len()), (criterion, 1));
        Some((requirement.tests[0].name(), goal.clone()))
    };
    criterion.requirements(model).unwrap().into_iter().filter_map(run).collect()
}

#[track_caller]
fn assert_runs(criterion: Criterion, model: &Model, expected: &[(&str, RunGoal)]) {
    let expected: Vec<_> = expected.iter().map(|(name, goal)| ((*name).to_owned(), goal.clone())).collect();
    assert_eq!(runs(criterion, model), expected, "{criterion:?}");
}

#[test]
fn each_word_names_one_criterion_of_its_family() {
    let words = |is_in: fn(Criterion) -> bool| {
        Criterion::ALL.into_iter().filter(|&one| is_in(one)).map(Criterion::word).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(words(Criterion::is_strict), "pc cc cdc coc gacc cacc racc mcdc statements branches");
    assert_eq!(words(Criterion::follows_flow), "statements branches basis_paths paths loops");
    assert_eq!(words(Criterion::combines_blocks), "ecc pwc twc acoc bcc mbcc");
    assert!(Criterion::ALL.into_iter().all(|one| Criterion::from_word(one.word()) == Some(one)));
    assert_eq!(Criterion::from_word("agrees"), None);
}

#[test]
fn a_strategy_combines_blocks_where_the_criterion_needs_them() {
    for criterion in Criterion::ALL {
        assert_eq!(criterion.strategy().combining.is_some(), criterion.combines_blocks(), "{criterion:?}");
    }
}
