//! Paths and loops as conditions on the arguments.

use logicov_core::criteria::MAX_TESTS;
use logicov_core::logic::{Model, Span, Turn};
use logicov_core::suite::{Entry, Plan};

use super::planner::Planner;
use crate::solve::{Facts, LoopFacts, Term};

/// Terms that all hold on every input that takes `path`.
pub(super) fn conditions(model: &Model, facts: &Facts, path: &[Turn]) -> Vec<Term> {
    let mut taken: Vec<(Turn, Term)> = Vec::new();
    for &turn in path {
        let entered = taken.iter().position(|(earlier, _)| *earlier == (turn.0, 0));
        let term = match (facts.loops.get(&turn.0).copied(), entered) {
            (Some(own), None) if turn.1 > 0 => own.skipped,
            (Some(own), Some(_)) if turn.1 > 0 => own.once,
            (_, entered) => {
                // The terms describe one iteration, so only the last one can be held to them.
                taken.truncate(entered.unwrap_or(taken.len()));
                facts.points[model.graph.edge(turn).point].reached
            }
        };
        taken.push((turn, term));
    }
    taken.into_iter().map(|(_, term)| term).collect()
}

/// A term that holds on every input on which a loop runs between `least` and `most` times.
pub(super) fn iterations(model: &Model, facts: &mut Facts, fork: usize, least: usize, most: usize) -> Term {
    let Some(&LoopFacts { reached, skipped, count, may_leave, .. }) = facts.loops.get(&fork) else {
        return facts.terms.likely();
    };
    let (entered, terms) = (facts.points[model.graph.forks[fork].edges[0].point].reached, &mut facts.terms);
    let (reached, enough) = match count {
        _ if least == 0 => return skipped,
        Some(count) if !may_leave => (reached, terms.within(count, least as u128, most as u128)),
        Some(count) => {
            let (long_enough, stops) = (terms.within(count, least as u128, usize::MAX as u128), terms.likely());
            (reached, terms.and(long_enough, stops))
        }
        None => (entered, terms.likely()),
    };
    terms.and(reached, enough)
}

impl Planner<'_> {
    /// An entry for each of `count` independent paths. Only if every path has been tried are those
    /// infeasible for which none is left.
    pub(super) fn basis(&mut self, plan: &mut Plan, count: usize) -> Vec<Entry> {
        let (graph, mut span, mut entries) = (&self.model.graph, Span::default(), Vec::new());
        let mut paths = graph.paths();
        for path in paths.by_ref().take(MAX_TESTS) {
            if entries.len() == count {
                return entries;
            } else if !span.is_widened_by(graph, &path, false) {
                continue;
            }
            let wanted = conditions(self.model, self.facts, &path);
            let values = match self.repair(Term::TRUE, wanted.iter().map(|&term| (term, true))) {
                None => self.solve(1, |solver| {
                    [solver.witnessed(0, Term::TRUE), wanted.iter().map(|&term| solver.literal(0, term)).collect()]
                        .concat()
                }),
                Some(values) => Ok(vec![values]),
            };
            if let Ok(values) = values {
                span.is_widened_by(graph, &path, true);
                entries.push(Entry::Open {
                    rung: 0,
                    seeds: values.iter().map(|values| self.add_seed(plan, values, None, false)).collect(),
                });
            }
        }
        // More iterations may span what one does not.
        let is_exhaustive =
            paths.next().is_none() && graph.forks.iter().all(|fork| fork.repeats.is_none() || !fork.on_paths);
        let why = format!("at most {} of the {count} independent paths can be taken", entries.len());
        entries.resize(
            count,
            if is_exhaustive { Entry::Infeasible(why) } else { Entry::Open { rung: 0, seeds: Vec::new() } },
        );
        entries
    }
}
