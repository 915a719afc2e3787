//! The subsumption order that the docs state, and the completeness of sets of paths and of blocks.

use std::collections::BTreeSet;

use logicov_core::criteria::Criterion;
use logicov_core::logic::{Goal, Model, Partition, Pool, Random, Row, RunGoal, Span, View};

use crate::predicate::Predicate;
use crate::{Options, lowered, lowered_with};

/// Which requirements of `criterion` the `rows` meet.
fn met(model: &Model, criterion: Criterion, rows: &[Vec<bool>]) -> Vec<bool> {
    let decision = &model.decisions[0];
    let is_met = |goal: &Goal| {
        let Goal::Rows(goal) = goal else { panic!() };
        let (formula, mut pool) = (decision.formula(goal.view), Pool::default());
        for row in rows {
            let conditions: Vec<_> =
                decision.conditions.iter().map(|condition| Some(row[condition.clause] != condition.negated)).collect();
            pool.insert(Row::new(formula, decision.values(goal.view, &|index| conditions[index]).unwrap()), ());
        }
        pool.witness(formula, goal, |_| Some(0)).is_some()
    };
    let requirements = criterion.requirements(model).unwrap();
    requirements
        .iter()
        .map(|requirement| requirement.rungs[..requirement.own_rungs()].iter().any(|rung| is_met(&rung.goal)))
        .collect()
}

fn predicate_model(body: &str) -> Model {
    lowered(&format!("fn f(a: bool, b: bool, c: bool, x: i8) -> bool {{ {body} }}")).model
}

#[test]
fn rows_that_meet_the_stronger_criterion_meet_the_weaker() {
    use Criterion::{Cacc, Cc, Cdc, Coc, Gacc, Gicc, Mcdc, Pc, Racc, Ricc};
    let order = [
        (Coc, Racc),
        (Coc, Ricc),
        (Racc, Cacc),
        (Cacc, Gacc),
        (Cacc, Cdc),
        (Mcdc, Cdc),
        (Gacc, Cc),
        (Cdc, Cc),
        (Cdc, Pc),
        (Ricc, Gicc),
        (Gicc, Cdc),
    ];
    let (mut random, mut exercised) = (Random::new(21), BTreeSet::new());
    for _ in 0..400 {
        let predicate = Predicate::random(&mut random);
        let model = predicate_model(&predicate.to_string());
        let width = model.decisions[0].width(View::Clauses);
        let all: Vec<Vec<bool>> =
            (0..1 << width).map(|row: usize| (0..width).map(|v| row >> v & 1 == 1).collect()).collect();
        let sparseness = 2 + random.below(12);
        let some: Vec<Vec<bool>> = all.iter().filter(|_| !random.one_in(sparseness)).cloned().collect();
        for (index, &(stronger, weaker)) in
            order.iter().enumerate().filter(|(_, (stronger, _))| !met(&model, *stronger, &some).contains(&false))
        {
            assert_eq!(met(&model, weaker, &some), met(&model, weaker, &all), "{stronger:?} {weaker:?} {predicate}");
            exercised.insert(index);
        }
    }
    assert_eq!(exercised.len(), order.len(), "{exercised:?}");
}

#[test]
fn gacc_need_not_meet_pc() {
    let (model, rows) = (predicate_model("a == b"), [vec![true, true], vec![false, false]]);
    assert_eq!(met(&model, Criterion::Gacc, &rows), [true; 4]);
    assert_eq!(met(&model, Criterion::Pc, &rows), [true, false]);
}

#[test]
fn paths_are_distinct_take_every_edge_and_span_the_cyclomatic_complexity() {
    /// Statements with `size` branch points, and their number of paths if none is a loop or returns.
    fn statements(random: &mut Random, size: usize) -> (String, Option<usize>) {
        let Some(rest) = size.checked_sub(1) else { return ("n += 1;".to_owned(), Some(1)) };
        let (inner, kind) = (random.below(rest + 1), random.below(5));
        let other = if kind == 0 { random.below(rest - inner + 1) } else { 0 };
        let [(a, in_a), (b, in_b), (after, in_after)] =
            [inner, other, rest - inner - other].map(|size| statements(random, size));
        let (text, ways) = match kind {
            0 | 1 => (format!("if g(n) {{ {a} }} else {{ {b} }}"), in_a.zip(in_b).map(|(a, b)| a + b)),
            2 => (format!("if g(n) {{ {a} return n; }}"), None),
            3 => (format!("while g(n) {{ {a} }}"), None),
            _ => (format!("for _ in h(n) {{ {a} }}"), None),
        };
        (format!("{text} {after}"), ways.zip(in_after).map(|(a, b)| a * b))
    }
    let mut random = Random::new(22);
    for round in 0..200 {
        let (size, mut span) = (round % 7, Span::default());
        let (body, ways) = statements(&mut random, size);
        let options = Options { traces: true, ..Options::default() };
        let graph = lowered_with(&format!("fn f(mut n: u8) -> bool {{ {body} n > 0 }}"), &options).model.graph;
        let paths: Vec<_> = graph.paths().collect();
        assert_eq!(paths.iter().collect::<BTreeSet<_>>().len(), ways.unwrap_or(paths.len()), "{body}");
        assert_eq!(paths.iter().flatten().collect::<BTreeSet<_>>().len(), 2 * size, "{body}");
        assert_eq!(graph.complexity(), size + 1, "{body}");
        assert_eq!(paths.iter().filter(|path| span.is_widened_by(&graph, path, true)).count(), size + 1, "{body}");
    }
}

#[test]
fn rows_of_blocks_hold_what_their_criterion_and_each_weaker_one_asks() {
    let mut random = Random::new(23);
    for _ in 0..25 {
        let partition = |_| {
            let size = 2 + random.below(2);
            Partition {
                name: "p".to_owned(),
                blocks: (0..size).map(|block| block.to_string()).collect(),
                bases: (0..size).take(1 + random.below(2)).collect(),
                is_bool: false,
            }
        };
        let mut model = Model { partitions: (0..4).map(partition).collect(), ..Model::default() };
        let mut rows = |criterion: Criterion| -> BTreeSet<Vec<usize>> {
            logicov_analysis::solve::covering::prepare(criterion, &mut model);
            let row = |goal| if let Goal::Run(RunGoal::Combination(row)) = goal { row } else { panic!() };
            criterion
                .requirements(&model)
                .unwrap()
                .into_iter()
                .map(|mut requirement| row(requirement.rungs.remove(0).goal))
                .collect()
        };
        let all = rows(Criterion::Acoc);
        for (criterion, strength) in [
            (Criterion::Ecc, 1),
            (Criterion::Bcc, 1),
            (Criterion::Mbcc, 1),
            (Criterion::Pwc, 2),
            (Criterion::Twc(3), 3),
        ] {
            let own = rows(criterion);
            for columns in (0..16_u32).filter(|columns| columns.count_ones() <= strength) {
                let project = |rows: &BTreeSet<Vec<usize>>| {
                    rows.iter()
                        .map(|row| (0..4).filter(|c| columns >> c & 1 == 1).map(|c| row[c]).collect())
                        .collect::<BTreeSet<Vec<_>>>()
                };
                assert_eq!(project(&own), project(&all), "{criterion:?}");
            }
        }
        assert_eq!(all.len(), model.partitions.iter().map(|partition| partition.blocks.len()).product::<usize>());
    }
}
