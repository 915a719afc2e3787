//! The criteria that follow the control flow.

use super::{assert_runs, point, runs};
use crate::criteria::{Criterion, TooManyTests};
use crate::fixtures::fork;
use crate::logic::{Graph, Model, Next, PointKind, Repeats, Role, RunGoal};

/// `for i in v {}  if a { return }  match k { A => .., B => .. }`, and a `loop` in a closure.
fn model() -> Model {
    let mut forks = vec![
        fork("for i in v", &[(2, "enters", Next::Fork(0)), (3, "ends", Next::Fork(1))]),
        fork("if a", &[(4, "true", Next::Exit), (5, "false", Next::Fork(2))]),
        fork("match k", &[(6, "A", Next::Exit), (7, "B", Next::Exit)]),
        fork("loop", &[(8, "enters", Next::Nowhere)]),
    ];
    for (index, start) in [(0, 9), (3, 10)] {
        forks[index].repeats = Some(Repeats { start, bounds: None, beyond: Vec::new() });
    }
    let points = ["go()", "n == 9"].map(|text| point(Role::Body, PointKind::Flow, text)).into();
    Model { graph: Graph { entry: Next::Fork(0), forks, blocks: vec![0] }, points, ..Model::default() }
}

#[test]
fn each_block_and_each_edge_of_a_choice_is_reached() {
    assert_runs(Criterion::Statements, &model(), &[("go_runs", RunGoal::Reach(0))]);
    let edges = ["for_i_in_v_enters", "for_i_in_v_ends", "if_a_true", "if_a_false", "match_k_a", "match_k_b"];
    let edges: Vec<_> = edges.into_iter().zip((2..).map(RunGoal::Reach)).collect();
    assert_runs(Criterion::Branches, &model(), &edges);
}

#[test]
fn basis_paths_are_numbered_up_to_the_complexity() {
    let expected = ["path_1", "path_2", "path_3", "path_4"].map(|name| (name, RunGoal::Independent));
    assert_runs(Criterion::BasisPaths, &model(), &expected);
    assert!(Criterion::BasisPaths.requirements(&model()).unwrap()[2].tests[0].claim.starts_with("path 3 of 4 "));
}

#[test]
fn a_name_spells_its_path() {
    let mut found = runs(Criterion::Paths, &model());
    found.sort_by(|a, b| a.0.cmp(&b.0));
    let mut expected = Vec::new();
    for (start, first) in [("i_o", &[(0, 0), (0, 1)][..]), ("o", &[(0, 1)])] {
        for (end, last) in [("f_1", &[(1, 1), (2, 0)][..]), ("f_2", &[(1, 1), (2, 1)]), ("t", &[(1, 0)])] {
            expected.push((format!("path_{start}_{end}_taken"), RunGoal::Path([first, last].concat())));
        }
    }
    assert_eq!(found, expected);
}

#[test]
fn too_many_paths_are_refused_rather_than_cut_short() {
    let arms = |count, next| fork("m", &vec![(0, "", next); count]);
    let graph =
        Graph { entry: Next::Fork(0), forks: vec![arms(65, Next::Fork(1)), arms(64, Next::Exit)], blocks: vec![] };
    assert_eq!(Criterion::Paths.requirements(&Model { graph, ..Model::default() }).err(), Some(TooManyTests));
}

#[test]
fn a_loop_runs_a_few_times_and_at_and_next_to_its_bounds() {
    let times = |fork, count| RunGoal::Iterations { fork, least: count, most: count };
    let many = |fork| RunGoal::Iterations { fork, least: 3, most: usize::MAX };
    let mut model = model();
    let mut expected = vec![
        ("for_i_in_v_skipped", times(0, 0)),
        ("for_i_in_v_once", times(0, 1)),
        ("for_i_in_v_twice", times(0, 2)),
        ("for_i_in_v_many_times", many(0)),
        ("loop_once", times(3, 1)),
        ("loop_twice", times(3, 2)),
        ("loop_many_times", many(3)),
    ];
    assert_runs(Criterion::Loops, &model, &expected);

    model.graph.forks[0].repeats = Some(Repeats { start: 9, bounds: Some((4, 8)), beyond: vec![1] });
    let near = [
        ("for_i_in_v_runs_4_times", times(0, 4)),
        ("for_i_in_v_runs_5_times", times(0, 5)),
        ("for_i_in_v_runs_7_times", times(0, 7)),
        ("for_i_in_v_runs_8_times", times(0, 8)),
    ];
    expected.splice(3..3, near);
    expected.push(("for_i_in_v_n_eq_9", RunGoal::Reach(1)));
    assert_runs(Criterion::Loops, &model, &expected);

    model.graph.forks[0].repeats = Some(Repeats { start: 9, bounds: Some((4, 4)), beyond: vec![1] });
    expected.drain(4..7);
    assert_runs(Criterion::Loops, &model, &expected);
}
