//! The search for all that one criterion needs.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use logicov_core::criteria::{Criterion, Rung};
use logicov_core::logic::{Goal, Pool, Random, Role, RowGoal, RowSpec, View};
use logicov_core::suite::{Entry, Plan};

use super::aim::Aim;
use super::{Observation, Reach, Runner, Sample};
use crate::input::{Palette, Tape};
use crate::probe::How;
use crate::subject::Subject;

/// The calls before large values are tried, and before the constants of the whole file are.
const TIMID_CALLS: usize = 150;
const NARROW_CALLS: usize = 1500;
/// The share of the budget that goes into a goal that is nice to have, or most likely infeasible.
const SIDE_EFFORT: usize = 20;

/// What the search found for one requirement.
#[derive(Clone)]
pub(crate) enum Outcome {
    /// These inputs meet this rung. Each comes with its row, if the goal is about rows.
    Met { rung: usize, inputs: Vec<(Tape, Vec<Option<bool>>)> },
    /// No input does. `nearest` came nearest, for each test.
    Unmet { ending: Ending, nearest: Vec<Option<Tape>> },
}

/// Why the search for a requirement stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// Every value of the parameters' types was tried: this many.
    Enumerated(usize),
    /// Every input that the user's own sources give was tried: this many.
    RanOut(usize),
    /// This many calls were spent.
    Spent(usize),
    /// Equal calls gave different results within one evaluation.
    Inconsistent(usize),
}

/// A requirement that the search works on.
pub(super) struct Need {
    requirement: usize,
    /// The rungs that it may use, and the index of the first.
    pub rungs: &'static [Rung],
    first: usize,
    /// How many of them are stronger than the strongest that is met.
    pub open: usize,
    doubtful: bool,
}

pub(crate) struct Survey {
    pub(super) runner: Runner,
    pub(super) random: Random,
    pub(super) palette: Rc<Palette>,
    plan: &'static Plan,
    pub(super) needs: Vec<Need>,
    pub(super) pools: BTreeMap<(usize, View), Pool<Rc<Sample>>>,
    /// Per point, the first witness that reached it.
    points: Vec<Option<Rc<Sample>>>,
    /// The samples that showed something new.
    pub(super) corpus: Vec<Rc<Sample>>,
    /// The hash of each such thing.
    features: BTreeSet<u64>,
    /// Each decision and outcome seen in a run that returned.
    outcomes: BTreeSet<(usize, bool)>,
    /// The decisions in which two occurrences of a clause disagreed.
    inconsistent: BTreeSet<usize>,
    pub(super) budget: usize,
    pub(super) has_enumerated: bool,
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash ^ value).wrapping_mul(0x0000_0100_0000_01B3).rotate_left(23)
}

impl Survey {
    /// A survey for the plan with this index.
    pub fn new(subject: &'static Subject, index: usize) -> Self {
        let loaded = subject.loaded();
        let (plan, model) = (&loaded.suite.plans[index], &loaded.suite.model);
        let mut needs = Vec::new();
        for (index, (requirement, entry)) in loaded.requirements[index].iter().zip(&plan.entries).enumerate() {
            let (first, doubtful) = match entry {
                Entry::Open { rung, .. } => (*rung, false),
                Entry::Doubtful(_) => (0, true),
                _ => continue,
            };
            let rungs = &plan.usable(requirement)[first..];
            needs.push(Need { requirement: index, rungs, first, open: rungs.len(), doubtful });
        }
        let goals = needs
            .iter()
            .flat_map(|need| need.rungs)
            .filter_map(|rung| if let Goal::Rows(goal) = &rung.goal { Some(goal) } else { None });
        let pools = goals.map(|goal| ((goal.decision, goal.view), Pool::default())).collect();
        let mut palette = Palette::default();
        model.literals.iter().for_each(|literal| palette.own.add(literal.clone()));
        Self {
            runner: Runner::new(subject, Self::forces(plan), Reach::default()),
            random: Random::new(0),
            palette: Rc::new(palette),
            plan,
            needs,
            pools,
            points: vec![None; model.points.len()],
            corpus: Vec::new(),
            features: BTreeSet::new(),
            outcomes: BTreeSet::new(),
            inconsistent: BTreeSet::new(),
            budget: loaded.suite.tries,
            has_enumerated: false,
        }
    }

    /// Whether the criterion asks for the values of clauses that the function skips.
    pub fn forces(plan: &Plan) -> bool {
        !matches!(plan.criterion, Criterion::Pc | Criterion::Mcdc)
    }

    /// Searches. Returns the outcome for each requirement that has tests to run; the inputs that
    /// showed something new; and where forcing is known to be safe.
    pub fn run(mut self) -> (BTreeMap<usize, Outcome>, Vec<Tape>, Reach) {
        let seeds = self.plan.seeds.iter().map(|seed| Tape::from_hints(&seed.arguments));
        for tape in seeds.chain([Tape::default()]) {
            let sample = self.runner.run(tape);
            self.absorb(sample, |_| true);
        }
        let mut enumerated = None;
        for round in 0.. {
            let mut aims = if round < 2 { self.planned_aims() } else { Vec::new() };
            let wanting: Vec<usize> = (0..self.needs.len()).filter(|&need| self.is_wanting(need)).collect();
            if wanting.is_empty() && aims.is_empty() || self.is_spent() {
                break;
            }
            if round > 0 && self.is_worth_enumerating() {
                enumerated = self.enumerate();
                if enumerated.is_some() {
                    break;
                }
            }
            self.widen_palette(round);
            if round > 0 && !wanting.is_empty() {
                aims.extend(self.opening_aims());
            }
            let effort = 40 << round.min(4);
            aims.iter().for_each(|aim| self.climb(aim, None, effort));
            for need in wanting {
                if self.is_wanting(need) {
                    self.widen_palette(round);
                    self.pursue(need, effort);
                }
            }
            self.explore(effort);
        }
        let outcomes = self.outcomes(enumerated.as_ref());
        let valid = self.corpus.iter().filter(|sample| sample.is_valid());
        (outcomes, valid.map(|sample| sample.tape.clone()).collect(), self.runner.reach)
    }

    pub(super) fn is_spent(&self) -> bool {
        self.runner.calls >= self.budget
    }

    /// Whether it is worth searching on for a need.
    pub(super) fn is_wanting(&self, need: usize) -> bool {
        let Need { rungs, open, doubtful, .. } = &self.needs[need];
        let content = *doubtful || rungs.get(*open).is_some_and(|met| met.criterion == rungs[0].criterion);
        *open > 0 && !(content && self.runner.calls >= self.budget / SIDE_EFFORT)
    }

    fn widen_palette(&mut self, round: usize) {
        let (calls, bold) = (self.runner.calls, self.palette.bold);
        if round == 0 && self.features.insert(0) || !bold && calls >= TIMID_CALLS {
            let tapes: Vec<Tape> = self.corpus.iter().rev().take(8).map(|sample| sample.tape.clone()).collect();
            let texts: BTreeSet<String> = tapes.iter().flat_map(|tape| self.runner.constants(tape)).collect();
            let palette = Rc::make_mut(&mut self.palette);
            texts.iter().for_each(|text| palette.own.scan(text));
            palette.bold = calls >= TIMID_CALLS;
        }
        if calls >= NARROW_CALLS && self.features.insert(1) {
            Rc::make_mut(&mut self.palette).nearby.scan(self.runner.subject.nearby);
        }
    }

    /// The planned rows that have not been found. With all of them, the set of rows is smallest.
    fn planned_aims(&self) -> Vec<Aim> {
        let rows = self.plan.seeds.iter().filter_map(|seed| seed.row.as_ref());
        let aim = |row: &logicov_core::suite::PlannedRow| {
            let pool = self.pools.get(&(row.decision, row.view))?;
            pool.position(&row.values)
                .is_none()
                .then(|| Aim::new(row.decision, row.view, None, RowSpec::default(), row.values.clone()))
        };
        rows.filter_map(aim).collect()
    }

    /// The outcomes not yet seen, since they may lead to a decision or a point not yet reached.
    fn opening_aims(&self) -> Vec<Aim> {
        let is_unreached = |need: usize| match &self.needs[need].rungs[0].goal {
            Goal::Rows(goal) => self.pools[&(goal.decision, goal.view)].entries.len() < 2,
            Goal::Reach(_) => true,
        };
        if !(0..self.needs.len()).any(|need| self.is_wanting(need) && is_unreached(need)) {
            return Vec::new();
        }
        let decisions = self.runner.model.decisions.iter().enumerate();
        let outcomes = decisions.flat_map(|(index, decision)| {
            let wanted: &[bool] = if decision.role == Role::Body { &[true, false] } else { &[true] };
            wanted.iter().map(move |&outcome| (index, outcome))
        });
        let aim = |(decision, outcome)| {
            Aim::new(
                decision,
                View::Conditions,
                None,
                RowSpec { outcome: Some(outcome), ..RowSpec::default() },
                Vec::new(),
            )
        };
        outcomes.filter(|outcome| !self.outcomes.contains(outcome)).map(aim).collect()
    }

    /// The hash of the values in an observation.
    fn signature(observation: &Observation, valid: bool) -> u64 {
        let start = mix(observation.decision as u64 + 2, valid.into());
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
                && self.pools.contains_key(&(observation.decision, View::Clauses));
            if wanted && (!self.features.contains(&Self::signature(observation, valid)) || is_promising(observation)) {
                if !self.runner.is_tame(&sample, index) {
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

    /// Adds the rows and points of `sample`, and keeps it if it shows anything new.
    pub(super) fn learn(&mut self, sample: Sample) -> Rc<Sample> {
        let (sample, model) = (Rc::new(sample), self.runner.model);
        let valid = sample.is_valid();
        let mut is_new = self.corpus.is_empty();
        for (index, observation) in sample.observations.iter().enumerate() {
            // How far a comparison is from its boundary, roughly, and how often a decision repeats.
            let condition = self.random.below(observation.conditions.len());
            let distance = observation
                .gap(condition)
                .map_or(0, |gap| 1 + u64::from(gap < 0.0) + 2 * (gap.abs().min(64.0) as u64 + 1).ilog2() as u64);
            let place =
                mix(mix(!(observation.decision as u64), condition as u64), (index as u64 + 1).ilog2().min(4).into());
            is_new |= valid && self.features.insert(mix(place, distance));
            if !self.features.insert(Self::signature(observation, valid)) {
                continue;
            }
            is_new = true;
            if valid {
                self.outcomes
                    .insert((observation.decision, observation.outcome(&model.decisions[observation.decision])));
                [View::Clauses, View::Conditions].into_iter().for_each(|view| self.add_row(&sample, observation, view));
            }
        }
        for &point in sample.points.iter().filter(|_| valid) {
            if self.points[point].is_none() {
                (self.points[point], is_new) = (Some(Rc::clone(&sample)), true);
                self.needs
                    .iter_mut()
                    .filter(|need| need.rungs[0].goal == Goal::Reach(point))
                    .for_each(|need| need.open = 0);
            }
        }
        if is_new {
            self.corpus.push(Rc::clone(&sample));
        }
        sample
    }

    fn add_row(&mut self, sample: &Rc<Sample>, observation: &Observation, view: View) {
        let decision = &self.runner.model.decisions[observation.decision];
        let Some(pool) = self.pools.get_mut(&(observation.decision, view)) else { return };
        if observation.values(decision, view).is_none() {
            self.inconsistent.insert(observation.decision);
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
        for need in &mut self.needs {
            need.open = need.rungs[..need.open].iter().position(is_met).unwrap_or(need.open);
        }
    }

    /// Chooses the fewest rows that meet what can be met.
    fn outcomes(&self, enumerated: Option<&super::enumerate::Enumerated>) -> BTreeMap<usize, Outcome> {
        let mut outcomes = BTreeMap::new();
        let mut met: BTreeMap<(usize, View), Vec<(&Need, &RowGoal)>> = BTreeMap::new();
        for need in &self.needs {
            match need.rungs.get(need.open).map(|rung| &rung.goal) {
                Some(Goal::Rows(goal)) => met.entry((goal.decision, goal.view)).or_default().push((need, goal)),
                Some(Goal::Reach(point)) => {
                    let inputs = self.points[*point].iter().map(|sample| (sample.tape.clone(), Vec::new())).collect();
                    outcomes.insert(need.requirement, Outcome::Met { rung: need.first + need.open, inputs });
                }
                None => _ = outcomes.insert(need.requirement, self.unmet(need, enumerated)),
            }
        }
        for (key, met) in met {
            let (pool, goals) = (&self.pools[&key], met.iter().map(|(_, goal)| *goal).collect::<Vec<_>>());
            let planned = self
                .plan
                .seeds
                .iter()
                .filter_map(|seed| seed.row.as_ref().filter(|row| (row.decision, row.view) == key));
            let planned: Vec<usize> = planned.filter_map(|row| pool.position(&row.values)).collect();
            for ((need, _), witness) in
                met.iter().zip(pool.select(self.runner.model.decisions[key.0].formula(key.1), &goals, &planned))
            {
                let input = |index: usize| (pool.entries[index].1.tape.clone(), pool.row(index).values.clone());
                let inputs = witness.into_iter().flatten().map(input).collect();
                outcomes.insert(need.requirement, Outcome::Met { rung: need.first + need.open, inputs });
            }
        }
        outcomes
    }

    fn unmet(&self, need: &Need, enumerated: Option<&super::enumerate::Enumerated>) -> Outcome {
        let (calls, last) = (self.runner.calls, &need.rungs[need.rungs.len() - 1].goal);
        let ending = match (last, enumerated) {
            (Goal::Rows(goal), _) if goal.view == View::Clauses && self.inconsistent.contains(&goal.decision) => {
                Ending::Inconsistent(calls)
            }
            (_, Some(all)) if self.runner.partial => Ending::RanOut(all.count),
            (_, Some(all)) if all.refutes(self, last) => Ending::Enumerated(all.count),
            _ => Ending::Spent(calls),
        };
        let Goal::Rows(goal) = last else { return Outcome::Unmet { ending, nearest: vec![None] } };
        let nearest = |side: usize| {
            let aim = self.aims(goal, side).swap_remove(0).0;
            let costs = self
                .corpus
                .iter()
                .filter(|sample| sample.is_valid())
                .filter_map(|sample| Some((self.cost(&aim, sample)?.0.cost, sample)));
            costs.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, sample)| sample.tape.clone())
        };
        Outcome::Unmet { ending, nearest: (0..goal.rows.len()).map(nearest).collect() }
    }
}
