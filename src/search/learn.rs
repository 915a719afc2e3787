//! What a survey takes from each run: new rows, met needs, and inputs worth keeping.

use std::rc::Rc;

use logicov_core::criteria::Rung;
use logicov_core::logic::{Goal, RunGoal, View};

use super::aim::MAX_TICKS;
use super::need::Need;
use super::{Ending, Observation, Sample, Survey};
use crate::hashes::mix;
use crate::probe::{How, Stop};

impl Survey {
    /// The hash of the values in an observation.
    pub(super) fn signature(observation: &Observation, valid: bool) -> u64 {
        let start = mix(mix(2, observation.decision as u64), valid.into());
        observation
            .conditions
            .iter()
            .fold(start, |hash, seen| mix(hash, seen.value.map_or(2 + u64::from(seen.how == How::Pending), u64::from)))
    }

    /// Learns from a run. Pending steps are forced where they are new or `is_promising`, which may
    /// take another input: the sample that is returned.
    pub(super) fn absorb(&mut self, mut sample: Sample, is_promising: impl Fn(&Observation) -> bool) -> Rc<Sample> {
        let valid = sample.is_valid();
        let mut forced = 0;
        for mut index in 0..sample.observations.len() {
            let Some(observation) = sample.observations.get(index) else { break };
            let wanted = valid
                && forced < 4
                && observation.is_pending()
                && self.pools.get(&(observation.decision, View::Clauses)).is_some();
            if wanted
                && (!self.features.contains(Self::signature(observation, valid))
                    || is_promising(observation)
                    || self.is_at_a_wanted_boundary(&sample, index))
            {
                if !self.runner.is_tame(&sample, index) {
                    self.withhold(&sample, index);
                    self.learn(sample.clone());
                    (sample, index) = self.runner.tame(sample, index);
                }
                self.features.insert(Self::signature(&sample.observations[index], valid));
                self.runner.force(&mut sample, index);
                forced += 1;
            }
        }
        self.learn(sample)
    }

    fn is_at_a_wanted_boundary(&self, sample: &Sample, observation: usize) -> bool {
        let is_there = |goal| self.runner.at_boundary(goal, sample).any(|index| index == observation);
        self.needs.iter().any(|need| need.open > 0 && matches!(&need.rungs[0].goal, Goal::Run(goal) if is_there(goal)))
    }

    /// Hands the path of `sample` to the next need that asks for an independent one, if it is. Says
    /// whether it, or the length of a loop in it, is new.
    fn follow_path(&mut self, sample: &Sample) -> bool {
        let graph = &self.runner.model.graph;
        let mut is_new = false;
        for fork in 0..graph.forks.len() {
            for count in graph.iterations(fork, &sample.path) {
                is_new |= self.features.insert(mix(mix(5, fork as u64), count.min(32) as u64));
            }
        }
        let Some(route) = graph.route(&sample.path).filter(|_| self.plan.criterion.strategy().follows_flow) else {
            return is_new;
        };
        if !self.features.insert(route.iter().fold(6, |hash, &(fork, edge)| mix(hash, (fork << 16 | edge) as u64))) {
            return is_new;
        }
        let waiting = self.needs.iter_mut().find(|need| need.rungs[0].goal == Goal::Run(RunGoal::Independent));
        let is_short = route.len() <= 2 * graph.forks.len();
        if let Some(need) = waiting.filter(|_| self.span.is_widened_by(graph, &route, true)) {
            need.rungs[0].goal = Goal::Run(RunGoal::Path(route));
        }
        is_new || is_short
    }

    /// Tries `sample` on the goals that are about one run. Each mutant costs another run, so an
    /// input that shows nothing new is tried on about one.
    fn try_runs(&mut self, sample: &Rc<Sample>, is_new: bool) {
        let is_mutant = |need: &&Need| need.open > 0 && matches!(need.rungs[0].goal, Goal::Run(RunGoal::Kill(_)));
        let odds = if is_new || self.thorough || !self.plan.criterion.strategy().mutates {
            1
        } else {
            self.needs.iter().filter(is_mutant).count()
        };
        for need in self.needs.iter_mut().filter(|need| need.open > 0) {
            let Goal::Run(goal) = &need.rungs[0].goal else { continue };
            if self.random.one_in(odds) && self.runner.meets(goal, sample) {
                (need.open, need.witness) = (0, Some(Rc::clone(sample)));
            }
            need.void = need.void.or_else(|| is_new.then(|| self.runner.lacks_value(goal, sample))?);
        }
    }

    /// Adds the rows and points of `sample`, and keeps it if it shows anything new.
    pub(super) fn learn(&mut self, sample: Sample) -> Rc<Sample> {
        let (sample, model) = (Rc::new(sample), self.runner.model);
        let valid = sample.is_valid();
        if self.endless.is_none() && matches!(sample.result, Err(Stop::OutOfFuel)) {
            self.endless = Some(sample.tape.clone());
        }
        let mut is_new = self.corpus.is_empty() || valid && !self.has_returned;
        self.has_returned |= valid;
        for (index, observation) in sample.observations.iter().enumerate() {
            // How far a comparison is from its boundary, roughly, and how often a decision repeats.
            let condition = self.random.below(observation.conditions.len());
            let distance = observation
                .gap(condition)
                .map_or(0, |gap| 1 + u64::from(gap < 0.0) + 2 * (gap.abs().min(64.0) as u64 + 1).ilog2() as u64);
            let place = mix(
                mix(mix(3, observation.decision as u64), condition as u64),
                (index as u64 + 1).ilog2().min(4).into(),
            );
            is_new |= valid && self.features.insert(mix(place, distance));
            for (condition, seen) in
                observation.conditions.iter().enumerate().filter(|(_, seen)| valid && seen.ticks > 1)
            {
                is_new |= self.features.insert(mix(
                    mix(Self::signature(observation, valid), condition as u64),
                    seen.ticks.min(MAX_TICKS) as u64,
                ));
            }
            if !self.features.insert(Self::signature(observation, valid)) {
                continue;
            }
            is_new = true;
            if valid {
                let outcome = observation.outcome(&model.decisions[observation.decision]);
                self.outcomes[observation.decision][usize::from(outcome)] = true;
                for view in [View::Clauses, View::Conditions] {
                    self.add_row(&sample, observation, view);
                }
            }
        }
        for &point in sample.points.iter().filter(|_| valid) {
            is_new |= self.features.insert(mix(4, point as u64));
        }
        is_new |= valid && self.follow_path(&sample);
        self.try_runs(&sample, is_new);
        if is_new {
            self.corpus.push(Rc::clone(&sample));
        }
        sample
    }

    fn add_row(&mut self, sample: &Rc<Sample>, observation: &Observation, view: View) {
        let decision = &self.runner.model.decisions[observation.decision];
        let Some(pool) = self.pools.get_mut(&(observation.decision, view)) else { return };
        if observation.values(decision, view).is_none() {
            self.inconsistent[observation.decision] = true;
        }
        let (Some(row), known) = (observation.row(decision, view), pool.entries.len()) else { return };
        if pool.insert(row, Rc::clone(sample)) < known {
            return;
        }
        let (formula, new) = (decision.formula(view), pool.row(known));
        let is_met = |rung: &Rung| {
            let Goal::Rows(goal) = &rung.goal else { return false };
            let with = |side: usize| {
                let pairs =
                    |(other, _): &(_, _)| goal.is_met_by(formula, &if side == 0 { [new, other] } else { [other, new] });
                goal.admits(formula, side, new) && (goal.rows.len() == 1 || pool.entries.iter().any(pairs))
            };
            (goal.decision, goal.view) == (observation.decision, view) && (0..goal.rows.len()).any(with)
        };
        let constants = observation.constants(decision, view);
        let is_void = |rung: &Rung| {
            let Goal::Rows(goal) = &rung.goal else { return false };
            (goal.decision, goal.view) == (observation.decision, view)
                && goal
                    .rows
                    .iter()
                    .flat_map(|row| &row.values)
                    .any(|&(variable, value)| constants.contains(&(variable, !value)))
        };
        for need in &mut self.needs {
            need.open = need.rungs[..need.open].iter().position(is_met).unwrap_or(need.open);
            if !constants.is_empty() && need.rungs.iter().all(is_void) {
                need.void = Some(Ending::Constant);
            }
        }
    }
}
