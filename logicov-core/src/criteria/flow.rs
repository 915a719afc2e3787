//! `statements`, `branches`, `basis_paths`, `paths` and `loops`.

use super::{About, Criterion, MAX_TESTS, Requirement, Test, slug};
use crate::logic::{Edge, Model, RunGoal};

/// Every basic block runs.
pub(super) fn statements(model: &Model) -> impl Iterator<Item = Requirement> {
    model.graph.blocks.iter().map(|&point| {
        let text = &model.points[point].text;
        let test = Test::new(&slug(text), "runs", format!("the block at `{text}` runs"));
        Requirement::of_run(Criterion::Statements, About::Point(point), test, RunGoal::Reach(point))
    })
}

/// Every edge of every branch point.
pub(super) fn branches(model: &Model) -> Vec<Requirement> {
    let mut all = Vec::new();
    for fork in model.graph.forks.iter().filter(|fork| fork.edges.len() > 1) {
        for Edge { label, point, .. } in &fork.edges {
            let test = Test::new(&slug(&fork.text), slug(label), format!("`{}` takes its edge `{label}`", fork.text));
            all.push(Requirement::of_run(Criterion::Branches, About::Point(*point), test, RunGoal::Reach(*point)));
        }
    }
    all
}

/// As many independent paths as there can be. Which ones is left open, so that feasible ones serve.
pub(super) fn basis_paths(model: &Model) -> impl Iterator<Item = Requirement> {
    let count = model.graph.complexity();
    (0..count).map(move |index| {
        let test =
            Test::new("path", index + 1, format!("path {} of {count} is independent of those before it", index + 1));
        Requirement::of_run(Criterion::BasisPaths, About::Function(index), test, RunGoal::Independent)
    })
}

/// Every path, or one more than a criterion may have.
pub(super) fn paths(model: &Model) -> impl Iterator<Item = Requirement> {
    model.graph.paths().take(MAX_TESTS + 1).enumerate().map(|(index, path)| {
        let turns = || path.iter().map(|&turn| (&model.graph.forks[turn.0], turn.1, model.graph.edge(turn)));
        let letters = turns().map(|(fork, position, edge)| match edge.label.as_str() {
            "true" | "false" => edge.label[..1].to_owned(),
            _ if fork.repeats.is_some() => ["i", "o"][position].to_owned(),
            _ => (position + 1).to_string(),
        });
        let steps = turns().map(|(fork, _, edge)| format!("`{}` {}", fork.text, edge.label)).collect::<Vec<_>>();
        let test = Test::new(
            &slug(&format!("path {}", letters.collect::<Vec<_>>().join(" "))),
            "taken",
            format!("the run goes: {}", steps.join(", ")),
        );
        Requirement::of_run(Criterion::Paths, About::Function(index), test, RunGoal::Path(path.clone()))
    })
}

/// Each loop skipped, and run once, twice and many times; and at and next to its visible bounds.
pub(super) fn loops(model: &Model) -> Vec<Requirement> {
    let (mut all, mut limits) = (Vec::new(), Vec::new());
    for (index, fork) in model.graph.forks.iter().enumerate() {
        let Some(repeats) = &fork.repeats else { continue };
        let requirement = |point, ending: String, claim: String, goal| {
            let test = Test::new(&slug(&fork.text), ending, format!("`{}` {claim}", fork.text));
            Requirement::of_run(Criterion::Loops, About::Point(point), test, goal)
        };
        for (least, most) in counts(fork.edges.len() > 1, repeats.bounds) {
            let (ending, claim) = match (least, most) {
                (0, _) => ("skipped".to_owned(), "is skipped".to_owned()),
                (1, _) => ("once".to_owned(), "runs once".to_owned()),
                (2, _) => ("twice".to_owned(), "runs twice".to_owned()),
                (_, usize::MAX) => ("many_times".to_owned(), "runs more than twice".to_owned()),
                _ => (format!("runs_{least}_times"), format!("runs {least} times")),
            };
            all.push(requirement(repeats.start, ending, claim, RunGoal::Iterations { fork: index, least, most }));
        }
        for &point in &repeats.beyond {
            let text = &model.points[point].text;
            let claim = format!("is reached while {text}, one beyond its limit");
            limits.push(requirement(point, slug(text), claim, RunGoal::Reach(point)));
        }
    }
    all.append(&mut limits);
    all
}

/// The least and the most iterations of each test of a loop.
fn counts(may_be_skipped: bool, bounds: Option<(usize, usize)>) -> Vec<(usize, usize)> {
    let mut counts = if may_be_skipped { vec![0, 1, 2] } else { vec![1, 2] };
    if let Some((least, most)) = bounds {
        counts.extend_from_slice(&[least, (least + 1).min(most), most.saturating_sub(1).max(least), most]);
    }
    counts.sort_unstable();
    counts.dedup();
    let mut ranges = counts.into_iter().map(|count| (count, count)).collect::<Vec<_>>();
    ranges.push((3, usize::MAX));
    ranges
}
