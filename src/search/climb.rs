//! Hill climbing towards one row, and wandering where there is no hill.

use std::rc::Rc;

use logicov_core::logic::{Goal, Link, Random, RowGoal, RowSpec, RunGoal, Turn, View};

use super::aim::{Aim, Distance};
use super::mutate::Mutator;
use super::{Observation, Sample, Survey, line};
use crate::input::Tape;

/// The corpus entries that are looked at for a place to start.
const STARTS: usize = 32;

/// Where a climb stands: its sample, and that sample's nearest observation with its distance.
struct Foothold {
    sample: Rc<Sample>,
    nearest: Option<(Distance, usize)>,
}

impl Foothold {
    fn cost(&self) -> f64 {
        self.nearest.as_ref().map_or(f64::MAX, |(distance, _)| distance.cost)
    }
}

impl Survey {
    /// The distance of the nearest observation in `sample`, and its index.
    pub(super) fn cost(&self, aim: &Aim, sample: &Sample) -> Option<(Distance, usize)> {
        let distances = sample
            .of(aim.goal.decision)
            .map(|(index, observation)| (aim.distance(self.runner.model, observation), index));
        let (mut distance, index) = distances.min_by(|a, b| a.0.cost.total_cmp(&b.0.cost))?;
        distance.cost += if sample.is_valid() { 0.0 } else { 0.75 };
        Some((distance, index))
    }

    /// Rows that would help to meet `goal` at position `side`, each with a good place to start: a
    /// partner for each known row at the other position, and last any admitted row.
    pub(super) fn aims(&self, goal: &RowGoal, side: usize) -> Vec<(Aim, Option<Rc<Sample>>)> {
        let (pool, formula) =
            (&self.pools[&(goal.decision, goal.view)], self.runner.model.decisions[goal.decision].formula(goal.view));
        let aim = |spec, like| Aim::new(goal.decision, goal.view, goal.major, spec, like);
        let others = if goal.rows.len() == 2 { pool.admitted(formula, goal, 1 - side) } else { Vec::new() };
        let partner = |index: usize| {
            let (row, sample) = &pool.entries[index];
            let mut like = if goal.link == Link::Restricted { row.values.clone() } else { Vec::new() };
            if let Some(major) = goal.major.and_then(|major| like.get_mut(major)) {
                *major = None;
            }
            (aim(goal.partner_of(row, side), like), Some(Rc::clone(sample)))
        };
        others.into_iter().map(partner).chain([(aim(goal.rows[side].clone(), Vec::new()), None)]).collect()
    }

    /// Works on one need for about `effort` calls per row.
    pub(super) fn pursue(&mut self, need: usize, effort: usize) {
        let open = self.needs[need].open;
        let rung = if self.random.one_in(2) { 0 } else { self.random.below(open) };
        let goal = &match self.needs[need].rungs[rung].goal.clone() {
            Goal::Rows(goal) => goal,
            Goal::Run(goal) => return self.pursue_run(&goal, effort),
        };
        let formula = self.runner.model.decisions[goal.decision].formula(goal.view);
        for _ in 0..goal.rows.len() {
            let pool = &self.pools[&(goal.decision, goal.view)];
            let lacking =
                (0..goal.rows.len()).filter(|&side| pool.admitted(formula, goal, side).is_empty()).collect::<Vec<_>>();
            let side = self.random.pick(&lacking).copied().unwrap_or_else(|| self.random.below(goal.rows.len()));
            let mut aims = self.aims(goal, side);
            let partners = aims.len() - 1;
            let choice = if partners == 0 || !lacking.is_empty() && self.random.one_in(3) {
                partners
            } else {
                self.random.below(partners)
            };
            let (mut aim, start) = aims.swap_remove(choice);
            aim.insists = self.random.one_in(2);
            let start = start.filter(|_| !self.random.one_in(4));
            self.climb(&aim, start, effort);
            if self.needs[need].open <= rung {
                return;
            }
        }
    }

    fn pursue_run(&mut self, goal: &RunGoal, effort: usize) {
        let (decision, clause) = match *goal {
            RunGoal::Boundary { decision, clause, .. } => (decision, clause),
            RunGoal::Path(ref path) => return self.pursue_path(path, effort),
            RunGoal::Iterations { fork, least, .. } => return self.pursue_count(fork, least, effort),
            _ => return self.explore(effort),
        };
        let value = self.random.one_in(2);
        let aim = Aim { goal: RowGoal::determining(decision, clause, Some(value)), like: Vec::new(), insists: false };
        // A walk from the corpus gives another input with such a row each time.
        let start = self
            .random
            .pick(&self.corpus)
            .cloned()
            .map(|sample| self.mutated(&sample.tape))
            .map(|tape| self.visit(tape, |_| false));
        let start = start.filter(|_| self.random.one_in(2));
        if let Some((sample, index)) = self.climb(&aim, start, effort) {
            self.approach_boundary(&sample, index, self.runner.model.decisions[decision].clauses[clause].first);
        }
    }

    /// Starts from the input that follows `path` the longest, and turns the decision where it leaves.
    fn pursue_path(&mut self, path: &[Turn], effort: usize) {
        let graph = &self.runner.model.graph;
        let shared = |sample: &Sample| {
            graph.route(&sample.path).map(|route| route.iter().zip(path).take_while(|(a, b)| a == b).count())
        };
        let ranked = self.corpus.iter().map(|sample| (shared(sample), self.random.bits(), sample));
        let Some((Some(length), _, sample)) = ranked.max_by_key(|&(length, luck, _)| (length, luck)) else {
            return self.explore(effort);
        };
        let (sample, turn) = (
            Rc::clone(sample),
            path.get(length).and_then(|&(fork, edge)| Some((graph.forks[fork].decision?, edge == 0))),
        );
        if let Some((decision, outcome)) = turn {
            let spec = RowSpec { outcome: Some(outcome), ..RowSpec::default() };
            self.climb(&Aim::new(decision, View::Conditions, None, spec, Vec::new()), Some(Rc::clone(&sample)), effort);
        }
        for _ in 0..effort / 2 {
            let tape = self.mutated(&sample.tape);
            self.visit(tape, |_| false);
        }
    }

    /// Steers each number of an input that comes to a loop, so that the loop runs `wanted` times.
    fn pursue_count(&mut self, fork: usize, wanted: usize, effort: usize) {
        let graph = &self.runner.model.graph;
        let gap = |sample: &Sample| Some(*graph.iterations(fork, &sample.path).first()? as f64 - wanted as f64);
        if let Some((sample, start)) =
            self.random.pick(&self.corpus).and_then(|sample| Some((Rc::clone(sample), gap(sample)?)))
        {
            for index in line::numbers(&sample.tape).into_iter().take(8) {
                line::close_gap(&sample.tape, index, start, &mut |tape| {
                    gap(&*self.is_busy().then(|| self.visit(tape, |_| false))?)
                });
            }
        }
        self.explore(effort);
    }

    /// Runs `tape`, with random choices where it has none, and [absorbs](Self::absorb) the run.
    pub(super) fn visit(&mut self, mut tape: Tape, is_promising: impl Fn(&Observation) -> bool) -> Rc<Sample> {
        for choice in tape.0.iter_mut().filter(|choice| choice.kind.is_list() || self.palette.ceiling.is_some()) {
            *choice = self.palette.capped(*choice);
        }
        let chance = (!self.random.one_in(4)).then(|| (Random::new(self.random.bits()), Rc::clone(&self.palette)));
        let sample = self.runner.run_with(tape, chance);
        self.absorb(sample, is_promising)
    }

    fn mutated(&mut self, tape: &Tape) -> Tape {
        let donor = self.random.pick(&self.corpus).map_or(tape, |sample| &sample.tape);
        Mutator { random: &mut self.random, palette: &self.palette }.mutate(tape, donor)
    }

    /// Changes inputs of the corpus blindly, and makes up new ones.
    pub(super) fn explore(&mut self, effort: usize) {
        for _ in 0..effort {
            if !self.is_busy() {
                return;
            }
            let start = self.random.pick(&self.corpus).cloned().filter(|_| !self.random.one_in(6));
            let tape = start.map(|start| self.mutated(&start.tape)).unwrap_or_default();
            self.visit(tape, |_| false);
        }
    }

    /// Runs `tape`, and moves there if it is no farther from `aim`.
    fn step(&mut self, aim: &Aim, at: &mut Foothold, tape: Tape) -> Rc<Sample> {
        let model = self.runner.model;
        let sample = self.visit(tape, |observation| {
            observation.decision == aim.goal.decision && aim.distance(model, observation).cost < 0.5
        });
        let next = Foothold { nearest: self.cost(aim, &sample), sample: Rc::clone(&sample) };
        // A walk on level ground must not make the input ever larger.
        let bloats =
            sample.tape.0.len() > at.sample.tape.0.len() && (sample.tape.0.len() > 160 || !self.random.one_in(8));
        // Two clauses that can only be mended together take a step that trades one for the other.
        let trades = matches!((&next.nearest, &at.nearest), (Some((new, _)), Some((old, _))) if new.wrong != old.wrong && old.cost > 0.0 && new.cost < old.cost + 0.1);
        if trades && self.random.one_in(3)
            || next.cost() < at.cost()
            || next.cost() == at.cost() && at.cost() > 0.0 && !bloats && (sample.is_valid() || !at.sample.is_valid())
        {
            *at = next;
        }
        sample
    }

    fn start(&mut self, aim: &Aim) -> Option<Foothold> {
        let known = self.pools.get(&(aim.goal.decision, aim.goal.view)).map_or(&[][..], |pool| &pool.entries);
        let thorough = !self.random.one_in(3);
        let mut candidates = known
            .iter()
            .rev()
            .take(if thorough { 4 * STARTS } else { 0 })
            .map(|(_, sample)| Rc::clone(sample))
            .collect::<Vec<_>>();
        candidates.extend(
            (0..if thorough { STARTS } else { STARTS / 8 }).filter_map(|_| self.random.pick(&self.corpus).cloned()),
        );
        candidates.extend(self.corpus.iter().rev().take(if thorough { STARTS } else { 0 }).cloned());
        let footholds = candidates.into_iter().map(|sample| Foothold { nearest: self.cost(aim, &sample), sample });
        // A row that is pending in the corpus has been forced before, to no avail.
        let rank = |at: &Foothold| if at.cost() < 0.5 && at.cost() > 0.0 { 1.0 } else { at.cost() };
        footholds.min_by(|a, b| rank(a).total_cmp(&rank(b)))
    }

    /// Heads for `aim` until it is attained, or `effort` calls have brought it no nearer.
    /// Returns the sample and the observation that attain it.
    pub(super) fn climb(&mut self, aim: &Aim, start: Option<Rc<Sample>>, effort: usize) -> Option<(Rc<Sample>, usize)> {
        let start = start.map(|sample| Foothold { nearest: self.cost(aim, &sample), sample });
        let mut at = start.or_else(|| self.start(aim))?;
        let (mut deadline, limit) = (self.runner.calls + effort, self.runner.calls + 8 * effort);
        let mut untried: Vec<usize> = Vec::new();
        while at.cost() > 0.0 && self.runner.calls < deadline.min(limit) && !self.is_spent() && !self.is_refuted() {
            let (before, from) = (at.cost(), Rc::clone(&at.sample));
            let blamed =
                at.nearest.as_ref().and_then(|(distance, index)| Some((*index, self.random.pick(&distance.wrong)?.0)));
            let comparison = blamed.map(|(index, condition)| (&from.observations[index], condition));
            match (comparison, self.random.below(8)) {
                (Some((observation, condition)), 0..=2)
                    if let Some(tape) = (Mutator { random: &mut self.random, palette: &self.palette })
                        .guided(&from.tape, &observation.conditions[condition].operands) =>
                {
                    self.step(aim, &mut at, tape);
                }
                (Some((observation, condition)), 3)
                    if let Some(gap) = observation.gap(condition).filter(|_| self.palette.bold) =>
                {
                    untried.retain(|&index| {
                        from.tape.0.get(index).is_some_and(|choice| choice.kind != crate::input::Kind::Variant)
                    });
                    if untried.is_empty() {
                        untried = line::numbers(&from.tape);
                    }
                    let repeat = from
                        .of(observation.decision)
                        .position(|(_, other)| std::ptr::eq(other, observation))
                        .unwrap_or(0);
                    let index = if untried.is_empty() {
                        continue;
                    } else {
                        untried.swap_remove(self.random.below(untried.len()))
                    };
                    line::close_gap(&from.tape, index, gap, &mut |tape| {
                        let sample = (at.cost() > 0.0 && !self.is_spent()).then(|| self.step(aim, &mut at, tape))?;
                        sample.of(observation.decision).nth(repeat)?.1.gap(condition)
                    });
                }
                _ => {
                    // With nothing to climb on, a walk finds less than fresh starts do.
                    let restart = self.random.pick(&self.corpus).cloned().filter(|_| at.nearest.is_none());
                    let tape = self.mutated(&restart.unwrap_or(from).tape);
                    self.step(aim, &mut at, tape);
                }
            }
            if at.cost() < before {
                deadline = self.runner.calls + effort;
            }
        }
        at.nearest.filter(|(distance, _)| distance.cost == 0.0).map(|(_, index)| (at.sample, index))
    }
}
