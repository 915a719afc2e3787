//! The criteria that apply to decisions, on `x < 5 && b || x >= 5 && c`.

use super::{assert_runs, names, point, runs};
use crate::criteria::{About, Criterion, TooManyTests};
use crate::fixtures::model;
use crate::logic::{Clause, Construct, Goal, Model, Mutant, PointKind, Role, RunGoal, Side};

/// Each rung of one requirement, as `criterion view link: row / row`. In a row, `2t` says that
/// variable 2 is true, `+` that it determines, `-` that it does not, and `=t` that the decision is true.
fn rungs(criterion: Criterion, index: usize) -> Vec<String> {
    let letter = |value| if value { 't' } else { 'f' };
    let requirement = criterion.requirements(&model()).unwrap().remove(index);
    let rungs = requirement.rungs.iter().map(|rung| {
        let Goal::Rows(goal) = &rung.goal else { panic!("{rung:?}") };
        let rows = goal.rows.iter().map(|spec| {
            assert!(spec.determines.is_none() || goal.major == Some(spec.values[0].0));
            let values = spec.values.iter().map(|&(variable, value)| format!("{variable}{}", letter(value)));
            let part = spec.determines.map(|determines| if determines { "+" } else { "-" }.to_owned());
            values.chain(part).chain(spec.outcome.map(|outcome| format!("={}", letter(outcome)))).collect::<String>()
        });
        format!("{} {:?} {:?}: {}", rung.criterion.word(), goal.view, goal.link, rows.collect::<Vec<_>>().join(" / "))
    });
    rungs.collect()
}

#[test]
fn tests_are_named_after_what_they_show() {
    let all = |criterion: Criterion| names(&criterion.requirements(&model()).unwrap()).join(" ");
    let clauses = "x_lt_5_true x_lt_5_false b_true b_false c_true c_false";
    for criterion in [Criterion::Cc, Criterion::Gacc, Criterion::Cacc, Criterion::Racc] {
        assert_eq!(all(criterion), clauses);
    }
    assert_eq!(all(Criterion::Pc), "result_true result_false");
    assert_eq!(all(Criterion::Cdc), format!("result_true result_false {clauses}"));
    assert_eq!(all(Criterion::Mcdc), clauses.replace("c_true", "x_ge_5_true x_ge_5_false c_true"));
    let rows = ["ttt", "ttf", "tft", "tff", "ftt", "ftf", "fft", "fff"];
    assert_eq!(all(Criterion::Coc), rows.map(|row| format!("result_{row}")).join(" "));
    for criterion in [Criterion::Gicc, Criterion::Ricc] {
        assert!(
            all(criterion).ends_with("c_true_while_true c_false_while_true c_true_while_false c_false_while_false")
        );
    }
    let mut model = model();
    model.decisions[0].construct = Construct::If;
    assert_eq!(names(&Criterion::Pc.requirements(&model).unwrap()), ["if_x_lt_5_true", "if_x_lt_5_false"]);
}

#[test]
fn a_goal_asks_for_what_its_name_claims() {
    assert_eq!(rungs(Criterion::Pc, 1), ["pc Clauses Free: =f"]);
    assert_eq!(rungs(Criterion::Cc, 4), ["cc Clauses Free: 2t"]);
    assert_eq!(rungs(Criterion::Coc, 3), ["coc Clauses Free: 0t1f2f"]);
    assert_eq!(rungs(Criterion::Gicc, 5), ["gicc Clauses Free: 1f-=t"]);
    assert_eq!(rungs(Criterion::Ricc, 3), ["ricc Clauses Restricted: 1t-=f / 1f-=f"]);
}

#[test]
fn the_ladder_leads_down_to_cc_and_minds_a_complement() {
    assert_eq!(rungs(Criterion::Gacc, 3), ["gacc Clauses Free: 1f+", "cc Clauses Free: 1f"]);
    let ladder = [
        "racc Clauses Restricted: 0t+ / 0f+",
        "cacc Clauses Correlated: 0t+ / 0f+",
        "mcdc Conditions Restricted: 0t+ / 0f+",
        "mcdc Conditions Correlated: 0t+ / 0f+",
        "mcdc Conditions Restricted: 2f+ / 2t+",
        "mcdc Conditions Correlated: 2f+ / 2t+",
        "cc Clauses Free: 0t / 0f",
    ];
    assert_eq!(rungs(Criterion::Racc, 0), ladder);
    assert_eq!(rungs(Criterion::Cacc, 0), ladder[1..]);
    assert_eq!(
        rungs(Criterion::Mcdc, 2),
        [
            "mcdc Conditions Restricted: 2t+ / 2f+",
            "mcdc Conditions Correlated: 2t+ / 2f+",
            "cc Conditions Free: 2t / 2f"
        ]
    );
    let own = |criterion: Criterion| criterion.requirements(&model()).unwrap()[0].own_rungs();
    assert_eq!([Criterion::Racc, Criterion::Mcdc].map(own), [1, 2]);
}

#[test]
fn a_comparison_is_tested_at_each_side_that_it_has() {
    let mut model = model();
    model.circuits[0].steps[0].sides = [true, true, false];
    model.circuits[0].steps[3].sides = [false, false, true];
    let at = |clause, side| RunGoal::Boundary { decision: 0, clause, end: None, side };
    let expected =
        [("x_lt_5_below", at(0, Side::Below)), ("x_lt_5_on", at(0, Side::On)), ("c_above", at(2, Side::Above))];
    assert_runs(Criterion::Boundary, &model, &expected);
}

#[test]
fn arms_count_for_the_logic_criteria_and_several_exits_for_mcdc() {
    let points = vec![
        point(Role::Oracle, PointKind::Arm, "1"),
        point(Role::Body, PointKind::Arm, "None"),
        point(Role::Body, PointKind::Exit, "n"),
    ];
    let mut model = Model { points, ..Model::default() };
    let arm = ("arm_none_taken", RunGoal::Reach(1));
    for word in "pc cc cdc coc gacc cacc racc mcdc gicc ricc".split(' ') {
        assert_runs(Criterion::from_word(word).unwrap(), &model, std::slice::from_ref(&arm));
    }
    assert_eq!(runs(Criterion::Boundary, &model), []);
    model.points.push(point(Role::Body, PointKind::Exit, "m"));
    let all = [arm, ("exit_n_reached", RunGoal::Reach(2)), ("exit_m_reached", RunGoal::Reach(3))];
    assert_runs(Criterion::Mcdc, &model, &all);
    assert_runs(Criterion::Racc, &model, &all[..1]);
}

#[test]
fn each_mutant_and_the_oracle_have_one_requirement_with_its_source() {
    let mut model = model();
    let (text, operator) = ("x < 5".to_owned(), "to_le".to_owned());
    model.mutants.push(Mutant { text, line: 30, operator, change: String::new(), swap: None });
    model.points.push(point(Role::Body, PointKind::Flow, "go()"));
    assert_runs(Criterion::Mutants, &model, &[("x_lt_5_to_le", RunGoal::Kill(0))]);
    assert_runs(Criterion::Agrees, &model, &[("oracle_differs", RunGoal::Disagree)]);
    let source = |criterion: Criterion| criterion.requirements(&model).unwrap().pop().unwrap().about.source(&model);
    assert_eq!(source(Criterion::Mutants), ("x < 5", 30));
    assert_eq!(source(Criterion::Agrees), ("", 0));
    assert_eq!(source(Criterion::Pc), ("x < 5 && b || x >= 5 && c", 10));
    assert_eq!(source(Criterion::Racc), ("c", 14));
    assert_eq!(About::Point(0).source(&model), ("go()", 20));
}

#[test]
fn a_criterion_may_have_4096_tests_and_no_more() {
    let mut model = model();
    model.decisions[0].clauses = vec![Clause { first: 1, constant: false, presumed: false }; 12];
    assert_eq!(Criterion::Coc.requirements(&model).map(|all| all.len()), Ok(4096));
    model.points.push(point(Role::Body, PointKind::Arm, "_"));
    assert_eq!(Criterion::Coc.requirements(&model).err(), Some(TooManyTests));
    model.decisions[0].clauses = vec![Clause { first: 1, constant: false, presumed: false }; 64];
    assert_eq!(Criterion::Coc.requirements(&model).err(), Some(TooManyTests));
}
